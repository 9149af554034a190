/* Counts the distinct rows by their hashes. Each shard stops once it has enough, which is nearly
 * always within its first rows. */
#include "engine/methods/kmeans/distinct.h"

#include "engine/base/error.h"
#include "engine/base/random.h"

#include <string.h>

typedef struct {
    const AditSpace *space;
    size_t enough;
    size_t places; /* twice as many */
    size_t count;
} Census;

/* The statistics: a set with open addressing, in which 0 is an empty place. */
typedef struct {
    size_t count;
    uint64_t hashes[];
} Set;

static void add(const Census *census, Set *set, uint64_t hash)
{
    size_t place = hash % census->places;

    while (set->hashes[place] != 0 && set->hashes[place] != hash)
        place = (place + 1) % census->places;
    if (set->count < census->enough && set->hashes[place] != hash) {
        set->hashes[place] = hash;
        set->count++;
    }
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const Census *census = model;
    Set *set = statistics;
    double *row = block->scratch;

    for (size_t i = 0;
         i < block->count && set->count < census->enough && !adit_team_is_stopped(block->team);
         i++) {
        uint64_t hash = 0;

        adit_space_read(census->space, block->shard, block->rows + i, 1, row, 1);
        for (size_t j = 0; j < census->space->columns; j++) {
            const double unsigned_zero = row[j] + 0.0;
            uint64_t bits = 0;
            memcpy(&bits, &unsigned_zero, sizeof bits);
            hash = adit_random(hash ^ bits, j);
        }
        add(census, set, MAX(hash, 1));
    }
}

static void merge(const void *model, void *earlier, const void *later)
{
    const Census *census = model;

    for (size_t place = 0; place < census->places; place++)
        add(census, earlier, ((const Set *)later)->hashes[place]);
}

static gboolean update(void *model, const void *statistics, AditTeam *team)
{
    ((Census *)model)->count = ((const Set *)statistics)->count;
    return FALSE;
}

size_t adit_count_distinct_rows(const AditLoop *loop, const AditSpace *space, size_t enough,
                                GError **error)
{
    Census census = {space, enough, 2 * enough};
    const AditStage stage = {
        .name = N_("Counting distinct rows"),
        .statistics_size = sizeof(Set) + census.places * sizeof(uint64_t),
        .scratch_size = space->columns * sizeof(double),
        .block_rows = loop->row_count,
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
    };

    return adit_loop_run(loop, &stage, &census, error) ? census.count : 0;
}
