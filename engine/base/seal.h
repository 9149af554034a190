/* The hash that ends a file, and shows whether the bytes before it are those that were written. */
#pragma once

#include <gio/gio.h>

enum { ADIT_SEAL_BYTES = sizeof(guint64) };

/* `stream` is that of an AditFillFunc. */
gboolean adit_seal_append(GOutputStream *stream, GError **error);

/* Of an open file of `size` bytes, whose position stays. */
gboolean adit_seal_is_whole(int descriptor, goffset size);
