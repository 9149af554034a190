/* The way from a file to a prepared table, in the real window. */
#include "tests/driver.h"

#define WIZARD "^Import "
#define ROLES "^Class and Inputs$"

static void assert_data(const char *name, const char *expected)
{
    g_autofree char *path = scratch_path(name);
    g_autofree char *saved = g_strconcat("^Saved .", name, NULL);

    driver_key("Adit$", "ctrl+e");
    driver_choose_file("^Save Table$", path);
    driver_expect_label(saved);

    g_autofree char *text = read_file(path);
    g_assert_cmpstr(text, ==, expected);
}

static void test_correcting_a_wrong_guess(void)
{
    g_autofree char *path = write_file(
        "doses.txt", "<b>dose\tcode\tage\n1,250\t7\t30\n2,500\t8\tn.d.\n3,125\t9\t50\n", -1);

    driver_start(NULL);
    driver_open(path);
    driver_expect_label(
        "(?s)taken to be a point, so .1,250. on line 2 is 1250.*.n\\.d\\.. on line 3");
    driver_choose(WIZARD, "^Decimal mark", "End");
    driver_expect_label("^Row 1, <b>dose \\(numeric\\): 1.25$");
    driver_fill("^Missing words", "n.d.");
    driver_search("code");
    driver_press("^Select All");
    driver_point(WIZARD, ATSPI_ROLE_PUSH_BUTTON, "^Skip", TRUE);
    driver_expect_label("^3 rows, 2 columns · ");
    driver_press("^Import( Import)?$");
    driver_expect_label("^2 of 3 rows in use$");
    assert_data("first.tsv", "<b>dose\tage\n1.25\t30\n2.5\tNA\n3.125\t50\n");

    g_free(write_file("doses.txt", "code\t<b>dose\tage\n1\t4,500\tn.d.\n2\t1,000\t20\n", -1));
    driver_press("^Reload");
    driver_expect_label("^1 of 2 rows in use$");
    assert_data("second.tsv", "<b>dose\tage\n4.5\tNA\n1\t20\n");
    driver_close();
}

static void test_the_encoding_mends_a_file(void)
{
    g_autofree char *path = write_file("old.csv", "caf\xe9;x\n1;2\n", -1);

    driver_start(NULL);
    driver_open(path);
    driver_expect_label("Line 1, column 1: .caf\\\\xE9. is not UTF-8");
    driver_choose(WIZARD, "^Encoding", "Down");
    driver_expect_label("^Row 1, café ");
    driver_press("^Import( Import)?$");
    driver_expect_label("^1 of 1 rows? in use$");
    driver_close();
}

static void add_step(const char *keys)
{
    driver_point("Adit$", ATSPI_ROLE_PUSH_BUTTON, "^Add Step", TRUE);
    driver_expect(ATSPI_ROLE_MENU_ITEM, "^Select rows");

    g_auto(GStrv) each = g_strsplit(keys, " ", -1);
    for (char **key = each; *key; key++)
        driver_key(NULL, *key);
    driver_key(NULL, "Return");
}

static void test_roles_steps_and_undoing(void)
{
    g_autofree char *path = sample_path("pima.tsv");

    driver_start(path);
    driver_expect_label("^392 of 768 rows in use$");
    driver_press("^Inputs");
    driver_search("insulin");
    driver_point(ROLES, ATSPI_ROLE_LABEL, "^insulin$", TRUE);
    driver_key(ROLES, "Delete");
    driver_press("^OK( OK)?$");
    driver_expect_label("^532 of 768 rows in use$");

    add_step("Home");
    driver_expect_label("^Give a condition");
    driver_fill("^Condition", "age >= 30");
    driver_expect_label("^396 rows removed");
    driver_press("^Add( Add)?$");
    driver_expect_label("^1\\. Select rows$");
    add_step("Up");
    driver_expect_label("components hold");
    driver_press("^Add( Add)?$");
    driver_expect_label("^7 columns removed\\. \\d components");

    driver_press("^Remove step");
    driver_expect_label("^1\\. Principal components$");
    for (int i = 0; i < 4; i++)
        driver_key("Adit$", "ctrl+z");
    driver_expect_label("^392 of 768 rows in use$");
    driver_close();
}

static void test_enter_confirms_from_a_list(void)
{
    driver_start(NULL);
    driver_key("Adit$", "ctrl+g");
    driver_key("^Generate", "Return");
    driver_expect_label("^Generated in ");
    add_step("Down Down Down Down");
    driver_expect_label("The table then has");
    driver_key("^Fill gaps$", "Return");
    driver_expect_label("^1\\. Fill gaps$");
    driver_close();
}

static void test_a_copied_range_is_pasted(void)
{
    g_autofree char *path = write_file("table.tsv", "a\tb\tc\n3\tx\t=1\n1\ty\t=2\n2\tz\t=3\n", -1);

    driver_start(path);
    driver_point("Adit$", ATSPI_ROLE_TABLE, "^Data table$", TRUE);
    driver_key("Adit$", "ctrl+Home");
    driver_key("Adit$", "s");
    driver_expect_label("^Row 2, a ");
    driver_key("Adit$", "Right");
    driver_key("Adit$", "ctrl+shift+End");
    driver_key("Adit$", "ctrl+c");
    g_usleep(G_USEC_PER_SEC / 2);
    driver_key("Adit$", "ctrl+v");
    driver_expect_label("^3 rows, 2 columns · ");
    driver_press("^Import( Import)?$");
    driver_expect_label("^3 rows, 2 columns$");
    assert_data("pasted.tsv", "b\tc\ny\t'=2\nz\t'=3\nx\t'=1\n");
    driver_close();
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/wizard/correcting-a-wrong-guess", test_correcting_a_wrong_guess);
    g_test_add_func("/wizard/encoding", test_the_encoding_mends_a_file);
    g_test_add_func("/wizard/roles-steps-and-undoing", test_roles_steps_and_undoing);
    g_test_add_func("/wizard/enter-confirms", test_enter_confirms_from_a_list);
    g_test_add_func("/wizard/copy-and-paste", test_a_copied_range_is_pasted);
    return g_test_run();
}
