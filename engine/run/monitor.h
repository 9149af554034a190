/* The link between work on one thread and whoever watches it on another: progress, the latest
 * live figure, and cancelling. The watcher polls, so the work never waits for it. */
#pragma once

#include <gio/gio.h>

typedef struct AditFigure AditFigure;
typedef struct AditMonitor AditMonitor;

AditMonitor *adit_monitor_new(void);
AditMonitor *adit_monitor_ref(AditMonitor *monitor);
void adit_monitor_unref(AditMonitor *monitor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditMonitor, adit_monitor_unref)

typedef struct {
    const char *name; /* static, and marked with N_() */
    size_t passes;
    double passes_done;
    size_t part;
    size_t parts;
    gboolean can_finish; /* early, and with a result */
} AditProgress;

/* For carrying progress from one process to another. */
AditProgress adit_monitor_get_progress(AditMonitor *monitor);
void adit_monitor_set_progress(AditMonitor *monitor, AditProgress progress);

/* For the watcher. */

void adit_monitor_cancel(AditMonitor *monitor);

/* Asks the work to end soon with the best result so far, and returns whether it can. */
gboolean adit_monitor_finish(AditMonitor *monitor);

/* Such as "Epoch 120 of 250", and the share of that activity which is done. */
char *adit_monitor_dup_progress(AditMonitor *monitor, double *fraction);

/* The figure published since the last call, or NULL. The work draws up another only after a
 * call, so live figures cost nothing unless they are watched. */
AditFigure *adit_monitor_steal_figure(AditMonitor *monitor);

/* For the work. */

GCancellable *adit_monitor_get_cancellable(AditMonitor *monitor);

/* Starts an activity of some passes. `name` is a static string, marked with N_(). */
void adit_monitor_begin(AditMonitor *monitor, const char *name, size_t passes);

/* The activities that follow belong to part `part` of `parts`, counting from 0; or with no parts,
 * to the whole. */
void adit_monitor_set_part(AditMonitor *monitor, size_t part, size_t parts);

/* 2.5 means half way through the third pass. */
void adit_monitor_advance(AditMonitor *monitor, double passes_done);

/* Also forgets an earlier request. */
void adit_monitor_allow_finish(AditMonitor *monitor, gboolean is_allowed);
gboolean adit_monitor_is_finishing(AditMonitor *monitor);

/* Allows it, for work that keeps what it has when it is cancelled. */
void adit_monitor_finish_by_cancelling(AditMonitor *monitor);

/* Whether it is finishing. Forgets the request, for passing it on. */
gboolean adit_monitor_take_finish(AditMonitor *monitor);

gboolean adit_monitor_wants_figure(AditMonitor *monitor);

/* Takes `figure`. */
void adit_monitor_publish(AditMonitor *monitor, AditFigure *figure);
