/* The neural network: its declaration. */
#include "engine/methods/mlp/mlp.h"

#include "engine/base/error.h"
#include "engine/methods/classifier/decision.h"

#include <math.h>

enum { MOST_EPOCHS = 1000000, SMALLEST_BATCH = 16, LARGEST_BATCH = 512, WANTED_STEPS = 128 };

const AditChoice adit_activations[] = {
    {"logistic", N_("Logistic")}, {"tanh", N_("Tanh")}, {"relu", N_("ReLU")}, {0}};
const AditChoice adit_losses[] = {
    {"entropy", N_("Cross-entropy")}, {"squared", N_("Squared error")}, {0}};

static const AditParameter parameters[] = {
    {.key = "hidden",
     .type = ADIT_PARAMETER_NUMBERS,
     .fallback = "128,128",
     .label = N_("Hidden layers"),
     .help = N_("The units in each hidden layer, between commas; or 0 for no hidden layer.")},
    {.key = "search",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "none",
     .choices = (const AditChoice[]){{"none", N_("None")},
                                     {"genetic", N_("Genetic")},
                                     {"growing", N_("Growing layer")},
                                     {0}},
     .label = N_("Search"),
     .help = N_("Let Adit find the hidden layers: by breeding networks of many shapes, or by "
                "growing one layer until that stops helping.")},
    {.key = "epochs",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = MOST_EPOCHS,
     .label = N_("Epochs"),
     .help = N_("How many times to go through the training rows; automatically until the loss "
                "stops falling.")},
    {.key = "activation",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "relu",
     .choices = adit_activations,
     .label = N_("Activation"),
     .help = N_("What a hidden unit makes of the weighted sum of its inputs.")},
    {.key = "class-weights",
     .type = ADIT_PARAMETER_CLASS_VALUES,
     .fallback = "none",
     .choices = (const AditChoice[]){{"none", N_("None")}, {"balanced", N_("Balanced")}, {0}},
     .label = N_("Class weights"),
     .help = N_("How much a row of each class counts in the loss: all the same, so that every "
                "class counts the same, or as typed in."),
     .is_rare = TRUE},
    {.key = "loss",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "entropy",
     .choices = adit_losses,
     .label = N_("Loss"),
     .help = N_("What training lowers: the cross-entropy of a softmax, or the squared error of "
                "logistic outputs."),
     .is_rare = TRUE},
    {.key = "optimizer",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "adam",
     .choices = (const AditChoice[]){{"adam", N_("Adam")}, {"momentum", N_("Momentum")}, {0}},
     .label = N_("Optimizer"),
     .help = N_("Adam gives each weight a step of its own size. Momentum is plain gradient descent "
                "that keeps a share of its last step."),
     .is_rare = TRUE},
    {.key = "rate",
     .type = ADIT_PARAMETER_REAL,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1e-9,
     .maximum = 1e6,
     .label = N_("Learning rate"),
     .help = N_("The size of a step; automatically one that suits the optimizer."),
     .is_rare = TRUE},
    {.key = "warm-up",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "0",
     .maximum = G_MAXINT32,
     .label = N_("Warm-up"),
     .help = N_("The steps over which the rate rises from 0, so that the first ones do not drive "
                "logistic units to where they cannot learn."),
     .is_rare = TRUE},
    {.key = "momentum",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.9",
     .maximum = 0.9999,
     .label = N_("Momentum"),
     .help = N_("The share of the last step that carries over to the next."),
     .is_rare = TRUE},
    {.key = "batch",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .maximum = G_MAXINT32,
     .label = N_("Batch"),
     .help =
         N_("The rows in one step, or 0 for all of them; automatically more in a longer table."),
     .is_rare = TRUE},
    {.key = "decay",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.0003",
     .maximum = 100,
     .label = N_("Weight decay"),
     .help = N_("How strongly the weights are pulled towards 0, which makes the network smoother."),
     .is_rare = TRUE},
    {.key = "validation",
     .type = ADIT_PARAMETER_REAL,
     .fallback = ADIT_AUTOMATIC,
     .maximum = 0.9,
     .label = N_("Validation"),
     .help = N_("The share of each class that is kept from training, to choose the best epoch and "
                "shape; automatically 0.1, or 0 with neither patience nor a search."),
     .is_rare = TRUE},
    {.key = "patience",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "20",
     .maximum = MOST_EPOCHS,
     .label = N_("Patience"),
     .help = N_("Stop after this many epochs without a gain, and halve the rate after each quarter "
                "of them. With 0, do neither."),
     .is_rare = TRUE},
    {.key = "acceptable-loss",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0",
     .maximum = 100,
     .label = N_("Target loss"),
     .help = N_("Stop once the mean loss on the training rows is below this."),
     .is_rare = TRUE},
    {.key = "max-epochs",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "500",
     .minimum = 1,
     .maximum = MOST_EPOCHS,
     .label = N_("Most epochs"),
     .help = N_("Stop after this many epochs in any case."),
     .is_rare = TRUE},
    {.key = "init",
     .type = ADIT_PARAMETER_CHOICE,
     .fallback = "scaled",
     .choices = (const AditChoice[]){{"scaled", N_("Scaled")}, {"narrow", N_("Within ±2/z")}, {0}},
     .label = N_("First weights"),
     .help = N_("Random weights that suit the activation, or those of the paper: within ±2/z for a "
                "unit with z inputs."),
     .is_rare = TRUE},
    {.key = "population",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "12",
     .minimum = 2,
     .maximum = 1000,
     .label = N_("Population"),
     .help = N_("The networks in each generation of the genetic search."),
     .is_rare = TRUE},
    {.key = "generations",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "6",
     .minimum = 1,
     .maximum = 1000,
     .label = N_("Generations"),
     .help = N_("How many generations the genetic search breeds, the first included."),
     .is_rare = TRUE},
    {.key = "max-layers",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "3",
     .minimum = 1,
     .maximum = ADIT_MOST_HIDDEN_LAYERS,
     .label = N_("Most layers"),
     .help = N_("The most hidden layers that the genetic search tries."),
     .is_rare = TRUE},
    {.key = "max-units",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = "256",
     .minimum = 1,
     .maximum = ADIT_MOST_UNITS,
     .label = N_("Most units"),
     .help = N_("The most units in a layer that a search tries."),
     .is_rare = TRUE},
    {.key = "size-cost",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0.005",
     .maximum = 1,
     .label = N_("Size cost"),
     .help = N_("A search prefers a network with ten times the weights only if its error rate is "
                "lower by more than this."),
     .is_rare = TRUE},
    {.key = "time-budget",
     .type = ADIT_PARAMETER_REAL,
     .fallback = "0",
     .maximum = 1e7,
     .label = N_("Time budget"),
     .help = N_("End a search after this many seconds, or with 0 at no set time. Its result then "
                "depends on the speed of the machine."),
     .is_rare = TRUE},
    {0},
};

static const AditPreset presets[] = {
    {"paper", N_("The paper's"),
     N_("One layer of 136 logistic units and a step with momentum in each epoch, until the squared "
        "error is acceptable; tested on 30% of the rows."),
     (const AditSetting[]){{"hidden", "136"},
                           {"activation", "logistic"},
                           {"loss", "squared"},
                           {"optimizer", "momentum"},
                           {"rate", "0.5"},
                           {"warm-up", "300"},
                           {"momentum", "0.9"},
                           {"batch", "0"},
                           {"decay", "0"},
                           {"init", "narrow"},
                           {"patience", "0"},
                           {"acceptable-loss", "0.01"},
                           {"max-epochs", "2000"},
                           {"evaluation", "holdout"},
                           {"holdout", "0.3"},
                           {0}}},
    {0},
};

static const AditExample examples[] = {
    {N_("Train a network, test it on 30% of the rows, and save the model, tables and figures:"),
     "wine.tsv --target class --holdout 0.3 --out wine-network"},
    {N_("Let a genetic search find the hidden layers, within a minute:"),
     "pima.tsv --target diabetes --missing mean --search genetic --time-budget 60"},
    {N_("One layer of 32 tanh units, for 50 epochs:"),
     "iris.tsv --target Species --hidden 32 --activation tanh --epochs 50"},
    {0},
};

static gboolean is_among(const char *key, const char *const *keys)
{
    return g_strv_contains(keys, key);
}

static const char *explain_unused(const AditJob *job, const char *key)
{
    const gboolean searches = !adit_job_is(job, "search", "none");

    if (searches && g_str_equal(key, "hidden"))
        return _("The search finds them.");
    if (!searches && is_among(key, (const char *[]){"max-units", "size-cost", "time-budget", NULL}))
        return _("There is no search.");
    if (!adit_job_is(job, "search", "genetic") &&
        is_among(key, (const char *[]){"population", "generations", "max-layers", NULL}))
        return _("There is no genetic search.");
    /* Patience also decides whether there are validation rows, unless something else does. */
    if (adit_job_is_set(job, "epochs") &&
        (is_among(key, (const char *[]){"acceptable-loss", "max-epochs", NULL}) ||
         (g_str_equal(key, "patience") && (searches || adit_job_is_set(job, "validation")))))
        return _("The number of epochs is given.");
    return NULL;
}

gboolean adit_mlp_read_shape(const AditJob *job, AditShape *shape, GError **error)
{
    g_autoptr(GArray) list = adit_list_parse(adit_job_get_text(job, "hidden"), FALSE, NULL);

    shape->count = 0;
    if (list->len > ADIT_MOST_HIDDEN_LAYERS)
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("There are %u hidden layers, and the limit is %d."), list->len,
                         ADIT_MOST_HIDDEN_LAYERS);
    for (guint l = 0; l < list->len; l++) {
        const double units = g_array_index(list, AditListed, l).number;

        if (units != floor(units) || units > ADIT_MOST_UNITS || (units == 0 && list->len > 1))
            return adit_fail(
                error, ADIT_ERROR_USAGE,
                _("A hidden layer has a whole number of units, from 1 to %s, and not %s."),
                adit_format_count(ADIT_MOST_UNITS, ADIT_TEXT),
                adit_format_number(units, ADIT_DIGITS_SHOWN, ADIT_TEXT));
        if (units > 0)
            shape->units[shape->count++] = (size_t)units;
    }
    return TRUE;
}

static gboolean check(const AditJob *job, GError **error)
{
    if (!adit_job_is(job, "search", "none") && adit_job_is_set(job, "validation") &&
        adit_job_get_number(job, "validation") == 0)
        return adit_fail(
            error, ADIT_ERROR_USAGE,
            _("A search compares networks on the validation rows. Give those a share above 0."));
    return adit_mlp_read_shape(job, &(AditShape){0}, error) && adit_class_weights_check(job, error);
}

static double suggest(const AditJob *job, const char *key, size_t rows)
{
    if (g_str_equal(key, "rate"))
        return adit_job_is(job, "optimizer", "adam") ? 0.003 : 0.05;
    if (g_str_equal(key, "batch"))
        return CLAMP(exp2(floor(log2((double)rows / WANTED_STEPS))), SMALLEST_BATCH, LARGEST_BATCH);
    if (g_str_equal(key, "validation"))
        return adit_job_get_size(job, "patience") > 0 || !adit_job_is(job, "search", "none") ? 0.1
                                                                                             : 0;
    return NAN;
}

void adit_mlp_fill_in(AditJob *job, size_t rows)
{
    for (const char *const *key = (const char *[]){"rate", "batch", "validation", NULL}; *key;
         key++) {
        if (!adit_job_is_set(job, *key))
            adit_job_set_number(job, *key, suggest(job, *key, rows));
    }
}

void adit_mlp_free(AditMlp *mlp)
{
    adit_classifier_clear(&mlp->classifier);
    g_free(mlp->factors);
    g_clear_pointer(&mlp->training, adit_training_free);
    g_clear_pointer(&mlp->search, adit_shape_search_free);
    g_clear_pointer(&mlp->sample, adit_examples_free);
    g_free(mlp);
}

const AditMethod adit_mlp_method = {
    .id = "mlp",
    .label = N_("Neural network"),
    .help = N_("Train a multilayer perceptron to tell the classes apart, and show which inputs it "
               "relies on."),
    .guides = adit_mlp_guides,
    .learns = TRUE,
    .device_kernels = "network.cl",
    .classifies = TRUE,
    .categories = ADIT_CATEGORIES_IF_FEW,
    .parameters = parameters,
    .presets = presets,
    .examples = examples,
    .check = check,
    .explain_unused = explain_unused,
    .suggest = suggest,
    .fit = adit_mlp_fit,
    .score = adit_classifier_evaluate,
    .report = adit_mlp_report,
    .load = adit_mlp_load,
    .apply = adit_classifier_apply,
    .free_model = (GDestroyNotify)adit_mlp_free,
};
