/* Deals the selected rows into training and test parts, each class in its own proportion. The deal
 * depends on the seed and the rows alone. */
#pragma once

#include "engine/run/job.h"

/* `list` has an entry for each selected row, and may be the rows themselves. Moves the entries of a
 * share of each class to its end, but never all of a class, and says how many those are. */
gboolean adit_parts_set_aside(const AditSelection *selection, double share, uint64_t seed,
                              uint32_t *list, size_t *aside, GError **error);

/* If the job asks for a hold-out, moves those rows to the end of the selection, and out of it. */
gboolean adit_parts_hold_out(AditSelection *selection, const AditJob *job, GError **error);

/* The fold of each selected row. Their sizes differ by at most one, in all and in each class. */
uint32_t *adit_parts_deal_folds(const AditRun *run, GError **error);
