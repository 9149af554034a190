support = declare_dependency(
  link_with: static_library('adit-test-support', 'support.c', 'command.c', 'damage.c',
    'degenerate.c', 'picture.c', 'ranks.c', 'reference.c', 'reference-discriminant.c',
    'reference-network.c', 'trial.c', 'worker.c',
    c_args: '-DADIT_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
    dependencies: command_line),
  dependencies: [command_line, dependency('libxxhash', include_type: 'system')],
)

test_environment = {
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_SLICE': 'always-malloc',
  'HWLOC_PLUGINS_PATH': '/nonexistent',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  # Tests run side by side, and with more threads than there are cores.
  'OMP_WAIT_POLICY': 'passive',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

engine_tests = [
  'bicluster', 'cli', 'clusters', 'dialects', 'discriminant', 'dossier', 'evaluation', 'explore', 'faults',
  'figures', 'generate', 'guides', 'import', 'kernels', 'kmeans', 'methods', 'mutations', 'network',
  'parallella', 'pca', 'predict', 'prepare', 'project',
  'published', 'reading', 'run', 'selection', 'som', 'timing', 'unsuitable', 'wild',
]
if opencl.found()
  engine_tests += ['opencl', 'worker']
endif
if mpi.found()
  engine_tests += ['cluster', 'ranks']
  test('hosts', find_program('on-hosts'),
    args: executable('test-hosts', 'test-hosts.c', dependencies: support),
    depends: adit_worker, env: test_environment, protocol: 'tap', suite: 'engine', timeout: 600)
endif

misordered_emulator = executable('misordered-emulator', 'parallella/misordered-transfer.c',
  link_whole: emulated_board, kwargs: board_options)
test('emulator', executable('test-emulator', 'test-emulator.c', board_transfer,
    link_with: emulated_chip, dependencies: engine_public, override_options: board_options['override_options']),
  protocol: 'tap', suite: 'engine')

foreach name : engine_tests
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: support),
    depends: [adit_cli, adit_emulator, adit_worker, misordered_emulator], env: test_environment,
    protocol: 'tap', suite: 'engine', timeout: 600)
endforeach

visible_locks = get_option('b_sanitize') != 'thread' ? [] : declare_dependency(
  sources: 'visible-locks.c', link_args: '-Wl,--wrap=g_mutex_lock,--wrap=g_mutex_unlock')
test('races', executable('test-races', 'test-races.c', dependencies: [support, visible_locks]),
  env: test_environment, protocol: 'tap', suite: 'engine', timeout: 600)

if meson.can_run_host_binaries()
  test('help', find_program('test-help'), args: [adit_cli, manuals, completions[0]],
    env: test_environment, protocol: 'tap', suite: 'help', timeout: 600)
endif

executable('bench-fits', 'bench/fits.c', dependencies: support)
executable('bench-import', 'bench/import.c', dependencies: support)
benchmark('limits', executable('bench-limits', 'bench/limits.c', dependencies: support),
  timeout: 1800, verbose: true)

# Only ./dev fuzz, which has Clang, builds them.
foreach name, flags : {'import': [], 'saved': ['-Wl,--wrap=json_from_string']}
  executable('fuzz-' + name, 'fuzz' / name + '.c', dependencies: support,
    link_args: ['-fsanitize=fuzzer', flags], build_by_default: false)
endforeach

if adwaita.found()
  executable('bench-window', 'bench/window.c', dependencies: [support, ui])
  executable('test-monkey', 'test-monkey.c', dependencies: [support, ui],
    link_args: '-Wl,--wrap=adit_choose_file')
endif

atspi = dependency('atspi-2', include_type: 'system', required: false)
if adwaita.found() and atspi.found()
  foreach name : ['window', 'wizard', 'workbench']
    test(name, find_program('on-display'),
      args: executable('test-' + name, 'test-' + name + '.c', 'accessible.c', 'driver.c',
        dependencies: [support, atspi.partial_dependency(compile_args: true, includes: true)]),
      depends: [adit, adit_emulator, adit_worker], env: test_environment, protocol: 'tap', suite: 'window',
      timeout: 600, is_parallel: false)
  endforeach
endif
