/* Takes a job and a table to a report. */
#include "engine/run/run.h"

#include "engine/base/error.h"
#include "engine/base/path.h"
#include "engine/methods/classifier/classifier.h"
#include "engine/methods/classifier/parts.h"
#include "engine/prepare/carry.h"
#include "engine/prepare/prepare.h"
#include "engine/worker/remote.h"
#include "kernels/cpu/kernels.h"

#include <string.h>

static void report_rows(const AditRun *run)
{
    AditReport *report = run->report;
    const AditSelection *selection = run->selection;
    const size_t used = run->loop->row_count;
    const size_t dropped =
        adit_peers_total(selection->peers,
                         adit_table_get_rows(run->dataset->table) - selection->row_count -
                             selection->held_out - selection->set_apart,
                         NULL);

    adit_report_add_number(report, "inputs", N_("Inputs"), selection->inputs->len);
    adit_report_add_number(report, "rows_used", N_("Rows used"), (double)used);
    adit_report_add_number(report, "rows_dropped", dropped > 0 ? N_("Rows left out") : NULL,
                           (double)dropped);
    if (dropped > 0)
        adit_report_warn(
            report,
            selection->classes && adit_column_get_whole(selection->target).missing == dropped
                ? g_dngettext(GETTEXT_PACKAGE, "%s row is left out because it has no class.",
                              "%s rows are left out because they have no class.", dropped)
                : g_dngettext(GETTEXT_PACKAGE, "%s row is left out because it has a missing value.",
                              "%s rows are left out because they have missing values.", dropped),
            adit_format_count(dropped, ADIT_TEXT));

    if (selection->set_apart > 0)
        adit_report_warn(
            report,
            g_dngettext(GETTEXT_PACKAGE,
                        "The %s row that is set apart for testing takes no part in this run.",
                        "The %s rows that are set apart for testing take no part in this run.",
                        selection->set_apart),
            adit_format_count(selection->set_apart, ADIT_TEXT));

    g_autofree char *names = adit_columns_list_names(selection->passed_over);
    if (selection->passed_over->len > 0)
        adit_report_warn(report,
                         g_dngettext(GETTEXT_PACKAGE,
                                     "Column %s holds categories, and is an input only if it is "
                                     "named as one (--inputs).",
                                     "Columns %s hold categories, and are inputs only if they are "
                                     "named as such (--inputs).",
                                     selection->passed_over->len),
                         names);
}

static void number_outputs(const AditRun *run)
{
    GPtrArray *outputs = run->report->row_outputs;
    const size_t count = adit_column_get_rows(outputs->pdata[0]);
    const gboolean has_all = count == adit_table_get_rows(run->dataset->table);
    double *numbers = g_new(double, count + 1);

    for (size_t i = 0; i < count; i++)
        numbers[i] =
            (double)adit_dataset_number_row(run->dataset, has_all ? i : run->selection->rows[i]);
    g_ptr_array_insert(outputs, 0, adit_column_new_numeric("row", numbers, count));
}

static void time_workers(const AditRun *run)
{
    const AditTeam *team = run->loop->team;
    AditReport *report = run->report;
    AditWorkerTime own = {adit_team_get_seconds(team, ADIT_PHASE_COMPUTING),
                          adit_team_get_seconds(team, ADIT_PHASE_WAITING), run->loop->own_count};

    if (run->loop->device) {
        own.computing = run->loop->device->seconds[ADIT_DEVICE_KERNELS];
        own.waiting = adit_team_get_waited(team);
    }
    if (run->loop->peers || run->loop->device) {
        g_strlcpy(own.host, run->loop->peers ? g_get_host_name() : "", sizeof own.host);
        g_array_append_val(report->workers, own);
        adit_peers_gather_array(run->loop->peers, report->workers);
        return;
    }
    for (size_t thread = 0; thread < adit_team_count_workers(team, SIZE_MAX); thread++) {
        own = adit_team_time_thread(team, thread);
        g_array_append_val(report->workers, own);
    }
}

/* Computing and waiting are means over the workers. */
static void time_fit(const AditRun *run)
{
    const AditDevice *device = run->loop->device;
    AditReport *report = run->report;

    adit_team_enter(run->loop->team, ADIT_PHASE_EVALUATION);
    report->seconds[ADIT_PHASE_UPDATE] = adit_team_get_seconds(run->loop->team, ADIT_PHASE_UPDATE);
    time_workers(run);
    for (guint i = 0; i < report->workers->len; i++) {
        const AditWorkerTime *time = &g_array_index(report->workers, AditWorkerTime, i);
        report->seconds[ADIT_PHASE_COMPUTING] += time->computing / report->workers->len;
        report->seconds[ADIT_PHASE_WAITING] += time->waiting / report->workers->len;
    }
    if (!device)
        return;
    report->device_name = g_strdup(device->name);
    memcpy(report->device_seconds, device->seconds, sizeof device->seconds);
    report->seconds[ADIT_PHASE_START] = device->seconds[ADIT_DEVICE_COMPILING];
    report->seconds[ADIT_PHASE_TRANSFER] = device->seconds[ADIT_DEVICE_TRANSFER];
}

static gboolean run_method(const AditRun *run, GError **error)
{
    const AditMethod *method = adit_job_get_method(run->job);
    void *model = method->fit(run, error);

    if (!model)
        return FALSE;
    time_fit(run);

    const double fitted = adit_now();
    gboolean is_done = (!method->score || method->score(model, run, error)) &&
                       method->report(model, run, error) && adit_team_check(run->loop->team, error);
    method->free_model(model);
    if (is_done && run->report->row_outputs->len > 0 && !method->gives_table)
        number_outputs(run);
    run->report->seconds[ADIT_PHASE_EVALUATION] = adit_now() - fitted;
    return is_done;
}

static gboolean hand_over(const AditDelegate *delegate, const AditRun *run, GError **error)
{
    g_auto(AditOrder) order = {0};

    if (!adit_order_from_run(&order, run, error) ||
        !delegate->run(delegate->data, &order, run->report, adit_team_get_monitor(run->loop->team),
                       error))
        return FALSE;

    const GPtrArray *outputs = run->report->row_outputs;
    const size_t rows =
        outputs->len > 0 ? adit_column_get_rows(outputs->pdata[0]) : run->loop->row_count;
    return rows == run->loop->row_count || rows == adit_table_get_rows(run->dataset->table) ||
           adit_fail(error, ADIT_ERROR_DEVICE,
                     _("adit-worker has sent results for other rows than it was given."));
}

/* Adds what comes from the table's history, of which a worker knows nothing. */
static void complete_report(const AditRun *run)
{
    const AditMethod *method = adit_job_get_method(run->job);
    AditReport *report = run->report;
    const double started = adit_now();

    if (method->learns)
        report_rows(run);
    if (report->model)
        adit_carry_save(run);
    adit_report_outcomes(run->dataset, report);
    report->seconds[ADIT_PHASE_EVALUATION] += adit_now() - started;
}

/* A job that names no class takes the table's. */
static gboolean select_for(AditSelection *selection, const AditTable *table, AditJob *job,
                           AditTeam *team, GError **error)
{
    const AditColumn *target = adit_table_find_role(table, ADIT_ROLE_CLASS);

    if (target && adit_job_find_parameter(job, "target") && !adit_job_is_set(job, "target") &&
        !adit_job_lists(job, "inputs", adit_column_get_name(target)))
        adit_job_set(job, "target", adit_column_get_name(target), NULL);
    return adit_select(selection, table, job, team, error) &&
           (!selection->classes || adit_parts_hold_out(selection, job, error));
}

void adit_count_rows_in_use(const AditDataset *dataset, const AditJob *job, AditMonitor *monitor,
                            size_t *used, size_t *tested)
{
    g_autoptr(AditTeam) team = adit_team_new(1, monitor);
    g_autoptr(AditJob) copy = adit_job_dup(job);
    g_auto(AditSelection) selection = {0};

    select_for(&selection, dataset->table, copy, team, NULL);
    *used = selection.rows ? selection.row_count : adit_table_get_rows(dataset->table);
    *tested = selection.held_out + selection.set_apart;
}

/* What a run may be given beside its table and its job. */
typedef struct {
    size_t shard_count;
    const AditReport *source;
    AditDevice *device;
    const AditDataset *test;
    AditPeers *peers;
    const AditDelegate *delegate; /* NULL to run here */
} Setting;

static AditReport *run_job(const AditDataset *dataset, const AditJob *job, Setting setting,
                           AditMonitor *monitor, GError **error)
{
    if (!adit_job_check(job, error))
        return NULL;
    if (!adit_kernels_get()) {
        adit_fail(error, ADIT_ERROR_USAGE,
                  _("ADIT_KERNELS names kernels that this processor cannot run."));
        return NULL;
    }

    g_autoptr(AditReport) report = adit_report_new(dataset, job);
    report->source = setting.source ? adit_report_ref(setting.source) : NULL;
    if (!setting.delegate || !adit_job_is_on_cluster(job))
        adit_job_set_number(report->job, "threads", (double)adit_job_count_threads(job));
    if (adit_job_explain_unused(job, "threads"))
        setting.shard_count = 1;

    const double started = adit_now();
    g_autoptr(AditTeam) team = adit_team_new(adit_job_get_size(report->job, "threads"), monitor);
    g_auto(AditSelection) selection = {0};
    adit_team_join(team, setting.peers);
    if (!select_for(&selection, dataset->table, report->job, team, error))
        return NULL;
    if (adit_job_get_method(job)->learns)
        adit_job_set_names(report->job, "inputs", selection.inputs);

    const AditShard whole = adit_selection_get_shard(&selection);
    g_autofree AditLoop *loop = adit_loop_new(team, &whole, setting.shard_count);
    AditRun run = {report->job, dataset, &selection, loop, report, .test = setting.test};
    g_autoptr(AditDataset) test = NULL;
    const double selected = adit_now();

    if (!run.test && adit_job_has_test_file(job)) {
        run.test = test = adit_classifier_read_test(&run, error);
        if (!test)
            return NULL;
    }

    const double reading = adit_now() - selected;
    AditDevice board = {0};
    loop->device = adit_job_is_on_board(job) ? &board : setting.device;
    if (setting.delegate ? !hand_over(setting.delegate, &run, error) : !run_method(&run, error))
        return NULL;
    report->seconds[ADIT_PHASE_EVALUATION] += reading;
    report->fit_seconds = adit_now() - started - report->seconds[ADIT_PHASE_EVALUATION];
    if (dataset->origin->file || !(setting.device || setting.peers))
        complete_report(&run);
    return g_steal_pointer(&report);
}

AditReport *adit_run_in_shards(const AditDataset *dataset, const AditJob *job, size_t shard_count,
                               AditMonitor *monitor, GError **error)
{
    const gboolean is_here = !adit_job_is(job, "device", "opencl") && !adit_job_is_on_cluster(job);

    return run_job(dataset, job, (Setting){shard_count, .delegate = is_here ? NULL : &adit_remote},
                   monitor, error);
}

AditReport *adit_run(const AditDataset *dataset, const AditJob *job, AditMonitor *monitor,
                     GError **error)
{
    return adit_run_in_shards(dataset, job, 1, monitor, error);
}

AditReport *adit_run_through(const AditDelegate *delegate, const AditDataset *dataset,
                             const AditJob *job, AditMonitor *monitor, GError **error)
{
    return run_job(dataset, job, (Setting){1, .delegate = delegate}, monitor, error);
}

AditReport *adit_run_shared(const AditDelegate *delegate, const char *path, const AditJob *options,
                            const AditJob *job, gboolean wants_rows, AditMonitor *monitor,
                            GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autoptr(AditReport) report = adit_report_new_bare(name, job);
    g_auto(AditOrder) order = {0};
    const double started = adit_now();

    report->reads_shares = TRUE;
    report->import_options = adit_job_dup(options);
    g_ptr_array_add(report->data_paths, adit_path_resolve(path));
    if (adit_job_has_test_file(job) && adit_job_is_set(job, "test"))
        g_ptr_array_add(report->data_paths, g_strdup(adit_job_get_text(job, "test")));
    if (!adit_job_check(job, error) ||
        !adit_order_from_file(&order, job, path, options, monitor, error))
        return NULL;
    order.wants_rows = wants_rows;
    if (!delegate->run(delegate->data, &order, report, monitor, error))
        return NULL;
    report->fit_seconds = adit_now() - started - report->seconds[ADIT_PHASE_IMPORT] -
                          report->seconds[ADIT_PHASE_EVALUATION];
    return g_steal_pointer(&report);
}

AditReport *adit_run_as_worker(const AditOrder *order, const AditDriver *driver, AditPeers *peers,
                               AditMonitor *monitor, GError **error)
{
    Setting setting = {1, .test = order->test, .peers = peers};
    const double started = adit_now();

    if (adit_job_is(order->job, "device", "opencl")) {
        adit_monitor_begin(monitor, N_("Compiling the kernels"), 1);
        setting.device = driver->open(order->job, error);
        if (!setting.device)
            return NULL;
    }

    const double opening = adit_now() - started;
    AditReport *report = run_job(order->dataset, order->job, setting, monitor, error);
    if (report)
        report->fit_seconds += opening;
    return report;
}

AditReport *adit_apply(const AditReport *source, const AditDataset *dataset, AditMonitor *monitor,
                       GError **error)
{
    g_autoptr(AditJob) job = adit_job_new(adit_methods_find("predict"));

    adit_job_copy_value(job, source->job, "threads");
    return run_job(dataset, job, (Setting){1, source->source ? source->source : source}, monitor,
                   error);
}

AditLoop *adit_run_loop_over(const AditRun *run, const AditColumn *const *inputs, size_t count)
{
    AditShard whole = adit_selection_get_shard(run->selection);

    whole.inputs = inputs;
    whole.input_count = count;
    return adit_loop_new(run->loop->team, &whole, run->loop->shard_count);
}
