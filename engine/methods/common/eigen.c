/* The eigenvalues and eigenvectors of a symmetric matrix, from LAPACK. */
#include "engine/methods/common/eigen.h"

#include "engine/base/error.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

/* Two values tie within this share of their own size, plus this one of the largest value. */
#define TIE 1e-10
#define ROUNDING 1e-13

/* Lines are columns to LAPACK, and a lower triangle an upper one. */
gboolean adit_eigen_solve(double *matrix, size_t size, double *values, AditTeam *team)
{
    const int status =
        LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'U', (int)size, matrix, (int)size, values);

    if (status == LAPACK_WORK_MEMORY_ERROR)
        adit_team_fail(team, g_error_new(ADIT_ERROR, ADIT_ERROR_MEMORY,
                                         _("There is not enough memory to find the axes.")));
    else if (status != 0)
        adit_team_fail(team, g_error_new(ADIT_ERROR, ADIT_ERROR_DATA,
                                         _("The variances are too large or too small to compute "
                                           "with. Scale the inputs.")));
    return !adit_team_is_stopped(team);
}

/* Takes the turn that lies closest to the earliest coordinates. */
static void settle_tie(double *vectors, size_t tied, size_t length, AditTeam *team)
{
    g_autofree double *weights = g_new0(double, tied *tied);
    g_autofree double *values = g_new(double, tied);
    g_autofree double *before = g_memdup2(vectors, tied * length * sizeof(double));

    for (size_t cell = 0; cell < tied * length; cell++)
        vectors[cell] *= sqrt((double)(length - cell % length));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)tied, (int)tied, (int)length, 1,
                vectors, (int)length, before, (int)length, 0, weights, (int)tied);
    adit_eigen_solve(weights, tied, values, team);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)tied, (int)length, (int)tied, 1,
                weights, (int)tied, before, (int)length, 0, vectors, (int)length);
}

gboolean adit_eigen_solve_steadily(double *matrix, size_t size, size_t wanted, double *values,
                                   AditTeam *team)
{
    if (!adit_eigen_solve(matrix, size, values, team))
        return FALSE;
    for (size_t first = 0, end = 1; first < size; first = end++) {
        while (end < size &&
               values[end] - values[first] <= TIE * values[end] + ROUNDING * values[size - 1])
            end++;
        if (end - first > 1 && end + wanted > size)
            settle_tie(matrix + first * size, end - first, size, team);
    }
    return !adit_team_is_stopped(team);
}
