/* Writing results to disk. */
#pragma once

#include <glib.h>

/* Replaces a file in one step: after a failure, what was there is still whole. */
gboolean adit_save(const char *path, const void *bytes, size_t length, GError **error);

/* Makes a folder if need be, and fails unless files can be created in it. */
gboolean adit_save_prepare_folder(const char *path, GError **error);
