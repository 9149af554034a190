/* Assigns rows to centres by Hamerly's bounds: each row's lead over the next nearest centre.
 *
 * A row keeps its lead plus its centre's drift at that time, so a pass that skips it writes
 * nothing. The rows that have to be searched are gathered into tiles of their own. */
#include "engine/methods/kmeans/bounds.h"

#include <string.h>

enum {
    FETCHED_LINES = 64,            /* ahead of the tile at hand */
    CHECKED_TILES = 16,            /* between two looks at whether the run is cancelled */
    FEWEST_SEARCHED_IN_PLACE = 22, /* of a tile's rows */
};

typedef struct {
    float *tiles;
    uint32_t *slots;
    float *leads;
    AditLookahead lookahead;
} Prepared;

typedef struct {
    const AditBounds *bounds;
    const AditBlock *block;
    AditSearch search;
    AditMovers movers;
    AditRowQueue queue;
} Work;

static void take_memory(Work *work, AditArena *arena)
{
    const AditCentres *centres = work->bounds->assigner.centres;
    const size_t columns = centres->space->columns;

    work->queue.columns = columns;
    work->queue.lines = adit_arena_take(arena, columns * ADIT_QUEUE_ROWS, sizeof(float));
    work->movers = adit_movers_take(ADIT_ROW_LEADS_BLOCK, arena);
    work->search = adit_search_take(centres, arena);
    work->queue.tile = work->search.tile;
}

static void *prepare(void *model, const AditShard *shard, AditTeam *team)
{
    const size_t rows = adit_round_up(shard->row_count, ADIT_TILE_ROWS);
    Prepared *prepared = g_new0(Prepared, 1);

    prepared->tiles = adit_team_allocate(team, rows, shard->input_count * sizeof(float));
    prepared->slots = adit_team_allocate(team, rows, sizeof(uint32_t));
    prepared->leads = adit_team_allocate(team, rows, sizeof(float));
    adit_lookahead_init(&prepared->lookahead, shard);
    return prepared;
}

static void release(void *data)
{
    Prepared *prepared = data;

    g_free(prepared->tiles);
    g_free(prepared->slots);
    g_free(prepared->leads);
    g_free(prepared);
}

static void settle(Work *work, const uint32_t *positions, size_t count)
{
    const AditShard *shard = work->block->shard;
    uint32_t rows[ADIT_TILE_ROWS];

    for (size_t i = 0; i < count; i++)
        rows[i] = shard->rows[positions[i]];
    adit_centres_settle(work->bounds->assigner.centres, shard, rows, count, &work->search);
}

/* `slots` and `leads` are the tile's, and aligned. */
static void search(Work *work, const float *tile, const uint32_t *positions, size_t count,
                   const uint32_t *slots, float *leads)
{
    static const AditLookahead none = {0};
    const AditCentres *centres = work->bounds->assigner.centres;
    const gboolean is_fresh = work->bounds->assigner.is_fresh;
    const Prepared *prepared = work->block->prepared;
    AditScreening *screening = &work->search.screening;

    centres->kernels->screen(&centres->packed, tile, centres->groups, centres->group_count,
                             ADIT_SCREEN_LEAD, screening);
    if (screening->doubtful & adit_mark_first(count))
        settle(work, positions, count);

    centres->kernels->renew_leads(screening, work->bounds->limits, centres->count, leads);

    uint32_t moved = is_fresh ? UINT32_MAX : centres->kernels->find_moved(screening, slots);
    for (moved &= adit_mark_first(count); moved; moved &= moved - 1) {
        const int i = __builtin_ctz(moved);

        adit_movers_add(&work->movers, is_fresh ? &none : &prepared->lookahead,
                        work->block->shard->rows[positions[i]],
                        is_fresh ? ADIT_NO_CENTRE : slots[i], screening->winners[i]);
        prepared->slots[positions[i]] = screening->winners[i];
    }
}

static void search_queued(Work *work, size_t count)
{
    const Prepared *prepared = work->block->prepared;
    const uint32_t *positions = work->queue.positions;
    _Alignas(ADIT_ALIGNMENT) uint32_t slots[ADIT_TILE_ROWS];
    _Alignas(ADIT_ALIGNMENT) float leads[ADIT_TILE_ROWS];

    for (size_t i = 0; i < ADIT_TILE_ROWS; i++)
        slots[i] = prepared->slots[positions[i]];
    search(work, work->queue.tile, positions, count, slots, leads);
    for (size_t i = 0; i < count; i++)
        prepared->leads[positions[i]] = leads[i];
}

/* Each line of a tile is two of the cache, of which only those with stale rows are read. */
static void fetch_tile(const AditBlock *block, size_t first, uint32_t stale)
{
    enum { HALF = ADIT_TILE_ROWS / 2 };
    const size_t columns = block->shard->input_count;
    const float *tile = ((const Prepared *)block->prepared)->tiles + first * columns;

    for (size_t half = 0; half < ADIT_TILE_ROWS; half += HALF) {
        if (!(stale >> half & adit_mark_first(HALF)))
            continue;
        adit_fetch_words(block->shard->rows + first + half, HALF);
        for (size_t j = 0; j < columns; j++)
            adit_fetch_words(tile + j * ADIT_TILE_ROWS + half, HALF);
    }
}

static void visit_tile(Work *work, size_t first, size_t count, uint32_t stale)
{
    const AditCentres *centres = work->bounds->assigner.centres;
    const AditShard *shard = work->block->shard;
    const Prepared *prepared = work->block->prepared;
    float *tile = prepared->tiles + first * shard->input_count;

    if (!work->bounds->is_packed)
        adit_centres_pack_rows(centres, shard, shard->rows + first, count, work->search.lines,
                               tile);
    if (__builtin_popcount(stale) >= FEWEST_SEARCHED_IN_PLACE || work->bounds->assigner.is_fresh) {
        uint32_t positions[ADIT_TILE_ROWS];
        for (uint32_t i = 0; i < ADIT_TILE_ROWS; i++)
            positions[i] = (uint32_t)first + i;
        search(work, tile, positions, count, prepared->slots + first, prepared->leads + first);
    } else if (stale && centres->kernels->enqueue(&work->queue, tile, (uint32_t)first, stale)) {
        search_queued(work, ADIT_TILE_ROWS);
    }
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const AditBounds *bounds = model;
    const AditAssigner *assigner = &bounds->assigner;
    const Prepared *prepared = block->prepared;
    const size_t columns = block->shard->input_count;
    const size_t tiles = adit_divide_up(block->count, ADIT_TILE_ROWS);
    const size_t ahead = FETCHED_LINES / columns;
    uint32_t stale[ADIT_ROW_LEADS_BLOCK / ADIT_TILE_ROWS];
    Work work = {bounds, block};

    take_memory(&work, &(AditArena){block->scratch, 0});
    memset(stale, 0xff, sizeof stale);
    if (!assigner->is_fresh)
        assigner->centres->kernels->find_stale(prepared->leads + block->first,
                                               prepared->slots + block->first, tiles,
                                               bounds->limits, assigner->centres->count, stale);
    for (size_t t = 0, fetched = 0; t < tiles; t++) {
        const size_t count = MIN(ADIT_TILE_ROWS, block->count - t * ADIT_TILE_ROWS);

        if (t % CHECKED_TILES == 0 && adit_team_is_stopped(block->team))
            return;
        for (; ahead > 0 && fetched < MIN(t + ahead + 1, tiles); fetched++)
            fetch_tile(block, block->first + fetched * ADIT_TILE_ROWS, stale[fetched]);
        visit_tile(&work, block->first + t * ADIT_TILE_ROWS, count,
                   stale[t] & adit_mark_first(count));
    }

    /* Any rows of this block will do to fill up the last tile. */
    const size_t left = work.queue.count;
    if (left > 0) {
        assigner->centres->kernels->enqueue(
            &work.queue, prepared->tiles + block->first * work.queue.columns,
            (uint32_t)block->first, adit_mark_first(ADIT_TILE_ROWS - left));
        search_queued(&work, left);
    }
    adit_assigner_move(assigner, block->shard, &work.movers, work.search.lines, statistics);
}

void adit_row_leads_fill_stage(const AditAssigner *assigner, AditStage *stage)
{
    AditArena arena = {0};

    take_memory(&(Work){(const AditBounds *)assigner}, &arena);
    stage->scratch_size = arena.size;
    stage->prepare = prepare;
    stage->release = release;
    stage->accumulate = accumulate;
}
