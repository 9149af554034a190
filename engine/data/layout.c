/* Works out from a file's first records where its table starts and what its columns are called. */
#include "engine/data/layout.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/data/cell.h"
#include "engine/data/levels.h"

#include <string.h>

enum { RECORDS_AHEAD = 64, MOST_COLUMNS = 1000000 };

struct AditLayout {
    AditRecords *records;
    GArray *ahead; /* copies of the first records */
    guint next;    /* the first of them not yet handed out */
    size_t header_line;
    gboolean has_row_names;
    AditLevels names;
    size_t empty_rows;
    size_t line_after_empty; /* the first of them */
};

static void clear_record(void *data)
{
    g_strfreev(((AditRecord *)data)->cells);
}

static const AditRecord *peek(const AditLayout *layout, guint index)
{
    return index < layout->ahead->len ? &g_array_index(layout->ahead, AditRecord, index) : NULL;
}

static gboolean read_ahead(AditLayout *layout, GError **error)
{
    g_autoptr(GError) failure = NULL;
    AditRecord record;

    while (layout->ahead->len < RECORDS_AHEAD &&
           adit_records_next(layout->records, &record, &failure)) {
        if (record.count > MOST_COLUMNS)
            return adit_fail(error, ADIT_ERROR_DATA, _("Line %zu has more than a million cells."),
                             record.line);
        AditRecord copy = record;
        copy.cells = g_new0(char *, record.count + 1);
        for (size_t i = 0; i < record.count; i++)
            copy.cells[i] = g_strdup(record.cells[i]);
        g_array_append_val(layout->ahead, copy);
    }
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    return layout->ahead->len > 0 || adit_fail(error, ADIT_ERROR_DATA, _("The file is empty."));
}

/* Cells up to the last one that holds something. */
static size_t count_filled(const AditRecord *record)
{
    size_t count = record->count;

    while (count > 0 && !*record->cells[count - 1])
        count--;
    return count;
}

static size_t count_numbers(const AditRecord *record)
{
    size_t count = 0;
    double value = 0;

    for (size_t i = 0; i < record->count; i++)
        count += adit_cell_read(record->cells[i], &value) >= ADIT_CELL_WHOLE;
    return count;
}

/* Lines of one cell are a title if a line of several names follows them. */
static void skip_titles(AditLayout *layout, GPtrArray *warnings)
{
    guint index = 0;

    while (peek(layout, index) && count_filled(peek(layout, index)) == 1 &&
           count_numbers(peek(layout, index)) == 0)
        index++;

    const AditRecord *header = peek(layout, index);
    if (index == 0 || !header || count_filled(header) < 2 ||
        (count_numbers(header) > 0 && count_filled(header) == 2))
        return;
    layout->next = index;
    g_ptr_array_add(warnings, g_strdup_printf(_("The header is taken to be line %zu, and the text "
                                                "above it is left out."),
                                              header->line));
}

/* One column whose every line holds the same other separator is a table in another format. */
static gboolean check_separator(const AditLayout *layout, GError **error)
{
    const struct {
        const char *text;
        const char *name;
    } others[] = {{";", _("semicolons")}, {"|", _("bars")}, {",", _("commas")}, {" ", _("spaces")}};

    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        gboolean everywhere = TRUE;
        for (guint index = layout->next; peek(layout, index); index++)
            everywhere &= peek(layout, index)->count == 1 &&
                          strstr(peek(layout, index)->cells[0], others[i].text);
        if (everywhere)
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("The cells seem to be separated by %s, and Adit expects tabs. Save "
                               "the table as tab-delimited text."),
                             others[i].name);
    }
    return TRUE;
}

/* R writes no name above its row names, so that every row is one cell longer than the header. */
static gboolean has_row_names(const AditLayout *layout, const AditRecord *header)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean last_is_used = FALSE;

    for (guint index = layout->next; peek(layout, index); index++) {
        const AditRecord *row = peek(layout, index);
        if (row->count != header->count + 1 || !g_hash_table_add(names, row->cells[0]))
            return FALSE;
        last_is_used |= count_filled(row) == row->count;
    }
    return last_is_used;
}

static void add_name(AditLayout *layout, const char *name, size_t *renamed)
{
    g_autofree char *numbered = g_strdup_printf("column_%u", layout->names.names->len + 1);
    const char *unique = adit_levels_add_unique(&layout->names, *name ? name : numbered);

    *renamed += *name && strcmp(name, unique) != 0;
}

static void name_columns(AditLayout *layout, gboolean has_header, GPtrArray *warnings)
{
    const AditRecord *first = peek(layout, layout->next);
    size_t count = 0;
    size_t renamed = 0;

    /* Separators after the last cell in use add no column. */
    for (guint index = layout->next; peek(layout, index); index++)
        count = MAX(count, MIN(count_filled(peek(layout, index)), first->count));

    layout->header_line = first->line;
    layout->next += has_header ? 1 : 0;
    if (has_header && has_row_names(layout, first)) {
        add_name(layout, "row_name", &renamed);
        layout->has_row_names = TRUE;
        g_ptr_array_add(warnings, g_strdup(_("The header is one cell short, so the first column "
                                             "is taken to hold the names of the rows.")));
    }
    for (size_t i = 0; i < count; i++)
        add_name(layout, has_header ? first->cells[i] : "", &renamed);

    if (renamed > 0)
        g_ptr_array_add(warnings, g_strdup(_("Some columns share a name. The later ones are "
                                             "numbered: name_2, name_3 and so on.")));
    if (has_header && 2 * count_numbers(first) >= count)
        g_ptr_array_add(warnings,
                        g_strdup_printf(_("Line %zu holds numbers, and is taken as the names of "
                                          "the columns. If it is data, add a header above it."),
                                        first->line));
}

AditLayout *adit_layout_new(AditRecords *records, gboolean has_header, GPtrArray *warnings,
                            GError **error)
{
    g_autoptr(AditLayout) layout = g_new0(AditLayout, 1);

    layout->records = records;
    layout->ahead = g_array_new(FALSE, FALSE, sizeof(AditRecord));
    g_array_set_clear_func(layout->ahead, clear_record);
    adit_levels_init(&layout->names);

    if (!read_ahead(layout, error))
        return NULL;
    if (has_header)
        skip_titles(layout, warnings);
    if (!check_separator(layout, error))
        return NULL;
    name_columns(layout, has_header, warnings);
    return g_steal_pointer(&layout);
}

void adit_layout_free(AditLayout *layout)
{
    g_array_unref(layout->ahead);
    adit_levels_clear(&layout->names);
    g_free(layout);
}

size_t adit_layout_get_column_count(const AditLayout *layout)
{
    return layout->names.names->len;
}

const char *adit_layout_get_name(const AditLayout *layout, size_t column)
{
    return g_ptr_array_index(layout->names.names, column);
}

gboolean adit_layout_has_row_names(const AditLayout *layout)
{
    return layout->has_row_names;
}

gboolean adit_layout_next_row(AditLayout *layout, AditRecord *row, GError **error)
{
    size_t columns = adit_layout_get_column_count(layout);

    if (peek(layout, layout->next))
        *row = *peek(layout, layout->next++);
    else if (!adit_records_next(layout->records, row, error))
        return FALSE;

    if (layout->empty_rows == 0)
        layout->line_after_empty = row->line;
    layout->empty_rows += row->empty_before;
    if (row->count >= columns && count_filled(row) <= columns)
        return TRUE;
    return adit_fail(error, ADIT_ERROR_DATA,
                     g_dngettext(GETTEXT_PACKAGE,
                                 "Line %zu has %zu cell, but line %zu has %zu. Every row needs "
                                 "one cell for each column.",
                                 "Line %zu has %zu cells, but line %zu has %zu. Every row needs "
                                 "one cell for each column.",
                                 row->count),
                     row->line, row->count, layout->header_line, columns);
}

void adit_layout_warn_of_empty_rows(const AditLayout *layout, GPtrArray *warnings)
{
    if (layout->empty_rows > 0)
        g_ptr_array_add(
            warnings,
            g_strdup_printf(g_dngettext(GETTEXT_PACKAGE,
                                        "%s row with nothing in it, above line %zu, is skipped and "
                                        "gets no row number. Write NA in it to keep it.",
                                        "%s rows with nothing in them, the first above line %zu, "
                                        "are skipped and get no row numbers. Write NA in them to "
                                        "keep them.",
                                        layout->empty_rows),
                            adit_format_count(layout->empty_rows, ADIT_TEXT),
                            layout->line_after_empty));
}
