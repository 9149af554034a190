/* Other programs as child processes. */
#include "engine/worker/child.h"

#include "engine/base/error.h"
#include "engine/base/path.h"
#include "engine/run/cores.h"
#include "engine/worker/messages.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LAST_WORDS = 600, READ_BYTES = 4096 };

/* What mpiexec says whatever has happened. */
#define BOILERPLATE "^(=|This typically refers|Please see the FAQ).*\n?"

char *adit_find_program(const char *name, const char *variable)
{
    if (g_getenv(variable))
        return adit_path_resolve(g_getenv(variable));

    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "");
    return g_build_filename(folder, name, NULL);
}

char *adit_find_worker(void)
{
    return adit_find_program("adit-worker", "ADIT_WORKER");
}

static void detach(void *processors)
{
    if (processors)
        sched_setaffinity(0, sizeof(cpu_set_t), processors);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

GSubprocessLauncher *adit_process_prepare(void)
{
    GSubprocessLauncher *launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    cpu_set_t places;

    /* Children would inherit this thread's one processor, or all pin themselves to the first. */
    g_subprocess_launcher_set_child_setup(
        launcher, detach,
        adit_cores_read_places(&places) ? g_memdup2(&places, sizeof places) : NULL, g_free);
    g_subprocess_launcher_unsetenv(launcher, "OMP_PROC_BIND");
    g_subprocess_launcher_unsetenv(launcher, "OMP_PLACES");
    g_subprocess_launcher_unsetenv(launcher, "GOMP_CPU_AFFINITY");
    /* A worker's idle threads leave the processor to a driver's, and to other ranks. */
    g_subprocess_launcher_setenv(launcher, "OMP_WAIT_POLICY", "passive", FALSE);
    return launcher;
}

gboolean adit_process_start(AditProcess *process, GSubprocessLauncher *launcher,
                            const char *const *arguments, int talk, GError **error)
{
    process->log = memfd_create("a child's output", MFD_CLOEXEC);
    if (process->log < 0)
        return adit_fail(error, ADIT_ERROR_DEVICE, "%s", g_strerror(errno));
    g_subprocess_launcher_take_stderr_fd(launcher, fcntl(process->log, F_DUPFD_CLOEXEC, 0));
    g_subprocess_launcher_take_stdout_fd(launcher,
                                         fcntl(talk < 0 ? process->log : talk, F_DUPFD_CLOEXEC, 0));
    if (talk >= 0)
        g_subprocess_launcher_take_stdin_fd(launcher, fcntl(talk, F_DUPFD_CLOEXEC, 0));
    process->subprocess = g_subprocess_launcher_spawnv(launcher, arguments, error);
    if (!process->subprocess) {
        close(process->log);
        return FALSE;
    }

    const char *id = g_subprocess_get_identifier(process->subprocess);
    process->id = id ? (pid_t)g_ascii_strtoll(id, NULL, 10) : 0;
    return TRUE;
}

gboolean adit_process_has_ended(const AditProcess *process)
{
    return !process->subprocess || !g_subprocess_get_identifier(process->subprocess);
}

gboolean adit_process_has_lost_child(const AditProcess *process)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%d/children", process->id, process->id);
    g_autofree char *list = NULL;
    g_auto(GStrv) children =
        g_file_get_contents(path, &list, NULL, NULL) ? g_strsplit(g_strstrip(list), " ", -1) : NULL;

    for (char **child = children; child && *child; child++) {
        g_autofree char *own = g_build_filename("/proc", *child, "status", NULL);
        g_autofree char *status = NULL;

        if (g_file_get_contents(own, &status, NULL, NULL) && strstr(status, "\nState:\tZ"))
            return TRUE;
    }
    return FALSE;
}

void adit_process_end(AditProcess *process, double seconds)
{
    for (const double end = adit_now() + seconds;
         !adit_process_has_ended(process) && adit_now() < end;)
        g_usleep(500);
    if (process->id > 0)
        kill(-process->id, SIGKILL);
    process->id = 0;
    if (process->subprocess)
        g_subprocess_wait(process->subprocess, NULL, NULL);
}

void adit_process_clear(AditProcess *process)
{
    adit_process_end(process, 0);
    if (process->subprocess)
        close(process->log);
    g_clear_object(&process->subprocess);
}

char *adit_process_dup_last_words(const AditProcess *process)
{
    char bytes[READ_BYTES];
    const off_t size = lseek(process->log, 0, SEEK_END);
    const ssize_t count = pread(process->log, bytes, sizeof bytes, MAX(size - READ_BYTES, 0));
    g_autofree char *all = g_utf8_make_valid(bytes, MAX(count, 0));
    g_autoptr(GRegex) boilerplate = g_regex_new(BOILERPLATE, G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *words =
        g_strstrip(g_regex_replace_literal(boilerplate, all, -1, 0, "", 0, NULL));

    return g_utf8_substring(words, MAX(g_utf8_strlen(words, -1) - LAST_WORDS, 0), -1);
}

AditChild *adit_child_start(GCancellable *cancellable, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher = adit_process_prepare();
    g_autofree char *program = adit_find_worker();
    g_autoptr(AditChild) child = g_new0(AditChild, 1);
    g_autoptr(GError) failure = NULL;
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        adit_fail(error, ADIT_ERROR_DEVICE, _("Cannot start adit-worker: %s"), g_strerror(errno));
        return NULL;
    }
    g_subprocess_launcher_take_fd(launcher, ends[1], ADIT_WIRE_DESCRIPTOR);
    child->wire = adit_wire_new(ends[0], cancellable, &failure);
    if (child->wire && adit_process_start(&child->process, launcher,
                                          (const char *[]){program, NULL}, -1, &failure))
        return g_steal_pointer(&child);
    adit_fail(error, ADIT_ERROR_DEVICE, _("Cannot start adit-worker: %s"), failure->message);
    return NULL;
}

void adit_child_free(AditChild *child)
{
    g_clear_pointer(&child->wire, adit_wire_free);
    adit_process_clear(&child->process);
    g_free(child);
}

static void fail_as_ended(AditChild *child, GError **error)
{
    GSubprocess *process = child->process.subprocess;

    /* A process that is already dying keeps its own status. */
    adit_process_end(&child->process, 0);

    g_autofree char *words = adit_process_dup_last_words(&child->process);
    g_autofree char *cause =
        g_subprocess_get_if_signaled(process)
            ? g_strdup_printf(_("by signal %d (%s)"), g_subprocess_get_term_sig(process),
                              g_strsignal(g_subprocess_get_term_sig(process)))
            : g_strdup_printf(_("with status %d"), g_subprocess_get_exit_status(process));

    adit_fail(error, ADIT_ERROR_DEVICE,
              *words ? _("The worker process has ended unexpectedly, %s. It last said: %s")
                     : _("The worker process has ended unexpectedly, %s.%s"),
              cause, words);
}

GVariant *adit_child_receive(AditChild *child, AditMessageKind *kind, GError **error)
{
    g_autoptr(GVariant) payload = adit_wire_receive(child->wire, kind);

    if (payload && *kind != ADIT_MESSAGE_FAILURE)
        return g_steal_pointer(&payload);
    if (payload)
        g_propagate_error(error, adit_wire_read_failure(payload));
    else if (g_error_matches(adit_wire_get_failure(child->wire), G_IO_ERROR,
                             G_IO_ERROR_CONNECTION_CLOSED))
        fail_as_ended(child, error);
    else
        adit_wire_check(child->wire, error);
    return NULL;
}
