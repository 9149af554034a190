/* Takes a table through a list of steps. */
#include "engine/prepare/prepare.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/report/draft.h"

static void clear_work(AditStepWork *work)
{
    g_free((void *)work->training);
    g_free(work->detail);
    g_free(work->is_removed);
    g_ptr_array_unref(work->dropped);
    g_clear_pointer(&work->learned, adit_table_unref);
    g_clear_pointer(&work->table, adit_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditStepWork, clear_work)

static gboolean find_training_rows(AditStepWork *work, GError **error)
{
    const AditTable *table = work->dataset->table;
    const AditColumn *split = adit_table_find_role(table, ADIT_ROLE_SPLIT);
    uint32_t *rows = adit_team_allocate(work->team, adit_table_get_rows(table), sizeof(uint32_t));

    work->training = rows;
    for (uint32_t row = 0; rows && row < adit_table_get_rows(table); row++) {
        rows[work->training_count] = row;
        work->training_count += !split || adit_column_get_key(split, row) == 0;
    }
    return adit_team_check(work->team, error) &&
           (work->training_count > 0 ||
            adit_fail(error, ADIT_ERROR_DATA, _("No row is left for training.")));
}

static void adopt_table(AditDataset *dataset, AditTable *table)
{
    adit_table_unref(dataset->table);
    dataset->table = table;
}

static gboolean remove_rows(AditDataset *dataset, const guint8 *is_removed, GError **error)
{
    const size_t rows = adit_table_get_rows(dataset->table);
    g_autofree uint32_t *kept = g_new(uint32_t, rows);
    size_t count = 0;

    for (uint32_t row = 0; row < rows; row++) {
        kept[count] = row;
        count += !is_removed[row];
    }
    if (count == 0 || count == rows)
        return count > 0 || adit_fail(error, ADIT_ERROR_DATA, _("No row is left."));

    dataset->source_row_count = adit_dataset_count_source_rows(dataset);

    g_autoptr(GBytes) picked = g_bytes_new(kept, count * sizeof *kept);
    adopt_table(dataset, adit_table_pick(dataset->table, picked));
    for (size_t i = 0; i < count; i++)
        kept[i] = (uint32_t)adit_dataset_number_row(dataset, kept[i]) - 1;
    g_clear_pointer(&dataset->source_rows, g_bytes_unref);
    dataset->source_rows = g_bytes_new(kept, count * sizeof *kept);
    return TRUE;
}

static gboolean change_columns(AditStepWork *work, GError **error)
{
    const AditTable *table = work->dataset->table;
    g_autoptr(GHashTable) replacements = adit_replacements_new();

    for (guint i = 0; i < work->dropped->len; i++)
        g_hash_table_insert(replacements, work->dropped->pdata[i], NULL);
    if (work->dropped->len > 0)
        work->detail = adit_columns_list_names(work->dropped);
    if (!work->table)
        work->table =
            work->learned
                ? adit_step_get_kind(work->step)->apply(work->learned, table, work->team, error)
                : adit_table_replace(table, replacements, NULL, error);
    return work->table != NULL;
}

/* The class must outlast a step, and a loss of one of its values is worth a warning. */
static gboolean check_class(AditDataset *dataset, const AditColumn *before, const AditJob *step,
                            GError **error)
{
    const AditColumn *after = adit_table_find(dataset->table, adit_column_get_name(before), NULL);

    if (!after)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” is the class, which no step may remove or replace."),
                         adit_column_get_name(before));
    if (!adit_column_get_levels(before) || adit_column_get_role(after) != ADIT_ROLE_CLASS ||
        adit_job_find_parameter(step, "where") || adit_step_get_kind(step)->is_by_number)
        return TRUE;

    g_autofree int32_t *keys =
        adit_names_match(adit_column_get_levels(before), adit_column_get_levels(after));
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    for (size_t key = 0; key < adit_column_get_level_count(before); key++) {
        if (keys[key] < 0)
            g_ptr_array_add(lost, (char *)adit_column_get_level(before, key));
    }

    g_autofree char *names = adit_names_list(lost);
    if (lost->len > 0)
        g_ptr_array_add(
            dataset->warnings,
            g_strdup_printf(
                g_dngettext(GETTEXT_PACKAGE, "The step “%s” leaves no row of the class %s.",
                            "The step “%s” leaves no row of the classes %s.", lost->len),
                _(adit_job_get_method(step)->label), names));
    return TRUE;
}

/* `dataset` is still being made, and so may change. */
static gboolean take_step(AditDataset *dataset, const AditDataset *source, const AditJob *step,
                          AditTeam *team, GError **error)
{
    const size_t rows = adit_table_get_rows(dataset->table);
    const size_t columns = adit_table_get_column_count(dataset->table);
    g_autoptr(AditTable) before = adit_table_ref(dataset->table);
    const AditColumn *target = adit_table_find_role(before, ADIT_ROLE_CLASS);
    g_auto(AditStepWork) work = {step, dataset, team, .source = source,
                                 .dropped = g_ptr_array_new()};

    adit_monitor_begin(adit_team_get_monitor(team), adit_job_get_method(step)->label, 1);
    if (!adit_job_check(step, error) || !find_training_rows(&work, error) ||
        !adit_step_get_kind(step)->run(&work, error) || !adit_team_check(team, error) ||
        !change_columns(&work, error))
        return FALSE;
    adopt_table(dataset, g_steal_pointer(&work.table));
    if ((work.is_removed && !remove_rows(dataset, work.is_removed, error)) ||
        (target && !check_class(dataset, target, step, error)))
        return FALSE;

    const AditOutcome outcome = {
        .step = adit_job_dup(step),
        .rows_removed = rows - adit_table_get_rows(dataset->table),
        .columns_removed = columns + work.added - adit_table_get_column_count(dataset->table),
        .columns_added = work.added,
        .rows = adit_table_get_rows(dataset->table),
        .columns = adit_table_get_column_count(dataset->table),
        .detail = g_steal_pointer(&work.detail),
        .learned = g_steal_pointer(&work.learned),
    };
    g_array_append_val(dataset->outcomes, outcome);
    return TRUE;
}

AditDataset *adit_prepare(const AditDataset *source, const GPtrArray *steps, size_t threads,
                          AditMonitor *monitor, size_t *failed, GError **error)
{
    g_autoptr(AditDataset) dataset = adit_dataset_derive(source, adit_table_ref(source->table));
    g_autoptr(AditTeam) team = adit_team_new(threads, monitor);
    const double started = adit_now();

    for (guint i = 0; i < steps->len; i++) {
        if (take_step(dataset, source, steps->pdata[i], team, error))
            continue;
        if (failed)
            *failed = i;
        else
            g_prefix_error(error, _("Step %u, “%s”: "), i + 1,
                           _(adit_job_get_method(steps->pdata[i])->label));
        return NULL;
    }
    dataset->prepare_seconds = adit_now() - started;
    return g_steal_pointer(&dataset);
}

char *adit_outcome_describe(const AditOutcome *outcome)
{
    GString *text = g_string_new(NULL);

    if (outcome->rows_removed > 0)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, "%s row removed. ", "%s rows removed. ",
                                           outcome->rows_removed),
                               adit_format_count(outcome->rows_removed, ADIT_TEXT));
    if (outcome->columns_removed > 0)
        g_string_append_printf(text,
                               g_dngettext(GETTEXT_PACKAGE, "%s column removed. ",
                                           "%s columns removed. ", outcome->columns_removed),
                               adit_format_count(outcome->columns_removed, ADIT_TEXT));
    g_string_append(text, outcome->detail ? outcome->detail
                          : text->len > 0 ? ""
                                          : _("Nothing removed."));
    return g_strchomp(g_string_free(text, FALSE));
}

static gboolean tests_on_own_rows(const AditJob *job)
{
    return adit_job_get_method(job)->classifies &&
           !adit_job_is(job, "evaluation", "resubstitution") &&
           !adit_job_is(job, "evaluation", "test");
}

void adit_report_outcomes(const AditDataset *dataset, AditReport *report)
{
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < dataset->outcomes->len; i++) {
        const AditOutcome *outcome = &g_array_index(dataset->outcomes, AditOutcome, i);
        const AditMethod *form = adit_job_get_method(outcome->step);
        g_autofree char *settings = adit_step_describe(outcome->step);

        adit_draft_word(draft, "step", _("Step"), form->id, _(form->label));
        adit_draft_text(draft, NULL, _("Settings"), *settings ? settings : NULL);
        adit_draft_number(draft, "rows_removed", _("Rows removed"), (double)outcome->rows_removed);
        adit_draft_number(draft, "columns_removed", _("Columns removed"),
                          (double)outcome->columns_removed);
        adit_draft_number(draft, "rows", _("Rows left"), (double)outcome->rows);
        adit_draft_number(draft, "columns", _("Columns left"), (double)outcome->columns);
        adit_draft_text(draft, "detail", _("Detail"), outcome->detail);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "preparation", N_("Preparation"), ADIT_TABLE_MAIN);
    for (guint i = 0; i < dataset->outcomes->len; i++) {
        const AditOutcome *outcome = &g_array_index(dataset->outcomes, AditOutcome, i);
        g_autofree char *id = g_strdup_printf("loadings_%u", i + 1);

        if (outcome->rows_removed > 0 && adit_job_find_parameter(outcome->step, "drop-outliers") &&
            tests_on_own_rows(report->job))
            adit_report_warn(
                report,
                _("Step %u removed outliers from the rows for testing too, so the test error may "
                  "be far too low. Test on another file, or split the rows in an earlier step."),
                i + 1);
        if (outcome->columns_added > 0 && outcome->learned)
            adit_report_add_table(report, g_intern_string(id), N_("Loadings of the components"),
                                  ADIT_TABLE_EXTRA, adit_table_ref(outcome->learned));
    }
}
