data_folder = get_option('datadir')

install_subdir('samples', install_dir: data_folder / 'adit')
install_subdir('../docs', install_dir: data_folder / 'doc/adit/manual', strip_directory: true)
install_subdir('../epiphany', install_dir: data_folder / 'adit',
  exclude_files: ['build-compiler', 'meson.build'], exclude_directories: ['emulator', 'out'])

if not adwaita.found()
  subdir_done()
endif

resources = import('gnome').compile_resources('adit-resources', 'adit.gresource.xml', c_name: 'adit')

foreach suffix, folder : {'.desktop': 'applications', '.metainfo.xml': 'metainfo', '.xml': 'mime/packages'}
  import('i18n').merge_file(
    input: app_id + suffix + '.in',
    output: app_id + suffix,
    type: suffix == '.desktop' ? 'desktop' : 'xml',
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: data_folder / folder,
  )
endforeach
install_data('icons' / app_id + '.svg', install_dir: data_folder / 'icons/hicolor/scalable/apps')

import('gnome').post_install(
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache', required: false).found(),
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: true,
)
