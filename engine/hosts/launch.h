/* Starts adit-worker on a profile's hosts, through MPICH's mpiexec. */
#pragma once

#include "engine/run/job.h"
#include "engine/worker/child.h"

/* A rank is given an address and a port after this flag, and a token in this variable. */
#define ADIT_RANK_FLAG "--rank-of"
#define ADIT_TOKEN_VARIABLE "ADIT_RANK_TOKEN"

enum {
    ADIT_STARTING_SECONDS = 20, /* within which every rank must answer */
    ADIT_SILENT_SECONDS = 10,   /* after which either end gives the other up */
};

/* What a rank first writes to that port. It is the same in every release, so that ranks of another
 * can be told from strangers. */
typedef struct {
    char token[36];
    guint32 rank;
} AditGreeting;

typedef struct {
    AditProcess process;
    GSocket *listener;
    char *token;
    GPtrArray *hosts; /* the name of each rank's */
} AditLaunch;

/* `profile` has its ranks filled in. */
gboolean adit_launch_start(AditLaunch *launch, const AditJob *profile, GCancellable *cancellable,
                           GError **error);
void adit_launch_clear(AditLaunch *launch);
