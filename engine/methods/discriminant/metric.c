/* Factorises a covariance matrix, and measures with it. */
#include "engine/methods/discriminant/metric.h"

#include "engine/base/memory.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <string.h>

enum { BLOCK_VARIABLES = 48 };

typedef struct {
    const AditScatter *scatter;
    size_t group;
    double shrinkage;
} Covariance;

static double get_covariance(const Covariance *covariance, size_t i, size_t j)
{
    const AditScatter *scatter = covariance->scatter;
    const double own = adit_scatter_get_within(scatter, covariance->group, i, j) /
                       adit_scatter_get_df(scatter, covariance->group);

    return (1 - covariance->shrinkage) * own +
           (i == j ? covariance->shrinkage * adit_scatter_get_variance(scatter, j) : 0);
}

/* The variables from `solved` to `kept` have just been factorised, and those from `first` on are
 * still to come. */
typedef struct {
    const Covariance *covariance;
    const size_t *variables;
    double *factor;
    size_t stride;
    size_t solved;
    size_t kept;
    size_t first;
} Elimination;

/* Extends the lines of one block of the later variables over those just factorised. */
static void eliminate(void *data, const AditTask *task)
{
    const Elimination *step = data;
    const size_t stride = step->stride;
    const size_t first = step->first + task->index * BLOCK_VARIABLES;
    const size_t count = MIN(BLOCK_VARIABLES, stride - first);
    const int width = (int)(step->kept - step->solved);
    const double *done = step->factor + step->solved * stride;
    double *lines = step->factor + first * stride;

    for (size_t i = 0; i < count; i++) {
        for (size_t j = step->solved; j < step->kept; j++)
            lines[i * stride + j] =
                get_covariance(step->covariance, step->variables[first + i], step->variables[j]);
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, width, (int)step->solved, -1,
                lines, (int)stride, done, (int)stride, 1, lines + step->solved, (int)stride);
    cblas_dtrsm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, (int)count, width,
                1, done + step->solved, (int)stride, lines + step->solved, (int)stride);
}

/* Cholesky's factorisation, in the variables' order, that passes over the dependent ones. LAPACK's
 * either stops at them or reorders the variables. */
static void factorise(AditMetric *metric, const Covariance *covariance, GArray *positions,
                      GArray *dependent, AditTeam *team)
{
    const size_t stride = positions->len;
    size_t *variables = (size_t *)positions->data; /* those kept gather at the front */
    double *factor = metric->factor;
    size_t kept = 0;

    for (size_t first = 0; first < stride && !adit_team_is_stopped(team);
         first += BLOCK_VARIABLES) {
        const size_t end = MIN(first + BLOCK_VARIABLES, stride);
        const size_t solved = kept;

        for (size_t i = first; i < end; i++) {
            double *line = factor + i * stride;
            for (size_t j = solved; j < kept; j++)
                line[j] = (get_covariance(covariance, variables[i], variables[j]) -
                           cblas_ddot((int)j, line, 1, factor + j * stride, 1)) /
                          factor[j * stride + j];

            const double variance = get_covariance(covariance, variables[i], variables[i]);
            const double left = variance - cblas_ddot((int)kept, line, 1, line, 1);
            if (!(left > ADIT_TOLERANCE * variance)) {
                g_array_append_val(dependent, variables[i]);
                continue;
            }
            line[kept] = sqrt(left);
            metric->log_determinant += log(left);
            memmove(factor + kept * stride, line, (kept + 1) * sizeof *line);
            variables[kept++] = variables[i];
        }
        adit_team_run(team, adit_divide_up(stride - end, BLOCK_VARIABLES), 0, eliminate,
                      &(Elimination){covariance, variables, factor, stride, solved, kept, end});
    }
    for (size_t i = 0; i < kept; i++) {
        memmove(factor + i * kept, factor + i * stride, (i + 1) * sizeof *factor);
        memset(factor + i * kept + i + 1, 0, (kept - i - 1) * sizeof *factor);
    }
    metric->size = metric->rank = kept;
    g_array_set_size(positions, (guint)kept);
}

/* By Woodbury's identity: with C S C = I + U'U and I + UU' = LL', the factor is L⁻¹U. */
static void factorise_rows(AditMetric *metric, const Covariance *covariance,
                           const size_t *variables, AditTeam *team)
{
    const AditScatter *scatter = covariance->scatter;
    const size_t first = covariance->group == ADIT_POOLED ? 0 : scatter->starts[covariance->group];
    const double weight =
        sqrt((1 - covariance->shrinkage) / adit_scatter_get_df(scatter, covariance->group));
    const size_t size = metric->size;
    const size_t rank = metric->rank;
    g_autofree double *gram = adit_team_allocate(team, rank, rank * sizeof(double));

    if (!gram)
        return;
    metric->scales = g_new(double, size);
    for (size_t j = 0; j < size; j++) {
        const double *residuals = scatter->residuals + variables[j] * scatter->rows + first;
        const double spread =
            sqrt(covariance->shrinkage) * sqrt(adit_scatter_get_variance(scatter, variables[j]));
        metric->scales[j] = 1 / spread;
        metric->log_determinant += 2 * log(spread);
        for (size_t i = 0; i < rank; i++)
            metric->factor[i * size + j] = weight * residuals[i] / spread;
    }
    for (size_t i = 0; i < rank; i++)
        gram[i * rank + i] = 1;
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)rank, (int)size, 1, metric->factor,
                (int)size, 1, gram, (int)rank);
    LAPACKE_dpotrf(LAPACK_COL_MAJOR, 'U', (int)rank, gram, (int)rank);
    cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, (int)rank,
                (int)size, 1, gram, (int)rank, metric->factor, (int)size);
    for (size_t i = 0; i < rank; i++)
        metric->log_determinant += 2 * log(gram[i * rank + i]);
}

AditMetric *adit_metric_new(const AditScatter *scatter, size_t group, double shrinkage,
                            GArray *positions, GArray *dependent, AditTeam *team)
{
    const Covariance covariance = {scatter, group, shrinkage};
    const size_t rows = group == ADIT_POOLED ? scatter->rows : (size_t)scatter->counts[group];
    AditMetric *metric = g_new0(AditMetric, 1);

    metric->size = positions->len;
    metric->rank = shrinkage > 0 && scatter->residuals ? MIN(rows, metric->size) : metric->size;
    metric->factor = adit_team_allocate(team, metric->rank, metric->size * sizeof(double));
    if (metric->factor && metric->rank < metric->size)
        factorise_rows(metric, &covariance, (const size_t *)positions->data, team);
    else if (metric->factor)
        factorise(metric, &covariance, positions, dependent, team);
    return metric;
}

void adit_metric_free(AditMetric *metric)
{
    g_free(metric->factor);
    g_free(metric->scales);
    g_free(metric);
}

static void scale_vectors(const AditMetric *metric, double *vectors, size_t count)
{
    for (size_t cell = 0; cell < count * metric->size; cell++)
        vectors[cell] *= metric->scales[cell % metric->size];
}

void adit_metric_solve(const AditMetric *metric, double *vectors, size_t count)
{
    const int size = (int)metric->size;
    const int rank = (int)metric->rank;

    if (size == 0)
        return;
    if (rank == size) {
        /* Lines are columns to LAPACK, and a lower triangle an upper one. */
        LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'U', size, (int)count, metric->factor, size, vectors,
                            size);
        return;
    }

    g_autofree double *parts = g_new(double, count * metric->rank);
    scale_vectors(metric, vectors, count);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, rank, size, 1, vectors, size,
                metric->factor, size, 0, parts, rank);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, size, rank, -1, parts, rank,
                metric->factor, size, 1, vectors, size);
    scale_vectors(metric, vectors, count);
}

static void add_squares(const double *lines, size_t line_count, size_t count, double sign,
                        double *squares)
{
    for (const double *line = lines; line < lines + line_count * ADIT_CHUNK_ROWS;
         line += ADIT_CHUNK_ROWS) {
        for (size_t i = 0; i < count; i++)
            squares[i] += sign * line[i] * line[i];
    }
}

void adit_metric_measure(const AditMetric *metric, double *lines, size_t count, double *squares)
{
    const int size = (int)metric->size;
    double *parts = lines + metric->size * ADIT_CHUNK_ROWS;

    memset(squares, 0, count * sizeof *squares);
    if (metric->rank < metric->size) {
        for (size_t j = 0; j < metric->size; j++)
            cblas_dscal((int)count, metric->scales[j], lines + j * ADIT_CHUNK_ROWS, 1);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)metric->rank, (int)count, size,
                    1, metric->factor, size, lines, ADIT_CHUNK_ROWS, 0, parts, ADIT_CHUNK_ROWS);
        add_squares(parts, metric->rank, count, -1, squares);
    } else if (size > 0) {
        cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, size,
                    (int)count, 1, metric->factor, size, lines, ADIT_CHUNK_ROWS);
    }
    add_squares(lines, metric->size, count, 1, squares);
}

typedef struct {
    const AditMetric *metric;
    double *diagonal;
} Inversion;

static void measure_unit_vectors(void *data, const AditTask *task)
{
    const Inversion *inversion = data;
    const size_t size = inversion->metric->size;
    const size_t first = task->index * ADIT_CHUNK_ROWS;
    const size_t count = MIN(ADIT_CHUNK_ROWS, size - first);
    double *lines = task->scratch;

    memset(lines, 0, size * ADIT_CHUNK_ROWS * sizeof *lines);
    for (size_t i = 0; i < count; i++)
        lines[(first + i) * ADIT_CHUNK_ROWS + i] = 1;
    adit_metric_measure(inversion->metric, lines, count, inversion->diagonal + first);
}

double *adit_metric_dup_inverse_diagonal(const AditMetric *metric, AditTeam *team)
{
    Inversion inversion = {metric, g_new0(double, metric->size)};

    adit_team_run(team, adit_divide_up(metric->size, ADIT_CHUNK_ROWS),
                  adit_metric_get_scratch_size(metric->size), measure_unit_vectors, &inversion);
    return inversion.diagonal;
}
