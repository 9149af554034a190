/* Runs a finished classifier over its own table, the job's test rows, or a new table. */
#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/import/import.h"
#include "engine/methods/classifier/assessment.h"
#include "engine/methods/classifier/resampling.h"
#include "engine/prepare/carry.h"
#include "engine/report/draft.h"
#include "engine/run/shares.h"

#include <math.h>

/* A table with all its rows scored. */
typedef struct {
    AditReader *reader;
    AditPredictions *predictions;
} Scored;

static void clear_scored(Scored *scored)
{
    g_clear_pointer(&scored->reader, adit_reader_free);
    g_clear_pointer(&scored->predictions, adit_predictions_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scored, clear_scored)

static gboolean score_table(Scored *scored, const AditClassifier *classifier,
                            const AditDataset *dataset, const AditLoop *loop, GError **error)
{
    scored->reader = adit_reader_new(classifier->coding, dataset, error);
    if (scored->reader)
        scored->predictions =
            adit_predictions_new(classifier->classes, scored->reader->rows, error);
    return scored->predictions && adit_predictions_make(scored->predictions, classifier,
                                                        scored->reader, loop, NULL, 0, NULL, error);
}

/* The table's own classes, or NULL if it has no such column. */
static AditColumn *find_actual(const char *name, const AditTable *table, const AditRun *run)
{
    const AditColumn *target = adit_table_find(table, name, NULL);

    return target ? adit_share_to_categorical(run->loop->peers, target, ADIT_MOST_CLASSES) : NULL;
}

/* `actual` may be NULL. Returns the flags. */
static const AditColumn *add_outputs(Scored *scored, const AditColumn *actual, AditReport *report)
{
    GPtrArray *outputs = report->row_outputs;
    AditColumn *flags =
        adit_reader_describe_flags(scored->reader, g_steal_pointer(&scored->predictions->flags));

    if (actual)
        g_ptr_array_add(outputs, adit_column_rename(actual, "actual"));
    adit_predictions_move_to(scored->predictions, "", outputs);
    g_ptr_array_add(outputs, flags);
    return flags;
}

static void warn_of_strangers(const AditMeasures *measures, AditReport *report)
{
    g_autoptr(GPtrArray) strangers = g_ptr_array_new();

    for (size_t line = measures->classes; line < measures->actual->len; line++)
        g_ptr_array_add(strangers, measures->actual->pdata[line]);

    g_autofree char *names = adit_names_list(strangers);
    if (strangers->len > 0)
        adit_report_warn(report,
                         g_dngettext(GETTEXT_PACKAGE,
                                     "The class %s was not in the training rows, so all its rows "
                                     "count as errors.",
                                     "The classes %s were not in the training rows, so all their "
                                     "rows count as errors.",
                                     strangers->len),
                         names);
}

AditDataset *adit_classifier_read_test(const AditRun *run, GError **error)
{
    const char *path = adit_job_get_text(run->job, "test");
    const char *target = adit_column_get_name(run->selection->target);
    g_autoptr(AditJob) options = adit_carry_dup_options(run);
    g_autoptr(AditDataset) read = adit_import_for_run(run, path, options, error);
    g_autoptr(AditDataset) dataset = read ? adit_carry_repeat(run, read, error) : NULL;

    if (!dataset)
        return NULL;
    g_ptr_array_add(run->report->data_paths, g_strdup(path));
    for (guint i = 0; i < dataset->warnings->len; i++)
        adit_report_warn(run->report, _("%s: %s"), dataset->name,
                         (const char *)dataset->warnings->pdata[i]);

    g_autoptr(AditColumn) actual = find_actual(target, dataset->table, run);
    if (actual)
        return g_steal_pointer(&dataset);
    adit_fail(error, ADIT_ERROR_DATA,
              _("%s has no column “%s” of classes to test against. To classify its rows, apply the "
                "model to it."),
              dataset->name, target);
    return NULL;
}

static AditMeasures *test_on_file(const AditClassifier *classifier, const AditRun *run,
                                  GError **error)
{
    g_autoptr(AditColumn) actual = find_actual(classifier->target, run->test->table, run);
    g_auto(Scored) scored = {0};

    return score_table(&scored, classifier, run->test, run->loop, error)
               ? adit_measures_new(scored.predictions, classifier->costs, actual, NULL, 0,
                                   run->loop->team, error)
               : NULL;
}

static AditColumn *describe_parts(const AditSelection *selection, size_t rows)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    int32_t *parts = g_new(int32_t, rows);

    g_ptr_array_add(names, g_strdup("training"));
    g_ptr_array_add(names, g_strdup("test"));
    for (size_t row = 0; row < rows; row++)
        parts[row] = ADIT_NO_KEY;
    for (size_t i = 0; i < selection->row_count + selection->held_out; i++)
        parts[selection->rows[i]] = i >= selection->row_count;
    return adit_column_new_keyed("part", parts, rows, names);
}

/* Adds what it has to say of each row to the report. */
static AditMeasures *test(const AditClassifier *classifier, const Scored *scored,
                          const AditRun *run, GError **error)
{
    const AditSelection *selection = run->selection;
    AditTeam *team = run->loop->team;

    if (run->test)
        return test_on_file(classifier, run, error);
    if (selection->is_split || adit_job_is(run->job, "evaluation", "holdout")) {
        g_ptr_array_add(run->report->row_outputs, describe_parts(selection, scored->reader->rows));
        return adit_measures_new(scored->predictions, classifier->costs, selection->classes,
                                 selection->rows + selection->row_count, selection->held_out, team,
                                 error);
    }

    g_autoptr(AditPredictions) predictions = adit_resample(classifier, scored->reader, run, error);
    if (!predictions)
        return NULL;

    AditMeasures *measures = adit_measures_new(predictions, classifier->costs, selection->classes,
                                               selection->rows, selection->row_count, team, error);
    adit_predictions_move_to(predictions, "test_", run->report->row_outputs);
    return measures;
}

static gboolean check_test(const AditMeasures *tested, AditReport *report, GError **error)
{
    warn_of_strangers(tested, report);
    if (tested->unscored > 0)
        adit_report_warn(report,
                         g_dngettext(GETTEXT_PACKAGE,
                                     "%s test row is left out of the error: it has a gap, an "
                                     "extreme value, or a category unseen in training.",
                                     "%s test rows are left out of the error: each has a gap, an "
                                     "extreme value, or a category unseen in training.",
                                     tested->unscored),
                         adit_format_count(tested->unscored, ADIT_TEXT));
    return tested->rows > 0 ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("No test row could be scored: each has a gap, an extreme value, or a "
                       "category unseen in training. Fill the gaps, or leave out such inputs."));
}

static void warn_of_measurement(const AditClassifier *classifier, const AditRun *run)
{
    gboolean has_fractions = FALSE;

    for (guint group = 0; group < classifier->classes->len; group++)
        has_fractions |= fmod(g_ascii_strtod(classifier->classes->pdata[group], NULL), 1) != 0;
    if (has_fractions && adit_column_get_type(run->selection->target) == ADIT_COLUMN_NUMERIC)
        adit_report_warn(
            run->report,
            _("The class “%s” has decimals, so it may be a measurement. Each of its %u "
              "values is taken as a class."),
            classifier->target, classifier->classes->len);
}

gboolean adit_classifier_evaluate(void *model, const AditRun *run, GError **error)
{
    const AditClassifier *classifier = model;
    const AditSelection *selection = run->selection;
    const AditParameter *schemes = adit_job_find_parameter(run->job, "evaluation");
    const AditChoice *scheme = selection->is_split
                                   ? &(AditChoice){"split", N_("Test rows")}
                                   : &schemes->choices[adit_parameter_find_choice(
                                         schemes, adit_job_get_text(run->job, "evaluation"))];
    GPtrArray *outputs = run->report->row_outputs;
    g_auto(Scored) scored = {0};
    g_autoptr(AditMeasures) tested = NULL;

    warn_of_measurement(classifier, run);
    if (!score_table(&scored, classifier, run->dataset, run->loop, error))
        return FALSE;
    if (scheme != schemes->choices) {
        tested = test(classifier, &scored, run, error);
        if (!tested || !check_test(tested, run->report, error))
            return FALSE;
    }

    g_autoptr(AditMeasures) trained =
        adit_measures_new(scored.predictions, classifier->costs, selection->classes,
                          selection->rows, selection->row_count, run->loop->team, error);
    if (!trained)
        return FALSE;

    const AditAssessment assessments[] = {
        {trained, ADIT_ON_TRAINING, schemes->choices->key, _(schemes->choices->label)},
        {tested, ADIT_ON_TEST, scheme->key, _(scheme->label)},
    };
    adit_assessments_report(assessments, tested ? 2 : 1, run->report);
    if (classifier->costs)
        adit_draft_add(adit_draft_new_square("actual", _("Actual ↓ Predicted →"),
                                             classifier->classes, classifier->costs),
                       run->report, "costs", N_("Costs"), ADIT_TABLE_DETAIL);

    /* What the test said of each row goes last. */
    const guint from_test = outputs->len;
    add_outputs(&scored, selection->classes, run->report);
    for (guint i = 0; i < from_test; i++)
        g_ptr_array_add(outputs, g_ptr_array_steal_index(outputs, 0));
    return TRUE;
}

static void add_counts(const AditPredictions *predictions, AditReport *report)
{
    g_autofree size_t *counts = g_new0(size_t, predictions->classes->len + 1);
    AditDraft *draft = adit_draft_new();

    for (size_t row = 0; row < predictions->rows; row++)
        counts[predictions->predicted[row] + 1]++;
    for (guint group = 0; group < predictions->classes->len; group++) {
        adit_draft_text(draft, "class", _("Class"), predictions->classes->pdata[group]);
        adit_draft_number(draft, "rows", _("Rows"), (double)counts[group + 1]);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "predicted", N_("Predicted classes"), ADIT_TABLE_MAIN);
}

gboolean adit_classifier_apply(void *model, const AditRun *run, GError **error)
{
    const AditClassifier *classifier = model;
    g_autoptr(AditColumn) actual = find_actual(classifier->target, run->dataset->table, run);
    g_auto(Scored) scored = {0};

    if (!score_table(&scored, classifier, run->dataset, run->loop, error))
        return FALSE;

    g_autoptr(AditMeasures) measures =
        actual ? adit_measures_new(scored.predictions, classifier->costs, actual, NULL, 0,
                                   run->loop->team, error)
               : NULL;
    if (actual && !measures)
        return FALSE;
    add_counts(scored.predictions, run->report);
    if (measures && measures->rows > 0) {
        warn_of_strangers(measures, run->report);
        adit_assessments_report(
            &(AditAssessment){measures, ADIT_ON_NEW_ROWS, "test", _("This table")}, 1, run->report);
    }
    adit_report_flags(add_outputs(&scored, actual, run->report), run);
    return TRUE;
}
