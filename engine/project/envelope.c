/* The outside of a project's file. */
#include "engine/project/envelope.h"

#include "engine/base/error.h"
#include "engine/report/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>
#include <xxhash.h>

enum { CHUNK_BYTES = 1 << 18 };

typedef struct {
    char magic[12];
    guint32 version;
} Head;

static const Head newest = {"ADIT-PROJECT", ADIT_PROJECT_VERSION};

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

typedef struct {
    void (*send)(AditWire *, const void *);
    const void *data;
} Letter;

static gboolean fill(GOutputStream *stream, const void *data, GError **error)
{
    const Letter *letter = data;
    const int descriptor = g_unix_output_stream_get_fd(G_UNIX_OUTPUT_STREAM(stream));
    g_autoptr(AditWire) wire = adit_wire_new_for_file(NULL, stream, ADIT_PROJECT_VERSION);
    guint64 hash = 0;

    if (!g_output_stream_write_all(stream, &newest, sizeof newest, NULL, NULL, error))
        return FALSE;
    letter->send(wire, letter->data);
    if (!adit_wire_check(wire, error))
        return FALSE;
    if (hash_start(descriptor, lseek(descriptor, 0, SEEK_CUR), &hash))
        return g_output_stream_write_all(stream, &hash, sizeof hash, NULL, NULL, error);
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror(errno));
    return FALSE;
}

gboolean adit_envelope_write(const char *path, void (*send)(AditWire *, const void *),
                             const void *data, GError **error)
{
    return adit_replace_file(path, fill, &(Letter){send, data}, error);
}

static gboolean fail_as_damaged(const char *name, GError **error)
{
    return adit_fail(error, ADIT_ERROR_DATA,
                     _("“%s” is cut short or damaged. It has been left as it is; open an earlier "
                       "copy."),
                     name);
}

static gboolean check(int descriptor, const char *name, GError **error)
{
    GStatBuf file = {0};
    Head head = {0};
    guint64 hashes[2] = {0};

    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode) ||
        read(descriptor, &head, sizeof head) < 0 ||
        memcmp(head.magic, newest.magic, sizeof head.magic) != 0)
        return adit_fail(error, ADIT_ERROR_DATA, _("“%s” is not a project of Adit's."), name);
    if (head.version > ADIT_PROJECT_VERSION)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("“%s” has version %d of its format, and this Adit reads up to version "
                           "%d. Use a newer Adit."),
                         name, (int)MIN(head.version, G_MAXINT), ADIT_PROJECT_VERSION);

    const off_t length = file.st_size - (off_t)sizeof *hashes;
    return (pread(descriptor, hashes, sizeof *hashes, length) == sizeof *hashes &&
            hash_start(descriptor, length, hashes + 1) && hashes[0] == hashes[1]) ||
           fail_as_damaged(name, error);
}

gboolean adit_envelope_read(const char *path, void (*receive)(AditWire *, void *), void *data,
                            GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    const int descriptor = g_open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);

    if (descriptor < 0)
        return adit_fail(error, ADIT_ERROR_DATA, _("Cannot read “%s”: %s."), name,
                         g_strerror(errno));

    g_autoptr(GInputStream) stream = g_unix_input_stream_new(descriptor, TRUE);
    g_autoptr(AditWire) wire = adit_wire_new_for_file(stream, NULL, ADIT_PROJECT_VERSION);
    if (!check(descriptor, name, error))
        return FALSE;
    receive(wire, data);
    if (g_error_matches(adit_wire_get_failure(wire), ADIT_ERROR, ADIT_ERROR_MEMORY))
        return adit_wire_check(wire, error);
    return !adit_wire_get_failure(wire) ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("“%s” holds a method, a step or a setting that this Adit does not know. Use "
                       "a newer Adit."),
                     name);
}
