/* A report and its model as JSON.
 *
 * json-glib writes every value but the cells of tables, which would take ten times their size as
 * a tree of nodes. */
#include "engine/report/views.h"

#include "engine/base/error.h"
#include "engine/report/document.h"
#include "engine/report/stored-job.h"
#include "kernels/cpu/kernels.h"

#include <math.h>

/* Takes `node`. */
static void append_node(GString *json, JsonNode *node)
{
    g_autofree char *text = adit_json_print_node(node, FALSE);

    g_string_append(json, text);
    json_node_unref(node);
}

static void append_string(GString *json, const char *text)
{
    append_node(json, json_node_init_string(json_node_alloc(), text));
}

static void append_number(GString *json, double number)
{
    g_string_append(
        json, isfinite(number) ? adit_format_number(number, ADIT_DIGITS_EXACT, ADIT_TEXT) : "null");
}

/* Starts a member or an element: a comma unless it is the first, and a line at `depth`. */
static void begin(GString *json, int depth, const char *key)
{
    char last = json->str[json->len - 1];

    g_string_append_printf(json, "%s\n%*s", last == '{' || last == '[' ? "" : ",", 2 * depth, "");
    if (key) {
        append_string(json, key);
        g_string_append(json, ": ");
    }
}

static void open_member(GString *json, int depth, const char *key, char bracket)
{
    begin(json, depth, key);
    g_string_append_c(json, bracket);
}

static void close_member(GString *json, int depth, char bracket)
{
    g_string_append_printf(json, "\n%*s%c", 2 * depth, "", bracket);
}

static void append_cell(GString *json, const AditColumn *column, size_t row)
{
    if (adit_column_get_type(column) == ADIT_COLUMN_NUMERIC)
        append_number(json, adit_column_get_number(column, row));
    else if (adit_column_is_missing(column, row))
        g_string_append(json, "null");
    else
        append_string(json, adit_column_format(column, row, ADIT_DIGITS_EXACT, ADIT_TEXT));
}

static void append_table(GString *json, const AditReportTable *entry)
{
    const AditTable *table = entry->table;

    open_member(json, 2, entry->id, '{');
    begin(json, 3, "title");
    append_string(json, entry->title);
    open_member(json, 3, "columns", '[');
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        g_string_append(json, i > 0 ? ", " : "");
        append_string(json, adit_column_get_name(adit_table_get_column(table, i)));
    }
    g_string_append_c(json, ']');

    open_member(json, 3, "rows", '[');
    for (size_t row = 0; row < adit_table_get_rows(table); row++) {
        open_member(json, 4, NULL, '[');
        for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
            g_string_append(json, i > 0 ? ", " : "");
            append_cell(json, adit_table_get_column(table, i), row);
        }
        g_string_append_c(json, ']');
    }
    close_member(json, 3, ']');
    close_member(json, 2, '}');
}

static GString *open_document(const char *format, int version)
{
    GString *json = g_string_new("{");

    begin(json, 1, "format");
    append_string(json, format);
    begin(json, 1, "version");
    append_number(json, version);
    return json;
}

/* Closes the member "tables" too. */
static char *close_document(GString *json)
{
    close_member(json, 1, '}');
    g_string_append(json, "\n}\n");
    return g_string_free(json, FALSE);
}

static void append_warnings(GString *json, const GPtrArray *warnings)
{
    open_member(json, 1, "warnings", '[');
    for (guint i = 0; i < warnings->len; i++) {
        begin(json, 2, NULL);
        append_string(json, warnings->pdata[i]);
    }
    close_member(json, 1, ']');
}

char *adit_table_to_document(const char *format, const AditReportTable *entry,
                             const GPtrArray *warnings)
{
    GString *json = open_document(format, 1);

    append_warnings(json, warnings);
    open_member(json, 1, "tables", '{');
    append_table(json, entry);
    return close_document(json);
}

static void append_seconds(GString *json, const char *key, double seconds)
{
    begin(json, 2, key);
    append_number(json, seconds);
}

static void append_timing(GString *json, const AditReport *report)
{
    open_member(json, 1, "timing", '{');
    append_seconds(json, "fit", report->fit_seconds);
    for (AditPhase phase = 0; phase < ADIT_PHASES; phase++)
        append_seconds(json, adit_phases[phase].key, adit_report_get_seconds(report, phase));
    if (report->device_name) {
        append_seconds(json, "compile", report->device_seconds[ADIT_DEVICE_COMPILING]);
        append_seconds(json, "kernels", report->device_seconds[ADIT_DEVICE_KERNELS]);
        append_seconds(json, "host", adit_report_get_host_seconds(report));
    }
    close_member(json, 1, '}');
    if (report->device_name) {
        begin(json, 1, "device");
        append_string(json, report->device_name);
    }
}

char *adit_report_to_json(const AditReport *report)
{
    GString *json = open_document("adit-report", ADIT_REPORT_VERSION);

    open_member(json, 1, "summary", '{');
    for (guint i = 0; i < report->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(report->summary, AditSummaryItem, i);
        begin(json, 2, item->key);
        append_number(json, item->number);
    }
    close_member(json, 1, '}');

    append_warnings(json, report->warnings);
    if (report->verdict) {
        begin(json, 1, "verdict");
        append_string(json, report->verdict);
    } else {
        append_timing(json, report);
    }
    if (report->working_bytes > 0) {
        begin(json, 1, "working_memory");
        append_number(json, (double)report->working_bytes);
    }
    begin(json, 1, "kernels");
    append_string(json, adit_kernels_get()->name);
    begin(json, 1, "job");
    append_node(json, adit_stored_job_write(report));

    open_member(json, 1, "tables", '{');
    for (guint i = 0; i < report->tables->len; i++)
        append_table(json, &g_array_index(report->tables, AditReportTable, i));
    if (adit_job_get_method(report->job)->gives_rows) {
        g_autoptr(AditTable) rows = adit_report_dup_rows(report);
        append_table(json, &(AditReportTable){"rows", N_("Rows"), ADIT_TABLE_EXTRA, rows});
    }
    return close_document(json);
}

char *adit_report_to_model_json(const AditReport *report)
{
    if (!report->model)
        return NULL;

    GString *json = open_document("adit-model", report->model_version);
    begin(json, 1, "method");
    append_string(json, adit_job_get_method(report->job)->id);
    begin(json, 1, "settings");
    g_autofree char *settings = adit_json_print(report->model, FALSE);
    g_string_append(json, settings);

    g_autoptr(GPtrArray) tables = adit_report_list_model_tables(report);
    open_member(json, 1, "tables", '{');
    for (guint i = 0; i < tables->len; i++)
        append_table(json, tables->pdata[i]);
    return close_document(json);
}
