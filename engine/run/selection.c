/* The columns and rows of a table that a job uses. */
#include "engine/run/selection.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/run/job.h"

void adit_selection_clear(AditSelection *selection)
{
    g_clear_pointer(&selection->inputs, g_ptr_array_unref);
    g_clear_pointer(&selection->rows, g_free);
}

const AditColumn *adit_guess_target(const AditTable *table)
{
    static const char *const usual_names[] = {"class", "target", "label", NULL};
    const AditColumn *guess = NULL;

    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        g_autofree char *name = g_ascii_strdown(adit_column_get_name(column), -1);

        if (g_strv_contains(usual_names, name))
            return column;
        if (adit_column_get_type(column) == ADIT_COLUMN_CATEGORICAL &&
            2 * adit_column_get_level_count(column) <= adit_table_get_rows(table))
            guess = column;
    }
    return guess;
}

static gboolean find_named(const AditTable *table, const AditJob *job, const char *key,
                           GPtrArray *columns, GError **error)
{
    JsonArray *names = adit_job_get_names(job, key);

    for (guint i = 0; names && i < json_array_get_length(names); i++) {
        const AditColumn *column =
            adit_table_find(table, json_array_get_string_element(names, i), error);
        if (!column)
            return FALSE;
        g_ptr_array_add(columns, (gpointer)column);
    }
    return TRUE;
}

static void find_numeric(const AditTable *table, const AditColumn *except, GPtrArray *columns)
{
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        if (adit_column_get_type(column) == ADIT_COLUMN_NUMERIC && column != except)
            g_ptr_array_add(columns, (gpointer)column);
    }
}

static gboolean check_input(const AditColumn *column, const AditColumn *target, GError **error)
{
    const char *name = adit_column_get_name(column);

    if (column == target)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” is the class, so it cannot also be an input."), name);
    if (adit_column_get_type(column) != ADIT_COLUMN_NUMERIC)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” holds text, and this method takes only numeric inputs."),
                         name);
    if (adit_column_get_missing(column) == adit_column_get_rows(column))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” has no values at all. Leave it out of the inputs."), name);
    return TRUE;
}

static gboolean select_columns(AditSelection *selection, const AditTable *table, const AditJob *job,
                               GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);

    if (adit_job_is_set(job, "target")) {
        selection->target = adit_table_find(table, adit_job_get_text(job, "target"), error);
        if (!selection->target)
            return FALSE;
    }
    if (!find_named(table, job, "inputs", wanted, error) ||
        !find_named(table, job, "ignore", ignored, error))
        return FALSE;
    if (!adit_job_is_set(job, "inputs"))
        find_numeric(table, selection->target, wanted);
    if (wanted->len == 0 && !adit_job_is_set(job, "inputs"))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The table has no numeric column to use as an input."));

    for (guint i = 0; i < ignored->len; i++)
        g_hash_table_add(taken, ignored->pdata[i]);
    for (guint i = 0; i < wanted->len; i++) {
        if (!g_hash_table_add(taken, wanted->pdata[i]))
            continue;
        if (!check_input(wanted->pdata[i], selection->target, error))
            return FALSE;
        g_ptr_array_add(selection->inputs, wanted->pdata[i]);
    }
    return selection->inputs->len > 0 ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("No numeric column is left as an input. Choose at least one."));
}

static gboolean drop_incomplete_rows(AditSelection *selection, AditMonitor *monitor, GError **error)
{
    adit_monitor_begin(monitor, N_("Finding complete rows"), 1);
    for (guint i = 0; i < selection->inputs->len; i++) {
        const AditColumn *column = selection->inputs->pdata[i];
        size_t kept = 0;

        if (adit_column_get_missing(column) == 0)
            continue;
        if (g_cancellable_set_error_if_cancelled(adit_monitor_get_cancellable(monitor), error))
            return FALSE;
        for (size_t position = 0; position < selection->row_count; position++) {
            selection->rows[kept] = selection->rows[position];
            kept += adit_column_is_missing(column, selection->rows[position]) ? 0 : 1;
        }
        selection->row_count = kept;
        adit_monitor_advance(monitor, (double)i / selection->inputs->len);
    }
    return selection->row_count > 0 ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("Every row has a missing value in some input. Fill the gaps with the mean, "
                       "or leave out the columns that have most of them."));
}

gboolean adit_select(AditSelection *selection, const AditTable *table, const AditJob *job,
                     AditMonitor *monitor, GError **error)
{
    gboolean learns = adit_job_get_method(job)->learns;

    selection->inputs = g_ptr_array_new();
    if (!learns)
        find_numeric(table, NULL, selection->inputs);
    else if (!select_columns(selection, table, job, error))
        return FALSE;

    selection->row_count = adit_table_get_rows(table);
    selection->rows = adit_allocate(selection->row_count, sizeof(uint32_t), error);
    if (!selection->rows)
        return FALSE;
    for (size_t row = 0; row < selection->row_count; row++)
        selection->rows[row] = (uint32_t)row;
    return !learns || !adit_job_is(job, "missing", "drop") ||
           drop_incomplete_rows(selection, monitor, error);
}
