/* How many threads this process can keep busy, and why. */
#pragma once

#include <glib.h>
#include <sched.h>

enum { ADIT_MOST_THREADS = 1024 };

typedef struct {
    guint packages;
    guint cores; /* physical, in the whole machine */
    guint hardware_threads;
    guint allowed_cores; /* within the affinity mask and the cpuset */
    double quota;        /* in processors; infinite if there is none */
    guint usable;        /* the number of threads to use */
} AditCores;

/* `root` is where to find /proc and /sys for the quota: "/" except in tests. */
AditCores adit_cores_find(const char *root);

/* `wanted` or, if that is 0, one for each usable core. */
size_t adit_choose_threads(size_t wanted);

/* One or two sentences on what was found. */
char *adit_cores_describe(const AditCores *cores);

/* Under OMP_PROC_BIND the runtime pins each thread, and its places are all that is left of the
 * processors that the process started with. FALSE if there are none. */
gboolean adit_cores_read_places(cpu_set_t *processors);
