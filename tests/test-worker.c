/* adit-worker as a process: what it sends, and how it can fail. */
#include "engine/report/views.h"
#include "engine/worker/messages.h"
#include "tests/picture.h"
#include "tests/worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>

typedef struct {
    AditMonitor *monitor;
    GError *error;
} Endless;

static void *run_endlessly(void *data)
{
    Endless *run = data;
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditJob) job = make_job("som", "epochs=1000000 width=60 device=opencl");

    g_assert_null(adit_run(iris, job, run->monitor, &run->error));
    return NULL;
}

/* Once progress and a live figure have come, sends the worker a signal, or with 0 cancels. */
static GError *interrupt(int signal)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autofree char *path = scratch_path("id");
    g_autoptr(AditFigure) figure = NULL;
    Endless run = {monitor};

    wrap_worker("echo $$ >id; echo Last words; exec \"$WORKER\"");
    GThread *thread = g_thread_new("run", run_endlessly, &run);
    while (!(figure = adit_monitor_steal_figure(monitor)) ||
           !g_str_equal(adit_monitor_get_progress(monitor).name, "Epoch")) {
        g_clear_pointer(&figure, adit_figure_unref);
        g_usleep(10000);
    }
    g_assert_cmpstr(figure->id, ==, "umatrix");

    g_autofree char *text = read_file(path);
    const pid_t worker = (pid_t)g_ascii_strtoll(text, NULL, 10);
    if (signal)
        g_assert_cmpint(kill(worker, signal), ==, 0);
    else
        adit_monitor_cancel(monitor);
    g_thread_join(thread);
    g_assert_true(kill(worker, 0) != 0 && errno == ESRCH);
    return run.error;
}

static void test_cancel_ends_it(void)
{
    g_autoptr(GError) error = interrupt(0);

    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_killed(void)
{
    g_autoptr(GError) error = interrupt(SIGKILL);

    g_assert_error(error, ADIT_ERROR, ADIT_ERROR_DEVICE);
    assert_contains(error->message, "by signal 9 (Killed). It last said: Last words");
}

static void test_stop_and_keep(void)
{
    g_autoptr(AditReport) report =
        stop_and_keep("hidden=8 epochs=1000000 device=opencl", "learning");

    g_assert_true(has_warning(report->warnings, "Training was stopped in epoch"));
    g_assert_cmpfloat(get_summary(report, "epochs"), <, 1000000);
}

static void test_stand_ins(void)
{
#define SEND(bytes) "printf '" bytes "' >&3; exec cat <&3 >/dev/null"
#define EMPTY "\\0\\0\\0\\0\\0\\0\\0\\0"
    static const char *const cases[][2] = {
        {"echo No library >&2; exit 127", "with status 127. It last said: No library"},
        {"ulimit -c 0; kill -SEGV $$", "by signal 11"},
        {"printf ADIT >&3", "ended unexpectedly"},
        {SEND("This is not a frame at all."), "makes no sense"},
        {SEND("ADIT\\177\\0\\10\\0" EMPTY), "the other version 127"},
        {SEND("ADIT\\2\\0\\77\\0" EMPTY), "makes no sense"},
        {SEND("ADIT\\2\\0\\10\\0" EMPTY), "makes no sense"},
        {SEND("ADIT\\2\\0\\7\\0" EMPTY), "makes no sense"},
        {SEND("ADIT\\2\\0\\10\\0\\0\\0\\0\\0\\0\\0\\1\\0"), "too large"},
    };
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        wrap_worker(cases[i][0]);
        assert_refused("kmeans", iris, "device=opencl", cases[i][1]);
    }
    set_variable("ADIT_WORKER", "/nonexistent/adit-worker");
    assert_refused("kmeans", iris, "device=opencl", "Cannot start adit-worker");
}

static void test_rows_keep_their_numbers(void)
{
    g_autoptr(AditDataset) dataset =
        import_text("x\tc\tk\n1\tu\tp\nNA\tu\tp\n2\tv\tp\n9\tv\t\n8\tu\tq\n7\tv\tq\n", NULL);
    g_autoptr(AditReport) here = run_method("kmeans", dataset, "clusters=2 target=k");
    g_autoptr(AditReport) there =
        run_method("kmeans", dataset, "clusters=2 target=k device=opencl");
    g_autoptr(AditTable) expected = adit_report_dup_rows(here);
    g_autoptr(AditTable) actual = adit_report_dup_rows(there);
    assert_same_table(actual, expected, 1e-6);
    assert_same_table(get_table(there, "classes"), get_table(here, "classes"), 0);
    g_assert_cmpuint(there->warnings->len, ==, here->warnings->len);
    g_assert_true(has_warning(there->warnings, "1 row is left out"));
}

typedef struct {
    AditWire *wire;
    const AditFigure *figure;
} Sending;

static void *send_figure(void *data)
{
    const Sending *sending = data;

    adit_wire_send(sending->wire, ADIT_MESSAGE_FIGURE,
                   adit_wire_put_figure(sending->wire, sending->figure));
    return NULL;
}

static void test_figures_arrive_whole(void)
{
    static const char *const jobs[][2] = {{"som", "grid=hexagonal"},
                                          {"kmeans", ""},
                                          {"lda", "evaluation=folds"},
                                          {"mlp", "search=growing"}};
    const AditExport export = {ADIT_FORMAT_PNG, 500, 400};
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    int ends[2];

    g_assert_cmpint(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), ==, 0);
    g_autoptr(AditWire) from = adit_wire_new(ends[0], NULL, NULL);
    g_autoptr(AditWire) to = adit_wire_new(ends[1], NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        g_autoptr(AditReport) report =
            run_method(jobs[i][0], iris, "target=Species %s", jobs[i][1]);

        for (guint f = 0; f < report->figures->len; f++) {
            Sending sending = {from, report->figures->pdata[f]};
            GThread *thread = g_thread_new("send", send_figure, &sending);
            AditMessageKind kind = ADIT_MESSAGE_KINDS;
            g_autoptr(GVariant) payload = adit_wire_receive(to, &kind);
            g_autoptr(AditFigure) arrived = adit_wire_dup_figure(to, payload);

            g_thread_join(thread);
            g_autoptr(Picture) actual = picture_of_figure(arrived, &export);
            g_autoptr(Picture) expected = picture_of_figure(sending.figure, &export);
            assert_same_picture(actual, expected);
        }
    }
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);
    g_test_add_func("/worker/cancel-ends-it", test_cancel_ends_it);
    g_test_add_func("/worker/killed", test_killed);
    g_test_add_func("/worker/stop-and-keep", test_stop_and_keep);
    g_test_add_func("/worker/stand-ins", test_stand_ins);
    g_test_add_func("/worker/rows-keep-their-numbers", test_rows_keep_their_numbers);
    g_test_add_func("/worker/figures-arrive-whole", test_figures_arrive_whole);
    return g_test_run();
}
