engine_sources += files(
  'assessment.c',
  'classifier.c',
  'decision.c',
  'evaluate.c',
  'grouping.c',
  'guide.c',
  'measures.c',
  'parts.c',
  'predictions.c',
  'resampling.c',
  'roc.c',
)
