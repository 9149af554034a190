engine_sources += files(
  'cell.c',
  'column.c',
  'dataset.c',
  'fingerprint.c',
  'lattice.c',
  'levels.c',
  'order.c',
  'roles.c',
  'row-set.c',
  'summary.c',
  'table.c',
)
