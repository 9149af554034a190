/* A grid with its scroll bars, and a line that spells out the current cell. */
#pragma once

#include "ui/grid.h"
#include "ui/selector.h"

#define ADIT_TYPE_TABLE_VIEW adit_table_view_get_type()
G_DECLARE_FINAL_TYPE(AditTableView, adit_table_view, ADIT, TABLE_VIEW, GtkBox)

/* `name` is for screen readers. */
void adit_table_view_show(AditTableView *self, const AditTable *table, const char *name,
                          AditGridStyle style);
AditGrid *adit_table_view_get_grid(AditTableView *self);

/* Without these it neither shows nor changes a selection. Each table that is shown needs its link:
 * to a report that has it under `id`, which is static, or without an id to the dataset that it is.
 */
void adit_table_view_follow(AditTableView *self, AditSelector *selector);
void adit_table_view_link(AditTableView *self, const AditLink *link, const char *id);
