/* Runs the pass over the rows by one of the three strategies, and puts its sums in order. */
#include "engine/methods/discriminant/scatter.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/levels.h"
#include "engine/methods/discriminant/tally.h"
#include "engine/run/job.h"
#include "kernels/cpu/kernels.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { WANTED_BLOCKS = 64, FEWEST_BLOCK_ROWS = 512, MOST_BLOCK_ROWS = 8192 };

typedef struct {
    AditTally tally;
    AditScatter *scatter;
    const AditColumn *classes;
    gboolean for_each_class;
    int32_t *keys; /* of the scatter's classes */
} Pass;

void adit_scatter_free(AditScatter *scatter)
{
    g_ptr_array_unref(scatter->names);
    g_free(scatter->counts);
    g_free(scatter->centre);
    g_free(scatter->class_means);
    g_free(scatter->means);
    g_free(scatter->deviations);
    g_free(scatter->products);
    g_free(scatter->residuals);
    g_free(scatter->starts);
    g_free(scatter);
}

static void list_classes(Pass *pass, const double *counts)
{
    const GPtrArray *levels = adit_column_get_levels(pass->classes);
    AditScatter *scatter = pass->scatter;

    pass->keys = adit_names_order(levels);
    scatter->counts = g_new(double, levels->len);
    for (guint i = 0; i < levels->len; i++) {
        const int32_t key = pass->keys[i];
        if (counts[key] == 0)
            continue;
        g_ptr_array_add(scatter->names, g_strdup(levels->pdata[key]));
        scatter->counts[scatter->classes] = counts[key];
        pass->keys[scatter->classes++] = key;
    }
}

/* Takes differences before it adds an offset to a pivot, so that it keeps the offset's digits. */
static void find_means(const Pass *pass, const double *origins)
{
    AditScatter *scatter = pass->scatter;
    const size_t variables = scatter->variables;
    const size_t stride = pass->tally.stride;

    scatter->centre = g_new(double, variables);
    scatter->class_means = g_new(double, scatter->classes *variables);
    scatter->means = g_new(double, scatter->classes *variables);
    scatter->deviations = g_new(double, scatter->classes *variables);
    for (size_t j = 0; j < variables; j++) {
        const AditVariable *variable = &pass->tally.reader->coding->variables[j];
        double centre =
            variable->has_gaps ? variable->mean : origins[2 * (size_t)pass->keys[0] * stride + j];
        double rest = 0;

        for (int round = variable->has_gaps ? 1 : 0; round < 2; round++) {
            centre += rest;
            rest = 0;
            for (size_t group = 0; group < scatter->classes; group++) {
                const double *pivot = origins + 2 * (size_t)pass->keys[group] * stride + j;
                scatter->class_means[group * variables + j] = *pivot + pivot[stride];
                scatter->means[group * variables + j] = (*pivot - centre) + pivot[stride];
                rest += scatter->counts[group] / (double)scatter->rows *
                        scatter->means[group * variables + j];
            }
        }
        scatter->centre[j] = centre;
        for (size_t cell = j; cell < scatter->classes * variables; cell += variables)
            scatter->deviations[cell] = scatter->means[cell] - rest;
    }
}

static gboolean keep_products(void *data, const void *statistics, AditTeam *team)
{
    Pass *pass = data;
    AditScatter *scatter = pass->scatter;
    const AditTallySums sums = adit_tally_open(&pass->tally, statistics);
    const size_t size = scatter->stride * scatter->stride;

    list_classes(pass, sums.counts);
    find_means(pass, sums.origins);
    scatter->products = adit_team_allocate(team, pass->for_each_class ? 1 + scatter->classes : 1,
                                           size * sizeof(double));
    for (size_t group = 0; scatter->products && group < MIN(scatter->classes, pass->tally.matrices);
         group++) {
        const double *own =
            sums.products + (pass->tally.matrices > 1 ? (size_t)pass->keys[group] * size : 0);
        for (size_t cell = 0; cell < size; cell++)
            scatter->products[cell] += own[cell];
        if (pass->for_each_class)
            memcpy(scatter->products + (1 + group) * size, own, size * sizeof(double));
    }
    return FALSE;
}

/* Long enough that clearing and merging the statistics costs little beside a block's rows. */
static size_t choose_block_rows(const AditTally *tally, size_t rows)
{
    const size_t fewest = MAX(FEWEST_BLOCK_ROWS, 4 * tally->variables + 32 * tally->keys);

    return adit_round_up(MAX(MIN(rows / WANTED_BLOCKS, MOST_BLOCK_ROWS), fewest), ADIT_PANEL_ROWS);
}

static gboolean check_memory(const AditTally *tally, const AditStage *stage, const AditLoop *loop,
                             GError **error)
{
    const double blocks =
        stage->sweeps ? 1 : ceil((double)MAX(loop->own_count, 1) / (double)stage->block_rows);
    const double workers = (double)adit_team_count_workers(loop->team, (size_t)blocks);
    const double matrix = pow((double)tally->stride, 2) * sizeof(double);
    /* The sets in the tree of merges, then the scatter's own and the factors. */
    const double sets = fmin(blocks, workers * (1 + log2(blocks / workers))) + 2;
    g_autofree char *what = g_strdup_printf(_("An analysis of %s variables in %s classes"),
                                            adit_format_count(tally->variables, ADIT_TEXT),
                                            adit_format_count(tally->keys, ADIT_TEXT));

    return adit_memory_check(sets * (double)tally->matrices * matrix, what, error);
}

static gboolean sum_products(Pass *pass, const AditRun *run, GError **error)
{
    AditTally *tally = &pass->tally;
    AditStage stage = {.name = N_("Summing the cross-products"),
                       .accumulate = adit_tally_accumulate,
                       .merge = adit_tally_merge,
                       .update = keep_products,
                       .peak_bytes = &pass->scatter->working_bytes};

    tally->has_own_sweep = adit_job_is(run->job, "strategy", "parsimonious");
    tally->matrices = tally->has_own_sweep || pass->for_each_class ? tally->keys : 1;
    if (adit_job_is(run->job, "strategy", "balanced"))
        stage.block_rows = choose_block_rows(tally, run->loop->own_count);
    else
        stage.sweeps = tally->has_own_sweep ? tally->keys : 1;
    if (!check_memory(tally, &stage, run->loop, error))
        return FALSE;
    stage.statistics_size = adit_tally_open(tally, NULL).bytes;
    stage.scratch_size = adit_tally_measure_scratch(tally);
    return adit_loop_run(run->loop, &stage, pass, error);
}

/* A line of all rows for each variable, then one of their keys. Each place is written by one row.
 */
static void gather_rows(const void *data, const AditBlock *block, void *statistics)
{
    const Pass *pass = data;
    double *line = (double *)statistics + block->shard->first + block->first;

    for (size_t j = 0; j < pass->scatter->variables; j++, line += pass->scatter->rows)
        adit_reader_read(pass->tally.reader, j, block->rows, block->count, line);
    for (size_t i = 0; i < block->count; i++)
        line[i] = adit_column_get_key(block->shard->classes, block->rows[i]);
}

/* Turns one class's values of one variable into residuals. */
static void centre_values(double *values, size_t count, double *pivot, double *offset)
{
    *pivot = values[0];
    for (size_t i = 0; i < count; i++)
        *offset += (values[i] - *pivot) / (double)count;
    for (size_t i = 0; i < count; i++)
        values[i] = (values[i] - *pivot) - *offset;
}

static gboolean keep_residuals(void *data, const void *statistics, AditTeam *team)
{
    Pass *pass = data;
    AditScatter *scatter = pass->scatter;
    const size_t rows = scatter->rows;
    const size_t stride = pass->tally.stride;
    const double *keys = (const double *)statistics + scatter->variables * rows;
    g_autofree double *counts = g_new0(double, pass->tally.keys);
    g_autofree double *origins = g_new0(double, 2 * pass->tally.keys * stride);
    g_autofree size_t *order = g_new0(size_t, rows);

    for (size_t i = 0; i < rows; i++)
        counts[(size_t)keys[i]]++;
    list_classes(pass, counts);
    scatter->starts = g_new0(size_t, scatter->classes + 1);
    for (size_t group = 0, placed = 0; group < scatter->classes; group++) {
        for (size_t i = 0; i < rows; i++) {
            if (keys[i] == pass->keys[group])
                order[placed++] = i;
        }
        scatter->starts[group + 1] = placed;
    }

    scatter->residuals = adit_team_allocate(team, scatter->variables, rows * sizeof(double));
    for (size_t j = 0; scatter->residuals && j < scatter->variables; j++) {
        double *line = scatter->residuals + j * rows;
        for (size_t i = 0; i < rows; i++)
            line[i] = ((const double *)statistics)[j * rows + order[i]];
        for (size_t group = 0; group < scatter->classes; group++) {
            double *pivot = origins + 2 * (size_t)pass->keys[group] * stride + j;
            centre_values(line + scatter->starts[group],
                          scatter->starts[group + 1] - scatter->starts[group], pivot,
                          pivot + stride);
        }
    }
    find_means(pass, origins);
    return FALSE;
}

static gboolean keep_rows(Pass *pass, const AditRun *run, GError **error)
{
    const AditStage stage = {
        .name = N_("Centring the rows"),
        .statistics_size = (pass->scatter->variables + 1) * pass->scatter->rows * sizeof(double),
        .sweeps = 1,
        .accumulate = gather_rows,
        .update = keep_residuals,
        .peak_bytes = &pass->scatter->working_bytes,
    };

    return adit_loop_run(run->loop, &stage, pass, error);
}

AditScatter *adit_scatter_measure(const AditRun *run, const AditCoding *coding,
                                  gboolean for_each_class, GError **error)
{
    g_autoptr(AditReader) reader = adit_reader_new(coding, run->dataset, error);
    g_autoptr(AditScatter) scatter = g_new0(AditScatter, 1);
    const AditColumn *classes = run->selection->classes;

    scatter->rows = run->loop->row_count;
    scatter->variables = coding->count;
    scatter->stride = adit_round_up(coding->count, ADIT_PANEL_STEP);
    scatter->names = g_ptr_array_new_with_free_func(g_free);

    Pass pass = {{reader, coding->count, scatter->stride, adit_column_get_level_count(classes)},
                 scatter,
                 classes,
                 for_each_class};
    const gboolean is_done =
        reader &&
        (scatter->variables > scatter->rows ? keep_rows : sum_products)(&pass, run, error);
    g_free(pass.keys);
    return is_done ? g_steal_pointer(&scatter) : NULL;
}

double adit_scatter_get_within(const AditScatter *scatter, size_t group, size_t i, size_t j)
{
    if (scatter->products) {
        const size_t matrix = group == ADIT_POOLED ? 0 : 1 + group;
        return scatter
            ->products[(matrix * scatter->stride + MAX(i, j)) * scatter->stride + MIN(i, j)];
    }

    const size_t first = group == ADIT_POOLED ? 0 : scatter->starts[group];
    const size_t end = group == ADIT_POOLED ? scatter->rows : scatter->starts[group + 1];
    return cblas_ddot((int)(end - first), scatter->residuals + i * scatter->rows + first, 1,
                      scatter->residuals + j * scatter->rows + first, 1);
}

double adit_scatter_get_between(const AditScatter *scatter, size_t i, size_t j)
{
    double sum = 0;

    for (size_t group = 0; group < scatter->classes; group++) {
        const double *deviations = scatter->deviations + group * scatter->variables;
        sum += scatter->counts[group] * deviations[i] * deviations[j];
    }
    return sum;
}
