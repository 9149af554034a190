/* adit-worker: answers one request from the Adit that has started it. It is the only program that
 * loads an OpenCL driver. */
#include "engine/base/error.h"
#include "engine/opencl/context.h"
#include "engine/run/run.h"
#include "engine/worker/messages.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { PROGRESS_MICROSECONDS = 40000 };

typedef struct {
    AditWire *wire;
    AditMonitor *monitor;
    GMutex lock; /* of the wire, once the job runs */
} Worker;

/* Sends progress, and a figure when one is wanted. It ends the process once Adit is gone. */
static void *keep_in_touch(void *data)
{
    Worker *worker = data;
    gboolean is_figure_wanted = FALSE;

    for (;;) {
        const gboolean has_message = adit_wire_wait(worker->wire, PROGRESS_MICROSECONDS);
        const AditProgress now = adit_monitor_get_progress(worker->monitor);
        G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&worker->lock);
        AditMessageKind kind = ADIT_MESSAGE_KINDS;

        if (has_message) {
            g_autoptr(GVariant) payload = adit_wire_receive(worker->wire, &kind);
            if (!payload || (kind != ADIT_MESSAGE_WANT_FIGURE && kind != ADIT_MESSAGE_FINISH))
                _exit(EXIT_FAILURE);
            if (kind == ADIT_MESSAGE_FINISH)
                adit_monitor_finish(worker->monitor);
            is_figure_wanted |= kind == ADIT_MESSAGE_WANT_FIGURE;
            continue;
        }

        g_autoptr(AditFigure) figure =
            is_figure_wanted ? adit_monitor_steal_figure(worker->monitor) : NULL;
        if (figure)
            adit_wire_send(worker->wire, ADIT_MESSAGE_FIGURE,
                           adit_wire_put_figure(worker->wire, figure));
        is_figure_wanted = is_figure_wanted && !figure;
        adit_wire_send(worker->wire, ADIT_MESSAGE_PROGRESS,
                       g_variant_new(ADIT_WIRE_PROGRESS, now.name, (guint64)now.passes,
                                     now.passes_done, (guint64)now.part, (guint64)now.parts,
                                     now.can_finish));
    }
    return NULL;
}

static void send_failure(AditWire *wire, const GError *error)
{
    g_autofree char *message = g_utf8_make_valid(error->message, -1);

    adit_wire_send(wire, ADIT_MESSAGE_FAILURE,
                   g_variant_new(ADIT_WIRE_FAILURE,
                                 error->domain == ADIT_ERROR ? error->code : ADIT_ERROR_DATA,
                                 message));
}

static void run(Worker *worker, const AditDataset *dataset, const AditDataset *test, AditJob *job)
{
    g_autoptr(GError) error = NULL;

    adit_monitor_begin(worker->monitor, N_("Compiling the kernels"), 1);
    g_thread_unref(g_thread_new("progress", keep_in_touch, worker));

    g_autoptr(AditOpencl) opencl = adit_opencl_open(job, &error);
    g_autoptr(AditReport) report =
        opencl ? adit_run_as_worker(dataset, test, job, &opencl->device, worker->monitor, &error)
               : NULL;

    g_mutex_lock(&worker->lock); /* for good: nothing follows the answer */
    if (report)
        adit_wire_send(worker->wire, ADIT_MESSAGE_REPORT,
                       adit_wire_put_report(worker->wire, report));
    else
        send_failure(worker->wire, error);
}

static void answer(Worker *worker)
{
    AditWire *wire = worker->wire;
    AditMessageKind kind = ADIT_MESSAGE_KINDS;
    g_autoptr(GVariant) request = adit_wire_receive(wire, &kind);
    g_autoptr(AditDataset) dataset = NULL;
    g_autoptr(AditDataset) test = NULL;

    if (request && kind == ADIT_MESSAGE_LIST_DEVICES) {
        g_autoptr(GArray) ids = adit_opencl_find_devices();
        g_autoptr(GArray) devices = adit_opencl_describe_devices(ids);
        adit_wire_send(wire, ADIT_MESSAGE_DEVICES, adit_devices_to_variant(devices));
        return;
    }

    g_autoptr(AditJob) job = adit_wire_require(wire, kind == ADIT_MESSAGE_JOB)
                                 ? adit_wire_dup_job(wire, request, &dataset, &test)
                                 : NULL;
    if (job)
        run(worker, dataset, test, job);
    else
        send_failure(wire, adit_wire_get_failure(wire));
}

int main(int argc, char **argv)
{
    static Worker worker;

    adit_init_locale();
    if (argc == 2 && g_str_equal(argv[1], "--version"))
        return puts("adit-worker " ADIT_VERSION) == EOF;
    worker.wire = argc == 1 ? adit_wire_new(ADIT_WIRE_DESCRIPTOR, NULL, NULL) : NULL;
    if (!worker.wire) {
        fprintf(stderr, "%s\n",
                _("adit-worker is started by adit and adit-cli, to run a job on a device."));
        return 2;
    }
    /* Ctrl+C on a terminal comes here too, and what it means is for Adit to say. */
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    pthread_sigmask(SIG_BLOCK, &interrupt, NULL);

    worker.monitor = adit_monitor_new();
    answer(&worker);

    /* Drivers may hang or crash in their exit handlers. */
    _exit(EXIT_SUCCESS);
}
