/* A covariance matrix S, factorised for Mahalanobis distances.
 *
 * Shrinkage γ replaces it by (1 − γ)S + γD, where D is the diagonal of the pooled covariance. With
 * more variables than rows that is a diagonal plus a matrix of low rank, and is kept as such. */
#pragma once

#include "engine/methods/discriminant/scatter.h"

/* A variable is dependent if those before it leave less than this share of its variance. */
#define ADIT_TOLERANCE 1e-8

typedef struct {
    size_t size;
    size_t rank;

    /* `rank` lines of `size`. At full rank it is L, with S = LL'. Below it is F, with
     * S⁻¹ = C(I − F'F)C and C the diagonal matrix of `scales`. */
    double *factor;
    double *scales;
    double log_determinant;
} AditMetric;

/* Of a class or ADIT_POOLED, over the variables at `positions`, an array of size_t. Dependent ones
 * are moved from there to `dependent`. If the team stops, the result is fit only to be freed. */
AditMetric *adit_metric_new(const AditScatter *scatter, size_t group, double shrinkage,
                            GArray *positions, GArray *dependent, AditTeam *team);
void adit_metric_free(AditMetric *metric);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditMetric, adit_metric_free)

/* Replaces each of `count` vectors, which lie one after another, by S⁻¹ times it. */
void adit_metric_solve(const AditMetric *metric, double *vectors, size_t count);

/* Writes x'S⁻¹x for the first `count` x in `size` lines of ADIT_CHUNK_ROWS. It overwrites the
 * lines, and as many more after them. */
void adit_metric_measure(const AditMetric *metric, double *lines, size_t count, double *squares);

static inline size_t adit_metric_get_scratch_size(size_t size)
{
    return 2 * size * ADIT_CHUNK_ROWS * sizeof(double);
}

/* The diagonal of S⁻¹. */
double *adit_metric_dup_inverse_diagonal(const AditMetric *metric, AditTeam *team);
