/* The routines of one kind of figure. One in which nothing can be picked has only the first. */
#pragma once

#include "ui/figures/canvas.h"

typedef struct {
    void (*draw)(const AditFigure *figure, AditCanvas *canvas);
    gboolean (*pick)(const AditFigure *figure, AditCanvas *canvas, double x, double y,
                     AditPick *pick);
    AditBox (*locate)(const AditFigure *figure, AditCanvas *canvas, AditPick pick);
    void (*list_facts)(const AditFigure *figure, AditPick pick, GPtrArray *facts);
    void (*list_frames)(const AditFigure *figure, AditCanvas *canvas, GArray *frames);
} AditPainter;

extern const AditPainter adit_map_painter, adit_chart_painter, adit_matrix_painter,
    adit_diagram_painter, adit_gallery_painter;

void adit_facts_add(GPtrArray *facts, const char *name, const char *value);
void adit_facts_add_cell(GPtrArray *facts, const AditMatrix *matrix, size_t cell);
