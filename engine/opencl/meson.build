opencl_sources = import('gnome').compile_resources('opencl-sources',
  '../../kernels/opencl/kernels.gresource.xml', source_dir: '../../kernels/opencl')

opencl_engine = declare_dependency(
  link_whole: static_library('adit-opencl', 'assign.c', 'chunks.c', 'code.c', 'context.c',
    'driver.c', 'learn.c', 'platforms.c', dependencies: [engine, opencl]),
  sources: opencl_sources,
  dependencies: [engine, opencl],
)
