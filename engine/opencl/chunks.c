/* A shard's rows on a device. */
#include "engine/opencl/chunks.h"

#include "engine/base/error.h"

enum {
    LARGEST_CHUNK = 128 << 20, /* bytes: bounds the host's buffer, and the time of one launch */
    CHUNKS_IN_MEMORY = 8,      /* if not all rows fit: most of the memory holds some for good */
    ROWS_PER_TASK = 2048,
};

typedef struct {
    const AditAssigner *assigner;
    const AditShard *shard;
    size_t first;
    const AditDeviceChunk *chunk;
    float *values;
} Packing;

static void pack_rows(void *data, const AditTask *task)
{
    const Packing *packing = data;
    const AditSpace *space = packing->assigner->centres->space;
    const AditDeviceChunk *chunk = packing->chunk;
    const size_t end = MIN((task->index + 1) * ROWS_PER_TASK, chunk->rows);
    double *lines = task->scratch;

    for (size_t first = task->index * ROWS_PER_TASK; first < end; first += ADIT_TILE_ROWS) {
        const size_t count = MIN(ADIT_TILE_ROWS, end - first);

        adit_space_read(space, packing->shard, packing->shard->rows + packing->first + first, count,
                        lines, ADIT_TILE_ROWS);
        for (size_t j = 0; j < space->columns; j++) {
            for (size_t i = 0; i < count; i++)
                packing->values[j * chunk->stride + first + i] =
                    (float)(lines[j * ADIT_TILE_ROWS + i] * packing->assigner->scales[j]);
        }
    }
}

/* The rows of a full chunk, which are 0 if not even a tile fits; and how many chunks stay. */
static size_t plan(const AditDeviceRows *rows, size_t row_count, size_t other_bytes,
                   size_t spare_bytes, size_t *staying)
{
    const AditOpencl *opencl = rows->opencl;
    const size_t memory = opencl->memory - MIN(other_bytes, opencl->memory);
    const size_t row_bytes = (rows->columns + 1) * sizeof(float);
    const size_t padded = adit_round_up(row_count, ADIT_TILE_ROWS);
    size_t length = MIN(padded, MAX(LARGEST_CHUNK / row_bytes, ADIT_TILE_ROWS));

    length = MIN(length, opencl->largest_buffer / (rows->columns * sizeof(float)));
    if (padded * row_bytes + length * spare_bytes <= memory) {
        *staying = SIZE_MAX;
        return length / ADIT_TILE_ROWS * ADIT_TILE_ROWS;
    }

    const size_t fitting = memory / (row_bytes + spare_bytes);
    length = MIN(length, MIN(MAX(fitting / CHUNKS_IN_MEMORY, ADIT_TILE_ROWS), fitting));
    length = length / ADIT_TILE_ROWS * ADIT_TILE_ROWS;
    *staying = length > 0 ? (memory - length * spare_bytes) / (length * row_bytes) - 1 : 0;
    return length;
}

static void place(AditDeviceRows *rows, Packing *packing, size_t staying, AditTeam *team)
{
    const size_t index = rows->count++;
    AditDeviceChunk *chunk = &rows->chunks[index];
    const size_t bytes = chunk->stride * rows->columns * sizeof(float);
    g_autofree float *values = adit_team_allocate(team, bytes, 1);

    if (index <= staying) {
        chunk->values = adit_opencl_allocate(rows->opencl, bytes);
        chunk->labels = adit_opencl_allocate(rows->opencl, chunk->stride * sizeof(int32_t));
    } else {
        chunk->values = rows->chunks[staying].values;
        chunk->labels = rows->chunks[staying].labels;
        clRetainMemObject(chunk->values);
        clRetainMemObject(chunk->labels);
    }
    packing->chunk = chunk;
    packing->values = values;
    if (!adit_team_run(team, adit_divide_up(chunk->rows, ROWS_PER_TASK),
                       rows->columns * ADIT_TILE_ROWS * sizeof(double), pack_rows, packing))
        return;
    if (index < staying) {
        adit_opencl_write(rows->opencl, chunk->values, values, bytes);
    } else {
        chunk->host_values = g_steal_pointer(&values);
        chunk->host_labels = adit_team_allocate(team, chunk->rows, sizeof(int32_t));
    }
}

void adit_device_rows_init(AditDeviceRows *rows, const AditAssigner *assigner,
                           const AditShard *shard, size_t other_bytes, size_t spare_bytes,
                           AditTeam *team)
{
    Packing packing = {assigner, shard};
    size_t staying = 0;

    *rows = (AditDeviceRows){(AditOpencl *)assigner->device, shard->input_count};

    const size_t length = plan(rows, shard->row_count, other_bytes, spare_bytes, &staying);
    if (length == 0) {
        g_autofree char *memory = g_format_size(rows->opencl->memory);
        adit_team_fail(team, g_error_new(ADIT_ERROR, ADIT_ERROR_MEMORY,
                                         _("The centres and their sums leave no room for rows in "
                                           "the %s that Adit may take of %s."),
                                         memory, assigner->device->name));
        return;
    }
    rows->chunks = g_new0(AditDeviceChunk, adit_divide_up(shard->row_count, length));
    for (; packing.first < shard->row_count && adit_opencl_check(rows->opencl, team);
         packing.first += length) {
        const size_t count = MIN(length, shard->row_count - packing.first);

        rows->chunks[rows->count] = (AditDeviceChunk){count, adit_round_up(count, ADIT_TILE_ROWS)};
        place(rows, &packing, staying, team);
    }
}

void adit_device_rows_clear(AditDeviceRows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        adit_opencl_release(rows->chunks[i].values);
        adit_opencl_release(rows->chunks[i].labels);
        g_free(rows->chunks[i].host_values);
        g_free(rows->chunks[i].host_labels);
    }
    g_free(rows->chunks);
}

void adit_device_rows_bring(const AditDeviceRows *rows, const AditDeviceChunk *chunk)
{
    if (!chunk->host_values)
        return;
    adit_opencl_write(rows->opencl, chunk->values, chunk->host_values,
                      chunk->stride * rows->columns * sizeof(float));
    adit_opencl_write(rows->opencl, chunk->labels, chunk->host_labels,
                      chunk->rows * sizeof(int32_t));
}

void adit_device_rows_put_away(const AditDeviceRows *rows, const AditDeviceChunk *chunk)
{
    if (chunk->host_labels)
        adit_opencl_read(rows->opencl, chunk->labels, chunk->host_labels,
                         chunk->rows * sizeof(int32_t));
}
