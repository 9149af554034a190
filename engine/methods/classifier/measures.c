/* Counts the confusion matrix, and traces the ROC curve. */
#include "engine/methods/classifier/measures.h"

#include "engine/data/levels.h"
#include "engine/data/order.h"

#include <math.h>

#define NORMAL_QUANTILE 1.959963984540054 /* of 0.975 */
#define CURVE_STEP 0.002 /* a long curve keeps points this far apart; its area uses them all */

/* The log odds for the second class, in the rows of each. */
typedef struct {
    double *odds[2];
    size_t counts[2];
} Ranking;

static void sort_odds(void *data, const AditTask *task)
{
    Ranking *ranking = data;

    adit_sort_numbers(ranking->odds[task->index], ranking->counts[task->index]);
}

/* Lowers the threshold past one value of the odds after another. Rows that tie count half. */
static void trace_curve(AditMeasures *measures, const Ranking *ranking)
{
    const double negatives = (double)ranking->counts[0];
    const double positives = (double)ranking->counts[1];
    size_t left[2] = {ranking->counts[0], ranking->counts[1]};
    AditRocPoint last = {1, 0, 0};
    AditRocPoint kept = last;

    measures->area = 0;
    measures->curve = g_array_new(FALSE, FALSE, sizeof(AditRocPoint));
    g_array_append_val(measures->curve, last);
    while (left[0] + left[1] > 0) {
        const double odds = fmax(left[0] ? ranking->odds[0][left[0] - 1] : -INFINITY,
                                 left[1] ? ranking->odds[1][left[1] - 1] : -INFINITY);
        for (size_t group = 0; group < 2; group++) {
            while (left[group] > 0 && ranking->odds[group][left[group] - 1] == odds)
                left[group]--;
        }

        const AditRocPoint point = {1 / (1 + exp(-odds)), 1 - (double)left[0] / negatives,
                                    1 - (double)left[1] / positives};
        measures->area +=
            (point.false_rate - last.false_rate) * (point.true_rate + last.true_rate) / 2;
        last = point;
        if (left[0] + left[1] == 0 ||
            point.false_rate - kept.false_rate + point.true_rate - kept.true_rate >= CURVE_STEP) {
            g_array_append_val(measures->curve, point);
            kept = point;
        }
    }
}

/* The line of each key, with new lines for classes that the model does not know. */
static int32_t *list_actual(AditMeasures *measures, const GPtrArray *classes,
                            const GPtrArray *levels, const int64_t *is_present)
{
    int32_t *lines = adit_names_match(levels, classes);

    measures->actual = g_ptr_array_new_with_free_func(g_free);
    for (guint group = 0; group < classes->len; group++)
        g_ptr_array_add(measures->actual, g_strdup(classes->pdata[group]));
    for (guint key = 0; key < levels->len; key++) {
        if (lines[key] < 0 && is_present[key]) {
            lines[key] = (int32_t)measures->actual->len;
            g_ptr_array_add(measures->actual, g_strdup(levels->pdata[key]));
        }
    }
    return lines;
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
                                AditTeam *team)
{
    const size_t classes = predictions->classes->len;
    const int32_t *keys = adit_column_peek_keys(actual);
    AditPeers *peers = adit_team_get_peers(team);
    g_autofree int64_t *is_present = g_new0(int64_t, adit_column_get_level_count(actual) + 1);
    AditMeasures *measures = g_new0(AditMeasures, 1);

    count = rows ? count : predictions->rows;
    for (size_t i = 0; i < count; i++)
        is_present[keys[rows ? rows[i] : i] + 1] = TRUE;
    adit_peers_sum(peers, is_present, adit_column_get_level_count(actual) + 1);

    g_autofree int32_t *lines =
        list_actual(measures, predictions->classes, adit_column_get_levels(actual), is_present + 1);
    Ranking ranking = {
        {g_new(double, classes == 2 ? count + 1 : 1), g_new(double, classes == 2 ? count + 1 : 1)}};

    measures->classes = classes;
    measures->counts = g_new0(double, measures->actual->len *classes);
    for (size_t i = 0; i < count; i++) {
        const size_t row = rows ? rows[i] : i;
        if (keys[row] == ADIT_NO_KEY || predictions->predicted[row] == ADIT_NO_KEY) {
            measures->unscored++;
            continue;
        }

        const size_t line = (size_t)lines[keys[row]];
        measures->counts[line * classes + (size_t)predictions->predicted[row]]++;
        if (classes == 2 && line < 2)
            ranking.odds[line][ranking.counts[line]++] = predictions->log_odds[row];
    }
    adit_peers_add(peers, measures->counts, measures->actual->len * classes);
    measures->unscored = adit_peers_total(peers, measures->unscored, NULL);
    for (size_t line = 0; line < 2; line++)
        ranking.odds[line] =
            adit_peers_collect(peers, ranking.odds[line], &ranking.counts[line], sizeof(double));
    sum_up(measures, costs);
    measures->area = NAN;
    if (ranking.counts[0] && ranking.counts[1] && adit_team_run(team, 2, 0, sort_odds, &ranking))
        trace_curve(measures, &ranking);
    g_free(ranking.odds[0]);
    g_free(ranking.odds[1]);
    return measures;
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
