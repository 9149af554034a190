/* What every kind of figure draws with: text, lines, colours and axis ticks. */
#pragma once

#include "ui/figures/drawing.h"
#include "ui/figures/palette.h"

#include <pango/pangocairo.h>

typedef struct {
    cairo_t *cairo; /* NULL while only measuring */
    const AditSheet *sheet;
    PangoLayout *layout;
    AditColour ink;
    AditColour soft_ink;
    AditColour rule;
    AditColour empty;
} AditCanvas;

void adit_canvas_init(AditCanvas *canvas, const AditSheet *sheet, cairo_t *cairo);
void adit_canvas_clear(AditCanvas *canvas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditCanvas, adit_canvas_clear)

/* With U+FFFD for each of Unicode's noncharacters, any of which makes cairo fail a whole PDF. */
char *adit_dup_drawable(const char *text);

typedef enum { ADIT_FONT_TITLE, ADIT_FONT_STRONG, ADIT_FONT_LABEL, ADIT_FONT_SMALL } AditFont;

/* One line of plain text. The point (x, y) lies `across` of the way along it and `down` of the
 * way from its top. */
typedef struct {
    const char *text;
    AditFont font;
    double x;
    double y;
    double across;
    double down;
    double most_width;   /* longer text is shortened; 0 for no limit */
    gboolean is_upright; /* reads from bottom to top */
} AditLabel;

double adit_canvas_measure(AditCanvas *canvas, const char *text, AditFont font);
void adit_canvas_write(AditCanvas *canvas, AditLabel label, AditColour colour);
void adit_canvas_use(AditCanvas *canvas, AditColour colour);
void adit_canvas_rule(AditCanvas *canvas, double x1, double y1, double x2, double y2,
                      AditColour colour);

/* The sheet less its margins and the figure's heading. */
AditBox adit_canvas_get_body(const AditCanvas *canvas);

/* Draws the heading above `content`, lined up with its left edge where there is room. */
void adit_canvas_write_heading(AditCanvas *canvas, const AditFigure *figure, AditBox content);

enum { ADIT_MOST_TICKS = 24 };

typedef struct {
    size_t count;
    double values[ADIT_MOST_TICKS];
    AditText labels[ADIT_MOST_TICKS];
} AditTicks;

/* Round values from `low` to `high`: about `wanted` of them, at least `least_step` apart. */
AditTicks adit_ticks_find(double low, double high, double wanted, double least_step);

/* 1, 3, 10, 30, … up to `high`. */
AditTicks adit_ticks_find_logarithmic(double high);

double adit_ticks_measure(const AditTicks *ticks, AditCanvas *canvas);
