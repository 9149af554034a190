/* The list of runs, and the figures, summary and tables of the one selected. */
#include "ui/results.h"

#include "engine/base/error.h"
#include "engine/run/job.h"
#include "ui/figure-view.h"
#include "ui/notices.h"
#include "ui/run-card.h"
#include "ui/table-view.h"
#include "ui/widgets.h"

/* A figure or a table of the report on show. */
typedef struct {
    const char *id;
    const char *title;
    const AditFigure *figure;
    AditTable *table;
} Item;

struct _AditResults {
    AdwBin parent;
    const AditReport *report; /* owned by its row of the list */
    guint run_count;
    GtkWidget *live_row; /* of the run under way, which has a figure and no report */
    gboolean is_updating;
    const Item *item; /* on show; owned by its row of the contents */

    GtkStack *stack;
    AdwStatusPage *empty_page;
    GtkLabel *runs_heading;
    GtkWidget *apply_button;
    GtkListBox *runs;
    GtkWidget *contents_box;
    GtkListBox *contents;
    AditNotices *notices;
    GtkWidget *toolbar;
    GtkLabel *heading;
    GtkWidget *zoom_box;
    GtkButton *copy_button;
    GtkButton *export_button;
    GtkStack *views;
    AditFigureView *figure_view;
    AditTableView *table_view;
    GtkWidget *footer;
    GtkBox *summary;
    GtkLabel *device_time;
};

G_DEFINE_FINAL_TYPE(AditResults, adit_results, ADW_TYPE_BIN)

const AditReport *adit_results_get_report(AditResults *self)
{
    return self->report;
}

const AditFigure *adit_results_get_figure(AditResults *self)
{
    return self->item ? self->item->figure : NULL;
}

AditGrid *adit_results_get_grid(AditResults *self, const char **id)
{
    if (!self->item || !self->item->table)
        return NULL;
    *id = self->item->id;
    return adit_table_view_get_grid(self->table_view);
}

static void show_item(AditResults *self)
{
    const Item *item = self->item;
    const gboolean is_table = item && item->table;

    adit_figure_view_show(self->figure_view,
                          self->live_row && !self->report
                              ? g_object_get_data(G_OBJECT(self->live_row), "figure")
                              : adit_results_get_figure(self));
    if (is_table)
        adit_table_view_show(self->table_view, item->table, item->title,
                             (AditGridStyle){ADIT_DIGITS_SHOWN, TRUE});
    gtk_stack_set_visible_child(self->views, is_table ? GTK_WIDGET(self->table_view)
                                                      : GTK_WIDGET(self->figure_view));
    gtk_label_set_text(self->heading, is_table ? item->title : "");
    gtk_widget_set_visible(self->zoom_box, !is_table);
    gtk_button_set_label(self->export_button, is_table ? _("Export Table…") : _("Export Figure…"));
    adit_widget_describe(self->export_button, gtk_button_get_label(self->export_button),
                         is_table ? _("Save the table as tab-delimited text (Ctrl+E)")
                                  : _("Save the figure as PNG, SVG or PDF (Ctrl+E)"));
    adit_widget_describe(self->copy_button, is_table ? _("Copy table") : _("Copy figure"),
                         is_table ? _("Copy the table, to paste it in a spreadsheet (Shift+Ctrl+C)")
                                  : _("Copy the figure (Shift+Ctrl+C)"));
    g_signal_emit_by_name(self, "changed");
}

static void on_item_selected(AditResults *self, GtkListBoxRow *row)
{
    if (!row || self->is_updating)
        return;
    self->item = g_object_get_data(G_OBJECT(row), "item");
    show_item(self);
}

static void free_item(void *data)
{
    g_autofree Item *item = data;

    g_clear_pointer(&item->table, adit_table_unref);
}

/* Takes the item's table. */
static void add_item(AditResults *self, Item item)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", line, NULL);
    GtkWidget *icon = gtk_image_new_from_icon_name(item.table ? "view-grid-symbolic"
                                                              : "image-x-generic-symbolic");
    GtkWidget *label = adit_paragraph_new(item.title, NULL);

    gtk_widget_set_hexpand(label, TRUE);
    gtk_widget_add_css_class(icon, "dim-label");
    gtk_box_append(GTK_BOX(line), icon);
    gtk_box_append(GTK_BOX(line), label);
    adit_widget_describe(row, item.title, NULL);
    g_object_set_data_full(G_OBJECT(row), "item", g_memdup2(&item, sizeof item), free_item);
    gtk_list_box_append(self->contents, row);
}

static void add_tables(AditResults *self, gboolean leading)
{
    const AditReport *report = self->report;

    for (guint i = 0; i < report->tables->len; i++) {
        const AditReportTable *entry = &g_array_index(report->tables, AditReportTable, i);
        if ((entry->role == ADIT_TABLE_LEAD) == leading)
            add_item(self,
                     (Item){entry->id, _(entry->title), .table = adit_table_ref(entry->shown)});
    }
    if (report->row_outputs->len > 0 && adit_job_get_method(report->job)->gives_rows == leading)
        add_item(self, (Item){"rows", _("Rows"), .table = adit_report_dup_rows(report)});
}

/* Waits until the row has its place in the list. */
static gboolean scroll_to_row(GtkWidget *row, GdkFrameClock *clock, void *data)
{
    GtkAllocation place;

    gtk_widget_get_allocation(row, &place);
    if (place.height <= 0)
        return G_SOURCE_CONTINUE;
    gtk_adjustment_clamp_page(gtk_list_box_get_adjustment(GTK_LIST_BOX(gtk_widget_get_parent(row))),
                              place.y - place.height, place.y + 2 * place.height);
    return G_SOURCE_REMOVE;
}

/* Stays on the table or figure with this id, if there is one, so that runs can be compared. */
static void list_contents(AditResults *self, const char *id, gboolean is_table)
{
    const GPtrArray *figures = self->report->figures;
    GtkListBoxRow *row = NULL;

    add_tables(self, TRUE);
    for (guint i = 0; i < figures->len; i++) {
        const AditFigure *figure = figures->pdata[i];
        add_item(self, (Item){figure->id, figure->title, figure});
    }
    add_tables(self, FALSE);

    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->contents, i)); i++) {
        const Item *item = g_object_get_data(G_OBJECT(row), "item");
        if (i == 0 || (g_strcmp0(item->id, id) == 0 && !item->table == !is_table)) {
            self->item = item;
            gtk_list_box_select_row(self->contents, row);
        }
    }
    gtk_widget_add_tick_callback(GTK_WIDGET(gtk_list_box_get_selected_row(self->contents)),
                                 scroll_to_row, NULL, NULL);
}

static void list_summary(AditResults *self)
{
    adit_box_clear(self->summary);
    for (guint i = 0; i < self->report->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(self->report->summary, AditSummaryItem, i);
        if (!item->label)
            continue;

        GtkWidget *pair = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
        GtkWidget *name = adit_label_new(_(item->label), "caption");

        gtk_widget_add_css_class(name, "dim-label");
        gtk_box_append(GTK_BOX(pair), name);
        gtk_box_append(GTK_BOX(pair),
                       adit_label_new(adit_summary_format(item, ADIT_TEXT), "heading"));
        gtk_box_append(self->summary, pair);
    }
}

static void show_device_time(AditResults *self)
{
    g_autofree char *parts =
        self->report->device_name ? adit_report_describe_device_time(self->report) : NULL;

    gtk_label_set_text(self->device_time, parts ? parts : "");
    gtk_widget_set_visible(GTK_WIDGET(self->device_time), parts != NULL);
}

/* `report` is NULL for the run under way, or if there is none. */
static void show_report(AditResults *self, const AditReport *report)
{
    const gboolean is_alike =
        self->item && report &&
        adit_job_get_method(report->job) == adit_job_get_method(self->report->job);
    g_autofree char *id = g_strdup(is_alike ? self->item->id : NULL);
    const gboolean is_table = is_alike && self->item->table;

    self->report = report;
    self->item = NULL;
    gtk_stack_set_visible_child_name(self->stack, report || self->live_row ? "runs" : "empty");
    gtk_widget_set_visible(self->toolbar, report != NULL);
    gtk_widget_set_visible(self->contents_box, report != NULL);
    gtk_widget_set_visible(self->footer, report && !report->verdict);
    adit_notices_show(self->notices, report ? report->warnings : NULL);

    self->is_updating = TRUE;
    while (gtk_list_box_get_row_at_index(self->contents, 0))
        gtk_list_box_remove(self->contents,
                            GTK_WIDGET(gtk_list_box_get_row_at_index(self->contents, 0)));
    if (report) {
        list_contents(self, id, is_table);
        list_summary(self);
        show_device_time(self);
    }
    self->is_updating = FALSE;
    show_item(self);
}

static void on_run_selected(AditResults *self, GtkListBoxRow *row)
{
    if (row && !self->is_updating)
        show_report(self, g_object_get_data(G_OBJECT(row), "report"));
}

static void add_row(AditResults *self, GtkWidget *row)
{
    gtk_list_box_prepend(self->runs, row);
    gtk_adjustment_set_value(gtk_list_box_get_adjustment(self->runs), 0);
}

void adit_results_preview(AditResults *self, const AditFigure *figure)
{
    const gboolean is_first = !self->live_row;

    if (is_first) {
        self->live_row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child",
                                      adit_line_new(_("Running…"), "heading"), NULL);
        add_row(self, self->live_row);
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
        show_report(self, NULL);
}

void adit_results_add(AditResults *self, const AditReport *report)
{
    GtkWidget *row = adit_run_card_new(report, ++self->run_count);

    add_row(self, row);
    g_object_set_data_full(G_OBJECT(row), "report", adit_report_ref(report),
                           (GDestroyNotify)adit_report_unref);
    gtk_list_box_select_row(self->runs, GTK_LIST_BOX_ROW(row));
    adit_results_end_preview(self);
}

void adit_results_hold_studies(AditResults *self)
{
    g_object_set(
        self->empty_page, "icon-name", "alarm-symbolic", "title", _("No Studies Yet"),
        "description",
        _("A study times the job on the left under several settings, draws the speed-up, and "
          "recommends one. Where a single run's time went is listed with its results."),
        NULL);
    gtk_label_set_text(self->runs_heading, _("Studies"));
    adit_widget_describe(self->runs, _("Studies"), NULL);
    gtk_widget_set_visible(self->apply_button, FALSE);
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
    adit_signal_add(class, "changed");
    g_type_ensure(ADIT_TYPE_FIGURE_VIEW);
    g_type_ensure(ADIT_TYPE_NOTICES);
    g_type_ensure(ADIT_TYPE_TABLE_VIEW);
    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/results.ui"));
    gtk_widget_class_bind_template_child(widget, AditResults, stack);
    gtk_widget_class_bind_template_child(widget, AditResults, empty_page);
    gtk_widget_class_bind_template_child(widget, AditResults, runs_heading);
    gtk_widget_class_bind_template_child(widget, AditResults, apply_button);
    gtk_widget_class_bind_template_child(widget, AditResults, runs);
    gtk_widget_class_bind_template_child(widget, AditResults, contents_box);
    gtk_widget_class_bind_template_child(widget, AditResults, contents);
    gtk_widget_class_bind_template_child(widget, AditResults, notices);
    gtk_widget_class_bind_template_child(widget, AditResults, toolbar);
    gtk_widget_class_bind_template_child(widget, AditResults, heading);
    gtk_widget_class_bind_template_child(widget, AditResults, zoom_box);
    gtk_widget_class_bind_template_child(widget, AditResults, copy_button);
    gtk_widget_class_bind_template_child(widget, AditResults, export_button);
    gtk_widget_class_bind_template_child(widget, AditResults, views);
    gtk_widget_class_bind_template_child(widget, AditResults, figure_view);
    gtk_widget_class_bind_template_child(widget, AditResults, table_view);
    gtk_widget_class_bind_template_child(widget, AditResults, footer);
    gtk_widget_class_bind_template_child(widget, AditResults, summary);
    gtk_widget_class_bind_template_child(widget, AditResults, device_time);
    gtk_widget_class_bind_template_callback(widget, on_run_selected);
    gtk_widget_class_bind_template_callback(widget, on_item_selected);
}

static void adit_results_init(AditResults *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    adit_box_add_zoom(GTK_BOX(self->zoom_box));
}
