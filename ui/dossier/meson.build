dossier = declare_dependency(
  link_with: static_library('adit-dossier',
    files('bands.c', 'clipboard.c', 'content.c', 'dossier.c', 'excerpt.c', 'html.c', 'markup.c',
      'pages.c', 'pdf-table.c', 'pdf.c', 'settings.c'),
    dependencies: figures),
  dependencies: figures,
)
