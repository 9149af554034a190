/* The list of runs, and the figures, summary and tables of the one selected. */
#include "ui/results.h"

#include "engine/base/error.h"
#include "engine/report/guides.h"
#include "ui/guide.h"
#include "ui/notices.h"
#include "ui/run-card.h"
#include "ui/widgets.h"

enum { TITLE_CHARACTERS = 16 };

struct _AditResults {
    AdwBin parent;
    AditPreparation *preparation;
    gboolean holds_studies;
    AditRecord *record; /* on show */
    GArray *items;      /* its own */
    const AditItem *item;
    GtkWidget *live_row; /* of the run under way, which has a figure and no record */
    gboolean is_updating;

    GtkStack *stack;
    AdwStatusPage *empty_page;
    GtkLabel *runs_heading;
    GtkMenuButton *menu_button;
    GtkWidget *apply_button;
    GtkListBox *runs;
    GtkWidget *contents_box;
    GtkListBox *contents;
    AditNotices *notices;
    GtkWidget *toolbar;
    GtkWidget *heading;
    GtkWidget *guide_button;
    GtkWidget *zoom_box;
    GtkButton *copy_button;
    GtkButton *export_button;
    AditItemView *view;
    GtkWidget *footer;
    GtkBox *summary;
    GtkLabel *device_time;
};

G_DEFINE_FINAL_TYPE(AditResults, adit_results, ADW_TYPE_BIN)

const AditRecord *adit_results_get_record(AditResults *self)
{
    return self->record;
}

const AditReport *adit_results_get_report(AditResults *self)
{
    return self->record ? self->record->report : NULL;
}

const AditItem *adit_results_get_item(AditResults *self)
{
    return self->item;
}

AditItemView *adit_results_get_view(AditResults *self)
{
    return self->view;
}

void adit_results_show_guide(AditResults *self)
{
    gtk_menu_button_popup(GTK_MENU_BUTTON(self->guide_button));
}

void adit_results_focus(AditResults *self)
{
    if (self->item)
        gtk_widget_grab_focus(GTK_WIDGET(gtk_list_box_get_selected_row(self->contents)));
}

static void show_live_figure(AditResults *self)
{
    const AditFigure *figure = g_object_get_data(G_OBJECT(self->live_row), "figure");

    adit_item_view_show(self->view, NULL, &(AditItem){.figure = figure});
}

static void show_item(AditResults *self)
{
    const AditItem *item = self->item;
    const gboolean is_table = item && item->table;

    if (self->live_row && !self->record)
        show_live_figure(self);
    else
        adit_item_view_show(self->view, self->record, item);
    if (item && self->record)
        adit_guide_button_set(self->guide_button, item->title,
                              adit_guide_to_item(self->record->report, item->id, is_table));
    gtk_label_set_text(GTK_LABEL(self->heading),
                       is_table ? item->title
                       : adit_figure_view_can_select(adit_item_view_get_figure_view(self->view))
                           ? _("Drag to select rows; Shift adds")
                           : "");
    gtk_widget_set_css_classes(self->heading,
                               (const char *[]){is_table ? "heading" : "detail", NULL});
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
    self->item = &g_array_index(self->items, AditItem, gtk_list_box_row_get_index(row));
    show_item(self);
}

/* The icon is the label's background. In a box beside one, or without a width of its own, GTK would
 * lay the title out hundreds of times in search of one. */
static void add_item(AditResults *self, const AditItem *item)
{
    GtkWidget *label = adit_paragraph_new(item->title, item->table ? "table-item" : "figure-item");
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", label, NULL);

    g_object_set(label, "width-chars", TITLE_CHARACTERS, "max-width-chars", TITLE_CHARACTERS, NULL);

    adit_widget_describe(row, item->title, NULL);
    gtk_list_box_append(self->contents, row);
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

/* Stays on the table or figure that is like `earlier`, so that runs can be compared. */
static void list_contents(AditResults *self, const AditItem *earlier)
{
    self->items = adit_report_list_items(self->record->report);
    for (guint i = 0; i < self->items->len; i++)
        add_item(self, &g_array_index(self->items, AditItem, i));

    const guint place = adit_items_find(self->items, earlier);
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(self->contents, (int)place);
    if (!row)
        return;
    self->item = &g_array_index(self->items, AditItem, place);
    gtk_list_box_select_row(self->contents, row);
    gtk_widget_add_tick_callback(GTK_WIDGET(row), scroll_to_row, NULL, NULL);
}

static void list_summary(AditResults *self)
{
    adit_box_clear(self->summary);
    for (guint i = 0; i < self->record->report->summary->len; i++) {
        const AditSummaryItem *item =
            &g_array_index(self->record->report->summary, AditSummaryItem, i);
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
    g_autofree char *parts = self->record->report->device_name
                                 ? adit_report_describe_device_time(self->record->report)
                                 : NULL;

    gtk_label_set_text(self->device_time, parts ? parts : "");
    gtk_widget_set_visible(GTK_WIDGET(self->device_time), parts != NULL);
}

/* `record` is NULL for the run under way, or if there is none. */
static void show_record(AditResults *self, const AditRecord *record)
{
    const AditReport *report = record ? record->report : NULL;
    g_autoptr(AditRecord) earlier = self->record;
    G_GNUC_UNUSED g_autoptr(GArray) earlier_items = g_steal_pointer(&self->items);
    const AditItem *alike =
        earlier && report &&
                adit_job_get_method(report->job) == adit_job_get_method(earlier->report->job)
            ? self->item
            : NULL;

    self->record = record ? adit_record_ref(record) : NULL;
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
        list_contents(self, alike);
        list_summary(self);
        show_device_time(self);
    }
    self->is_updating = FALSE;
    show_item(self);
}

static void on_run_selected(AditResults *self, GtkListBoxRow *row)
{
    if (row && !self->is_updating)
        show_record(self, adit_run_card_get_record(row));
}

void adit_results_preview(AditResults *self, const AditFigure *figure)
{
    const gboolean is_first = !self->live_row;

    if (is_first) {
        self->live_row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child",
                                      adit_line_new(_("Running…"), "heading"), NULL);
        gtk_list_box_prepend(self->runs, self->live_row);
        gtk_adjustment_set_value(gtk_list_box_get_adjustment(self->runs), 0);
        adit_widget_describe(self->live_row, _("Running…"), _("Watch the run under way"));
    }
    g_object_set_data_full(G_OBJECT(self->live_row), "figure", adit_figure_ref(figure),
                           (GDestroyNotify)adit_figure_unref);
    if (is_first)
        gtk_list_box_select_row(self->runs, GTK_LIST_BOX_ROW(self->live_row));
    else if (!self->record)
        show_live_figure(self);
}

gboolean adit_results_is_previewing(AditResults *self)
{
    return self->live_row != NULL;
}

/* The row that takes its place is selected, if it was. */
static void remove_row(AditResults *self, GtkListBoxRow *row)
{
    const int place = gtk_list_box_row_get_index(row);
    GtkListBoxRow *next = gtk_list_box_get_row_at_index(self->runs, place + 1);
    const gboolean was_selected = gtk_list_box_row_is_selected(row);

    next = next ? next : gtk_list_box_get_row_at_index(self->runs, place - 1);
    if (was_selected && next)
        gtk_list_box_select_row(self->runs, next);
    if (gtk_widget_has_focus(GTK_WIDGET(row)) && next)
        gtk_widget_grab_focus(GTK_WIDGET(gtk_list_box_get_selected_row(self->runs)));
    gtk_list_box_remove(self->runs, GTK_WIDGET(row));
    if (was_selected && !next)
        show_record(self, NULL);
}

void adit_results_end_preview(AditResults *self)
{
    if (self->live_row)
        remove_row(self, GTK_LIST_BOX_ROW(g_steal_pointer(&self->live_row)));
}

static void mark_card(AditResults *self, GtkListBoxRow *row)
{
    const AditDataset *source = adit_preparation_get_source(self->preparation);
    const AditRecord *record = adit_run_card_get_record(row);

    if (record)
        adit_run_card_set_outdated(
            row, source ? adit_record_explain_outdated(
                              record, source, adit_preparation_get_steps(self->preparation))
                        : NULL);
}

static void mark_cards(AditResults *self)
{
    for (int i = 0; gtk_list_box_get_row_at_index(self->runs, i); i++)
        mark_card(self, gtk_list_box_get_row_at_index(self->runs, i));
}

/* The newest comes first. */
static void on_added(AditResults *self, const AditRecord *record)
{
    GtkListBoxRow *row = NULL;
    int place = self->live_row ? 1 : 0;

    if (adit_record_is_study(record) != self->holds_studies)
        return;
    while ((row = gtk_list_box_get_row_at_index(self->runs, place)) &&
           adit_run_card_get_record(row)->number > record->number)
        place++;
    row = GTK_LIST_BOX_ROW(adit_run_card_new(record));
    gtk_list_box_insert(self->runs, GTK_WIDGET(row), place);
    mark_card(self, row);
    gtk_list_box_select_row(self->runs, row);
    gtk_widget_add_tick_callback(GTK_WIDGET(row), scroll_to_row, NULL, NULL);
}

static void on_removed(AditResults *self, const AditRecord *record)
{
    GtkListBoxRow *row = NULL;

    for (int i = 0; (row = gtk_list_box_get_row_at_index(self->runs, i)); i++) {
        if (adit_run_card_get_record(row) == record) {
            remove_row(self, row);
            return;
        }
    }
}

void adit_results_follow(AditResults *self, AditWorkbench *workbench, AditSelector *selector)
{
    AditRuns *runs = adit_workbench_get_runs(workbench);

    self->preparation = g_object_ref(adit_workbench_get_preparation(workbench));
    g_signal_connect_object(runs, "added", G_CALLBACK(on_added), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(runs, "removed", G_CALLBACK(on_removed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->preparation, "changed", G_CALLBACK(mark_cards), self,
                            G_CONNECT_SWAPPED);
    adit_item_view_follow(self->view, selector);
}

static void on_run_clicked(GtkListBox *runs, GtkWidget *row)
{
    gtk_widget_grab_focus(row);
}

static void on_right_click(AditResults *self, int presses, double x, double y)
{
    GtkListBoxRow *row = gtk_list_box_get_row_at_y(self->runs, (int)y);

    if (!row)
        return;
    gtk_list_box_select_row(self->runs, row);
    gtk_menu_button_popup(self->menu_button);
}

void adit_results_hold_studies(AditResults *self)
{
    self->holds_studies = TRUE;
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

static void dispose(GObject *object)
{
    AditResults *self = ADIT_RESULTS(object);

    self->is_updating = TRUE;
    self->item = NULL;
    g_clear_pointer(&self->items, g_array_unref);
    g_clear_pointer(&self->record, adit_record_unref);
    g_clear_object(&self->preparation);
    G_OBJECT_CLASS(adit_results_parent_class)->dispose(object);
}

static void adit_results_class_init(AditResultsClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    adit_signal_add(class, "changed");
    g_type_ensure(ADIT_TYPE_ITEM_VIEW);
    g_type_ensure(ADIT_TYPE_NOTICES);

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
    gtk_widget_class_bind_template_child(widget, AditResults, view);
    gtk_widget_class_bind_template_child(widget, AditResults, menu_button);
    gtk_widget_class_bind_template_callback(widget, on_right_click);
    gtk_widget_class_bind_template_callback(widget, on_run_clicked);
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
    show_item(self);
    self->guide_button = adit_guide_button_new(_("How to read this"));
    gtk_box_insert_child_after(GTK_BOX(self->toolbar), self->guide_button, self->heading);
    gtk_menu_button_set_menu_model(self->menu_button, adit_menu_get("run_menu"));
}
