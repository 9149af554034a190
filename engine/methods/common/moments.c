/* The count, extremes, mean and standard deviation of each input, in one pass.
 *
 * Blocks are combined by the formula of Chan, Golub and LeVeque. Spreads are kept as norms rather
 * than as sums of squares, so values near 1e200 or 1e-200 neither overflow nor vanish. */
#include "engine/methods/common/moments.h"

#include "engine/base/error.h"
#include "kernels/cpu/kernels.h"

#include <math.h>

enum { BLOCK_ROWS = 4096 };

typedef struct {
    size_t columns;
    AditMoments *moments;
    const AditKernels *kernels;
} Model;

/* Moves the finite values of a block to the front, and counts them. */
static size_t keep_finite(const AditBlock *block, double *values, AditMoments *moments)
{
    size_t count = 0;

    for (size_t i = 0; i < block->count; i++) {
        if (isfinite(values[i]))
            values[count++] = values[i];
        else if (isinf(values[i]) && moments->infinite++ == 0)
            moments->first_infinite_row = block->rows[i];
    }
    return count;
}

/* Until the last step, `deviation` is the root mean square about the mean. */
static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Model *model = data;
    const gboolean is_run = adit_rows_are_consecutive(block->rows, block->count);
    double *values = block->scratch;

    for (size_t j = 0; j < model->columns; j++) {
        const AditColumn *column = block->shard->inputs[j];
        const double *in_place = is_run ? adit_column_peek_values(column) : NULL;
        AditMoments *moments = (AditMoments *)statistics + j;
        AditSpan span = {-INFINITY};
        size_t count = block->count;

        if (in_place && adit_column_get_missing(column) == 0)
            span = model->kernels->summarise(in_place + block->rows[0], count);
        if (isinf(span.low) || isinf(span.high)) {
            adit_column_gather(column, block->rows, count, values);
            count = keep_finite(block, values, moments);
            span = count > 0 ? model->kernels->summarise(values, count) : (AditSpan){0};
        }
        moments->count = count;
        moments->minimum = span.low;
        moments->maximum = span.high;
        moments->mean = span.mean;
        moments->deviation = span.spread;
    }
}

static void merge_column(AditMoments *into, const AditMoments *from)
{
    if (into->infinite == 0)
        into->first_infinite_row = from->first_infinite_row;
    into->infinite += from->infinite;
    if (from->count == 0)
        return;

    double share = (double)from->count / (double)(into->count + from->count);
    double half_gap = from->mean / 2 - into->mean / 2;
    into->minimum = into->count ? MIN(into->minimum, from->minimum) : from->minimum;
    into->maximum = into->count ? MAX(into->maximum, from->maximum) : from->maximum;
    into->mean = 2 * (into->mean / 2 + share * half_gap);
    into->deviation = hypot(hypot(sqrt(1 - share) * into->deviation, sqrt(share) * from->deviation),
                            2 * sqrt(share * (1 - share)) * half_gap);
    into->count += from->count;
}

static void merge(const void *data, void *earlier, const void *later)
{
    const Model *model = data;

    for (size_t column = 0; column < model->columns; column++)
        merge_column((AditMoments *)earlier + column, (const AditMoments *)later + column);
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    Model *model = data;

    for (size_t column = 0; column < model->columns; column++) {
        AditMoments *moments = &model->moments[column];
        *moments = ((const AditMoments *)statistics)[column];
        double count = (double)moments->count;
        moments->deviation *= count > 1 ? sqrt(count / (count - 1)) : NAN;
        if (count == 0)
            moments->minimum = moments->maximum = moments->mean = NAN;
    }
    return FALSE;
}

AditMoments *adit_moments_measure(const AditLoop *loop, GError **error)
{
    g_autofree AditMoments *moments = g_new0(AditMoments, MAX(loop->input_count, 1));
    AditStage stage = {
        .name = N_("Measuring the columns"),
        .statistics_size = loop->input_count * sizeof(AditMoments),
        .scratch_size = BLOCK_ROWS * sizeof(double),
        .block_rows = adit_loop_choose_block_rows(loop, BLOCK_ROWS),
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
    };

    if (!adit_loop_run(loop, &stage, &(Model){loop->input_count, moments, adit_kernels_get()},
                       error))
        return NULL;
    return g_steal_pointer(&moments);
}
