/* Lays out and draws a line chart. Its x values rise, and its y axis starts at zero. */
#include "ui/figures/painter.h"

#include <math.h>

enum { AXIS_LABEL = 26, AXIS_BELOW = 42, OVERHANG = 14, MOST_DOTS = 40, MARK = 10 };

typedef struct {
    const AditLine *line;
    size_t count;
    AditBox plot;
    double first; /* the ends of the x axis */
    double last;
    double top; /* the end of the y axis */
    AditTicks y_ticks;
} Layout;

static Layout lay_out(const AditLine *line, AditCanvas *canvas)
{
    const AditBox body = adit_canvas_get_body(canvas);
    Layout layout = {.line = line, .count = adit_column_get_rows(line->x)};

    for (size_t i = 0; i < layout.count; i++)
        layout.top = fmax(layout.top, adit_column_get_number(line->y, i));
    layout.top = layout.top > 0 ? layout.top * 1.05 : 1;
    layout.first = adit_column_get_number(line->x, 0) - 1;
    layout.last = adit_column_get_number(line->x, layout.count - 1);
    layout.y_ticks = adit_ticks_find(0, layout.top, body.height / 70, 0);

    double left = AXIS_LABEL + adit_ticks_measure(&layout.y_ticks, canvas) + 7;
    layout.plot = (AditBox){body.x + left, body.y, fmax(body.width - left - OVERHANG, 1),
                            fmax(body.height - AXIS_BELOW, 1)};
    return layout;
}

static double place_x(const Layout *layout, double x)
{
    return layout->plot.x +
           (x - layout->first) / (layout->last - layout->first) * layout->plot.width;
}

static double place_y(const Layout *layout, double y)
{
    return layout->plot.y + (1 - y / layout->top) * layout->plot.height;
}

static AditBox place_point(const Layout *layout, size_t index)
{
    return (AditBox){place_x(layout, adit_column_get_number(layout->line->x, index)),
                     place_y(layout, adit_column_get_number(layout->line->y, index)), 0, 0};
}

static void draw_axes(const Layout *layout, AditCanvas *canvas)
{
    const AditBox plot = layout->plot;
    const double bottom = plot.y + plot.height;
    const AditTicks x_ticks = adit_ticks_find(layout->first, layout->last, plot.width / 90, 1);

    for (size_t i = 0; i < layout->y_ticks.count; i++) {
        double y = place_y(layout, layout->y_ticks.values[i]);
        adit_canvas_rule(canvas, plot.x, y, plot.x + plot.width, y,
                         i == 0 ? canvas->soft_ink : canvas->rule);
        adit_canvas_write(
            canvas,
            (AditLabel){layout->y_ticks.labels[i].text, ADIT_FONT_SMALL, plot.x - 7, y, 1, 0.5},
            canvas->soft_ink);
    }
    for (size_t i = 0; i < x_ticks.count; i++) {
        double x = place_x(layout, x_ticks.values[i]);
        adit_canvas_rule(canvas, x, bottom, x, bottom + 4, canvas->soft_ink);
        adit_canvas_write(
            canvas, (AditLabel){x_ticks.labels[i].text, ADIT_FONT_SMALL, x, bottom + 6, 0.5, 0},
            canvas->soft_ink);
    }
    adit_canvas_write(canvas,
                      (AditLabel){layout->line->x_label, ADIT_FONT_LABEL, plot.x + plot.width / 2,
                                  bottom + AXIS_BELOW, 0.5, 1, plot.width},
                      canvas->ink);
    adit_canvas_write(canvas,
                      (AditLabel){layout->line->y_label, ADIT_FONT_LABEL,
                                  adit_canvas_get_body(canvas).x, plot.y + plot.height / 2, 0.5, 0,
                                  plot.height, TRUE},
                      canvas->ink);
}

static void draw(const AditFigure *figure, AditCanvas *canvas)
{
    const Layout layout = lay_out(&figure->line, canvas);
    cairo_t *cairo = canvas->cairo;

    adit_canvas_write_heading(canvas, figure, layout.plot);
    draw_axes(&layout, canvas);

    adit_canvas_use(canvas, adit_palette_category(canvas->sheet->is_dark ? 4 : 0));
    for (size_t i = 0; i < layout.count; i++)
        cairo_line_to(cairo, place_point(&layout, i).x, place_point(&layout, i).y);
    cairo_set_line_width(cairo, 2);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_stroke(cairo);
    for (size_t i = 0; layout.count <= MOST_DOTS && i < layout.count; i++) {
        cairo_arc(cairo, place_point(&layout, i).x, place_point(&layout, i).y, 3, 0, 2 * G_PI);
        cairo_fill(cairo);
    }
}

static gboolean pick(const AditFigure *figure, AditCanvas *canvas, double x, double y,
                     AditPick *picked)
{
    const Layout layout = lay_out(&figure->line, canvas);
    const AditBox plot = layout.plot;

    if (x < plot.x || x > plot.x + plot.width + OVERHANG || y < plot.y || y > plot.y + plot.height)
        return FALSE;
    *picked = (AditPick){0, 0};
    while (picked->index + 1 < layout.count &&
           place_point(&layout, picked->index).x + place_point(&layout, picked->index + 1).x <
               2 * x)
        picked->index++;
    return TRUE;
}

static AditBox locate(const AditFigure *figure, AditCanvas *canvas, AditPick picked)
{
    const Layout layout = lay_out(&figure->line, canvas);
    AditBox point = place_point(&layout, picked.index);

    return (AditBox){point.x - MARK / 2.0, point.y - MARK / 2.0, MARK, MARK};
}

static void list_facts(const AditFigure *figure, AditPick picked, GPtrArray *facts)
{
    const AditLine *line = &figure->line;

    adit_facts_add(facts, line->x_label, line->x, picked.index);
    adit_facts_add(facts, line->y_label, line->y, picked.index);
}

const AditPainter adit_line_painter = {draw, pick, locate, list_facts};
