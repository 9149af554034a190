/* A set of centres, ready for the search for each row's nearest.
 *
 * The search screens in single precision and decides in double wherever that leaves a doubt, so
 * it finds the centre that a plain double-precision search finds; the lowest index wins a tie. */
#pragma once

#include "engine/base/memory.h"
#include "engine/methods/common/space.h"
#include "kernels/cpu/kernels.h"

#define ADIT_NO_CENTRE UINT32_MAX

typedef struct {
    const AditSpace *space;
    const AditKernels *kernels;
    size_t count;
    const double *coordinates; /* one centre after another */
    double *rotation;          /* applied to all that is packed, or NULL */
    uint32_t *centre_of_slot;
    AditLiveGroup *groups; /* all of them */
    size_t group_count;
    float *buffer;
    double *norms; /* the largest in each part of the buffer */
    AditPackedCentres packed;
} AditCentres;

/* `coordinates` and `space` are lent. `order` lists the centres so that neighbours in it tend to
 * be near each other, and `rotation` is an orthogonal matrix that lines the rows up with the
 * axes. Both only make pruning faster, and may be NULL. If the team stops, the result is fit only
 * to be freed. */
AditCentres *adit_centres_new(const AditSpace *space, const double *coordinates, size_t count,
                              const uint32_t *order, const double *rotation, AditTeam *team);
void adit_centres_free(AditCentres *centres);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditCentres, adit_centres_free)

/* Call after the coordinates change. */
void adit_centres_pack(AditCentres *centres, AditTeam *team);

/* The fixed-point scale for summing the distances of all `rows` to the centres as now packed. */
double adit_centres_get_distance_scale(const AditCentres *centres, size_t rows);

/* A thread's working memory for searching. */
typedef struct {
    AditScreening screening;
    double *lines; /* two tiles in double precision */
    float *tile;
} AditSearch;

AditSearch adit_search_take(const AditCentres *centres, AditArena *arena);

/* How much that takes for `count` centres. */
size_t adit_search_measure(const AditSpace *space, size_t count);

/* Packs 1 to ADIT_TILE_ROWS rows as a tile, filling it up with copies of the last. */
void adit_centres_pack_rows(const AditCentres *centres, const AditShard *shard,
                            const uint32_t *rows, size_t count, double *lines, float *tile);

/* For each row of a tile. */
typedef struct {
    uint32_t slots[ADIT_TILE_ROWS]; /* of the nearest centres: see centre_of_slot */
    double distances[ADIT_TILE_ROWS];
    uint32_t runners_up[ADIT_TILE_ROWS]; /* centres, or ADIT_NO_CENTRE; only when asked for */
} AditNearest;

/* Searches the live groups for a tile that holds `rows`. With ADIT_SCREEN_BEST a distance may
 * have single precision; with ADIT_SCREEN_BEST_TWO it has double. */
void adit_centres_search(const AditCentres *centres, const AditShard *shard, const uint32_t *rows,
                         size_t count, const float *tile, const AditLiveGroup *live,
                         size_t live_count, AditScreenGoal goal, AditSearch *search,
                         AditNearest *nearest);

/* A bit for each of a tile's first `count` rows. */
static inline uint32_t adit_mark_first(size_t count)
{
    return (uint32_t)((UINT64_C(1) << count) - 1);
}

/* After screening: decides the doubtful rows' winners in double precision, from the table's own
 * values. */
void adit_centres_settle(const AditCentres *centres, const AditShard *shard, const uint32_t *rows,
                         size_t count, AditSearch *search);

/* Packs the rows, and searches all the centres for the best two. */
void adit_centres_search_all(const AditCentres *centres, const AditShard *shard,
                             const uint32_t *rows, size_t count, AditSearch *search,
                             AditNearest *nearest);

static inline double adit_square_distance(const double *from, const double *to, size_t columns)
{
    double square = 0;

    for (size_t j = 0; j < columns; j++)
        square += (from[j] - to[j]) * (from[j] - to[j]);
    return square;
}
