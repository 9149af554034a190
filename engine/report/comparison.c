/* Two runs in one table. */
#include "engine/report/comparison.h"

#include "engine/base/error.h"
#include "engine/prepare/step.h"
#include "engine/report/draft.h"

/* Texts by their labels, in the order in which those first came. */
typedef struct {
    GPtrArray *labels;
    GHashTable *texts[2];
} Sheet;

/* Takes `text`. */
static void note(Sheet *sheet, size_t side, const char *label, char *text)
{
    if (!g_hash_table_contains(sheet->texts[0], label) &&
        !g_hash_table_contains(sheet->texts[1], label))
        g_ptr_array_add(sheet->labels, (char *)label);
    g_hash_table_insert(sheet->texts[side], (char *)label, text);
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
    note(sheet, side, _("Method"), g_strdup(_(adit_job_get_method(report->job)->label)));
    note(sheet, side, _("Data"), g_strdup(report->data_name));
    note(sheet, side, _("Preparation"), g_string_free(steps, FALSE));
    for (size_t i = 0; adit_job_get_parameter(report->job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(report->job, i);
        if (adit_job_is_set(report->job, parameter->key) &&
            !adit_job_explain_unused(report->job, parameter->key))
            note(sheet, side, _(parameter->label), adit_job_describe(report->job, parameter->key));
    }
}

static void add_rows(AditDraft *draft, const AditReport *const reports[2],
                     const char *const headings[2],
                     void (*fill)(Sheet *, size_t, const AditReport *))
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    g_autoptr(GHashTable) left = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) right = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    Sheet sheet = {labels, {left, right}};

    fill(&sheet, 0, reports[0]);
    fill(&sheet, 1, reports[1]);
    for (guint i = 0; i < labels->len; i++) {
        const char *texts[] = {g_hash_table_lookup(left, labels->pdata[i]),
                               g_hash_table_lookup(right, labels->pdata[i])};

        if (fill == note_settings && g_strcmp0(texts[0], texts[1]) == 0)
            continue;
        adit_draft_text(draft, "item", _("Setting or result"), labels->pdata[i]);
        adit_draft_text(draft, headings[0], NULL, texts[0]);
        adit_draft_text(draft, headings[1], NULL, texts[1]);
        adit_draft_end_row(draft);
    }
}

AditTable *adit_reports_compare(const AditReport *const reports[2], const char *const headings[2])
{
    AditDraft *draft = adit_draft_new();

    add_rows(draft, reports, headings, note_settings);
    add_rows(draft, reports, headings, note_results);
    return adit_draft_to_shown_table(draft);
}
