/* The file that holds a run's latest checkpoint. */
#include "engine/hosts/checkpoint.h"

#include "engine/base/error.h"
#include "engine/base/save.h"

#include <glib/gstdio.h>

char *adit_checkpoint_locate(const AditOrder *order)
{
    g_autofree char *name = adit_order_identify_job(order);

    return adit_job_get_number(order->job, "checkpoint") > 0
               ? g_build_filename(g_get_user_cache_dir(), "adit", "checkpoints", name, NULL)
               : NULL;
}

GBytes *adit_checkpoint_load(const char *path)
{
    g_autoptr(GFile) file = path ? g_file_new_for_path(path) : NULL;

    return file ? g_file_load_bytes(file, NULL, NULL, NULL) : NULL;
}

void adit_checkpoint_save(void *data, GBytes *checkpoint)
{
    AditCheckpointSaver *saver = data;

    if (!saver->path)
        return;

    g_autofree char *folder = g_path_get_dirname(saver->path);
    g_autoptr(GError) failure = NULL;

    g_mkdir_with_parents(folder, 0700);
    if (adit_save(saver->path, g_bytes_get_data(checkpoint, NULL), g_bytes_get_size(checkpoint),
                  &failure))
        return;
    g_ptr_array_add(saver->warnings, g_strdup_printf(_("The run went on without checkpoints. %s"),
                                                     failure->message));
    saver->path = NULL;
}

void adit_checkpoint_settle(const char *path, gboolean is_done, GError **error)
{
    if (path && is_done)
        g_unlink(path);
    if (!path || !error || !g_error_matches(*error, ADIT_ERROR, ADIT_ERROR_DEVICE) ||
        !g_file_test(path, G_FILE_TEST_EXISTS))
        return;

    g_autoptr(GError) cause = g_steal_pointer(error);
    adit_fail(error, ADIT_ERROR_DEVICE,
              _("%s\nThe run has a checkpoint. Run the same job again, on any hosts and any number "
                "of ranks, to resume from it."),
              cause->message);
}
