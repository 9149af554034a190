/* Data and settings that do not suit discriminant analysis get a message that names the cause. */
#include "engine/report/views.h"
#include "tests/command.h"
#include "tests/support.h"

static void test_ionosphere(void)
{
    g_autofree char *path = fixture_path("ionosphere.tsv");
    g_autoptr(AditDataset) dataset = import_path(path, NULL);
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=Class box-test=yes");

    g_assert_true(has_warning(report->warnings, "“V2” is constant"));
    g_assert_true(has_warning(report->warnings, "Box's test is left out"));
    g_assert_cmpfloat(get_cell(get_table(report, "tests"), "df1", 1), ==, 33);
    g_assert_cmpfloat(get_cell(get_table(report, "tests"), "df2", 1), ==, 351 - 33 - 1);
    assert_refused("qda", dataset, "target=Class", "class “good” is singular: there, “V1”");
}

static void test_messages(void)
{
#define TABLE                                                                                      \
    "x\ty\tk\tid\n1\t5\ta\tp\n2\t3\ta\tq\n4\t9\ta\tr\n5\t1\tb\ts\n7\t1\tb\tt\n9\t1\tb\tu\n"
    static const char *const cases[][4] = {
        {"lda", "x\tk\n1\ta\n2\ta\n3\t\n", "target=k", "of one class, “a”"},
        {"lda", "x\tk\n1\ta\n2\ta\nNA\tb\nNA\tb\n", "target=k", "of one class, “a”"},
        {"lda", "x\tk\n1\ta\n2\tb\n", "target=k", "Each class of “k” has only one row"},
        {"lda", "x\tk\n1\ta\n1\ta\n2\tb\n2\tb\n", "target=k",
         "“x” has no spread within the classes"},
        {"lda", "x\tk\n1\tNA\n2\tNA\n", "target=k", "“k” has no values"},
        {"qda", TABLE "3\t3\tc\tv\n", "target=k", "Class “c” has only one row"},
        {"qda", TABLE, "target=k", "class “b” is singular: there, “y” is constant"},
        {"qda", TABLE "3\t3\tc\tv\n4\t1\tc\tv\n6\t2\tb\tv\n", "target=k", "its 2 rows are too few"},
        {"lda", TABLE, "target=id", "looks like an identifier"},
        {"lda", TABLE, "target=x", "looks like an identifier"},
        {"lda", TABLE "1\t2\ta\tv\n1\t2\ta\tw\n1\t2\ta\tx\n1\t2\ta\ty\n1\t2\ta\tz\n",
         "target=k inputs=x,id", "“id” has more categories"},
        {"lda", TABLE, "", "needs a class"},
        {"lda", TABLE "Inf\t3\ta\tv\n", "target=k", "“x” is infinite in row 7"},
        {"lda", TABLE "1e200\t3\ta\tv\n", "target=k", "“x” varies by more than 1e130"},
        {"lda", "x\tk\n1e-200\ta\n2e-200\ta\n3e-200\tb\n5e-200\tb\n", "target=k",
         "less than 1e-130"},
        {"lda", TABLE, "target=k priors=a=0.5,b=0.7", "add up to 1.2"},
        {"lda", TABLE, "target=k priors=a=0.5,c=0.5", "“c”, which is not a class"},
        {"lda", TABLE, "target=k priors=a=1", "leave out the class “b”"},
        {"lda", TABLE, "target=k priors=a=1,b=0", "prior of “b” is 0"},
        {"lda", TABLE, "target=k priors=a=0.5,a=0.5", "“a” twice"},
        {"lda", TABLE, "target=k costs=a:z=2", "“a:z” is not an actual class"},
        {"lda", TABLE, "target=k selection=forward enter=1e-9", "No variable tells"},
        {"lda", TABLE, "target=k selection=stepwise enter=0.2 stay=0.1", "in and out"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(AditDataset) dataset = import_text(cases[i][1], NULL);
        assert_refused(cases[i][0], dataset, cases[i][2], cases[i][3]);
    }

    g_autoptr(AditDataset) lone = import_text(TABLE "3\t3\tc\tv\n", NULL);
    g_autoptr(AditReport) report = run_method("lda", lone, "target=k evaluation=leave-one-out");
    g_autoptr(AditTable) outputs = adit_report_dup_rows(report);
    g_assert_true(has_warning(report->warnings, "Class “c” has only one row"));
    g_assert_cmpfloat(get_cell(outputs, "test_p_c", 6), ==, 0);

    g_autoptr(AditDataset) gappy = import_text(TABLE "NA\t3\tc\tv\n", NULL);
    g_autoptr(AditReport) without = run_method("lda", gappy, "target=k priors=a=0.1,b=0.1,c=0.8");
    g_assert_true(has_warning(without->warnings, "Class “c” has no complete row"));
}

static void test_names_never_clash(void)
{
    g_autoptr(AditDataset) dataset =
        import_text("constant\tc\tc=u\tk\n"
                    "1\tu\t3\tvariable\n2\tv\t1\tvariable\n4\tu\t8\tvariable\n"
                    "5\tv\t1\tp\n7\tu\t2\tp\n9\tu\t7\tp\n",
                    NULL);
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=k inputs=constant,c,c=u");
    g_autofree char *tsv = adit_table_to_tsv(get_table(report, "functions"));

    g_assert_true(g_str_has_prefix(tsv, "variable_2\tp\tvariable\nconstant\t"));
    assert_contains(tsv, "\nconstant_2\t");
    assert_contains(tsv, "\nc=u_2\t");
}

static void test_a_value_that_dwarfs_the_rest(void)
{
    g_autoptr(AditDataset) filled =
        import_text("x\ty\n20\t0\n55\t2e8\n80\t0\n999999999\t2e8\n", NULL);
    g_autoptr(AditReport) report = run_method("kmeans", filled, "clusters=2");

    g_assert_true(has_warning(report->warnings, "“x” holds 999999999, which dwarfs"));
    g_assert_false(has_warning(report->warnings, "“y”"));
}

static void test_a_gene_in_another_unit(void)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) mixed = run_method("bicluster", wine, "target=class");
    g_autoptr(AditReport) alike = run_method("bicluster", iris, "target=Species");

    g_assert_true(has_warning(mixed->warnings, "One gene holds 100% of the variance"));
    g_assert_false(has_warning(alike->warnings, "One gene"));
}

static void test_inputs_that_only_the_test_rows_have(void)
{
    g_free(write_file(
        "gaps.tsv",
        "k\tx\tz\ty\tpart\nNA\tNA\t1\ta\ttrain\nNA\tNA\t2\ta\ttrain\nNA\tNA\t8\tb\ttrain\n"
        "NA\tNA\t9\tb\ttrain\nu\t1\t1\ta\ttest\nv\t2\t9\tb\ttest\n",
        -1));

#define JOB "mlp gaps.tsv --target y --split part --missing mean --epochs 2 --inputs "
    g_auto(Outcome) text = run_cli(JOB "k");
    g_auto(Outcome) numbers = run_cli(JOB "x,z");
    assert_contains(text.errors, "No input has a value in the training rows.");
    g_assert_cmpint(numbers.status, ==, 0);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/unsuitable/ionosphere", test_ionosphere);
    g_test_add_func("/unsuitable/messages", test_messages);
    g_test_add_func("/unsuitable/names-never-clash", test_names_never_clash);
    g_test_add_func("/unsuitable/a-value-that-dwarfs-the-rest", test_a_value_that_dwarfs_the_rest);
    g_test_add_func("/unsuitable/a-gene-in-another-unit", test_a_gene_in_another_unit);
    g_test_add_func("/unsuitable/inputs-that-only-the-test-rows-have",
                    test_inputs_that_only_the_test_rows_have);
    return g_test_run();
}
