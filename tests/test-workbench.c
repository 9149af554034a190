/* The real window: selections, runs, projects and French. */
#include "engine/project/project.h"
#include "tests/command.h"
#include "tests/driver.h"
#include "tests/worker.h"

#include <glib/gstdio.h>

static void run_map_on_iris(void)
{
    driver_start(NULL);
    driver_press("^Iris");
    driver_expect_label("^150 rows, 5 columns$");
    driver_key("Adit$", "ctrl+r");
    driver_expect_label("^1  Map 24 × 24$");
}

/* By keyboard alone. */
static void choose_next_method(void)
{
    driver_key("Adit$", "alt+0");
    driver_key(NULL, "Return");
    driver_expect(ATSPI_ROLE_LIST_ITEM, "");
    driver_key(NULL, "Down");
    driver_key(NULL, "Return");
}

static char *save_as(const char *name)
{
    char *path = scratch_path(name);

    driver_key("Adit$", "ctrl+s");
    driver_choose_file("^Save Project$", path);
    driver_expect_label("^Saved .*\\.adit");
    return path;
}

static void test_from_a_map_to_discriminant_functions(void)
{
    static const double upper_left[][2] = {{0.02, 0.05}, {0.45, 0.05}, {0.4, 0.36}, {0.02, 0.62}};
    static const double lower_right[][2] = {{0.55, 0.5}, {0.95, 0.95}};

    run_map_on_iris();
    driver_drag("^U-Matrix$", NULL, upper_left, G_N_ELEMENTS(upper_left));
    driver_expect_label("^\\d\\d rows selected$");
    driver_drag("^U-Matrix$", "Shift_L", lower_right, G_N_ELEMENTS(lower_right));
    driver_expect_label("^\\d\\d rows in 2 parts$");
    driver_press("^Explain");
    driver_expect(ATSPI_ROLE_IMAGE, "^What sets them apart$");
    driver_press("^Make a Class");
    driver_fill("^Column", "<b>&basin");
    driver_key("^New Column$", "Return");
    driver_expect_label("^150 rows, 6 columns$");
    choose_next_method();
    driver_key("Adit$", "ctrl+r");
    driver_expect_label("^3  Linear analysis$");

    g_autofree char *path = save_as("basins.adit");
    driver_close();

    g_autoptr(AditProject) project = adit_project_load(path, NULL);
    const AditReport *report = ((AditRecord *)project->records->pdata[2])->report;
    g_assert_cmpstr(adit_job_get_text(report->job, "target"), ==, "<b>&basin");
    g_assert_cmpfloat(get_summary(report, "error_rate"), ==, 0);
    g_assert_cmpfloat(get_cell(get_table(report, "functions"), "A", 2), <,
                      get_cell(get_table(report, "functions"), "B", 2));

    driver_start(path);
    driver_expect_label("^basins.adit$");
    driver_expect_label("^150 rows, 6 columns$");
    driver_expect_label("^<b>&basin$");
    driver_expect_label("^1  Map 24 × 24$");
    driver_expect_label("^Discriminant functions$");
    driver_close();
}

static void test_runs_are_live_renamed_deleted_and_restored(void)
{
    run_map_on_iris();
    driver_key("Adit$", "ctrl+l");
    driver_fill("^Width", "7");
    driver_expect_label("^2  Map 7 × 7$");
    driver_fill("^Width", "8");
    driver_expect_label("^2  Map 8 × 8$");
    driver_expect_none(ATSPI_ROLE_LABEL, "Map 7");
    driver_expect_label("^1  Map 24 × 24$");
    driver_key("Adit$", "F2");
    driver_fill("^Name", "<i>small");
    driver_press("^_Rename");
    driver_expect_label("^2  <i>small$");
    driver_fill("^Width", "9");
    driver_expect_label("^3  Map 9 × 9$");
    driver_key("Adit$", "ctrl+l");
    driver_key("Adit$", "ctrl+m");
    driver_expect(ATSPI_ROLE_COMBO_BOX, "^Run on the left");
    driver_key("^Compare Runs$", "Escape");

    driver_point("Adit$", ATSPI_ROLE_LABEL, "^3  Map 9", TRUE);
    driver_key(NULL, "Delete");
    driver_expect_none(ATSPI_ROLE_LABEL, "^3  Map 9");
    driver_key("Adit$", "ctrl+b");
    driver_key("Adit$", "ctrl+r");
    driver_expect_label("^4  Map 8 × 8$");
    driver_key("Adit$", "alt+1");
    driver_key(NULL, "space");
    driver_press("^Leave Out");
    driver_expect_label("^149 rows, 5 columns$");
    driver_key("Adit$", "alt+3");
    driver_expect_label("^The preparation has changed$");
    for (int i = 0; i < 3; i++)
        driver_key("Adit$", "ctrl+z");
    driver_expect_label("^150 rows, 5 columns$");
    driver_expect_label("^3  Map 9 × 9$");
    driver_key("Adit$", "ctrl+shift+z");
    driver_expect_none(ATSPI_ROLE_LABEL, "^3  Map 9");
    driver_close();
}

static void test_runs_wait_their_turn(void)
{
    driver_start(NULL);
    driver_press("^Wine");
    driver_expect_label("^178 rows, 14 columns$");
    for (int i = 0; i < 4; i++)
        choose_next_method();
    driver_fill("^Epochs", "1000000");
    driver_press("^Run( Run)?$");
    driver_expect_label("^Running…$");
    driver_fill("^Epochs", "2");
    driver_fill("^Hidden layers", "3");
    driver_press("^Run( Run)?$");
    driver_expect_label("· 1 run waits$");
    driver_press("^Stop and Keep");
    driver_expect_label("^2  Network 13-3-3$");
    driver_close();
}

static gboolean has_copy(void)
{
    g_autofree char *root = g_build_filename(g_get_user_state_dir(), "adit", "unsaved", NULL);
    g_autoptr(GDir) folders = g_dir_open(root, 0, NULL);
    const char *name = folders ? g_dir_read_name(folders) : NULL;
    g_autofree char *path = name ? g_build_filename(root, name, "work.adit", NULL) : NULL;

    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

static void await_copy(void)
{
    for (int tries = 0; !has_copy(); tries++) {
        g_assert_cmpint(tries, <, 600);
        g_usleep(G_USEC_PER_SEC / 10);
    }
}

static void test_recovery_after_a_kill(void)
{
    run_map_on_iris();
    await_copy();
    driver_kill();

    driver_launch(NULL);
    driver_press("^_Recover");
    driver_expect_label("^1  Map 24 × 24$");
    driver_key("Adit$", "ctrl+w");
    driver_expect_label("^Save the Project\\?$");
    driver_press("^_Cancel");
    g_assert_true(has_copy());
    driver_close();
    g_assert_false(has_copy());
}

static guint count_files(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    guint count = 0;

    while (g_dir_read_name(folder))
        count++;
    return count;
}

static guint count_saved_runs(const char *path)
{
    g_autoptr(AditProject) project = adit_project_load(path, NULL);

    g_assert_nonnull(project);
    return project->records->len;
}

static void expect_failed_save(const char *reason)
{
    driver_expect_label(reason);
    driver_press("^_Close");
    driver_expect_none(ATSPI_ROLE_LABEL, reason);
    driver_expect_label("^• work.adit$");
}

static void test_failed_saves_lose_nothing(void)
{
    g_autofree char *folder = scratch_path("drive");
    g_autofree char *away = scratch_path("away");

    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);
    run_map_on_iris();

    g_autofree char *path = save_as("drive/work.adit");
    driver_fill_disk(TRUE);
    driver_key("Adit$", "ctrl+r");
    driver_expect_label("^No copy could be kept: save soon$");
    driver_key("Adit$", "ctrl+w");
    driver_press("^_Save");
    expect_failed_save("^Cannot write .*work.adit.*File too large");
    g_assert_cmpuint(count_saved_runs(path), ==, 1);
    g_assert_cmpuint(count_files(folder), ==, 1);
    driver_fill_disk(FALSE);

    g_assert_cmpint(g_rename(folder, away), ==, 0);
    driver_key("Adit$", "ctrl+s");
    expect_failed_save("^Cannot write .*work.adit.*No such file or directory");
    g_assert_cmpint(g_rename(away, folder), ==, 0);

    driver_key("Adit$", "ctrl+s");
    driver_expect_label("^work.adit$");
    g_assert_cmpuint(count_saved_runs(path), ==, 2);
    driver_close();
}

static void test_moved_data_and_text_that_stays_text(void)
{
    g_autofree char *path =
        write_file("odd.tsv", "<b>x&\t=1+1\tk\n1\t2\t<i>\n2\t1\t<i>\n5\t7\t=A1\n8\t9\t=A1\n", -1);
    g_autofree char *moved = scratch_path("moved.tsv");
    g_autofree char *page = scratch_path("odd.html");

    driver_start(path);
    driver_expect_label("^4 rows, 3 columns$");
    driver_key("Adit$", "ctrl+shift+c");
    driver_expect_label("^Table copied$");
    g_autofree char *html = driver_read_clipboard("text/html");
    assert_contains(html, "&lt;b&gt;x&amp;</th>");
    g_autofree char *text = driver_read_clipboard("UTF8_STRING");
    assert_contains(text, "\t'=A1\n");
    driver_key("Adit$", "ctrl+r");
    driver_expect_label("^1  Map");
    driver_key("Adit$", "ctrl+alt+c");
    driver_expect_label("^Command copied$");
    g_autofree char *command = driver_read_clipboard("UTF8_STRING");
    assert_contains(command, "odd.tsv --target=k --inputs='<b>x&,=1+1'");
    g_autofree char *project = save_as("odd.adit");
    driver_close();

    g_assert_cmpint(g_rename(path, moved), ==, 0);
    driver_launch(project);
    driver_press("^_Locate");
    driver_choose_file("^Locate the Data$", moved);
    driver_expect_label("^• odd.adit$");
    driver_expect_label("^4 rows, 3 columns$");
    driver_key("Adit$", "ctrl+p");
    driver_key("^Export Report$", "Return");
    driver_choose_file("^Save Report$", page);
    driver_expect_label("^Saved .odd.html");
    driver_close();

    g_autofree char *report = read_file(page);
    assert_contains(report, "&lt;b&gt;x&amp;");
    g_assert_null(strstr(report, "<b>x"));
}

static void assert_controls_are_named(void)
{
    static const AtspiRole roles[] = {ATSPI_ROLE_PUSH_BUTTON, ATSPI_ROLE_CHECK_BOX,
                                      ATSPI_ROLE_COMBO_BOX, ATSPI_ROLE_TEXT, ATSPI_ROLE_ENTRY};

    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        g_autoptr(Node) node = accessible_find(roles[i], "^(|Gtk.*|Adw.*)$");
        g_autofree char *place = node ? accessible_trace(node) : NULL;
        g_assert_cmpstr(place, ==, NULL);
    }
}

static void test_every_control_has_a_name(void)
{
    run_map_on_iris();
    driver_key("Adit$", "alt+1");
    driver_key(NULL, "space");
    driver_expect_label("^1 row selected$");
    for (const char **key = (const char *[]){"alt+2", "alt+4", NULL}; *key; key++) {
        driver_key("Adit$", *key);
        assert_controls_are_named();
    }
    for (const char **key = (const char *[]){"ctrl+k", "^New Column$", "ctrl+p", "^Export Report$",
                                             "ctrl+i", "^Import iris", "ctrl+g", "^Generate",
                                             "ctrl+question", "^Keyboard", NULL};
         *key; key += 2) {
        driver_key("Adit$", key[0]);
        driver_key(key[1], "Shift_L");
        assert_controls_are_named();
        driver_key(key[1], "Escape");
    }
    driver_close();
}

static void speak_french(void)
{
    g_autofree char *locale = scratch_path("fr_FR.UTF-8");
    g_autofree char *locales = g_path_get_dirname(locale);
    g_autofree char *translations = program_path("../po");

    g_assert_true(g_spawn_sync(NULL,
                               (char *[]){"localedef", "-i", "fr_FR", "-f", "UTF-8", locale, NULL},
                               NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    set_variable("LOCPATH", locales);
    set_variable("ADIT_LOCALE_DIR", translations);
    set_variable("LANGUAGE", "fr");
    set_variable("LC_ALL", "fr_FR.UTF-8");
}

static void test_french(void)
{
    static const char *const command = "lda iris.tsv --target Species --holdout 0.3 --json";
    g_autoptr(JsonNode) english = run_for_json(command);
    g_autofree char *tables = query(english, "$.tables");

    speak_french();
    g_autoptr(JsonNode) french = run_for_json(command);
    g_auto(Outcome) text = run_cli("lda iris.tsv --target Species");
    assert_json(french, "$.tables", tables);
    assert_contains(text.output, "0,02");

    driver_start(NULL);
    driver_press("^Navette|^Shuttle");
    driver_expect_label("^43\u00a0500 lignes, 10 colonnes$");
    choose_next_method();
    driver_key("Adit$", "ctrl+r");
    driver_expect_label("^Fonctions discriminantes$");
    driver_expect_label("^0,0\\d+$");
    driver_close();
}

static void test_recovery_of_older_work(void)
{
    run_map_on_iris();

    g_autofree char *path = save_as("work.adit");
    driver_key("Adit$", "ctrl+r");
    driver_expect_label("^2  Map");
    await_copy();
    driver_kill();

    /* As if it had been saved again since. */
    g_assert_cmpint(g_utime(path, NULL), ==, 0);
    driver_launch(NULL);
    driver_press("^_Recover");
    driver_expect_label("^2  Map");

    g_autofree char *other = save_as("recovered.adit");
    g_assert_cmpuint(count_saved_runs(other), ==, 2);
    g_assert_cmpuint(count_saved_runs(path), ==, 1);
    driver_close();
}

static void test_locating_data_that_was_replaced(void)
{
    static const char table[] = "x\ty\n1\t2\n2\t1\n5\t7\n8\t9\n";
    g_autofree char *path = write_file("data.tsv", table, -1);
    g_autofree char *original = write_file("original.tsv", table, -1);

    driver_start(path);
    driver_expect_label("^4 rows, 2 columns$");

    g_autofree char *project = save_as("work.adit");
    driver_close();
    g_free(write_file("data.tsv", "x\ty\n1\t2\n3\t4\n", -1));
    driver_launch(project);
    driver_press("^_Locate");
    driver_choose_file("^Locate the Data$", original);
    driver_expect_label("^4 rows, 2 columns$");
    driver_expect_label("^• work.adit$");
    driver_expect_none(ATSPI_ROLE_LABEL, "^The Data Has Changed$");
    driver_close();
}

static void test_import_options_keep_the_roles_of_held_data(void)
{
    driver_start(NULL);
    driver_press("^Iris");
    driver_expect_label("^150 rows, 5 columns$");
    driver_choose("Adit$", "^Class", "Home");

    g_autofree char *path = save_as("work.adit");
    g_autoptr(AditProject) before = adit_project_load(path, NULL);
    driver_close();
    driver_start(path);
    driver_expect_label("^150 rows, 5 columns$");
    driver_key("Adit$", "ctrl+i");
    driver_press("^Import( Import)?$");
    driver_expect_label("^• work.adit$");
    driver_key("Adit$", "ctrl+s");
    driver_expect_label("^work.adit$");
    driver_close();

    g_autoptr(AditProject) after = adit_project_load(path, NULL);
    g_assert_cmpint(adit_roles_get(before->roles, "Species"), !=, ADIT_ROLE_AUTOMATIC);
    g_assert_cmpint(adit_roles_get(after->roles, "Species"), ==,
                    adit_roles_get(before->roles, "Species"));
}

static void test_an_export_spares_the_data(void)
{
    static const char table[] = "x,y\n1,2\n2,1\n";
    g_autofree char *path = write_file("data.tsv", table, -1);

    driver_start(path);
    driver_expect_label("^2 rows, 2 columns$");
    driver_key("Adit$", "ctrl+alt+e");
    driver_choose_file("^Save Table$", path);
    driver_expect_label("It holds the data");
    driver_press("^_Close");
    driver_close();

    g_autofree char *text = read_file(path);
    g_assert_cmpstr(text, ==, table);
}

static void test_closing_during_a_study_asks(void)
{
    driver_start(NULL);
    driver_press("^Shuttle");
    driver_expect_label("rows, 10 columns$");
    driver_fill("^Epochs", "100000");
    driver_point("Adit$", ATSPI_ROLE_LABEL, "^Timing$", TRUE);
    driver_press("^Start _?Study");
    driver_expect(ATSPI_ROLE_PROGRESS_BAR, "");
    driver_key("Adit$", "ctrl+w");
    driver_expect_label("^Closing ends the run");
    driver_press("^_Cancel");
    driver_close();
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);
    g_test_add_func("/workbench/from-a-map-to-discriminant-functions",
                    test_from_a_map_to_discriminant_functions);
    g_test_add_func("/workbench/runs", test_runs_are_live_renamed_deleted_and_restored);
    g_test_add_func("/workbench/queue", test_runs_wait_their_turn);
    g_test_add_func("/workbench/recovery-after-a-kill", test_recovery_after_a_kill);
    g_test_add_func("/workbench/failed-saves", test_failed_saves_lose_nothing);
    g_test_add_func("/workbench/moved-data-and-text", test_moved_data_and_text_that_stays_text);
    g_test_add_func("/workbench/names", test_every_control_has_a_name);
    g_test_add_func("/workbench/french", test_french);
    g_test_add_func("/workbench/recovery-of-older-work", test_recovery_of_older_work);
    g_test_add_func("/workbench/locating-data-that-was-replaced",
                    test_locating_data_that_was_replaced);
    g_test_add_func("/workbench/import-options-keep-the-roles-of-held-data",
                    test_import_options_keep_the_roles_of_held_data);
    g_test_add_func("/workbench/an-export-spares-the-data", test_an_export_spares_the_data);
    g_test_add_func("/workbench/closing-during-a-study-asks", test_closing_during_a_study_asks);
    return g_test_run();
}
