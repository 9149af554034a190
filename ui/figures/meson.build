figures_needs = [engine, dependency('pangocairo', include_type: 'system')]

figures = declare_dependency(
  link_with: static_library('adit-figures',
    files('canvas.c', 'cells.c', 'chart.c', 'diagram.c', 'drawing.c', 'export.c', 'gallery.c',
      'legend.c', 'map.c', 'marks.c', 'matrix.c', 'palette.c', 'series.c'),
    dependencies: figures_needs),
  dependencies: figures_needs,
)
