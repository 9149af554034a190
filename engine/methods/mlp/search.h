/* Looks for the hidden layers that do best on the validation rows. */
#pragma once

#include "engine/methods/mlp/train.h"

typedef struct {
    AditShape shape;
    size_t round; /* in which it was first tried, from 1 */
    double weights;
    double fitness; /* lower is better; NaN if it has diverged or was never trained */
    double error;
    double loss;
    size_t epochs;
    AditEnding ending;
} AditCandidate;

/* A generation, or one size of a growing layer. */
typedef struct {
    const AditCandidate *best; /* so far */
    double mean;               /* fitness; NaN if every member has diverged */
    size_t trained;
} AditRound;

typedef struct {
    gboolean is_genetic;
    GPtrArray *ranking; /* of AditCandidate: the fittest first */
    GArray *rounds;     /* of AditRound */
    gboolean is_cut_short;
} AditShapeSearch;

/* The first in its ranking has a fitness, unless they all have diverged. */
AditShapeSearch *adit_search_shapes(const AditRun *run, const AditExamples *examples,
                                    size_t classes, const AditPlan *plan, GError **error);
void adit_shape_search_free(AditShapeSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditShapeSearch, adit_shape_search_free)

/* The largest that the job's search may try. */
AditShape adit_search_get_largest(const AditJob *job);
