/* The key to a figure's colours: a bar for values, or swatches for categories. */
#pragma once

#include "ui/figures/canvas.h"

/* Names under a heading, each after a mark that `draw_key` paints about a point. */
typedef struct {
    const char *heading;
    const GPtrArray *names;
    void (*draw_key)(const void *data, size_t index, double x, double y, AditCanvas *canvas);
    const void *data;
} AditNameList;

double adit_legend_measure_names(const AditNameList *list, AditCanvas *canvas);

/* Draws as many as fit in the box's height, and returns where they end. */
double adit_legend_draw_names(const AditNameList *list, AditBox box, AditCanvas *canvas);

/* The width that a panel's legend needs beside cells of about this height. */
double adit_legend_measure(const AditMap *map, const AditPanel *panel, double height,
                           AditCanvas *canvas);

void adit_legend_draw(const AditMap *map, const AditPanel *panel, AditBox box, AditCanvas *canvas);
