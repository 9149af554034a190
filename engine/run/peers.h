/* The processes that share a run. Each holds a consecutive share of the table's rows and a copy of
 * the model, and all take the same steps, so each makes these calls in the same order.
 *
 * Every function takes NULL for a process that is alone. None fails: a rank that cannot go on ends
 * the whole run. */
#pragma once

#include "engine/run/team.h"

#include <stdint.h>

typedef struct AditJournal AditJournal;

struct AditPeers {
    size_t rank;
    size_t count;
    AditJournal *journal; /* or NULL, if the run keeps no checkpoints */
    AditTeam *team;       /* that has joined them, for as long as it lasts */

    /* Replaces each value with its sum over the ranks. */
    void (*sum)(AditPeers *peers, int64_t *values, size_t count);

    /* Fills `all` with each rank's bytes in turn. */
    void (*gather)(AditPeers *peers, const void *own, void *all, const int64_t *sizes);

    /* Sends to another rank, receives from it, or both; a NULL buffer leaves that half out. Returns
     * how many bytes have arrived. */
    size_t (*exchange)(AditPeers *peers, size_t other, const void *out, size_t out_size, void *in,
                       size_t in_size);

    /* Ends the run on every rank, and does not return. */
    void (*abandon)(AditPeers *peers, const GError *cause);
};

static inline size_t adit_peers_get_rank(const AditPeers *peers)
{
    return peers ? peers->rank : 0;
}

static inline size_t adit_peers_count(const AditPeers *peers)
{
    return peers ? peers->count : 1;
}

/* Where a rank's share of `total` things starts. */
static inline size_t adit_share_start(size_t total, size_t rank, size_t ranks)
{
    return (size_t)((guint64)total * rank / ranks);
}

void adit_peers_sum(AditPeers *peers, int64_t *values, size_t count);

/* The sum of a count over all ranks. `before` takes that over the earlier ones, unless it is NULL.
 */
size_t adit_peers_total(AditPeers *peers, size_t own, size_t *before);

/* The same of many counts, in place. */
void adit_peers_total_each(AditPeers *peers, int64_t *counts, size_t count, int64_t *before);

typedef void (*AditMergeFunc)(const void *data, void *earlier, const void *later);

/* Merges the ranks' values in their order and in a fixed tree, so that each gets the same bits.
 * `*value` is from adit_allocate(), or NULL if this rank has none. It and `*spare`, which may start
 * as NULL, can change places. */
void adit_peers_merge(AditPeers *peers, void **value, void **spare, size_t size,
                      AditMergeFunc merge, const void *data);

/* Sums numbers in that way. */
void adit_peers_add(AditPeers *peers, double *values, size_t count);

/* Takes `own`, of `*count` items, and returns every rank's in turn, with their count. */
void *adit_peers_gather(AditPeers *peers, void *own, size_t *count, size_t size);

/* The same for the first rank alone. The others are left with no item. */
void *adit_peers_collect(AditPeers *peers, void *own, size_t *count, size_t size);

void adit_peers_gather_array(AditPeers *peers, GArray *array);

/* Every rank's strings in turn, each only once. */
GPtrArray *adit_peers_unite(AditPeers *peers, const GPtrArray *texts);
