/* The shape of a network, and where its numbers lie. */
#pragma once

#include "engine/base/memory.h"
#include "kernels/cpu/kernels.h"

enum { ADIT_MOST_UNITS = 1000000 /* in a layer */ };

/* The hidden layers. */
typedef struct {
    size_t count;
    size_t units[ADIT_MOST_HIDDEN_LAYERS];
} AditShape;

/* All that a network is, but for its hidden layers and its weights. */
typedef struct {
    size_t inputs;
    size_t outputs;
    AditActivation activation;
    AditLoss loss;
} AditFrame;

static inline size_t adit_count_outputs(size_t classes)
{
    return classes == 2 ? 1 : classes;
}

/* "128,64"; or "0" without a hidden layer. */
char *adit_shape_print(const AditShape *shape);

/* With the biases. Padded, as they are stored, it is what memory has to hold. */
double adit_shape_count_weights(const AditShape *shape, const AditFrame *frame, gboolean is_padded);

void adit_network_init(AditNetwork *network, const AditFrame *frame, const AditShape *shape);

static inline const AditLayer *adit_network_get_last(const AditNetwork *network)
{
    return &network->layers[network->layer_count - 1];
}

/* Fills zeroed parameters at random: within ±2/z for a unit of z inputs, or else so that values
 * keep their spread from layer to layer. */
void adit_network_start(const AditNetwork *network, uint64_t seed, gboolean is_narrow,
                        float *parameters);

/* With `learns`, it has room to go backward. */
void adit_sheaf_take(AditSheaf *sheaf, const AditNetwork *network, const float *parameters,
                     gboolean learns, AditArena *arena);
size_t adit_sheaf_measure(const AditNetwork *network, gboolean learns);
