engine_sources += files(
  'cgroup.c',
  'error.c',
  'format.c',
  'memory.c',
  'random.c',
  'save.c',
  'slab.c',
)
