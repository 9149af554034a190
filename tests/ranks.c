/* What the tests of runs on ranks share. */
#include "tests/ranks.h"

enum { PATIENCE_SECONDS = 60 };

static void assert_same_summary(const AditReport *actual, const AditReport *expected,
                                double tolerance)
{
    g_assert_cmpuint(actual->summary->len, ==, expected->summary->len);
    for (guint i = 0; i < expected->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(expected->summary, AditSummaryItem, i);
        const double number = get_summary(actual, item->key);

        g_test_message("%s", item->key);
        if (!adit_summary_is_speed(item) && !(isnan(number) && isnan(item->number)))
            g_assert_cmpfloat(fabs(number - item->number), <=,
                              tolerance * fmax(fabs(item->number), 1));
    }
}

void assert_same_report(const AditReport *actual, const AditReport *expected, double tolerance)
{
    g_autoptr(AditTable) rows = adit_report_dup_rows(actual);
    g_autoptr(AditTable) expected_rows = adit_report_dup_rows(expected);

    g_assert_cmpstr(actual->title, ==, expected->title);
    assert_same_summary(actual, expected, tolerance);
    for (guint i = 0; i < expected->warnings->len; i++)
        g_assert_true(has_warning(actual->warnings, expected->warnings->pdata[i]));
    g_assert_cmpuint(actual->tables->len, ==, expected->tables->len);
    for (guint i = 0; i < expected->tables->len; i++) {
        const AditReportTable *entry = &g_array_index(expected->tables, AditReportTable, i);
        g_test_message("table %s", entry->id);
        assert_same_table(get_table(actual, entry->id), entry->table, tolerance);
    }
    g_assert_cmpuint(actual->figures->len, ==, expected->figures->len);
    g_test_message("rows");
    if (expected_rows)
        assert_same_table(rows, expected_rows, tolerance);
}

void note_ranks(void)
{
    wrap_worker("echo $$ $PPID >rank-$PMI_RANK; exec \"$WORKER\" \"$@\"");
}

static GPid read_id(size_t rank, size_t word)
{
    g_autofree char *name = g_strdup_printf("rank-%zu", rank);
    g_autofree char *path = scratch_path(name);
    g_autofree char *text = read_file(path);
    g_auto(GStrv) words = g_strsplit(text, " ", 2);

    return (GPid)g_ascii_strtoll(words[word], NULL, 10);
}

GPid find_rank(size_t rank)
{
    return read_id(rank, 0);
}

/* An orphan stays a zombie wherever the first process does not reap it. */
static gboolean is_alive(GPid process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", process);
    g_autofree char *status = NULL;

    return g_file_get_contents(path, &status, NULL, NULL) && !strstr(status, ") Z ");
}

void assert_process_ends(GPid process)
{
    for (const double started = adit_now(); is_alive(process); g_usleep(10000))
        g_assert_cmpfloat(adit_now() - started, <, PATIENCE_SECONDS);
}

void assert_ranks_end(size_t count)
{
    for (size_t i = 0; i < 2 * count; i++)
        assert_process_ends(read_id(i / 2, i % 2));
}

AditDataset *import_slow_table(void)
{
    g_autoptr(AditDataset) shuttle = import_sample("shuttle.tsv");

#ifdef __SANITIZE_ADDRESS__
    return adit_dataset_thin_out(shuttle, 6000);
#else
    return g_steal_pointer(&shuttle);
#endif
}

struct Ongoing {
    const AditDataset *dataset;
    AditJob *job;
    AditMonitor *monitor;
    GThread *thread;
    GError *error;
};

static void *work(void *data)
{
    Ongoing *run = data;

    return adit_run(run->dataset, run->job, run->monitor, &run->error);
}

Ongoing *ongoing_start(const AditDataset *dataset, const char *method, const char *settings)
{
    Ongoing *run = g_new(Ongoing, 1);

    *run = (Ongoing){dataset, make_job(method, settings), adit_monitor_new()};
    run->thread = g_thread_new("run", work, run);
    return run;
}

size_t count_checkpoints(void)
{
    g_autofree char *path = scratch_path("adit/checkpoints");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    size_t count = 0;

    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
        count += strchr(name, '.') ? 0 : 1;
    return count;
}

void ongoing_await(Ongoing *run, gboolean has_checkpoint)
{
    const double started = adit_now();
    gboolean has_figure = FALSE;

    for (; has_checkpoint ? count_checkpoints() == 0 : !has_figure; g_usleep(1000)) {
        g_autoptr(AditFigure) figure = adit_monitor_steal_figure(run->monitor);

        has_figure |= figure != NULL;
        g_assert_cmpfloat(adit_now() - started, <, PATIENCE_SECONDS);
    }
}

void ongoing_cancel(Ongoing *run)
{
    adit_monitor_cancel(run->monitor);
}

GError *ongoing_fail(Ongoing *run)
{
    g_autofree Ongoing *owned = run;

    g_assert_null(g_thread_join(owned->thread));
    adit_job_free(owned->job);
    adit_monitor_unref(owned->monitor);
    return owned->error;
}
