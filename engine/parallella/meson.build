engine_sources += files(
  'boards.c',
  'estimate.c',
  'link.c',
)
