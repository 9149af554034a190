/* The link between work on one thread and whoever watches it on another. */
#include "engine/run/monitor.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/report/figure.h"

struct AditMonitor {
    GCancellable *cancellable;
    GMutex lock;
    AditProgress progress;
    gboolean is_finishing;
    gboolean finishes_by_cancelling;
    gboolean wants_figure;
    AditFigure *figure;
};

AditMonitor *adit_monitor_new(void)
{
    AditMonitor *monitor = g_atomic_rc_box_new0(AditMonitor);

    monitor->cancellable = g_cancellable_new();
    g_mutex_init(&monitor->lock);
    adit_monitor_begin(monitor, N_("Starting"), 1);
    return monitor;
}

AditMonitor *adit_monitor_ref(AditMonitor *monitor)
{
    return g_atomic_rc_box_acquire(monitor);
}

static void clear(void *data)
{
    AditMonitor *monitor = data;

    g_object_unref(monitor->cancellable);
    g_mutex_clear(&monitor->lock);
    g_clear_pointer(&monitor->figure, adit_figure_unref);
}

void adit_monitor_unref(AditMonitor *monitor)
{
    g_atomic_rc_box_release_full(monitor, clear);
}

void adit_monitor_cancel(AditMonitor *monitor)
{
    g_cancellable_cancel(monitor->cancellable);
}

gboolean adit_monitor_finish(AditMonitor *monitor)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&monitor->lock);

    g_atomic_int_set(&monitor->is_finishing, monitor->progress.can_finish);
    if (monitor->finishes_by_cancelling)
        adit_monitor_cancel(monitor);
    return monitor->progress.can_finish;
}

void adit_monitor_finish_by_cancelling(AditMonitor *monitor)
{
    g_mutex_lock(&monitor->lock);
    monitor->progress.can_finish = monitor->finishes_by_cancelling = TRUE;
    g_mutex_unlock(&monitor->lock);
}

void adit_monitor_allow_finish(AditMonitor *monitor, gboolean is_allowed)
{
    g_mutex_lock(&monitor->lock);
    monitor->progress.can_finish = is_allowed;
    g_atomic_int_set(&monitor->is_finishing, FALSE);
    g_mutex_unlock(&monitor->lock);
}

gboolean adit_monitor_is_finishing(AditMonitor *monitor)
{
    return g_atomic_int_get(&monitor->is_finishing);
}

gboolean adit_monitor_take_finish(AditMonitor *monitor)
{
    return g_atomic_int_exchange(&monitor->is_finishing, FALSE);
}

AditProgress adit_monitor_get_progress(AditMonitor *monitor)
{
    g_mutex_lock(&monitor->lock);
    const AditProgress progress = monitor->progress;
    g_mutex_unlock(&monitor->lock);
    return progress;
}

void adit_monitor_set_progress(AditMonitor *monitor, AditProgress progress)
{
    g_mutex_lock(&monitor->lock);
    monitor->progress = progress;
    g_mutex_unlock(&monitor->lock);
}

char *adit_monitor_dup_progress(AditMonitor *monitor, double *fraction)
{
    AditProgress now = adit_monitor_get_progress(monitor);

    if (now.parts > 0)
        now = (AditProgress){N_("Training part"), now.parts, (double)now.part};
    *fraction = MIN(now.passes_done / (double)now.passes, 1);
    if (now.passes == 1)
        return g_strdup(_(now.name));
    /* Translators: for example, "Epoch 120 of 250". */
    return g_strdup_printf(
        _("%s %s of %s"), _(now.name),
        adit_format_count(MIN((size_t)now.passes_done + 1, now.passes), ADIT_TEXT),
        adit_format_count(now.passes, ADIT_TEXT));
}

AditFigure *adit_monitor_steal_figure(AditMonitor *monitor)
{
    g_mutex_lock(&monitor->lock);
    AditFigure *figure = g_steal_pointer(&monitor->figure);
    monitor->wants_figure = TRUE;
    g_mutex_unlock(&monitor->lock);
    return figure;
}

GCancellable *adit_monitor_get_cancellable(AditMonitor *monitor)
{
    return monitor->cancellable;
}

void adit_monitor_begin(AditMonitor *monitor, const char *name, size_t passes)
{
    g_mutex_lock(&monitor->lock);
    monitor->progress.name = name;
    monitor->progress.passes = MAX(passes, 1);
    monitor->progress.passes_done = 0;
    g_mutex_unlock(&monitor->lock);
}

void adit_monitor_set_part(AditMonitor *monitor, size_t part, size_t parts)
{
    g_mutex_lock(&monitor->lock);
    monitor->progress.part = part;
    monitor->progress.parts = parts;
    g_mutex_unlock(&monitor->lock);
}

void adit_monitor_advance(AditMonitor *monitor, double passes_done)
{
    g_mutex_lock(&monitor->lock);
    monitor->progress.passes_done = passes_done;
    g_mutex_unlock(&monitor->lock);
}

gboolean adit_monitor_wants_figure(AditMonitor *monitor)
{
    g_mutex_lock(&monitor->lock);
    gboolean wants = monitor->wants_figure;
    g_mutex_unlock(&monitor->lock);
    return wants;
}

void adit_monitor_publish(AditMonitor *monitor, AditFigure *figure)
{
    g_mutex_lock(&monitor->lock);
    g_clear_pointer(&monitor->figure, adit_figure_unref);
    monitor->figure = figure;
    monitor->wants_figure = FALSE;
    g_mutex_unlock(&monitor->lock);
}
