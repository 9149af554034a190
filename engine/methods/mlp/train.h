/* Trains one network: epochs of batches, the checks on validation rows, and when to stop. */
#pragma once

#include "engine/methods/mlp/examples.h"

typedef struct {
    AditFrame frame;
    uint64_t seed;
    gboolean starts_narrow;
    gboolean is_adam;
    double rate;
    size_t warm_up; /* the steps over which the rate rises to its full size */
    double momentum;
    double decay;
    size_t batch; /* 0 for all rows */
    size_t most_epochs;
    size_t patience; /* 0 for no end to it */
    double acceptable_loss;

    gboolean shows_progress;
    gboolean can_finish; /* when the monitor asks */
    double deadline;     /* as adit_now() tells it; or 0 */
} AditPlan;

/* Means over the rows, each with its weight. Those for training are met along the way. */
typedef struct {
    double loss;
    double error;
    double validation_loss; /* NaN without such rows */
    double validation_error;
    double rate;
} AditEpoch;

typedef enum {
    ADIT_ENDED_AT_LIMIT,
    ADIT_ENDED_LEVEL, /* it has stopped improving */
    ADIT_ENDED_ACCEPTABLE,
    ADIT_ENDED_EARLY, /* as the watcher or the deadline has asked */
    ADIT_ENDED_DIVERGED,
} AditEnding;

typedef struct {
    AditShape shape;
    AditNetwork network;
    float *parameters;
    GArray *epochs; /* of AditEpoch; without the one in which it has diverged */
    size_t kept;    /* the epoch of the parameters, from 1 */
    AditEnding ending;
    double rows_seen;
    double seconds;
} AditTraining;

/* Divergence is no failure here. */
AditTraining *adit_train(const AditLoop *loop, const AditExamples *examples, const AditPlan *plan,
                         const AditShape *shape, GError **error);
void adit_training_free(AditTraining *training);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditTraining, adit_training_free)

static inline const AditEpoch *adit_training_get_kept(const AditTraining *training)
{
    return &g_array_index(training->epochs, AditEpoch, training->kept - 1);
}

gboolean adit_plan_is_over(const AditPlan *plan, AditMonitor *monitor);

/* The bytes that training takes at most. */
double adit_training_measure(const AditPlan *plan, const AditShape *shape, size_t rows,
                             size_t threads);
