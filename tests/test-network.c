/* The neural network: what it learns, when it stops, its search, and what it refuses. */
#include "tests/reference-network.h"
#include "tests/worker.h"

#define run_mlp(...) run_method("mlp", __VA_ARGS__)
#define XOR "a\tb\tk\n0\t0\tno\n0\t1\tyes\n1\t0\tyes\n1\t1\tno\n"

static void test_xor(void)
{
    g_autoptr(AditDataset) dataset = import_text(XOR, NULL);
    g_autoptr(AditReport) usual = run_mlp(dataset, "target=k");
    g_autoptr(AditReport) linear = run_mlp(dataset, "target=k hidden=0");
    g_autoptr(AditJob) job = make_job("mlp", "target=k");

    g_assert_cmpfloat(get_summary(usual, "error_rate"), ==, 0);
    g_assert_true(has_warning(usual->warnings, "too short to spare rows"));
    g_assert_true(has_warning(linear->warnings, "no better than a guess"));

    adit_job_apply_preset(job, adit_job_get_method(job)->presets);
    apply_settings(job, "evaluation=resubstitution hidden=6");
    g_autoptr(AditReport) paper = try_job(dataset, job, 1, NULL);
    const AditTable *epochs = get_table(paper, "epochs");
    const size_t count = adit_table_get_rows(epochs);

    g_assert_cmpstr(paper->title, ==, "Network 2-6-1");
    g_assert_cmpfloat(get_summary(paper, "error_rate"), ==, 0);
    g_assert_cmpfloat(get_cell(epochs, "loss", count - 1), <, 0.01);
    g_assert_cmpfloat(get_cell(epochs, "loss", count - 2), >=, 0.01);
}

/* Batches that are large enough to be shared, and the same batches in any shards. */
static void test_threads_and_shards(void)
{
    g_autoptr(AditDataset) dataset = generate("kind=blobs rows=3000 columns=9");
    g_autoptr(AditJob) job =
        make_job("mlp", "target=class hidden=260,250 batch=700 epochs=2 activation=tanh threads=1");
    g_autoptr(AditReport) first = try_job(dataset, job, 1, NULL);
    g_autofree char *expected = spell_out(first);

    for (const int *threads = (const int[]){2, 3, 7, 0}; *threads; threads++) {
        adit_job_set_number(job, "threads", *threads);
        g_autoptr(AditReport) report = try_job(dataset, job, 1, NULL);
        g_autofree char *actual = spell_out(report);
        g_assert_true(g_str_equal(actual, expected));
    }

    apply_settings(job, "hidden=20 batch=2 optimizer=momentum rate=0.001");
    g_autoptr(AditReport) whole = try_job(dataset, job, 1, NULL);
    g_autoptr(AditReport) dealt = try_job(dataset, job, 3, NULL);
    apply_settings(job, "seed=2");
    g_autoptr(AditReport) other = try_job(dataset, job, 1, NULL);
    g_assert_cmpfloat(compare_weights(dealt, whole), <, 1e-5);
    g_assert_cmpfloat(compare_weights(other, whole), >, 0.1);
}

/* The input says nothing. In the file's order, each row would still give away the next one's class.
 */
static void test_rows_are_shuffled(void)
{
    g_autoptr(GString) text = g_string_new("noise\tk\n");

    for (int i = 0; i < 600; i++)
        g_string_append_printf(text, "%d\t%s\n", i * 37 % 101, i < 300 ? "no" : "yes");

    g_autoptr(AditDataset) sorted = import_text(text->str, NULL);
    g_autoptr(AditReport) report =
        run_mlp(sorted, "target=k hidden=0 batch=4 epochs=1 validation=0 optimizer=momentum");
    g_assert_cmpfloat(get_cell(get_table(report, "epochs"), "error_rate", 0), >, 0.4);
}

static void test_best_weights_are_kept(void)
{
    g_autoptr(AditDataset) pima = import_sample("pima.tsv");
    g_autoptr(AditReport) report = run_mlp(pima, "target=diabetes missing=mean");
    const AditTable *epochs = get_table(report, "epochs");
    const size_t kept = (size_t)get_summary(report, "kept_epoch");
    g_autoptr(AditReport) cut = run_mlp(pima, "target=diabetes missing=mean max-epochs=%zu", kept);
    g_autoptr(AditReport) counted = run_mlp(pima, "target=diabetes missing=mean epochs=70");

    g_assert_cmpuint(adit_table_get_rows(epochs), ==, kept + 20);
    for (size_t i = 0; i < kept + 20; i++)
        g_assert_cmpfloat(get_cell(epochs, "validation_loss", i), >=,
                          get_summary(report, "validation_loss"));
    g_assert_cmpfloat(compare_weights(cut, report), ==, 0);
    g_assert_cmpfloat(get_summary(report, "rows_validation"), ==, 77);
    g_assert_cmpfloat(get_summary(report, "weights"), ==, 9 * 128 + 129 * 128 + 129);
    g_assert_cmpfloat(get_summary(counted, "epochs"), ==, 70);
    g_assert_cmpstr(get_text(get_table(report, "importance"), "input", 0), ==, "glucose");
}

/* Fifteen validation rows, of which a hard one favours the first epoch with these seeds. */
static void test_few_validation_rows(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    for (int seed = 6; seed <= 8; seed++) {
        g_autoptr(AditReport) report = run_mlp(iris, "target=Species seed=%d", seed);

        g_assert_cmpfloat(get_summary(report, "error_rate"), <, 0.04);
        g_assert_cmpuint(report->warnings->len, ==, 0);
    }
}

/* Most outputs should be 0, and full steps from the start drive them all there for good. */
static void test_warm_up(void)
{
    g_autoptr(AditDataset) dataset =
        generate("kind=blobs rows=400 columns=8 classes=20 separation=10");
    g_autoptr(AditJob) job = make_job("mlp", "target=class epochs=1200");

    adit_job_apply_preset(job, adit_job_get_method(job)->presets);
    g_autoptr(AditReport) warmed = try_job(dataset, job, 1, NULL);
    apply_settings(job, "warm-up=0");
    g_autoptr(AditReport) cold = try_job(dataset, job, 1, NULL);

    g_assert_cmpfloat(get_summary(warmed, "test_error_rate"), <, 0.2);
    g_assert_true(has_warning(cold->warnings, "no better than a guess"));
}

/* The class follows from one category, a class has one row, and one input is constant. */
static AditDataset *make_odd_table(void)
{
    g_autoptr(GString) text = g_string_new("noise\tcolour\tsame\tk\n0\tred\t7\trare\n");

    for (int i = 0; i < 300; i++)
        g_string_append_printf(text, "%d\t%s\t7\t%s\n", i * 37 % 101,
                               (const char *[]){"red", "green", "blue"}[i % 3],
                               i % 3 == 1 ? "yes" : "no");
    return import_text(text->str, NULL);
}

static void test_odd_table(void)
{
    g_autoptr(AditDataset) dataset = make_odd_table();
    g_autoptr(AditReport) report =
        run_mlp(dataset, "target=k batch=100000 evaluation=folds folds=3");
    g_autoptr(AditReport) balanced =
        run_mlp(dataset, "target=k class-weights=balanced validation=0");
    const AditTable *importance = get_table(report, "importance");
    const AditTable *recalls = get_table(balanced, "per_class");

    g_assert_cmpfloat(get_summary(report, "test_error_rate"), <, 0.01);
    g_assert_true(has_warning(report->warnings, "“same” is constant"));
    g_assert_cmpstr(get_text(importance, "input", 0), ==, "colour");
    g_assert_cmpfloat(get_cell(importance, "error_increase", 0), >, 0.3);
    g_assert_cmpfloat(get_cell(importance, "loss_increase", find_row(importance, "input", "same")),
                      ==, 0);
    g_assert_cmpfloat(get_cell(recalls, "recall", find_row(recalls, "class", "rare")), ==, 1);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"optimizer=momentum rate=1000",
         "diverged in epoch 1: its loss grew beyond bounds. Try a lower learning rate"},
        {"optimizer=momentum rate=1e6 search=genetic max-layers=1 population=2 generations=2 "
         "decay=1",
         "Every network of the search failed"},
        {"hidden=1000000,1000000", "A network of 1,000,009,000,003 weights"},
        {"search=genetic max-units=1000000", "A search among networks of up to"},
        {"hidden=8,0", "a whole number of units"},
        {"hidden=2.5", "a whole number of units"},
        {"search=growing validation=0", "Give those a share above 0"},
        {"search=growing validation=0.001", "too short to spare any"},
        {"class-weights=rose=2", "“rose”, which is not a class"},
        {"class-weights=setosa=0", "“setosa” needs one weight"},
        {"epochs=1000000 evaluation=test test=/nonexistent.tsv", "nonexistent.tsv"},
    };
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditDataset) huge = dataset_change_unit(iris, "Petal.Width", 1e200, 0);
    g_autoptr(AditReport) scaled = run_mlp(huge, "target=Species");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *settings = g_strconcat("target=Species ", cases[i][0], NULL);
        assert_refused("mlp", iris, settings, cases[i][1]);
    }
    assert_refused("mlp", huge, "target=Species scale=none", "“Petal.Width” is too large");
    g_assert_cmpfloat(get_summary(scaled, "error_rate"), <, 0.1);
}

static void test_genetic_search(void)
{
#define SEARCH                                                                                     \
    "target=class search=genetic population=8 generations=4 max-units=40 max-layers=2 epochs=8 "   \
    "evaluation=holdout"
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditReport) report = run_mlp(wine, SEARCH " threads=1");
    g_autoptr(AditReport) abreast = run_mlp(wine, SEARCH " threads=3");
    const AditTable *shapes = get_table(report, "candidates");
    const AditTable *generations = get_table(report, "generations");
    double trained = 0;

    assert_same_table(get_table(abreast, "candidates"), shapes, 0);
    for (size_t i = 0; i < adit_table_get_rows(shapes); i++) {
        g_assert_cmpuint(find_row(shapes, "hidden", get_text(shapes, "hidden", i)), ==, i);
        g_assert_true(g_regex_match_simple("^([1-3]?[0-9]|40)(,([1-3]?[0-9]|40))?$",
                                           get_text(shapes, "hidden", i), 0, 0));
        g_assert_cmpfloat(get_cell(shapes, "fitness", i), >=,
                          get_cell(shapes, "fitness", i - (i > 0)));
        g_assert_cmpfloat_with_epsilon(get_cell(shapes, "fitness", i),
                                       get_cell(shapes, "validation_error_rate", i) +
                                           0.005 * log10(get_cell(shapes, "weights", i)),
                                       1e-12);
    }
    for (size_t i = 0; i < 4; i++) {
        trained += get_cell(generations, "trained", i);
        g_assert_cmpfloat(get_cell(generations, "best_fitness", i), <=,
                          get_cell(generations, "best_fitness", i - (i > 0)));
    }
    g_assert_cmpfloat(trained, ==, (double)adit_table_get_rows(shapes));
    g_assert_cmpfloat(trained, >, 16);
    g_assert_cmpfloat(get_cell(generations, "mean_fitness", 3), <,
                      get_cell(generations, "mean_fitness", 0));

    g_autoptr(AditReport) winner =
        run_mlp(wine, SEARCH " search=none hidden=%s", get_text(shapes, "hidden", 0));
    g_assert_cmpfloat(compare_weights(report, winner), ==, 0);
}

static void test_test_rows_take_no_part(void)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditReport) report = run_mlp(wine, SEARCH);
    g_autoptr(AditTable) rows = adit_report_dup_rows(report);
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t row = 0; row <= 178; row++) {
        const gboolean is_test = row > 0 && g_str_equal(get_text(rows, "part", row - 1), "test");
        for (size_t j = 0; j < 14; j++) {
            const AditColumn *column = adit_table_get_column(wine->table, j);
            g_string_append_printf(
                text, "%s%c",
                row == 0 ? adit_column_get_name(column)
                : is_test && j < 13
                    ? "99"
                    : adit_column_format(column, row - 1, ADIT_DIGITS_EXACT, ADIT_TEXT),
                j < 13 ? '\t' : '\n');
        }
    }

    g_autoptr(AditDataset) changed = import_text(text->str, NULL);
    g_autoptr(AditReport) other = run_mlp(changed, SEARCH);
    assert_same_table(get_table(other, "candidates"), get_table(report, "candidates"), 0);
    g_assert_cmpfloat(compare_weights(other, report), ==, 0);
    g_assert_cmpfloat(get_summary(other, "test_error_rate"), >, 0.5);
}

static void test_other_searches(void)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditReport) grown = run_mlp(wine, "target=class search=growing");
    g_autoptr(AditReport) hurried = run_mlp(wine, SEARCH " time-budget=1e-9");
    g_autoptr(AditReport) wild = run_mlp(wine, SEARCH " optimizer=momentum rate=1.5 max-layers=4");
    const AditTable *sizes = get_table(grown, "candidates");
    const AditTable *shapes = get_table(wild, "candidates");

    g_assert_cmpfloat((double)adit_table_get_rows(sizes), ==, get_cell(sizes, "generation", 0) + 2);
    g_assert_cmpfloat(get_summary(hurried, "shapes_tried"), ==, 1);
    g_assert_cmpfloat(get_summary(hurried, "epochs"), ==, 8);
    g_assert_true(has_warning(hurried->warnings, "search was ended early"));
    g_assert_cmpstr(get_text(shapes, "ending", adit_table_get_rows(shapes) - 1), ==, "diverged");
    g_assert_cmpstr(get_text(shapes, "ending", 0), ==, "limit");
}

static void test_stop_and_keep(void)
{
    g_autoptr(AditReport) trained =
        stop_and_keep("epochs=1000000 evaluation=folds folds=2", "learning");
    g_autoptr(AditReport) searched = stop_and_keep(
        "search=genetic generations=1000 max-layers=9 max-units=64 epochs=50", "fitness");

    g_assert_true(has_warning(trained->warnings, "Training was stopped in epoch"));
    g_assert_cmpfloat(adit_job_get_number(trained->job, "epochs"), ==,
                      get_summary(trained, "epochs"));
    g_assert_cmpfloat(get_summary(trained, "test_error_rate"), <, 0.5);
    g_assert_true(has_warning(searched->warnings, "search was ended early"));
    g_assert_cmpfloat(get_summary(searched, "epochs"), ==, 50);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/network/xor", test_xor);
    g_test_add_func("/network/threads-and-shards", test_threads_and_shards);
    g_test_add_func("/network/rows-are-shuffled", test_rows_are_shuffled);
    g_test_add_func("/network/best-weights-are-kept", test_best_weights_are_kept);
    g_test_add_func("/network/few-validation-rows", test_few_validation_rows);
    g_test_add_func("/network/warm-up", test_warm_up);
    g_test_add_func("/network/odd-table", test_odd_table);
    g_test_add_func("/network/refusals", test_refusals);
    g_test_add_func("/network/genetic-search", test_genetic_search);
    g_test_add_func("/network/test-rows-take-no-part", test_test_rows_take_no_part);
    g_test_add_func("/network/other-searches", test_other_searches);
    g_test_add_func("/network/stop-and-keep", test_stop_and_keep);
    return g_test_run();
}
