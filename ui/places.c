/* The list of places where a job can run. */
#include "ui/places.h"

#include "engine/base/error.h"
#include "engine/hosts/profiles.h"
#include "engine/parallella/boards.h"
#include "engine/worker/remote.h"
#include "ui/background.h"
#include "ui/field.h"
#include "ui/profile-dialog.h"
#include "ui/widgets.h"

enum { DETAIL_CHARACTERS = 38, LIST_HEIGHT = 520 };

/* In the order of the list. Without any device, one entry says why there is none. */
typedef enum { HERE, DEVICE, RANKS_HERE, CLUSTER, EMULATOR, BOARD, NEW_BOARD, NEW_CLUSTER } Kind;

typedef struct {
    const AditProfileKind *kind;
    GPtrArray *profiles;
    char *why_none; /* if their file cannot be read */
} Saved;

typedef struct {
    Kind kind;
    guint index;
} Place;

struct _AditPlaces {
    GtkBox parent;
    GtkDropDown *list;
    GtkWidget *note;
    GtkWidget *edit_button;
    AditField *ranks;
    AditField *uses_devices;
    AditField *messages;
    AditMonitor *search; /* for the devices, while it lasts */
    GArray *devices;
    Saved clusters;
    Saved boards;
    char *why_none;
    const char *why_no_device; /* for the job in the form */
    const char *why_no_cluster;
    const char *why_no_board;
    Place chosen;
    gboolean is_updating;
};

G_DEFINE_FINAL_TYPE(AditPlaces, adit_places, GTK_TYPE_BOX)

static const AditParameter uses_devices = {
    .key = "devices",
    .type = ADIT_PARAMETER_SWITCH,
    .fallback = ADIT_NO,
    .label = N_("OpenCL"),
    .help = N_("Have each rank compute on an OpenCL device of its host."),
};

static gboolean has_ranks(Kind kind)
{
    return kind == RANKS_HERE || kind == CLUSTER;
}

static gboolean has_board(Kind kind)
{
    return kind == EMULATOR || kind == BOARD;
}

static gboolean is_new(Kind kind)
{
    return kind == NEW_BOARD || kind == NEW_CLUSTER;
}

static Saved *get_saved(AditPlaces *self, Kind kind)
{
    return kind == BOARD || kind == NEW_BOARD ? &self->boards : &self->clusters;
}

/* NULL for a place without one. */
static const AditJob *get_profile(AditPlaces *self, Place place)
{
    return place.kind == CLUSTER || place.kind == BOARD
               ? get_saved(self, place.kind)->profiles->pdata[place.index]
               : NULL;
}

static guint count_entries(AditPlaces *self, Kind kind)
{
    if (kind == DEVICE)
        return MAX(self->devices->len, 1);
    return kind == CLUSTER || kind == BOARD ? get_saved(self, kind)->profiles->len : 1;
}

static Place find_place(AditPlaces *self, guint position)
{
    Place place = {HERE, position};

    for (; place.kind < NEW_CLUSTER && place.index >= count_entries(self, place.kind); place.kind++)
        place.index -= count_entries(self, place.kind);
    return place;
}

static guint find_position(AditPlaces *self, Place place)
{
    for (Kind kind = HERE; kind < place.kind; kind++)
        place.index += count_entries(self, kind);
    return place.index;
}

static const char *explain_disabled(AditPlaces *self, Place place)
{
    if (place.kind == DEVICE)
        return self->why_none ? self->why_none : self->why_no_device;
    if (is_new(place.kind))
        return get_saved(self, place.kind)->why_none;
    if (has_board(place.kind))
        return self->why_no_board;
    return place.kind == HERE ? NULL : self->why_no_cluster;
}

static const struct {
    const char *name;
    const char *detail;
} plain_entries[] = {
    [HERE] = {N_("This computer"), N_("On the processor's cores, with OpenMP")},
    [DEVICE] = {N_("OpenCL")},
    [RANKS_HERE] = {N_("Local ranks"), N_("In several processes on this computer, with MPI")},
    [EMULATOR] = {N_("Parallella (emulated)"),
                  N_("The board's programs on an emulated chip. It is slow.")},
    [NEW_BOARD] = {N_("Add a Parallella…"), N_("Describe a board once, and run on it over ssh")},
    [NEW_CLUSTER] = {N_("Add a cluster…"),
                     N_("Describe other computers once, and run on them with MPI")},
};

static const char *get_name(AditPlaces *self, Place place)
{
    if (place.kind == DEVICE && !self->why_none)
        return g_array_index(self->devices, AditDeviceInfo, place.index).name;
    return get_profile(self, place) ? adit_job_get_text(get_profile(self, place), "name")
                                    : _(plain_entries[place.kind].name);
}

static char *describe(AditPlaces *self, Place place)
{
    g_autofree char *facts = NULL;

    if (place.kind == DEVICE && self->why_none)
        return g_strdup(self->why_none);
    if (place.kind == DEVICE)
        facts = adit_device_describe(&g_array_index(self->devices, AditDeviceInfo, place.index));
    else if (get_profile(self, place))
        facts = get_saved(self, place.kind)->kind->describe(get_profile(self, place));
    else
        facts = g_strdup(_(plain_entries[place.kind].detail));
    return g_strjoin("\n", facts, explain_disabled(self, place), NULL);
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
    const Place place = find_place(self, gtk_list_item_get_position(item));
    GtkWidget *lines = gtk_list_item_get_child(item);
    GtkWidget *name = gtk_widget_get_first_child(lines);
    g_autofree char *detail = describe(self, place);

    gtk_label_set_text(GTK_LABEL(name), gtk_string_object_get_string(gtk_list_item_get_item(item)));
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(lines)), detail);
    gtk_widget_set_sensitive(name, !explain_disabled(self, place));
    gtk_list_item_set_activatable(item, !explain_disabled(self, place));
}

/* The button has no room for the emulator's name. */
static void shorten_choice(GtkSignalListItemFactory *factory, GtkListItem *item, void *data)
{
    GtkLabel *label = GTK_LABEL(gtk_list_item_get_child(item));

    if (g_str_equal(gtk_label_get_text(label), _(plain_entries[EMULATOR].name)))
        gtk_label_set_text(label, _("Emulated board"));
}

/* GTK's list is too low for entries of several lines, and hides its scrollbar. */
static void make_room(GtkDropDown *list)
{
    GtkWidget *part = GTK_WIDGET(list);

    while (part && !GTK_IS_SCROLLED_WINDOW(part))
        part = GTK_IS_POPOVER(part) ? gtk_popover_get_child(GTK_POPOVER(part))
                                    : gtk_widget_get_last_child(part);
    if (part)
        g_object_set(part, "max-content-height", LIST_HEIGHT, "overlay-scrolling", FALSE, NULL);
}

static size_t count_local_ranks(void)
{
    return CLAMP(adit_choose_threads(0), 2, ADIT_MOST_RANKS);
}

static void show_choice(AditPlaces *self)
{
    const Kind kind = self->chosen.kind;
    g_autofree char *detail = describe(self, self->chosen);

    gtk_label_set_text(GTK_LABEL(self->note), detail);
    gtk_widget_set_visible(gtk_widget_get_parent(self->note),
                           kind == DEVICE || get_profile(self, self->chosen) ||
                               explain_disabled(self, self->chosen));
    gtk_widget_set_visible(self->edit_button, get_profile(self, self->chosen) != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->messages), has_board(kind));
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->ranks)), has_ranks(kind));
    adit_field_set_unused(self->uses_devices, self->why_no_device);
    adit_field_suggest(
        self->ranks, kind == RANKS_HERE ? adit_format_count(count_local_ranks(), ADIT_TEXT) : NULL);
    (explain_disabled(self, self->chosen) ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(
        GTK_WIDGET(self->list), "error");
}

static void list_places(AditPlaces *self)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    for (guint position = 0; position <= find_position(self, (Place){NEW_CLUSTER}); position++)
        g_strv_builder_add(builder, get_name(self, find_place(self, position)));

    g_auto(GStrv) names = g_strv_builder_end(builder);
    self->is_updating = TRUE;
    adit_drop_down_set_choices(self->list, (const char *const *)names,
                               find_position(self, self->chosen));
    self->is_updating = FALSE;
    show_choice(self);
}

static void clear_saved(Saved *saved)
{
    g_clear_pointer(&saved->profiles, g_ptr_array_unref);
    g_clear_pointer(&saved->why_none, g_free);
}

static void load_saved(Saved *saved, const AditProfileKind *kind)
{
    g_autoptr(GError) error = NULL;
    GPtrArray *profiles = adit_profiles_load(kind, &error);

    clear_saved(saved);
    *saved = (Saved){kind, profiles ? profiles : adit_jobs_new(),
                     error ? g_strdup(error->message) : NULL};
}

/* Chooses the one with this name, if there is one, and otherwise this computer. */
static void list_profiles(void *owner, const AditProfileKind *kind, const char *name)
{
    AditPlaces *self = owner;

    load_saved(&self->clusters, &adit_clusters);
    load_saved(&self->boards, &adit_boards);
    self->chosen = (Place){HERE};
    for (Place place = {kind == &adit_boards ? BOARD : CLUSTER};
         place.index < count_entries(self, place.kind); place.index++) {
        if (g_strcmp0(get_name(self, place), name) == 0)
            self->chosen = place;
    }
    list_places(self);
    g_signal_emit_by_name(self, "changed");
}

static void edit_profile(AditPlaces *self)
{
    adit_profile_dialog_present(self, get_saved(self, self->chosen.kind)->kind,
                                get_profile(self, self->chosen), list_profiles);
}

static void on_selected(AditPlaces *self)
{
    const guint position = gtk_drop_down_get_selected(self->list);
    const Place place = find_place(self, position);

    if (self->is_updating || position == find_position(self, self->chosen))
        return;
    if (explain_disabled(self, place) || is_new(place.kind)) {
        gtk_drop_down_set_selected(self->list, find_position(self, self->chosen));
        if (!explain_disabled(self, place))
            adit_profile_dialog_present(self, get_saved(self, place.kind)->kind, NULL,
                                        list_profiles);
        return;
    }
    self->chosen = place;
    adit_field_set_text(self->ranks, NULL);
    show_choice(self);
    g_signal_emit_by_name(self, "changed");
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
    self->edit_button =
        adit_styled(adit_styled(adit_button_new(GTK_TYPE_BUTTON, NULL, "document-edit-symbolic",
                                                _("Edit this profile, or test its connection")),
                                "flat"),
                    "tool");
    self->ranks = adit_field_new(adit_parameters_find(adit_cluster_parameters, "ranks"), labels);
    self->uses_devices = adit_field_new(&uses_devices, labels);
    self->messages =
        adit_field_new(adit_parameters_find(adit_board_parameters, "messages"), labels);
    gtk_widget_set_hexpand(self->note, TRUE);
    g_signal_connect_swapped(self->edit_button, "clicked", G_CALLBACK(edit_profile), self);
    g_signal_connect_object(entries, "setup", G_CALLBACK(set_up_entry), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(entries, "bind", G_CALLBACK(bind_entry), self, G_CONNECT_SWAPPED);
    gtk_drop_down_set_list_factory(self->list, entries);
    g_signal_connect(gtk_drop_down_get_factory(self->list), "bind", G_CALLBACK(shorten_choice),
                     NULL);
    make_room(self->list);
    gtk_box_append(
        GTK_BOX(self),
        adit_field_wrap(
            _(device->label),
            _("Where the work is done: on this computer's processor, on an "
              "OpenCL device such as a graphics card, on MPI ranks, or on a Parallella."),
            GTK_WIDGET(self->list), labels));
    gtk_box_append(GTK_BOX(self), adit_row_new(4, self->note, self->edit_button));
    gtk_box_append(GTK_BOX(self), adit_stack_new(6, self->ranks, self->uses_devices));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->messages));
    list_profiles(self, NULL, NULL);
    g_signal_connect_swapped(self->list, "notify::selected", G_CALLBACK(on_selected), self);
    adit_background_replace(self, &self->search, &finding_devices, NULL);
    return self;
}

gboolean adit_places_sets(const char *key)
{
    return g_str_equal(key, "device") || g_str_equal(key, "opencl") ||
           adit_parameters_find(adit_cluster_parameters, key) ||
           adit_parameters_find(adit_board_parameters, key);
}

static gboolean apply_ranks(AditPlaces *self, AditJob *job, GError **error)
{
    if (!adit_job_get_method(job)->learns)
        return adit_fail(error, ADIT_ERROR_USAGE, _("%s Run it on this computer."),
                         adit_job_explain_no_cluster(job));

    g_autoptr(JsonNode) ranks = adit_field_read(self->ranks, error);
    if (!ranks)
        return FALSE;
    adit_job_set(job, "ranks", adit_field_get_text(self->ranks), NULL);
    if (self->chosen.kind == CLUSTER)
        adit_job_set(job, "profile", get_name(self, self->chosen), NULL);
    else if (!adit_job_is_set(job, "ranks"))
        adit_job_set_number(job, "ranks", (double)count_local_ranks());
    if (g_strcmp0(adit_field_get_text(self->uses_devices), ADIT_YES) == 0 &&
        !adit_job_explain_no_device(job))
        adit_job_set(job, "device", "opencl", NULL);
    return TRUE;
}

gboolean adit_places_apply(AditPlaces *self, AditJob *job, GError **error)
{
    if (self->chosen.kind == DEVICE) {
        adit_job_set(job, "device", "opencl", NULL);
        adit_job_set_number(job, "opencl", self->chosen.index + 1);
    }
    if (has_board(self->chosen.kind))
        adit_job_set(job, "device", self->chosen.kind == BOARD ? "epiphany" : "epiphany-emulator",
                     NULL);
    if (has_board(self->chosen.kind) && !adit_job_explain_no_board(job)) {
        adit_job_set(job, "board", self->chosen.kind == BOARD ? get_name(self, self->chosen) : NULL,
                     NULL);
        adit_job_set(job, "messages", adit_field_get_text(self->messages), NULL);
    }
    return !has_ranks(self->chosen.kind) || apply_ranks(self, job, error);
}

void adit_places_show(AditPlaces *self, const AditJob *job)
{
    const gboolean has_device = adit_job_is(job, "device", "opencl");
    const gboolean is_on_cluster = adit_job_is_on_cluster(job); /* or it may lack these keys */
    const char *profile = is_on_cluster ? adit_job_get_text(job, "profile") : NULL;
    g_autofree char *ranks =
        is_on_cluster && adit_job_is_set(job, "ranks") ? adit_job_print(job, "ranks") : NULL;

    if (adit_job_is_on_board(job)) {
        list_profiles(self, &adit_boards, adit_job_get_text(job, "board"));
        adit_field_set_text(self->messages, adit_job_get_text(job, "messages"));
    } else {
        list_profiles(self, &adit_clusters, profile);
    }
    if (adit_job_is(job, "device", "epiphany-emulator"))
        self->chosen = (Place){EMULATOR};
    else if (ranks && !profile)
        self->chosen = (Place){RANKS_HERE};
    else if (!is_on_cluster && has_device &&
             adit_job_get_size(job, "opencl") - 1 < self->devices->len)
        self->chosen = (Place){DEVICE, (guint)adit_job_get_size(job, "opencl") - 1};
    adit_field_set_text(self->ranks, ranks);
    adit_field_set_text(self->uses_devices, is_on_cluster && has_device ? ADIT_YES : ADIT_NO);
    list_places(self);
    g_signal_emit_by_name(self, "changed");
}

void adit_places_suit(AditPlaces *self, const AditJob *job)
{
    if (adit_job_explain_no_device(job) == self->why_no_device &&
        adit_job_explain_no_cluster(job) == self->why_no_cluster &&
        adit_job_explain_no_board(job) == self->why_no_board)
        return;
    self->why_no_device = adit_job_explain_no_device(job);
    self->why_no_board = adit_job_explain_no_board(job);
    self->why_no_cluster = adit_job_explain_no_cluster(job);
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
    clear_saved(&ADIT_PLACES(object)->clusters);
    clear_saved(&ADIT_PLACES(object)->boards);
    g_free(ADIT_PLACES(object)->why_none);
    G_OBJECT_CLASS(adit_places_parent_class)->finalize(object);
}

static void adit_places_class_init(AditPlacesClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    adit_signal_add(class, "changed");
}

static void adit_places_init(AditPlaces *self)
{
}
