/* The import wizard: a file's options beside a live preview, and then the load. */
#include "ui/wizard.h"

#include "engine/base/error.h"
#include "engine/data/fingerprint.h"
#include "engine/import/import.h"
#include "ui/background.h"
#include "ui/column-editor.h"
#include "ui/field.h"
#include "ui/notices.h"
#include "ui/table-view.h"
#include "ui/widgets.h"

enum { PREVIEW_BYTES = 4 << 20, POLL_MILLISECONDS = 100 };

struct _AditWizard {
    AdwWindow parent;
    AditImportedFunc imported;
    AditImport import; /* owns what it points to */
    AditJob *options;
    AditRoles *roles; /* that it started with, until a reading shows their columns in the file */
    GPtrArray *fields;
    AditMonitor *previewing;
    AditMonitor *loading;
    guint poll;
    gboolean is_updating;

    GtkWidget *accept;
    GtkWidget *body;
    GtkWidget *problem;
    AditNotices *notices;
    AditTableView *view;
    AditColumnEditor *columns;
    GtkWidget *status;
    GtkWidget *progress;
    GtkWidget *stop;
};

G_DEFINE_FINAL_TYPE(AditWizard, adit_wizard, ADW_TYPE_WINDOW)

static void clear_import(AditImport *import)
{
    g_clear_object(&import->file);
    g_clear_pointer(&import->pasted, g_bytes_unref);
    adit_job_free((AditJob *)import->options);
}

static void free_import(void *import)
{
    clear_import(import);
    g_free(import);
}

static AditImport copy_import(AditImport import)
{
    if (import.file)
        g_object_ref(import.file);
    if (import.pasted)
        g_bytes_ref(import.pasted);
    import.options =
        import.options ? adit_job_dup(import.options) : adit_job_new(&adit_import_method);
    return import;
}

static void *read_table(void *import, AditMonitor *monitor, GError **error)
{
    AditDataset *dataset = adit_import(import, monitor, error);

    return ((AditImport *)import)->preview_bytes > 0 ? dataset
                                                     : adit_dataset_take_fingerprint(dataset);
}

static void start_reading(AditWizard *self, AditMonitor **latest, const AditWork *work,
                          size_t preview_bytes)
{
    AditImport import = copy_import(self->import);

    import.preview_bytes = preview_bytes;
    adit_background_replace(self, latest, work, g_memdup2(&import, sizeof import));
}

static void show_problem(AditWizard *self, const char *message)
{
    g_autofree char *text = adit_message_without_flags(message ? message : "");

    gtk_label_set_text(GTK_LABEL(self->problem), text);
    gtk_widget_set_visible(self->problem, message != NULL);
}

static char *describe_size(const AditDataset *preview)
{
    const AditTable *table = preview->table;
    const double share = preview->origin->share;
    g_autofree char *size = adit_table_describe_size(table);

    if (share <= 0)
        return g_strdup_printf(_("The start of the file: %s"), size);

    g_autofree char *memory = g_format_size((guint64)(adit_table_count_bytes(table) / share));
    if (share >= 1)
        return g_strdup_printf(_("%s · %s in memory"), size, memory);
    return g_strdup_printf(
        _("The first %s%% of the file: %s · all of it will take about %s of memory"),
        adit_format_number(100 * share, 2, ADIT_TEXT), size, memory);
}

static void place_roles(AditWizard *self, const AditDataset *dataset)
{
    if (!self->roles || !dataset)
        return;
    adit_column_editor_set_roles(self->columns, self->roles, dataset);
    g_clear_pointer(&self->roles, g_hash_table_unref);
}

/* `preview` is NULL if there is none to be had. */
static void show_preview(AditWizard *self, const AditDataset *preview)
{
    g_autofree char *size = preview ? describe_size(preview) : g_strdup("");

    for (guint i = 0; i < self->fields->len; i++) {
        const char *key = adit_field_get_parameter(self->fields->pdata[i])->key;
        g_autofree char *guess = preview && adit_job_is_default(self->options, key)
                                     ? adit_job_print(preview->origin->found, key)
                                     : NULL;
        adit_field_suggest(self->fields->pdata[i], guess);
    }
    gtk_label_set_text(GTK_LABEL(self->status), size);
    adit_notices_show(self->notices, preview ? preview->warnings : NULL);
    self->is_updating = TRUE;
    adit_table_view_show(self->view, preview ? preview->table : NULL, _("Preview"),
                         (AditGridStyle){ADIT_DATA_DIGITS});
    self->is_updating = FALSE;
    place_roles(self, preview);
    if (preview)
        adit_column_editor_show(self->columns, preview);
}

static void on_previewed(void *owner, void *data, void *preview, const GError *error)
{
    show_preview(owner, preview);
    if (!error)
        return;
    show_problem(owner, error->message);
    gtk_widget_set_sensitive(ADIT_WIZARD(owner)->accept, FALSE);
}

static void refresh(AditWizard *self)
{
    static const AditWork work = {read_table, on_previewed, free_import,
                                  (GDestroyNotify)adit_dataset_unref};
    g_autoptr(GError) error = NULL;

    if (self->is_updating)
        return;
    adit_background_drop(&self->previewing);
    if (adit_fields_check(self->fields, self->options, &error))
        start_reading(self, &self->previewing, &work, PREVIEW_BYTES);
    show_problem(self, error ? error->message : NULL);
    gtk_widget_set_sensitive(self->accept, !error);
}

static gboolean poll_load(void *data)
{
    AditWizard *self = data;
    double fraction = 0;
    g_autofree char *text = adit_monitor_dup_progress(self->loading, &fraction);

    gtk_label_set_text(GTK_LABEL(self->status), text);
    gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(self->progress), fraction);
    return G_SOURCE_CONTINUE;
}

static void follow_load(AditWizard *self)
{
    g_clear_handle_id(&self->poll, g_source_remove);
    if (self->loading)
        self->poll = g_timeout_add(POLL_MILLISECONDS, poll_load, self);
    gtk_widget_set_visible(self->progress, self->loading != NULL);
    gtk_widget_set_visible(self->stop, self->loading != NULL);
    gtk_window_set_focus(GTK_WINDOW(self), NULL); /* an entry must lose it while it can react */
    gtk_widget_set_sensitive(self->body, !self->loading);
    gtk_widget_set_sensitive(self->accept, !self->loading);
    gtk_window_set_focus(GTK_WINDOW(self), self->loading ? self->stop : self->accept);
}

static void on_loaded(void *owner, void *data, void *dataset, const GError *error)
{
    AditWizard *self = owner;

    follow_load(self);
    if (error) {
        refresh(self);
        show_problem(self, error->message);
        return;
    }
    place_roles(self, dataset);

    g_autoptr(AditRoles) roles = adit_column_editor_dup_roles(self->columns, dataset);
    GtkWindow *parent = gtk_window_get_transient_for(GTK_WINDOW(self));
    gtk_window_destroy(GTK_WINDOW(self));
    self->imported(parent, dataset, roles);
}

static void load(AditWizard *self)
{
    static const AditWork work = {read_table, on_loaded, free_import,
                                  (GDestroyNotify)adit_dataset_unref};

    adit_background_drop(&self->previewing);
    start_reading(self, &self->loading, &work, 0);
    follow_load(self);
}

static void stop_loading(AditWizard *self)
{
    adit_background_drop(&self->loading);
    follow_load(self);
    refresh(self);
}

static void show_options(AditWizard *self, const AditJob *options)
{
    self->is_updating = TRUE;
    adit_fields_show(self->fields, options);
    self->is_updating = FALSE;
    refresh(self);
}

static void reset(AditWizard *self)
{
    g_autoptr(AditJob) defaults = adit_job_new(&adit_import_method);

    adit_column_editor_reset(self->columns);
    show_options(self, defaults);
}

static void on_cell_chosen(AditWizard *self, AditGrid *grid)
{
    if (!self->is_updating && gtk_widget_has_focus(GTK_WIDGET(grid)))
        adit_column_editor_select(self->columns, adit_grid_get_column(grid));
}

static void on_column_selected(AditWizard *self)
{
    const size_t index = adit_column_editor_get_selected(self->columns);

    if (index != SIZE_MAX)
        adit_grid_show_column(adit_table_view_get_grid(self->view), index);
}

static GtkWidget *make_options(AditWizard *self)
{
    GtkWidget *reset_button = adit_button_new(GTK_TYPE_BUTTON, _("_Reset All"), NULL,
                                              _("Forget every choice, and guess again"));
    GtkWidget *form = adit_stack_new(
        10, adit_label_new(_("File"), "heading"),
        adit_form_new(&adit_import_method, self->fields, G_CALLBACK(refresh), self), reset_button);

    g_signal_connect_swapped(reset_button, "clicked", G_CALLBACK(reset), self);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", adit_styled(form, "padded"),
                        "hscrollbar-policy", GTK_POLICY_NEVER, "width-request", 350, "hexpand",
                        FALSE, NULL);
}

static GtkWidget *make_body(AditWizard *self, const AditWizardStart *start)
{
    self->problem = adit_paragraph_new(NULL, "problem");
    self->notices = g_object_new(ADIT_TYPE_NOTICES, NULL);
    self->view = g_object_new(ADIT_TYPE_TABLE_VIEW, "hexpand", TRUE, NULL);
    self->columns = adit_column_editor_new(self->options, !start->is_for_scoring);
    self->body = adit_row_new(0, make_options(self), gtk_separator_new(GTK_ORIENTATION_VERTICAL),
                              adit_stack_new(0, self->problem, self->notices, self->view,
                                             gtk_separator_new(GTK_ORIENTATION_HORIZONTAL),
                                             adit_styled(self->columns, "padded")));
    g_signal_connect_swapped(self->columns, "changed", G_CALLBACK(refresh), self);
    g_signal_connect_swapped(self->columns, "selected", G_CALLBACK(on_column_selected), self);
    g_signal_connect_swapped(adit_table_view_get_grid(self->view), "moved",
                             G_CALLBACK(on_cell_chosen), self);

    self->status = adit_label_new(_("Reading…"), "numeric");
    self->progress =
        g_object_new(GTK_TYPE_PROGRESS_BAR, "valign", GTK_ALIGN_CENTER, "width-request", 200, NULL);
    self->stop = adit_button_new(GTK_TYPE_BUTTON, _("_Stop"), NULL,
                                 _("Stop loading, and go back to the options"));
    g_object_set(self->status, "width-chars", 26, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_widget_set_valign(self->stop, GTK_ALIGN_CENTER);
    adit_widget_describe(self->progress, _("Progress"), NULL);
    g_signal_connect_swapped(self->stop, "clicked", G_CALLBACK(stop_loading), self);

    return adit_stack_new(
        0, self->body,
        adit_styled(adit_row_new(12, self->status, self->progress, self->stop), "status-bar"));
}

static char *make_title(const AditWizardStart *start)
{
    g_autofree char *basename = start->file ? g_file_get_basename(start->file) : NULL;
    g_autofree char *name = basename ? g_filename_display_name(basename) : NULL;

    if (!name)
        return g_strdup(_("Import Pasted Table"));
    return g_strdup_printf(start->is_for_scoring ? _("Apply the Model to %s") : _("Import %s"),
                           name);
}

void adit_wizard_present(void *parent, const AditWizardStart *start)
{
    AditWizard *self =
        g_object_new(ADIT_TYPE_WIZARD, "default-width", 1140, "default-height", 720, NULL);
    g_autofree char *title = make_title(start);

    self->imported = start->imported;
    self->import =
        copy_import((AditImport){start->file, start->pasted, start->options,
                                 start->is_for_scoring ? ADIT_IMPORT_RELATED : ADIT_IMPORT_REUSED});
    self->options = (AditJob *)self->import.options;
    self->accept =
        adit_dialog_frame(self, parent, title, start->is_for_scoring ? _("_Apply") : _("_Import"),
                          make_body(self, start));
    g_signal_connect_swapped(self->accept, "clicked", G_CALLBACK(load), self);
    follow_load(self);
    self->roles = start->roles ? adit_roles_dup(start->roles) : NULL;
    place_roles(self, start->earlier);
    show_options(self, self->options);
    if (start->is_unchanged) {
        adit_background_drop(&self->previewing);
        show_preview(self, start->earlier);
    }
    show_problem(self, start->problem);
    gtk_window_present(GTK_WINDOW(self));
}

/* A closed window may stay alive for a while, but its work ends now. */
static void unrealize(GtkWidget *widget)
{
    AditWizard *self = ADIT_WIZARD(widget);

    self->is_updating = TRUE;
    adit_background_drop(&self->previewing);
    adit_background_drop(&self->loading);
    g_clear_handle_id(&self->poll, g_source_remove);
    GTK_WIDGET_CLASS(adit_wizard_parent_class)->unrealize(widget);
}

static void finalize(GObject *object)
{
    clear_import(&ADIT_WIZARD(object)->import);
    g_ptr_array_unref(ADIT_WIZARD(object)->fields);
    g_clear_pointer(&ADIT_WIZARD(object)->roles, g_hash_table_unref);
    G_OBJECT_CLASS(adit_wizard_parent_class)->finalize(object);
}

static void adit_wizard_class_init(AditWizardClass *class)
{
    GTK_WIDGET_CLASS(class)->unrealize = unrealize;
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_wizard_init(AditWizard *self)
{
    self->fields = g_ptr_array_new();
}
