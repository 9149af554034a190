/* A study of the paper's four variants of biclustering on a Parallella. */
#include "engine/timing/variants.h"

#include "engine/base/error.h"
#include "engine/run/run.h"
#include "engine/timing/breakdown.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { VARIANTS = 4, FIRST_BATCH = 2, DEFAULT_SAMPLES = 200 };
enum { PAPER_ATOMS = 3, PAPER_SUBJECTS = 56, PAPER_ITERATIONS = 2000 };

/* Laide and McAllister's samples a second. They give the second as 1.8% below the first, and the
 * third as about 20. */
static const struct {
    AditChoice name;
    const char *batch;
    const char *messages;
    double paper;
    const char *paper_text;
} variants[VARIANTS] = {
    {{"distributed-direct", N_("Distributed, direct")}, "1", "direct", 8.31, "8.31"},
    {{"distributed-dma", N_("Distributed, DMA")},
     "1",
     "dma",
     8.31 * (1 - 0.018),
     N_("1.8% below 8.31")},
    {{"batch-direct", N_("Batch, direct")}, "4", "direct", 20, N_("about 20")},
    {{"batch-dma", N_("Batch, DMA")}, "4", "dma", 29.54, "29.54"},
};

typedef struct {
    AditReport *report;
    double speed;      /* measured on a board, or else estimated */
    double difference; /* the largest between its atoms and the processor's */
} Outcome;

static double compare_atoms(const AditReport *report, const AditReport *expected)
{
    const AditTable *one = adit_report_find_table(report, "atoms")->table;
    const AditTable *other = adit_report_find_table(expected, "atoms")->table;
    const size_t columns = adit_table_get_column_count(one);
    double largest = 0;

    for (size_t k = columns - adit_job_get_size(report->job, "atoms"); k < columns; k++) {
        for (size_t row = 0; row < adit_table_get_rows(one); row++)
            largest =
                fmax(largest, fabs(adit_column_get_number(adit_table_get_column(one, k), row) -
                                   adit_column_get_number(adit_table_get_column(other, k), row)));
    }
    return largest;
}

static gboolean is_emulated(const AditReport *report)
{
    return adit_report_get_number(report, "emulated") != 0;
}

/* The counts are the same in every run, so only a board repeats. */
static gboolean run_variant(const AditDataset *dataset, const AditJob *job, size_t repeats,
                            Outcome *outcome, AditMonitor *monitor, GError **error)
{
    g_autofree double *speeds = g_new(double, repeats);

    for (size_t i = 0; i < repeats; i++) {
        g_clear_pointer(&outcome->report, adit_report_unref);
        outcome->report = adit_run(dataset, job, monitor, error);
        if (!outcome->report)
            return FALSE;
        repeats = is_emulated(outcome->report) ? 1 : repeats;
        speeds[i] = adit_report_get_number(outcome->report, is_emulated(outcome->report)
                                                                ? "estimated_samples_per_second"
                                                                : "samples_per_second");
    }
    outcome->speed = gsl_stats_median(speeds, 1, repeats);

    g_autoptr(AditJob) here = adit_job_dup(outcome->report->job);
    adit_job_forget_place(here);

    g_autoptr(AditReport) expected = adit_run(dataset, here, monitor, error);
    outcome->difference = expected ? compare_atoms(outcome->report, expected) : NAN;
    return expected != NULL;
}

static void add_speeds(const Outcome *outcomes, AditReport *report)
{
    const gboolean estimates = is_emulated(outcomes->report);
    AditDraft *draft = adit_draft_new();

    for (size_t i = 0; i < VARIANTS; i++) {
        const double seconds =
            adit_report_get_number(outcomes[i].report, "samples") / outcomes[i].speed;

        adit_draft_word(draft, "variant", _("Variant"), variants[i].name.key,
                        _(variants[i].name.label));
        adit_draft_text(draft, "basis", ADIT_FOR_SCRIPTS, estimates ? "estimate" : "measured");
        adit_draft_measure(draft, "seconds", estimates ? _("Seconds, estimate") : _("Seconds"),
                           seconds);
        adit_draft_measure(draft, "samples_per_second",
                           estimates ? _("Genes/s, estimate") : _("Genes/s, measured"),
                           outcomes[i].speed);
        adit_draft_number(draft, "paper_samples_per_second", ADIT_FOR_SCRIPTS, variants[i].paper);
        adit_draft_text(draft, NULL, _("The paper's"), _(variants[i].paper_text));
        adit_draft_number(draft, "difference", ADIT_FOR_SCRIPTS, outcomes[i].difference);
        adit_draft_number(draft, "paper_atoms", ADIT_FOR_SCRIPTS, PAPER_ATOMS);
        adit_draft_number(draft, "paper_subjects", ADIT_FOR_SCRIPTS, PAPER_SUBJECTS);
        adit_draft_number(draft, "paper_iterations", ADIT_FOR_SCRIPTS, PAPER_ITERATIONS);
        adit_draft_end_row(draft);
    }
    adit_draft_add(
        draft, report, "variants",
        estimates
            ? N_("Estimated speed, and the paper's for 3 atoms, 56 subjects and 2,000 iterations")
            : N_("Measured speed, and the paper's for 3 atoms, 56 subjects and 2,000 iterations"),
        ADIT_TABLE_MAIN);
}

static void add_counts(const Outcome *outcomes, AditReport *report)
{
    const AditChoice counts[] = {{"cores", _("Cores")},
                                 {"messages", _("Messages")},
                                 {"message_bytes", _("Bytes")},
                                 {"shared_messages", _("Off-chip messages")},
                                 {"shared_bytes", _("Off-chip bytes")}};
    AditDraft *draft = adit_draft_new();

    for (size_t i = 0; i < VARIANTS; i++) {
        adit_draft_word(draft, "variant", _("Variant"), variants[i].name.key,
                        _(variants[i].name.label));
        for (size_t k = 0; k < G_N_ELEMENTS(counts); k++)
            adit_draft_number(draft, counts[k].key, counts[k].label,
                              adit_report_get_number(outcomes[i].report, counts[k].key));
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "messages", N_("Messages, as counted"), ADIT_TABLE_MAIN);
}

/* Each variant has two bars, one under the other, and an empty row parts it from the next. */
static void draw_speeds(const Outcome *outcomes, AditReport *report)
{
    const gboolean estimates = is_emulated(outcomes->report);
    AditFigure *figure = adit_figure_new_bars(
        "throughput", estimates ? _("Throughput, an estimate") : _("Throughput"),
        _("Genes per second"), _("Variant"));
    GPtrArray *names = figure->chart.y.names;
    double own[3 * VARIANTS - 1] = {0};
    double paper[G_N_ELEMENTS(own)] = {0};

    for (size_t i = 0; i < VARIANTS; i++) {
        if (i > 0)
            g_ptr_array_add(names, g_strdup(""));
        own[names->len] = outcomes[i].speed;
        g_ptr_array_add(names,
                        g_strdup_printf(_("%s: %s"), _(variants[i].name.label),
                                        adit_format_number(outcomes[i].speed, 3, ADIT_TEXT)));
        paper[names->len] = variants[i].paper;
        g_ptr_array_add(names, g_strdup_printf(_("paper: %s"), _(variants[i].paper_text)));
    }
    adit_bars_stack(&figure->chart, estimates ? _("Adit, estimated") : _("Adit, measured"), own,
                    G_N_ELEMENTS(own));
    adit_bars_stack(&figure->chart, _("The paper's"), paper, G_N_ELEMENTS(paper));
    g_free(figure->chart.legend);
    figure->chart.legend = g_strdup(_("Source"));
    figure->subtitle =
        g_strdup(_("The paper's figures are for 3 atoms, 56 subjects and 2,000 iterations"));
    g_ptr_array_add(report->figures, figure);
}

static void give_verdict(const Outcome *outcomes, AditReport *report)
{
    const double samples = adit_report_get_number(outcomes->report, "samples");
    size_t best = 0;
    double difference = 0;

    for (size_t i = 0; i < VARIANTS; i++) {
        best = outcomes[i].speed > outcomes[best].speed ? i : best;
        difference = fmax(difference, outcomes[i].difference);
    }
    g_free(report->title);
    report->title = g_strdup(outcomes->report->device_name);
    report->verdict = g_strdup_printf(
        is_emulated(outcomes->report)
            ? _("Fastest by the estimate: %s. No board has run: the times come from the chip's "
                "published costs, and leave out its stalls. The atoms are within %s of "
                "those that the processor learns by diffusion.")
            : _("Fastest on the board: %s. The atoms are within %s of those that the processor "
                "learns by diffusion."),
        _(variants[best].name.label), adit_format_number(difference, 2, ADIT_TEXT));
    adit_report_add_number(report, "samples", N_("Genes in each run"), samples);
    adit_report_add_number(report, "emulated", NULL, is_emulated(outcomes->report));
    adit_report_add_number(report, "largest_difference", NULL, difference);
}

static void warn_of_settings_left(const AditJob *job, AditReport *report)
{
    if (!adit_job_is_default(job, "batch"))
        adit_report_warn(report,
                         _("This study has run batches of 1 and 4, in place of the job's."));
    if (!adit_job_is_default(job, "messages"))
        adit_report_warn(report,
                         _("This study has run both kinds of message, not only the job's."));
    if (adit_job_is_on_cluster(job))
        adit_report_warn(report, _("This study has run on the emulator, without the job's ranks."));
    if (adit_job_is(job, "device", "opencl"))
        adit_report_warn(report,
                         _("This study has run on the emulator, without the job's OpenCL device."));
}

static void warn_of_shape(const Outcome *outcomes, AditReport *report)
{
    const AditReport *first = outcomes->report;
    const size_t atoms = adit_job_get_size(first->job, "atoms");
    const size_t subjects = (size_t)adit_report_get_number(first, "subjects");
    const size_t iterations = adit_job_get_size(first->job, "iterations");

    if (atoms != PAPER_ATOMS || subjects != PAPER_SUBJECTS || iterations != PAPER_ITERATIONS)
        adit_report_warn(report,
                         _("The paper's figures do not compare with these. Its atoms, subjects and "
                           "iterations are 3, 56 and 2,000, and this job's are %zu, %s and %s."),
                         atoms, adit_format_count(subjects, ADIT_TEXT),
                         adit_format_count(iterations, ADIT_TEXT));
    if (adit_report_get_number(first, "cores") ==
        adit_report_get_number(outcomes[FIRST_BATCH].report, "cores"))
        adit_report_warn(report,
                         _("The batch layout is no different from the distributed one here: a "
                           "single team of cores takes a batch's genes in turn. A second team has "
                           "room with at most 7 atoms."));
}

static gboolean has_warning(const AditReport *report, const char *warning)
{
    return g_ptr_array_find_with_equal_func(report->warnings, warning, g_str_equal, NULL);
}

/* A layout gives the same result with both kinds of message, and so the same warnings. */
static void pass_on_warnings(const AditReport *run, const AditReport *other, const char *layout,
                             AditReport *report)
{
    for (guint i = 0; i < run->warnings->len; i++) {
        const char *warning = run->warnings->pdata[i];

        if (!has_warning(other, warning))
            adit_report_warn(report, _("%s: %s"), layout, warning);
        else if (!has_warning(report, warning))
            adit_report_warn(report, "%s", warning);
    }
}

static void give_warnings(const Outcome *outcomes, const AditJob *job, AditReport *report)
{
    const AditReport *distributed = outcomes->report;
    const AditReport *batch = outcomes[FIRST_BATCH].report;

    warn_of_settings_left(job, report);
    warn_of_shape(outcomes, report);
    pass_on_warnings(distributed, batch, _("Distributed layout"), report);
    pass_on_warnings(batch, distributed, _("Batch layout"), report);
}

AditJob *adit_variants_place_job(const AditJob *job)
{
    AditJob *placed = adit_job_dup(job);

    if (!adit_job_is_on_board(job)) {
        adit_job_forget_place(placed);
        adit_job_set(placed, "device", "epiphany-emulator", NULL);
    }
    return placed;
}

AditReport *adit_variants_compare(const AditDataset *dataset, const AditJob *job,
                                  const AditJob *study, AditMonitor *monitor, GError **error)
{
    if (adit_job_explain_no_board(job)) {
        adit_fail(error, ADIT_ERROR_USAGE, "%s", adit_job_explain_no_board(job));
        return NULL;
    }

    g_autoptr(AditJob) trial = adit_variants_place_job(job);
    Outcome outcomes[VARIANTS] = {0};
    const double started = adit_now();
    gboolean is_done = TRUE;

    if (!adit_job_is_set(job, "stop-after"))
        adit_job_set_number(trial, "stop-after", DEFAULT_SAMPLES);

    AditReport *report = adit_report_new(dataset, trial);
    for (size_t i = 0; is_done && i < VARIANTS; i++) {
        adit_job_set(trial, "batch", variants[i].batch, NULL);
        adit_job_set(trial, "messages", variants[i].messages, NULL);
        adit_monitor_set_part(monitor, i, VARIANTS);
        is_done = run_variant(dataset, trial, adit_job_get_size(study, "repeats"), &outcomes[i],
                              monitor, error);
    }
    if (is_done) {
        report->fit_seconds = adit_now() - started;
        give_verdict(outcomes, report);
        give_warnings(outcomes, job, report);
        add_speeds(outcomes, report);
        add_counts(outcomes, report);
        draw_speeds(outcomes, report);
    } else {
        g_clear_pointer(&report, adit_report_unref);
    }
    for (size_t i = 0; i < VARIANTS; i++)
        g_clear_pointer(&outcomes[i].report, adit_report_unref);
    return report;
}
