/* Takes a job and a table to a report. */
#include "engine/run/run.h"

#include "engine/base/error.h"
#include "engine/run/cores.h"
#include "kernels/cpu/kernels.h"

static AditShard *deal_rows(const AditSelection *selection, size_t shard_count)
{
    AditShard *shards = g_new(AditShard, shard_count);

    for (size_t i = 0; i < shard_count; i++) {
        size_t first = (size_t)((guint64)selection->row_count * i / shard_count);
        size_t end = (size_t)((guint64)selection->row_count * (i + 1) / shard_count);
        shards[i] =
            (AditShard){(const AditColumn *const *)selection->inputs->pdata, selection->inputs->len,
                        selection->rows + first, end - first, first};
    }
    return shards;
}

static void report_rows(const AditRun *run)
{
    AditReport *report = run->report;
    size_t used = run->selection->row_count;
    size_t dropped = adit_table_get_rows(run->table) - used;

    adit_report_add_number(report, "inputs", N_("Inputs"), run->selection->inputs->len);
    adit_report_add_number(report, "rows_used", N_("Rows used"), (double)used);
    adit_report_add_number(report, "rows_dropped", N_("Rows left out"), (double)dropped);
    if (dropped > 0)
        adit_report_warn(
            report,
            g_dngettext(GETTEXT_PACKAGE, "%s row is left out because it has a missing value.",
                        "%s rows are left out because they have missing values.", dropped),
            adit_format_count(dropped, ADIT_TEXT));
    if (report->row_outputs->len == 0)
        return;

    double *numbers = g_new(double, used);
    for (size_t i = 0; i < used; i++)
        numbers[i] = (double)run->selection->rows[i] + 1;
    g_ptr_array_insert(report->row_outputs, 0, adit_column_new_numeric("row", numbers, used));
}

static gboolean run_method(AditRun *run, GError **error)
{
    const AditMethod *method = adit_job_get_method(run->job);
    AditReport *report = run->report;
    void *model = method->fit(run, error);

    if (!model)
        return FALSE;
    report->fit_seconds = adit_now() - run->started;

    gboolean is_done = (!method->score || method->score(model, run, error)) &&
                       method->report(model, run, error) && adit_team_check(run->loop->team, error);
    method->free_model(model);
    if (is_done && method->learns)
        report_rows(run);
    report->evaluate_seconds = adit_now() - run->started - report->fit_seconds;
    return is_done;
}

AditReport *adit_run_in_shards(const AditDataset *dataset, const AditJob *job, size_t shard_count,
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
    if (adit_job_explain_unused(job, "threads")) {
        adit_job_set_number(report->job, "threads", 1);
        shard_count = 1;
    } else if (!adit_job_is_set(job, "threads")) {
        adit_job_set_number(report->job, "threads",
                            MIN(adit_cores_find("/").usable, ADIT_MOST_THREADS));
    }

    double started = adit_now();
    g_auto(AditSelection) selection = {0};
    if (!adit_select(&selection, dataset->table, job, monitor, error))
        return NULL;
    if (adit_job_get_method(job)->learns)
        adit_job_set_names(report->job, "inputs", selection.inputs);

    shard_count = MIN(shard_count, selection.row_count);
    g_autofree AditShard *shards = deal_rows(&selection, shard_count);
    g_autoptr(AditTeam) team = adit_team_new(adit_job_get_size(report->job, "threads"), monitor);
    AditLoop loop = {team, shards, shard_count, selection.row_count, selection.inputs->len};
    AditRun run = {report->job, dataset->table, &selection, &loop, report, started};

    return run_method(&run, error) ? g_steal_pointer(&report) : NULL;
}

AditReport *adit_run(const AditDataset *dataset, const AditJob *job, AditMonitor *monitor,
                     GError **error)
{
    return adit_run_in_shards(dataset, job, 1, monitor, error);
}
