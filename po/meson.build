# `ninja -C build adit-pot` extracts the strings of the files in POTFILES.
import('i18n').gettext(meson.project_name(), preset: 'glib')
