methods += ['describe', 'correlate', 'plot', 'prepare']
engine_sources += files(
  'correlate.c',
  'describe.c',
  'distribution.c',
  'plot.c',
  'scatter-plot.c',
  'table.c',
)
