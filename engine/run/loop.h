/* The one loop that runs every method: add up statistics over blocks of rows, sum them, update a
 * model, and repeat. It owns the threads, the sum over ranks, checkpoints, progress and cancelling.
 *
 * Blocks and the order of summing depend on the rows alone, so a result has the same bits on any
 * number of threads. No step sees more than one shard of the rows. */
#pragma once

#include "engine/data/column.h"
#include "engine/run/device.h"
#include "engine/run/journal.h"
#include "engine/run/peers.h"

enum { ADIT_MOST_BLOCK_ROWS = 512 };

/* A share of the rows that a run uses. */
typedef struct {
    const AditColumn *const *inputs;
    size_t input_count;
    const uint32_t *rows; /* their numbers in the columns */
    size_t row_count;
    size_t first;              /* how many of the run's rows lie in earlier shards */
    const AditColumn *classes; /* categorical, and known in each of the rows; or NULL */
    size_t own_first;          /* as `first`, but of this rank's shards alone */
} AditShard;

/* Some consecutive positions in a shard. A stage that reorders the shard when it prepares it
 * takes them as positions in that order. */
typedef struct {
    const AditShard *shard;
    const uint32_t *rows; /* shard->rows + first */
    size_t index;
    size_t first;
    size_t count;
    void *prepared;
    void *scratch;
    const AditTeam *team;
} AditBlock;

/* One or more passes over the rows. Only `accumulate` is required. */
typedef struct AditStage {
    const char *name; /* marked with N_(), and shown as progress; NULL inside another's update */
    size_t passes;    /* how many to expect, for progress */
    gboolean counts_passes; /* its update tells the monitor how far it is */
    size_t statistics_size;
    size_t scratch_size;

    /* With merged statistics, an update may change these two for the next pass. */
    gboolean in_order; /* one block after another, on one thread */
    size_t block_rows; /* if not the usual ones */

    /* If set, a shard makes this many blocks that each hold all its rows. They share one set of
     * statistics, and each changes only a part of its own. */
    size_t sweeps;

    /* For merged statistics: they start as whatever an earlier block has left, or as zero bytes. */
    gboolean overwrites;

    size_t *peak_bytes; /* takes the most that statistics and scratch space held at once */

    /* Packs a shard, and returns what lasts between passes. */
    void *(*prepare)(void *model, const AditShard *shard, AditTeam *team);
    GDestroyNotify release;

    /* If a pass visits only some of a shard's rows: picks them, and returns how many. Blocks are
     * then positions among those. Some shard must have one. */
    size_t (*choose)(const void *model, const AditShard *shard, void *prepared);

    /* Adds a block to statistics that start as zero bytes. */
    void (*accumulate)(const void *model, const AditBlock *block, void *statistics);

    /* Adds the statistics of later rows to those of earlier ones. Without it the statistics are
     * int64_t counts or fixed-point sums, which add exactly and so in any order. */
    void (*merge)(const void *model, void *earlier, const void *later);

    /* Changes the model, and returns whether another pass follows. */
    gboolean (*update)(void *model, const void *statistics, AditTeam *team);

    /* For checkpoints: passes all that the updates so far have changed. What is brought back meets
     * shards that have just been prepared, and may be other ones. */
    AditRememberFunc remember;
} AditStage;

typedef struct {
    AditTeam *team;
    const AditShard *shards;
    size_t shard_count;
    size_t row_count; /* in all shards of all ranks */
    size_t input_count;
    AditDevice *device; /* for the stages that can run on one; or NULL */

    AditPeers *peers; /* or NULL */
    size_t first;     /* how many rows the earlier ranks have */
    size_t own_count; /* and this one */
} AditLoop;

/* Deals this rank's rows into shards, of which there may be fewer than asked for, or none. It
 * borrows everything, and is released with g_free(). All ranks of the team call it together. */
AditLoop *adit_loop_new(AditTeam *team, const AditShard *whole, size_t shard_count);

/* For rows that this rank has whole, and goes over by itself. */
AditLoop *adit_loop_new_alone(AditTeam *team, const AditShard *whole);

gboolean adit_loop_run(const AditLoop *loop, const AditStage *stage, void *model, GError **error);

/* How many copies of a stage's statistics and scratch space a pass may hold. */
size_t adit_loop_count_workers(const AditLoop *loop);

/* A power of two from one tile to `most`, which leaves blocks enough for many threads. */
size_t adit_loop_choose_block_rows(const AditLoop *loop, size_t most);

/* The usual blocks: the same up to ADIT_MOST_BLOCK_ROWS. */
size_t adit_shard_get_block_rows(const AditShard *shard);
size_t adit_shard_count_blocks(const AditShard *shard);
