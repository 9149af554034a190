/* The scatter plot of two numeric columns, with a colour for each class. */
#include "engine/base/error.h"
#include "engine/methods/common/dots.h"
#include "engine/methods/explore/plots.h"

#include <math.h>

static void fit_axis(AditChartAxis *axis, const AditMoments *moments)
{
    const double size = fmax(fabs(moments->minimum), fabs(moments->maximum));
    const double margin = moments->maximum > moments->minimum
                              ? fmax(moments->maximum / 25 - moments->minimum / 25, size * 1e-12)
                              : fmax(size / 10, 1);

    axis->low = moments->minimum - margin;
    axis->high = moments->maximum + margin;
}

AditFigure *adit_plot_scatter(const AditRun *run, const AditColumn *const columns[2],
                              const AditMoments moments[2])
{
    const size_t rows = adit_column_get_rows(columns[0]);
    g_autofree char *title = g_strdup_printf(_("%s against %s"), adit_column_get_name(columns[1]),
                                             adit_column_get_name(columns[0]));
    AditFigure *figure = adit_figure_new_chart("scatter", title, adit_column_get_name(columns[0]),
                                               adit_column_get_name(columns[1]));
    size_t complete = 0;

    fit_axis(&figure->chart.x, &moments[0]);
    fit_axis(&figure->chart.y, &moments[1]);
    for (size_t row = 0; row < rows; row++)
        complete += isfinite(adit_column_get_number(columns[0], row)) &&
                    isfinite(adit_column_get_number(columns[1], row));
    if (complete < rows)
        adit_report_warn(run->report, _("Only %s of the rows have both values."),
                         adit_format_count(complete, ADIT_TEXT));
    adit_dots_plot(figure, columns[0], columns[1], complete, run);
    return figure;
}
