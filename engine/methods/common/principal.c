/* The principal axes of the rows, by subspace iteration.
 *
 * A pass multiplies an orthonormal basis B by the scatter matrix S = XᵀX, which is never formed,
 * so a table of many thousand columns needs no square of them. The eigenvectors of B·S·Bᵀ then
 * give the best axes within the basis. A basis that spans the space is exact at once. */
#include "engine/methods/common/principal.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { PARTIAL_BASIS = 12, MOST_PASSES = 12, LEADING_AXES = 2, CHUNK_ROWS = 64 };

#define RESIDUAL_TOLERANCE 1e-3
#define TIE 1e-10 /* of the largest variance */

typedef struct {
    const AditSpace *space;
    size_t rows;
    size_t pass;
    double *basis;
    double *images; /* S times each of axes->directions */
    AditPrincipalAxes *axes;
} Search;

static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Search *search = data;
    const int columns = (int)search->space->columns;
    const int count = (int)search->axes->count;
    double *lines = block->scratch;
    double *along = lines + (size_t)columns * CHUNK_ROWS;

    for (size_t first = 0; first < block->count; first += CHUNK_ROWS) {
        int rows = (int)MIN(CHUNK_ROWS, block->count - first);
        adit_space_read(search->space, block->shard, block->rows + first, (size_t)rows, lines,
                        CHUNK_ROWS);
        if (count < columns)
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, rows, columns, 1,
                        search->basis, columns, lines, CHUNK_ROWS, 0, along, CHUNK_ROWS);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, columns, rows, 1,
                    count < columns ? along : lines, CHUNK_ROWS, lines, CHUNK_ROWS, 1, statistics,
                    columns);
    }
}

static void merge(const void *data, void *earlier, const void *later)
{
    const Search *search = data;

    for (size_t i = 0; i < search->axes->count * search->space->columns; i++)
        ((double *)earlier)[i] += ((const double *)later)[i];
}

static void orthonormalise(double *vectors, int count, int columns)
{
    double reflectors[PARTIAL_BASIS];

    LAPACKE_dgeqrf(LAPACK_COL_MAJOR, columns, count, vectors, columns, reflectors);
    LAPACKE_dorgqr(LAPACK_COL_MAJOR, columns, count, count, vectors, columns, reflectors);
}

/* The first element that is as large as any decides, allowing for rounding: with two columns of
 * z-scores both are always the same size. */
double adit_axis_get_sign(const double *vector, int length)
{
    double largest = fabs(vector[cblas_idamax(length, vector, 1)]);

    while (fabs(*vector) < largest * (1 - 1e-9))
        vector++;
    return copysign(1, *vector);
}

/* Any turn of axes with equal variances is as good, so rounding would choose one. This takes the
 * turn that lies closest to the earliest vectors of the basis. */
static void settle_tie(double *vectors, size_t tied, size_t length)
{
    g_autofree double *weights = g_new0(double, tied *tied);
    g_autofree double *values = g_new(double, tied);
    g_autofree double *before = g_memdup2(vectors, tied * length * sizeof(double));

    for (size_t j = 0; j < length; j++)
        cblas_dsyr(CblasColMajor, CblasUpper, (int)tied, sqrt((double)(length - j)), before + j,
                   (int)length, weights, (int)tied);
    LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'U', (int)tied, weights, (int)tied, values);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)tied, (int)length, (int)tied, 1,
                weights, (int)tied, before, (int)length, 0, vectors, (int)length);
}

/* `values` rise. */
static void settle_ties(double *vectors, const double *values, size_t count)
{
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && values[end] - values[first] <= TIE * values[count - 1])
            end++;
        if (end - first > 1)
            settle_tie(vectors + first * count, end - first, count);
    }
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    Search *search = data;
    const int columns = (int)search->space->columns;
    const int count = (int)search->axes->count;
    g_autofree double *small = g_new(double, (size_t)count *(size_t)count);
    g_autofree double *values = g_new(double, (size_t)count);
    double residual = 0;

    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, count, columns, 1, statistics,
                columns, search->basis, columns, 0, small, count);
    int status = LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'U', count, small, count, values);
    g_assert(status == 0);
    settle_ties(small, values, (size_t)count);

    for (size_t axis = 0; axis < (size_t)count; axis++) {
        size_t rank = (size_t)count - 1 - axis;
        const double *mix = small + rank * (size_t)count;
        double *direction = search->axes->directions + axis * (size_t)columns;
        double *image = search->images + axis * (size_t)columns;

        cblas_dgemv(CblasRowMajor, CblasTrans, count, columns, 1, search->basis, columns, mix, 1, 0,
                    direction, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, count, columns, 1, statistics, columns, mix, 1, 0,
                    image, 1);
        for (int j = 0; axis < LEADING_AXES && j < columns; j++)
            residual = hypot(residual, image[j] - values[rank] * direction[j]);
        cblas_dscal(columns, adit_axis_get_sign(direction, columns), direction, 1);
        search->axes->deviations[axis] = sqrt(fmax(values[rank], 0) / (double)search->rows);
    }
    if (count == columns || residual <= RESIDUAL_TOLERANCE * values[count - 1] ||
        ++search->pass == MOST_PASSES)
        return FALSE;

    memcpy(search->basis, search->images, (size_t)count * (size_t)columns * sizeof(double));
    orthonormalise(search->basis, count, columns);
    return TRUE;
}

static void start_basis(double *basis, size_t count, size_t columns)
{
    for (size_t i = 0; i < count * columns; i++)
        basis[i] =
            count == columns ? i / columns == i % columns : (double)(int32_t)adit_random(0, i);
    if (count < columns)
        orthonormalise(basis, (int)count, (int)columns);
}

AditPrincipalAxes *adit_principal_axes_find(const AditLoop *loop, const AditSpace *space,
                                            GError **error)
{
    const size_t columns = space->columns;
    const size_t count = columns <= ADIT_MOST_COLUMNS_FOR_ALL_AXES ? columns : PARTIAL_BASIS;
    g_autoptr(AditPrincipalAxes) axes = g_new0(AditPrincipalAxes, 1);
    g_autofree double *basis = g_new(double, count *columns);
    g_autofree double *images = g_new(double, count *columns);
    Search search = {space, loop->row_count, 0, basis, images, axes};
    AditStage stage = {
        .name = N_("Finding the principal axes"),
        .statistics_size = count * columns * sizeof(double),
        .scratch_size = (columns + count) * CHUNK_ROWS * sizeof(double),
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
    };

    *axes = (AditPrincipalAxes){count, g_new0(double, count *columns), g_new0(double, count)};
    start_basis(basis, count, columns);
    return adit_loop_run(loop, &stage, &search, error) ? g_steal_pointer(&axes) : NULL;
}

void adit_principal_axes_free(AditPrincipalAxes *axes)
{
    g_free(axes->directions);
    g_free(axes->deviations);
    g_free(axes);
}
