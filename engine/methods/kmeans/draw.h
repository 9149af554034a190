/* Draws rows that lie far from some centres, on any number of shards. */
#pragma once

#include "engine/methods/common/space.h"

/* Distinct rows that stand for the table. */
typedef struct {
    size_t count;
    double *coordinates;
    double *weights; /* how many rows are nearest to each */
} AditCandidates;

/* The oversampling of k-means‖ (Bahmani and others, 2012): from one random row, each round draws
 * more with chances in proportion to their squared distances from those that it has. There are at
 * least `clusters`, if the table has that many distinct rows. */
gboolean adit_candidates_draw(AditCandidates *candidates, const AditLoop *loop,
                              const AditSpace *space, size_t clusters, uint64_t seed,
                              GError **error);
void adit_candidates_clear(AditCandidates *candidates);

/* Writes up to `wanted` distinct rows that are farthest from their nearest centres, and returns
 * how many. It may be called from another stage's update. */
size_t adit_draw_farthest(const AditLoop *loop, const AditSpace *space, const double *centres,
                          size_t count, size_t wanted, double *coordinates);
