/* From a classifier's scores to posteriors, and to the class of least expected cost. */
#include "engine/methods/classifier/predictions.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/levels.h"

#include <math.h>

AditPredictions *adit_predictions_new(GPtrArray *classes, size_t rows, GError **error)
{
    const double bytes = (double)rows * (classes->len + 1) * sizeof(double);
    g_autoptr(AditPredictions) predictions = g_new0(AditPredictions, 1);
    GError *failure = NULL;

    predictions->rows = rows;
    predictions->classes = g_ptr_array_ref(classes);
    predictions->posteriors = g_ptr_array_new_with_free_func(g_free);
    adit_memory_check(bytes, _("The table of posteriors, with a column for each class,"), &failure);
    predictions->predicted = adit_allocate(rows, sizeof(int32_t), &failure);
    predictions->log_odds =
        classes->len == 2 ? adit_allocate(rows, sizeof(double), &failure) : NULL;
    predictions->flags = adit_allocate(rows, sizeof(int32_t), &failure);
    for (guint group = 0; group < classes->len; group++)
        g_ptr_array_add(predictions->posteriors, adit_allocate(rows, sizeof(double), &failure));
    if (failure) {
        g_propagate_error(error, failure);
        return NULL;
    }
    for (size_t row = 0; row < rows; row++)
        predictions->predicted[row] = ADIT_NO_KEY;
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

typedef struct {
    AditPredictions *predictions;
    const AditClassifier *classifier;
    const int32_t *places; /* of the classifier's classes among the predictions' */
    const AditColumn *own_classes;
    const int32_t *class_of_key;
} Scoring;

/* Of classes that tie, the first wins. */
static size_t find_cheapest(const double *costs, const double *posteriors, size_t classes)
{
    double least = INFINITY;
    size_t cheapest = 0;

    for (size_t predicted = 0; predicted < classes; predicted++) {
        double cost = 0;
        for (size_t actual = 0; actual < classes; actual++)
            cost += posteriors[actual * ADIT_CHUNK_ROWS] * costs[actual * classes + predicted];
        cheapest = cost < least ? predicted : cheapest;
        least = MIN(least, cost);
    }
    return cheapest;
}

/* `scores` is the row's place in the first line. Returns whether they were finite. */
static gboolean decide(const Scoring *scoring, double *scores, size_t row)
{
    const size_t classes = scoring->classifier->classes->len;
    double **posteriors = (double **)scoring->predictions->posteriors->pdata;
    size_t best = 0;
    double sum = 0;

    for (size_t group = 1; group < classes; group++)
        best = scores[group * ADIT_CHUNK_ROWS] > scores[best * ADIT_CHUNK_ROWS] ? group : best;

    if (scoring->predictions->log_odds)
        scoring->predictions->log_odds[row] = scores[ADIT_CHUNK_ROWS] - scores[0];

    const double highest = scores[best * ADIT_CHUNK_ROWS];
    for (double *score = scores; score < scores + classes * ADIT_CHUNK_ROWS;
         score += ADIT_CHUNK_ROWS) {
        *score = exp(*score - highest);
        sum += *score;
    }
    if (isnan(sum))
        return FALSE;
    for (size_t group = 0; group < classes; group++)
        posteriors[scoring->places[group]][row] = scores[group * ADIT_CHUNK_ROWS] / sum;
    if (scoring->classifier->costs)
        best = find_cheapest(scoring->classifier->costs, scores, classes);
    scoring->predictions->predicted[row] = scoring->places[best];
    return TRUE;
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
    for (size_t i = 0; i < chunk->count; i++) {
        if (adit_flag_allows_scoring(chunk->flags[i]) &&
            !decide(scoring, scores + i, chunk->rows[i]))
            adit_chunk_flag_extreme(chunk, i);
    }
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
    int32_t *predicted = g_steal_pointer(&predictions->predicted);
    g_autofree char *name = g_strconcat(prefix, "predicted", NULL);

    g_ptr_array_add(columns, adit_column_new_keyed(name, predicted, rows, predictions->classes));
    for (guint group = 0; group < predictions->classes->len; group++) {
        double *posteriors = g_steal_pointer(&predictions->posteriors->pdata[group]);
        g_autofree char *heading =
            g_strconcat(prefix, "p_", predictions->classes->pdata[group], NULL);
        for (size_t row = 0; row < rows; row++)
            posteriors[row] = predicted[row] == ADIT_NO_KEY ? NAN : posteriors[row];
        g_ptr_array_add(columns, adit_column_new_numeric(heading, posteriors, rows));
    }
}
