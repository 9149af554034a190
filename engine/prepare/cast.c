/* Prepares a table with the roles that a job gives its columns, and fits the job to the result. */
#include "engine/data/roles.h"
#include "engine/prepare/prepare.h"

/* The source's column of this name, or that of which a step makes it. */
static const AditColumn *trace(const AditTable *table, const GPtrArray *steps, const char *name)
{
    for (guint i = steps->len; i-- > 0 && !adit_table_find(table, name, NULL);) {
        const AditStepKind *kind = adit_step_get_kind(steps->pdata[i]);
        name = kind->trace ? kind->trace(steps->pdata[i], name) : name;
    }
    return adit_table_find(table, name, NULL);
}

/* Returns whether all the names lead to a column. */
static gboolean give_role(AditRoles *roles, const AditTable *table, const GPtrArray *steps,
                          JsonArray *names, AditRole role)
{
    gboolean has_all = names != NULL;

    for (guint i = 0; names && i < json_array_get_length(names); i++) {
        const AditColumn *column = trace(table, steps, json_array_get_string_element(names, i));
        if (column)
            adit_roles_set(roles, adit_column_get_name(column), role);
        has_all &= column != NULL;
    }
    return has_all;
}

/* Keeps the steps from the open columns that will not be inputs. `lifted` gets those for which
 * that is to be undone afterwards. */
static void leave_out(AditRoles *roles, const AditTable *table, const GPtrArray *guesses,
                      AditRoles *lifted)
{
    for (size_t i = 0, next = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        const char *name = adit_column_get_name(column);

        if (guesses && next < guesses->len && guesses->pdata[next] == column) {
            next++;
        } else if (!g_hash_table_contains(roles, name) &&
                   adit_column_get_role(column) <= ADIT_ROLE_INPUT) {
            adit_roles_set(roles, name, ADIT_ROLE_UNUSED);
            if (guesses)
                adit_roles_set(lifted, name, ADIT_ROLE_INPUT);
        }
    }
}

/* The named inputs that are left, in their order, and then those that the steps have made. */
static void list_inputs(AditJob *job, const AditTable *table)
{
    JsonArray *names = adit_job_get_names(job, "inputs");
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) made = adit_table_list_role(table, ADIT_ROLE_INPUT);

    for (guint i = 0; i < json_array_get_length(names); i++) {
        void *column =
            (void *)adit_table_find(table, json_array_get_string_element(names, i), NULL);
        if (column && g_hash_table_add(taken, column))
            g_ptr_array_add(inputs, column);
    }
    for (guint i = 0; i < made->len; i++) {
        if (g_hash_table_add(taken, made->pdata[i]))
            g_ptr_array_add(inputs, made->pdata[i]);
    }
    adit_job_set_names(job, "inputs", inputs);
}

/* A column that the steps have used up need not be ignored. */
static void list_ignored(AditJob *job, const AditTable *source, const AditTable *table)
{
    JsonArray *names = adit_job_get_names(job, "ignore");
    g_autoptr(GString) list = g_string_new(NULL);

    for (guint i = 0; names && i < json_array_get_length(names); i++) {
        const char *name = json_array_get_string_element(names, i);
        if (adit_table_find(table, name, NULL) || !adit_table_find(source, name, NULL))
            adit_list_append(list, name);
    }
    adit_job_set(job, "ignore", list->len > 0 ? list->str : NULL, NULL);
}

AditDataset *adit_prepare_for_job(const AditDataset *source, const GPtrArray *steps, AditJob *job,
                                  AditMonitor *monitor, GError **error)
{
    const AditMethod *method = adit_job_get_method(job);

    if (steps->len == 0)
        return adit_dataset_ref(source);
    if (!adit_job_find_parameter(job, "inputs"))
        return adit_prepare(source, steps, adit_job_count_threads(job), monitor, NULL, error);

    g_autoptr(AditRoles) roles = adit_roles_new();
    g_autoptr(AditRoles) lifted = adit_roles_new();
    g_autoptr(GPtrArray) guesses = g_ptr_array_new();
    g_autoptr(GPtrArray) no_steps = g_ptr_array_new();
    const gboolean knows_inputs =
        give_role(roles, source->table, steps, adit_job_get_names(job, "inputs"), ADIT_ROLE_INPUT);
    const AditColumn *target =
        adit_job_is_set(job, "target")
            ? adit_table_find(source->table, adit_job_get_text(job, "target"), NULL)
            : NULL;

    /* Inputs such as PC1 say nothing of the columns that they are made from. */
    adit_guess_inputs(source->table, target, method->categories, guesses);
    if (knows_inputs || method->learns)
        leave_out(roles, source->table, knows_inputs ? NULL : guesses, lifted);
    give_role(roles, source->table, no_steps, adit_job_get_names(job, "ignore"), ADIT_ROLE_UNUSED);
    if (target)
        adit_roles_set(roles, adit_column_get_name(target), ADIT_ROLE_CLASS);

    g_autoptr(AditDataset) cast =
        adit_dataset_derive(source, adit_roles_apply(roles, source->table));
    AditDataset *dataset =
        adit_prepare(cast, steps, adit_job_count_threads(job), monitor, NULL, error);
    if (!dataset)
        return NULL;

    g_autoptr(AditTable) prepared = dataset->table;
    for (size_t i = 0; i < adit_table_get_column_count(prepared); i++) {
        if (adit_column_get_role(adit_table_get_column(prepared, i)) != ADIT_ROLE_UNUSED)
            g_hash_table_remove(lifted, adit_column_get_name(adit_table_get_column(prepared, i)));
    }
    dataset->table = adit_roles_apply(lifted, prepared);
    dataset->cast_by = adit_job_dup(job);
    list_ignored(job, source->table, prepared);
    if (knows_inputs)
        list_inputs(job, prepared);
    return dataset;
}

AditDataset *adit_dataset_cast(const AditDataset *read, AditRoles *roles)
{
    g_autoptr(AditTable) cast = adit_roles_apply(roles, read->table);

    return adit_dataset_derive(read, adit_roles_settle(cast));
}

AditDataset *adit_prepare_in_roles(const AditDataset *cast, AditRoles *roles,
                                   const GPtrArray *steps, AditMonitor *monitor, size_t *failed,
                                   GError **error)
{
    AditDataset *dataset = adit_prepare(cast, steps, 0, monitor, failed, error);

    if (!dataset)
        return NULL;

    g_autoptr(AditRoles) given = adit_roles_dup(roles);
    g_autoptr(AditTable) table = dataset->table;
    const AditColumn *split = adit_table_find_role(table, ADIT_ROLE_SPLIT);
    if (split)
        g_hash_table_remove(given, adit_column_get_name(split));
    dataset->table = adit_roles_apply(given, table);
    return dataset;
}

/* It names the inputs that lead back to the source, and those that the steps use up. What they make
 * of several is then an input too, unless it is ignored. */
AditJob *adit_job_before_steps(const AditJob *job, const AditDataset *cast,
                               const AditDataset *prepared)
{
    AditJob *told = adit_job_dup(job);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    g_autoptr(GPtrArray) at_first = adit_table_list_role(cast->table, ADIT_ROLE_INPUT);

    if (prepared->outcomes->len == 0 || !adit_job_find_parameter(job, "inputs") ||
        !adit_job_is_set(job, "inputs"))
        return told;
    for (guint i = 0; i < prepared->outcomes->len; i++)
        g_ptr_array_add(steps, g_array_index(prepared->outcomes, AditOutcome, i).step);
    for (size_t i = 0; i < adit_table_get_column_count(prepared->table); i++) {
        const AditColumn *column = adit_table_get_column(prepared->table, i);
        const char *name = adit_column_get_name(column);
        const gboolean is_numeric = !adit_column_get_levels(column);

        if (adit_column_get_role(column) != ADIT_ROLE_INPUT) {
            if (is_numeric && adit_column_get_role(column) == ADIT_ROLE_UNUSED &&
                !adit_table_find(cast->table, name, NULL))
                g_ptr_array_add(ignored, (void *)column);
        } else if (is_numeric ? trace(cast->table, steps, name) != NULL
                              : adit_job_get_method(job)->classifies) {
            g_ptr_array_add(inputs, (void *)column);
        }
    }
    for (guint i = 0; i < at_first->len; i++) {
        if (!adit_table_find(prepared->table, adit_column_get_name(at_first->pdata[i]), NULL))
            g_ptr_array_add(inputs, at_first->pdata[i]);
    }
    adit_job_set_names(told, "inputs", inputs);
    if (ignored->len > 0)
        adit_job_set_names(told, "ignore", ignored);
    return told;
}
