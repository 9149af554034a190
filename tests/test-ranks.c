/* Each method on MPI ranks, against its result on this computer. */
#include "engine/import/options.h"
#include "engine/report/views.h"
#include "engine/run/shares.h"
#include "engine/worker/remote.h"
#include "tests/command.h"
#include "tests/degenerate.h"
#include "tests/ranks.h"

typedef struct {
    const char *name;
    const char *method;
    const char *sample; /* whose rows are sorted by class, so that shares lack classes */
    const char *settings;
    double tolerance;
} Case;

/* Single precision rounds by where a block of rows starts. */
static const Case everywhere[] = {
    {"som", "som", "wine.tsv", "target=class width=6 epochs=8", 1e-4},
    {"kmeans", "kmeans", "wine.tsv", "target=class max-clusters=4 restarts=2", 1e-4},
    {"lda", "lda", "wine.tsv", "target=class evaluation=folds folds=3", 1e-8},
    {"qda", "qda", "wine.tsv", "target=class evaluation=holdout", 1e-8},
    {"bicluster", "bicluster", "planted-synthetic.tsv",
     "target=group batch=133 passes=6 order=shuffled", 1e-8},
    {"full-batch", "mlp", "wine.tsv", "target=class hidden=5 epochs=12 batch=1000", 1e-3},
    {"mini-batch", "mlp", "wine.tsv", "target=class hidden=5,4 epochs=6 batch=16", 1e-3},
};

static const Case on_three[] = {
    {"torus", "som", "wine.tsv", "width=6 epochs=5 grid=hexagonal topology=toroidal init=random",
     1e-4},
    {"genes-in-rows", "bicluster", "wine.tsv", "genes-in-rows=yes batch=2 passes=2", 1e-8},
    {"pca", "pca", "wine.tsv", "target=class components=13", 1e-9},
    {"wide-pca", "pca", "planted-synthetic.tsv", "target=group", 1e-8},
    {"random-starts", "kmeans", "wine.tsv", "clusters=4 init=random scale=range", 1e-4},
    {"stepwise", "lda", "wine.tsv", "target=class selection=stepwise evaluation=leave-one-out",
     1e-8},
    {"parsimonious", "qda", "iris.tsv",
     "target=Species strategy=parsimonious evaluation=leave-one-out", 1e-8},
    {"gaps-and-roc", "lda", "pima.tsv", "target=diabetes missing=mean evaluation=folds", 1e-8},
    {"network-folds", "mlp", "pima.tsv",
     "target=diabetes hidden=3 epochs=3 evaluation=folds folds=2", 1e-3},
};

static void compare(const Case *job, const AditDataset *dataset, const char *place)
{
    g_autoptr(AditReport) here = run_method(job->method, dataset, "%s", job->settings);
    g_autoptr(AditReport) there = run_method(job->method, dataset, "%s %s", job->settings, place);

    g_test_message("%s", place);
    assert_same_report(there, here, job->tolerance);
    g_assert_cmpuint(there->warnings->len, ==, here->warnings->len);
    g_assert_cmpuint(there->workers->len, ==, adit_job_get_size(there->job, "ranks"));
}

static void test_everywhere(const void *data)
{
    const Case *job = data;
    g_autoptr(AditDataset) dataset = import_sample(job->sample);

    for (const char *const *place =
             (const char *[]){"ranks=1", "ranks=2 threads=3", "ranks=3", "ranks=5", NULL};
         *place; place++)
        compare(job, dataset, *place);

    g_autoptr(AditReport) first =
        run_method(job->method, dataset, "%s ranks=3 threads=1", job->settings);
    g_autoptr(AditReport) second =
        run_method(job->method, dataset, "%s ranks=3 threads=2", job->settings);
    g_autofree char *expected = spell_out(first);
    g_autofree char *actual = spell_out(second);
    g_assert_true(g_str_equal(actual, expected));
}

static void test_on_three(const void *data)
{
    const Case *job = data;
    g_autoptr(AditDataset) dataset = import_sample(job->sample);

    compare(job, dataset, "ranks=3");
}

static void test_degenerate_tables(void)
{
    static const char *const jobs[][3] = {
        {"kmeans", "clusters=2 restarts=1", "wcss"},
        {"som", "width=2 height=1 epochs=3", "quantization_error"},
        {"bicluster", "atoms=1 passes=2", "explained"},
        {"mlp", "target=k hidden=2 epochs=2", "loss"},
        {"lda", "target=k shrinkage=0.5", "error_rate"},
        {"pca", "target=k", "explained"},
    };

    check_degenerate_tables(jobs, G_N_ELEMENTS(jobs), 3, "ranks=2 threads=1");
}

static void test_fewer_rows_than_ranks(void)
{
    static const Case jobs[] = {
        {.method = "som", .settings = "width=2 epochs=3", 1e-4},
        {.method = "kmeans", .settings = "clusters=2", 1e-4},
        {.method = "bicluster", .settings = "target=kind atoms=1 passes=3", 1e-8},
        {.method = "lda", .settings = "target=kind", 1e-8},
        {.method = "qda", .settings = "target=kind", 1e-8},
        {.method = "mlp", .settings = "target=kind hidden=2 epochs=4 validation=0", 1e-3},
    };
    g_autoptr(AditDataset) four = import_text("x\tkind\n1\ta\n2.5\ta\n7\tb\n9.25\tb\n", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++)
        compare(&jobs[i], four, "ranks=5");
}

/* The columns are uncorrelated, so that their z-scores have no longest axis. */
static void test_tied_axes(void)
{
    g_autoptr(JsonNode) here = run_for_json("som iris.tsv --pca 4 --width 8 --epochs 5 --json");
    g_autoptr(JsonNode) there =
        run_for_json("som iris.tsv --pca 4 --width 8 --epochs 5 --ranks 3 --json");
    g_autofree char *expected = query(here, "$.summary.quantization_error");
    g_autofree char *actual = query(there, "$.summary.quantization_error");

    g_assert_cmpfloat_with_epsilon(g_ascii_strtod(actual, NULL), g_ascii_strtod(expected, NULL),
                                   1e-9);
}

/* Whole shares are left without a usable row. */
static void test_categories_and_gaps(void)
{
    g_autoptr(GString) text = g_string_new("x\ty\tcolour\tkind\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (int row = 0; row < 301; row++)
        g_string_append_printf(text, "%.3f\t%s\t%s\t%s\n", draw_normal(random) + row % 2,
                               row < 110 ? "NA"
                                         : adit_format_number(draw_normal(random), 4, ADIT_TEXT),
                               row > 250 ? "blue"
                               : row % 3 ? "red"
                                         : "green",
                               row % 2 ? "odd" : "even");

    g_autoptr(AditDataset) dataset = import_text(text->str, NULL);
    compare(&(Case){.method = "lda", .settings = "target=kind inputs=x,y,colour", 1e-8}, dataset,
            "ranks=3");
    compare(&(Case){.method = "mlp", .settings = "target=kind hidden=3 epochs=3", 1e-3}, dataset,
            "ranks=3");
    compare(&(Case){.method = "kmeans", .settings = "clusters=3", 1e-4}, dataset, "ranks=3");
}

/* The ranks start in another folder, and get the files from Adit. */
static void test_files_travel(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autofree char *test = sample_path("iris.tsv");
    g_autofree char *start = write_file("start.tsv", "Sepal.Length\tSepal.Width\n5\t3\n7\t3\n", -1);
    g_autofree char *tested = g_strconcat("target=Species evaluation=test test=", test, NULL);
    g_autofree char *started =
        g_strconcat("inputs=Sepal.Length,Sepal.Width init-from=", start, NULL);

    compare(&(Case){.method = "lda", .settings = tested, 1e-8}, iris, "ranks=2");
    compare(&(Case){.method = "kmeans", .settings = started, 1e-4}, iris, "ranks=2");
}

static void test_genetic_search(void)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    const char *settings = "target=class search=genetic population=6 generations=2 epochs=5";
    g_autoptr(AditReport) here = run_method("mlp", wine, "%s", settings);
    g_autoptr(AditReport) there = run_method("mlp", wine, "%s ranks=3", settings);

    g_assert_cmpstr(there->title, ==, here->title);
    g_assert_cmpfloat(get_summary(there, "shapes_tried"), ==, get_summary(here, "shapes_tried"));
    g_assert_cmpfloat_with_epsilon(get_summary(there, "loss"), get_summary(here, "loss"), 1e-3);
}

static void test_stop_and_keep(void)
{
    g_autoptr(AditReport) report = stop_and_keep("epochs=1000000 patience=0 ranks=2", "learning");

    g_assert_cmpfloat(get_summary(report, "epochs"), <, 1000000);
}

static void test_a_device_on_each(void)
{
    static const char *const jobs[][3] = {{"kmeans", "clusters=3 restarts=2", "wcss"},
                                          {"som", "width=6 epochs=6", "quantization_error"},
                                          {"mlp", "target=class hidden=4 epochs=4", "loss"}};
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GArray) devices = adit_remote_list_devices(monitor, NULL);

    if (devices->len == 0) {
        g_test_skip("Built without OpenCL");
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autoptr(AditReport) here = run_method(jobs[i][0], wine, "%s", jobs[i][1]);
        g_autoptr(AditReport) there =
            run_method(jobs[i][0], wine, "%s ranks=2 device=opencl", jobs[i][1]);

        g_assert_cmpfloat_with_epsilon(
            get_summary(there, jobs[i][2]) / get_summary(here, jobs[i][2]), 1, 1e-3);
        g_assert_nonnull(there->device_name);
        g_assert_cmpfloat(g_array_index(there->workers, AditWorkerTime, 1).computing, >, 0);
    }
}

/* Quoted line breaks lie where the ranks' parts meet, and a category first occurs in the last. */
static void test_shared_file(void)
{
    static const Case jobs[] = {{.method = "lda", .settings = "target=kind", 1e-8},
                                {.method = "kmeans", .settings = "clusters=3 target=kind", 1e-4}};
    g_autoptr(GString) text = g_string_new("x;y;note;kind\r\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(5);

    for (int row = 0; row < 30011; row++)
        g_string_append_printf(text, "%d,%02d;%s;\"one\n1;2;3;%d\";%s\r\n", row % 7 + row / 9000,
                               g_rand_int_range(random, 0, 100),
                               row % 1000 == 5
                                   ? ""
                                   : adit_format_number(g_rand_int_range(random, 0, 1000000000),
                                                        ADIT_DIGITS_EXACT, ADIT_TEXT),
                               row % 2,
                               row > 29000             ? "Odd"
                               : row % 2 && row < 9000 ? "odd"
                                                       : "even");

    g_autofree char *path = write_file("shared.csv", text->str, -1);
    g_autoptr(AditDataset) dataset = import_path(path, NULL);
    g_autoptr(AditJob) options = adit_job_new(&adit_import_method);
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autoptr(AditMonitor) monitor = adit_monitor_new();
        g_autoptr(AditJob) job = make_job(jobs[i].method, jobs[i].settings);
        g_autoptr(GError) error = NULL;

        apply_settings(job, "ranks=3");

        g_autoptr(AditReport) dealt = try_job(dataset, job, 1, NULL);
        g_autoptr(AditReport) read =
            adit_run_shared(&adit_remote, path, options, job, TRUE, monitor, &error);
        g_assert_no_error(error);
        g_assert_true(has_warning(read->warnings, "both “odd” and “Odd”"));
        assert_same_report(read, dealt, jobs[i].tolerance);
        g_assert_cmpuint(g_array_index(read->workers, AditWorkerTime, 2).rows, <, 11000);
    }
}

enum { MIRRORS = 512 };

/* An emulation of ranks that all hold the same rows. A sum with a place for each rank has only this
 * one's filled in. */
static void sum_mirrors(AditPeers *peers, int64_t *values, size_t count)
{
    for (size_t i = count; i-- > 0;)
        values[i] = count == MIRRORS ? values[0] : values[i] * MIRRORS;
}

static void gather_mirrors(AditPeers *peers, const void *own, void *all, const int64_t *sizes)
{
    for (size_t rank = 0; sizes[0] > 0 && rank < MIRRORS; rank++)
        memcpy((char *)all + rank * (size_t)sizes[0], own, (size_t)sizes[0]);
}

static size_t exchange_with_mirror(AditPeers *peers, size_t other, const void *out, size_t out_size,
                                   void *in, size_t in_size)
{
    if (in && out)
        memcpy(in, out, out_size);
    return out ? out_size : 0;
}

static void test_counts_past_32_bits(void)
{
    AditPeers peers = {0, MIRRORS, .sum = sum_mirrors, .gather = gather_mirrors,
                       .exchange = exchange_with_mirror};
    g_autoptr(AditDataset) share = generate("kind=unbalanced rows=9000000 columns=1 shares=8,1,1");
    g_autoptr(AditJob) job = make_job("lda", "target=class");
    g_autoptr(AditReport) alone = try_job(share, job, 1, NULL);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    adit_share_join(&peers, share, TRUE);

    g_autoptr(AditReport) all =
        adit_run_as_worker(&(AditOrder){job, share}, NULL, &peers, monitor, NULL);
    g_assert_cmpfloat(get_cell(get_table(all, "confusion"), "c1", 0), >, G_MAXINT32);
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(all, "confusion"), "c1", 0) /
                                       get_cell(get_table(alone, "confusion"), "c1", 0),
                                   MIRRORS, 1e-3);
    g_assert_cmpfloat_with_epsilon(get_summary(all, "error_rate"), get_summary(alone, "error_rate"),
                                   1e-6);
}

static void test_refusals(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditDataset) far = import_text("x\n1\n2\n3\nInf\n", NULL);

    assert_refused("som", iris, "training=sequential ranks=2", "without ranks");
    assert_refused("kmeans", far, "ranks=3", "infinite in row 4 ");
    assert_refused("kmeans", iris, "profile=none", "no profile named “none”");
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(everywhere); i++) {
        g_autofree char *path = g_strconcat("/ranks/one-to-five/", everywhere[i].name, NULL);
        g_test_add_data_func(path, &everywhere[i], test_everywhere);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(on_three); i++) {
        g_autofree char *path = g_strconcat("/ranks/three/", on_three[i].name, NULL);
        g_test_add_data_func(path, &on_three[i], test_on_three);
    }
    g_test_add_func("/ranks/fewer-rows-than-ranks", test_fewer_rows_than_ranks);
    g_test_add_func("/ranks/categories-and-gaps", test_categories_and_gaps);
    g_test_add_func("/ranks/degenerate-tables", test_degenerate_tables);
    g_test_add_func("/ranks/tied-axes", test_tied_axes);
    g_test_add_func("/ranks/files-travel", test_files_travel);
    g_test_add_func("/ranks/genetic-search", test_genetic_search);
    g_test_add_func("/ranks/stop-and-keep", test_stop_and_keep);
    g_test_add_func("/ranks/a-device-on-each", test_a_device_on_each);
    g_test_add_func("/ranks/shared-file", test_shared_file);
    g_test_add_func("/ranks/counts-past-32-bits", test_counts_past_32_bits);
    g_test_add_func("/ranks/refusals", test_refusals);
    return g_test_run();
}
