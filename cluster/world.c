/* The ranks of an MPI job. This is the only file that calls MPI. */
#include "cluster/world.h"

#include "engine/base/error.h"
#include "engine/hosts/launch.h"
#include "kernels/cpu/kernels.h"

#include <mpi.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    TESTS_PER_REST = 16,
    SLEEP_MICROSECONDS = 50,
    SETTLING_MICROSECONDS = 100000,
    LEAVING_SECONDS = 10,
};

#define YIELDING_SECONDS 0.002
#define SLOWEST_BYTES_PER_SECOND 2e5

/* MPI's own waits spin, which starves any rank that shares the core. */
static MPI_Status await(AditPeers *peers, MPI_Request *request, size_t bytes)
{
    AditLiaison *liaison = ((AditWorld *)peers)->liaison;
    const double started = adit_now();
    MPI_Status status;
    int is_done = FALSE;

    if (liaison)
        adit_liaison_await(liaison, ADIT_SILENT_SECONDS + (double)bytes / SLOWEST_BYTES_PER_SECOND);
    for (size_t tests = 1; MPI_Test(request, &is_done, &status), !is_done; tests++) {
        if (tests % TESTS_PER_REST != 0)
            continue;
        if (adit_now() - started < YIELDING_SECONDS)
            sched_yield();
        else
            g_usleep(SLEEP_MICROSECONDS);
    }
    if (liaison)
        adit_liaison_await(liaison, 0);
    return status;
}

/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows MPI_Wait, but not MPI_Test. */

static void sum(AditPeers *peers, int64_t *values, size_t count)
{
    MPI_Request request = MPI_REQUEST_NULL;

    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    MPI_Iallreduce_c(MPI_IN_PLACE, values, (MPI_Count)count, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD,
                     &request);
    await(peers, &request, count * sizeof *values);
}

static void gather(AditPeers *peers, const void *own, void *all, const int64_t *sizes)
{
    g_autofree MPI_Count *counts = g_new(MPI_Count, peers->count);
    g_autofree MPI_Aint *places = g_new(MPI_Aint, peers->count);
    MPI_Request request = MPI_REQUEST_NULL;
    size_t total = 0;

    for (size_t rank = 0; rank < peers->count; total += (size_t)sizes[rank++]) {
        counts[rank] = sizes[rank];
        places[rank] = (MPI_Aint)total;
    }
    MPI_Iallgatherv_c(own, sizes[peers->rank], MPI_BYTE, all, counts, places, MPI_BYTE,
                      MPI_COMM_WORLD, &request);
    await(peers, &request, total);
}

static size_t exchange(AditPeers *peers, size_t other, const void *out, size_t out_size, void *in,
                       size_t in_size)
{
    MPI_Request sending = MPI_REQUEST_NULL;
    MPI_Request receiving = MPI_REQUEST_NULL;
    MPI_Count count = 0;

    if (in)
        MPI_Irecv_c(in, (MPI_Count)in_size, MPI_BYTE, (int)other, 0, MPI_COMM_WORLD, &receiving);
    if (out) {
        MPI_Isend_c(out, (MPI_Count)out_size, MPI_BYTE, (int)other, 0, MPI_COMM_WORLD, &sending);
        await(peers, &sending, out_size);
    }
    if (in) {
        const MPI_Status status = await(peers, &receiving, in_size);
        MPI_Get_count_c(&status, MPI_BYTE, &count);
    }
    return (size_t)count;
}

/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

static void abandon(AditPeers *peers, const GError *cause)
{
    AditLiaison *liaison = ((AditWorld *)peers)->liaison;

    if (liaison)
        adit_liaison_end(liaison, NULL, cause);
    /* What all ranks meet alike is for the first to say. */
    if (peers->rank > 0)
        g_usleep(G_USEC_PER_SEC);
    fprintf(stderr, "adit-worker: %s\n", cause->message);
    _exit(EXIT_FAILURE);
}

/* The rank's cores, divided by the ranks of its host that may run on any of them. */
static size_t count_threads(void)
{
    MPI_Comm host = MPI_COMM_NULL;
    cpu_set_t own;
    int count = 0;
    size_t sharing = 0;

    CPU_ZERO(&own);
    sched_getaffinity(0, sizeof own, &own);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &count);

    g_autofree cpu_set_t *all = g_new(cpu_set_t, (size_t)count);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, host);
    MPI_Comm_free(&host);
    for (int i = 0; i < count; i++) {
        CPU_AND(&all[i], &all[i], &own);
        sharing += CPU_COUNT(&all[i]) > 0 ? 1 : 0;
    }
    return MAX(adit_choose_threads(0) / MAX(sharing, 1), 1);
}

/* Copies of a model stay alike only if they are updated with the same rounding. */
static void agree_on_kernels(AditPeers *peers)
{
    g_autofree int64_t *counts = g_new0(int64_t, peers->count);
    int64_t fewest = G_MAXINT64;

    while (adit_kernels_get_variant((size_t)counts[peers->rank]))
        counts[peers->rank]++;
    sum(peers, counts, peers->count);
    for (size_t rank = 0; rank < peers->count; rank++)
        fewest = MIN(fewest, counts[rank]);
    adit_kernels_pass_over((size_t)(counts[peers->rank] - fewest));
}

AditWorld *adit_world_join(AditLiaison *liaison)
{
    static AditWorld world;
    int granted = 0;
    int rank = 0;
    int count = 0;

    if (liaison)
        adit_liaison_await(liaison, ADIT_STARTING_SECONDS);
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    world = (AditWorld){
        {(size_t)rank, (size_t)count, .sum = sum, .gather = gather, .exchange = exchange,
         .abandon = abandon},
        liaison,
        count_threads(),
    };
    if (granted < MPI_THREAD_FUNNELED)
        abandon(&world.peers, g_error_new_literal(ADIT_ERROR, ADIT_ERROR_DEVICE,
                                                  _("This MPI was built without threads.")));
    agree_on_kernels(&world.peers);
    return &world;
}

static void give_up(int signal)
{
    _exit(EXIT_SUCCESS);
}

/* Over TCP, MPICH 4.0's MPI_Finalize hangs unless the ranks have first come to rest. */
void adit_world_leave(AditWorld *world)
{
    adit_peers_total(&world->peers, 0, NULL);
    g_usleep(SETTLING_MICROSECONDS);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    alarm(LEAVING_SECONDS);
    MPI_Finalize();
}
