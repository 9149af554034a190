/* Codes batches of genes on a device, which keeps the table. The atoms step on the processor. */
#include "engine/base/error.h"
#include "engine/methods/bicluster/batch.h"
#include "engine/opencl/context.h"

#include <string.h>

/* A batch goes in pieces, and a piece's gradient is summed in parts. */
enum { MOST_LANES = 16384, PART_LANES = 128, MOST_PIECE_VALUES = 1 << 24, LINES = 4, FACTS = 4 };

typedef struct {
    AditOpencl *opencl;
    AditTeam *team;
    size_t lanes;
    AditKernel code;
    AditKernel gather;
    cl_mem table;
    cl_mem genes;
    cl_mem model;
    cl_mem lines;
    cl_mem facts;
    cl_mem gradients;
    cl_uint *places; /* on this side, as `genes` */
    float *values;   /* and with room for any of the other buffers but the table */
} Prepared;

static size_t count_weights(const AditDictionary *dictionary)
{
    return dictionary->atoms * dictionary->subjects;
}

static void narrow(float *to, const double *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = (float)from[i];
}

static void send_table(Prepared *prepared, const AditExpression *table)
{
    const size_t count = table->genes * table->subjects;
    g_autofree float *values = adit_team_allocate(prepared->team, count, sizeof(float));

    if (!values)
        return;
    narrow(values, table->values, count);
    prepared->table = adit_opencl_allocate(prepared->opencl, count * sizeof(float));
    adit_opencl_write(prepared->opencl, prepared->table, values, count * sizeof(float));
}

/* How much of a sample the estimate holds. */
static double find_share(const AditDictionary *dictionary)
{
    return dictionary->iterations > 0 ? 1 - pow(1 - dictionary->step / (double)dictionary->atoms,
                                                (double)dictionary->iterations)
                                      : 1;
}

static void launch(const Prepared *prepared, const AditDictionary *dictionary, size_t count,
                   AditDevicePhase phase)
{
    const size_t items = adit_divide_up(count, PART_LANES) * dictionary->subjects;

    adit_opencl_enqueue(prepared->opencl, &prepared->code,
                        adit_divide_up(MAX(count, 1), prepared->code.group),
                        (AditArgument[]){ADIT_BUFFER(prepared->table),
                                         ADIT_BUFFER(prepared->genes),
                                         ADIT_BUFFER(prepared->model),
                                         ADIT_UINT(dictionary->atoms),
                                         ADIT_UINT(dictionary->subjects),
                                         ADIT_UINT(count),
                                         ADIT_FLOAT(dictionary->gamma),
                                         ADIT_FLOAT(dictionary->delta),
                                         ADIT_FLOAT(dictionary->step / (double)dictionary->atoms),
                                         ADIT_UINT(dictionary->iterations),
                                         ADIT_FLOAT(find_share(dictionary)),
                                         ADIT_BUFFER(prepared->lines),
                                         ADIT_BUFFER(prepared->facts),
                                         {0}});
    adit_opencl_launch(prepared->opencl, &prepared->gather,
                       adit_divide_up(MAX(items, 1), prepared->gather.group),
                       (AditArgument[]){ADIT_BUFFER(prepared->table),
                                        ADIT_BUFFER(prepared->genes),
                                        ADIT_BUFFER(prepared->model),
                                        ADIT_UINT(dictionary->atoms),
                                        ADIT_UINT(dictionary->subjects),
                                        ADIT_UINT(count),
                                        ADIT_UINT(PART_LANES),
                                        ADIT_FLOAT(find_share(dictionary)),
                                        ADIT_BUFFER(prepared->lines),
                                        ADIT_BUFFER(prepared->gradients),
                                        {0}},
                       phase);
}

static void *prepare(void *model, const AditShard *shard, AditTeam *team)
{
    const AditGeneBatch *batch = model;
    const AditDictionary *dictionary = batch->dictionary;
    AditOpencl *opencl = (AditOpencl *)batch->device;
    const size_t weights = count_weights(dictionary);
    const size_t affordable = MIN(MOST_PIECE_VALUES / (LINES * dictionary->atoms),
                                  PART_LANES * MAX(MOST_PIECE_VALUES / weights, 1));
    const size_t lanes = MIN(MIN(affordable, MOST_LANES), shard->row_count);
    const size_t gradients = adit_divide_up(lanes, PART_LANES) * weights;
    const size_t model_size = weights + dictionary->atoms * dictionary->atoms;
    const size_t table_size = batch->table->genes * dictionary->subjects;
    Prepared *prepared = g_memdup2(&(Prepared){opencl, team, lanes}, sizeof(Prepared));

    if (MAX(table_size, gradients) > opencl->largest_buffer / sizeof(float) ||
        table_size + gradients + model_size + lanes * (LINES * dictionary->atoms + FACTS + 1) >
            opencl->memory / sizeof(float))
        adit_fail(&opencl->failure, ADIT_ERROR_DEVICE,
                  _("The table does not fit in the memory of %s. Run it on this computer."),
                  opencl->device.name);
    if (!adit_opencl_check(opencl, team))
        return prepared;
    prepared->code = adit_opencl_find_kernel(opencl, "code");
    prepared->gather = adit_opencl_find_kernel(opencl, "gather");
    prepared->genes = adit_opencl_allocate(opencl, lanes * sizeof(cl_uint));
    prepared->model = adit_opencl_allocate(opencl, model_size * sizeof(float));
    prepared->lines =
        adit_opencl_allocate(opencl, LINES * dictionary->atoms * lanes * sizeof(float));
    prepared->facts = adit_opencl_allocate(opencl, FACTS * lanes * sizeof(float));
    prepared->gradients = adit_opencl_allocate(opencl, gradients * sizeof(float));
    prepared->places = g_new(cl_uint, lanes);
    prepared->values =
        adit_team_allocate(team, MAX(MAX(gradients, model_size), FACTS * lanes), sizeof(float));
    send_table(prepared, batch->table);

    /* Some drivers finish compiling at the first launch. */
    if (adit_opencl_check(opencl, team))
        launch(prepared, dictionary, 0, ADIT_DEVICE_COMPILING);
    adit_opencl_check(opencl, team);
    return prepared;
}

static void release(void *data)
{
    g_autofree Prepared *prepared = data;
    const cl_mem buffers[] = {prepared->table, prepared->genes, prepared->model,
                              prepared->lines, prepared->facts, prepared->gradients};

    adit_kernel_clear(&prepared->code);
    adit_kernel_clear(&prepared->gather);
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        adit_opencl_release(buffers[i]);
    g_free(prepared->places);
    g_free(prepared->values);
}

static void add_piece(const Prepared *prepared, const AditGeneBatch *batch, size_t first,
                      size_t count, AditGeneSums *sums)
{
    const size_t weights = count_weights(batch->dictionary);
    const size_t parts = adit_divide_up(count, PART_LANES);
    const float *values = prepared->values;

    for (size_t i = 0; i < count; i++)
        prepared->places[i] = (cl_uint)batch->find_gene(batch, first + i);
    adit_opencl_write(prepared->opencl, prepared->genes, prepared->places, count * sizeof(cl_uint));
    launch(prepared, batch->dictionary, count, ADIT_DEVICE_KERNELS);
    adit_opencl_read(prepared->opencl, prepared->facts, prepared->values,
                     FACTS * count * sizeof(float));
    for (const float *facts = values; facts < values + FACTS * count; facts += FACTS) {
        sums->errors += facts[0];
        sums->squares += facts[1];
        adit_coding_judge(&sums->faults, facts[2], facts[3]);
    }
    adit_opencl_read(prepared->opencl, prepared->gradients, prepared->values,
                     parts * weights * sizeof(float));
    for (size_t part = 0; part < parts; part++) {
        for (size_t i = 0; i < weights; i++)
            sums->gradient[i] += values[part * weights + i];
    }
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const AditDictionary *dictionary = ((const AditGeneBatch *)model)->dictionary;
    const Prepared *prepared = block->prepared;
    const size_t weights = count_weights(dictionary);
    const size_t products = dictionary->atoms * dictionary->atoms;

    memset(statistics, 0, sizeof(AditGeneSums) + weights * sizeof(double));
    narrow(prepared->values, dictionary->weights, weights);
    narrow(prepared->values + weights, dictionary->gram, products);
    adit_opencl_write(prepared->opencl, prepared->model, prepared->values,
                      (weights + products) * sizeof(float));
    for (size_t first = 0;
         first < block->count && adit_opencl_check(prepared->opencl, prepared->team);
         first += prepared->lanes)
        add_piece(prepared, model, first, MIN(prepared->lanes, block->count - first), statistics);
    adit_opencl_check(prepared->opencl, prepared->team);
}

void adit_opencl_code(AditStage *stage)
{
    stage->block_rows = G_MAXINT;
    stage->scratch_size = 0;
    stage->prepare = prepare;
    stage->release = release;
    stage->accumulate = accumulate;
}
