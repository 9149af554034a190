/* Permutation importance: how much worse a network does once an input is shuffled among the rows.
 *
 * A shuffle changes the first layer's sums by that input's terms alone, so a wide table costs no
 * more for each input than a narrow one. */
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/data/order.h"
#include "engine/methods/mlp/mlp.h"
#include "engine/report/draft.h"

#include <math.h>
#include <string.h>

enum {
    SHUFFLE_KEY = 6,
    WANTED_ROWS = 2000, /* a smaller sample is shuffled several times */
    MOST_SHUFFLES = 10,
    MOST_REPEATED_CELLS = 1 << 20,
    MOST_BARS = 25,
};

typedef struct {
    const AditMlp *mlp;
    const AditNetworkKernels *kernels;
    uint64_t seed;
    size_t shuffles;
    AditVerdict *verdicts; /* for each input, summed over the shuffles; then for none */
} Shuffling;

typedef struct {
    AditSheaf sheaf;
    float *sums; /* of the first layer, with nothing shuffled */
    size_t count;
} Work;

static void take_memory(Work *work, const AditTraining *training, AditArena *arena)
{
    adit_sheaf_take(&work->sheaf, &training->network, training->parameters, TRUE, arena);
    work->sums =
        adit_arena_take(arena, training->network.layers[0].units * ADIT_SHEAF_ROWS, sizeof(float));
}

/* Row i takes the variables from `first` up to `end` from its donor. */
static void judge(const Shuffling *shuffling, const Work *work, size_t first, size_t end,
                  const size_t *donors, AditVerdict *verdict)
{
    const AditSheaf *sheaf = &work->sheaf;
    const AditLayer *layer = sheaf->network->layers;
    const AditExamples *sample = shuffling->mlp->sample;
    float *sums = sheaf->lines + layer->line * ADIT_SHEAF_ROWS;

    memcpy(sums, work->sums, layer->units * ADIT_SHEAF_ROWS * sizeof(float));
    for (size_t j = first; j < end; j++) {
        float changes[ADIT_SHEAF_ROWS] = {0};

        for (size_t i = 0; i < work->count; i++)
            changes[i] = sample->values[donors[i] * sample->stride + j] -
                         sheaf->lines[j * ADIT_SHEAF_ROWS + i];
        for (size_t unit = 0; unit < layer->units; unit++) {
            const float weight = sheaf->parameters[layer->weights + unit * layer->stride + j];
            for (size_t i = 0; i < ADIT_SHEAF_ROWS; i++)
                sums[unit * ADIT_SHEAF_ROWS + i] += weight * changes[i];
        }
    }
    shuffling->kernels->forward(sheaf);
    shuffling->kernels->judge(sheaf, verdict);
}

static void accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const Shuffling *shuffling = model;
    const AditMlp *mlp = shuffling->mlp;
    const AditCoding *coding = mlp->classifier.coding;
    const AditLayer *layer = mlp->training->network.layers;
    AditVerdict *verdicts = statistics;
    Work work = {.count = block->count};
    size_t donors[ADIT_SHEAF_ROWS] = {0};

    take_memory(&work, mlp->training, &(AditArena){block->scratch, 0});
    adit_examples_gather(mlp->sample, block->rows, block->count, &work.sheaf);
    shuffling->kernels->turn(&work.sheaf);
    shuffling->kernels->weigh(&work.sheaf);
    memcpy(work.sums, work.sheaf.lines + layer->line * ADIT_SHEAF_ROWS,
           layer->units * ADIT_SHEAF_ROWS * sizeof(float));
    for (size_t shuffle = 0; shuffle < shuffling->shuffles; shuffle++) {
        for (size_t i = 0; i < block->count; i++)
            donors[i] = (size_t)adit_random_order(adit_random(shuffling->seed, shuffle),
                                                  block->rows[i], mlp->sample->count);
        for (size_t input = 0, first = 0;
             input <= coding->input_count && !adit_team_is_stopped(block->team); input++) {
            size_t end = first;

            while (end < coding->count && coding->variables[end].input == input)
                end++;
            judge(shuffling, &work, first, end, donors, &verdicts[input]);
            first = end;
        }
    }
}

static void merge(const void *model, void *earlier, const void *later)
{
    for (size_t i = 0; i <= ((const Shuffling *)model)->mlp->classifier.coding->input_count; i++)
        adit_verdict_add((AditVerdict *)earlier + i, (const AditVerdict *)later + i);
}

static gboolean keep_verdicts(void *model, const void *statistics, AditTeam *team)
{
    const Shuffling *shuffling = model;

    memcpy(shuffling->verdicts, statistics,
           (shuffling->mlp->classifier.coding->input_count + 1) * sizeof(AditVerdict));
    return FALSE;
}

static AditVerdict *shuffle_inputs(const AditMlp *mlp, const AditRun *run, GError **error)
{
    const size_t inputs = mlp->classifier.coding->input_count;
    const size_t rows = mlp->sample->count;
    g_autofree AditVerdict *verdicts = g_new0(AditVerdict, inputs + 1);
    g_autofree AditLoop *loop = adit_loop_new_alone(
        run->loop->team, &(AditShard){.rows = mlp->sample->order, .row_count = rows});
    Shuffling shuffling = {
        mlp, adit_kernels_get()->network,
        adit_random(adit_job_get_size(run->job, "seed"), SHUFFLE_KEY),
        CLAMP(MIN(WANTED_ROWS, MOST_REPEATED_CELLS / inputs) / rows, 1, MOST_SHUFFLES), verdicts};
    AditArena arena = {0};

    take_memory(&(Work){0}, mlp->training, &arena);

    const AditStage stage = {.name = N_("Shuffling each input"),
                             .statistics_size = (inputs + 1) * sizeof(AditVerdict),
                             .scratch_size = arena.size,
                             .block_rows = ADIT_SHEAF_ROWS,
                             .accumulate = accumulate,
                             .merge = merge,
                             .update = keep_verdicts};
    return adit_loop_run(loop, &stage, &shuffling, error) ? g_steal_pointer(&verdicts) : NULL;
}

static AditFigure *draw_bars(const AditMlp *mlp, const double *gains, const size_t *order)
{
    const AditCoding *coding = mlp->classifier.coding;
    AditFigure *figure = adit_figure_new_chart("importance", _("Importance of the inputs"),
                                               _("Rise in the loss once shuffled"), _("Input"));
    AditChart *chart = &figure->chart;
    GArray *points = adit_chart_add_series(chart, ADIT_SERIES_ROWS, 0);

    chart->y.names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < MIN(coding->input_count, MOST_BARS); i++) {
        g_ptr_array_add(chart->y.names, g_strdup(coding->inputs[order[i]].name));
        adit_points_add(points, gains[order[i]], (double)i, 0);
        chart->x.low = fmin(chart->x.low, 1.05 * gains[order[i]]);
    }
    chart->x.high = gains[order[0]] > 0 ? 1.05 * gains[order[0]] : 1;
    chart->y.low = points->len - 0.5;
    chart->y.high = -0.5;

    g_autofree char *rows =
        g_strdup_printf(mlp->sample->training_count == 0 ? _("Validation rows shuffled: %s")
                                                         : _("Training rows shuffled: %s"),
                        adit_format_count(mlp->sample->count, ADIT_TEXT));
    figure->subtitle = coding->input_count > MOST_BARS
                           ? g_strdup_printf(_("%s; the first %d inputs"), rows, MOST_BARS)
                           : g_strdup(rows);
    return figure;
}

double *adit_mlp_add_importance(const AditMlp *mlp, const AditRun *run, GError **error)
{
    const AditCoding *coding = mlp->classifier.coding;
    g_autofree AditVerdict *verdicts = shuffle_inputs(mlp, run, error);

    if (!verdicts)
        return NULL;

    const AditVerdict whole = verdicts[coding->input_count];
    double *gains = g_new0(double, coding->input_count);
    for (size_t i = 0; i < coding->input_count; i++)
        gains[i] = (verdicts[i].loss - whole.loss) / whole.weight;

    g_autofree size_t *order = adit_rank_numbers(gains, coding->input_count);
    AditDraft *draft = adit_draft_new();
    for (const size_t *input = order; input < order + coding->input_count; input++) {
        adit_draft_text(draft, "input", _("Input"), coding->inputs[*input].name);
        adit_draft_number(draft, "loss_increase", _("Rise in loss"), gains[*input]);
        adit_draft_number(draft, "error_increase", _("Rise in error rate"),
                          (verdicts[*input].errors - whole.errors) / whole.weight);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, run->report, "importance", N_("Permutation importance"),
                   ADIT_TABLE_DETAIL);
    g_ptr_array_add(run->report->figures, draw_bars(mlp, gains, order));
    return gains;
}
