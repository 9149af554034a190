project('adit', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'optimization=3', 'debug=true'],
)

cc = meson.get_compiler('c')
root = include_directories('.')
app_id = 'org.adit.Adit'

add_project_arguments(
  '-D_GNU_SOURCE', '-fno-semantic-interposition',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74', '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2', '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  '-Wconversion', '-Wshadow', '-Wvla', '-Wformat=2', '-Wmissing-prototypes', '-Wstrict-prototypes',
  '-Wno-unused-parameter', # callbacks have the signatures that they are given
  '-Wno-missing-field-initializers',
  language: 'c',
)

opencl = dependency('OpenCL', include_type: 'system', required: get_option('opencl'))
mpi = dependency('mpich', version: '>= 4.0', include_type: 'system', required: get_option('mpi'))

configuration = configuration_data()
configuration.set10('ADIT_HAS_MPI', mpi.found())
configuration.set10('ADIT_HAS_OPENCL', opencl.found())
configuration.set_quoted('ADIT_APP_ID', app_id)
configuration.set_quoted('ADIT_VERSION', meson.project_version())
configuration.set_quoted('ADIT_LOCALE_DIR', get_option('prefix') / get_option('localedir'))
configuration.set_quoted('GETTEXT_PACKAGE', meson.project_name())
configure_file(output: 'config.h', configuration: configuration)

adwaita = dependency('libadwaita-1', version: '>= 1.2', include_type: 'system',
  required: get_option('gui'))

subdir('kernels')
subdir('epiphany')
subdir('engine')
if opencl.found()
  subdir('engine/opencl')
endif
if mpi.found()
  subdir('cluster')
endif
subdir('ui/figures')
subdir('ui/dossier')
subdir('resources')
if adwaita.found()
  subdir('ui')
endif
subdir('app')
subdir('po')
if get_option('tests')
  subdir('tests')
endif
