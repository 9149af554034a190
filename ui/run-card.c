/* A run's row in the list of runs. */
#include "ui/run-card.h"

#include "engine/base/error.h"
#include "engine/run/job.h"
#include "ui/widgets.h"

enum { CARD_CHARACTERS = 20 };

/* Of the settings that had an effect: each on a line, and briefly those that are not the defaults.
 */
static void describe_job(const AditJob *job, GString *all, GString *changed)
{
    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        g_autofree char *value = adit_job_print(job, parameter->key);
        if (!value || parameter->type == ADIT_PARAMETER_COLUMNS ||
            g_str_equal(parameter->key, "selected") || adit_job_explain_unused(job, parameter->key))
            continue;

        g_autofree char *shown = adit_job_describe(job, parameter->key);
        g_autofree char *line = g_strdup_printf(_("%s: %s"), _(parameter->label), shown);
        g_string_append_printf(all, "\n%s", line);

        if (g_strcmp0(value, parameter->fallback) == 0 ||
            adit_parameter_allows_automatic(parameter) || parameter->type == ADIT_PARAMETER_COLUMN)
            continue;
        g_string_append(changed, changed->len > 0 ? " · " : "");
        if (parameter->type == ADIT_PARAMETER_CHOICE)
            g_string_append(changed, shown);
        else
            g_string_append(changed, parameter->choices || parameter->type <= ADIT_PARAMETER_TEXT ||
                                             parameter->type == ADIT_PARAMETER_NUMBERS
                                         ? line
                                         : _(parameter->label));
    }
}

static char *describe_cost(const AditReport *report)
{
    const char *total = adit_format_duration(adit_report_get_run_seconds(report), ADIT_TEXT);
    g_autofree char *memory = g_format_size(report->working_bytes);
    g_autofree char *place = adit_report_describe_place(report);

    if (adit_job_is_on_cluster(report->job) && !report->verdict)
        return g_strdup_printf(_("%s on %s"), total, place);
    if (report->working_bytes == 0)
        return g_strdup(total);
    return g_strdup_printf(_("Fit in %s, with %s"),
                           adit_format_duration(report->fit_seconds, ADIT_TEXT), memory);
}

static void add_wrapped(GtkWidget *lines, const char *text, const char *style)
{
    GtkWidget *label = adit_label_new(text, style);

    g_object_set(label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                 CARD_CHARACTERS, "max-width-chars", CARD_CHARACTERS, "visible", *text != '\0',
                 NULL);
    gtk_box_append(GTK_BOX(lines), label);
}

GtkWidget *adit_run_card_new(const AditRecord *record)
{
    const AditReport *report = record->report;
    GtkWidget *outdated = adit_styled(adit_paragraph_new(NULL, "caption"), "outdated");
    GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 1);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", lines, NULL);
    g_autofree char *title = adit_record_dup_title(record);
    g_autofree char *cost = describe_cost(report);
    g_autoptr(GString) settings = g_string_new(_(adit_job_get_method(report->job)->label));
    g_autoptr(GString) changed = g_string_new(NULL);

    describe_job(report->job, settings, changed);
    add_wrapped(lines, title, "heading");
    gtk_box_append(GTK_BOX(lines), adit_line_new(report->data_name, "detail"));
    add_wrapped(lines, changed->str, "detail");
    gtk_box_append(GTK_BOX(lines), adit_line_new(cost, "detail"));
    gtk_box_append(GTK_BOX(lines), outdated);
    adit_widget_describe(row, title, settings->str);
    g_object_set_data_full(G_OBJECT(row), "record", adit_record_ref(record),
                           (GDestroyNotify)adit_record_unref);
    return row;
}

const AditRecord *adit_run_card_get_record(void *card)
{
    return g_object_get_data(card, "record");
}

void adit_run_card_set_outdated(void *card, const char *reason)
{
    GtkWidget *label = gtk_widget_get_last_child(gtk_list_box_row_get_child(card));

    gtk_label_set_text(GTK_LABEL(label), reason ? reason : "");
    gtk_widget_set_visible(label, reason != NULL);
}
