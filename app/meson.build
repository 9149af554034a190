command_line = declare_dependency(
  link_with: static_library('adit-command-line', 'command.c', 'device-list.c', 'help.c',
    'profile-command.c', 'progress-bar.c', 'step-flags.c', dependencies: figures),
  dependencies: figures,
)

adit_cli = executable('adit-cli', 'adit-cli.c',
  dependencies: [command_line, dependency('gio-unix-2.0', include_type: 'system')], install: true)

adit_worker = executable('adit-worker', 'adit-worker.c', install: true,
  dependencies: [engine, opencl.found() ? opencl_engine : [], mpi.found() ? cluster : []])

if adwaita.found()
  adit = executable('adit', 'adit.c', dependencies: ui, install: true)
endif
