/* The ranks of an MPI job, as the engine's peers. A process has one. */
#pragma once

#include "engine/worker/liaison.h"

typedef struct {
    AditPeers peers;
    AditLiaison *liaison; /* NULL in a batch job */
    size_t threads;       /* this rank's share of the cores that it may use */
} AditWorld;

/* Starts MPI, and has all ranks use the fastest kernels that each of them can run. */
AditWorld *adit_world_join(AditLiaison *liaison);

/* For a batch job, once its results are saved. */
void adit_world_leave(AditWorld *world);
