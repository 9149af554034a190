/* The hash that ends a file: XXH3 of all before it. */
#include "engine/base/seal.h"

#include <errno.h>
#include <gio/gunixoutputstream.h>
#include <unistd.h>
#include <xxhash.h>

enum { CHUNK_BYTES = 1 << 18 };

static gboolean hash_start(int descriptor, off_t length, guint64 *hash)
{
    g_autofree char *chunk = g_malloc(CHUNK_BYTES);
    XXH3_state_t *state = XXH3_createState();
    ssize_t count = 1;

    XXH3_64bits_reset(state);
    for (off_t at = 0; at < length && count > 0; at += count) {
        count = pread(descriptor, chunk, (size_t)MIN(length - at, CHUNK_BYTES), at);
        XXH3_64bits_update(state, chunk, (size_t)MAX(count, 0));
    }
    *hash = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return count > 0;
}

gboolean adit_seal_append(GOutputStream *stream, GError **error)
{
    const int descriptor = g_unix_output_stream_get_fd(G_UNIX_OUTPUT_STREAM(stream));
    guint64 hash = 0;

    if (hash_start(descriptor, lseek(descriptor, 0, SEEK_CUR), &hash))
        return g_output_stream_write_all(stream, &hash, sizeof hash, NULL, NULL, error);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror(errno));
    return FALSE;
}

gboolean adit_seal_is_whole(int descriptor, goffset size)
{
    const off_t length = size - ADIT_SEAL_BYTES;
    guint64 hashes[2] = {0};

    return pread(descriptor, hashes, sizeof *hashes, length) == sizeof *hashes &&
           hash_start(descriptor, length, hashes + 1) && hashes[0] == hashes[1];
}
