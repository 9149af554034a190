/* Copies a range of a grid's cells, for a spreadsheet. */
#pragma once

#include "ui/grid-layout.h"

/* Whole columns come with their names, and a single cell with no line break. */
void adit_grid_copy(GtkWidget *grid, const AditGridLayout *layout, AditGridRange range);
