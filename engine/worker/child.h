/* Other programs as child processes, so that a driver's crash or a dead host costs one request and
 * no more. */
#pragma once

#include "engine/worker/wire.h"

/* It leads a session of its own, which a terminal's Ctrl+C does not reach. */
typedef struct {
    GSubprocess *subprocess; /* NULL until it has started */
    pid_t id;
    int log; /* takes what it prints */
} AditProcess;

/* The program that an environment variable names, or else the one beside this program. */
char *adit_find_program(const char *name, const char *variable);
char *adit_find_worker(void);

GSubprocessLauncher *adit_process_prepare(void);

/* A copy of the descriptor `talk`, unless that is −1, is its standard input and output. */
gboolean adit_process_start(AditProcess *process, GSubprocessLauncher *launcher,
                            const char *const *arguments, int talk, GError **error);
gboolean adit_process_has_ended(const AditProcess *process);

/* Whether a process that it has started has ended unnoticed. */
gboolean adit_process_has_lost_child(const AditProcess *process);

/* Gives it some seconds to end, then kills it and what it has started, and waits for that. */
void adit_process_end(AditProcess *process, double seconds);
void adit_process_clear(AditProcess *process);

char *adit_process_dup_last_words(const AditProcess *process);

/* adit-worker on this computer. */
typedef struct {
    AditProcess process;
    AditWire *wire;
} AditChild;

AditChild *adit_child_start(GCancellable *cancellable, GError **error);

/* Ends the process if it still runs, and waits for that. */
void adit_child_free(AditChild *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditChild, adit_child_free)

/* The next message, or NULL with the failure that the worker reports or has met. */
GVariant *adit_child_receive(AditChild *child, AditMessageKind *kind, GError **error);
