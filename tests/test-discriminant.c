/* Discriminant analysis against its formulas, and under changes that must not matter. */
#include "kernels/cpu/kernels.h"
#include "tests/reference-discriminant.h"

static const char *const methods[] = {"lda", "qda"};
static const char *const strategies[] = {"balanced", "parsimonious", "single"};

static AditDataset *classify(const Matrix *rows, size_t classes)
{
    g_autoptr(AditDataset) plain = dataset_from_matrix(rows);

    return dataset_add_classes(plain, "class", classes);
}

/* Classes that overlap, so that the posteriors say something. */
static Matrix make_overlapping(size_t rows, size_t columns, size_t classes)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    Matrix matrix = matrix_new(rows, columns);

    for (size_t row = 0; row < rows; row++) {
        const double shared = draw_normal(random);
        for (size_t j = 0; j < columns; j++)
            matrix_row(&matrix, row)[j] =
                (double)j + sin((double)((row % classes) * (j + 1))) / sqrt((double)columns) +
                shared * cos((double)j) + draw_normal(random);
    }
    return matrix;
}

static void check_against_reference(size_t count, size_t columns, size_t classes, double shrinkage,
                                    gboolean leaves_out)
{
    g_auto(Matrix) rows = make_overlapping(count, columns, classes);
    g_autoptr(AditDataset) dataset = classify(&rows, classes);
    g_autofree double *expected = g_new(double, classes);

    for (int is_quadratic = 0; is_quadratic < 2; is_quadratic++) {
        g_autoptr(AditReport) report =
            run_method(methods[is_quadratic], dataset, "target=class shrinkage=%g evaluation=%s",
                       shrinkage, leaves_out ? "leave-one-out" : "resubstitution");
        g_autoptr(AditTable) outputs = adit_report_dup_rows(report);

        for (size_t row = count % 5; row < count; row += count / 3) {
            reference_posteriors(&rows, classes, is_quadratic, shrinkage, row, leaves_out,
                                 expected);
            for (size_t group = 0; group < classes; group++) {
                g_autofree char *name =
                    g_strdup_printf("%sp_c%zu", leaves_out ? "test_" : "", group + 1);
                g_assert_cmpfloat_with_epsilon(get_cell(outputs, name, row), expected[group],
                                               1e-9 * expected[group] + 1e-13);
            }
        }
    }
}

static void test_every_kernel_on_awkward_sizes(void)
{
    for (size_t i = 0; adit_kernels_get_variant(i); i++) {
        g_setenv("ADIT_KERNELS", adit_kernels_get_variant(i)->name, TRUE);
        for (const size_t *columns = (const size_t[]){1, 2, 7, 8, 9, 21, 25, 31, 59, 0}; *columns;
             columns++)
            check_against_reference(129 + 5 * *columns, *columns, 3, 0, FALSE);
        check_against_reference(9001, 3, 7, 0, FALSE);
    }
    g_unsetenv("ADIT_KERNELS");
}

static void test_shrinkage(void)
{
    check_against_reference(100, 10, 3, 0.3, FALSE);
    check_against_reference(30, 25, 3, 0.3, FALSE);
    check_against_reference(120, 101, 2, 0.3, FALSE);
    check_against_reference(17, 60, 3, 0.4, FALSE);
    check_against_reference(17, 60, 2, 1, FALSE);
}

/* With more rows than variables, and with fewer. */
static void test_determinant_follows_the_unit(void)
{
    for (size_t count = 17; count <= 170; count *= 10) {
        g_auto(Matrix) rows = make_rows(count, 40, 1);
        g_autoptr(AditDataset) plain = classify(&rows, 3);
        g_autoptr(AditDataset) tenfold = dataset_change_unit(plain, "v2", 10, 0);
        g_autoptr(AditReport) before = run_method("lda", plain, "target=class shrinkage=0.4");
        g_autoptr(AditReport) after = run_method("lda", tenfold, "target=class shrinkage=0.4");

        g_assert_cmpfloat_with_epsilon(get_summary(after, "log_determinant") -
                                           get_summary(before, "log_determinant"),
                                       2 * log(10), 1e-9);
    }
}

static void test_leave_one_out(void)
{
    check_against_reference(200, 6, 4, 0, TRUE);
    check_against_reference(23, 5, 3, 0, TRUE);
    check_against_reference(17, 40, 3, 0.5, TRUE);
}

static void test_strategies_agree(void)
{
    g_auto(Matrix) rows = make_rows(30000, 11, 1);
    g_autoptr(AditDataset) near = classify(&rows, 3);
    g_autoptr(AditDataset) dataset = dataset_change_unit(near, "v2", 1, 1e8);

    for (size_t m = 0; m < G_N_ELEMENTS(methods); m++) {
        g_autoptr(AditReport) first = run_method(methods[m], dataset, "target=class");

        for (size_t s = 0; s < G_N_ELEMENTS(strategies); s++) {
            g_autoptr(AditReport) one = run_method(
                methods[m], dataset, "target=class strategy=%s threads=1", strategies[s]);
            g_autoptr(AditReport) dealt = try_job(dataset, one->job, 3, NULL);
            g_autoptr(AditTable) outputs = adit_report_dup_rows(one);

            g_assert_cmpuint(one->working_bytes, >, sizeof(double) * 11 * 11);
            g_assert_cmpuint(one->working_bytes, <, sizeof(double) * rows.rows);
            for (guint t = 0; t < first->tables->len; t++) {
                const AditReportTable *entry = &g_array_index(first->tables, AditReportTable, t);
                assert_same_table(get_table(one, entry->id), entry->table, 1e-10);
                assert_same_table(get_table(dealt, entry->id), entry->table, 1e-10);
            }
            for (const int *threads = (const int[]){2, 3, 7, 0}; *threads; threads++) {
                g_autoptr(AditReport) many =
                    run_method(methods[m], dataset, "target=class strategy=%s threads=%d",
                               strategies[s], *threads);
                g_autoptr(AditTable) same = adit_report_dup_rows(many);
                assert_same_table(same, outputs, 0);
                assert_same_table(get_table(many, "within_products"),
                                  get_table(one, "within_products"), 0);
            }
        }
    }
}

static double apply_by_hand(const AditTable *functions, const char *group, const AditTable *data,
                            size_t row)
{
    const size_t last = adit_table_get_rows(functions) - 1;
    double sum = get_cell(functions, group, last);

    for (size_t j = 0; j < last; j++)
        sum +=
            get_cell(functions, group, j) * get_cell(data, get_text(functions, "variable", j), row);
    return sum;
}

static void test_tables_apply_by_hand(void)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");

    for (const char *const *settings =
             (const char *[]){"priors=c1=0.01,c2=0.98,c3=0.01 selection=stepwise", "shrinkage=0.9",
                              NULL};
         *settings; settings++) {
        g_autoptr(AditReport) report = run_method("lda", wine, "target=class %s", *settings);
        g_autoptr(AditTable) outputs = adit_report_dup_rows(report);
        const AditTable *functions = g_array_index(report->tables, AditReportTable, 0).table;

        for (size_t row = 0; row < adit_table_get_rows(wine->table); row++) {
            const double best =
                apply_by_hand(functions, get_text(outputs, "predicted", row), wine->table, row);
            for (const char *const *group = (const char *[]){"c1", "c2", "c3", NULL}; *group;
                 group++)
                g_assert_cmpfloat(apply_by_hand(functions, *group, wine->table, row), <=, best);
            g_assert_cmpfloat_with_epsilon(
                apply_by_hand(functions, "c1", wine->table, row) -
                    apply_by_hand(functions, "c2", wine->table, row),
                log(get_cell(outputs, "p_c1", row) / get_cell(outputs, "p_c2", row)), 1e-9);
            g_assert_cmpfloat_with_epsilon(
                apply_by_hand(get_table(report, "canonical_raw"), "axis_2", wine->table, row),
                get_cell(outputs, "axis_2", row), 1e-10);
        }
    }
}

/* The covariance of two columns over all rows, or within iris's three blocks of 50. */
static double covary(const AditTable *one, const char *x, const AditTable *other, const char *y,
                     size_t block)
{
    double sum = 0;

    for (size_t row = 0; row < 150; row++) {
        for (size_t peer = row / block * block; peer < row; peer++)
            sum += (get_cell(one, x, row) - get_cell(one, x, peer)) *
                   (get_cell(other, y, row) - get_cell(other, y, peer));
    }
    return sum / (double)block / (150 - 150.0 / (double)block);
}

static void test_canonical_tables_mean_what_they_say(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) report = run_method("lda", iris, "target=Species box-test=yes");
    g_autoptr(AditTable) scores = adit_report_dup_rows(report);
    const AditTable *data = iris->table;
    const char *x = "Sepal.Width";

    for (size_t block = 50; block <= 150; block += 100) {
        const double spread = sqrt(covary(data, x, data, x, block));
        g_assert_cmpfloat_with_epsilon(
            get_cell(get_table(report,
                               block == 50 ? "canonical_within_structure" : "canonical_structure"),
                     "axis_2", 1),
            covary(data, x, scores, "axis_2", block) / spread /
                sqrt(covary(scores, "axis_2", scores, "axis_2", block)),
            1e-12);
        g_assert_cmpfloat_with_epsilon(
            get_cell(get_table(report, block == 50 ? "canonical_standardised"
                                                   : "canonical_total_standardised"),
                     "axis_2", 1),
            get_cell(get_table(report, "canonical_raw"), "axis_2", 1) * spread, 1e-12);
        g_assert_cmpfloat_with_epsilon(covary(scores, "axis_1", scores, "axis_2", block), 0, 1e-12);
    }
    g_assert_cmpfloat_with_epsilon(covary(scores, "axis_1", scores, "axis_1", 50), 1, 1e-12);
    g_assert_cmpfloat_with_epsilon(
        get_cell(get_table(report, "canonical"), "correlation", 0),
        sqrt(1 - 147.0 / 149 / covary(scores, "axis_1", scores, "axis_1", 150)), 1e-12);

    g_autoptr(AditReport) quadratic = run_method("qda", iris, "target=Species");
    double box = 147 * get_summary(report, "log_determinant");
    for (size_t group = 0; group < 3; group++)
        box -= 49 * get_cell(get_table(quadratic, "classes"), "log_determinant", group);
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "tests"), "statistic", 2), box, 1e-9);
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "tests"), "value", 2),
                                   box * (1 - (3 / 49.0 - 1 / 147.0) * 43 / 60), 1e-9);
}

static void test_origin_and_unit_do_not_matter(void)
{
    static const struct {
        double factor;
        double shift;
        double tolerance;
    } changes[] = {{1, 1e8, 1e-6}, {1e-9, 0, 1e-11}, {1e100, 0, 1e-11}, {1e-100, 0, 1e-11}};
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    for (size_t i = 0; i < 4 * G_N_ELEMENTS(changes); i++) {
        g_autoptr(AditDataset) changed =
            dataset_change_unit(iris, "Petal.Length", changes[i / 4].factor, changes[i / 4].shift);
        const char *settings =
            i & 2 ? "target=Species shrinkage=0.2" : "target=Species selection=stepwise";
        g_autoptr(AditReport) before = run_method(methods[i % 2], iris, "%s", settings);
        g_autoptr(AditReport) after = run_method(methods[i % 2], changed, "%s", settings);
        g_autoptr(AditTable) expected = adit_report_dup_rows(before);
        g_autoptr(AditTable) actual = adit_report_dup_rows(after);

        assert_same_table(actual, expected, changes[i / 4].tolerance);
        g_assert_cmpfloat_with_epsilon(get_summary(after, "wilks_lambda"),
                                       get_summary(before, "wilks_lambda"),
                                       changes[i / 4].tolerance / 100);
        for (size_t j = 0; i == 0 && j < 4; j++)
            g_assert_cmpfloat_with_epsilon(
                get_cell(get_table(after, "functions"), "setosa", j) -
                    get_cell(get_table(after, "functions"), "virginica", j),
                get_cell(get_table(before, "functions"), "setosa", j) -
                    get_cell(get_table(before, "functions"), "virginica", j),
                1e-5);
    }
}

static void test_constant_and_dependent_variables(void)
{
    g_auto(Matrix) rows = make_overlapping(90, 70, 3);

    for (size_t row = 0; row < rows.rows; row++) {
        double *values = matrix_row(&rows, row);
        values[1] = 100 + (double)(row % 7) * 3e-14;
        values[7] = values[6] + (double)(row % 3);
        values[3] = 1e6 * values[0] - 3e6 * values[2];
        values[4] = (double)(row % 3);
        values[60] = values[5] + values[59];
    }

    g_autoptr(AditDataset) dataset = classify(&rows, 3);
    g_autoptr(AditReport) all = run_method("lda", dataset, "target=class");
    g_autoptr(AditReport) stepped =
        run_method("lda", dataset, "target=class inputs=v7,v8 selection=forward");
    g_autoptr(AditReport) sound = run_method("lda", dataset, "target=class ignore=v2,v4,v5,v8,v61");

    g_assert_true(has_warning(all->warnings, "“v2” is constant"));
    g_assert_true(has_warning(all->warnings, "“v4”, “v61” are linearly dependent"));
    g_assert_true(has_warning(all->warnings, "“v8” is dropped, because with others"));
    g_assert_true(has_warning(stepped->warnings, "“v7” is dropped, because with others"));
    g_assert_true(has_warning(all->warnings, "“v5” has no spread within the classes"));
    g_assert_cmpfloat(get_cell(get_table(all, "tests"), "df1", 0), ==, 2 * 65);
    for (const char *const *id = (const char *[]){"functions", "variables", "tests", NULL}; *id;
         id++)
        assert_same_table(get_table(all, *id), get_table(sound, *id), 1e-9);
}

/* v1 is the best alone, but is only a noisy copy of v2 + v3. */
static void test_stepwise_removes_what_no_longer_helps(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_auto(Matrix) rows = matrix_new(600, 700);

    for (size_t row = 0; row < rows.rows; row++) {
        double *values = matrix_row(&rows, row);
        for (size_t j = 0; j < rows.columns; j++)
            values[j] = draw_normal(random) + (j == 1 || j == 2 ? 2 * (double)(row % 2) : 0);
        values[0] += values[1] + values[2];
    }

    g_autoptr(AditDataset) dataset = classify(&rows, 2);
    g_autoptr(AditReport) report =
        run_method("lda", dataset, "target=class selection=stepwise enter=1e-5 stay=1e-5");
    g_autoptr(AditReport) chosen = run_method("lda", dataset, "target=class inputs=v2,v3");
    const AditTable *steps = get_table(report, "steps");
    const size_t removal = find_row(steps, "action", "removed");

    g_assert_cmpstr(get_text(steps, "variable", 0), ==, "v1");
    g_assert_cmpstr(get_text(steps, "variable", removal), ==, "v1");
    g_assert_cmpfloat_with_epsilon(get_cell(steps, "wilks_lambda", removal),
                                   get_summary(chosen, "wilks_lambda"), 1e-12);
    g_assert_cmpfloat_with_epsilon(get_cell(steps, "average_squared_correlation", removal),
                                   1 - get_summary(chosen, "wilks_lambda"), 1e-12);
    assert_same_table(get_table(report, "functions"), get_table(chosen, "functions"), 1e-12);

    const size_t refusal = find_row(steps, "action", "refused");
    g_autoptr(AditReport) wider = run_method("lda", dataset, "target=class inputs=v2,v3,%s",
                                             get_text(steps, "variable", refusal));
    g_assert_cmpfloat_with_epsilon(get_cell(steps, "wilks_lambda", refusal),
                                   get_summary(wider, "wilks_lambda"), 1e-12);
    assert_refused("lda", dataset, "target=class",
                   "at most 598 variables, and there are 700. Use shrinkage");
    assert_refused("lda", dataset, "target=class selection=backward shrinkage=0.5",
                   "backward selection starts from all 700");
}

/* With variables enough for several stripes. */
static void test_backward_selection_follows_lambda(void)
{
    g_auto(Matrix) rows = make_overlapping(400, 140, 3);
    g_autoptr(AditDataset) dataset = classify(&rows, 3);
    g_autoptr(AditReport) report =
        run_method("lda", dataset, "target=class selection=backward stay=0.5 threads=3");
    const AditTable *steps = get_table(report, "steps");

    g_assert_cmpfloat_with_epsilon(
        get_cell(steps, "wilks_lambda", find_row(steps, "action", "kept") - 1),
        get_summary(report, "wilks_lambda"), 1e-10);
}

/* The sums of squares are 4.8 between the classes, and 4 within them on 3 degrees of freedom. */
static void test_f_of_a_variable(void)
{
    g_autoptr(AditDataset) dataset = import_text("x\tk\n0\ta\n2\ta\n2\tb\n3\tb\n4\tb\n", NULL);
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=k");

    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "variables"), "f", 0), 3.6, 1e-12);
}

static void test_equal_priors(void)
{
    g_autoptr(AditDataset) dataset = import_text("x\tk\n0\ta\n2\ta\n2\tb\n3\tb\n4\tb\n", NULL);

    /* The second row lies halfway between the means. */
    for (int is_equal = 0; is_equal < 2; is_equal++) {
        g_autoptr(AditReport) report =
            run_method("lda", dataset, "target=k priors=%s", is_equal ? "equal" : "proportional");
        g_autoptr(AditTable) outputs = adit_report_dup_rows(report);

        g_assert_cmpfloat_with_epsilon(get_cell(outputs, "p_a", 1), is_equal ? 0.5 : 0.4, 1e-14);
    }
}

static const GArray *find_series(const AditReport *report, AditSeriesStyle style, size_t group)
{
    const GArray *all = get_figure(report, "canonical")->chart.series;

    for (guint i = 0; i < all->len; i++) {
        const AditSeries *series = &g_array_index(all, AditSeries, i);
        if (series->style == style && series->group == group)
            return series->points;
    }
    g_assert_not_reached();
}

/* The sums of xx, xy and yy about the mean. */
static void sum_products(const GArray *points, double sums[3])
{
    AditPoint mean = {0};

    for (guint i = 0; i < points->len; i++) {
        mean.x += g_array_index(points, AditPoint, i).x / points->len;
        mean.y += g_array_index(points, AditPoint, i).y / points->len;
    }
    for (guint i = 0; i < points->len; i++) {
        const AditPoint *point = &g_array_index(points, AditPoint, i);
        sums[0] += (point->x - mean.x) * (point->x - mean.x);
        sums[1] += (point->x - mean.x) * (point->y - mean.y);
        sums[2] += (point->y - mean.y) * (point->y - mean.y);
    }
}

static void test_plots_follow_the_rows(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) plane = run_method("lda", iris, "target=Species");
    g_autoptr(AditReport) line = run_method("lda", iris, "target=Species inputs=Petal.Width");

    for (size_t group = 0; group < 3; group++) {
        const GArray *ellipse = find_series(plane, ADIT_SERIES_OUTLINE, group);
        const GArray *bars = find_series(line, ADIT_SERIES_BARS, group);
        double of_ellipse[3] = {0};
        double of_dots[3] = {0};
        double percent = 0;

        /* Points around an ellipse of radius r have r²/2 times its covariance. */
        sum_products(ellipse, of_ellipse);
        sum_products(find_series(plane, ADIT_SERIES_DOTS, group), of_dots);
        for (size_t i = 0; i < 3; i++)
            g_assert_cmpfloat_with_epsilon(of_ellipse[i] / ellipse->len,
                                           -log(0.05) * of_dots[i] / 49, 1e-10);
        for (guint i = 0; i < bars->len; i++)
            percent += g_array_index(bars, AditPoint, i).y;
        g_assert_cmpfloat_with_epsilon(percent, 100, 1e-10);
    }
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/discriminant/every-kernel", test_every_kernel_on_awkward_sizes);
    g_test_add_func("/discriminant/shrinkage", test_shrinkage);
    g_test_add_func("/discriminant/leave-one-out", test_leave_one_out);
    g_test_add_func("/discriminant/strategies-agree", test_strategies_agree);
    g_test_add_func("/discriminant/tables-apply-by-hand", test_tables_apply_by_hand);
    g_test_add_func("/discriminant/canonical-tables", test_canonical_tables_mean_what_they_say);
    g_test_add_func("/discriminant/origin-and-unit", test_origin_and_unit_do_not_matter);
    g_test_add_func("/discriminant/constant-and-dependent", test_constant_and_dependent_variables);
    g_test_add_func("/discriminant/stepwise-removes", test_stepwise_removes_what_no_longer_helps);
    g_test_add_func("/discriminant/backward-selection", test_backward_selection_follows_lambda);
    g_test_add_func("/discriminant/equal-priors", test_equal_priors);
    g_test_add_func("/discriminant/plots", test_plots_follow_the_rows);
    g_test_add_func("/discriminant/determinant", test_determinant_follows_the_unit);
    g_test_add_func("/discriminant/f-of-a-variable", test_f_of_a_variable);
    return g_test_run();
}
