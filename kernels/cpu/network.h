/* A multilayer perceptron as the kernels see it.
 *
 * Its parameters are one array: the weights of every layer, and then the biases. Rows pass through
 * it in a sheaf: a line of ADIT_SHEAF_ROWS floats for each input and for each unit. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ADIT_MOST_HIDDEN_LAYERS = 100,
    ADIT_SHEAF_ROWS = 64,
    ADIT_SHEAF_STEP = 16, /* rows, weights and parameters are padded with zeros to a multiple */
};

typedef enum { ADIT_LOGISTIC, ADIT_TANH, ADIT_RELU } AditActivation;

/* With a single output, that is the logit of the second class. */
typedef enum {
    ADIT_LOSS_ENTROPY, /* of the outputs' softmax */
    ADIT_LOSS_SQUARED, /* half the squared error of logistic outputs */
} AditLoss;

typedef struct {
    size_t inputs;
    size_t units;
    size_t stride;  /* from one unit's weights to the next one's */
    size_t weights; /* where they start in the parameters */
    size_t biases;
    size_t line; /* of its first unit in a sheaf; those of its inputs come just before */
} AditLayer;

typedef struct {
    AditActivation activation;
    AditLoss loss;
    size_t size;       /* of the parameters */
    size_t lines;      /* of a sheaf */
    size_t spare_size; /* the floats that going backward needs */
    size_t layer_count;
    AditLayer layers[ADIT_MOST_HIDDEN_LAYERS + 1];
} AditNetwork;

/* Some rows of a table that has the stride of the first layer. */
typedef struct {
    const float *table;
    const uint32_t *positions;
    size_t count;
} AditComingRows;

typedef struct {
    const AditNetwork *network;
    const float *parameters;
    size_t rows; /* padded; a row that pads has finite inputs and a weight of 0 */
    float *lines;
    float *examples; /* the inputs again, row after row, with the stride of the first layer */
    float *spare;
    _Alignas(64) int32_t classes[ADIT_SHEAF_ROWS];
    _Alignas(64) float weights[ADIT_SHEAF_ROWS];
    AditComingRows coming; /* to be fetched into the cache on the way backward */
} AditSheaf;

/* Sums over rows, each times its weight. */
typedef struct {
    double loss;
    double errors;
    double weight;
} AditVerdict;

static inline void adit_verdict_add(AditVerdict *sum, const AditVerdict *term)
{
    sum->loss += term->loss;
    sum->errors += term->errors;
    sum->weight += term->weight;
}

/* One step. With g = scale·gradient + decay·w, the velocity v becomes momentum·v + push·g. Without
 * squares w loses rate·v. With them s becomes memory·s + (1 − memory)·g², and w loses
 * rate·v / √(s + floor). */
typedef struct {
    float scale;
    float decay;
    float momentum;
    float push;
    float memory;
    float floor;
    float rate;
} AditDescent;

typedef struct {
    /* Copies the examples to the lines of the inputs. */
    void (*turn)(const AditSheaf *sheaf);

    /* Fills the lines of the first layer with its weighted sums. */
    void (*weigh)(const AditSheaf *sheaf);

    /* Goes on from those, up to the weighted sums of the outputs. */
    void (*forward)(const AditSheaf *sheaf);

    /* Adds to the verdict, and replaces the outputs by the slopes of the weighted loss. */
    void (*judge)(const AditSheaf *sheaf, AditVerdict *verdict);

    /* Writes the gradient that follows from those slopes, or adds to it. It uses up the lines. */
    void (*backward)(const AditSheaf *sheaf, float *gradient, bool adds);

    void (*add)(float *sums, const float *terms, size_t count);

    /* `squares` may be NULL. */
    void (*descend)(const AditDescent *descent, const float *gradient, size_t count,
                    float *parameters, float *velocities, float *squares);
} AditNetworkKernels;
