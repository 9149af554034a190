/* Random actions on the real window, of which none may crash it or make it warn.
 *
 * The window lives in this process, so that a step is quick. A step does only what a user could:
 * it takes a control that is on show, sensitive and not behind a dialog. GLib's --seed repeats the
 * choices, though not their timing against the other threads, and ADIT_STEPS says how many. */
#include "tests/support.h"
#include "ui/application.h"
#include "ui/figure-view.h"
#include "ui/grid.h"
#include "ui/places.h"
#include "ui/widgets.h"
#include "ui/window.h"

#include <gdk/x11/gdkx.h>
#include <signal.h>
#include <sys/resource.h>

enum { MOST_WINDOWS = 2, FULL_DISK_BYTES = 16384 };

#define PICK(array) (array)[roll(G_N_ELEMENTS(array))]

static GtkApplication *application;
static char *xdotool;
static guint64 steps_left;

static guint roll(size_t sides)
{
    return (guint)g_test_rand_int_range(0, (int)sides);
}

static void *pick(const GPtrArray *items)
{
    return items->len > 0 ? items->pdata[roll(items->len)] : NULL;
}

static void on_file_named(GtkWidget *widget, const char *name, GObject *dialog)
{
    const AditChosenFunc *chosen = g_object_get_data(dialog, "chosen");
    g_autofree char *path = scratch_path(name);
    g_autoptr(GFile) file = g_file_new_for_path(path);

    if (!g_str_equal(name, "cancel"))
        (*chosen)(widget, file);
}

/* The linker puts it in the place of GTK's chooser, which leads out of the test's folder. */
void offer_files(void *widget, GtkFileChooserAction action, const char *title, const char *name,
                 AditChosenFunc chosen) __asm__("__wrap_adit_choose_file");

void offer_files(void *widget, GtkFileChooserAction action, const char *title, const char *name,
                 AditChosenFunc chosen)
{
    static const char *const readable[] = {
        "mixed.tsv",  "mixed.tsv", "moving.tsv", "moving.tsv", "one.tsv",           "words.tsv",
        "ragged.tsv", "work.adit", "work.adit",  "other.adit", "result.aditresult", "data.tsv"};
    const char *const writable[] = {name && g_str_has_suffix(name, ".adit") ? "work.adit" : name,
                                    name && g_str_has_suffix(name, ".adit") ? "other.adit" : name,
                                    "missing/file"};
    const char *file = action == GTK_FILE_CHOOSER_ACTION_OPEN ? PICK(readable)
                       : name                                 ? PICK(writable)
                                                              : ".";
    AdwMessageDialog *dialog =
        adit_ask(widget, title, "", (const char *[]){"cancel", "Cancel", file, file, NULL},
                 G_CALLBACK(on_file_named), widget);

    g_object_set_data_full(G_OBJECT(dialog), "chosen", g_memdup2(&chosen, sizeof chosen), g_free);
}

/* Of random size, with a class, a category, gaps and a constant column. */
static void write_mixed_table(const char *name)
{
    g_autoptr(GString) text = g_string_new("id\tx\ty\tz\tsame\t<b>&kind\tclass\n");

    for (guint row = 0, rows = 3 + roll(80); row < rows; row++)
        g_string_append_printf(text, "r%u\t%u\t%u\t%s\t1\t%c\tc%u\n", row, row % 3 * 5 + roll(6),
                               roll(100), PICK(((const char *[]){"1", "2.5", "-4", "7", "NA"})),
                               'a' + roll(4), row % 3);
    g_free(write_file(name, text->str, -1));
}

static void write_files(void)
{
    g_autofree char *path = fixture_path("result-1.aditresult");
    g_autofree char *result = NULL;
    gsize length = 0;

    g_assert_true(g_file_get_contents(path, &result, &length, NULL));
    g_free(write_file("result.aditresult", result, (gssize)length));
    g_free(write_file("one.tsv", "x\n1\n", -1));
    g_free(write_file("words.tsv", "a\tb\nu\tv\nw\tv\n", -1));
    g_free(write_file("ragged.tsv", "x\ty\n1\t2\n3\n", -1));
    write_mixed_table("mixed.tsv");
    write_mixed_table("moving.tsv");
}

/* Real events, which arrive later. */
G_GNUC_PRINTF(2, 3) static void send_events(GtkWidget *window, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *events = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *command = g_strdup_printf(
        "%s windowactivate %lu %s", xdotool,
        gdk_x11_surface_get_xid(gtk_native_get_surface(GTK_NATIVE(window))), events);
    g_test_message("%s", events);
    g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
}

/* A limit on the size of files stands for a full disk. */
static void fill_disk(gboolean is_full)
{
    struct rlimit limit;

    g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &limit), ==, 0);
    limit.rlim_cur = is_full ? FULL_DISK_BYTES : limit.rlim_max;
    g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &limit), ==, 0);
}

static void change_surroundings(GtkWidget *window)
{
    g_autofree char *moving = scratch_path("moving.tsv");
    const guint change = roll(8);

    g_test_message("surroundings %u", change);
    fill_disk(FALSE);
    if (change == 0)
        fill_disk(TRUE);
    else if (change == 1)
        remove(moving);
    else if (change < 5)
        write_mixed_table("moving.tsv");
    else
        send_events(window, "getactivewindow windowmove 0 0 windowsize %u %u", 300 + roll(900),
                    300 + roll(500));
}

static gboolean is_control(GtkWidget *widget)
{
    return GTK_IS_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) || GTK_IS_SWITCH(widget) ||
           GTK_IS_DROP_DOWN(widget) || GTK_IS_TEXT(widget) || GTK_IS_EXPANDER(widget) ||
           GTK_IS_LIST_BOX_ROW(widget) || GTK_IS_LIST_VIEW(widget) ||
           g_str_equal(G_OBJECT_TYPE_NAME(widget), "GtkModelButton");
}

static gboolean is_canvas(GtkWidget *widget)
{
    return ADIT_IS_FIGURE_VIEW(widget) || ADIT_IS_GRID(widget) || GTK_IS_LIST_VIEW(widget);
}

static gboolean is_popover(GtkWidget *widget)
{
    return GTK_IS_POPOVER(widget);
}

typedef gboolean (*Filter)(GtkWidget *widget);

static void gather(GtkWidget *widget, Filter is_wanted, GPtrArray *found)
{
    if (!gtk_widget_get_mapped(widget) || !gtk_widget_is_sensitive(widget) ||
        GTK_IS_WINDOW_CONTROLS(widget))
        return;
    if (is_wanted(widget))
        g_ptr_array_add(found, widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (!GTK_IS_DROP_DOWN(widget) || GTK_IS_POPOVER(child))
            gather(child, is_wanted, found);
    }
}

/* NULL if none is within reach. */
static GtkWidget *pick_widget(GtkWidget *within, Filter is_wanted)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();

    gather(within, is_wanted, found);
    return pick(found);
}

/* Any window that is on show, or the dialog that blocks it. NULL if all are closed. */
static GtkWidget *pick_window(void)
{
    GListModel *all = gtk_window_get_toplevels();
    g_autoptr(GPtrArray) shown = g_ptr_array_new();

    for (guint i = 0; i < g_list_model_get_n_items(all); i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(all, i);
        if (gtk_widget_get_visible(window))
            g_ptr_array_add(shown, window);
    }

    GtkWindow *window = pick(shown);
    for (guint i = 0; i < shown->len; i++) {
        if (gtk_window_get_modal(shown->pdata[i]) &&
            gtk_window_get_group(shown->pdata[i]) == gtk_window_get_group(window))
            window = shown->pdata[i];
    }
    return GTK_WIDGET(window);
}

static guint roll_position(GListModel *items)
{
    return roll(MAX(items ? g_list_model_get_n_items(items) : 0, 1));
}

static void use_control(GtkWidget *within)
{
    static const char *const texts[] = {"",    "0",  "1",     "2",     "2",   "3",     "3",
                                        "5",   "12", "40",    "0.3",   "-1",  "1e300", "3,2",
                                        "x=y", "x",  "x > 4", "x < 0", "<b>é"};
    g_autoptr(GtkWidget) widget = pick_widget(within, is_control);

    if (!widget)
        return;
    g_test_message("%s “%s”", G_OBJECT_TYPE_NAME(g_object_ref(widget)),
                   GTK_IS_BUTTON(widget) && gtk_button_get_label(GTK_BUTTON(widget))
                       ? gtk_button_get_label(GTK_BUTTON(widget))
                       : "");
    gtk_widget_grab_focus(widget);
    if (GTK_IS_TEXT(widget)) {
        gtk_editable_set_text(GTK_EDITABLE(widget), PICK(texts));
    } else if (GTK_IS_DROP_DOWN(widget)) {
        gtk_drop_down_set_selected(GTK_DROP_DOWN(widget),
                                   roll_position(gtk_drop_down_get_model(GTK_DROP_DOWN(widget))));
    } else if (GTK_IS_LIST_VIEW(widget)) {
        GtkSelectionModel *lines = gtk_list_view_get_model(GTK_LIST_VIEW(widget));
        const guint position = roll_position(G_LIST_MODEL(lines));
        if (position < g_list_model_get_n_items(G_LIST_MODEL(lines)))
            gtk_selection_model_select_item(lines, position, roll(3) > 0);
    } else if (GTK_IS_BUTTON(widget)) {
        g_signal_emit_by_name(widget, "clicked");
    } else {
        gtk_widget_activate(widget);
    }
}

static void press_keys(GtkWidget *within)
{
    static const char *const keys[] = {
        "Tab",    "Tab Tab space", "shift+Tab", "Return",       "Escape",      "Delete",
        "space",  "shift+space",   "s",         "ctrl+a space", "Down Return", "ctrl+a ctrl+c",
        "ctrl+v", "ctrl+z",        "ctrl+End",  "shift+Down",   "i",           "c"};

    send_events(GTK_WIDGET(gtk_widget_get_root(within)), "key --delay 0 %s", PICK(keys));
}

/* A click or a drag, or the wheel, over a figure, a table or a list. */
static void use_pointer(GtkWidget *within)
{
    GtkWidget *window = GTK_WIDGET(gtk_widget_get_root(within));
    GtkWidget *canvas = pick_widget(within, is_canvas);
    const int button = PICK(((const int[]){1, 1, 1, 1, 2, 4}));
    const gboolean adds = roll(3) == 0;
    g_autoptr(GString) events = g_string_new(adds ? "keydown shift" : "");
    graphene_rect_t box;

    if (!canvas || !gtk_widget_compute_bounds(canvas, window, &box))
        return;
    for (guint i = 0, points = 1 + roll(4); i < points; i++) {
        g_string_append_printf(events, " mousemove --window %lu %.0f %.0f",
                               gdk_x11_surface_get_xid(gtk_native_get_surface(GTK_NATIVE(window))),
                               box.origin.x + box.size.width * g_test_rand_double(),
                               box.origin.y + box.size.height * g_test_rand_double());
        if (i == 0)
            g_string_append_printf(events, " mousedown %d", button);
    }
    send_events(window, "%s mouseup %d%s", events->str, button, adds ? " keyup shift" : "");
}

static void activate(GtkWidget *widget, const char *detailed_name)
{
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;

    g_test_message("%s", detailed_name);
    g_assert_true(g_action_parse_detailed_name(detailed_name, &name, &target, NULL));
    gtk_widget_activate_action_variant(widget, name, target);
}

/* Any that is enabled and takes no target. */
static void use_any_action(GtkWidget *window)
{
    GActionGroup *group = G_ACTION_GROUP(window);
    g_auto(GStrv) names = g_action_group_list_actions(group);
    g_autoptr(GPtrArray) usable = g_ptr_array_new_with_free_func(g_free);

    for (char **name = names; *name; name++) {
        if (g_action_group_get_action_enabled(group, *name) &&
            !g_action_group_get_action_parameter_type(group, *name))
            g_ptr_array_add(usable, g_strconcat("win.", *name, NULL));
    }
    activate(window, pick(usable));
}

#define OPEN(sample) "win.open-uri('resource://" ADIT_RESOURCE("samples/" sample) "')"

static void use_common_action(GtkWidget *window)
{
    static const char *const common[] = {"win.run",          "win.run",          "win.run",
                                         "win.run",          "win.run",          "win.cancel",
                                         "win.undo",         "win.undo",         "win.redo",
                                         "win.delete-run",   "win.save",         "win.open",
                                         "win.tab::data",    "win.tab::explore", "win.tab::timing",
                                         "win.tab::results", "win.tab::results", "win.method"};
    static const char *const samples[] = {OPEN("iris.tsv"), OPEN("iris.tsv"), OPEN("wine.tsv")};
    static const char *const rare[] = {"app.style::dark", "app.style::light", "app.new-window",
                                       "app.quit",        "window.close",     "win.open"};

    if (!g_action_group_get_action_enabled(G_ACTION_GROUP(window), "tab") || roll(40) == 0)
        activate(window, roll(2) ? PICK(samples) : "win.open");
    else
        activate(window, roll(25) == 0 ? PICK(rare) : PICK(common));
}

static void confirm(GtkWidget *within)
{
    GtkWidget *button = gtk_window_get_default_widget(GTK_WINDOW(within));

    if (!button || !gtk_widget_is_sensitive(button)) {
        activate(within, "window.close");
        return;
    }
    g_test_message("confirm");
    g_signal_emit_by_name(button, "clicked");
}

static void close_popover(GtkWidget *popover)
{
    gtk_popover_popdown(GTK_POPOVER(popover));
}

/* Without saving, if it asks. */
static void close_window(GtkWidget *window)
{
    if (ADW_IS_MESSAGE_DIALOG(window) &&
        adw_message_dialog_has_response(ADW_MESSAGE_DIALOG(window), "save"))
        adw_message_dialog_set_close_response(ADW_MESSAGE_DIALOG(window), "discard");
    activate(window, "window.close");
}

typedef struct {
    void (*make)(GtkWidget *within);
    guint percent;
} Move;

static void make_move(GtkWidget *window)
{
    static const Move in_window[] = {{use_control, 32},    {use_common_action, 28},
                                     {use_any_action, 17}, {use_pointer, 14},
                                     {press_keys, 7},      {change_surroundings, 2}};
    static const Move in_dialog[] = {
        {use_control, 55}, {confirm, 27}, {use_pointer, 8}, {press_keys, 7}, {close_window, 3}};
    static const Move in_message[] = {{confirm, 75}, {use_control, 25}};
    static const Move in_popover[] = {{use_control, 65}, {close_popover, 25}, {press_keys, 10}};
    GtkWidget *popover = pick_widget(window, is_popover);
    const Move *move = popover                         ? in_popover
                       : ADIT_IS_WINDOW(window)        ? in_window
                       : ADW_IS_MESSAGE_DIALOG(window) ? in_message
                                                       : in_dialog;

    for (guint share = roll(100); share >= move->percent; move++)
        share -= move->percent;
    move->make(popover ? popover : window);
}

/* After the last step it closes every window, and the application ends once its threads have. */
static gboolean take_step(void *data)
{
    static const guint pauses[] = {0, 0, 0, 0, 0, 5, 30, 150}; /* in milliseconds */
    GtkWidget *window = pick_window();
    const guint windows = g_list_length(gtk_application_get_windows(application));

    if (!window && steps_left == 0) {
        g_application_release(G_APPLICATION(application));
        return G_SOURCE_REMOVE;
    }
    if (window) {
        g_autoptr(GtkWidget) kept = g_object_ref(window);
        g_test_message("%" G_GUINT64_FORMAT " left, in “%s”", steps_left,
                       gtk_window_get_title(GTK_WINDOW(window))
                           ? gtk_window_get_title(GTK_WINDOW(window))
                           : adw_message_dialog_get_heading(ADW_MESSAGE_DIALOG(window)));
        (steps_left == 0 || windows > MOST_WINDOWS ? close_window : make_move)(kept);
    } else {
        g_application_activate(G_APPLICATION(application));
    }
    steps_left -= steps_left > 0;

    /* Without a pause, it comes before the next frame, as a quick user's keys do. */
    const guint pause = PICK(pauses);
    g_timeout_add_full(pause > 0 ? G_PRIORITY_DEFAULT_IDLE : G_PRIORITY_DEFAULT, pause, take_step,
                       NULL, NULL);
    return G_SOURCE_REMOVE;
}

/* Random text must never name a host, so every run stays on this computer. */
static void disable_places(GtkWidget *widget)
{
    if (ADIT_IS_PLACES(widget))
        gtk_widget_set_sensitive(widget, FALSE);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        disable_places(child);
}

static void on_window_added(GtkApplication *adit, GtkWidget *window)
{
    disable_places(window);
}

static void start(void)
{
    g_action_map_remove_action(G_ACTION_MAP(application), "about"); /* its links open a browser */
    g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
    g_application_hold(G_APPLICATION(application));
    g_idle_add(take_step, NULL);
}

/* GTK 4.8 complains, and goes on, if a popover's button is off the screen, or an arrow key meets a
 * menu while nothing has the focus. */
static gboolean is_fatal(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    return !g_str_has_prefix(message, "gtk_widget_is_ancestor:") &&
           !g_str_has_prefix(message, "gdk_monitor_get_") &&
           !g_str_has_prefix(message, "gdk_x11_monitor_get_");
}

static void test_random_actions(void)
{
    const char *steps = g_getenv("ADIT_STEPS");
    g_autoptr(AdwApplication) adit = adit_application_new();

    g_assert_nonnull(steps);
    steps_left = g_ascii_strtoull(steps, NULL, 10);
    application = GTK_APPLICATION(adit);
    g_test_log_set_fatal_handler(is_fatal, NULL);
    write_files();
    g_signal_connect_after(adit, "startup", G_CALLBACK(start), NULL);
    g_signal_connect(adit, "window-added", G_CALLBACK(on_window_added), NULL);
    g_assert_cmpint(g_application_run(G_APPLICATION(adit), 0, NULL), ==, 0);
    g_assert_cmpuint(steps_left, ==, 0);
    fill_disk(FALSE);
}

/* GLib's own isolation would hide the system's icons and schemas. tests/on-display removes the
 * folder. */
static void isolate(void)
{
    static const char *const homes[] = {"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME",
                                        "XDG_DATA_HOME", "XDG_STATE_HOME"};
    g_autofree char *folder = g_build_filename(g_get_user_runtime_dir(), "monkey-XXXXXX", NULL);

    g_assert_nonnull(g_mkdtemp(folder));
    for (size_t i = 0; i < G_N_ELEMENTS(homes); i++)
        g_setenv(homes[i], folder, TRUE);
    g_setenv("GTK_A11Y", "none", TRUE);
    g_setenv("PATH", "/nonexistent", TRUE);            /* so that a study starts no ranks, */
    g_setenv("OCL_ICD_VENDORS", "/nonexistent", TRUE); /* and compiles no kernels */
}

int main(int argc, char **argv)
{
    xdotool = g_find_program_in_path("xdotool");
    g_assert_nonnull(xdotool);
    isolate();
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_test_init(&argc, &argv, NULL);
    signal(SIGXFSZ, SIG_IGN);

    g_autofree char *worker = program_path("adit-worker");
    g_setenv("ADIT_WORKER", worker, TRUE);
    g_test_add_func("/monkey/random-actions", test_random_actions);
    return g_test_run();
}
