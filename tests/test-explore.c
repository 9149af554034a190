/* Summaries, correlations and histograms, on tables small enough to work out by hand. */
#include "tests/support.h"

#define GAPPY "x\tk\n1\ta\n2\ta\n4\tb\n10\tNA\nNA\ta\n4\tb\n8\tc\n7\tc\n12\tc\n"

/* A quarter of eight values falls between two, of which SAS takes the mean. */
static void test_summaries(void)
{
    static const char *const keys[] = {"missing", "distinct", "mean", "min",
                                       "q1",      "median",   "q3",   "max"};
    static const double expected[] = {1, 7, 6, 1, 3, 5.5, 9, 12};
    g_autoptr(AditDataset) dataset = import_text(GAPPY, NULL);
    g_autoptr(AditReport) report = run_method("describe", dataset, "threads=2");
    const AditTable *columns = get_table(report, "columns");

    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_assert_cmpfloat_with_epsilon(get_cell(columns, keys[i], 0), expected[i], 1e-14);
    g_assert_cmpfloat_with_epsilon(get_cell(columns, "sd", 0), sqrt(106.0 / 7), 1e-14);
    g_assert_cmpfloat(get_cell(columns, "missing", 1), ==, 1);
    g_assert_cmpfloat(get_cell(columns, "levels", 1), ==, 3);
}

static void test_bins_hold_their_rows(void)
{
    static const double values[] = {1, 2, 4, 10, 4, 8, 7, 12};
    g_autoptr(AditDataset) dataset = import_text(GAPPY, NULL);
    g_autoptr(AditReport) report = run_method("plot", dataset, "x=x");
    const AditTable *counts = get_table(report, "counts");
    double total = 0;

    for (size_t bin = 0; bin < adit_table_get_rows(counts); bin++) {
        double inside = 0;

        for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
            inside += values[i] >= get_cell(counts, "from", bin) &&
                      values[i] < get_cell(counts, "below", bin);
        g_assert_cmpfloat(get_cell(counts, "rows", bin), ==, inside);
        total += inside;
    }
    g_assert_cmpfloat(total, ==, 8);
}

/* A row that lacks one of a pair counts neither towards its products nor towards its means. */
static void test_correlations(void)
{
    static const char *const texts[] = {"x\ty\n1\t2\n2\t1\n3\t6\n",
                                        "x\ty\n1\t2\n2\t1\n3\t6\n50\tNA\nNA\t-40\n"};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(AditDataset) dataset = import_text(texts[i], NULL);
        g_autoptr(AditReport) report = run_method("correlate", dataset, "threads=2");

        g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "correlations"), "y", 0),
                                       4 / sqrt(2 * 14), 1e-12);
    }
}

static void test_an_outlier_outside_a_pair(void)
{
    g_autoptr(AditDataset) dataset = import_text("x\ty\n1\t1\n2\t3\n3\t2\n999999999\tNA\n", NULL);
    g_autoptr(AditReport) report = run_method("correlate", dataset, "threads=1");

    g_assert_cmpfloat_with_epsilon(get_figure(report, "correlations")->matrix.values[1], 0.5,
                                   1e-12);
}

static void test_bins_far_from_zero(void)
{
    g_autoptr(GString) text = g_string_new("x\n");

    for (int i = 0; i < 40; i++)
        g_string_append_printf(text, "4500000.0%d\n", i % 10);

    g_autoptr(AditDataset) dataset = import_text(text->str, NULL);
    g_autoptr(AditReport) report = run_method("plot", dataset, "x=x");
    const AditTable *bins = g_array_index(report->tables, AditReportTable, 0).table;
    g_assert_cmpuint(adit_table_get_rows(bins), ==, 10);
    for (size_t bin = 0; bin < 10; bin++)
        g_assert_cmpfloat(get_cell(bins, "rows", bin), ==, 4);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/explore/summaries", test_summaries);
    g_test_add_func("/explore/bins", test_bins_hold_their_rows);
    g_test_add_func("/explore/correlations", test_correlations);
    g_test_add_func("/explore/an-outlier-outside-a-pair", test_an_outlier_outside_a_pair);
    g_test_add_func("/explore/bins-far-from-zero", test_bins_far_from_zero);
    return g_test_run();
}
