/* From a job to a trained network. */
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/methods/mlp/mlp.h"

#include <math.h>

enum {
    SAMPLE_KEY = 5,
    MOST_SAMPLED_ROWS = 5000,
    SAVED_BYTES = 200, /* that a weight takes in the report, and on its way to a file */
};

static int find_choice(const AditJob *job, const char *key)
{
    return adit_parameter_find_choice(adit_job_find_parameter(job, key),
                                      adit_job_get_text(job, key));
}

static AditPlan make_plan(const AditClassifier *classifier, const AditRun *run)
{
    const AditJob *job = run->job;
    const gboolean is_counted = adit_job_is_set(job, "epochs");

    return (AditPlan){
        .frame = {classifier->coding->count, adit_count_outputs(classifier->classes->len),
                  (AditActivation)find_choice(job, "activation"),
                  (AditLoss)find_choice(job, "loss")},
        .seed = adit_job_get_size(job, "seed"),
        .starts_narrow = adit_job_is(job, "init", "narrow"),
        .is_adam = adit_job_is(job, "optimizer", "adam"),
        .rate = adit_job_get_number(job, "rate"),
        .warm_up = adit_job_get_size(job, "warm-up"),
        .momentum = adit_job_get_number(job, "momentum"),
        .decay = adit_job_get_number(job, "decay"),
        .batch = adit_job_get_size(job, "batch"),
        .most_epochs = adit_job_get_size(job, is_counted ? "epochs" : "max-epochs"),
        .patience = is_counted ? 0 : adit_job_get_size(job, "patience"),
        .acceptable_loss = is_counted ? 0 : adit_job_get_number(job, "acceptable-loss"),
        .shows_progress = TRUE,
        .can_finish = run->report != NULL,
    };
}

/* For a search, `shape` is the largest that it may try. */
static gboolean check_size(const AditRun *run, const AditExamples *examples, const AditPlan *plan,
                           const AditShape *shape, GError **error)
{
    const gboolean is_genetic = adit_job_is(run->job, "search", "genetic");
    const size_t threads = adit_team_count_workers(run->loop->team, SIZE_MAX);
    const size_t abreast = is_genetic ? MIN(threads, adit_job_get_size(run->job, "population")) : 1;
    const double weights = adit_shape_count_weights(shape, &plan->frame, FALSE);
    /* Each candidate of a genetic search is trained on one rank, which then needs all rows. */
    const size_t rows = examples->own.count + (is_genetic && examples->peers ? examples->count : 0);
    const double training = fmax(adit_training_measure(plan, shape, rows, threads),
                                 (double)abreast * adit_training_measure(plan, shape, rows, 1));
    g_autofree char *what = g_strdup_printf(adit_job_is(run->job, "search", "none")
                                                ? _("A network of %s weights")
                                                : _("A search among networks of up to %s weights"),
                                            adit_format_count((guint64)weights, ADIT_TEXT));

    if (examples->count > G_MAXUINT32 && (is_genetic || plan->batch > 0))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Beyond %s rows, a network learns only from the whole batch, and "
                           "without a genetic search."),
                         adit_format_count(G_MAXUINT32, ADIT_TEXT));
    return adit_memory_check(
        fmax(training + (double)rows * (double)examples->stride * sizeof(float),
             SAVED_BYTES * weights),
        what, error);
}

static gboolean fail_as_diverged(const AditRun *run, const char *subject, size_t epoch,
                                 GError **error)
{
    return adit_fail(
        error, ADIT_ERROR_DATA,
        adit_job_is(run->job, "scale", "none")
            ? _("%s diverged in epoch %s: its loss grew beyond bounds. Scale the inputs, or try a "
                "lower learning rate, such as %s.")
            : _("%s diverged in epoch %s: its loss grew beyond bounds. Try a lower learning rate, "
                "such as %s."),
        subject, adit_format_count(epoch, ADIT_TEXT),
        adit_format_number(CLAMP(adit_job_get_number(run->job, "rate") / 10, 1e-9, 0.01), 2,
                           ADIT_TEXT));
}

/* Whoever ends a search or a training early ends those of the folds as early. */
static gboolean search(AditMlp *mlp, const AditRun *run, const AditExamples *examples,
                       const AditPlan *plan, AditShape *shape, GError **error)
{
    const double started = adit_now();

    if (mlp->validation_rows == 0)
        return adit_fail(
            error, ADIT_ERROR_DATA,
            _("A search compares networks on validation rows, and this table is too short to spare "
              "any. Raise the validation share, or give the hidden layers."));
    mlp->search = adit_search_shapes(run, examples, mlp->classifier.classes->len, plan, error);
    if (!mlp->search)
        return FALSE;

    const AditCandidate *winner = mlp->search->ranking->pdata[0];
    if (isnan(winner->fitness))
        return fail_as_diverged(run, _("Every network of the search failed. One of them"),
                                winner->epochs, error);
    *shape = winner->shape;
    if (run->report) {
        g_autofree char *hidden = adit_shape_print(shape);
        adit_job_set(run->job, "hidden", hidden, NULL);
    }
    if (plan->can_finish &&
        adit_peers_total(run->loop->peers,
                         (size_t)adit_monitor_take_finish(adit_team_get_monitor(run->loop->team)),
                         NULL) > 0)
        adit_job_set_number(run->job, "time-budget", ceil(adit_now() - started));
    return TRUE;
}

static gboolean train(AditMlp *mlp, const AditRun *run, const AditExamples *examples,
                      const AditPlan *plan, AditShape *shape, GError **error)
{
    if (!adit_job_is(run->job, "search", "none") && !search(mlp, run, examples, plan, shape, error))
        return FALSE;
    mlp->training = adit_train(run->loop, examples, plan, shape, error);
    if (!mlp->training)
        return FALSE;

    const size_t epochs = mlp->training->epochs->len;
    if (mlp->training->ending == ADIT_ENDED_EARLY)
        adit_job_set_number(run->job, adit_job_is_set(run->job, "epochs") ? "epochs" : "max-epochs",
                            (double)epochs);
    return mlp->training->ending != ADIT_ENDED_DIVERGED ||
           fail_as_diverged(run, _("The network"), epochs + 1, error);
}

void *adit_mlp_fit(const AditRun *run, GError **error)
{
    AditMonitor *monitor = adit_team_get_monitor(run->loop->team);
    g_autoptr(AditMlp) mlp = g_new0(AditMlp, 1);
    AditClassifier *classifier = &mlp->classifier;
    AditShape shape = adit_search_get_largest(run->job);

    adit_mlp_fill_in(run->job, run->loop->row_count);
    if (adit_job_is(run->job, "search", "none"))
        adit_mlp_read_shape(run->job, &shape, NULL);
    mlp->factors = adit_examples_fit_scaling(classifier, run, error);

    /* A test file that does not suit is refused before a long wait. */
    g_autoptr(AditReader) tester =
        mlp->factors && run->test ? adit_reader_new(classifier->coding, run->test, error) : NULL;
    g_autoptr(AditExamples) examples =
        mlp->factors && (tester || !run->test) ? adit_examples_new(classifier, run, error) : NULL;
    if (!examples)
        return NULL;

    const AditPlan plan = make_plan(classifier, run);
    if (!check_size(run, examples, &plan, &shape, error) ||
        !adit_examples_pack(examples, classifier->coding, mlp->factors, run, error))
        return NULL;
    mlp->validation_rows = examples->count - examples->training_count;

    adit_monitor_allow_finish(monitor, plan.can_finish);
    const gboolean is_trained = train(mlp, run, examples, &plan, &shape, error);
    adit_monitor_allow_finish(monitor, FALSE);
    if (!is_trained)
        return NULL;
    if (run->report)
        mlp->sample = adit_examples_sample(examples, classifier->classes->len, MOST_SAMPLED_ROWS,
                                           adit_random(plan.seed, SAMPLE_KEY));
    adit_mlp_equip(mlp);
    return g_steal_pointer(&mlp);
}
