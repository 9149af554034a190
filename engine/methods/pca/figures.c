/* The figures of principal component analysis. */
#include "engine/base/error.h"
#include "engine/data/order.h"
#include "engine/methods/common/dots.h"
#include "engine/methods/pca/pca.h"

#include <math.h>

enum { MOST_SCREE = 40, MOST_ARROWS = 15, CIRCLE_POINTS = 120 };

static AditFigure *start_plane(const AditPca *pca, const char *id, const char *title)
{
    g_autofree char *x =
        g_strdup_printf(_("Component %d (%.1f%%)"), 1, 100 * adit_pca_get_share(pca, 0));
    g_autofree char *y =
        g_strdup_printf(_("Component %d (%.1f%%)"), 2, 100 * adit_pca_get_share(pca, 1));

    return adit_figure_new_chart(id, title, x, y);
}

static void widen(AditChartAxis *axis, double value)
{
    axis->low = fmin(axis->low, 1.06 * value);
    axis->high = fmax(axis->high, 1.06 * value);
}

static AditFigure *draw_scores(const AditPca *pca, const AditRun *run)
{
    AditFigure *figure = start_plane(pca, "scores", _("Scores"));
    AditChart *chart = &figure->chart;

    adit_dots_plot(figure, pca->scores->pdata[0], pca->scores->pdata[1], run->loop->row_count, run);
    chart->x.high = pca->axes->deviations[0] * pca->space->unit;
    chart->y.high = pca->axes->deviations[1] * pca->space->unit;
    for (guint series = 0; series < chart->series->len; series++) {
        const GArray *dots = g_array_index(chart->series, AditSeries, series).points;
        for (guint i = 0; i < dots->len; i++) {
            widen(&chart->x, g_array_index(dots, AditPoint, i).x);
            widen(&chart->y, g_array_index(dots, AditPoint, i).y);
        }
    }
    return figure;
}

static AditFigure *draw_scree(const AditPca *pca)
{
    AditFigure *figure =
        adit_figure_new_chart("scree", _("Scree plot"), _("Component"), _("Share of the variance"));
    GArray *points = adit_chart_add_series(&figure->chart, ADIT_SERIES_LINE, 0);

    for (size_t axis = 0; axis < MIN(pca->count, MOST_SCREE); axis++)
        adit_points_add(points, (double)axis + 1, adit_pca_get_share(pca, axis), 0);
    figure->chart.x = (AditChartAxis){figure->chart.x.label, 0.5, points->len + 0.5, TRUE};
    figure->chart.y.high = 1.05 * adit_pca_get_share(pca, 0);
    figure->subtitle = g_strdup_printf(_("Kept: %zu of %zu"), pca->kept, pca->count);
    return figure;
}

static AditFigure *draw_circle(const AditPca *pca, const GPtrArray *inputs)
{
    AditFigure *figure = start_plane(pca, "circle", _("Correlation circle"));
    AditChart *chart = &figure->chart;
    GArray *circle = adit_chart_add_series(chart, ADIT_SERIES_GUIDE, 0);
    const double *x = pca->axes->correlations;
    const double *y = x + inputs->len;
    g_autofree double *lengths = g_new(double, inputs->len);

    for (int i = 0; i <= CIRCLE_POINTS; i++)
        adit_points_add(circle, cos(2 * G_PI * i / CIRCLE_POINTS),
                        sin(2 * G_PI * i / CIRCLE_POINTS), 0);
    for (guint input = 0; input < inputs->len; input++)
        lengths[input] = fmax(hypot(x[input], y[input]), -1);

    g_autofree size_t *order = adit_rank_numbers(lengths, inputs->len);
    chart->legend = g_strdup(_("Input"));
    chart->groups = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < MIN(inputs->len, MOST_ARROWS) && lengths[order[i]] >= 0; i++) {
        g_ptr_array_add(chart->groups, g_strdup(adit_column_get_name(inputs->pdata[order[i]])));
        adit_points_add(adit_chart_add_series(chart, ADIT_SERIES_ARROW, i), x[order[i]],
                        y[order[i]], 0);
    }
    chart->is_square = TRUE;
    chart->x.low = chart->y.low = -1.2;
    chart->x.high = chart->y.high = 1.2;
    if (inputs->len > MOST_ARROWS)
        figure->subtitle =
            g_strdup_printf(_("The %d inputs that these components show best"), MOST_ARROWS);
    return figure;
}

void adit_pca_draw(const AditPca *pca, const AditRun *run)
{
    if (pca->kept > 1)
        g_ptr_array_add(run->report->figures, draw_scores(pca, run));
    g_ptr_array_add(run->report->figures, draw_scree(pca));
    if (pca->count > 1)
        g_ptr_array_add(run->report->figures, draw_circle(pca, run->selection->inputs));
}
