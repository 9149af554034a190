/* A few principal axes of rows with many columns, by subspace iteration.
 *
 * A pass multiplies an orthonormal basis B by the scatter matrix S = XᵀX, which is never formed,
 * so a table of many thousand columns needs no square of them. The eigenvectors of B·S·Bᵀ then
 * give the best axes within the basis. */
#include "engine/methods/common/subspace.h"

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/methods/common/eigen.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { BASIS = 12, MOST_PASSES = 12, LEADING_AXES = 2, CHUNK_ROWS = 64 };

#define RESIDUAL_TOLERANCE 1e-3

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
    double *lines = block->scratch;
    double *along = lines + (size_t)columns * CHUNK_ROWS;

    for (size_t first = 0; first < block->count; first += CHUNK_ROWS) {
        int rows = (int)MIN(CHUNK_ROWS, block->count - first);
        adit_space_read(search->space, block->shard, block->rows + first, (size_t)rows, lines,
                        CHUNK_ROWS);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, BASIS, rows, columns, 1,
                    search->basis, columns, lines, CHUNK_ROWS, 0, along, CHUNK_ROWS);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, BASIS, columns, rows, 1, along,
                    CHUNK_ROWS, lines, CHUNK_ROWS, 1, statistics, columns);
    }
}

static void merge(const void *data, void *earlier, const void *later)
{
    const Search *search = data;

    for (size_t i = 0; i < BASIS * search->space->columns; i++)
        ((double *)earlier)[i] += ((const double *)later)[i];
}

/* Given their workspace, these two cannot fail. */
static void orthonormalise(double *basis, int columns)
{
    double reflectors[BASIS];
    double work[BASIS];

    LAPACKE_dgeqrf_work(LAPACK_COL_MAJOR, columns, BASIS, basis, columns, reflectors, work, BASIS);
    LAPACKE_dorgqr_work(LAPACK_COL_MAJOR, columns, BASIS, BASIS, basis, columns, reflectors, work,
                        BASIS);
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    Search *search = data;
    const int columns = (int)search->space->columns;
    double small[BASIS * BASIS];
    double values[BASIS];
    double residual = 0;

    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, BASIS, BASIS, columns, 1, statistics,
                columns, search->basis, columns, 0, small, BASIS);
    if (!adit_eigen_solve_steadily(small, BASIS, BASIS, values, team))
        return FALSE;

    for (size_t axis = 0; axis < BASIS; axis++) {
        const size_t rank = BASIS - 1 - axis;
        const double *mix = small + rank * BASIS;
        double *direction = search->axes->directions + axis * (size_t)columns;
        double *image = search->images + axis * (size_t)columns;

        cblas_dgemv(CblasRowMajor, CblasTrans, BASIS, columns, 1, search->basis, columns, mix, 1, 0,
                    direction, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, BASIS, columns, 1, statistics, columns, mix, 1, 0,
                    image, 1);
        for (int j = 0; axis < LEADING_AXES && j < columns; j++)
            residual = hypot(residual, image[j] - values[rank] * direction[j]);
        cblas_dscal(columns, adit_axis_get_sign(direction, columns), direction, 1);
        search->axes->deviations[axis] = sqrt(fmax(values[rank], 0) / (double)search->rows);
    }
    search->pass++;
    if (residual <= RESIDUAL_TOLERANCE * values[BASIS - 1] || search->pass == MOST_PASSES)
        return FALSE;

    memcpy(search->basis, search->images, BASIS * (size_t)columns * sizeof(double));
    orthonormalise(search->basis, columns);
    return TRUE;
}

AditPrincipalAxes *adit_subspace_find(const AditLoop *loop, const AditSpace *space, GError **error)
{
    const size_t cells = BASIS * space->columns;
    g_autoptr(AditPrincipalAxes) axes = g_new0(AditPrincipalAxes, 1);
    g_autofree double *basis = g_new(double, cells);
    g_autofree double *images = g_new0(double, cells);
    Search search = {space, loop->row_count, 0, basis, images, axes};
    const AditStage stage = {
        .name = N_("Finding the principal axes"),
        .statistics_size = cells * sizeof(double),
        .scratch_size = (space->columns + BASIS) * CHUNK_ROWS * sizeof(double),
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
    };

    *axes = (AditPrincipalAxes){BASIS, g_new0(double, cells), g_new0(double, BASIS)};
    for (size_t i = 0; i < cells; i++)
        basis[i] = (double)(int32_t)adit_random(0, i);
    orthonormalise(basis, (int)space->columns);
    return adit_loop_run(loop, &stage, &search, error) ? g_steal_pointer(&axes) : NULL;
}
