/* Draws small charts in a grid, each with its title and the ends of its x axis. */
#include "ui/figures/legend.h"
#include "ui/figures/painter.h"
#include "ui/figures/series.h"

#include <math.h>

enum { TITLE = 36, BELOW = 18, GAP = 16, TALLEST = 210, END_DIGITS = 4 };

#define ASPECT 1.35

static void draw_key(const void *chart, size_t group, double x, double y, AditCanvas *canvas)
{
    adit_series_draw_key(chart, group, x, y, canvas);
}

static void draw_part(const AditFigure *part, AditBox slot, AditCanvas *canvas)
{
    const AditChart *chart = &part->chart;
    const AditBox plot = {slot.x, slot.y + TITLE, slot.width, fmax(slot.height - TITLE - BELOW, 1)};
    const double bottom = plot.y + plot.height;

    adit_canvas_write(canvas,
                      (AditLabel){part->title, ADIT_FONT_STRONG, slot.x, slot.y, 0, 0, slot.width},
                      canvas->ink);
    adit_canvas_write(
        canvas, (AditLabel){part->subtitle, ADIT_FONT_SMALL, slot.x, slot.y + 18, 0, 0, slot.width},
        canvas->soft_ink);
    adit_series_draw_all(chart, plot, canvas);
    adit_canvas_rule(canvas, plot.x, bottom, plot.x + plot.width, bottom, canvas->soft_ink);
    for (int end = 0; end <= 1; end++) {
        g_autofree char *text = g_strconcat(
            adit_format_number(end ? chart->x.high : chart->x.low, END_DIGITS, ADIT_TEXT),
            chart->x.label, NULL);
        adit_canvas_write(canvas,
                          (AditLabel){text, ADIT_FONT_SMALL, plot.x + end * plot.width, bottom + 4,
                                      end, 0, plot.width / 2},
                          canvas->soft_ink);
    }
}

static void draw(const AditFigure *figure, AditCanvas *canvas)
{
    const GPtrArray *parts = figure->parts;
    const AditFigure *first = parts->pdata[0];
    const AditNameList groups = {figure->chart.legend, figure->chart.groups, draw_key,
                                 &first->chart};
    AditBox body = adit_canvas_get_body(canvas);
    double width = 0;
    double height = 0;
    guint across = 1;

    body.width = fmax(body.width - adit_legend_measure_names(&groups, canvas), 1);
    for (guint count = 1; count <= parts->len; count++) {
        const double tall = fmin((body.height + GAP) / ceil((double)parts->len / count), TALLEST);
        if (fmin(body.width / count / ASPECT, tall) >= fmin(width / ASPECT, height)) {
            across = count;
            width = body.width / count;
            height = tall;
        }
    }
    adit_canvas_write_heading(canvas, figure, body);
    for (guint i = 0; i < parts->len; i++)
        draw_part(parts->pdata[i],
                  (AditBox){round(body.x + i % across * width),
                            round(body.y + floor((double)i / across) * height),
                            fmax(width - GAP, 1), height - GAP},
                  canvas);
    adit_legend_draw_names(&groups, (AditBox){body.x + body.width, body.y, 0, body.height}, canvas);
}

const AditPainter adit_gallery_painter = {draw};
