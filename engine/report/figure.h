/* The description of a figure: what it shows, with nothing about how it is drawn.
 *
 * A method fills one in, and from then on it is immutable and shared by reference. Its text is
 * translated, and is plain text. */
#pragma once

#include "engine/data/lattice.h"
#include "engine/data/table.h"

typedef enum {
    ADIT_FIGURE_MAP,
    ADIT_FIGURE_CHART,
    ADIT_FIGURE_MATRIX,
    ADIT_FIGURE_DIAGRAM,
    ADIT_FIGURE_GALLERY,
} AditFigureKind;

typedef enum {
    ADIT_PALETTE_GREY, /* dark is low */
    ADIT_PALETTE_COLOUR,
    ADIT_PALETTE_CATEGORIES,
} AditPalette;

/* One picture of a map. */
typedef struct {
    char *title;
    AditColumn *cells; /* row after row; a missing value leaves its cell empty */
    double low;        /* the values at the ends of the palette */
    double high;
    double bend;         /* a share s of the way from low to high has the level s^bend */
    gboolean is_cut_low; /* some cells lie beyond that end */
    gboolean is_cut_high;
} AditPanel;

typedef struct {
    AditLattice lattice;
    gboolean has_gaps; /* cells lie between the units too: see adit_map_get_cells() */
    GArray *panels;    /* of AditPanel */
    AditPalette palette;
    gboolean is_count; /* whole numbers from 1, on a logarithmic scale if they span much */
    char *legend;
    const char *low_word; /* static; such as "near", or NULL */
    const char *high_word;
    const char *empty_word; /* what an empty cell means */
    AditColumn *regions;    /* a border runs between units that differ in it; or NULL */
    AditTable *units;       /* a row for each unit, shown when pointing at it; or NULL */
} AditMap;

typedef enum {
    ADIT_SERIES_LINE,
    ADIT_SERIES_GUIDE, /* a faint, dashed line */
    ADIT_SERIES_BARS,  /* of equal width, with a point at the middle of each one's top */
    ADIT_SERIES_BINS,  /* the same, each filled and drawn apart */
    ADIT_SERIES_ROWS,  /* bars from the left, one for each of the names on the y axis */
    ADIT_SERIES_AREA,  /* bars of width 1 that touch, above or below 0 */
    ADIT_SERIES_DOTS,
    ADIT_SERIES_OUTLINE,    /* a closed line */
    ADIT_SERIES_CENTRE,     /* a large mark */
    ADIT_SERIES_STACK,      /* as ROWS, but each bar starts where that of the series before ends */
    ADIT_SERIES_TRACK,      /* a line through marked points */
    ADIT_SERIES_SPREAD,     /* a whisker between each pair of points */
    ADIT_SERIES_PROJECTION, /* a dotted line */
    ADIT_SERIES_RINGS,      /* around the points of other series */
    ADIT_SERIES_ARROW,      /* a line from the origin to each point */
    ADIT_SERIES_STYLES,
} AditSeriesStyle;

typedef struct {
    double x;
    double y;
    size_t row; /* of the data, counting from 1; or 0 */
} AditPoint;

typedef struct {
    AditSeriesStyle style;
    size_t group; /* its colour, and its name in the legend if there is one */
    GArray *points;
} AditSeries;

typedef struct {
    char *label;
    double low;
    double high;
    gboolean is_whole; /* has no ticks between whole numbers */
    GPtrArray *names;  /* in place of the numbers 0, 1, … on a y axis; or NULL */
} AditChartAxis;

typedef struct {
    AditChartAxis x;
    AditChartAxis y;
    gboolean is_square;
    char *legend;
    GPtrArray *groups; /* their names; NULL for no legend */
    GArray *series;    /* of AditSeries; later ones cover earlier ones */
} AditChart;

typedef struct {
    GPtrArray *names;
    const char *label; /* static: what one of them is */
    gboolean shows_label;
    size_t left_out; /* in a diagram: how many more there are */
} AditMatrixSide;

/* Values around 0, with a name for each row and column. */
typedef struct {
    AditMatrixSide rows;
    AditMatrixSide columns;
    double *values;          /* row after row; NaN where there is none */
    double limit;            /* the colours end here, on either side */
    const char *legend;      /* static */
    AditColumn *row_classes; /* categorical, to colour the rows' edge; or NULL */
    AditColumn *row_numbers; /* if its rows are the data's; or NULL */
} AditMatrix;

typedef struct AditFigure {
    AditFigureKind kind;
    char *id;
    char *title;
    char *subtitle;
    AditMap map;
    AditChart chart;
    AditMatrix matrix;

    /* Of AditMatrix: a diagram's columns of nodes, with a link for each value. The rows of one are
     * the columns of the next. */
    GArray *links;

    /* A gallery's small charts, whose x labels are units. Its own chart has only their legend. */
    GPtrArray *parts;
} AditFigure;

AditFigure *adit_figure_new_map(const char *id, const char *title, const AditLattice *lattice,
                                AditPalette palette);
AditFigure *adit_figure_new_chart(const char *id, const char *title, const char *x_label,
                                  const char *y_label);

/* Takes what `matrix` holds. */
AditFigure *adit_figure_new_matrix(const char *id, const char *title, AditMatrix matrix);

AditFigure *adit_figure_new_diagram(const char *id, const char *title);
AditFigure *adit_figure_new_gallery(const char *id, const char *title);

/* A chart of one line over whole numbers that rise from 1, with a y axis that includes 0. It
 * passes over missing values. */
AditFigure *adit_figure_new_line(const char *id, const char *title, const AditColumn *x,
                                 const char *x_label, const AditColumn *y, const char *y_label);
AditFigure *adit_figure_ref(const AditFigure *figure);
void adit_figure_unref(AditFigure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditFigure, adit_figure_unref)

/* What a panel's palette spans. */
typedef enum {
    ADIT_SPAN_ALL,
    ADIT_SPAN_BULK,   /* all but far outliers */
    ADIT_SPAN_SKEWED, /* the same, and bent if most cells would be nearly black */
} AditPanelSpan;

void adit_map_add_panel(AditMap *map, const char *title, const AditColumn *cells,
                        AditPanelSpan span);

/* How many cells lie along a side of `units` units. With gaps, unit i is cell 2i, and a torus has
 * a last cell for its seam. */
size_t adit_map_get_cells(const AditLattice *lattice, gboolean has_gaps, size_t units);

/* Returns its array of AditPoint, to be filled. */
GArray *adit_chart_add_series(AditChart *chart, AditSeriesStyle style, size_t group);

/* Where on the x axis a bar starts: at 0 unless it is stacked. */
double adit_chart_get_start(const AditChart *chart, guint series, guint index);

static inline void adit_points_add(GArray *points, double x, double y, size_t row)
{
    g_array_append_vals(points, &(AditPoint){x, y, row}, 1);
}
