/* The dialog that describes a cluster, and tests the connection to it. */
#include "ui/cluster-dialog.h"

#include "engine/base/error.h"
#include "engine/hosts/probe.h"
#include "engine/hosts/profiles.h"
#include "ui/background.h"
#include "ui/field.h"
#include "ui/widgets.h"

enum { DIALOG_WIDTH = 540, DIALOG_HEIGHT = 620 };

struct _AditClusterDialog {
    AdwWindow parent;
    void *owner;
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

G_DEFINE_FINAL_TYPE(AditClusterDialog, adit_cluster_dialog, ADW_TYPE_WINDOW)

static void show_problem(AditClusterDialog *self, const GError *error)
{
    gtk_label_set_text(GTK_LABEL(self->problem), error ? error->message : "");
    gtk_widget_set_visible(self->problem, error != NULL);
}

/* What a test has found no longer holds. */
static void on_edited(AditClusterDialog *self)
{
    g_autoptr(GError) error = NULL;

    adit_background_drop(&self->test);
    gtk_spinner_stop(GTK_SPINNER(self->spinner));
    adit_box_clear(self->findings);
    gtk_widget_set_sensitive(self->test_button,
                             adit_fields_check(self->fields, self->profile, &error));
    show_problem(self, error);
}

static void add_finding(AditClusterDialog *self, const char *heading, const char *text,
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

static void *probe_hosts(void *profile, AditMonitor *monitor, GError **error)
{
    return adit_probe_run(profile, monitor, error);
}

static void show_findings(void *owner, void *data, void *result, const GError *error)
{
    AditClusterDialog *self = owner;
    const AditProbe *probe = result;

    gtk_spinner_stop(GTK_SPINNER(self->spinner));
    show_problem(self, error);
    if (probe && probe->problem)
        add_finding(self, _("The hosts together"), probe->problem, FALSE);
    for (guint i = 0; probe && i < probe->hosts->len; i++) {
        const AditHostInfo *host = &g_array_index(probe->hosts, AditHostInfo, i);
        g_autofree char *facts = adit_host_describe(host);
        add_finding(self, host->host, facts, !host->problem);
    }
}

static void test_connection(AditClusterDialog *self)
{
    static const AditWork work = {probe_hosts, show_findings, (GDestroyNotify)adit_job_free,
                                  (GDestroyNotify)adit_probe_free};

    adit_box_clear(self->findings);
    gtk_spinner_start(GTK_SPINNER(self->spinner));
    adit_background_replace(self, &self->test, &work, adit_job_dup(self->profile));
}

static void store(AditClusterDialog *self, gboolean keeps)
{
    g_autoptr(GError) error = NULL;

    if ((keeps && !adit_fields_check(self->fields, self->profile, &error)) ||
        !adit_profiles_change(self->saved_name, keeps ? self->profile : NULL, &error)) {
        show_problem(self, error);
        return;
    }
    self->on_changed(self->owner, keeps ? adit_job_get_text(self->profile, "name") : NULL);
    gtk_window_close(GTK_WINDOW(self));
}

static void save(AditClusterDialog *self)
{
    store(self, TRUE);
}

static void remove_profile(AditClusterDialog *self)
{
    store(self, FALSE);
}

static GtkWidget *make_buttons(AditClusterDialog *self)
{
    GtkWidget *removal = adit_styled(
        adit_button_new(GTK_TYPE_BUTTON, _("_Remove Cluster"), NULL, _("Forget this profile")),
        "destructive-action");

    self->test_button =
        adit_button_new(GTK_TYPE_BUTTON, _("_Test Connection"), NULL,
                        _("Start a rank on each host, and list its cores, devices and version"));
    self->spinner = gtk_spinner_new();
    g_object_set(removal, "visible", self->saved_name != NULL, "hexpand", TRUE, "halign",
                 GTK_ALIGN_END, NULL);
    g_signal_connect_swapped(self->test_button, "clicked", G_CALLBACK(test_connection), self);
    g_signal_connect_swapped(removal, "clicked", G_CALLBACK(remove_profile), self);
    return adit_row_new(8, self->test_button, self->spinner, removal);
}

static void add_hints(const GPtrArray *fields)
{
    const AditChoice hints[] = {{"hosts", _("such as node1, node2")},
                                {"worker", _("the same as on this computer")},
                                {"mpiexec", _("automatic")},
                                {"interface", _("automatic")}};

    for (size_t i = 0; i < G_N_ELEMENTS(hints); i++)
        adit_field_suggest(adit_fields_find(fields, hints[i].key), hints[i].label);
}

void adit_cluster_dialog_present(void *owner, const AditJob *profile, AditProfileFunc on_changed)
{
    AditClusterDialog *self = g_object_new(ADIT_TYPE_CLUSTER_DIALOG, "default-width", DIALOG_WIDTH,
                                           "default-height", DIALOG_HEIGHT, NULL);

    self->owner = owner;
    self->on_changed = on_changed;
    self->saved_name = profile ? g_strdup(adit_job_get_text(profile, "name")) : NULL;
    self->profile = adit_job_new(&adit_profile_method);
    self->fields = g_ptr_array_new();
    self->problem = adit_paragraph_new(NULL, "error");
    self->findings = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 10));

    GtkWidget *form =
        adit_form_new(&adit_profile_method, self->fields, G_CALLBACK(on_edited), self);
    GtkWidget *needs =
        adit_paragraph_new(_("Each host needs MPICH and adit-worker, and must let you in without a "
                             "password. It needs no desktop, and no copy of the data."),
                           "detail");
    GtkWidget *found = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->findings,
                                    "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE, NULL);
    GtkWidget *body = adit_styled(
        adit_stack_new(12, needs, form, self->problem, make_buttons(self), found), "padded");

    g_signal_connect_swapped(adit_dialog_frame(self, owner,
                                               profile ? _("Edit Cluster") : _("Add Cluster"),
                                               _("_Save"), body),
                             "clicked", G_CALLBACK(save), self);
    add_hints(self->fields);
    if (profile)
        adit_fields_show(self->fields, profile);
    on_edited(self);
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_child_focus(self->fields->pdata[0], GTK_DIR_TAB_FORWARD);
}

static void unrealize(GtkWidget *widget)
{
    AditClusterDialog *self = ADIT_CLUSTER_DIALOG(widget);

    adit_background_drop(&self->test);
    for (guint i = 0; i < self->fields->len; i++)
        g_signal_handlers_disconnect_by_data(self->fields->pdata[i], self);
    GTK_WIDGET_CLASS(adit_cluster_dialog_parent_class)->unrealize(widget);
}

static void finalize(GObject *object)
{
    AditClusterDialog *self = ADIT_CLUSTER_DIALOG(object);

    g_free(self->saved_name);
    adit_job_free(self->profile);
    g_ptr_array_unref(self->fields);
    G_OBJECT_CLASS(adit_cluster_dialog_parent_class)->finalize(object);
}

static void adit_cluster_dialog_class_init(AditClusterDialogClass *class)
{
    GTK_WIDGET_CLASS(class)->unrealize = unrealize;
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_cluster_dialog_init(AditClusterDialog *self)
{
}
