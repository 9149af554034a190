/* A worker's end of the wire. A thread of its own sends progress and live figures, and ends the
 * process once the Adit at the other end is gone. It lasts as long as the process. */
#pragma once

#include "engine/report/report.h"
#include "engine/worker/wire.h"

typedef struct AditLiaison AditLiaison;

/* Takes `wire`. A rank also sends a pulse twice a second. */
AditLiaison *adit_liaison_start(AditWire *wire, gboolean is_rank);

AditMonitor *adit_liaison_get_monitor(const AditLiaison *liaison);

/* The one request that a worker gets, with the wire from which its columns are to be read. Then
 * call adit_liaison_follow(). */
GVariant *adit_liaison_receive(AditLiaison *liaison, AditMessageKind *kind, AditWire **wire);

/* From now on it listens for the watcher's wishes, and with `reports` tells it of progress. */
void adit_liaison_follow(AditLiaison *liaison, gboolean reports);

void adit_liaison_send(AditLiaison *liaison, AditMessageKind kind, GVariant *payload);

/* The rank begins to wait for others, and is overdue after these seconds; 0 ends the wait. */
void adit_liaison_await(AditLiaison *liaison, double seconds);

/* Sends the report or the failure, if there is either, and waits to be ended. */
G_NORETURN void adit_liaison_end(AditLiaison *liaison, const AditReport *report,
                                 const GError *error);
