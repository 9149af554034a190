/* The count, extremes, mean and standard deviation of each input, in one pass.
 *
 * Blocks are combined by the formula of Chan, Golub and LeVeque. Spreads are kept as norms rather
 * than as sums of squares, so values near 1e200 or 1e-200 neither overflow nor vanish. */
#include "engine/methods/common/moments.h"

#include "engine/base/error.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t columns;
    AditMoments *moments;
} Model;

/* Until the last step, `deviation` is the root mean square about the mean. */
static void measure(const double *values, size_t count, AditMoments *moments)
{
    double low = values[0];
    double high = values[0];

    for (size_t i = 1; i < count; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }

    double scale = ldexp(1, -CLAMP(ilogb(MAX(-low, high)), -1000, 1000));
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * scale - low * scale;

    double offset = sum / (double)count;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double step = values[i] * scale - low * scale - offset;
        squares += step * step;
    }
    moments->count = count;
    moments->minimum = low;
    moments->maximum = high;
    moments->mean = (low * scale + offset) / scale;
    moments->deviation = sqrt(squares / (double)count) / scale;
}

static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Model *model = data;
    double values[ADIT_MOST_BLOCK_ROWS];

    for (size_t column = 0; column < model->columns; column++) {
        AditMoments *moments = (AditMoments *)statistics + column;
        size_t count = 0;

        adit_column_gather(block->shard->inputs[column], block->rows, block->count, values);
        for (size_t i = 0; i < block->count; i++) {
            if (isfinite(values[i]))
                values[count++] = values[i];
            else if (isinf(values[i]) && moments->infinite++ == 0)
                moments->first_infinite_row = block->rows[i];
        }
        if (count > 0)
            measure(values, count, moments);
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
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
    };

    if (!adit_loop_run(loop, &stage, &(Model){loop->input_count, moments}, error))
        return NULL;
    return g_steal_pointer(&moments);
}
