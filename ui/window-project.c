/* Opening and saving the main window's project, and asking before it closes. */
#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/data/fingerprint.h"
#include "ui/background.h"
#include "ui/sources.h"
#include "ui/widgets.h"
#include "ui/window-private.h"

AditProject *adit_window_collect(AditWindow *self)
{
    AditProject *project = adit_project_new();
    const AditDataset *read = adit_preparation_get_read(self->preparation);
    const AditProject *kept = read ? NULL : self->saving.kept;
    const GPtrArray *records = adit_runs_get_records(self->runs);
    const GPtrArray *parts = kept ? kept->selection : adit_selector_get_parts(self->selector);

    if (read)
        adit_project_set_data(project, read);
    else if (kept)
        adit_project_copy_source(project, kept);
    if (read || kept) {
        g_hash_table_unref(project->roles);
        project->roles =
            adit_roles_dup(kept ? kept->roles : adit_preparation_get_choices(self->preparation));
        g_ptr_array_extend_and_steal(
            project->steps,
            adit_jobs_dup(kept ? kept->steps : adit_preparation_get_steps(self->preparation)));
    }
    project->holds_data = adit_window_is_on(self, "hold-data");
    project->form = read                 ? adit_sidebar_make_job(self->sidebar, NULL)
                    : kept && kept->form ? adit_job_dup(kept->form)
                                         : NULL;
    adit_row_sets_extend(project->selection, parts);
    for (guint i = 0; i < records->len; i++)
        g_ptr_array_add(project->records, adit_record_ref(records->pdata[i]));
    return project;
}

char *adit_window_dup_stamp(AditWindow *self)
{
    const AditDataset *read = adit_preparation_get_read(self->preparation);

    return g_strdup_printf(
        "%" G_GINT64_FORMAT " %u %u %d %s", adit_preparation_get_time(self->preparation),
        adit_runs_get_revision(self->runs), adit_selector_get_revision(self->selector),
        adit_window_is_on(self, "hold-data"), read ? adit_dataset_get_fingerprint(read) : "");
}

static gboolean holds_work(AditWindow *self)
{
    return self->saving.is_recovered || adit_runs_get_records(self->runs)->len > 0 ||
           (adit_preparation_get_read(self->preparation) &&
            (adit_preparation_peek(self->preparation, -1) ||
             adit_preparation_get_steps(self->preparation)->len > 0));
}

gboolean adit_window_is_modified(AditWindow *self)
{
    g_autofree char *stamp = adit_window_dup_stamp(self);

    return self->saving.path ? g_strcmp0(stamp, self->saving.stamp) != 0 : holds_work(self);
}

char *adit_window_dup_name(AditWindow *self)
{
    const AditDataset *read = adit_preparation_get_read(self->preparation);

    return self->saving.path ? g_filename_display_basename(self->saving.path)
                             : g_strdup(read ? read->name : NULL);
}

/* Takes both, which may be NULL. */
static void note_saved(AditWindow *self, char *path, char *stamp)
{
    g_autoptr(GFile) file = path ? g_file_new_for_path(path) : NULL;

    g_free(self->saving.path);
    g_free(self->saving.stamp);
    self->saving.path = path;
    self->saving.stamp = stamp;
    g_free(self->saving.file_stamp);
    self->saving.file_stamp = adit_file_dup_stamp(file);
    if (file)
        adit_sources_remember(file);
    adit_window_update_actions(self);
}

typedef struct {
    AditProject *project;
    char *path;
    char *stamp;
    gboolean answers_closing;
} Order;

static void free_order(void *data)
{
    g_autofree Order *order = data;

    adit_project_free(order->project);
    g_free(order->path);
    g_free(order->stamp);
}

static void *write_project(void *data, AditMonitor *monitor, GError **error)
{
    return adit_project_save(((Order *)data)->project, ((Order *)data)->path, error) ? data : NULL;
}

static void on_written(void *owner, void *data, void *result, const GError *error)
{
    AditWindow *self = owner;
    Order *order = data;
    g_autofree char *name = g_filename_display_basename(order->path);
    g_autofree char *message = g_strdup_printf(_("Saved “%s”"), name);
    const gboolean closes = self->saving.closes_then;

    self->saving.is_saving = self->saving.closes_then = FALSE;
    gtk_label_set_text(self->status, error ? _("Failed") : _("Done"));
    if (error) {
        adit_window_update_actions(self);
        adit_alert(self, _("The Project Could Not Be Saved"), error->message);
        return;
    }
    if (order->project->data)
        g_clear_pointer(&self->saving.kept, adit_project_free);
    note_saved(self, g_steal_pointer(&order->path), g_steal_pointer(&order->stamp));
    adit_window_show_toast(self, message);
    self->saving.may_close = order->answers_closing && !adit_window_is_modified(self);
    if (closes)
        gtk_window_close(GTK_WINDOW(self));
}

static void save_to(AditWindow *self, const char *path, gboolean closes)
{
    static const AditWork work = {write_project, on_written, free_order};
    const Order order = {adit_window_collect(self), g_strdup(path), adit_window_dup_stamp(self),
                         closes};

    self->saving.is_saving = TRUE;
    self->saving.closes_then = closes;
    gtk_label_set_text(self->status, _("Saving…"));
    adit_background_start(self, &work, g_memdup2(&order, sizeof order));
    adit_window_update_actions(self);
}

static void save_as_chosen(AditWindow *self, GFile *file, gboolean closes)
{
    g_autoptr(GError) error = NULL;
    const char *chosen = g_file_peek_path(file);
    g_autofree char *path = !chosen ? NULL
                            : g_str_has_suffix(chosen, ADIT_PROJECT_SUFFIX)
                                ? g_strdup(chosen)
                                : adit_add_suffix(chosen, &ADIT_PROJECT_SUFFIX[1], &error);

    if (path)
        save_to(self, path, closes);
    else
        adit_alert(self, _("The Project Could Not Be Saved"),
                   error ? error->message : _("Choose a place on a mounted drive."));
}

static void on_chosen(void *self, GFile *file)
{
    save_as_chosen(self, file, FALSE);
}

static void on_chosen_to_close(void *self, GFile *file)
{
    save_as_chosen(self, file, TRUE);
}

static void ask_for_path(AditWindow *self, AditChosenFunc chosen)
{
    g_autofree char *now = adit_window_dup_name(self);
    g_autofree char *stem = now ? g_strndup(now, strcspn(now, ".")) : g_strdup("adit");
    g_autofree char *name = g_strconcat(stem, ADIT_PROJECT_SUFFIX, NULL);

    adit_choose_file(self, GTK_FILE_CHOOSER_ACTION_SAVE, _("Save Project"),
                     self->saving.path ? now : name, chosen);
}

static void on_clash_answered(AditWindow *self, const char *answer)
{
    if (g_str_equal(answer, "discard"))
        save_to(self, self->saving.path, FALSE);
    else if (g_str_equal(answer, "other"))
        ask_for_path(self, on_chosen);
}

gboolean adit_window_is_overtaken(AditWindow *self)
{
    g_autoptr(GFile) file = self->saving.path ? g_file_new_for_path(self->saving.path) : NULL;
    g_autofree char *stamp = adit_file_dup_stamp(file);

    return stamp && g_strcmp0(stamp, self->saving.file_stamp) != 0;
}

static void save_again(AditWindow *self, gboolean closes)
{
    if (!adit_window_is_overtaken(self))
        save_to(self, self->saving.path, closes);
    else
        adit_ask(self, _("The Project Has Changed on the Disk"),
                 _("It has been saved from elsewhere since this window opened it. Replacing it "
                   "loses those changes."),
                 (const char *[]){"cancel", _("_Cancel"), "discard", _("_Replace"), "other",
                                  _("Save _As…"), NULL},
                 G_CALLBACK(on_clash_answered), self);
}

static void save(GSimpleAction *action, GVariant *parameter, void *data)
{
    AditWindow *self = data;

    if (self->saving.path && g_str_equal(g_action_get_name(G_ACTION(action)), "save"))
        save_again(self, FALSE);
    else
        ask_for_path(self, on_chosen);
}

/* Later, since the dialog that has asked must go before its parent. */
static gboolean close_window(void *window)
{
    gtk_window_close(window);
    return G_SOURCE_REMOVE;
}

static void on_closing_answered(AditWindow *self, const char *answer)
{
    self->saving.may_close = g_str_equal(answer, "discard");
    if (self->saving.may_close)
        g_idle_add_full(G_PRIORITY_DEFAULT, close_window, g_object_ref(self), g_object_unref);
    else if (g_str_equal(answer, "save") && self->saving.path)
        save_again(self, TRUE);
    else if (g_str_equal(answer, "save"))
        ask_for_path(self, on_chosen_to_close);
}

gboolean adit_window_check_closing(AditWindow *self)
{
    self->saving.closes_then = self->saving.is_saving;
    if (self->saving.is_saving)
        return FALSE;
    if (self->saving.may_close ||
        (!adit_window_is_modified(self) && !adit_workbench_is_computing(self->workbench)))
        return TRUE;
    adit_ask(self, _("Save the Project?"),
             adit_workbench_is_computing(self->workbench)
                 ? _("Closing ends the run that is under way, and loses what has not been saved.")
                 : _("Runs, steps and roles that have not been saved will be lost."),
             (const char *[]){"cancel", _("_Cancel"), "discard", _("_Discard"), "save", _("_Save"),
                              NULL},
             G_CALLBACK(on_closing_answered), self);
    return FALSE;
}

static void on_located(void *data, GFile *file)
{
    AditWindow *self = data;
    AditProject *project = adit_window_collect(self);
    const AditProject *kept = self->saving.kept;

    /* It looks for the table that was saved, and not for the one that was found. */
    if (kept) {
        g_free(project->fingerprint);
        project->fingerprint = g_strdup(kept->fingerprint);
        g_ptr_array_unref(project->selection);
        project->selection = g_ptr_array_ref(kept->selection);
    }
    project->original = g_strdup(self->saving.path);
    g_clear_pointer(&self->saving.loading, g_free); /* of a project that has failed to open */
    adit_workbench_locate(self->workbench, project, file);
}

static void locate(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_choose_file(self, GTK_FILE_CHOOSER_ACTION_OPEN, _("Locate the Data"), NULL, on_located);
}

static void on_missing_answered(AditWindow *self, const char *answer)
{
    if (g_str_equal(answer, "locate"))
        locate(NULL, NULL, self);
    else if (adit_preparation_get_read(self->preparation))
        g_clear_pointer(&self->saving.kept, adit_project_free);
}

static void keep(AditWindow *self, const AditProject *project)
{
    AditProject *kept = self->saving.kept = adit_project_new();

    adit_project_copy_source(kept, project);
    g_hash_table_unref(kept->roles);
    kept->roles = adit_roles_dup(project->roles);
    kept->form = project->form ? adit_job_dup(project->form) : NULL;
    g_ptr_array_extend_and_steal(kept->steps, adit_jobs_dup(project->steps));
    adit_row_sets_extend(kept->selection, project->selection);
}

static void on_loaded(AditWindow *self, const AditProject *project, const GError *error)
{
    const AditDataset *read = adit_preparation_get_read(self->preparation);
    const gboolean is_same = read && !error && adit_project_is_of(project, read);

    /* Locating has failed, and all stays as it was. */
    if (error && read) {
        adit_alert(self, _("The Data Could Not Be Read"), error->message);
        return;
    }
    adit_selector_pick(self->selector, NULL, 0);
    g_clear_pointer(&self->saving.kept, adit_project_free);
    g_action_group_change_action_state(G_ACTION_GROUP(self), "hold-data",
                                       g_variant_new_boolean(project->holds_data));
    for (guint i = 0; is_same && i < project->selection->len; i++)
        adit_selector_pick(self->selector, project->selection->pdata[i], GDK_SHIFT_MASK);
    if (read && project->form)
        adit_window_show_job(self, project->form);
    else if (read)
        adit_window_settle_live(self);
    adit_window_show_work(self, project->records->len > 0 || !read ? "results" : "data");
    if (error || (read && !is_same))
        keep(self, project);
    if (error)
        adit_ask(
            self, _("The Data Could Not Be Read"), error->message,
            (const char *[]){"close", _("Show the _Results Only"), "locate", _("_Locate…"), NULL},
            G_CALLBACK(on_missing_answered), self);
    else if (read && !is_same)
        adit_ask(self, _("The Data Has Changed"),
                 _("The table is not the one with which the project was saved. The runs still "
                   "show the earlier results, and are marked so."),
                 (const char *[]){"close", _("_Use It"), "locate", _("_Locate…"), NULL},
                 G_CALLBACK(on_missing_answered), self);
    if (!read)
        gtk_label_set_text(self->status, _("Ready"));
    if (self->saving.loading) {
        note_saved(self, g_steal_pointer(&self->saving.loading), adit_window_dup_stamp(self));
    } else if (self->saving.path) { /* the data has been located */
        g_clear_pointer(&self->saving.stamp, g_free);
        adit_window_update_actions(self);
    } else {
        note_saved(self, g_strdup(project->original), NULL);
    }
}

AditWindow *adit_window_find_room(AditWindow *self)
{
    if (!adit_preparation_get_read(self->preparation) && !holds_work(self) && !self->saving.path &&
        !adit_workbench_is_busy(self->workbench))
        return self;
    self = g_object_new(ADIT_TYPE_WINDOW, "application", g_application_get_default(), NULL);
    gtk_window_present(GTK_WINDOW(self));
    return self;
}

void adit_window_open_project(AditWindow *self, const char *path)
{
    self = adit_window_find_room(self);
    g_free(self->saving.loading);
    self->saving.loading = g_strdup(path);
    adit_workbench_load(self->workbench, path);
}

void adit_window_update_project(AditWindow *self)
{
    const AditDataset *read = adit_preparation_get_read(self->preparation);
    const gboolean can_save =
        !self->saving.is_saving && (read || self->saving.path || holds_work(self));
    g_autofree char *name = adit_window_dup_name(self);
    g_autofree char *marked = g_strconcat(
        self->saving.path && adit_window_is_modified(self) ? "• " : "", name ? name : "Adit", NULL);
    g_autofree char *title = g_strdup_printf(_("%s – Adit"), marked);

    adit_window_enable(self, "save", can_save);
    adit_window_enable(self, "save-as", can_save);
    adit_window_enable(self, "hold-data", read != NULL);
    adit_window_enable(
        self, "locate",
        (read ? self->saving.path && read->origin->file : self->saving.kept != NULL) &&
            !adit_workbench_is_busy(self->workbench));
    gtk_window_set_title(GTK_WINDOW(self), name ? title : marked);
    adw_window_title_set_title(self->title, marked);
    adit_window_keep_copy(self);
}

void adit_window_add_project(AditWindow *self)
{
    static const GActionEntry entries[] = {
        {"save", save}, {"save-as", save}, {"locate", locate}, {"hold-data", .state = "false"}};

    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_swapped(g_action_map_lookup_action(G_ACTION_MAP(self), "hold-data"),
                             "notify::state", G_CALLBACK(adit_window_update_project), self);
    g_signal_connect_swapped(self->workbench, "loaded", G_CALLBACK(on_loaded), self);
}
