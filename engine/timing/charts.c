/* The charts of a scaling study. */
#include "engine/base/error.h"
#include "engine/timing/breakdown.h"
#include "engine/timing/findings.h"

#include <math.h>

enum { CURVE_STEPS = 48 };

#define PROJECTED_REACH 2 /* times the most workers that were measured */

typedef struct {
    const AditPlan *plan;
    AditMeasure measure;
    GPtrArray *trials; /* those that have run */
    AditChart *chart;
} Sketch;

static GPtrArray *list_measured(const AditPlan *plan)
{
    GPtrArray *trials = g_ptr_array_new();

    for (guint i = 0; i < plan->trials->len; i++) {
        if (adit_plan_get(plan, i)->seconds->len > 0)
            g_ptr_array_add(trials, adit_plan_get(plan, i));
    }
    return trials;
}

static AditFigure *start_bars(const AditPlan *plan, const GPtrArray *trials, const char *id,
                              const char *title, const char *unit)
{
    AditFigure *figure = adit_figure_new_bars(id, title, unit, _("Setting"));

    for (guint i = 0; i < trials->len; i++) {
        const AditTrial *trial = trials->pdata[i];
        g_autofree char *name = adit_trial_describe(plan, trial);
        g_ptr_array_add(figure->chart.y.names,
                        g_strconcat(name, trial->is_crowded ? " *" : "", NULL));
    }
    return figure;
}

static void draw_bars(const Sketch *sketch)
{
    g_autofree double *medians = g_new0(double, sketch->trials->len);

    for (guint i = 0; i < sketch->trials->len; i++)
        medians[i] =
            adit_trial_measure(sketch->plan, sketch->trials->pdata[i], sketch->measure).median;
    adit_bars_stack(sketch->chart, NULL, medians, sketch->trials->len);

    GArray *ends = adit_chart_add_series(sketch->chart, ADIT_SERIES_SPREAD, 0);
    for (guint i = 0; i < sketch->trials->len; i++) {
        const AditSpread spread =
            adit_trial_measure(sketch->plan, sketch->trials->pdata[i], sketch->measure);
        adit_points_add(ends, spread.least, i, 0);
        adit_points_add(ends, spread.most, i, 0);
        sketch->chart->x.high = fmax(sketch->chart->x.high, 1.05 * spread.most);
    }
}

static double get_x(const Sketch *sketch, const AditTrial *trial)
{
    return (double)(sketch->plan->axis == ADIT_OVER_ROWS ? trial->rows
                                                         : adit_trial_count_workers(trial));
}

/* A series that has an entry of its own in the legend. */
static GArray *add_named(AditChart *chart, AditSeriesStyle style, const char *name)
{
    g_ptr_array_add(chart->groups, g_strdup(name));
    return adit_chart_add_series(chart, style, chart->groups->len - 1);
}

static void draw_projections(const Sketch *sketch)
{
    AditChart *chart = sketch->chart;
    const double serial =
        adit_trial_measure(sketch->plan, sketch->trials->pdata[0], ADIT_TIME).median;
    const double reach = PROJECTED_REACH * chart->x.high;
    AditAmdahl fit;

    for (guint series = 0; series < sketch->plan->keys->len; series++) {
        if (!adit_plan_fit_amdahl(sketch->plan, series, &fit))
            continue;

        GArray *curve = adit_chart_add_series(chart, ADIT_SERIES_PROJECTION, series);
        for (size_t step = 0; step <= CURVE_STEPS; step++) {
            const double workers = pow(reach, (double)step / CURVE_STEPS);
            const double speedup = serial / (fit.serial + fit.parallel / workers);
            adit_points_add(curve, workers, speedup, 0);
            chart->y.high = fmax(chart->y.high, speedup);
        }
        chart->x.high = reach;
    }
    if (chart->x.high == reach)
        add_named(chart, ADIT_SERIES_PROJECTION, _("Amdahl's projection"));
}

static void draw_ideal(const Sketch *sketch, double most_workers)
{
    AditChart *chart = sketch->chart;
    GArray *line = add_named(chart, ADIT_SERIES_GUIDE, _("Ideal"));

    if (sketch->measure == ADIT_SPEEDUP && sketch->plan->axis == ADIT_OVER_WORKERS) {
        const double end = fmin(chart->x.high, fmax(chart->y.high, most_workers));
        adit_points_add(line, 1, 1, 0);
        adit_points_add(line, end, end, 0);
    } else {
        const double level = sketch->measure == ADIT_SPEEDUP ? most_workers : 1;
        adit_points_add(line, chart->x.low, level, 0);
        adit_points_add(line, chart->x.high, level, 0);
    }
    chart->y.high = fmax(chart->y.high, g_array_index(line, AditPoint, 1).y);
}

/* The serial setting comes last, so that no other hides it. */
static void draw_series(const Sketch *sketch)
{
    GArray *rings = NULL;

    for (guint series = sketch->plan->keys->len; series-- > 0;) {
        GArray *ends = adit_chart_add_series(sketch->chart, ADIT_SERIES_SPREAD, series);
        GArray *line = adit_chart_add_series(sketch->chart, ADIT_SERIES_TRACK, series);

        for (guint i = 0; i < sketch->trials->len; i++) {
            const AditTrial *trial = sketch->trials->pdata[i];
            const AditTrial *serial = adit_plan_get(sketch->plan, trial->baseline);
            const AditSpread spread = adit_trial_measure(sketch->plan, trial, sketch->measure);
            const double x = get_x(sketch, trial);

            if (trial->series != series)
                continue;
            if (line->len == 0 && x > get_x(sketch, serial) &&
                (trial->ranks <= 1 || sketch->plan->is_weak))
                adit_points_add(
                    line, 1, adit_trial_measure(sketch->plan, serial, sketch->measure).median, 0);
            adit_points_add(line, x, spread.median, 0);
            adit_points_add(ends, x, spread.least, 0);
            adit_points_add(ends, x, spread.most, 0);
            if (trial->is_crowded && !rings)
                rings = add_named(sketch->chart, ADIT_SERIES_RINGS, _("More workers than cores"));
            if (trial->is_crowded)
                adit_points_add(rings, x, spread.median, 0);
        }
    }
}

static void draw_lines(const Sketch *sketch)
{
    AditChart *chart = sketch->chart;
    double most_workers = 1;

    chart->legend = g_strdup(_("Series"));
    chart->groups = g_ptr_array_copy(sketch->plan->labels, (GCopyFunc)(GCallback)g_strdup, NULL);
    chart->x.is_whole = TRUE;
    chart->y.high = 0;
    for (guint i = 0; i < sketch->trials->len; i++) {
        const AditTrial *trial = sketch->trials->pdata[i];
        most_workers = fmax(most_workers, (double)adit_trial_count_workers(trial));
        chart->x.high = fmax(chart->x.high, get_x(sketch, trial));
        chart->y.high =
            fmax(chart->y.high, adit_trial_measure(sketch->plan, trial, sketch->measure).most);
    }
    if (sketch->measure == ADIT_SPEEDUP)
        draw_projections(sketch);
    chart->x.low = sketch->plan->axis == ADIT_OVER_ROWS ? 0 : 1 - 0.04 * chart->x.high;
    chart->x.high *= 1.04;
    if (sketch->measure == ADIT_SPEEDUP || sketch->measure == ADIT_EFFICIENCY)
        draw_ideal(sketch, most_workers);
    chart->y.high *= 1.06;
    draw_series(sketch);
}

void adit_findings_draw(const AditPlan *plan, AditMeasure measure, const char *id,
                        const char *title, const char *unit, AditReport *report)
{
    g_autoptr(GPtrArray) trials = list_measured(plan);
    const char *across = plan->axis == ADIT_OVER_ROWS ? _("Rows")
                         : plan->is_weak              ? _("Workers, each with as many rows")
                                                      : _("Workers (ranks × threads)");
    AditFigure *figure = plan->axis == ADIT_OVER_NAMES
                             ? start_bars(plan, trials, id, title, unit)
                             : adit_figure_new_chart(id, title, across, unit);

    (plan->axis == ADIT_OVER_NAMES ? draw_bars
                                   : draw_lines)(&(Sketch){plan, measure, trials, &figure->chart});
    figure->subtitle =
        g_strdup_printf(_("%s on %s: the median and the range of the repeats"),
                        _(adit_job_get_method(report->job)->label), report->data_name);
    g_ptr_array_add(report->figures, figure);
}

void adit_findings_draw_phases(const AditPlan *plan, AditReport *report)
{
    g_autoptr(GPtrArray) trials = list_measured(plan);
    AditFigure *figure = start_bars(plan, trials, "phases", _("Where the time went"), _("Seconds"));
    g_autofree double *means = g_new0(double, trials->len);
    gboolean is_crowded = FALSE;

    for (AditPhase phase = ADIT_PHASE_START; phase < ADIT_PHASES; phase++) {
        for (guint i = 0; i < trials->len; i++) {
            const AditTrial *trial = trials->pdata[i];
            means[i] = trial->phases[phase] / trial->seconds->len;
            is_crowded |= trial->is_crowded;
        }
        adit_bars_stack(&figure->chart, _(adit_phases[phase].label), means, trials->len);
    }
    figure->subtitle =
        g_strdup(is_crowded ? _("The mean of the repeats; * marks more workers than cores")
                            : _("The mean of the repeats"));
    g_ptr_array_add(report->figures, figure);
}
