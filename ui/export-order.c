/* One export, and carrying it out. */
#include "ui/export-order.h"

#include "engine/base/error.h"
#include "engine/report/views.h"
#include "engine/run/job.h"
#include "ui/dossier/dossier.h"

enum { MOST_COPIED_CELLS = 5000000, MOST_MARKED_UP_CELLS = 200000 };

void adit_export_order_clear(AditExportOrder *order)
{
    g_clear_pointer(&order->figure, adit_figure_unref);
    g_clear_pointer(&order->table, adit_table_unref);
    g_clear_pointer(&order->report, adit_report_unref);
    g_clear_pointer(&order->rows, g_bytes_unref);
    g_clear_pointer(&order->path, g_free);
    g_clear_pointer(&order->records, g_ptr_array_unref);
    g_clear_pointer(&order->title, g_free);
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
    if (order->table &&
        g_regex_match_simple("\\.(csv|xlsx?|ods)$", chosen, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return adit_fail(error, ADIT_ERROR_OUTPUT,
                         _("A table is saved as tab-delimited text, which spreadsheets open. End "
                           "its name in .tsv or .txt."));
    if (order->report && !order->only_model) {
        order->path = name_new_folder(chosen, order->report);
        return TRUE;
    }
    if (order->records ? g_str_has_suffix(chosen, ".html") || g_str_has_suffix(chosen, ".pdf")
                       : !order->figure || adit_export_follow_suffix(&order->export, chosen)) {
        order->path = g_strdup(chosen);
        return TRUE;
    }

    order->path = adit_add_suffix(
        chosen, order->records ? order->suffix : adit_export_get_suffix(&order->export), error);
    return order->path != NULL;
}

/* A word processor takes the HTML, and makes a table of it. */
static GdkContentProvider *offer_table(const AditTable *table, const uint32_t *order, size_t rows,
                                       const char *tsv)
{
    GdkContentProvider *text = gdk_content_provider_new_typed(G_TYPE_STRING, tsv);

    if (rows > MOST_MARKED_UP_CELLS / adit_table_get_column_count(table))
        return text;

    char *html = adit_table_to_html(table, order, rows, rows == adit_table_get_rows(table));
    g_autoptr(GBytes) bytes = g_bytes_new_take(html, strlen(html));
    return gdk_content_provider_new_union(
        (GdkContentProvider *[]){text, gdk_content_provider_new_for_bytes("text/html", bytes)}, 2);
}

static GdkContentProvider *export_table(const AditExportOrder *order, GError **error)
{
    const AditTable *table = order->table;
    const size_t rows =
        order->rows ? g_bytes_get_size(order->rows) / sizeof(uint32_t) : adit_table_get_rows(table);
    const AditTsvUse use = order->path ? ADIT_TSV_FOR_IMPORT : ADIT_TSV_FOR_PASTING;
    const uint32_t *sorted = order->rows ? g_bytes_get_data(order->rows, NULL) : NULL;
    g_autoptr(GString) tsv = g_string_new(NULL);

    if (!order->path && rows > MOST_COPIED_CELLS / adit_table_get_column_count(table)) {
        adit_fail(error, ADIT_ERROR_OUTPUT,
                  _("More than 5,000,000 cells are too many to copy. Export the table."));
        return NULL;
    }
    if (rows == adit_table_get_rows(table))
        adit_tsv_append_header(tsv, table, use);
    adit_tsv_append_rows(tsv, table, sorted, rows, use);
    if (!order->path)
        return offer_table(table, sorted, rows, tsv->str);
    adit_save(order->path, tsv->str, tsv->len, error);
    return NULL;
}

void *adit_export_order_carry_out(void *data, AditMonitor *monitor, GError **error)
{
    const AditExportOrder *order = data;

    if (order->table)
        return export_table(order, error);
    if (order->records) {
        adit_dossier_save_records(order->title, order->records, order->path, monitor, error);
    } else if (order->only_model) {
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
