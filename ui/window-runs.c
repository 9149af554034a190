/* The main window's actions on the selected run. */
#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/project/command-line.h"
#include "ui/column-dialog.h"
#include "ui/comparison.h"
#include "ui/report-dialog.h"
#include "ui/widgets.h"
#include "ui/window-private.h"

static const AditRecord *get_record(AditWindow *self)
{
    return adit_results_get_record(adit_window_get_results(self));
}

static void on_renamed(AditWindow *self, const char *answer, AdwMessageDialog *dialog)
{
    g_autofree char *name = g_strstrip(
        g_strdup(gtk_editable_get_text(GTK_EDITABLE(adw_message_dialog_get_extra_child(dialog)))));

    if (g_str_equal(answer, "rename"))
        adit_runs_rename(self->runs, g_object_get_data(G_OBJECT(dialog), "record"),
                         *name ? name : NULL);
}

static void rename_run(GSimpleAction *action, GVariant *parameter, void *self)
{
    const AditRecord *record = get_record(self);
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "text", record->name ? record->name : record->report->title,
                     "activates-default", TRUE, NULL);
    AdwMessageDialog *dialog =
        adit_ask(self, _("Rename Run"), "",
                 (const char *[]){"cancel", _("_Cancel"), "rename", _("_Rename"), NULL},
                 G_CALLBACK(on_renamed), self);

    adit_widget_describe(entry, _("Name"), NULL);
    adw_message_dialog_set_extra_child(dialog, entry);
    g_object_set_data_full(G_OBJECT(dialog), "record", adit_record_ref(record),
                           (GDestroyNotify)adit_record_unref);
    gtk_widget_grab_focus(entry);
}

static void delete_run(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_runs_delete(ADIT_WINDOW(self)->runs, get_record(self));
    adit_window_show_toast(self, _("Deleted. Ctrl+Z brings it back."));
}

static void on_lost(AditWindow *self, const GError *error)
{
    adit_alert(self, _("The Run Could Not Be Brought Back"), error->message);
}

/* Of a run on the open table, the roles come back too, and the steps if they have changed. */
static void restore_run(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    g_autoptr(AditRecord) record = adit_record_ref(get_record(self));
    const AditDataset *source = adit_preparation_get_source(self->preparation);
    const GPtrArray *steps = adit_preparation_get_steps(self->preparation);
    const gboolean is_of_table = adit_record_is_of(record, source);

    if (is_of_table)
        adit_preparation_set_all(
            self->preparation, record->roles,
            adit_record_explain_outdated(record, source, steps) ? record->report->steps : steps);
    adit_window_show_job(self, record->asked ? record->asked : record->report->job);
    adit_window_show_toast(self, is_of_table ? _("Restored its settings, roles and steps")
                                             : _("Restored its settings"));
}

/* The studies while they are in view, and otherwise the runs. The window lends them. */
static GPtrArray *list_alike(AditWindow *self)
{
    const GPtrArray *records = adit_runs_get_records(self->runs);
    GPtrArray *alike = g_ptr_array_new();

    for (guint i = 0; get_record(self) && i < records->len; i++) {
        if (adit_record_is_study(records->pdata[i]) == adit_record_is_study(get_record(self)))
            g_ptr_array_add(alike, records->pdata[i]);
    }
    return alike;
}

static void compare(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    g_autoptr(GPtrArray) records = list_alike(self);

    adit_comparison_present(self, records, get_record(self),
                            adit_results_get_item(adit_window_get_results(self)), self->selector);
}

static void add_grouping(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    const AditLink link = adit_selector_link(self->selector, get_record(self));

    adit_column_dialog_present(self, self->preparation, self->selector, &link);
}

/* A command cannot read a sample inside the program, so it gets a copy among the user's data. */
static char *copy_sample(GFile *sample)
{
    g_autofree char *name = g_file_get_basename(sample);
    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "adit", "samples", NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) bytes = g_file_load_bytes(sample, NULL, NULL, NULL);

    return bytes && adit_can_write_in(folder, NULL) &&
                   adit_save(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL)
               ? g_steal_pointer(&path)
               : NULL;
}

/* NULL if no file has the run's table. */
static char *find_data(AditWindow *self, const AditRecord *record)
{
    const AditDataset *source = adit_preparation_get_source(self->preparation);
    GFile *file = adit_record_is_of(record, source) ? source->origin->file : NULL;
    const GPtrArray *paths = record->report->data_paths;
    g_autofree char *name = paths->len > 0 ? g_filename_display_basename(paths->pdata[0]) : NULL;

    if (file && g_file_has_uri_scheme(file, "resource"))
        return copy_sample(file);
    if (file)
        return adit_window_has_same_source(self) ? g_file_get_path(file) : NULL;
    return g_strcmp0(name, record->report->data_name) == 0 ? g_strdup(paths->pdata[0]) : NULL;
}

static void copy_command(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    const AditRecord *record = get_record(self);
    g_autofree char *path = find_data(self, record);
    g_autofree char *command = path ? adit_record_to_command(record, path) : NULL;

    if (!command && self->saving.path && !adit_window_is_modified(self))
        command = adit_record_to_project_command(record, self->saving.path);
    if (!command) {
        adit_alert(
            self, _("Save the Project First"),
            _("No file has this run's table as it was, or its selection is too long for a command "
              "line. Once the project is saved, the command repeats the run from there."));
    } else if (!g_utf8_validate(command, -1, NULL)) {
        adit_alert(self, _("Nothing Was Copied"), _("The name of a file is not valid text."));
    } else {
        gdk_clipboard_set_text(gtk_widget_get_clipboard(data), command);
        adit_window_show_toast(
            self, adit_record_is_of(record, adit_preparation_get_source(self->preparation))
                      ? _("Command copied")
                      : _("Command copied. It reads the file as that is now."));
    }
}

static void export_dossier(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    g_autofree char *title = adit_window_dup_name(self);

    adit_report_dialog_present(self, self->exporter, adit_runs_get_records(self->runs),
                               title ? title : "Adit");
}

void adit_window_update_runs(AditWindow *self)
{
    const AditRecord *record = get_record(self);
    const AditMethod *method = record ? adit_job_get_method(record->report->job) : NULL;
    g_autoptr(GPtrArray) alike = list_alike(self);

    adit_window_enable(self, "rename-run", record != NULL);
    adit_window_enable(self, "delete-run", record != NULL);
    adit_window_enable(self, "restore-run",
                       method && !method->is_tool && !record->report->source &&
                           adit_preparation_get_source(self->preparation));
    adit_window_enable(self, "compare-runs", alike->len > 1);
    adit_window_enable(self, "add-grouping",
                       record && adit_selector_link(self->selector, record).report &&
                           adit_report_name_grouping(record->report));
    adit_window_enable(self, "copy-command", record && record->asked);
    adit_window_enable(self, "export-dossier", adit_runs_get_records(self->runs)->len > 0);
}

void adit_window_add_runs(AditWindow *self)
{
    static const GActionEntry entries[] = {
        {"rename-run", rename_run},         {"delete-run", delete_run},
        {"restore-run", restore_run},       {"compare-runs", compare},
        {"add-grouping", add_grouping},     {"copy-command", copy_command},
        {"export-dossier", export_dossier},
    };

    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_object(self->runs, "lost", G_CALLBACK(on_lost), self, G_CONNECT_SWAPPED);
}
