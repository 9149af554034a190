/* A scrollable view of a table that draws only the cells in sight, so that its cost does not
 * depend on the table's size. Emits "moved" when the current cell changes. */
#pragma once

#include "engine/data/table.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_GRID adit_grid_get_type()
G_DECLARE_FINAL_TYPE(AditGrid, adit_grid, ADIT, GRID, GtkWidget)

/* `table` may be NULL. Numbers show up to `digits` significant digits. */
void adit_grid_set_table(AditGrid *self, const AditTable *table, int digits);

/* The current cell's row, column and whole value, in words. */
char *adit_grid_describe_cell(AditGrid *self);
