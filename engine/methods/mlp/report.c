/* What a report says of a network, its training and the search for its shape. */
#include "engine/base/error.h"
#include "engine/methods/mlp/charts.h"
#include "engine/methods/mlp/mlp.h"
#include "engine/report/draft.h"

#include <math.h>

enum { MOST_PRINTED_SHAPES = 100 };

/* A network above these shares of a guess's loss and error rate has learned next to nothing. */
#define GUESSING_LOSS 0.99
#define GUESSING_ERROR 0.8

static char *make_title(const AditNetwork *network)
{
    GString *sizes = g_string_new(NULL);

    g_string_printf(sizes, "%zu", network->layers[0].inputs);
    for (size_t l = 0; l < network->layer_count; l++)
        g_string_append_printf(sizes, "-%zu", network->layers[l].units);

    g_autofree char *text = g_string_free(sizes, FALSE);
    return g_strdup_printf(_("Network %s"), text);
}

/* A guess gives the classes' shares, whatever the inputs. */
static gboolean is_guessing(const AditMlp *mlp)
{
    const AditEpoch *kept = adit_training_get_kept(mlp->training);
    const size_t classes = mlp->classifier.classes->len;
    double loss = 0;
    double error = 1;

    for (size_t group = 0; group < classes; group++) {
        const double share = mlp->sample->class_shares[group];

        loss += mlp->training->network.loss == ADIT_LOSS_ENTROPY
                    ? -share * log(share)
                    : share * (1 - share) / (classes == 2 ? 4 : 2);
        error = fmin(error, 1 - share);
    }
    return fmin(kept->loss, kept->validation_loss) > GUESSING_LOSS * loss &&
           fmin(kept->error, kept->validation_error) > GUESSING_ERROR * error;
}

static void warn(const AditMlp *mlp, const AditRun *run)
{
    const AditTraining *training = mlp->training;
    const char *epochs = adit_format_count(training->epochs->len, ADIT_TEXT);
    AditReport *report = run->report;

    if (training->ending == ADIT_ENDED_EARLY)
        adit_report_warn(
            report, _("Training was stopped in epoch %s, and the best weights so far are kept."),
            epochs);
    if (is_guessing(mlp))
        adit_report_warn(report,
                         _("The network does no better than a guess from the sizes of the classes. "
                           "Try a lower learning rate, more epochs or other inputs."));
    else if (training->ending == ADIT_ENDED_AT_LIMIT && !adit_job_is_set(run->job, "epochs"))
        adit_report_warn(
            report,
            _("Training has reached the limit of %s epochs. The network may gain from more."),
            epochs);
    if (mlp->validation_rows == 0 && adit_job_get_number(run->job, "validation") > 0)
        adit_report_warn(report, _("The table is too short to spare rows for validation, so all "
                                   "are used for training."));
    if (mlp->search && mlp->search->is_cut_short)
        adit_report_warn(
            report, _("The search was ended early, so its result depends on how far it had come."));
}

static void add_summary(const AditMlp *mlp, AditReport *report)
{
    const AditTraining *training = mlp->training;
    const AditNetwork *network = &training->network;
    const AditEpoch *kept = adit_training_get_kept(training);
    const AditFrame frame = {network->layers[0].inputs, adit_network_get_last(network)->units};
    const double weights = adit_shape_count_weights(&training->shape, &frame, FALSE);
    const double mcups = weights * training->rows_seen / fmax(training->seconds, 1e-6) / 1e6;

    if (mlp->validation_rows > 0) {
        adit_report_add_number(report, "validation_error_rate", N_("Validation error"),
                               kept->validation_error);
        adit_report_add_number(report, "validation_loss", NULL, kept->validation_loss);
    }
    adit_report_add_number(report, "loss", NULL, kept->loss);
    adit_report_add_number(report, "epochs", N_("Epochs"), training->epochs->len);
    adit_report_add_number(report, "kept_epoch", N_("Epoch kept"), (double)training->kept);
    adit_report_add_number(report, "weights", N_("Weights"), weights);
    adit_report_add_number(report, "mcups", N_("MCUPS"), mcups < 1000 ? mcups : rint(mcups));
    if (mlp->search)
        adit_report_add_number(report, "shapes_tried", N_("Shapes tried"),
                               mlp->search->ranking->len);
    adit_report_add_number(report, "classes", NULL, mlp->classifier.classes->len);
    adit_report_add_number(report, "rows_validation", NULL, (double)mlp->validation_rows);
}

static void add_epochs(const AditMlp *mlp, AditReport *report)
{
    const GArray *epochs = mlp->training->epochs;
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < epochs->len; i++) {
        const AditEpoch *epoch = &g_array_index(epochs, AditEpoch, i);

        adit_draft_number(draft, "epoch", _("Epoch"), i + 1);
        adit_draft_number(draft, "loss", _("Training loss"), epoch->loss);
        adit_draft_number(draft, "error_rate", _("Training error"), epoch->error);
        if (mlp->validation_rows > 0) {
            adit_draft_number(draft, "validation_loss", _("Validation loss"),
                              epoch->validation_loss);
            adit_draft_number(draft, "validation_error_rate", _("Validation error"),
                              epoch->validation_error);
        }
        adit_draft_number(draft, "rate", _("Learning rate"), epoch->rate);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "epochs", N_("Epochs"), ADIT_TABLE_EXTRA);
}

static void add_candidates(const AditShapeSearch *search, AditReport *report)
{
    static const AditChoice endings[] = {
        [ADIT_ENDED_AT_LIMIT] = {"limit", N_("Last epoch")},
        [ADIT_ENDED_LEVEL] = {"level", N_("No more gain")},
        [ADIT_ENDED_ACCEPTABLE] = {"acceptable", N_("Acceptable loss")},
        [ADIT_ENDED_EARLY] = {"stopped", N_("Stopped")},
        [ADIT_ENDED_DIVERGED] = {"diverged", N_("Diverged")},
    };
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < search->ranking->len; i++) {
        const AditCandidate *candidate = search->ranking->pdata[i];
        g_autofree char *shape = adit_shape_print(&candidate->shape);
        g_autofree char *shown = g_strdelimit(g_strdup(shape), ",", '-');

        adit_draft_number(draft, "rank", _("Rank"), i + 1);
        adit_draft_word(draft, "hidden", _("Hidden layers"), shape, shown);
        adit_draft_number(draft, "fitness", _("Fitness"), candidate->fitness);
        adit_draft_number(draft, "validation_error_rate", _("Validation error"), candidate->error);
        adit_draft_number(draft, "validation_loss", ADIT_FOR_SCRIPTS, candidate->loss);
        adit_draft_number(draft, "weights", _("Weights"), candidate->weights);
        adit_draft_number(draft, "generation",
                          search->is_genetic ? _("Generation") : ADIT_FOR_SCRIPTS,
                          (double)candidate->round);
        adit_draft_number(draft, "epochs", _("Epochs"), (double)candidate->epochs);
        adit_draft_word(draft, "ending", _("Ending"), endings[candidate->ending].key,
                        _(endings[candidate->ending].label));
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "candidates", N_("Shapes tried"),
                   search->ranking->len <= MOST_PRINTED_SHAPES ? ADIT_TABLE_MAIN
                                                               : ADIT_TABLE_DETAIL);
}

static void add_generations(const AditShapeSearch *search, AditReport *report)
{
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; search->is_genetic && i < search->rounds->len; i++) {
        const AditRound *round = &g_array_index(search->rounds, AditRound, i);
        g_autofree char *shape = adit_shape_print(&round->best->shape);
        g_autofree char *shown = g_strdelimit(g_strdup(shape), ",", '-');

        adit_draft_number(draft, "generation", _("Generation"), i + 1);
        adit_draft_word(draft, "hidden", _("Fittest so far"), shape, shown);
        adit_draft_number(draft, "best_fitness", _("Its fitness"), round->best->fitness);
        adit_draft_number(draft, "mean_fitness", _("Mean fitness"), round->mean);
        adit_draft_number(draft, "trained", _("New shapes"), (double)round->trained);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "generations", N_("Generations"), ADIT_TABLE_DETAIL);
}

gboolean adit_mlp_report(void *model, const AditRun *run, GError **error)
{
    const AditMlp *mlp = model;
    AditReport *report = run->report;
    g_autofree double *importances = adit_mlp_add_importance(mlp, run, error);

    if (!importances)
        return FALSE;
    g_free(report->title);
    report->title = make_title(&mlp->training->network);
    warn(mlp, run);
    add_summary(mlp, report);
    g_ptr_array_insert(report->figures, 0, adit_chart_learning(mlp->training, FALSE));
    g_ptr_array_insert(report->figures, 1, adit_chart_learning(mlp->training, TRUE));
    g_ptr_array_add(report->figures, adit_mlp_draw(mlp, importances));
    if (mlp->search) {
        add_candidates(mlp->search, report);
        add_generations(mlp->search, report);
        g_ptr_array_add(report->figures, adit_chart_fitness(mlp->search));
    }
    add_epochs(mlp, report);
    adit_mlp_save(mlp, report);
    return TRUE;
}
