/* Where a run's time went, and scaling studies. No test depends on how long anything takes. */
#include "engine/timing/breakdown.h"
#include "engine/timing/findings.h"
#include "engine/timing/study.h"
#include "engine/worker/remote.h"
#include "tests/command.h"
#include "tests/worker.h"

static AditJob *make_study(const char *settings)
{
    AditJob *study = adit_job_new(&adit_study_method);

    apply_settings(study, settings);
    return study;
}

static AditReport *try_study(const char *method, const char *job_settings, const char *settings,
                             GError **error)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditJob) job = make_job(method, job_settings);
    g_autoptr(AditJob) study = make_study("repeats=2 warm-ups=0");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    apply_settings(study, settings);
    return adit_study_run(wine, job, study, monitor, error);
}

static void assert_column(const AditReport *report, const char *column, const char *expected)
{
    const AditColumn *cells = adit_table_find(get_table(report, "settings"), column, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (size_t row = 0; row < adit_column_get_rows(cells); row++)
        g_string_append_printf(text, "%s%s", row ? " " : "",
                               adit_column_format(cells, row, ADIT_DIGITS_EXACT, ADIT_TEXT));
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_phases_add_up(void)
{
    g_autoptr(AditDataset) shuttle = import_sample("shuttle.tsv");
    g_autoptr(AditReport) report = adit_report_add_timing(run_som(shuttle, "epochs=10 threads=3"));
    const AditTable *phases = get_table(report, "phases");
    double total = 0;

    for (size_t row = 0; row < ADIT_PHASES; row++)
        total += get_cell(phases, "seconds", row);
    g_assert_cmpfloat_with_epsilon(
        total, shuttle->origin->seconds + adit_report_get_run_seconds(report), 1e-4);
    g_assert_cmpfloat(get_cell(phases, "seconds", find_row(phases, "phase", "computing")), >, 0);
    g_assert_cmpfloat(get_cell(phases, "seconds", find_row(phases, "phase", "transfer")), ==, 0);
    g_assert_cmpuint(adit_table_get_rows(get_table(report, "workers")), ==, 3);
    g_assert_cmpuint(get_figure(report, "workers")->chart.y.names->len, ==, 3);
}

/* Made-up times of 2 + 8 ÷ p seconds, on a machine that has cores for 8 threads. */
static void test_arithmetic(void)
{
    g_autoptr(AditJob) job = make_job("som", "");
    g_autoptr(AditJob) study = make_study("counts=16,2,4,8,7,2");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditReport) report = adit_report_new_bare("made up", job);
    g_auto(AditPlan) plan = {0};

    g_assert_true(adit_plan_make(&plan, job, 1000, study, monitor, NULL));
    for (guint i = 0; i < plan.trials->len; i++) {
        AditTrial *trial = adit_plan_get(&plan, i);
        const double median = trial->threads > 8 ? 1 : 2 + 8.0 / (double)trial->threads;

        g_assert_cmpint(trial->is_crowded, ==, trial->threads > adit_choose_threads(0));
        trial->is_crowded = trial->threads > 8;
        g_array_append_vals(trial->seconds, (double[]){2 * median, 0.8 * median, median}, 3);
    }
    adit_findings_report(&plan, study, 1000, report);
    assert_column(report, "threads", "1 2 4 7 8 16");
    assert_column(report, "oversubscribed", "no no no no no yes");
    g_assert_cmpfloat(get_cell(get_table(report, "speedup"), "median", 2), ==, 2.5);
    g_assert_cmpfloat(get_cell(get_table(report, "speedup"), "least", 2), ==, 1.25);
    g_assert_cmpfloat(get_cell(get_table(report, "efficiency"), "median", 2), ==, 0.625);
    g_assert_cmpfloat(get_cell(get_table(report, "throughput"), "median", 2), ==, 250);
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "amdahl"), "parallel_fraction", 0),
                                   0.8, 1e-12);
    g_assert_cmpfloat_with_epsilon(get_cell(get_table(report, "amdahl"), "projected_limit", 0), 5,
                                   1e-12);

    /* Seven threads come within 5% of eight. */
    g_assert_cmpuint(adit_job_get_size(report->advice, "threads"), ==, 7);
    g_assert_true(g_ptr_array_find_with_equal_func(get_figure(report, "speedup")->chart.groups,
                                                   "More workers than cores", g_str_equal, NULL));
}

static void test_threads_and_strategies(void)
{
    g_autoptr(AditReport) network = try_study("mlp", "target=class epochs=3", "counts=3", NULL);
    g_autoptr(AditReport) strategies =
        try_study("qda", "target=class strategy=single", "over=strategies counts=2,3", NULL);

    assert_column(network, "result", "identical identical");
    assert_column(network, "repeats", "2 2");
    assert_contains(network->verdict, "agree bit for bit");
    g_assert_cmpstr(get_figure(network, "throughput")->chart.y.label, ==, "MCUPS");
    assert_column(strategies, "series", "serial balanced balanced parsimonious parsimonious");
    g_assert_cmpfloat(get_summary(strategies, "largest_difference"), <, 1e-9);
}

static void test_a_method_without_a_model(void)
{
    g_autoptr(AditReport) report =
        try_study("bicluster", "genes-in-rows=yes batch=0 passes=5", "counts=3", NULL);

    assert_column(report, "result", "identical identical");
    g_assert_cmpstr(get_figure(report, "throughput")->chart.y.label, ==, "Genes per second");
}

static void test_rows(void)
{
    g_autoptr(AditReport) sizes =
        try_study("som", "epochs=2 threads=2", "over=rows sizes=178,50", NULL);
    g_autoptr(AditReport) weak = try_study("lda", "target=class", "over=weak counts=2,4", NULL);

    assert_column(sizes, "rows", "50 50 178 178");
    assert_column(sizes, "result", "identical identical identical identical");
    g_assert_cmpuint(adit_job_get_size(sizes->advice, "width"), ==, 26);
    assert_column(weak, "rows", "44 89 178");
    g_assert_null(weak->advice);
}

static void test_side_by_side(void)
{
    g_autoptr(AditReport) report =
        try_study("kmeans", "clusters=3", "over=both counts=4 repeats=1", NULL);

    if (report->warnings->len > 0 && has_warning(report->warnings, "built without MPI")) {
        g_test_skip("Built without MPI");
        return;
    }
    assert_column(report, "series", "serial openmp mpi mpi hybrid");
    assert_column(report, "ranks", "NA NA 1 4 2");
    assert_column(report, "threads", "1 4 1 1 2");
    g_assert_cmpfloat(get_cell(get_table(report, "phases"), "start", 4), >, 0);
}

static void test_devices(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(AditReport) report =
        try_study("kmeans", "clusters=3 restarts=1", "over=devices repeats=1", &error);

    if (error && g_str_equal(error->message, adit_devices_explain_none())) {
        g_test_skip("Built without OpenCL");
        return;
    }
    g_assert_cmpstr(get_text(get_table(report, "settings"), "result",
                             find_row(get_table(report, "settings"), "series", "opencl-1")),
                    !=, "different");
}

static void test_a_failure_keeps_the_rest(void)
{
    set_variable("ADIT_WORKER", "/bin/false");

    g_autoptr(AditReport) report = try_study("kmeans", "clusters=3", "over=both counts=2", NULL);
    assert_column(report, "series", "serial openmp");
    g_assert_true(has_warning(report->warnings, "“MPI, 2 ranks × 1 thread” has failed"));
}

static void *cancel_after_three_runs(void *monitor)
{
    while (!adit_monitor_get_progress(monitor).can_finish ||
           adit_monitor_get_progress(monitor).passes_done < 3)
        g_usleep(200);
    adit_monitor_cancel(monitor);
    return NULL;
}

static void test_cancel_keeps_what_was_measured(void)
{
    g_autoptr(AditDataset) shuttle = import_sample("shuttle.tsv");
    g_autoptr(AditJob) job = make_job("som", "epochs=20");
    g_autoptr(AditJob) study = make_study("counts=2 repeats=100 warm-ups=0");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    GThread *thread = g_thread_new("cancel", cancel_after_three_runs, monitor);
    g_autoptr(AditReport) report = adit_study_run(shuttle, job, study, monitor, NULL);
    g_autoptr(GError) error = NULL;

    g_thread_join(thread);
    g_assert_true(has_warning(report->warnings, "was stopped"));
    g_assert_cmpfloat(get_cell(get_table(report, "settings"), "repeats", 0), >=, 2);
    g_assert_cmpfloat(get_cell(get_table(report, "settings"), "repeats", 1), <, 100);
    g_assert_null(adit_study_run(shuttle, job, study, monitor, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_refusals(void)
{
    static const char *const cases[][4] = {
        {"som", "", "over=strategies", "Only discriminant analysis"},
        {"som", "training=sequential", "", "nothing to compare"},
        {"som", "", "counts=0,2", "whole numbers from 1 to 512"},
        {"som", "", "counts=1.5", "whole numbers"},
        {"som", "", "over=rows sizes=", "whole numbers"},
        {"som", "", "over=rows sizes=179", "only 178 rows"},
        {"lda", "target=class", "over=devices", "no OpenCL kernels"},
        {"kmeans", "inputs=none", "", "“none”"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(try_study(cases[i][0], cases[i][1], cases[i][2], &error));
        assert_contains(error->message, cases[i][3]);
    }
}

static void test_command(void)
{
    g_autoptr(JsonNode) study = run_for_json("scaling som iris.tsv --epochs 2 --counts 2 --repeats "
                                             "1 --json --out charts --figure-format svg");
    g_autoptr(JsonNode) report =
        run_for_json("som iris.tsv --epochs 2 --threads 2 --timing --json");
    g_auto(Outcome) unnamed = run_cli("scaling iris.tsv");
    g_auto(Outcome) help = run_cli("scaling --help");

    assert_json(study, "$.tables.speedup.rows[*][0]", "\"serial\",\"openmp\"");
    for (const char *const *id =
             (const char *[]){"speedup", "time", "efficiency", "throughput", "phases", NULL};
         *id; id++) {
        g_autofree char *figure = g_strdup_printf("%s/charts/%s.svg", g_get_user_cache_dir(), *id);
        g_autofree char *table = g_strdup_printf("%s/charts/%s.tsv", g_get_user_cache_dir(), *id);
        g_assert_true(g_file_test(figure, G_FILE_TEST_EXISTS) &&
                      g_file_test(table, G_FILE_TEST_EXISTS));
    }
    assert_json(report, "$.tables.workers.rows[*][0]", "1,2");
    assert_json(report, "$.timing.start", "0");
    g_assert_cmpint(unnamed.status, ==, 2);
    assert_contains(help.output, "--warm-ups N");
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);
    g_test_add_func("/timing/phases-add-up", test_phases_add_up);
    g_test_add_func("/timing/arithmetic", test_arithmetic);
    g_test_add_func("/timing/threads-and-strategies", test_threads_and_strategies);
    g_test_add_func("/timing/a-method-without-a-model", test_a_method_without_a_model);
    g_test_add_func("/timing/rows", test_rows);
    g_test_add_func("/timing/side-by-side", test_side_by_side);
    g_test_add_func("/timing/devices", test_devices);
    g_test_add_func("/timing/a-failure-keeps-the-rest", test_a_failure_keeps_the_rest);
    g_test_add_func("/timing/cancel-keeps-what-was-measured", test_cancel_keeps_what_was_measured);
    g_test_add_func("/timing/refusals", test_refusals);
    g_test_add_func("/timing/command", test_command);
    return g_test_run();
}
