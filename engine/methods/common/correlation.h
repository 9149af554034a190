/* Pearson's correlations between inputs, each over the rows in which both are finite. */
#pragma once

#include "engine/methods/common/moments.h"

/* Returns a line for each of `count` inputs from `first` on, with its correlation with every input
 * before first + count; release with g_free(). One that is not defined is NaN. */
double *adit_correlate(const AditLoop *loop, const AditMoments *moments, size_t first, size_t count,
                       GError **error);
