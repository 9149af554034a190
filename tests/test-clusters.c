/* With the defaults, the U-Matrix's basins are the groups in the data. */
#include "engine/data/order.h"
#include "engine/methods/som/som.h"
#include "tests/support.h"

/* The share of rows that are of the commonest class in their cluster. */
static double measure_purity(const AditReport *report, const AditColumn *classes)
{
    g_autoptr(AditTable) outputs = adit_report_dup_rows(report);
    g_autoptr(AditColumn) levels = adit_column_to_ordered(classes, 100);
    g_auto(Matrix) counts =
        matrix_new((size_t)get_summary(report, "clusters"), adit_column_get_level_count(levels));
    double pure = 0;

    for (size_t row = 0; row < adit_table_get_rows(outputs); row++)
        matrix_row(&counts, (size_t)get_cell(outputs, "cluster", row) -
                                1)[adit_column_get_key(levels, row)]++;
    for (size_t cluster = 0; cluster < counts.rows; cluster++) {
        double most = 0;
        for (size_t level = 0; level < counts.columns; level++)
            most = fmax(most, matrix_row(&counts, cluster)[level]);
        pure += most;
    }
    return pure / (double)adit_table_get_rows(outputs);
}

static void check_basins(const AditDataset *dataset, const char *target, double fewest, double most,
                         double purity)
{
    g_autoptr(AditReport) report = run_som(dataset, "target=%s", target);

    g_assert_cmpfloat(get_summary(report, "clusters"), >=, fewest);
    g_assert_cmpfloat(get_summary(report, "clusters"), <=, most);
    g_assert_cmpfloat(measure_purity(report, adit_table_find(dataset->table, target, NULL)), >=,
                      purity);
}

typedef struct {
    const char *file;
    double fewest;
    double most;
    double purity;
} Published;

/* Ultsch's Fundamental Clustering Problems Suite, which is not ours to distribute. */
static void test_published(const void *data)
{
    const Published *set = data;
    g_autoptr(AditDataset) dataset = import_outside(set->file);

    if (dataset)
        check_basins(dataset, "class", set->fewest, set->most, set->purity);
}

/* A ball at the origin, and one each way along each axis. The last column is the class. */
static AditDataset *make_balls(size_t count, size_t rows_in_each)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_auto(Matrix) rows = matrix_new(count * rows_in_each, 4);

    for (size_t row = 0; row < rows.rows; row++) {
        size_t ball = row % count;
        for (size_t j = 0; j < 3; j++)
            matrix_row(&rows, row)[j] = 0.35 * draw_normal(random);
        if (ball > 0)
            matrix_row(&rows, row)[ball % 3] += ball > 3 ? 3 : -3;
        matrix_row(&rows, row)[3] = (double)ball;
    }
    return dataset_from_matrix(&rows);
}

static void test_seven_balls(void)
{
    g_autoptr(AditDataset) dataset = make_balls(7, 40);

    /* One row is drawn almost midway between two balls. */
    check_basins(dataset, "v4", 7, 7, 0.996);
}

static void test_one_ball_is_one_cluster(void)
{
    g_autoptr(AditDataset) dataset = make_balls(1, 400);

    check_basins(dataset, "v4", 1, 1, 1);
}

/* In so many rows, any swell would pass for a ridge if all of them counted. */
static void test_shuttle(void)
{
    g_autoptr(AditDataset) shuttle = import_sample("shuttle.tsv");

    check_basins(shuttle, "Class", 5, 5, 0.97);
}

/* A cliff parts the first two basins, and a lower but broader hill the last two. */
static void test_ridge_is_its_higher_side(void)
{
    static const double levels[] = {1, 9, 1.1, 2, 4, 3, 1.2};
    static const int32_t expected[] = {1, 1, 0, 0, 0, 0, 0};
    const AditSom som = {{7, 1}, 7, .hits = (double[]){10, 0, 10, 0, 0, 0, 10}};
    g_autoptr(AditColumn) heights =
        adit_column_new_numeric("height", g_memdup2(levels, sizeof levels), som.units);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditTeam) team = adit_team_new(1, monitor);
    size_t count = 0;
    g_autofree int32_t *clusters = adit_som_find_clusters(&som, heights, 2, &count, team);

    for (size_t unit = 0; unit < som.units; unit++)
        g_assert_cmpint(clusters[unit], ==, expected[unit]);
}

static void test_chosen_number(void)
{
    g_autoptr(AditDataset) dataset = make_balls(7, 40);
    g_autoptr(AditReport) four = run_som(dataset, "target=v4 clusters=4");
    g_autoptr(AditReport) many = run_som(dataset, "target=v4 clusters=500");
    const AditTable *sizes = get_table(four, "clusters");

    g_assert_cmpuint(adit_table_get_rows(sizes), ==, 4);
    for (size_t cluster = 0; cluster < 4; cluster++) {
        g_assert_cmpfloat(fmod(get_cell(sizes, "rows", cluster), 40), ==, 0);
        g_assert_cmpfloat(get_cell(sizes, "rows", cluster), <=,
                          get_cell(sizes, "rows", MAX(cluster, 1) - 1));
    }
    g_assert_true(has_warning(many->warnings, "fewer clusters than the 500"));
}

int main(int argc, char **argv)
{
    /* Tetra's groups nearly touch. A flat sheet cannot pass through two linked rings without
     * tearing one. */
    static const Published hepta = {"fcps_hepta.tsv", 7, 7, 1},
                           tetra = {"fcps_tetra.tsv", 4, 4, 0.99},
                           chainlink = {"fcps_chainlink.tsv", 2, 3, 1};

    start_tests(&argc, &argv);
    g_test_add_data_func("/clusters/hepta", &hepta, test_published);
    g_test_add_data_func("/clusters/tetra", &tetra, test_published);
    g_test_add_data_func("/clusters/chainlink", &chainlink, test_published);
    g_test_add_func("/clusters/seven-balls", test_seven_balls);
    g_test_add_func("/clusters/one-ball", test_one_ball_is_one_cluster);
    g_test_add_func("/clusters/shuttle", test_shuttle);
    g_test_add_func("/clusters/ridge", test_ridge_is_its_higher_side);
    g_test_add_func("/clusters/chosen-number", test_chosen_number);
    return g_test_run();
}
