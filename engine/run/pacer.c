/* Chooses whether short passes are shared among the threads. */
#include "engine/run/pacer.h"

enum { LONGEST_WAIT = 64 };

#define SPELL_SECONDS 0.005

/* The way changes for a trial, after a trial that has lost, and when it has become the slower. */
static void end_spell(AditPacer *pacer, double cost)
{
    const gboolean is_slower = pacer->other_cost > 0 && cost > pacer->other_cost;
    const gboolean is_due = !is_slower && !pacer->is_trying && ++pacer->spells > pacer->wait;

    if (pacer->is_trying || is_slower) {
        pacer->wait = pacer->is_trying && is_slower ? MIN(4 * pacer->wait + 4, LONGEST_WAIT) : 1;
        pacer->spells = 0;
    }
    pacer->is_trying = is_due;
    if (is_slower || is_due) {
        pacer->is_alone = !pacer->is_alone;
        pacer->other_cost = cost;
    }
}

gboolean adit_pacer_choose(AditPacer *pacer, double work, double now)
{
    if (pacer->work > 0 && now - pacer->since > SPELL_SECONDS) {
        end_spell(pacer, (now - pacer->since) / pacer->work);
        pacer->work = 0;
    }
    pacer->since = pacer->work > 0 ? pacer->since : now;
    pacer->work += work;
    return pacer->is_alone;
}
