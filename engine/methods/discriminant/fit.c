/* From the rows to a model: one pass, the choice of variables, and the factorisations. */
#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/methods/classifier/decision.h"
#include "engine/methods/discriminant/discriminant.h"

#include <cblas.h>

static gboolean check_classes(const AditDiscriminant *model, const AditRun *run, GError **error)
{
    const AditScatter *scatter = model->scatter;
    g_autoptr(GPtrArray) lone = g_ptr_array_new();

    for (size_t group = 0; group < scatter->classes; group++) {
        if (scatter->counts[group] == 1)
            g_ptr_array_add(lone, scatter->names->pdata[group]);
    }

    g_autofree char *names = adit_names_list(lone);
    if (lone->len == 0)
        return TRUE;
    if (lone->len == scatter->classes)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Each class of “%s” has only one row, so there is no spread to measure. "
                           "Add rows, or choose as the class a column whose values repeat."),
                         model->classifier.target);
    if (model->is_quadratic)
        return adit_fail(
            error, ADIT_ERROR_DATA,
            g_dngettext(
                GETTEXT_PACKAGE,
                "Class %s has only one row, and so no covariance of its own. Use linear "
                "analysis, or merge that class with another, or remove it.",
                "Classes %s have only one row each, and so no covariances of their own. Use "
                "linear analysis, or merge those classes with others, or remove them.",
                lone->len),
            names);
    adit_report_warn(run->report,
                     g_dngettext(GETTEXT_PACKAGE,
                                 "Class %s has only one row, so its function is unreliable. Check "
                                 "its spelling, or merge it with another class, or remove it.",
                                 "Classes %s have only one row each, so their functions are "
                                 "unreliable. Check their spelling, or merge them with other "
                                 "classes, or remove them.",
                                 lone->len),
                     names);
    return TRUE;
}

static gboolean check_rows(const AditDiscriminant *model, const AditJob *job, GError **error)
{
    const AditScatter *scatter = model->scatter;

    return model->positions->len <= adit_scatter_get_df(scatter, ADIT_POOLED) ||
           adit_fail(error, ADIT_ERROR_DATA,
                     adit_job_is(job, "selection", "backward")
                         ? _("%s rows in %s classes can support at most %s variables, and backward "
                             "selection starts from all %s, without shrinkage. Use forward or "
                             "stepwise selection, or fewer inputs.")
                         : _("%s rows in %s classes can support at most %s variables, and there "
                             "are %s. Use shrinkage, such as 0.5, or forward or stepwise "
                             "selection, or fewer inputs."),
                     adit_format_count(scatter->rows, ADIT_TEXT),
                     adit_format_count(scatter->classes, ADIT_TEXT),
                     adit_format_count(scatter->rows - scatter->classes, ADIT_TEXT),
                     adit_format_count(model->positions->len, ADIT_TEXT));
}

/* Factorises the pooled covariance, and drops what that finds dependent. */
static gboolean pool(AditDiscriminant *model, const AditCoding *coding, double shrinkage,
                     const AditRun *run, GError **error)
{
    g_autoptr(GArray) dependent = g_array_new(FALSE, FALSE, sizeof(size_t));

    if (shrinkage == 0 && !check_rows(model, run->job, error))
        return FALSE;
    adit_monitor_begin(adit_team_get_monitor(run->loop->team), N_("Factorising"), 1);
    g_clear_pointer(&model->pooled, adit_metric_free);
    model->pooled = adit_metric_new(model->scatter, ADIT_POOLED, shrinkage, model->positions,
                                    dependent, run->loop->team);
    if (!adit_team_check(run->loop->team, error))
        return FALSE;
    adit_discriminant_warn_of_dependent(model, coding, dependent, run->report);
    return TRUE;
}

static gboolean choose_variables(AditDiscriminant *model, const AditCoding *coding,
                                 const AditRun *run, GError **error)
{
    model->positions = adit_discriminant_screen(model->scatter, coding, run, error);
    return model->positions &&
           (!adit_job_is(run->job, "selection", "backward") ||
            pool(model, coding, 0, run, error)) &&
           (adit_job_is(run->job, "selection", "none") ||
            adit_discriminant_select(model->scatter, coding, model->positions, run, error)) &&
           pool(model, coding, model->shrinkage, run, error);
}

static void find_functions(AditDiscriminant *model)
{
    const AditScatter *scatter = model->scatter;
    const size_t size = model->positions->len;
    const size_t classes = scatter->classes;

    for (size_t j = 0; j < size; j++)
        model->classifier.coding->variables[j].mean =
            scatter->centre[adit_discriminant_get_position(model, j)];
    model->means = adit_discriminant_take_kept(model, scatter->means);
    model->weights = adit_discriminant_take_kept(model, scatter->means);
    adit_metric_solve(model->pooled, model->weights, classes);

    model->constants = g_new(double, classes);
    model->distances = g_new0(double, classes *classes);
    for (size_t group = 0; group < classes; group++) {
        const double *mean = model->means + group * size;
        const double *weights = model->weights + group * size;

        model->constants[group] = -cblas_ddot((int)size, mean, 1, weights, 1) / 2;
        for (size_t other = 0; other < group; other++) {
            double square = 0;
            for (size_t j = 0; j < size; j++)
                square += (mean[j] - model->means[other * size + j]) *
                          (weights[j] - model->weights[other * size + j]);
            model->distances[group * classes + other] = MAX(square, 0);
            model->distances[other * classes + group] = MAX(square, 0);
        }
    }
}

static gboolean fail_as_singular(const AditDiscriminant *model, size_t group, const char *variable,
                                 GError **error)
{
    const char *name = model->scatter->names->pdata[group];
    const size_t rows = (size_t)model->scatter->counts[group];

    if (rows <= model->positions->len)
        return adit_fail(
            error, ADIT_ERROR_DATA,
            _("The covariance of class “%s” is singular: its %s rows are too few for %s "
              "variables. Use shrinkage, such as 0.1, or fewer inputs, or linear "
              "analysis."),
            name, adit_format_count(rows, ADIT_TEXT),
            adit_format_count(model->positions->len, ADIT_TEXT));
    return adit_fail(
        error, ADIT_ERROR_DATA,
        _("The covariance of class “%s” is singular: there, “%s” is constant or "
          "linearly dependent on other variables. Use shrinkage, such as 0.1, or leave "
          "that input out, or use linear analysis."),
        name, variable);
}

static gboolean find_metrics(AditDiscriminant *model, const AditCoding *coding, AditTeam *team,
                             GError **error)
{
    model->metrics = g_ptr_array_new_with_free_func((GDestroyNotify)adit_metric_free);
    for (size_t group = 0; group < model->scatter->classes; group++) {
        g_autoptr(GArray) positions = g_array_copy(model->positions);
        g_autoptr(GArray) dependent = g_array_new(FALSE, FALSE, sizeof(size_t));

        g_ptr_array_add(model->metrics, adit_metric_new(model->scatter, group, model->shrinkage,
                                                        positions, dependent, team));
        if (!adit_team_check(team, error))
            return FALSE;
        if (dependent->len > 0)
            return fail_as_singular(
                model, group, coding->variables[g_array_index(dependent, size_t, 0)].name, error);
    }
    return TRUE;
}

/* Leaving a row out only takes a term from the cross-products, unless it could also change the
 * variables, the filled gaps or what they shrink towards. */
static gboolean can_leave_out(const AditDiscriminant *model, const AditCoding *coding,
                              const AditJob *job)
{
    for (size_t j = 0; j < coding->count; j++) {
        if (coding->variables[j].has_gaps)
            return FALSE;
    }
    return model->shrinkage == 0 && adit_job_is(job, "selection", "none");
}

AditDiscriminant *adit_discriminant_fit(const AditRun *run, gboolean is_quadratic, GError **error)
{
    g_autoptr(AditCoding) coding = adit_coding_fit(run, error);
    g_autoptr(AditDiscriminant) model = g_new0(AditDiscriminant, 1);
    AditClassifier *classifier = &model->classifier;

    model->is_quadratic = is_quadratic;
    model->shrinkage = adit_job_get_number(run->job, "shrinkage");
    model->scatter = coding ? adit_scatter_measure(run, coding, is_quadratic, error) : NULL;
    if (!model->scatter)
        return NULL;

    adit_team_enter(run->loop->team, ADIT_PHASE_UPDATE);
    classifier->classes = g_ptr_array_ref(model->scatter->names);
    if (!adit_classifier_settle(classifier, run, error) || !check_classes(model, run, error))
        return NULL;
    model->classifier.priors =
        adit_priors_find(run, classifier->classes, model->scatter->counts, error);
    if (!model->classifier.priors || !choose_variables(model, coding, run, error) ||
        (is_quadratic && !find_metrics(model, coding, run->loop->team, error)))
        return NULL;

    classifier->coding =
        adit_coding_restrict(coding, (const size_t *)model->positions->data, model->positions->len);
    find_functions(model);
    adit_discriminant_equip(model, can_leave_out(model, coding, run->job));
    return g_steal_pointer(&model);
}
