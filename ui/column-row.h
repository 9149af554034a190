/* One line of a list of columns: a mark for its type, its name, and what there is to say of it. */
#pragma once

#include "ui/column-list.h"

GtkWidget *adit_column_row_new(void);
void adit_column_row_show(GtkWidget *row, const AditColumnLine *line);

/* The marks with their meanings, in a row. */
GtkWidget *adit_column_legend_new(void);
