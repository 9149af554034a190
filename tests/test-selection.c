/* Sets of rows, the steps and the explanation that take them, and the rows behind each view. */
#include "engine/data/fingerprint.h"
#include "engine/prepare/numbered.h"
#include "engine/prepare/prepare.h"
#include "tests/command.h"
#include "ui/figures/marks.h"

static const AditSheet sheet = {800, 600};

static void assert_rows(const AditRowSet *set, const char *expected)
{
    g_autofree char *text = adit_row_set_print(set);

    g_assert_cmpstr(text, ==, expected);
}

static void test_ranges_are_read_or_refused(void)
{
    g_autoptr(AditRowSet) set = adit_row_set_parse("9, 1-3 2-4,10", 10, NULL);

    assert_rows(set, "1-4 9-10");
    g_assert_cmpuint(set->count, ==, 6);
    for (const char **wrong = (const char *[]){"0", "11", "3-2", "1-", "-1", "1.5", "1e1", "2x",
                                               "1-99999999999999999999999", NULL};
         *wrong; wrong++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(adit_row_set_parse(*wrong, 10, &error));
        assert_contains(error->message, "between 1 and 10");
    }
}

static void test_fingerprint_follows_cells_and_names(void)
{
    g_autoptr(AditDataset) table = import_text("a\tk\n1\tx\nNA\ty\n", NULL);
    g_autoptr(AditDataset) respelled = import_text("a,k\r\n1.0,x\r\n,y\r\n", NULL);
    g_autoptr(AditDataset) renamed = import_text("b\tk\n1\tx\nNA\ty\n", NULL);
    g_autoptr(AditDataset) sorted = import_text("a\tk\nNA\ty\n1\tx\n", NULL);
    const char *print = adit_dataset_get_fingerprint(table);

    g_assert_cmpstr(adit_dataset_get_fingerprint(respelled), ==, print);
    g_assert_cmpstr(adit_dataset_get_fingerprint(renamed), !=, print);
    g_assert_cmpint(memcmp(adit_dataset_get_fingerprint(renamed), print, ADIT_CELL_PRINT_LENGTH),
                    ==, 0);
    g_assert_cmpint(memcmp(adit_dataset_get_fingerprint(sorted), print, ADIT_CELL_PRINT_LENGTH), !=,
                    0);
}

static void test_steps_go_by_the_rows_as_read(void)
{
    g_autofree char *path = write_file("t.tsv", "x\n10\n20\n30\n40\n50\n", -1);
    g_auto(Outcome) outcome = run_cli(
        "prepare t.tsv --where x>10 --new-column k --values a=b=1-2,c\\,d=4 --keep-rows 1-4");
    g_auto(Outcome) clash = run_cli("prepare t.tsv --new-column x --values a=1");

    g_assert_nonnull(path);
    g_assert_cmpstr(outcome.output, ==, "x\tk\n20\ta=b\n30\tNA\n40\tc,d\n");
    assert_contains(clash.errors, "already has a column");
}

static void test_steps_refuse_another_table(void)
{
    g_autoptr(AditDataset) table = import_text("x\n1\n2\n3\n", NULL);
    g_autoptr(AditDataset) sorted = import_text("x\n3\n2\n1\n", NULL);
    g_autoptr(AditRowSet) first = adit_row_set_parse("1", 3, NULL);
    g_autoptr(GPtrArray) steps = adit_jobs_new();
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;

    g_ptr_array_add(steps, adit_keep_rows_step_new(table, first));
    g_autoptr(AditDataset) kept = adit_prepare(table, steps, 1, monitor, NULL, NULL);
    g_assert_cmpuint(adit_table_get_rows(kept->table), ==, 1);
    g_assert_null(adit_prepare(sorted, steps, 1, monitor, NULL, &error));
    assert_contains(error->message, "has changed since these rows were chosen");
}

/* From Fisher's means and deviations of the petal length: 1.462 ± 0.1737 and 4.906 ± 0.8256. */
static void test_effect_sizes(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditDataset) tiny = dataset_change_unit(iris, "Petal.Length", 1e-200, 0);
    g_autoptr(AditDataset) shifted = dataset_change_unit(iris, "Petal.Length", 10, 1e12);
    const AditDataset *datasets[] = {iris, tiny, shifted};
    const double pooled = sqrt((49 * 0.1737 * 0.1737 + 99 * 0.8256 * 0.8256) / 148);

    for (size_t i = 0; i < G_N_ELEMENTS(datasets); i++) {
        g_autoptr(AditReport) report = run_method("explain", datasets[i], "selected=1-50");
        const AditTable *table = get_table(report, "variables");
        const size_t species = find_row(table, "variable", "Species");

        g_assert_cmpstr(get_text(table, "variable", 0), ==, "Petal.Length");
        g_assert_cmpfloat_with_epsilon(get_cell(table, "effect", 0), (1.462 - 4.906) / pooled,
                                       1e-3);
        g_assert_cmpstr(get_text(table, "category", species), ==, "setosa");
        g_assert_cmpfloat_with_epsilon(get_cell(table, "effect", species), G_PI, 1e-12);
    }
    assert_refused("explain", iris, "selected=1-150", "but not all");
}

static AditRowSet *find_line(const AditLink *link, const char *id, uint32_t line, size_t column)
{
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof line);

    return adit_link_find_cells(link, id, g_array_append_val(lines, line), column, column);
}

/* Fisher's three misplaced flowers are the 71st, the 84th and the 134th. */
static void test_cells_of_a_confusion_matrix(void)
{
    static const char *const schemes[] = {"evaluation=holdout", "evaluation=folds"};
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) plain = run_method("lda", iris, "target=Species");
    g_autoptr(AditRowSet) wrong = find_line(&(AditLink){plain, NULL, 150}, "confusion", 1, 3);
    g_autoptr(AditRowSet) all = find_line(&(AditLink){plain, NULL, 150}, "confusion", 2, 0);

    assert_rows(wrong, "71 84");
    assert_rows(all, "101-150");
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(schemes); i++) {
        const char *id = i % 2 ? "test_confusion" : "confusion";
        g_autoptr(AditReport) report =
            run_method("lda", iris, "target=Species inputs=Sepal.Width %s", schemes[i / 2]);

        for (uint32_t cell = 0; cell < 9; cell++) {
            g_autoptr(AditRowSet) rows =
                find_line(&(AditLink){report, NULL, 150}, id, cell / 3, 1 + cell % 3);
            g_assert_cmpfloat(
                (double)rows->count, ==,
                adit_column_get_number(adit_table_get_column(get_table(report, id), 1 + cell % 3),
                                       cell / 3));
        }
    }
}

static void test_lines_of_clusters_and_biclusters(void)
{
    static const char *const cases[][5] = {
        {"kmeans", "pima.tsv", "clusters=3", "clusters", "size"},
        {"som", "pima.tsv", "clusters=3", "clusters", "rows"},
        {"som", "iris.tsv", "width=2 height=2", "codebook", "hits"},
        {"bicluster", "planted-synthetic.tsv", "", "biclusters", "subjects"},
        {"bicluster", "wine.tsv", "genes-in-rows=yes", "biclusters", "genes"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(AditDataset) dataset = import_sample(cases[i][1]);
        g_autoptr(AditReport) report = run_method(cases[i][0], dataset, "%s", cases[i][2]);
        const AditLink link = {report, NULL, adit_table_get_rows(dataset->table)};
        const AditTable *table = get_table(report, cases[i][3]);
        g_autoptr(AditColumn) groups = adit_link_dup_grouping(&link, "group");
        g_autoptr(AditRowSet) any = adit_row_set_new(link.rows);

        for (uint32_t line = 0; line < adit_table_get_rows(table); line++) {
            g_autoptr(AditRowSet) rows = find_line(&link, cases[i][3], line, 1);
            g_assert_cmpfloat((double)rows->count, ==, get_cell(table, cases[i][4], line));
            adit_row_set_add_all(any, rows, NULL);
        }
        for (size_t row = 0; row < link.rows; row++)
            g_assert_cmpint(adit_column_is_missing(groups, row), ==,
                            !adit_row_set_has(any, row + 1));
    }
}

/* Around the left of the first frame, up to a share of its width. */
static AditRowSet *lasso(const AditFigure *figure, const AditLink *link, double share)
{
    g_autoptr(GArray) frames = adit_figure_list_frames(figure, &sheet);
    g_autoptr(GArray) outline = g_array_new(FALSE, FALSE, sizeof(AditPoint));
    const AditBox box = g_array_index(frames, AditBox, 0);

    for (int corner = 0; corner < 4; corner++)
        adit_points_add(outline, box.x + (corner == 1 || corner == 2 ? share * box.width : 0),
                        box.y + (corner >= 2 ? box.height : 0), 0);
    return adit_marks_find(figure, &sheet, link, outline);
}

static void test_lasso_on_a_map(void)
{
    g_autoptr(AditDataset) pima = import_sample("pima.tsv");
    g_autoptr(AditReport) report = run_som(pima, "width=8 height=6");
    g_autoptr(AditTable) outputs = adit_report_dup_rows(report);
    const AditLink link = {report, NULL, 768};
    g_autoptr(AditRowSet) left = lasso(get_figure(report, "umatrix"), &link, 0.5);
    g_autofree double *shares = adit_link_share_units(&link, left, 48);
    size_t count = 0;

    for (size_t i = 0; i < adit_table_get_rows(outputs); i++) {
        const gboolean is_left = get_cell(outputs, "unit_x", i) <= 4;
        g_assert_cmpint(adit_row_set_has(left, (size_t)get_cell(outputs, "row", i)), ==, is_left);
        g_assert_cmpfloat(shares[(size_t)get_cell(outputs, "unit", i) - 1], ==, is_left);
        count += (size_t)is_left;
    }
    g_assert_cmpuint(left->count, ==, count);
}

static void test_brush_takes_rows_that_are_not_drawn(void)
{
    g_autoptr(AditDataset) blobs = generate("kind=blobs rows=40000 columns=2");
    g_autoptr(AditReport) report = run_method("plot", blobs, "x=v1 y=v2");
    const AditFigure *figure = get_figure(report, "scatter");
    const AditChartAxis *axis = &figure->chart.x;
    g_autoptr(AditRowSet) left = lasso(figure, &(AditLink){report, blobs, 40000}, 0.5);

    g_assert_cmpuint(left->count, >, 10000);
    for (size_t row = 0; row < 40000; row++)
        g_assert_cmpint(adit_row_set_has(left, row + 1), ==,
                        get_cell(blobs->table, "v1", row) < (axis->low + axis->high) / 2);
}

static void test_click_on_a_bin(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) report = run_method("plot", iris, "x=Sepal.Length");
    const AditFigure *figure = get_figure(report, "histogram");
    const GArray *bins = g_array_index(figure->chart.series, AditSeries, 0).points;

    for (guint bin = 0; bin < bins->len; bin++) {
        const AditBox top = adit_figure_locate(figure, &sheet, (AditPick){0, bin});
        g_autoptr(GArray) click = g_array_new(FALSE, FALSE, sizeof(AditPoint));

        adit_points_add(click, top.x + top.width / 2, 300, 0);
        g_autoptr(AditRowSet) rows =
            adit_marks_find(figure, &sheet, &(AditLink){report, iris, 150}, click);
        g_assert_cmpfloat((double)rows->count, ==, g_array_index(bins, AditPoint, bin).y);
    }
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/selection/ranges", test_ranges_are_read_or_refused);
    g_test_add_func("/selection/fingerprint", test_fingerprint_follows_cells_and_names);
    g_test_add_func("/selection/steps-go-by-the-rows-as-read", test_steps_go_by_the_rows_as_read);
    g_test_add_func("/selection/steps-refuse-another-table", test_steps_refuse_another_table);
    g_test_add_func("/selection/effect-sizes", test_effect_sizes);
    g_test_add_func("/selection/confusion-matrix", test_cells_of_a_confusion_matrix);
    g_test_add_func("/selection/clusters-and-biclusters", test_lines_of_clusters_and_biclusters);
    g_test_add_func("/selection/lasso-on-a-map", test_lasso_on_a_map);
    g_test_add_func("/selection/brush", test_brush_takes_rows_that_are_not_drawn);
    g_test_add_func("/selection/bin", test_click_on_a_bin);
    return g_test_run();
}
