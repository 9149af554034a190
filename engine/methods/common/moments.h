/* The count, extremes, mean and standard deviation of each input. */
#pragma once

#include "engine/run/loop.h"

/* Of the finite values. With none the figures are NaN; with one the deviation is. */
typedef struct {
    size_t count;
    size_t infinite;
    size_t first_infinite_row;
    double minimum;
    double maximum;
    double mean;
    double deviation; /* with n − 1 */
} AditMoments;

/* One for each input; release with g_free(). */
AditMoments *adit_moments_measure(const AditLoop *loop, GError **error);
