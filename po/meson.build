# `ninja -C build adit-pot` extracts the strings of the files in POTFILES, as `po/check` does.
import('i18n').gettext(meson.project_name(), args: import('fs').read('xgettext-options').split())
