/* Assigns rows to their nearest centres on a device. Only the centres go there in a pass, and only
 * the changes to their sums come back. */
#include "engine/opencl/chunks.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { GROUPS_PER_UNIT = 8, LINE_BYTES = ADIT_OPENCL_BLOCK * sizeof(float) };

G_STATIC_ASSERT(ADIT_ASSIGNED_DISTANCES == 0 && ADIT_ASSIGNED_MOVES == 1 &&
                ADIT_ASSIGNED_SUMS == 2);

typedef struct {
    const AditAssigner *assigner;
    AditOpencl *opencl;
    AditTeam *team;
    AditDeviceRows rows;
    gboolean has_labels;
    AditKernel find_nearest;
    AditKernel combine;
    float *lines; /* of the centres, as the kernel takes them */
    cl_mem centres;
    cl_mem weights;
    cl_mem statistics;
    cl_mem nearest; /* for the rows of one chunk */
    cl_mem squares;
} Prepared;

static size_t count_lines(const AditAssigner *assigner, size_t centres)
{
    return adit_divide_up(centres, ADIT_OPENCL_BLOCK) * assigner->centres->space->columns;
}

static size_t count_statistics(const AditAssigner *assigner, size_t centres)
{
    return ADIT_ASSIGNED_SUMS + centres * (assigner->centres->space->columns + 1);
}

/* With no lines and no rows the kernels change nothing that lasts. */
static void launch(const Prepared *prepared, const AditDeviceChunk *chunk, size_t lines,
                   size_t rows, AditDevicePhase phase)
{
    const AditAssigner *assigner = prepared->assigner;
    const AditCentres *centres = assigner->centres;
    AditOpencl *opencl = prepared->opencl;
    const size_t columns = centres->space->columns;
    const size_t vectors = chunk->stride / opencl->item_rows;
    const size_t tile_lines = CLAMP(lines, 1, opencl->local_bytes / LINE_BYTES);
    const size_t near_count =
        MIN(count_statistics(assigner, centres->count), opencl->local_bytes / sizeof(int64_t));
    const double distance_scale =
        fmin(adit_centres_get_distance_scale(centres, assigner->rows), FLT_MAX);

    adit_opencl_launch(opencl, &prepared->find_nearest,
                       adit_divide_up(vectors, prepared->find_nearest.group),
                       (AditArgument[]){ADIT_BUFFER(chunk->values),
                                        ADIT_UINT(vectors),
                                        ADIT_UINT(columns),
                                        ADIT_BUFFER(prepared->weights),
                                        ADIT_BUFFER(prepared->centres),
                                        ADIT_UINT(lines),
                                        {tile_lines * LINE_BYTES},
                                        ADIT_UINT(tile_lines),
                                        ADIT_BUFFER(prepared->nearest),
                                        ADIT_BUFFER(prepared->squares),
                                        {0}},
                       phase);
    adit_opencl_launch(
        opencl, &prepared->combine,
        MIN(adit_divide_up(chunk->rows, prepared->combine.group), GROUPS_PER_UNIT * opencl->units),
        (AditArgument[]){ADIT_BUFFER(chunk->values),
                         ADIT_UINT(chunk->stride),
                         ADIT_UINT(rows),
                         ADIT_UINT(columns),
                         ADIT_BUFFER(prepared->nearest),
                         ADIT_BUFFER(prepared->squares),
                         ADIT_BUFFER(chunk->labels),
                         ADIT_UINT(assigner->is_fresh || !prepared->has_labels),
                         ADIT_FLOAT(distance_scale),
                         {near_count * sizeof(int64_t)},
                         ADIT_UINT(near_count),
                         ADIT_BUFFER(prepared->statistics),
                         {0}},
        phase);
}

static void send_weights(Prepared *prepared)
{
    const size_t columns = prepared->rows.columns;
    g_autofree float *weights = g_new(float, columns);

    for (size_t j = 0; j < columns; j++)
        weights[j] = (float)(1 / prepared->assigner->scales[j]);
    prepared->weights = adit_opencl_allocate(prepared->opencl, columns * sizeof(float));
    adit_opencl_write(prepared->opencl, prepared->weights, weights, columns * sizeof(float));
}

static void *prepare(void *model, const AditShard *shard, AditTeam *team)
{
    const AditAssigner *assigner = model;
    AditOpencl *opencl = (AditOpencl *)assigner->device;
    const size_t centre_bytes = count_lines(assigner, assigner->most_centres) * LINE_BYTES;
    const size_t sum_bytes = count_statistics(assigner, assigner->most_centres) * sizeof(int64_t);
    const gboolean has_room = MAX(centre_bytes, sum_bytes) <= opencl->largest_buffer;
    Prepared *prepared = g_memdup2(&(Prepared){assigner, opencl, team}, sizeof(Prepared));

    adit_device_rows_init(&prepared->rows, assigner, shard,
                          has_room ? centre_bytes + sum_bytes + shard->input_count * sizeof(float)
                                   : SIZE_MAX,
                          sizeof(int32_t) + sizeof(float), team);
    prepared->lines = adit_team_allocate(team, centre_bytes, 1);
    if (!adit_opencl_check(opencl, team))
        return prepared;

    const AditDeviceChunk *longest = &prepared->rows.chunks[0];
    prepared->find_nearest = adit_opencl_find_kernel(opencl, "find_nearest");
    prepared->combine = adit_opencl_find_kernel(opencl, "combine");
    prepared->centres = adit_opencl_allocate(opencl, centre_bytes);
    prepared->statistics = adit_opencl_allocate(opencl, sum_bytes);
    prepared->nearest = adit_opencl_allocate(opencl, longest->stride * sizeof(int32_t));
    prepared->squares = adit_opencl_allocate(opencl, longest->stride * sizeof(float));
    send_weights(prepared);

    /* Some drivers finish compiling at the first launch. */
    launch(prepared, longest, 0, 0, ADIT_DEVICE_COMPILING);
    adit_opencl_check(opencl, team);
    return prepared;
}

static void release(void *data)
{
    Prepared *prepared = data;

    adit_device_rows_clear(&prepared->rows);
    adit_kernel_clear(&prepared->find_nearest);
    adit_kernel_clear(&prepared->combine);
    adit_opencl_release(prepared->centres);
    adit_opencl_release(prepared->weights);
    adit_opencl_release(prepared->statistics);
    adit_opencl_release(prepared->nearest);
    adit_opencl_release(prepared->squares);
    g_free(prepared->lines);
    g_free(prepared);
}

/* The last block is filled up with copies of the last centre, which lose the tie with it. */
static void send_centres(const Prepared *prepared, size_t lines)
{
    const AditCentres *centres = prepared->assigner->centres;
    const size_t columns = centres->space->columns;

    for (size_t centre = 0; centre < lines / columns * ADIT_OPENCL_BLOCK; centre++) {
        const size_t lane = centre % ADIT_OPENCL_BLOCK;
        const double *from = centres->coordinates + MIN(centre, centres->count - 1) * columns;
        float *to = prepared->lines + (centre - lane) * columns + lane;

        for (size_t j = 0; j < columns; j++)
            to[j * ADIT_OPENCL_BLOCK] = (float)from[j];
    }
    adit_opencl_write(prepared->opencl, prepared->centres, prepared->lines, lines * LINE_BYTES);
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const AditAssigner *assigner = model;
    Prepared *prepared = block->prepared;
    const size_t lines = count_lines(assigner, assigner->centres->count);
    const size_t count = count_statistics(assigner, assigner->centres->count);
    int64_t *changes = block->scratch;

    send_centres(prepared, lines);
    memset(changes, 0, count * sizeof(int64_t));
    adit_opencl_write(prepared->opencl, prepared->statistics, changes, count * sizeof(int64_t));
    for (size_t i = 0; i < prepared->rows.count; i++) {
        const AditDeviceChunk *chunk = &prepared->rows.chunks[i];

        adit_device_rows_bring(&prepared->rows, chunk);
        launch(prepared, chunk, lines, chunk->rows, ADIT_DEVICE_KERNELS);
        adit_device_rows_put_away(&prepared->rows, chunk);
    }
    adit_opencl_read(prepared->opencl, prepared->statistics, changes, count * sizeof(int64_t));
    prepared->has_labels = TRUE;
    if (!adit_opencl_check(prepared->opencl, prepared->team))
        return;
    for (size_t i = 0; i < count; i++)
        ((int64_t *)statistics)[i] += changes[i];
}

void adit_opencl_assign(AditStage *stage)
{
    stage->sweeps = 1;
    stage->scratch_size = stage->statistics_size;
    stage->prepare = prepare;
    stage->release = release;
    stage->accumulate = accumulate;
}
