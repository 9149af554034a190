/* A worker's end of the wire. */
#include "engine/worker/liaison.h"

#include "config.h"
#include "engine/worker/messages.h"

#include <stdatomic.h>
#include <unistd.h>

enum { PROGRESS_MICROSECONDS = 40000 };

#define PULSE_SECONDS 0.5

struct AditLiaison {
    AditWire *wire;
    AditMonitor *monitor;
    gboolean is_rank;
    atomic_bool listens;
    _Atomic double overdue_at; /* or 0 */

    GMutex lock; /* of sending, and of what follows */
    GCond has_news;
    gboolean reports;
    gboolean is_figure_wanted;
    double pulsed_at;
};

/* Drivers may hang or crash in their exit handlers, and so may MPI once a rank is gone. */
static G_NORETURN void leave(void)
{
    _exit(EXIT_SUCCESS);
}

static void listen_once(AditLiaison *liaison)
{
    AditMessageKind kind = ADIT_MESSAGE_KINDS;
    g_autoptr(GVariant) payload = adit_wire_receive(liaison->wire, &kind);

    if (!payload || (kind != ADIT_MESSAGE_WANT_FIGURE && kind != ADIT_MESSAGE_FINISH))
        leave();
    if (kind == ADIT_MESSAGE_FINISH)
        adit_monitor_finish(liaison->monitor);
    liaison->is_figure_wanted |= kind == ADIT_MESSAGE_WANT_FIGURE;
}

static void report_progress(AditLiaison *liaison)
{
    const AditProgress now = adit_monitor_get_progress(liaison->monitor);
    g_autoptr(AditFigure) figure =
        liaison->is_figure_wanted ? adit_monitor_steal_figure(liaison->monitor) : NULL;

    if (figure)
        adit_wire_send(liaison->wire, ADIT_MESSAGE_FIGURE,
                       adit_wire_put_figure(liaison->wire, figure));
    liaison->is_figure_wanted = liaison->is_figure_wanted && !figure;
    adit_wire_send(liaison->wire, ADIT_MESSAGE_PROGRESS,
                   g_variant_new(ADIT_WIRE_PROGRESS, now.name, (guint64)now.passes, now.passes_done,
                                 (guint64)now.part, (guint64)now.parts, now.can_finish));
}

static void pulse(AditLiaison *liaison)
{
    const double overdue_at = liaison->overdue_at;

    liaison->pulsed_at = adit_now();
    adit_wire_send(liaison->wire, ADIT_MESSAGE_PULSE,
                   g_variant_new(ADIT_WIRE_PULSE, ADIT_VERSION,
                                 overdue_at > 0 && liaison->pulsed_at > overdue_at));
}

static void *keep_in_touch(void *data)
{
    AditLiaison *liaison = data;

    for (;;) {
        const gboolean listens = liaison->listens;
        const gboolean has_message =
            listens && adit_wire_wait(liaison->wire, PROGRESS_MICROSECONDS);
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&liaison->lock);

        if (!liaison->listens)
            g_cond_wait_until(&liaison->has_news, &liaison->lock,
                              g_get_monotonic_time() + PROGRESS_MICROSECONDS);
        if (has_message)
            listen_once(liaison);
        else if (listens && liaison->reports)
            report_progress(liaison);
        if (liaison->is_rank && adit_now() - liaison->pulsed_at >= PULSE_SECONDS)
            pulse(liaison);
        if (adit_wire_is_deaf(liaison->wire))
            leave();
    }
    return NULL;
}

AditLiaison *adit_liaison_start(AditWire *wire, gboolean is_rank)
{
    AditLiaison *liaison = g_new0(AditLiaison, 1);

    liaison->wire = wire;
    liaison->monitor = adit_monitor_new();
    liaison->is_rank = is_rank;
    if (is_rank)
        pulse(liaison);
    g_thread_unref(g_thread_new("liaison", keep_in_touch, liaison));
    return liaison;
}

AditMonitor *adit_liaison_get_monitor(const AditLiaison *liaison)
{
    return liaison->monitor;
}

GVariant *adit_liaison_receive(AditLiaison *liaison, AditMessageKind *kind, AditWire **wire)
{
    GVariant *request = adit_wire_receive(liaison->wire, kind);

    if (!request)
        adit_liaison_end(liaison, NULL, adit_wire_get_failure(liaison->wire));
    *wire = liaison->wire;
    return request;
}

void adit_liaison_follow(AditLiaison *liaison, gboolean reports)
{
    g_mutex_lock(&liaison->lock);
    liaison->reports = reports;
    liaison->listens = TRUE;
    g_cond_signal(&liaison->has_news);
    g_mutex_unlock(&liaison->lock);
}

void adit_liaison_send(AditLiaison *liaison, AditMessageKind kind, GVariant *payload)
{
    g_mutex_lock(&liaison->lock);
    adit_wire_send(liaison->wire, kind, payload);
    g_mutex_unlock(&liaison->lock);
}

void adit_liaison_await(AditLiaison *liaison, double seconds)
{
    liaison->overdue_at = seconds > 0 ? adit_now() + seconds : 0;
}

void adit_liaison_end(AditLiaison *liaison, const AditReport *report, const GError *error)
{
    g_mutex_lock(&liaison->lock);
    if (report)
        adit_wire_send(liaison->wire, ADIT_MESSAGE_REPORT,
                       adit_wire_put_report(liaison->wire, report));
    else if (error)
        adit_wire_send_failure(liaison->wire, error);
    liaison->reports = FALSE;
    liaison->listens = TRUE;
    g_cond_signal(&liaison->has_news);
    g_mutex_unlock(&liaison->lock);
    for (;;)
        pause();
}
