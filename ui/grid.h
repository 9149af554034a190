/* A scrollable view of a table that draws only the cells in sight, so that its cost does not
 * depend on the table's size. A click on a heading sorts it. Emits "moved" when the current cell
 * changes. */
#pragma once

#include "engine/data/table.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_GRID adit_grid_get_type()
G_DECLARE_FINAL_TYPE(AditGrid, adit_grid, ADIT, GRID, GtkWidget)

typedef struct {
    int digits;         /* significant ones, at most */
    gboolean is_report; /* gaps are blank, and a first column of text stays in view */
} AditGridStyle;

/* `table` may be NULL. */
void adit_grid_set_table(AditGrid *self, const AditTable *table, AditGridStyle style);
const AditTable *adit_grid_get_table(AditGrid *self);

/* The rows as they are sorted, as uint32_t; or NULL. */
GBytes *adit_grid_get_order(AditGrid *self);

/* The current cell's row, column and whole value, in words. */
char *adit_grid_describe_cell(AditGrid *self);
