/* Tables as tab-delimited text, and a report as a folder of such files. */
#include "engine/report/views.h"

#include "engine/base/memory.h"
#include "engine/base/path.h"
#include "engine/data/cell.h"
#include "engine/run/job.h"
#include "engine/run/team.h"

#include <string.h>

enum { PIECES_AT_ONCE = 128, CELLS_PER_PIECE = 2048 };

char *adit_tsv_defuse(const char *text)
{
    return g_strconcat(adit_cell_needs_guard(text) ? "'" : "", text, NULL);
}

/* In a table of one column there is no tab to show the importer what the separator is. */
static const char *list_special(const AditTable *table)
{
    return adit_table_get_column_count(table) > 1 ? "\t\n\r\"" : "\t\n\r\",;| #%!@/";
}

/* An apostrophe at both ends would pass for a quote. */
static void append_text(GString *tsv, const char *text, const char *special, gboolean is_quoted)
{
    g_autofree char *defused = adit_tsv_defuse(text);

    if (!is_quoted && !strpbrk(defused, special) &&
        !(*defused == '\'' && g_str_has_suffix(defused, "'"))) {
        g_string_append(tsv, defused);
        return;
    }

    g_autoptr(GString) quoted = g_string_new(defused);
    g_string_replace(quoted, "\"", "\"\"", 0);
    g_string_append_printf(tsv, "\"%s\"", quoted->str);
}

/* Names are quoted where the header would otherwise pass for a row of data, or for a comment. */
void adit_tsv_append_header(GString *tsv, const AditTable *table, AditTsvUse use)
{
    const size_t columns = adit_table_get_column_count(table);
    gboolean are_numbers = TRUE;

    for (size_t i = 0; i < columns; i++)
        are_numbers &= adit_cell_read_string(adit_column_get_name(adit_table_get_column(table, i)),
                                             NULL) >= ADIT_CELL_CODE;
    for (size_t i = 0; i < columns; i++) {
        const char *name = adit_column_get_name(adit_table_get_column(table, i));
        const gboolean is_number = adit_cell_read_string(name, NULL) >= ADIT_CELL_CODE;
        append_text(tsv, name, list_special(table),
                    are_numbers || (is_number && use == ADIT_TSV_FOR_IMPORT) ||
                        (i == 0 && strchr("#%!/", *name)));
        g_string_append_c(tsv, i + 1 < columns ? '\t' : '\n');
    }
}

/* Whether bare cells could be read back as other than these categories. */
static gboolean needs_marks(const AditColumn *column)
{
    for (size_t key = 0;
         adit_column_get_levels(column) && key < adit_column_get_level_count(column); key++) {
        const AditCellKind kind = adit_cell_read_string(adit_column_get_level(column, key), NULL);
        if (kind == ADIT_CELL_DASHES || kind >= ADIT_CELL_CODE)
            return TRUE;
    }
    return FALSE;
}

/* For each column, whether its cells are quoted. */
static gboolean *list_marked(const AditTable *table, AditTsvUse use)
{
    gboolean *is_marked = g_new0(gboolean, adit_table_get_column_count(table));

    for (size_t i = 0; i < adit_table_get_column_count(table); i++)
        is_marked[i] = use == ADIT_TSV_FOR_IMPORT && needs_marks(adit_table_get_column(table, i));
    return is_marked;
}

static void append_row(GString *tsv, const AditTable *table, size_t row, const gboolean *is_marked,
                       AditTsvUse use)
{
    const size_t columns = adit_table_get_column_count(table);
    const char *gap = use == ADIT_TSV_FOR_PASTING ? "" : "NA";

    for (size_t i = 0; i < columns; i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        const char *cell = adit_column_is_missing(column, row)
                               ? gap
                               : adit_column_format(column, row, ADIT_DIGITS_EXACT, ADIT_TEXT);
        if (cell == gap)
            g_string_append(tsv, cell);
        else if (adit_column_get_type(column) == ADIT_COLUMN_NUMERIC)
            g_string_append(tsv, use == ADIT_TSV_FOR_PASTING ? adit_localize_number((char *)cell)
                                                             : cell);
        else
            append_text(tsv, cell, list_special(table), is_marked[i]);
        g_string_append_c(tsv, i + 1 < columns ? '\t' : '\n');
    }
}

void adit_tsv_append_rows(GString *tsv, const AditTable *table, const uint32_t *order, size_t rows,
                          AditTsvUse use)
{
    g_autofree gboolean *is_marked = list_marked(table, use);

    for (size_t place = 0; place < rows; place++)
        append_row(tsv, table, order ? order[place] : place, is_marked, use);
}

char *adit_table_to_tsv_for(const AditTable *table, AditTsvUse use)
{
    GString *tsv = g_string_new(NULL);

    adit_tsv_append_header(tsv, table, use);
    adit_tsv_append_rows(tsv, table, NULL, adit_table_get_rows(table), use);
    return g_string_free(tsv, FALSE);
}

char *adit_table_to_tsv(const AditTable *table)
{
    return adit_table_to_tsv_for(table, ADIT_TSV_FOR_SCRIPTS);
}

static AditTsvUse get_use_of_rows(const AditReport *report)
{
    return adit_job_get_method(report->job)->gives_table ? ADIT_TSV_FOR_IMPORT
                                                         : ADIT_TSV_FOR_SCRIPTS;
}

typedef struct {
    const AditTable *table;
    const gboolean *is_marked;
    AditTsvUse use;
    size_t first, rows_per_piece;
    GString *pieces[PIECES_AT_ONCE];
} Writing;

static void spell_piece(void *data, const AditTask *task)
{
    Writing *writing = data;
    const size_t first = writing->first + task->index * writing->rows_per_piece;
    const size_t end = MIN(first + writing->rows_per_piece, adit_table_get_rows(writing->table));
    GString **piece = &writing->pieces[task->index];

    *piece = g_string_new(NULL);
    for (size_t row = first; row < end; row++)
        append_row(*piece, writing->table, row, writing->is_marked, writing->use);
}

/* Frees them all, written or not. */
static gboolean write_pieces(GString **pieces, size_t count, GOutputStream *stream, GError **error)
{
    gboolean is_written = TRUE;

    for (size_t i = 0; i < count; i++) {
        g_autoptr(GString) piece = pieces[i];
        is_written = is_written &&
                     g_output_stream_write_all(stream, piece->str, piece->len, NULL, NULL, error);
    }
    return is_written;
}

gboolean adit_report_write_rows(const AditReport *report, GOutputStream *stream, GError **error)
{
    g_autoptr(AditTable) table = adit_report_dup_rows(report);
    const AditTsvUse use = get_use_of_rows(report);
    g_autofree gboolean *is_marked = list_marked(table, use);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditTeam) team = adit_team_new(adit_job_get_size(report->job, "threads"), monitor);
    Writing writing = {table, is_marked, use, 0,
                       adit_divide_up(CELLS_PER_PIECE, adit_table_get_column_count(table))};
    GString *header = g_string_new(NULL);

    adit_tsv_append_header(header, table, use);
    if (!write_pieces(&header, 1, stream, error))
        return FALSE;
    for (; writing.first < adit_table_get_rows(table);
         writing.first += PIECES_AT_ONCE * writing.rows_per_piece) {
        adit_team_run(team, PIECES_AT_ONCE, 0, spell_piece, &writing);
        if (!write_pieces(writing.pieces, PIECES_AT_ONCE, stream, error))
            return FALSE;
    }
    return TRUE;
}

gboolean adit_report_bundle_rows(const AditReport *report, const AditBundle *bundle, GError **error)
{
    if (report->row_outputs->len == 0)
        return TRUE;

    g_autofree char *path = adit_bundle_place(bundle, "rows.tsv");
    g_autoptr(GFile) file = adit_file_for_path(path);
    g_autoptr(GError) failure = NULL;
    g_autoptr(GOutputStream) stream =
        G_OUTPUT_STREAM(g_file_create(file, G_FILE_CREATE_NONE, NULL, &failure));

    return (stream && adit_report_write_rows(report, stream, &failure) &&
            g_output_stream_close(stream, NULL, &failure)) ||
           adit_fail_to_write("rows.tsv", adit_error_get_reason(failure), error);
}

/* Takes `text`, and adds nothing if it is NULL. */
static gboolean add_text(const AditBundle *bundle, const char *id, const char *suffix, char *text,
                         GError **error)
{
    gboolean is_added = !text || adit_bundle_add(bundle, id, suffix, text, strlen(text), error);

    g_free(text);
    return is_added;
}

gboolean adit_report_bundle_tables(const AditReport *report, const AditBundle *bundle,
                                   GError **error)
{
    for (guint i = 0; i < report->tables->len; i++) {
        const AditReportTable *entry = &g_array_index(report->tables, AditReportTable, i);
        if (!add_text(bundle, entry->id, "tsv", adit_table_to_tsv(entry->table), error))
            return FALSE;
    }
    return add_text(bundle, "model", "json", adit_report_to_model_json(report), error);
}
