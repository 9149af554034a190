/* How many threads this process can keep busy, and why. */
#pragma once

#include <glib.h>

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

/* One or two sentences on what was found. */
char *adit_cores_describe(const AditCores *cores);
