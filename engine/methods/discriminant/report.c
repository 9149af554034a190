/* A discriminant model as a report: its functions, and the tables of its variables and classes. */
#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/methods/discriminant/discriminant.h"

#include <cblas.h>
#include <math.h>

enum { MOST_TABULATED_VARIABLES = 100 };

/* Beside this, an ordinary eigenvalue keeps only a few digits. */
#define GIANT_EIGENVALUE 1e11

/* As T⁻¹ = W⁻¹ − Σ r²vv' over the axes, each variable's partial lambda T⁻¹ⱼⱼ/W⁻¹ⱼⱼ needs no
 * further factorisation. */
static double *find_partial_lambdas(const AditDiscriminant *model, const AditAxes *axes,
                                    const double *inverse)
{
    const size_t size = model->positions->len;
    double *partials = g_new0(double, size);

    for (size_t j = 0; j < size; j++) {
        double explained = 0;
        for (size_t axis = 0; axis < axes->count; axis++)
            explained += pow(axes->coefficients[axis * size + j], 2) / inverse[j] /
                         (1 + 1 / axes->eigenvalues[axis]);
        partials[j] = fmax(1 - explained, 1 / (1 + (axes->count ? axes->eigenvalues[0] : 0)));
    }
    return partials;
}

static void put_lambdas(AditDraft *draft, gboolean for_scripts, const AditAxes *axes,
                        double partial)
{
    adit_draft_number(draft, for_scripts ? "wilks_lambda" : NULL, _("Wilks' Λ"),
                      exp(adit_axes_get_log_lambda(axes, 0) - log(partial)));
    adit_draft_number(draft, for_scripts ? "partial_lambda" : NULL, _("Partial Λ"), partial);
}

void adit_discriminant_draft_constant(const AditDiscriminant *model, AditDraft *draft)
{
    g_auto(AditLevels) names = {0};

    adit_levels_init(&names);
    for (size_t j = 0; j < model->classifier.coding->count; j++)
        adit_levels_add(&names, model->classifier.coding->variables[j].name);

    const char *word = adit_levels_add_unique(&names, N_("constant"));
    adit_draft_word(draft, "variable", _("Variable"), word, _(word));
}

/* People see each variable's test beside its coefficients. `partials` is NULL without tests. */
static void add_functions(const AditDiscriminant *model, const AditAxes *axes,
                          const double *partials, AditReport *report)
{
    const AditCoding *coding = model->classifier.coding;
    const GPtrArray *classes = model->classifier.classes;
    AditDraft *draft = adit_draft_new();

    /* The model is measured from the centre c; the functions add S⁻¹c to each class's weights. */
    g_autofree double *shift = g_new0(double, coding->count);
    for (size_t j = 0; j < coding->count; j++)
        shift[j] = coding->variables[j].mean;
    adit_metric_solve(model->pooled, shift, 1);

    for (size_t j = 0; j <= coding->count; j++) {
        const gboolean is_constant = j == coding->count;

        if (is_constant)
            adit_discriminant_draft_constant(model, draft);
        else
            adit_draft_text(draft, "variable", _("Variable"), coding->variables[j].name);
        for (guint group = 0; group < classes->len; group++) {
            const double *weights = model->weights + group * coding->count;
            double value = is_constant
                               ? model->constants[group] + log(model->classifier.priors[group])
                               : weights[j] + shift[j];
            for (size_t i = 0; is_constant && i < coding->count; i++)
                value -= (weights[i] + shift[i] / 2) * coding->variables[i].mean;
            adit_draft_number(draft, classes->pdata[group], NULL, value);
        }
        if (partials) {
            const double partial = is_constant ? NAN : partials[j];
            const AditTest test = adit_test_partial(model->scatter, partial, coding->count - 1);
            g_autofree char *label = g_strdup_printf(_("F(%.0f, %.0f)"), test.df1, test.df2);
            put_lambdas(draft, FALSE, axes, partial);
            adit_draft_number(draft, NULL, label, test.value);
            adit_draft_number(draft, NULL, _("p"), is_constant ? NAN : adit_test_get_p(test));
        }
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "functions",
                   model->classifier.costs ? N_("Discriminant functions, before costs")
                                           : N_("Discriminant functions"),
                   ADIT_TABLE_LEAD);
}

static void add_variables(const AditDiscriminant *model, const AditAxes *axes,
                          const double *partials, const double *inverse, AditReport *report)
{
    const AditScatter *scatter = model->scatter;
    const AditCoding *coding = model->classifier.coding;
    AditDraft *draft = adit_draft_new();

    for (size_t j = 0; j < coding->count; j++) {
        const size_t position = adit_discriminant_get_position(model, j);
        const double within = adit_scatter_get_within(scatter, ADIT_POOLED, position, position);
        const double between = adit_scatter_get_between(scatter, position, position);
        const AditTest alone = adit_test_partial(scatter, within / (within + between), 0);

        adit_draft_text(draft, "variable", _("Variable"), coding->variables[j].name);
        if (partials) {
            put_lambdas(draft, TRUE, axes, partials[j]);
            adit_test_draft(adit_test_partial(scatter, partials[j], coding->count - 1), draft);
            adit_draft_number(draft, "tolerance", _("Tolerance"),
                              1 / (inverse[j] * adit_scatter_get_variance(scatter, position)));
        }
        adit_draft_number(draft, "r_squared", _("R² alone"), between / (within + between));
        adit_draft_number(draft, "f_alone", _("F alone"), alone.value);
        adit_draft_number(draft, "p_alone", _("p alone"), adit_test_get_p(alone));
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "variables", N_("Tests of the variables"),
                   model->is_quadratic ? ADIT_TABLE_DETAIL : ADIT_TABLE_EXTRA);
}

static void add_classes(const AditDiscriminant *model, AditReport *report)
{
    const AditScatter *scatter = model->scatter;
    const AditCoding *coding = model->classifier.coding;
    AditDraft *classes = adit_draft_new();
    AditDraft *means = adit_draft_new();

    for (size_t group = 0; group < scatter->classes; group++) {
        const AditMetric *metric =
            model->is_quadratic ? model->metrics->pdata[group] : model->pooled;
        adit_draft_text(classes, "class", _("Class"), scatter->names->pdata[group]);
        adit_draft_number(classes, "rows", _("Rows"), scatter->counts[group]);
        adit_draft_number(classes, "proportion", _("Proportion"),
                          scatter->counts[group] / (double)scatter->rows);
        adit_draft_number(classes, "prior", _("Prior"), model->classifier.priors[group]);
        adit_draft_number(classes, "log_determinant", _("ln det covariance"),
                          metric->log_determinant);
        adit_draft_end_row(classes);
    }
    for (size_t j = 0; j < coding->count; j++) {
        const double mean = coding->variables[j].mean;
        adit_draft_text(means, "variable", _("Variable"), coding->variables[j].name);
        for (size_t group = 0; group < scatter->classes; group++)
            adit_draft_number(means, scatter->names->pdata[group], NULL,
                              scatter->class_means[group * scatter->variables +
                                                   adit_discriminant_get_position(model, j)]);
        adit_draft_number(means, "all", _("All rows"), mean);
        adit_draft_number(
            means, "pooled_sd", _("Pooled SD"),
            sqrt(adit_scatter_get_variance(scatter, adit_discriminant_get_position(model, j))));
        adit_draft_end_row(means);
    }
    adit_draft_add(classes, report, "classes", N_("Classes and priors"), ADIT_TABLE_MAIN);
    adit_draft_add(means, report, "means", N_("Class means"), ADIT_TABLE_DETAIL);
}

/* Each class's mean from that of class `to`, under the covariance of `to`, plus its determinant. */
static void measure_quadratic(const AditDiscriminant *model, size_t to, double *distances)
{
    const size_t classes = model->scatter->classes;
    const size_t size = model->positions->len;
    const AditMetric *metric = model->metrics->pdata[to];
    g_autofree double *gaps = g_new0(double, classes *size);

    for (size_t cell = 0; cell < classes * size; cell++)
        gaps[cell] = model->means[cell] - model->means[to * size + cell % size];

    g_autofree double *solved = g_memdup2(gaps, classes * size * sizeof(double));
    adit_metric_solve(metric, solved, classes);
    for (size_t from = 0; from < classes; from++)
        distances[from * classes + to] =
            metric->log_determinant +
            cblas_ddot((int)size, gaps + from * size, 1, solved + from * size, 1);
}

static void add_distances(const AditDiscriminant *model, AditReport *report)
{
    const AditScatter *scatter = model->scatter;
    const size_t classes = scatter->classes;
    const double size = model->positions->len;
    const double df = adit_scatter_get_df(scatter, ADIT_POOLED);
    g_autofree double *generalised =
        g_memdup2(model->distances, classes * classes * sizeof(double));
    AditDraft *pairs = adit_draft_new();

    for (size_t one = 0; one < classes; one++) {
        if (model->is_quadratic)
            measure_quadratic(model, one, generalised);
        for (size_t from = 0; from < classes; from++)
            generalised[from * classes + one] -= 2 * log(model->classifier.priors[one]);
        for (size_t other = one + 1; model->shrinkage == 0 && other < classes; other++) {
            const double square = model->distances[one * classes + other];
            const double hotelling =
                square / (1 / scatter->counts[one] + 1 / scatter->counts[other]);
            adit_draft_text(pairs, "class", _("Class"), scatter->names->pdata[one]);
            adit_draft_text(pairs, "other_class", _("Other class"), scatter->names->pdata[other]);
            adit_draft_number(pairs, "squared_distance", _("Squared distance"), square);
            adit_test_draft(
                (AditTest){hotelling * (df - size + 1) / (size * df), size, df - size + 1}, pairs);
            adit_draft_end_row(pairs);
        }
    }
    adit_draft_add(
        adit_draft_new_square("class", _("From ↓ To →"), scatter->names, model->distances), report,
        "distances", N_("Squared distances"), ADIT_TABLE_DETAIL);
    adit_draft_add(pairs, report, "distance_tests", N_("Tests of the distances"), ADIT_TABLE_EXTRA);
    adit_draft_add(adit_draft_new_square("class", _("From ↓ To →"), scatter->names, generalised),
                   report, "generalised_distances", N_("Generalised distances"), ADIT_TABLE_EXTRA);
}

static void add_products(const AditDiscriminant *model, const char *id, const char *title,
                         double within, double between, AditReport *report)
{
    const AditCoding *coding = model->classifier.coding;
    AditDraft *draft = adit_draft_new();

    for (size_t i = 0; coding->count <= MOST_TABULATED_VARIABLES && i < coding->count; i++) {
        const size_t one = adit_discriminant_get_position(model, i);
        adit_draft_text(draft, "variable", _("Variable"), coding->variables[i].name);
        for (size_t j = 0; j < coding->count; j++) {
            const size_t other = adit_discriminant_get_position(model, j);
            adit_draft_number(
                draft, coding->variables[j].name, NULL,
                within * adit_scatter_get_within(model->scatter, ADIT_POOLED, one, other) +
                    between * adit_scatter_get_between(model->scatter, one, other));
        }
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, id, title, ADIT_TABLE_EXTRA);
}

static void add_summary(const AditDiscriminant *model, const AditAxes *axes, AditReport *report)
{
    g_free(report->title);
    report->title = g_strdup(model->is_quadratic ? _("Quadratic analysis") : _("Linear analysis"));
    report->working_bytes = model->scatter->working_bytes;
    adit_report_add_number(report, "wilks_lambda", N_("Wilks' lambda"),
                           exp(adit_axes_get_log_lambda(axes, 0)));
    adit_report_add_number(report, "variables", N_("Variables kept"), model->positions->len);
    adit_report_add_number(report, "classes", NULL, (double)model->scatter->classes);
    adit_report_add_number(report, "log_determinant", NULL, model->pooled->log_determinant);
    if (model->shrinkage > 0)
        adit_report_warn(report, _("With shrinkage, Wilks' lambda, the distances and the axes use "
                                   "the shrunk covariance, and their tests are left out."));
    if (axes->count == 0)
        adit_report_warn(report,
                         _("The classes have the same means, so there are no canonical axes."));
}

gboolean adit_discriminant_report(void *data, const AditRun *run, GError **error)
{
    const AditDiscriminant *model = data;
    AditReport *report = run->report;
    const gboolean has_tests = model->shrinkage == 0;

    adit_monitor_begin(adit_team_get_monitor(run->loop->team), N_("Writing the tables"), 1);
    g_auto(AditAxes) axes = adit_axes_find(model, run->loop->team);
    g_autofree double *inverse =
        has_tests ? adit_metric_dup_inverse_diagonal(model->pooled, run->loop->team) : NULL;
    if (!adit_team_check(run->loop->team, error))
        return FALSE;

    if (axes.count > 0 && axes.eigenvalues[0] > GIANT_EIGENVALUE && model->scatter->classes > 2)
        adit_report_warn(report, "%s",
                         _("Some classes lie so far from the others that the later axes, and the "
                           "tests of the variables, may be lost to rounding. Analyse the others "
                           "without them."));

    g_autofree double *partials = has_tests ? find_partial_lambdas(model, &axes, inverse) : NULL;
    add_summary(model, &axes, report);
    if (!model->is_quadratic)
        add_functions(model, &axes, partials, report);
    if (!adit_discriminant_report_tests(model, &axes, run, error))
        return FALSE;
    add_variables(model, &axes, partials, inverse, report);
    add_classes(model, report);
    add_distances(model, report);
    if (!adit_team_check(run->loop->team, error))
        return FALSE;
    if (axes.count > 0)
        adit_axes_report(&axes, model, report);
    if (!adit_team_check(run->loop->team, error))
        return FALSE;
    add_products(model, "within_products", N_("Cross-products within"), 1, 0, report);
    add_products(model, "between_products", N_("Cross-products between"), 0, 1, report);
    add_products(model, "total_products", N_("Total cross-products"), 1, 1, report);
    adit_discriminant_save(model, report);
    return axes.count == 0 || adit_discriminant_plot(model, &axes, run, error);
}
