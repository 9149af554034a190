/* The layout of plain delimited text: its titles, its header, a row of units and row names. */
#include "engine/base/error.h"
#include "engine/import/layout.h"

#include <math.h>

enum {
    MOST_EXAMINED_COLUMNS = 256,
    MOST_EXAMINED_ROWS = 100,
    LONGEST_UNIT = 24,
    FEWEST_SCALE_STEPS = 5
};

static gboolean is_open(const AditLayout *layout, const char *key)
{
    return adit_job_is(layout->found, key, ADIT_AUTOMATIC);
}

/* Settles an option that was left open, and returns it. */
static gboolean settle(AditLayout *layout, const char *key, gboolean guess)
{
    if (is_open(layout, key))
        adit_job_set(layout->found, key, guess ? ADIT_YES : ADIT_NO, NULL);
    return adit_job_is(layout->found, key, ADIT_YES);
}

static const AditRecord *examine(const AditHead *head, size_t first, size_t index)
{
    return index < first + MOST_EXAMINED_ROWS ? adit_head_get(head, index) : NULL;
}

/* How many of a column's cells from record `first` on are numbers; 0 if any is text. */
static size_t count_numbers_below(const AditHead *head, size_t first, size_t cell)
{
    size_t numbers = 0;

    for (size_t i = first; examine(head, first, i); i++) {
        const AditCellKind kind = adit_head_get_kind(head, adit_head_get(head, i), cell);
        if (kind == ADIT_CELL_TEXT)
            return 0;
        numbers += kind >= ADIT_CELL_CODE;
    }
    return numbers;
}

static gboolean is_comment(const AditHead *head, const AditRecord *record)
{
    const AditSpan span = adit_head_get_span(head, record, 0);

    return span.length > 0 && !span.quote &&
           (strchr("#%!", *span.text) || g_str_has_prefix(span.text, "//"));
}

/* Whether it holds only words, and stands above a column of numbers. */
static gboolean names_numbers(const AditHead *head, size_t index)
{
    const AditRecord *record = adit_head_get(head, index);

    if (!record || adit_head_count_numbers(head, record) > 0)
        return FALSE;
    for (size_t cell = 0; cell < MIN(record->count, MOST_EXAMINED_COLUMNS); cell++) {
        if (adit_head_get_kind(head, record, cell) == ADIT_CELL_TEXT &&
            count_numbers_below(head, index + 1, cell) > 0)
            return TRUE;
    }
    return FALSE;
}

/* Whether a record above the rows is a title or a note, rather than the table's first line. */
static gboolean is_title(const AditHead *head, size_t index, size_t width)
{
    const AditRecord *record = adit_head_get(head, index);
    const AditRecord *next = adit_head_get(head, index + 1);

    if (!next)
        return FALSE;
    if (is_comment(head, record) && (record->count + 1 < width || record->filled < width))
        return record->count + 1 != width || !adit_head_count_numbers(head, next) ||
               record->filled == 1;
    if (is_comment(head, record) &&
        (is_comment(head, next)
             ? width == 1 || record->count != next->count || names_numbers(head, index + 1)
             : names_numbers(head, index + 1)))
        return TRUE;
    if (width == 1)
        return FALSE;
    if (record->filled == 1 && record->extent == 1 && adit_head_count_numbers(head, record) == 0)
        return width > 2 || next->filled == 1 || adit_head_count_numbers(head, next) == 0;
    if (record->count == width && 2 * record->filled > width + 1)
        return FALSE;

    /* Anything else is a note only if a fuller line of names comes before the first row. */
    for (size_t i = index + 1; examine(head, index, i); i++) {
        next = adit_head_get(head, i);
        if (next->count + 1 >= width && next->extent <= width && 2 * next->filled > width &&
            (next->filled > record->filled || record->extent > width))
            return names_numbers(head, i);
    }
    return FALSE;
}

static gboolean recurs(const AditHead *head, size_t index, size_t cell)
{
    const AditRecord *record = adit_head_get(head, index);
    const AditSpan span = adit_head_get_span(head, record, cell);

    for (size_t i = index + 1; adit_head_get(head, i); i++) {
        const AditRecord *row = adit_head_get(head, i);
        const AditSpan other = adit_head_get_span(head, row, cell);

        /* Files that were joined repeat their header. */
        if (other.length == span.length && memcmp(other.text, span.text, span.length) == 0 &&
            adit_head_count_numbers(head, row) > 0)
            return TRUE;
    }
    return FALSE;
}

/* Whether it holds some numbers, and they only rise or only fall. */
static gboolean is_scale(const AditHead *head, const AditRecord *record)
{
    double last = NAN;
    size_t steps[2] = {0, 0};

    for (size_t cell = 0; cell < MIN(record->count, MOST_EXAMINED_COLUMNS); cell++) {
        const AditSpan span = adit_head_get_span(head, record, cell);
        double value = 0;

        adit_cell_read(span.text, span.length, ADIT_USUAL_SPELLING, &value);
        steps[0] += value <= last;
        steps[1] += value >= last;
        last = value;
    }
    return MIN(steps[0], steps[1]) == 0 && MAX(steps[0], steps[1]) >= FEWEST_SCALE_STEPS;
}

/* Whether the first line is like the rows below it: numbers, and categories that recur. Years in
 * even steps, a scale such as wavelengths, and quoted numbers over bare ones are names. */
static gboolean looks_like_data(const AditHead *head, size_t index)
{
    const AditRecord *record = adit_head_get(head, index);
    const AditRecord *next = adit_head_get(head, index + 1);
    double values[2] = {0, 0};
    size_t numbers = 0;
    gboolean counts_up = TRUE;

    for (size_t cell = 0; cell < MIN(record->count, MOST_EXAMINED_COLUMNS); cell++) {
        const AditSpan span = adit_head_get_span(head, record, cell);
        double value = 0;
        const AditCellKind kind =
            adit_cell_read(span.text, span.length, ADIT_USUAL_SPELLING, &value);

        if (kind == ADIT_CELL_TEXT && !recurs(head, index, cell))
            return FALSE;
        if (kind < ADIT_CELL_CODE)
            continue;
        if (span.quote && next && !adit_head_get_span(head, next, cell).quote &&
            kind != ADIT_CELL_COMMA)
            return FALSE;
        counts_up &= kind == ADIT_CELL_WHOLE && (numbers < 1 || value > values[1]) &&
                     (numbers < 2 || value - values[1] == values[1] - values[0]);
        values[0] = values[1];
        values[1] = value;
        numbers++;
    }
    return numbers > 0 && !(next && ((counts_up && numbers >= 3) ||
                                     (is_scale(head, record) && !is_scale(head, next))));
}

/* No number above any column of numbers, and short words above most of them. */
static gboolean looks_like_units(const AditHead *head, size_t index)
{
    const AditRecord *record = adit_head_get(head, index);
    size_t numeric = 0;
    size_t units = 0;

    if (!record || adit_head_count_numbers(head, record) > 0)
        return FALSE;
    for (size_t cell = 0; cell < MIN(record->count, MOST_EXAMINED_COLUMNS); cell++) {
        if (count_numbers_below(head, index + 1, cell) < 2)
            continue;
        numeric++;
        units += adit_head_get_kind(head, record, cell) == ADIT_CELL_TEXT &&
                 adit_head_get_span(head, record, cell).length <= LONGEST_UNIT;
    }
    return units > 0 && (numeric > 1 || (record->filled == 1 && record->count > 1));
}

static gboolean has_distinct_labels(const AditHead *head, size_t first)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t i = first; examine(head, first, i); i++) {
        const AditRecord *row = adit_head_get(head, i);
        if (adit_head_get_kind(head, row, 0) >= ADIT_CELL_POINT ||
            !g_hash_table_add(names, g_strdup(adit_head_get_text(head, row, 0))))
            return FALSE;
    }
    return TRUE;
}

/* R writes no name above its row names, so that every row is one cell longer than the header. */
static gboolean is_one_short(const AditHead *head, size_t index)
{
    const size_t width = adit_head_get(head, index)->count + 1;
    size_t agreeing = 0;
    gboolean last_is_used = FALSE;
    size_t i = index + 1;

    for (; examine(head, index, i); i++) {
        agreeing += adit_head_get(head, i)->count == width;
        last_is_used |= adit_head_get(head, i)->extent == width;
    }
    return last_is_used && 10 * agreeing >= 9 * (i - index - 1);
}

static void read_header(AditLayout *layout, const AditHead *head, size_t index)
{
    const AditRecord *header = adit_head_get(head, index);
    const gboolean guesses_names = is_open(layout, "row-names");
    const gboolean is_short = is_one_short(head, index);
    const gboolean has_no_name = header->count > 1 && !adit_head_get_span(head, header, 0).length;

    if (settle(layout, "row-names",
               (is_short || has_no_name) && has_distinct_labels(head, index + 1)) &&
        guesses_names)
        adit_layout_notice(layout, "%s",
                           is_short ? _("The header is one cell short, so the first column is "
                                        "taken to hold the names of the rows.")
                                    : _("The first column has no name, and is taken to hold the "
                                        "names of the rows. If it is a variable, set Row names to "
                                        "no (--row-names no)."));
    if (is_short && (!guesses_names || adit_job_is(layout->found, "row-names", ADIT_YES)))
        adit_layout_add(layout, "row_name");
    adit_layout_take_header(layout, head, header);

    /* NumPy writes its header as a comment. */
    if (head->dialect.separator == ' ' && g_str_equal(adit_layout_get(layout, 0)->name, "#") &&
        adit_head_get(head, index + 1) &&
        adit_head_get(head, index + 1)->count + 1 == header->count)
        g_array_remove_index(layout->headings, 0);
}

static void read_units(AditLayout *layout, const AditHead *head, size_t index)
{
    const AditRecord *units = adit_head_get(head, index);
    const gboolean is_guess = is_open(layout, "units");

    if (!settle(layout, "units", layout->has_header && looks_like_units(head, index)) || !units)
        return;
    adit_layout_start_after(layout, head, units);
    if (is_guess)
        adit_layout_notice(layout,
                           _("Line %zu is taken to hold units, and is left out. If it is data, set "
                             "Row of units to no (--units no)."),
                           units->line);
}

static void read_first_line(AditLayout *layout, const AditHead *head, size_t index, size_t width)
{
    const AditRecord *first = adit_head_get(head, index);
    const gboolean is_guess =
        is_open(layout, "header") && !adit_job_is_set(layout->found, "header-line");

    if (settle(layout, "header",
               !is_guess || first->count + 1 == width || !looks_like_data(head, index))) {
        read_header(layout, head, index);
        if (is_guess &&
            2 * adit_head_count_numbers(head, first) >= MIN(first->filled, MOST_EXAMINED_COLUMNS))
            adit_layout_notice(layout,
                               _("Line %zu holds numbers, and is taken as the names of the "
                                 "columns. If it is data, set Header to no (--no-header)."),
                               first->line);
        return;
    }
    for (size_t cell = 0; cell < first->count; cell++)
        adit_layout_add(layout, "");
    layout->start = head->offset + head->splitter.bounds[first->first];
    layout->line = layout->first_line = first->line;
    layout->kept = MAX(first->extent, first->count - 1);
    if (is_guess)
        adit_layout_notice(layout,
                           _("Line %zu is like the rows below it, so the table is taken to have no "
                             "header. If it names the columns, set Header to yes (--header yes)."),
                           first->line);
}

gboolean adit_layout_read_text(AditLayout *layout, const AditHead *head)
{
    const AditJob *options = layout->found;
    const size_t width = adit_head_find_width(head, &(size_t){0});
    size_t index = 0;

    while (!adit_job_is_set(options, "skip") && !adit_job_is_set(options, "header-line") &&
           is_title(head, index, width))
        index++;
    if (index > 0)
        adit_layout_notice(layout,
                           _("The table is taken to start on line %zu, and the text above it is "
                             "left out. If it starts elsewhere, set Lines to skip (--skip)."),
                           adit_head_get(head, index)->line);
    adit_job_set_number(layout->found, "skip", (double)adit_head_get(head, index)->line - 1);

    /* A spreadsheet pads its title to the table's width, empty columns included. */
    if (index > 0 && adit_head_get(head, 0)->count == width && width > 2)
        layout->kept = width;
    read_first_line(layout, head, index, width);
    index += layout->has_header ? 1 : 0;
    read_units(layout, head, index);
    if (settle(layout, "row-names", FALSE))
        adit_layout_get(layout, 0)->type = ADIT_READ_IDENTIFIER;

    /* Columns of text between the names and the numbers describe the rows too. */
    size_t labels = 1;
    while (labels < MIN(width, MOST_EXAMINED_COLUMNS) && adit_head_get(head, index) &&
           !count_numbers_below(head, adit_head_get(head, index + 1) ? index + 1 : index, labels))
        labels++;
    layout->labels = labels < width && 2 * labels <= width ? labels : 1;
    return TRUE;
}
