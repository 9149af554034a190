engine_sources += files(
  'comparison.c',
  'document.c',
  'draft.c',
  'figure.c',
  'guides.c',
  'json.c',
  'link.c',
  'report.c',
  'saved-model.c',
  'stored-job.c',
  'text.c',
  'tsv.c',
)
