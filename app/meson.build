command_line = declare_dependency(
  link_with: static_library('adit-command-line', 'command.c', 'device-list.c', 'help.c',
    'out-folder.c', 'profile-command.c', 'progress-bar.c', 'repeat.c', 'step-flags.c',
    dependencies: dossier),
  dependencies: dossier,
)

# Debian has an OpenBLAS for each kind of threads, and prefers the one for pthreads. Adit needs the
# one that it was built with, which follows OpenMP's number of threads.
openblas_folder = dependency('openblas').get_variable(pkgconfig: 'libdir', default_value: '').strip('/')
installed = {
  'install': true,
  'install_rpath': openblas_folder.endswith('openblas-openmp') ? '/' + openblas_folder : '',
}

adit_cli = executable('adit-cli', 'adit-cli.c',
  dependencies: [command_line, dependency('gio-unix-2.0', include_type: 'system')], kwargs: installed)

adit_worker = executable('adit-worker', 'adit-worker.c', kwargs: installed,
  dependencies: [engine, opencl.found() ? opencl_engine : [], mpi.found() ? cluster : []])

adit_emulator = executable('adit-emulator', board_transfer, link_whole: emulated_board,
  kwargs: board_options, install: true)

programs = [adit_cli, adit_worker, adit_emulator]
completions = files('completions/adit-cli')
if adwaita.found()
  adit = executable('adit', 'adit.c', dependencies: ui, kwargs: installed)
  programs += adit
  completions += files('completions/adit')
endif

install_data(completions, install_dir: get_option('datadir') / 'bash-completion/completions')

# The output is a folder, since only adit-cli knows its commands.
if meson.can_run_host_binaries()
  manuals = custom_target('manuals', input: 'manuals.py', output: 'man1',
    command: [find_program('python3'), '@INPUT@', '@OUTPUT@', meson.project_version(),
      get_option('prefix') / get_option('datadir'), programs],
    install: true, install_dir: get_option('mandir'))
endif
