/* Back-propagation as a stage of the one loop. A pass takes one batch of rows forward, and backward
 * if it learns from them. The processor and each kind of device have their own steps for it. */
#pragma once

#include "engine/methods/mlp/examples.h"

/* The statistics of a pass. A device that works alone keeps the gradient to itself, and gives the
 * verdict on a whole round of passes with the last of them. */
typedef struct {
    AditVerdict verdict;
    gboolean stops; /* some rank wants to */
    _Alignas(ADIT_ALIGNMENT) float gradient[];
} AditLesson;

struct AditLearner {
    const AditNetwork *network;
    const AditExamples *examples;
    const AditLoop *loop;
    AditStage *stage;
    size_t batch;
    gboolean keeps_squares;
    float *parameters; /* on a device that works alone, only those that it starts from */
    double started;    /* when all was ready for the first pass */

    /* The pass is over some of an order of the examples, which changes only before its first.
     * It lists positions or, if ranks share the examples, the indices for training. Ranks need none
     * for a whole batch. */
    const uint32_t *order;
    size_t first;
    size_t count;
    gboolean learns;
    gboolean ends_round; /* of an epoch's batches, or of the validation rows */

    gboolean wants_to_stop;

    const uint32_t *positions; /* this rank's part of the pass */
    size_t own_count;

    void *state; /* on the processor; or NULL */
    void *device_state;
    GDestroyNotify free_device_state;

    /* Steps downhill from the last pass. Biases do not decay. */
    void (*descend)(AditLearner *learner, AditDescent descent, const AditLesson *lesson);

    /* Copies the parameters as they are now. */
    void (*collect)(const AditLearner *learner, float *parameters);
};

/* Once the fields up to `parameters` are set: fills in the rest, and the stage but for its update.
 * The stage's model must begin with the learner. */
void adit_learner_equip(AditLearner *learner);

void adit_learner_clear(AditLearner *learner);

/* The parameters and the optimizer's state, unless a device works alone. */
void adit_learner_remember(AditLearner *learner, AditMemo *memo);

/* Sets the next pass. */
void adit_learner_aim(AditLearner *learner, size_t first, size_t count);

/* At most what a learner holds on the processor, beside its parameters. */
double adit_learner_measure(const AditShape *shape, const AditFrame *frame, size_t batch,
                            size_t threads);
