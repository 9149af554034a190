/* Lays out a chart, draws its axes and legend, and finds the point under the pointer. */
#include "engine/base/error.h"
#include "ui/figures/legend.h"
#include "ui/figures/painter.h"
#include "ui/figures/series.h"

#include <math.h>

enum {
    AXIS_LABEL = 26,
    AXIS_BELOW = 42,
    OVERHANG = 14,
    MARK = 10,
    REACH = 24,
    LONGEST_NAME = 190,
    LINE = 13
};

typedef struct {
    const AditChart *chart;
    AditBox plot;
    AditTicks y_ticks;
    double y_width; /* of their labels */
} Layout;

static void draw_key(const void *chart, size_t group, double x, double y, AditCanvas *canvas)
{
    adit_series_draw_key(chart, group, x, y, canvas);
}

static AditNameList list_groups(const AditChart *chart)
{
    return (AditNameList){chart->legend, chart->groups, draw_key, chart};
}

static Layout lay_out(const AditChart *chart, AditCanvas *canvas)
{
    const AditBox body = adit_canvas_get_body(canvas);
    const AditNameList groups = list_groups(chart);
    Layout layout = {chart, .y_ticks = adit_ticks_find(chart->y.low, chart->y.high,
                                                       body.height / 70, chart->y.is_whole)};

    layout.y_ticks.count = chart->y.names ? 0 : layout.y_ticks.count;
    layout.y_width = adit_ticks_measure(&layout.y_ticks, canvas);
    for (guint i = 0; chart->y.names && i < chart->y.names->len; i++)
        layout.y_width =
            fmax(layout.y_width,
                 fmin(adit_canvas_measure(canvas, chart->y.names->pdata[i], ADIT_FONT_SMALL) + 1,
                      LONGEST_NAME));

    const double left = AXIS_LABEL + layout.y_width + 7;
    const double right =
        OVERHANG + (chart->groups ? adit_legend_measure_names(&groups, canvas) : 0);
    AditBox *plot = &layout.plot;

    *plot = (AditBox){body.x + left, body.y, fmax(body.width - left - right, 1),
                      fmax(body.height - AXIS_BELOW, 1)};
    if (chart->is_square) {
        const double side = fmin(plot->width, plot->height);
        *plot = (AditBox){plot->x + (plot->width - side) / 2, plot->y + (plot->height - side) / 2,
                          side, side};
    }
    return layout;
}

/* As many as have room. */
static void draw_names(const Layout *layout, AditCanvas *canvas)
{
    const GPtrArray *names = layout->chart->y.names;

    for (guint i = 0; i < names->len; i += (guint)ceil(LINE * names->len / layout->plot.height))
        adit_canvas_write(canvas,
                          (AditLabel){names->pdata[i], ADIT_FONT_SMALL, layout->plot.x - 7,
                                      adit_chart_place_y(layout->chart, layout->plot, i), 1, 0.5,
                                      LONGEST_NAME},
                          canvas->ink);
}

static void draw_axes(const Layout *layout, AditCanvas *canvas)
{
    const AditChart *chart = layout->chart;
    const AditBox plot = layout->plot;
    const double bottom = plot.y + plot.height;
    const AditTicks x_ticks =
        adit_ticks_find(chart->x.low, chart->x.high, plot.width / 80, chart->x.is_whole);

    for (size_t i = 0; i < layout->y_ticks.count; i++) {
        double y = adit_chart_place_y(chart, plot, layout->y_ticks.values[i]);
        adit_canvas_rule(canvas, plot.x, y, plot.x + plot.width, y, canvas->rule);
        adit_canvas_write(
            canvas,
            (AditLabel){layout->y_ticks.labels[i].text, ADIT_FONT_SMALL, plot.x - 7, y, 1, 0.5},
            canvas->soft_ink);
    }
    for (size_t i = 0; i < x_ticks.count; i++) {
        double x = adit_chart_place_x(chart, plot, x_ticks.values[i]);
        if (!chart->x.is_whole || chart->y.names)
            adit_canvas_rule(canvas, x, plot.y, x, bottom, canvas->rule);
        adit_canvas_rule(canvas, x, bottom, x, bottom + 4, canvas->soft_ink);
        adit_canvas_write(
            canvas, (AditLabel){x_ticks.labels[i].text, ADIT_FONT_SMALL, x, bottom + 8, 0.5, 0},
            canvas->soft_ink);
    }
    adit_canvas_rule(canvas, plot.x, bottom, plot.x + plot.width, bottom, canvas->soft_ink);
    adit_canvas_write(canvas,
                      (AditLabel){chart->x.label, ADIT_FONT_LABEL, plot.x + plot.width / 2,
                                  bottom + AXIS_BELOW, 0.5, 1, plot.width},
                      canvas->ink);
    adit_canvas_write(canvas,
                      (AditLabel){chart->y.label, ADIT_FONT_LABEL,
                                  plot.x - 7 - layout->y_width - AXIS_LABEL,
                                  plot.y + plot.height / 2, 0.5, 0, plot.height, TRUE},
                      canvas->ink);
}

static void draw(const AditFigure *figure, AditCanvas *canvas)
{
    const Layout layout = lay_out(&figure->chart, canvas);
    const AditNameList groups = list_groups(&figure->chart);
    const AditBox plot = layout.plot;

    adit_canvas_write_heading(canvas, figure, plot);
    draw_axes(&layout, canvas);
    if (figure->chart.y.names)
        draw_names(&layout, canvas);
    adit_series_draw_all(&figure->chart, plot, canvas);
    if (figure->chart.groups)
        adit_legend_draw_names(
            &groups, (AditBox){plot.x + plot.width + OVERHANG, plot.y, 0, plot.height}, canvas);
}

static const AditPoint *get_point(const AditChart *chart, AditPick picked)
{
    return &g_array_index(g_array_index(chart->series, AditSeries, picked.panel).points, AditPoint,
                          picked.index);
}

static AditBox place_mark(const Layout *layout, AditPick picked)
{
    const AditChart *chart = layout->chart;
    const AditPoint *point = get_point(chart, picked);
    const double x =
        g_array_index(chart->series, AditSeries, picked.panel).style == ADIT_SERIES_STACK
            ? adit_chart_get_start(chart, (guint)picked.panel, (guint)picked.index) + point->x / 2
            : point->x;

    return (AditBox){adit_chart_place_x(chart, layout->plot, x) - MARK / 2.0,
                     adit_chart_place_y(layout->chart, layout->plot, point->y) - MARK / 2.0, MARK,
                     MARK};
}

/* A bar is picked by its row, and a stacked one also by where it lies in that row. */
static double measure_across(const Layout *layout, AditPick picked, double x)
{
    const AditChart *chart = layout->chart;
    const double distance = fabs(place_mark(layout, picked).x + MARK / 2.0 - x);
    const double half =
        adit_chart_place_x(chart, layout->plot, get_point(chart, picked)->x / 2) - layout->plot.x;

    if (g_array_index(chart->series, AditSeries, picked.panel).style == ADIT_SERIES_STACK)
        return fmax(distance - half, 0) / layout->plot.width;
    return chart->y.names ? 0 : distance;
}

/* The nearest point. Dots must be within reach; a lone line is followed across. */
static gboolean pick(const AditFigure *figure, AditCanvas *canvas, double x, double y,
                     AditPick *picked)
{
    const AditChart *chart = &figure->chart;
    const Layout layout = lay_out(chart, canvas);
    const AditBox plot = layout.plot;
    double least = INFINITY;

    if (x < plot.x || x > plot.x + plot.width + OVERHANG || y < plot.y || y > plot.y + plot.height)
        return FALSE;
    for (guint panel = 0; panel < chart->series->len; panel++) {
        const AditSeries *series = &g_array_index(chart->series, AditSeries, panel);
        const gboolean is_mark = series->style == ADIT_SERIES_DOTS ||
                                 series->style == ADIT_SERIES_CENTRE ||
                                 series->style == ADIT_SERIES_ARROW;
        const gboolean is_followed_across =
            series->style == ADIT_SERIES_BINS || series->style == ADIT_SERIES_AREA ||
            (chart->x.is_whole && series->style == ADIT_SERIES_LINE);

        if (adit_series_is_aside(series) || series->style == ADIT_SERIES_OUTLINE)
            continue;
        for (guint i = 0; i < series->points->len; i++) {
            const AditBox mark = place_mark(&layout, (AditPick){panel, i});
            const double distance = hypot(measure_across(&layout, (AditPick){panel, i}, x),
                                          is_followed_across ? 0 : mark.y + MARK / 2.0 - y) -
                                    (series->style == ADIT_SERIES_CENTRE ? MARK / 2.0 : 0);
            if (distance < least && (!is_mark || distance < REACH)) {
                least = distance;
                *picked = (AditPick){panel, i};
            }
        }
    }
    return least < INFINITY;
}

static AditBox locate(const AditFigure *figure, AditCanvas *canvas, AditPick picked)
{
    const Layout layout = lay_out(&figure->chart, canvas);

    return place_mark(&layout, picked);
}

static void list_facts(const AditFigure *figure, AditPick picked, GPtrArray *facts)
{
    const AditChart *chart = &figure->chart;
    const AditSeries *series = &g_array_index(chart->series, AditSeries, picked.panel);
    const AditPoint *point = get_point(chart, picked);

    if (point->row > 0)
        adit_facts_add(facts, _("Row"), adit_format_count(point->row, ADIT_TEXT));
    if (chart->groups)
        adit_facts_add(facts, series->style == ADIT_SERIES_CENTRE ? _("Centre of") : chart->legend,
                       chart->groups->pdata[series->group]);
    adit_facts_add(facts, chart->x.label,
                   adit_format_number(point->x, ADIT_DIGITS_SHOWN, ADIT_TEXT));
    adit_facts_add(facts, chart->y.label,
                   chart->y.names ? chart->y.names->pdata[picked.index]
                                  : adit_format_number(point->y, ADIT_DIGITS_SHOWN, ADIT_TEXT));
}

static void list_frames(const AditFigure *figure, AditCanvas *canvas, GArray *frames)
{
    const Layout layout = lay_out(&figure->chart, canvas);

    g_array_append_val(frames, layout.plot);
}

const AditPainter adit_chart_painter = {draw, pick, locate, list_facts, list_frames};
