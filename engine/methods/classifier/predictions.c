/* From a classifier's scores to posteriors, and to the class of least expected cost. */
#include "engine/methods/classifier/predictions.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/levels.h"
#include "engine/methods/common/outputs.h"

#include <math.h>

enum { BLANKED_ROWS = 8192 };

static void *allocate(size_t rows, size_t size, GError **failure)
{
    return *failure ? NULL : adit_allocate_column(rows, size, failure);
}

AditPredictions *adit_predictions_new(GPtrArray *classes, size_t rows, GError **error)
{
    GPtrArray *posteriors = adit_outputs_allocate(
        classes->len, rows, _("The table of posteriors, with a column for each class,"), error);
    GError *failure = NULL;

    if (!posteriors)
        return NULL;

    g_autoptr(AditPredictions) predictions = g_new0(AditPredictions, 1);
    predictions->rows = rows;
    predictions->classes = g_ptr_array_ref(classes);
    predictions->posteriors = posteriors;
    predictions->predicted = allocate(rows, sizeof(int32_t), &failure);
    predictions->log_odds = classes->len == 2 ? allocate(rows, sizeof(double), &failure) : NULL;
    predictions->flags = allocate(rows, sizeof(int32_t), &failure);
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    return g_steal_pointer(&predictions);
}

void adit_predictions_free(AditPredictions *predictions)
{
    g_ptr_array_unref(predictions->classes);
    g_ptr_array_unref(predictions->posteriors);
    g_free(predictions->predicted);
    g_free(predictions->log_odds);
    g_free(predictions->flags);
    g_free(predictions);
}

static void blank_rows(const AditPredictions *predictions, size_t first, size_t end)
{
    for (size_t row = first; row < end; row++)
        predictions->predicted[row] = ADIT_NO_KEY;
    for (guint group = 0; group < predictions->classes->len; group++) {
        double *posteriors = predictions->posteriors->pdata[group];
        for (size_t row = first; row < end; row++)
            posteriors[row] = NAN;
    }
}

static void blank_some(void *data, const AditTask *task)
{
    const AditPredictions *predictions = data;
    const size_t first = task->index * BLANKED_ROWS;

    blank_rows(predictions, first, MIN(first + BLANKED_ROWS, predictions->rows));
}

gboolean adit_predictions_blank(AditPredictions *predictions, AditTeam *team, GError **error)
{
    adit_team_run(team, adit_divide_up(predictions->rows, BLANKED_ROWS), 0, blank_some,
                  predictions);
    return adit_team_check(team, error);
}

typedef struct {
    AditPredictions *predictions;
    const AditClassifier *classifier;
    const int32_t *places; /* of the classifier's classes among the predictions' */
    const AditColumn *own_classes;
    const int32_t *class_of_key;
} Scoring;

/* Of classes that tie, the first wins. */
static void find_cheapest(const double *costs, const double *odds, size_t classes, size_t count,
                          size_t *cheapest)
{
    double least[ADIT_CHUNK_ROWS];

    for (size_t predicted = 0; predicted < classes; predicted++) {
        double expected[ADIT_CHUNK_ROWS] = {0};

        for (size_t actual = 0; actual < classes; actual++) {
            for (size_t i = 0; i < count; i++)
                expected[i] +=
                    odds[actual * ADIT_CHUNK_ROWS + i] * costs[actual * classes + predicted];
        }
        for (size_t i = 0; i < count; i++) {
            if (predicted == 0 || expected[i] < least[i]) {
                least[i] = expected[i];
                cheapest[i] = predicted;
            }
        }
    }
}

/* Turns lines of scores into odds against each row's best class. A row's sum of them is NaN unless
 * its scores allow a decision. */
static void exponentiate(double *scores, size_t classes, size_t count, size_t *best, double *sums)
{
    double highest[ADIT_CHUNK_ROWS];

    for (size_t i = 0; i < count; i++) {
        highest[i] = scores[i];
        best[i] = 0;
        sums[i] = 0;
    }
    for (size_t group = 1; group < classes; group++) {
        const double *line = scores + group * ADIT_CHUNK_ROWS;
        /* Without a branch, which the processor could not foresee. */
        for (size_t i = 0; i < count; i++) {
            best[i] += (size_t)(line[i] > highest[i]) * (group - best[i]);
            highest[i] = MAX(line[i], highest[i]);
        }
    }
    for (double *line = scores; line < scores + classes * ADIT_CHUNK_ROWS;
         line += ADIT_CHUNK_ROWS) {
        for (size_t i = 0; i < count; i++) {
            line[i] = exp(line[i] - highest[i]);
            sums[i] += line[i];
        }
    }
}

static void write_posteriors(const Scoring *scoring, const AditChunk *chunk, const double *odds,
                             const double *sums)
{
    const GPtrArray *all = scoring->predictions->posteriors;
    const size_t classes = scoring->classifier->classes->len;

    /* A class that the classifier lacks keeps its 0. */
    for (guint group = 0; classes < all->len && group < all->len; group++) {
        for (size_t i = 0; i < chunk->count; i++)
            ((double *)all->pdata[group])[chunk->rows[i]] = 0;
    }
    for (size_t group = 0; group < classes; group++) {
        double *posteriors = all->pdata[scoring->places[group]];
        for (size_t i = 0; i < chunk->count; i++)
            posteriors[chunk->rows[i]] = odds[group * ADIT_CHUNK_ROWS + i] / sums[i];
    }
}

static void decide(const Scoring *scoring, const AditChunk *chunk, double *scores)
{
    const AditPredictions *predictions = scoring->predictions;
    const size_t classes = scoring->classifier->classes->len;
    const double *costs = scoring->classifier->costs;
    size_t best[ADIT_CHUNK_ROWS];
    double sums[ADIT_CHUNK_ROWS];

    for (size_t i = 0; predictions->log_odds && i < chunk->count; i++)
        predictions->log_odds[chunk->rows[i]] = scores[ADIT_CHUNK_ROWS + i] - scores[i];
    exponentiate(scores, classes, chunk->count, best, sums);
    write_posteriors(scoring, chunk, scores, sums);
    if (costs)
        find_cheapest(costs, scores, classes, chunk->count, best);
    for (size_t i = 0; i < chunk->count; i++) {
        const size_t row = chunk->rows[i];

        if (isnan(sums[i]))
            adit_chunk_flag_extreme(chunk, i);
        if (adit_flag_allows_scoring(chunk->flags[i]))
            predictions->predicted[row] = scoring->places[best[i]];
        else
            blank_rows(predictions, row, row + 1);
    }
}

static void score_chunk(void *data, const AditChunk *chunk)
{
    const Scoring *scoring = data;
    const AditClassifier *classifier = scoring->classifier;
    double *scores = (double *)((char *)chunk->scratch + classifier->scratch_size);
    int32_t classes[ADIT_CHUNK_ROWS];

    if (scoring->own_classes) {
        for (size_t i = 0; i < chunk->count; i++)
            classes[i] =
                scoring->class_of_key[adit_column_get_key(scoring->own_classes, chunk->rows[i])];
        classifier->score_left_out(classifier, chunk, classes, scores);
    } else {
        classifier->score(classifier, chunk, scores);
    }
    decide(scoring, chunk, scores);
}

gboolean adit_predictions_make(AditPredictions *predictions, const AditClassifier *classifier,
                               const AditReader *reader, const AditLoop *loop, const uint32_t *rows,
                               size_t count, const AditColumn *own_classes, GError **error)
{
    g_autofree int32_t *places = adit_names_match(classifier->classes, predictions->classes);
    g_autofree int32_t *class_of_key =
        own_classes ? adit_names_match(adit_column_get_levels(own_classes), classifier->classes)
                    : NULL;
    const AditVisit visit = {
        .name = N_("Classifying the rows"),
        .rows = rows,
        .count = count,
        .scratch_size = classifier->scratch_size +
                        (size_t)classifier->classes->len * ADIT_CHUNK_ROWS * sizeof(double),
        .function = score_chunk,
        .data = &(Scoring){predictions, classifier, places, own_classes, class_of_key},
        .flags = predictions->flags,
    };

    return adit_reader_visit(reader, loop, &visit, error);
}

void adit_predictions_move_to(AditPredictions *predictions, const char *prefix, GPtrArray *columns)
{
    const size_t rows = predictions->rows;
    g_autofree char *name = g_strconcat(prefix, "predicted", NULL);
    AditColumn *predicted = adit_column_new_keyed(name, g_steal_pointer(&predictions->predicted),
                                                  rows, predictions->classes);

    g_ptr_array_add(columns, predicted);
    for (guint group = 0; group < predictions->classes->len; group++) {
        double *posteriors = g_steal_pointer(&predictions->posteriors->pdata[group]);
        g_autofree char *heading =
            g_strconcat(prefix, "p_", predictions->classes->pdata[group], NULL);
        g_ptr_array_add(columns, adit_column_new_counted(heading, posteriors, rows, NULL,
                                                         adit_column_get_missing(predicted),
                                                         ADIT_ROLE_AUTOMATIC));
    }
}
