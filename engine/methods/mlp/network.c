/* The shape of a network, and where its numbers lie. */
#include "engine/methods/mlp/network.h"

#include "engine/base/random.h"

#include <math.h>

char *adit_shape_print(const AditShape *shape)
{
    GString *text = g_string_new(shape->count > 0 ? "" : "0");

    for (size_t l = 0; l < shape->count; l++)
        g_string_append_printf(text, "%s%zu", l > 0 ? "," : "", shape->units[l]);
    return g_string_free(text, FALSE);
}

double adit_shape_count_weights(const AditShape *shape, const AditFrame *frame, gboolean is_padded)
{
    double weights = 0;

    for (size_t l = 0; l <= shape->count; l++) {
        const size_t inputs = l > 0 ? shape->units[l - 1] : frame->inputs;
        const size_t units = l < shape->count ? shape->units[l] : frame->outputs;
        weights +=
            (double)units * (double)(adit_round_up(inputs, is_padded ? ADIT_SHEAF_STEP : 1) + 1);
    }
    return weights;
}

void adit_network_init(AditNetwork *network, const AditFrame *frame, const AditShape *shape)
{
    *network = (AditNetwork){frame->activation, frame->loss, .lines = frame->inputs,
                             .layer_count = shape->count + 1};
    for (size_t l = 0; l < network->layer_count; l++) {
        AditLayer *layer = &network->layers[l];

        layer->inputs = l > 0 ? shape->units[l - 1] : frame->inputs;
        layer->units = l < shape->count ? shape->units[l] : frame->outputs;
        layer->stride = adit_round_up(layer->inputs, ADIT_SHEAF_STEP);
        layer->weights = network->size;
        layer->line = network->lines;
        network->size += layer->units * layer->stride;
        network->lines += layer->units;
        if (l > 0)
            network->spare_size =
                MAX(network->spare_size, (layer->stride + ADIT_SHEAF_STEP) * ADIT_SHEAF_ROWS);
    }
    for (size_t l = 0; l < network->layer_count; l++) {
        network->layers[l].biases = network->size;
        network->size += adit_round_up(network->layers[l].units, ADIT_SHEAF_STEP);
    }
}

/* He's bound for rectified units, and Glorot's for the others. */
static double choose_bound(const AditNetwork *network, const AditLayer *layer)
{
    const gboolean is_hidden = layer != adit_network_get_last(network);

    if (is_hidden && network->activation == ADIT_RELU)
        return sqrt(6 / (double)layer->inputs);
    return sqrt(6 / (double)(layer->inputs + layer->units));
}

void adit_network_start(const AditNetwork *network, uint64_t seed, gboolean is_narrow,
                        float *parameters)
{
    uint64_t drawn = 0;

    for (const AditLayer *layer = network->layers; layer <= adit_network_get_last(network);
         layer++) {
        const double bound = is_narrow ? 2 / (double)layer->inputs : choose_bound(network, layer);

        for (size_t unit = 0; unit < layer->units; unit++) {
            float *weights = parameters + layer->weights + unit * layer->stride;

            for (size_t j = 0; j < layer->inputs; j++)
                weights[j] = (float)(bound * (2 * adit_random_uniform(seed, drawn++) - 1));
            if (is_narrow)
                parameters[layer->biases + unit] =
                    (float)(bound * (2 * adit_random_uniform(seed, drawn++) - 1));
        }
    }
}

void adit_sheaf_take(AditSheaf *sheaf, const AditNetwork *network, const float *parameters,
                     gboolean learns, AditArena *arena)
{
    sheaf->network = network;
    sheaf->parameters = parameters;
    sheaf->coming = (AditComingRows){0};
    sheaf->lines = adit_arena_take(arena, network->lines * ADIT_SHEAF_ROWS, sizeof(float));
    sheaf->examples = adit_arena_take(
        arena, learns ? network->layers[0].stride * ADIT_SHEAF_ROWS : 0, sizeof(float));
    sheaf->spare = adit_arena_take(arena, learns ? network->spare_size : 0, sizeof(float));
}

size_t adit_sheaf_measure(const AditNetwork *network, gboolean learns)
{
    AditArena arena = {0};

    adit_sheaf_take(&(AditSheaf){0}, network, NULL, learns, &arena);
    return arena.size;
}
