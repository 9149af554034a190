/* adit-cli as a script meets it: JSON, files, messages and exit statuses. */
#include "engine/report/views.h"
#include "tests/command.h"
#include "tests/picture.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static double query_number(JsonNode *json, const char *path)
{
    g_autofree char *text = query(json, path);

    g_assert_true(g_ascii_isdigit(text[0]));
    return g_ascii_strtod(text, NULL);
}

static void test_describe(void)
{
    g_autoptr(JsonNode) json = run_for_json("describe iris.tsv --json");

    assert_json(json, "$.summary", "{\"rows\":150,\"columns\":5}");
    assert_json(json, "$.tables.columns.columns",
                "[\"name\",\"type\",\"missing\",\"mean\",\"sd\",\"min\",\"max\",\"levels\","
                "\"distinct\",\"q1\",\"median\",\"q3\"]");
    assert_json(json, "$.tables.columns.rows[4]",
                "[\"Species\",\"categorical\",0,null,null,null,null,3,3,null,null,null]");
    assert_json(json, "$.tables.columns.rows[0][1]", "\"numeric\"");
    g_assert_cmpfloat_with_epsilon(query_number(json, "$.tables.columns.rows[0][3]"), 876.5 / 150,
                                   1e-14);
    g_assert_cmpfloat_with_epsilon(query_number(json, "$.tables.columns.rows[0][4]"),
                                   0.828066127977863, 1e-14);
}

static void test_som_json_keeps_full_precision(void)
{
    g_autoptr(JsonNode) json =
        run_for_json("som iris.tsv --json --width 4 --height 3 --epochs 7 "
                     "--ignore Sepal.Width --ignore Petal.Width --threads 3");
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) report =
        run_som(iris, "width=4 height=3 epochs=7 inputs=Sepal.Length,Petal.Length");

    assert_json(json, "$.format", "\"adit-report\"");
    assert_json(json, "$.version", "1");
    assert_json(json, "$.warnings", "[]");
    assert_json(json, "$.job.threads", "3");
    assert_json(json, "$.job.inputs", "[\"Sepal.Length\",\"Petal.Length\"]");
    assert_json(json, "$.tables.codebook.columns",
                "[\"unit\",\"unit_x\",\"unit_y\",\"cluster\",\"hits\",\"u_height\","
                "\"Sepal.Length\",\"Petal.Length\"]");
    assert_json(json, "$.tables.codebook.rows[5][0,1,2]", "6,2,2");
    g_assert_cmpfloat(query_number(json, "$.tables.codebook.rows[5][7]"), ==,
                      get_cell(get_table(report, "codebook"), "Petal.Length", 5));
    g_assert_cmpfloat(query_number(json, "$.summary.quantization_error"), ==,
                      get_summary(report, "quantization_error"));
    g_assert_cmpfloat(query_number(json, "$.summary.topographic_error"), ==,
                      get_summary(report, "topographic_error"));
    g_assert_cmpfloat(query_number(json, "$.timing.import") * query_number(json, "$.timing.fit") *
                          query_number(json, "$.timing.evaluate"),
                      >, 0);
}

static void test_flags_override_the_preset(void)
{
    g_autoptr(JsonNode) json =
        run_for_json("som iris.tsv --epochs 3 --preset paper --width 5 --json");

    assert_json(json, "$.job.epochs", "3");
    assert_json(json, "$.job.init", "\"random\"");
    g_assert_cmpfloat(query_number(json, "$.job.radius_start"), ==, 5);
    g_assert_cmpfloat(query_number(json, "$.job.radius_end"), ==, 0);
}

static void test_out_folder(void)
{
    static const char *const figures[] = {"umatrix",          "umatrix_colour", "umatrix_units",
                                          "umatrix_clusters", "clusters",       "hits",
                                          "classes",          "planes",         "errors"};
    g_auto(Outcome) outcome =
        run_cli("som iris.tsv --target Species --width 6 --out a/b --figure-width 400");
    g_autofree char *rows_path = scratch_path("a/b/rows.tsv");
    g_autofree char *codebook_path = scratch_path("a/b/codebook.tsv");
    g_autofree char *model_path = scratch_path("a/b/model.json");

    g_assert_cmpstr(outcome.errors, ==, "");
    assert_contains(outcome.output, "Quantization error");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autofree char *name = g_strdup_printf("a/b/%s.png", figures[i]);
        g_autofree char *path = scratch_path(name);
        g_autoptr(Picture) picture = picture_read(path);
        g_assert_cmpint(cairo_image_surface_get_width(picture), ==, 400);
    }

    g_autoptr(AditDataset) rows = import_path(rows_path, NULL);
    g_autoptr(AditDataset) codebook = import_path(codebook_path, NULL);
    g_autofree char *model_text = read_file(model_path);
    g_autoptr(JsonNode) model = json_from_string(model_text, NULL);
    size_t unit = (size_t)get_cell(rows->table, "unit", 149) - 1;

    g_assert_cmpfloat(get_cell(rows->table, "row", 149), ==, 150);
    g_assert_cmpfloat(get_cell(rows->table, "cluster", 149), ==,
                      get_cell(codebook->table, "cluster", unit));
    assert_json(model, "$.format", "\"adit-model\"");
    assert_json(model, "$.version", "1");
    assert_json(model, "$.settings.width", "6");
    g_assert_cmpfloat(query_number(model, "$.tables.codebook.rows[35][10]"), ==,
                      get_cell(codebook->table, "Petal.Width", 35));
}

static void test_from_generate_to_predict(void)
{
    g_auto(Outcome) made =
        run_cli("generate unbalanced --rows 200 --columns 2 --shares 3,1 --out t.tsv");
    g_autoptr(JsonNode) json =
        run_for_json("lda t.tsv --target class --folds 5 --box-test --out fit --json");
    g_auto(Outcome) predicted = run_cli("predict fit/model.json t.tsv");
    g_autoptr(JsonNode) applied = run_for_json("predict fit/model.json t.tsv --json");

    g_assert_cmpstr(made.output, ==, "");
    assert_json(json, "$.job.evaluation", "\"folds\"");
    assert_json(json, "$.tables.functions.columns", "[\"variable\",\"c1\",\"c2\"]");
    assert_json(json, "$.tables.functions.rows[*][0]", "\"v1\",\"v2\",\"constant\"");
    assert_json(json, "$.tables.tests.rows[*][0]", "\"bartlett\",\"rao\",\"box\"");
    assert_json(json, "$.tables.classes.rows[*][1]", "150,50");
    g_assert_cmpfloat(query_number(json, "$.summary.test_error_rate"), <, 0.25);
    g_assert_cmpfloat(query_number(json, "$.working_memory"), >, 0);
    for (const char *const *name = (const char *[]){"fit/canonical.png", "fit/roc.png", NULL};
         *name; name++) {
        g_autofree char *path = scratch_path(*name);
        g_autoptr(Picture) picture = picture_read(path);
        g_assert_cmpfloat(picture_measure(picture, NULL).coloured, >, 0.002);
    }
    g_assert_true(
        g_str_has_prefix(predicted.output, "row\tactual\tpredicted\tp_c1\tp_c2\tflag\n1\t"));
    assert_json(applied, "$.tables.rows.rows[199][0]", "200");
    g_assert_cmpfloat(query_number(applied, "$.summary.error_rate"), ==,
                      query_number(json, "$.summary.error_rate"));
}

static void test_failed_export_changes_no_file(void)
{
    g_autofree char *data = write_file("rows.tsv", "a\n1\n2\n", -1);
    g_autofree char *earlier = write_file("codebook.tsv", "earlier", -1);
    g_autofree char *folder = scratch_path("");
    g_auto(Outcome) outcome = run_cli("som rows.tsv --out .");
    g_autofree char *data_after = read_file(data);
    g_autofree char *earlier_after = read_file(earlier);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    g_assert_cmpint(outcome.status, ==, 1);
    assert_contains(outcome.errors, "rows.tsv”: It holds the data");
    g_assert_cmpstr(data_after, ==, "a\n1\n2\n");
    g_assert_cmpstr(earlier_after, ==, "earlier");
    for (const char *name = NULL; (name = g_dir_read_name(listing));)
        g_assert_true(g_str_has_suffix(name, ".tsv"));
}

static void test_long_rows_come_whole(void)
{
    g_auto(Outcome) made = run_cli("generate blobs --rows 5000 --columns 3 --out t.tsv");
    g_auto(Outcome) printed = run_cli("prepare t.tsv");
    g_auto(Outcome) saved = run_cli("prepare t.tsv --out o");
    g_autofree char *data = scratch_path("t.tsv");
    g_autofree char *rows = scratch_path("o/rows.tsv");
    g_autoptr(AditDataset) dataset = import_path(data, NULL);
    g_autofree char *expected = adit_table_to_tsv(dataset->table);
    g_autofree char *text = read_file(rows);

    g_assert_cmpint(made.status + printed.status + saved.status, ==, 0);
    g_assert_cmpstr(printed.output, ==, expected);
    g_assert_cmpstr(text, ==, expected);
}

static void test_a_report_keeps_the_choices(void)
{
    g_free(write_file("t.tsv", "a\tb\tc\n1\t-9\t1\n2\t4\t1\n", -1));
    g_auto(Outcome) first =
        run_cli("prepare t.tsv --missing-words=-9 --rename a=x --ignore c --fill mean --json");

    g_free(write_file("report.json", first.output, -1));
    g_free(write_file("t.tsv", "b,a,c\n6,1,1\n-9,2,\n8,3,1\n", -1));
    g_auto(Outcome) second = run_cli("prepare t.tsv --like report.json --where x>1");
    g_assert_cmpstr(second.output, ==, "b\tx\tc\n7\t2\tNA\n8\t3\t1\n");
}

static void test_a_model_keeps_what_values_mean(void)
{
    g_free(write_file("t.tsv",
                      "a\tk\n1\tlow\n2\tlow\n-9\tlow\n8\thigh\n9\thigh\n7\thigh\n9\thigh\n", -1));
    g_free(write_file("new.tsv", "a\n-9\n1\n", -1));
    g_auto(Outcome) trained =
        run_cli("lda t.tsv --target k --missing-words=-9 --rename a=x --fill mode --out m");
    g_autoptr(JsonNode) json = run_for_json("predict m/model.json new.tsv --json");
    g_auto(Outcome) scored = run_cli("predict m/model.json new.tsv");

    g_assert_cmpint(trained.status, ==, 0);
    assert_contains(scored.output, "\n1\thigh\t");
    assert_contains(scored.output, "\n2\tlow\t");
    assert_json(json, "$.job.import.rename", "[\"a=x\"]");
}

typedef struct {
    const char *name;
    const char *table; /* saved as t.tsv */
    const char *arguments;
    int status;
    const char *message;
} Case;

#define SPARE                                                                                      \
    "x\ty\tnote\tnone\tk\n1\t2\tu\t\ta\n2\t\t\t\ta\n3\t1\t\t\ta\n7\t5\t\t\tb\n8\t9\t\t\tb\n9\t6\t" \
    "u\t\tb\n"

static const Case cases[] = {
    {"help", "", "--help", 0, "adit-cli som iris.tsv"},
    {"method-help", "", "som --help", 0, "--radius-start X"},
    {"devices", "", "devices", 0, "--device cpu"},
    {"devices-json", "", "devices --json", 0, "\"adit-devices\""},
    {"kmeans", "", "kmeans iris.tsv --clusters 3 --target Species", 0, "low Petal.Length"},
    {"no-kernels", "", "lda iris.tsv --target Species --device opencl", 2, "this computer"},
    {"version", "", "--version", 0, ADIT_VERSION},
    {"constant-column", "a\tb\n1\t5\n2\t5\n", "som t.tsv", 0, "Column “b” is constant"},
    {"one-row", "a\tb\n1\t5\n", "som t.tsv --json", 0, "\"quantization_error\": 0,"},
    {"one-epoch", "", "som iris.tsv --epochs 1 --radius-end 0", 0, "Quantization error"},
    {"more-units-than-rows", "a\n1\n2\n",
     "som t.tsv --width 30 --radius-end 0 --init random --json", 0, "\"quantization_error\": 0,"},
    {"unused-flag", "", "som iris.tsv --rate-start 0.1", 0, "--rate-start has no effect. Only"},
    {"growing-radius", "", "som iris.tsv --radius-start 1 --radius-end 2", 0,
     "larger than the first"},
    {"sparse-map", "", "som iris.tsv --width 40", 0, "far more units"},
    {"dropped-rows", "a\tb\n1\t5\nNA\t4\n2\t3\n", "som t.tsv --json", 0, "\"rows_dropped\": 1"},
    {"functions-with-tests", "", "lda iris.tsv --target Species", 0, "Partial Λ  F(2, 144)"},
    {"categories-left-out", "x\tc\tk\n1\tu\ta\n2\tv\ta\n4\tu\tb\n6\tv\tb\n", "lda t.tsv --target k",
     0, "“c” holds categories"},
    {"only-categories", "c\tk\nu\ta\nv\ta\nu\ta\nv\tb\nv\tb\n", "lda t.tsv --target k", 0, "c=u"},
    {"import-options", "x\na:b\n1,5:n.d.\n",
     "prepare t.tsv --skip 1 --separator : --missing-words n.d. --rename a=c", 0,
     "c\tb\n1.5\tNA\n"},
    {"categories-are-quoted", "a,b\n1,2\n", "prepare t.tsv --categorical a", 0, "a\tb\n\"1\"\t2\n"},
    {"so-are-numbers-among-names", "1,x\n2,x\n", "prepare t.tsv --header yes", 0,
     "\"1\"\tx\n2\tx\n"},
    {"and-read-back", "a\tb\n\"1\"\t2\nNA\t3\n", "describe t.tsv --json", 0,
     "[\"a\", \"categorical\""},
    {"control-characters-in-json", "a\n1\n", "describe t.tsv --rename a=b\x1fz --json", 0,
     "[\"b\\u001fz\", \"numeric\""},
    {"steps-in-order", "a\tb\n1\tNA\n100\t2\nNA\t3\n",
     "prepare t.tsv --log --of a --log-base 10 --fill mean --of log10_a --where b>2", 0,
     "log10_a\tb\n1\t3\n"},
    {"steps-follow-roles", "a\tb\tk\n1\t1\t1\n", "prepare t.tsv --target k --ignore b --log", 0,
     "log_a\tb\tk\n"},
    {"steps-pass-over-other-columns", SPARE,
     "lda t.tsv --target k --drop-incomplete --pca 1 --json", 0, "\"rows_used\": 5"},
    {"steps-keep-the-notice", SPARE, "lda t.tsv --target k --drop-incomplete", 0,
     "“note” holds categories"},
    {"made-inputs", SPARE, "lda t.tsv --target k --inputs log_x --log --drop-incomplete --json", 0,
     "\"rows_used\": 6"},
    {"used-up-and-ignored", SPARE, "prepare t.tsv --ignore x --log --of x --of y", 0,
     "log_x\tlog_y\t"},
    {"lost-class", SPARE, "prepare t.tsv --target k --sample 1", 0, "leaves no row of the class"},
    {"outliers-before-folds", "", "lda iris.tsv --target Species --drop-outliers 2 --folds 3", 0,
     "may be far too low"},
    {"class-in-a-step", SPARE, "prepare t.tsv --target x --log --of x", 1, "“x” is the class"},
    {"steps-in-the-report", "", "lda iris.tsv --target Species --drop-duplicates --pca 2", 0,
     "2 components hold 95.8%"},
    {"generated-to-output", "", "generate blobs --rows 3 --columns 2", 0, "v1\tv2\tclass\n"},

    {"no-model-there", "", "predict model.json iris.tsv", 1, "No such file"},
    {"generated-nowhere", "", "generate blobs --out no/t.tsv", 1, "No such file"},
    {"no-file-there", "", "som nothing.tsv", 1, "No such file"},
    {"folder-as-file", "", "describe .", 1, "directory"},
    {"empty-file", "", "som t.tsv", 1, "t.tsv: The file is empty"},
    {"ragged-row", "a\tb\n1\t2\n3\n", "describe t.tsv", 1, "Line 3 has 1 cell"},
    {"no-numeric-column", "a\tb\nx\ty\n", "som t.tsv", 1, "no numeric column"},
    {"why-no-numeric-column", "a\n1\n2\nn.d.\n", "som t.tsv", 1, "“n.d.” on line 4"},
    {"unknown-input", "", "som iris.tsv --inputs Petal.Width,Petal", 1, "no column named “Petal”"},
    {"unknown-class", "", "som iris.tsv --target species", 1, "“Petal.Width”, “Species”"},
    {"unknown-ignored", "", "som iris.tsv --ignore x", 1, "no column named “x”"},
    {"text-input", "", "som iris.tsv --inputs Species", 1, "“Species” holds text"},
    {"class-as-input", "a\n1\n", "som t.tsv --target a --inputs a", 1, "is the class"},
    {"empty-column", "a\tb\n1\tNA\n", "som t.tsv --inputs a,b", 1, "“b” has no values"},
    {"no-complete-row", "a\tb\n1\tNA\nNA\t2\n", "som t.tsv", 1, "Every row has a missing value"},
    {"infinity", "a\n1\n-Inf\n", "som t.tsv", 1, "“a” is infinite in row 2"},
    {"map-too-large", "", "som iris.tsv --width 1000000", 1, "of memory"},
    {"unwritable-folder", "", "som iris.tsv --out t.tsv/results", 1,
     "folder “t.tsv/results”: Not a"},
    {"start-of-wrong-size", "", "som iris.tsv --init-from iris.tsv --width 7 --height 7", 1,
     "has 150 rows"},
    {"start-repeats-a-unit", "unit_x\tunit_y\n1\t1\n1\t1\n", "som iris.tsv --init-from t.tsv", 1,
     "each unit of a map once"},
    {"start-from-a-model", "", "som iris.tsv --init-from model.json", 1, "codebook.tsv"},
    {"start-lacks-an-input", "x\n1\n", "som iris.tsv --init-from t.tsv", 1, "“Sepal.Length”"},

    {"no-command", "", "", 2, "Name a command"},
    {"unknown-command", "", "sum iris.tsv", 2, "no command named “sum”"},
    {"no-file", "", "som", 2, "Name the file"},
    {"empty-file-name", "", "som  --json", 2, "Name the file"},
    {"empty-start-name", "", "som iris.tsv --init-from=", 2, "--init-from: The name"},
    {"two-files", "", "som iris.tsv t.tsv", 2, "one too many"},
    {"unknown-flag", "", "som iris.tsv --epoch 3", 2, "--epoch"},
    {"flag-without-value", "", "som iris.tsv --epochs", 2, "--epochs"},
    {"bad-number", "", "som iris.tsv --threads 0", 2,
     "--threads: “0” is not a whole number from 1"},
    {"option-before-its-step", "", "prepare iris.tsv --of a --log", 2, "--of must follow a step"},
    {"no-class", "", "lda iris.tsv", 2, "--target"},
    {"two-evaluations", "", "qda iris.tsv --target Species --folds 3 --holdout 0.2", 2,
     "--folds does not go with"},
    {"bad-priors", "", "lda iris.tsv --target Species --priors setosa=-1", 2,
     "--priors: setosa: “-1”"},
    {"unknown-kind", "", "generate waves", 2, "waveform, blobs, unbalanced"},
    {"no-model", "", "predict iris.tsv", 2, "MODEL FILE"},
    {"unknown-preset", "", "som iris.tsv --preset x", 2, "no preset"},
    {"odd-hexagonal-torus", "", "som iris.tsv --grid hexagonal --topology toroidal --height 5", 2,
     "even height"},
};

static void test_case(const void *data)
{
    const Case *one = data;

    g_free(write_file("t.tsv", one->table, -1));
    g_auto(Outcome) outcome = run_cli(one->arguments);
    g_autofree char *said = g_strconcat(outcome.errors, outcome.output, NULL);

    assert_contains(said, one->message);
    g_assert_cmpint(outcome.status, ==, one->status);
    if (one->status != 0)
        g_assert_cmpstr(outcome.output, ==, "");
}

/* Returns the terminal that takes the launcher's standard error. */
static int add_terminal(GSubprocessLauncher *launcher)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);

    g_assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    g_subprocess_launcher_take_stderr_fd(launcher, open(ptsname(terminal), O_WRONLY | O_NOCTTY));
    return terminal;
}

static void test_progress_on_a_terminal(void)
{
    GSubprocessLauncher *launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    const int terminal = add_terminal(launcher);
    char shown[256] = "";
    g_auto(Outcome) outcome = launch_cli(launcher, "som iris.tsv --json");

    g_assert_cmpint(read(terminal, shown, sizeof shown - 1), >, 0);
    close(terminal);
    g_assert_true(g_regex_match_simple("\\[[# ]{20}\\] +\\d+%", shown, 0, 0));
    g_assert_true(g_str_has_prefix(outcome.output, "{"));
}

static void test_interrupt_keeps_a_network(void)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    const int terminal = add_terminal(launcher);
    g_autofree char *program = program_path("adit-cli");
    g_autofree char *iris = sample_path("iris.tsv");
    g_autofree char *output = NULL;
    char shown[256] = "";

    signal(SIGINT, SIG_DFL); /* a job in the background inherits it as ignored */
    g_autoptr(GSubprocess) process = g_subprocess_launcher_spawn(
        launcher, NULL, program, "mlp", iris, "--target=Species", "--epochs=1000000", NULL);
    while (!strstr(shown, "Ctrl+C"))
        g_assert_cmpint(read(terminal, shown, sizeof shown - 1), >, 0);
    g_subprocess_send_signal(process, SIGINT);
    g_assert_true(g_subprocess_communicate_utf8(process, NULL, NULL, &output, NULL, NULL));
    close(terminal);
    g_assert_true(g_subprocess_get_successful(process));
    assert_contains(output, "Permutation importance");
}

static void test_two_dots_behind_a_link(void)
{
    g_autofree char *inner = scratch_path("real/inner");
    g_autofree char *link = scratch_path("link");
    g_autofree char *rows = scratch_path("real/out/rows.tsv");

    g_assert_cmpint(g_mkdir_with_parents(inner, 0700), ==, 0);
    g_assert_cmpint(symlink(inner, link), ==, 0);
    g_free(write_file("real/data.tsv", "a\tb\n1\t2\n2\t1\n4\t4\n", -1));
    g_free(write_file("data.tsv", "a\tb\n1\t2\n2\t1\n", -1));

    g_autoptr(JsonNode) json = run_for_json("pca link/../data.tsv --json --out link/../out");
    assert_json(json, "$.summary.rows_used", "3");
    g_assert_true(g_file_test(rows, G_FILE_TEST_EXISTS));
}

static void test_private_files_stay_private(void)
{
    g_autofree char *folder = scratch_path("out");
    g_autofree char *link = scratch_path("link.html");

    g_assert_cmpint(g_mkdir(folder, 0700), ==, 0);

    g_autofree char *page = write_file("page.html", "old", -1);
    g_autofree char *table = write_file("out/columns.tsv", "old", -1);
    g_assert_cmpint(g_chmod(page, 0600) | g_chmod(table, 0600) | symlink(page, link), ==, 0);
    json_node_unref(run_for_json("describe iris.tsv --json --out out --report link.html"));
    for (const char *const *path = (const char *[]){page, table, NULL}; *path; path++) {
        g_autofree char *text = read_file(*path);
        GStatBuf file;

        assert_contains(text, "Sepal.Length");
        g_assert_cmpint(g_stat(*path, &file), ==, 0);
        g_assert_cmpuint(file.st_mode & 0777, ==, 0600);
    }
}

static void test_noncharacters_in_a_pdf(void)
{
    g_free(write_file("odd.tsv", "a\xef\xbf\xbf\tb\xef\xb7\x90\n1\t2\n2\t1\n4\t4\n", -1));

    g_auto(Outcome) outcome =
        run_cli("correlate odd.tsv --report odd.pdf --out out --figure-format pdf");
    g_assert_cmpstr(outcome.errors, ==, "");
    g_assert_cmpint(outcome.status, ==, 0);
}

static void test_depth_behind_a_comment(void)
{
    g_autofree char *brackets = g_strnfill(200000, '[');
    g_autofree char *text = g_strconcat("/* \" */", brackets, NULL);

    g_free(write_file("deep.json", text, -1));

    g_auto(Outcome) outcome = run_cli("predict deep.json iris.tsv");
    assert_contains(outcome.errors, "“deep.json” is not");
}

static void test_gzip_padded_with_zeros(void)
{
    /* "a\n1\n2\n" */
    static const char packed[64] = "\x1f\x8b\x08\000\000\000\000\000\x02\x03\x4b\xe4\x32\xe4\x32"
                                   "\xe2\x02\000\x80\xc2\x7f\x70\x06\000\000\000";

    g_free(write_file("a.tsv.gz", packed, sizeof packed));

    g_autoptr(JsonNode) json = run_for_json("describe a.tsv.gz --json");
    assert_json(json, "$.summary.rows", "2");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/cli/describe", test_describe);
    g_test_add_func("/cli/som-json", test_som_json_keeps_full_precision);
    g_test_add_func("/cli/flags-override-the-preset", test_flags_override_the_preset);
    g_test_add_func("/cli/out-folder", test_out_folder);
    g_test_add_func("/cli/from-generate-to-predict", test_from_generate_to_predict);
    g_test_add_func("/cli/report-keeps-choices", test_a_report_keeps_the_choices);
    g_test_add_func("/cli/model-keeps-meanings", test_a_model_keeps_what_values_mean);
    g_test_add_func("/cli/failed-export", test_failed_export_changes_no_file);
    g_test_add_func("/cli/long-rows", test_long_rows_come_whole);
    g_test_add_func("/cli/progress-on-a-terminal", test_progress_on_a_terminal);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/cli/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/cli/interrupt-keeps-a-network", test_interrupt_keeps_a_network);
    g_test_add_func("/cli/two-dots-behind-a-link", test_two_dots_behind_a_link);
    g_test_add_func("/cli/private-files-stay-private", test_private_files_stay_private);
    g_test_add_func("/cli/noncharacters-in-a-pdf", test_noncharacters_in_a_pdf);
    g_test_add_func("/cli/depth-behind-a-comment", test_depth_behind_a_comment);
    g_test_add_func("/cli/gzip-padded-with-zeros", test_gzip_padded_with_zeros);
    return g_test_run();
}
