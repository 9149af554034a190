/* What follows from the times of a study's settings. */
#include "engine/timing/trial.h"

#include "engine/base/error.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#define AS_GOOD 1.05

char *adit_trial_describe(const AditPlan *plan, const AditTrial *trial)
{
    const char *label = plan->labels->pdata[trial->series];
    g_autofree char *workers = adit_workers_describe(trial->ranks, trial->threads);
    const gboolean says_all =
        !trial->ranks && (trial->threads == 1 || adit_job_is(trial->job, "device", "opencl"));
    g_autofree char *name =
        says_all ? g_strdup(label) : g_strdup_printf(_("%s, %s"), label, workers);

    if (plan->axis != ADIT_OVER_ROWS && !plan->is_weak)
        return g_steal_pointer(&name);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s, %s row", "%s, %s rows", trial->rows),
                           name, adit_format_count(trial->rows, ADIT_TEXT));
}

static AditSpread find_spread(const GArray *values)
{
    g_autofree double *copy = g_memdup2(values->data, values->len * sizeof(double));

    return (AditSpread){gsl_stats_median(copy, 1, values->len), gsl_stats_min(copy, 1, values->len),
                        gsl_stats_max(copy, 1, values->len)};
}

AditSpread adit_trial_measure(const AditPlan *plan, const AditTrial *trial, AditMeasure measure)
{
    const AditTrial *baseline = adit_plan_get(plan, trial->baseline);
    const AditSpread time = find_spread(trial->seconds);
    double work = (double)trial->rows;

    if (measure == ADIT_TIME)
        return time;
    if (measure == ADIT_THROUGHPUT && trial->speeds->len > 0)
        return find_spread(trial->speeds);
    if (measure != ADIT_THROUGHPUT)
        work *= find_spread(baseline->seconds).median / (double)baseline->rows;
    if (measure == ADIT_EFFICIENCY)
        work /= (double)adit_trial_count_workers(trial);
    return (AditSpread){work / time.median, work / time.most, work / time.least};
}

gboolean adit_plan_fit_amdahl(const AditPlan *plan, size_t series, AditAmdahl *fit)
{
    g_autofree double *shares = g_new(double, plan->trials->len + 1);
    g_autofree double *times = g_new(double, plan->trials->len + 1);
    double unused[4];

    *fit = (AditAmdahl){0};
    for (guint i = 0; plan->axis == ADIT_OVER_WORKERS && !plan->is_weak && i < plan->trials->len;
         i++) {
        const AditTrial *trial = adit_plan_get(plan, i);
        if (trial->series != series || trial->is_crowded || trial->seconds->len == 0)
            continue;

        /* Threads have no setting of their own for one worker: that is the serial one. */
        if (fit->points == 0 && trial->ranks <= 1 && trial->threads > 1) {
            shares[0] = 1;
            times[fit->points++] =
                find_spread(adit_plan_get(plan, trial->baseline)->seconds).median;
        }
        shares[fit->points] = 1 / (double)adit_trial_count_workers(trial);
        times[fit->points++] = find_spread(trial->seconds).median;
    }
    if (fit->points < 2)
        return FALSE;
    gsl_fit_linear(shares, 1, times, 1, fit->points, &fit->serial, &fit->parallel, unused,
                   unused + 1, unused + 2, unused + 3);
    if (fit->parallel < 0)
        *fit = (AditAmdahl){gsl_stats_mean(times, 1, fit->points), 0, fit->points};
    if (fit->serial < 0) {
        fit->serial = 0;
        gsl_fit_mul(shares, 1, times, 1, fit->points, &fit->parallel, unused, unused + 1);
    }
    return TRUE;
}

static gboolean can_recommend(const AditTrial *trial, size_t rows)
{
    return trial->seconds->len > 0 && trial->rows == rows && !trial->is_crowded &&
           !trial->has_failed;
}

const AditTrial *adit_plan_recommend(const AditPlan *plan, size_t rows)
{
    const AditTrial *best = NULL;
    double least = INFINITY;

    for (guint i = 0; !plan->is_weak && i < plan->trials->len; i++) {
        const AditTrial *trial = adit_plan_get(plan, i);
        if (can_recommend(trial, rows) && find_spread(trial->seconds).median < least) {
            least = find_spread(trial->seconds).median;
            best = trial;
        }
    }
    for (guint i = 0; best && i < plan->trials->len; i++) {
        const AditTrial *trial = adit_plan_get(plan, i);
        if (can_recommend(trial, rows) && find_spread(trial->seconds).median <= AS_GOOD * least &&
            adit_trial_count_workers(trial) < adit_trial_count_workers(best))
            best = trial;
    }
    return best;
}
