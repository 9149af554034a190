/* Drives the real window as a user does. */
#include "tests/driver.h"

#include <cairo.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>

enum { PATIENCE_SECONDS = 60, POLL_MICROSECONDS = 50000, FULL_DISK_BYTES = 4096 };

static GSubprocess *program;

static void wait_a_little(double since, const char *for_what)
{
    if (adit_now() - since > PATIENCE_SECONDS)
        g_error("Waited in vain for %s", for_what);
    g_usleep(POLL_MICROSECONDS);
    while (g_main_context_iteration(NULL, FALSE))
        continue;
}

/* Its output without the last line break, or NULL if it fails. The arguments end with NULL. */
static char *xdotool(const char *const *arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *output = NULL;
    int status = 0;

    g_strv_builder_add(builder, "xdotool");
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_assert_true(g_spawn_sync(NULL, command, NULL,
                               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                               &output, NULL, &status, NULL));
    return status == 0 ? g_strdup(g_strchomp(output)) : NULL;
}

static char *search_window(const char *title)
{
    return xdotool((const char *[]){"search", "--onlyvisible", "--name", title, NULL});
}

/* Tooltips and popovers bear the program's name too, but never become active. */
static char *activate_window(const char *title)
{
    for (double start = adit_now();; wait_a_little(start, title)) {
        g_autofree char *found = search_window(title);
        g_auto(GStrv) windows = g_strsplit(found ? found : "", "\n", -1);

        for (char **window = windows; *window; window++) {
            g_autofree char *active =
                xdotool((const char *[]){"windowactivate", *window, "getactivewindow", NULL});
            if (g_strcmp0(active, *window) == 0)
                return g_steal_pointer(&active);
        }
    }
}

/* It dies with the test, and a write past the limit on files fails as on a full disk. */
static void set_up_child(void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGXFSZ, SIG_IGN);
}

void driver_launch(const char *file)
{
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_autofree char *path = program_path("adit");

    g_mkdir_with_parents(g_get_user_data_dir(), 0700);
    g_subprocess_launcher_setenv(launcher, "G_DEBUG", "fatal-warnings", TRUE);
    g_subprocess_launcher_setenv(launcher, "XDG_DATA_HOME", g_get_user_data_dir(), TRUE);
    g_subprocess_launcher_setenv(launcher, "XDG_DATA_DIRS", "/usr/share", TRUE);
    g_subprocess_launcher_setenv(launcher, "XDG_CACHE_HOME", g_get_user_cache_dir(), TRUE);
    g_subprocess_launcher_setenv(launcher, "XDG_CONFIG_HOME", g_get_user_config_dir(), TRUE);
    g_subprocess_launcher_setenv(launcher, "XDG_STATE_HOME", g_get_user_state_dir(), TRUE);
    g_subprocess_launcher_setenv(launcher, "HOME", g_get_home_dir(), TRUE);
    g_subprocess_launcher_set_child_setup(launcher, set_up_child, NULL, NULL);
    program = g_subprocess_launcher_spawn(launcher, NULL, path, file, NULL);
}

void driver_start(const char *file)
{
    driver_launch(file);
    g_free(activate_window("Adit$"));
}

void driver_close(void)
{
    driver_key("Adit$", "ctrl+q");
    for (double start = adit_now(); g_subprocess_get_identifier(program);) {
        g_autoptr(Node) discard = accessible_find(ATSPI_ROLE_PUSH_BUTTON, "^_(Discard|Abandonner)");
        GVariant *done =
            discard ? accessible_call(discard, "Action", "DoAction", g_variant_new("(i)", 0))
                    : NULL;

        g_clear_pointer(&done, g_variant_unref);
        wait_a_little(start, "the program to exit");
    }
    g_assert_true(g_subprocess_wait_check(program, NULL, NULL));
    g_clear_object(&program);
}

void driver_kill(void)
{
    g_subprocess_force_exit(program);
    g_subprocess_wait(program, NULL, NULL);
    g_clear_object(&program);
}

void driver_fill_disk(gboolean is_full)
{
    const pid_t id = (pid_t)g_ascii_strtoll(g_subprocess_get_identifier(program), NULL, 10);
    struct rlimit limit;

    g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &limit), ==, 0);
    limit.rlim_cur = is_full ? FULL_DISK_BYTES : limit.rlim_cur;
    g_assert_cmpint(prlimit(id, RLIMIT_FSIZE, &limit, NULL), ==, 0);
}

static Node *find(AtspiRole role, const char *pattern)
{
    for (double start = adit_now();; wait_a_little(start, pattern ? pattern : "the focus")) {
        Node *found = accessible_find(role, pattern);
        g_assert_nonnull(g_subprocess_get_identifier(program));
        if (found)
            return found;
    }
}

void driver_expect(AtspiRole role, const char *pattern)
{
    g_variant_unref(find(role, pattern));
}

void driver_expect_none(AtspiRole role, const char *pattern)
{
    for (double start = adit_now();; wait_a_little(start, pattern)) {
        g_autoptr(Node) found = accessible_find(role, pattern);
        if (!found)
            return;
    }
}

void driver_expect_label(const char *pattern)
{
    driver_expect(ATSPI_ROLE_LABEL, pattern);
}

void driver_press(const char *button)
{
    g_autoptr(Node) node = find(ATSPI_ROLE_PUSH_BUTTON, button);
    g_autoptr(GVariant) done = accessible_call(node, "Action", "DoAction", g_variant_new("(i)", 0));

    g_assert_true(done && g_variant_get_boolean(done));
}

static void fill(AtspiRole role, const char *entry, const char *text)
{
    g_autoptr(Node) node = find(role, entry);
    g_autoptr(GVariant) done =
        accessible_call(node, "EditableText", "SetTextContents", g_variant_new("(s)", text));

    g_assert_true(done && g_variant_get_boolean(done));
}

void driver_fill(const char *entry, const char *text)
{
    fill(ATSPI_ROLE_TEXT, entry, text);
}

void driver_search(const char *text)
{
    fill(ATSPI_ROLE_ENTRY, "^Find columns", text);
}

/* To a place within a node, given as shares of its width and height. */
static void move_within(const char *window, AtspiRole role, const char *pattern, double across,
                        double down)
{
    g_autofree char *id = activate_window(window);
    g_autoptr(Node) node = find(role, pattern);
    cairo_rectangle_int_t box = {0};

    for (double start = adit_now(); box.width <= 0; wait_a_little(start, pattern)) {
        g_autoptr(GVariant) extents = accessible_call(
            node, "Component", "GetExtents", g_variant_new("(u)", ATSPI_COORD_TYPE_WINDOW));
        g_variant_get(extents, "(iiii)", &box.x, &box.y, &box.width, &box.height);
    }

    g_autofree char *x = g_strdup_printf("%d", box.x + (int)(across * box.width));
    g_autofree char *y = g_strdup_printf("%d", box.y + (int)(down * box.height));
    g_free(xdotool(
        (const char *[]){"mousemove", "--window", id, x, y, "mousemove_relative", "1", "1", NULL}));
}

/* A tooltip at the last place would take a click. */
static void move_away(void)
{
    g_free(xdotool((const char *[]){"mousemove", "0", "0", "sleep", "0.2", NULL}));
}

void driver_point(const char *window, AtspiRole role, const char *pattern, gboolean clicks)
{
    move_away();
    move_within(window, role, pattern, 0.5, 0.5);
    g_free(clicks ? xdotool((const char *[]){"click", "1", NULL}) : NULL);
}

void driver_drag(const char *figure, const char *key, const double (*path)[2], size_t count)
{
    move_away();
    for (size_t i = 0; i < count; i++) {
        move_within("Adit$", ATSPI_ROLE_IMAGE, figure, path[i][0], path[i][1]);
        g_free(i == 0
                   ? xdotool((const char *[]){"mousedown", "1", key ? "keydown" : NULL, key, NULL})
                   : NULL);
    }
    g_free(xdotool((const char *[]){"mouseup", "1", key ? "keyup" : NULL, key, NULL}));
}

char *driver_read_clipboard(const char *type)
{
    char *text = NULL;

    g_assert_true(g_spawn_sync(
        NULL, (char *[]){"xclip", "-o", "-selection", "clipboard", "-t", (char *)type, NULL}, NULL,
        G_SPAWN_SEARCH_PATH, NULL, NULL, &text, NULL, NULL, NULL));
    return text;
}

void driver_key(const char *window, const char *keys)
{
    g_free(window ? activate_window(window) : NULL);
    g_free(xdotool((const char *[]){"key", keys, NULL}));
}

/* The chooser ignores Return while it is still looking at the folder, so that is repeated. */
void driver_choose_file(const char *title, const char *path)
{
    driver_key(title, "ctrl+l");
    driver_fill(NULL, path);
    for (double start = adit_now();; wait_a_little(start, title)) {
        g_usleep(G_USEC_PER_SEC * 7 / 10);

        g_autofree char *open = search_window(title);
        if (!open)
            return;
        g_free(xdotool((const char *[]){"key", "Return", NULL}));
    }
}

void driver_open(const char *path)
{
    driver_key("Adit$", "ctrl+o");
    driver_choose_file("^Open a Table$", path);
}

void driver_choose(const char *window, const char *drop_down, const char *key)
{
    driver_point(window, ATSPI_ROLE_COMBO_BOX, drop_down, TRUE);
    driver_expect(ATSPI_ROLE_LIST_ITEM, "");
    driver_key(NULL, key);
    driver_key(NULL, "Return");
}
