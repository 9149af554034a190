/* Chooses the settings that a scaling study times. */
#include "engine/base/error.h"
#include "engine/hosts/probe.h"
#include "engine/hosts/profiles.h"
#include "engine/timing/trial.h"
#include "engine/worker/remote.h"

#include <math.h>

enum { FEWEST_FOR_HYBRID = 4, DEFAULT_SIZES = 4 };

typedef struct {
    AditPlan *plan;
    AditJob *job;       /* with its automatic values pinned */
    AditJob *profile;   /* or NULL for a job without ranks */
    gboolean has_hosts; /* then even one thread runs there, as a rank, so that like meets like */
    GArray *cores;      /* of size_t, for each host */
    size_t all_cores;
    size_t rows;
    GArray *counts; /* of size_t, rising from 1 */
    guint baseline;
} Planner;

static void clear_planner(Planner *planner)
{
    g_clear_pointer(&planner->job, adit_job_free);
    g_clear_pointer(&planner->profile, adit_job_free);
    g_clear_pointer(&planner->cores, g_array_unref);
    g_clear_pointer(&planner->counts, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Planner, clear_planner)

static void clear_trial(void *data)
{
    AditTrial *trial = data;

    adit_job_free(trial->job);
    g_array_unref(trial->seconds);
    g_array_unref(trial->speeds);
}

void adit_plan_clear(AditPlan *plan)
{
    g_clear_pointer(&plan->keys, g_ptr_array_unref);
    g_clear_pointer(&plan->labels, g_ptr_array_unref);
    g_clear_pointer(&plan->trials, g_array_unref);
}

static size_t get_size(const GArray *sizes, size_t index)
{
    return g_array_index(sizes, size_t, index);
}

static gboolean is_crowded(const Planner *planner, size_t ranks, size_t threads)
{
    for (size_t host = 0; host < planner->cores->len; host++) {
        if (adit_ranks_on_host(MAX(ranks, 1), planner->cores->len, host) * threads >
            get_size(planner->cores, host))
            return TRUE;
    }
    return FALSE;
}

/* Returns the setting's job. */
static AditJob *add(Planner *planner, AditChoice series, size_t ranks, size_t threads, size_t rows)
{
    AditPlan *plan = planner->plan;
    AditJob *job = adit_job_dup(planner->job);
    guint place = plan->keys->len;

    if (!g_ptr_array_find_with_equal_func(plan->keys, series.key, g_str_equal, &place)) {
        g_ptr_array_add(plan->keys, g_strdup(series.key));
        g_ptr_array_add(plan->labels, g_strdup(series.label));
    }
    ranks = planner->has_hosts ? MAX(ranks, 1) : ranks;
    adit_job_set_number(job, "threads", (double)threads);
    if (ranks > 0)
        adit_job_set_number(job, "ranks", (double)ranks);
    for (const char *const *key = (const char *[]){"ranks", "hosts", "profile", NULL};
         ranks == 0 && *key; key++)
        adit_job_set(job, *key, NULL, NULL);

    const AditTrial trial = {job,
                             place,
                             ranks,
                             threads,
                             rows,
                             planner->baseline,
                             is_crowded(planner, ranks, threads),
                             g_array_new(FALSE, FALSE, sizeof(double)),
                             g_array_new(FALSE, FALSE, sizeof(double))};
    g_array_append_val(plan->trials, trial);
    return job;
}

static gboolean has_device(const Planner *planner)
{
    return adit_job_is(planner->job, "device", "opencl");
}

static void leave_device(AditJob *job)
{
    adit_job_set(job, "device", NULL, NULL);
    adit_job_set(job, "opencl", NULL, NULL);
}

/* Those that follow are measured against it. */
static AditJob *add_serial(Planner *planner, size_t rows)
{
    planner->baseline = planner->plan->trials->len;

    AditJob *job = add(planner, (AditChoice){"serial", _("Serial")}, 0, 1, rows);
    leave_device(job);
    return job;
}

#define OPENMP ((AditChoice){"openmp", _("OpenMP")})
#define MPI ((AditChoice){"mpi", _("MPI")})
#define HYBRID ((AditChoice){"hybrid", _("Hybrid")})

static void plan_threads(Planner *planner, AditChoice series)
{
    /* Threads stay on one host, so the other hosts' cores are not for them. */
    const size_t most =
        planner->cores->len > 1 ? 2 * get_size(planner->cores, 0) : ADIT_MOST_THREADS;

    for (guint i = 1; i < planner->counts->len && get_size(planner->counts, i) <= most; i++)
        add(planner, series, 0, get_size(planner->counts, i), planner->rows);
}

static void plan_ranks(Planner *planner)
{
    for (guint i = 0; i < planner->counts->len; i++)
        add(planner, has_device(planner) ? (AditChoice){"mpi-opencl", _("MPI with OpenCL")} : MPI,
            get_size(planner->counts, i), 1, planner->rows);
}

/* On the fewest ranks, but two or more, whose threads fit a host. */
static void plan_hybrid(Planner *planner)
{
    const size_t cores = MAX(get_size(planner->cores, 0), 2);

    for (guint i = 0; i < planner->counts->len; i++) {
        const size_t workers = get_size(planner->counts, i);
        size_t ranks = 2;

        while (2 * ranks <= workers && (workers % ranks != 0 || workers / ranks > cores))
            ranks++;
        if (2 * ranks <= workers)
            add(planner, HYBRID, ranks, workers / ranks, planner->rows);
    }
}

static gboolean plan_strategies(Planner *planner, GError **error)
{
    const AditParameter *parameter = adit_job_find_parameter(planner->job, "strategy");

    if (!parameter)
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("Only discriminant analysis has strategies to compare."));
    adit_job_set(add_serial(planner, planner->rows), "strategy", "single", NULL);
    for (const AditChoice *choice = parameter->choices; choice->key; choice++) {
        adit_job_set(planner->job, "strategy", choice->key, NULL);
        if (!adit_job_explain_unused(planner->job, "threads"))
            plan_threads(planner, (AditChoice){choice->key, _(choice->label)});
    }
    return TRUE;
}

static gboolean plan_devices(Planner *planner, AditMonitor *monitor, GError **error)
{
    if (adit_job_explain_no_device(planner->job))
        return adit_fail(error, ADIT_ERROR_USAGE, "%s", adit_job_explain_no_device(planner->job));

    g_autoptr(GArray) devices = adit_remote_list_devices(monitor, error);
    if (!devices || devices->len == 0)
        return devices && adit_fail(error, ADIT_ERROR_DEVICE, "%s", adit_devices_explain_none());
    planner->plan->axis = ADIT_OVER_NAMES;
    add_serial(planner, planner->rows);
    if (planner->all_cores > 1)
        add(planner, OPENMP, 0, planner->all_cores, planner->rows);
    for (guint i = 0; i < devices->len; i++) {
        g_autofree char *key = g_strdup_printf("opencl-%u", i + 1);
        AditJob *job =
            add(planner, (AditChoice){key, g_array_index(devices, AditDeviceInfo, i).name}, 0,
                planner->all_cores, planner->rows);

        adit_job_set(job, "device", "opencl", NULL);
        adit_job_set_number(job, "opencl", i + 1);
    }
    return TRUE;
}

static int compare_sizes(const void *one, const void *other)
{
    return (*(const size_t *)one > *(const size_t *)other) -
           (*(const size_t *)one < *(const size_t *)other);
}

static void insert_size(GArray *sizes, size_t size)
{
    if (g_array_binary_search(sizes, &size, compare_sizes, NULL))
        return;
    g_array_append_val(sizes, size);
    g_array_sort(sizes, compare_sizes);
}

/* Rising, and each once. */
static GArray *list_sizes(const AditJob *study, const char *key)
{
    g_autofree char *text = adit_job_print(study, key);
    g_autoptr(GArray) listed = text ? adit_list_parse(text, FALSE, NULL) : NULL;
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(size_t));

    for (guint i = 0; listed && i < listed->len; i++)
        insert_size(sizes, (size_t)g_array_index(listed, AditListed, i).number);
    return sizes;
}

/* Serial, and the job as it is set. */
static gboolean plan_rows(Planner *planner, const AditJob *study, GError **error)
{
    g_autoptr(GArray) sizes = list_sizes(study, "sizes");
    const AditJob *place = planner->profile ? planner->profile : planner->job;
    const size_t ranks = planner->profile ? adit_job_get_size(place, "ranks") : 0;
    const size_t shared =
        get_size(planner->cores, 0) / adit_ranks_on_host(MAX(ranks, 1), planner->cores->len, 0);
    const size_t threads =
        adit_job_is_set(place, "threads") ? adit_job_get_size(place, "threads") : MAX(shared, 1);
    const AditChoice series = has_device(planner) ? (AditChoice){"opencl", _("OpenCL")}
                              : ranks == 0        ? OPENMP
                              : threads == 1      ? MPI
                                                  : HYBRID;

    for (size_t i = 0; !adit_job_is_set(study, "sizes") && i < DEFAULT_SIZES; i++)
        insert_size(sizes, MAX(planner->rows >> i, 1));
    if (get_size(sizes, sizes->len - 1) > planner->rows)
        return adit_fail(
            error, ADIT_ERROR_USAGE,
            _("The table has only %s rows. Choose sizes up to that, or generate a larger one."),
            adit_format_count(planner->rows, ADIT_TEXT));
    planner->plan->axis = ADIT_OVER_ROWS;
    for (guint i = 0; i < sizes->len; i++) {
        add_serial(planner, get_size(sizes, i));
        if (ranks > 0 || has_device(planner) ||
            (threads > 1 && !adit_job_explain_unused(planner->job, "threads")))
            add(planner, series, ranks, threads, get_size(sizes, i));
    }
    return TRUE;
}

static void plan_weak(Planner *planner)
{
    const size_t most = get_size(planner->counts, planner->counts->len - 1);

    planner->plan->is_weak = TRUE;
    add_serial(planner, MAX(planner->rows / most, 1));
    for (guint i = 1; i < planner->counts->len; i++) {
        const size_t workers = get_size(planner->counts, i);
        add(planner, planner->profile ? MPI : OPENMP, planner->profile ? workers : 0,
            planner->profile ? 1 : workers, MAX(planner->rows * workers / most, 1));
    }
}

static gboolean find_cores(Planner *planner, AditMonitor *monitor, GError **error)
{
    planner->cores = g_array_new(FALSE, FALSE, sizeof(size_t));
    planner->has_hosts = planner->profile && adit_job_is_set(planner->profile, "hosts");
    if (!planner->has_hosts) {
        planner->all_cores = adit_choose_threads(0);
        g_array_append_val(planner->cores, planner->all_cores);
        return TRUE;
    }

    g_autoptr(AditProbe) probe = adit_probe_run(planner->profile, monitor, error);
    if (!probe || !adit_probe_check(probe, error))
        return FALSE;
    for (guint i = 0; i < probe->hosts->len; i++) {
        const AditHostInfo *host = &g_array_index(probe->hosts, AditHostInfo, i);
        g_array_append_vals(planner->cores, &(size_t){host->cores}, 1);
        planner->all_cores += host->cores;
    }
    return TRUE;
}

static void list_counts(Planner *planner, const AditJob *study)
{
    const size_t most =
        CLAMP(planner->all_cores, adit_job_is(study, "over", "both") ? FEWEST_FOR_HYBRID : 2,
              ADIT_MOST_RANKS);

    planner->counts = list_sizes(study, "counts");
    insert_size(planner->counts, 1);
    for (size_t count = 2; !adit_job_is_set(study, "counts") && count < 2 * most; count *= 2)
        insert_size(planner->counts, MIN(count, most));
}

/* So that fewer rows do not get a smaller model. */
static void pin_automatic_values(AditJob *job, size_t rows)
{
    const AditMethod *method = adit_job_get_method(job);

    for (const AditParameter *parameter = method->parameters; method->suggest && parameter->key;
         parameter++) {
        if (adit_parameter_allows_automatic(parameter) &&
            parameter->type == ADIT_PARAMETER_INTEGER && !adit_job_is_set(job, parameter->key) &&
            !adit_job_explain_unused(job, parameter->key) &&
            !isnan(method->suggest(job, parameter->key, rows)))
            adit_job_set_number(job, parameter->key, method->suggest(job, parameter->key, rows));
    }
}

static gboolean plan_workers(Planner *planner, const AditJob *study, GError **error)
{
    const char *why_serial = adit_job_explain_unused(planner->job, "threads");

    if (why_serial)
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("%s There is nothing to compare on more workers."), why_serial);
    if (adit_job_is(study, "over", "weak")) {
        plan_weak(planner);
        return TRUE;
    }
    add_serial(planner, planner->rows);
    if (!adit_job_is(study, "over", "ranks"))
        plan_threads(planner, OPENMP);
    if (!adit_job_is(study, "over", "threads"))
        plan_ranks(planner);
    if (adit_job_is(study, "over", "both"))
        plan_hybrid(planner);
    return TRUE;
}

gboolean adit_plan_make(AditPlan *plan, const AditJob *job, size_t rows, const AditJob *study,
                        AditMonitor *monitor, GError **error)
{
    const gboolean stays_here =
        adit_job_is(study, "over", "devices") || adit_job_is(study, "over", "strategies");
    g_auto(Planner) planner = {plan, adit_job_dup(job), .rows = rows};

    *plan = (AditPlan){.keys = g_ptr_array_new_with_free_func(g_free),
                       .labels = g_ptr_array_new_with_free_func(g_free),
                       .trials = g_array_new(FALSE, FALSE, sizeof(AditTrial))};
    g_array_set_clear_func(plan->trials, clear_trial);
    if (!stays_here && adit_job_is_on_cluster(job)) {
        planner.profile = adit_profile_for_job(job, error);
        if (!planner.profile)
            return FALSE;
    }
    if (!find_cores(&planner, monitor, error))
        return FALSE;
    list_counts(&planner, study);
    if (!adit_job_is(study, "over", "ranks") && !adit_job_is(study, "over", "rows"))
        leave_device(planner.job);
    if (adit_job_is(study, "over", "rows") || adit_job_is(study, "over", "weak"))
        pin_automatic_values(planner.job, rows);
    if (adit_job_is(study, "over", "rows"))
        return plan_rows(&planner, study, error);
    if (adit_job_is(study, "over", "devices"))
        return plan_devices(&planner, monitor, error);
    return stays_here ? plan_strategies(&planner, error) : plan_workers(&planner, study, error);
}
