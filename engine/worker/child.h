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

/* The program that ADIT_WORKER names, or else the adit-worker beside this program. */
char *adit_find_worker(void);

GSubprocessLauncher *adit_process_prepare(void);
gboolean adit_process_start(AditProcess *process, GSubprocessLauncher *launcher,
                            const char *const *arguments, GError **error);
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
