/* Paths as the system reads them.
 *
 * GLib takes ".." out of a path as text, which leads elsewhere when the folder before it, or the
 * working folder, was reached through a symbolic link. */
#pragma once

#include <gio/gio.h>

/* Absolute, and without "..". Links after the last ".." stay. */
char *adit_path_resolve(const char *path);

GFile *adit_file_for_path(const char *path);
