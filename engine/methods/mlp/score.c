/* The classes' scores for some rows, from a network's outputs. */
#include "engine/methods/mlp/mlp.h"

#include <math.h>

/* Returns a bit for each row that single precision cannot hold. */
static uint64_t enter(const AditMlp *mlp, const double *lines, size_t count, AditSheaf *sheaf)
{
    uint64_t extreme = 0;

    sheaf->rows = adit_round_up(count, ADIT_SHEAF_STEP);
    for (size_t j = 0; j < mlp->classifier.coding->count; j++) {
        for (size_t i = 0; i < sheaf->rows; i++) {
            const double value = i < count ? lines[j * ADIT_CHUNK_ROWS + i] * mlp->factors[j] : 0;
            const gboolean is_held = fabs(value) <= ADIT_PACKED_LIMIT;

            sheaf->lines[j * ADIT_SHEAF_ROWS + i] = is_held ? (float)value : 0;
            extreme |= (uint64_t)!is_held << i;
        }
    }
    return extreme;
}

/* Logistic outputs count as posteriors once they are scaled to add up to 1. */
static double to_score(const AditNetwork *network, double sum)
{
    if (network->loss == ADIT_LOSS_ENTROPY || adit_network_get_last(network)->units == 1)
        return sum;
    return fmin(sum, 0) - log1p(exp(-fabs(sum)));
}

static void score(const AditClassifier *classifier, const AditChunk *chunk, double *scores)
{
    const AditMlp *mlp = (const AditMlp *)classifier;
    const AditNetworkKernels *kernels = adit_kernels_get()->network;
    const AditNetwork *network = &mlp->training->network;
    const AditLayer *last = adit_network_get_last(network);
    const size_t unseen = classifier->classes->len - last->units;
    AditSheaf sheaf;

    adit_sheaf_take(&sheaf, network, mlp->training->parameters, FALSE,
                    &(AditArena){chunk->scratch, 0});
    for (size_t first = 0; first < chunk->count; first += ADIT_SHEAF_ROWS) {
        const size_t count = MIN(ADIT_SHEAF_ROWS, chunk->count - first);
        const uint64_t extreme = enter(mlp, chunk->lines + first, count, &sheaf);

        kernels->weigh(&sheaf);
        kernels->forward(&sheaf);
        for (size_t group = 0; group < classifier->classes->len; group++) {
            const float *sums = sheaf.lines + (last->line + group - unseen) * ADIT_SHEAF_ROWS;
            for (size_t i = 0; i < count; i++)
                scores[group * ADIT_CHUNK_ROWS + first + i] = extreme >> i & 1 ? NAN
                                                              : group < unseen
                                                                  ? 0
                                                                  : to_score(network, sums[i]);
        }
    }
}

void adit_mlp_equip(AditMlp *mlp)
{
    mlp->classifier.score = score;
    mlp->classifier.scratch_size = adit_sheaf_measure(&mlp->training->network, FALSE);
}
