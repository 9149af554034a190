/* The histogram of a numeric column, and the bar chart of a categorical one. */
#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/data/summary.h"
#include "engine/methods/explore/plots.h"

#include <float.h>
#include <math.h>

enum { FEWEST_BINS = 6, MOST_BINS = 60, MOST_BARS = 20 };

#define HEADROOM 1.06
#define ROUNDING 1e-9

static char *count_rows(const AditColumn *column, size_t infinite)
{
    const size_t missing = adit_column_get_missing(column);
    const size_t rows = adit_column_get_rows(column) - missing - infinite;

    return g_strdup_printf(missing > 0 ? g_dngettext(GETTEXT_PACKAGE, "%s row · missing: %s",
                                                     "%s rows · missing: %s", rows)
                                       : g_dngettext(GETTEXT_PACKAGE, "%s row", "%s rows", rows),
                           adit_format_count(rows, ADIT_TEXT),
                           adit_format_count(missing, ADIT_TEXT));
}

static gboolean are_whole(const AditColumn *column)
{
    for (size_t row = 0; row < adit_column_get_rows(column); row++) {
        const double value = adit_column_get_number(column, row);
        if (value > floor(value))
            return FALSE;
    }
    return TRUE;
}

/* 1, 2 or 5 times a power of ten, for about as many bins as Rice's rule gives. */
static double choose_width(const AditMoments *moments)
{
    const double bins = CLAMP(2.5 * cbrt((double)moments->count), FEWEST_BINS, MOST_BINS);
    const double size = fmax(fabs(moments->minimum), fabs(moments->maximum));
    const double least =
        moments->maximum > moments->minimum
            ? fmax(moments->maximum / bins - moments->minimum / bins, fmax(size * 1e-12, 1e-300))
            : fmax(size / 10, 1);
    const double power = pow(10, floor(log10(least)));

    return power * (least < 1.5 * power ? 1 : least < 3 * power ? 2 : least < 7 * power ? 5 : 10);
}

/* A value that rounding has put just under an edge belongs above it. */
static double find_bin(double value, double width)
{
    const double place = value / width;

    return floor(place + fmax(ROUNDING, 4 * DBL_EPSILON * fabs(place)));
}

AditFigure *adit_plot_histogram(const AditColumn *column, const AditMoments *moments,
                                AditDraft *draft)
{
    const char *name = adit_column_get_name(column);
    const gboolean is_whole = are_whole(column);
    const double width = fmax(choose_width(moments), is_whole ? 1 : 0);
    /* A bin holds its lower edge. Bins of one whole number each are centred on it. */
    const double shift = is_whole && width == 1 ? 0.5 : 0;
    const double first = find_bin(moments->minimum, width);
    const size_t bins = (size_t)(find_bin(moments->maximum, width) - first) + 1;
    g_autofree size_t *counts = g_new0(size_t, bins);
    g_autofree char *title = g_strdup_printf(_("Histogram of %s"), name);
    AditFigure *figure = adit_figure_new_chart("histogram", title, name, _("Rows"));
    AditChart *chart = &figure->chart;
    GArray *points = adit_chart_add_series(chart, ADIT_SERIES_BINS, 0);

    for (size_t row = 0; row < adit_column_get_rows(column); row++) {
        const double value = adit_column_get_number(column, row);
        if (isfinite(value))
            counts[(size_t)(find_bin(value, width) - first)]++;
    }
    for (size_t bin = 0; bin < bins; bin++) {
        const double edge = first + (double)bin - shift;

        adit_points_add(points, (edge + 0.5) * width, (double)counts[bin], 0);
        chart->y.high = fmax(chart->y.high, HEADROOM * (double)counts[bin]);
        adit_draft_number(draft, "from", _("From"),
                          g_ascii_strtod(adit_format_rounded(edge * width, 15, ADIT_TEXT), NULL));
        adit_draft_number(
            draft, "below", _("Below"),
            g_ascii_strtod(adit_format_rounded((edge + 1) * width, 15, ADIT_TEXT), NULL));
        adit_draft_number(draft, "rows", _("Rows"), (double)counts[bin]);
        adit_draft_end_row(draft);
    }
    chart->x.low = (first - shift) * width;
    chart->x.high = (first - shift + (double)bins) * width;
    chart->x.is_whole = is_whole;
    chart->y.is_whole = TRUE;
    figure->subtitle = count_rows(column, moments->infinite);
    return figure;
}

static int compare_counts(const void *one, const void *other, void *data)
{
    const size_t *counts = data;
    const size_t first = counts[*(const int32_t *)one];
    const size_t second = counts[*(const int32_t *)other];

    return (first < second) - (first > second);
}

/* A few categories are in the order of their names. Of many, the most frequent are shown. */
static int32_t *order_bars(const GPtrArray *levels, size_t *counts)
{
    if (levels->len <= MOST_BARS)
        return adit_names_order(levels);

    int32_t *order = g_new(int32_t, levels->len);
    for (guint key = 0; key < levels->len; key++)
        order[key] = (int32_t)key;
    g_qsort_with_data(order, (int)levels->len, sizeof *order, compare_counts, counts);
    return order;
}

AditFigure *adit_plot_bars(const AditColumn *column, AditDraft *draft)
{
    const char *name = adit_column_get_name(column);
    const GPtrArray *levels = adit_column_get_levels(column);
    g_autofree size_t *counts = adit_count_levels(column, NULL, adit_column_get_rows(column));
    g_autofree int32_t *order = order_bars(levels, counts);
    g_autofree char *title = g_strdup_printf(_("Categories of %s"), name);
    g_autofree char *rows = count_rows(column, 0);
    AditFigure *figure = adit_figure_new_chart("bars", title, _("Rows"), name);
    AditChart *chart = &figure->chart;
    GArray *points = adit_chart_add_series(chart, ADIT_SERIES_ROWS, 0);

    chart->y.names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(levels->len, MOST_BARS); i++) {
        const double count = (double)counts[order[i]];

        g_ptr_array_add(chart->y.names, g_strdup(levels->pdata[order[i]]));
        adit_points_add(points, count, i, 0);
        chart->x.high = fmax(chart->x.high, HEADROOM * count);
        adit_draft_text(draft, "category", _("Category"), levels->pdata[order[i]]);
        adit_draft_number(draft, "rows", _("Rows"), count);
        adit_draft_end_row(draft);
    }
    chart->x.is_whole = TRUE;
    chart->y.low = points->len - 0.5;
    chart->y.high = -0.5;
    figure->subtitle =
        g_strdup_printf(levels->len > MOST_BARS ? _("%s · the 20 most frequent of %s categories")
                                                : g_dngettext(GETTEXT_PACKAGE, "%s · %s category",
                                                              "%s · %s categories", levels->len),
                        rows, adit_format_count(levels->len, ADIT_TEXT));
    return figure;
}
