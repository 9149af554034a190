/* Saves a report of runs in the format that its file's name asks for. */
#include "ui/dossier/dossier.h"

#include "engine/base/error.h"
#include "engine/base/save.h"
#include "ui/dossier/formats.h"

static gboolean has_suffix(const char *path, const char *suffix)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);

    return g_str_has_suffix(lower, suffix);
}

gboolean adit_dossier_prepare_path(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    if (!has_suffix(path, ".html") && !has_suffix(path, ".htm") && !has_suffix(path, ".pdf"))
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("The name of a report must end in .html or .pdf."));
    return adit_can_write_in(folder, error);
}

gboolean adit_dossier_save(const char *title, const AditChapter *chapters, size_t count,
                           const char *path, AditMonitor *monitor, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        if (!adit_can_replace(path, chapters[i].report->data_paths, error))
            return FALSE;
    }
    adit_monitor_begin(monitor, N_("Writing the report"), 1);

    g_autoptr(AditContent) content = adit_content_new(title, chapters, count);
    g_autoptr(GBytes) bytes = has_suffix(path, ".pdf")
                                  ? adit_content_to_pdf(content, monitor, error)
                                  : adit_content_to_html(content, monitor, error);

    return bytes &&
           !g_cancellable_set_error_if_cancelled(adit_monitor_get_cancellable(monitor), error) &&
           adit_save(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

gboolean adit_dossier_save_records(const char *title, const GPtrArray *records, const char *path,
                                   AditMonitor *monitor, GError **error)
{
    g_autofree AditChapter *chapters = g_new(AditChapter, records->len);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < records->len; i++) {
        const AditRecord *record = records->pdata[i];
        g_ptr_array_add(
            names,
            g_strdup_printf(adit_record_is_study(record) ? _("Study %u: %s") : _("Run %u: %s"),
                            record->number, record->name ? record->name : record->report->title));
        chapters[i] = (AditChapter){names->pdata[i], record->report};
    }
    return adit_dossier_save(title, chapters, records->len, path, monitor, error);
}
