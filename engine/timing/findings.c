/* The tables and the verdict of a scaling study. */
#include "engine/timing/findings.h"

#include "engine/base/error.h"
#include "engine/report/draft.h"

#include <math.h>

static void put_setting(AditDraft *draft, const AditPlan *plan, const AditTrial *trial)
{
    g_autofree char *name = adit_trial_describe(plan, trial);

    adit_draft_text(draft, NULL, _("Setting"), name);
    adit_draft_text(draft, "series", ADIT_FOR_SCRIPTS, plan->keys->pdata[trial->series]);
    adit_draft_number(draft, "ranks", ADIT_FOR_SCRIPTS, trial->ranks ? (double)trial->ranks : NAN);
    adit_draft_number(draft, "threads", ADIT_FOR_SCRIPTS, (double)trial->threads);
    adit_draft_number(draft, "workers", ADIT_FOR_SCRIPTS, (double)adit_trial_count_workers(trial));
    adit_draft_number(draft, "rows", ADIT_FOR_SCRIPTS, (double)trial->rows);
}

static void put_crowding(AditDraft *draft, const AditTrial *trial)
{
    adit_draft_word(draft, "oversubscribed", _("Over cores"),
                    trial->is_crowded ? ADIT_YES : ADIT_NO, trial->is_crowded ? _("yes") : _("no"));
}

static void add_overview(const AditPlan *plan, const AditTrial *best, AditReport *report)
{
    static const AditChoice agreements[] = {{"identical", N_("identical")},
                                            {"close", N_("within 0.1%")},
                                            {"different", N_("different")}};
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < plan->trials->len; i++) {
        const AditTrial *trial = adit_plan_get(plan, i);
        if (trial->seconds->len == 0)
            continue;
        put_setting(draft, plan, trial);
        adit_draft_measure(draft, "seconds", _("Seconds"),
                           adit_trial_measure(plan, trial, ADIT_TIME).median);
        adit_draft_measure(draft, "speedup", _("Speed-up"),
                           adit_trial_measure(plan, trial, ADIT_SPEEDUP).median);
        adit_draft_number(draft, "repeats", _("Repeats"), trial->seconds->len);
        put_crowding(draft, trial);
        adit_draft_word(draft, "result", plan->is_weak ? ADIT_FOR_SCRIPTS : _("Result"),
                        plan->is_weak ? NULL : agreements[trial->agreement].key,
                        _(agreements[trial->agreement].label));
        adit_draft_number(draft, "difference", ADIT_FOR_SCRIPTS, trial->difference);
        adit_draft_text(draft, "recommended", ADIT_FOR_SCRIPTS, trial == best ? ADIT_YES : ADIT_NO);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "settings", N_("All settings"), ADIT_TABLE_MAIN);
}

static void add_measure(const AditPlan *plan, AditMeasure measure, AditChoice name,
                        const char *unit, AditReport *report)
{
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < plan->trials->len; i++) {
        const AditTrial *trial = adit_plan_get(plan, i);
        if (trial->seconds->len == 0)
            continue;

        const AditSpread spread = adit_trial_measure(plan, trial, measure);
        put_setting(draft, plan, trial);
        adit_draft_measure(draft, "median", unit, spread.median);
        adit_draft_measure(draft, "least", _("Least"), spread.least);
        adit_draft_measure(draft, "most", _("Most"), spread.most);
        put_crowding(draft, trial);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, name.key, name.label, ADIT_TABLE_EXTRA);
    adit_findings_draw(plan, measure, name.key, _(name.label), unit, report);
}

static void add_phases(const AditPlan *plan, AditReport *report)
{
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < plan->trials->len; i++) {
        const AditTrial *trial = adit_plan_get(plan, i);
        if (trial->seconds->len == 0)
            continue;
        put_setting(draft, plan, trial);
        for (AditPhase phase = ADIT_PHASE_START; phase < ADIT_PHASES; phase++)
            adit_draft_measure(draft, adit_phases[phase].key, _(adit_phases[phase].label),
                               trial->phases[phase] / trial->seconds->len);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "phases", N_("Where the time went"), ADIT_TABLE_EXTRA);
    adit_findings_draw_phases(plan, report);
}

static void add_amdahl(const AditPlan *plan, AditReport *report)
{
    AditDraft *draft = adit_draft_new();
    AditAmdahl fit;

    for (guint series = 0; series < plan->keys->len; series++) {
        if (!adit_plan_fit_amdahl(plan, series, &fit))
            continue;

        const double serial = adit_trial_measure(plan, adit_plan_get(plan, 0), ADIT_TIME).median;
        adit_draft_word(draft, "series", _("Series"), plan->keys->pdata[series],
                        plan->labels->pdata[series]);
        adit_draft_measure(draft, "parallel_fraction", _("Parallel fraction"),
                           fit.parallel / (fit.serial + fit.parallel));
        adit_draft_measure(draft, "projected_limit", _("Projected limit of the speed-up"),
                           fit.serial > 0 ? serial / fit.serial : NAN);
        adit_draft_number(draft, "points", _("Points"), (double)fit.points);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "amdahl", N_("Amdahl's law, a projection"), ADIT_TABLE_MAIN);
}

static char *judge_agreement(const AditPlan *plan, AditReport *report)
{
    const AditTrial *farthest = adit_plan_get(plan, 0);
    AditAgreement worst = ADIT_IDENTICAL;
    size_t count = 0;

    for (guint i = 0; i < plan->trials->len; i++) {
        const AditTrial *trial = adit_plan_get(plan, i);

        worst = MAX(worst, trial->agreement);
        farthest = trial->difference > farthest->difference ? trial : farthest;
        count += trial->seconds->len > 0 ? 1 : 0;
    }
    adit_report_add_number(report, "settings", N_("Settings"), (double)count);
    adit_report_add_number(report, "largest_difference", NULL, farthest->difference);
    if (worst == ADIT_DIFFERENT)
        return g_strdup_printf(_("The results differ between settings, most in “%s”: by %.1f%%."),
                               farthest->differing, 100 * farthest->difference);
    if (count == 1)
        return g_strdup(_("Only one setting was measured, so there was nothing to compare."));
    if (worst == ADIT_CLOSE)
        return g_strdup(_("The results agree within 0.1%, though not bit for bit."));
    if (plan->is_weak)
        return g_strdup(
            _("No two settings had the same rows, so their results were not compared."));
    return g_strdup(plan->axis == ADIT_OVER_ROWS
                        ? _("On the same rows, the results agree bit for bit.")
                        : _("The results agree bit for bit."));
}

static void give_verdict(const AditPlan *plan, const AditTrial *best, AditReport *report)
{
    g_autofree char *agreement = judge_agreement(plan, report);

    if (!best) {
        report->verdict = g_steal_pointer(&agreement);
        return;
    }

    g_autofree char *name = adit_trial_describe(plan, best);
    const double seconds = adit_trial_measure(plan, best, ADIT_TIME).median;
    const double speedup = adit_trial_measure(plan, best, ADIT_SPEEDUP).median;

    report->advice = adit_job_dup(best->job);
    report->verdict =
        best == adit_plan_get(plan, best->baseline)
            ? g_strdup_printf(
                  _("Recommended: %s, which takes %s. Nothing else is clearly faster. %s"), name,
                  adit_format_duration(seconds, ADIT_TEXT), agreement)
            : g_strdup_printf(
                  _("Recommended: %s, which takes %s and is %.2f times as fast as serial. %s"),
                  name, adit_format_duration(seconds, ADIT_TEXT), speedup, agreement);
    adit_report_add_number(report, "recommended_ranks", NULL,
                           best->ranks ? (double)best->ranks : NAN);
    adit_report_add_number(report, "recommended_threads", NULL, (double)best->threads);
    adit_report_add_number(report, "recommended_seconds", N_("Seconds, as recommended"), seconds);
    adit_report_add_number(report, "recommended_speedup", N_("Speed-up"), speedup);
}

void adit_findings_report(const AditPlan *plan, const AditJob *study, size_t rows,
                          AditReport *report)
{
    const AditParameter *over = adit_job_find_parameter(study, "over");
    const AditTrial *best = adit_plan_recommend(plan, rows);
    const char *speed = adit_plan_get(plan, 0)->speed_label;

    for (guint i = 1; !speed && i < plan->trials->len; i++)
        speed = adit_plan_get(plan, i)->speed_label;
    g_free(report->title);
    report->title = g_strdup_printf(
        _("%s · %s"), _(adit_job_get_method(report->job)->label),
        _(over->choices[adit_parameter_find_choice(over, adit_job_get_text(study, "over"))].label));
    give_verdict(plan, best, report);
    add_overview(plan, best, report);
    add_measure(plan, ADIT_SPEEDUP, (AditChoice){"speedup", N_("Speed-up")},
                plan->is_weak ? _("Scaled speed-up") : _("Speed-up"), report);
    add_measure(plan, ADIT_TIME, (AditChoice){"time", N_("Time")}, _("Seconds"), report);
    if (plan->axis != ADIT_OVER_NAMES)
        add_measure(plan, ADIT_EFFICIENCY, (AditChoice){"efficiency", N_("Efficiency")},
                    _("Speed-up per worker"), report);
    add_measure(plan, ADIT_THROUGHPUT, (AditChoice){"throughput", N_("Throughput")},
                speed ? _(speed) : _("Rows per second"), report);
    add_phases(plan, report);
    add_amdahl(plan, report);
}
