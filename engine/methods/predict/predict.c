/* The method that scores a table with a saved model of any other. */
#include "engine/base/error.h"
#include "engine/prepare/carry.h"

typedef struct {
    const AditMethod *method;
    void *model;
    AditDataset *dataset; /* after the model's own steps */
} Loaded;

static AditSavedModel *open_model(const AditRun *run, GError **error)
{
    if (run->report->source)
        return adit_saved_model_from_report(run->report->source);
    if (adit_job_is_set(run->job, "model"))
        return adit_saved_model_read(adit_job_get_text(run->job, "model"), error);
    adit_fail(error, ADIT_ERROR_USAGE, _("Choose the file of the saved model."));
    return NULL;
}

static gboolean advise(const AditJob *job, AditJob *options, GError **error)
{
    g_autoptr(AditSavedModel) saved = adit_saved_model_read(adit_job_get_text(job, "model"), error);

    return saved && adit_carry_advise(saved, options, error);
}

static void *fit(const AditRun *run, GError **error)
{
    g_autoptr(AditSavedModel) saved = open_model(run, error);
    GError *failure = NULL;

    if (!saved)
        return NULL;

    Loaded loaded = {adit_methods_find(adit_saved_model_get_method(saved))};
    if (loaded.method && loaded.method->load)
        loaded.model = loaded.method->load(saved, &failure);
    else
        adit_fail(&failure, ADIT_ERROR_DATA,
                  _("The model is of a method “%s” that this Adit cannot apply. Use a newer Adit."),
                  adit_saved_model_get_method(saved));
    if (loaded.model)
        loaded.dataset = adit_carry_replay(saved, run->dataset, run->loop->team, &failure);
    if (loaded.dataset)
        return g_memdup2(&loaded, sizeof loaded);
    if (loaded.model)
        loaded.method->free_model(loaded.model);
    g_propagate_error(error, failure);
    return NULL;
}

static gboolean report(void *data, const AditRun *run, GError **error)
{
    const Loaded *loaded = data;
    AditRun prepared = *run;

    prepared.dataset = loaded->dataset;
    g_free(run->report->title);
    run->report->title =
        g_strdup_printf(_("Applied: %s"), run->report->source ? run->report->source->title
                                                              : _(loaded->method->label));
    return loaded->method->apply(loaded->model, &prepared, error);
}

static void free_model(void *data)
{
    Loaded *loaded = data;

    loaded->method->free_model(loaded->model);
    adit_dataset_unref(loaded->dataset);
    g_free(loaded);
}

static const AditGuide guides[] = {
    {ADIT_OF_METHOD, "predict",
     N_("A saved model is applied to each row as it is, and learns nothing from this table. Its "
        "answers hold only for rows like those that it was fitted on, measured in the same units. "
        "If the table has a classifier's class column, the error rate shows how well the model "
        "carries over.")},
    {ADIT_OF_TABLE, "rows",
     N_("Each row has the model's answer: its class with the probability of each, or its cluster "
        "or unit with the distance to it. Close probabilities mean a doubtful call, and a large "
        "distance a row unlike those that the model knows. A flag says why a row was not scored, "
        "or that a gap was filled.")},
    {0},
};

const AditMethod adit_predict_method = {
    .id = "predict",
    .label = N_("Apply a saved model"),
    .help =
        N_("Score each row of a table with a saved model: its class and posteriors, its cluster, "
           "or its unit on a map. Columns are matched by name."),
    .guides = guides,
    .gives_rows = TRUE,
    .operand = "model",
    .parameters =
        (const AditParameter[]){
            {.key = "model",
             .type = ADIT_PARAMETER_FILE,
             .label = N_("Model"),
             .help = N_("A saved model, such as the model.json among a run's results.")},
            {0},
        },
    .examples =
        (const AditExample[]){
            {N_("Print the class and posteriors of each new row:"), "iris-lda/model.json new.tsv"},
            {0},
        },
    .advise = advise,
    .fit = fit,
    .report = report,
    .free_model = free_model,
};
