/* The principal axes of the rows X, from the eigenvectors of the smaller of XᵀX and XXᵀ. */
#include "engine/methods/common/principal.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/methods/common/eigen.h"
#include "engine/methods/common/subspace.h"

#include <cblas.h>
#include <math.h>

enum {
    NARROW_CHUNK_ROWS = 64, /* up to ADIT_MOST_COLUMNS_FOR_ALL_AXES */
    WIDE_CHUNK_ROWS = 256,
    FEWEST_BLOCK_ROWS = 512,
    MOST_BLOCK_ROWS = 8192,
    STRIPE = 96, /* lines for one task */
};

typedef struct {
    const AditSpace *space;
    size_t rows;
    size_t leading;
    gboolean is_by_rows;
    AditPrincipalAxes *axes;

    /* During the update. Lines have axes->count numbers. */
    const double *lines; /* one for each column: of XᵀX, or by rows of Xᵀ */
    double *vectors;     /* the smaller square, and then its eigenvectors */
} Search;

static size_t get_chunk_rows(const AditSpace *space)
{
    return space->columns <= ADIT_MOST_COLUMNS_FOR_ALL_AXES ? NARROW_CHUNK_ROWS : WIDE_CHUNK_ROWS;
}

/* At least the lower triangle. For few columns the whole square is faster. */
static void add_products(const void *data, const AditBlock *block, void *statistics)
{
    const AditSpace *space = ((const Search *)data)->space;
    const int columns = (int)space->columns;
    const size_t chunk = get_chunk_rows(space);
    double *lines = block->scratch;

    for (size_t first = 0; first < block->count && !adit_team_is_stopped(block->team);
         first += chunk) {
        const size_t rows = MIN(chunk, block->count - first);

        adit_space_read(space, block->shard, block->rows + first, rows, lines, chunk);
        if (chunk == NARROW_CHUNK_ROWS)
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, columns, columns, (int)rows, 1,
                        lines, (int)chunk, lines, (int)chunk, 1, statistics, columns);
        else
            cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, columns, (int)rows, 1, lines,
                        (int)chunk, 1, statistics, columns);
    }
}

static void merge_products(const void *data, void *earlier, const void *later)
{
    const size_t columns = ((const Search *)data)->space->columns;

    for (size_t i = 0; i < columns; i++) {
        for (size_t cell = i * columns; cell <= i * columns + i; cell++)
            ((double *)earlier)[cell] += ((const double *)later)[cell];
    }
}

/* A sweep writes a stripe of the columns. Each place is written by one shard. */
static void gather_columns(const void *data, const AditBlock *block, void *statistics)
{
    const Search *search = data;
    const size_t first = block->index * STRIPE;
    AditSpace stripe = *search->space;
    AditShard shard = *block->shard;

    stripe.columns = shard.input_count = MIN(STRIPE, stripe.columns - first);
    stripe.axes += first;
    shard.inputs += first;
    adit_space_read(&stripe, &shard, block->rows, block->count,
                    (double *)statistics + first * search->rows + shard.first, search->rows);
}

/* One tile of the lower triangle of XXᵀ. */
static void multiply_rows(void *data, const AditTask *task)
{
    const Search *search = data;
    const size_t rows = search->rows;
    const size_t down = task->index / adit_divide_up(rows, STRIPE) * STRIPE;
    const size_t across = task->index % adit_divide_up(rows, STRIPE) * STRIPE;

    if (across <= down)
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)MIN(STRIPE, rows - down),
                    (int)MIN(STRIPE, rows - across), (int)search->space->columns, 1,
                    search->lines + down, (int)rows, search->lines + across, (int)rows, 0,
                    search->vectors + down * rows + across, (int)rows);
}

/* The correlations come from each column's own products, so that one which is tiny beside the
 * others keeps its digits. */
static void describe_columns(void *data, const AditTask *task)
{
    const Search *search = data;
    const AditPrincipalAxes *axes = search->axes;
    const size_t size = axes->count;
    const size_t columns = search->space->columns;
    const size_t first = task->index * STRIPE;
    const size_t count = MIN(STRIPE, columns - first);
    double *products = task->scratch; /* the leading axis last */

    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)search->leading, (int)count,
                (int)size, 1, search->vectors + (size - search->leading) * size, (int)size,
                search->lines + first * size, (int)size, 0, products, STRIPE);
    for (size_t j = first; j < first + count; j++) {
        const double *line = search->lines + j * size;
        const double norm = search->is_by_rows ? cblas_dnrm2((int)size, line, 1) : sqrt(line[j]);
        const gboolean varies = search->space->axes[j].spread > 0 && norm > 0;

        for (size_t axis = 0; axis < search->leading; axis++) {
            const double product = products[(search->leading - 1 - axis) * STRIPE + j - first];
            const double length = axes->deviations[axis] * sqrt((double)search->rows);
            const double divided = length > 0 ? product / length : 0;
            const double r = (search->is_by_rows ? product : divided) / norm;

            axes->directions[axis * columns + j] =
                search->is_by_rows ? divided : search->vectors[(size - 1 - axis) * size + j];
            axes->correlations[axis * columns + j] = varies ? CLAMP(r, -1, 1) : NAN;
        }
    }
}

static void find_axes(Search *search, AditTeam *team)
{
    const AditPrincipalAxes *axes = search->axes;
    const size_t columns = search->space->columns;
    g_autofree double *values = g_new0(double, axes->count);

    if (!adit_eigen_solve_steadily(search->vectors, axes->count, search->leading, values, team))
        return;
    for (size_t axis = 0; axis < axes->count; axis++)
        axes->deviations[axis] =
            sqrt(fmax(values[axes->count - 1 - axis], 0) / (double)search->rows);
    if (!adit_team_run(team, adit_divide_up(columns, STRIPE),
                       search->leading * STRIPE * sizeof(double), describe_columns, search))
        return;
    for (size_t axis = 0; axis < search->leading; axis++) {
        double *direction = axes->directions + axis * columns;
        const double sign = adit_axis_get_sign(direction, (int)columns);
        const double length = cblas_dnrm2((int)columns, direction, 1);

        cblas_dscal((int)columns, length > 0 ? sign / length : 1, direction, 1);
        cblas_dscal((int)columns, sign, axes->correlations + axis * columns, 1);
    }
}

static gboolean update_by_columns(void *data, const void *statistics, AditTeam *team)
{
    Search *search = data;
    const size_t size = search->axes->count;
    g_autofree double *square = adit_team_allocate(team, 2 * size, size * sizeof(double));

    if (!square)
        return FALSE;
    search->lines = square;
    search->vectors = square + size * size;
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j <= i; j++)
            search->vectors[i * size + j] = square[i * size + j] = square[j * size + i] =
                ((const double *)statistics)[i * size + j];
    }
    find_axes(search, team);
    return FALSE;
}

static gboolean update_by_rows(void *data, const void *statistics, AditTeam *team)
{
    Search *search = data;
    const size_t stripes = adit_divide_up(search->rows, STRIPE);
    g_autofree double *square =
        adit_team_allocate(team, search->rows, search->rows * sizeof(double));

    search->lines = statistics;
    search->vectors = square;
    if (adit_team_run(team, stripes * stripes, 0, multiply_rows, search))
        find_axes(search, team);
    return FALSE;
}

/* How many sets of statistics a pass holds at most, and two for what follows it. */
static double count_copies(const AditLoop *loop, const AditStage *stage)
{
    const size_t blocks =
        stage->block_rows ? adit_divide_up(MAX(loop->own_count, 1), stage->block_rows) : 1;
    const double workers = (double)adit_team_count_workers(loop->team, blocks);

    return workers * (1 + log2((double)blocks / workers)) + 2;
}

static AditPrincipalAxes *find(const AditLoop *loop, const AditSpace *space, size_t size,
                               size_t leading, GError **error)
{
    const size_t columns = space->columns;
    g_autoptr(AditPrincipalAxes) axes = g_new0(AditPrincipalAxes, 1);
    Search search = {space, loop->row_count, leading, size < columns, axes};
    AditStage stage = {.name = N_("Finding the principal axes"),
                       .statistics_size = size * columns * sizeof(double)};

    if (search.is_by_rows) {
        stage.sweeps = adit_divide_up(columns, STRIPE);
        stage.accumulate = gather_columns;
        stage.update = update_by_rows;
    } else {
        stage.scratch_size = columns * get_chunk_rows(space) * sizeof(double);
        /* Long enough that clearing and merging a square costs little beside a block's rows. */
        stage.block_rows =
            MAX(adit_loop_choose_block_rows(loop, MOST_BLOCK_ROWS), FEWEST_BLOCK_ROWS);
        stage.accumulate = add_products;
        stage.merge = merge_products;
        stage.update = update_by_columns;
    }
    if (!adit_memory_check(count_copies(loop, &stage) * (double)size * (double)columns *
                               sizeof(double),
                           _("The table of components"), error))
        return NULL;
    axes->count = size;
    axes->deviations = g_new0(double, size);
    axes->directions = adit_team_allocate(loop->team, leading, columns * sizeof(double));
    axes->correlations = adit_team_allocate(loop->team, leading, columns * sizeof(double));
    return adit_loop_run(loop, &stage, &search, error) ? g_steal_pointer(&axes) : NULL;
}

AditPrincipalAxes *adit_principal_axes_find(const AditLoop *loop, const AditSpace *space,
                                            GError **error)
{
    return space->columns <= ADIT_MOST_COLUMNS_FOR_ALL_AXES
               ? find(loop, space, space->columns, space->columns, error)
               : adit_subspace_find(loop, space, error);
}

AditPrincipalAxes *adit_principal_axes_find_all(const AditLoop *loop, const AditSpace *space,
                                                size_t leading, GError **error)
{
    const size_t size = MIN(space->columns, loop->row_count);

    if (size <= ADIT_MOST_AXES)
        return find(loop, space, size, MIN(leading, size), error);
    adit_fail(error, ADIT_ERROR_DATA, _("Either the rows or the inputs must be at most %s."),
              adit_format_count(ADIT_MOST_AXES, ADIT_TEXT));
    return NULL;
}

void adit_principal_axes_free(AditPrincipalAxes *axes)
{
    g_free(axes->directions);
    g_free(axes->deviations);
    g_free(axes->correlations);
    g_free(axes);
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
