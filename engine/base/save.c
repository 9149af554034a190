/* Writing results to disk. */
#include "engine/base/save.h"

#include "engine/base/error.h"
#include "engine/base/replace.h"

#include <errno.h>
#include <glib/gstdio.h>

struct AditBundle {
    char *folder;
    char *hidden;
};

gboolean adit_fail_to_write(const char *path, const char *reason, GError **error)
{
    g_autofree char *shown = g_filename_display_name(path);

    return adit_fail(error, ADIT_ERROR_OUTPUT, _("Cannot write “%s”: %s."), shown, reason);
}

const char *adit_error_get_reason(const GError *error)
{
    const char *colon = g_strrstr(error->message, ": ");

    return colon ? colon + 2 : error->message;
}

static gboolean write_bytes(GOutputStream *stream, const void *data, GError **error)
{
    const GOutputVector *bytes = data;

    return bytes->size == 0 ||
           g_output_stream_write_all(stream, bytes->buffer, bytes->size, NULL, NULL, error);
}

gboolean adit_save(const char *path, const void *bytes, size_t length, GError **error)
{
    return adit_replace_file(path, write_bytes, &(GOutputVector){bytes, length}, error);
}

AditBundle *adit_bundle_new(const char *folder, GError **error)
{
    g_autofree char *hidden = g_build_filename(folder, ".adit-XXXXXX", NULL);

    if (g_mkdir_with_parents(folder, 0777) != 0 || !g_mkdtemp(hidden)) {
        const char *reason = g_strerror(errno);
        g_autofree char *shown = g_filename_display_name(folder);
        adit_fail(error, ADIT_ERROR_OUTPUT, _("Cannot write in the folder “%s”: %s."), shown,
                  reason);
        return NULL;
    }
    return g_memdup2(&(AditBundle){g_strdup(folder), g_steal_pointer(&hidden)}, sizeof(AditBundle));
}

static GPtrArray *list_names(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
        g_ptr_array_add(names, g_strdup(name));
    return names;
}

void adit_remove_folder(const char *folder)
{
    g_autoptr(GPtrArray) names = list_names(folder);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_unlink(path);
    }
    g_rmdir(folder);
}

void adit_bundle_free(AditBundle *bundle)
{
    adit_remove_folder(bundle->hidden);
    g_free(bundle->hidden);
    g_free(bundle->folder);
    g_free(bundle);
}

char *adit_bundle_place(const AditBundle *bundle, const char *name)
{
    return g_build_filename(bundle->hidden, name, NULL);
}

gboolean adit_bundle_add(const AditBundle *bundle, const char *id, const char *suffix,
                         const void *bytes, size_t length, GError **error)
{
    g_autofree char *name = g_strconcat(id, ".", suffix, NULL);
    g_autofree char *path = adit_bundle_place(bundle, name);
    g_autofree char *final_path = g_build_filename(bundle->folder, name, NULL);
    g_autoptr(GError) cause = NULL;

    return g_file_set_contents(path, bytes, (gssize)length, &cause) ||
           adit_fail_to_write(final_path, adit_error_get_reason(cause), error);
}

gboolean adit_can_replace(const char *path, const GPtrArray *data_paths, GError **error)
{
    GStatBuf old;
    GStatBuf data;

    if (g_stat(path, &old) != 0)
        return TRUE;
    for (guint i = 0; i < data_paths->len; i++) {
        if (g_stat(data_paths->pdata[i], &data) == 0 && old.st_dev == data.st_dev &&
            old.st_ino == data.st_ino)
            return adit_fail_to_write(path, _("It holds the data. Choose another place"), error);
    }
    return !S_ISDIR(old.st_mode) || adit_fail_to_write(path, g_strerror(EISDIR), error);
}

gboolean adit_bundle_commit(const AditBundle *bundle, const GPtrArray *data_paths, GError **error)
{
    g_autoptr(GPtrArray) names = list_names(bundle->hidden);

    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(bundle->folder, names->pdata[i], NULL);
        if (!adit_can_replace(path, data_paths, error))
            return FALSE;
    }
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *from = g_build_filename(bundle->hidden, names->pdata[i], NULL);
        g_autofree char *to = g_build_filename(bundle->folder, names->pdata[i], NULL);
        if (!adit_replace_with(from, to, error))
            return FALSE;
    }
    return TRUE;
}

gboolean adit_can_write_in(const char *folder, GError **error)
{
    g_autoptr(AditBundle) trial = adit_bundle_new(folder, error);

    return trial != NULL;
}

char *adit_add_suffix(const char *path, const char *suffix, GError **error)
{
    g_autofree char *whole = g_strconcat(path, ".", suffix, NULL);
    g_autofree char *name = g_filename_display_basename(whole);

    if (!g_file_test(whole, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&whole);
    adit_fail(error, ADIT_ERROR_OUTPUT, _("“%s” exists. To replace it, type its whole name."),
              name);
    return NULL;
}
