/* Where the time of one run has gone, as tables and figures. */
#include "engine/timing/breakdown.h"

#include "engine/base/error.h"
#include "engine/run/job.h"

#include <math.h>

AditFigure *adit_figure_new_bars(const char *id, const char *title, const char *x_label,
                                 const char *y_label)
{
    AditFigure *figure = adit_figure_new_chart(id, title, x_label, y_label);

    figure->chart.x.high = 1e-6;
    figure->chart.y.names = g_ptr_array_new_with_free_func(g_free);
    return figure;
}

void adit_bars_stack(AditChart *chart, const char *name, const double *lengths, size_t count)
{
    const guint part = chart->series->len;
    GArray *points = adit_chart_add_series(chart, ADIT_SERIES_STACK, part);

    if (name && !chart->groups) {
        chart->legend = g_strdup(_("Phase"));
        chart->groups = g_ptr_array_new_with_free_func(g_free);
    }
    if (name)
        g_ptr_array_add(chart->groups, g_strdup(name));
    chart->y.low = (double)count - 0.5;
    chart->y.high = -0.5;
    for (guint i = 0; i < count; i++) {
        adit_points_add(points, lengths[i], i, 0);
        chart->x.high =
            fmax(chart->x.high, 1.05 * (adit_chart_get_start(chart, part, i) + lengths[i]));
    }
}

static void add_phases(AditReport *report)
{
    AditFigure *figure =
        adit_figure_new_bars("phases", _("Where the time went"), _("Seconds"), _("Phase"));
    g_autofree char *place = adit_report_describe_place(report);
    AditDraft *draft = adit_draft_new();
    double seconds[ADIT_PHASES] = {0};
    double total = 0;

    for (AditPhase phase = 0; phase < ADIT_PHASES; phase++)
        total += seconds[phase] = adit_report_get_seconds(report, phase);
    for (AditPhase phase = 0; phase < ADIT_PHASES; phase++) {
        g_ptr_array_add(figure->chart.y.names, g_strdup(_(adit_phases[phase].label)));
        adit_draft_word(draft, "phase", _("Phase"), adit_phases[phase].key,
                        _(adit_phases[phase].label));
        adit_draft_number(draft, "seconds", _("Seconds"), seconds[phase]);
        adit_draft_number(draft, "share", ADIT_FOR_SCRIPTS, seconds[phase] / total);
        adit_draft_number(draft, NULL, _("Share (%)"), rint(1000 * seconds[phase] / total) / 10);
        adit_draft_end_row(draft);
    }
    adit_bars_stack(&figure->chart, NULL, seconds, ADIT_PHASES);
    figure->subtitle =
        g_strdup_printf(_("%s in all, on %s"), adit_format_duration(total, ADIT_TEXT), place);
    g_ptr_array_add(report->figures, figure);
    adit_draft_add(draft, report, "phases", N_("Where the time went"), ADIT_TABLE_MAIN);
}

static char *name_worker(const AditReport *report, guint index)
{
    const char *host = g_array_index(report->workers, AditWorkerTime, index).host;

    if (*host)
        return g_strdup_printf(_("Rank %u, %s"), index, host);
    return report->device_name ? g_strdup(_("Device")) : g_strdup_printf(_("Thread %u"), index + 1);
}

static void add_workers(AditReport *report)
{
    const guint count = report->workers->len;
    const gboolean has_ranks = adit_job_is_on_cluster(report->job);
    const char *title = has_ranks ? N_("Time of each rank") : N_("Time of each thread");
    AditFigure *figure = adit_figure_new_bars("workers", _(title), _("Seconds"),
                                              has_ranks ? _("Rank") : _("Thread"));
    g_autofree double *computing = g_new0(double, count);
    g_autofree double *waiting = g_new0(double, count);
    AditDraft *draft = adit_draft_new();
    double most = 0;
    double total = 0;

    for (guint i = 0; i < count; i++) {
        const AditWorkerTime *time = &g_array_index(report->workers, AditWorkerTime, i);

        g_ptr_array_add(figure->chart.y.names, name_worker(report, i));
        total += computing[i] = time->computing;
        waiting[i] = time->waiting;
        most = fmax(most, time->computing);
        adit_draft_number(draft, has_ranks ? "rank" : "thread", has_ranks ? _("Rank") : _("Thread"),
                          has_ranks ? i : i + 1);
        if (has_ranks) {
            adit_draft_text(draft, "host", _("Host"), time->host);
            adit_draft_number(draft, "rows", _("Rows"), (double)time->rows);
        }
        adit_draft_number(draft, "computing", _("Computing (s)"), time->computing);
        adit_draft_number(draft, "waiting", _("Waiting and summing (s)"), time->waiting);
        adit_draft_end_row(draft);
    }
    adit_bars_stack(&figure->chart, _(adit_phases[ADIT_PHASE_COMPUTING].label), computing, count);
    adit_bars_stack(&figure->chart, _(adit_phases[ADIT_PHASE_WAITING].label), waiting, count);
    figure->subtitle =
        count > 1 && total > 0
            ? g_strdup_printf(
                  _("In the fit's passes, the busiest has computed %.0f%% longer than the mean"),
                  100 * (most * count / total - 1))
            : g_strdup(_("In the fit's passes"));
    g_ptr_array_add(report->figures, figure);
    adit_draft_add(draft, report, "workers", title, ADIT_TABLE_MAIN);
}

AditReport *adit_report_add_timing(AditReport *report)
{
    if (report)
        add_phases(report);
    if (report && report->workers->len > 0)
        add_workers(report);
    return report;
}
