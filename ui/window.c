/* The main window: it shows what its workbench holds and does. */
#include "engine/base/error.h"
#include "ui/settings.h"
#include "ui/sources.h"
#include "ui/start-page.h"
#include "ui/widgets.h"
#include "ui/window-private.h"

enum { TOAST_MILLISECONDS = 3500, SMALLEST_SIDE = 300 };

G_DEFINE_FINAL_TYPE(AditWindow, adit_window, ADW_TYPE_APPLICATION_WINDOW)

static void forget_toast(AditWindow *self)
{
    g_clear_handle_id(&self->toast_timer, g_source_remove);
    g_clear_weak_pointer(&self->toast);
}

static gboolean end_toast(void *self)
{
    ADIT_WINDOW(self)->toast_timer = 0;
    adw_toast_dismiss(ADIT_WINDOW(self)->toast);
    return G_SOURCE_REMOVE;
}

/* One that is on show is reworded: a second would have to wait for it, and libadwaita 1.2 frees one
 * too early if it is dismissed while it slides in. */
void adit_window_show_toast(AditWindow *self, const char *message)
{
    g_autofree char *markup = g_markup_escape_text(message, -1);

    g_clear_handle_id(&self->toast_timer, g_source_remove);
    if (!gtk_widget_get_realized(GTK_WIDGET(self)))
        return;
    self->toast_timer = g_timeout_add(TOAST_MILLISECONDS, end_toast, self);
    if (self->toast) {
        adw_toast_set_title(self->toast, markup);
        return;
    }
    g_set_weak_pointer(&self->toast,
                       g_object_new(ADW_TYPE_TOAST, "title", markup, "timeout", 0, NULL));
    g_signal_connect_object(self->toast, "dismissed", G_CALLBACK(forget_toast), self,
                            G_CONNECT_SWAPPED);
    adw_toast_overlay_add_toast(self->toasts, self->toast);
}

static void on_busy_changed(AditWindow *self)
{
    const gboolean is_busy = adit_workbench_is_busy(self->workbench);

    gtk_widget_set_visible(self->status_bar, is_busy ||
                                                 adit_preparation_get_dataset(self->preparation) ||
                                                 adit_results_get_report(self->results));
    gtk_widget_set_visible(GTK_WIDGET(self->progress), is_busy);
    gtk_widget_set_visible(self->finish_button, FALSE);
    gtk_widget_set_visible(self->cancel_button, is_busy);
    adit_sidebar_set_busy(self->sidebar, is_busy, adit_workbench_can_run(self->workbench));
    adit_window_update_actions(self);
}

static void on_progressed(AditWindow *self, const char *text, double fraction)
{
    gtk_label_set_text(self->status, text);
    gtk_progress_bar_set_fraction(self->progress, fraction);
    gtk_widget_set_visible(self->finish_button, adit_workbench_can_finish(self->workbench));
}

/* The first live figure brings the results forward. After that the user may look elsewhere. */
static void on_previewed(AditWindow *self, const AditFigure *figure)
{
    if (!adit_results_is_previewing(self->results))
        adw_view_stack_set_visible_child_name(self->views, "results");
    adit_results_preview(self->results, figure);
}

static void show_row_count(AditWindow *self)
{
    if (self->workbench && adit_preparation_get_dataset(self->preparation))
        adit_row_count_show(self->row_count, self->preparation,
                            adit_sidebar_make_job(self->sidebar, NULL));
}

static void show_awaited(AditWindow *self)
{
    if (!self->awaited || adit_preparation_get_monitor(self->preparation))
        return;
    adit_sidebar_show_job(self->sidebar, self->awaited);
    g_clear_pointer(&self->awaited, adit_job_free);
    adit_window_settle_live(self);
}

void adit_window_show_job(AditWindow *self, const AditJob *job)
{
    g_clear_pointer(&self->awaited, adit_job_free);
    self->awaited = adit_job_dup(job);
    show_awaited(self);
}

static void on_prepared(AditWindow *self)
{
    const AditDataset *dataset = adit_preparation_get_dataset(self->preparation);
    g_autofree char *size = adit_table_describe_size(dataset->table);

    adw_window_title_set_subtitle(self->title, size);
    if (adit_grid_get_table(adit_table_view_get_grid(self->data_view)) != dataset->table)
        adit_table_view_show(self->data_view, dataset->table, _("Data table"),
                             (AditGridStyle){ADIT_DATA_DIGITS, .numbers = dataset->source_rows});
    adit_table_view_link(
        self->data_view,
        &(AditLink){NULL, (AditDataset *)dataset, adit_dataset_count_source_rows(dataset)}, NULL);
    if (!adit_workbench_is_busy(self->workbench))
        gtk_label_set_text(self->status, adit_preparation_get_failure(self->preparation)
                                             ? _("A step fails")
                                             : _("Ready"));
    adit_window_update_actions(self);
}

void adit_window_show_work(AditWindow *self, const char *view)
{
    const gboolean has_table = adit_preparation_get_source(self->preparation) != NULL;

    gtk_widget_set_visible(GTK_WIDGET(self->sidebar), has_table);
    gtk_widget_set_visible(self->switcher, has_table);
    gtk_widget_set_visible(self->status_bar, TRUE);
    adw_view_stack_set_visible_child_name(self->views, view);
    gtk_stack_set_visible_child_name(self->pages, "work");
}

static void on_opened(AditWindow *self)
{
    const AditDataset *source = adit_preparation_get_source(self->preparation);

    g_autofree char *status =
        g_strdup_printf(source->origin->options ? _("Read in %s") : _("Generated in %s"),
                        adit_format_duration(source->origin->seconds, ADIT_TEXT));

    gtk_label_set_text(self->status, status);
    adit_exporter_protect(self->exporter, source->origin->file);
    adit_notices_show(self->data_notices, source->warnings);
    adit_window_show_work(self, "data");
    gtk_widget_grab_focus(adit_sidebar_get_run_button(self->sidebar));
    if (!source->origin->file)
        return;
    adit_sources_remember(source->origin->file);

    const char *suggested = adit_sources_suggest_method(source->origin->file);
    if (suggested)
        adit_sidebar_choose_method(self->sidebar, adit_methods_find(suggested));
}

/* A live run leaves the user at the table or the plot that was being changed. */
static void on_finished(AditWindow *self, const AditReport *report, gboolean is_live)
{
    gtk_label_set_text(self->status, _("Done"));
    adit_results_end_preview(self->results);
    if (!is_live || adit_runs_get_revision(self->runs) == 1)
        adit_window_show_work(self, report->verdict ? "timing" : "results");
}

static void on_job_exported(AditWindow *self, const char *message)
{
    gtk_label_set_text(self->status, _("Done"));
    adit_window_show_toast(self, message);
}

static void on_stopped(AditWindow *self, const char *heading, const GError *error)
{
    const gboolean is_cancelled = g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

    gtk_label_set_text(self->status, !is_cancelled ? _("Failed")
                                     : heading     ? _("Cancelled")
                                                   : _("Too slow for live: press Run"));
    adit_results_end_preview(self->results);
    if (!is_cancelled && heading)
        adit_alert(self, heading, error->message);
    else if (!is_cancelled)
        adit_window_show_toast(self, error->message);
}

static void on_results_changed(AditWindow *self)
{
    if (!self->workbench) /* the window is being built or taken down */
        return;

    const AditReport *report = adit_results_get_report(adit_window_get_results(self));
    adit_window_update_actions(self);
    gtk_widget_set_visible(GTK_WIDGET(self->time), report && !report->verdict);
    if (!report || report->verdict)
        return;

    const char *total = adit_format_duration(adit_report_get_run_seconds(report), ADIT_TEXT);
    g_autofree char *place = adit_report_describe_place(report);
    g_autofree char *time = report->device_name && !adit_job_is_on_board(report->job)
                                ? g_strdup_printf(_("Exec. time: %s with OpenCL"), total)
                                : g_strdup_printf(_("Exec. time: %s on %s"), total, place);
    g_autofree char *parts = adit_report_describe_phases(report);
    gtk_label_set_text(self->time, time);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->time), parts);
}

static void on_exporting_changed(AditWindow *self)
{
    gtk_widget_set_visible(self->exporting, adit_exporter_is_busy(self->exporter));
}

static void remember_size(GtkWindow *window)
{
    int width = 0;
    int height = 0;

    gtk_window_get_default_size(window, &width, &height);
    adit_settings_set_number("width", width);
    adit_settings_set_number("height", height);
    adit_settings_set_number("maximized", gtk_window_is_maximized(window));
}

static void restore_size(GtkWindow *window)
{
    const int width = adit_settings_get_number("width");
    const int height = adit_settings_get_number("height");

    if (MIN(width, height) >= SMALLEST_SIDE && MAX(width, height) <= G_MAXINT16)
        gtk_window_set_default_size(window, width, height);
    if (adit_settings_get_number("maximized"))
        gtk_window_maximize(window);
}

/* Without its window, an export could fail unseen. */
static gboolean close_request(GtkWindow *window)
{
    AditWindow *self = ADIT_WINDOW(window);

    if (adit_exporter_is_busy(self->exporter)) {
        adit_window_show_toast(self,
                               _("An export is under way. Close the window when it has finished."));
        return TRUE;
    }
    if (!adit_window_check_closing(self))
        return TRUE;
    remember_size(window);
    return GTK_WINDOW_CLASS(adit_window_parent_class)->close_request(window);
}

static void dispose(GObject *object)
{
    AditWindow *self = ADIT_WINDOW(object);

    g_clear_object(&self->workbench);
    g_clear_object(&self->selector);
    g_clear_pointer(&self->source_stamp, g_free);
    g_clear_pointer(&self->awaited, adit_job_free);
    g_clear_pointer(&self->live.job, adit_job_free);
    g_clear_pointer(&self->saving.path, g_free);
    g_clear_pointer(&self->saving.stamp, g_free);
    g_clear_pointer(&self->saving.file_stamp, g_free);
    g_clear_pointer(&self->saving.loading, g_free);
    g_clear_pointer(&self->saving.kept, adit_project_free);
    g_clear_pointer(&self->copying.offered, adit_recovery_unref);
    if (self->exporter)
        gtk_window_destroy(GTK_WINDOW(g_steal_pointer(&self->exporter)));
    G_OBJECT_CLASS(adit_window_parent_class)->dispose(object);
}

/* Something may keep a closed window alive for a while, but its run ends now. */
static void unrealize(GtkWidget *widget)
{
    AditWindow *self = ADIT_WINDOW(widget);

    if (self->workbench) {
        g_signal_handlers_disconnect_by_data(self->workbench, self);
        g_signal_handlers_disconnect_by_data(self->preparation, self);
        adit_workbench_cancel(self->workbench);
        g_signal_handlers_disconnect_by_data(self->runs, self);
        g_clear_handle_id(&self->live.timer, g_source_remove);
        adit_window_drop_copy(self);
        forget_toast(self);
    }
    GTK_WIDGET_CLASS(adit_window_parent_class)->unrealize(widget);
}

static void adit_window_class_init(AditWindowClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

    G_OBJECT_CLASS(class)->dispose = dispose;
    widget->unrealize = unrealize;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    /* Unlike the application's shortcuts, these leave an entry its own. */
    gtk_widget_class_add_binding_action(widget, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                        "win.redo", NULL);
    g_type_ensure(ADIT_TYPE_EXPLORER);
    g_type_ensure(ADIT_TYPE_ROW_COUNT);
    g_type_ensure(ADIT_TYPE_STEPS);
    g_type_ensure(ADIT_TYPE_NOTICES);
    g_type_ensure(ADIT_TYPE_RESULTS);
    g_type_ensure(ADIT_TYPE_SELECTION_BAR);
    g_type_ensure(ADIT_TYPE_SIDEBAR);
    g_type_ensure(ADIT_TYPE_START_PAGE);
    g_type_ensure(ADIT_TYPE_TABLE_VIEW);
    g_type_ensure(ADIT_TYPE_TIMING_PAGE);
    gtk_widget_class_set_template_from_resource(widget, ADIT_RESOURCE("ui/window.ui"));
    gtk_widget_class_bind_template_child(widget, AditWindow, sources_menu);
    gtk_widget_class_bind_template_child(widget, AditWindow, title);
    gtk_widget_class_bind_template_child(widget, AditWindow, export_button);
    gtk_widget_class_bind_template_child(widget, AditWindow, open_button);
    gtk_widget_class_bind_template_child(widget, AditWindow, menu_button);
    gtk_widget_class_bind_template_child(widget, AditWindow, selection_bar);
    gtk_widget_class_bind_template_child(widget, AditWindow, toasts);
    gtk_widget_class_bind_template_child(widget, AditWindow, pages);
    gtk_widget_class_bind_template_child(widget, AditWindow, sidebar);
    gtk_widget_class_bind_template_child(widget, AditWindow, switcher);
    gtk_widget_class_bind_template_child(widget, AditWindow, views);
    gtk_widget_class_bind_template_child(widget, AditWindow, data_notices);
    gtk_widget_class_bind_template_child(widget, AditWindow, data_view);
    gtk_widget_class_bind_template_child(widget, AditWindow, steps);
    gtk_widget_class_bind_template_child(widget, AditWindow, explorer);
    gtk_widget_class_bind_template_child(widget, AditWindow, row_count);
    gtk_widget_class_bind_template_child(widget, AditWindow, results);
    gtk_widget_class_bind_template_child(widget, AditWindow, timing);
    gtk_widget_class_bind_template_child(widget, AditWindow, status_bar);
    gtk_widget_class_bind_template_child(widget, AditWindow, status);
    gtk_widget_class_bind_template_child(widget, AditWindow, progress);
    gtk_widget_class_bind_template_child(widget, AditWindow, finish_button);
    gtk_widget_class_bind_template_child(widget, AditWindow, cancel_button);
    gtk_widget_class_bind_template_child(widget, AditWindow, exporting);
    gtk_widget_class_bind_template_child(widget, AditWindow, time);
    gtk_widget_class_bind_template_callback(widget, on_results_changed);
}

static gboolean take_focus_back(void *window)
{
    GtkWidget *focus = gtk_window_get_focus(window);

    if (gtk_widget_get_realized(window) && (!focus || !gtk_widget_get_mapped(focus)))
        gtk_widget_grab_focus(GTK_WIDGET(ADIT_WINDOW(window)->menu_button));
    return G_SOURCE_REMOVE;
}

/* GTK 4.8 leaves the focus in a submenu that has closed, and then no key works. */
static void on_menu_closed(AditWindow *self)
{
    g_idle_add_full(G_PRIORITY_DEFAULT_IDLE, take_focus_back, g_object_ref(self), g_object_unref);
}

static void follow_workbench(AditWindow *self)
{
    AditResults *studies = adit_timing_page_get_studies(self->timing);

    self->preparation = adit_workbench_get_preparation(self->workbench);
    self->runs = adit_workbench_get_runs(self->workbench);
    self->selector = adit_selector_new(self->preparation);
    g_signal_connect_swapped(self->preparation, "changed", G_CALLBACK(on_prepared), self);
    g_signal_connect_swapped(self->runs, "changed", G_CALLBACK(adit_window_update_actions), self);
    g_signal_connect_swapped(self->sidebar, "changed", G_CALLBACK(show_row_count), self);
    g_signal_connect_object(studies, "changed", G_CALLBACK(on_results_changed), self,
                            G_CONNECT_SWAPPED);
    adit_sidebar_follow(self->sidebar, self->preparation);
    adit_steps_follow(self->steps, self->preparation);
    adit_explorer_follow(self->explorer, self->preparation, self->selector);
    adit_results_follow(self->results, self->workbench, self->selector);
    adit_results_follow(studies, self->workbench, self->selector);
    adit_table_view_follow(self->data_view, self->selector);
    adit_selection_bar_follow(self->selection_bar, self->selector);
    g_signal_connect_swapped(self->preparation, "changed", G_CALLBACK(show_awaited), self);
}

static void adit_window_init(AditWindow *self)
{
    const struct {
        const char *name;
        GCallback handler;
    } signals[] = {
        {"busy-changed", G_CALLBACK(on_busy_changed)}, {"progressed", G_CALLBACK(on_progressed)},
        {"previewed", G_CALLBACK(on_previewed)},       {"opened", G_CALLBACK(on_opened)},
        {"finished", G_CALLBACK(on_finished)},         {"stopped", G_CALLBACK(on_stopped)},
        {"exported", G_CALLBACK(on_job_exported)},
    };
    g_autoptr(GtkWindowGroup) group = gtk_window_group_new();

    gtk_widget_init_template(GTK_WIDGET(self));
    /* A modal dialog blocks only the windows of its group. */
    gtk_window_group_add_window(group, GTK_WINDOW(self));
    self->workbench = g_object_new(ADIT_TYPE_WORKBENCH, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        g_signal_connect_swapped(self->workbench, signals[i].name, signals[i].handler, self);

    self->exporter = adit_exporter_new(GTK_WINDOW(self));
    g_signal_connect_swapped(self->exporter, "exported", G_CALLBACK(adit_window_show_toast), self);
    g_signal_connect_swapped(self->exporter, "busy-changed", G_CALLBACK(on_exporting_changed),
                             self);

    follow_workbench(self);

    gtk_menu_button_set_menu_model(self->menu_button, adit_menu_get("main_menu"));
    g_signal_connect_swapped(gtk_menu_button_get_popover(self->menu_button), "closed",
                             G_CALLBACK(on_menu_closed), self);
    gtk_menu_button_set_menu_model(GTK_MENU_BUTTON(self->export_button),
                                   adit_menu_get("export_menu"));
    adit_widget_describe(gtk_widget_get_last_child(self->open_button), _("Other tables"), NULL);
    adit_sources_fill_menu(self->sources_menu);
    g_signal_connect_object(gtk_recent_manager_get_default(), "changed",
                            G_CALLBACK(adit_sources_fill_menu), self->sources_menu,
                            G_CONNECT_SWAPPED);
    gtk_window_set_default_widget(GTK_WINDOW(self), adit_sidebar_get_run_button(self->sidebar));
    adit_window_add_sources(self);
    adit_window_add_runs(self);
    adit_window_add_selection(self);
    adit_window_add_project(self);
    adit_window_add_live(self);
    adit_window_add_actions(self);
    restore_size(GTK_WINDOW(self));
}
