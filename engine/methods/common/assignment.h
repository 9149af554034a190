/* Keeps every row of a shard assigned to its nearest centre while the centres move, and reports
 * each pass as changes to the centres' sums and counts.
 *
 * Sums are fixed-point integers, so a row can be taken out of one exactly, and only the rows that
 * change centre are read again. A method brings its own way to prune the search on the processor.
 */
#pragma once

#include "engine/methods/common/centres.h"

/* The statistics of a pass, as int64_t. */
enum {
    ADIT_ASSIGNED_DISTANCES, /* their sum, unless the search skips rows */
    ADIT_ASSIGNED_MOVES,     /* how many rows have changed centre */
    ADIT_ASSIGNED_SUMS, /* for each centre, the change in its sum for each column and in its count
                         */
};

typedef struct {
    const AditCentres *centres; /* between passes, others that are no more may take their place */
    gboolean is_fresh;          /* no row has a centre; true of the first pass in any case */
    size_t rows;                /* in all shards */
    double *scales;             /* a coordinate times its column's scale is a term of a sum */
    size_t most_centres;
    AditDevice *device;
} AditAssigner;

/* Fills in the steps that search on the processor. */
typedef void (*AditPruning)(const AditAssigner *assigner, AditStage *stage);

/* Fills in a stage's sizes and every step but `update`. Its model must begin with the assigner. */
void adit_assigner_init(AditAssigner *assigner, const AditCentres *centres, const AditLoop *loop,
                        AditPruning pruning, AditStage *stage);
void adit_assigner_clear(AditAssigner *assigner);

/* From a pass's statistics, before the centres are packed again. */
double adit_assigner_get_mean_distance(const AditAssigner *assigner, const int64_t *statistics);

/* Warns if a device has assigned rows that lie too near their centres for single precision.
 * `distance` is a typical one, in the space. */
void adit_assigner_check_precision(const AditRun *run, const AditSpace *space, double distance);

/* For the ways to prune. */

enum { ADIT_MOST_COLUMNS_FETCHED_AHEAD = 64 };

/* The columns in which a row that moves is fetched at once, to be read at the end of its block. */
typedef struct {
    const double *values[ADIT_MOST_COLUMNS_FETCHED_AHEAD];
    size_t count;
} AditLookahead;

void adit_lookahead_init(AditLookahead *lookahead, const AditShard *shard);

/* The rows of a block that change centre. */
typedef struct {
    size_t count;
    uint32_t *rows;
    uint32_t *from; /* slots, or ADIT_NO_CENTRE */
    uint32_t *to;
} AditMovers;

AditMovers adit_movers_take(size_t most, AditArena *arena);

static inline void adit_movers_add(AditMovers *movers, const AditLookahead *lookahead, uint32_t row,
                                   uint32_t from, uint32_t to)
{
    movers->rows[movers->count] = row;
    movers->from[movers->count] = from;
    movers->to[movers->count++] = to;
    for (size_t j = 0; j < lookahead->count; j++)
        __builtin_prefetch(lookahead->values[j] + row, 0, 2);
}

/* Adds them to the statistics, and empties the list. `lines` has room for a tile of doubles. */
void adit_assigner_move(const AditAssigner *assigner, const AditShard *shard, AditMovers *movers,
                        double *lines, int64_t *statistics);
