/* A summary of every column, above a figure. Both are the reports of ordinary methods. */
#include "ui/explorer.h"

#include "engine/base/error.h"
#include "engine/report/guides.h"
#include "engine/run/run.h"
#include "ui/background.h"
#include "ui/field.h"
#include "ui/guide.h"
#include "ui/table-view.h"
#include "ui/widgets.h"

typedef enum { DISTRIBUTION, SCATTER, CORRELATIONS, KINDS } Kind;
enum { ACROSS, AGAINST };

static const char *const kind_labels[KINDS + 1] = {N_("Distribution"), N_("Scatter Plot"),
                                                   N_("Correlations")};

struct _AditExplorer {
    AdwBin parent;
    AditPreparation *preparation;
    AditDataset *dataset; /* the one on show */
    AditReport *report;   /* of the figure */
    Kind kind;
    AditMonitor *summarizing;
    AditMonitor *drawing;
    gboolean is_updating;

    AditTableView *summary;
    GtkWidget *kinds[KINDS];
    GPtrArray *fields;
    GtkStack *pages;
    AditFigureView *view;
    GtkWidget *message;
    GtkWidget *guide_button;
};

G_DEFINE_FINAL_TYPE(AditExplorer, adit_explorer, ADW_TYPE_BIN)

typedef struct {
    AditDataset *dataset;
    AditJob *job;
} Order;

static void free_order(void *data)
{
    g_autofree Order *order = data;

    adit_dataset_unref(order->dataset);
    adit_job_free(order->job);
}

static void *run(void *data, AditMonitor *monitor, GError **error)
{
    return adit_run(((Order *)data)->dataset, ((Order *)data)->job, monitor, error);
}

/* Takes `job`. */
static void start(AditExplorer *self, AditMonitor **latest, const AditWork *work, AditJob *job)
{
    adit_background_replace(
        self, latest, work,
        g_memdup2(&(Order){adit_dataset_ref(self->dataset), job}, sizeof(Order)));
}

static void show_figure(AditExplorer *self, const AditReport *report, const char *message)
{
    const AditFigure *figure = report ? report->figures->pdata[0] : NULL;

    g_clear_pointer(&self->report, adit_report_unref);
    self->report = report ? adit_report_ref(report) : NULL;
    adit_figure_view_show(
        self->view, figure,
        &(AditLink){self->report, self->dataset, adit_dataset_count_source_rows(self->dataset)});
    adit_guide_button_set(self->guide_button, figure ? figure->title : "",
                          figure ? adit_guide_to_item(report, figure->id, FALSE) : NULL);
    gtk_label_set_text(GTK_LABEL(self->message), message);
    gtk_stack_set_visible_child(self->pages, figure ? GTK_WIDGET(self->view) : self->message);
    g_signal_emit_by_name(self, "changed");
}

static void on_drawn(void *self, void *data, void *report, const GError *error)
{
    show_figure(self, report, error ? error->message : "");
}

static void draw(AditExplorer *self)
{
    static const AditWork work = {run, on_drawn, free_order, (GDestroyNotify)adit_report_unref};

    if (self->is_updating || !self->dataset)
        return;

    AditJob *job =
        adit_job_new(adit_methods_find(self->kind == CORRELATIONS ? "correlate" : "plot"));
    g_autoptr(GPtrArray) inputs = adit_table_list_role(self->dataset->table, ADIT_ROLE_INPUT);
    if (self->kind == CORRELATIONS)
        adit_job_set_names(job, "inputs", inputs);
    else
        adit_fields_read(self->fields, job, NULL);
    if (self->kind == DISTRIBUTION)
        adit_job_set(job, "y", NULL, NULL);
    if (self->kind == SCATTER && !adit_job_is_set(job, "y")) {
        adit_job_free(job);
        adit_background_drop(&self->drawing);
        show_figure(self, NULL, _("Choose two numeric columns."));
        return;
    }
    start(self, &self->drawing, &work, job);
}

/* Unless they are chosen, the first columns that suit the figure are drawn. */
static void choose_columns(AditExplorer *self)
{
    const AditTable *table = self->dataset->table;

    self->is_updating = TRUE;
    for (guint axis = ACROSS; axis <= AGAINST; axis++) {
        const char *name = adit_field_get_text(self->fields->pdata[axis]);
        const AditColumn *chosen = name ? adit_table_find(table, name, NULL) : NULL;

        if (chosen && (self->kind != SCATTER || !adit_column_get_levels(chosen)))
            continue;
        for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
            const AditColumn *column = adit_table_get_column(table, i);
            if (!adit_column_get_levels(column) &&
                g_strcmp0(adit_column_get_name(column),
                          adit_field_get_text(self->fields->pdata[!axis])) != 0) {
                adit_field_set_text(self->fields->pdata[axis], adit_column_get_name(column));
                break;
            }
        }
    }
    if (!adit_field_get_text(self->fields->pdata[ACROSS]))
        adit_field_set_text(self->fields->pdata[ACROSS],
                            adit_column_get_name(adit_table_get_column(table, 0)));
    self->is_updating = FALSE;
}

static void set_kind(AditExplorer *self, Kind kind)
{
    self->kind = kind;
    for (Kind i = 0; i < KINDS; i++)
        gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->kinds[i]), i == kind);
    gtk_widget_set_visible(self->fields->pdata[ACROSS], kind != CORRELATIONS);
    gtk_widget_set_visible(self->fields->pdata[AGAINST], kind == SCATTER);
    choose_columns(self);
    draw(self);
}

static void on_kind_clicked(AditExplorer *self, const GtkWidget *button)
{
    for (Kind kind = 0; kind < KINDS; kind++) {
        if (self->kinds[kind] == button)
            set_kind(self, kind);
    }
}

static void on_row_chosen(AditExplorer *self, AditGrid *grid)
{
    if (!self->is_updating && gtk_widget_has_focus(GTK_WIDGET(grid)))
        adit_field_set_text(self->fields->pdata[ACROSS],
                            adit_column_get_name(adit_table_get_column(self->dataset->table,
                                                                       adit_grid_get_row(grid))));
}

static void on_summarized(void *owner, void *data, void *result, const GError *error)
{
    AditExplorer *self = owner;
    const AditReport *report = result;

    self->is_updating = TRUE;
    adit_table_view_show(self->summary,
                         report ? g_array_index(report->tables, AditReportTable, 0).shown : NULL,
                         _("Column summary"), (AditGridStyle){ADIT_DIGITS_SHOWN, TRUE});
    self->is_updating = FALSE;
    if (error)
        show_figure(self, NULL, error->message);
}

static void catch_up(AditExplorer *self)
{
    static const AditWork work = {run, on_summarized, free_order,
                                  (GDestroyNotify)adit_report_unref};
    const AditDataset *dataset = adit_preparation_get_dataset(self->preparation);

    if (dataset == self->dataset || !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    g_clear_pointer(&self->dataset, adit_dataset_unref);
    self->dataset = adit_dataset_ref(dataset);
    on_summarized(self, NULL, NULL, NULL);
    show_figure(self, NULL, _("Drawing…"));
    for (guint axis = ACROSS; axis <= AGAINST; axis++)
        adit_field_set_table(self->fields->pdata[axis], dataset->table);
    set_kind(self, self->kind);
    start(self, &self->summarizing, &work, adit_job_new(adit_methods_find("describe")));
}

void adit_explorer_follow(AditExplorer *self, AditPreparation *preparation, AditSelector *selector)
{
    adit_figure_view_follow(self->view, selector);
    self->preparation = g_object_ref(preparation);
    g_signal_connect_object(preparation, "changed", G_CALLBACK(catch_up), self, G_CONNECT_SWAPPED);
    g_signal_connect(self, "map", G_CALLBACK(catch_up), NULL);
}

const AditFigure *adit_explorer_get_figure(AditExplorer *self)
{
    return self->report ? self->report->figures->pdata[0] : NULL;
}

AditFigureView *adit_explorer_get_figure_view(AditExplorer *self)
{
    return self->view;
}

void adit_explorer_show_guide(AditExplorer *self)
{
    gtk_menu_button_popup(GTK_MENU_BUTTON(self->guide_button));
}

static GtkWidget *make_controls(AditExplorer *self)
{
    GtkWidget *kinds =
        adit_toggles_new(kind_labels, self->kinds, G_CALLBACK(on_kind_clicked), self);
    GtkWidget *tools = adit_row_new(
        6, self->guide_button,
        adit_with_action(adit_button_new(GTK_TYPE_BUTTON, _("Copy figure"), "edit-copy-symbolic",
                                         _("Copy the figure (Shift+Ctrl+C)")),
                         "win.copy-shown"));
    GtkWidget *export = adit_button_new(GTK_TYPE_BUTTON, _("Export…"), NULL,
                                        _("Save the figure as PNG, SVG or PDF (Ctrl+E)"));

    gtk_orientable_set_orientation(GTK_ORIENTABLE(kinds), GTK_ORIENTATION_VERTICAL);
    adit_box_add_zoom(GTK_BOX(tools));
    g_object_set(tools, "homogeneous", TRUE, "vexpand", TRUE, "valign", GTK_ALIGN_END, NULL);

    GtkWidget *controls = adit_stack_new(
        8, kinds, adit_form_new(adit_methods_find("plot"), self->fields, G_CALLBACK(draw), self),
        tools, adit_with_action(export, "win.export-shown"));
    g_object_set(controls, "width-request", 250, "hexpand", FALSE, NULL);
    return adit_styled(adit_styled(controls, "padded"), "job-form");
}

static void dispose(GObject *object)
{
    AditExplorer *self = ADIT_EXPLORER(object);

    self->is_updating = TRUE;
    adit_background_drop(&self->summarizing);
    adit_background_drop(&self->drawing);
    g_clear_object(&self->preparation);
    g_clear_pointer(&self->dataset, adit_dataset_unref);
    g_clear_pointer(&self->report, adit_report_unref);
    g_clear_pointer(&self->fields, g_ptr_array_unref);
    G_OBJECT_CLASS(adit_explorer_parent_class)->dispose(object);
}

static void adit_explorer_class_init(AditExplorerClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    adit_signal_add(class, "changed");
}

static void adit_explorer_init(AditExplorer *self)
{
    self->fields = g_ptr_array_new();
    self->summary = g_object_new(ADIT_TYPE_TABLE_VIEW, "height-request", 100, NULL);
    self->view = g_object_new(ADIT_TYPE_FIGURE_VIEW, NULL);
    self->guide_button = adit_guide_button_new(_("How to read this"));
    self->message = adit_styled(adit_paragraph_new(NULL, "dim-label"), "padded");
    self->pages = g_object_new(GTK_TYPE_STACK, "hexpand", TRUE, NULL);
    g_object_set(self->message, "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, NULL);
    gtk_stack_add_child(self->pages, self->message);
    gtk_stack_add_child(self->pages, GTK_WIDGET(self->view));
    g_signal_connect_swapped(adit_table_view_get_grid(self->summary), "moved",
                             G_CALLBACK(on_row_chosen), self);
    adw_bin_set_child(
        ADW_BIN(self),
        g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "start-child",
                     adit_styled(self->summary, "result-table"), "end-child",
                     adit_row_new(0, make_controls(self),
                                  gtk_separator_new(GTK_ORIENTATION_VERTICAL), self->pages),
                     "position", 240, "shrink-start-child", FALSE, "shrink-end-child", FALSE,
                     NULL));
}
