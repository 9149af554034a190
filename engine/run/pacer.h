/* Chooses whether short passes are shared among the threads, by timing both ways now and then.
 *
 * Threads that meet thousands of times a second lose much whenever one of them has to wait for a
 * core. The choice changes no result. */
#pragma once

#include <glib.h>

/* It starts as zeros. */
typedef struct {
    gboolean is_alone;
    gboolean is_trying; /* the way that was slower */
    double since;       /* the start of this spell of passes */
    double work;        /* that it has done */
    double other_cost;  /* the seconds for a unit of work when the other way was last taken; or 0 */
    size_t spells;      /* since the last trial */
    size_t wait;        /* spells between two trials */
} AditPacer;

/* Whether the next pass, which does this much work from `now` on, should run on one thread. */
gboolean adit_pacer_choose(AditPacer *pacer, double work, double now);
