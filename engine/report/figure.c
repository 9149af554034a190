/* The description of a figure. */
#include "engine/report/figure.h"

#include "engine/data/order.h"

#include <math.h>

enum { MOST_SAMPLED_CELLS = 4093 }; /* a prime, so that a sample does not follow the lattice */

#define DARKEST_MEDIAN 0.25
#define STRONGEST_BEND 0.4

static AditFigure *create(AditFigureKind kind, const char *id, const char *title)
{
    AditFigure *figure = g_atomic_rc_box_new0(AditFigure);

    figure->kind = kind;
    figure->id = g_strdup(id);
    figure->title = g_strdup(title);
    return figure;
}

static void clear_panel(void *data)
{
    AditPanel *panel = data;

    g_free(panel->title);
    adit_column_unref(panel->cells);
}

AditFigure *adit_figure_new_map(const char *id, const char *title, const AditLattice *lattice,
                                AditPalette palette)
{
    AditFigure *figure = create(ADIT_FIGURE_MAP, id, title);

    figure->map.lattice = *lattice;
    figure->map.palette = palette;
    figure->map.panels = g_array_new(FALSE, FALSE, sizeof(AditPanel));
    g_array_set_clear_func(figure->map.panels, clear_panel);
    return figure;
}

static void clear_series(void *series)
{
    g_array_unref(((AditSeries *)series)->points);
}

AditFigure *adit_figure_new_chart(const char *id, const char *title, const char *x_label,
                                  const char *y_label)
{
    AditFigure *figure = create(ADIT_FIGURE_CHART, id, title);

    figure->chart.x = (AditChartAxis){g_strdup(x_label), 0, 1};
    figure->chart.y = (AditChartAxis){g_strdup(y_label), 0, 1};
    figure->chart.series = g_array_new(FALSE, FALSE, sizeof(AditSeries));
    g_array_set_clear_func(figure->chart.series, clear_series);
    return figure;
}

AditFigure *adit_figure_new_matrix(const char *id, const char *title, AditMatrix matrix)
{
    AditFigure *figure = create(ADIT_FIGURE_MATRIX, id, title);

    figure->matrix = matrix;
    return figure;
}

static void clear_matrix(void *data)
{
    AditMatrix *matrix = data;

    g_clear_pointer(&matrix->rows.names, g_ptr_array_unref);
    g_clear_pointer(&matrix->columns.names, g_ptr_array_unref);
    g_free(matrix->values);
    g_clear_pointer(&matrix->row_classes, adit_column_unref);
    g_clear_pointer(&matrix->row_numbers, adit_column_unref);
}

AditFigure *adit_figure_new_diagram(const char *id, const char *title)
{
    AditFigure *figure = create(ADIT_FIGURE_DIAGRAM, id, title);

    figure->links = g_array_new(FALSE, FALSE, sizeof(AditMatrix));
    g_array_set_clear_func(figure->links, clear_matrix);
    return figure;
}

AditFigure *adit_figure_new_gallery(const char *id, const char *title)
{
    AditFigure *figure = create(ADIT_FIGURE_GALLERY, id, title);

    figure->parts = g_ptr_array_new_with_free_func((GDestroyNotify)adit_figure_unref);
    return figure;
}

GArray *adit_chart_add_series(AditChart *chart, AditSeriesStyle style, size_t group)
{
    AditSeries series = {style, group, g_array_new(FALSE, FALSE, sizeof(AditPoint))};

    g_array_append_val(chart->series, series);
    return series.points;
}

double adit_chart_get_start(const AditChart *chart, guint series, guint index)
{
    double start = 0;

    for (guint i = 0; i < series; i++) {
        const AditSeries *below = &g_array_index(chart->series, AditSeries, i);
        if (below->style == ADIT_SERIES_STACK && index < below->points->len)
            start += g_array_index(below->points, AditPoint, index).x;
    }
    return start;
}

AditFigure *adit_figure_new_line(const char *id, const char *title, const AditColumn *x,
                                 const char *x_label, const AditColumn *y, const char *y_label)
{
    AditFigure *figure = adit_figure_new_chart(id, title, x_label, y_label);
    AditChart *chart = &figure->chart;
    GArray *points = adit_chart_add_series(chart, ADIT_SERIES_LINE, 0);
    double top = 0;

    for (size_t i = 0; i < adit_column_get_rows(x); i++) {
        if (adit_column_is_missing(y, i))
            continue;
        adit_points_add(points, adit_column_get_number(x, i), adit_column_get_number(y, i), 0);
        chart->x.high = adit_column_get_number(x, i);
        chart->y.low = fmin(chart->y.low, 1.05 * adit_column_get_number(y, i));
        top = fmax(top, adit_column_get_number(y, i));
    }
    chart->x.is_whole = TRUE;
    chart->y.high = top > 0 ? top * 1.05 : 1;
    return figure;
}

AditFigure *adit_figure_ref(const AditFigure *figure)
{
    return g_atomic_rc_box_acquire((AditFigure *)figure);
}

static void clear(void *data)
{
    AditFigure *figure = data;

    g_free(figure->id);
    g_free(figure->title);
    g_free(figure->subtitle);
    g_clear_pointer(&figure->map.panels, g_array_unref);
    g_free(figure->map.legend);
    g_clear_pointer(&figure->map.regions, adit_column_unref);
    g_clear_pointer(&figure->map.units, adit_table_unref);
    g_free(figure->chart.x.label);
    g_free(figure->chart.y.label);
    g_clear_pointer(&figure->chart.x.names, g_ptr_array_unref);
    g_clear_pointer(&figure->chart.y.names, g_ptr_array_unref);
    clear_matrix(&figure->matrix);
    g_clear_pointer(&figure->links, g_array_unref);
    g_clear_pointer(&figure->parts, g_ptr_array_unref);
    g_free(figure->chart.legend);
    g_clear_pointer(&figure->chart.groups, g_ptr_array_unref);
    g_clear_pointer(&figure->chart.series, g_array_unref);
}

void adit_figure_unref(AditFigure *figure)
{
    g_atomic_rc_box_release_full(figure, clear);
}

/* Narrows the panel's span to fences well outside its central cells, if any cell lies beyond. */
static void fit_to_bulk(AditPanel *panel, AditPanelSpan span)
{
    const size_t cells = adit_column_get_rows(panel->cells);
    const size_t count = MIN(cells, MOST_SAMPLED_CELLS);
    double sample[MOST_SAMPLED_CELLS];

    for (size_t i = 0; i < count; i++)
        sample[i] = adit_column_get_number(panel->cells, (size_t)((guint64)i * cells / count));
    adit_sort_numbers(sample, count);

    double lower = sample[count / 8];
    double upper = sample[count - 1 - count / 8];
    double margin = 2 * (upper - lower);
    if (margin <= 0)
        return;
    panel->is_cut_low = panel->low < lower - margin;
    panel->is_cut_high = panel->high > upper + margin;
    panel->low = fmax(panel->low, lower - margin);
    panel->high = fmin(panel->high, upper + margin);

    double median = (sample[count / 2] - panel->low) / (panel->high - panel->low);
    if (span == ADIT_SPAN_SKEWED && median < DARKEST_MEDIAN)
        panel->bend = fmax(log(DARKEST_MEDIAN) / log(median), STRONGEST_BEND);
}

void adit_map_add_panel(AditMap *map, const char *title, const AditColumn *cells,
                        AditPanelSpan span)
{
    AditPanel panel = {g_strdup(title), adit_column_ref(cells), NAN, NAN, 1, FALSE, FALSE};

    if (adit_column_get_type(cells) == ADIT_COLUMN_NUMERIC) {
        for (size_t cell = 0; cell < adit_column_get_rows(cells); cell++) {
            panel.low = fmin(panel.low, adit_column_get_number(cells, cell));
            panel.high = fmax(panel.high, adit_column_get_number(cells, cell));
        }
        if (span != ADIT_SPAN_ALL && adit_column_get_missing(cells) == 0)
            fit_to_bulk(&panel, span);
    }
    g_array_append_val(map->panels, panel);
}

size_t adit_map_get_cells(const AditLattice *lattice, gboolean has_gaps, size_t units)
{
    return has_gaps ? 2 * units - (lattice->toroidal ? 0 : 1) : units;
}
