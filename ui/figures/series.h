/* Draws the marks of a chart. */
#pragma once

#include "ui/figures/canvas.h"

/* Where a point lies, in a plot that spans the chart's axes. */
static inline double adit_chart_place_x(const AditChart *chart, AditBox plot, double x)
{
    return plot.x + (x - chart->x.low) / (chart->x.high - chart->x.low) * plot.width;
}

static inline double adit_chart_place_y(const AditChart *chart, AditBox plot, double y)
{
    return plot.y + (chart->y.high - y) / (chart->y.high - chart->y.low) * plot.height;
}

/* Whether it only explains other series, and has no points to pick. */
static inline gboolean adit_series_is_aside(const AditSeries *series)
{
    return series->style == ADIT_SERIES_GUIDE || series->style == ADIT_SERIES_SPREAD ||
           series->style == ADIT_SERIES_PROJECTION || series->style == ADIT_SERIES_RINGS;
}

void adit_series_draw_all(const AditChart *chart, AditBox plot, AditCanvas *canvas);

/* Draws what stands for a group in the legend, about a point. */
void adit_series_draw_key(const AditChart *chart, size_t group, double x, double y,
                          AditCanvas *canvas);
