/* Assigns rows to centres that are many and move far, as a map's units do.
 *
 * Rows of few columns are put in k-d order once. Each block, each quarter of it and each tile then
 * has a tight box, and drops the centres that lose, everywhere in that box, to the one that its
 * middle row chose in the last pass. Boxes of many columns drop too few to pay. */
#include "engine/methods/common/kd-order.h"
#include "engine/methods/som/som.h"

#include <math.h>
#include <string.h>

enum { LEVELS = 3, FAN_OUT = 4, FEWEST_BLOCKS_PER_WORKER = 8 };

/* The rows under one box at each level. */
static const size_t level_rows[LEVELS] = {ADIT_MOST_BLOCK_ROWS, ADIT_MOST_BLOCK_ROWS / FAN_OUT,
                                          ADIT_TILE_ROWS};

/* As a table, so that comparing a tile's rows can be vectorised on any processor. */
#define FOUR_BITS(first) 1u << (first), 2u << (first), 4u << (first), 8u << (first)
static const uint32_t row_bits[ADIT_TILE_ROWS] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                                  FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                                  FOUR_BITS(24), FOUR_BITS(28)};

typedef struct {
    const AditCentres *centres;
    const AditShard *shard;
    size_t block_rows;
    size_t top_level; /* the first whose boxes fit in a block */
    float *tiles;
    uint32_t *rows;   /* the table's row at each position */
    uint32_t *slots;  /* each position's centre in the last pass, plus one; 0 before the first */
    uint32_t *rivals; /* the slot of each largest box's middle row, as the pass began */
    float *boxes[LEVELS]; /* NULL if nothing is pruned */
    AditLookahead lookahead;
} Prepared;

typedef struct {
    AditSearch search;
    AditLiveGroup *live[LEVELS];
    AditMovers moved;
    double distance_scale;
} Workspace;

static Workspace take_workspace(const AditCentres *centres, AditArena *arena)
{
    Workspace workspace = {.search = adit_search_take(centres, arena)};

    for (size_t level = 0; level < LEVELS; level++)
        workspace.live[level] =
            adit_arena_take(arena, centres->group_count + 1, sizeof(AditLiveGroup));
    workspace.moved = adit_movers_take(ADIT_MOST_BLOCK_ROWS, arena);
    return workspace;
}

static size_t workspace_size(const AditCentres *centres)
{
    AditArena arena = {0};

    take_workspace(centres, &arena);
    return arena.size;
}

static size_t box_floats(const Prepared *prepared)
{
    return 2 * prepared->centres->space->columns + 1;
}

static float *get_tile(const Prepared *prepared, size_t position)
{
    return prepared->tiles + position * prepared->centres->space->columns;
}

static float *get_box(const Prepared *prepared, size_t level, size_t position)
{
    return prepared->boxes[level] + position / level_rows[level] * box_floats(prepared);
}

/* Packs a tile in the shard's order, and turns it into one point after another. */
static void pack_points(void *data, const AditTask *task)
{
    const Prepared *prepared = data;
    const size_t columns = prepared->centres->space->columns;
    const size_t first = task->index * ADIT_TILE_ROWS;
    AditSearch search = adit_search_take(prepared->centres, &(AditArena){task->scratch, 0});
    float *points = get_tile(prepared, first);

    adit_centres_pack_rows(prepared->centres, prepared->shard, prepared->shard->rows + first,
                           MIN(ADIT_TILE_ROWS, prepared->shard->row_count - first), search.lines,
                           search.tile);
    for (size_t i = 0; i < ADIT_TILE_ROWS; i++) {
        for (size_t j = 0; j < columns; j++)
            points[i * columns + j] = search.tile[j * ADIT_TILE_ROWS + i];
    }
}

static void fit_box(const Prepared *prepared, size_t first, size_t end, float *box)
{
    const size_t columns = prepared->centres->space->columns;

    box[2 * columns] = 0;
    for (size_t j = 0; j < columns; j++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t position = first; position < end; position += ADIT_TILE_ROWS) {
            const float *line = get_tile(prepared, position) + j * ADIT_TILE_ROWS;
#pragma omp simd reduction(min : low) reduction(max : high)
            for (size_t i = 0; i < ADIT_TILE_ROWS; i++) {
                low = MIN(low, line[i]);
                high = MAX(high, line[i]);
            }
        }
        box[j] = (low + high) / 2;
        box[columns + j] = (high - low) / 2;
        box[2 * columns] += MAX(low * low, high * high);
    }
}

static void pack_block(void *data, const AditTask *task)
{
    const Prepared *prepared = data;
    const AditShard *shard = prepared->shard;
    const size_t first = task->index * prepared->block_rows;
    const size_t end = MIN(first + prepared->block_rows, shard->row_count);
    AditSearch search = adit_search_take(prepared->centres, &(AditArena){task->scratch, 0});

    for (size_t i = first; i < end; i++)
        prepared->rows[i] = shard->rows[prepared->boxes[0] ? prepared->rows[i] : i];
    for (size_t i = first; i < end; i += ADIT_TILE_ROWS)
        adit_centres_pack_rows(prepared->centres, shard, prepared->rows + i,
                               MIN(ADIT_TILE_ROWS, end - i), search.lines, get_tile(prepared, i));

    for (size_t level = prepared->top_level; prepared->boxes[0] && level < LEVELS; level++) {
        for (size_t i = first; i < end; i += level_rows[level])
            fit_box(prepared, i, MIN(i + level_rows[level], end), get_box(prepared, level, i));
    }
}

static void *prepare(void *model, const AditShard *shard, AditTeam *team)
{
    const AditCentres *centres = ((const AditAssigner *)model)->centres;
    const size_t columns = centres->space->columns;
    const size_t tiles = adit_divide_up(shard->row_count, ADIT_TILE_ROWS);
    Prepared *prepared = g_new0(Prepared, 1);

    prepared->centres = centres;
    prepared->shard = shard;
    prepared->block_rows = adit_shard_get_block_rows(shard);
    while (prepared->top_level + 1 < LEVELS &&
           level_rows[prepared->top_level] > prepared->block_rows)
        prepared->top_level++;
    adit_lookahead_init(&prepared->lookahead, shard);
    prepared->tiles = adit_team_allocate(team, tiles, columns * ADIT_TILE_ROWS * sizeof(float));
    prepared->rows = adit_team_allocate(team, shard->row_count, sizeof(uint32_t));

    if (columns <= ADIT_KD_MOST_COLUMNS &&
        adit_team_run(team, tiles, workspace_size(centres), pack_points, prepared)) {
        adit_kd_order(prepared->tiles, shard->row_count, columns, prepared->block_rows,
                      prepared->rows, team);
        for (size_t level = 0; level < LEVELS; level++)
            prepared->boxes[level] =
                adit_team_allocate(team, adit_divide_up(shard->row_count, level_rows[level]),
                                   box_floats(prepared) * sizeof(float));
    }
    prepared->slots = adit_team_allocate(team, shard->row_count, sizeof(uint32_t));
    prepared->rivals =
        adit_team_allocate(team, adit_divide_up(shard->row_count, level_rows[0]), sizeof(uint32_t));
    adit_team_run(team, adit_shard_count_blocks(shard), workspace_size(centres), pack_block,
                  prepared);
    return prepared;
}

static void release(void *data)
{
    Prepared *prepared = data;

    for (size_t level = 0; level < LEVELS; level++)
        g_free(prepared->boxes[level]);
    g_free(prepared->tiles);
    g_free(prepared->rows);
    g_free(prepared->slots);
    g_free(prepared->rivals);
    g_free(prepared);
}

/* Visits every row. Several blocks may share a largest box, and each must prune it alike. */
static size_t choose(const void *model, const AditShard *shard, void *data)
{
    const Prepared *prepared = data;

    for (size_t first = 0; prepared->rivals && first < shard->row_count; first += level_rows[0])
        prepared->rivals[first / level_rows[0]] =
            prepared->slots[first + MIN(level_rows[0], shard->row_count - first) / 2];
    return shard->row_count;
}

/* Assigns a tile, notes the rows that moved, and returns the sum of all its distances in fixed
 * point, which adds up alike in any blocks. */
static int64_t assign_tile(const Prepared *prepared, size_t first, size_t count,
                           const AditLiveGroup *live, size_t live_count, Workspace *workspace)
{
    uint32_t *slots = prepared->slots + first;
    AditNearest nearest;
    uint32_t moved = 0;
    double distances = 0;

    adit_centres_search(prepared->centres, prepared->shard, prepared->rows + first, count,
                        get_tile(prepared, first), live, live_count, ADIT_SCREEN_BEST,
                        &workspace->search, &nearest);
#pragma omp simd reduction(+ : distances) reduction(| : moved)
    for (size_t i = 0; i < count; i++) {
        distances += nearest.distances[i];
        moved |= slots[i] != nearest.slots[i] + 1 ? row_bits[i] : 0;
    }
    for (; moved; moved &= moved - 1) {
        size_t i = (size_t)__builtin_ctz(moved);
        adit_movers_add(&workspace->moved, &prepared->lookahead, prepared->rows[first + i],
                        slots[i] - 1, nearest.slots[i]);
        slots[i] = nearest.slots[i] + 1;
    }
    return (int64_t)(distances * workspace->distance_scale);
}

static int64_t assign_range(const AditBlock *block, size_t level, size_t first, size_t end,
                            const AditLiveGroup *live, size_t live_count, Workspace *workspace)
{
    const Prepared *prepared = block->prepared;
    const AditCentres *centres = prepared->centres;
    int64_t distances = 0;

    g_assert(level < LEVELS);
    for (size_t start = first; start < end && !adit_team_is_stopped(block->team);
         start += level_rows[level]) {
        const size_t count = MIN(level_rows[level], end - start);
        const uint32_t rival = level == 0 ? prepared->rivals[start / level_rows[0]]
                                          : prepared->slots[start + count / 2];
        const AditLiveGroup *kept = live;
        size_t kept_count = live_count;

        if (prepared->boxes[0] && rival > 0) {
            kept = workspace->live[level];
            kept_count =
                centres->kernels->prune(&centres->packed, get_box(prepared, level, start),
                                        rival - 1, live, live_count, workspace->live[level]);
        }
        distances +=
            level + 1 < LEVELS
                ? assign_range(block, level + 1, start, start + count, kept, kept_count, workspace)
                : assign_tile(prepared, start, count, kept, kept_count, workspace);
    }
    return distances;
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const AditAssigner *assigner = model;
    const AditCentres *centres = assigner->centres;
    const Prepared *prepared = block->prepared;
    Workspace workspace = take_workspace(centres, &(AditArena){block->scratch, 0});

    workspace.distance_scale = adit_centres_get_distance_scale(centres, assigner->rows);
    ((int64_t *)statistics)[ADIT_ASSIGNED_DISTANCES] +=
        assign_range(block, prepared->top_level, block->first, block->first + block->count,
                     centres->groups, centres->group_count, &workspace);
    adit_assigner_move(assigner, block->shard, &workspace.moved, workspace.search.lines,
                       statistics);
}

/* A block of outliers prunes little, and may take ten times as long as most. Smaller blocks keep
 * many threads from waiting for it, at the price of pruning the largest boxes again in each. */
size_t adit_som_choose_block_rows(const AditLoop *loop)
{
    const size_t usual = adit_loop_choose_block_rows(loop, level_rows[0]);

    return loop->own_count < usual * FEWEST_BLOCKS_PER_WORKER * adit_loop_count_workers(loop)
               ? MIN(usual, level_rows[1])
               : usual;
}

void adit_som_assign_by_boxes(const AditAssigner *assigner, AditStage *stage)
{
    stage->scratch_size = workspace_size(assigner->centres);
    stage->prepare = prepare;
    stage->release = release;
    stage->choose = choose;
    stage->accumulate = accumulate;
}
