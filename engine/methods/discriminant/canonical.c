/* The canonical axes, and their tables.
 *
 * With Z the class means about the mean of all rows, each times √(nₖ/(n − K)), the eigenvalues of
 * W⁻¹B are those of ZS⁻¹Z', which has only a line for each class. */
#include "engine/base/error.h"
#include "engine/methods/common/eigen.h"
#include "engine/methods/discriminant/discriminant.h"

#include <cblas.h>
#include <math.h>

#define FAINTEST_SHARE 1e-13 /* of the first eigenvalue; below it lies rounding */
#define FAINTEST_EIGENVALUE 1e-24

static double weigh(const AditScatter *scatter, size_t group)
{
    return sqrt(scatter->counts[group] / adit_scatter_get_df(scatter, ADIT_POOLED));
}

/* An axis points away from the first class that is off its middle. */
static double choose_sign(const double *vector, size_t classes)
{
    size_t group = 0;

    while (group + 1 < classes && fabs(vector[group]) < 1e-6)
        group++;
    return vector[group] > 0 ? -1 : 1;
}

AditAxes adit_axes_find(const AditDiscriminant *model, AditTeam *team)
{
    const AditScatter *scatter = model->scatter;
    const size_t size = model->positions->len;
    const size_t classes = scatter->classes;
    const size_t most = MIN(size, classes - 1);
    g_autofree double *means = adit_discriminant_take_kept(model, scatter->deviations);
    g_autofree double *vectors = g_new(double, classes *classes);
    g_autofree double *values = g_new0(double, classes);
    AditAxes axes = {0, g_new(double, most), g_new0(double, most *size),
                     g_new(double, classes *most)};

    for (size_t cell = 0; cell < classes * size; cell++)
        means[cell] *= weigh(scatter, cell / size);

    g_autofree double *solved = g_memdup2(means, classes * size * sizeof(double));
    adit_metric_solve(model->pooled, solved, classes);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)classes, (int)classes, (int)size, 1,
                means, (int)size, solved, (int)size, 0, vectors, (int)classes);
    if (!adit_eigen_solve(vectors, classes, values, team))
        return axes;

    const double faintest = fmax(values[classes - 1] * FAINTEST_SHARE, FAINTEST_EIGENVALUE);
    while (axes.count < most && values[classes - 1 - axes.count] > faintest)
        axes.count++;
    for (size_t axis = 0; axis < axes.count; axis++) {
        const double *vector = vectors + (classes - 1 - axis) * classes;
        const double value = values[classes - 1 - axis];
        const double root = choose_sign(vector, classes) * sqrt(value);

        axes.eigenvalues[axis] = value;
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)classes, (int)size, 1 / root, solved, (int)size,
                    vector, 1, 0, axes.coefficients + axis * size, 1);
        for (size_t group = 0; group < classes; group++)
            axes.centres[group * axes.count + axis] = root * vector[group] / weigh(scatter, group);
    }
    return axes;
}

void adit_axes_clear(AditAxes *axes)
{
    g_free(axes->eigenvalues);
    g_free(axes->coefficients);
    g_free(axes->centres);
}

double adit_axes_get_log_lambda(const AditAxes *axes, size_t first)
{
    double sum = 0;

    for (size_t axis = first; axis < axes->count; axis++)
        sum -= log1p(axes->eigenvalues[axis]);
    return sum;
}

static void add_eigenvalues(const AditAxes *axes, const AditDiscriminant *model, AditReport *report)
{
    const double sum = cblas_dasum((int)axes->count, axes->eigenvalues, 1);
    AditDraft *draft = adit_draft_new();

    for (size_t axis = 0; axis < axes->count; axis++) {
        const double value = axes->eigenvalues[axis];
        adit_draft_number(draft, "axis", _("Axis"), (double)axis + 1);
        adit_draft_number(draft, "eigenvalue", _("Eigenvalue"), value);
        adit_draft_number(draft, "proportion", _("Proportion"), value / sum);
        adit_draft_number(draft, "correlation", _("Canonical r"), sqrt(value / (1 + value)));
        adit_draft_number(draft, "wilks_lambda", _("Wilks' Λ"),
                          exp(adit_axes_get_log_lambda(axes, axis)));
        if (model->shrinkage == 0)
            adit_test_draft(adit_test_rao(model, axes, axis), draft);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "canonical", N_("Canonical axes"), ADIT_TABLE_MAIN);
}

/* What the tables of coefficients share. */
typedef struct {
    const AditAxes *axes;
    const AditDiscriminant *model;
    GPtrArray *keys; /* of each axis's column */
    GPtrArray *labels;
    double *covariances; /* a line for each variable: with each axis, within the classes */
} Tables;

static void put_axes(AditDraft *draft, const Tables *tables, const double *values)
{
    for (size_t axis = 0; axis < tables->axes->count; axis++)
        adit_draft_number(draft, tables->keys->pdata[axis], tables->labels->pdata[axis],
                          values[axis]);
    adit_draft_end_row(draft);
}

/* They are Ba/λ(n − K). */
static double *find_covariances(const AditAxes *axes, const AditDiscriminant *model)
{
    const AditScatter *scatter = model->scatter;
    const size_t size = model->positions->len;
    const size_t count = axes->count;
    const double df = adit_scatter_get_df(scatter, ADIT_POOLED);
    g_autofree double *deviations = adit_discriminant_take_kept(model, scatter->deviations);
    g_autofree double *centres = g_new(double, scatter->classes *count);
    double *covariances = g_new0(double, size *count);

    for (size_t cell = 0; cell < scatter->classes * count; cell++)
        centres[cell] = scatter->counts[cell / count] / df / axes->eigenvalues[cell % count] *
                        axes->centres[cell];
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, (int)size, (int)count,
                (int)scatter->classes, 1, deviations, (int)size, centres, (int)count, 0,
                covariances, (int)count);
    return covariances;
}

typedef enum { RAW, STANDARDISED, TOTAL_STANDARDISED, STRUCTURE, WITHIN_STRUCTURE, KINDS } Kind;

/* Writes a variable's coefficient on each axis. */
static void find_coefficients(const Tables *tables, Kind kind, size_t variable, double *line)
{
    const AditAxes *axes = tables->axes;
    const AditScatter *scatter = tables->model->scatter;
    const size_t position = adit_discriminant_get_position(tables->model, variable);
    const double df = adit_scatter_get_df(scatter, ADIT_POOLED);
    const double within = adit_scatter_get_variance(scatter, position);
    const double total = within + adit_scatter_get_between(scatter, position, position) / df;

    for (size_t axis = 0; axis < axes->count; axis++) {
        const double raw = axes->coefficients[axis * tables->model->positions->len + variable];
        const double covariance = tables->covariances[variable * axes->count + axis];
        const double coefficients[KINDS] = {
            [RAW] = raw,
            [STANDARDISED] = raw * sqrt(within),
            [TOTAL_STANDARDISED] = raw * sqrt(total * df / (double)(scatter->rows - 1)),
            [STRUCTURE] = covariance * sqrt((1 + axes->eigenvalues[axis]) / total),
            [WITHIN_STRUCTURE] = covariance / sqrt(within),
        };
        line[axis] = coefficients[kind];
    }
}

static void add_coefficients(const Tables *tables, Kind kind, AditReport *report)
{
    static const AditChoice names[KINDS] = {
        {"canonical_raw", N_("Raw coefficients")},
        {"canonical_standardised", N_("Standardised coefficients (within)")},
        {"canonical_total_standardised", N_("Standardised coefficients (total)")},
        {"canonical_structure", N_("Structure coefficients (total)")},
        {"canonical_within_structure", N_("Structure coefficients (within)")},
    };
    const AditCoding *coding = tables->model->classifier.coding;
    g_autofree double *line = g_new0(double, tables->axes->count);
    g_autofree double *constants = g_new0(double, tables->axes->count);
    AditDraft *draft = adit_draft_new();

    for (size_t j = 0; j < coding->count; j++) {
        find_coefficients(tables, kind, j, line);
        adit_draft_text(draft, "variable", _("Variable"), coding->variables[j].name);
        put_axes(draft, tables, line);
        for (size_t axis = 0; axis < tables->axes->count; axis++)
            constants[axis] -= line[axis] * coding->variables[j].mean;
    }
    if (kind == RAW) {
        adit_discriminant_draft_constant(tables->model, draft);
        put_axes(draft, tables, constants);
    }
    adit_draft_add(draft, report, names[kind].key, names[kind].label,
                   kind == TOTAL_STANDARDISED || kind == WITHIN_STRUCTURE ? ADIT_TABLE_EXTRA
                                                                          : ADIT_TABLE_DETAIL);
}

void adit_axes_report(const AditAxes *axes, const AditDiscriminant *model, AditReport *report)
{
    const GPtrArray *classes = model->classifier.classes;
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    g_autofree double *covariances = find_covariances(axes, model);
    const Tables tables = {axes, model, keys, labels, covariances};
    AditDraft *draft = adit_draft_new();

    for (size_t axis = 0; axis < axes->count; axis++) {
        g_ptr_array_add(keys, g_strdup_printf("axis_%zu", axis + 1));
        g_ptr_array_add(labels, g_strdup_printf(_("Axis %zu"), axis + 1));
    }
    add_eigenvalues(axes, model, report);
    for (Kind kind = 0; kind < KINDS; kind++)
        add_coefficients(&tables, kind, report);
    for (guint group = 0; group < classes->len; group++) {
        adit_draft_text(draft, "class", _("Class"), classes->pdata[group]);
        put_axes(draft, &tables, axes->centres + group * axes->count);
    }
    adit_draft_add(draft, report, "canonical_centres", N_("Class centres on the axes"),
                   ADIT_TABLE_DETAIL);
}
