/* k-means as a whole: its starts, its stopping, its report, and their independence of threads. */
#include "engine/report/views.h"
#include "tests/trial.h"

#define run_kmeans(...) run_method("kmeans", __VA_ARGS__)

/* The figures of scikit-learn's KMeans, adjusted_rand_score and silhouette_score. */
static void test_iris(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) report = run_kmeans(iris, "clusters=3 scale=none target=Species");
    const AditTable *centres = get_table(report, "centres");
    const AditTable *classes = get_table(report, "classes");
    const AditTable *traits = get_table(report, "traits");

    g_assert_cmpfloat_with_epsilon(get_summary(report, "wcss"), 78.85144, 1e-5);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "tss"), 681.3706, 1e-4);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "bcss"), 681.3706 - 78.85144, 1e-4);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "adjusted_rand_index"), 0.730238, 1e-6);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "silhouette"), 0.552819, 1e-5);
    g_assert_cmpfloat(get_summary(report, "converged"), ==, 1);
    for (size_t i = 0; i < 3; i++) {
        g_assert_cmpfloat(get_cell(centres, "size", i), ==, ((double[]){62, 50, 38})[i]);
        g_assert_cmpfloat(get_cell(classes, "virginica", i), ==, ((double[]){14, 0, 36})[i]);
    }
    g_assert_cmpfloat_with_epsilon(get_cell(centres, "Sepal.Length", 1), 5.006, 1e-12);
    g_assert_cmpstr(get_text(traits, "input", 4), ==, "Petal.Length");
    g_assert_cmpfloat_with_epsilon(get_cell(traits, "difference", 4), -1.30, 0.01);
    g_assert_cmpstr(get_text(get_table(report, "separation"), "input", 0), ==, "Petal.Length");
}

/* Whatever the scaling, a centre is the mean of its rows in the table's own units. */
static void test_centres_and_rows_agree(void)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditReport) report = run_kmeans(wine, "clusters=4 tolerance=0 target=class");
    g_autoptr(AditTable) rows = adit_report_dup_rows(report);
    const char *input = adit_column_get_name(adit_table_get_column(wine->table, 4));

    for (size_t cluster = 0; cluster < 4; cluster++) {
        double sum = 0, squares = 0, size = 0;

        for (size_t row = 0; row < adit_table_get_rows(rows); row++) {
            const gboolean is_member = get_cell(rows, "cluster", row) == (double)cluster + 1;
            size += is_member;
            sum += is_member ? get_cell(wine->table, input, row) : 0;
            squares += is_member ? pow(get_cell(rows, "distance", row), 2) : 0;
        }
        g_assert_cmpfloat(get_cell(get_table(report, "clusters"), "size", cluster), ==, size);
        g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "clusters"), "wcss", cluster),
                                       squares, 1e-9);
        g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "centres"), input, cluster),
                                       sum / size, 1e-10);
    }
}

static void test_a_range_suggests_a_number(void)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditReport) report = run_kmeans(wine, "min-clusters=1 max-clusters=6 target=class");
    g_autoptr(AditReport) alone = run_kmeans(wine, "clusters=3 target=class");
    const AditTable *range = get_table(report, "range");

    g_assert_cmpfloat(get_summary(report, "suggested_clusters"), ==, 3);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "adjusted_rand_index"), 0.8975, 1e-4);
    assert_same_table(get_table(report, "centres"), get_table(alone, "centres"), 0);
    g_assert_cmpuint(adit_table_get_rows(range), ==, 6);
    g_assert_true(isnan(get_cell(range, "silhouette", 0)));
    g_assert_cmpfloat_with_epsilon(get_cell(range, "wcss", 0), get_summary(report, "tss"), 1e-6);
    for (size_t row = 1; row < 6; row++)
        g_assert_cmpfloat(get_cell(range, "wcss", row), <, get_cell(range, "wcss", row - 1));
    g_assert_nonnull(get_figure(report, "elbow"));
    g_assert_nonnull(get_figure(report, "silhouettes"));
    assert_refused("kmeans", wine, "min-clusters=5 max-clusters=4", "is empty");
}

static void test_same_bits_on_any_threads_and_shards(void)
{
    static const char *const settings[] = {"clusters=37 restarts=2", "max-clusters=4 restarts=1",
                                           "clusters=9 init=random scale=range missing=mean"};

    for (size_t i = 0; i < 2 * G_N_ELEMENTS(settings); i++) {
        g_auto(Matrix) rows = i % 2 ? make_rows(900, 70, 2) : make_rows(20000, 5, 2);
        rows.values[1234] = NAN;

        g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
        g_autoptr(AditReport) first = run_kmeans(dataset, "%s threads=1", settings[i / 2]);
        g_autoptr(AditReport) dealt = try_job(dataset, first->job, 3, NULL);
        g_autofree char *expected = spell_out(first);

        assert_same_table(get_table(dealt, "centres"), get_table(first, "centres"), 1e-12);
        for (const int *threads = (const int[]){2, 7, 0}; *threads; threads++) {
            g_autoptr(AditReport) report =
                run_kmeans(dataset, "%s threads=%d", settings[i / 2], *threads);
            g_autofree char *actual = spell_out(report);
            g_assert_true(g_str_equal(actual, expected));
        }
    }
}

/* Forty far groups of unequal sizes, which random rows almost never hit one each. */
static void test_starts_find_far_groups(void)
{
    enum { GROUPS = 40 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Matrix) rows = matrix_new((size_t)GROUPS * GROUPS * 4, 2);
    g_autofree char *expected = NULL;

    for (size_t row = 0; row < rows.rows; row++) {
        const int group = (int)sqrt((double)row / 4);
        matrix_row(&rows, row)[0] = 1000 * (group % 7) + draw_normal(random);
        matrix_row(&rows, row)[1] = 1000 * floor(group / 7.0) + draw_normal(random);
    }

    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
    for (int seed = 1; seed <= 5; seed++) {
        g_autoptr(AditReport) report =
            run_kmeans(dataset, "clusters=40 scale=none restarts=1 seed=%d", seed);
        g_autofree char *numbers = spell_rows(report);

        g_assert_cmpfloat(get_summary(report, "wcss"), <, 2.1 * (double)rows.rows);
        expected = expected ? expected : g_strdup(numbers);
        g_assert_true(g_str_equal(numbers, expected));
    }

    g_autoptr(AditReport) once = run_kmeans(dataset, "clusters=40 init=random restarts=1");
    g_autoptr(AditReport) often = run_kmeans(dataset, "clusters=40 init=random restarts=20");
    g_assert_cmpfloat(get_summary(often, "wcss"), <, get_summary(once, "wcss"));
}

static void test_stopping(void)
{
    g_auto(Matrix) rows = make_rows(20000, 3, 3);
    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
    g_autoptr(AditReport) exact = run_kmeans(dataset, "clusters=20 restarts=1 tolerance=0");
    g_autoptr(AditReport) loose = run_kmeans(dataset, "clusters=20 restarts=1 tolerance=0.01");
    g_autoptr(AditReport) cut = run_kmeans(dataset, "clusters=20 restarts=1 iterations=2");
    const AditTable *steps = get_table(exact, "convergence");
    const size_t last = adit_table_get_rows(steps) - 1;

    g_assert_cmpfloat(get_cell(steps, "moved", 0), ==, 20000);
    g_assert_cmpfloat(get_cell(steps, "moved", last), ==, 0);
    g_assert_cmpfloat_with_epsilon(get_cell(steps, "wcss", last), get_summary(exact, "wcss"), 1e-6);
    for (size_t step = 0; step < last; step++) {
        g_assert_cmpfloat(get_cell(steps, "moved", step), >, 0);
        g_assert_cmpfloat(get_cell(steps, "wcss", step), >, get_cell(steps, "wcss", step + 1));
    }
    g_assert_cmpfloat(get_summary(loose, "iterations"), <, (double)last);
    g_assert_cmpfloat(get_summary(loose, "converged"), ==, 1);
    g_assert_cmpfloat(get_summary(cut, "iterations"), ==, 2);
    g_assert_cmpfloat(get_summary(cut, "converged"), ==, 0);
    g_assert_true(has_warning(cut->warnings, "still changing after 2 iterations"));
    g_assert_cmpfloat(get_summary(exact, "silhouette_rows"), ==, 4000);
    assert_contains(get_figure(exact, "silhouette")->subtitle, "sample of 4,000 of 20,000 rows");
}

/* The row 6 is nearer to its own centre, and yet to the other cluster's rows. */
static void test_a_negative_silhouette(void)
{
    g_autoptr(AditDataset) dataset = import_text("x\n0\n6\n9.5\n10.5\n", NULL);
    g_autofree char *start = write_file("start.tsv", "x\n3\n10\n", -1);
    g_autoptr(AditReport) report = run_kmeans(dataset, "scale=none init-from=%s", start);

    g_assert_cmpfloat_with_epsilon(get_summary(report, "silhouette"),
                                   (4.0 / 10 - 2.0 / 6 + 5.5 / 6.5 + 6.5 / 7.5) / 4, 1e-6);
}

static void test_empty_clusters_are_reseeded(void)
{
    g_autoptr(AditDataset) dataset = import_text("x\n0\n1\n10\n11\n30\n", NULL);
    g_autofree char *start = write_file("start.tsv", "x\n-500\n2\n2\n", -1);
    g_autoptr(AditReport) report = run_kmeans(dataset, "scale=none init-from=%s", start);
    g_auto(Matrix) centres = get_centres(report);

    g_assert_cmpfloat(get_summary(report, "reseeded"), ==, 2);
    assert_matrices_agree(&centres, &(Matrix){3, 1, (double[]){0.5, 10.5, 30}}, 1e-12);
}

static void test_few_distinct_rows(void)
{
    g_autoptr(AditDataset) dataset =
        import_text("a\tb\n0\t1\n-0\t1\n5\t2\n5\t2\n5\t3\n5\t2\n", NULL);

    for (const char *const *start = (const char *[]){"kmeans++", "random", NULL}; *start; start++) {
        g_autoptr(AditReport) report = run_kmeans(dataset, "clusters=5 init=%s", *start);

        g_assert_true(has_warning(report->warnings, "only 3 distinct rows, so it cannot have 5"));
        for (size_t i = 0; i < 3; i++)
            g_assert_cmpfloat(get_cell(get_table(report, "centres"), "size", i), ==, 3 - (double)i);
        g_assert_cmpfloat(get_summary(report, "wcss"), <, 1e-20);
        g_assert_cmpfloat(get_cell(get_table(report, "centres"), "a", 1), ==, 0);
    }

    g_autoptr(AditDataset) pairs = import_text("a\n0\n0\n3\n3\n7\n7\n", NULL);
    g_autoptr(AditReport) range = run_kmeans(pairs, "max-clusters=5");
    g_assert_cmpfloat(get_summary(range, "clusters"), ==, 3);
    g_assert_false(has_warning(range->warnings, "still more may be better"));
}

static void test_exported_centres_are_a_start(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) first = run_kmeans(iris, "clusters=5 tolerance=0");
    g_autofree char *text = adit_table_to_tsv(get_table(first, "centres"));
    g_autofree char *path = write_file("centres.tsv", text, -1);
    g_autoptr(AditReport) again = run_kmeans(iris, "init-from=%s", path);
    g_autofree char *more = g_strconcat("clusters=6 init-from=", path, NULL);

    assert_same_table(get_table(again, "centres"), get_table(first, "centres"), 1e-12);
    g_assert_cmpfloat(get_summary(again, "iterations"), ==, 1);
    assert_refused("kmeans", iris, more, "has 5 centres, but the number of clusters is set to 6");
    g_free(write_file("centres.tsv", "Sepal.Length\n1\n2\n3\n4\n5\n6\n", -1));
    assert_refused("kmeans", iris, more, "Sepal.Width");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/kmeans/iris", test_iris);
    g_test_add_func("/kmeans/centres-and-rows-agree", test_centres_and_rows_agree);
    g_test_add_func("/kmeans/range", test_a_range_suggests_a_number);
    g_test_add_func("/kmeans/threads-and-shards", test_same_bits_on_any_threads_and_shards);
    g_test_add_func("/kmeans/starts", test_starts_find_far_groups);
    g_test_add_func("/kmeans/stopping", test_stopping);
    g_test_add_func("/kmeans/reseeding", test_empty_clusters_are_reseeded);
    g_test_add_func("/kmeans/negative-silhouette", test_a_negative_silhouette);
    g_test_add_func("/kmeans/few-distinct-rows", test_few_distinct_rows);
    g_test_add_func("/kmeans/exported-centres", test_exported_centres_are_a_start);
    return g_test_run();
}
