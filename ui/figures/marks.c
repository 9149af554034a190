/* The selected rows in a figure. Each kind says where its rows lie, and the rest is shared. */
#include "ui/figures/marks.h"

#include "ui/figures/cells.h"
#include "ui/figures/series.h"

#include <math.h>

enum { MASK_SIDE = 1024, MOST_MARKS = 8000, FEW_MARKS = 300 };

#define VEIL 0.6
#define ROUNDING 1e-9 /* of a bin, so that a value on its lower edge is in it */

gboolean adit_figure_has_rows(const AditFigure *figure, const AditLink *link)
{
    if (!link->report)
        return FALSE;
    if (figure->kind == ADIT_FIGURE_MATRIX)
        return adit_report_name_grouping(link->report) != NULL;
    for (guint i = 0; figure->kind == ADIT_FIGURE_CHART && i < figure->chart.series->len; i++) {
        const AditSeries *series = &g_array_index(figure->chart.series, AditSeries, i);
        if (series->style == ADIT_SERIES_CENTRE ||
            (series->style == ADIT_SERIES_BINS && link->dataset) ||
            (series->points->len > 0 && g_array_index(series->points, AditPoint, 0).row > 0))
            return TRUE;
    }
    return figure->kind == ADIT_FIGURE_MAP && adit_report_find_numbers(link->report, "rows");
}

static gboolean is_histogram(const AditChart *chart)
{
    const AditSeriesStyle style = g_array_index(chart->series, AditSeries, 0).style;

    return style == ADIT_SERIES_BINS || style == ADIT_SERIES_BARS;
}

static AditPoint place_point(const AditChart *chart, AditBox plot, const AditPoint *point)
{
    return (AditPoint){adit_chart_place_x(chart, plot, point->x),
                       adit_chart_place_y(chart, plot, point->y), point->row};
}

static AditBox place_line(const AditMatrix *matrix, AditBox grid, guint line)
{
    const double height = grid.height / matrix->rows.names->len;

    return (AditBox){grid.x, grid.y + line * height, grid.width, height};
}

static size_t number_line(const AditMatrix *matrix, size_t line)
{
    return (size_t)fmin(fmax(adit_column_get_number(matrix->row_numbers, line), 0), G_MAXUINT32);
}

static void veil(const AditSheet *sheet, AditBox box, cairo_t *cairo)
{
    const double ground = sheet->is_dark ? 0.12 : 1;

    cairo_set_source_rgba(cairo, ground, ground, ground, VEIL);
    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_fill(cairo);
}

/* On a white edge if it is large enough, so that it shows on every colour. */
static void draw_mark(double x, double y, double radius, cairo_t *cairo)
{
    const AditColour colour = adit_colour(ADIT_SELECTED_COLOUR);

    cairo_arc(cairo, x, y, radius, 0, 2 * G_PI);
    if (radius > 2) {
        cairo_set_source_rgb(cairo, 1, 1, 1);
        cairo_stroke_preserve(cairo);
    }
    cairo_set_source_rgb(cairo, colour.red, colour.green, colour.blue);
    cairo_fill(cairo);
}

/* A mark's area follows the share of the unit's rows that are selected. */
static void mark_units(const AditMap *map, const GArray *frames, const double *shares,
                       cairo_t *cairo)
{
    const double most = frames->len > 1 ? 0.3 : 0.38;

    for (guint i = 0; i < frames->len; i++) {
        for (size_t unit = 0; unit < adit_lattice_get_units(&map->lattice); unit++) {
            if (shares[unit] == 0)
                continue;

            const AditBox box = adit_cells_locate(map, g_array_index(frames, AditBox, i), unit);
            draw_mark(box.x + box.width / 2, box.y + box.height / 2,
                      most * box.width * fmax(sqrt(shares[unit]), 0.35), cairo);
        }
    }
}

typedef struct {
    const AditRowSet *selected;
    GArray *points;
} Gathering;

static void gather_point(void *data, const AditPoint *point)
{
    Gathering *gathering = data;

    if (adit_row_set_has(gathering->selected, point->row))
        g_array_append_vals(gathering->points, point, 1);
}

/* The selected part of each bin, which has equal width with the others. */
static void mark_bins(const AditChart *chart, AditBox plot, const GArray *points, cairo_t *cairo)
{
    const guint bins = g_array_index(chart->series, AditSeries, 0).points->len;
    const double width = plot.width / bins;
    const AditColour colour = adit_colour(ADIT_SELECTED_COLOUR);
    g_autofree double *counts = g_new0(double, bins);

    for (guint i = 0; i < points->len; i++) {
        const double x = adit_chart_place_x(chart, plot, g_array_index(points, AditPoint, i).x);
        counts[(guint)fmin(fmax((x - plot.x) / width + ROUNDING, 0), bins - 1)]++;
    }
    for (guint bin = 0; bin < bins; bin++) {
        const double top = adit_chart_place_y(chart, plot, counts[bin]);
        cairo_rectangle(cairo, plot.x + bin * width + 0.5, top, width - 1,
                        plot.y + plot.height - top);
    }
    cairo_set_source_rgb(cairo, colour.red, colour.green, colour.blue);
    cairo_fill(cairo);
}

static void mark_points(const AditFigure *figure, AditBox plot, const AditLink *link,
                        const AditRowSet *selected, cairo_t *cairo)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(AditPoint));

    adit_link_visit_points(link, figure, gather_point, &(Gathering){selected, points});

    if (g_array_index(figure->chart.series, AditSeries, 0).style == ADIT_SERIES_BINS) {
        mark_bins(&figure->chart, plot, points, cairo);
        return;
    }

    const guint count = MIN(points->len, MOST_MARKS);
    const double radius = 3.4 * pow(FEW_MARKS / fmax(count, FEW_MARKS), 0.2);
    for (guint64 i = 0; i < count; i++) {
        const AditPoint at = place_point(
            &figure->chart, plot, &g_array_index(points, AditPoint, i * points->len / count));
        if (fabs(at.x - plot.x - plot.width / 2) <= plot.width / 2 + 1 &&
            fabs(at.y - plot.y - plot.height / 2) <= plot.height / 2 + 1)
            draw_mark(at.x, at.y, radius, cairo);
    }
}

void adit_marks_draw(const AditFigure *figure, const AditSheet *sheet, const AditLink *link,
                     const AditRowSet *selected, cairo_t *cairo)
{
    if (!selected || !adit_figure_has_rows(figure, link))
        return;

    g_autoptr(GArray) frames = adit_figure_list_frames(figure, sheet);
    const AditBox frame = g_array_index(frames, AditBox, 0);
    const AditMatrix *matrix = &figure->matrix;

    cairo_new_path(cairo);
    cairo_set_line_width(cairo, 1.4);
    if (figure->kind == ADIT_FIGURE_MAP) {
        g_autofree double *shares =
            adit_link_share_units(link, selected, adit_lattice_get_units(&figure->map.lattice));
        mark_units(&figure->map, frames, shares, cairo);
    } else if (figure->kind == ADIT_FIGURE_CHART) {
        veil(sheet, frame, cairo);
        mark_points(figure, frame, link, selected, cairo);
    }
    for (guint line = 0; matrix->row_numbers && line < matrix->rows.names->len; line++) {
        const AditBox box = place_line(matrix, frame, line);
        if (adit_row_set_has(selected, number_line(matrix, line)))
            draw_mark(box.x + box.width + 6, box.y + box.height / 2, fmin(box.height / 2, 3.4),
                      cairo);
        else
            veil(sheet, box, cairo);
    }
}

/* An outline, filled in an image, so that a point is tested in one step however long that is. */
typedef struct {
    AditBox box;
    cairo_surface_t *mask;
    const AditChart *chart;
    AditBox plot;
    AditRowSet *found;
} Lasso;

static Lasso fill_outline(const GArray *outline)
{
    Lasso lasso = {.mask = cairo_image_surface_create(CAIRO_FORMAT_A8, MASK_SIDE, MASK_SIDE)};
    cairo_t *cairo = cairo_create(lasso.mask);
    AditPoint low = {INFINITY, INFINITY};
    AditPoint high = {-INFINITY, -INFINITY};

    for (guint i = 0; i < outline->len; i++) {
        const AditPoint *point = &g_array_index(outline, AditPoint, i);
        low = (AditPoint){fmin(low.x, point->x), fmin(low.y, point->y)};
        high = (AditPoint){fmax(high.x, point->x), fmax(high.y, point->y)};
    }
    lasso.box = (AditBox){low.x, low.y, fmax(high.x - low.x, 1e-3), fmax(high.y - low.y, 1e-3)};
    for (guint i = 0; i < outline->len; i++) {
        const AditPoint *point = &g_array_index(outline, AditPoint, i);
        cairo_line_to(cairo, (point->x - low.x) / lasso.box.width * MASK_SIDE,
                      (point->y - low.y) / lasso.box.height * MASK_SIDE);
    }
    cairo_fill(cairo);
    cairo_destroy(cairo);
    cairo_surface_flush(lasso.mask);
    return lasso;
}

static gboolean holds(const Lasso *lasso, double x, double y)
{
    const double across = (x - lasso->box.x) / lasso->box.width * MASK_SIDE;
    const double down = (y - lasso->box.y) / lasso->box.height * MASK_SIDE;

    return across >= 0 && across < MASK_SIDE && down >= 0 && down < MASK_SIDE &&
           cairo_image_surface_get_data(lasso->mask)[(size_t)down * MASK_SIDE + (size_t)across];
}

static void catch_point(void *data, const AditPoint *point)
{
    const Lasso *lasso = data;
    const AditPoint at = place_point(lasso->chart, lasso->plot, point);

    if (is_histogram(lasso->chart) ? at.x >= lasso->box.x && at.x <= lasso->box.x + lasso->box.width
                                   : holds(lasso, at.x, at.y))
        adit_row_set_add(lasso->found, point->row);
}

static AditRowSet *catch_units(const AditMap *map, const GArray *frames, const Lasso *lasso,
                               const AditLink *link)
{
    const size_t units = adit_lattice_get_units(&map->lattice);
    g_autofree guint8 *is_chosen = g_new0(guint8, units);

    for (guint i = 0; i < frames->len; i++) {
        for (size_t unit = 0; unit < units; unit++) {
            const AditBox box = adit_cells_locate(map, g_array_index(frames, AditBox, i), unit);
            is_chosen[unit] |= (guint8)holds(lasso, box.x + box.width / 2, box.y + box.height / 2);
        }
    }
    return adit_link_find_units(link, is_chosen, units);
}

static AditRowSet *find_in_outline(const AditFigure *figure, const AditSheet *sheet,
                                   const AditLink *link, const GArray *outline)
{
    g_autoptr(GArray) frames = adit_figure_list_frames(figure, sheet);
    const AditMatrix *matrix = &figure->matrix;
    Lasso lasso = fill_outline(outline);

    lasso.chart = &figure->chart;
    lasso.plot = g_array_index(frames, AditBox, 0);
    lasso.found = figure->kind == ADIT_FIGURE_MAP ? catch_units(&figure->map, frames, &lasso, link)
                                                  : adit_row_set_new(link->rows);
    if (figure->kind == ADIT_FIGURE_CHART)
        adit_link_visit_points(link, figure, catch_point, &lasso);
    for (guint line = 0; matrix->row_numbers && line < matrix->rows.names->len; line++) {
        const AditBox box = place_line(matrix, lasso.plot, line);
        if (fabs(box.y + box.height / 2 - lasso.box.y - lasso.box.height / 2) <=
            lasso.box.height / 2)
            adit_row_set_add(lasso.found, number_line(matrix, line));
    }
    cairo_surface_destroy(lasso.mask);
    return lasso.found;
}

/* A map with borders is clicked by its clusters. */
static AditRowSet *find_unit(const AditMap *map, const AditLink *link, size_t unit)
{
    const size_t units = adit_lattice_get_units(&map->lattice);
    g_autofree guint8 *is_chosen = g_new0(guint8, units);

    if (map->regions)
        return adit_link_find_group(
            link, adit_column_format(map->regions, unit, ADIT_DIGITS_EXACT, ADIT_TEXT));
    is_chosen[unit] = TRUE;
    return adit_link_find_units(link, is_chosen, units);
}

/* On a plot in which each bin is one unit wide. */
static AditRowSet *find_bin(const AditFigure *figure, const AditLink *link, size_t bin)
{
    const guint bins = g_array_index(figure->chart.series, AditSeries, 0).points->len;
    Lasso lasso = {.box = {(double)bin - ROUNDING, 0, bin + 1 < bins ? 1 : 2},
                   .chart = &figure->chart,
                   .plot = {0, 0, bins, 1},
                   .found = adit_row_set_new(link->rows)};

    adit_link_visit_points(link, figure, catch_point, &lasso);
    return lasso.found;
}

static AditRowSet *find_picked(const AditFigure *figure, const AditLink *link, AditPick pick)
{
    const GPtrArray *columns = figure->matrix.columns.names;

    if (figure->kind == ADIT_FIGURE_MAP)
        return find_unit(&figure->map, link, pick.index);
    if (figure->kind == ADIT_FIGURE_MATRIX)
        return g_str_equal(figure->id, "profiles")
                   ? adit_link_find_group(link, columns->pdata[pick.index % columns->len])
                   : adit_link_find_bicluster(link, figure,
                                              columns->pdata[pick.index % columns->len]);

    const AditSeries *series = &g_array_index(figure->chart.series, AditSeries, pick.panel);
    if (series->style == ADIT_SERIES_BINS)
        return find_bin(figure, link, pick.index);
    if (series->style != ADIT_SERIES_DOTS)
        return figure->chart.groups
                   ? adit_link_find_group(link, figure->chart.groups->pdata[series->group])
                   : NULL;

    AditRowSet *one = adit_row_set_new(link->rows);
    adit_row_set_add(one, g_array_index(series->points, AditPoint, pick.index).row);
    return one;
}

AditRowSet *adit_marks_find(const AditFigure *figure, const AditSheet *sheet, const AditLink *link,
                            const GArray *outline)
{
    const AditPoint *first = &g_array_index(outline, AditPoint, 0);
    AditPick pick;

    if (outline->len > 1)
        return find_in_outline(figure, sheet, link, outline);
    return adit_figure_pick(figure, sheet, first->x, first->y, &pick)
               ? find_picked(figure, link, pick)
               : NULL;
}
