methods += ['kmeans']
engine_sources += files(
  'bounds.c',
  'distinct.c',
  'draw.c',
  'figures.c',
  'guide.c',
  'kmeans.c',
  'lloyd.c',
  'report.c',
  'row-leads.c',
  'score.c',
  'silhouette.c',
  'starts.c',
  'tile-leads.c',
  'traits.c',
)
