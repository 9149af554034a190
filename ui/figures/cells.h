/* The cells of one panel of a map: where they lie, and painting them. */
#pragma once

#include "ui/figures/canvas.h"

/* The width and height that the cells cover, in steps of the lattice. */
AditBox adit_cells_get_extent(const AditMap *map);

/* Each of these takes the box on the sheet that the cells fill. */

void adit_cells_paint(const AditMap *map, const AditPanel *panel, AditBox box, AditCanvas *canvas);

/* The borders between the map's regions, and their names unless the sheet is bare. */
void adit_cells_paint_regions(const AditMap *map, AditBox box, AditCanvas *canvas);

/* The square of one lattice step around a unit. */
AditBox adit_cells_locate(const AditMap *map, AditBox box, size_t unit);

/* The unit nearest to a point in the box. */
size_t adit_cells_find(const AditMap *map, AditBox box, double x, double y);

/* Where a value lies on the panel's palette, from 0 to 1 unless it is cut off. */
double adit_cells_get_level(const AditMap *map, const AditPanel *panel, double value);
gboolean adit_cells_are_logarithmic(const AditMap *map, const AditPanel *panel);
