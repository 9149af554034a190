/* Adit's end of the line to adit-parallella. */
#include "engine/parallella/link.h"

#include "engine/base/error.h"
#include "engine/parallella/boards.h"
#include "engine/worker/child.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_BYTES = 4096, QUOTED_BYTES = 60, SLOW_LOGIN = 3 /* time-outs */ };

#define DEFAULT_TIMEOUT 10.0
#define SECONDS_PER_NUMBER 1e-6 /* that an agent handles; the paper's board took a fifth of it */
#define SECONDS_TO_END 2

struct AditLink {
    char *place; /* the board's name in messages */
    AditProcess process;
    GSocket *socket;
    GCancellable *cancellable;
    GByteArray *outgoing;
    GByteArray *incoming;
    double heard_at;
    BoardGreeting greeting;
    BoardJob job;

    BoardFrame frame; /* the latest, which is a pulse while none is whole */
    void *payload;
};

static double get_timeout(void)
{
    const char *text = g_getenv("ADIT_BOARD_TIMEOUT");
    const double seconds = text ? g_ascii_strtod(text, NULL) : 0;

    return seconds > 0 ? fmin(seconds, 1e6) : DEFAULT_TIMEOUT;
}

/* Takes `reason`. */
static gboolean fail(const AditLink *link, char *reason, GError **error)
{
    adit_fail(error, ADIT_ERROR_DEVICE, _("%s: %s"), link->place, reason);
    g_free(reason);
    return FALSE;
}

static gboolean fail_as_ended(AditLink *link, GError **error)
{
    adit_process_end(&link->process, SECONDS_TO_END);

    g_autofree char *words = adit_process_dup_last_words(&link->process);
    return fail(link,
                g_strjoin(*words ? "\n" : "",
                          link->greeting.cores > 0
                              ? _("The connection has been lost.")
                              : _("adit-parallella has not started. It must be installed on the "
                                  "board, which must let you in without a password."),
                          words, NULL),
                error);
}

static char *explain_fault(const BoardFailure *failure)
{
    const unsigned row = failure->core / CHIP_SIDE;
    const unsigned column = failure->core % CHIP_SIDE;

    switch (failure->fault) {
    case BOARD_NO_CHIP:
        return g_strdup(_("No Epiphany chip answers. Check that this is a Parallella, that its "
                          "FPGA and driver are loaded, and that you may use /dev/epiphany."));
    case BOARD_IN_USE:
        return g_strdup(_("Another run is using the chip."));
    case BOARD_NO_IMAGE:
        return g_strdup(_("The cores' images cannot be loaded. adit-agent.elf and adit-master.elf "
                          "belong beside adit-parallella."));
    case BOARD_STUCK:
        return g_strdup_printf(_("The core in row %u, column %u is stuck, and answers no longer."),
                               row, column);
    case BOARD_DEADLOCK:
        return g_strdup(_("The cores have timed out, though all answer. A message has been lost, "
                          "or the board is very slow: ADIT_BOARD_TIMEOUT gives it more seconds."));
    case BOARD_DISAGREES:
        return g_strdup_printf(_("The core in row %u, column %u disagrees with its partners. A "
                                 "message has been read before all of it had arrived."),
                               row, column);
    case BOARD_NO_ACCESS:
        return g_strdup(_("The SDK cannot reach the chip's memory."));
    default:
        return g_strdup(_("The board has refused the job."));
    }
}

static gboolean fail_as_told(const AditLink *link, const BoardFailure *failure, GError **error)
{
    g_autofree char *reason = explain_fault(failure);
    g_autofree char *words = adit_process_dup_last_words(&link->process);

    return fail(link, g_strjoin(*words ? "\n" : "", reason, words, NULL), error);
}

static gboolean fail_as_garbled(const AditLink *link, GError **error)
{
    return fail(link, g_strdup(_("Its answer makes no sense.")), error);
}

static gboolean check_frame(const AditLink *link, const BoardFrame *frame, GError **error)
{
    if (frame->magic != BOARD_MAGIC && link->greeting.cores == 0) {
        g_autofree char *start = g_utf8_make_valid((const char *)link->incoming->data,
                                                   MIN(link->incoming->len, QUOTED_BYTES));
        return fail(link,
                    g_strdup_printf(_("It has printed “%s” in place of adit-parallella's greeting. "
                                      "Its shell must print nothing when ssh runs a command."),
                                    g_strstrip(start)),
                    error);
    }
    if (frame->magic == BOARD_MAGIC && frame->protocol != BOARD_PROTOCOL)
        return fail(
            link,
            g_strdup(_("Its adit-parallella is of another release. Install this release's there.")),
            error);
    return (frame->magic == BOARD_MAGIC && frame->bytes <= BOARD_LARGEST_FRAME) ||
           fail_as_garbled(link, error);
}

/* Sends and receives what it can. A failure to send shows once the board's last words are read. */
static gboolean pump(AditLink *link, GError **error)
{
    const double limit = get_timeout() * (link->greeting.cores > 0 ? 1 : SLOW_LOGIN);
    const GIOCondition wanted = G_IO_IN | (link->outgoing->len > 0 ? G_IO_OUT : 0);
    g_autoptr(GError) failure = NULL;
    char bytes[READ_BYTES];

    g_socket_condition_timed_wait(
        link->socket, wanted,
        G_TIME_SPAN_MILLISECOND * (gint64)ceil(1000 * fmax(link->heard_at + limit - adit_now(), 0)),
        link->cancellable, NULL);
    if (g_cancellable_set_error_if_cancelled(link->cancellable, error))
        return FALSE;

    const gssize sent = link->outgoing->len > 0
                            ? g_socket_send(link->socket, (const char *)link->outgoing->data,
                                            link->outgoing->len, NULL, NULL)
                            : 0;
    const gssize count = g_socket_receive(link->socket, bytes, sizeof bytes, NULL, &failure);
    if (sent > 0)
        g_byte_array_remove_range(link->outgoing, 0, (guint)sent);
    if (count > 0) {
        g_byte_array_append(link->incoming, (const guint8 *)bytes, (guint)count);
        link->heard_at = adit_now();
    } else if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_WOULD_BLOCK)) {
        return fail_as_ended(link, error);
    }
    return adit_now() - link->heard_at < limit ||
           fail(link,
                g_strdup_printf(
                    _("It has not answered for %s. The connection is lost, or the board has hung."),
                    adit_format_duration(limit, ADIT_TEXT)),
                error);
}

/* Takes the next frame if it is whole, which must be a pulse or as expected. Otherwise it pumps. */
static gboolean receive(AditLink *link, BoardFrameKind kind, size_t bytes, GError **error)
{
    GByteArray *incoming = link->incoming;
    BoardFrame frame = {0};

    link->frame.kind = BOARD_PULSE;
    if (incoming->len < sizeof frame)
        return pump(link, error);
    memcpy(&frame, incoming->data, sizeof frame);
    if (!check_frame(link, &frame, error))
        return FALSE;
    if (incoming->len < sizeof frame + frame.bytes)
        return pump(link, error);
    g_free(link->payload);
    link->frame = frame;
    link->payload = g_memdup2(incoming->data + sizeof frame, frame.bytes);
    g_byte_array_remove_range(incoming, 0, (guint)sizeof frame + frame.bytes);
    if (frame.kind == BOARD_FAILURE && frame.bytes == sizeof(BoardFailure))
        return fail_as_told(link, link->payload, error);
    return frame.kind == BOARD_PULSE || (frame.kind == kind && frame.bytes == bytes) ||
           fail_as_garbled(link, error);
}

static const void *await(AditLink *link, BoardFrameKind kind, size_t bytes, GError **error)
{
    while (receive(link, kind, bytes, error)) {
        if (link->frame.kind == kind)
            return link->payload;
    }
    return NULL;
}

/* `advice` is for a program that cannot be started, and may be NULL. */
static gboolean start(AditLink *link, char **arguments, const char *seed, const char *advice,
                      GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher = adit_process_prepare();
    g_autoptr(GError) failure = NULL;
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(link, g_strdup(g_strerror(errno)), error);
    if (seed)
        g_subprocess_launcher_setenv(launcher, "ADIT_EMULATOR_SEED", seed, FALSE);
    link->socket = g_socket_new_from_fd(ends[0], &failure);
    if (link->socket)
        adit_process_start(&link->process, launcher, (const char *const *)arguments, ends[1],
                           &failure);
    close(ends[1]);
    if (failure)
        return fail(link, g_strjoin("\n", failure->message, advice, NULL), error);
    g_socket_set_blocking(link->socket, FALSE);
    return TRUE;
}

static AditLink *open_link(const char *place, char **arguments, const char *seed,
                           const char *advice, GCancellable *cancellable, GError **error)
{
    g_autoptr(AditLink) link = g_new0(AditLink, 1);

    *link = (AditLink){g_strdup(place), .cancellable = cancellable, .outgoing = g_byte_array_new(),
                       .incoming = g_byte_array_new(), .heard_at = adit_now()};
    if (!start(link, arguments, seed, advice, error) ||
        !await(link, BOARD_GREETING, sizeof link->greeting, error))
        return NULL;
    link->greeting = *(const BoardGreeting *)link->payload;
    link->greeting.platform[sizeof link->greeting.platform - 1] = 0;
    return g_steal_pointer(&link);
}

static AditLink *open_board(const AditJob *profile, const char *advice_without_host,
                            GCancellable *cancellable, GError **error)
{
    const char *host = adit_job_get_text(profile, "host");
    g_auto(GStrv) arguments = adit_board_make_command(profile);

    return adit_job_check(profile, error)
               ? open_link(host ? host : _("Parallella"), arguments, NULL,
                           host ? NULL : advice_without_host, cancellable, error)
               : NULL;
}

AditLink *adit_link_open(const AditJob *profile, GCancellable *cancellable, GError **error)
{
    return open_board(profile, _("If this computer is not the board, give the profile a host."),
                      cancellable, error);
}

AditLink *adit_link_open_for_job(const AditJob *job, GCancellable *cancellable, GError **error)
{
    if (adit_job_is(job, "device", "epiphany-emulator")) {
        g_autofree char *program = adit_find_program("adit-emulator", "ADIT_EMULATOR");
        g_autofree char *seed = adit_job_print(job, "seed");
        return open_link(_("Parallella (emulated)"), (char *[]){program, NULL}, seed, NULL,
                         cancellable, error);
    }
    if (!adit_job_is_set(job, "board")) {
        g_autoptr(AditJob) here = adit_job_new(adit_boards.form);
        return open_board(here,
                          _("If this computer is not the board, name a board's profile (--board), "
                            "or take the emulator."),
                          cancellable, error);
    }

    g_autoptr(AditJob) profile =
        adit_profiles_find(&adit_boards, adit_job_get_text(job, "board"), error);
    return profile ? adit_link_open(profile, cancellable, error) : NULL;
}

void adit_link_free(AditLink *link)
{
    /* It notices the closed line within a pulse, and resets the chip. */
    g_clear_object(&link->socket);
    adit_process_end(&link->process, SECONDS_TO_END);
    adit_process_clear(&link->process);
    g_byte_array_unref(link->outgoing);
    g_byte_array_unref(link->incoming);
    g_free(link->payload);
    g_free(link->place);
    g_free(link);
}

const BoardGreeting *adit_link_get_greeting(const AditLink *link)
{
    return &link->greeting;
}

static size_t count_lanes(const AditLink *link)
{
    return board_measure_vector(link->job.subjects) / sizeof(float);
}

static void queue_vector(AditLink *link, const double *values)
{
    g_autofree float *lanes = g_new0(float, count_lanes(link));

    for (size_t i = 0; values && i < link->job.subjects; i++)
        lanes[i] = (float)values[i];
    g_byte_array_append(link->outgoing, (const guint8 *)lanes,
                        board_measure_vector(link->job.subjects));
}

void adit_link_queue_job(AditLink *link, const BoardJob *job, const double *atoms)
{
    link->job = *job;
    link->job.patience = (float)(get_timeout() + SECONDS_PER_NUMBER * job->iterations *
                                                     (job->subjects + 40.0) * (job->atoms + 2.0));
    g_byte_array_append(link->outgoing, (const guint8 *)&link->job, sizeof *job);
    for (size_t k = 0; k < job->atoms; k++)
        queue_vector(link, atoms + k * job->subjects);
}

void adit_link_queue_record(AditLink *link, Order order, const double *sample)
{
    g_byte_array_append(link->outgoing, (const guint8 *)&order, sizeof order);
    queue_vector(link, sample);
}

size_t adit_link_count_queued(const AditLink *link)
{
    return link->outgoing->len;
}

gboolean adit_link_poll(AditLink *link, const Finding **findings, GError **error)
{
    const uint32_t atoms = link->job.atoms;

    if (!receive(link, BOARD_FINDINGS, sizeof(Finding) * atoms * link->job.teams, error))
        return FALSE;
    *findings = link->frame.kind == BOARD_FINDINGS ? link->payload : NULL;
    for (uint32_t i = 0; *findings && i < atoms * link->job.teams; i++) {
        const Finding *first = *findings + (i - i % atoms);

        /* Those that have diverged may have NaNs with different bits. */
        if ((*findings)[i].checksum != first->checksum && isfinite(first->squares))
            return fail_as_told(link, &(BoardFailure){BOARD_DISAGREES, i + i / atoms}, error);
    }
    return TRUE;
}

gboolean adit_link_finish(AditLink *link, BoardResult *result, double *atoms, GError **error)
{
    const size_t subjects = link->job.subjects;
    const BoardResult *answer =
        await(link, BOARD_RESULT,
              sizeof *answer + link->job.atoms * count_lanes(link) * sizeof(float), error);

    if (!answer)
        return FALSE;
    *result = *answer;
    for (size_t i = 0; i < link->job.atoms * subjects; i++) {
        atoms[i] = ((const float *)(answer + 1))[i / subjects * count_lanes(link) + i % subjects];
        if (!isfinite(atoms[i]))
            return fail(
                link,
                g_strdup(_("The atoms have overflowed single precision. Choose a lower rate.")),
                error);
    }
    return isfinite(result->seconds) || fail_as_garbled(link, error);
}
