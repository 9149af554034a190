/* The dialog that describes a cluster or a board, and tests the connection to it. */
#include "ui/profile-dialog.h"

#include "engine/base/error.h"
#include "ui/background.h"
#include "ui/field.h"
#include "ui/widgets.h"

enum { DIALOG_WIDTH = 540, DIALOG_HEIGHT = 620 };

struct _AditProfileDialog {
    AdwWindow parent;
    void *owner;
    const AditProfileKind *kind;
    AditProfileFunc on_changed;
    char *saved_name; /* NULL for a new profile */
    AditJob *profile;
    GPtrArray *fields;
    AditMonitor *test; /* while it lasts */
    GtkWidget *problem;
    GtkWidget *test_button;
    GtkWidget *spinner;
    GtkBox *findings;
};

G_DEFINE_FINAL_TYPE(AditProfileDialog, adit_profile_dialog, ADW_TYPE_WINDOW)

static void show_problem(AditProfileDialog *self, const GError *error)
{
    gtk_label_set_text(GTK_LABEL(self->problem), error ? error->message : "");
    gtk_widget_set_visible(self->problem, error != NULL);
}

/* What a test has found no longer holds. */
static void on_edited(AditProfileDialog *self)
{
    g_autoptr(GError) error = NULL;

    adit_background_drop(&self->test);
    gtk_spinner_stop(GTK_SPINNER(self->spinner));
    adit_box_clear(self->findings);
    gtk_widget_set_sensitive(self->test_button,
                             adit_fields_check(self->fields, self->profile, &error));
    show_problem(self, error);
}

static void add_finding(AditProfileDialog *self, const char *heading, const char *text,
                        gboolean is_good)
{
    GtkWidget *icon = adit_styled(
        gtk_image_new_from_icon_name(is_good ? "emblem-ok-symbolic" : "dialog-error-symbolic"),
        is_good ? "success" : "error");
    GtkWidget *detail = adit_paragraph_new(text, NULL);

    gtk_widget_set_valign(icon, GTK_ALIGN_START);
    g_object_set(detail, "selectable", TRUE, "hexpand", TRUE, NULL);
    gtk_box_append(
        self->findings,
        adit_row_new(8, icon, adit_stack_new(1, adit_line_new(heading, "heading"), detail)));
}

typedef struct {
    const AditProfileKind *kind;
    AditJob *profile;
} Test;

static void free_test(void *data)
{
    adit_job_free(((Test *)data)->profile);
    g_free(data);
}

static void *probe_hosts(void *data, AditMonitor *monitor, GError **error)
{
    const Test *test = data;

    return test->kind->test(test->profile, monitor, error);
}

static void show_findings(void *owner, void *data, void *result, const GError *error)
{
    AditProfileDialog *self = owner;
    const AditProbe *probe = result;

    gtk_spinner_stop(GTK_SPINNER(self->spinner));
    show_problem(self, error);
    if (probe && probe->problem)
        add_finding(self, _("The hosts together"), probe->problem, FALSE);
    for (guint i = 0; probe && i < probe->hosts->len; i++) {
        const AditHostInfo *host = &g_array_index(probe->hosts, AditHostInfo, i);
        add_finding(self, host->host, host->problem ? host->problem : host->facts, !host->problem);
    }
}

static void test_connection(AditProfileDialog *self)
{
    static const AditWork work = {probe_hosts, show_findings, free_test,
                                  (GDestroyNotify)adit_probe_free};

    adit_box_clear(self->findings);
    gtk_spinner_start(GTK_SPINNER(self->spinner));
    adit_background_replace(
        self, &self->test, &work,
        g_memdup2(&(Test){self->kind, adit_job_dup(self->profile)}, sizeof(Test)));
}

static void store(AditProfileDialog *self, gboolean keeps)
{
    g_autoptr(GError) error = NULL;

    if ((keeps && !adit_fields_check(self->fields, self->profile, &error)) ||
        !adit_profiles_change(self->kind, self->saved_name, keeps ? self->profile : NULL, &error)) {
        show_problem(self, error);
        return;
    }
    self->on_changed(self->owner, self->kind,
                     keeps ? adit_job_get_text(self->profile, "name") : NULL);
    gtk_window_close(GTK_WINDOW(self));
}

static void save(AditProfileDialog *self)
{
    store(self, TRUE);
}

static void remove_profile(AditProfileDialog *self)
{
    store(self, FALSE);
}

static GtkWidget *make_buttons(AditProfileDialog *self)
{
    GtkWidget *removal =
        adit_styled(adit_button_new(GTK_TYPE_BUTTON, _("_Remove"), NULL, _("Forget this profile")),
                    "destructive-action");

    self->test_button = adit_button_new(GTK_TYPE_BUTTON, _("_Test Connection"), NULL,
                                        _("Start Adit there, and list what it finds"));
    self->spinner = gtk_spinner_new();
    g_object_set(removal, "visible", self->saved_name != NULL, "hexpand", TRUE, "halign",
                 GTK_ALIGN_END, NULL);
    g_signal_connect_swapped(self->test_button, "clicked", G_CALLBACK(test_connection), self);
    g_signal_connect_swapped(removal, "clicked", G_CALLBACK(remove_profile), self);
    return adit_row_new(8, self->test_button, self->spinner, removal);
}

void adit_profile_dialog_present(void *owner, const AditProfileKind *kind, const AditJob *profile,
                                 AditProfileFunc on_changed)
{
    AditProfileDialog *self = g_object_new(ADIT_TYPE_PROFILE_DIALOG, "default-width", DIALOG_WIDTH,
                                           "default-height", DIALOG_HEIGHT, NULL);

    self->owner = owner;
    self->kind = kind;
    self->on_changed = on_changed;
    self->saved_name = profile ? g_strdup(adit_job_get_text(profile, "name")) : NULL;
    self->profile = adit_job_new(kind->form);
    self->fields = g_ptr_array_new();
    self->problem = adit_paragraph_new(NULL, "error");
    self->findings = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 10));

    GtkWidget *form = adit_form_new(kind->form, self->fields, G_CALLBACK(on_edited), self);
    GtkWidget *needs = adit_paragraph_new(_(kind->needs), "detail");
    GtkWidget *found = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->findings,
                                    "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
    GtkWidget *body = adit_styled(
        adit_stack_new(12, needs, form, self->problem, make_buttons(self), found), "padded");

    g_signal_connect_swapped(adit_dialog_frame(self, owner,
                                               profile ? _(kind->editing) : _(kind->adding),
                                               _("_Save"), body),
                             "clicked", G_CALLBACK(save), self);
    for (const AditChoice *hint = kind->hints; hint->key; hint++)
        adit_field_suggest(adit_fields_find(self->fields, hint->key), _(hint->label));
    if (profile)
        adit_fields_show(self->fields, profile);
    on_edited(self);
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_child_focus(self->fields->pdata[0], GTK_DIR_TAB_FORWARD);
}

static void unrealize(GtkWidget *widget)
{
    AditProfileDialog *self = ADIT_PROFILE_DIALOG(widget);

    adit_background_drop(&self->test);
    for (guint i = 0; i < self->fields->len; i++)
        g_signal_handlers_disconnect_by_data(self->fields->pdata[i], self);
    GTK_WIDGET_CLASS(adit_profile_dialog_parent_class)->unrealize(widget);
}

static void finalize(GObject *object)
{
    AditProfileDialog *self = ADIT_PROFILE_DIALOG(object);

    g_free(self->saved_name);
    adit_job_free(self->profile);
    g_ptr_array_unref(self->fields);
    G_OBJECT_CLASS(adit_profile_dialog_parent_class)->finalize(object);
}

static void adit_profile_dialog_class_init(AditProfileDialogClass *class)
{
    GTK_WIDGET_CLASS(class)->unrealize = unrealize;
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_profile_dialog_init(AditProfileDialog *self)
{
}
