/* All that discriminant analysis needs of the rows: each class's count and means, and the
 * cross-products within the classes. One pass finds them. */
#pragma once

#include "engine/methods/common/reader.h"

#define ADIT_POOLED SIZE_MAX /* in place of a class */

typedef struct {
    size_t rows;
    size_t variables;
    size_t classes;
    GPtrArray *names; /* of the classes that have rows, in order */
    double *counts;
    double *centre;      /* the mean of all rows, as near as a double gets */
    double *class_means; /* a line for each class */
    double *means;       /* the same, measured from the centre */
    double *deviations;  /* the same, measured from the exact mean */
    size_t working_bytes;

    /* Lower triangles in lines of `stride`: the pooled one, then if asked for each class's. */
    size_t stride;
    double *products;

    /* With more variables than rows, this smaller form instead: for each variable, its distances
     * from the class means, in one class after another. */
    double *residuals;
    size_t *starts; /* of each class in such a line, then its end */
} AditScatter;

/* Deals out the rows as the job's "strategy" says. */
AditScatter *adit_scatter_measure(const AditRun *run, const AditCoding *coding,
                                  gboolean for_each_class, GError **error);
void adit_scatter_free(AditScatter *scatter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditScatter, adit_scatter_free)

double adit_scatter_get_within(const AditScatter *scatter, size_t group, size_t i, size_t j);
double adit_scatter_get_between(const AditScatter *scatter, size_t i, size_t j);

static inline double adit_scatter_get_df(const AditScatter *scatter, size_t group)
{
    return group == ADIT_POOLED ? (double)(scatter->rows - scatter->classes)
                                : scatter->counts[group] - 1;
}

/* Pooled, within the classes. */
static inline double adit_scatter_get_variance(const AditScatter *scatter, size_t j)
{
    return adit_scatter_get_within(scatter, ADIT_POOLED, j, j) /
           adit_scatter_get_df(scatter, ADIT_POOLED);
}
