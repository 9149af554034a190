/* The parameters that all classifiers take, and the part of their models that they share. */
#include "engine/methods/classifier/classifier.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/methods/classifier/decision.h"
#include "engine/report/saved-model.h"

const AditParameter adit_classifier_parameters[] = {
    {.key = "evaluation",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "resubstitution",
     .choices = (const AditChoice[]){{"resubstitution", N_("Resubstitution")},
                                     {"holdout", N_("Hold-out")},
                                     {"folds", N_("Cross-validation")},
                                     {"leave-one-out", N_("Leave-one-out")},
                                     {"test", N_("Test file")},
                                     {0}},
     .label = N_("Evaluation"),
     .help =
         N_("How the error is estimated. Resubstitution counts errors on the training rows, "
            "and so flatters the model. The others also test it on rows that it has not seen.")},
    {.key = "holdout",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.3",
     .minimum = 0.001,
     .maximum = 0.999,
     .label = N_("Test share"),
     .help = N_("Keep this share of each class back for testing, and fit the model on the rest."),
     .under = "evaluation"},
    {.key = "folds",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "10",
     .minimum = 2,
     .maximum = G_MAXINT32,
     .label = N_("Folds"),
     .help = N_("Deal each class into this many folds, and test each fold with a model fitted on "
                "the others."),
     .under = "evaluation"},
    {.key = "test",
     .type = ADIT_PARAMETER_FILE,
     .label = N_("Test file"),
     .help = N_("Test the model on this table, whose columns have the same names."),
     .under = "evaluation"},
    {.key = "costs",
     .type = ADIT_PARAMETER_CLASS_MATRIX,
     .label = N_("Costs"),
     .help = N_("What it costs to take a row of one class for another; 1 unless given. Each row "
                "goes to the class of least expected cost."),
     .is_rare = TRUE},
    {.key = "costs-from",
     .type = ADIT_PARAMETER_FILE,
     .label = N_("Costs file"),
     .help = N_("Read the costs from a table: a row for each actual class, named in the first "
                "column, and a column for each predicted class."),
     .is_rare = TRUE},
    {0},
};

gboolean adit_classifier_check(const AditJob *job, GError **error)
{
    if (adit_job_is(job, "evaluation", "test") && !adit_job_is_set(job, "test"))
        return adit_fail(error, ADIT_ERROR_USAGE, _("Choose the file to test on."));
    return !adit_job_is_set(job, "costs") || !adit_job_is_set(job, "costs-from") ||
           adit_fail(error, ADIT_ERROR_USAGE,
                     _("The costs are both typed in and read from a file. Give only one."));
}

void adit_classifier_clear(AditClassifier *classifier)
{
    g_clear_pointer(&classifier->coding, adit_coding_free);
    g_clear_pointer(&classifier->classes, g_ptr_array_unref);
    g_free(classifier->target);
    g_free(classifier->priors);
    g_free(classifier->costs);
}

static void warn_of_lost_classes(const GPtrArray *classes, const AditRun *run)
{
    const GPtrArray *levels = adit_column_get_levels(run->selection->classes);
    g_autofree int32_t *places = adit_names_match(levels, classes);
    g_autoptr(GPtrArray) lost = g_ptr_array_new();

    for (guint key = 0; classes->len < levels->len && key < levels->len; key++) {
        if (places[key] < 0 || !g_str_equal(classes->pdata[places[key]], levels->pdata[key]))
            g_ptr_array_add(lost, levels->pdata[key]);
    }

    g_autofree char *names = adit_names_list(lost);
    if (lost->len > 0)
        adit_report_warn(
            run->report,
            g_dngettext(GETTEXT_PACKAGE,
                        "Class %s has no complete row in training, so it is left out of the model "
                        "and its priors. If gaps are the cause, fill them with the mean, or leave "
                        "out the inputs that have them.",
                        "Classes %s have no complete row in training, so they are left out of the "
                        "model and its priors. If gaps are the cause, fill them with the mean, or "
                        "leave out the inputs that have them.",
                        lost->len),
            names);
}

gboolean adit_classifier_settle(AditClassifier *classifier, const AditRun *run, GError **error)
{
    const GPtrArray *classes = classifier->classes;

    classifier->target = g_strdup(adit_column_get_name(run->selection->target));
    warn_of_lost_classes(classes, run);
    if (classes->len < 2)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("All the rows used are of one class, “%s”, so there is nothing to tell "
                           "apart. Choose another column than “%s” as the class, or add rows of "
                           "other classes."),
                         (const char *)classes->pdata[0], classifier->target);
    if (!adit_job_is_set(run->job, "costs") && !adit_job_is_set(run->job, "costs-from"))
        return TRUE;
    classifier->costs = adit_costs_find(run, classes, error);
    return classifier->costs != NULL;
}

void adit_classifier_save(const AditClassifier *classifier, AditTable *classes, AditReport *report)
{
    const size_t count = classifier->classes->len;

    report->model = json_object_new();
    json_object_set_string_member(report->model, "target", classifier->target);
    adit_coding_save(classifier->coding, report);
    adit_report_add_model_table(report, "classes", N_("Classes"), classes);
    if (classifier->costs)
        adit_report_add_model_table(report, "costs", N_("Costs"),
                                    adit_matrix_to_table(classifier->costs, count, count));
}

gboolean adit_classifier_load(AditClassifier *classifier, const AditSavedModel *saved,
                              GError **error)
{
    classifier->target = g_strdup(adit_saved_model_get_text(saved, "target", error));
    classifier->classes = adit_saved_model_dup_names(saved, "classes", "class", error);
    classifier->coding = adit_coding_load(saved, error);
    if (!classifier->target || !classifier->classes || !classifier->coding)
        return FALSE;
    if (classifier->classes->len < 2 || classifier->classes->len > ADIT_MOST_CLASSES)
        return adit_saved_model_reject("classes", error);
    if (!adit_saved_model_get_table(saved, "costs", NULL))
        return TRUE;
    classifier->costs = adit_saved_model_dup_matrix(saved, "costs", classifier->classes->len,
                                                    classifier->classes->len, error);
    return classifier->costs != NULL;
}
