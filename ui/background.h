/* Work on another thread, which keeps the application alive until it ends. */
#pragma once

#include "engine/run/monitor.h"

/* Runs on another thread. Returns NULL and sets `error` on failure. */
typedef void *(*AditWorkFunc)(void *data, AditMonitor *monitor, GError **error);

/* Runs on the main thread afterwards, unless the owner is gone by then. It borrows `result`. */
typedef void (*AditDoneFunc)(void *owner, void *data, void *result, const GError *error);

typedef struct {
    AditWorkFunc work;
    AditDoneFunc done;
    GDestroyNotify free_data; /* each may be NULL */
    GDestroyNotify free_result;
} AditWork;

/* `owner` is a GObject, held weakly, or NULL. `work` is static. Takes `data`. */
void adit_background_start(void *owner, const AditWork *work, void *data);

/* The same for work of which only the latest counts. `latest` is a field of the owner that holds
 * its monitor until it is done. Earlier work is cancelled, and its end is not reported. */
void adit_background_replace(void *owner, AditMonitor **latest, const AditWork *work, void *data);
void adit_background_drop(AditMonitor **latest);
