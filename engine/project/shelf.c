/* Keeps records out of memory. */
#include "engine/project/shelf.h"

#include "engine/project/envelope.h"
#include "engine/project/stored-record.h"

struct AditShelf {
    GMutex lock;
    GIOStream *stream; /* NULL until it is needed */
};

AditShelf *adit_shelf_new(void)
{
    return g_atomic_rc_box_new0(AditShelf);
}

AditShelf *adit_shelf_ref(AditShelf *shelf)
{
    return g_atomic_rc_box_acquire(shelf);
}

static void clear(void *shelf)
{
    g_clear_object(&((AditShelf *)shelf)->stream);
}

void adit_shelf_unref(AditShelf *shelf)
{
    g_atomic_rc_box_release_full(shelf, clear);
}

/* Not among the temporary files, which are often held in memory. */
static GIOStream *open_file(GError **error)
{
    g_autofree char *name = g_uuid_string_random();
    g_autoptr(GFile) file = g_file_new_build_filename(g_get_user_cache_dir(), name, NULL);

    g_mkdir_with_parents(g_get_user_cache_dir(), 0700);

    GFileIOStream *stream = g_file_create_readwrite(file, G_FILE_CREATE_PRIVATE, NULL, error);
    g_file_delete(file, NULL, NULL);
    return (GIOStream *)stream;
}

gboolean adit_shelf_put(AditShelf *shelf, const AditRecord *record, goffset *place, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shelf->lock);

    shelf->stream = shelf->stream ? shelf->stream : open_file(error);
    if (!shelf->stream || !g_seekable_seek(G_SEEKABLE(shelf->stream), 0, G_SEEK_END, NULL, error))
        return FALSE;
    *place = g_seekable_tell(G_SEEKABLE(shelf->stream));

    g_autoptr(AditWire) wire = adit_wire_new_for_file(
        NULL, g_io_stream_get_output_stream(shelf->stream), ADIT_PROJECT_VERSION);
    adit_wire_send_record(wire, record);
    return adit_wire_check(wire, error);
}

AditRecord *adit_shelf_get(AditShelf *shelf, goffset place, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&shelf->lock);

    if (!g_seekable_seek(G_SEEKABLE(shelf->stream), place, G_SEEK_SET, NULL, error))
        return NULL;

    g_autoptr(AditWire) wire = adit_wire_new_for_file(g_io_stream_get_input_stream(shelf->stream),
                                                      NULL, ADIT_PROJECT_VERSION);
    AditRecord *record = adit_wire_receive_record(wire);
    adit_wire_check(wire, error);
    return record;
}
