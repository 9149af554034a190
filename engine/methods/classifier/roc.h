/* The ROC curve of two classes, and the area under it. */
#pragma once

#include "engine/run/team.h"

/* For calling rows positive from a posterior of `threshold` up. */
typedef struct {
    double threshold;
    double false_rate;
    double true_rate;
} AditRocPoint;

enum { ADIT_ROC_NEGATIVE, ADIT_ROC_POSITIVE, ADIT_ROC_NEITHER };

/* From each row's side, and its log odds of being positive. Returns AditRocPoints, or NULL if a
 * side has no row or the team stops. */
GArray *adit_roc_trace(const guint8 *sides, const double *odds, size_t count, double *area,
                       AditTeam *team);
