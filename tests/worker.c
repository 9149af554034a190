/* Stand-ins for adit-worker, and settings for it. */
#include "tests/worker.h"

#include <glib/gstdio.h>

void start_worker_tests(int *argc, char ***argv)
{
    start_tests(argc, argv);

    g_autofree char *worker = program_path("adit-worker");
    g_autofree char *cache = g_test_build_filename(G_TEST_BUILT, "pocl-cache", NULL);
    g_setenv("WORKER", worker, TRUE);
    g_setenv("ADIT_WORKER", worker, TRUE);
    g_setenv("POCL_CACHE_DIR", cache, TRUE);
    g_setenv("OCL_ICD_VENDORS", "pocl.icd", TRUE);
}

static void restore(void *data)
{
    char **saved = data;

    if (saved[1])
        g_setenv(saved[0], saved[1], TRUE);
    else
        g_unsetenv(saved[0]);
    g_strfreev(saved);
}

void set_variable(const char *name, const char *value)
{
    g_test_queue_destroy(restore,
                         g_strdupv((char *[]){(char *)name, (char *)g_getenv(name), NULL}));
    g_setenv(name, value, TRUE);
}

char *write_script(const char *name, const char *script)
{
    g_autofree char *text =
        g_strconcat("#!/bin/sh\ncd \"$(dirname \"$0\")\"\n", script, "\n", NULL);
    char *path = write_file(name, text, -1);

    g_assert_cmpint(g_chmod(path, 0700), ==, 0);
    return path;
}

void wrap_worker(const char *script)
{
    g_autofree char *path = write_script("worker", script);

    set_variable("ADIT_WORKER", path);
}

typedef struct {
    AditMonitor *monitor;
    const char *figure_id;
} Watcher;

static void *watch(void *data)
{
    const Watcher *watcher = data;

    for (;; g_usleep(1000)) {
        g_autoptr(AditFigure) figure = adit_monitor_steal_figure(watcher->monitor);
        if (figure && g_str_equal(figure->id, watcher->figure_id) &&
            adit_monitor_finish(watcher->monitor))
            return NULL;
    }
}

AditReport *stop_and_keep(const char *settings, const char *figure_id)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditJob) job = make_job("mlp", "target=class");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;

    apply_settings(job, settings);
    GThread *thread = g_thread_new("watch", watch, &(Watcher){monitor, figure_id});
    AditReport *report = adit_run(wine, job, monitor, &error);
    g_assert_no_error(error);
    g_thread_join(thread);
    return report;
}
