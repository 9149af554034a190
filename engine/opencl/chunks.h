/* A shard's rows on a device, in chunks that suit its memory and its largest buffer. As many as fit
 * stay there; the others take turns in one more set of buffers. */
#pragma once

#include "engine/methods/common/assignment.h"
#include "engine/opencl/context.h"

typedef struct {
    size_t rows;
    size_t stride;      /* from one column to the next: a multiple of the rows of any work-item */
    cl_mem values;      /* a coordinate times its column's scale */
    cl_mem labels;      /* which last from one pass to the next */
    float *host_values; /* both NULL if it stays on the device */
    int32_t *host_labels;
} AditDeviceChunk;

typedef struct {
    AditOpencl *opencl;
    size_t columns;
    size_t count;
    AditDeviceChunk *chunks; /* none is longer than the first */
} AditDeviceRows;

/* `other_bytes` of the device's memory are spoken for, and `spare_bytes` more for each row of one
 * chunk. A failure stops the team. */
void adit_device_rows_init(AditDeviceRows *rows, const AditAssigner *assigner,
                           const AditShard *shard, size_t other_bytes, size_t spare_bytes,
                           AditTeam *team);
void adit_device_rows_clear(AditDeviceRows *rows);

/* Before and after a chunk's turn. */
void adit_device_rows_bring(const AditDeviceRows *rows, const AditDeviceChunk *chunk);
void adit_device_rows_put_away(const AditDeviceRows *rows, const AditDeviceChunk *chunk);
