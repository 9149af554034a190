/* The ranks of a run, as the Adit that has started them sees them. */
#include "engine/hosts/crew.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/worker/messages.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>

enum { POLL_MILLISECONDS = 20, GREETING_SECONDS = 1 };

#define STRAGGLING_SECONDS 2.0 /* that sound hosts get to answer, so that they are not blamed */
#define ENDING_SECONDS 1.0     /* that mpiexec gets to end by itself */

typedef struct {
    AditWire *wire; /* NULL until it has answered */
    double heard_at;
    gboolean is_overdue; /* it has long been waiting for other ranks */
} Rank;

struct AditCrew {
    AditLaunch launch;
    GCancellable *cancellable;
    size_t count;
    size_t answered;
    Rank *ranks;
    GPollFD *sockets; /* each rank's, then the listener */
    double started;
    double doomed_at; /* when a launcher was first seen to have ended; or 0 */
};

AditWire *adit_crew_get_wire(const AditCrew *crew, size_t rank)
{
    return crew->ranks[rank].wire;
}

const char *adit_crew_get_host(const AditCrew *crew, size_t rank)
{
    return crew->launch.hosts->pdata[rank];
}

static void dismiss(AditCrew *crew)
{
    for (size_t rank = 0; rank < crew->count; rank++)
        g_clear_pointer(&crew->ranks[rank].wire, adit_wire_free);
    g_clear_object(&crew->launch.listener);
    adit_process_end(&crew->launch.process, crew->answered == crew->count ? ENDING_SECONDS : 0);
}

void adit_crew_free(AditCrew *crew)
{
    dismiss(crew);
    adit_launch_clear(&crew->launch);
    g_free(crew->ranks);
    g_free(crew->sockets);
    g_free(crew);
}

/* Takes `cause`, and adds what mpiexec has printed. */
static gboolean fail_with_last_words(AditCrew *crew, char *cause, GError **error)
{
    g_autofree char *owned = cause;
    g_autofree char *words = adit_process_dup_last_words(&crew->launch.process);

    return *words ? adit_fail(error, ADIT_ERROR_DEVICE, _("%s mpiexec said: %s"), owned, words)
                  : adit_fail(error, ADIT_ERROR_DEVICE, "%s", owned);
}

static gboolean fail_as_unanswered(AditCrew *crew, gboolean has_ended, GError **error)
{
    g_auto(AditLevels) hosts = {0};

    adit_levels_init(&hosts);
    for (size_t rank = 0; rank < crew->count; rank++) {
        if (!crew->ranks[rank].wire)
            adit_levels_add(&hosts, adit_crew_get_host(crew, rank));
    }

    g_autofree char *names = adit_names_list(hosts.names);
    return fail_with_last_words(
        crew,
        has_ended ? g_strdup_printf(
                        _("adit-worker did not start on %s. A host needs MPICH and the adit-worker "
                          "of this release, and must let you in without a password."),
                        names)
                  : g_strdup_printf(
                        _("No answer came from %s within %d seconds. A host must let you in "
                          "without a password, and be able to connect back to this computer."),
                        names, ADIT_STARTING_SECONDS),
        error);
}

static gboolean fail_as_silent(const AditCrew *crew, size_t rank, GError **error)
{
    return adit_fail(error, ADIT_ERROR_DEVICE,
                     _("Rank %zu on %s has been silent for %d seconds. Its link is cut, or its "
                       "host has stopped."),
                     rank, adit_crew_get_host(crew, rank), ADIT_SILENT_SECONDS);
}

static gboolean blame(const AditCrew *crew, size_t rank, GError **error)
{
    g_prefix_error(error, _("Rank %zu on %s: "), rank, adit_crew_get_host(crew, rank));
    return FALSE;
}

static gboolean fail_as_lost(AditCrew *crew, size_t rank, GError **error)
{
    const GError *failure = adit_wire_get_failure(crew->ranks[rank].wire);

    if (g_cancellable_set_error_if_cancelled(crew->cancellable, error))
        return FALSE;
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
        return fail_as_silent(crew, rank, error);
    if (failure->domain == ADIT_ERROR) {
        g_propagate_error(error, g_error_copy(failure));
        return blame(crew, rank, error);
    }
    adit_process_end(&crew->launch.process, ENDING_SECONDS);
    return fail_with_last_words(crew,
                                g_strdup_printf(_("Rank %zu on %s has ended unexpectedly."), rank,
                                                adit_crew_get_host(crew, rank)),
                                error);
}

/* Whoever does not bring the token is turned away. */
static gboolean admit(AditCrew *crew, GError **error)
{
    g_autoptr(GSocket) socket = g_socket_accept(crew->launch.listener, NULL, error);
    AditGreeting greeting;
    size_t size = 0;

    if (!socket)
        return FALSE;
    g_socket_set_timeout(socket, GREETING_SECONDS);
    for (gssize count = 1; count > 0 && size < sizeof greeting; size += (size_t)MAX(count, 0))
        count =
            g_socket_receive(socket, (char *)&greeting + size, sizeof greeting - size, NULL, NULL);
    if (size < sizeof greeting ||
        memcmp(greeting.token, crew->launch.token, sizeof greeting.token) != 0)
        return TRUE;
    if (greeting.rank >= crew->count || crew->ranks[greeting.rank].wire)
        return adit_fail(error, ADIT_ERROR_DEVICE,
                         _("This mpiexec is not MPICH's. Give the path of MPICH's (on Debian: "
                           "/usr/bin/mpiexec.mpich) in a cluster profile."));
    g_socket_set_timeout(socket, ADIT_SILENT_SECONDS);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, TRUE, NULL);
    crew->sockets[greeting.rank].fd = g_socket_get_fd(socket);
    crew->ranks[greeting.rank] =
        (Rank){adit_wire_new_for_socket(socket, crew->cancellable), adit_now()};
    if (++crew->answered == crew->count) {
        crew->sockets[crew->count].fd = -1;
        g_clear_object(&crew->launch.listener);
    }
    return TRUE;
}

/* Leaves in `*payload` a message that is not for the crew itself. */
static gboolean hear(AditCrew *crew, size_t rank, AditMessageKind *kind, GVariant **payload,
                     GError **error)
{
    Rank *own = &crew->ranks[rank];
    g_autoptr(GVariant) message = adit_wire_receive(own->wire, kind);
    const char *version = NULL;

    own->heard_at = adit_now();
    if (!message)
        return fail_as_lost(crew, rank, error);
    if (*kind == ADIT_MESSAGE_FAILURE) {
        GError *failure = adit_wire_read_failure(message);
        const gboolean is_of_place = failure->code >= ADIT_ERROR_MEMORY;

        g_propagate_error(error, failure);
        return is_of_place && blame(crew, rank, error);
    }
    if (*kind != ADIT_MESSAGE_PULSE) {
        *payload = g_steal_pointer(&message);
        return adit_wire_require(own->wire, rank == 0) || fail_as_lost(crew, rank, error);
    }
    g_variant_get(message, "(&sb)", &version, &own->is_overdue);
    return g_str_equal(version, ADIT_VERSION) ||
           adit_fail(error, ADIT_ERROR_DEVICE,
                     _("The adit-worker on %s is of version %s, and this Adit of version %s. "
                       "Install the same release everywhere."),
                     adit_crew_get_host(crew, rank), version, ADIT_VERSION);
}

static gboolean check_life(AditCrew *crew, double now, GError **error)
{
    size_t overdue = 0;

    if (crew->answered < crew->count) {
        /* mpiexec waits for ever for a host whose ssh has given up. */
        if (crew->doomed_at == 0 && adit_process_has_lost_child(&crew->launch.process))
            crew->doomed_at = now;

        const gboolean has_ended =
            adit_process_has_ended(&crew->launch.process) ||
            (crew->doomed_at > 0 && now - crew->doomed_at > STRAGGLING_SECONDS);
        return (!has_ended && now - crew->started < ADIT_STARTING_SECONDS) ||
               fail_as_unanswered(crew, has_ended, error);
    }
    for (size_t rank = 0; rank < crew->count; rank++) {
        if (now - crew->ranks[rank].heard_at > ADIT_SILENT_SECONDS)
            return fail_as_silent(crew, rank, error);
        overdue += crew->ranks[rank].is_overdue ? 1 : 0;
    }
    return overdue < crew->count ||
           fail_with_last_words(
               crew,
               g_strdup(
                   _("The ranks all wait for each other, so some cannot reach the others. Check "
                     "the network between the hosts, or name its interface in the profile.")),
               error);
}

/* The first rank is heard last, since hearing another may end the run. */
GVariant *adit_crew_receive(AditCrew *crew, AditMessageKind *kind, GError **error)
{
    g_autoptr(GVariant) payload = NULL;

    while (!payload) {
        const double now = adit_now();

        if (g_cancellable_set_error_if_cancelled(crew->cancellable, error))
            return NULL;
        if (g_poll(crew->sockets, (guint)crew->count + 1, POLL_MILLISECONDS) < 0)
            continue;
        if (crew->sockets[crew->count].revents && !admit(crew, error))
            return NULL;
        for (size_t rank = crew->count; rank-- > 0;) {
            if (crew->sockets[rank].revents && !hear(crew, rank, kind, &payload, error))
                return NULL;
        }
        if (!check_life(crew, now, error))
            return NULL;
    }
    return g_steal_pointer(&payload);
}

void adit_crew_tell(AditCrew *crew, size_t first, AditMessageKind kind)
{
    for (size_t rank = first; rank < crew->count; rank++)
        adit_wire_send(crew->ranks[rank].wire, kind, NULL);
}

AditCrew *adit_crew_start(const AditJob *profile, GCancellable *cancellable, GError **error)
{
    g_autoptr(AditCrew) crew = g_new0(AditCrew, 1);
    AditMessageKind kind = ADIT_MESSAGE_KINDS;

    crew->cancellable = cancellable;
    crew->count = adit_job_get_size(profile, "ranks");
    crew->ranks = g_new0(Rank, crew->count);
    crew->sockets = g_new(GPollFD, crew->count + 1);
    if (!adit_launch_start(&crew->launch, profile, cancellable, error))
        return NULL;
    for (size_t i = 0; i <= crew->count; i++)
        crew->sockets[i] =
            (GPollFD){i < crew->count ? -1 : g_socket_get_fd(crew->launch.listener), G_IO_IN};
    crew->started = adit_now();

    /* The first rank speaks once MPI has joined them all, and the last may yet be at the door. */
    g_autoptr(GVariant) ready = adit_crew_receive(crew, &kind, error);
    if (!ready && crew->answered == crew->count && adit_job_is_set(profile, "interface") &&
        !g_cancellable_is_cancelled(cancellable))
        g_prefix_error(error,
                       _("MPI did not start. Check that every host has the interface “%s”. "),
                       adit_job_get_text(profile, "interface"));
    while (ready && crew->answered < crew->count) {
        const int callers = g_poll(&crew->sockets[crew->count], 1, ADIT_SILENT_SECONDS * 1000);

        if (callers == 0 ? !fail_as_unanswered(crew, FALSE, error)
                         : callers > 0 && !admit(crew, error))
            return NULL;
    }
    return ready ? g_steal_pointer(&crew) : NULL;
}
