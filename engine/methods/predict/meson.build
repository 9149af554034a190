methods += ['predict']
engine_sources += files(
  'predict.c',
)
