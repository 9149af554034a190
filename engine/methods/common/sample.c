/* Some rows from all shards. */
#include "engine/methods/common/sample.h"

#include "engine/base/random.h"

#include <string.h>

typedef struct {
    const AditSpace *space;
    const size_t *positions;
    size_t count;
    double *coordinates;
} Draw;

/* Each place is written by one shard and is zero for all others. */
static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Draw *draw = data;

    for (size_t place = 0; place < draw->count; place++) {
        const size_t i = draw->positions[place] - block->shard->first;
        if (i < block->count)
            adit_space_read(draw->space, block->shard, block->rows + i, 1,
                            (double *)statistics + place * draw->space->columns, 1);
    }
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    Draw *draw = data;

    memcpy(draw->coordinates, statistics, draw->count * draw->space->columns * sizeof(double));
    return FALSE;
}

size_t *adit_sample_positions(const AditLoop *loop, uint64_t seed, size_t count)
{
    size_t *positions = g_new(size_t, count);

    for (size_t i = 0; i < count; i++)
        positions[i] = adit_random_order(seed, i, loop->row_count);
    return positions;
}

gboolean adit_sample_read(const AditLoop *loop, const AditSpace *space, const size_t *positions,
                          size_t count, double *coordinates, GError **error)
{
    AditStage stage = {
        .statistics_size = count * space->columns * sizeof(double),
        .sweeps = 1,
        .accumulate = accumulate,
        .update = update,
    };

    return adit_loop_run(loop, &stage, &(Draw){space, positions, count, coordinates}, error);
}

gboolean adit_sample_rows(const AditLoop *loop, const AditSpace *space, uint64_t seed, size_t count,
                          double *coordinates, GError **error)
{
    const size_t rows = loop->row_count;
    g_autofree size_t *positions = g_new0(size_t, count);

    for (size_t position = 0; position < rows; position++) {
        for (size_t place = adit_random_order(seed, position, rows); place < count; place += rows)
            positions[place] = position;
    }
    return adit_sample_read(loop, space, positions, count, coordinates, error);
}
