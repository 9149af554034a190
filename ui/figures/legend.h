/* The key to a panel's colours: a bar for values, or swatches for categories. */
#pragma once

#include "ui/figures/canvas.h"

/* The width that it needs beside cells of about this height. */
double adit_legend_measure(const AditMap *map, const AditPanel *panel, double height,
                           AditCanvas *canvas);

void adit_legend_draw(const AditMap *map, const AditPanel *panel, AditBox box, AditCanvas *canvas);
