/* Writes a file as a stream, and gives it its name only once all of it is on the disk. */
#pragma once

#include <gio/gio.h>

/* `stream` is a GUnixOutputStream, whose descriptor can be read too. */
typedef gboolean (*AditFillFunc)(GOutputStream *stream, const void *data, GError **error);

/* After a failure or a kill, what was at `path` is still whole. A file that is replaced passes on
 * its owner and permissions, though not its hard links. A symbolic link is followed. */
gboolean adit_replace_file(const char *path, AditFillFunc fill, const void *data, GError **error);

/* The same for a finished file on the same disk, which moves to `path`, and replaces a link too. */
gboolean adit_replace_with(const char *finished, const char *path, GError **error);
