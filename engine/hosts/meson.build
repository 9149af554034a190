engine_sources += files(
  'batch.c',
  'checkpoint.c',
  'crew.c',
  'launch.c',
  'probe.c',
  'profile-store.c',
  'profiles.c',
  'slurm.c',
)
