kernel_variants = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  kernel_variants += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma'],
  }
endif

kernel_libraries = []
foreach name, flags : kernel_variants
  kernel_libraries += static_library('adit-kernels-' + name,
    'cpu/kernels.c', 'cpu/network.c', 'cpu/products.c', 'cpu/rows.c',
    include_directories: root,
    override_options: ['b_lto=false'],
    c_args: flags + [
      '-ffp-contract=fast', '-fno-math-errno', '-fopenmp-simd',
      '-DADIT_VARIANT=adit_kernels_' + name, '-DADIT_VARIANT_NAME="@0@"'.format(name),
    ],
  )
endforeach

kernels = declare_dependency(
  link_with: static_library('adit-kernels', 'cpu/dispatch.c',
    include_directories: root, link_with: kernel_libraries),
  include_directories: root,
  dependencies: cc.find_library('m'),
)
