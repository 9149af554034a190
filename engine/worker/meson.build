engine_sources += files(
  'child.c',
  'devices.c',
  'figures.c',
  'liaison.c',
  'messages.c',
  'order.c',
  'remote.c',
  'wire.c',
)
