/* The main window's actions on what it has open, and which of all its actions can be used. */
#include "engine/base/error.h"
#include "ui/shortcuts.h"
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

    if (!job)
        return;
    adit_workbench_run(ADIT_WINDOW(self)->workbench, job);
    adit_window_settle_live(self);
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

/* The time of the change that undoing (−1) or redoing (1) would take, and whether it is of the
 * runs. What was undone before a later change cannot be redone. */
static gint64 find_change(AditWindow *self, int direction, gboolean *is_of_runs)
{
    const gint64 last =
        MAX(adit_preparation_peek(self->preparation, -1), adit_runs_peek(self->runs, -1));
    const gint64 times[] = {adit_preparation_peek(self->preparation, direction),
                            adit_runs_peek(self->runs, direction)};

    *is_of_runs = direction < 0 ? times[1] == last
                                : times[1] > last && (times[0] <= last || times[1] < times[0]);
    return direction < 0 || times[*is_of_runs] > last ? times[*is_of_runs] : 0;
}

static void travel(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    const int direction = g_str_equal(g_action_get_name(G_ACTION(action)), "undo") ? -1 : 1;
    gboolean is_of_runs = FALSE;

    find_change(self, direction, &is_of_runs);
    if (is_of_runs)
        adit_runs_travel(self->runs, direction);
    else
        adit_preparation_travel(self->preparation, direction);
    adit_window_update_actions(self);
}

static gboolean is_on_tab(AditWindow *self, const char *name)
{
    return g_strcmp0(adw_view_stack_get_visible_child_name(self->views), name) == 0;
}

AditResults *adit_window_get_results(AditWindow *self)
{
    return is_on_tab(self, "timing") ? adit_timing_page_get_studies(self->timing) : self->results;
}

/* The figure or table in view, which may be the data. Neither is set if there is none. */
static AditItem get_shown(AditWindow *self)
{
    const AditItem *item = adit_results_get_item(adit_window_get_results(self));
    const AditDataset *dataset = adit_preparation_get_dataset(self->preparation);

    if (is_on_tab(self, "explore"))
        return (AditItem){.figure = adit_explorer_get_figure(self->explorer)};
    if (is_on_tab(self, "data"))
        return (AditItem){"data", .table = dataset ? dataset->table : NULL};
    return item ? *item : (AditItem){0};
}

static AditGrid *get_shown_grid(AditWindow *self)
{
    return is_on_tab(self, "data")
               ? adit_table_view_get_grid(self->data_view)
               : adit_item_view_get_grid(adit_results_get_view(adit_window_get_results(self)));
}

static void export_shown(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    const AditItem shown = get_shown(self);

    if (shown.table)
        adit_exporter_save_table(self->exporter, shown.table, get_shown_grid(self), shown.id);
    else
        adit_exporter_save_figure(self->exporter, shown.figure);
}

static void copy_shown(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    if (get_shown(self).table)
        adit_exporter_copy_table(self->exporter, get_shown_grid(self));
    else
        adit_exporter_copy_figure(self->exporter, get_shown(self).figure);
}

static void export_data(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;
    AditGrid *grid = adit_table_view_get_grid(self->data_view);

    adit_exporter_save_table(self->exporter, adit_grid_get_table(grid), grid, "data");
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

    adit_figure_view_zoom(
        is_on_tab(self, "explore")
            ? adit_explorer_get_figure_view(ADIT_WINDOW(self)->explorer)
            : adit_item_view_get_figure_view(adit_results_get_view(adit_window_get_results(self))),
        factor);
}

/* The focus follows, so that the keys work in it at once. */
static void show_tab(GSimpleAction *action, GVariant *name, void *data)
{
    AditWindow *self = data;

    adw_view_stack_set_visible_child_name(self->views, g_variant_get_string(name, NULL));
    if (is_on_tab(self, "data"))
        gtk_widget_grab_focus(GTK_WIDGET(get_shown_grid(self)));
    else if (is_on_tab(self, "results"))
        adit_results_focus(self->results);
    else
        gtk_widget_child_focus(GTK_WIDGET(self->views), GTK_DIR_TAB_FORWARD);
}

static void show_guide(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    if (is_on_tab(self, "explore") && get_shown(self).figure)
        adit_explorer_show_guide(self->explorer);
    else if (get_shown(self).title)
        adit_results_show_guide(adit_window_get_results(self));
    else
        adit_sidebar_show_guide(self->sidebar);
}

static void focus_method(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_sidebar_focus(ADIT_WINDOW(self)->sidebar);
}

static void show_shortcuts(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_shortcuts_present(self);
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
        {"undo", travel},
        {"redo", travel},
        {"export-data", export_data},
        {"tab", show_tab, "s"},
        {"guide", show_guide},
        {"method", focus_method},
        {"shortcuts", show_shortcuts},
        {"export-shown", export_shown},
        {"copy-shown", copy_shown},
        {"export-model", export_model},
        {"export-report", export_report},
        {"zoom", zoom, "i"},
    };

    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    adit_window_update_actions(self);
}

gboolean adit_window_is_on(AditWindow *self, const char *name)
{
    g_autoptr(GVariant) state = g_action_group_get_action_state(G_ACTION_GROUP(self), name);

    return g_variant_get_boolean(state);
}

void adit_window_enable(AditWindow *self, const char *name, gboolean is_enabled)
{
    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), name)), is_enabled);
}

void adit_window_update_actions(AditWindow *self)
{
    if (!self->workbench) /* the window is being taken down */
        return;
    const gboolean is_busy = adit_workbench_is_busy(self->workbench);
    const AditDataset *source = adit_preparation_get_source(self->preparation);
    const gboolean has_data = source != NULL;
    const AditReport *report = adit_results_get_report(adit_window_get_results(self));
    const gboolean shows_something = get_shown(self).table || get_shown(self).figure;

    adit_window_enable(self, "open", !is_busy);
    adit_window_enable(self, "generate", !is_busy);
    adit_window_enable(self, "run", adit_workbench_can_run(self->workbench) && has_data);
    adit_window_enable(self, "export-data",
                       has_data && !adit_preparation_get_monitor(self->preparation) &&
                           !adit_preparation_get_failure(self->preparation));
    adit_window_enable(self, "tab", has_data);
    adit_window_enable(self, "method", has_data);
    adit_window_enable(self, "guide", has_data || report);
    adit_window_enable(self, "study", !is_busy && has_data);
    adit_window_enable(self, "export-job", !is_busy && has_data);
    adit_window_enable(self, "take-advice", report && report->advice);
    adit_window_enable(self, "apply", !is_busy && report && (report->model || report->source));
    adit_window_enable(self, "paste", !is_busy);
    adit_window_enable(self, "import-options", !is_busy && has_data && source->origin->options);
    adit_window_enable(self, "reload", !is_busy && has_data && source->origin->file);
    adit_window_enable(self, "undo", find_change(self, -1, &(gboolean){0}) != 0);
    adit_window_enable(self, "redo", find_change(self, 1, &(gboolean){0}) != 0);
    adit_window_enable(self, "cancel", is_busy);
    adit_window_enable(self, "export-shown", shows_something);
    adit_window_enable(self, "copy-shown", shows_something);
    adit_window_enable(self, "export-model", report && report->model);
    adit_window_enable(self, "export-report", report != NULL);
    adit_window_update_runs(self);
    adit_window_update_selection(self);
    adit_window_update_project(self);
    gtk_widget_set_sensitive(self->export_button, has_data || report);
    gtk_widget_set_tooltip_text(self->export_button,
                                has_data || report
                                    ? _("Save or copy what is in view, or the selected run")
                                    : _("There is nothing to export until a table is open."));
}
