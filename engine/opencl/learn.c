/* Trains a network on a device. The rows, the weights and the optimizer's state stay there. An
 * epoch's order goes there, and each row's loss comes back.
 *
 * Among ranks only the rows stay: each pass brings the weights, and takes the gradient back. */
#include "engine/base/error.h"
#include "engine/methods/mlp/learner.h"
#include "engine/opencl/context.h"
#include "kernels/cpu/kernels.h"

enum {
    MOST_SLICE_ROWS = 8192,
    PART_ROWS = 256, /* of a slice, that share a gradient */
    LONGEST_SIDE = 16,
    TILE_DEPTH = 16,
    TILE_PADDING = 4,
    GATHERED_RUN = 16,
    VERDICT_FLOATS = 3,
    NO_ACTIVATION = ADIT_RELU + 1,
};

enum { GATHER, PASS_LAYER, JUDGE, FIND_GRADIENT, DESCEND, KERNELS };
enum {
    VALUES,
    CLASSES,
    CLASS_WEIGHTS,
    ORDER,
    VERDICTS,
    LINES,
    PARAMETERS,
    MOMENTS,
    GRADIENTS,
    BUFFERS
};

typedef struct {
    AditLearner *learner;
    AditOpencl *opencl;
    AditKernel kernels[KERNELS];
    cl_mem buffers[BUFFERS];
    size_t sizes[BUFFERS]; /* in words of 4 bytes */
    size_t side;           /* of the work-groups that multiply */
    size_t slice_rows;
    size_t parts;
    float *verdicts;
    float *gradients; /* among ranks */
} State;

#define BUFFER(name) ADIT_BUFFER(state->buffers[name])
#define VIEW(first, along, down, extent)                                                           \
    ((AditArgument){sizeof(cl_uint4), &(cl_uint4){{(cl_uint)(first), (cl_uint)(along),             \
                                                   (cl_uint)(down), (cl_uint)(extent)}}})

static void launch(const State *state, int kernel, size_t items, const AditArgument *arguments)
{
    adit_opencl_enqueue(state->opencl, &state->kernels[kernel],
                        adit_divide_up(items, state->kernels[kernel].group), arguments);
}

static size_t measure_tiles(const State *state)
{
    return (4 * state->side + TILE_PADDING) * 2 * TILE_DEPTH * sizeof(float);
}

static size_t count_items(const State *state, size_t down, size_t across)
{
    const size_t width = 4 * state->side;

    return adit_divide_up(down, width) * adit_divide_up(across, width) * state->side * state->side;
}

static void pass_layer(const State *state, const AditLayer *layer, size_t rows, gboolean is_forward)
{
    const AditNetwork *network = state->learner->network;
    const size_t line = state->slice_rows;
    const size_t inputs = (layer->line - layer->inputs) * line;
    const size_t count = is_forward ? layer->units : layer->inputs;

    launch(state, PASS_LAYER, count_items(state, count, rows),
           (AditArgument[]){BUFFER(PARAMETERS),
                            VIEW(layer->weights, is_forward ? layer->stride : 1,
                                 is_forward ? 1 : layer->stride, count),
                            ADIT_UINT(layer->biases),
                            BUFFER(LINES),
                            VIEW(is_forward ? inputs : layer->line * line, 1, line, rows),
                            ADIT_UINT(is_forward ? layer->inputs : layer->units),
                            ADIT_UINT(is_forward ? layer->line * line : inputs),
                            ADIT_UINT(is_forward && layer == adit_network_get_last(network)
                                          ? NO_ACTIVATION
                                          : (int)network->activation),
                            ADIT_UINT(is_forward),
                            ADIT_UINT(state->side),
                            {measure_tiles(state)},
                            {0}});
}

static void go_forward(const State *state, size_t first, size_t rows)
{
    const AditNetwork *network = state->learner->network;
    const AditLayer *last = adit_network_get_last(network);

    launch(state, GATHER, rows * adit_round_up(network->layers->inputs, GATHERED_RUN),
           (AditArgument[]){BUFFER(VALUES),
                            ADIT_UINT(network->layers->stride),
                            ADIT_UINT(network->layers->inputs),
                            BUFFER(ORDER),
                            ADIT_UINT(first),
                            ADIT_UINT(rows),
                            BUFFER(LINES),
                            ADIT_UINT(state->slice_rows),
                            {0}});
    for (const AditLayer *layer = network->layers; layer <= last; layer++)
        pass_layer(state, layer, rows, TRUE);
    launch(state, JUDGE, rows,
           (AditArgument[]){BUFFER(LINES),
                            ADIT_UINT(last->line * state->slice_rows),
                            ADIT_UINT(state->slice_rows),
                            ADIT_UINT(last->units),
                            ADIT_UINT(network->loss),
                            BUFFER(CLASSES),
                            BUFFER(CLASS_WEIGHTS),
                            BUFFER(ORDER),
                            ADIT_UINT(first),
                            ADIT_UINT(rows),
                            BUFFER(VERDICTS),
                            {0}});
}

static void go_backward(const State *state, size_t rows, gboolean adds)
{
    const AditNetwork *network = state->learner->network;
    const size_t line = state->slice_rows;

    for (size_t l = network->layer_count; l-- > 0;) {
        const AditLayer *layer = &network->layers[l];

        launch(state, FIND_GRADIENT,
               state->parts * count_items(state, layer->units, layer->inputs + 1),
               (AditArgument[]){BUFFER(LINES),
                                VIEW(layer->line * line, line, 1, layer->units),
                                VIEW((layer->line - layer->inputs) * line, line, 1, layer->inputs),
                                ADIT_UINT(rows),
                                ADIT_UINT(state->parts),
                                BUFFER(GRADIENTS),
                                ADIT_UINT(network->size),
                                ADIT_UINT(layer->weights),
                                ADIT_UINT(layer->stride),
                                ADIT_UINT(layer->biases),
                                ADIT_UINT(adds),
                                ADIT_UINT(state->side),
                                {measure_tiles(state)},
                                {0}});
        if (l > 0)
            pass_layer(state, layer, rows, FALSE);
    }
}

static void descend(AditLearner *learner, AditDescent step, const AditLesson *lesson)
{
    const State *state = learner->device_state;
    const AditNetwork *network = learner->network;

    launch(state, DESCEND, network->size,
           (AditArgument[]){BUFFER(GRADIENTS),
                            ADIT_UINT(state->parts),
                            ADIT_UINT(network->size),
                            ADIT_UINT(network->layers->biases),
                            BUFFER(PARAMETERS),
                            BUFFER(MOMENTS),
                            ADIT_UINT(learner->keeps_squares),
                            ADIT_FLOAT(step.scale),
                            ADIT_FLOAT(step.decay),
                            ADIT_FLOAT(step.momentum),
                            ADIT_FLOAT(step.push),
                            ADIT_FLOAT(step.memory),
                            ADIT_FLOAT(step.floor),
                            ADIT_FLOAT(step.rate),
                            {0}});
}

static void send(const State *state, int buffer, const void *from)
{
    adit_opencl_write(state->opencl, state->buffers[buffer], from,
                      state->sizes[buffer] * sizeof(float));
}

static void sum_verdicts(const State *state, size_t first, size_t end, AditVerdict *sum)
{
    adit_opencl_read(state->opencl, state->buffers[VERDICTS], state->verdicts,
                     end * VERDICT_FLOATS * sizeof(float));
    for (const float *row = state->verdicts + first * VERDICT_FLOATS;
         row < state->verdicts + end * VERDICT_FLOATS; row += VERDICT_FLOATS)
        adit_verdict_add(sum, &(AditVerdict){row[0], row[1], row[2]});
}

/* Over the rows from `start` up to `end` in the device's order. */
static void pass_rows(const State *state, size_t start, size_t end)
{
    const AditLearner *learner = state->learner;

    for (size_t first = start; first < end && adit_opencl_check(state->opencl, learner->loop->team);
         first += state->slice_rows) {
        go_forward(state, first, MIN(state->slice_rows, end - first));
        if (learner->learns)
            go_backward(state, MIN(state->slice_rows, end - first), first > start);
        adit_opencl_wait(state->opencl, ADIT_DEVICE_KERNELS);
    }
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const AditLearner *learner = model;
    const State *state = learner->device_state;
    const size_t end = learner->first + learner->count;

    if (learner->first == 0) {
        adit_opencl_wait(state->opencl, ADIT_DEVICE_KERNELS);
        send(state, ORDER, learner->order);
    }
    pass_rows(state, learner->first, end);
    if (learner->ends_round)
        sum_verdicts(state, learner->learns ? 0 : learner->first, end,
                     &((AditLesson *)statistics)->verdict);
    adit_opencl_check(state->opencl, learner->loop->team);
}

static void accumulate_as_rank(const void *model, const AditBlock *block, void *statistics)
{
    const AditLearner *learner = model;
    const State *state = learner->device_state;
    const size_t size = learner->network->size;
    AditLesson *lesson = statistics;

    lesson->stops = learner->wants_to_stop;
    if (learner->own_count == 0)
        return;
    adit_opencl_write(state->opencl, state->buffers[ORDER], learner->positions,
                      learner->own_count * sizeof(uint32_t));
    send(state, PARAMETERS, learner->parameters);
    pass_rows(state, 0, learner->own_count);
    sum_verdicts(state, 0, learner->own_count, &lesson->verdict);
    if (learner->learns)
        adit_opencl_read(state->opencl, state->buffers[GRADIENTS], state->gradients,
                         state->sizes[GRADIENTS] * sizeof(float));
    for (size_t part = 0; learner->learns && part < state->parts; part++)
        adit_kernels_get()->network->add(lesson->gradient, state->gradients + part * size, size);
    adit_opencl_check(state->opencl, learner->loop->team);
}

static void collect(const AditLearner *learner, float *parameters)
{
    const State *state = learner->device_state;

    adit_opencl_wait(state->opencl, ADIT_DEVICE_KERNELS);
    adit_opencl_read(state->opencl, state->buffers[PARAMETERS], parameters,
                     learner->network->size * sizeof(float));
    adit_opencl_check(state->opencl, learner->loop->team);
}

/* Returns whether the buffers fit the device with slices of this many rows. The kernels count to
 * 2³² in all but the rows' values. */
static gboolean size_buffers(State *state, size_t slice_rows)
{
    const AditLearner *learner = state->learner;
    const double rows = (double)learner->examples->own.count;
    const double size = (double)learner->network->size;
    const size_t parts = adit_divide_up(MIN(slice_rows, learner->batch), PART_ROWS);
    const double sizes[BUFFERS] = {
        [VALUES] = rows * (double)learner->examples->stride,
        [CLASSES] = rows,
        [CLASS_WEIGHTS] = (double)MAX(adit_network_get_last(learner->network)->units, 2),
        [ORDER] = rows,
        [VERDICTS] = rows * VERDICT_FLOATS,
        [LINES] = (double)learner->network->lines * (double)slice_rows,
        [PARAMETERS] = size,
        [MOMENTS] = size * (learner->keeps_squares ? 2 : 1),
        [GRADIENTS] = size * (double)parts,
    };
    double total = 0;

    state->slice_rows = slice_rows;
    state->parts = parts;
    for (int i = 0; i < BUFFERS; i++) {
        if (sizes[i] * sizeof(float) > (double)state->opencl->largest_buffer ||
            (i != VALUES && sizes[i] > G_MAXUINT32))
            return FALSE;
        state->sizes[i] = (size_t)sizes[i];
        total += sizes[i] * sizeof(float);
    }
    return total <= (double)state->opencl->memory;
}

static gboolean make_room(State *state, AditTeam *team)
{
    size_t slice_rows =
        MIN(adit_round_up(state->learner->examples->own.count, ADIT_SHEAF_ROWS), MOST_SLICE_ROWS);

    for (; !size_buffers(state, slice_rows); slice_rows /= 2) {
        if (slice_rows < ADIT_SHEAF_ROWS) {
            g_autofree char *memory = g_format_size(state->opencl->memory);
            g_autofree char *buffer = g_format_size(state->opencl->largest_buffer);

            adit_team_fail(
                team, g_error_new(ADIT_ERROR, ADIT_ERROR_MEMORY,
                                  _("The rows and the network do not fit in the memory of %s: %s, "
                                    "with at most %s in one buffer. Train on "
                                    "fewer rows or a smaller network, or run on this computer."),
                                  state->opencl->device.name, memory, buffer));
            return FALSE;
        }
    }
    for (int i = 0; i < BUFFERS; i++)
        state->buffers[i] = adit_opencl_allocate(state->opencl, state->sizes[i] * sizeof(float));
    return adit_opencl_check(state->opencl, team);
}

static void find_kernels(State *state)
{
    static const char *const names[KERNELS] = {"gather", "pass_layer", "judge", "find_gradient",
                                               "descend"};
    AditKernel *kernels = state->kernels;

    for (int i = 0; i < KERNELS; i++)
        kernels[i] = adit_opencl_find_kernel(state->opencl, names[i]);
    state->side = LONGEST_SIDE;
    while (state->side > 1 && (measure_tiles(state) > state->opencl->local_bytes ||
                               state->side * state->side >
                                   MIN(kernels[PASS_LAYER].group, kernels[FIND_GRADIENT].group)))
        state->side /= 2;
    kernels[PASS_LAYER].group = kernels[FIND_GRADIENT].group = state->side * state->side;
}

static void *prepare(void *model, const AditShard *shard, AditTeam *team)
{
    AditLearner *learner = model;
    State *state = learner->device_state;
    const double began = adit_now();

    find_kernels(state);
    if (!make_room(state, team))
        return NULL;

    g_autofree float *zeros = adit_team_allocate(
        team, MAX(state->sizes[MOMENTS], state->sizes[GRADIENTS]), sizeof(float));
    state->verdicts = adit_team_allocate(team, state->sizes[VERDICTS], sizeof(float));
    if (learner->loop->peers)
        state->gradients = adit_team_allocate(team, state->sizes[GRADIENTS], sizeof(float));
    if (adit_team_is_stopped(team))
        return NULL;
    send(state, VALUES, learner->examples->values);
    send(state, CLASSES, learner->examples->classes);
    send(state, CLASS_WEIGHTS, learner->examples->class_weights);
    send(state, ORDER, learner->examples->order);
    send(state, PARAMETERS, learner->parameters);
    send(state, MOMENTS, zeros);
    send(state, GRADIENTS, zeros);

    /* Some drivers finish compiling at the first launch. This step changes nothing. */
    go_forward(state, 0, 1);
    go_backward(state, 1, FALSE);
    descend(learner, (AditDescent){.floor = 1}, NULL);
    adit_opencl_wait(state->opencl, ADIT_DEVICE_COMPILING);
    adit_opencl_check(state->opencl, team);
    learner->started += adit_now() - began;
    return NULL;
}

static void free_state(void *data)
{
    g_autofree State *state = data;

    adit_opencl_wait(state->opencl, ADIT_DEVICE_KERNELS);
    for (int i = 0; i < KERNELS; i++)
        adit_kernel_clear(&state->kernels[i]);
    for (int i = 0; i < BUFFERS; i++)
        adit_opencl_release(state->buffers[i]);
    g_free(state->verdicts);
    g_free(state->gradients);
}

void adit_opencl_learn(AditLearner *learner, AditStage *stage)
{
    learner->device_state =
        g_memdup2(&(State){learner, (AditOpencl *)learner->loop->device}, sizeof(State));
    learner->free_device_state = free_state;
    stage->sweeps = 1;
    stage->prepare = prepare;
    stage->accumulate = learner->loop->peers ? accumulate_as_rank : accumulate;
    if (learner->loop->peers)
        return;
    learner->descend = descend;
    learner->collect = collect;
    stage->statistics_size = sizeof(AditLesson);
}
