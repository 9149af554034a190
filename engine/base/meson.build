engine_sources += files(
  'cgroup.c',
  'error.c',
  'format.c',
  'memory.c',
  'path.c',
  'random.c',
  'replace.c',
  'save.c',
  'seal.c',
  'slab.c',
)
