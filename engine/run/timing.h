/* Where the time of a run goes. */
#pragma once

#include "engine/run/parameter.h"

typedef enum {
    ADIT_PHASE_IMPORT,
    ADIT_PHASE_START, /* of other processes, with the compiling of kernels, and their end */
    ADIT_PHASE_PREPARATION,
    ADIT_PHASE_TRANSFER,
    ADIT_PHASE_COMPUTING,
    ADIT_PHASE_WAITING, /* for other threads and ranks, and summing with them */
    ADIT_PHASE_UPDATE,
    ADIT_PHASE_EVALUATION,
    ADIT_PHASES,
} AditPhase;

extern const AditChoice adit_phases[ADIT_PHASES];

/* What a thread or a rank has done in the passes of a fit. */
typedef struct {
    double computing;
    double waiting;
    guint64 rows;  /* of a rank */
    char host[72]; /* of a rank; empty for a thread */
} AditWorkerTime;

/* Such as "4 threads" or, unless `ranks` is 0, "2 ranks × 4 threads". */
char *adit_workers_describe(size_t ranks, size_t threads);
