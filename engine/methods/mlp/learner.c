/* Back-propagation on the processor. */
#include "engine/methods/mlp/learner.h"

#include "engine/run/pacer.h"

#include <math.h>
#include <string.h>

enum {
    MOST_BLOCK_ROWS = 16 * ADIT_SHEAF_ROWS,
    WANTED_BLOCKS = 16,
    LEAST_BLOCK_WORK = 1 << 18,  /* parameters times rows */
    LEAST_SHARED_WORK = 1 << 21, /* a smaller pass is over before another thread has helped */
    MOST_PACED_WORK = 1 << 27,
    DESCENT_STRETCH = 1 << 15, /* the parameters of one task */
};

typedef struct {
    const AditNetworkKernels *kernels;
    float *velocities;
    float *squares;
    uint32_t *picked; /* this rank's positions in a batch */
    AditPacer pacer;
} State;

/* A shard's share of the pass. */
typedef struct {
    const uint32_t *positions;
    size_t known;  /* how many of them there are, with those of the next batches */
    uint32_t *own; /* NULL if the shard has all the rank's rows */
} Share;

/* They depend on the rows and the network alone, and never on the threads. */
static size_t choose_block_rows(double parameters, size_t rows)
{
    size_t block_rows = ADIT_SHEAF_ROWS;

    while (block_rows < MOST_BLOCK_ROWS && (2 * block_rows * WANTED_BLOCKS <= rows ||
                                            (double)block_rows * parameters < LEAST_BLOCK_WORK))
        block_rows *= 2;
    return block_rows;
}

static void *prepare(void *model, const AditShard *shard, AditTeam *team)
{
    const AditLearner *learner = model;
    Share *share = g_new0(Share, 1);

    if (shard->row_count < learner->examples->own.count)
        share->own = adit_team_allocate(team, shard->row_count, sizeof(uint32_t));
    return share;
}

static void release(void *share)
{
    g_free(((Share *)share)->own);
    g_free(share);
}

static size_t choose(const void *model, const AditShard *shard, void *prepared)
{
    const AditLearner *learner = model;
    const uint32_t *batch = learner->positions;
    Share *share = prepared;
    size_t count = 0;

    share->positions = share->own ? share->own : batch;
    for (size_t i = 0; share->own && i < learner->own_count; i++) {
        if (batch[i] - shard->own_first < shard->row_count)
            share->own[count++] = batch[i];
    }
    count = share->own ? count : learner->own_count;
    share->known = share->own || learner->loop->peers || !learner->learns
                       ? count
                       : learner->examples->training_count - learner->first;
    return count;
}

/* The rows that this thread is likely to take after the sheaf at `first` in its block. It tends to
 * get the same block of every batch. */
static AditComingRows foresee(const AditLearner *learner, const AditBlock *block, size_t first)
{
    const Share *share = block->prepared;
    size_t next = block->first + MIN(first + ADIT_SHEAF_ROWS, block->count);

    if (next == block->first + block->count && block->first + learner->count < share->known)
        next = block->first + learner->count;
    return (AditComingRows){learner->examples->values, share->positions + next,
                            MIN(MIN(ADIT_SHEAF_ROWS, learner->count), share->known - next)};
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const AditLearner *learner = model;
    const AditNetworkKernels *kernels = ((const State *)learner->state)->kernels;
    const uint32_t *positions = ((const Share *)block->prepared)->positions + block->first;
    AditLesson *lesson = statistics;
    AditSheaf sheaf;

    adit_sheaf_take(&sheaf, learner->network, learner->parameters, TRUE,
                    &(AditArena){block->scratch, 0});
    *lesson = (AditLesson){.stops = learner->wants_to_stop};
    for (size_t first = 0; first < block->count && !adit_team_is_stopped(block->team);
         first += ADIT_SHEAF_ROWS) {
        sheaf.coming = foresee(learner, block, first);
        adit_examples_gather(learner->examples, positions + first,
                             MIN(ADIT_SHEAF_ROWS, block->count - first), &sheaf);
        kernels->turn(&sheaf);
        kernels->weigh(&sheaf);
        kernels->forward(&sheaf);
        kernels->judge(&sheaf, &lesson->verdict);
        if (learner->learns)
            kernels->backward(&sheaf, lesson->gradient, first > 0);
    }
}

static void merge(const void *model, void *earlier, const void *later)
{
    const AditLearner *learner = model;
    AditLesson *sum = earlier;
    const AditLesson *term = later;

    adit_verdict_add(&sum->verdict, &term->verdict);
    sum->stops |= term->stops;
    if (learner->learns)
        ((const State *)learner->state)
            ->kernels->add(sum->gradient, term->gradient, learner->network->size);
}

typedef struct {
    const AditLearner *learner;
    AditDescent descent;
    const float *gradient;
} Step;

static void descend_stretch(void *data, const AditTask *task)
{
    const Step *step = data;
    const AditNetwork *network = step->learner->network;
    const State *state = step->learner->state;
    const size_t first = task->index * DESCENT_STRETCH;
    const size_t end = MIN(first + DESCENT_STRETCH, network->size);
    const size_t cuts[] = {first, CLAMP(network->layers[0].biases, first, end), end};
    AditDescent descent = step->descent;

    for (const size_t *at = cuts; at < cuts + 2; at++) {
        state->kernels->descend(&descent, step->gradient + *at, at[1] - *at,
                                step->learner->parameters + *at, state->velocities + *at,
                                state->squares ? state->squares + *at : NULL);
        descent.decay = 0;
    }
}

static void descend(AditLearner *learner, AditDescent descent, const AditLesson *lesson)
{
    const size_t size = learner->network->size;

    (size < (size_t)2 * DESCENT_STRETCH || learner->stage->in_order
         ? adit_team_run_in_order
         : adit_team_run)(learner->loop->team, adit_divide_up(size, DESCENT_STRETCH), 0,
                          descend_stretch, &(Step){learner, descent, lesson->gradient});
}

static void collect(const AditLearner *learner, float *parameters)
{
    memcpy(parameters, learner->parameters, learner->network->size * sizeof(float));
}

static void equip_processor(AditLearner *learner)
{
    const size_t size = learner->network->size;
    AditTeam *team = learner->loop->team;
    AditStage *stage = learner->stage;
    const State state = {
        adit_kernels_get()->network, adit_team_allocate(team, size, sizeof(float)),
        learner->keeps_squares ? adit_team_allocate(team, size, sizeof(float)) : NULL,
        learner->loop->peers
            ? adit_team_allocate(team, MIN(learner->batch, learner->examples->own.count),
                                 sizeof(uint32_t))
            : NULL};

    learner->state = g_memdup2(&state, sizeof state);
    learner->descend = descend;
    learner->collect = collect;
    stage->statistics_size = sizeof(AditLesson) + size * sizeof(float);
    stage->merge = merge;
    if (learner->loop->device)
        return;
    stage->scratch_size = adit_sheaf_measure(learner->network, TRUE);
    stage->overwrites = TRUE;
    stage->prepare = prepare;
    stage->release = release;
    stage->choose = choose;
    stage->accumulate = accumulate;
}

/* Ranks sum their gradients, so they take their steps on the processor. */
void adit_learner_equip(AditLearner *learner)
{
    learner->started = adit_now();
    if (!learner->loop->device || learner->loop->peers)
        equip_processor(learner);
    if (learner->loop->device)
        learner->loop->device->learn(learner, learner->stage);
}

void adit_learner_clear(AditLearner *learner)
{
    g_autofree State *state = learner->state;

    if (learner->device_state)
        learner->free_device_state(learner->device_state);
    if (!state)
        return;
    g_free(state->velocities);
    g_free(state->squares);
    g_free(state->picked);
}

void adit_learner_remember(AditLearner *learner, AditMemo *memo)
{
    const State *state = learner->state;
    const size_t bytes = learner->network->size * sizeof(float);

    adit_memo_pass(memo, learner->parameters, bytes);
    adit_memo_pass(memo, state->velocities, bytes);
    adit_memo_pass(memo, state->squares, state->squares ? bytes : 0);
}

static void find_own_part(AditLearner *learner)
{
    const AditExamples *examples = learner->examples;
    const size_t training = examples->own.training_count;
    uint32_t *picked = ((State *)learner->state)->picked;

    learner->positions = examples->order + (learner->learns ? 0 : training);
    learner->own_count = learner->learns ? training : examples->own.count - training;
    if (!learner->learns || !learner->order || !picked)
        return;
    learner->positions = picked;
    learner->own_count = 0;
    for (size_t i = learner->first; i < learner->first + learner->count; i++) {
        const uint32_t *position = adit_examples_find(examples, learner->order[i]);
        if (position)
            picked[learner->own_count++] = *position;
    }
}

void adit_learner_aim(AditLearner *learner, size_t first, size_t count)
{
    const double size = (double)learner->network->size;

    learner->first = first;
    learner->count = learner->own_count = count;
    learner->learns = first < learner->examples->training_count;
    learner->ends_round = first + count >= learner->examples->training_count;
    if (learner->loop->peers)
        find_own_part(learner);
    else
        learner->positions = learner->order + first;
    if (learner->loop->device)
        return;
    learner->stage->block_rows = choose_block_rows(size, learner->own_count);

    const double work = size * (double)learner->own_count / (learner->learns ? 1 : 3);
    const gboolean is_faster_alone =
        adit_pacer_choose(&((State *)learner->state)->pacer, work, adit_now());
    learner->stage->in_order =
        work < LEAST_SHARED_WORK || (work < MOST_PACED_WORK && is_faster_alone);
}

double adit_learner_measure(const AditShape *shape, const AditFrame *frame, size_t batch,
                            size_t threads)
{
    const double size = adit_shape_count_weights(shape, frame, TRUE);
    const double blocks = ceil((double)batch / (double)choose_block_rows(size, batch));
    const double gradients = fmin(blocks, 2 * (double)threads * (1 + log2(blocks)));
    double lines = (double)(frame->inputs + frame->outputs);

    for (size_t l = 0; l < shape->count; l++)
        lines += (double)shape->units[l];
    return sizeof(float) * (size * (2 + gradients) + 2 * lines * ADIT_SHEAF_ROWS * (double)threads);
}
