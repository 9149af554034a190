/* A discriminant model as the tables of a saved model, and back. */
#include "engine/base/error.h"
#include "engine/methods/discriminant/discriminant.h"
#include "engine/report/saved-model.h"

/* One class after another: the lines of its factor, then its scales if it has any. */
static size_t count_lines(const AditMetric *metric)
{
    return metric->rank + (metric->rank < metric->size ? 1 : 0);
}

static AditTable *stack_factors(const AditDiscriminant *model)
{
    const guint size = (guint)model->classifier.coding->count;
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, size * sizeof(double));

    for (guint group = 0; group < model->metrics->len; group++) {
        const AditMetric *metric = model->metrics->pdata[group];
        g_array_append_vals(lines, metric->factor, (guint)metric->rank);
        g_array_append_vals(lines, metric->scales, (guint)(count_lines(metric) - metric->rank));
    }
    return adit_matrix_to_table((const double *)lines->data, lines->len, size);
}

void adit_discriminant_save(const AditDiscriminant *model, AditReport *report)
{
    const GPtrArray *classes = model->classifier.classes;
    const size_t size = model->classifier.coding->count;
    AditDraft *draft = adit_draft_new();

    for (guint group = 0; group < classes->len; group++) {
        const AditMetric *metric = model->is_quadratic ? model->metrics->pdata[group] : NULL;
        adit_draft_text(draft, "class", NULL, classes->pdata[group]);
        adit_draft_number(draft, "prior", NULL, model->classifier.priors[group]);
        if (metric) {
            adit_draft_number(draft, "log_determinant", NULL, metric->log_determinant);
            adit_draft_number(draft, "rank", NULL, (double)metric->rank);
        } else {
            adit_draft_number(draft, "constant", NULL, model->constants[group]);
        }
        adit_draft_end_row(draft);
    }
    adit_classifier_save(&model->classifier, adit_draft_to_table(draft), report);
    if (model->is_quadratic) {
        adit_report_add_model_table(report, "means", N_("Class means"),
                                    adit_matrix_to_table(model->means, classes->len, size));
        adit_report_add_model_table(report, "factors", N_("Factors"), stack_factors(model));
    } else {
        adit_report_add_model_table(report, "weights", N_("Weights"),
                                    adit_matrix_to_table(model->weights, classes->len, size));
    }
}

static double *dup_numbers(const AditSavedModel *saved, const char *name, size_t classes,
                           GError **error)
{
    return g_memdup2(adit_saved_model_get_numbers(saved, "classes", name, classes, error),
                     classes * sizeof(double));
}

static gboolean load_metrics(AditDiscriminant *model, const AditSavedModel *saved, GError **error)
{
    const size_t classes = model->classifier.classes->len;
    const size_t size = model->classifier.coding->count;
    g_autofree double *ranks = dup_numbers(saved, "rank", classes, error);
    g_autofree double *determinants = dup_numbers(saved, "log_determinant", classes, error);
    size_t lines = 0;

    if (!ranks || !determinants)
        return FALSE;
    model->metrics = g_ptr_array_new_with_free_func((GDestroyNotify)adit_metric_free);
    for (size_t group = 0; group < classes; group++) {
        if (ranks[group] < 1 || ranks[group] > (double)size)
            return adit_saved_model_reject("classes", error);

        AditMetric metric = {size, (size_t)ranks[group], .log_determinant = determinants[group]};
        g_ptr_array_add(model->metrics, g_memdup2(&metric, sizeof metric));
        lines += count_lines(&metric);
    }

    g_autofree double *factors = adit_saved_model_dup_matrix(saved, "factors", lines, size, error);
    const double *line = factors;
    for (size_t group = 0; factors && group < classes; group++) {
        AditMetric *metric = model->metrics->pdata[group];
        metric->factor = g_memdup2(line, metric->rank * size * sizeof(double));
        if (metric->rank < size)
            metric->scales = g_memdup2(line + metric->rank * size, size * sizeof(double));
        line += count_lines(metric) * size;
    }
    model->means = adit_saved_model_dup_matrix(saved, "means", classes, size, error);
    return factors && model->means;
}

AditDiscriminant *adit_discriminant_load(const AditSavedModel *saved, gboolean is_quadratic,
                                         GError **error)
{
    g_autoptr(AditDiscriminant) model = g_new0(AditDiscriminant, 1);

    if (!adit_classifier_load(&model->classifier, saved, error))
        return NULL;

    const size_t classes = model->classifier.classes->len;
    model->is_quadratic = is_quadratic;
    model->classifier.priors = dup_numbers(saved, "prior", classes, error);
    for (size_t group = 0; group < classes; group++) {
        if (!model->classifier.priors || model->classifier.priors[group] <= 0) {
            adit_saved_model_reject("classes", error);
            return NULL;
        }
    }
    if (!is_quadratic) {
        model->constants = dup_numbers(saved, "constant", classes, error);
        model->weights = adit_saved_model_dup_matrix(saved, "weights", classes,
                                                     model->classifier.coding->count, error);
    }
    if (is_quadratic ? !load_metrics(model, saved, error) : !model->constants || !model->weights)
        return NULL;
    adit_discriminant_equip(model, FALSE);
    return g_steal_pointer(&model);
}
