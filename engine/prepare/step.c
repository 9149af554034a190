/* The list of the kinds of step, and what they share. */
#include "engine/prepare/step.h"

#include "engine/base/error.h"

#include "engine/prepare/numbered.h"
#include "engine/report/saved-model.h"

extern const AditStepKind adit_where_step, adit_sample_step, adit_split_step,
    adit_drop_incomplete_step, adit_fill_step, adit_drop_duplicates_step, adit_drop_outliers_step,
    adit_log_step, adit_drop_constant_step, adit_drop_sparse_step, adit_drop_correlated_step,
    adit_pca_step;

static const AditStepKind *const kinds[] = {
    &adit_where_step,
    &adit_sample_step,
    &adit_split_step,
    &adit_drop_incomplete_step,
    &adit_fill_step,
    &adit_drop_duplicates_step,
    &adit_drop_outliers_step,
    &adit_log_step,
    &adit_drop_constant_step,
    &adit_drop_sparse_step,
    &adit_drop_correlated_step,
    &adit_pca_step,
    &adit_keep_rows_step,
    &adit_new_column_step,
};

const AditStepKind *adit_step_kinds_get(size_t index)
{
    return index < G_N_ELEMENTS(kinds) ? kinds[index] : NULL;
}

const AditStepKind *adit_step_kinds_find(const char *id)
{
    for (size_t i = 0;; i++) {
        const AditStepKind *kind = adit_step_kinds_get(i);
        if (!kind || g_str_equal(kind->form.id, id))
            return kind;
    }
}

char *adit_step_describe(const AditJob *step)
{
    GString *text = g_string_new(adit_step_get_new_column(step));

    for (size_t i = 0; !adit_step_get_kind(step)->is_by_number && adit_job_get_parameter(step, i);
         i++) {
        const AditParameter *parameter = adit_job_get_parameter(step, i);
        const gboolean is_main = g_str_equal(parameter->key, adit_job_get_method(step)->id);

        if (!adit_job_is_set(step, parameter->key) ||
            (!is_main && adit_job_is_default(step, parameter->key)))
            continue;

        g_autofree char *value = adit_job_describe(step, parameter->key);
        g_string_append(text, text->len > 0 ? "; " : "");
        if (!is_main || parameter->type == ADIT_PARAMETER_REAL)
            g_string_append_printf(text, _("%s: "), _(parameter->label));
        g_string_append(text, value);
    }
    return g_string_free(text, FALSE);
}

static GPtrArray *list_named(const AditTable *table, JsonArray *names, gboolean only_numeric,
                             GError **error)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < json_array_get_length(names); i++) {
        const char *name = json_array_get_string_element(names, i);
        const AditColumn *column = adit_table_find(table, name, error);

        if (!column)
            return NULL;
        if (only_numeric && adit_column_get_levels(column)) {
            adit_fail(error, ADIT_ERROR_DATA,
                      _("Column “%s” holds text, and this step needs numbers."), name);
            return NULL;
        }
        if (g_hash_table_add(taken, (void *)column))
            g_ptr_array_add(columns, (void *)column);
    }
    return g_steal_pointer(&columns);
}

GPtrArray *adit_step_list_columns(const AditStepWork *work, gboolean only_numeric, GError **error)
{
    const AditTable *table = work->dataset->table;
    JsonArray *names = adit_job_get_names(work->step, "of");
    g_autoptr(GPtrArray) columns =
        names ? list_named(table, names, only_numeric, error) : g_ptr_array_new();

    if (!columns)
        return NULL;
    for (size_t i = 0; !names && i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        if (adit_column_get_role(column) <= ADIT_ROLE_INPUT &&
            !(only_numeric && adit_column_get_levels(column)))
            g_ptr_array_add(columns, (void *)column);
    }
    if (columns->len > 0)
        return g_steal_pointer(&columns);
    adit_fail(error, ADIT_ERROR_DATA,
              only_numeric ? _("There is no numeric input to work on.")
                           : _("There is no input to work on."));
    return NULL;
}

guint8 *adit_step_mark_rows(AditStepWork *work)
{
    return work->is_removed =
               adit_team_allocate(work->team, adit_table_get_rows(work->dataset->table), 1);
}

AditLoop *adit_step_make_loop(const AditStepWork *work, const GPtrArray *columns,
                              const uint32_t *rows, size_t count)
{
    return adit_loop_new(
        work->team,
        &(AditShard){(const AditColumn *const *)columns->pdata, columns->len, rows, count}, 1);
}

AditMoments *adit_step_measure(const AditStepWork *work, const GPtrArray *columns, GError **error)
{
    g_autofree AditLoop *loop =
        adit_step_make_loop(work, columns, work->training, work->training_count);

    return adit_moments_measure(loop, error);
}

const AditColumn *adit_learned_get(const AditTable *learned, const char *name, AditColumnType type,
                                   GError **error)
{
    const AditColumn *column = adit_table_find(learned, name, NULL);

    if (column && adit_column_get_type(column) == type && adit_column_get_missing(column) == 0)
        return column;
    adit_saved_model_reject(name, error);
    return NULL;
}

AditTable *adit_learned_narrow(const AditTable *learned, const char *result, GHashTable *needed)
{
    const AditColumn *sources = adit_table_find(learned, "column", NULL);
    const AditColumn *results = adit_table_find(learned, result, NULL);
    uint32_t *rows = g_new(uint32_t, adit_table_get_rows(learned));
    size_t count = 0;

    for (uint32_t row = 0; row < adit_table_get_rows(learned); row++) {
        if (g_hash_table_contains(needed, adit_column_format(results, row, 0, ADIT_TEXT)))
            rows[count++] = row;
    }
    for (size_t i = 0; i < count; i++)
        g_hash_table_add(needed, g_strdup(adit_column_format(sources, rows[i], 0, ADIT_TEXT)));

    g_autoptr(GBytes) list = g_bytes_new_take(rows, count * sizeof *rows);
    return count > 0 ? adit_table_pick(learned, list) : NULL;
}

const AditColumn *adit_step_find_numbers(const AditTable *table, const char *name, GError **error)
{
    const AditColumn *column = adit_table_find(table, name, NULL);

    if (column && !adit_column_get_levels(column))
        return column;
    adit_fail(error, ADIT_ERROR_DATA,
              column ? _("Column “%s” holds text, and the model needs numbers there.")
                     : _("The table lacks the column “%s”, which the model needs. Columns are "
                         "matched by name."),
              name);
    return NULL;
}

static void release(void *column)
{
    if (column)
        adit_column_unref(column);
}

GHashTable *adit_replacements_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, release);
}

AditTable *adit_table_replace(const AditTable *table, GHashTable *replacements,
                              const GPtrArray *added, GError **error)
{
    const size_t count = adit_table_get_column_count(table);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) columns = adit_columns_new();

    for (size_t i = 0; i < count + (added ? added->len : 0); i++) {
        void *column =
            i < count ? (void *)adit_table_get_column(table, i) : added->pdata[i - count];

        if (g_hash_table_contains(replacements, column))
            column = g_hash_table_lookup(replacements, column);
        if (column && !g_hash_table_add(names, (char *)adit_column_get_name(column))) {
            adit_fail(error, ADIT_ERROR_DATA,
                      _("The table already has a column “%s”. Rename or skip it."),
                      adit_column_get_name(column));
            return NULL;
        }
        if (column)
            g_ptr_array_add(columns, adit_column_ref(column));
    }
    if (columns->len > 0)
        return adit_table_new(g_steal_pointer(&columns));
    adit_fail(error, ADIT_ERROR_DATA, _("No column is left."));
    return NULL;
}
