/* The outside of a project's file: "ADIT-PROJECT", the version as 32 bits, frames as in
 * engine/worker/wire.h, and the 64-bit XXH3 hash of all that. */
#pragma once

#include "engine/worker/wire.h"

enum { ADIT_PROJECT_VERSION = 1 };

/* Replaces the file in one step, once all of it is on the disk. */
gboolean adit_envelope_write(const char *path, void (*send)(AditWire *, const void *),
                             const void *data, GError **error);

/* Calls `receive` only on a whole file of a version that it knows. */
gboolean adit_envelope_read(const char *path, void (*receive)(AditWire *, void *), void *data,
                            GError **error);
