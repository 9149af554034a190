/* What Adit asks of a worker. */
#include "engine/worker/remote.h"

#include "engine/base/error.h"
#include "engine/worker/child.h"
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
                     adit_child_fail(child, error)))
        return NULL;
    return adit_devices_from_variant(answer);
}

static void relay_progress(AditWire *wire, GVariant *payload, AditMonitor *monitor)
{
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
    if (adit_monitor_take_finish(monitor))
        adit_wire_send(wire, ADIT_MESSAGE_FINISH, NULL);
    if (adit_monitor_wants_figure(monitor))
        adit_wire_send(wire, ADIT_MESSAGE_WANT_FIGURE, NULL);
}

gboolean adit_remote_run(const AditRun *run, GError **error)
{
    AditMonitor *monitor = adit_team_get_monitor(run->loop->team);
    g_autoptr(AditChild) child = adit_child_start(adit_monitor_get_cancellable(monitor), error);

    if (!child)
        return FALSE;

    AditWire *wire = child->wire;
    adit_monitor_begin(monitor, N_("Sending the rows to the worker"), 1);
    adit_wire_send(wire, ADIT_MESSAGE_JOB, adit_wire_put_job(wire, run));
    for (;;) {
        AditMessageKind kind = ADIT_MESSAGE_KINDS;
        g_autoptr(GVariant) payload = adit_child_receive(child, &kind, error);

        if (!payload)
            return FALSE;
        if (kind == ADIT_MESSAGE_REPORT)
            return adit_wire_read_report(wire, payload, run) || adit_child_fail(child, error);

        AditFigure *figure =
            kind == ADIT_MESSAGE_FIGURE ? adit_wire_dup_figure(wire, payload) : NULL;
        if (figure)
            adit_monitor_publish(monitor, figure);
        else if (adit_wire_require(wire, kind == ADIT_MESSAGE_PROGRESS))
            relay_progress(wire, payload, monitor);
    }
}
