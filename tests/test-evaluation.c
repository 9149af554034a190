/* Test parts, error rates, costs and ROC curves. */
#include "engine/report/views.h"
#include "tests/support.h"

/* The rows whose cell in a column of `outputs` is, or is not, this text. */
static AditDataset *take_rows(const AditDataset *dataset, const AditTable *outputs,
                              const char *column, const char *cell, gboolean is_wanted)
{
    g_autofree char *tsv = adit_table_to_tsv(dataset->table);
    g_auto(GStrv) lines = g_strsplit(tsv, "\n", -1);
    g_autoptr(GString) kept = g_string_new(lines[0]);

    for (size_t row = 0; row < adit_table_get_rows(outputs); row++) {
        const char *text =
            adit_column_format(adit_table_find(outputs, column, NULL), row, 0, ADIT_TEXT);
        if (g_str_equal(text, cell) == is_wanted)
            g_string_append_printf(kept, "\n%s", lines[row + 1]);
    }
    return import_text(kept->str, NULL);
}

static void test_hold_out_is_stratified_and_unseen(void)
{
    g_autoptr(AditDataset) dataset = generate("kind=unbalanced rows=1000 shares=90,9,1");
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=class evaluation=holdout");
    g_autoptr(AditTable) outputs = adit_report_dup_rows(report);
    g_autoptr(AditDataset) training = take_rows(dataset, outputs, "part", "training", TRUE);
    g_autoptr(AditDataset) tested = take_rows(dataset, outputs, "part", "test", TRUE);
    g_autoptr(AditReport) by_file =
        run_method("lda", training, "target=class evaluation=test test=%s",
                   g_file_peek_path(tested->origin->file));

    for (size_t group = 0; group < 3; group++)
        g_assert_cmpfloat(get_cell(get_table(report, "test_per_class"), "rows", group), ==,
                          ((double[]){270, 27, 3})[group]);
    g_assert_cmpfloat(get_summary(report, "rows_used"), ==, 700);
    g_assert_cmpfloat(get_summary(report, "rows_dropped"), ==, 0);
    assert_same_table(get_table(report, "functions"), get_table(by_file, "functions"), 1e-13);
    assert_same_table(get_table(report, "test_confusion"), get_table(by_file, "test_confusion"), 0);

    g_autoptr(AditReport) reseeded =
        run_method("lda", dataset, "target=class evaluation=holdout seed=2");
    g_assert_cmpfloat(get_summary(reseeded, "wilks_lambda"), !=,
                      get_summary(report, "wilks_lambda"));
}

/* With gaps to fill, a category and variables to select, so that each could leak. */
static void test_a_fold_is_a_run_on_the_others(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("a\tb\tc\tcolour\tk\n");
    const char *settings = "target=k inputs=a,b,c,colour missing=mean selection=forward enter=0.4";

    for (int row = 0; row < 90; row++)
        g_string_append_printf(
            text, "%s\t%f\t%f\t%s\tk%d\n",
            row % 7 ? adit_format_number(draw_normal(random) + row % 3, 4, ADIT_TEXT) : "NA",
            draw_normal(random), draw_normal(random),
            (const char *[]){"red", "green", "blue",
                             ""}[(row % 3 + g_rand_int_range(random, 0, 2))],
            row % 3);

    g_autoptr(AditDataset) dataset = import_text(text->str, NULL);
    g_autoptr(AditReport) report =
        run_method("lda", dataset, "%s evaluation=folds folds=5", settings);
    g_autoptr(AditTable) outputs = adit_report_dup_rows(report);
    g_autoptr(AditDataset) others = take_rows(dataset, outputs, "fold", "2", FALSE);
    g_autoptr(AditReport) part = run_method("lda", others, "%s", settings);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditReport) applied = adit_apply(part, dataset, monitor, NULL);
    g_autoptr(AditTable) expected = adit_report_dup_rows(applied);

    for (size_t group = 0; group < 3; group++)
        g_assert_cmpfloat(get_cell(get_table(part, "classes"), "rows", group), ==, 24);
    for (size_t row = 0; row < 90; row++) {
        if (get_cell(outputs, "fold", row) == 2)
            g_assert_cmpfloat_with_epsilon(get_cell(outputs, "test_p_k1", row),
                                           get_cell(expected, "p_k1", row), 1e-12);
    }
}

static void test_the_seed_deals_the_folds(void)
{
    g_autoptr(AditDataset) dataset = generate("kind=blobs rows=200 classes=2");
    g_autoptr(AditReport) one = run_method("lda", dataset, "target=class evaluation=folds seed=1");
    g_autoptr(AditReport) other =
        run_method("lda", dataset, "target=class evaluation=folds seed=2");
    g_autoptr(AditTable) rows = adit_report_dup_rows(one);
    g_autoptr(AditTable) other_rows = adit_report_dup_rows(other);
    size_t alike = 0;

    for (size_t row = 0; row < 200; row++)
        alike += get_cell(rows, "fold", row) == get_cell(other_rows, "fold", row);
    g_assert_cmpuint(alike, <, 50);
}

static void test_selection_on_noise_tests_at_chance(void)
{
    g_autoptr(AditDataset) noise =
        generate("kind=blobs rows=80 columns=400 classes=2 separation=0");
    g_autoptr(AditReport) report =
        run_method("lda", noise, "target=class selection=forward enter=0.03 evaluation=folds");

    g_assert_cmpfloat(get_summary(report, "error_rate"), <, 0.1);
    g_assert_cmpfloat(get_summary(report, "test_error_rate"), >, 0.35);
}

/* Without its one row, "rare" is constant and the category "z" is unseen. */
static void test_leave_one_out_refits_where_it_must(void)
{
    g_autoptr(AditDataset) dataset =
        import_text("x\trare\tc\tk\n1\t1\tu\ta\n2\t0\tz\ta\n4\t0\tv\ta\n3\t0\tu\ta\n2\t0\tu\ta\n5\t"
                    "0\tv\tb\n7\t0\tu\tb\n9\t0\tv\tb\n3\t0\tv\tb\n",
                    NULL);
    g_autoptr(AditReport) closed =
        run_method("lda", dataset, "target=k inputs=x,rare,c evaluation=leave-one-out");
    g_autoptr(AditReport) refitted =
        run_method("lda", dataset,
                   "target=k inputs=x,rare,c evaluation=leave-one-out selection=backward stay=1");
    g_autoptr(AditTable) actual = adit_report_dup_rows(closed);
    g_autoptr(AditTable) expected = adit_report_dup_rows(refitted);

    assert_same_table(actual, expected, 1e-10);
    g_assert_cmpstr(get_text(actual, "test_predicted", 0), ==, "a");
    g_assert_null(get_text(actual, "test_predicted", 1));
    g_assert_true(has_warning(closed->warnings, "1 test row is left out"));
}

static void test_measures(void)
{
    g_autoptr(AditDataset) dataset = import_text(
        "x\tk\n1\tno\n2\tno\n3\tno\n4\tno\n6\tno\n4\tyes\n5\tyes\n7\tyes\n8\tyes\n9\tyes\n", NULL);
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=k");
    const AditTable *curve = get_table(report, "roc");

    /* Of the 25 pairs, 22 are in order and one is a tie. */
    g_assert_cmpfloat_with_epsilon(get_summary(report, "auc"), 22.5 / 25, 1e-15);
    g_assert_cmpfloat_with_epsilon(get_cell(curve, "true_positive_rate", 3), 0.6, 1e-15);
    g_assert_cmpfloat(get_cell(curve, "false_positive_rate", 3), ==, 0);
    g_assert_nonnull(get_figure(report, "roc"));

    g_autoptr(AditTable) outputs = adit_report_dup_rows(report);
    g_assert_cmpfloat_with_epsilon(get_cell(curve, "threshold", 3), get_cell(outputs, "p_yes", 7),
                                   1e-15);
    g_assert_cmpfloat(get_summary(report, "error_rate"), ==, 0.2);
    /* The ends of Wilson's interval are the rates from which 2 of 10 is 1.96 errors away. */
    for (const char *const *key = (const char *[]){"error_rate_low", "error_rate_high", NULL}; *key;
         key++) {
        const double end = get_summary(report, *key);
        g_assert_cmpfloat_with_epsilon(fabs(0.2 - end) / sqrt(end * (1 - end) / 10), 1.959964,
                                       1e-6);
    }
    g_assert_cmpfloat(get_summary(report, "error_rate_low"), <,
                      get_summary(report, "error_rate_high"));

    g_autoptr(AditReport) wary = run_method("lda", dataset, "target=k priors=no=0.2,yes=0.8");
    const AditTable *rates = get_table(wary, "per_class");
    g_assert_cmpfloat(get_cell(rates, "recall", 1), ==, 1);
    g_assert_cmpfloat(get_cell(rates, "precision", 1), ==, 5.0 / 7);
}

/* Far from the training rows, every posterior is exactly 0 or 1. */
static void test_roc_ranks_beyond_the_posteriors(void)
{
    g_autofree char *path = write_file("far.tsv", "x\tk\n9000\t+1\n9001\t+1\n9002\t2.0\n", -1);
    g_autoptr(AditDataset) dataset = import_text("x\tk\n1\t+1\n2\t+1\n7\t2.0\n9\t2.0\n", NULL);
    g_autoptr(AditReport) report =
        run_method("lda", dataset,
                   "target=k priors=+1=0.4,2.0=0.6 costs=+1:2.0=3 evaluation=test test=%s", path);

    g_assert_cmpfloat(get_summary(report, "test_auc"), ==, 1);
    g_assert_cmpfloat(get_summary(report, "test_average_cost"), ==, 2);
}

/* Long enough to be ranked in several bands, with many ties, and with rows that have no class. */
static void test_roc_of_many_rows(void)
{
    enum { VALUES = 700 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new("x\tk\n");
    double counts[VALUES][2] = {{0}};
    double passed[2] = {0};
    double pairs = 0;

    for (int row = 0; row < 10000; row++) {
        const int side = g_rand_int_range(random, 0, 3);
        const int value = g_rand_int_range(random, side == 1 ? 200 : 0, VALUES);

        g_string_append_printf(text, "%d\t%s\n", value, (const char *[]){"a", "b", "NA"}[side]);
        counts[value][side % 2] += side < 2;
    }
    for (int value = 0; value < VALUES; value++) {
        pairs += counts[value][1] * (passed[0] + counts[value][0] / 2);
        passed[0] += counts[value][0];
        passed[1] += counts[value][1];
    }

    g_autofree char *path = write_file("rows.tsv", text->str, -1);
    g_autoptr(AditDataset) dataset = import_path(path, NULL);
    g_autoptr(AditReport) report =
        run_method("lda", dataset, "target=k threads=3 evaluation=test test=%s", path);
    const AditTable *curve = get_table(report, "test_roc");
    const size_t last = adit_table_get_rows(curve) - 1;
    double area = 0;

    g_assert_cmpfloat_with_epsilon(get_summary(report, "test_auc"), pairs / passed[0] / passed[1],
                                   1e-15);
    for (size_t i = 1; i <= last; i++) {
        g_assert_cmpfloat(get_cell(curve, "threshold", i), <, get_cell(curve, "threshold", i - 1));
        area += get_cell(curve, "true_positive_rate", i) *
                (get_cell(curve, "false_positive_rate", i) -
                 get_cell(curve, "false_positive_rate", i - 1));
    }
    g_assert_cmpfloat_with_epsilon(area, get_summary(report, "test_auc"), 0.002);
    g_assert_cmpfloat(get_cell(curve, "false_positive_rate", last), ==, 1);
    g_assert_cmpfloat(get_cell(curve, "true_positive_rate", last), ==, 1);
}

static void test_a_fold_may_lack_a_class(void)
{
    g_autoptr(AditDataset) dataset =
        import_text("x\tk\n5\ta\n1\tb\n2\tb\n3\tb\n2\tb\n7\tc\n9\tc\n8\tc\n9\tc\nNA\tc\n", NULL);
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=k evaluation=folds folds=2");
    g_autoptr(AditTable) rows = adit_report_dup_rows(report);

    g_assert_cmpfloat(get_cell(rows, "test_p_a", 0), ==, 0);
    g_assert_cmpfloat_with_epsilon(get_cell(rows, "test_p_b", 0) + get_cell(rows, "test_p_c", 0), 1,
                                   1e-15);
    for (const char *const *name = (const char *[]){"p_c", "test_p_c", "axis_1", NULL}; *name;
         name++) {
        g_assert_true(isnan(get_cell(rows, *name, 9)));
        g_assert_cmpuint(adit_column_get_missing(adit_table_find(rows, *name, NULL)), ==, 1);
    }
}

/* With two classes, a cost weighs as a prior does. */
static void test_costs(void)
{
    g_autoptr(AditDataset) dataset = generate("kind=blobs rows=500 classes=2 separation=2");
    g_autofree char *path = write_file("costs.tsv", "\tc2\tc1\nc2\t0\t4\nc1\t1\t0\n", -1);
    g_autoptr(AditReport) typed = run_method("lda", dataset, "target=class costs=c2:c1=4");
    g_autoptr(AditReport) read = run_method("lda", dataset, "target=class costs-from=%s", path);
    g_autoptr(AditReport) weighed = run_method("lda", dataset, "target=class priors=c1=0.2,c2=0.8");
    const AditTable *confusion = get_table(typed, "confusion");

    assert_same_table(confusion, get_table(weighed, "confusion"), 0);
    assert_same_table(confusion, get_table(read, "confusion"), 0);
    g_assert_cmpfloat(get_cell(confusion, "c2", 0), >, 3 * get_cell(confusion, "c1", 1));
    g_assert_cmpfloat(get_summary(typed, "average_cost"), ==,
                      (get_cell(confusion, "c2", 0) + 4 * get_cell(confusion, "c1", 1)) / 500);

    g_free(write_file("costs.tsv", "\tc2\tc1\nc2\t0\t-4\nc1\t1\t0\n", -1));
    g_autofree char *settings = g_strconcat("target=class costs-from=", path, NULL);
    assert_refused("lda", dataset, settings, "for taking “c2” for “c1”");
}

static void test_odd_test_files(void)
{
    g_autofree char *path =
        write_file("test.tsv", "k\tx\n2.0\t8\n1\t1\nother\t1\n1\tNA\nNA\t3\n", -1);
    g_autofree char *settings = g_strconcat("target=k evaluation=test test=", path, NULL);
    g_autoptr(AditDataset) dataset = import_text("x\tk\n1\t1\n2\t1\n7\t2\n9\t2\n", NULL);
    g_autoptr(AditReport) report = run_method("lda", dataset, "%s", settings);
    g_autofree char *confusion = adit_table_to_tsv(get_table(report, "test_confusion"));

    g_assert_cmpstr(confusion, ==, "actual\t1\t2\n1\t1\t0\n2\t0\t1\nother\t1\t0\n");
    g_assert_true(has_warning(report->warnings, "“other” was not in the training rows"));
    g_assert_true(has_warning(report->warnings, "2 test rows are left out"));

    g_free(write_file("test.tsv", "x\n1\n", -1));
    assert_refused("lda", dataset, settings, "test.tsv has no column “k”");
    g_free(write_file("test.tsv", "k\n1\n", -1));
    assert_refused("lda", dataset, settings, "test.tsv lacks the column “x”");
    assert_refused("lda", dataset, "target=k evaluation=folds folds=5", "only 4 rows for 5 folds");
    assert_refused("lda", dataset, "target=k evaluation=holdout holdout=0.01", "no row to test");
    assert_refused("qda", dataset, "target=k evaluation=leave-one-out", "Without row 1: Class “1”");

    g_autoptr(AditDataset) large = generate("rows=2001");
    assert_refused("lda", large, "target=class evaluation=leave-one-out shrinkage=0.1",
                   "limit is 2,000");
}

static void test_a_large_plot_draws_a_sample(void)
{
    g_autoptr(AditDataset) dataset =
        generate("kind=unbalanced rows=100000 columns=3 shares=9000,999,1");
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=class");
    const AditFigure *figure = get_figure(report, "canonical");
    size_t dots[3] = {0};

    for (guint i = 0; i < figure->chart.series->len; i++) {
        const AditSeries *series = &g_array_index(figure->chart.series, AditSeries, i);
        dots[series->group] += series->style == ADIT_SERIES_DOTS ? series->points->len : 0;
    }
    g_assert_cmpfloat_with_epsilon((double)dots[0], 7200, 400);
    g_assert_cmpuint(dots[2], ==, 10);
    assert_contains(figure->subtitle, "of 100,000 rows · a sample of");

    g_autoptr(AditReport) pca = run_method("pca", dataset, "target=class");
    const AditSeries *top = &g_array_index(get_figure(pca, "scores")->chart.series, AditSeries, 2);
    g_assert_cmpuint(top->group, ==, 2);
    g_assert_cmpuint(top->points->len, ==, 10);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/evaluation/hold-out", test_hold_out_is_stratified_and_unseen);
    g_test_add_func("/evaluation/a-fold-is-a-run-on-the-others",
                    test_a_fold_is_a_run_on_the_others);
    g_test_add_func("/evaluation/the-seed-deals-the-folds", test_the_seed_deals_the_folds);
    g_test_add_func("/evaluation/selection-on-noise", test_selection_on_noise_tests_at_chance);
    g_test_add_func("/evaluation/leave-one-out-refits", test_leave_one_out_refits_where_it_must);
    g_test_add_func("/evaluation/measures", test_measures);
    g_test_add_func("/evaluation/roc-beyond-the-posteriors", test_roc_ranks_beyond_the_posteriors);
    g_test_add_func("/evaluation/roc-of-many-rows", test_roc_of_many_rows);
    g_test_add_func("/evaluation/a-fold-may-lack-a-class", test_a_fold_may_lack_a_class);
    g_test_add_func("/evaluation/costs", test_costs);
    g_test_add_func("/evaluation/odd-test-files", test_odd_test_files);
    g_test_add_func("/evaluation/large-plot", test_a_large_plot_draws_a_sample);
    return g_test_run();
}
