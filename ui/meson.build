ui_sources = files(
  'application.c',
  'background.c',
  'class-editor.c',
  'export-order.c',
  'exporter.c',
  'fact-card.c',
  'field.c',
  'figure-view.c',
  'generator.c',
  'grid-layout.c',
  'grid.c',
  'notices.c',
  'results.c',
  'run-card.c',
  'sidebar.c',
  'sources.c',
  'start-page.c',
  'table-view.c',
  'variables.c',
  'widgets.c',
  'window-actions.c',
  'window.c',
  'workbench.c',
)

# Linked whole, because the resources register themselves and nothing refers to them.
ui = declare_dependency(
  link_whole: static_library('adit-ui', ui_sources, resources, dependencies: [figures, adwaita]),
  dependencies: [figures, adwaita],
)
