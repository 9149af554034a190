/* Discriminant analysis straight from its formulas. */
#include "tests/reference-discriminant.h"

/* By Gaussian elimination, which destroys both: v'S⁻¹v + ln det S. */
static long double measure(long double *covariance, long double *vector, size_t size)
{
    long double sum = 0;

    for (size_t i = 0; i < size; i++) {
        const long double pivot = covariance[i * size + i];
        sum += vector[i] * vector[i] / pivot + logl(pivot);
        for (size_t below = i + 1; below < size; below++) {
            const long double factor = covariance[below * size + i] / pivot;
            for (size_t j = i; j < size; j++)
                covariance[below * size + j] -= factor * covariance[i * size + j];
            vector[below] -= factor * vector[i];
        }
    }
    return sum;
}

void reference_posteriors(const Matrix *rows, size_t classes, gboolean is_quadratic,
                          double shrinkage, size_t scored, gboolean leaves_out, double *posteriors)
{
    const size_t size = rows->columns;
    const long double df = (long double)(rows->rows - classes - (leaves_out ? 1 : 0));
    g_autofree long double *counts = g_new0(long double, classes);
    g_autofree long double *means = g_new0(long double, classes *size);
    g_autofree long double *own = g_new0(long double, classes *size *size);
    g_autofree long double *pooled = g_new0(long double, size *size);
    g_autofree long double *scores = g_new0(long double, classes);
    g_autofree long double *vector = g_new0(long double, size);

    for (size_t row = 0; row < rows->rows; row++) {
        const long double weight = leaves_out && row == scored ? 0 : 1;
        counts[row % classes] += weight;
        for (size_t j = 0; j < size; j++)
            means[row % classes * size + j] += weight * matrix_row(rows, row)[j];
    }
    for (size_t row = 0; row < rows->rows; row++) {
        const size_t group = row % classes;
        for (size_t j = 0; j < size; j++)
            vector[j] = leaves_out && row == scored
                            ? 0
                            : matrix_row(rows, row)[j] - means[group * size + j] / counts[group];
        for (size_t i = 0; i < size; i++) {
            for (size_t j = 0; j < size; j++) {
                own[(group * size + i) * size + j] += vector[i] * vector[j] / (counts[group] - 1);
                pooled[i * size + j] += vector[i] * vector[j] / df;
            }
        }
    }
    for (size_t group = 0; group < classes; group++) {
        long double *covariance = own + group * size * size;
        for (size_t cell = 0; cell < size * size; cell++)
            covariance[cell] = (1 - shrinkage) * (is_quadratic ? covariance : pooled)[cell] +
                               (cell % (size + 1) == 0 ? shrinkage * pooled[cell] : 0);
        for (size_t j = 0; j < size; j++)
            vector[j] = matrix_row(rows, scored)[j] - means[group * size + j] / counts[group];
        scores[group] = logl(counts[group] + (leaves_out && group == scored % classes ? 1 : 0)) -
                        measure(covariance, vector, size) / 2;
    }
    for (size_t group = 0; group < classes; group++) {
        long double sum = 0;
        for (size_t other = 0; other < classes; other++)
            sum += expl(scores[other] - scores[group]);
        posteriors[group] = (double)(1 / sum);
    }
}
