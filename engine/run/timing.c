/* The words for where the time of a run goes. */
#include "engine/run/timing.h"

#include "engine/base/error.h"

const AditChoice adit_phases[ADIT_PHASES] = {
    [ADIT_PHASE_IMPORT] = {"import", N_("Import")},
    [ADIT_PHASE_START] = {"start", N_("Starting")},
    [ADIT_PHASE_PREPARATION] = {"preparation", N_("Preparation")},
    [ADIT_PHASE_TRANSFER] = {"transfer", N_("Transfer")},
    [ADIT_PHASE_COMPUTING] = {"computing", N_("Computing")},
    [ADIT_PHASE_WAITING] = {"waiting", N_("Waiting and summing")},
    [ADIT_PHASE_UPDATE] = {"update", N_("Update")},
    [ADIT_PHASE_EVALUATION] = {"evaluate", N_("Evaluation")},
};

char *adit_workers_describe(size_t ranks, size_t threads)
{
    g_autofree char *each = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%zu thread", "%zu threads", threads), threads);

    if (ranks == 0)
        return g_steal_pointer(&each);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%zu rank × %s", "%zu ranks × %s", ranks),
                           ranks, each);
}
