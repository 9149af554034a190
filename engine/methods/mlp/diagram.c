/* The diagram of a network: its most important inputs, its strongest units, and the weights
 * between them. */
#include "engine/base/error.h"
#include "engine/data/order.h"
#include "engine/methods/mlp/mlp.h"

#include <math.h>

enum { MOST_NODES = 13 /* of which one stands for all that are left out */ };

typedef struct {
    size_t count;
    size_t shown[MOST_NODES];
    AditMatrixSide side;
} Nodes;

/* Takes `strengths`, and keeps the strongest in their own order. */
static Nodes choose_nodes(double *strengths, size_t count, const char *label)
{
    g_autofree size_t *order = adit_rank_numbers(strengths, count);
    g_autofree gboolean *is_shown = g_new0(gboolean, count);
    const size_t shown = count > MOST_NODES ? MOST_NODES - 1 : count;
    Nodes nodes = {.side = {g_ptr_array_new_with_free_func(g_free), g_intern_string(label), TRUE,
                            count - shown}};

    for (size_t i = 0; i < shown; i++)
        is_shown[order[i]] = TRUE;
    for (size_t i = 0; i < count; i++) {
        if (is_shown[i])
            nodes.shown[nodes.count++] = i;
    }
    g_free(strengths);
    return nodes;
}

static Nodes choose_inputs(const AditCoding *coding, const double *importances)
{
    double *strengths = g_new(double, coding->count);

    for (size_t j = 0; j < coding->count; j++)
        strengths[j] = importances[coding->variables[j].input];

    const Nodes nodes = choose_nodes(strengths, coding->count, _("Input"));
    for (size_t i = 0; i < nodes.count; i++)
        g_ptr_array_add(nodes.side.names, g_strdup(coding->variables[nodes.shown[i]].name));
    return nodes;
}

/* A hidden unit is as strong as the weights that leave it, and an output as its class is common. */
static Nodes choose_units(const AditMlp *mlp, size_t l)
{
    const AditNetwork *network = &mlp->training->network;
    const AditLayer *layer = &network->layers[l];
    const AditLayer *next = l + 1 < network->layer_count ? layer + 1 : NULL;
    const GPtrArray *classes = mlp->classifier.classes;
    g_autofree char *label = next ? g_strdup_printf(_("Hidden %zu"), l + 1) : g_strdup(_("Output"));
    double *strengths = g_new0(double, layer->units);

    for (size_t unit = 0; unit < layer->units; unit++) {
        strengths[unit] = next ? 0 : mlp->sample->class_shares[unit];
        for (size_t later = 0; next && later < next->units; later++)
            strengths[unit] += fabs(
                (double)mlp->training->parameters[next->weights + later * next->stride + unit]);
    }

    const Nodes nodes = choose_nodes(strengths, layer->units, label);
    for (size_t i = 0; i < nodes.count; i++)
        g_ptr_array_add(
            nodes.side.names,
            next ? g_strdup_printf(_("Unit %zu"), nodes.shown[i] + 1)
                 : g_strdup(classes->pdata[classes->len - layer->units + nodes.shown[i]]));
    return nodes;
}

AditFigure *adit_mlp_draw(const AditMlp *mlp, const double *importances)
{
    const AditNetwork *network = &mlp->training->network;
    AditFigure *figure = adit_figure_new_diagram("network", _("The network"));
    Nodes from = choose_inputs(mlp->classifier.coding, importances);
    size_t left_out = from.side.left_out;

    for (size_t l = 0; l < network->layer_count; l++) {
        const AditLayer *layer = &network->layers[l];
        const Nodes to = choose_units(mlp, l);
        AditMatrix links = {to.side, from.side, g_new(double, to.count *from.count), DBL_MIN,
                            _("Weight")};

        for (size_t n = 0; n < to.count * from.count; n++) {
            links.values[n] =
                mlp->training
                    ->parameters[layer->weights + to.shown[n / from.count] * layer->stride +
                                 from.shown[n % from.count]];
            links.limit = fmax(links.limit, fabs(links.values[n]));
        }
        g_ptr_array_ref(to.side.names);
        g_array_append_val(figure->links, links);
        left_out += to.side.left_out;
        from = to;
    }
    g_ptr_array_unref(from.side.names);
    figure->subtitle = g_strdup(
        left_out > 0 ? _("Its strongest units. Red weights are above 0, and blue ones below")
                     : _("Red weights are above 0, and blue ones below"));
    return figure;
}
