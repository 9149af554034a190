methods += ['som']
engine_sources += files(
  'apply.c',
  'batch.c',
  'boxes.c',
  'clusters.c',
  'figures.c',
  'guide.c',
  'neighbourhood.c',
  'report.c',
  'score.c',
  'sequential.c',
  'som.c',
  'start.c',
  'umatrix.c',
)
