/* The main window's actions. */
#include "engine/base/error.h"
#include "ui/generator.h"
#include "ui/widgets.h"
#include "ui/window-private.h"

#include <math.h>

#define ZOOM_STEP 1.5

static void open_chosen(void *self, GFile *file)
{
    adit_window_open(self, file);
}

static void open_file(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_choose_file(self, GTK_FILE_CHOOSER_ACTION_OPEN, _("Open a Table"), NULL, open_chosen);
}

static void open_uri(GSimpleAction *action, GVariant *uri, void *self)
{
    g_autoptr(GFile) file = g_file_new_for_uri(g_variant_get_string(uri, NULL));

    adit_window_open(self, file);
}

static void run(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(AditJob) job = adit_sidebar_make_job(self->sidebar, &error);

    if (job)
        adit_workbench_run(self->workbench, job);
    else
        adit_alert(self, _("Check the Settings"), error->message);
}

static void cancel(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_workbench_cancel(ADIT_WINDOW(self)->workbench);
}

static void start_generating(GtkWindow *self, const AditJob *job)
{
    if (!adit_workbench_is_busy(ADIT_WINDOW(self)->workbench))
        adit_workbench_generate(ADIT_WINDOW(self)->workbench, job);
}

static void generate(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_generator_present(self, start_generating);
}

static gboolean can_apply(AditWindow *self)
{
    const AditReport *report = adit_results_get_report(self->results);

    return report && (report->model || report->source) && !adit_workbench_is_busy(self->workbench);
}

static void apply_to_chosen(void *data, GFile *file)
{
    AditWindow *self = data;

    if (can_apply(self))
        adit_workbench_apply(self->workbench, adit_results_get_report(self->results), file);
}

static void apply(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_choose_file(self, GTK_FILE_CHOOSER_ACTION_OPEN, _("Apply the Model To"), NULL,
                     apply_to_chosen);
}

/* The table in view, which may be the data; or NULL. */
static AditGrid *get_shown_grid(AditWindow *self, const char **id)
{
    AditGrid *data = adit_table_view_get_grid(self->data_view);

    *id = "data";
    if (g_strcmp0(adw_view_stack_get_visible_child_name(self->views), "data") == 0)
        return adit_grid_get_table(data) ? data : NULL;
    return adit_results_get_grid(self->results, id);
}

static void export_shown(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    const char *id = NULL;
    AditGrid *grid = get_shown_grid(self, &id);

    if (grid)
        adit_exporter_save_table(self->exporter, grid, id);
    else
        adit_exporter_save_figure(self->exporter, adit_results_get_figure(self->results));
}

static void copy_shown(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    AditGrid *grid = get_shown_grid(self, &(const char *){NULL});

    if (grid)
        adit_exporter_copy_table(self->exporter, grid);
    else
        adit_exporter_copy_figure(self->exporter, adit_results_get_figure(self->results));
}

static void export_model(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    adit_exporter_save_model(self->exporter, adit_results_get_report(self->results));
}

static void export_report(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    adit_exporter_save_report(self->exporter, adit_results_get_report(self->results));
}

/* By a number of steps; 0 shows the whole figure. */
static void zoom(GSimpleAction *action, GVariant *steps, void *self)
{
    int direction = g_variant_get_int32(steps);

    adit_results_zoom(ADIT_WINDOW(self)->results, direction ? pow(ZOOM_STEP, direction) : 0);
}

void adit_window_add_actions(AditWindow *self)
{
    static const GActionEntry entries[] = {
        {"open", open_file},
        {"open-uri", open_uri, "s"},
        {"run", run},
        {"cancel", cancel},
        {"generate", generate},
        {"apply", apply},
        {"export-shown", export_shown},
        {"copy-shown", copy_shown},
        {"export-model", export_model},
        {"export-report", export_report},
        {"zoom", zoom, "i"},
    };

    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    adit_window_update_actions(self);
}

static void enable(AditWindow *self, const char *name, gboolean is_enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name)), is_enabled);
}

void adit_window_update_actions(AditWindow *self)
{
    const gboolean is_busy = adit_workbench_is_busy(self->workbench);
    const gboolean has_data = adit_workbench_get_dataset(self->workbench) != NULL;
    const AditReport *report = adit_results_get_report(self->results);
    const gboolean shows_something =
        get_shown_grid(self, &(const char *){NULL}) || adit_results_get_figure(self->results);

    enable(self, "open", !is_busy);
    enable(self, "generate", !is_busy);
    enable(self, "run", !is_busy && has_data);
    enable(self, "apply", can_apply(self));
    enable(self, "cancel", is_busy);
    enable(self, "export-shown", shows_something);
    enable(self, "copy-shown", shows_something);
    enable(self, "export-model", report && report->model);
    enable(self, "export-report", report != NULL);
    gtk_widget_set_sensitive(self->export_button, has_data);
    gtk_widget_set_tooltip_text(self->export_button,
                                has_data ? _("Save or copy what is in view, or the selected run")
                                         : _("There is nothing to export until a table is open."));
}
