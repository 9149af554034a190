/* Cross-validation and leave-one-out. */
#include "engine/methods/classifier/resampling.h"

#include "engine/base/error.h"
#include "engine/methods/classifier/grouping.h"
#include "engine/methods/classifier/parts.h"

#include <math.h>

enum { MOST_FITS = 2000 };

typedef struct {
    const AditRun *run;
    const uint32_t *parts;
    size_t part;
    uint32_t *rows; /* those for training, then those for testing */
} Split;

static size_t is_tested(const void *data, size_t i)
{
    const Split *split = data;

    return (split->parts ? split->parts[i] : split->run->loop->first + i) == split->part;
}

static void put_row(const void *data, size_t i, size_t place)
{
    const Split *split = data;

    split->rows[place] = split->run->selection->rows[i];
}

/* Fits without the selected rows whose `parts` are `part`, and scores those. Without `parts` each
 * position is a part. The priors are those of `kept`, unless that is NULL. */
static gboolean test_part(AditPredictions *predictions, const AditClassifier *kept,
                          const AditRun *run, const uint32_t *parts, size_t part, GError **error)
{
    const AditMethod *method = adit_job_get_method(run->job);
    const AditSelection *all = run->selection;
    AditTeam *team = run->loop->team;
    g_autofree uint32_t *rows = adit_team_allocate(team, all->row_count, sizeof(uint32_t));
    const Split split = {run, parts, part, rows};
    size_t starts[3] = {0};

    if (!adit_group(&(AditGrouping){all->row_count, 2, is_tested, put_row, &split, starts}, team))
        return adit_team_check(team, error);

    AditSelection training = {.inputs = all->inputs,
                              .target = all->target,
                              .classes = all->classes,
                              .rows = rows,
                              .row_count = starts[1],
                              .peers = all->peers};
    const AditShard whole = adit_selection_get_shard(&training);
    g_autofree AditLoop *loop = adit_loop_new(team, &whole, run->loop->shard_count);
    loop->device = run->loop->device;

    AditClassifier *classifier = method->fit(
        &(AditRun){run->job, run->dataset, &training, loop, .whole_model = kept}, error);
    if (!classifier)
        return FALSE;

    g_autoptr(AditReader) reader = adit_reader_new(classifier->coding, run->dataset, error);
    const gboolean is_done =
        reader && adit_predictions_make(predictions, classifier, reader, loop, rows + starts[1],
                                        starts[2] - starts[1], NULL, error);
    method->free_model(classifier);
    return is_done;
}

static gboolean test_folds(AditPredictions *predictions, const AditRun *run, size_t count,
                           GError **error)
{
    const AditSelection *selection = run->selection;
    g_autofree uint32_t *folds = adit_parts_deal_folds(run, error);

    if (!folds)
        return FALSE;
    for (size_t fold = 0; fold < count; fold++) {
        adit_monitor_set_part(adit_team_get_monitor(run->loop->team), fold, count);
        if (!test_part(predictions, NULL, run, folds, fold, error)) {
            g_prefix_error(error, _("Without fold %zu of %zu: "), fold + 1, count);
            return FALSE;
        }
    }

    double *numbers = g_new(double, predictions->rows);
    for (size_t row = 0; row < predictions->rows; row++)
        numbers[row] = NAN;
    for (size_t i = 0; i < selection->row_count; i++)
        numbers[selection->rows[i]] = folds[i] + 1;
    g_ptr_array_add(run->report->row_outputs,
                    adit_column_new_numeric("fold", numbers, predictions->rows));
    return TRUE;
}

typedef struct {
    size_t position;
    size_t number;
} Left;

/* Leaves out each row that the closed form has not scored. */
static gboolean test_rows(AditPredictions *predictions, const AditClassifier *classifier,
                          const AditRun *run, GError **error)
{
    const AditSelection *selection = run->selection;
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(Left));

    for (size_t i = 0; i < selection->row_count; i++) {
        const size_t row = selection->rows[i];
        if (predictions->predicted[row] == ADIT_NO_KEY)
            g_array_append_vals(
                left, (&(Left){run->loop->first + i, adit_dataset_number_row(run->dataset, row)}),
                1);
    }
    adit_peers_gather_array(run->loop->peers, left);
    for (guint i = 0; i < left->len; i++) {
        const Left row = g_array_index(left, Left, i);

        adit_monitor_set_part(adit_team_get_monitor(run->loop->team), row.position,
                              run->loop->row_count);
        if (!test_part(predictions, classifier, run, NULL, row.position, error)) {
            g_prefix_error(error, _("Without row %s: "), adit_format_count(row.number, ADIT_TEXT));
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean check_parts(const AditClassifier *classifier, size_t parts, size_t rows,
                            GError **error)
{
    if (parts > rows)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("There are only %s rows for %s folds. Choose fewer, or leave-one-out."),
                         adit_format_count(rows, ADIT_TEXT), adit_format_count(parts, ADIT_TEXT));
    if (parts <= MOST_FITS || (parts == rows && classifier->score_left_out))
        return TRUE;
    return adit_fail(error, ADIT_ERROR_DATA,
                     parts < rows
                         ? _("%s folds need as many fits, and the limit is 2,000. Choose fewer.")
                         : _("Leave-one-out needs a fit for each of the %s rows, and the limit is "
                             "2,000. Only discriminant analysis without selection, shrinkage or "
                             "filled gaps can do without them. Use cross-validation."),
                     adit_format_count(parts, ADIT_TEXT));
}

AditPredictions *adit_resample(const AditClassifier *classifier, const AditReader *reader,
                               const AditRun *run, GError **error)
{
    const AditSelection *selection = run->selection;
    const size_t rows = run->loop->row_count;
    const size_t parts =
        adit_job_is(run->job, "evaluation", "folds") ? adit_job_get_size(run->job, "folds") : rows;

    if (!check_parts(classifier, parts, rows, error))
        return NULL;

    g_autoptr(AditPredictions) predictions =
        adit_predictions_new(classifier->classes, reader->rows, error);
    gboolean is_done = predictions && adit_predictions_blank(predictions, run->loop->team, error);

    if (is_done && parts == rows && classifier->score_left_out)
        is_done = adit_predictions_make(predictions, classifier, reader, run->loop, selection->rows,
                                        selection->row_count, selection->classes, error);
    is_done = is_done && (parts < rows ? test_folds(predictions, run, parts, error)
                                       : test_rows(predictions, classifier, run, error));
    adit_monitor_set_part(adit_team_get_monitor(run->loop->team), 0, 0);
    return is_done ? g_steal_pointer(&predictions) : NULL;
}
