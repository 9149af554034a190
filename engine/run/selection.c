/* The columns and rows of a table that a job uses. */
#include "engine/run/selection.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/order.h"
#include "engine/data/roles.h"
#include "engine/run/job.h"
#include "engine/run/shares.h"

enum { ROWS_PER_TASK = 1 << 19 }; /* their numbers fill a huge page */

void adit_selection_clear(AditSelection *selection)
{
    g_clear_pointer(&selection->inputs, g_ptr_array_unref);
    g_clear_pointer(&selection->passed_over, g_ptr_array_unref);
    g_clear_pointer(&selection->classes, adit_column_unref);
    g_clear_pointer(&selection->rows, g_free);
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

/* The categorical columns whose values repeat. */
static void find_categorical(const AditTable *table, GHashTable *except, GPtrArray *columns)
{
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        if (adit_column_has_repeats(column) && !g_hash_table_contains(except, column))
            g_ptr_array_add(columns, (gpointer)column);
    }
}

static gboolean has_numbers(const AditTable *table)
{
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        if (!adit_column_get_levels(adit_table_get_column(table, i)))
            return TRUE;
    }
    return FALSE;
}

static gboolean check_input(const AditColumn *column, const AditSelection *selection,
                            GError **error)
{
    const char *name = adit_column_get_name(column);

    if (column == selection->target)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” is the class, so it cannot also be an input."), name);
    if (adit_column_get_type(column) != ADIT_COLUMN_NUMERIC && !selection->classes)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” holds text, and this method takes only numeric inputs."),
                         name);
    if (adit_column_get_whole(column).missing == adit_column_get_whole(column).rows)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” has no values at all. Leave it out of the inputs."), name);
    return TRUE;
}

static gboolean find_classes(AditSelection *selection, GError **error)
{
    const AditColumn *target = selection->target;
    const size_t known = adit_column_get_whole(target).rows - adit_column_get_whole(target).missing;

    selection->classes =
        adit_share_to_categorical(selection->peers, target, CLAMP(known / 2, 2, ADIT_MOST_CLASSES));
    if (selection->classes)
        return TRUE;
    return adit_fail(
        error, ADIT_ERROR_DATA,
        known / 2 < ADIT_MOST_CLASSES
            ? _("Column “%s” has more different values than half its rows, so it looks "
                "like an identifier or a measurement. Choose as the class a column "
                "whose values repeat.")
            : _("Column “%s” has more than 1,000 different values, so it looks like "
                "an identifier or a measurement. Choose as the class a column with "
                "fewer values."),
        adit_column_get_name(target));
}

static gboolean select_columns(AditSelection *selection, const AditTable *table, const AditJob *job,
                               GError **error)
{
    const AditMethod *method = adit_job_get_method(job);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_autoptr(GPtrArray) ignored = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);

    if (adit_job_is_set(job, "target")) {
        selection->target = adit_table_find(table, adit_job_get_text(job, "target"), error);
        if (!selection->target || (method->classifies && !find_classes(selection, error)))
            return FALSE;
    } else if (method->classifies) {
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("This method needs a class. Choose the column that holds it "
                           "(--target)."));
    }
    if (!find_named(table, job, "inputs", wanted, error) ||
        !find_named(table, job, "ignore", ignored, error))
        return FALSE;
    if (!adit_job_is_set(job, "inputs"))
        adit_guess_inputs(table, selection->target, method->categories, wanted);
    if (wanted->len == 0 && !adit_job_is_set(job, "inputs") && method->learns)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The table has no numeric column to use as an input."));

    for (guint i = 0; i < ignored->len; i++)
        g_hash_table_add(taken, ignored->pdata[i]);
    for (guint i = 0; i < wanted->len; i++) {
        if (!g_hash_table_add(taken, wanted->pdata[i]))
            continue;
        if (method->learns && !check_input(wanted->pdata[i], selection, error))
            return FALSE;
        g_ptr_array_add(selection->inputs, wanted->pdata[i]);
    }
    g_hash_table_add(taken, (gpointer)selection->target);
    if (selection->classes && !adit_job_is_set(job, "inputs"))
        find_categorical(table, taken, selection->passed_over);
    return selection->inputs->len > 0 || !method->learns ||
           adit_fail(error, ADIT_ERROR_DATA,
                     selection->classes || has_numbers(table)
                         ? _("No column is left as an input. Choose at least one.")
                         : _("This method needs numbers, and the table has none. Discriminant "
                             "analysis and the neural network take categories."));
}

size_t adit_rows_drop_gaps(uint32_t *rows, size_t count, const AditColumn *column)
{
    size_t kept = 0;

    if (adit_column_get_missing(column) == 0)
        return count;
    for (size_t position = 0; position < count; position++) {
        rows[kept] = rows[position];
        kept += adit_column_is_missing(column, rows[position]) ? 0 : 1;
    }
    return kept;
}

static void drop_gaps(AditSelection *selection, const AditColumn *column)
{
    selection->row_count = adit_rows_drop_gaps(selection->rows, selection->row_count, column);
}

static gboolean drop_incomplete_rows(AditSelection *selection, AditTeam *team, GError **error)
{
    adit_monitor_begin(adit_team_get_monitor(team), N_("Finding complete rows"), 1);
    for (guint i = 0; i < selection->inputs->len; i++) {
        if (!adit_team_check(team, error))
            return FALSE;
        drop_gaps(selection, selection->inputs->pdata[i]);
        adit_monitor_advance(adit_team_get_monitor(team), (double)i / selection->inputs->len);
    }
    return adit_peers_total(selection->peers, selection->row_count, NULL) > 0 ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("Every row has a missing value in some input. Fill the gaps with the mean, "
                       "or leave out the columns that have most of them."));
}

typedef struct {
    uint32_t *rows;
    size_t count;
} Numbering;

static void number_some(void *data, const AditTask *task)
{
    const Numbering *numbering = data;
    const size_t end = MIN((task->index + 1) * ROWS_PER_TASK, numbering->count);

    for (size_t row = task->index * ROWS_PER_TASK; row < end; row++)
        numbering->rows[row] = (uint32_t)row;
}

uint32_t *adit_number_rows(size_t count, AditTeam *team)
{
    Numbering numbering = {adit_team_allocate(team, count, sizeof(uint32_t)), count};

    adit_team_run(team, adit_divide_up(count, ROWS_PER_TASK), 0, number_some, &numbering);
    return numbering.rows;
}

/* Moves the rows that a step has set apart for testing behind the others. */
static gboolean follow_split(AditSelection *selection, const AditColumn *split, const AditJob *job,
                             GError **error)
{
    g_autofree uint32_t *tested = adit_allocate(selection->row_count, sizeof(uint32_t), error);
    size_t kept = 0;

    if (!tested)
        return FALSE;
    for (size_t i = 0; i < selection->row_count; i++) {
        if (adit_column_get_key(split, selection->rows[i]) == 0)
            selection->rows[kept++] = selection->rows[i];
        else
            tested[selection->set_apart++] = selection->rows[i];
    }
    memcpy(selection->rows + kept, tested, selection->set_apart * sizeof *tested);
    selection->row_count = kept;
    selection->is_split = selection->classes && adit_job_is(job, "evaluation", "resubstitution");
    if (selection->is_split) {
        selection->held_out = selection->set_apart;
        selection->set_apart = 0;
    }
    kept = adit_peers_total(selection->peers, kept, NULL);
    return (kept > 0 && (!selection->is_split ||
                         adit_peers_total(selection->peers, selection->held_out, NULL) > 0)) ||
           adit_fail(error, ADIT_ERROR_DATA,
                     kept > 0 ? _("Column “%s” leaves no complete row for testing.")
                              : _("Column “%s” leaves no complete row for training."),
                     adit_column_get_name(split));
}

gboolean adit_select(AditSelection *selection, const AditTable *table, const AditJob *job,
                     AditTeam *team, GError **error)
{
    const AditColumn *split = adit_table_find_role(table, ADIT_ROLE_SPLIT);

    selection->peers = adit_team_get_peers(team);
    selection->inputs = g_ptr_array_new();
    selection->passed_over = g_ptr_array_new();
    if (adit_job_find_parameter(job, "inputs") && !select_columns(selection, table, job, error))
        return FALSE;

    selection->row_count = adit_table_get_rows(table);
    selection->rows = adit_number_rows(selection->row_count, team);
    if (!adit_team_check(team, error))
        return FALSE;
    if (!adit_job_get_method(job)->learns)
        return TRUE;

    if (selection->classes)
        drop_gaps(selection, selection->classes);
    if (adit_peers_total(selection->peers, selection->row_count, NULL) == 0)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” has no values at all. Choose another class."),
                         adit_column_get_name(selection->target));
    return (!adit_job_is(job, "missing", "drop") || drop_incomplete_rows(selection, team, error)) &&
           (!split || follow_split(selection, split, job, error));
}

const AditColumn *adit_selection_find_names(const AditSelection *selection, const AditTable *table)
{
    const AditColumn *names = adit_table_find_role(table, ADIT_ROLE_IDENTIFIER);

    for (size_t i = 0; !names && i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        if (column != selection->target && adit_column_get_levels(column) &&
            adit_column_get_level_count(column) == adit_column_get_whole(column).rows)
            names = column;
    }
    return names;
}

AditShard adit_selection_get_shard(const AditSelection *selection)
{
    return (AditShard){.inputs = (const AditColumn *const *)selection->inputs->pdata,
                       .input_count = selection->inputs->len,
                       .rows = selection->rows,
                       .row_count = selection->row_count,
                       .classes = selection->classes};
}
