/* Principal component analysis. */
#pragma once

#include "engine/methods/common/principal.h"

typedef struct {
    AditSpace *space;
    AditPrincipalAxes *axes;
    size_t count;      /* of the axes along which the rows vary at all */
    size_t kept;       /* of those that have loadings and scores */
    double total;      /* the variance, in the space's units */
    GPtrArray *scores; /* a column for each kept axis, of this rank's rows */
} AditPca;

static inline double adit_pca_get_share(const AditPca *pca, size_t axis)
{
    return pca->axes->deviations[axis] * pca->axes->deviations[axis] / pca->total;
}

void adit_pca_draw(const AditPca *pca, const AditRun *run);
