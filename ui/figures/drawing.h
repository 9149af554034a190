/* Draws any figure with cairo, for the screen and for every export, and says what lies where. */
#pragma once

#include "engine/report/figure.h"

#include <cairo.h>

typedef struct {
    double x;
    double y;
    double width;
    double height;
} AditBox;

/* What a figure is laid out on. Text is about 13 of these units high. */
typedef struct {
    double width;
    double height;
    gboolean is_dark;
    gboolean is_bare; /* a map's cells alone, filling the sheet */
} AditSheet;

/* A datum in a figure: a unit of a map, or a point of a chart, whose series is then the panel. */
typedef struct {
    size_t panel;
    size_t index;
} AditPick;

/* Paints no background. Safe on any thread. */
void adit_figure_draw(const AditFigure *figure, const AditSheet *sheet, cairo_t *cairo);

gboolean adit_figure_pick(const AditFigure *figure, const AditSheet *sheet, double x, double y,
                          AditPick *pick);
AditBox adit_figure_locate(const AditFigure *figure, const AditSheet *sheet, AditPick pick);

/* Of AditBox: the cells of each panel of a map, the plot of a chart, or the grid of a matrix. */
GArray *adit_figure_list_frames(const AditFigure *figure, const AditSheet *sheet);

/* What is known of a datum: a name, then its value, and so on. */
GPtrArray *adit_figure_list_facts(const AditFigure *figure, AditPick pick);

/* Width over height of a figure's bare image, or 0 if it has none. */
double adit_figure_get_bare_aspect(const AditFigure *figure);
