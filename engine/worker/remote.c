/* What Adit asks of a worker. */
#include "engine/worker/remote.h"

#include "engine/base/error.h"
#include "engine/hosts/checkpoint.h"
#include "engine/hosts/crew.h"
#include "engine/hosts/profiles.h"
#include "engine/worker/messages.h"

GArray *adit_remote_list_devices(AditMonitor *monitor, GError **error)
{
    g_autoptr(AditChild) child = adit_child_start(adit_monitor_get_cancellable(monitor), error);
    AditMessageKind kind = ADIT_MESSAGE_KINDS;

    if (!child)
        return NULL;
    adit_wire_send(child->wire, ADIT_MESSAGE_LIST_DEVICES, NULL);

    g_autoptr(GVariant) answer = adit_child_receive(child, &kind, error);
    if (!answer || !(adit_wire_require(child->wire, kind == ADIT_MESSAGE_DEVICES) ||
                     adit_wire_check(child->wire, error)))
        return NULL;
    return adit_devices_from_variant(answer);
}

/* With one child, or with a crew. */
typedef struct {
    AditChild *child;
    AditCrew *crew;
    AditWire *wire;
    AditCheckpointSaver saver;
    AditReport *report;
    AditMonitor *monitor;
} Talk;

static void relay_progress(const Talk *talk, GVariant *payload)
{
    AditMonitor *monitor = talk->monitor;
    const char *name = NULL;
    guint64 counts[3];
    double done = 0;
    gboolean can_finish = FALSE;

    g_variant_get(payload, "(&stdttb)", &name, &counts[0], &done, &counts[1], &counts[2],
                  &can_finish);
    adit_monitor_set_progress(monitor,
                              (AditProgress){g_intern_string(name), (size_t)MAX(counts[0], 1),
                                             done > 0 ? MIN(done, (double)counts[0]) : 0,
                                             (size_t)counts[1], (size_t)counts[2], can_finish});
    if (adit_monitor_take_finish(monitor)) {
        adit_wire_send(talk->wire, ADIT_MESSAGE_FINISH, NULL);
        if (talk->crew)
            adit_crew_tell(talk->crew, 1, ADIT_MESSAGE_FINISH);
    }
    if (adit_monitor_wants_figure(monitor))
        adit_wire_send(talk->wire, ADIT_MESSAGE_WANT_FIGURE, NULL);
}

static void relay(Talk *talk, AditMessageKind kind, GVariant *payload)
{
    AditFigure *figure =
        kind == ADIT_MESSAGE_FIGURE ? adit_wire_dup_figure(talk->wire, payload) : NULL;

    if (figure) {
        adit_monitor_publish(talk->monitor, figure);
    } else if (kind == ADIT_MESSAGE_CHECKPOINT) {
        g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(payload);
        adit_checkpoint_save(&talk->saver, bytes);
    } else if (adit_wire_require(talk->wire, kind == ADIT_MESSAGE_PROGRESS)) {
        relay_progress(talk, payload);
    }
}

static gboolean converse(Talk *talk, const AditOrder *order, GError **error)
{
    const double started = adit_now();

    adit_monitor_begin(
        talk->monitor,
        talk->crew ? N_("Sending the rows to the ranks") : N_("Sending the rows to the worker"), 1);
    adit_wire_send_order(talk->wire, order);
    while (adit_wire_check(talk->wire, error)) {
        AditMessageKind kind = ADIT_MESSAGE_KINDS;
        g_autoptr(GVariant) payload = talk->crew ? adit_crew_receive(talk->crew, &kind, error)
                                                 : adit_child_receive(talk->child, &kind, error);

        if (!payload)
            return FALSE;
        if (kind == ADIT_MESSAGE_REPORT) {
            adit_wire_read_report(talk->wire, payload, talk->report);
            adit_report_count_transfer(talk->report, adit_now() - started);
            return adit_wire_check(talk->wire, error);
        }
        relay(talk, kind, payload);
    }
    return FALSE;
}

static gboolean run_on_cluster(AditOrder *order, AditReport *report, AditMonitor *monitor,
                               GError **error)
{
    g_autoptr(AditJob) profile = adit_profile_for_job(order->job, error);
    g_autofree char *checkpoint = adit_checkpoint_locate(order);
    const double started = adit_now();

    if (!profile)
        return FALSE;
    adit_job_copy_value(order->job, profile, "threads");
    order->checkpoint = adit_checkpoint_load(checkpoint);
    adit_monitor_begin(monitor, N_("Starting the ranks"), 1);

    g_autoptr(AditCrew) crew =
        adit_crew_start(profile, adit_monitor_get_cancellable(monitor), error);
    const double ready = adit_now();
    if (crew)
        adit_crew_tell(crew, 1, ADIT_MESSAGE_FOLLOW);

    const gboolean is_done = crew && converse(&(Talk){NULL,
                                                      crew,
                                                      adit_crew_get_wire(crew, 0),
                                                      {checkpoint, report->warnings},
                                                      report,
                                                      monitor},
                                              order, error);
    const double ended = adit_now();
    for (guint rank = 0;
         is_done && rank < MIN(report->workers->len, adit_job_get_size(profile, "ranks")); rank++) {
        AditWorkerTime *time = &g_array_index(report->workers, AditWorkerTime, rank);
        g_strlcpy(time->host, adit_crew_get_host(crew, rank), sizeof time->host);
    }
    g_clear_pointer(&crew, adit_crew_free);
    report->seconds[ADIT_PHASE_START] += ready - started + adit_now() - ended;
    adit_checkpoint_settle(checkpoint, is_done, error);
    return is_done;
}

static gboolean run_remotely(void *data, AditOrder *order, AditReport *report, AditMonitor *monitor,
                             GError **error)
{
    if (adit_job_is_on_cluster(order->job))
        return run_on_cluster(order, report, monitor, error);

    g_autoptr(AditChild) child = adit_child_start(adit_monitor_get_cancellable(monitor), error);
    return child &&
           converse(&(Talk){child, .wire = child->wire, .report = report, .monitor = monitor},
                    order, error);
}

const AditDelegate adit_remote = {run_remotely};
