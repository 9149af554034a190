figures_needs = [engine, dependency('pangocairo', include_type: 'system')]

figures = declare_dependency(
  link_with: static_library('adit-figures',
    files('canvas.c', 'cells.c', 'drawing.c', 'export.c', 'legend.c', 'line.c', 'map.c', 'palette.c'),
    dependencies: figures_needs),
  dependencies: figures_needs,
)
