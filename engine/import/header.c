/* The layout of plain delimited text: its titles, its header, a row of units and row names. */
#include "engine/base/error.h"
#include "engine/import/layout.h"
#include "engine/import/shapes.h"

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

static void read_header(AditLayout *layout, const AditHead *head, size_t index)
{
    const AditRecord *header = adit_head_get(head, index);
    const gboolean guesses_names = is_open(layout, "row-names");
    const gboolean is_short = adit_head_is_one_short(head, index);
    const gboolean has_no_name = header->count > 1 && !adit_head_get_span(head, header, 0).length;

    if (settle(layout, "row-names",
               (is_short || has_no_name) && adit_head_has_labels(head, index + 1)) &&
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

    if (!settle(layout, "units", layout->has_header && adit_head_is_units(head, index)) || !units)
        return;
    adit_layout_start_after(layout, head, units);
    if (is_guess)
        adit_layout_notice(layout,
                           _("Line %zu is taken to hold units, and is left out. If it is data, set "
                             "Row of units to no (--units no)."),
                           units->line);
}

static void doubt_header(AditLayout *layout, const AditHead *head, size_t index)
{
    const AditRecord *header = adit_head_get(head, index);
    const AditRecord *last = adit_head_get(head, head->records->len - 1);
    const size_t count = MIN(header->count, ADIT_MOST_EXAMINED_COLUMNS);
    gboolean has_numbers = 2 * adit_head_count_numbers(head, header) >= MIN(header->filled, count);

    for (size_t cell = 0; cell < count; cell++)
        has_numbers |= adit_head_get_kind(head, header, cell) >= ADIT_CELL_CODE &&
                       adit_head_count_numbers_below(head, index + 1, cell) > 0;
    if (has_numbers)
        adit_layout_notice(layout,
                           _("Line %zu holds numbers, and is taken as the names of the "
                             "columns. If it is data, set Header to no (--no-header)."),
                           header->line);
    else if (g_str_has_prefix(head->window.text + head->splitter.bounds[header->first], "# "))
        adit_layout_notice(layout,
                           _("Line %zu starts with #, and is taken as the names of the columns. If "
                             "it is a comment, set Comment prefix to # (--comment)."),
                           header->line);
    else if (header->count == 2 && last->count == 2 && head->quoted == 0 &&
             is_open(layout, "separator") &&
             (head->dialect.separator == ' '
                  ? !head->dialect.is_aligned && adit_head_get_kind(head, last, 0) == ADIT_CELL_TEXT
                  : adit_head_is_prose(head, header) && !adit_head_is_prose(head, last)))
        adit_layout_notice(layout, _("Each line is taken to hold two cells. If it is one, set "
                                     "Separator to tab (--separator tab)."));
}

/* Whether every value has quotes that it does not need, and some would else be a number. */
static gboolean is_marked_as_text(const AditHead *head, size_t first, size_t cell)
{
    gboolean matters = FALSE;

    for (size_t i = first; adit_head_get(head, i); i++) {
        const AditSpan span = adit_head_get_span(head, adit_head_get(head, i), cell);
        const AditCellKind kind = adit_head_get_kind(head, adit_head_get(head, i), cell);

        if (!span.quote && kind != ADIT_CELL_MISSING)
            return FALSE;
        matters |= (kind == ADIT_CELL_DASHES || kind >= ADIT_CELL_CODE) &&
                   !memchr(span.text, ',', span.length);
    }
    return matters;
}

/* That is how Adit exports categories, under a bare name and beside bare cells. */
static void read_marks(AditLayout *layout, const AditHead *head, size_t index)
{
    const AditRecord *header = adit_head_get(head, index);
    const AditRecord *row = adit_head_get(head, index + 1);
    size_t bare = 0;

    for (size_t cell = 0; row && cell < row->count; cell++)
        bare += !adit_head_get_span(head, row, cell).quote;
    if (head->dialect.separator != '\t' || layout->headings->len != header->count ||
        (bare == 0 && header->count > 1))
        return;
    for (size_t cell = 0; cell < header->count; cell++) {
        if (!adit_head_get_span(head, header, cell).quote &&
            is_marked_as_text(head, index + 1, cell))
            adit_layout_get(layout, cell)->type = ADIT_READ_CATEGORICAL;
    }
}

static void read_first_line(AditLayout *layout, const AditHead *head, size_t index, size_t width)
{
    const AditRecord *first = adit_head_get(head, index);
    const gboolean is_guess =
        is_open(layout, "header") && !adit_job_is_set(layout->found, "header-line");

    if (settle(layout, "header",
               !is_guess || first->count + 1 == width || !adit_head_is_data(head, index))) {
        read_header(layout, head, index);
        read_marks(layout, head, index);
        if (is_guess)
            doubt_header(layout, head, index);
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
    const gboolean has_no_labels = adit_job_is(options, "row-names", ADIT_NO);
    const size_t width = adit_head_find_width(head, &(size_t){0});
    size_t index = adit_job_is_set(options, "skip") || adit_job_is_set(options, "header-line")
                       ? 0
                       : adit_head_find_start(head, width);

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
    while (labels < MIN(width, ADIT_MOST_EXAMINED_COLUMNS) && adit_head_get(head, index) &&
           !adit_head_count_numbers_below(head, adit_head_get(head, index + 1) ? index + 1 : index,
                                          labels))
        labels++;
    layout->labels = has_no_labels ? 0 : labels < width && 2 * labels <= width ? labels : 1;
    return TRUE;
}
