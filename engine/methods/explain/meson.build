methods += ['explain']
engine_sources += files(
  'contrast.c',
  'explain.c',
)
