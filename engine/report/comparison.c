/* Two runs in one table. */
#include "engine/report/comparison.h"

#include "engine/base/error.h"
#include "engine/prepare/step.h"
#include "engine/report/draft.h"
#include "engine/report/stored-job.h"

/* Texts by their labels, in the order in which those first came. */
typedef struct {
    GPtrArray *labels;
    GHashTable *texts[2];
    GHashTable *values[2]; /* of settings, in full, which their texts may not be */
} Sheet;

/* Takes `text`. */
static void note(Sheet *sheet, size_t side, const char *label, char *text)
{
    if (!g_hash_table_contains(sheet->texts[0], label) &&
        !g_hash_table_contains(sheet->texts[1], label))
        g_ptr_array_add(sheet->labels, (char *)label);
    g_hash_table_insert(sheet->texts[side], (char *)label, text);
}

/* Takes both. */
static void note_setting(Sheet *sheet, size_t side, const char *label, char *text, char *value)
{
    note(sheet, side, label, text);
    g_hash_table_insert(sheet->values[side], (char *)label, value);
}

/* Those at their defaults as well if `is_whole`. */
static void note_job(Sheet *sheet, size_t side, const AditJob *job, gboolean is_whole)
{
    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        const char *key = parameter->key;

        if (adit_job_is_set(job, key) && !adit_job_explain_unused(job, key) &&
            (is_whole || !adit_job_is_default(job, key)))
            note_setting(sheet, side, _(parameter->label), adit_job_describe(job, key),
                         adit_job_print(job, key));
    }
}

static void note_results(Sheet *sheet, size_t side, const AditReport *report)
{
    for (guint i = 0; i < report->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(report->summary, AditSummaryItem, i);
        if (item->label)
            note(sheet, side, _(item->label), g_strdup(adit_summary_format(item, ADIT_TEXT)));
    }
    note(sheet, side, _("Time"),
         g_strdup(adit_format_duration(adit_report_get_run_seconds(report), ADIT_TEXT)));
}

static void note_settings(Sheet *sheet, size_t side, const AditReport *report)
{
    GString *steps = g_string_new(NULL);

    for (guint i = 0; i < report->steps->len; i++) {
        g_autofree char *values = adit_step_describe(report->steps->pdata[i]);
        g_string_append_printf(steps, *values ? "%s%s (%s)" : "%s%s%s", i > 0 ? " · " : "",
                               _(adit_job_get_method(report->steps->pdata[i])->label), values);
    }

    const char *method = _(adit_job_get_method(report->job)->label);
    g_autoptr(JsonNode) stored = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(stored, adit_steps_store(report->steps));
    note_setting(sheet, side, _("Method"), g_strdup(method), g_strdup(method));
    note_setting(sheet, side, _("Data"), g_strdup(report->data_name), g_strdup(report->data_name));
    if (report->import_options)
        note_job(sheet, side, report->import_options, FALSE);
    note_setting(sheet, side, _("Preparation"), g_string_free(steps, FALSE),
                 json_to_string(stored, FALSE));
    note_job(sheet, side, report->job, TRUE);
}

static GHashTable *list_no_texts(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
}

static void add_rows(AditDraft *draft, const AditReport *const reports[2],
                     const char *const headings[2],
                     void (*fill)(Sheet *, size_t, const AditReport *))
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    Sheet sheet = {labels, {list_no_texts(), list_no_texts()}, {list_no_texts(), list_no_texts()}};

    fill(&sheet, 0, reports[0]);
    fill(&sheet, 1, reports[1]);
    for (guint i = 0; i < labels->len; i++) {
        const char *label = labels->pdata[i];
        const char *texts[] = {g_hash_table_lookup(sheet.texts[0], label),
                               g_hash_table_lookup(sheet.texts[1], label)};
        const gboolean is_setting = fill == note_settings;

        if (is_setting && g_strcmp0(g_hash_table_lookup(sheet.values[0], label),
                                    g_hash_table_lookup(sheet.values[1], label)) == 0)
            continue;

        g_autofree char *marked = is_setting && g_strcmp0(texts[0], texts[1]) == 0
                                      ? g_strdup_printf(_("%s (differs in a detail)"), label)
                                      : NULL;
        adit_draft_text(draft, "item", _("Setting or result"), marked ? marked : label);
        adit_draft_text(draft, headings[0], NULL, texts[0]);
        adit_draft_text(draft, headings[1], NULL, texts[1]);
        adit_draft_end_row(draft);
    }
    for (size_t side = 0; side < 2; side++) {
        g_hash_table_unref(sheet.texts[side]);
        g_hash_table_unref(sheet.values[side]);
    }
}

AditTable *adit_reports_compare(const AditReport *const reports[2], const char *const headings[2])
{
    AditDraft *draft = adit_draft_new();

    add_rows(draft, reports, headings, note_settings);
    add_rows(draft, reports, headings, note_results);
    return adit_draft_to_shown_table(draft);
}
