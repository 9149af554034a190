/* A rank of an exported job. */
#include "cluster/rank.h"
#include "cluster/service.h"
#include "engine/base/error.h"
#include "engine/hosts/batch.h"
#include "engine/hosts/checkpoint.h"
#include "engine/report/views.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

static gboolean save_results(const AditReport *report, const char *folder, GError **error)
{
    g_autoptr(AditBundle) bundle = adit_bundle_new(folder, error);
    g_autofree char *json = adit_report_to_json(report);
    g_autofree char *path = bundle ? adit_bundle_place(bundle, "result" ADIT_RESULT_SUFFIX) : NULL;

    return bundle && adit_result_save(report, path, error) &&
           adit_report_bundle_tables(report, bundle, error) &&
           adit_report_bundle_rows(report, bundle, error) &&
           adit_bundle_add(bundle, "report", "json", json, strlen(json), error) &&
           adit_bundle_commit(bundle, report->data_paths, error);
}

static gboolean lead(AditService service, const char *path, double started, GError **error)
{
    g_autofree char *beside = g_path_get_dirname(path);
    g_autofree char *folder = g_build_filename(beside, "results", NULL);
    g_autofree char *checkpoint = g_strconcat(path, ".checkpoint", NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    AditCheckpointSaver saver = {checkpoint, warnings};
    g_auto(AditBatch) batch = {0};
    const double ready = adit_now();

    if (!adit_batch_load(&batch, path, error) || !adit_can_write_in(folder, error))
        return FALSE;
    batch.order.checkpoint = adit_checkpoint_load(checkpoint);
    service.save = adit_checkpoint_save;
    service.data = &saver;

    g_autoptr(AditReport) report = adit_service_run(&service, &batch.order);
    report->reads_shares = !batch.order.dataset;
    report->fit_seconds += adit_report_count_transfer(report, adit_now() - ready) + ready - started;
    report->seconds[ADIT_PHASE_START] += ready - started;
    g_ptr_array_extend_and_steal(report->warnings, g_steal_pointer(&warnings));
    adit_batch_complete(&batch, report);
    if (!save_results(report, folder, error))
        return FALSE;
    adit_checkpoint_settle(checkpoint, TRUE, NULL);

    g_autofree char *text = adit_report_to_text(report);
    for (guint i = 0; i < report->warnings->len; i++)
        fprintf(stderr, _("adit-worker: warning: %s\n"), (const char *)report->warnings->pdata[i]);
    printf(_("%s\nThe results are in %s. Open result%s in Adit to see them.\n"), text, folder,
           ADIT_RESULT_SUFFIX);
    fflush(stdout);
    return TRUE;
}

int adit_rank_serve_batch(const char *path, const AditDriver *driver)
{
    const double started = adit_now();
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;

    prctl(PR_SET_PDEATHSIG, SIGKILL);

    const AditService service = {adit_world_join(NULL), driver, monitor};
    AditPeers *peers = &service.world->peers;
    if (peers->rank > 0)
        adit_report_unref(adit_service_run(&service, &(AditOrder){0}));
    else if (!lead(service, path, started, &error))
        peers->abandon(peers, error);
    adit_world_leave(service.world);
    return EXIT_SUCCESS;
}
