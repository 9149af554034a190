engine_sources += files(
  'breakdown.c',
  'charts.c',
  'findings.c',
  'guide.c',
  'plan.c',
  'study.c',
  'trial.c',
  'variants.c',
)
