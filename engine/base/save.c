/* Writing results to disk. */
#include "engine/base/save.h"

#include "engine/base/error.h"

#include <errno.h>
#include <glib/gstdio.h>

gboolean adit_save(const char *path, const void *bytes, size_t length, GError **error)
{
    g_autoptr(GError) cause = NULL;

    if (g_file_set_contents(path, bytes, (gssize)length, &cause))
        return TRUE;

    /* GLib's message names its temporary file; the reason follows the last colon. */
    g_autofree char *shown = g_filename_display_name(path);
    const char *reason = g_strrstr(cause->message, ": ");
    return adit_fail(error, ADIT_ERROR_OUTPUT, _("Cannot write “%s”: %s."), shown,
                     reason ? reason + 2 : cause->message);
}

gboolean adit_save_prepare_folder(const char *path, GError **error)
{
    g_autofree char *probe = g_build_filename(path, ".adit-XXXXXX", NULL);
    int descriptor = g_mkdir_with_parents(path, 0777) == 0 ? g_mkstemp(probe) : -1;

    if (descriptor < 0) {
        const char *reason = g_strerror(errno);
        g_autofree char *shown = g_filename_display_name(path);
        return adit_fail(error, ADIT_ERROR_OUTPUT, _("Cannot write in the folder “%s”: %s."), shown,
                         reason);
    }
    g_close(descriptor, NULL);
    g_unlink(probe);
    return TRUE;
}
