/* Tests the connection to a cluster. */
#pragma once

#include "engine/run/job.h"

typedef struct {
    char *host;
    char *problem; /* or NULL; the rest is known only then */
    guint32 cores;
    guint64 memory;
    char *devices; /* their names; empty if it has none */
    char *facts;   /* all that, for people */
} AditHostInfo;

typedef struct {
    GArray *hosts; /* of AditHostInfo */
    char *problem; /* of the hosts together, though each works alone; or NULL */
} AditProbe;

/* With so many hosts, of which nothing is known yet. */
AditProbe *adit_probe_new(guint hosts);

/* Starts a rank on each host alone, and then on all of them together. */
AditProbe *adit_probe_run(const AditJob *profile, AditMonitor *monitor, GError **error);
void adit_probe_free(AditProbe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditProbe, adit_probe_free)

/* Fails unless all hosts work, alone and together. */
gboolean adit_probe_check(const AditProbe *probe, GError **error);
