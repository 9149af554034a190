/* adit-worker as a child process. */
#include "engine/worker/child.h"

#include "engine/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LAST_WORDS = 600 };

static char *find_program(void)
{
    if (g_getenv("ADIT_WORKER"))
        return g_strdup(g_getenv("ADIT_WORKER"));

    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    return g_build_filename(folder, "adit-worker", NULL);
}

AditChild *adit_child_start(GCancellable *cancellable, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_autofree char *program = find_program();
    g_autoptr(AditChild) child = g_new0(AditChild, 1);
    g_autoptr(GError) failure = NULL;
    int ends[2];

    child->log = memfd_create("adit-worker's output", MFD_CLOEXEC);
    if (child->log < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        adit_fail(error, ADIT_ERROR_DEVICE, _("Cannot start adit-worker: %s"), g_strerror(errno));
        return NULL;
    }
    g_subprocess_launcher_take_fd(launcher, ends[1], ADIT_WIRE_DESCRIPTOR);
    g_subprocess_launcher_take_stdout_fd(launcher, fcntl(child->log, F_DUPFD_CLOEXEC, 0));
    /* Its threads leave the processor to the driver's. */
    g_subprocess_launcher_setenv(launcher, "OMP_WAIT_POLICY", "passive", FALSE);
    child->wire = adit_wire_new(ends[0], cancellable, &failure);
    if (child->wire)
        child->process = g_subprocess_launcher_spawn(launcher, &failure, program, NULL);
    if (child->process)
        return g_steal_pointer(&child);
    adit_fail(error, ADIT_ERROR_DEVICE, _("Cannot start adit-worker: %s"), failure->message);
    return NULL;
}

static void end(GSubprocess *process)
{
    g_subprocess_force_exit(process);
    g_subprocess_wait(process, NULL, NULL);
}

void adit_child_free(AditChild *child)
{
    g_clear_pointer(&child->wire, adit_wire_free);
    if (child->process)
        end(child->process);
    g_clear_object(&child->process);
    if (child->log >= 0)
        close(child->log);
    g_free(child);
}

static char *read_last_words(int log)
{
    char words[LAST_WORDS];
    const off_t size = lseek(log, 0, SEEK_END);
    const ssize_t count = pread(log, words, sizeof words, MAX(size - LAST_WORDS, 0));

    return g_strstrip(g_utf8_make_valid(words, MAX(count, 0)));
}

gboolean adit_child_fail(AditChild *child, GError **error)
{
    const GError *failure = adit_wire_get_failure(child->wire);

    if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED)) {
        g_propagate_error(error, g_error_copy(failure));
        return FALSE;
    }

    /* A process that is already dying keeps its own status. */
    end(child->process);

    g_autofree char *words = read_last_words(child->log);
    g_autofree char *cause =
        g_subprocess_get_if_signaled(child->process)
            ? g_strdup_printf(_("by signal %d (%s)"), g_subprocess_get_term_sig(child->process),
                              g_strsignal(g_subprocess_get_term_sig(child->process)))
            : g_strdup_printf(_("with status %d"), g_subprocess_get_exit_status(child->process));

    return adit_fail(error, ADIT_ERROR_DEVICE,
                     *words ? _("The worker process has ended unexpectedly, %s. It last said: %s")
                            : _("The worker process has ended unexpectedly, %s.%s"),
                     cause, words);
}

GVariant *adit_child_receive(AditChild *child, AditMessageKind *kind, GError **error)
{
    g_autoptr(GVariant) payload = adit_wire_receive(child->wire, kind);
    guint32 code = 0;
    const char *message = NULL;

    if (!payload) {
        adit_child_fail(child, error);
        return NULL;
    }
    if (*kind != ADIT_MESSAGE_FAILURE)
        return g_steal_pointer(&payload);
    g_variant_get(payload, "(u&s)", &code, &message);
    adit_fail(error, MIN(code, ADIT_ERROR_DEVICE), "%s", message);
    return NULL;
}
