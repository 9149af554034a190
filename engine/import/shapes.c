/* What the first lines of plain delimited text look like. */
#include "engine/import/shapes.h"

#include <math.h>

enum {
    MOST_EXAMINED_ROWS = 100,
    LONGEST_UNIT = 24,
    FEWEST_SCALE_STEPS = 5,
    FIRST_YEAR = 1800,
    LAST_YEAR = 2200,
};

static const AditRecord *examine(const AditHead *head, size_t first, size_t index)
{
    return index < first + MOST_EXAMINED_ROWS ? adit_head_get(head, index) : NULL;
}

size_t adit_head_count_numbers_below(const AditHead *head, size_t first, size_t cell)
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

/* How many numbers it holds, if they are rising years or count up by ones from 0 or 1; else 0. */
static size_t count_steps(const AditHead *head, const AditRecord *record, gboolean only_years)
{
    double last = NAN;
    size_t count = 0;

    for (size_t cell = 0; record && cell < MIN(record->count, ADIT_MOST_EXAMINED_COLUMNS); cell++) {
        const AditSpan span = adit_head_get_span(head, record, cell);
        double value = 0;
        const AditCellKind kind =
            adit_cell_read(span.text, span.length, ADIT_USUAL_SPELLING, &value);

        if (kind < ADIT_CELL_CODE)
            continue;

        const gboolean is_year = value >= FIRST_YEAR && value <= LAST_YEAR && !(value <= last);
        const gboolean is_next = count > 0 ? value == last + 1 : value == 0 || value == 1;
        if (kind != ADIT_CELL_WHOLE || !(is_year || (is_next && !only_years)))
            return 0;
        last = value;
        count++;
    }
    return count;
}

/* Whether it holds words and perhaps years or numbers in order, above a column of numbers. */
static gboolean names_numbers(const AditHead *head, size_t index)
{
    const AditRecord *record = adit_head_get(head, index);

    if (!record)
        return FALSE;

    const gboolean may_be_row =
        index > 0 && adit_head_get(head, index - 1)->count + 1 == record->count;
    const gboolean has_years = count_steps(head, record, TRUE) >= 2;
    const gboolean has_steps =
        (has_years || (!may_be_row && count_steps(head, record, FALSE) >= 3)) &&
        count_steps(head, adit_head_get(head, index + 1), has_years) < 2;
    if (adit_head_count_numbers(head, record) > 0 && !has_steps)
        return FALSE;
    for (size_t cell = 0; cell < MIN(record->count, ADIT_MOST_EXAMINED_COLUMNS); cell++) {
        if (adit_head_get_kind(head, record, cell) >= ADIT_CELL_TEXT &&
            adit_head_count_numbers_below(head, index + 1, cell) > 0)
            return TRUE;
    }
    return FALSE;
}

gboolean adit_head_is_prose(const AditHead *head, const AditRecord *record)
{
    for (size_t cell = 1; cell < record->count; cell++) {
        if (head->window.text[head->splitter.bounds[record->first + cell]] != ' ')
            return FALSE;
    }
    return record->count > 1 && head->dialect.separator == ',';
}

/* Whether a record that starts as a comment does is one, rather than a header. */
static gboolean is_remark(const AditHead *head, size_t index, size_t width)
{
    const AditRecord *record = adit_head_get(head, index);
    const AditRecord *next = adit_head_get(head, index + 1);

    if (record->count + 1 < width || record->filled < width)
        return record->count + 1 != width || !adit_head_count_numbers(head, next) ||
               record->filled == 1;
    if (record->extent > width + (head->dialect.separator == ' ') || names_numbers(head, index + 1))
        return TRUE;
    if (is_comment(head, next))
        return width == 1 || record->count != next->count;
    return adit_head_get_span(head, record, 0).text[1] == ' ' &&
           !adit_head_count_numbers(head, next);
}

/* Whether a record above the rows is a title or a note, rather than the table's first line. */
static gboolean is_title(const AditHead *head, size_t index, size_t width)
{
    const AditRecord *record = adit_head_get(head, index);
    const AditRecord *next = adit_head_get(head, index + 1);

    if (!next)
        return FALSE;
    if (is_comment(head, record) && (is_remark(head, index, width) || record->filled < width))
        return is_remark(head, index, width);
    if (width == 1)
        return FALSE;
    if (record->filled == 1 && record->extent == 1 && adit_head_count_numbers(head, record) == 0)
        return width > 2 || next->filled == 1 || adit_head_count_numbers(head, next) == 0 ||
               names_numbers(head, index + 1) ||
               adit_head_get_kind(head, next, 0) >= ADIT_CELL_POINT;
    if (adit_head_is_prose(head, record) && !adit_head_is_prose(head, next) &&
        names_numbers(head, index + 1))
        return TRUE;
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

/* Whether the records before `end` could be the first lines of the table that goes on after it. */
static gboolean starts_table(const AditHead *head, size_t end, size_t width)
{
    size_t fitting = 0;

    for (size_t i = 0; i < end; i++)
        fitting += adit_head_get(head, i)->count + (i == 0) >= width;
    if (2 * fitting <= end || (end == 1 && width == 1))
        return FALSE;
    for (size_t cell = 0; cell < MIN(width, ADIT_MOST_EXAMINED_COLUMNS); cell++) {
        size_t words = 0;
        for (size_t i = 1; i < end; i++)
            words += adit_head_get_kind(head, adit_head_get(head, i), cell) == ADIT_CELL_TEXT;
        if (words > 1 && 2 * words > end && adit_head_count_numbers_below(head, end + 1, cell) > 0)
            return FALSE;
    }
    return TRUE;
}

/* An instrument writes its settings, a blank line, and then the names. */
static size_t pass_settings(const AditHead *head, size_t width)
{
    for (size_t i = 1; adit_head_get(head, i); i++) {
        const AditRecord *record = adit_head_get(head, i);

        if (record->line > adit_head_get(head, i - 1)->end_line && record->filled >= width &&
            names_numbers(head, i))
            return starts_table(head, i, width) ? 0 : i;
    }
    return 0;
}

size_t adit_head_find_start(const AditHead *head, size_t width)
{
    size_t extent = 1;
    size_t index = 0;

    for (size_t i = 0; adit_head_get(head, i); i++)
        extent = MAX(extent, adit_head_get(head, i)->extent);
    while (is_title(head, index, extent == 1 ? 1 : width))
        index++;
    return index > 0 && names_numbers(head, index) ? index : MAX(index, pass_settings(head, width));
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

    for (size_t cell = 0; cell < MIN(record->count, ADIT_MOST_EXAMINED_COLUMNS); cell++) {
        const AditSpan span = adit_head_get_span(head, record, cell);
        double value = 0;

        adit_cell_read(span.text, span.length, ADIT_USUAL_SPELLING, &value);
        steps[0] += value <= last;
        steps[1] += value >= last;
        last = value;
    }
    return MIN(steps[0], steps[1]) == 0 && MAX(steps[0], steps[1]) >= FEWEST_SCALE_STEPS;
}

gboolean adit_head_is_data(const AditHead *head, size_t index)
{
    const AditRecord *record = adit_head_get(head, index);
    const AditRecord *next = adit_head_get(head, index + 1);
    double values[2] = {0, 0};
    size_t numbers = 0;
    gboolean counts_up = TRUE;

    /* Pandas numbers its columns, and leaves the name above its index empty. */
    if (record->count > 1 && !adit_head_get_span(head, record, 0).length &&
        count_steps(head, record, FALSE) + 1 == MIN(record->count, ADIT_MOST_EXAMINED_COLUMNS))
        return FALSE;
    for (size_t cell = 0; cell < MIN(record->count, ADIT_MOST_EXAMINED_COLUMNS); cell++) {
        const AditSpan span = adit_head_get_span(head, record, cell);
        double value = 0;
        const AditCellKind kind =
            adit_cell_read(span.text, span.length, ADIT_USUAL_SPELLING, &value);

        if (kind == ADIT_CELL_TEXT && !recurs(head, index, cell))
            return FALSE;
        if (kind < ADIT_CELL_CODE)
            continue;
        if (span.quote &&
            (head->dialect.separator == '\t' ||
             (next && !adit_head_get_span(head, next, cell).quote && kind != ADIT_CELL_COMMA)))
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

gboolean adit_head_is_units(const AditHead *head, size_t index)
{
    const AditRecord *record = adit_head_get(head, index);
    size_t numeric = 0;
    size_t units = 0;
    size_t dashes = 0;

    if (!record || adit_head_count_numbers(head, record) > 0 ||
        (adit_head_get_span(head, record, 0).quote &&
         !adit_head_get_span(head, record - 1, 0).quote))
        return FALSE;
    for (size_t cell = 0; cell < MIN(record->count, ADIT_MOST_EXAMINED_COLUMNS); cell++) {
        /* Between tabs, quotes under a bare name mark a category. */
        if (adit_head_count_numbers_below(head, index + 1, cell) < 2 ||
            (head->dialect.separator == '\t' && adit_head_get_span(head, record, cell).quote &&
             !adit_head_get_span(head, record - 1, cell).quote))
            continue;
        numeric++;
        dashes += adit_head_get_kind(head, record, cell) == ADIT_CELL_DASHES &&
                  adit_head_get_kind(head, record, 0) == ADIT_CELL_DASHES;
        units += adit_head_get_kind(head, record, cell) == ADIT_CELL_TEXT &&
                 adit_head_get_span(head, record, cell).length <= LONGEST_UNIT;
    }
    return (units > 0 || dashes == numeric) && numeric > 0 &&
           (numeric > 1 || (record->filled == 1 && record->count > 1));
}

gboolean adit_head_has_labels(const AditHead *head, size_t first)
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

gboolean adit_head_is_one_short(const AditHead *head, size_t index)
{
    const AditRecord *header = adit_head_get(head, index);
    size_t agreeing = 0;
    gboolean last_is_used = FALSE;
    size_t i = index + 1;

    for (; adit_head_get(head, i); i++) {
        const AditRecord *row = adit_head_get(head, i);
        agreeing += row->count > header->count && row->extent <= header->count + 1;
        last_is_used |= row->extent > header->extent && header->extent + 1 >= header->count;
    }
    return last_is_used && 10 * agreeing >= 9 * (i - index - 1);
}
