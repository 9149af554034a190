/* The outside of a project's file. */
#include "engine/project/envelope.h"

#include "engine/base/error.h"
#include "engine/base/replace.h"
#include "engine/base/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gstdio.h>

typedef struct {
    char magic[12];
    guint32 version;
} Head;

static const Head newest = {"ADIT-PROJECT", ADIT_PROJECT_VERSION};

typedef struct {
    void (*send)(AditWire *, const void *);
    const void *data;
} Letter;

static gboolean fill(GOutputStream *stream, const void *data, GError **error)
{
    const Letter *letter = data;
    g_autoptr(AditWire) wire = adit_wire_new_for_file(NULL, stream, ADIT_PROJECT_VERSION);

    if (!g_output_stream_write_all(stream, &newest, sizeof newest, NULL, NULL, error))
        return FALSE;
    letter->send(wire, letter->data);
    return adit_wire_check(wire, error) && adit_seal_append(stream, error);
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

    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode) ||
        read(descriptor, &head, sizeof head) < 0 ||
        memcmp(head.magic, newest.magic, sizeof head.magic) != 0)
        return adit_fail(error, ADIT_ERROR_DATA, _("“%s” is not a project of Adit's."), name);
    if (head.version > ADIT_PROJECT_VERSION)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("“%s” has version %d of its format, and this Adit reads up to version "
                           "%d. Use a newer Adit."),
                         name, (int)MIN(head.version, G_MAXINT), ADIT_PROJECT_VERSION);
    return adit_seal_is_whole(descriptor, file.st_size) || fail_as_damaged(name, error);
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
