/* The dialog for one step of preparation, which tries the step as it is edited. */
#include "ui/step-dialog.h"

#include "engine/base/error.h"
#include "ui/background.h"
#include "ui/column-list.h"
#include "ui/field.h"
#include "ui/widgets.h"

struct _AditStepDialog {
    AdwWindow parent;
    AditPreparation *preparation;
    size_t place;
    AditJob *step;
    AditDataset *before; /* NULL until the earlier steps have been taken */
    AditMonitor *trying;
    GPtrArray *fields;
    gboolean is_updating;

    GtkWidget *accept;
    GtkWidget *form;
    AditColumnList *list; /* or NULL */
    GtkWidget *scope;     /* if the list chooses the step's columns */
    GtkWidget *outcome;
};

G_DEFINE_FINAL_TYPE(AditStepDialog, adit_step_dialog, ADW_TYPE_WINDOW)

typedef struct {
    AditDataset *source;
    GPtrArray *steps;
} Trial;

static void free_trial(void *data)
{
    g_autofree Trial *trial = data;

    adit_dataset_unref(trial->source);
    g_ptr_array_unref(trial->steps);
}

static void *try_steps(void *data, AditMonitor *monitor, GError **error)
{
    const Trial *trial = data;

    return adit_prepare(trial->source, trial->steps, 0, monitor, &(size_t){0}, error);
}

/* Takes `steps`. */
static void start_trial(AditStepDialog *self, const AditWork *work, const AditDataset *source,
                        GPtrArray *steps)
{
    adit_background_replace(self, &self->trying, work,
                            g_memdup2(&(Trial){adit_dataset_ref(source), steps}, sizeof(Trial)));
}

static void show_outcome(AditStepDialog *self, const char *message, gboolean is_good)
{
    g_autofree char *text = adit_message_without_flags(message);

    gtk_label_set_text(GTK_LABEL(self->outcome), text);
    gtk_widget_set_css_classes(self->outcome,
                               (const char *[]){"outcome", is_good ? NULL : "problem", NULL});
    gtk_widget_set_sensitive(self->accept, is_good);
}

static void on_tried(void *owner, void *data, void *result, const GError *error)
{
    const AditDataset *dataset = result;

    if (error) {
        show_outcome(owner, error->message, FALSE);
        return;
    }

    g_autofree char *outcome =
        adit_outcome_describe(&g_array_index(dataset->outcomes, AditOutcome, 0));
    g_autofree char *size = adit_table_describe_size(dataset->table);
    g_autofree char *text = g_strdup_printf(_("%s\nThe table then has %s."), outcome, size);
    show_outcome(owner, text, TRUE);
}

static void refresh(AditStepDialog *self)
{
    static const AditWork work = {try_steps, on_tried, free_trial,
                                  (GDestroyNotify)adit_dataset_unref};
    g_autoptr(GError) error = NULL;

    if (self->is_updating || !self->before)
        return;
    adit_background_drop(&self->trying);
    if (!adit_fields_check(self->fields, self->step, &error)) {
        show_outcome(self, error->message, FALSE);
        if (!adit_field_get_text(self->fields->pdata[0])) /* nothing is wrong yet */
            gtk_widget_remove_css_class(self->outcome, "problem");
        return;
    }

    GPtrArray *steps = adit_jobs_new();
    g_ptr_array_add(steps, adit_job_dup(self->step));
    show_outcome(self, _("Trying the step…"), TRUE);
    start_trial(self, &work, self->before, steps);
}

static void on_columns_selected(AditStepDialog *self)
{
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection(self->list);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree char *count =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s selected", "%s selected", keys->len),
                        adit_format_count(keys->len, ADIT_TEXT));

    for (guint i = 0; i < keys->len; i++)
        adit_list_append(names, keys->pdata[i]);
    adit_job_set(self->step, "of", keys->len > 0 ? names->str : NULL, NULL);
    gtk_label_set_text(GTK_LABEL(self->scope),
                       keys->len > 0 ? count
                       : g_str_equal(adit_job_get_method(self->step)->id, "drop-duplicates")
                           ? _("all but identifiers, unless you select some")
                           : _("the inputs, unless you select some"));
    refresh(self);
}

static void select_none(AditStepDialog *self)
{
    adit_column_list_select(self->list, NULL);
    on_columns_selected(self);
}

/* The condition is the step's only field. */
static void insert_name(AditStepDialog *self)
{
    g_autoptr(GPtrArray) keys = adit_column_list_dup_selection(self->list);

    if (keys->len > 0)
        adit_field_append_word(self->fields->pdata[0], keys->pdata[0]);
}

static void list_columns(AditStepDialog *self)
{
    const AditTable *table = self->before->table;
    JsonArray *names = self->scope ? adit_job_get_names(self->step, "of") : NULL;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();

    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        const size_t gaps = adit_column_get_missing(column);
        g_autofree char *detail =
            gaps > 0
                ? g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s missing", "%s missing", gaps),
                                  adit_format_count(gaps, ADIT_TEXT))
                : NULL;

        adit_column_list_add_column(self->list, column, detail);
    }
    adit_column_list_show(self->list);
    for (guint i = 0; names && i < json_array_get_length(names); i++)
        g_ptr_array_add(keys, (char *)json_array_get_string_element(names, i));
    adit_column_list_select(self->list, keys);
    if (self->scope)
        on_columns_selected(self);
}

/* If an earlier step fails, the table is as far as they get. */
static void on_arrived(void *owner, void *data, void *result, const GError *error)
{
    AditStepDialog *self = owner;

    self->before =
        adit_dataset_ref(result ? result : adit_preparation_get_dataset(self->preparation));
    self->is_updating = TRUE;
    for (guint i = 0; i < self->fields->len; i++)
        adit_field_set_table(self->fields->pdata[i], self->before->table);
    adit_fields_show(self->fields, self->step);
    if (self->list)
        list_columns(self);
    self->is_updating = FALSE;
    gtk_widget_set_sensitive(self->form, TRUE);
    refresh(self);
    if (!gtk_widget_child_focus(gtk_widget_get_first_child(self->form), GTK_DIR_TAB_FORWARD))
        gtk_widget_grab_focus(self->accept);
}

static void accept(AditStepDialog *self)
{
    adit_preparation_set_step(self->preparation, self->place, self->step);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void add_list(AditStepDialog *self, gboolean chooses)
{
    GtkWidget *search = adit_column_search_new();
    GtkWidget *remark = adit_label_new(_("double-click one to name it in the condition"), "detail");
    GtkWidget *tools = adit_row_new(6, search);

    self->list = adit_column_list_new(_("Columns"), search, FALSE);
    self->scope = chooses ? remark : NULL;
    gtk_widget_set_size_request(GTK_WIDGET(self->list), -1, 200);
    g_signal_connect_swapped(self->list, chooses ? "selected" : "activated",
                             chooses ? G_CALLBACK(on_columns_selected) : G_CALLBACK(insert_name),
                             self);
    if (chooses) {
        adit_column_list_keep_hidden(self->list);
        GtkWidget *none = adit_button_new(GTK_TYPE_BUTTON, _("Select None"), NULL, NULL);
        g_signal_connect_swapped(none, "clicked", G_CALLBACK(select_none), self);
        gtk_box_append(GTK_BOX(tools), adit_column_list_make_select_all(self->list));
        gtk_box_append(GTK_BOX(tools), none);
    }
    gtk_box_append(GTK_BOX(self->form),
                   adit_stack_new(6,
                                  adit_row_new(8, adit_label_new(_("Columns"), "heading"), remark),
                                  tools, self->list));
}

static GtkWidget *make_body(AditStepDialog *self)
{
    const AditMethod *form = adit_job_get_method(self->step);
    const AditParameter *condition = adit_job_find_parameter(self->step, "where");
    const AditParameter *chief = adit_job_find_parameter(self->step, form->id);
    GtkWidget *fields = adit_form_new(form, self->fields, G_CALLBACK(refresh), self);

    gtk_widget_set_visible(fields, self->fields->len > 0);
    self->form = adit_stack_new(12, fields);
    self->outcome = adit_paragraph_new(NULL, NULL);
    g_object_set(self->outcome, "yalign", 0.0, "height-request", 76, "lines", 5, "ellipsize",
                 PANGO_ELLIPSIZE_END, NULL);
    if (chief)
        gtk_box_insert_child_after(GTK_BOX(fields), adit_paragraph_new(_(chief->help), "detail"),
                                   self->fields->pdata[0]);
    if (condition || adit_job_find_parameter(self->step, "of"))
        add_list(self, !condition);
    gtk_widget_set_sensitive(self->form, FALSE);
    return adit_styled(
        adit_stack_new(12, adit_paragraph_new(_(form->help), NULL), self->form, self->outcome),
        "padded");
}

void adit_step_dialog_present(void *parent, AditPreparation *preparation, size_t place,
                              const AditJob *step)
{
    static const AditWork work = {try_steps, on_arrived, free_trial,
                                  (GDestroyNotify)adit_dataset_unref};
    AditStepDialog *self = g_object_new(ADIT_TYPE_STEP_DIALOG, "default-width", 520, NULL);
    GPtrArray *earlier = adit_jobs_dup(adit_preparation_get_steps(preparation));

    self->preparation = g_object_ref(preparation);
    self->place = place;
    self->step = adit_job_dup(step);
    self->accept =
        adit_dialog_frame(self, parent, _(adit_job_get_method(step)->label),
                          place < earlier->len ? _("_Change") : _("_Add"), make_body(self));
    g_signal_connect_swapped(self->accept, "clicked", G_CALLBACK(accept), self);
    show_outcome(self, _("Taking the earlier steps…"), TRUE);
    gtk_widget_set_sensitive(self->accept, FALSE);
    g_ptr_array_set_size(earlier, (int)place);
    start_trial(self, &work, adit_preparation_get_source(preparation), earlier);
    gtk_window_present(GTK_WINDOW(self));
}

static void unrealize(GtkWidget *widget)
{
    ADIT_STEP_DIALOG(widget)->is_updating = TRUE;
    adit_background_drop(&ADIT_STEP_DIALOG(widget)->trying);
    GTK_WIDGET_CLASS(adit_step_dialog_parent_class)->unrealize(widget);
}

static void finalize(GObject *object)
{
    AditStepDialog *self = ADIT_STEP_DIALOG(object);

    g_object_unref(self->preparation);
    adit_job_free(self->step);
    g_clear_pointer(&self->before, adit_dataset_unref);
    g_ptr_array_unref(self->fields);
    G_OBJECT_CLASS(adit_step_dialog_parent_class)->finalize(object);
}

static void adit_step_dialog_class_init(AditStepDialogClass *class)
{
    GTK_WIDGET_CLASS(class)->unrealize = unrealize;
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_step_dialog_init(AditStepDialog *self)
{
    self->fields = g_ptr_array_new();
}
