/* A scrollable view of a table that draws only the cells in sight, so that its cost does not
 * depend on the table's size. A click on a heading sorts it, and a range of cells can be selected
 * and copied. Emits "moved" when the current cell changes, and "picked" (GdkModifierType keys) for
 * Space, a click on a row's number, or in a report any click. */
#pragma once

#include "engine/data/row-set.h"
#include "engine/data/table.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_GRID adit_grid_get_type()
G_DECLARE_FINAL_TYPE(AditGrid, adit_grid, ADIT, GRID, GtkWidget)

typedef struct {
    int digits;         /* significant ones, at most */
    gboolean is_report; /* gaps are blank, and a first column of text stays in view */
    GBytes *numbers;    /* as uint32_t from 0, what the rows are known by; or NULL */
} AditGridStyle;

enum { ADIT_DATA_DIGITS = 10 };

/* `table` may be NULL. The current cell stays while a table replaces another of its size. */
void adit_grid_set_table(AditGrid *self, const AditTable *table, AditGridStyle style);
const AditTable *adit_grid_get_table(AditGrid *self);

/* The rows as they are sorted, as uint32_t; or NULL. */
GBytes *adit_grid_get_order(AditGrid *self);

size_t adit_grid_get_row(AditGrid *self); /* of the current cell, in the table */
size_t adit_grid_get_column(AditGrid *self);

/* The rows of the range in the table, as uint32_t, and its first and last column. */
GArray *adit_grid_dup_range(AditGrid *self, size_t *left, size_t *right);

/* Lights the rows that are in the set, which may be NULL, and scrolls to one if none is in sight.
 * `numbers` gives each row's number, unless that is the one in its margin. */
void adit_grid_light(AditGrid *self, const AditRowSet *set, const AditColumn *numbers);

/* Moves the current cell sideways, without "moved" if it is there already. */
void adit_grid_show_column(AditGrid *self, size_t column);

/* The current cell's row, column and whole value, in words. */
char *adit_grid_describe_cell(AditGrid *self);
