/* The figures of a network's training and of a search. */
#include "engine/methods/mlp/charts.h"

#include "engine/base/error.h"

#include <math.h>

enum { MOST_POINTS = 2000 };

#define HEADROOM 1.05

static AditFigure *start_chart(const char *id, const char *title, const char *x_label,
                               const char *y_label, const char *legend)
{
    AditFigure *figure = adit_figure_new_chart(id, title, x_label, y_label);

    figure->chart.x.is_whole = TRUE;
    figure->chart.y.high = 0;
    figure->chart.legend = g_strdup(legend);
    figure->chart.groups = g_ptr_array_new_with_free_func(g_free);
    return figure;
}

static GArray *add_line(AditChart *chart, const char *name)
{
    g_ptr_array_add(chart->groups, g_strdup(name));
    return adit_chart_add_series(chart, ADIT_SERIES_LINE, chart->groups->len - 1);
}

static void add_point(AditChart *chart, GArray *points, double x, double y)
{
    if (isnan(y))
        return;
    adit_points_add(points, x, y, 0);
    chart->x.high = fmax(chart->x.high, x);
    chart->y.high = fmax(chart->y.high, HEADROOM * y);
}

/* Marks one place along the x axis. */
static void finish_chart(AditChart *chart, double marked)
{
    GArray *guide = adit_chart_add_series(chart, ADIT_SERIES_GUIDE, 0);

    chart->y.high = chart->y.high > 0 ? chart->y.high : 1;
    adit_points_add(guide, marked, chart->y.low, 0);
    adit_points_add(guide, marked, chart->y.high, 0);
}

AditFigure *adit_chart_learning(const AditTraining *training, gboolean is_of_errors)
{
    const size_t count = training->epochs->len;
    const size_t step = adit_divide_up(count, MOST_POINTS);
    const char *loss = training->network.loss == ADIT_LOSS_ENTROPY ? _("Cross-entropy")
                                                                   : _("Half the squared error");
    AditFigure *figure =
        is_of_errors
            ? start_chart("errors", _("Error by epoch"), _("Epoch"), _("Error rate"), _("Rows"))
            : start_chart("learning", _("Learning curves"), _("Epoch"), loss, _("Rows"));
    AditChart *chart = &figure->chart;
    GArray *trained = add_line(chart, _("Training"));
    GArray *checked = isnan(adit_training_get_kept(training)->validation_loss)
                          ? NULL
                          : add_line(chart, _("Validation"));

    for (size_t i = 0; i < count; i++) {
        const AditEpoch *epoch = &g_array_index(training->epochs, AditEpoch, i);

        if (i % step != 0 && i + 1 != count && i + 1 != training->kept)
            continue;
        add_point(chart, trained, (double)i + 1, is_of_errors ? epoch->error : epoch->loss);
        add_point(chart, checked, (double)i + 1,
                  is_of_errors ? epoch->validation_error : epoch->validation_loss);
    }
    finish_chart(chart, (double)training->kept);
    figure->subtitle = g_strdup_printf(_("The weights of epoch %s are kept"),
                                       adit_format_count(training->kept, ADIT_TEXT));
    return figure;
}

AditFigure *adit_chart_fitness(const AditShapeSearch *search)
{
    const AditCandidate *winner = search->ranking->pdata[0];
    const char *label = _("Validation error + size cost");
    AditFigure *figure = search->is_genetic ? start_chart("fitness", _("Fitness by generation"),
                                                          _("Generation"), label, _("Fitness"))
                                            : start_chart("fitness", _("Fitness by size"),
                                                          _("Hidden units"), label, _("Fitness"));
    AditChart *chart = &figure->chart;
    GArray *best = add_line(chart, _("Best so far"));
    GArray *mean = add_line(chart, search->is_genetic ? _("Mean") : _("This size"));
    g_autofree double *places = g_new0(double, search->rounds->len + 1);
    g_autofree char *shape = adit_shape_print(&winner->shape);

    for (guint i = 0; !search->is_genetic && i < search->ranking->len; i++) {
        const AditCandidate *candidate = search->ranking->pdata[i];
        places[candidate->round] = (double)candidate->shape.units[0];
    }
    for (guint i = 1; i <= search->rounds->len; i++) {
        const AditRound *round = &g_array_index(search->rounds, AditRound, i - 1);

        places[i] = search->is_genetic ? i : places[i];
        add_point(chart, best, places[i], round->best->fitness);
        add_point(chart, mean, places[i], round->mean);
    }
    chart->x.low = search->is_genetic && search->rounds->len > 1 ? 1 : 0;
    chart->y.low = winner->fitness / HEADROOM;
    finish_chart(chart, places[winner->round]);
    figure->subtitle = g_strdup_printf(_("Lower is fitter. The fittest hidden layers: %s"), shape);
    return figure;
}
