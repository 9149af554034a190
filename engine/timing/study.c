/* Times each setting of a scaling study. */
#include "engine/timing/study.h"

#include "engine/base/error.h"
#include "engine/report/guides.h"
#include "engine/report/views.h"
#include "engine/run/run.h"
#include "engine/timing/findings.h"
#include "engine/timing/variants.h"

#include <math.h>

enum { MOST_LISTED = 32 };

#define CLOSE_ENOUGH 1e-3

static const AditParameter parameters[] = {
    {.key = "over",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "threads",
     .choices = (const AditChoice[]){{"threads", N_("Threads")},
                                     {"ranks", N_("Ranks")},
                                     {"both", N_("Threads and ranks")},
                                     {"devices", N_("Devices")},
                                     {"strategies", N_("Discriminant strategies")},
                                     {"rows", N_("Rows")},
                                     {"weak", N_("Rows with workers (weak)")},
                                     {"parallella", N_("Parallella variants")},
                                     {0}},
     .label = N_("Vary"),
     .help = N_("What changes between the runs: threads, ranks, or both and their hybrid (strong "
                "scaling); this computer's devices; the strategies of discriminant analysis; the "
                "rows; the rows in step with the workers (weak scaling); or the layouts and "
                "messages of a Parallella.")},
    {.key = "counts",
     .type = ADIT_PARAMETER_NUMBERS,
     .label = N_("Workers"),
     .help = N_("The numbers of threads or ranks to try, such as 1,2,4,8. Unless given, they "
                "double up to the number of cores.")},
    {.key = "sizes",
     .type = ADIT_PARAMETER_NUMBERS,
     .label = N_("Sizes"),
     .help = N_("The numbers of rows to try, spread evenly over the table. Unless given, an "
                "eighth, a quarter, a half and all.")},
    {.key = "repeats",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "3",
     .minimum = 1,
     .maximum = 100,
     .label = N_("Repeats"),
     .help =
         N_("How often each setting is timed. The median counts, and the rest shows the spread.")},
    {.key = "warm-ups",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "1",
     .maximum = 10,
     .label = N_("Warm-ups"),
     .help = N_("How often each setting runs before it is timed.")},
    {0},
};

static const char *explain_unused(const AditJob *study, const char *key)
{
    if (g_str_equal(key, "sizes") && !adit_job_is(study, "over", "rows"))
        return _("Only a study over rows has sizes.");
    if (g_str_equal(key, "counts") &&
        (adit_job_is(study, "over", "rows") || adit_job_is(study, "over", "devices") ||
         adit_job_is(study, "over", "parallella")))
        return _("This study does not vary the workers.");
    if (g_str_equal(key, "warm-ups") && adit_job_is(study, "over", "parallella"))
        return _("A Parallella's cores have no caches to warm.");
    return NULL;
}

static gboolean check_list(const AditJob *study, const char *key, double most, GError **error)
{
    g_autofree char *text = explain_unused(study, key) ? NULL : adit_job_print(study, key);
    g_autoptr(GArray) listed = text ? adit_list_parse(text, FALSE, NULL) : NULL;
    gboolean is_valid = !listed || (listed->len > 0 && listed->len <= MOST_LISTED);

    for (guint i = 0; listed && i < listed->len; i++) {
        const double number = g_array_index(listed, AditListed, i).number;
        is_valid &= number >= 1 && number <= most && number == floor(number);
    }
    return is_valid || adit_fail(error, ADIT_ERROR_USAGE,
                                 _("%s (--%s) takes up to %d whole numbers from 1 to %s."),
                                 _(adit_job_find_parameter(study, key)->label), key, MOST_LISTED,
                                 adit_format_count((guint64)most, ADIT_TEXT));
}

static gboolean check(const AditJob *study, GError **error)
{
    return check_list(study, "counts", ADIT_MOST_RANKS, error) &&
           check_list(study, "sizes", G_MAXUINT32, error);
}

const AditMethod adit_study_method = {
    .id = "scaling",
    .label = N_("Scaling study"),
    .help = N_("Times a method over threads, ranks, devices, strategies or sizes, and recommends a "
               "setting."),
    .guides = adit_study_guides,
    .is_form = TRUE,
    .parameters = parameters,
    .examples =
        (const AditExample[]){{N_("Compare OpenMP, MPI and both together, and save the charts"),
                               "som shuttle.tsv --over both --out charts"},
                              {0}},
    .check = check,
    .explain_unused = explain_unused,
};

/* The first result on some number of rows. */
typedef struct {
    char *checksum;
    GArray *summary;
} Reference;

static void free_reference(void *data)
{
    g_autofree Reference *reference = data;

    g_free(reference->checksum);
    g_array_unref(reference->summary);
}

typedef struct {
    const AditDataset *dataset;
    AditDataset *part; /* the rows that were last asked for */
    GHashTable *references;
    AditMonitor *own; /* of the runs, whose progress and live figures nobody watches */
    AditReport *report;
} Bench;

static const AditDataset *take_rows(Bench *bench, size_t count)
{
    const AditTable *table = bench->dataset->table;
    const size_t rows = adit_table_get_rows(table);

    if (count == rows)
        return bench->dataset;
    if (bench->part && adit_table_get_rows(bench->part->table) == count)
        return bench->part;
    g_clear_pointer(&bench->part, adit_dataset_unref);
    bench->part = adit_dataset_thin_out(bench->dataset, count);
    return bench->part;
}

static void find_difference(AditTrial *trial, const GArray *summary, const GArray *other)
{
    for (guint i = 0; i < MIN(summary->len, other->len); i++) {
        const AditSummaryItem *item = &g_array_index(summary, AditSummaryItem, i);
        const double expected = g_array_index(other, AditSummaryItem, i).number;
        const double difference =
            fabs(item->number - expected) / fmax(fabs(item->number), fabs(expected));

        if (!adit_summary_is_speed(item) && difference > trial->difference) {
            trial->difference = difference;
            trial->differing = item->label ? _(item->label) : item->key;
        }
    }
}

/* Of the model or, for a method that saves none, of the tables. */
static char *take_checksum(const AditReport *result)
{
    g_autofree char *model = adit_report_to_model_json(result);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

    g_checksum_update(checksum, (const guchar *)(model ? model : ""), -1);
    for (guint i = 0; !model && i < result->tables->len; i++) {
        g_autofree char *text =
            adit_table_to_tsv(g_array_index(result->tables, AditReportTable, i).table);
        g_checksum_update(checksum, (const guchar *)text, -1);
    }
    return g_strdup(g_checksum_get_string(checksum));
}

static void compare(Bench *bench, AditTrial *trial, const AditReport *result)
{
    g_autofree char *checksum = take_checksum(result);
    const Reference *first = g_hash_table_lookup(bench->references, GSIZE_TO_POINTER(trial->rows));

    if (!first) {
        const Reference reference = {g_steal_pointer(&checksum), g_array_ref(result->summary)};
        g_hash_table_insert(bench->references, GSIZE_TO_POINTER(trial->rows),
                            g_memdup2(&reference, sizeof reference));
        return;
    }
    find_difference(trial, result->summary, first->summary);
    if (!g_str_equal(checksum, first->checksum) || trial->difference > 0)
        trial->agreement = trial->difference <= CLOSE_ENOUGH ? ADIT_CLOSE : ADIT_DIFFERENT;
}

static gboolean run_trial(Bench *bench, AditTrial *trial, gboolean is_timed, GError **error)
{
    g_autoptr(AditJob) job = adit_job_dup(trial->job);

    adit_job_set_number(job, "checkpoint", 0);

    g_autoptr(AditReport) result = adit_run(take_rows(bench, trial->rows), job, bench->own, error);
    if (!result || !is_timed)
        return result != NULL;

    g_array_append_vals(trial->seconds, &(double){fmax(adit_report_get_run_seconds(result), 1e-6)},
                        1);
    result->seconds[ADIT_PHASE_PREPARATION] = 0; /* the steps were taken before the study */
    for (AditPhase phase = ADIT_PHASE_START; phase < ADIT_PHASES; phase++)
        trial->phases[phase] += adit_report_get_seconds(result, phase);
    for (guint i = 0; i < result->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(result->summary, AditSummaryItem, i);
        if (adit_summary_is_speed(item)) {
            g_array_append_val(trial->speeds, item->number);
            trial->speed_label = item->label;
        }
    }
    compare(bench, trial, result);
    return TRUE;
}

/* Every setting has its turn before any repeats, so that a machine's drift touches all alike. A
 * setting that fails is left out, and the first failure stays in `error`. */
static void run_rounds(Bench *bench, const AditPlan *plan, const AditJob *study,
                       AditMonitor *monitor, GError **error)
{
    const size_t repeats = adit_job_get_size(study, "repeats");
    const size_t warm_ups = adit_job_get_size(study, "warm-ups");
    size_t done = 0;

    adit_monitor_begin(monitor, N_("Run"), plan->trials->len * (repeats + warm_ups));
    for (size_t turn = 0; turn < repeats * plan->trials->len; turn++) {
        AditTrial *trial = adit_plan_get(plan, (guint)(turn % plan->trials->len));
        g_autoptr(GError) failure = NULL;

        trial->has_failed |= adit_plan_get(plan, trial->baseline)->has_failed;
        for (size_t left = turn < plan->trials->len ? warm_ups + 1 : 1; left > 0; left--) {
            if (!trial->has_failed && !failure)
                run_trial(bench, trial, left == 1, &failure);
            adit_monitor_advance(monitor, (double)++done);
        }
        if (!failure)
            continue;
        if (!*error)
            *error = g_error_copy(failure);
        if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
            adit_report_warn(bench->report,
                             _("The study was stopped. It shows what had been measured by then."));
            return;
        }

        g_autofree char *name = adit_trial_describe(plan, trial);
        adit_report_warn(bench->report, _("“%s” has failed: %s"), name, failure->message);
        trial->has_failed = TRUE;
    }
}

static void warn_of_places_left(const AditPlan *plan, const AditJob *job, AditReport *report)
{
    gboolean has_device = FALSE;
    gboolean has_ranks = FALSE;

    for (guint i = 0; i < plan->trials->len; i++) {
        has_device |= adit_job_is(adit_plan_get(plan, i)->job, "device", "opencl");
        has_ranks |= adit_plan_get(plan, i)->ranks > 0;
    }
    if (adit_job_is(job, "device", "opencl") && !has_device)
        adit_report_warn(report, _("This study has not used the job's OpenCL device. One over "
                                   "devices, ranks or rows does."));
    if (adit_job_is_on_cluster(job) && !has_ranks)
        adit_report_warn(report,
                         _("This study has run on this computer, without the job's ranks."));
}

static void pass_on_cancel(GCancellable *cancellable, void *monitor)
{
    adit_monitor_cancel(monitor);
}

AditReport *adit_study_run(const AditDataset *dataset, const AditJob *job, const AditJob *study,
                           AditMonitor *monitor, GError **error)
{
    const AditMethod *method = adit_job_get_method(job);
    const size_t rows = adit_table_get_rows(dataset->table);
    g_auto(AditPlan) plan = {0};

    if (!method->learns) {
        adit_fail(error, ADIT_ERROR_USAGE,
                  _("A scaling study takes a method that learns, such as the map or k-means."));
        return NULL;
    }
    if (!adit_job_check(job, error) || !adit_job_check(study, error))
        return NULL;
    if (adit_job_is(study, "over", "parallella"))
        return adit_variants_compare(dataset, job, study, monitor, error);
    if (adit_job_is_on_board(job)) {
        adit_fail(error, ADIT_ERROR_USAGE,
                  _("On a Parallella, a study varies its variants (--over parallella). The others "
                    "run on this computer or on ranks."));
        return NULL;
    }
    if (!adit_plan_make(&plan, job, rows, study, monitor, error))
        return NULL;

    g_autoptr(AditReport) report = adit_report_new(dataset, job);
    g_autoptr(AditMonitor) own = adit_monitor_new();
    g_autoptr(GHashTable) references = g_hash_table_new_full(NULL, NULL, NULL, free_reference);
    g_autoptr(GError) failure = NULL;
    GCancellable *cancellable = adit_monitor_get_cancellable(monitor);
    const gulong handler =
        g_cancellable_connect(cancellable, G_CALLBACK(pass_on_cancel), own, NULL);
    Bench bench = {dataset, NULL, references, own, report};
    const double started = adit_now();

    warn_of_places_left(&plan, job, report);
    adit_monitor_finish_by_cancelling(monitor);
    run_rounds(&bench, &plan, study, monitor, &failure);
    g_cancellable_disconnect(cancellable, handler);
    g_clear_pointer(&bench.part, adit_dataset_unref);
    if (g_hash_table_size(references) == 0) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    report->fit_seconds = adit_now() - started;
    adit_findings_report(&plan, study, rows, report);
    return g_steal_pointer(&report);
}
