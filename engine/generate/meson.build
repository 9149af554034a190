engine_sources += files(
  'generate.c',
  'recipe.c',
)
