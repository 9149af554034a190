methods += ['mlp']
engine_sources += files(
  'charts.c',
  'diagram.c',
  'examples.c',
  'fit.c',
  'genes.c',
  'guide.c',
  'importance.c',
  'learner.c',
  'mlp.c',
  'network.c',
  'report.c',
  'saved.c',
  'score.c',
  'search.c',
  'train.c',
)
