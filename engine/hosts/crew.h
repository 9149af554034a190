/* The ranks of a run, as the Adit that has started them sees them. Each has a connection of its own
 * beside MPI, so that whichever fails can be named, and so that each ends once that is closed. */
#pragma once

#include "engine/hosts/launch.h"

typedef struct AditCrew AditCrew;

/* Returns once all ranks have found each other. `profile` has its ranks filled in. */
AditCrew *adit_crew_start(const AditJob *profile, GCancellable *cancellable, GError **error);

/* Ends them, and waits for that. */
void adit_crew_free(AditCrew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditCrew, adit_crew_free)

AditWire *adit_crew_get_wire(const AditCrew *crew, size_t rank);
const char *adit_crew_get_host(const AditCrew *crew, size_t rank);

/* Sends a message without a payload to the ranks from `first` on. */
void adit_crew_tell(AditCrew *crew, size_t first, AditMessageKind kind);

/* The first rank's next message, or NULL with the failure of any rank. */
GVariant *adit_crew_receive(AditCrew *crew, AditMessageKind *kind, GError **error);
