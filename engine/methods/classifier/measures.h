/* How well predictions agree with the actual classes. */
#pragma once

#include "engine/methods/classifier/predictions.h"
#include "engine/methods/classifier/roc.h"

typedef struct {
    GPtrArray *actual; /* the model's classes, then any others that the rows have */
    size_t classes;    /* of the model */
    double *counts;    /* a line for each actual class */
    double rows;       /* that were scored and have a class */
    double errors;
    size_t unscored;
    double cost;   /* the mean; NaN without costs */
    double area;   /* under the curve; NaN without one */
    GArray *curve; /* with two classes, of which the second is positive; or NULL */
} AditMeasures;

/* Over `count` rows, or with NULL all of them. `actual` is categorical. Of several ranks, only the
 * first gets the curve. If the team stops, the result is NULL. */
AditMeasures *adit_measures_new(const AditPredictions *predictions, const double *costs,
                                const AditColumn *actual, const uint32_t *rows, size_t count,
                                AditTeam *team, GError **error);
void adit_measures_free(AditMeasures *measures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditMeasures, adit_measures_free)

/* Wilson's 95% interval for the error rate: its lower end for −1, and its upper for 1. */
double adit_measures_get_bound(const AditMeasures *measures, int side);
