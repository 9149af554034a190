methods += ['lda', 'qda']
engine_sources += files(
  'canonical.c',
  'discriminant.c',
  'fit.c',
  'guide.c',
  'inference.c',
  'metric.c',
  'plot.c',
  'report.c',
  'saved.c',
  'scatter.c',
  'score.c',
  'screen.c',
  'stepwise.c',
  'tally.c',
)
