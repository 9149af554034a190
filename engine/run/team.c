/* The threads of one run. */
#include "engine/run/team.h"

#include "engine/base/format.h"
#include "engine/base/memory.h"
#include "engine/run/cores.h"
#include "engine/run/peers.h"

#include <omp.h>
#include <stdatomic.h>

typedef struct {
    void *buffer;
    size_t size;
} Scratch;

/* Each worker has a contiguous range of tasks, which it takes from the front and others steal from
 * once theirs are done. So a worker meets the same data in every pass, and finds it in its cache.
 */
typedef struct {
    _Alignas(64) atomic_size_t next;
    size_t end;
    double busy; /* seconds in which the worker has computed */
} Queue;

struct AditTeam {
    size_t threads;
    AditMonitor *monitor;
    GCancellable *cancellable;
    GError *failure;
    Scratch *scratch;
    Queue *queues;
    int previous_omp_threads;
    AditPeers *peers;

    AditPhase phase;
    double phase_start;
    double seconds[ADIT_PHASES];
};

AditTeam *adit_team_new(size_t threads, AditMonitor *monitor)
{
    AditTeam *team = g_new0(AditTeam, 1);

    team->threads = adit_choose_threads(threads);
    team->monitor = monitor;
    team->phase = ADIT_PHASE_PREPARATION;
    team->phase_start = adit_now();
    team->cancellable = adit_monitor_get_cancellable(monitor);
    team->scratch = g_new0(Scratch, team->threads);
    team->queues = g_aligned_alloc0(team->threads, sizeof(Queue), _Alignof(Queue));
    /* OpenBLAS follows this setting, and its results change with its number of threads. */
    team->previous_omp_threads = omp_get_max_threads();
    omp_set_num_threads(1);
    return team;
}

void adit_team_free(AditTeam *team)
{
    if (team->peers)
        team->peers->team = NULL;
    omp_set_num_threads(team->previous_omp_threads);
    for (size_t i = 0; i < team->threads; i++)
        g_free(team->scratch[i].buffer);
    g_free(team->scratch);
    g_aligned_free(team->queues);
    g_clear_error(&team->failure);
    g_free(team);
}

void adit_team_join(AditTeam *team, AditPeers *peers)
{
    team->peers = peers;
    if (peers)
        peers->team = team;
}

AditPeers *adit_team_get_peers(const AditTeam *team)
{
    return team->peers;
}

AditMonitor *adit_team_get_monitor(const AditTeam *team)
{
    return team->monitor;
}

size_t adit_team_count_workers(const AditTeam *team, size_t tasks)
{
    return MIN(team->threads, tasks);
}

static void work(AditTeam *team, size_t worker, Queue *queues, size_t queue_count,
                 size_t scratch_size, AditTaskFunc function, void *data)
{
    Scratch *scratch = &team->scratch[worker];
    const gboolean is_timed = team->phase == ADIT_PHASE_COMPUTING;
    const double started = is_timed ? adit_now() : 0;

    if (scratch->size < scratch_size) {
        g_free(scratch->buffer);
        scratch->buffer = adit_team_allocate(team, scratch_size, 1);
        scratch->size = scratch->buffer ? scratch_size : 0;
    }
    for (size_t i = 0; i < queue_count; i++) {
        Queue *queue = &queues[(worker + i) % queue_count];
        while (!adit_team_is_stopped(team) && atomic_load(&queue->next) < queue->end) {
            size_t index = atomic_fetch_add(&queue->next, 1);
            if (index < queue->end)
                function(data, &(AditTask){index, worker, scratch->buffer});
        }
    }
    if (is_timed)
        team->queues[worker].busy += adit_now() - started;
}

gboolean adit_team_run_in_order(AditTeam *team, size_t count, size_t scratch_size,
                                AditTaskFunc function, void *data)
{
    work(team, 0, &(Queue){0, count}, 1, scratch_size, function, data);
    return !adit_team_is_stopped(team);
}

gboolean adit_team_run(AditTeam *team, size_t count, size_t scratch_size, AditTaskFunc function,
                       void *data)
{
    const size_t workers = adit_team_count_workers(team, count);

    if (workers <= 1)
        return adit_team_run_in_order(team, count, scratch_size, function, data);

    for (size_t i = 0; i < workers; i++) {
        atomic_store(&team->queues[i].next, count * i / workers);
        team->queues[i].end = count * (i + 1) / workers;
    }
    /* Always the full team: OpenMP ends the threads that a smaller region leaves out. */
#pragma omp parallel num_threads((int)team->threads)
    {
        size_t worker = (size_t)omp_get_thread_num();
        if (worker < workers)
            work(team, worker, team->queues, workers, scratch_size, function, data);
    }
    return !adit_team_is_stopped(team);
}

void adit_team_fail(AditTeam *team, GError *failure)
{
    if (!g_atomic_pointer_compare_and_exchange(&team->failure, NULL, failure))
        g_error_free(failure);
}

void *adit_team_allocate(AditTeam *team, size_t count, size_t size)
{
    GError *failure = NULL;
    void *buffer = adit_allocate(count, size, &failure);

    if (failure)
        adit_team_fail(team, failure);
    return buffer;
}

gboolean adit_team_is_stopped(const AditTeam *team)
{
    return g_atomic_pointer_get(&team->failure) || g_cancellable_is_cancelled(team->cancellable);
}

gboolean adit_team_check(const AditTeam *team, GError **error)
{
    if (!team->failure)
        return !g_cancellable_set_error_if_cancelled(team->cancellable, error);
    g_propagate_error(error, g_error_copy(team->failure));
    return FALSE;
}

AditPhase adit_team_enter(AditTeam *team, AditPhase phase)
{
    const AditPhase before = team->phase;
    const double now = adit_now();

    team->seconds[before] += now - team->phase_start;
    team->phase_start = now;
    team->phase = phase;
    return before;
}

AditWorkerTime adit_team_time_thread(const AditTeam *team, size_t thread)
{
    const double passes = team->seconds[ADIT_PHASE_COMPUTING];
    const double busy = MIN(team->queues[thread].busy, passes);

    return (AditWorkerTime){busy, team->seconds[ADIT_PHASE_WAITING] + passes - busy};
}

double adit_team_get_seconds(const AditTeam *team, AditPhase phase)
{
    double sum = 0;

    if (phase != ADIT_PHASE_COMPUTING && phase != ADIT_PHASE_WAITING)
        return team->seconds[phase];
    for (size_t thread = 0; thread < team->threads; thread++) {
        const AditWorkerTime time = adit_team_time_thread(team, thread);
        sum += phase == ADIT_PHASE_COMPUTING ? time.computing : time.waiting;
    }
    return sum / (double)team->threads;
}

double adit_team_get_waited(const AditTeam *team)
{
    return team->seconds[ADIT_PHASE_WAITING];
}
