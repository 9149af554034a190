/* A rank of a run that Adit has started. */
#include "cluster/rank.h"

#include "cluster/service.h"
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/hosts/launch.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

/* The kernel gives the connection up, and so ends the rank, once its pulses go unanswered. */
static AditWire *call_adit(const char *contact, GError **error)
{
    g_autoptr(GSocketClient) client = g_object_new(G_TYPE_SOCKET_CLIENT, "enable-proxy", FALSE,
                                                   "timeout", ADIT_SILENT_SECONDS, NULL);
    g_autoptr(GSocketConnection) connection =
        g_socket_client_connect_to_host(client, contact, 0, NULL, error);
    const char *token = g_getenv(ADIT_TOKEN_VARIABLE);
    const char *rank = g_getenv("PMI_RANK");
    AditGreeting greeting = {.rank =
                                 rank ? (guint32)g_ascii_strtoull(rank, NULL, 10) : G_MAXUINT32};

    if (!connection)
        return NULL;

    GSocket *socket = g_socket_connection_get_socket(connection);
    memcpy(greeting.token, token ? token : "",
           token ? MIN(strlen(token), sizeof greeting.token) : 0);
    g_socket_set_timeout(socket, 0);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, ADIT_SILENT_SECONDS * 1000, NULL);
    return g_socket_send(socket, (const char *)&greeting, sizeof greeting, NULL, error) > 0
               ? adit_wire_new_for_connection(connection, NULL)
               : NULL;
}

static void send_checkpoint(void *liaison, GBytes *checkpoint)
{
    adit_liaison_send(liaison, ADIT_MESSAGE_CHECKPOINT,
                      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, checkpoint, TRUE));
}

static void describe_host(AditLiaison *liaison, const AditDriver *driver)
{
    g_autoptr(GArray) devices = driver->list();

    adit_liaison_send(liaison, ADIT_MESSAGE_HOST,
                      g_variant_new("(ut@a*)", (guint32)adit_choose_threads(0),
                                    adit_memory_get_total(), adit_devices_to_variant(devices)));
}

int adit_rank_serve_adit(const char *contact, const AditDriver *driver)
{
    g_autoptr(GError) error = NULL;
    g_auto(AditOrder) order = {0};
    AditMessageKind kind = ADIT_MESSAGE_KINDS;

    /* Otherwise it would outlive a killed hydra_pmi_proxy. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    AditWire *wire = call_adit(contact, &error);
    if (!wire) {
        fprintf(stderr, _("adit-worker on %s cannot connect back to Adit: %s\n"), g_get_host_name(),
                error->message);
        return EXIT_FAILURE;
    }

    AditLiaison *liaison = adit_liaison_start(wire, TRUE);
    const AditService service = {adit_world_join(liaison), driver,
                                 adit_liaison_get_monitor(liaison), send_checkpoint, liaison};
    const gboolean leads = service.world->peers.rank == 0;
    if (leads)
        adit_liaison_send(liaison, ADIT_MESSAGE_READY, NULL);

    g_autoptr(GVariant) request = adit_liaison_receive(liaison, &kind, &wire);
    if (kind == ADIT_MESSAGE_LIST_DEVICES) {
        describe_host(liaison, driver);
        adit_liaison_end(liaison, NULL, NULL);
    }
    if (!adit_wire_require(wire, kind == (leads ? ADIT_MESSAGE_JOB : ADIT_MESSAGE_FOLLOW)) ||
        (leads && !adit_wire_read_order(wire, request, &order)))
        adit_liaison_end(liaison, NULL, adit_wire_get_failure(wire));
    adit_liaison_follow(liaison, leads);

    g_autoptr(AditReport) report = adit_service_run(&service, &order);
    adit_liaison_end(liaison, leads ? report : NULL, NULL);
}
