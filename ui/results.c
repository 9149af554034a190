/* The list of runs, and the figures, summary and tables of the one selected. */
#include "ui/results.h"

#include "engine/base/error.h"
#include "engine/run/job.h"
#include "ui/figure-view.h"
#include "ui/notices.h"
#include "ui/table-view.h"
#include "ui/widgets.h"

struct _AditResults {
    AdwBin parent;
    const AditReport *report; /* owned by its row of the list */
    guint run_count;
    GtkWidget *live_row; /* of the run under way, which has a figure and no report */
    gboolean is_updating;
    GtkDropDown *figures;

    GtkStack *stack;
    GtkListBox *runs;
    AditNotices *notices;
    GtkBox *toolbar;
    GtkWidget *figure_area;
    AditFigureView *figure_view;
    AditTableView *table_view;
    GtkWidget *footer;
    GtkBox *summary;
    GtkBox *tables;
};

G_DEFINE_FINAL_TYPE(AditResults, adit_results, ADW_TYPE_BIN)

const AditReport *adit_results_get_report(AditResults *self)
{
    return self->report;
}

const AditFigure *adit_results_get_figure(AditResults *self)
{
    const AditReport *report = adit_results_get_report(self);
    guint position = gtk_drop_down_get_selected(self->figures);

    return report && position < report->figures->len ? report->figures->pdata[position] : NULL;
}

static void show_figure(AditResults *self)
{
    if (self->is_updating)
        return;
    adit_figure_view_show(self->figure_view,
                          self->live_row && !self->report
                              ? g_object_get_data(G_OBJECT(self->live_row), "figure")
                              : adit_results_get_figure(self));
    g_signal_emit_by_name(self, "changed");
}

/* Stays on the same kind of figure from one run to the next, so that they can be compared. */
static void list_figures(AditResults *self)
{
    const GPtrArray *figures = self->report->figures;
    GtkStringObject *previous = gtk_drop_down_get_selected_item(self->figures);
    g_autofree const char **titles = g_new0(const char *, figures->len + 1);
    guint selected = 0;

    for (guint i = 0; i < figures->len; i++) {
        titles[i] = ((const AditFigure *)figures->pdata[i])->title;
        if (previous && g_str_equal(titles[i], gtk_string_object_get_string(previous)))
            selected = i;
    }
    adit_drop_down_set_choices(self->figures, titles, selected);
}

static void list_summary(AditResults *self)
{
    adit_box_clear(self->summary);
    for (guint i = 0; i < self->report->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(self->report->summary, AditSummaryItem, i);
        GtkWidget *pair = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        GtkWidget *name = adit_label_new(_(item->label), "caption");

        gtk_widget_add_css_class(name, "dim-label");
        gtk_box_append(GTK_BOX(pair), name);
        gtk_box_append(GTK_BOX(pair),
                       adit_label_new(adit_summary_format(item, ADIT_TEXT), "heading"));
        gtk_box_append(self->summary, pair);
    }
}

/* At most one table is open, and it closes when its button is pressed again. */
static void on_table_toggled(GtkToggleButton *button, AditResults *self)
{
    const gboolean is_open = gtk_toggle_button_get_active(button);

    for (GtkWidget *other = gtk_widget_get_first_child(GTK_WIDGET(self->tables)); is_open && other;
         other = gtk_widget_get_next_sibling(other)) {
        if (other != GTK_WIDGET(button))
            gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(other), FALSE);
    }
    if (is_open)
        adit_table_view_show(self->table_view, g_object_get_data(G_OBJECT(button), "table"),
                             gtk_button_get_label(GTK_BUTTON(button)), ADIT_DIGITS_SHOWN);
    gtk_widget_set_visible(GTK_WIDGET(self->table_view),
                           is_open || self->report->figures->len == 0);
}

/* Takes `table`. */
static void add_table(AditResults *self, const char *title, AditTable *table)
{
    GtkWidget *button = gtk_toggle_button_new_with_label(title);

    gtk_widget_set_tooltip_text(button, _("Show or hide this table"));
    g_object_set_data_full(G_OBJECT(button), "table", table, (GDestroyNotify)adit_table_unref);
    g_signal_connect(button, "toggled", G_CALLBACK(on_table_toggled), self);
    gtk_box_append(self->tables, button);
}

static void list_tables(AditResults *self)
{
    const AditReport *report = self->report;
    AditTable *rows = adit_report_dup_rows(report);

    adit_box_clear(self->tables);
    for (guint i = 0; i < report->tables->len; i++) {
        const AditReportTable *entry = &g_array_index(report->tables, AditReportTable, i);
        add_table(self, _(entry->title), adit_table_ref(entry->table));
    }
    if (rows)
        add_table(self, _("Rows"), rows);

    GtkWidget *first = gtk_widget_get_first_child(GTK_WIDGET(self->tables));
    if (first && report->figures->len == 0)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(first), TRUE);
}

static void show_page(AditResults *self)
{
    const AditReport *report = adit_results_get_report(self);

    gtk_stack_set_visible_child_name(self->stack, report || self->live_row ? "runs" : "empty");
    gtk_widget_set_visible(self->figure_area, !report || report->figures->len > 0);
    gtk_widget_set_visible(GTK_WIDGET(self->table_view), FALSE);
    gtk_widget_set_visible(GTK_WIDGET(self->toolbar), report != NULL);
    gtk_widget_set_visible(self->footer, report != NULL);
    adit_notices_show(self->notices, report ? report->warnings : NULL);

    if (report) {
        self->is_updating = TRUE;
        list_figures(self);
        list_summary(self);
        list_tables(self);
        self->is_updating = FALSE;
    }
    show_figure(self);
}

static void on_run_selected(AditResults *self, GtkListBoxRow *row)
{
    if (!row)
        return;
    self->report = g_object_get_data(G_OBJECT(row), "report");
    show_page(self);
}

static GtkWidget *add_row(AditResults *self, GtkWidget *child)
{
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", child, NULL);

    gtk_list_box_prepend(self->runs, row);
    return row;
}

void adit_results_preview(AditResults *self, const AditFigure *figure)
{
    const gboolean is_first = !self->live_row;

    if (is_first) {
        self->live_row = add_row(self, adit_line_new(_("Running…"), "heading"));
        adit_widget_describe(self->live_row, _("Running…"), _("Watch the run under way"));
    }
    g_object_set_data_full(G_OBJECT(self->live_row), "figure", adit_figure_ref(figure),
                           (GDestroyNotify)adit_figure_unref);
    if (is_first)
        gtk_list_box_select_row(self->runs, GTK_LIST_BOX_ROW(self->live_row));
    else if (!self->report)
        adit_figure_view_show(self->figure_view, figure);
}

gboolean adit_results_is_previewing(AditResults *self)
{
    return self->live_row != NULL;
}

void adit_results_end_preview(AditResults *self)
{
    if (!self->live_row)
        return;
    gtk_list_box_remove(self->runs, g_steal_pointer(&self->live_row));
    if (self->report)
        return;
    gtk_list_box_select_row(self->runs, gtk_list_box_get_row_at_index(self->runs, 0));
    if (!self->report)
        show_page(self);
}

/* The settings that had an effect, one on each line. */
static char *describe_job(const AditJob *job)
{
    GString *text = g_string_new(_(adit_job_get_method(job)->label));

    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        g_autofree char *value = adit_job_print(job, parameter->key);
        if (!value || parameter->type == ADIT_PARAMETER_COLUMNS ||
            adit_job_explain_unused(job, parameter->key))
            continue;
        g_string_append_c(text, '\n');
        g_string_append_printf(
            text, _("%s: %s"), _(parameter->label),
            parameter->choices
                ? _(parameter->choices[adit_parameter_find_choice(parameter, value)].label)
                : value);
    }
    return g_string_free(text, FALSE);
}

void adit_results_add(AditResults *self, const AditReport *report)
{
    GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 1);
    GtkWidget *row = add_row(self, lines);
    g_autofree char *title = g_strdup_printf("%u  %s", ++self->run_count, report->title);
    g_autofree char *settings = describe_job(report->job);
    GtkWidget *heading = adit_label_new(title, "heading");

    g_object_set(heading, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
    gtk_box_append(GTK_BOX(lines), heading);
    gtk_box_append(GTK_BOX(lines), adit_line_new(report->data_name, "detail"));
    gtk_box_append(GTK_BOX(lines),
                   adit_line_new(adit_format_duration(
                                     report->fit_seconds + report->evaluate_seconds, ADIT_TEXT),
                                 "detail"));
    adit_widget_describe(row, title, settings);
    g_object_set_data_full(G_OBJECT(row), "report", adit_report_ref(report),
                           (GDestroyNotify)adit_report_unref);
    gtk_list_box_select_row(self->runs, GTK_LIST_BOX_ROW(row));
    adit_results_end_preview(self);
}

void adit_results_zoom(AditResults *self, double factor)
{
    adit_figure_view_zoom(self->figure_view, factor);
}

static void dispose(GObject *object)
{
    ADIT_RESULTS(object)->is_updating = TRUE;
    G_OBJECT_CLASS(adit_results_parent_class)->dispose(object);
}

static void adit_results_class_init(AditResultsClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    g_signal_new("changed", ADIT_TYPE_RESULTS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_type_ensure(ADIT_TYPE_FIGURE_VIEW);
    g_type_ensure(ADIT_TYPE_NOTICES);
    g_type_ensure(ADIT_TYPE_TABLE_VIEW);
    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/results.ui"));
    gtk_widget_class_bind_template_child(widget, AditResults, stack);
    gtk_widget_class_bind_template_child(widget, AditResults, runs);
    gtk_widget_class_bind_template_child(widget, AditResults, notices);
    gtk_widget_class_bind_template_child(widget, AditResults, toolbar);
    gtk_widget_class_bind_template_child(widget, AditResults, figure_area);
    gtk_widget_class_bind_template_child(widget, AditResults, figure_view);
    gtk_widget_class_bind_template_child(widget, AditResults, table_view);
    gtk_widget_class_bind_template_child(widget, AditResults, footer);
    gtk_widget_class_bind_template_child(widget, AditResults, summary);
    gtk_widget_class_bind_template_child(widget, AditResults, tables);
    gtk_widget_class_bind_template_callback(widget, on_run_selected);
}

static void adit_results_init(AditResults *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->figures = GTK_DROP_DOWN(adit_drop_down_new());
    gtk_widget_set_size_request(GTK_WIDGET(self->figures), 220, -1);
    adit_widget_describe(self->figures, _("Figure"), _("Choose the figure to show"));
    g_signal_connect_swapped(self->figures, "notify::selected", G_CALLBACK(show_figure), self);
    gtk_box_prepend(self->toolbar, GTK_WIDGET(self->figures));
}
