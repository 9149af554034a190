/* Notices a last row that is no observation: totals, or a note. */
#include "engine/base/error.h"
#include "engine/import/load.h"
#include "engine/run/peers.h"

#include <math.h>

enum { MOST_SUMMED_COLUMNS = 16, FEWEST_ROWS = 4, MOST_ROWS_OF_ANY_SIGN = 100000 };

#define ROUNDING 1e-3

/* Whether the last row's `total` is that of the rows above, of which this rank has `count`. */
static gboolean is_total(const double *values, size_t count, double total, AditPeers *peers)
{
    double sums[2] = {0}; /* of the values, and of those that are not 0 */

    for (size_t row = 0; values && row < count; row++) {
        if (isnan(values[row]))
            continue;
        sums[0] += values[row];
        sums[1] += values[row] != 0;
        /* A long column is given up as soon as it does not head for the total. */
        if (count > MOST_ROWS_OF_ANY_SIGN &&
            !(sums[0] / total >= 0 && sums[0] / total <= 1 + ROUNDING)) {
            sums[0] = NAN;
            break;
        }
    }
    adit_peers_add(peers, sums, 2);
    return sums[1] >= 2 && fabs(sums[0] - total) <= ROUNDING * fabs(total);
}

static gboolean sums_the_others(const AditLoad *load, gboolean has_last)
{
    AditPeers *peers = load->import->peers;
    size_t summed = 0;
    size_t totals = 0;

    for (guint i = 0; i < load->columns->len && summed < MOST_SUMMED_COLUMNS; i++) {
        const double *values =
            load->columns->pdata[i] ? adit_column_peek_values(load->columns->pdata[i]) : NULL;
        double total = values && has_last ? values[load->rows - 1] : 0;

        adit_peers_add(peers, &total, values ? 1 : 0);
        if (isfinite(total) && total != 0) {
            summed++;
            totals += is_total(values, load->rows - (has_last ? 1 : 0), total, peers) ? 1 : 0;
        }
    }
    return totals >= 2 && 3 * totals >= summed;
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
    size_t before = 0;
    const size_t rows = adit_peers_total(load->import->peers, load->rows, &before);
    const gboolean has_last = load->rows > 0 && before + load->rows == rows;

    if (load->transposes || rows < 2)
        return;

    const gboolean is_sum = rows >= FEWEST_ROWS && sums_the_others(load, has_last);
    if (!has_last)
        return;
    for (guint i = 0; i < load->columns->len; i++) {
        const AditColumn *column = load->columns->pdata[i];
        has_label |= column && is_labelled(column, last);
        filled += i > 0 && column && !adit_column_is_missing(column, last);
    }

    const gboolean is_note =
        filled == 0 && load->columns->len >= 3 && adit_load_get(load, 0)->is_text;
    if (!is_note && !has_label && !is_sum)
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
