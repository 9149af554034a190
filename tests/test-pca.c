/* Principal component analysis, against published figures and against its own definition. */
#include "tests/support.h"

/* As R prints prcomp(iris[1:4], scale. = TRUE), and prcomp(iris[1:4]), up to each axis's sign. */
static void test_iris(void)
{
    static const double deviations[2][4] = {{1.7083611, 0.9560494, 0.3830886, 0.1439265},
                                            {2.0562689, 0.4926162, 0.2796596, 0.1543862}};
    static const double loadings[2][4] = {{0.5210659, -0.2693474, 0.5804131, 0.5648565},
                                          {0.36138659, -0.08452251, 0.85667061, 0.35828920}};
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    for (size_t i = 0; i < 2; i++) {
        g_autoptr(AditReport) report = run_method("pca", iris, "scale=%s", i ? "none" : "zscore");

        for (size_t k = 0; k < 4; k++) {
            g_assert_cmpfloat_with_epsilon(
                sqrt(get_cell(get_table(report, "eigenvalues"), "eigenvalue", k)), deviations[i][k],
                1e-7);
            g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "loadings"), "axis_1", k),
                                           loadings[i][k], 1e-7);
        }
    }
}

static double covary(const AditTable *one, const char *name, const AditTable *other,
                     const char *other_name)
{
    const double rows = (double)adit_table_get_rows(one);
    double sums[3] = {0};

    for (size_t row = 0; row < adit_table_get_rows(one); row++) {
        sums[0] += get_cell(one, name, row);
        sums[1] += get_cell(other, other_name, row);
        sums[2] += get_cell(one, name, row) * get_cell(other, other_name, row);
    }
    return (sums[2] - sums[0] * sums[1] / rows) / (rows - 1);
}

/* Long tables, and ones with more columns than rows. */
static void test_scores_bear_out_the_tables(void)
{
    static const size_t shapes[][2] = {{900, 7}, {300, 90}, {12, 500}, {130, 200}};

    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_auto(Matrix) rows = make_rows(shapes[i][0], shapes[i][1], 3);
        g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
        g_autoptr(AditReport) report = run_method("pca", dataset, "components=7");
        g_autoptr(AditTable) scores = adit_report_dup_rows(report);
        const AditTable *values = get_table(report, "eigenvalues");
        const double last = get_cell(values, "eigenvalue", 6);
        double total = 0;

        g_assert_cmpuint(adit_table_get_rows(values), ==, MIN(shapes[i][0] - 1, shapes[i][1]));
        for (size_t k = 0; k < adit_table_get_rows(values); k++)
            total += get_cell(values, "eigenvalue", k);
        g_assert_cmpfloat_with_epsilon(total, (double)shapes[i][1], 1e-8);
        g_assert_cmpfloat_with_epsilon(covary(scores, "axis_7", scores, "axis_7"), last, 1e-9);
        g_assert_cmpfloat_with_epsilon(covary(scores, "axis_1", scores, "axis_7"), 0, 1e-9);
        g_assert_cmpfloat_with_epsilon(
            get_cell(get_table(report, "correlations"), "axis_7", 1),
            covary(scores, "axis_7", dataset->table, "v2") /
                sqrt(last * covary(dataset->table, "v2", dataset->table, "v2")),
            1e-8);
    }
}

/* Unscaled, and far apart in size: the small ones keep their own axes and correlations. */
static void test_inputs_of_unlike_sizes(void)
{
    g_auto(Matrix) rows = make_rows(200, 4, 5);
    g_autoptr(AditDataset) plain = dataset_from_matrix(&rows);
    g_autoptr(AditDataset) large = dataset_change_unit(plain, "v2", 2e5, 0);
    g_autoptr(AditDataset) dataset = dataset_change_unit(large, "v3", 1e-12, 0);
    g_autoptr(AditReport) report = run_method("pca", dataset, "scale=none components=3");
    g_autoptr(AditTable) scores = adit_report_dup_rows(report);

    for (size_t k = 0; k < 3; k++) {
        g_autofree char *axis = g_strdup_printf("axis_%zu", k + 1);
        const double variance = covary(scores, axis, scores, axis);

        g_assert_cmpfloat_with_epsilon(
            get_cell(get_table(report, "eigenvalues"), "eigenvalue", k) / variance, 1, 1e-3);
        g_assert_cmpfloat_with_epsilon(
            get_cell(get_table(report, "correlations"), axis, 2),
            covary(scores, axis, plain->table, "v3") /
                sqrt(variance * covary(plain->table, "v3", plain->table, "v3")),
            1e-3);
    }
}

static void test_dependent_and_constant_inputs(void)
{
    g_autoptr(AditDataset) line = import_text("a\tb\tc\n1\t2\t5\n2\t4\t5\n4\t8\t5\n", NULL);
    g_autoptr(AditDataset) flat = import_text("a\tb\n1\t2\n1\t2\n", NULL);
    g_autoptr(AditReport) report = run_method("pca", line, "components=3");

    g_assert_cmpfloat(get_summary(report, "components"), ==, 1);
    g_assert_true(has_warning(report->warnings, "only 1 component"));
    g_assert_true(isnan(get_cell(get_table(report, "correlations"), "axis_1", 2)));
    assert_refused("pca", flat, "", "constant");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/pca/iris", test_iris);
    g_test_add_func("/pca/scores-bear-out-the-tables", test_scores_bear_out_the_tables);
    g_test_add_func("/pca/inputs-of-unlike-sizes", test_inputs_of_unlike_sizes);
    g_test_add_func("/pca/dependent-and-constant-inputs", test_dependent_and_constant_inputs);
    return g_test_run();
}
