engine_sources += files(
  'command-line.c',
  'envelope.c',
  'project.c',
  'record.c',
  'recovery.c',
  'shelf.c',
  'stored-record.c',
)
