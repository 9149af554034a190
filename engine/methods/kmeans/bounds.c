/* Follows the centres' moves, and chooses how rows keep their leads. */
#include "engine/methods/kmeans/bounds.h"

#include <float.h>
#include <string.h>

enum {
    FEWEST_BLOCK_ROWS = 256, /* or the last, partly filled tile would be most of the work */
    FEWEST_TILE_LEADS = 16,  /* or most centres are a tile's neighbours */
    MOST_TILE_LEADS = 256,   /* of a tile, which is 32 bytes a row */
    MOST_SORTED_VALUES = 1 << 18,
    FEWEST_SORTED_ROWS = 16, /* for each centre, in a block */
    BLOCKS_PER_WORKER = 4,
};

/* Blocks may follow the threads here, since the search and the sums are exact. */
static size_t choose_sorted_rows(const AditLoop *loop)
{
    const size_t share = loop->own_count / MAX(loop->shard_count, 1) /
                         (BLOCKS_PER_WORKER * adit_loop_count_workers(loop));
    const size_t most = MIN(ADIT_TILE_LEADS_BLOCK, MOST_SORTED_VALUES / loop->input_count);

    return MIN(adit_round_up(share, ADIT_TILE_ROWS), most - most % ADIT_TILE_ROWS);
}

void adit_bounds_init(AditBounds *bounds, const AditCentres *centres, const AditLoop *loop,
                      AditStage *stage)
{
    const size_t room = adit_round_up(centres->count, ADIT_TILE_ROWS);
    const size_t sorted_rows = choose_sorted_rows(loop);
    const gboolean sorts =
        centres->count >= FEWEST_TILE_LEADS && centres->count <= MOST_TILE_LEADS &&
        sorted_rows >= MAX(FEWEST_SORTED_ROWS * centres->count, FEWEST_BLOCK_ROWS);

    stage->block_rows =
        sorts ? sorted_rows
              : MAX(adit_loop_choose_block_rows(loop, ADIT_ROW_LEADS_BLOCK), FEWEST_BLOCK_ROWS);
    *bounds = (AditBounds){.block_rows = stage->block_rows,
                           .steps = g_new0(float, room),
                           .drifts = g_new0(double, centres->count),
                           .limits = g_new0(float, room)};
    adit_assigner_init(&bounds->assigner, centres, loop,
                       sorts ? adit_tile_leads_fill_stage : adit_row_leads_fill_stage, stage);
}

void adit_bounds_clear(AditBounds *bounds)
{
    adit_assigner_clear(&bounds->assigner);
    g_free(bounds->steps);
    g_free(bounds->drifts);
    g_free(bounds->limits);
}

double adit_bounds_measure_row(size_t centres)
{
    const size_t leads = centres <= MOST_TILE_LEADS ? adit_round_up(centres, ADIT_GROUP_SLOTS) : 0;

    return 2 * sizeof(uint32_t) + (double)(leads * sizeof(float)) / ADIT_TILE_ROWS;
}

void adit_bounds_restart(AditBounds *bounds, const AditCentres *centres)
{
    bounds->assigner.centres = centres;
    bounds->assigner.is_fresh = TRUE;
    bounds->passes = 0;
    memset(bounds->drifts, 0, centres->count * sizeof(double));
    memset(bounds->limits, 0, centres->count * sizeof(float));
}

/* A row's own centre may have left it, and the fastest of the others may have come nearer. */
void adit_bounds_follow(AditBounds *bounds, const double *distances)
{
    const size_t count = bounds->assigner.centres->count;
    double longest = 0;
    double second = 0;

    for (size_t centre = 0; centre < count; centre++) {
        second = MAX(second, MIN(longest, distances[centre]));
        longest = MAX(longest, distances[centre]);
    }
    for (size_t centre = 0; centre < count; centre++) {
        bounds->drifts[centre] +=
            distances[centre] + (distances[centre] == longest ? second : longest);
        bounds->limits[centre] = (float)bounds->drifts[centre];
        bounds->steps[centre] = (float)(distances[centre] * (1 + 4 * FLT_EPSILON));
    }
    bounds->assigner.is_fresh = FALSE;
    bounds->passes++;
}
