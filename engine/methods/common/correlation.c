/* Pearson's correlations between inputs, from products of their z-scores.
 *
 * Where there are gaps, every sum is needed for each pair of inputs, over the rows that the two
 * have in common. Those are products too, with lines of ones that are zero in the gaps. */
#include "engine/methods/common/correlation.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"

#include <cblas.h>
#include <math.h>

enum { CHUNK_ROWS = 128, MOST_INPUTS_FOR_SMALL_BLOCKS = 64, LARGE_BLOCK_ROWS = 8192 };
enum { SCORES, SQUARES, ONES, FORMS };

/* The sums of xy, x, y, x², y² and 1. */
static const size_t factors[][2] = {{SCORES, SCORES}, {SCORES, ONES},  {ONES, SCORES},
                                    {SQUARES, ONES},  {ONES, SQUARES}, {ONES, ONES}};

/* With less than this share of their squares left by centring, sums have lost too many digits. */
#define LEAST_SPREAD 1e-6

typedef struct {
    const AditMoments *moments;
    size_t first;
    size_t count;
    size_t width;
    size_t sums;
    size_t rows;
    const AditLoop *loop;
    const double *totals; /* during the update */
    double *correlations;
} Panel;

static void read_chunk(const Panel *panel, const AditBlock *block, size_t first, size_t rows)
{
    const size_t form = panel->width * CHUNK_ROWS;

    for (size_t j = 0; j < panel->width; j++) {
        const AditMoments *moments = &panel->moments[j];
        const double divisor = moments->deviation > 0 ? moments->deviation : INFINITY;
        double *line = (double *)block->scratch + j * CHUNK_ROWS;

        adit_column_gather(block->shard->inputs[j], block->rows + first, rows, line);
        for (size_t i = 0; panel->sums > 1 && i < rows; i++)
            line[ONES * form + i] = isfinite(line[i]) ? 1 : 0;
        for (size_t i = 0; i < rows; i++)
            line[i] = isfinite(line[i]) ? (line[i] - moments->mean) / divisor : 0;
        for (size_t i = 0; panel->sums > 1 && i < rows; i++)
            line[SQUARES * form + i] = line[i] * line[i];
    }
}

static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Panel *panel = data;
    const size_t form = panel->width * CHUNK_ROWS;
    const double *lines = block->scratch;

    for (size_t first = 0; first < block->count && !adit_team_is_stopped(block->team);
         first += CHUNK_ROWS) {
        const size_t rows = MIN(CHUNK_ROWS, block->count - first);

        read_chunk(panel, block, first, rows);
        for (size_t sum = 0; sum < panel->sums; sum++)
            cblas_dgemm(
                CblasRowMajor, CblasNoTrans, CblasTrans, (int)panel->count, (int)panel->width,
                (int)rows, 1, lines + factors[sum][0] * form + panel->first * CHUNK_ROWS,
                CHUNK_ROWS, lines + factors[sum][1] * form, CHUNK_ROWS, 1,
                (double *)statistics + sum * panel->count * panel->width, (int)panel->width);
    }
}

static void merge(const void *data, void *earlier, const void *later)
{
    const Panel *panel = data;

    for (size_t i = 0; i < panel->sums * panel->count * panel->width; i++)
        ((double *)earlier)[i] += ((const double *)later)[i];
}

/* NaN if centring leaves no more than the share `least` of a sum of squares. */
static double correlate_sums(const double *sums, size_t step, double least)
{
    const double count = sums[5 * step];
    const double across = sums[3 * step] - sums[step] * sums[step] / count;
    const double down = sums[4 * step] - sums[2 * step] * sums[2 * step] / count;

    if (!(across > least * sums[3 * step]) || !(down > least * sums[4 * step]))
        return NAN;
    return (sums[0] - sums[step] * sums[2 * step] / count) / sqrt(across * down);
}

/* Adds rows to the sums of a pair about `origins`, which the first row with both values sets. */
static void add_pairs(const Panel *panel, const size_t pair[2], double values[2][CHUNK_ROWS],
                      size_t rows, double origins[2], double *sums)
{
    const double across = 1 / panel->moments[pair[0]].deviation;
    const double down = 1 / panel->moments[pair[1]].deviation;
    double added[G_N_ELEMENTS(factors)] = {0};

    for (size_t i = 0; i < rows; i++) {
        if (!isfinite(values[0][i]) || !isfinite(values[1][i]))
            continue;
        if (sums[5] + added[5] == 0) {
            origins[0] = values[0][i];
            origins[1] = values[1][i];
        }

        const double x = (values[0][i] - origins[0]) * across;
        const double y = (values[1][i] - origins[1]) * down;
        const double terms[] = {x * y, x, y, x * x, y * y, 1};
        for (size_t sum = 0; sum < G_N_ELEMENTS(terms); sum++)
            added[sum] += terms[sum];
    }
    for (size_t sum = 0; sum < G_N_ELEMENTS(added); sum++)
        sums[sum] += added[sum];
}

/* For a pair whose shared rows lie far from a column's mean. */
static double correlate_anew(const Panel *panel, const size_t pair[2])
{
    double sums[G_N_ELEMENTS(factors)] = {0};
    double origins[2] = {0};
    double values[2][CHUNK_ROWS];

    for (size_t s = 0; s < panel->loop->shard_count; s++) {
        const AditShard *shard = &panel->loop->shards[s];

        for (size_t first = 0; first < shard->row_count; first += CHUNK_ROWS) {
            const size_t rows = MIN(CHUNK_ROWS, shard->row_count - first);

            for (size_t k = 0; k < 2; k++)
                adit_column_gather(shard->inputs[pair[k]], shard->rows + first, rows, values[k]);
            add_pairs(panel, pair, values, rows, origins, sums);
        }
    }
    return correlate_sums(sums, 1, 0);
}

static double correlate_pairwise(const Panel *panel, const double *sums, const size_t pair[2])
{
    const size_t step = panel->count * panel->width;

    if (sums[5 * step] < 3)
        return NAN;

    const double r = correlate_sums(sums, step, LEAST_SPREAD);
    return isnan(r) ? correlate_anew(panel, pair) : r;
}

static double correlate(const Panel *panel, const double *sums, const size_t pair[2])
{
    if (!(panel->moments[pair[0]].deviation > 0 && panel->moments[pair[1]].deviation > 0))
        return NAN;
    if (pair[0] == pair[1])
        return 1;

    const double r =
        panel->sums > 1 ? correlate_pairwise(panel, sums, pair) : *sums / ((double)panel->rows - 1);
    return CLAMP(r, -1, 1);
}

static void correlate_line(void *data, const AditTask *task)
{
    const Panel *panel = data;
    const size_t line = task->index * panel->width;

    for (size_t j = 0; j < panel->width && !adit_team_is_stopped(panel->loop->team); j++)
        panel->correlations[line + j] =
            correlate(panel, panel->totals + line + j, (size_t[]){panel->first + task->index, j});
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    Panel *panel = data;

    panel->totals = statistics;
    adit_team_run(team, panel->count, 0, correlate_line, panel);
    return FALSE;
}

double *adit_correlate(const AditLoop *loop, const AditMoments *moments, size_t first, size_t count,
                       GError **error)
{
    Panel panel = {moments, first, count, first + count, 1, loop->row_count, loop};

    for (size_t j = 0; j < panel.width; j++)
        panel.sums = moments[j].count < loop->row_count ? G_N_ELEMENTS(factors) : panel.sums;

    const AditStage stage = {
        .name = N_("Correlating the columns"),
        .statistics_size = panel.sums * count * panel.width * sizeof(double),
        .scratch_size = (panel.sums > 1 ? FORMS : 1) * panel.width * CHUNK_ROWS * sizeof(double),
        .block_rows = panel.width > MOST_INPUTS_FOR_SMALL_BLOCKS ? LARGE_BLOCK_ROWS : 0,
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
    };
    g_autofree double *correlations = panel.correlations =
        adit_allocate(count, panel.width * sizeof(double), error);
    return correlations && adit_loop_run(loop, &stage, &panel, error)
               ? g_steal_pointer(&correlations)
               : NULL;
}
