/* Draws rows that lie far from some centres.
 *
 * Each row makes a bid, and the highest win. A bid depends on the row's position alone, and the
 * highest of two lists are among the highest of each, so blocks and shards make no difference. */
#include "engine/methods/kmeans/draw.h"

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/methods/common/centres.h"
#include "engine/methods/common/sample.h"

#include <math.h>
#include <string.h>

enum { ROUNDS = 4, FEWEST_PER_ROUND = 64, BLOCK_ROWS = 8192 };

typedef struct {
    double bid;
    size_t position;
} Bid;

/* The statistics are a heap of the highest bids, with the lowest of them first, and then a count
 * for each candidate. */
typedef struct {
    const AditLoop *loop;
    const AditSpace *space;
    size_t wanted; /* in a round */
    size_t room;   /* for candidates; 0 if they are not counted, and chance plays no part */
    uint64_t seed;
    size_t round;
    size_t clusters;

    AditCandidates *found;
    AditCentres *newest; /* the centres that the rows have not met yet */
    size_t known;        /* how many they have */
} Draw;

typedef struct {
    double *distances;
    uint32_t *nearest;
} Prepared;

static gboolean is_lower(Bid one, Bid other)
{
    return one.bid < other.bid || (one.bid == other.bid && one.position > other.position);
}

static void offer(Bid *heap, size_t size, Bid bid)
{
    size_t place = 0;

    if (!is_lower(heap[0], bid))
        return;
    for (size_t child = 1; child < size; child = 2 * place + 1) {
        child += child + 1 < size && is_lower(heap[child + 1], heap[child]) ? 1 : 0;
        if (!is_lower(heap[child], bid))
            break;
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = bid;
}

static double *get_counts(const Draw *draw, const void *statistics)
{
    return (double *)((const Bid *)statistics + draw->wanted);
}

static void *prepare(void *model, const AditShard *shard, AditTeam *team)
{
    Prepared prepared = {adit_team_allocate(team, shard->row_count, sizeof(double)),
                         adit_team_allocate(team, shard->row_count, sizeof(uint32_t))};

    return g_memdup2(&prepared, sizeof prepared);
}

static void release(void *prepared)
{
    g_free(((Prepared *)prepared)->distances);
    g_free(((Prepared *)prepared)->nearest);
    g_free(prepared);
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const Draw *draw = model;
    const AditCentres *centres = draw->newest;
    const Prepared *prepared = block->prepared;
    AditSearch search = adit_search_take(centres, &(AditArena){block->scratch, 0});

    for (size_t first = 0; first < block->count && !adit_team_is_stopped(block->team);
         first += ADIT_TILE_ROWS) {
        const size_t count = MIN(ADIT_TILE_ROWS, block->count - first);
        AditNearest nearest;

        adit_centres_pack_rows(centres, block->shard, block->rows + first, count, search.lines,
                               search.tile);
        adit_centres_search(centres, block->shard, block->rows + first, count, search.tile,
                            centres->groups, centres->group_count, ADIT_SCREEN_BEST, &search,
                            &nearest);
        for (size_t i = 0; i < count; i++) {
            const size_t at = block->first + first + i;
            const gboolean is_nearer =
                draw->known == 0 || nearest.distances[i] < prepared->distances[at];
            const double distance = is_nearer ? nearest.distances[i] : prepared->distances[at];
            Bid bid = {distance * distance, block->shard->first + at};

            prepared->distances[at] = distance;
            prepared->nearest[at] =
                is_nearer ? (uint32_t)draw->known + nearest.slots[i] : prepared->nearest[at];
            if (draw->room > 0) {
                bid.bid /= adit_random_uniform(draw->seed + draw->round, bid.position);
                get_counts(draw, statistics)[prepared->nearest[at]]++;
            }
            offer(statistics, draw->wanted, bid);
        }
    }
}

static void merge(const void *model, void *earlier, const void *later)
{
    const Draw *draw = model;

    for (size_t i = 0; i < draw->wanted; i++)
        offer(earlier, draw->wanted, ((const Bid *)later)[i]);
    for (size_t i = 0; i < draw->room; i++)
        get_counts(draw, earlier)[i] += get_counts(draw, later)[i];
}

static int compare_positions(const void *one, const void *other)
{
    return (*(const size_t *)one > *(const size_t *)other) -
           (*(const size_t *)one < *(const size_t *)other);
}

/* Appends the winners' coordinates in the order of the table, each once. */
static void add_winners(const Draw *draw, const Bid *bids)
{
    const size_t size = draw->space->columns * sizeof(double);
    AditCandidates *found = draw->found;
    char *const rows = (char *)found->coordinates + found->count * size;
    g_autofree size_t *positions = g_new(size_t, draw->wanted);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    size_t count = 0;

    for (size_t i = 0; i < draw->wanted; i++) {
        if (bids[i].bid > 0)
            positions[count++] = bids[i].position;
    }
    qsort(positions, count, sizeof *positions, compare_positions);
    if (!adit_sample_read(draw->loop, draw->space, positions, count, (double *)rows, NULL))
        return;
    for (size_t i = 0; i < count; i++) {
        if (g_hash_table_add(seen, g_bytes_new(rows + i * size, size)))
            memmove((char *)found->coordinates + found->count++ * size, rows + i * size, size);
    }
}

static void meet_newest(Draw *draw, size_t known)
{
    g_clear_pointer(&draw->newest, adit_centres_free);
    draw->known = known;
    draw->newest =
        adit_centres_new(draw->space, draw->found->coordinates + known * draw->space->columns,
                         draw->found->count - known, NULL, NULL, draw->loop->team);
}

static gboolean end_round(void *model, const void *statistics, AditTeam *team)
{
    Draw *draw = model;
    const size_t known = draw->found->count;

    memcpy(draw->found->weights, get_counts(draw, statistics), known * sizeof(double));
    if (draw->round++ >= ROUNDS && known >= draw->clusters)
        return FALSE;
    add_winners(draw, statistics);
    if (draw->found->count == known)
        return FALSE;
    meet_newest(draw, known);
    return TRUE;
}

static gboolean run(Draw *draw, AditStage stage, size_t most_centres, GError **error)
{
    stage.statistics_size = draw->wanted * sizeof(Bid) + draw->room * sizeof(double);
    stage.scratch_size = adit_search_measure(draw->space, most_centres);
    stage.block_rows = adit_loop_choose_block_rows(draw->loop, BLOCK_ROWS);
    stage.prepare = prepare;
    stage.release = release;
    stage.accumulate = accumulate;
    stage.merge = merge;

    const gboolean is_done = adit_loop_run(draw->loop, &stage, draw, error);
    adit_centres_free(draw->newest);
    return is_done;
}

gboolean adit_candidates_draw(AditCandidates *candidates, const AditLoop *loop,
                              const AditSpace *space, size_t clusters, uint64_t seed,
                              GError **error)
{
    const size_t wanted = MIN(MAX(2 * clusters, FEWEST_PER_ROUND), loop->row_count);
    Draw draw = {loop, space,    wanted,    1 + ROUNDS * wanted, adit_random(seed, 0),
                 0,    clusters, candidates};
    const size_t first = adit_random(seed, 1) % loop->row_count;

    *candidates = (AditCandidates){
        1, adit_team_allocate(loop->team, draw.room, space->columns * sizeof(double)),
        adit_team_allocate(loop->team, draw.room, sizeof(double))};
    if (!adit_sample_read(loop, space, &first, 1, candidates->coordinates, error))
        return FALSE;
    meet_newest(&draw, 0);
    return run(&draw,
               (AditStage){
                   .name = N_("Choosing starts, round"), .passes = ROUNDS + 1, .update = end_round},
               wanted, error);
}

void adit_candidates_clear(AditCandidates *candidates)
{
    g_free(candidates->coordinates);
    g_free(candidates->weights);
}

static gboolean take_winners(void *draw, const void *statistics, AditTeam *team)
{
    add_winners(draw, statistics);
    return FALSE;
}

size_t adit_draw_farthest(const AditLoop *loop, const AditSpace *space, const double *centres,
                          size_t count, size_t wanted, double *coordinates)
{
    AditCandidates found = {0, coordinates};
    Draw draw = {loop, space, wanted, .found = &found,
                 .newest = adit_centres_new(space, centres, count, NULL, NULL, loop->team)};

    run(&draw, (AditStage){.update = take_winners}, count, NULL);
    return found.count;
}
