/* Saved models score other files, and files of each version of the format stay readable. */
#include "engine/report/views.h"
#include "tests/command.h"
#include "tests/support.h"

#define TRAINING                                                                                   \
    "x\tcolour\tk\n1\tred\ta\n2\t1.50\ta\n4\tred\ta\n3\tblue\ta\n0\tblue\ta\n"                     \
    "5\tblue\tb\n7\tred\tb\n9\t1.50\tb\n6\t1.50\tb\n8\tred\tb\n"

static AditTable *predict(const char *model, const AditDataset *dataset)
{
    g_autoptr(AditReport) report = run_method("predict", dataset, "model=%s", model);

    return adit_report_dup_rows(report);
}

static void test_a_saved_model_scores_as_its_run_did(void)
{
    static const char *const jobs[][2] = {
        {"lda", "selection=forward costs=c1:c2=50"},
        {"qda", "priors=equal"},
        {"qda", "shrinkage=0.5"},
        {"som", "epochs=5"},
        {"som", "epochs=5 scale=none"},
        {"kmeans", "clusters=1"},
        {"kmeans", "clusters=7 scale=range"},
        {"mlp", "hidden=9,5"},
        {"mlp", "hidden=0 loss=squared scale=range"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autoptr(AditDataset) dataset =
            i == 2 ? generate("kind=blobs rows=20 columns=50") : import_sample("wine.tsv");
        g_autoptr(AditReport) report =
            run_method(jobs[i][0], dataset, "target=class %s", jobs[i][1]);
        g_autofree char *path = save_model(report);
        g_autoptr(AditTable) expected = adit_report_dup_rows(report);
        g_autoptr(AditTable) actual = predict(path, dataset);

        /* Each has the other's columns, but for the canonical axes and a map's prediction. */
        if (!adit_job_get_method(report->job)->classifies)
            assert_same_table(actual, expected, 1e-12);
        else
            assert_same_table(expected, actual, 0);
    }
}

static char *train(const char *method, const char *settings)
{
    g_autoptr(AditDataset) dataset = import_text(TRAINING, NULL);
    g_autoptr(AditReport) report = run_method(method, dataset, "target=k %s", settings);

    return save_model(report);
}

static void assert_rows(const AditTable *rows, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t row = 0; row < adit_table_get_rows(rows); row++) {
        g_assert_cmpfloat(get_cell(rows, "row", row), ==, (double)row + 1);
        g_string_append_printf(text, "%s/%s;", get_text(rows, "predicted", row) ?: "",
                               get_text(rows, "flag", row) ?: "");
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_columns_match_by_name_and_rows_are_flagged(void)
{
    g_autoptr(AditDataset) odd = import_text(
        "extra\tcolour\tx\nq\tblue\t9\nq\tpink\t9\nq\tred\tNA\nq\t\t1\nq\tred\tInf\nq\tred\t1\n",
        NULL);
    g_autofree char *path = train("lda", "inputs=x,colour");
    g_autoptr(AditTable) strict = predict(path, odd);

    assert_rows(strict, "b/;/unseen: colour;/missing: x;/missing: colour;/extreme: x;a/;");
    g_assert_true(isnan(get_cell(strict, "p_a", 1)));
    g_assert_cmpfloat_with_epsilon(get_cell(strict, "p_a", 0) + get_cell(strict, "p_b", 0), 1,
                                   1e-15);

    /* A column of nothing but such categories is read as numbers. */
    g_autoptr(AditDataset) numeric = import_text("colour\tx\n1.50\t9\n2\t9\n", NULL);
    g_autoptr(AditTable) respelt = predict(path, numeric);
    assert_rows(respelt, "b/;/unseen: colour;");

    g_free(train("qda", "inputs=x,colour missing=mean shrinkage=1"));
    g_autoptr(AditTable) filled = predict(path, odd);
    g_assert_cmpstr(get_text(filled, "flag", 2), ==, "filled: x");
    g_assert_true(isfinite(get_cell(filled, "p_a", 2)));
    g_assert_cmpstr(get_text(filled, "flag", 4), ==, "extreme: x");

    g_free(train("som", "width=2 height=1 radius-end=0"));
    g_autoptr(AditTable) placed = predict(path, odd);
    assert_rows(placed, "b/;b/;/missing: x;a/;/extreme: x;a/;");
}

static void test_unsuitable_tables(void)
{
    g_autofree char *path = train("lda", "inputs=x,colour");
    g_autofree char *settings = g_strconcat("model=", path, NULL);
    g_autoptr(AditDataset) lacking = import_text("X\n1\n", NULL);
    g_autoptr(AditDataset) wordy = import_text("x\tcolour\n1\tred\nn.d.\tred\n", NULL);

    assert_refused("predict", lacking, settings, "lacks the columns “x”, “colour”");
    assert_refused("predict", wordy, settings, "“x” of table.tsv holds text");
}

/* With any one number, string or bracket replaced, a model is refused or still scores. */
static void test_damaged_models(void)
{
    static const char *const jobs[][2] = {
        {"lda", "inputs=x,colour costs=a:b=2 shrinkage=0.5"},
        {"qda", "inputs=x,colour costs=a:b=2 shrinkage=0.5"},
        {"som", "width=2 height=1"},
        {"kmeans", "clusters=2"},
        {"mlp", "inputs=x,colour hidden=2"},
    };
    static const char *const replacements[] = {"null", "\"x\"", "-1", "[]"};
    g_autoptr(AditDataset) dataset = import_text(TRAINING, NULL);
    g_autoptr(GRegex) token = g_regex_new("\"[^\"]*\"|-?[0-9][-+.e0-9]*|\\[[^][]*\\]", 0, 0, NULL);

    for (size_t m = 0; m < G_N_ELEMENTS(jobs); m++) {
        g_autofree char *path = train(jobs[m][0], jobs[m][1]);
        g_autofree char *json = read_file(path);
        g_autoptr(AditJob) job = make_job("predict", "threads=1");
        g_autoptr(GMatchInfo) match = NULL;
        size_t refused = 0;

        adit_job_set(job, "model", path, NULL);
        for (int from = 0, end = 0; g_regex_match_full(token, json, -1, from, 0, &match, NULL);
             from = json[from] == '[' ? from + 1 : end) {
            g_match_info_fetch_pos(match, 0, &from, &end);
            g_clear_pointer(&match, g_match_info_unref);
            for (size_t i = 0; i < G_N_ELEMENTS(replacements); i++) {
                g_autofree char *damaged =
                    g_strdup_printf("%.*s%s%s", from, json, replacements[i], json + end);
                g_autoptr(GError) error = NULL;
                g_free(write_file("model.json", damaged, -1));
                g_autoptr(AditReport) report = try_job(dataset, job, 1, &error);
                g_assert_true(report || g_error_matches(error, ADIT_ERROR, ADIT_ERROR_DATA));
                refused += report ? 0 : 1;
            }
        }
        g_assert_cmpuint(refused, >, 100);
    }
}

static void test_other_files(void)
{
    g_autoptr(AditDataset) dataset = import_text(TRAINING, NULL);
    g_autofree char *deep = g_strnfill(200000, '[');
    const char *const cases[][2] = {
        {"", "not a whole model"},
        {TRAINING, "not a whole model"},
        {deep, "not a whole model"},
        {"{\"format\": \"adit-report\", \"version\": 1}", "not a whole model"},
        {"{\"format\": \"adit-model\", \"version\": 3}", "newer Adit"},
        {"{\"format\": \"adit-model\", \"version\": 1, \"method\": \"x\"}", "method “x”"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = write_file("model.json", cases[i][0], -1);
        g_autofree char *settings = g_strconcat("model=", path, NULL);
        assert_refused("predict", dataset, settings, cases[i][1]);
    }
}

/* These files were saved by the first release of the format, and never change. */
static void test_version_1(void)
{
    static const char *const jobs[][3] = {
        {"lda", "", "p_virginica"},
        {"qda", "", "p_virginica"},
        {"som", "width=3", "distance"},
        {"kmeans", "clusters=3 scale=none", "distance"},
    };
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    for (size_t m = 0; m < G_N_ELEMENTS(jobs); m++) {
        g_autofree char *name = g_strdup_printf("model-1-%s.json", jobs[m][0]);
        g_autofree char *path = fixture_path(name);
        g_autoptr(AditReport) report =
            run_method(jobs[m][0], iris, "target=Species %s", jobs[m][1]);
        g_autoptr(AditTable) expected = adit_report_dup_rows(report);
        g_autoptr(AditTable) actual = predict(path, iris);
        const char *column = jobs[m][2];

        for (size_t row = 0; row < 150; row++)
            g_assert_cmpfloat_with_epsilon(get_cell(actual, column, row),
                                           get_cell(expected, column, row), 1e-9);
    }
}

/* Training differs in its last bits between processors, so the posteriors here are those of the
 * file's weights, worked out in double precision. */
static void test_version_1_of_a_network(void)
{
    static const double expected[][2] = {
        {0, 0.0004815}, {70, 0.4645428}, {83, 0.8308810}, {133, 0.1782291}, {149, 0.9448998}};
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autofree char *path = fixture_path("model-1-mlp.json");
    g_autoptr(AditTable) rows = predict(path, iris);

    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpfloat_with_epsilon(get_cell(rows, "p_virginica", (size_t)expected[i][0]),
                                       expected[i][1], 1e-5);
}

static void test_categories_that_look_like_one_number(void)
{
    g_free(write_file(
        "train.tsv",
        "code\tx\ty\n250.0\t1\tno\n250.0\t3\tno\n250.0\t2\tno\n250.0\t2\tyes\n"
        "250.00\t1\tyes\n250.00\t3\tyes\n250.00\t2\tyes\n250.00\t2\tno\nV01\t1\tno\nV01\t3\tyes\n",
        -1));
    g_free(write_file("new.tsv", "code\tx\ty\n250.0\t2\tno\n250.00\t2\tyes\n", -1));

    g_autoptr(JsonNode) fitted =
        run_for_json("lda train.tsv --target y --inputs code,x --test new.tsv --out out --json");
    g_autoptr(JsonNode) scored =
        run_for_json("predict out/model.json new.tsv --categorical y --json");
    assert_json(fitted, "$.summary.test_error_rate", "0");
    assert_json(scored, "$.tables.rows.rows[*][1]", "\"no\",\"yes\"");

    g_autoptr(AditDataset) numeric = import_text("code\tx\n250.00\t2\n", NULL);
    g_autofree char *model = scratch_path("out/model.json");
    g_autofree char *settings = g_strconcat("model=", model, NULL);
    assert_refused("predict", numeric, settings, "cannot tell the model's categories apart");
}

static void test_a_constant_input_that_varies_later(void)
{
    g_autoptr(AditDataset) first = import_text("x\tbatch\n1\t7\n2\t7\n8\t7\n9\t7\n9.5\t7\n", NULL);
    g_autoptr(AditDataset) later =
        import_text("x\tbatch\n1\t2e10\n2\t2e10\n8\t-3\n9\t7\n9.5\t1e15\n", NULL);

    for (int is_map = 0; is_map < 2; is_map++) {
        g_autoptr(AditReport) fitted =
            is_map ? run_som(first, "width=3 height=2") : run_method("kmeans", first, "clusters=2");
        g_autofree char *model = save_model(fitted);
        g_autoptr(AditReport) expected = run_method("predict", first, "model=%s", model);
        g_autoptr(AditReport) scored = run_method("predict", later, "model=%s", model);
        g_autofree char *expected_rows = spell_rows(expected);
        g_autofree char *rows = spell_rows(scored);

        g_assert_cmpstr(rows, ==, expected_rows);
    }
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/predict/as-its-run-did", test_a_saved_model_scores_as_its_run_did);
    g_test_add_func("/predict/names-and-flags", test_columns_match_by_name_and_rows_are_flagged);
    g_test_add_func("/predict/unsuitable-tables", test_unsuitable_tables);
    g_test_add_func("/predict/damaged-models", test_damaged_models);
    g_test_add_func("/predict/other-files", test_other_files);
    g_test_add_func("/predict/version-1", test_version_1);
    g_test_add_func("/predict/version-1-of-a-network", test_version_1_of_a_network);
    g_test_add_func("/predict/categories-that-look-like-one-number",
                    test_categories_that_look_like_one_number);
    g_test_add_func("/predict/a-constant-input-that-varies-later",
                    test_a_constant_input_that_varies_later);
    return g_test_run();
}
