engine_sources = []
subdir('base')
subdir('data')
subdir('generate')
subdir('hosts')
subdir('import')
subdir('methods')
subdir('parallella')
subdir('prepare')
subdir('project')
subdir('report')
subdir('run')
subdir('timing')
subdir('worker')

engine_public = [
  kernels,
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('json-glib-1.0', include_type: 'system'),
]
engine_private = [
  dependency('openmp'),
  dependency('gio-unix-2.0', include_type: 'system'),
  dependency('libxxhash', include_type: 'system'),
  dependency('hwloc', include_type: 'system'),
  dependency('openblas', include_type: 'system'),
  dependency('lapacke', include_type: 'system'),
  cc.find_library('gsl', has_headers: 'gsl/gsl_cdf.h'), # pkg-config would add a second, slow BLAS
]

engine = declare_dependency(
  link_with: static_library('adit-engine', engine_sources,
    dependencies: engine_public + engine_private),
  dependencies: engine_public,
)
