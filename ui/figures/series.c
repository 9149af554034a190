/* Draws the marks of a chart: lines, bars, dots, outlines and centres. Groups differ in the shape
 * of their dots as well as in colour. */
#include "ui/figures/series.h"

#include <math.h>

enum {
    MOST_MARKED_POINTS = 40,
    FEW_DOTS = 300,
    SHAPES = 4,
    CENTRE_RADIUS = 7,
    MOST_DISTINCT_GROUPS = 9,
    LONGEST_NAME = 80,
    THICKEST_BAR = 44,
    WHISKER_CAP = 4,
    RING_RADIUS = 8,
};

typedef struct {
    const AditChart *chart;
    AditBox plot;
    AditCanvas *canvas;
    gboolean has_many_groups; /* more than colours and shapes tell apart at a glance */
    double dots;
    double dot_radius;
    double dot_alpha;
} Pen;

static AditColour get_colour(size_t group, const AditCanvas *canvas)
{
    /* The two blues change places on a dark ground, where the deep one is dim. */
    const gboolean is_swapped = canvas->sheet->is_dark && (group == 0 || group == 4);

    return adit_palette_category(is_swapped ? 4 - group : group);
}

static void use_colour(size_t group, double alpha, const AditCanvas *canvas)
{
    const AditColour colour = get_colour(group, canvas);

    cairo_set_source_rgba(canvas->cairo, colour.red, colour.green, colour.blue, alpha);
}

/* A disc, a triangle, a square or a diamond, of about the same weight. */
static void trace_shape(cairo_t *cairo, size_t group, double x, double y, double radius)
{
    static const struct {
        int corners;
        double turn;
        double reach;
    } shapes[SHAPES] = {{0, 0, 1}, {3, -G_PI_2, 1.35}, {4, G_PI_4, 1.2}, {4, 0, 1.25}};
    const size_t shape = group % SHAPES;

    cairo_new_sub_path(cairo);
    if (shapes[shape].corners == 0)
        cairo_arc(cairo, x, y, radius, 0, 2 * G_PI);
    for (int corner = 0; corner < shapes[shape].corners; corner++) {
        const double angle = shapes[shape].turn + 2 * G_PI * corner / shapes[shape].corners;
        cairo_line_to(cairo, x + radius * shapes[shape].reach * cos(angle),
                      y + radius * shapes[shape].reach * sin(angle));
    }
    cairo_close_path(cairo);
}

/* Kept within a range that cairo's fixed point can hold at any zoom. */
static AditPoint place(const Pen *pen, const AditSeries *series, guint index)
{
    const AditPoint *point = &g_array_index(series->points, AditPoint, index);
    const double x = adit_chart_place_x(pen->chart, pen->plot, point->x);
    const double y = adit_chart_place_y(pen->chart, pen->plot, point->y);

    return (AditPoint){CLAMP(x, -3e4, 3e4), CLAMP(y, -3e4, 3e4)};
}

static void trace_line(const Pen *pen, const AditSeries *series)
{
    for (guint i = 0; i < series->points->len; i++)
        cairo_line_to(pen->canvas->cairo, place(pen, series, i).x, place(pen, series, i).y);
}

static void draw_dots(const Pen *pen, const AditSeries *series, double radius, double alpha)
{
    use_colour(series->group, alpha, pen->canvas);
    for (guint i = 0; i < series->points->len; i++) {
        const AditPoint point = place(pen, series, i);
        trace_shape(pen->canvas->cairo, series->group, point.x, point.y, radius);
        cairo_fill(pen->canvas->cairo);
    }
}

static void draw_bars(const Pen *pen, const AditSeries *series)
{
    cairo_t *cairo = pen->canvas->cairo;
    const double half = (place(pen, series, 1).x - place(pen, series, 0).x) / 2;
    const double base = adit_chart_place_y(pen->chart, pen->plot, 0);

    for (guint i = 0; i < series->points->len; i++) {
        const AditPoint top = place(pen, series, i);
        if (top.y >= base)
            continue;
        if (i == 0 || place(pen, series, i - 1).y >= base)
            cairo_move_to(cairo, top.x - half, base);
        cairo_line_to(cairo, top.x - half, top.y);
        cairo_line_to(cairo, top.x + half, top.y);
        if (i + 1 == series->points->len || place(pen, series, i + 1).y >= base)
            cairo_line_to(cairo, top.x + half, base);
    }
    use_colour(series->group, 0.35, pen->canvas);
    cairo_fill_preserve(cairo);
    use_colour(series->group, 1, pen->canvas);
    cairo_set_line_width(cairo, 1.4);
    cairo_stroke(cairo);
}

static void draw_area(const Pen *pen, const AditSeries *series)
{
    cairo_t *cairo = pen->canvas->cairo;
    const double half = pen->plot.width / (pen->chart->x.high - pen->chart->x.low) / 2;
    const double base = adit_chart_place_y(pen->chart, pen->plot, 0);

    for (guint i = 0; i < series->points->len; i++) {
        const AditPoint end = place(pen, series, i);
        if (i == 0)
            cairo_move_to(cairo, end.x - half, base);
        cairo_line_to(cairo, end.x - half, end.y);
        cairo_line_to(cairo, end.x + half, end.y);
        if (i + 1 == series->points->len)
            cairo_line_to(cairo, end.x + half, base);
    }
    use_colour(series->group, 0.9, pen->canvas);
    cairo_fill(cairo);
}

static void draw_boxes(const Pen *pen, const AditSeries *series)
{
    const AditChart *chart = pen->chart;
    const gboolean is_across = series->style == ADIT_SERIES_ROWS;
    const double step = (is_across ? pen->plot.height : pen->plot.width) / series->points->len;
    const double half =
        is_across ? fmin(0.38 * step, THICKEST_BAR / 2.0) : fmax(step - 1, 0.8 * step) / 2;
    const double base = is_across ? adit_chart_place_x(chart, pen->plot, 0)
                                  : adit_chart_place_y(chart, pen->plot, 0);

    for (guint i = 0; i < series->points->len; i++) {
        const AditPoint end = place(pen, series, i);
        /* A bar of a few rows among very many still shows. */
        const double length = is_across ? end.x - base : base - end.y;
        const double shown = fabs(length) > 1e-9 ? copysign(fmax(fabs(length), 1.5), length) : 0;

        if (is_across)
            cairo_rectangle(pen->canvas->cairo, base, end.y - half, shown, 2 * half);
        else
            cairo_rectangle(pen->canvas->cairo, end.x - half, base - shown, 2 * half, shown);
    }
    use_colour(series->group, 0.9, pen->canvas);
    cairo_fill(pen->canvas->cairo);
}

/* On a pale edge, so that it shows among dots of its own colour. */
static void draw_outline(const Pen *pen, const AditSeries *series)
{
    cairo_t *cairo = pen->canvas->cairo;
    const double ground = pen->canvas->sheet->is_dark ? 0.12 : 1;

    trace_line(pen, series);
    cairo_close_path(cairo);
    cairo_set_source_rgba(cairo, ground, ground, ground, pen->has_many_groups ? 0 : 0.8);
    cairo_set_line_width(cairo, 3.6);
    cairo_stroke_preserve(cairo);
    use_colour(series->group, 1, pen->canvas);
    cairo_set_line_width(cairo, pen->has_many_groups ? 0.8 : 1.7);
    cairo_stroke(cairo);
}

static void draw_centre(const Pen *pen, const AditSeries *series)
{
    AditCanvas *canvas = pen->canvas;
    const AditPoint point = place(pen, series, 0);

    trace_shape(canvas->cairo, series->group, point.x, point.y,
                pen->has_many_groups ? 4.5 : CENTRE_RADIUS);
    use_colour(series->group, 1, canvas);
    cairo_fill_preserve(canvas->cairo);
    adit_canvas_use(canvas, canvas->ink);
    cairo_set_line_width(canvas->cairo, 1.4);
    cairo_stroke(canvas->cairo);
    if (pen->has_many_groups)
        adit_canvas_write(canvas,
                          (AditLabel){pen->chart->groups->pdata[series->group], ADIT_FONT_STRONG,
                                      point.x + CENTRE_RADIUS, point.y, 0, 0.5, LONGEST_NAME},
                          canvas->ink);
}

/* Beyond the tip, or where the plot ends too soon for that, above or below it. */
static void name_arrow(const Pen *pen, const char *name, AditPoint tip, double angle)
{
    const double width =
        fmin(adit_canvas_measure(pen->canvas, name, ADIT_FONT_SMALL), LONGEST_NAME);
    const double beyond = tip.x + 6 * cos(angle) - width * (1 - cos(angle)) / 2;
    const double left = fmax(fmin(beyond, pen->plot.x + pen->plot.width - width), pen->plot.x + 2);
    const double down = left == beyond ? sin(angle) : copysign(1, sin(angle));

    adit_canvas_write(
        pen->canvas,
        (AditLabel){name, ADIT_FONT_SMALL, left, tip.y + 4 * down, 0, (1 - down) / 2, LONGEST_NAME},
        pen->canvas->ink);
}

static void draw_arrows(const Pen *pen, const AditSeries *series)
{
    cairo_t *cairo = pen->canvas->cairo;
    const double x = adit_chart_place_x(pen->chart, pen->plot, 0);
    const double y = adit_chart_place_y(pen->chart, pen->plot, 0);

    for (guint i = 0; i < series->points->len; i++) {
        const AditPoint tip = place(pen, series, i);
        const double angle = atan2(tip.y - y, tip.x - x);

        cairo_move_to(cairo, x, y);
        cairo_line_to(cairo, tip.x, tip.y);
        trace_shape(cairo, series->group, tip.x, tip.y, 2.5);
        use_colour(series->group, 1, pen->canvas);
        cairo_set_line_width(cairo, 1.6);
        cairo_stroke(cairo);
        if (pen->has_many_groups)
            name_arrow(pen, pen->chart->groups->pdata[series->group], tip, angle);
    }
}

static void draw_stack(const Pen *pen, const AditSeries *series)
{
    const guint index = (guint)(series - (const AditSeries *)(void *)pen->chart->series->data);
    const double half = fmin(0.38 * pen->plot.height / series->points->len, THICKEST_BAR / 2.0);

    for (guint i = 0; i < series->points->len; i++) {
        const AditPoint end = place(pen, series, i);
        const double start =
            adit_chart_place_x(pen->chart, pen->plot, adit_chart_get_start(pen->chart, index, i));
        cairo_rectangle(pen->canvas->cairo, start, end.y - half,
                        end.x - adit_chart_place_x(pen->chart, pen->plot, 0), 2 * half);
    }
    use_colour(series->group, 0.9, pen->canvas);
    cairo_fill(pen->canvas->cairo);
}

static void draw_whiskers(const Pen *pen, const AditSeries *series)
{
    cairo_t *cairo = pen->canvas->cairo;
    const double across = pen->chart->y.names ? 0 : WHISKER_CAP;
    const double down = WHISKER_CAP - across;

    for (guint i = 0; i < series->points->len; i++) {
        const AditPoint end = place(pen, series, i);
        if (i % 2 == 1) {
            cairo_move_to(cairo, place(pen, series, i - 1).x, place(pen, series, i - 1).y);
            cairo_line_to(cairo, end.x, end.y);
        }
        cairo_move_to(cairo, end.x - across, end.y - down);
        cairo_line_to(cairo, end.x + across, end.y + down);
    }
    adit_canvas_use(pen->canvas, pen->chart->y.names ? pen->canvas->ink
                                                     : get_colour(series->group, pen->canvas));
    cairo_set_line_width(cairo, 1.2);
    cairo_stroke(cairo);
}

/* For the styles that explain the others. A projection has its group's colour unless that is NULL.
 */
static void stroke_aside(AditSeriesStyle style, const size_t *group, AditCanvas *canvas)
{
    const gboolean is_dotted = style == ADIT_SERIES_PROJECTION;

    adit_canvas_use(canvas, is_dotted && group ? get_colour(*group, canvas) : canvas->soft_ink);
    cairo_set_line_width(canvas->cairo, is_dotted ? 1.8 : 1);
    cairo_set_line_cap(canvas->cairo, is_dotted ? CAIRO_LINE_CAP_ROUND : CAIRO_LINE_CAP_BUTT);
    cairo_set_dash(canvas->cairo, (double[]){is_dotted ? 0.1 : 4, 4},
                   style == ADIT_SERIES_RINGS ? 0 : 2, 0);
    cairo_stroke(canvas->cairo);
}

static void draw_series(const Pen *pen, const AditSeries *series)
{
    cairo_t *cairo = pen->canvas->cairo;

    switch (series->style) {
    case ADIT_SERIES_LINE:
    case ADIT_SERIES_TRACK:
        trace_line(pen, series);
        use_colour(series->group, 1, pen->canvas);
        cairo_set_line_width(cairo, 2);
        cairo_stroke(cairo);
        if (series->points->len <= MOST_MARKED_POINTS && pen->chart->x.is_whole)
            draw_dots(pen, series, series->style == ADIT_SERIES_TRACK ? 4 : 3, 1);
        break;
    case ADIT_SERIES_GUIDE:
    case ADIT_SERIES_PROJECTION:
        trace_line(pen, series);
        stroke_aside(series->style, &series->group, pen->canvas);
        break;
    case ADIT_SERIES_RINGS:
        for (guint i = 0; i < series->points->len; i++)
            trace_shape(cairo, 0, place(pen, series, i).x, place(pen, series, i).y, RING_RADIUS);
        stroke_aside(series->style, NULL, pen->canvas);
        break;
    case ADIT_SERIES_SPREAD:
        draw_whiskers(pen, series);
        break;
    case ADIT_SERIES_STACK:
        draw_stack(pen, series);
        break;
    case ADIT_SERIES_BARS:
        draw_bars(pen, series);
        break;
    case ADIT_SERIES_AREA:
        draw_area(pen, series);
        break;
    case ADIT_SERIES_BINS:
    case ADIT_SERIES_ROWS:
        draw_boxes(pen, series);
        break;
    case ADIT_SERIES_DOTS:
        if (series->points->len <= pen->dots / 50)
            draw_dots(pen, series, fmax(pen->dot_radius, 2.2), 0.75);
        else
            draw_dots(pen, series, pen->dot_radius, pen->dot_alpha);
        break;
    case ADIT_SERIES_OUTLINE:
        draw_outline(pen, series);
        break;
    case ADIT_SERIES_CENTRE:
        draw_centre(pen, series);
        break;
    case ADIT_SERIES_ARROW:
        draw_arrows(pen, series);
        break;
    case ADIT_SERIES_STYLES:
        break;
    }
}

void adit_series_draw_all(const AditChart *chart, AditBox plot, AditCanvas *canvas)
{
    double dots = 1;

    for (guint i = 0; i < chart->series->len; i++) {
        const AditSeries *series = &g_array_index(chart->series, AditSeries, i);
        dots += series->style == ADIT_SERIES_DOTS ? series->points->len : 0;
    }

    const double crowding = pow(FEW_DOTS / fmax(dots, FEW_DOTS), 0.2);
    const Pen pen = {chart,          plot,
                     canvas,         chart->groups && chart->groups->len > MOST_DISTINCT_GROUPS,
                     dots,           3.2 * crowding,
                     0.75 * crowding};
    for (guint i = 0; i < chart->series->len; i++) {
        const AditSeries *series = &g_array_index(chart->series, AditSeries, i);

        cairo_save(canvas->cairo);
        cairo_set_line_join(canvas->cairo, CAIRO_LINE_JOIN_ROUND);
        /* Only these can leave the plot; the others may lie on its edge. */
        if (series->style == ADIT_SERIES_DOTS || series->style == ADIT_SERIES_OUTLINE) {
            cairo_rectangle(canvas->cairo, plot.x, plot.y, plot.width, plot.height);
            cairo_clip(canvas->cairo);
        }
        draw_series(&pen, series);
        cairo_restore(canvas->cairo);
    }
}

/* Draws the key of a group that has nothing but guides, projections or rings. */
static gboolean draw_aside_key(const AditChart *chart, size_t group, double x, double y,
                               AditCanvas *canvas)
{
    AditSeriesStyle style = ADIT_SERIES_STYLES;

    for (guint i = 0; i < chart->series->len; i++) {
        const AditSeries *series = &g_array_index(chart->series, AditSeries, i);
        if (series->group == group && !adit_series_is_aside(series))
            return FALSE;
        style = series->group == group ? series->style : style;
    }
    if (style == ADIT_SERIES_STYLES)
        return FALSE;
    cairo_save(canvas->cairo);
    if (style == ADIT_SERIES_RINGS) {
        trace_shape(canvas->cairo, 0, x, y, 6);
    } else {
        cairo_move_to(canvas->cairo, x - 6, y);
        cairo_line_to(canvas->cairo, x + 7, y);
    }
    stroke_aside(style, NULL, canvas);
    cairo_restore(canvas->cairo);
    return TRUE;
}

void adit_series_draw_key(const AditChart *chart, size_t group, double x, double y,
                          AditCanvas *canvas)
{
    const AditSeriesStyle first = g_array_index(chart->series, AditSeries, 0).style;

    if (draw_aside_key(chart, group, x, y, canvas))
        return;
    if (g_array_index(chart->series, AditSeries, chart->series->len - 1).style == ADIT_SERIES_LINE)
        cairo_rectangle(canvas->cairo, x - 6, y - 1.25, 12, 2.5);
    else if (first == ADIT_SERIES_AREA || first == ADIT_SERIES_STACK)
        cairo_rectangle(canvas->cairo, x - 5, y - 5, 10, 10);
    else
        trace_shape(canvas->cairo, group, x, y, 4.5);
    use_colour(group, 1, canvas);
    cairo_fill(canvas->cairo);
}
