/* One export, and carrying it out. */
#include "ui/export-order.h"

#include "engine/base/error.h"
#include "engine/report/views.h"
#include "engine/run/job.h"

enum { MOST_COPIED_CELLS = 5000000 };

void adit_export_order_clear(AditExportOrder *order)
{
    g_clear_pointer(&order->figure, adit_figure_unref);
    g_clear_pointer(&order->table, adit_table_unref);
    g_clear_pointer(&order->report, adit_report_unref);
    g_clear_pointer(&order->rows, g_bytes_unref);
    g_clear_pointer(&order->path, g_free);
}

void adit_export_order_free(void *order)
{
    adit_export_order_clear(order);
    g_free(order);
}

/* A folder that does not exist yet, so that results neither replace files nor mix with them. */
static char *name_new_folder(const char *parent, const AditReport *report)
{
    g_autofree char *stem = g_strndup(report->data_name, strcspn(report->data_name, "./"));
    char *path = NULL;

    for (guint number = 1; !path || g_file_test(path, G_FILE_TEST_EXISTS); number++) {
        g_autofree char *name =
            g_strdup_printf("%s-%s-%u", stem, adit_job_get_method(report->job)->id, number);
        g_free(path);
        path = g_build_filename(parent, name, NULL);
    }
    return path;
}

gboolean adit_export_order_place(AditExportOrder *order, const char *chosen, GError **error)
{
    if (!chosen)
        return adit_fail(error, ADIT_ERROR_OUTPUT, _("Choose a place on a mounted drive."));
    if (order->report && !order->only_model) {
        order->path = name_new_folder(chosen, order->report);
        return TRUE;
    }
    if (!order->figure || adit_export_follow_suffix(&order->export, chosen)) {
        order->path = g_strdup(chosen);
        return TRUE;
    }

    /* The chooser has asked about replacing the name that was typed, but not this one. */
    order->path = g_strconcat(chosen, ".", adit_export_get_suffix(&order->export), NULL);
    g_autofree char *name = g_filename_display_basename(order->path);
    return !g_file_test(order->path, G_FILE_TEST_EXISTS) ||
           adit_fail(error, ADIT_ERROR_OUTPUT,
                     _("“%s” exists. To replace it, type its whole name."), name);
}

static GdkContentProvider *export_table(const AditExportOrder *order, GError **error)
{
    const AditTable *table = order->table;
    const size_t rows =
        order->rows ? g_bytes_get_size(order->rows) / sizeof(uint32_t) : adit_table_get_rows(table);
    const AditTsvUse use = order->path ? ADIT_TSV_FOR_IMPORT : ADIT_TSV_FOR_PASTING;
    g_autoptr(GString) tsv = g_string_new(NULL);

    if (!order->path && rows > MOST_COPIED_CELLS / adit_table_get_column_count(table)) {
        adit_fail(error, ADIT_ERROR_OUTPUT,
                  _("More than 5,000,000 cells are too many to copy. Export the table."));
        return NULL;
    }
    if (rows == adit_table_get_rows(table))
        adit_tsv_append_header(tsv, table, use);
    adit_tsv_append_rows(tsv, table, order->rows ? g_bytes_get_data(order->rows, NULL) : NULL, rows,
                         use);
    if (!order->path)
        return gdk_content_provider_new_typed(G_TYPE_STRING, tsv->str);
    adit_save(order->path, tsv->str, tsv->len, error);
    return NULL;
}

void *adit_export_order_carry_out(void *data, AditMonitor *monitor, GError **error)
{
    const AditExportOrder *order = data;

    if (order->table)
        return export_table(order, error);
    if (order->only_model) {
        g_autofree char *json = adit_report_to_model_json(order->report);
        adit_save(order->path, json, strlen(json), error);
    } else if (order->report) {
        adit_export_save_report(order->report, &order->export, order->path, error);
    } else if (order->path) {
        adit_export_save(order->figure, &order->export, order->path, error);
    } else {
        g_autoptr(GBytes) png = adit_export_render(order->figure, &order->export, error);
        g_autoptr(GdkTexture) texture = png ? gdk_texture_new_from_bytes(png, error) : NULL;
        return texture ? gdk_content_provider_new_typed(GDK_TYPE_TEXTURE, texture) : NULL;
    }
    return NULL;
}
