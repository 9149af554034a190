/* A network as the tables of a saved model, and back. Its weights are one column: layer after
 * layer and unit after unit, each unit's bias and then its weights. */
#include "engine/base/error.h"
#include "engine/methods/mlp/mlp.h"
#include "engine/report/draft.h"
#include "engine/report/saved-model.h"

#include <math.h>

/* Copies one way or the other: `loaded` is NULL to save, and `saved` to load. */
static void copy_weights(const AditTraining *training, const double *loaded, double *saved)
{
    const AditNetwork *network = &training->network;
    size_t place = 0;

    for (const AditLayer *layer = network->layers; layer <= adit_network_get_last(network);
         layer++) {
        for (size_t n = 0; n < layer->units * (layer->inputs + 1); n++, place++) {
            const size_t unit = n / (layer->inputs + 1);
            const size_t j = n % (layer->inputs + 1);
            float *parameter =
                training->parameters +
                (j == 0 ? layer->biases + unit : layer->weights + unit * layer->stride + j - 1);

            if (loaded)
                *parameter = (float)CLAMP(loaded[place], -ADIT_PACKED_LIMIT, ADIT_PACKED_LIMIT);
            else
                saved[place] = *parameter;
        }
    }
}

/* Takes `numbers`. */
static void add_numbers(AditReport *report, const char *id, const char *title, const char *name,
                        double *numbers, size_t count)
{
    GPtrArray *columns = adit_columns_new();

    g_ptr_array_add(columns, adit_column_new_numeric(name, numbers, count));
    adit_report_add_model_table(report, id, title, adit_table_new(columns));
}

void adit_mlp_save(const AditMlp *mlp, AditReport *report)
{
    const AditNetwork *network = &mlp->training->network;
    const GPtrArray *classes = mlp->classifier.classes;
    const size_t inputs = mlp->classifier.coding->count;
    AditDraft *draft = adit_draft_new();
    double *units = g_new(double, network->layer_count);
    size_t count = 0;

    for (guint group = 0; group < classes->len; group++) {
        adit_draft_text(draft, "class", NULL, classes->pdata[group]);
        adit_draft_end_row(draft);
    }
    adit_classifier_save(&mlp->classifier, adit_draft_to_table(draft), report);
    json_object_set_string_member(report->model, "activation",
                                  adit_activations[network->activation].key);
    json_object_set_string_member(report->model, "loss", adit_losses[network->loss].key);
    for (size_t l = 0; l < network->layer_count; l++) {
        units[l] = (double)network->layers[l].units;
        count += network->layers[l].units * (network->layers[l].inputs + 1);
    }

    double *weights = g_new(double, count);
    copy_weights(mlp->training, NULL, weights);
    add_numbers(report, "scaling", N_("Scaling"), "factor",
                g_memdup2(mlp->factors, inputs * sizeof(double)), inputs);
    add_numbers(report, "layers", N_("Layers"), "units", units, network->layer_count);
    add_numbers(report, "weights", N_("Weights"), "weight", weights, count);
}

/* Its place among the choices, or -1. */
static int load_choice(const AditSavedModel *saved, const char *key, const AditChoice *choices,
                       GError **error)
{
    const char *text = adit_saved_model_get_text(saved, key, error);
    const int place =
        text ? adit_parameter_find_choice(&(AditParameter){.choices = choices}, text) : -1;

    if (text && place < 0)
        adit_saved_model_reject(key, error);
    return place;
}

static gboolean load_shape(const AditSavedModel *saved, size_t outputs, AditShape *shape,
                           GError **error)
{
    const AditTable *table = adit_saved_model_get_table(saved, "layers", error);
    const size_t count = table ? adit_table_get_rows(table) : 0;
    const double *units = adit_saved_model_get_numbers(saved, "layers", "units", count, error);

    if (!units)
        return FALSE;
    if (count == 0 || count > ADIT_MOST_HIDDEN_LAYERS + 1 || units[count - 1] != (double)outputs)
        return adit_saved_model_reject("layers", error);
    for (; shape->count < count - 1; units++) {
        if (*units < 1 || *units > ADIT_MOST_UNITS || *units != floor(*units))
            return adit_saved_model_reject("layers", error);
        shape->units[shape->count++] = (size_t)*units;
    }
    return TRUE;
}

void *adit_mlp_load(const AditSavedModel *saved, GError **error)
{
    g_autoptr(AditMlp) mlp = g_new0(AditMlp, 1);
    AditTraining *training = mlp->training = g_new0(AditTraining, 1);

    if (!adit_classifier_load(&mlp->classifier, saved, error))
        return NULL;

    const int activation = load_choice(saved, "activation", adit_activations, error);
    const int loss = load_choice(saved, "loss", adit_losses, error);
    const AditFrame frame = {mlp->classifier.coding->count,
                             adit_count_outputs(mlp->classifier.classes->len),
                             (AditActivation)activation, (AditLoss)loss};
    if (activation < 0 || loss < 0 || !load_shape(saved, frame.outputs, &training->shape, error))
        return NULL;

    const double count =
        fmin(adit_shape_count_weights(&training->shape, &frame, FALSE), G_MAXUINT32);
    const double *factors =
        adit_saved_model_get_numbers(saved, "scaling", "factor", frame.inputs, error);
    const double *weights =
        adit_saved_model_get_numbers(saved, "weights", "weight", (size_t)count, error);
    if (!factors || !weights)
        return NULL;
    adit_network_init(&training->network, &frame, &training->shape);
    training->parameters = adit_allocate(training->network.size, sizeof(float), error);
    if (!training->parameters)
        return NULL;
    copy_weights(training, weights, NULL);
    mlp->factors = g_memdup2(factors, frame.inputs * sizeof(double));
    adit_mlp_equip(mlp);
    return g_steal_pointer(&mlp);
}
