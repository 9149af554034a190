/* Linear and quadratic discriminant analysis: their declarations. */
#include "engine/methods/discriminant/discriminant.h"

#include "engine/base/error.h"
#include "engine/methods/classifier/decision.h"

#define LEAST_SHRINKAGE 1e-6

static const AditParameter parameters[] = {
    {.key = "priors",
     .type = ADIT_PARAMETER_CLASS_VALUES,
     .fallback = "proportional",
     .maximum = 1,
     .choices =
         (const AditChoice[]){{"proportional", N_("Proportional")}, {"equal", N_("Equal")}, {0}},
     .label = N_("Priors"),
     .help =
         N_("How common each class is taken to be: as in the training rows, all the same, or as "
            "typed in.")},
    {.key = "strategy",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "balanced",
     .choices = (const AditChoice[]){{"balanced", N_("Load balanced")},
                                     {"parsimonious", N_("Memory parsimonious")},
                                     {"single", N_("Single thread")},
                                     {0}},
     .label = N_("Strategy"),
     .help =
         N_("How the rows are dealt to the threads: in equal shares, a class to each, or all to "
            "one. Only time and memory differ.")},
    {.key = "selection",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "none",
     .choices = (const AditChoice[]){{"none", N_("All variables")},
                                     {"forward", N_("Forward")},
                                     {"backward", N_("Backward")},
                                     {"stepwise", N_("Stepwise")},
                                     {0}},
     .label = N_("Selection"),
     .help =
         N_("Choose variables by Wilks' lambda: add the best one by one, remove the worst one by "
            "one, or add and then remove those that no longer help.")},
    {.key = "enter",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.15",
     .maximum = 1,
     .label = N_("p to enter"),
     .help = N_("Selection adds a variable only if its p-value is at most this."),
     .is_rare = TRUE},
    {.key = "stay",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.15",
     .maximum = 1,
     .label = N_("p to stay"),
     .help = N_("Selection removes a variable whose p-value is above this."),
     .is_rare = TRUE},
    {.key = "shrinkage",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0",
     .maximum = 1,
     .label = N_("Shrinkage"),
     .help = N_("From 0 to 1: how far the covariances are pulled towards those of uncorrelated "
                "variables. It allows more variables than rows."),
     .is_rare = TRUE},
    {.key = "box-test",
     .type = ADIT_PARAMETER_SWITCH,
     .fallback = ADIT_NO,
     .label = N_("Box's test"),
     .help =
         N_("Test whether the classes have equal covariances, in a further pass over the rows."),
     .is_rare = TRUE},
    {0},
};

static gboolean check(const AditJob *job, GError **error)
{
    const double shrinkage = adit_job_get_number(job, "shrinkage");

    if (shrinkage > 0 && shrinkage < LEAST_SHRINKAGE)
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("A shrinkage below 1e-6 is lost in rounding. Choose 0, or more."));
    if (adit_job_is(job, "selection", "stepwise") &&
        adit_job_get_number(job, "enter") > adit_job_get_number(job, "stay"))
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("The p to enter is above the p to stay, so a variable could go in and "
                           "out for ever. Make it no larger."));
    return adit_priors_check(job, error);
}

static const char *explain_unused(const AditJob *job, const char *key)
{
    const gboolean is_stepwise = adit_job_is(job, "selection", "stepwise");

    if (g_str_equal(key, "threads") && adit_job_is(job, "strategy", "single"))
        return _("The strategy is a single thread.");
    if (g_str_equal(key, "enter") && !is_stepwise && !adit_job_is(job, "selection", "forward"))
        return _("Only forward and stepwise selection add variables.");
    if (g_str_equal(key, "stay") && !is_stepwise && !adit_job_is(job, "selection", "backward"))
        return _("Only backward and stepwise selection remove variables.");
    return NULL;
}

void adit_discriminant_free(void *data)
{
    AditDiscriminant *model = data;

    adit_classifier_clear(&model->classifier);
    g_free(model->means);
    g_free(model->weights);
    g_free(model->constants);
    g_clear_pointer(&model->metrics, g_ptr_array_unref);
    g_clear_pointer(&model->scatter, adit_scatter_free);
    g_clear_pointer(&model->positions, g_array_unref);
    g_clear_pointer(&model->pooled, adit_metric_free);
    g_free(model->distances);
    g_free(model);
}

double *adit_discriminant_take_kept(const AditDiscriminant *model, const double *matrix)
{
    const AditScatter *scatter = model->scatter;
    const size_t size = model->positions->len;
    const size_t cells = scatter->classes * size;
    double *kept = g_new0(double, cells + 1);

    for (size_t cell = 0; cell < cells; cell++)
        kept[cell] = matrix[cell / size * scatter->variables +
                            adit_discriminant_get_position(model, cell % size)];
    return kept;
}

static void *fit_linear(const AditRun *run, GError **error)
{
    return adit_discriminant_fit(run, FALSE, error);
}

static void *fit_quadratic(const AditRun *run, GError **error)
{
    return adit_discriminant_fit(run, TRUE, error);
}

static void *load_linear(const AditSavedModel *saved, GError **error)
{
    return adit_discriminant_load(saved, FALSE, error);
}

static void *load_quadratic(const AditSavedModel *saved, GError **error)
{
    return adit_discriminant_load(saved, TRUE, error);
}

#define COMMON_STEPS                                                                               \
    .learns = TRUE, .is_unscaled = TRUE, .classifies = TRUE,                                       \
    .categories = ADIT_CATEGORIES_IF_ALONE, .parameters = parameters, .check = check,              \
    .explain_unused = explain_unused, .score = adit_classifier_evaluate,                           \
    .report = adit_discriminant_report, .apply = adit_classifier_apply,                            \
    .guides = adit_discriminant_guides, .free_model = adit_discriminant_free

const AditMethod adit_lda_method = {
    .id = "lda",
    .label = N_("Linear discriminant analysis"),
    .help = N_("Find a linear function of the inputs for each class, test which inputs matter, and "
               "plot the classes on the canonical axes."),
    .examples =
        (const AditExample[]){
            {N_("Find the discriminant functions, and save the model, tables and plot:"),
             "iris.tsv --target Species --out iris-lda"},
            {N_("Select variables, and cross-validate the whole procedure:"),
             "wine.tsv --target class --selection stepwise --folds 10"},
            {N_("With priors, and a missed case five times as costly as a false alarm:"),
             "pima.tsv --target diabetes --priors neg=0.8,pos=0.2 --costs pos:neg=5"},
            {0},
        },
    .fit = fit_linear,
    .load = load_linear,
    COMMON_STEPS,
};

const AditMethod adit_qda_method = {
    .id = "qda",
    .label = N_("Quadratic discriminant analysis"),
    .help =
        N_("Classify with a covariance matrix for each class, which suits classes that differ in "
           "spread."),
    .examples =
        (const AditExample[]){
            {N_("Estimate the error by leaving out one row at a time:"),
             "iris.tsv --target Species --evaluation leave-one-out"},
            {0},
        },
    .fit = fit_quadratic,
    .load = load_quadratic,
    COMMON_STEPS,
};
