/* Rows drawn at random from all shards. */
#include "engine/methods/common/sample.h"

#include "engine/base/error.h"
#include "engine/base/random.h"

#include <string.h>

typedef struct {
    const AditSpace *space;
    uint64_t seed;
    size_t rows;
    size_t count;
    double *coordinates;
} Draw;

/* Each place is written by one row and is zero for all others, so the bits of its coordinates
 * come through the integer sum unchanged. */
static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Draw *draw = data;

    for (size_t i = 0; i < block->count; i++) {
        size_t place =
            adit_random_order(draw->seed, block->shard->first + block->first + i, draw->rows);
        for (; place < draw->count; place += draw->rows)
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

gboolean adit_sample_rows(const AditLoop *loop, const AditSpace *space, uint64_t seed, size_t count,
                          double *coordinates, GError **error)
{
    AditStage stage = {
        .name = N_("Drawing rows at random"),
        .statistics_size = count * space->columns * sizeof(double),
        .accumulate = accumulate,
        .update = update,
    };

    return adit_loop_run(loop, &stage, &(Draw){space, seed, loop->row_count, count, coordinates},
                         error);
}
