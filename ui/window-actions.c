/* The main window's actions. */
#include "engine/base/error.h"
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

static void export_figure(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    adit_exporter_save_figure(self->exporter, adit_results_get_figure(self->results));
}

static void copy_figure(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    adit_exporter_copy_figure(self->exporter, adit_results_get_figure(self->results));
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
        {"export-figure", export_figure},
        {"copy-figure", copy_figure},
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
    const gboolean has_report = adit_results_get_report(self->results) != NULL;
    const gboolean has_figure = adit_results_get_figure(self->results) != NULL;

    enable(self, "open", !is_busy);
    enable(self, "run", !is_busy && adit_workbench_get_dataset(self->workbench));
    enable(self, "cancel", is_busy);
    enable(self, "export-figure", has_figure);
    enable(self, "copy-figure", has_figure);
    enable(self, "export-report", has_report);
    gtk_widget_set_sensitive(self->export_button, has_report);
    gtk_widget_set_tooltip_text(self->export_button,
                                has_report ? _("Save or copy the selected run's results")
                                           : _("There is nothing to export until a run finishes."));
}
