/* adit-worker as a child process, so that a driver's crash costs one request and no more. */
#pragma once

#include "engine/worker/wire.h"

typedef struct {
    GSubprocess *process;
    AditWire *wire;
    int log; /* takes what it prints */
} AditChild;

/* Starts the program that ADIT_WORKER names, or else the one beside this program. */
AditChild *adit_child_start(GCancellable *cancellable, GError **error);

/* Ends the process if it still runs, and waits for that. */
void adit_child_free(AditChild *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditChild, adit_child_free)

/* The next message, or NULL with the failure that the worker reports or has met. */
GVariant *adit_child_receive(AditChild *child, AditMessageKind *kind, GError **error);

/* Fails with what has broken the wire. */
gboolean adit_child_fail(AditChild *child, GError **error);
