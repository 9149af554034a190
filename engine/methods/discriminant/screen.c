/* Finds the variables that an analysis cannot use, and says why. */
#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/methods/common/space.h"
#include "engine/methods/discriminant/discriminant.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

/* Of a sum of squares; beyond them it could not be inverted and multiplied. */
#define LARGEST_SUM 1e280
#define SMALLEST_SUM 1e-260

/* Relative to a value: the error that adding up a total of shares may leave in it. */
#define ROUNDING (64 * DBL_EPSILON)

static gboolean fail_as_too_large(const AditVariable *variable, const AditCoding *coding,
                                  const AditRun *run, GError **error)
{
    const char *name = coding->inputs[variable->input].name;
    const AditColumn *column = adit_table_find(run->dataset->table, name, NULL);

    return adit_check_finite(column, run, error) &&
           adit_fail(error, ADIT_ERROR_DATA,
                     _("Column “%s” varies by more than 1e130, which is too much to compute with. "
                       "Express it in a larger unit."),
                     name);
}

/* The widest gap between a class's mean and that of all rows. */
static double measure_separation(const AditScatter *scatter, size_t j)
{
    double widest = 0;

    for (size_t group = 0; group < scatter->classes; group++)
        widest = fmax(widest, fabs(scatter->deviations[group * scatter->variables + j]));
    return widest;
}

static char *list_names(const AditCoding *coding, const GArray *positions)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < positions->len; i++)
        g_ptr_array_add(names, coding->variables[g_array_index(positions, size_t, i)].name);
    return adit_names_list(names);
}

static void describe_unusable(const AditCoding *coding, const GArray *constant, const GArray *exact,
                              GPtrArray *sentences)
{
    g_autofree char *constant_names = list_names(coding, constant);
    g_autofree char *exact_names = list_names(coding, exact);

    if (constant->len > 0)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Variable %s is constant, and is dropped.",
                                        "Variables %s are constant, and are dropped.",
                                        constant->len),
                            constant_names));
    if (exact->len > 0)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(
                g_dngettext(
                    GETTEXT_PACKAGE,
                    "Variable %s has no spread within the classes, and is dropped. It tells "
                    "some of them apart exactly: leave it out if it restates the class, or "
                    "else use it as a rule of its own.",
                    "Variables %s have no spread within the classes, and are dropped. They "
                    "tell some of them apart exactly: leave them out if they restate the "
                    "class, or else use them as rules of their own.",
                    exact->len),
                exact_names));
}

static gboolean warn(const AditCoding *coding, const GArray *usable, const GArray *constant,
                     const GArray *exact, const AditRun *run, GError **error)
{
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_null_terminated(2, g_free, TRUE);

    describe_unusable(coding, constant, exact, sentences);
    for (guint i = 0; i < sentences->len; i++)
        adit_report_warn(run->report, "%s", (const char *)sentences->pdata[i]);
    /* A training part with no variable goes by the priors. */
    if (usable->len > 0 || !run->report)
        return TRUE;

    g_autofree char *reasons = g_strjoinv(" ", (char **)sentences->pdata);
    return adit_fail(error, ADIT_ERROR_DATA, _("%s No variable is left: choose other inputs."),
                     reasons);
}

GArray *adit_discriminant_screen(const AditScatter *scatter, const AditCoding *coding,
                                 const AditRun *run, GError **error)
{
    g_autoptr(GArray) usable = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) constant = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) exact = g_array_new(FALSE, FALSE, sizeof(size_t));

    for (size_t j = 0; j < scatter->variables; j++) {
        const double within = adit_scatter_get_within(scatter, ADIT_POOLED, j, j);
        const double separation = measure_separation(scatter, j);
        /* A spread no larger than the rounding of the values is none. */
        const double rounding = ROUNDING * (fabs(scatter->centre[j]) + separation);
        const gboolean has_spread = sqrt(adit_scatter_get_variance(scatter, j)) > rounding;

        if (!(within + adit_scatter_get_between(scatter, j, j) < LARGEST_SUM)) {
            fail_as_too_large(&coding->variables[j], coding, run, error);
            return NULL;
        }
        if (within < SMALLEST_SUM &&
            (has_spread || (separation > 0 && separation < sqrt(SMALLEST_SUM)))) {
            adit_fail(error, ADIT_ERROR_DATA,
                      _("Column “%s” varies by less than 1e-130, which is too little to compute "
                        "with. Express it in a smaller unit."),
                      coding->variables[j].name);
            return NULL;
        }
        g_array_append_val(has_spread ? usable : separation > rounding ? exact : constant, j);
    }
    return warn(coding, usable, constant, exact, run, error) ? g_steal_pointer(&usable) : NULL;
}

void adit_discriminant_warn_of_separating(const AditCoding *coding, const GArray *positions,
                                          AditReport *report)
{
    g_autofree char *names = list_names(coding, positions);

    if (positions->len > 0)
        adit_report_warn(
            report,
            g_dngettext(GETTEXT_PACKAGE,
                        "Variable %s is dropped, because with others it forms a combination that "
                        "has no spread within the classes. That combination tells some of them "
                        "apart exactly: check whether it restates the class.",
                        "Variables %s are dropped, because with others they form combinations that "
                        "have no spread within the classes. Those tell some of them apart exactly: "
                        "check whether they restate the class.",
                        positions->len),
            names);
}

/* What the classes' means of a variable leave between them, after its regression on those kept.
 * `solved` is S⁻¹ times each class's deviations. */
static double measure_left_between(const AditDiscriminant *model, const double *solved, size_t j)
{
    const AditScatter *scatter = model->scatter;
    const size_t size = model->positions->len;
    g_autofree double *covariances = g_new0(double, size);
    double sum = 0;

    for (size_t i = 0; i < size; i++)
        covariances[i] = adit_scatter_get_within(scatter, ADIT_POOLED, j,
                                                 adit_discriminant_get_position(model, i)) /
                         adit_scatter_get_df(scatter, ADIT_POOLED);
    for (size_t group = 0; group < scatter->classes; group++)
        sum += scatter->counts[group] *
               pow(scatter->deviations[group * scatter->variables + j] -
                       cblas_ddot((int)size, covariances, 1, solved + group * size, 1),
                   2);
    return sum;
}

void adit_discriminant_warn_of_dependent(const AditDiscriminant *model, const AditCoding *coding,
                                         const GArray *positions, AditReport *report)
{
    const AditScatter *scatter = model->scatter;

    if (positions->len == 0 || !report)
        return;

    g_autoptr(GArray) redundant = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) separating = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autofree double *solved = adit_discriminant_take_kept(model, scatter->deviations);

    adit_metric_solve(model->pooled, solved, scatter->classes);
    for (guint i = 0; i < positions->len; i++) {
        const size_t j = g_array_index(positions, size_t, i);
        const gboolean separates =
            measure_left_between(model, solved, j) >
            ADIT_SEPARATING * adit_scatter_get_within(scatter, ADIT_POOLED, j, j);
        g_array_append_val(separates ? separating : redundant, j);
    }

    g_autofree char *names = list_names(coding, redundant);
    if (redundant->len > 0)
        adit_report_warn(
            report,
            g_dngettext(GETTEXT_PACKAGE,
                        "Variable %s is linearly dependent on earlier ones, and is dropped.",
                        "Variables %s are linearly dependent on earlier ones, and are dropped.",
                        redundant->len),
            names);
    adit_discriminant_warn_of_separating(coding, separating, report);
}
