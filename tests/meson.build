support = declare_dependency(
  link_with: static_library('adit-test-support', 'support.c', 'command.c', 'picture.c',
    'ranks.c', 'reference.c',
    'reference-discriminant.c', 'reference-network.c', 'trial.c', 'worker.c',
    c_args: '-DADIT_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
    dependencies: command_line),
  dependencies: command_line,
)

test_environment = {
  # GLib keeps no frame pointers, and without them a leak can be neither traced nor suppressed.
  'ASAN_OPTIONS': 'fast_unwind_on_malloc=0:malloc_context_size=8',
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_SLICE': 'always-malloc',
  'HWLOC_PLUGINS_PATH': '/nonexistent',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  # Tests run side by side, and with more threads than there are cores.
  'OMP_WAIT_POLICY': 'passive',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}

engine_tests = [
  'bicluster', 'cli', 'clusters', 'dialects', 'discriminant', 'evaluation', 'figures', 'generate', 'import',
  'kernels', 'kmeans', 'methods', 'network', 'predict', 'prepare', 'published', 'reading', 'run',
  'som', 'timing', 'unsuitable', 'wild',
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

foreach name : engine_tests
  test(name, executable('test-' + name, 'test-' + name + '.c', dependencies: support),
    depends: [adit_cli, adit_worker], env: test_environment, protocol: 'tap', suite: 'engine',
    timeout: 600)
endforeach

executable('bench-fits', 'bench/fits.c', dependencies: support)
executable('bench-import', 'bench/import.c', dependencies: support)
benchmark('limits', executable('bench-limits', 'bench/limits.c', dependencies: support),
  timeout: 1800, verbose: true)

# Only ./dev fuzz, which has Clang, builds it.
executable('fuzz-import', 'fuzz/import.c', dependencies: support, link_args: '-fsanitize=fuzzer',
  build_by_default: false)

atspi = dependency('atspi-2', include_type: 'system', required: false)
if adwaita.found() and atspi.found()
  foreach name : ['window', 'wizard']
    test(name, find_program('on-display'),
      args: executable('test-' + name, 'test-' + name + '.c', 'accessible.c', 'driver.c',
        dependencies: [support, atspi.partial_dependency(compile_args: true, includes: true)]),
      depends: [adit, adit_worker], env: test_environment, protocol: 'tap', suite: 'window',
      timeout: 600, is_parallel: false)
  endforeach
endif
