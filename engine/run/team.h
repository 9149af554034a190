/* The threads of one run. This is the only code that opens an OpenMP region.
 *
 * A team remembers its first failure, cancelling included, and does no more work after it. */
#pragma once

#include "engine/run/monitor.h"
#include "engine/run/timing.h"

typedef struct AditPeers AditPeers;
typedef struct AditTeam AditTeam;

typedef struct {
    size_t index;
    size_t worker; /* below adit_team_count_workers(); no two running tasks share one */
    void *scratch; /* the worker's own, aligned, with whatever it last held */
} AditTask;

typedef void (*AditTaskFunc)(void *data, const AditTask *task);

/* Use and free a team on the thread that made it. 0 threads stands for one on each core. */
AditTeam *adit_team_new(size_t threads, AditMonitor *monitor);
void adit_team_free(AditTeam *team);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditTeam, adit_team_free)

/* Makes it one rank's team among `peers`, unless that is NULL. */
void adit_team_join(AditTeam *team, AditPeers *peers);
AditPeers *adit_team_get_peers(const AditTeam *team);

AditMonitor *adit_team_get_monitor(const AditTeam *team);
size_t adit_team_count_workers(const AditTeam *team, size_t tasks);

/* Runs tasks 0 … count − 1 in any order, and returns whether the team is still going. BLAS stays
 * on one thread inside them. */
gboolean adit_team_run(AditTeam *team, size_t count, size_t scratch_size, AditTaskFunc function,
                       void *data);

/* The same, in order and on this thread. */
gboolean adit_team_run_in_order(AditTeam *team, size_t count, size_t scratch_size,
                                AditTaskFunc function, void *data);

/* Stops the team, and takes `failure`. Safe inside a task. */
void adit_team_fail(AditTeam *team, GError *failure);

/* Like adit_allocate(), but a failure stops the team. Safe inside a task. */
void *adit_team_allocate(AditTeam *team, size_t count, size_t size);

/* Long tasks poll this, and return early. */
gboolean adit_team_is_stopped(const AditTeam *team);

/* FALSE, with the reason, once the team has stopped. */
gboolean adit_team_check(const AditTeam *team, GError **error);

/* Counts the time from now on in a phase, and returns the one before. The first is preparation. */
AditPhase adit_team_enter(AditTeam *team, AditPhase phase);

/* The seconds so far. While the team computes, a thread that has no task counts as waiting. */
double adit_team_get_seconds(const AditTeam *team, AditPhase phase);
AditWorkerTime adit_team_time_thread(const AditTeam *team, size_t thread);

/* The seconds of waiting for other ranks alone. */
double adit_team_get_waited(const AditTeam *team);
