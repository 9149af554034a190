/* Assigns rows to centres by Elkan's bounds, kept for a whole tile: its least lead over each
 * centre.
 *
 * Now and then a block's rows are sorted by their centre, and by how near they are to leaving it.
 * A tile is then searched against a few neighbours only, or not at all. */
#include "engine/methods/kmeans/bounds.h"

#include <math.h>
#include <string.h>

enum {
    FIRST_SORT = 1,     /* the pass that ends with it; before, too many rows still move */
    SORT_SPACING = 6,   /* each sort comes this many times as late as the last */
    OCTAVES = 16,       /* of the gap between a row's two best scores */
    MOST_MOVERS = 512,  /* that wait while their values are fetched */
    FETCHED_TILES = 3,  /* ahead of the one at hand */
    CHECKED_TILES = 64, /* between two looks at whether the run is cancelled */
};

typedef struct {
    float *tiles;
    uint32_t *rows; /* as sorted */
    uint32_t *slots;
    float *leads; /* whole groups for each tile */
    AditLookahead lookahead;
} Prepared;

typedef struct {
    const AditBounds *bounds;
    const AditBlock *block;
    Prepared own;  /* from the block's first row on */
    size_t stride; /* of its leads */
    AditSearch search;
    AditMovers movers;

    /* For sorting. */
    uint32_t *keys;
    uint32_t *starts;
    uint32_t *sources;
    uint32_t *line;
} Work;

static void take_memory(Work *work, AditArena *arena)
{
    const AditCentres *centres = work->bounds->assigner.centres;
    const size_t rows = work->bounds->block_rows;

    work->search = adit_search_take(centres, arena);
    work->movers = adit_movers_take(MOST_MOVERS + ADIT_TILE_ROWS, arena);
    work->keys = adit_arena_take(arena, rows, sizeof(uint32_t));
    work->starts = adit_arena_take(arena, centres->count * OCTAVES + 1, sizeof(uint32_t));
    work->sources = adit_arena_take(arena, rows, sizeof(uint32_t));
    work->line = adit_arena_take(arena, rows, sizeof(uint32_t));
}

static void *prepare(void *model, const AditShard *shard, AditTeam *team)
{
    const size_t rows = adit_round_up(shard->row_count, ADIT_TILE_ROWS);
    const size_t stride = adit_round_up(((AditAssigner *)model)->most_centres, ADIT_GROUP_SLOTS);
    Prepared *prepared = g_new0(Prepared, 1);

    prepared->tiles = adit_team_allocate(team, rows, shard->input_count * sizeof(float));
    prepared->rows = adit_team_allocate(team, rows, sizeof(uint32_t));
    prepared->slots = adit_team_allocate(team, rows, sizeof(uint32_t));
    prepared->leads = adit_team_allocate(team, rows / ADIT_TILE_ROWS, stride * sizeof(float));
    adit_lookahead_init(&prepared->lookahead, shard);
    return prepared;
}

static void release(void *data)
{
    Prepared *prepared = data;

    g_free(prepared->tiles);
    g_free(prepared->rows);
    g_free(prepared->slots);
    g_free(prepared->leads);
    g_free(prepared);
}

static gboolean ends_with_sort(size_t pass)
{
    size_t due = FIRST_SORT;

    while (due < pass)
        due *= SORT_SPACING;
    return due == pass;
}

/* `values` holds a line of ADIT_TILE_ROWS words every `stride` words. */
static void permute(const Work *work, void *values, size_t stride)
{
    const size_t count = work->block->count;
    const size_t size = sizeof(uint32_t);
    char *bytes = values;

    for (size_t first = 0; first < count; first += ADIT_TILE_ROWS)
        memcpy(work->line + first, bytes + first / ADIT_TILE_ROWS * stride * size,
               ADIT_TILE_ROWS * size);
    for (size_t first = 0; first < count; first += ADIT_TILE_ROWS) {
        char *to = bytes + first / ADIT_TILE_ROWS * stride * size;
        const uint32_t *sources = work->sources + first;
        const uint32_t *line = work->line;

        for (size_t i = 0; i < ADIT_TILE_ROWS; i++)
            memcpy(to + i * size, line + sources[i], size);
    }
}

/* The last tile is filled up with copies of its last row. */
static void sort_rows(Work *work)
{
    const size_t count = work->block->count;
    const size_t columns = work->block->shard->input_count;
    const size_t key_count = work->bounds->assigner.centres->count * OCTAVES;
    const size_t tiles = adit_divide_up(count, ADIT_TILE_ROWS);

    memset(work->starts, 0, (key_count + 1) * sizeof(uint32_t));
    for (size_t i = 0; i < count; i++)
        work->starts[work->keys[i] + 1]++;
    for (size_t key = 0; key < key_count; key++)
        work->starts[key + 1] += work->starts[key];
    for (uint32_t i = 0; i < count; i++)
        work->sources[work->starts[work->keys[i]]++] = i;
    for (size_t i = count; i < tiles * ADIT_TILE_ROWS; i++)
        work->sources[i] = work->sources[count - 1];

    for (size_t j = 0; j < columns; j++)
        permute(work, work->own.tiles + j * ADIT_TILE_ROWS, columns * ADIT_TILE_ROWS);
    permute(work, work->own.rows, ADIT_TILE_ROWS);
    permute(work, work->own.slots, ADIT_TILE_ROWS);
    memset(work->own.leads, 0, tiles * work->stride * sizeof(float));
}

/* Within a centre, rows are sorted by the octave of their gap. */
static void write_keys(const Work *work, size_t first)
{
    const double spread = work->bounds->assigner.centres->space->spread;
    const AditScreening *screening = &work->search.screening;
    uint32_t *restrict keys = work->keys + first;
    int32_t gaps[ADIT_TILE_ROWS];
    int32_t widest = 0;

    /* The bits of a float rise by 2²³ an octave. */
    memcpy(&widest, &(float){(float)(spread * spread)}, sizeof widest);
    memcpy(gaps, screening->distances, sizeof gaps);
    for (size_t i = 0; i < ADIT_TILE_ROWS; i++) {
        const int32_t below = (widest - MAX(gaps[i], 0)) / (1 << 23);
        keys[i] = screening->winners[i] * OCTAVES + (uint32_t)CLAMP(below, 0, OCTAVES - 1);
    }
}

/* Returns how many rows the tile has. */
static size_t search(Work *work, size_t first)
{
    const AditCentres *centres = work->bounds->assigner.centres;
    const size_t count = MIN(ADIT_TILE_ROWS, work->block->count - first);
    const float *tile = work->own.tiles + first * centres->space->columns;
    AditScreening *screening = &work->search.screening;

    if (work->bounds->passes <= FIRST_SORT)
        centres->kernels->screen(&centres->packed, tile, centres->groups, centres->group_count,
                                 ADIT_SCREEN_GAP, screening);
    else
        centres->kernels->screen_rivals(&centres->packed, tile, centres->count,
                                        work->own.leads + first / ADIT_TILE_ROWS * work->stride,
                                        screening);
    if (screening->doubtful)
        adit_centres_settle(centres, work->block->shard, work->own.rows + first, count,
                            &work->search);
    return count;
}

static void add_movers(Work *work, int64_t *statistics)
{
    adit_assigner_move(&work->bounds->assigner, work->block->shard, &work->movers,
                       work->search.lines, statistics);
}

static gboolean is_stopped(const Work *work, size_t tiles_done)
{
    return tiles_done % CHECKED_TILES == 0 && adit_team_is_stopped(work->block->team);
}

/* Each start packs the rows anew, since it has to read them all for its sums. */
static void start(Work *work, int64_t *statistics)
{
    static const AditLookahead none = {0};
    const AditBlock *block = work->block;
    const uint32_t *winners = work->search.screening.winners;

    memcpy(work->own.rows, block->rows, block->count * sizeof(uint32_t));
    for (size_t first = 0; first < block->count && !is_stopped(work, first / ADIT_TILE_ROWS);
         first += ADIT_TILE_ROWS) {
        const size_t count = MIN(ADIT_TILE_ROWS, block->count - first);

        adit_centres_pack_rows(work->bounds->assigner.centres, block->shard, block->rows + first,
                               count, work->search.lines,
                               work->own.tiles + first * block->shard->input_count);
        search(work, first);
        memcpy(work->own.slots + first, winners, ADIT_TILE_ROWS * sizeof(uint32_t));
        for (size_t i = 0; i < count; i++)
            adit_movers_add(&work->movers, &none, block->rows[first + i], ADIT_NO_CENTRE,
                            winners[i]);
        add_movers(work, statistics);
    }
}

static void fetch_tile(const Work *work, size_t first)
{
    const size_t columns = work->block->shard->input_count;

    adit_fetch_words(work->own.tiles + first * columns, ADIT_TILE_ROWS * columns);
    adit_fetch_words(work->own.slots + first, ADIT_TILE_ROWS);
    adit_fetch_words(work->own.rows + first, ADIT_TILE_ROWS);
}

static void follow_tile(Work *work, size_t first)
{
    const AditKernels *kernels = work->bounds->assigner.centres->kernels;
    const AditScreening *screening = &work->search.screening;
    const uint32_t present = adit_mark_first(search(work, first));
    uint32_t *slots = work->own.slots + first;

    for (uint32_t moved = kernels->find_moved(screening, slots) & present; moved;
         moved &= moved - 1) {
        const size_t i = (size_t)__builtin_ctz(moved);

        adit_movers_add(&work->movers, &work->own.lookahead, work->own.rows[first + i], slots[i],
                        screening->winners[i]);
    }
    memcpy(slots, screening->winners, sizeof screening->winners);
}

/* Returns how many tiles have to be searched. */
static size_t list_tiles(const Work *work, uint32_t *listed)
{
    const AditCentres *centres = work->bounds->assigner.centres;
    const size_t tiles = adit_divide_up(work->block->count, ADIT_TILE_ROWS);

    if (work->bounds->passes > FIRST_SORT)
        return centres->kernels->shorten_leads(work->bounds->steps, centres->count, tiles,
                                               work->own.leads, listed);
    for (uint32_t tile = 0; tile < tiles; tile++)
        listed[tile] = tile;
    return tiles;
}

static void follow(Work *work, int64_t *statistics)
{
    const gboolean sorts = ends_with_sort(work->bounds->passes);
    uint32_t listed[ADIT_TILE_LEADS_BLOCK / ADIT_TILE_ROWS];
    const size_t count = list_tiles(work, listed);

    /* Rows that are not searched are far from leaving. */
    for (size_t i = 0; sorts && i < work->block->count; i++)
        work->keys[i] = work->own.slots[i] * OCTAVES;
    for (size_t i = 0; i < count; i++) {
        const size_t first = (size_t)listed[i] * ADIT_TILE_ROWS;

        if (is_stopped(work, i))
            return;
        if (i + FETCHED_TILES < count)
            fetch_tile(work, (size_t)listed[i + FETCHED_TILES] * ADIT_TILE_ROWS);
        follow_tile(work, first);
        if (sorts)
            write_keys(work, first);
        if (work->movers.count >= MOST_MOVERS)
            add_movers(work, statistics);
    }
    add_movers(work, statistics);
    if (sorts)
        sort_rows(work);
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const AditBounds *bounds = model;
    Work work = {bounds, block, *(const Prepared *)block->prepared};

    work.stride = adit_round_up(bounds->assigner.centres->count, ADIT_GROUP_SLOTS);
    work.own.tiles += block->first * block->shard->input_count;
    work.own.rows += block->first;
    work.own.slots += block->first;
    work.own.leads += block->first / ADIT_TILE_ROWS * work.stride;
    take_memory(&work, &(AditArena){block->scratch, 0});
    (bounds->assigner.is_fresh ? start : follow)(&work, statistics);
}

void adit_tile_leads_fill_stage(const AditAssigner *assigner, AditStage *stage)
{
    AditArena arena = {0};

    take_memory(&(Work){(const AditBounds *)assigner}, &arena);
    stage->scratch_size = arena.size;
    stage->prepare = prepare;
    stage->release = release;
    stage->accumulate = accumulate;
}
