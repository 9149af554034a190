/* The scatter plot of two numeric columns, with a colour for each class. */
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/data/order.h"
#include "engine/data/summary.h"
#include "engine/methods/explore/plots.h"

#include <math.h>

enum { MOST_DOTS = 10000, FEWEST_CLASS_DOTS = 200, MOST_GROUPS = 27 };

static void fit_axis(AditChartAxis *axis, const AditMoments *moments)
{
    const double size = fmax(fabs(moments->minimum), fabs(moments->maximum));
    const double margin = moments->maximum > moments->minimum
                              ? fmax(moments->maximum / 25 - moments->minimum / 25, size * 1e-12)
                              : fmax(size / 10, 1);

    axis->low = moments->minimum - margin;
    axis->high = moments->maximum + margin;
}

/* Returns each series' chance for a row to be drawn. Rows without a class come last. */
static double *add_series(AditChart *chart, const AditColumn *classes, size_t rows)
{
    const size_t known = classes ? adit_column_get_level_count(classes) : 0;
    const size_t count = known + (!classes || adit_column_get_missing(classes) > 0 ? 1 : 0);
    g_autofree size_t *sizes = classes ? adit_count_levels(classes, NULL, rows) : NULL;
    double *chances = g_new(double, count);

    if (classes) {
        chart->legend = g_strdup(adit_column_get_name(classes));
        chart->groups = g_ptr_array_new_with_free_func(g_free);
    }
    for (size_t group = 0; group < count; group++) {
        adit_chart_add_series(chart, ADIT_SERIES_DOTS, group);
        chances[group] = fmax(MOST_DOTS / (double)rows,
                              group < known ? FEWEST_CLASS_DOTS / (double)sizes[group] : 0);
        if (classes)
            g_ptr_array_add(
                chart->groups,
                g_strdup(group < known ? adit_column_get_level(classes, group) : _("(missing)")));
    }
    return chances;
}

static int compare_sizes(const void *one, const void *other)
{
    return (int)((const AditSeries *)other)->points->len -
           (int)((const AditSeries *)one)->points->len;
}

AditFigure *adit_plot_scatter(const AditRun *run, const AditColumn *const columns[2],
                              const AditMoments moments[2])
{
    const size_t rows = adit_column_get_rows(columns[0]);
    const AditColumn *target = run->selection->target;
    g_autoptr(AditColumn) classes = target ? adit_column_to_ordered(target, MOST_GROUPS) : NULL;
    g_autofree char *title = g_strdup_printf(_("%s against %s"), adit_column_get_name(columns[1]),
                                             adit_column_get_name(columns[0]));
    AditFigure *figure = adit_figure_new_chart("scatter", title, adit_column_get_name(columns[0]),
                                               adit_column_get_name(columns[1]));
    AditChart *chart = &figure->chart;
    g_autofree double *chances = add_series(chart, classes, rows);
    size_t complete = 0;
    size_t drawn = 0;

    fit_axis(&chart->x, &moments[0]);
    fit_axis(&chart->y, &moments[1]);
    for (size_t row = 0; row < rows; row++) {
        const double x = adit_column_get_number(columns[0], row);
        const double y = adit_column_get_number(columns[1], row);
        const size_t group = classes && !adit_column_is_missing(classes, row)
                                 ? (size_t)adit_column_get_key(classes, row)
                                 : chart->series->len - 1;

        if (!isfinite(x) || !isfinite(y))
            continue;
        complete++;
        if (adit_random_uniform(1, row) < chances[group]) {
            adit_points_add(g_array_index(chart->series, AditSeries, group).points, x, y,
                            adit_dataset_number_row(run->dataset, row));
            drawn++;
        }
    }
    g_array_sort(chart->series, compare_sizes);
    figure->subtitle = g_strdup_printf(
        drawn < complete ? _("%s rows · a sample of %s drawn")
                         : g_dngettext(GETTEXT_PACKAGE, "%s row", "%s rows", complete),
        adit_format_count(complete, ADIT_TEXT), adit_format_count(drawn, ADIT_TEXT));
    if (complete < rows)
        adit_report_warn(run->report, _("Only %s of the rows have both values."),
                         adit_format_count(complete, ADIT_TEXT));
    if (target && !classes)
        adit_report_warn(run->report, _("Column “%s” has too many values for a colour each."),
                         adit_column_get_name(target));
    return figure;
}
