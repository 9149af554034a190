/* What a model needs of its table's import and preparation, to score other rows. */
#include "engine/prepare/carry.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/import/options.h"
#include "engine/report/document.h"

/* The steps that made the run's inputs, each with no more than those need of it. */
static GArray *list_needed(const AditRun *run)
{
    const GArray *outcomes = run->dataset->outcomes;
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GArray *carried = adit_outcomes_new();

    for (guint i = 0; outcomes->len > 0 && i < run->selection->inputs->len; i++)
        g_hash_table_add(needed, g_strdup(adit_column_get_name(run->selection->inputs->pdata[i])));
    for (guint i = outcomes->len; i-- > 0;) {
        const AditOutcome *outcome = &g_array_index(outcomes, AditOutcome, i);
        AditTable *learned =
            outcome->learned ? adit_step_get_kind(outcome->step)->narrow(outcome->learned, needed)
                             : NULL;

        if (learned)
            g_array_prepend_vals(
                carried, (&(AditOutcome){adit_job_dup(outcome->step), .learned = learned}), 1);
    }
    return carried;
}

static char *name_table(guint index)
{
    return g_strdup_printf("step_%u", index + 1);
}

static void add_categorical(AditJob *options, const char *name)
{
    if (adit_job_lists(options, "categorical", name))
        return;

    g_autofree char *before = adit_job_print(options, "categorical");
    g_autoptr(GString) list = g_string_new(adit_job_is_set(options, "categorical") ? before : "");
    adit_list_append(list, name);
    adit_job_set(options, "categorical", list->str, NULL);
}

/* Another file may have only those of a column's categories that look like numbers. */
static void keep_spelling(AditJob *options, const AditColumn *column)
{
    if (column && adit_column_get_levels(column) &&
        adit_names_need_spelling(adit_column_get_levels(column)))
        add_categorical(options, adit_column_get_name(column));
}

AditJob *adit_carry_dup_options(const AditRun *run)
{
    const AditJob *own = run->dataset->origin->options;
    AditJob *options = own ? adit_job_dup(own) : adit_job_new(&adit_import_method);

    for (guint i = 0; i < run->selection->inputs->len; i++)
        keep_spelling(options, run->selection->inputs->pdata[i]);
    keep_spelling(options, run->selection->target);
    return options;
}

static void save_options(const AditJob *options, AditReport *report)
{
    g_autoptr(JsonObject) meanings = json_object_new();

    for (const char *const *key = adit_import_meaning_keys; *key; key++) {
        g_autofree char *text = adit_job_print(options, *key);
        if (!adit_job_is_default(options, *key))
            json_object_set_string_member(meanings, *key, text);
    }
    if (json_object_get_size(meanings) > 0) {
        json_object_set_object_member(report->model, "import", g_steal_pointer(&meanings));
        report->model_version = 2;
    }
}

void adit_carry_save(const AditRun *run)
{
    g_autoptr(GArray) carried = list_needed(run);
    g_autoptr(GString) ids = g_string_new(NULL);
    g_autoptr(AditJob) options = adit_carry_dup_options(run);

    save_options(options, run->report);
    for (guint i = 0; i < carried->len; i++) {
        const AditOutcome *outcome = &g_array_index(carried, AditOutcome, i);
        const AditMethod *form = adit_job_get_method(outcome->step);
        g_autofree char *id = name_table(i);

        adit_list_append(ids, form->id);
        adit_report_add_model_table(run->report, g_intern_string(id), form->label,
                                    adit_table_ref(outcome->learned));
    }
    if (carried->len > 0) {
        json_object_set_string_member(run->report->model, "steps", ids->str);
        run->report->model_version = 2;
    }
}

gboolean adit_carry_advise(const AditSavedModel *saved, AditJob *options, GError **error)
{
    JsonObject *meanings = adit_json_get_object(adit_saved_model_get_settings(saved), "import");
    g_auto(GStrv) names = adit_list_split(adit_json_get_string(meanings, "categorical"));

    for (const char *const *key = adit_import_meaning_keys; *key; key++) {
        const char *text = adit_json_get_string(meanings, *key);
        if (text && adit_job_is_default(options, *key) && !adit_job_set(options, *key, text, error))
            return FALSE;
    }
    for (char **name = names; *name; name++)
        add_categorical(options, *name);
    return TRUE;
}

static AditDataset *apply_all(const GArray *carried, const AditDataset *other, AditTeam *team,
                              GError **error)
{
    g_autoptr(AditTable) table = adit_table_ref(other->table);

    for (guint i = 0; i < carried->len; i++) {
        const AditOutcome *outcome = &g_array_index(carried, AditOutcome, i);
        g_autoptr(AditTable) before = g_steal_pointer(&table);

        table = adit_step_get_kind(outcome->step)->apply(outcome->learned, before, team, error);
        if (!table) {
            g_prefix_error(error, _("%s: "), other->name);
            return NULL;
        }
    }
    return adit_dataset_derive(other, g_steal_pointer(&table));
}

AditDataset *adit_carry_replay(const AditSavedModel *saved, const AditDataset *other,
                               AditTeam *team, GError **error)
{
    const char *list = adit_json_get_string(adit_saved_model_get_settings(saved), "steps");
    g_auto(GStrv) ids = adit_list_split(list);
    g_autoptr(GArray) carried = adit_outcomes_new();

    for (guint i = 0; ids[i]; i++) {
        const AditStepKind *kind = adit_step_kinds_find(ids[i]);
        g_autofree char *id = name_table(i);
        const AditTable *learned = adit_saved_model_get_table(saved, id, NULL);

        if (!kind || !kind->apply || !learned) {
            adit_saved_model_reject(id, error);
            return NULL;
        }
        g_array_append_vals(
            carried,
            (&(AditOutcome){adit_job_new(&kind->form), .learned = adit_table_ref(learned)}), 1);
    }
    for (guint i = 0; carried->len > 0 && i < other->outcomes->len; i++) {
        const AditOutcome *outcome = &g_array_index(other->outcomes, AditOutcome, i);
        if (outcome->learned) {
            adit_fail(error, ADIT_ERROR_DATA,
                      _("The model prepares the rows as it did in training. Remove the step “%s”, "
                        "which would change them before that."),
                      _(adit_job_get_method(outcome->step)->label));
            return NULL;
        }
    }
    return apply_all(carried, other, team, error);
}

AditDataset *adit_carry_repeat(const AditRun *run, const AditDataset *other, GError **error)
{
    g_autoptr(GArray) carried = list_needed(run);

    return apply_all(carried, other, run->loop->team, error);
}
