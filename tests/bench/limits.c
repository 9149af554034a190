/* Measures the memory that a run takes beyond its table, and how long Cancel takes. */
#include "tests/support.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#define CANCELS 20

typedef struct {
    size_t rows;
    size_t columns;
    const char *settings;
    const char *method; /* NULL for the map */
    size_t classes;
} Case;

static const Case cases[] = {
    {513455, 362, "width=30 epochs=3"},
    {513455, 362, "width=5 epochs=1 training=sequential"},
    {435000, 9, "width=100 epochs=20"},
    {43500, 9, "width=500 epochs=3"},
    {56, 12625, "width=30 epochs=3"},
    {513455, 361, "target=class", "lda", 2},
    {513455, 361, "target=class", "qda", 2},
    {2000000, 21, "target=class", "lda", 2},
    {2000000, 21, "target=class evaluation=folds", "lda", 3},
    {56, 12625, "target=class shrinkage=0.5", "lda", 4},
    {1000000, 16, "clusters=100", "kmeans"},
    {1000000, 16, "clusters=2000 iterations=5", "kmeans"},
    {513455, 362, "clusters=50 iterations=20", "kmeans"},
    {1000000, 64, "target=class hidden=136 batch=0 epochs=3", "mlp", 2},
    {20000, 16, "target=class hidden=1000,1000 epochs=1", "mlp", 26},
    {56, 12625, "target=class epochs=20", "mlp", 4},
};

typedef struct {
    const AditDataset *dataset;
    const AditJob *job;
    AditMonitor *monitor;
    double returned;
} Run;

static void *run_job(void *data)
{
    Run *run = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(AditReport) report = adit_run(run->dataset, run->job, run->monitor, &error);

    run->returned = adit_now();
    if (!report)
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    return NULL;
}

static void reset_peak_memory(void)
{
    malloc_trim(0);
    FILE *file = fopen("/proc/self/clear_refs", "w");
    g_assert_true(file && fputs("5", file) >= 0 && fclose(file) == 0);
}

/* The longest wait among cancels at even steps through a run. */
static double find_slowest_cancel(Run run, double run_seconds)
{
    double slowest = 0;

    for (int i = 0; i < CANCELS; i++) {
        g_autoptr(AditMonitor) monitor = run.monitor = adit_monitor_new();
        GThread *thread = g_thread_new("run", run_job, &run);
        g_usleep((gulong)(run_seconds * G_USEC_PER_SEC * (i + 0.5) / CANCELS));
        double cancelled = adit_now();
        adit_monitor_cancel(monitor);
        g_thread_join(thread);
        slowest = MAX(slowest, run.returned - cancelled);
    }
    return slowest;
}

static void measure(const Case *which)
{
    Matrix matrix = make_rows(which->rows, which->columns, 1);
    const char *method = which->method ? which->method : "som";
    g_autoptr(AditDataset) plain = dataset_from_matrix(&matrix);
    g_autoptr(AditDataset) dataset = dataset_add_classes(plain, "class", MAX(which->classes, 1));
    g_autoptr(AditJob) job = make_job(method, which->settings);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    Run run = {dataset, job, monitor, 0};

    matrix_clear(&matrix);
    reset_peak_memory();
    double before = read_status("VmRSS:");
    double started = adit_now();
    run_job(&run);
    double seconds = run.returned - started;
    double added = read_status("VmHWM:") - before;

    printf("%zu × %zu, %s %s: %.1f s, %.0f MB beyond the table, slowest cancel %.0f ms\n",
           which->rows, which->columns, method, which->settings, seconds, added,
           1000 * find_slowest_cancel(run, seconds));
    fflush(stdout);
}

/* With any argument, it leaves out the maps. */
int main(int argc, char **argv)
{
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (argc == 1 || cases[i].method)
            measure(&cases[i]);
    }
    return 0;
}
