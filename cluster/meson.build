cluster = declare_dependency(
  link_with: static_library('adit-cluster', 'batch-rank.c', 'rank.c', 'service.c', 'world.c',
    dependencies: [engine, mpi]),
  dependencies: engine,
)
