/* The ways in which a table gets into the main window. */
#include "engine/base/error.h"
#include "engine/hosts/batch.h"
#include "engine/import/options.h"
#include "engine/prepare/numbered.h"
#include "ui/generator.h"
#include "ui/widgets.h"
#include "ui/window-private.h"
#include "ui/wizard.h"

static gboolean check_idle(AditWindow *self)
{
    if (adit_workbench_is_busy(self->workbench))
        adit_window_show_toast(self, _("Adit is busy. Wait, or cancel, and open the file again."));
    return !adit_workbench_is_busy(self->workbench);
}

static const AditOrigin *get_origin(AditWindow *self)
{
    return adit_preparation_get_source(self->preparation)->origin;
}

char *adit_file_dup_stamp(GFile *file)
{
    g_autoptr(GFileInfo) info = file ? g_file_query_info(file, G_FILE_ATTRIBUTE_ETAG_VALUE,
                                                         G_FILE_QUERY_INFO_NONE, NULL, NULL)
                                     : NULL;

    return info ? g_strdup(g_file_info_get_etag(info)) : NULL;
}

static void stamp_source(AditWindow *self)
{
    g_free(self->source_stamp);
    self->source_stamp = adit_file_dup_stamp(get_origin(self)->file);
}

gboolean adit_window_has_same_source(AditWindow *self)
{
    g_autofree char *stamp = adit_file_dup_stamp(get_origin(self)->file);

    return get_origin(self)->found && g_strcmp0(stamp, self->source_stamp) == 0;
}

/* Another table would take the place of a project's, of the steps, or of a table that no file has.
 */
static AditWindow *find_room_for_table(AditWindow *self)
{
    const AditDataset *source = adit_preparation_get_source(self->preparation);
    const gboolean is_needed =
        source && (adit_preparation_get_steps(self->preparation)->len > 0 ||
                   (!source->origin->file && adit_runs_get_records(self->runs)->len > 0));

    return self->saving.path || self->saving.is_recovered || is_needed ? adit_window_find_room(self)
                                                                       : self;
}

/* As many rows from the same bytes are the same rows, however their columns are now read. */
static void adopt(void *data, const AditDataset *dataset, AditRoles *roles)
{
    AditWindow *self = data;
    const AditOrigin *origin = dataset->origin;

    if (!adit_preparation_is_from(self->preparation, origin->file, origin->pasted)) {
        adit_workbench_adopt(find_room_for_table(self)->workbench, dataset, roles, NULL);
        return;
    }

    const AditDataset *earlier = adit_preparation_get_source(self->preparation);
    g_autoptr(GPtrArray) steps = adit_jobs_dup(adit_preparation_get_steps(self->preparation));
    if (adit_window_has_same_source(self) &&
        adit_table_get_rows(earlier->table) == adit_table_get_rows(dataset->table) &&
        adit_job_is_on(earlier->origin->options, "transpose") ==
            adit_job_is_on(origin->options, "transpose"))
        adit_steps_move(steps, earlier, dataset);
    adit_workbench_adopt(self->workbench, dataset, roles, steps);
}

/* The source of the open table starts with the choices that have been made for it. */
static void present_wizard(AditWindow *self, AditWizardStart start)
{
    start.imported = adopt;
    if (adit_preparation_is_from(self->preparation, start.file, start.pasted)) {
        /* A table that a project has held has no record of how its columns were read. */
        start.earlier =
            get_origin(self)->found ? adit_preparation_get_source(self->preparation) : NULL;
        start.options = get_origin(self)->options;
        start.roles = adit_preparation_get_choices(self->preparation);
        start.is_unchanged = adit_window_has_same_source(self);
    }
    if (check_idle(self))
        adit_wizard_present(self, &start);
}

static gboolean is_project(GFile *file)
{
    return g_file_peek_path(file) && g_str_has_suffix(g_file_peek_path(file), ADIT_PROJECT_SUFFIX);
}

static gboolean is_of_batch(GFile *file)
{
    const char *path = g_file_peek_path(file);

    return path &&
           (g_str_has_suffix(path, ADIT_RESULT_SUFFIX) || g_str_has_suffix(path, ADIT_JOB_SUFFIX));
}

void adit_window_open(AditWindow *self, GFile *file)
{
    if (is_project(file))
        adit_window_open_project(self, g_file_peek_path(file));
    else if (!check_idle(self))
        return;
    else if (is_of_batch(file))
        adit_workbench_open_result(self->workbench, file);
    else
        adit_workbench_open((adit_preparation_is_from(self->preparation, file, NULL)
                                 ? self
                                 : find_room_for_table(self))
                                ->workbench,
                            file, NULL);
}

static void import_file(void *self, GFile *file)
{
    if (is_project(file) || is_of_batch(file))
        adit_window_open(self, file);
    else
        present_wizard(self, (AditWizardStart){.file = file});
}

static void on_misread(AditWindow *self, GFile *file, const char *message)
{
    gtk_label_set_text(self->status, _("Failed"));
    present_wizard(self, (AditWizardStart){.file = file, .problem = message});
}

static gboolean on_drop(AditWindow *self, const GValue *value)
{
    import_file(self, g_value_get_object(value));
    return TRUE;
}

static void open_file(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_choose_file(self, GTK_FILE_CHOOSER_ACTION_OPEN, _("Open a Table"), NULL, import_file);
}

/* A sample needs no options. */
static void open_uri(GSimpleAction *action, GVariant *uri, void *self)
{
    g_autoptr(GFile) file = g_file_new_for_uri(g_variant_get_string(uri, NULL));

    if (g_file_has_uri_scheme(file, "resource"))
        adit_window_open(self, file);
    else
        import_file(self, file);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, void *data)
{
    g_autoptr(AditWindow) self = data;
    char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    g_autoptr(GBytes) pasted = text ? g_bytes_new_take(text, strlen(text)) : NULL;

    if (!gtk_widget_get_realized(GTK_WIDGET(self)))
        return;
    if (pasted)
        present_wizard(self, (AditWizardStart){.pasted = pasted});
    else
        adit_window_show_toast(self, _("The clipboard holds no text. Copy some cells first."));
}

static void paste(GSimpleAction *action, GVariant *parameter, void *self)
{
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(self), NULL, on_pasted,
                                  g_object_ref(self));
}

static void change_options(GSimpleAction *action, GVariant *parameter, void *self)
{
    present_wizard(self, (AditWizardStart){.file = get_origin(self)->file,
                                           .pasted = get_origin(self)->pasted});
}

static void reload(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_workbench_open(ADIT_WINDOW(self)->workbench, get_origin(self)->file,
                        get_origin(self)->options);
}

static void start_generating(GtkWindow *self, const AditJob *job)
{
    if (check_idle(ADIT_WINDOW(self)))
        adit_workbench_generate(find_room_for_table(ADIT_WINDOW(self))->workbench, job);
}

static void generate(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_generator_present(self, start_generating);
}

static void score(void *data, const AditDataset *dataset, AditRoles *roles)
{
    AditWindow *self = data;

    adit_workbench_apply(self->workbench, adit_results_get_report(self->results), dataset);
}

/* The file is likely to be written as the training file was, but need not be laid out as it. */
static void import_for_scoring(void *data, GFile *file)
{
    static const char *const alike[] = {"encoding", "decimal", "transpose", NULL};
    const char *const *const lists[] = {alike, adit_import_meaning_keys};
    AditWindow *self = data;
    const AditReport *report = adit_results_get_report(self->results);
    const AditJob *training = (report->source ? report->source : report)->import_options;
    g_autoptr(AditJob) options = adit_job_new(&adit_import_method);

    for (size_t i = 0; training && i < G_N_ELEMENTS(lists); i++) {
        for (const char *const *key = lists[i]; *key; key++) {
            g_autofree char *text = adit_job_print(training, *key);
            adit_job_set(options, *key, text, NULL);
        }
    }
    if (check_idle(self))
        adit_wizard_present(
            self, &(AditWizardStart){score, file, .options = options, .is_for_scoring = TRUE});
}

static void apply(GSimpleAction *action, GVariant *parameter, void *self)
{
    adit_choose_file(self, GTK_FILE_CHOOSER_ACTION_OPEN, _("Apply the Model To"), NULL,
                     import_for_scoring);
}

void adit_window_add_sources(AditWindow *self)
{
    static const GActionEntry entries[] = {
        {"open", open_file}, {"open-uri", open_uri, "s"},
        {"paste", paste},    {"import-options", change_options},
        {"reload", reload},  {"generate", generate},
        {"apply", apply},
    };
    GtkDropTarget *drop = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);

    g_action_map_add_action_entries(G_ACTION_MAP(self), entries, G_N_ELEMENTS(entries), self);
    g_signal_connect_swapped(self->workbench, "opened", G_CALLBACK(stamp_source), self);
    g_signal_connect_swapped(self->workbench, "misread", G_CALLBACK(on_misread), self);
    g_signal_connect_swapped(drop, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->pages), GTK_EVENT_CONTROLLER(drop));
}
