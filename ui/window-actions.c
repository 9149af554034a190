/* The main window's actions on what it has open, and which of all its actions can be used. */
#include "engine/base/error.h"
#include "ui/widgets.h"
#include "ui/window-private.h"

#include <math.h>

#define ZOOM_STEP 1.5

/* NULL once it has said why there is none. */
static AditJob *make_job(AditWindow *self)
{
    g_autoptr(GError) error = NULL;
    const char *failure = adit_preparation_get_failure(self->preparation);
    AditJob *job = failure ? NULL : adit_sidebar_make_job(self->sidebar, &error);

    if (failure) {
        adw_view_stack_set_visible_child_name(self->views, "data");
        adit_alert(self, _("Mend or Remove the Step That Fails"), failure);
    } else if (!job) {
        adit_alert(self, _("Check the Settings"), error->message);
    }
    return job;
}

static void run(GSimpleAction *action, GVariant *parameter, void *self)
{
    g_autoptr(AditJob) job = make_job(self);

    if (job)
        adit_workbench_run(ADIT_WINDOW(self)->workbench, job);
}

static void start_study(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(AditJob) job = make_job(self);
    g_autoptr(AditJob) study = job ? adit_timing_page_make_study(self->timing, &error) : NULL;

    if (study)
        adit_workbench_study(self->workbench, job, study);
    else if (job)
        adit_alert(self, _("Check the Study"), error->message);
}

static void take_advice(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    adit_sidebar_take_advice(
        self->sidebar, adit_results_get_report(adit_timing_page_get_studies(self->timing))->advice);
    adit_window_show_toast(self, _("The next run will use the recommended setting"));
}

static void export_job_to(void *self, GFile *folder)
{
    g_autoptr(AditJob) job = make_job(self);

    if (job && !adit_workbench_is_busy(ADIT_WINDOW(self)->workbench))
        adit_workbench_export_job(ADIT_WINDOW(self)->workbench, job, folder);
}

static void export_job(GSimpleAction *action, GVariant *parameter, void *self)
{
    g_autoptr(AditJob) job = make_job(self);

    if (job)
        adit_choose_file(self, GTK_FILE_CHOOSER_ACTION_SAVE, _("Name a Folder for the Job"),
                         "adit-job", export_job_to);
}

static void cancel(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_workbench_cancel(ADIT_WINDOW(self)->workbench);
}

static void finish(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_workbench_finish(ADIT_WINDOW(self)->workbench);
}

static void undo(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_preparation_travel(ADIT_WINDOW(self)->preparation, -1);
}

static void redo(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_preparation_travel(ADIT_WINDOW(self)->preparation, 1);
}

static gboolean is_on_tab(AditWindow *self, const char *name)
{
    return g_strcmp0(adw_view_stack_get_visible_child_name(self->views), name) == 0;
}

AditResults *adit_window_get_results(AditWindow *self)
{
    return is_on_tab(self, "timing") ? adit_timing_page_get_studies(self->timing) : self->results;
}

/* The table in view, which may be the data; or NULL. */
static AditGrid *get_shown_grid(AditWindow *self, const char **id)
{
    AditGrid *data = adit_table_view_get_grid(self->data_view);

    *id = "data";
    if (is_on_tab(self, "results") || is_on_tab(self, "timing"))
        return adit_results_get_grid(adit_window_get_results(self), id);
    return is_on_tab(self, "data") && adit_grid_get_table(data) ? data : NULL;
}

static const AditFigure *get_shown_figure(AditWindow *self)
{
    return is_on_tab(self, "explore") ? adit_explorer_get_figure(self->explorer)
                                      : adit_results_get_figure(adit_window_get_results(self));
}

static void export_shown(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    const char *id = NULL;
    AditGrid *grid = get_shown_grid(self, &id);

    if (grid)
        adit_exporter_save_table(self->exporter, grid, id);
    else
        adit_exporter_save_figure(self->exporter, get_shown_figure(self));
}

static void copy_shown(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    AditGrid *grid = get_shown_grid(self, &(const char *){NULL});

    if (grid)
        adit_exporter_copy_table(self->exporter, grid);
    else
        adit_exporter_copy_figure(self->exporter, get_shown_figure(self));
}

static void export_model(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    adit_exporter_save_model(self->exporter,
                             adit_results_get_report(adit_window_get_results(self)));
}

static void export_report(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    adit_exporter_save_report(self->exporter,
                              adit_results_get_report(adit_window_get_results(self)));
}

/* By a number of steps; 0 shows the whole figure. */
static void zoom(GSimpleAction *action, GVariant *steps, void *self)
{
    const int direction = g_variant_get_int32(steps);
    const double factor = direction ? pow(ZOOM_STEP, direction) : 0;

    if (is_on_tab(self, "explore"))
        adit_explorer_zoom(ADIT_WINDOW(self)->explorer, factor);
    else
        adit_results_zoom(adit_window_get_results(self), factor);
}

void adit_window_add_actions(AditWindow *self)
{
    static const GActionEntry entries[] = {
        {"run", run},
        {"study", start_study},
        {"take-advice", take_advice},
        {"export-job", export_job},
        {"cancel", cancel},
        {"finish", finish},
        {"undo", undo},
        {"redo", redo},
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
    const AditDataset *source = adit_preparation_get_source(self->preparation);
    const gboolean has_data = source != NULL;
    const AditReport *report = adit_results_get_report(adit_window_get_results(self));
    const gboolean shows_something =
        get_shown_grid(self, &(const char *){NULL}) || get_shown_figure(self);

    enable(self, "open", !is_busy);
    enable(self, "generate", !is_busy);
    enable(self, "run", !is_busy && has_data);
    enable(self, "study", !is_busy && has_data);
    enable(self, "export-job", !is_busy && has_data);
    enable(self, "take-advice", report && report->advice);
    enable(self, "apply", !is_busy && report && (report->model || report->source));
    enable(self, "paste", !is_busy);
    enable(self, "import-options", !is_busy && has_data && source->origin->options);
    enable(self, "reload", !is_busy && has_data && source->origin->file);
    enable(self, "undo", adit_preparation_can_travel(self->preparation, -1));
    enable(self, "redo", adit_preparation_can_travel(self->preparation, 1));
    enable(self, "cancel", is_busy);
    enable(self, "export-shown", shows_something);
    enable(self, "copy-shown", shows_something);
    enable(self, "export-model", report && report->model);
    enable(self, "export-report", report != NULL);
    gtk_widget_set_sensitive(self->export_button, has_data || report);
    gtk_widget_set_tooltip_text(self->export_button,
                                has_data || report
                                    ? _("Save or copy what is in view, or the selected run")
                                    : _("There is nothing to export until a table is open."));
}
