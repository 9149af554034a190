/* Notices a last row that is no observation: totals, or a note. */
#include "engine/base/error.h"
#include "engine/import/load.h"

#include <math.h>

enum { MOST_SUMMED_COLUMNS = 16, FEWEST_ROWS = 4, MOST_ROWS_OF_ANY_SIGN = 100000 };

#define ROUNDING 1e-3

static gboolean is_total(const double *values, size_t last)
{
    const double total = values[last];
    double sum = 0;
    size_t terms = 0;

    for (size_t row = 0; row < last; row++) {
        if (isnan(values[row]))
            continue;
        sum += values[row];
        terms += values[row] != 0;
        /* A long column is given up as soon as it does not head for the total. */
        if (last > MOST_ROWS_OF_ANY_SIGN && !(sum / total >= 0 && sum / total <= 1 + ROUNDING))
            return FALSE;
    }
    return terms >= 2 && fabs(sum - total) <= ROUNDING * fabs(total);
}

static gboolean sums_the_others(const AditLoad *load)
{
    size_t summed = 0;
    size_t totals = 0;

    for (guint i = 0; i < load->columns->len && summed < MOST_SUMMED_COLUMNS; i++) {
        const double *values =
            load->columns->pdata[i] ? adit_column_peek_values(load->columns->pdata[i]) : NULL;

        if (values && isfinite(values[load->rows - 1]) && values[load->rows - 1] != 0) {
            summed++;
            totals += is_total(values, load->rows - 1) ? 1 : 0;
        }
    }
    return load->rows >= FEWEST_ROWS && totals >= 2 && 3 * totals >= summed;
}

/* A word for a total that no other row has: keys go by first appearance. */
static gboolean is_labelled(const AditColumn *column, size_t last)
{
    static const char *const words[] = {"total",   "totals",  "grand total",   "sum",    "mean",
                                        "average", "summe",   "gesamt",        "totale", "totaal",
                                        "somme",   "moyenne", "total général", "all",    NULL};

    if (!adit_column_get_levels(column) || adit_column_is_missing(column, last))
        return FALSE;

    g_autofree char *label = g_utf8_casefold(adit_column_format(column, last, 0, ADIT_TEXT), -1);
    gboolean is_alone = g_strv_contains(words, g_strchomp(g_strdelimit(label, ":", ' ')));
    for (size_t row = 0; is_alone && row < last; row++)
        is_alone = adit_column_get_key(column, row) != adit_column_get_key(column, last);
    return is_alone;
}

void adit_load_remark_on_last_row(const AditLoad *load)
{
    const size_t last = load->rows - 1;
    gboolean has_label = FALSE;
    size_t filled = 0;
    size_t line = 0;

    if (load->transposes || last == 0)
        return;
    for (guint i = 0; i < load->columns->len; i++) {
        const AditColumn *column = load->columns->pdata[i];
        has_label |= column && is_labelled(column, last);
        filled += i > 0 && column && !adit_column_is_missing(column, last);
    }

    const gboolean is_note =
        filled == 0 && load->columns->len >= 3 && adit_load_get(load, 0)->is_text;
    if (!is_note && !has_label && !sums_the_others(load))
        return;
    g_free(adit_body_quote(load->body, last, 0, &line));
    adit_layout_notice(load->layout,
                       is_note ? _("The last row, on line %zu, may be a note, and is kept as data. "
                                   "To leave it out, set Last rows to skip (--skip-last %zu).")
                               : _("The last row, on line %zu, seems to total the others, and is "
                                   "kept as data. To leave it out, set Last rows to skip "
                                   "(--skip-last %zu)."),
                       line, adit_job_get_size(load->layout->found, "skip-last") + 1);
}
