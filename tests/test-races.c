/* Work on several threads, while another watches it as the window does, and then cancels it.
 * ./dev races runs this under ThreadSanitizer. */
#include "engine/prepare/prepare.h"
#include "engine/report/views.h"
#include "tests/support.h"

enum { THREADS = 4, ROWS = 1500 };

/* Every method runs with its defaults, cut short. These runs reach further code on threads. */
static const char *const further_runs[][2] = {
    {"som", "grid=hexagonal topology=toroidal missing=mean"},
    {"kmeans", "clusters=40"},
    {"lda", "selection=stepwise box-test=yes evaluation=folds folds=2"},
    {"lda", "strategy=parsimonious evaluation=leave-one-out"},
    {"qda", "shrinkage=0.1 evaluation=holdout"},
    {"mlp", "batch=0"},
    {"mlp", "search=genetic population=4 generations=2 max-units=4"},
    {"bicluster", "batch=0 genes-in-rows=yes"},
};

/* Gives the result as text. */
typedef char *(*Work)(const void *data, size_t threads, AditMonitor *monitor, GError **error);

typedef struct {
    AditMonitor *monitor;
    int looks; /* after so many it cancels */
    int is_done;
} Watch;

static void *keep_watch(void *data)
{
    Watch *watch = data;
    double fraction = 0;

    while (!g_atomic_int_get(&watch->is_done)) {
        AditFigure *figure = adit_monitor_steal_figure(watch->monitor);

        g_clear_pointer(&figure, adit_figure_unref);
        g_free(adit_monitor_dup_progress(watch->monitor, &fraction));
        if (--watch->looks == 0)
            adit_monitor_cancel(watch->monitor);
        g_usleep(1000);
    }
    return NULL;
}

/* Returns how often the watcher has looked. */
static int watch_work(Work work, const void *data, int looks, const char *expected)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;
    Watch watch = {monitor, looks};
    GThread *watcher = g_thread_new("watcher", keep_watch, &watch);
    g_autofree char *result = work(data, THREADS, monitor, &error);

    g_atomic_int_set(&watch.is_done, TRUE);
    g_thread_join(watcher);
    if (result || watch.looks > 0)
        g_assert_cmpstr(result, ==, expected);
    else
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    return looks - watch.looks;
}

static void check(Work work, const void *data)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *expected = work(data, 1, monitor, &error);

    g_assert_no_error(error);

    const int looks = watch_work(work, data, G_MAXINT, expected);
    watch_work(work, data, 1 + looks / 8, expected);
    watch_work(work, data, 1 + looks / 2, expected);
}

static AditDataset *make_dataset(size_t rows)
{
    g_auto(Matrix) matrix = make_rows(rows, 6, 1);

    for (size_t i = 0; i < rows * matrix.columns; i += 101)
        matrix.values[i] = NAN;

    g_autoptr(AditDataset) plain = dataset_from_matrix(&matrix);
    return dataset_add_classes(plain, "class", 3);
}

typedef struct {
    const AditDataset *dataset;
    AditJob *job;
} Run;

static char *run(const void *data, size_t threads, AditMonitor *monitor, GError **error)
{
    const Run *given = data;

    adit_job_set_number(given->job, "threads", (double)threads);

    g_autoptr(AditReport) report = adit_run(given->dataset, given->job, monitor, error);
    return report ? spell_out(report) : NULL;
}

static void check_method(const AditMethod *method, const char *settings)
{
    g_autoptr(AditDataset) dataset = make_dataset(ROWS);
    g_autoptr(AditJob) job = suit(method, dataset);

    cut_short(job);
    apply_settings(job, settings);
    check(run, &(Run){dataset, job});
}

static void test_method(const void *data)
{
    const AditMethod *method = data;

    check_method(method, "");
    for (size_t i = 0; i < G_N_ELEMENTS(further_runs); i++)
        if (g_str_equal(further_runs[i][0], method->id))
            check_method(method, further_runs[i][1]);
}

static char *import(const void *text, size_t threads, AditMonitor *monitor, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(AditDataset) dataset = adit_import(
        &(AditImport){.pasted = bytes, .threads = threads, .stretch_bytes = 2000}, monitor, error);

    return dataset ? adit_table_to_tsv(dataset->table) : NULL;
}

/* With shared categories, quoted line breaks, and a column that turns out to be text. */
static void test_import(void)
{
    g_autoptr(GString) text = g_string_new("number,group,note,late\n");

    for (int row = 0; row < 8000; row++)
        g_string_append_printf(text, "%d.5,g%d,\"line\n%d\",%s\n", row, row % 300, row,
                               row == 7000 ? "n.d." : "1");
    check(import, text->str);
}

static char *prepare(const void *source, size_t threads, AditMonitor *monitor, GError **error)
{
    static const char *const kinds[] = {"drop-outliers",   "drop-duplicates", "fill",
                                        "drop-correlated", "drop-constant",   "pca"};
    g_autoptr(GPtrArray) steps = adit_jobs_new();

    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_ptr_array_add(steps, adit_job_new(&adit_step_kinds_find(kinds[i])->form));

    g_autoptr(AditDataset) dataset = adit_prepare(source, steps, threads, monitor, NULL, error);
    return dataset ? adit_table_to_tsv(dataset->table) : NULL;
}

static void test_steps(void)
{
    g_autoptr(AditDataset) dataset = make_dataset(10000);

    check(prepare, dataset);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    for (size_t i = 0; adit_methods_get(i); i++) {
        g_autofree char *path = g_strconcat("/races/", adit_methods_get(i)->id, NULL);
        g_test_add_data_func(path, adit_methods_get(i), test_method);
    }
    g_test_add_func("/races/import", test_import);
    g_test_add_func("/races/steps", test_steps);
    return g_test_run();
}
