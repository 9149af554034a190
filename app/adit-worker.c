/* adit-worker: runs one job on a device, or is one rank of a cluster. It is the only program that
 * loads an OpenCL driver or MPI. */
#include "cluster/rank.h"
#include "engine/base/error.h"
#include "engine/hosts/launch.h"
#include "engine/run/run.h"
#include "engine/worker/liaison.h"

#include <stdio.h>
#include <unistd.h>

#if ADIT_HAS_OPENCL
#include "engine/opencl/driver.h"
#define DRIVER (&adit_opencl_driver)
#else
#define DRIVER (&adit_no_driver)
#endif

enum { STATUS_BAD_USAGE = 2 };

static G_NORETURN void serve_alone(AditWire *wire)
{
    AditLiaison *liaison = adit_liaison_start(wire, FALSE);
    AditMessageKind kind = ADIT_MESSAGE_KINDS;
    GVariant *request = adit_liaison_receive(liaison, &kind, &wire);
    GError *error = NULL;
    AditOrder order = {0};

    if (kind == ADIT_MESSAGE_LIST_DEVICES) {
        adit_liaison_send(liaison, ADIT_MESSAGE_DEVICES, adit_devices_to_variant(DRIVER->list()));
        adit_liaison_end(liaison, NULL, NULL);
    }
    if (!adit_wire_require(wire, kind == ADIT_MESSAGE_JOB) ||
        !adit_wire_read_order(wire, request, &order) ||
        !adit_wire_require(wire, order.dataset != NULL))
        adit_liaison_end(liaison, NULL, adit_wire_get_failure(wire));
    adit_liaison_follow(liaison, TRUE);

    const AditReport *report =
        adit_run_as_worker(&order, DRIVER, NULL, adit_liaison_get_monitor(liaison), &error);
    adit_liaison_end(liaison, report, error);
}

static int serve_as_rank(char **arguments)
{
#if ADIT_HAS_MPI
    return arguments[1] ? adit_rank_serve_adit(arguments[1], DRIVER)
                        : adit_rank_serve_batch(arguments[0], DRIVER);
#else
    fprintf(stderr, "%s\n", _("This adit-worker was built without MPI."));
    return EXIT_FAILURE;
#endif
}

int main(int argc, char **argv)
{
    adit_init_locale();
    if (argc == 2 && g_str_equal(argv[1], "--version"))
        return puts("adit-worker " ADIT_VERSION) == EOF;
    /* Drivers may hang or crash in their exit handlers. */
    if ((argc == 2 && *argv[1] != '-') || (argc == 3 && g_str_equal(argv[1], ADIT_RANK_FLAG)))
        _exit(serve_as_rank(argv + 1));

    AditWire *wire = argc == 1 ? adit_wire_new(ADIT_WIRE_DESCRIPTOR, NULL, NULL) : NULL;
    if (wire)
        serve_alone(wire);
    fprintf(stderr, "%s\n",
            _("Usage: mpiexec -n RANKS adit-worker JOB\n\n"
              "JOB is a file that Adit has exported for a batch system. Otherwise adit-worker is\n"
              "started by adit and adit-cli, to run a job on a device or a cluster."));
    return STATUS_BAD_USAGE;
}
