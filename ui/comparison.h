/* A window with two runs side by side, above a table of how they differ. */
#pragma once

#include "ui/item-view.h"

/* `records` holds at least two. The right side starts with `chosen`, and the left with the run
 * before it. Both start on what is like `item`, which may be NULL. */
void adit_comparison_present(void *parent, const GPtrArray *records, const AditRecord *chosen,
                             const AditItem *item, AditSelector *selector);
