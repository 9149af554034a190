/* Counts the confusion matrix, and gathers the rows for the ROC curve. */
#include "engine/methods/classifier/measures.h"

#include "engine/data/levels.h"

#include <math.h>

#define NORMAL_QUANTILE 1.959963984540054 /* of 0.975 */

enum { BLOCK_ROWS = 4096 };

typedef struct {
    const AditPredictions *predictions;
    const AditColumn *actual;
    const int32_t *class_of_key; /* negative for one that the model does not know */
    AditMeasures *measures;

    /* With two classes, for each of this rank's rows. */
    guint8 *sides;
    double *odds;
} Census;

/* The statistics have a line for each actual key and a place for each predicted class, both after
 * one for none. */
static size_t find_cell(const Census *census, int32_t key, int32_t predicted)
{
    return (size_t)(key + 1) * (census->measures->classes + 1) + (size_t)(predicted + 1);
}

static void count_rows(const void *data, const AditBlock *block, void *statistics)
{
    const Census census = *(const Census *)data;
    const int32_t *keys = adit_column_peek_keys(census.actual);
    const int32_t *predicted = census.predictions->predicted;

    for (size_t i = 0; i < block->count; i++)
        ((int64_t *)
             statistics)[find_cell(&census, keys[block->rows[i]], predicted[block->rows[i]])]++;
    for (size_t i = 0; census.sides && i < block->count; i++) {
        const size_t row = block->rows[i];
        const gboolean counts = keys[row] != ADIT_NO_KEY && predicted[row] != ADIT_NO_KEY &&
                                census.class_of_key[keys[row]] >= 0;

        census.sides[block->first + i] =
            (guint8)(counts ? census.class_of_key[keys[row]] : ADIT_ROC_NEITHER);
        census.odds[block->first + i] = counts ? census.predictions->log_odds[row] : 0;
    }
}

static size_t count_line(const Census *census, const int64_t *counts, int32_t key)
{
    size_t rows = 0;

    for (size_t cell = find_cell(census, key, ADIT_NO_KEY);
         cell < find_cell(census, key + 1, ADIT_NO_KEY); cell++)
        rows += (size_t)counts[cell];
    return rows;
}

/* Gives a new line to each class that has rows, and that the model does not know. */
static gboolean keep_counts(void *data, const void *statistics, AditTeam *team)
{
    const Census *census = data;
    const int64_t *counts = statistics;
    const GPtrArray *levels = adit_column_get_levels(census->actual);
    AditMeasures *measures = census->measures;
    const size_t classes = measures->classes;

    measures->counts = g_new0(double, (classes + levels->len) * classes);
    measures->unscored = count_line(census, counts, ADIT_NO_KEY);
    for (int32_t key = 0; key < (int32_t)levels->len; key++) {
        const int32_t known = census->class_of_key[key];
        const size_t line = known < 0 ? measures->actual->len : (size_t)known;

        if (known < 0 && count_line(census, counts, key) > 0)
            g_ptr_array_add(measures->actual, g_strdup(levels->pdata[key]));
        measures->unscored += (size_t)counts[find_cell(census, key, ADIT_NO_KEY)];
        for (size_t group = 0; group < classes; group++)
            measures->counts[line * classes + group] +=
                (double)counts[find_cell(census, key, (int32_t)group)];
    }
    return FALSE;
}

/* On the first rank, from the rows of all. */
static void trace_curve(Census *census, const AditLoop *loop)
{
    AditMeasures *measures = census->measures;
    size_t counts[] = {loop->own_count, loop->own_count};

    census->sides = adit_peers_collect(loop->peers, census->sides, &counts[0], sizeof(guint8));
    census->odds = adit_peers_collect(loop->peers, census->odds, &counts[1], sizeof(double));
    measures->curve =
        adit_roc_trace(census->sides, census->odds, counts[0], &measures->area, loop->team);
}

static void sum_up(AditMeasures *measures, const double *costs)
{
    const size_t classes = measures->classes;
    double cost = 0;

    for (size_t cell = 0; cell < measures->actual->len * classes; cell++) {
        measures->rows += measures->counts[cell];
        measures->errors += cell / classes == cell % classes ? 0 : measures->counts[cell];
        cost += measures->counts[cell] * (costs && cell < classes * classes ? costs[cell] : 1);
    }
    measures->cost = costs ? cost / measures->rows : NAN;
}

AditMeasures *adit_measures_new(const AditPredictions *predictions, const double *costs,
                                const AditColumn *actual, const uint32_t *rows, size_t count,
                                AditTeam *team, GError **error)
{
    const size_t classes = predictions->classes->len;
    const size_t cells = (adit_column_get_level_count(actual) + 1) * (classes + 1);
    g_autofree uint32_t *every = rows ? NULL : adit_number_rows(predictions->rows, team);
    g_autofree int32_t *class_of_key =
        adit_names_match(adit_column_get_levels(actual), predictions->classes);
    g_autoptr(AditMeasures) measures = g_new0(AditMeasures, 1);
    const AditShard whole = {.rows = rows ? rows : every,
                             .row_count = rows ? count : predictions->rows};
    const AditStage stage = {.statistics_size = cells * sizeof(int64_t),
                             .block_rows = MAX(BLOCK_ROWS, cells),
                             .accumulate = count_rows,
                             .update = keep_counts};
    Census census = {predictions, actual, class_of_key, measures};

    measures->actual = g_ptr_array_new_with_free_func(g_free);
    for (size_t group = 0; group < classes; group++)
        g_ptr_array_add(measures->actual, g_strdup(predictions->classes->pdata[group]));
    measures->classes = classes;
    measures->area = NAN;
    if (!adit_team_check(team, error))
        return NULL;
    if (classes == 2) {
        census.sides = adit_team_allocate(team, whole.row_count, sizeof(guint8));
        census.odds = adit_team_allocate(team, whole.row_count, sizeof(double));
    }

    g_autofree AditLoop *loop = adit_loop_new(team, &whole, 1);
    if (adit_loop_run(loop, &stage, &census, NULL) && classes == 2)
        trace_curve(&census, loop);
    g_free(census.sides);
    g_free(census.odds);
    if (!adit_team_check(team, error))
        return NULL;
    sum_up(measures, costs);
    return g_steal_pointer(&measures);
}

void adit_measures_free(AditMeasures *measures)
{
    g_ptr_array_unref(measures->actual);
    g_free(measures->counts);
    g_clear_pointer(&measures->curve, g_array_unref);
    g_free(measures);
}

double adit_measures_get_bound(const AditMeasures *measures, int side)
{
    const double z = NORMAL_QUANTILE;
    const double rows = measures->rows;
    const double errors = measures->errors;

    if (errors == (side < 0 ? 0 : rows))
        return errors / rows;
    return (errors + z * z / 2 + side * z * sqrt(errors * (rows - errors) / rows + z * z / 4)) /
           (rows + z * z);
}
