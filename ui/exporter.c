/* A window's exports. The object is also the dialog that asks for a figure's format and size. */
#include "ui/exporter.h"

#include "engine/base/error.h"
#include "engine/base/save.h"
#include "ui/background.h"
#include "ui/field.h"
#include "ui/widgets.h"

struct _AditExporter {
    AdwWindow parent;
    AditExportOrder order;
    GPtrArray *data_paths;
    int under_way;
    AditField *fields[ADIT_EXPORT_HEIGHT + 1];

    GtkSizeGroup *labels;
    GtkBox *form;
    GtkCheckButton *bare;
    GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE(AditExporter, adit_exporter, ADW_TYPE_WINDOW)

static GtkWindow *get_parent(AditExporter *self)
{
    return gtk_window_get_transient_for(GTK_WINDOW(self));
}

static void count_exports(AditExporter *self, int change)
{
    self->under_way += change;
    g_signal_emit_by_name(self, "busy-changed");
}

gboolean adit_exporter_is_busy(AditExporter *self)
{
    return self->under_way > 0;
}

void adit_exporter_protect(AditExporter *self, GFile *file)
{
    g_ptr_array_set_size(self->data_paths, 0);
    if (file && g_file_peek_path(file))
        g_ptr_array_add(self->data_paths, g_file_get_path(file));
}

static void show_failure(AditExporter *self, const GError *error)
{
    adit_alert(get_parent(self), _("The Export Failed"), error->message);
}

static void announce(void *owner, void *data, void *content, const GError *error)
{
    const AditExportOrder *order = data;

    count_exports(owner, -1);
    if (error && !order->path) {
        adit_alert(get_parent(owner), _("Nothing Was Copied"), error->message);
    } else if (error) {
        show_failure(owner, error);
    } else if (content) {
        gdk_clipboard_set_content(gtk_widget_get_clipboard(owner), content);
        g_signal_emit_by_name(owner, "exported",
                              order->table ? _("Table copied") : _("Figure copied"));
    } else {
        g_autofree char *name = g_filename_display_basename(order->path);
        g_autofree char *message = g_strdup_printf(
            order->report && !order->only_model ? _("Results saved in “%s”") : _("Saved “%s”"),
            name);
        g_signal_emit_by_name(owner, "exported", message);
    }
}

void adit_exporter_start(AditExporter *self, AditExportOrder *order)
{
    static const AditWork work = {adit_export_order_carry_out, announce, adit_export_order_free,
                                  g_object_unref};

    count_exports(self, 1);
    adit_background_start(self, &work, g_memdup2(order, sizeof *order));
    *order = (AditExportOrder){0};
}

static void on_place_chosen(void *parent, GFile *file)
{
    AditExporter *self = g_object_get_data(parent, "exporter");
    g_autoptr(GError) error = NULL;

    if (adit_export_order_place(&self->order, g_file_peek_path(file), &error) &&
        adit_can_replace(self->order.path, self->data_paths, &error))
        adit_exporter_start(self, &self->order);
    else
        show_failure(self, error);
}

/* Takes what `order` holds, and asks where to put it. */
static void ask_for_place(AditExporter *self, AditExportOrder order, const char *title,
                          const char *name)
{
    adit_export_order_clear(&self->order);
    self->order = order;
    adit_choose_file(get_parent(self),
                     name ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER,
                     title, name, on_place_chosen);
}

static gboolean read_form(AditExporter *self, AditExport *export, GError **error)
{
    *export = adit_export_get_defaults();
    export->is_bare = gtk_check_button_get_active(self->bare);
    for (size_t i = 0; i < G_N_ELEMENTS(self->fields); i++) {
        g_autoptr(JsonNode) value = adit_field_read(self->fields[i], error);
        if (!value)
            return FALSE;
        adit_export_set(export, adit_field_get_parameter(self->fields[i]), value);
    }
    return TRUE;
}

static void on_save_clicked(AditExporter *self)
{
    g_autoptr(GError) error = NULL;
    gboolean is_valid = read_form(self, &self->order.export, &error);

    gtk_label_set_text(self->problem, is_valid ? "" : error->message);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), !is_valid);
    if (!is_valid)
        return;

    g_autofree char *name =
        g_strconcat(self->order.figure->id, ".", adit_export_get_suffix(&self->order.export), NULL);
    gtk_widget_hide(GTK_WIDGET(self));
    adit_choose_file(get_parent(self), GTK_FILE_CHOOSER_ACTION_SAVE, _("Save Figure"), name,
                     on_place_chosen);
}

void adit_exporter_save_figure(AditExporter *self, const AditFigure *figure)
{
    const gboolean can_be_bare = adit_figure_get_bare_aspect(figure) > 0;

    adit_export_order_clear(&self->order);
    self->order = (AditExportOrder){.figure = adit_figure_ref(figure)};
    gtk_widget_set_sensitive(GTK_WIDGET(self->bare), can_be_bare);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->bare),
                                can_be_bare ? _("Only the cells, as large as fits in this size")
                                            : _("Only a figure of a single map has a bare image."));
    gtk_widget_hide(GTK_WIDGET(self->problem));
    gtk_window_set_focus(GTK_WINDOW(self), gtk_window_get_default_widget(GTK_WINDOW(self)));
    gtk_window_present(GTK_WINDOW(self));
}

void adit_exporter_copy_figure(AditExporter *self, const AditFigure *figure)
{
    AditExportOrder order = {.figure = adit_figure_ref(figure),
                             .export = adit_export_get_defaults()};

    adit_exporter_start(self, &order);
}

static AditExportOrder order_table(const AditTable *table, AditGrid *grid)
{
    GBytes *rows = adit_grid_get_order(grid);

    return (AditExportOrder){.table = adit_table_ref(table),
                             .rows = rows ? g_bytes_ref(rows) : NULL};
}

void adit_exporter_save_table(AditExporter *self, const AditTable *table, AditGrid *grid,
                              const char *id)
{
    g_autofree char *name = g_strconcat(id, ".tsv", NULL);

    ask_for_place(self, order_table(table, grid), _("Save Table"), name);
}

void adit_exporter_copy_table(AditExporter *self, AditGrid *grid)
{
    AditExportOrder order = order_table(adit_grid_get_table(grid), grid);

    adit_exporter_start(self, &order);
}

void adit_exporter_save_model(AditExporter *self, const AditReport *report)
{
    ask_for_place(self, (AditExportOrder){.report = adit_report_ref(report), .only_model = TRUE},
                  _("Save Model"), "model.json");
}

void adit_exporter_save_report(AditExporter *self, const AditReport *report)
{
    ask_for_place(
        self,
        (AditExportOrder){.report = adit_report_ref(report), .export = adit_export_get_defaults()},
        _("Choose Where to Make the Folder"), NULL);
}

void adit_exporter_save_dossier(AditExporter *self, GPtrArray *records, const char *title,
                                const char *suffix)
{
    g_autofree char *name = g_strconcat(C_("name of a file", "report"), ".", suffix, NULL);

    ask_for_place(self,
                  (AditExportOrder){.records = records, .title = g_strdup(title), .suffix = suffix},
                  _("Save Report"), name);
}

AditExporter *adit_exporter_new(GtkWindow *parent)
{
    AditExporter *self = g_object_new(ADIT_TYPE_EXPORTER, "transient-for", parent, NULL);

    g_object_set_data(G_OBJECT(parent), "exporter", self);
    return self;
}

static void finalize(GObject *object)
{
    adit_export_order_clear(&ADIT_EXPORTER(object)->order);
    g_ptr_array_unref(ADIT_EXPORTER(object)->data_paths);
    G_OBJECT_CLASS(adit_exporter_parent_class)->finalize(object);
}

static void adit_exporter_class_init(AditExporterClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("exported", ADIT_TYPE_EXPORTER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 1, G_TYPE_STRING);
    adit_signal_add(class, "busy-changed");
    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/exporter.ui"));
    gtk_widget_class_bind_template_child(widget, AditExporter, labels);
    gtk_widget_class_bind_template_child(widget, AditExporter, form);
    gtk_widget_class_bind_template_child(widget, AditExporter, bare);
    gtk_widget_class_bind_template_child(widget, AditExporter, problem);
    gtk_widget_class_bind_template_callback(widget, on_save_clicked);
}

static void adit_exporter_init(AditExporter *self)
{
    self->data_paths = g_ptr_array_new_with_free_func(g_free);
    gtk_widget_init_template(GTK_WIDGET(self));
    adit_window_confirm_on_enter(self);
    adit_window_close_on_escape(self);
    for (size_t i = 0; i < G_N_ELEMENTS(self->fields); i++) {
        self->fields[i] = adit_field_new(&adit_export_parameters[i], self->labels);
        gtk_box_append(self->form, GTK_WIDGET(self->fields[i]));
    }
}
