/* Where a grid's cells lie, and drawing those that are in sight. */
#pragma once

#include "ui/grid.h"

typedef struct {
    AditTable *table;
    AditGridStyle style;
    GBytes *order; /* the table's row at each place, as uint32_t; NULL unless it is sorted */
    size_t sorted_column;
    gboolean is_falling;
    PangoLayout *text;
    double row_height;
    double gutter;           /* the width of the row numbers */
    double pinned;           /* the width of a first column that does not scroll, or 0 */
    double *edges;           /* the left of each column, then the right of the last */
    AditRowSet *lit;         /* or NULL */
    AditColumn *lit_numbers; /* or NULL */
} AditGridLayout;

/* Places as they are sorted, with both ends included. */
typedef struct {
    size_t top;
    size_t bottom;
    size_t left;
    size_t right;
} AditGridRange;

/* What part of the table is in sight, and how to show it. */
typedef struct {
    double left; /* how far it is scrolled */
    double top;
    double width;
    double height;
    size_t row; /* the current cell */
    size_t column;
    AditGridRange range;
    gboolean has_focus;
    GdkRGBA ink;
    GdkRGBA accent;
} AditGridView;

AditGridLayout *adit_grid_layout_new(const AditTable *table, AditGridStyle style,
                                     GtkWidget *widget);
void adit_grid_layout_free(AditGridLayout *layout);

/* The table's row that is shown at a place. */
size_t adit_grid_layout_get_row(const AditGridLayout *layout, size_t place);

/* The number that the row at a place is known by. */
size_t adit_grid_layout_number_row(const AditGridLayout *layout, size_t place);

gboolean adit_grid_layout_is_lit(const AditGridLayout *layout, size_t place);

/* The column that holds `x`, measured from the left of the first. */
size_t adit_grid_layout_find_column(const AditGridLayout *layout, double x);

void adit_grid_layout_draw(const AditGridLayout *layout, const AditGridView *view,
                           GtkSnapshot *snapshot);
