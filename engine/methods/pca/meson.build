methods += ['pca']
engine_sources += files(
  'figures.c',
  'pca.c',
)
