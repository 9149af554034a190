/* How one column differs between the selected rows and the others. */
#include "engine/methods/explain/contrast.h"

#include "engine/base/error.h"

#include <math.h>

enum { BINS = 24, SHOWN_DEVIATIONS = 3 };

/* In units of the largest value and about the first, so that nothing overflows or cancels. */
static void measure_numbers(AditContrast *contrast, const guint8 *sides)
{
    const AditColumn *column = contrast->column;
    const size_t rows = adit_column_get_rows(column);
    double sums[ADIT_SIDES] = {0};
    double squares[ADIT_SIDES] = {0};
    double origins[ADIT_SIDES] = {0};
    double *counts = contrast->counts;

    for (size_t row = 0; row < rows; row++) {
        const double value = adit_column_get_number(column, row);
        contrast->low = isfinite(value) && value < contrast->low ? value : contrast->low;
        contrast->high = isfinite(value) && value > contrast->high ? value : contrast->high;
    }
    if (contrast->low > contrast->high)
        return;

    const int exponent = ilogb(fmax(fmax(-contrast->low, contrast->high), DBL_MIN));
    const double factor = ldexp(1, -exponent);
    for (size_t row = 0; row < rows; row++) {
        const double value = adit_column_get_number(column, row) * factor;
        const size_t side = sides[row];

        if (!isfinite(value))
            continue;
        origins[side] = counts[side]++ > 0 ? origins[side] : value;
        sums[side] += value - origins[side];
        squares[side] += (value - origins[side]) * (value - origins[side]);
    }
    for (size_t side = 0; side < ADIT_SIDES; side++) {
        sums[side] /= counts[side];
        squares[side] = fmax(squares[side] - counts[side] * sums[side] * sums[side], 0);
        contrast->means[side] = ldexp(origins[side] + sums[side], exponent);
        contrast->deviations[side] = ldexp(sqrt(squares[side] / (counts[side] - 1)), exponent);
    }
    contrast->effect = (origins[1] - origins[0] + (sums[1] - sums[0])) /
                       sqrt((squares[0] + squares[1]) / fmax(counts[0] + counts[1] - 2, 1));
}

/* Of equal differences, that of a category which the selected rows have more of. */
static void measure_categories(AditContrast *contrast, const guint8 *sides)
{
    const AditColumn *column = contrast->column;
    const size_t levels = adit_column_get_level_count(column);
    const int32_t *keys = adit_column_peek_keys(column);
    g_autofree double *counts = g_new0(double, ADIT_SIDES *levels + 1);
    double best = 0;

    for (size_t row = 0; row < adit_column_get_rows(column); row++) {
        if (keys[row] == ADIT_NO_KEY)
            continue;
        counts[ADIT_SIDES * (size_t)keys[row] + sides[row]]++;
        contrast->counts[sides[row]]++;
    }
    for (size_t key = 0; levels > 1 && key < levels; key++) {
        const double shares[] = {counts[ADIT_SIDES * key] / contrast->counts[0],
                                 counts[ADIT_SIDES * key + 1] / contrast->counts[1]};
        const double effect = 2 * (asin(sqrt(shares[1])) - asin(sqrt(shares[0])));
        const double score = fabs(effect) + (effect > 0 ? 2e-9 : 1e-9);

        if (score > best) {
            best = score;
            contrast->key = (int32_t)key;
            contrast->effect = effect;
            memcpy(contrast->means, shares, sizeof shares);
        }
    }
}

AditContrast adit_contrast_measure(const AditColumn *column, const guint8 *sides)
{
    AditContrast contrast = {column,          ADIT_NO_KEY,       .deviations = {NAN, NAN},
                             .low = INFINITY, .high = -INFINITY, .effect = NAN};

    (adit_column_get_levels(column) ? measure_categories : measure_numbers)(&contrast, sides);
    return contrast;
}

char *adit_contrast_name(const AditContrast *contrast)
{
    return g_strjoin(" = ", adit_column_get_name(contrast->column),
                     contrast->key == ADIT_NO_KEY
                         ? NULL
                         : adit_column_get_level(contrast->column, (size_t)contrast->key),
                     NULL);
}

static void draw_shares(const AditContrast *contrast, AditChart *chart)
{
    chart->x.high = 100;
    chart->y.low = -0.5;
    chart->y.high = 1.5;
    g_free(chart->x.label);
    chart->x.label = g_strdup("%");
    for (size_t side = 0; side < ADIT_SIDES; side++) {
        GArray *points = adit_chart_add_series(chart, ADIT_SERIES_ROWS, side);
        for (size_t bar = 0; bar < ADIT_SIDES; bar++)
            adit_points_add(points, bar == side ? 100 * contrast->means[side] : 0, (double)bar, 0);
    }
}

/* Outliers go in the bins at the ends. Halves keep the span finite. */
static void draw_histograms(const AditContrast *contrast, const guint8 *sides, AditChart *chart)
{
    double low = INFINITY;
    double high = -INFINITY;
    double counts[ADIT_SIDES][BINS] = {{0}};

    for (size_t side = 0; side < ADIT_SIDES; side++) {
        const double reach = SHOWN_DEVIATIONS * fmax(contrast->deviations[side], 0);
        low = fmax(fmin(low, contrast->means[side] - reach), contrast->low);
        high = fmin(fmax(high, contrast->means[side] + reach), contrast->high);
    }
    chart->x.low = low < high ? low : contrast->low;
    chart->x.high = low < high ? high : contrast->high;

    const double half_span = chart->x.high / 2 - chart->x.low / 2;
    for (size_t row = 0; row < adit_column_get_rows(contrast->column); row++) {
        const double value = adit_column_get_number(contrast->column, row);
        const double bin = (value / 2 - chart->x.low / 2) / half_span * BINS;
        if (isfinite(value))
            counts[sides[row]][(size_t)fmin(fmax(bin, 0), BINS - 1)]++;
    }
    for (size_t side = 0; side < ADIT_SIDES; side++) {
        GArray *points = adit_chart_add_series(chart, ADIT_SERIES_BARS, side);
        for (size_t bin = 0; bin < BINS; bin++) {
            const double share = 100 * counts[side][bin] / contrast->counts[side];
            adit_points_add(points, chart->x.low + ((double)bin + 0.5) / BINS * 2 * half_span,
                            share, 0);
            chart->y.high = fmax(chart->y.high, 1.05 * share);
        }
    }
}

AditFigure *adit_contrast_draw(const AditContrast *contrast, const guint8 *sides)
{
    g_autofree char *name = adit_contrast_name(contrast);
    AditFigure *figure = adit_figure_new_chart("contrast", name, "", "");

    figure->subtitle =
        g_strdup_printf("%s = %s", contrast->key == ADIT_NO_KEY ? "d" : "h",
                        adit_format_number(round(100 * contrast->effect) / 100, 4, ADIT_TEXT));
    if (contrast->key == ADIT_NO_KEY)
        draw_histograms(contrast, sides, &figure->chart);
    else
        draw_shares(contrast, &figure->chart);
    return figure;
}
