/* The processes that share a run. */
#include "engine/run/peers.h"

#include "engine/base/memory.h"
#include "engine/data/levels.h"

#include <string.h>

/* Returns the phase that the wait interrupts. */
static AditPhase meet(AditPeers *peers)
{
    GError *failure = NULL;

    if (!peers->team)
        return ADIT_PHASE_WAITING;
    if (!adit_team_check(peers->team, &failure))
        peers->abandon(peers, failure);
    return adit_team_enter(peers->team, ADIT_PHASE_WAITING);
}

static void part(const AditPeers *peers, AditPhase phase)
{
    if (peers->team)
        adit_team_enter(peers->team, phase);
}

static void *allocate(AditPeers *peers, size_t count, size_t size)
{
    GError *failure = NULL;
    void *buffer = adit_allocate(count, size, &failure);

    if (!buffer)
        peers->abandon(peers, failure);
    return buffer;
}

void adit_peers_sum(AditPeers *peers, int64_t *values, size_t count)
{
    if (!peers || count == 0)
        return;

    const AditPhase phase = meet(peers);
    peers->sum(peers, values, count);
    part(peers, phase);
}

size_t adit_peers_total(AditPeers *peers, size_t own, size_t *before)
{
    int64_t total = (int64_t)own;
    int64_t earlier = 0;

    adit_peers_total_each(peers, &total, 1, &earlier);
    if (before)
        *before = (size_t)earlier;
    return (size_t)total;
}

void adit_peers_total_each(AditPeers *peers, int64_t *counts, size_t count, int64_t *before)
{
    const size_t ranks = adit_peers_count(peers);
    const size_t rank = adit_peers_get_rank(peers);
    g_autofree int64_t *all = g_new0(int64_t, ranks * count + 1);

    memcpy(all + rank * count, counts, count * sizeof *all);
    adit_peers_sum(peers, all, ranks * count);
    for (size_t i = 0; i < count; i++) {
        counts[i] = 0;
        for (size_t other = 0; other < ranks; other++) {
            before[i] = other == rank ? counts[i] : before[i];
            counts[i] += all[other * count + i];
        }
    }
}

typedef struct {
    AditPeers *peers;
    void *value;
    void *spare;
    size_t size;
    AditMergeFunc merge;
    const void *data;
} Merger;

/* A rank that has no value sends no bytes. */
static void trade(Merger *merger, size_t other, gboolean sends, gboolean receives)
{
    AditPeers *peers = merger->peers;
    void *own = merger->value;

    if (receives && !merger->spare)
        merger->spare = allocate(peers, merger->size, 1);
    if (peers->exchange(peers, other,
                        !sends ? NULL
                        : own  ? own
                               : "",
                        own ? merger->size : 0, receives ? merger->spare : NULL, merger->size) == 0)
        return;
    if (own && other > peers->rank) {
        merger->merge(merger->data, own, merger->spare);
        return;
    }
    if (own)
        merger->merge(merger->data, merger->spare, own);
    merger->value = merger->spare;
    merger->spare = own;
}

/* An all-reduce by recursive doubling, since MPI's own promises neither one order of merging nor
 * the same bits everywhere. Ranks beyond a power of two first pair up with their neighbours. */
static void merge_all(Merger *merger)
{
    const size_t rank = merger->peers->rank;
    const size_t places = (size_t)1 << (g_bit_storage(merger->peers->count) - 1);
    const size_t pairs = merger->peers->count - places;
    const gboolean is_paired = rank < 2 * pairs;

    if (is_paired && rank % 2 == 1) {
        trade(merger, rank - 1, TRUE, FALSE);
        merger->spare = merger->spare ? merger->spare : g_steal_pointer(&merger->value);
        g_clear_pointer(&merger->value, g_free);
        trade(merger, rank - 1, FALSE, TRUE);
        return;
    }
    if (is_paired)
        trade(merger, rank + 1, FALSE, TRUE);
    for (size_t step = 1; step < places; step *= 2) {
        const size_t place = (is_paired ? rank / 2 : rank - pairs) ^ step;
        trade(merger, place < pairs ? 2 * place : place + pairs, TRUE, TRUE);
    }
    if (is_paired)
        trade(merger, rank + 1, TRUE, FALSE);
}

void adit_peers_merge(AditPeers *peers, void **value, void **spare, size_t size,
                      AditMergeFunc merge, const void *data)
{
    if (!peers)
        return;

    Merger merger = {peers, *value, *spare, size, merge, data};
    const AditPhase phase = meet(peers);
    merge_all(&merger);
    part(peers, phase);
    *value = merger.value;
    *spare = merger.spare;
}

static void add_numbers(const void *count, void *earlier, const void *later)
{
    for (size_t i = 0; i < *(const size_t *)count; i++)
        ((double *)earlier)[i] += ((const double *)later)[i];
}

void adit_peers_add(AditPeers *peers, double *values, size_t count)
{
    if (!peers || count == 0)
        return;

    g_autofree void *sums = g_memdup2(values, count * sizeof *values);
    g_autofree void *spare = NULL;
    adit_peers_merge(peers, &sums, &spare, count * sizeof *values, add_numbers, &count);
    memcpy(values, sums, count * sizeof *values);
}

/* Each rank's bytes. `count` becomes that of all items. */
static int64_t *list_sizes(AditPeers *peers, size_t *count, size_t size)
{
    int64_t *sizes = g_new0(int64_t, peers->count);

    sizes[peers->rank] = (int64_t)(*count * size);
    adit_peers_sum(peers, sizes, peers->count);
    *count = 0;
    for (size_t rank = 0; rank < peers->count; rank++)
        *count += (size_t)sizes[rank] / size;
    return sizes;
}

void *adit_peers_gather(AditPeers *peers, void *own, size_t *count, size_t size)
{
    if (!peers)
        return own;

    g_autofree int64_t *sizes = list_sizes(peers, count, size);
    void *all = allocate(peers, *count, size);
    const AditPhase phase = meet(peers);
    peers->gather(peers, own, all, sizes);
    part(peers, phase);
    g_free(own);
    return all;
}

void *adit_peers_collect(AditPeers *peers, void *own, size_t *count, size_t size)
{
    if (!peers)
        return own;

    g_autofree int64_t *sizes = list_sizes(peers, count, size);
    *count = peers->rank == 0 ? *count : 0;

    char *all = allocate(peers, *count, size);
    const AditPhase phase = meet(peers);
    if (peers->rank > 0 && sizes[peers->rank] > 0)
        peers->exchange(peers, 0, own, (size_t)sizes[peers->rank], NULL, 0);
    for (size_t rank = 0, at = 0; at < *count * size; at += (size_t)sizes[rank++]) {
        if (sizes[rank] > 0 && rank > 0)
            peers->exchange(peers, rank, NULL, 0, all + at, (size_t)sizes[rank]);
        else if (sizes[rank] > 0)
            memcpy(all, own, (size_t)sizes[0]);
    }
    part(peers, phase);
    g_free(own);
    return all;
}

void adit_peers_gather_array(AditPeers *peers, GArray *array)
{
    if (!peers)
        return;

    size_t count = 0;
    void *own = g_array_steal(array, &count);
    g_autofree void *all = adit_peers_gather(peers, own, &count, g_array_get_element_size(array));
    g_array_append_vals(array, all, (guint)count);
}

GPtrArray *adit_peers_unite(AditPeers *peers, const GPtrArray *texts)
{
    g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, 1);
    g_auto(AditLevels) united = {0};

    for (guint i = 0; i < texts->len; i++)
        g_array_append_vals(bytes, texts->pdata[i], (guint)strlen(texts->pdata[i]) + 1);
    adit_peers_gather_array(peers, bytes);
    adit_levels_init(&united);
    for (size_t at = 0; at < bytes->len; at += strlen(bytes->data + at) + 1)
        adit_levels_add(&united, bytes->data + at);
    return g_ptr_array_ref(united.names);
}
