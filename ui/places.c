/* The list of places where a job can run. */
#include "ui/places.h"

#include "engine/base/error.h"
#include "engine/worker/remote.h"
#include "ui/background.h"
#include "ui/field.h"
#include "ui/widgets.h"

enum { DETAIL_CHARACTERS = 38 };

struct _AditPlaces {
    GtkBox parent;
    GtkDropDown
        *list; /* this computer; then the devices, or one entry that says why there is none */
    GtkWidget *note;
    AditMonitor *search; /* for the devices, while it lasts */
    GArray *devices;
    char *why_none;
    const char *why_unsuited;
    guint chosen;
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(AditPlaces, adit_places, GTK_TYPE_BOX)

static const char *explain_disabled(AditPlaces *self, guint position)
{
    if (position == 0)
        return NULL;
    return self->why_none ? self->why_none : self->why_unsuited;
}

static char *describe(AditPlaces *self, guint position)
{
    if (position == 0)
        return g_strdup(_("On the processor's cores, with OpenMP"));
    if (self->why_none)
        return g_strdup(self->why_none);

    g_autofree char *facts =
        adit_device_describe(&g_array_index(self->devices, AditDeviceInfo, position - 1));
    return g_strjoin("\n", facts, self->why_unsuited, NULL);
}

static void set_up_entry(AditPlaces *self, GtkListItem *item)
{
    GtkWidget *detail = adit_paragraph_new(NULL, "detail");

    g_object_set(detail, "width-chars", DETAIL_CHARACTERS, "max-width-chars", DETAIL_CHARACTERS,
                 NULL);
    gtk_list_item_set_child(item, adit_stack_new(2, adit_line_new(NULL, NULL), detail));
}

static void bind_entry(AditPlaces *self, GtkListItem *item)
{
    const guint position = gtk_list_item_get_position(item);
    GtkWidget *lines = gtk_list_item_get_child(item);
    GtkWidget *name = gtk_widget_get_first_child(lines);
    g_autofree char *detail = describe(self, position);

    gtk_label_set_text(GTK_LABEL(name), gtk_string_object_get_string(gtk_list_item_get_item(item)));
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(lines)), detail);
    gtk_widget_set_sensitive(name, !explain_disabled(self, position));
    gtk_list_item_set_activatable(item, !explain_disabled(self, position));
}

static void show_choice(AditPlaces *self)
{
    g_autofree char *detail = describe(self, self->chosen);

    gtk_label_set_text(GTK_LABEL(self->note), detail);
    gtk_widget_set_visible(self->note, self->chosen > 0);
    (explain_disabled(self, self->chosen) ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(
        GTK_WIDGET(self->list), "error");
}

static void list_places(AditPlaces *self)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, _("This computer"));
    if (self->why_none)
        g_strv_builder_add(builder, _("OpenCL"));
    for (guint i = 0; i < self->devices->len; i++)
        g_strv_builder_add(builder, g_array_index(self->devices, AditDeviceInfo, i).name);

    g_auto(GStrv) names = g_strv_builder_end(builder);
    self->is_updating = TRUE;
    adit_drop_down_set_choices(self->list, (const char *const *)names, self->chosen);
    self->is_updating = FALSE;
    show_choice(self);
}

static void on_selected(AditPlaces *self)
{
    const guint position = gtk_drop_down_get_selected(self->list);

    if (self->is_updating || position == self->chosen)
        return;
    if (explain_disabled(self, position)) {
        gtk_drop_down_set_selected(self->list, self->chosen);
        return;
    }
    self->chosen = position;
    show_choice(self);
}

static void *find_devices(void *data, AditMonitor *monitor, GError **error)
{
    return adit_remote_list_devices(monitor, error);
}

static void show_devices(void *owner, void *data, void *result, const GError *error)
{
    AditPlaces *self = owner;

    g_clear_pointer(&self->why_none, g_free);
    if (result) {
        g_array_unref(self->devices);
        self->devices = g_array_ref(result);
    }
    if (self->devices->len == 0)
        self->why_none = g_strdup(error ? error->message : adit_devices_explain_none());
    list_places(self);
}

static const AditWork finding_devices = {find_devices, show_devices, NULL,
                                         (GDestroyNotify)g_array_unref};

AditPlaces *adit_places_new(GtkSizeGroup *labels)
{
    AditPlaces *self =
        g_object_new(ADIT_TYPE_PLACES, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4, NULL);
    const AditParameter *device = adit_parameters_find(adit_run_parameters, "device");
    g_autoptr(GtkListItemFactory) entries = gtk_signal_list_item_factory_new();

    self->devices = adit_devices_new();
    self->why_none = g_strdup(_("Looking for devices…"));
    self->list = GTK_DROP_DOWN(adit_drop_down_new());
    self->note = adit_paragraph_new(NULL, "detail");
    g_signal_connect_object(entries, "setup", G_CALLBACK(set_up_entry), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(entries, "bind", G_CALLBACK(bind_entry), self, G_CONNECT_SWAPPED);
    gtk_drop_down_set_list_factory(self->list, entries);
    gtk_box_append(GTK_BOX(self), adit_field_wrap(_(device->label), _(device->help),
                                                  GTK_WIDGET(self->list), labels));
    gtk_box_append(GTK_BOX(self), self->note);
    list_places(self);
    g_signal_connect_swapped(self->list, "notify::selected", G_CALLBACK(on_selected), self);
    adit_background_replace(self, &self->search, &finding_devices, NULL);
    return self;
}

gboolean adit_places_sets(const char *key)
{
    return g_str_equal(key, "device") || g_str_equal(key, "opencl") ||
           adit_parameters_find(adit_cluster_parameters, key);
}

void adit_places_apply(AditPlaces *self, AditJob *job)
{
    if (self->chosen == 0)
        return;
    adit_job_set(job, "device", "opencl", NULL);
    adit_job_set_number(job, "opencl", self->chosen);
}

void adit_places_suit(AditPlaces *self, const AditJob *job)
{
    const char *reason = adit_job_explain_no_device(job);

    if (reason == self->why_unsuited)
        return;
    self->why_unsuited = reason;
    list_places(self);
}

static void dispose(GObject *object)
{
    ADIT_PLACES(object)->is_updating = TRUE;
    adit_background_drop(&ADIT_PLACES(object)->search);
    G_OBJECT_CLASS(adit_places_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_array_unref(ADIT_PLACES(object)->devices);
    g_free(ADIT_PLACES(object)->why_none);
    G_OBJECT_CLASS(adit_places_parent_class)->finalize(object);
}

static void adit_places_class_init(AditPlacesClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void adit_places_init(AditPlaces *self)
{
}
