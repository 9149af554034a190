/* The OpenCL kernels, on PoCL and under Oclgrind. */
#include "engine/report/views.h"
#include "engine/worker/remote.h"
#include "tests/degenerate.h"
#include "tests/reference-network.h"
#include "tests/trial.h"
#include "tests/worker.h"

static void test_one_step(void)
{
    check_awkward_sizes("device=opencl", 2e-5, 1);
}

/* Rows move from one centre's sums to another's, far from the origin. */
static void test_later_steps(void)
{
    g_auto(Matrix) rows = make_rows(1500, 6, 1);

    for (size_t i = 0; i < rows.rows * rows.columns; i++)
        rows.values[i] += 1e6;
    check_trial((Trial){{6, 3}, &rows, pick_start(&rows, 18, 0.1), 1.1, 2e-5, "device=opencl"}, 3);
}

static void test_whole_runs(void)
{
    static const char *const jobs[][3] = {
        {"kmeans", "clusters=20 restarts=3 target=Class", "wcss"},
        {"kmeans", "max-clusters=4 restarts=1 init=random", "wcss"},
        {"som", "width=12 epochs=15 target=Class", "quantization_error"},
    };
    g_autoptr(AditDataset) shuttle = import_sample("shuttle.tsv");

    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autoptr(AditReport) here = run_method(jobs[i][0], shuttle, "%s", jobs[i][1]);
        g_autoptr(AditReport) there =
            run_method(jobs[i][0], shuttle, "%s device=opencl", jobs[i][1]);
        g_autofree char *model = save_model(there);
        g_autoptr(AditReport) scored = run_method("predict", shuttle, "model=%s", model);
        g_autoptr(AditTable) expected = adit_report_dup_rows(there);
        g_autoptr(AditTable) actual = adit_report_dup_rows(scored);

        g_assert_cmpfloat_with_epsilon(
            get_summary(there, jobs[i][2]) / get_summary(here, jobs[i][2]), 1, 1e-3);
        g_assert_cmpuint(there->tables->len, ==, here->tables->len);
        g_assert_cmpuint(there->figures->len, ==, here->figures->len);
        assert_same_table(actual, expected, 1e-12);
        assert_contains(there->device_name, "(CPU)");
        for (AditDevicePhase phase = 0; phase < ADIT_DEVICE_PHASES; phase++)
            g_assert_cmpfloat(there->device_seconds[phase], >, 0);
    }
}

/* The rows take 560,000 bytes. */
static void test_same_bits_in_any_chunks(void)
{
    static const char *const jobs[][2] = {{"kmeans", "clusters=30 restarts=2 iterations=8"},
                                          {"som", "width=5 epochs=4"}};
    g_auto(Matrix) rows = make_rows(20000, 7, 2);
    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);

    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autofree char *expected = NULL;

        for (const char *const *bytes = (const char *[]){"9000000", "700000", "60000", NULL};
             *bytes; bytes++) {
            set_variable("ADIT_OPENCL_MEMORY", *bytes);
            set_variable("POCL_MAX_PTHREAD_COUNT", expected ? "3" : "1");

            g_autoptr(AditReport) report =
                run_method(jobs[i][0], dataset, "%s device=opencl", jobs[i][1]);
            g_autofree char *actual = spell_out(report);
            expected = expected ? expected : g_strdup(actual);
            g_assert_true(g_str_equal(actual, expected));
        }
    }
    set_variable("ADIT_OPENCL_MEMORY", "3000");
    assert_refused("kmeans", dataset, "clusters=30 device=opencl", "leave no room for rows");
}

static void test_too_fine_for_single_precision(void)
{
    g_auto(Matrix) rows = make_rows(500, 2, 3);

    for (size_t i = 0; i < rows.rows * rows.columns; i++)
        rows.values[i] += i / rows.columns % 2 ? 1e8 : -1e8;

    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
    g_autoptr(AditReport) report =
        run_method("kmeans", dataset, "clusters=6 restarts=1 iterations=9 device=opencl");
    g_assert_true(has_warning(report->warnings, "single precision"));
}

/* A worker is slow to start, so the methods take the tables in turn. */
static void test_degenerate_tables(void)
{
    static const char *const jobs[][3] = {
        {"kmeans", "clusters=2 restarts=1", "wcss"},
        {"som", "width=2 height=1 epochs=3 scale=none", "quantization_error"},
        {"bicluster", "atoms=1 passes=2", "explained"},
        {"mlp", "target=k hidden=2 epochs=2", "loss"},
    };

    check_degenerate_tables(jobs, G_N_ELEMENTS(jobs), 2, "device=opencl");
}

/* Units that started as copies of each other would stay so in single precision. */
static void test_map_of_a_line(void)
{
    g_auto(Matrix) rows = make_rows(200, 1, 6);
    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);

    assert_same_elsewhere("som", dataset, "width=6 height=5 epochs=8", "device=opencl",
                          "quantization_error");
}

static GArray *list_devices(void)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    return adit_remote_list_devices(monitor, NULL);
}

static void test_devices(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(GArray) devices = list_devices();

    g_assert_cmpuint(devices->len, ==, 1);
    g_assert_cmpint(g_array_index(devices, AditDeviceInfo, 0).kind, ==, ADIT_DEVICE_CPU);
    g_assert_cmpuint(g_array_index(devices, AditDeviceInfo, 0).memory, >, 1000000);
    assert_refused("kmeans", iris, "device=opencl opencl=2",
                   "no OpenCL device 2: this computer has 1");
    assert_refused("lda", iris, "target=Species device=opencl", "this computer");
    assert_refused("som", iris, "training=sequential device=opencl", "equential");

    set_variable("OCL_ICD_VENDORS", "/nonexistent");
    g_autoptr(GArray) none = list_devices();
    g_assert_cmpuint(none->len, ==, 0);
    assert_refused("kmeans", iris, "device=opencl", "pocl-opencl-icd");
}

static void test_build_failure(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    set_variable("POCL_EXTRA_BUILD_FLAGS", "-Dwinner=+");
    assert_refused("kmeans", iris, "device=opencl", "do not compile for");
    assert_refused("kmeans", iris, "device=opencl", "error: ");
}

static void test_network_steps(void)
{
    check_network_gradients("device=opencl");
    check_awkward_networks("device=opencl");
}

/* The same batches, validation rows, folds and test file as on the processor. */
static void test_network_runs(void)
{
#define NETWORK "target=class hidden=12 activation=tanh epochs=6 batch=50 "
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autofree char *path = sample_path("wine.tsv");
    g_autofree char *tested = g_strconcat("evaluation=test test=", path, NULL);
    const char *const jobs[] = {tested, "evaluation=folds folds=2",
                                "search=genetic population=3 generations=2 max-units=20"};

    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autoptr(AditReport) here = run_method("mlp", wine, NETWORK "%s", jobs[i]);
        g_autoptr(AditReport) there = run_method("mlp", wine, NETWORK "%s device=opencl", jobs[i]);

        g_assert_cmpfloat(compare_weights(there, here), <, 1e-4);
        assert_same_table(get_table(there, "epochs"), get_table(here, "epochs"), 1e-4);
        assert_same_table(get_table(there, "evaluation"), get_table(here, "evaluation"), 0);
        g_assert_cmpfloat(there->device_seconds[ADIT_DEVICE_KERNELS], >, 0);
        g_assert_cmpfloat(adit_report_get_host_seconds(there), >, 0);
    }
    assert_refused("mlp", wine, "target=class optimizer=momentum rate=1000 device=opencl",
                   "diverged in epoch 1");
    set_variable("ADIT_OPENCL_MEMORY", "27000");
    check_network_steps(150, 5, 3, "hidden=20 device=opencl");
    assert_refused("mlp", wine, "target=class device=opencl", "do not fit in the memory of");
}

/* Returns the path of its log; or NULL, and skips the test. */
static char *start_oclgrind(const char *limits, const char *options)
{
    g_autofree char *oclgrind = g_find_program_in_path("oclgrind");
    g_autofree char *script = g_strdup_printf(
        "export ASAN_OPTIONS=verify_asan_link_order=0\nexec oclgrind --data-races --uniform-writes "
        "--uninitialized --check-api %s %s \"$WORKER\" 2>>log",
        limits, options);

    if (!oclgrind) {
        g_test_skip("Oclgrind is not installed.");
        return NULL;
    }
    wrap_worker(script);
    return scratch_path("log");
}

static void assert_clean(const AditReport *report, const char *path)
{
    g_autofree char *log = read_file(path);

    assert_contains(report->device_name, "Oclgrind");
    g_assert_cmpstr(log, ==, "");
}

static AditReport *check_biclusters(const char *settings)
{
    g_auto(Matrix) rows = make_rows(7, 150, 5);
    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
    g_autoptr(AditReport) here = run_method("bicluster", dataset, "%s", settings);
    AditReport *there = run_method("bicluster", dataset, "%s device=opencl", settings);

    assert_same_table(get_table(there, "atoms"), get_table(here, "atoms"), 1e-3);
    assert_same_table(get_table(there, "learning"), get_table(here, "learning"), 1e-3);
    return there;
}

static void test_biclusters(void)
{
    g_autoptr(AditDataset) planted = import_sample("planted-synthetic.tsv");

    adit_report_unref(check_biclusters("passes=2"));
    adit_report_unref(check_biclusters("batch=140 passes=20 order=shuffled atoms=4"));
    adit_report_unref(check_biclusters("batch=0 passes=5 coding=diffusion iterations=500"));
    assert_refused("bicluster", planted,
                   "batch=0 coding=diffusion coding-step=0.5 iterations=2000 device=opencl",
                   "diverged");
    set_variable("ADIT_OPENCL_MEMORY", "50000");
    assert_refused("bicluster", planted, "device=opencl", "does not fit in the memory");
}

static void test_biclusters_under_oclgrind(void)
{
    g_autofree char *path = start_oclgrind("--max-wgsize 12", "--build-options -cl-opt-disable");

    for (const char *const *settings =
             (const char *[]){"batch=140 passes=1 atoms=2",
                              "batch=0 passes=1 coding=diffusion iterations=3", NULL};
         path && *settings; settings++) {
        g_autoptr(AditReport) report = check_biclusters(*settings);
        assert_clean(report, path);
    }
}

/* With so little local memory, the centres take several tiles and most sums are global. */
static void test_oclgrind(const void *limits)
{
    g_autofree char *path = start_oclgrind(limits, "");

    if (!path)
        return;

    g_auto(Matrix) rows = make_rows(301, 5, 4);
    g_autoptr(AditDataset) dataset = dataset_from_matrix(&rows);
    check_trial((Trial){{7, 5}, &rows, pick_start(&rows, 35, 0.1), 1.1, 2e-5, "device=opencl"}, 2);

    g_autoptr(AditReport) report =
        run_method("kmeans", dataset, "clusters=2 restarts=2 device=opencl");
    assert_clean(report, path);
}

/* Oclgrind 21.10 cannot follow the instruction that its optimizer puts around a division. */
static void test_network_under_oclgrind(const void *limits)
{
    g_autofree char *path = start_oclgrind(limits, "--build-options -cl-opt-disable");

    if (!path)
        return;
    check_network_steps(21, 3, 3, "hidden=5 device=opencl");

    /* Two parts of a gradient, a short last batch, and validation rows. */
    g_autoptr(AditDataset) dataset = generate("kind=blobs rows=300 columns=2 classes=2");
    g_autoptr(AditReport) report = run_method(
        "mlp", dataset,
        "target=class hidden=2 loss=squared optimizer=momentum batch=260 epochs=1 device=opencl");
    assert_clean(report, path);
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);
    g_test_add_func("/opencl/one-step", test_one_step);
    g_test_add_func("/opencl/later-steps", test_later_steps);
    g_test_add_func("/opencl/whole-runs", test_whole_runs);
    g_test_add_func("/opencl/chunks", test_same_bits_in_any_chunks);
    g_test_add_func("/opencl/too-fine", test_too_fine_for_single_precision);
    g_test_add_func("/opencl/degenerate-tables", test_degenerate_tables);
    g_test_add_func("/opencl/map-of-a-line", test_map_of_a_line);
    g_test_add_func("/opencl/network-steps", test_network_steps);
    g_test_add_func("/opencl/network-runs", test_network_runs);
    g_test_add_func("/opencl/biclusters", test_biclusters);
    g_test_add_func("/opencl/biclusters-under-oclgrind", test_biclusters_under_oclgrind);
    g_test_add_func("/opencl/devices", test_devices);
    g_test_add_func("/opencl/build-failure", test_build_failure);
    g_test_add_data_func("/opencl/oclgrind", "", test_oclgrind);
    g_test_add_data_func("/opencl/oclgrind-small-device",
                         "--max-wgsize 12 --local-mem-size 1024 --global-mem-size 12000",
                         test_oclgrind);
    g_test_add_data_func("/opencl/oclgrind-network", "", test_network_under_oclgrind);
    g_test_add_data_func("/opencl/oclgrind-network-small-device",
                         "--max-wgsize 12 --local-mem-size 2048", test_network_under_oclgrind);
    return g_test_run();
}
