methods += ['bicluster']
engine_sources += files(
  'bicluster.c',
  'board.c',
  'dictionary.c',
  'expression.c',
  'figures.c',
  'guide.c',
  'learn.c',
  'members.c',
  'start.c',
)
