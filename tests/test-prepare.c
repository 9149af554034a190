/* What each step of preparation does, and what a model carries of it. */
#include "engine/prepare/prepare.h"
#include "engine/report/views.h"
#include "tests/support.h"

#define PEOPLE                                                                                     \
    "age\tsite\tdose in mg\n20\tLyon\t1\n30\tOslo\tNA\n40\tLa Paz\t4\nNA\tOslo\t1\n50\tNA\t10\n"
#define HEAD "age\tsite\tdose in mg\n"
#define PARTS "x\tpart\n1\ttrain\n3\ttrain\nNA\ttrain\n99\ttest\nNA\ttest\n5\tNA\n"

typedef struct {
    const char *name;
    const char *text;
    const char *steps;   /* with | between steps, and ; after the kind and between its settings */
    const char *table;   /* as it is exported; NULL if a step fails */
    const char *message; /* words of the error or of the last outcome */
} Case;

static const Case cases[] = {
    {"where", PEOPLE, "where;where=age >= 30 and dose in mg < 10", HEAD "40\tLa Paz\t4\n",
     "4 rows removed."},
    {"where-or", PEOPLE, "where;where=age<25 and site = Oslo or site is missing or age=20",
     HEAD "20\tLyon\t1\n50\tNA\t10\n", "3 rows"},
    {"where-in", PEOPLE, "where;where=site in La Paz, 'Lyon'", HEAD "20\tLyon\t1\n40\tLa Paz\t4\n",
     "3 rows"},
    {"where-gaps-differ-from-nothing", PEOPLE, "where;where=site != Oslo and age not in 20",
     HEAD "40\tLa Paz\t4\n", "4 rows"},
    {"where-in-numbers", "a\n1\n2\n3\n4\n5\n6\nNA\n", "where;where=a in 6, 1, 9, 4, 3",
     "a\n1\n3\n4\n6\n", "3 rows"},
    {"where-dates", "d\n2024-03-09\n2024-11-01\n", "where;where=d > 2024-06-01", "d\n2024-11-01\n",
     "1 row removed."},
    {"where-padded-numbers", "h\n08\n09\n10\n11\n", "where;where=h >= 9 and h < 011", "h\n09\n10\n",
     "2 rows"},
    {"where-dates-and-a-year", "d\n2022-03-09\n2024-11-01\n", "where;where=d >= 2024", NULL,
     "“2022-03-09”, which is neither above nor below"},
    {"where-words-left-out-first", "x\nn.d.\n10\n2\n", "where;where=x != n.d. and x > 5", "x\n10\n",
     "2 rows"},
    {"where-words-kept-first", "x\nn.d.\n10\n2\n", "where;where=x = n.d. or x > 5", "x\nn.d.\n10\n",
     "1 row"},
    {"where-long-identifier", "id\nx\n12345678901234567891\n",
     "where;where=id = 12345678901234567999", NULL, "has no value"},
    {"where-unknown-value", PEOPLE, "where;where=site = Rome", NULL, "has no value “Rome”"},
    {"where-not-an-unknown-value", "s\nx\n", "where;where=s != y", "s\nx\n", "has no value “y”"},
    {"where-as-in-r", PEOPLE, "where;where=site > M & age < 2", NULL, "Join tests with"},
    {"where-unknown-column", PEOPLE, "where;where=Age > 1", NULL, "no column named “Age”"},
    {"where-no-test", PEOPLE, "where;where=age", NULL, "“age” is no test"},
    {"where-word-for-number", PEOPLE, "where;where=age > 1,5", NULL, "“1,5” is not a number"},
    {"where-nothing-left", PEOPLE, "drop-constant|where;where=age > 50", NULL,
     "Step 2, “Select rows”: No row is left."},
    {"drop-incomplete", PEOPLE, "drop-incomplete", HEAD "20\tLyon\t1\n40\tLa Paz\t4\n", "3 rows"},
    {"drop-incomplete-of", "a\tb\n1\tNA\nNA\t2\n", "drop-incomplete;of=a", "a\tb\n1\tNA\n",
     "1 row"},
    {"fill-mean", PEOPLE, "fill;fill=mean",
     HEAD "20\tLyon\t1\n30\tOslo\t4\n40\tLa Paz\t4\n35\tOslo\t1\n50\tOslo\t10\n", "3 gaps filled."},
    {"fill-median", "a\n1\n2\n3\n10\nNA\n", "fill;fill=median", "a\n1\n2\n3\n10\n2.5\n", "1 gap"},
    {"fill-mode", "a\n1\n7\n7\n2\nNA\n", "fill;fill=mode", "a\n1\n7\n7\n2\n7\n", "1 gap"},
    {"fill-empty-column", "a\tb\n1\tNA\n", "fill", "a\tb\n1\tNA\n", "0 gaps"},
    {"fill-after-selection", "a\n100\n1\nNA\n3\n",
     "where;where=a < 50 or a is missing|fill;fill=mean", "a\n1\n2\n3\n", "1 gap"},
    {"split-then-fill", PARTS, "split;split=part|fill;fill=mean",
     "x\tpart\n1\ttraining\n3\ttraining\n2\ttraining\n99\ttest\n2\ttest\n", "2 gaps"},
    {"split-by-value", "x\tp\n1\t0\n2\t1\n", "split;split=p;test-value=1",
     "x\tp\n1\ttraining\n2\ttest\n", "1 row for training"},
    {"split-of-three", "p\tx\ntrain\t1\nTest\t2\ncheck\t3\n", "split;split=p",
     "p\tx\ntraining\t1\ntest\t2\ntraining\t3\n", "2 rows for training"},
    {"split-unclear", "x\tp\n1\t0\n2\t1\n", "split;split=p", NULL, "Set Test value"},
    {"duplicates", "a\tb\n0\tx\n-0\tx\nNA\ty\n0\ty\nNA\ty\n", "drop-duplicates",
     "a\tb\n0\tx\nNA\ty\n0\ty\n", "2 rows"},
    {"duplicates-of", "a\tb\n1\tx\n2\tx\n", "drop-duplicates;of=b", "a\tb\n1\tx\n", "1 row"},
    {"duplicates-with-row-names", "a\tb\nr\t1\t2\ns\t1\t2\n", "drop-duplicates",
     "row_name\ta\tb\nr\t1\t2\n", "1 row"},
    {"outliers-sd", "a\n1\n2\n3\n2\n30\nNA\n", "drop-outliers;drop-outliers=1.5",
     "a\n1\n2\n3\n2\nNA\n", "1 row"},
    {"outliers-iqr", "a\n1\n2\n3\n4\n7.5\n", "drop-outliers;drop-outliers=1.5;outlier-rule=iqr",
     "a\n1\n2\n3\n4\n", "1 row"},
    {"log", "a\tb\tc\n9\t3\tx\nNA\t0\ty\n", "log;log-base=10;log-offset=1;of=a",
     "log10_a\tb\tc\n1\t3\tx\nNA\t0\ty\n", "1 column becomes"},
    {"log-of-zero", "a\n5\n2\n0\n", "where;where=a < 5|log", NULL, "“a” has 0 in row 3"},
    {"log-of-text", PEOPLE, "log;of=site", NULL, "“site” holds text"},
    {"log-name-taken", "a\tlog_a\n1\t2\n", "log;of=a", NULL, "already has a column “log_a”"},
    {"constant", "a\tb\tc\td\n1\t5\tx\tNA\n2\tNA\tx\tNA\n", "drop-constant", "a\n1\n2\n",
     "3 columns removed. “b”"},
    {"all-constant", "a\n1\n1\n", "drop-constant", NULL, "No column is left"},
    {"sparse", "a\tb\tc\n1\tNA\tNA\n2\t1\tNA\n", "drop-sparse", "a\tb\n1\tNA\n2\t1\n",
     "1 column removed"},
    {"correlated", "a\tb\tc\n1\t9\t1\n2\t7\t5\n3\t5\t2\n4\tNA\t1\n",
     "drop-correlated;drop-correlated=1", "a\tc\n1\t1\n2\t5\n3\t2\n4\t1\n", "“b”"},
};

static AditDataset *prepare(const AditDataset *source, const char *list, size_t threads,
                            GError **error)
{
    g_auto(GStrv) texts = g_strsplit(list, "|", -1);
    g_autoptr(GPtrArray) steps = adit_jobs_new();
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    for (size_t i = 0; texts[i]; i++) {
        g_auto(GStrv) words = g_strsplit(texts[i], ";", -1);

        g_ptr_array_add(steps, adit_job_new(&adit_step_kinds_find(words[0])->form));
        for (size_t j = 1; words[j]; j++) {
            g_auto(GStrv) pair = g_strsplit(words[j], "=", 2);
            g_assert_true(adit_job_set(steps->pdata[i], pair[0], pair[1], NULL));
        }
    }
    return adit_prepare(source, steps, threads, monitor, NULL, error);
}

static void test_case(const void *data)
{
    const Case *one = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(AditDataset) source = import_text(one->text, NULL);
    g_autofree char *before = adit_table_to_tsv(source->table);
    g_autoptr(AditDataset) dataset = prepare(source, one->steps, 2, &error);
    g_autofree char *after = adit_table_to_tsv(source->table);

    g_assert_cmpstr(after, ==, before);
    if (!one->table) {
        g_assert_null(dataset);
        assert_contains(error->message, one->message);
        return;
    }
    g_assert_no_error(error);

    g_autofree char *table = adit_table_to_tsv(dataset->table);
    g_autofree char *outcome = adit_outcome_describe(
        &g_array_index(dataset->outcomes, AditOutcome, dataset->outcomes->len - 1));
    g_assert_cmpstr(table, ==, one->table);
    assert_contains(outcome, one->message);
}

static void test_samples(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditDataset) some = prepare(iris, "sample;sample=31", 1, NULL);
    g_autoptr(AditDataset) other = prepare(iris, "sample;sample=31;sample-seed=2", 1, NULL);
    g_autoptr(AditDataset) even = prepare(iris, "sample;sample=0.2;stratify=Species", 1, NULL);

    g_assert_cmpuint(adit_table_get_rows(some->table), ==, 31);
    g_assert_false(g_bytes_equal(some->source_rows, other->source_rows));
    g_assert_cmpuint(adit_table_get_rows(even->table), ==, 30);
    for (size_t row = 0; row < 30; row++) {
        const size_t source = adit_dataset_number_row(even, row) - 1;
        g_assert_cmpuint(source / 50, ==, row / 10);
        g_assert_cmpfloat(get_cell(even->table, "Sepal.Width", row), ==,
                          get_cell(iris->table, "Sepal.Width", source));
    }
}

static void test_small_strata_have_a_chance(void)
{
    g_autoptr(AditDataset) source = import_text("g\na\nb\nc\nd\n", NULL);
    size_t firsts = 0;

    for (int seed = 0; seed < 200; seed++) {
        g_autofree char *step =
            g_strdup_printf("sample;sample=0.5;stratify=g;sample-seed=%d", seed);
        g_autoptr(AditDataset) sample = prepare(source, step, 1, NULL);

        g_assert_cmpuint(adit_table_get_rows(sample->table), ==, 2);
        firsts += adit_dataset_number_row(sample, 0) == 1;
    }
    g_assert_cmpfloat_with_epsilon((double)firsts, 100, 25);
}

static double sum_products(const AditTable *table, const char *one, const char *other)
{
    double sum = 0;

    for (size_t row = 0; row < adit_table_get_rows(table); row++)
        sum += get_cell(table, one, row) * get_cell(table, other, row);
    return sum;
}

/* The deviations that R's prcomp gives, with and without scaling. */
static void test_components_of_iris(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditDataset) scaled = prepare(iris, "pca", 2, NULL);
    g_autoptr(AditDataset) raw = prepare(iris, "pca;pca=3;pca-scale=none", 2, NULL);

    g_assert_cmpuint(adit_table_get_column_count(scaled->table), ==, 3);
    g_assert_cmpfloat_with_epsilon(sqrt(sum_products(scaled->table, "PC1", "PC1") / 149), 1.7083611,
                                   1e-7);
    g_assert_cmpfloat_with_epsilon(sqrt(sum_products(scaled->table, "PC2", "PC2") / 149), 0.9560494,
                                   1e-7);
    g_assert_cmpfloat_with_epsilon(sum_products(scaled->table, "PC1", "PC2"), 0, 1e-10);
    g_assert_cmpfloat_with_epsilon(sqrt(sum_products(raw->table, "PC3", "PC3") / 149), 0.2796596,
                                   1e-7);
}

static void test_components_of_a_wide_table(void)
{
    g_auto(Matrix) rows = make_rows(9, 300, 1);
    g_autoptr(AditDataset) wide = dataset_from_matrix(&rows);
    g_autoptr(AditDataset) all = prepare(wide, "pca;pca=20", 2, NULL);
    double variance = 0;

    g_assert_cmpuint(adit_table_get_column_count(all->table), ==, 8);
    for (size_t j = 0; j < 8; j++) {
        const char *name = adit_column_get_name(adit_table_get_column(all->table, j));
        variance += sum_products(all->table, name, name) / 8;
    }
    g_assert_cmpfloat_with_epsilon(variance, 300, 1e-9);
    g_assert_cmpfloat_with_epsilon(sum_products(all->table, "PC1", "PC8"), 0, 1e-9);
}

static void test_the_same_on_any_threads(void)
{
    static const char steps[] = "sample;sample=0.9|drop-outliers;drop-outliers=4|drop-duplicates|"
                                "fill;fill=mean|drop-correlated|pca";
    g_auto(Matrix) rows = make_rows(40000, 12, 2);

    for (size_t i = 0; i < rows.rows * rows.columns; i += 101)
        rows.values[i] = NAN;

    g_autoptr(AditDataset) source = dataset_from_matrix(&rows);
    g_autoptr(AditDataset) one = prepare(source, steps, 1, NULL);
    g_autoptr(AditDataset) five = prepare(source, steps, 5, NULL);
    g_assert_true(g_bytes_equal(one->source_rows, five->source_rows));
    assert_same_table(five->table, one->table, 0);
}

#define PIMA_STEPS "drop-sparse;drop-sparse=0.4|fill|log;of=glucose,pedigree|pca;pca=5"

static void test_a_model_carries_its_steps(void)
{
    g_autoptr(AditDataset) pima = import_sample("pima.tsv");
    g_autoptr(AditDataset) prepared = prepare(pima, PIMA_STEPS, 2, NULL);
    g_autoptr(AditReport) report = run_method("lda", prepared, "target=diabetes");
    g_autoptr(AditTable) expected = adit_report_dup_rows(report);
    g_autofree char *saved = save_model(report);
    g_autofree char *fixture = fixture_path("model-2-lda.json");

    g_assert_cmpfloat(get_cell(get_table(report, "preparation"), "columns_removed", 0), ==, 1);
    for (const char *const *model = (const char *[]){saved, fixture, NULL}; *model; model++) {
        g_autoptr(AditReport) scored = run_method("predict", pima, "model=%s", *model);
        g_autoptr(AditTable) actual = adit_report_dup_rows(scored);
        g_autofree char *settings = g_strconcat("model=", *model, NULL);
        g_autoptr(AditDataset) filled = prepare(pima, "fill;fill=mean", 1, NULL);
        g_autoptr(AditDataset) iris = import_sample("iris.tsv");

        assert_same_table(expected, actual, 1e-12);
        assert_refused("predict", filled, settings, "Remove the step “Fill gaps”");
        assert_refused("predict", iris, settings, "lacks the column “glucose”");
    }
}

static void test_a_split_is_a_test_set(void)
{
    g_autoptr(AditDataset) source =
        import_text("x\tk\tpart\n1\ta\ttrain\n2\ta\ttrain\n8\tb\ttrain\n9\tb\ttrain\n"
                    "0\ta\ttest\n7\tb\ttest\n3\tb\ttest\n",
                    NULL);
    g_autoptr(AditDataset) split = prepare(source, "split;split=part", 1, NULL);
    g_autoptr(AditReport) report = run_method("lda", split, "target=k");

    g_assert_cmpfloat(get_summary(report, "error_rate"), ==, 0);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "test_error_rate"), 1.0 / 3, 1e-15);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/prepare/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/prepare/samples", test_samples);
    g_test_add_func("/prepare/small-strata", test_small_strata_have_a_chance);
    g_test_add_func("/prepare/components-of-iris", test_components_of_iris);
    g_test_add_func("/prepare/components-of-a-wide-table", test_components_of_a_wide_table);
    g_test_add_func("/prepare/any-threads", test_the_same_on_any_threads);
    g_test_add_func("/prepare/model-carries-steps", test_a_model_carries_its_steps);
    g_test_add_func("/prepare/split-is-a-test-set", test_a_split_is_a_test_set);
    return g_test_run();
}
