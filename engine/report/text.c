/* A report as text for a terminal. */
#include "engine/report/views.h"

#include "engine/base/error.h"
#include "engine/run/job.h"

enum { MOST_DETAIL_ROWS = 20, MOST_DETAIL_COLUMNS = 12 };

static int measure(const char *text)
{
    int width = 0;

    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        width += g_unichar_iswide(letter) ? 2 : !g_unichar_iszerowidth(letter);
    }
    return width;
}

static void append_cell(GString *text, const char *cell, int width, gboolean on_right)
{
    g_autofree char *line = g_strdelimit(g_strdup(cell), "\t\n", ' ');
    int padding = width - measure(cell);

    g_string_append_printf(text, "  %*s%s%*s", on_right ? padding : 0, "", line,
                           on_right ? 0 : padding, "");
}

/* Line 0 is the header. */
static const char *get_cell(const AditColumn *column, size_t line, AditText *buffer)
{
    if (line == 0)
        return adit_column_get_name(column);
    if (adit_column_is_missing(column, line - 1))
        return "";
    return adit_column_format(column, line - 1, ADIT_DIGITS_SHOWN, buffer);
}

static void append_table(GString *text, const AditTable *table)
{
    const size_t columns = adit_table_get_column_count(table);
    const size_t lines = adit_table_get_rows(table) + 1;
    g_autofree int *widths = g_new0(int, columns);

    for (size_t i = 0; i < columns; i++) {
        for (size_t line = 0; line < lines; line++) {
            int width = measure(get_cell(adit_table_get_column(table, i), line, ADIT_TEXT));
            widths[i] = MAX(widths[i], width);
        }
    }
    for (size_t line = 0; line < lines; line++) {
        for (size_t i = 0; i < columns; i++) {
            const AditColumn *column = adit_table_get_column(table, i);
            append_cell(text, get_cell(column, line, ADIT_TEXT), widths[i],
                        adit_column_get_type(column) == ADIT_COLUMN_NUMERIC);
        }
        while (text->str[text->len - 1] == ' ')
            g_string_truncate(text, text->len - 1);
        g_string_append_c(text, '\n');
    }
}

char *adit_table_to_text(const AditTable *table)
{
    GString *text = g_string_new(NULL);

    append_table(text, table);
    return g_string_free(text, FALSE);
}

static void append_summary(GString *text, const GArray *summary)
{
    int width = 0;

    for (guint i = 0; i < summary->len; i++) {
        const char *label = g_array_index(summary, AditSummaryItem, i).label;
        width = MAX(width, label ? measure(_(label)) : 0);
    }
    for (guint i = 0; i < summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(summary, AditSummaryItem, i);
        if (!item->label)
            continue;
        append_cell(text, _(item->label), width, FALSE);
        g_string_append_printf(text, "  %10s\n", adit_summary_format(item, ADIT_TEXT));
    }
}

static void append_tables(GString *text, const GArray *tables)
{
    g_autoptr(GString) left_out = g_string_new(NULL);

    for (guint i = 0; i < tables->len; i++) {
        const AditReportTable *entry = &g_array_index(tables, AditReportTable, i);
        if (entry->role <= ADIT_TABLE_MAIN ||
            (entry->role < ADIT_TABLE_EXTRA &&
             adit_table_get_rows(entry->table) <= MOST_DETAIL_ROWS &&
             adit_table_get_column_count(entry->table) <= MOST_DETAIL_COLUMNS)) {
            g_string_append_printf(text, "\n%s\n", _(entry->title));
            append_table(text, entry->shown);
        } else {
            g_string_append_printf(left_out, "%s%s", left_out->len ? ", " : "", entry->id);
        }
    }
    if (left_out->len > 0)
        g_string_append_printf(text, _("\nMore tables come with --out or --json: %s.\n"),
                               left_out->str);
}

static void append_timing(GString *text, const AditReport *report)
{
    g_autofree char *place = adit_report_describe_place(report);
    g_autofree char *phases = adit_report_describe_phases(report);

    g_string_append_printf(text, _("\nImport %s, fit %s, evaluation %s, on %s.\n"),
                           adit_format_duration(report->seconds[ADIT_PHASE_IMPORT], ADIT_TEXT),
                           adit_format_duration(report->fit_seconds, ADIT_TEXT),
                           adit_format_duration(report->seconds[ADIT_PHASE_EVALUATION], ADIT_TEXT),
                           place);
    if (adit_job_get_method(report->job)->learns)
        g_string_append_printf(text, "%s\n", phases);
    if (report->device_name) {
        g_autofree char *parts = adit_report_describe_device_time(report);
        g_string_append_printf(text, "%s\n", parts);
    }
    if (report->working_bytes > 0) {
        g_autofree char *size = g_format_size(report->working_bytes);
        g_string_append_printf(text, _("Working memory of the fit: %s.\n"), size);
    }
}

char *adit_report_to_text(const AditReport *report)
{
    GString *text = g_string_new(NULL);

    g_string_append_printf(text, "%s · %s\n\n", report->title, report->data_name);
    append_summary(text, report->summary);
    append_tables(text, report->tables);
    if (report->verdict)
        g_string_append_printf(text, "\n%s\n", report->verdict);
    else
        append_timing(text, report);
    return g_string_free(text, FALSE);
}
