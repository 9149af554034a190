/* A set of centres, ready for the search for each row's nearest. */
#include "engine/methods/common/centres.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* Centres are packed a tile's worth at a time. */
enum { CHUNK_GROUPS = ADIT_TILE_ROWS / ADIT_GROUP_SLOTS };

static size_t count_chunks(const AditCentres *centres)
{
    return adit_divide_up(centres->count, ADIT_TILE_ROWS);
}

static size_t group_floats(const AditCentres *centres)
{
    return (centres->space->columns + 1) * ADIT_GROUP_SLOTS;
}

static size_t lines_size(const AditCentres *centres)
{
    return 2 * centres->space->columns * ADIT_TILE_ROWS * sizeof(double);
}

AditCentres *adit_centres_new(const AditSpace *space, const double *coordinates, size_t count,
                              const uint32_t *order, const double *rotation, AditTeam *team)
{
    AditCentres *centres = g_new0(AditCentres, 1);

    centres->space = space;
    centres->kernels = adit_kernels_get();
    centres->count = count;
    centres->coordinates = coordinates;
    if (rotation)
        centres->rotation = g_memdup2(rotation, space->columns * space->columns * sizeof(double));
    centres->group_count = adit_divide_up(count, ADIT_GROUP_SLOTS);

    size_t empty_group = count_chunks(centres) * CHUNK_GROUPS;
    centres->centre_of_slot = adit_team_allocate(team, count, sizeof(uint32_t));
    centres->groups = adit_team_allocate(team, centres->group_count, sizeof(AditLiveGroup));
    centres->norms = adit_team_allocate(team, count_chunks(centres), sizeof(double));
    centres->buffer =
        adit_team_allocate(team, empty_group + 1, group_floats(centres) * sizeof(float));
    if (adit_team_is_stopped(team))
        return centres;

    for (size_t slot = 0; slot < count; slot++) {
        centres->centre_of_slot[slot] = order ? order[slot] : (uint32_t)slot;
        centres->groups[slot / ADIT_GROUP_SLOTS].group = (uint32_t)(slot / ADIT_GROUP_SLOTS);
        centres->groups[slot / ADIT_GROUP_SLOTS].lanes |= 1u << slot % ADIT_GROUP_SLOTS;
    }
    centres->buffer[(empty_group + 1) * group_floats(centres) - ADIT_GROUP_SLOTS] =
        ADIT_EMPTY_SLOT_NORM;
    centres->packed = (AditPackedCentres){space->columns, centres->buffer,
                                          (uint32_t)(empty_group * ADIT_GROUP_SLOTS), 0};
    adit_centres_pack(centres, team);
    return centres;
}

void adit_centres_free(AditCentres *centres)
{
    g_free(centres->rotation);
    g_free(centres->centre_of_slot);
    g_free(centres->groups);
    g_free(centres->norms);
    g_free(centres->buffer);
    g_free(centres);
}

/* Rotates the tile in the first half of `lines`, and returns where the result is. */
static const double *rotate(const AditCentres *centres, double *lines)
{
    const int columns = (int)centres->space->columns;
    double *rotated = lines + centres->space->columns * ADIT_TILE_ROWS;

    if (!centres->rotation)
        return lines;
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, columns, ADIT_TILE_ROWS, columns, 1,
                centres->rotation, columns, lines, ADIT_TILE_ROWS, 0, rotated, ADIT_TILE_ROWS);
    return rotated;
}

static void pack_chunk(void *data, const AditTask *task)
{
    AditCentres *centres = data;
    const size_t columns = centres->space->columns;
    double *lines = task->scratch;
    double squares[ADIT_TILE_ROWS] = {0};
    double largest = 0;

    for (size_t i = 0; i < ADIT_TILE_ROWS; i++) {
        size_t slot = MIN(task->index * ADIT_TILE_ROWS + i, centres->count - 1);
        const double *centre = centres->coordinates + centres->centre_of_slot[slot] * columns;
        for (size_t j = 0; j < columns; j++)
            lines[j * ADIT_TILE_ROWS + i] = centre[j];
    }

    const double *rotated = rotate(centres, lines);
    for (size_t half = 0; half < CHUNK_GROUPS; half++) {
        float *group =
            centres->buffer + (task->index * CHUNK_GROUPS + half) * group_floats(centres);
        double *square = squares + half * ADIT_GROUP_SLOTS;
        for (size_t j = 0; j < columns; j++) {
            const double *line = rotated + j * ADIT_TILE_ROWS + half * ADIT_GROUP_SLOTS;
            for (size_t lane = 0; lane < ADIT_GROUP_SLOTS; lane++) {
                group[j * ADIT_GROUP_SLOTS + lane] = (float)line[lane];
                square[lane] += line[lane] * line[lane];
            }
        }
        for (size_t lane = 0; lane < ADIT_GROUP_SLOTS; lane++) {
            group[columns * ADIT_GROUP_SLOTS + lane] = (float)(square[lane] / 2);
            largest = MAX(largest, square[lane]);
        }
    }
    centres->norms[task->index] = sqrt(largest);
}

void adit_centres_pack(AditCentres *centres, AditTeam *team)
{
    if (!adit_team_run(team, count_chunks(centres), lines_size(centres), pack_chunk, centres))
        return;
    centres->packed.largest_norm = 0;
    for (size_t chunk = 0; chunk < count_chunks(centres); chunk++)
        centres->packed.largest_norm =
            MAX(centres->packed.largest_norm, (float)centres->norms[chunk]);
}

/* No row is farther from a centre than the sum of their norms. */
double adit_centres_get_distance_scale(const AditCentres *centres, size_t rows)
{
    return adit_fixed_point_scale((double)rows *
                                  (centres->space->spread + centres->packed.largest_norm));
}

AditSearch adit_search_take(const AditCentres *centres, AditArena *arena)
{
    const size_t slots = centres->count + ADIT_SCREEN_PADDING;
    AditSearch search = {0};

    search.lines = adit_arena_take(arena, lines_size(centres), 1);
    search.tile = adit_arena_take(arena, centres->space->columns * ADIT_TILE_ROWS, sizeof(float));
    search.screening.slots = adit_arena_take(arena, slots, sizeof(uint32_t));
    search.screening.contenders = adit_arena_take(arena, slots, sizeof(AditContender));
    search.screening.scores = adit_arena_take(arena, slots * ADIT_TILE_ROWS, sizeof(float));
    return search;
}

size_t adit_search_measure(const AditSpace *space, size_t count)
{
    AditArena arena = {0};

    adit_search_take(&(AditCentres){.space = space, .count = count}, &arena);
    return arena.size;
}

void adit_centres_pack_rows(const AditCentres *centres, const AditShard *shard,
                            const uint32_t *rows, size_t count, double *lines, float *tile)
{
    uint32_t filled[ADIT_TILE_ROWS];

    for (size_t i = 0; count < ADIT_TILE_ROWS && i < ADIT_TILE_ROWS; i++)
        filled[i] = rows[MIN(i, count - 1)];
    adit_space_read(centres->space, shard, count < ADIT_TILE_ROWS ? filled : rows, ADIT_TILE_ROWS,
                    lines, ADIT_TILE_ROWS);
    centres->kernels->narrow(rotate(centres, lines), centres->space->columns, tile);
}

typedef struct {
    double square;
    uint32_t centre;
} Match;

static gboolean beats(Match one, Match other)
{
    return one.square < other.square || (one.square == other.square && one.centre < other.centre);
}

static void decide(const AditCentres *centres, const AditShard *shard, const uint32_t *rows,
                   uint32_t doubtful, const AditSearch *search, AditNearest *nearest)
{
    const size_t columns = centres->space->columns;
    uint32_t listed[ADIT_TILE_ROWS] = {0};
    size_t places[ADIT_TILE_ROWS];
    Match best[ADIT_TILE_ROWS];
    Match second[ADIT_TILE_ROWS];
    size_t count = 0;

    for (uint32_t bits = doubtful; bits; bits &= bits - 1) {
        int i = __builtin_ctz(bits);
        best[i] = second[i] = (Match){INFINITY, ADIT_NO_CENTRE};
        places[i] = count;
        listed[count++] = rows[i];
    }
    adit_space_read(centres->space, shard, listed, count, search->lines, count);

    for (size_t c = 0; c < search->screening.contender_count; c++) {
        const AditContender *contender = &search->screening.contenders[c];
        const uint32_t centre = centres->centre_of_slot[contender->slot];
        const double *coordinates = centres->coordinates + centre * columns;

        for (uint32_t bits = contender->rows & doubtful; bits; bits &= bits - 1) {
            int i = __builtin_ctz(bits);
            Match match = {0, centre};
            for (size_t j = 0; j < columns; j++) {
                double step = search->lines[j * count + places[i]] - coordinates[j];
                match.square += step * step;
            }
            if (beats(match, best[i])) {
                second[i] = best[i];
                best[i] = match;
                nearest->slots[i] = contender->slot;
            } else if (beats(match, second[i])) {
                second[i] = match;
            }
        }
    }
    for (uint32_t bits = doubtful; bits; bits &= bits - 1) {
        int i = __builtin_ctz(bits);
        nearest->distances[i] = sqrt(best[i].square);
        nearest->runners_up[i] = second[i].centre;
    }
}

void adit_centres_settle(const AditCentres *centres, const AditShard *shard, const uint32_t *rows,
                         size_t count, AditSearch *search)
{
    AditNearest nearest;

    memcpy(nearest.slots, search->screening.winners, sizeof nearest.slots);
    decide(centres, shard, rows, search->screening.doubtful & adit_mark_first(count), search,
           &nearest);
    memcpy(search->screening.winners, nearest.slots, sizeof nearest.slots);
}

void adit_centres_search(const AditCentres *centres, const AditShard *shard, const uint32_t *rows,
                         size_t count, const float *tile, const AditLiveGroup *live,
                         size_t live_count, AditScreenGoal goal, AditSearch *search,
                         AditNearest *nearest)
{
    centres->kernels->screen(&centres->packed, tile, live, live_count, goal, &search->screening);
    for (size_t i = 0; i < ADIT_TILE_ROWS; i++) {
        nearest->slots[i] = search->screening.winners[i];
        nearest->distances[i] = search->screening.distances[i];
    }

    uint32_t doubtful = search->screening.doubtful & adit_mark_first(count);
    if (doubtful)
        decide(centres, shard, rows, doubtful, search, nearest);
}

void adit_centres_search_all(const AditCentres *centres, const AditShard *shard,
                             const uint32_t *rows, size_t count, AditSearch *search,
                             AditNearest *nearest)
{
    adit_centres_pack_rows(centres, shard, rows, count, search->lines, search->tile);
    adit_centres_search(centres, shard, rows, count, search->tile, centres->groups,
                        centres->group_count, ADIT_SCREEN_BEST_TWO, search, nearest);
}
