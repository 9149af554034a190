/* The map straight from its formulas. */
#include "tests/reference.h"

#include <float.h>

static void place(const AditLattice *lattice, size_t unit, double *x, double *y)
{
    size_t row = unit / lattice->width;

    *x = (double)(unit % lattice->width) + (lattice->hexagonal && row % 2 ? 0.5 : 0);
    *y = (double)row;
}

double reference_grid_distance(const AditLattice *lattice, size_t one, size_t other)
{
    const int reach = lattice->toroidal ? 1 : 0;
    double x1, y1, x2, y2;
    double least = INFINITY;

    place(lattice, one, &x1, &y1);
    place(lattice, other, &x2, &y2);
    for (int across = -reach; across <= reach; across++) {
        for (int down = -reach; down <= reach; down++) {
            double dx = x2 - x1 + across * (double)lattice->width;
            double dy = y2 - y1 + down * (double)lattice->height;
            least = fmin(least, dx * dx + dy * dy * (lattice->hexagonal ? 0.75 : 1));
        }
    }
    return sqrt(least);
}

double reference_distance(const double *one, const double *other, size_t columns)
{
    double sum = 0;

    for (size_t j = 0; j < columns; j++)
        sum += (one[j] - other[j]) * (one[j] - other[j]);
    return sqrt(sum);
}

size_t reference_nearest(const Matrix *codebook, const double *row, size_t except)
{
    double least = INFINITY;
    size_t best = SIZE_MAX;

    for (size_t unit = 0; unit < codebook->rows; unit++) {
        double distance = reference_distance(row, matrix_row(codebook, unit), codebook->columns);
        if (unit != except && distance < least) {
            least = distance;
            best = unit;
        }
    }
    return best;
}

static double weigh(const AditLattice *lattice, size_t one, size_t other, double radius)
{
    double distance = reference_grid_distance(lattice, one, other);

    return one == other ? 1 : exp(-distance * distance / (2 * radius * radius));
}

void reference_batch_epoch(const AditLattice *lattice, const Matrix *rows, double radius,
                           Matrix *codebook)
{
    g_autofree size_t *best = g_new(size_t, rows->rows);

    for (size_t row = 0; row < rows->rows; row++)
        best[row] = reference_nearest(codebook, matrix_row(rows, row), SIZE_MAX);

    for (size_t unit = 0; unit < codebook->rows; unit++) {
        g_autofree long double *sums = g_new0(long double, rows->columns);
        long double total = 0;
        for (size_t row = 0; row < rows->rows; row++) {
            long double weight = weigh(lattice, best[row], unit, radius);
            total += weight;
            for (size_t j = 0; j < rows->columns; j++)
                sums[j] += weight * matrix_row(rows, row)[j];
        }
        for (size_t j = 0; total >= DBL_MIN && j < rows->columns; j++)
            matrix_row(codebook, unit)[j] = (double)(sums[j] / total);
    }
}

void reference_sequential_step(const AditLattice *lattice, const double *row, double radius,
                               double rate, Matrix *codebook)
{
    size_t best = reference_nearest(codebook, row, SIZE_MAX);

    for (size_t unit = 0; unit < codebook->rows; unit++) {
        double *weights = matrix_row(codebook, unit);
        for (size_t j = 0; j < codebook->columns; j++)
            weights[j] += rate * weigh(lattice, best, unit, radius) * (row[j] - weights[j]);
    }
}

static void reseed(const Matrix *rows, const size_t *sizes, Matrix *centres)
{
    g_autofree double *distances = g_new0(double, rows->rows);

    for (size_t row = 0; row < rows->rows; row++) {
        const double *x = matrix_row(rows, row);
        distances[row] = reference_distance(
            x, matrix_row(centres, reference_nearest(centres, x, SIZE_MAX)), rows->columns);
    }
    for (size_t centre = 0; centre < centres->rows; centre++) {
        size_t farthest = 0;

        if (sizes[centre] > 0)
            continue;
        for (size_t row = 1; row < rows->rows; row++)
            farthest = distances[row] > distances[farthest] ? row : farthest;
        distances[farthest] = -1;
    }
    for (size_t centre = 0, row = 0; centre < centres->rows; centre++) {
        if (sizes[centre] > 0)
            continue;
        while (distances[row] >= 0)
            row++;
        memcpy(matrix_row(centres, centre), matrix_row(rows, row++),
               rows->columns * sizeof(double));
    }
}

void reference_lloyd_step(const Matrix *rows, Matrix *centres)
{
    const size_t columns = rows->columns;
    g_autofree long double *sums = g_new0(long double, centres->rows *columns);
    g_autofree size_t *sizes = g_new0(size_t, centres->rows);

    for (size_t row = 0; row < rows->rows; row++) {
        const size_t best = reference_nearest(centres, matrix_row(rows, row), SIZE_MAX);

        sizes[best]++;
        for (size_t j = 0; j < columns; j++)
            sums[best * columns + j] += matrix_row(rows, row)[j];
    }
    for (size_t centre = 0; centre < centres->rows; centre++) {
        for (size_t j = 0; j < columns && sizes[centre] > 0; j++)
            matrix_row(centres, centre)[j] = (double)(sums[centre * columns + j] / sizes[centre]);
    }
    reseed(rows, sizes, centres);
}

void assert_matrices_agree(const Matrix *actual, const Matrix *expected, double tolerance)
{
    g_assert_cmpuint(actual->rows, ==, expected->rows);
    g_assert_cmpuint(actual->columns, ==, expected->columns);
    for (size_t i = 0; i < actual->rows * actual->columns; i++)
        g_assert_cmpfloat_with_epsilon(actual->values[i], expected->values[i], tolerance);
}
