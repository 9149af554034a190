/* Priors, class weights and the costs of errors, from a job's text or a file. */
#include "engine/methods/classifier/decision.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/data/order.h"
#include "engine/import/import.h"
#include "engine/methods/classifier/classifier.h"

#include <math.h>
#include <string.h>

#define LEAST_WEIGHT 1e-12
#define SUM_SLACK 0.0101 /* lets 0.33 three times pass */

static gboolean are_typed(const AditJob *job, const char *key)
{
    return adit_parameter_find_choice(adit_job_find_parameter(job, key),
                                      adit_job_get_text(job, key)) < 0;
}

/* Writes the numbers that a parameter gives to some of the classes. `subject` starts a refusal. */
static gboolean type_values(const AditRun *run, const char *key, const GPtrArray *classes,
                            const char *subject, double *values, GError **error)
{
    g_autoptr(GArray) typed = adit_list_parse(adit_job_get_text(run->job, key), TRUE, NULL);
    g_autofree char *names = adit_names_list(classes);
    g_autoptr(GPtrArray) named = g_ptr_array_new();

    for (guint i = 0; i < typed->len; i++)
        g_ptr_array_add(named, g_array_index(typed, AditListed, i).name);

    g_autofree int32_t *groups = adit_names_match(named, classes);
    g_autofree int32_t *keys =
        adit_names_match(named, adit_column_get_levels(run->selection->classes));
    for (guint i = 0; i < typed->len; i++) {
        const AditListed *value = &g_array_index(typed, AditListed, i);
        if (groups[i] >= 0)
            values[groups[i]] = value->number;
        else if (keys[i] < 0)
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("%s name “%s”, which is not a class. The classes are %s."), subject,
                             value->name, names);
    }
    return TRUE;
}

gboolean adit_priors_check(const AditJob *job, GError **error)
{
    if (!are_typed(job, "priors"))
        return TRUE;

    g_autoptr(GArray) typed = adit_list_parse(adit_job_get_text(job, "priors"), TRUE, NULL);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    double sum = 0;

    for (guint i = 0; i < typed->len; i++) {
        const AditListed *prior = &g_array_index(typed, AditListed, i);
        if (!g_hash_table_add(named, prior->name))
            return adit_fail(error, ADIT_ERROR_USAGE,
                             _("The priors name “%s” twice. Give one for each class."),
                             prior->name);
        if (prior->number == 0)
            return adit_fail(error, ADIT_ERROR_USAGE,
                             _("The prior of “%s” is 0, so that class could never be predicted. "
                               "Give it a prior above 0."),
                             prior->name);
        sum += prior->number;
    }
    return fabs(sum - 1) <= SUM_SLACK ||
           adit_fail(
               error, ADIT_ERROR_USAGE,
               _("The priors add up to %s. Give one for each class, so that they add up to 1."),
               adit_format_number(sum, ADIT_DIGITS_SHOWN, ADIT_TEXT));
}

static gboolean type_priors(const AditRun *run, const GPtrArray *classes, double *priors,
                            GError **error)
{
    g_autofree char *names = adit_names_list(classes);

    if (!type_values(run, "priors", classes, _("The priors"), priors, error))
        return FALSE;
    for (guint group = 0; group < classes->len; group++) {
        if (priors[group] == 0)
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("The priors leave out the class “%s”. Give one for each of %s."),
                             (const char *)classes->pdata[group], names);
    }
    return TRUE;
}

double *adit_priors_find(const AditRun *run, const GPtrArray *classes, const double *counts,
                         GError **error)
{
    g_autofree double *priors = g_new0(double, classes->len);
    const AditClassifier *whole = run->whole_model;
    g_autofree int32_t *places = whole ? adit_names_match(classes, whole->classes) : NULL;
    double sum = 0;

    if (are_typed(run->job, "priors") && !type_priors(run, classes, priors, error))
        return NULL;
    for (guint group = 0; group < classes->len; group++) {
        if (whole)
            priors[group] = whole->priors[places[group]];
        else if (!are_typed(run->job, "priors"))
            priors[group] = adit_job_is(run->job, "priors", "equal") ? 1 : counts[group];
        sum += priors[group];
    }
    for (guint group = 0; group < classes->len; group++)
        priors[group] /= sum;
    return g_steal_pointer(&priors);
}

gboolean adit_class_weights_check(const AditJob *job, GError **error)
{
    g_autoptr(GArray) typed =
        are_typed(job, "class-weights")
            ? adit_list_parse(adit_job_get_text(job, "class-weights"), TRUE, NULL)
            : NULL;
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; typed && i < typed->len; i++) {
        const AditListed *weight = &g_array_index(typed, AditListed, i);
        if (!g_hash_table_add(named, weight->name) || weight->number < LEAST_WEIGHT)
            return adit_fail(error, ADIT_ERROR_USAGE,
                             _("The class “%s” needs one weight, of at least 1e-12."),
                             weight->name);
    }
    return TRUE;
}

double *adit_class_weights_find(const AditRun *run, const GPtrArray *classes, const double *counts,
                                GError **error)
{
    g_autofree double *weights = g_new(double, classes->len);
    double rows = 0;
    double sum = 0;

    for (guint group = 0; group < classes->len; group++)
        weights[group] = adit_job_is(run->job, "class-weights", "balanced") ? 1 / counts[group] : 1;
    if (are_typed(run->job, "class-weights") &&
        !type_values(run, "class-weights", classes, _("The class weights"), weights, error))
        return NULL;
    for (guint group = 0; group < classes->len; group++) {
        rows += counts[group];
        sum += weights[group] * counts[group];
    }
    for (guint group = 0; group < classes->len; group++)
        weights[group] *= rows / sum;
    return g_steal_pointer(&weights);
}

/* A class may have a colon in its name, so this lists what stands before and after each one.
 * `ends` takes the length of the list after each cost. */
static GPtrArray *list_halves(const GArray *typed, guint *ends)
{
    GPtrArray *halves = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < typed->len; i++) {
        const char *name = g_array_index(typed, AditListed, i).name;
        for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':')) {
            g_ptr_array_add(halves, g_strchomp(g_strndup(name, (size_t)(colon - name))));
            g_ptr_array_add(halves, g_strchug(g_strdup(colon + 1)));
        }
        ends[i] = halves->len;
    }
    return halves;
}

static gboolean type_costs(const AditRun *run, const GPtrArray *classes, double *costs,
                           GError **error)
{
    g_autoptr(GArray) typed = adit_list_parse(adit_job_get_text(run->job, "costs"), TRUE, NULL);
    g_autofree guint *ends = g_new0(guint, typed->len);
    g_autoptr(GPtrArray) halves = list_halves(typed, ends);
    g_autofree int32_t *groups = adit_names_match(halves, classes);
    g_autofree int32_t *keys =
        adit_names_match(halves, adit_column_get_levels(run->selection->classes));
    g_autofree char *names = adit_names_list(classes);

    for (size_t cell = 0; cell < (size_t)classes->len * classes->len; cell++)
        costs[cell] = cell % (classes->len + 1) != 0;
    for (guint i = 0, half = 0; i < typed->len; half = ends[i++]) {
        const AditListed *cost = &g_array_index(typed, AditListed, i);

        while (half < ends[i] && (keys[half] < 0 || keys[half + 1] < 0))
            half += 2;
        if (half == ends[i])
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("In the costs, “%s” is not an actual class, a colon and a predicted "
                               "class. The classes are %s."),
                             cost->name, names);
        if (groups[half] >= 0 && groups[half + 1] >= 0)
            costs[(size_t)groups[half] * classes->len + (size_t)groups[half + 1]] = cost->number;
    }
    return TRUE;
}

static gboolean read_costs(const AditRun *run, const GPtrArray *classes, double *costs,
                           GError **error)
{
    g_autoptr(AditDataset) dataset =
        adit_import_for_run(run, adit_job_get_text(run->job, "costs-from"), NULL, error);

    if (!dataset)
        return FALSE;

    const AditTable *table = dataset->table;
    g_autoptr(AditColumn) first =
        adit_column_to_categorical(adit_table_get_column(table, 0), SIZE_MAX);
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    for (size_t i = 1; i < adit_table_get_column_count(table); i++)
        g_ptr_array_add(headings, (char *)adit_column_get_name(adit_table_get_column(table, i)));

    /* With distinct names and no gap, a row's key is its number. */
    const gboolean are_distinct = adit_column_get_level_count(first) == adit_table_get_rows(table);
    g_autofree int32_t *rows = adit_names_match(classes, adit_column_get_levels(first));
    g_autofree int32_t *columns = adit_names_match(classes, headings);
    for (guint group = 0; group < classes->len; group++) {
        if (rows[group] < 0 || columns[group] < 0)
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("%s lacks the class “%s”. It needs a row for each actual class, "
                               "named in the first column, and a column for each predicted class."),
                             dataset->name, (const char *)classes->pdata[group]);
    }
    for (size_t cell = 0; cell < (size_t)classes->len * classes->len; cell++) {
        const size_t actual = cell / classes->len;
        const size_t predicted = cell % classes->len;
        const double *values =
            adit_column_peek_values(adit_table_get_column(table, (size_t)columns[predicted] + 1));

        costs[cell] = are_distinct && values ? values[rows[actual]] : NAN;
        if (!(costs[cell] >= 0 && costs[cell] <= ADIT_LARGEST_LISTED))
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("%s needs one cost, from 0 to 1e12, for taking “%s” for “%s”."),
                             dataset->name, (const char *)classes->pdata[actual],
                             (const char *)classes->pdata[predicted]);
    }
    return TRUE;
}

double *adit_costs_find(const AditRun *run, const GPtrArray *classes, GError **error)
{
    g_autofree double *costs = g_new(double, (size_t)classes->len * classes->len);

    return (adit_job_is_set(run->job, "costs") ? type_costs : read_costs)(run, classes, costs,
                                                                          error)
               ? g_steal_pointer(&costs)
               : NULL;
}
