/* The link between work on one thread and whoever watches it on another. */
#include "engine/run/monitor.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/report/figure.h"

struct AditMonitor {
    GCancellable *cancellable;
    GMutex lock;
    const char *name;
    size_t passes;
    double passes_done;
    size_t part;
    size_t parts;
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

char *adit_monitor_dup_progress(AditMonitor *monitor, double *fraction)
{
    g_mutex_lock(&monitor->lock);
    const char *name = monitor->name;
    size_t passes = monitor->passes;
    double done = monitor->passes_done;
    size_t part = monitor->part;
    size_t parts = monitor->parts;
    g_mutex_unlock(&monitor->lock);

    *fraction = MIN(done / (double)passes, 1);
    if (parts > 0) {
        *fraction = (double)part / (double)parts;
        name = N_("Training part");
        passes = parts;
        done = (double)part;
    }
    if (passes == 1)
        return g_strdup(_(name));
    /* Translators: for example, "Epoch 120 of 250". */
    return g_strdup_printf(_("%s %s of %s"), _(name),
                           adit_format_count(MIN((size_t)done + 1, passes), ADIT_TEXT),
                           adit_format_count(passes, ADIT_TEXT));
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
    monitor->name = name;
    monitor->passes = MAX(passes, 1);
    monitor->passes_done = 0;
    g_mutex_unlock(&monitor->lock);
}

void adit_monitor_set_part(AditMonitor *monitor, size_t part, size_t parts)
{
    g_mutex_lock(&monitor->lock);
    monitor->part = part;
    monitor->parts = parts;
    g_mutex_unlock(&monitor->lock);
}

void adit_monitor_advance(AditMonitor *monitor, double passes_done)
{
    g_mutex_lock(&monitor->lock);
    monitor->passes_done = passes_done;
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
