/* A batch of genes, as the processor or a device takes it. */
#pragma once

#include "engine/methods/bicluster/dictionary.h"
#include "engine/methods/bicluster/expression.h"

/* The model of a stage that learns atoms begins with this. */
typedef struct AditGeneBatch {
    const AditExpression *table;
    const AditDictionary *dictionary;
    AditDevice *device; /* or NULL */

    /* The gene at a place in this rank's share of the current batch. */
    size_t (*find_gene)(const struct AditGeneBatch *batch, size_t place);
} AditGeneBatch;

typedef struct {
    AditCodingFaults faults;
    double errors;     /* the sums of squares of the agents' estimates, */
    double squares;    /* and of the samples */
    double gradient[]; /* as the weights */
} AditGeneSums;
