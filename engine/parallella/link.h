/* Adit's end of the line to adit-parallella, which runs here, over ssh, or as the emulator.
 *
 * ADIT_BOARD_TIMEOUT, 10 by default, is the seconds after which a silent board or core has failed.
 */
#pragma once

#include "engine/run/job.h"
#include "epiphany/host/protocol.h"

typedef struct AditLink AditLink;

/* These wait for the board's greeting. `profile` is of adit_boards. */
AditLink *adit_link_open(const AditJob *profile, GCancellable *cancellable, GError **error);
AditLink *adit_link_open_for_job(const AditJob *job, GCancellable *cancellable, GError **error);

/* Ends the program, which resets the chip. */
void adit_link_free(AditLink *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditLink, adit_link_free)

const BoardGreeting *adit_link_get_greeting(const AditLink *link);

/* What is queued goes out while the link is polled. It sets the job's patience itself. A sample may
 * be NULL. */
void adit_link_queue_job(AditLink *link, const BoardJob *job, const double *atoms);
void adit_link_queue_record(AditLink *link, Order order, const double *sample);
size_t adit_link_count_queued(const AditLink *link);

/* Waits until something has been sent or has arrived. `findings` then are the next turn's, team
 * after team, until the next call; or NULL. */
gboolean adit_link_poll(AditLink *link, const Finding **findings, GError **error);

/* After the last turn's findings. */
gboolean adit_link_finish(AditLink *link, BoardResult *result, double *atoms, GError **error);
