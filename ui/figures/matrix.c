/* Draws a heat map of values around 0. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "ui/figures/legend.h"
#include "ui/figures/painter.h"

#include <math.h>

enum {
    LONGEST_NAME = 140,
    MOST_MEASURED_NAMES = 60,
    GAP = 6,
    LINE = 13,
    BAR_GAP = 16,
    BAR_WIDTH = 14,
    LEGEND = 86,
    SHORTEST_BAR = 100,
    TALLEST_BAR = 300,
    LARGEST_CELL = 110,
    LARGEST_UNEVEN_HEIGHT = 56,
    LABEL = 22,
    SHARP_PIXELS = 1500,
    EDGE = 14, /* the room for the colours of the rows' classes */
    SMALLEST_WRITTEN_HEIGHT = 15,
    SMALLEST_WRITTEN_CELL = 34,
    SMALLEST_FRAMED_CELL = 9,
};

typedef struct {
    AditBox grid;
    double cell_width;
    double cell_height;
    double left; /* the room for names */
    double edge;
    double right; /* for the legends */
    double below;
    gboolean has_level_names; /* below: there is room to write them across */
} Layout;

static double measure_names(const GPtrArray *names, AditCanvas *canvas)
{
    double width = 0;

    for (guint i = 0; i < names->len; i += 1 + names->len / MOST_MEASURED_NAMES)
        width = fmax(width, adit_canvas_measure(canvas, names->pdata[i], ADIT_FONT_SMALL) + 1);
    return fmin(width, fmin(LONGEST_NAME, adit_canvas_get_body(canvas).height / 4));
}

static void draw_key(const void *data, size_t index, double x, double y, AditCanvas *canvas)
{
    cairo_rectangle(canvas->cairo, x - 5, y - 5, 10, 10);
    adit_canvas_use(canvas, adit_palette_category(index));
    cairo_fill(canvas->cairo);
}

static AditNameList list_classes(const AditMatrix *matrix)
{
    return (AditNameList){adit_column_get_name(matrix->row_classes),
                          adit_column_get_levels(matrix->row_classes), draw_key};
}

/* Cells are square, unless the columns are things of another kind than the rows. */
static Layout lay_out(const AditMatrix *matrix, AditCanvas *canvas)
{
    const AditBox body = adit_canvas_get_body(canvas);
    const double across = matrix->columns.names->len;
    const double down = matrix->rows.names->len;
    const gboolean is_square = !matrix->columns.shows_label;
    Layout layout = {.left = measure_names(matrix->rows.names, canvas),
                     .below = measure_names(matrix->columns.names, canvas)};
    const AditNameList classes = matrix->row_classes ? list_classes(matrix) : (AditNameList){0};

    layout.edge = classes.names ? EDGE : 0;
    layout.right =
        fmax(LEGEND, classes.names ? BAR_GAP + adit_legend_measure_names(&classes, canvas) : 0);

    double width =
        fmin(body.width - layout.left - layout.edge - GAP - layout.right, LARGEST_CELL * across);

    layout.has_level_names =
        !is_square || fmin(width, body.height - LINE - GAP) / across >= layout.below + GAP;

    const double below =
        GAP + (layout.has_level_names ? LINE : layout.below) + (is_square ? 0 : LABEL);
    const double height =
        fmax(fmin(body.height - below, is_square ? width : LARGEST_UNEVEN_HEIGHT * down), 1);
    width = is_square ? height : fmax(width, 1);
    layout.grid = (AditBox){
        round(body.x + (body.width - width - layout.right + layout.left + layout.edge + GAP) / 2),
        round(body.y + (body.height - height - below) / 2), width, height};
    layout.cell_width = width / across;
    layout.cell_height = height / down;
    return layout;
}

static size_t count_cells(const AditMatrix *matrix)
{
    return (size_t)matrix->rows.names->len * matrix->columns.names->len;
}

static AditColour choose_colour(const AditMatrix *matrix, size_t cell)
{
    return isnan(matrix->values[cell]) ? adit_colour(0x9a9a9a)
                                       : adit_palette_diverge(matrix->values[cell] / matrix->limit);
}

/* Along one side, where a cell has this length. A vector file has at least one for each cell, and
 * SVG several, since its viewers blur the pixels that they enlarge. */
static size_t count_pixels(size_t cells, double length, cairo_t *cairo)
{
    const cairo_surface_type_t type = cairo_surface_get_type(cairo_get_target(cairo));
    double across = length;
    double down = 0;

    if (type == CAIRO_SURFACE_TYPE_SVG)
        return cells * MAX(SHARP_PIXELS / cells, 1);
    cairo_user_to_device_distance(cairo, &across, &down);
    return type == CAIRO_SURFACE_TYPE_PDF ? cells
                                          : (size_t)fmax((double)cells * fmin(across, 1), 1);
}

/* Of the cells that share a pixel, so that shrinking hides no strong value. */
static size_t find_strongest(const AditMatrix *matrix, size_t x, size_t y, size_t width,
                             size_t height)
{
    const size_t columns = matrix->columns.names->len;
    const size_t rows = matrix->rows.names->len;
    size_t strongest = y * rows / height * columns + x * columns / width;

    for (size_t row = y * rows / height; row < adit_divide_up((y + 1) * rows, height); row++) {
        for (size_t column = x * columns / width; column < adit_divide_up((x + 1) * columns, width);
             column++) {
            const size_t cell = row * columns + column;
            if (fabs(matrix->values[cell]) > fmax(fabs(matrix->values[strongest]), -1))
                strongest = cell;
        }
    }
    return strongest;
}

/* As an image, which keeps a vector file small. */
static void paint_image(const AditMatrix *matrix, const Layout *layout, AditCanvas *canvas)
{
    const size_t width =
        count_pixels(matrix->columns.names->len, layout->cell_width, canvas->cairo);
    const size_t height = count_pixels(matrix->rows.names->len, layout->cell_height, canvas->cairo);
    cairo_surface_t *image =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(image);

    for (size_t i = 0; pixels && i < width * height; i++) {
        const AditColour colour =
            choose_colour(matrix, find_strongest(matrix, i % width, i / width, width, height));
        pixels[i] = (guint32)lrint(255 * colour.red) << 16 |
                    (guint32)lrint(255 * colour.green) << 8 | (guint32)lrint(255 * colour.blue);
    }
    cairo_surface_mark_dirty(image);
    cairo_save(canvas->cairo);
    cairo_translate(canvas->cairo, layout->grid.x, layout->grid.y);
    cairo_scale(canvas->cairo, layout->grid.width / (double)width,
                layout->grid.height / (double)height);
    cairo_set_source_surface(canvas->cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(canvas->cairo), CAIRO_FILTER_NEAREST);
    cairo_paint(canvas->cairo);
    cairo_restore(canvas->cairo);
    cairo_surface_destroy(image);
}

static AditBox place_cell(const AditMatrix *matrix, const Layout *layout, size_t index)
{
    const size_t row = index / matrix->columns.names->len;

    return (AditBox){layout->grid.x +
                         (double)(index % matrix->columns.names->len) * layout->cell_width,
                     layout->grid.y + (double)row * layout->cell_height, layout->cell_width,
                     layout->cell_height};
}

static void paint_cells(const AditMatrix *matrix, const Layout *layout, AditCanvas *canvas)
{
    const gboolean has_room = layout->cell_width >= SMALLEST_WRITTEN_CELL &&
                              layout->cell_height >= SMALLEST_WRITTEN_HEIGHT;

    for (size_t i = 0; i < count_cells(matrix); i++) {
        const AditBox box = place_cell(matrix, layout, i);
        const double value = matrix->values[i];
        char text[G_ASCII_DTOSTR_BUF_SIZE];

        g_snprintf(text, sizeof text, "%.*f", fabs(value) < 10 ? 2 : 0,
                   rint(100 * value) / 100 + 0.0);

        cairo_rectangle(canvas->cairo, box.x + 0.5, box.y + 0.5, box.width - 1, box.height - 1);
        adit_canvas_use(canvas, choose_colour(matrix, i));
        cairo_fill(canvas->cairo);
        if (has_room && !isnan(value))
            adit_canvas_write(
                canvas,
                (AditLabel){text, ADIT_FONT_SMALL, box.x + box.width / 2, box.y + box.height / 2,
                            0.5, 0.5},
                adit_colour(fabs(value) > 0.72 * matrix->limit ? 0xffffff : 0x1c1c1c));
    }
}

/* As many as have room. */
static void write_names(const AditMatrix *matrix, const Layout *layout, AditCanvas *canvas)
{
    const AditBox grid = layout->grid;
    const gboolean is_level = layout->has_level_names;
    const double bottom = grid.y + grid.height + GAP;

    for (guint i = 0; i < matrix->rows.names->len; i += (guint)ceil(LINE / layout->cell_height))
        adit_canvas_write(
            canvas,
            (AditLabel){matrix->rows.names->pdata[i], ADIT_FONT_SMALL, grid.x - layout->edge - GAP,
                        grid.y + (i + 0.5) * layout->cell_height, 1, 0.5, layout->left},
            canvas->ink);
    for (guint i = 0; i < matrix->columns.names->len;
         i += (guint)ceil((is_level ? layout->below + GAP : LINE) / layout->cell_width))
        adit_canvas_write(canvas,
                          (AditLabel){matrix->columns.names->pdata[i], ADIT_FONT_SMALL,
                                      grid.x + (i + 0.5) * layout->cell_width, bottom,
                                      is_level ? 0.5 : 1, is_level ? 0 : 0.5,
                                      layout->below + (is_level ? GAP : 0), !is_level},
                          canvas->ink);
    if (matrix->columns.shows_label)
        adit_canvas_write(canvas,
                          (AditLabel){matrix->columns.label, ADIT_FONT_LABEL,
                                      grid.x + grid.width / 2, bottom + LINE + LABEL, 0.5, 1},
                          canvas->ink);
}

/* `share` is of the limit. An end says so if values lie beyond it. */
static char *label_tick(const AditMatrix *matrix, double share)
{
    gboolean is_passed = FALSE;

    for (size_t i = 0; fabs(share) == 1 && i < count_cells(matrix); i++)
        is_passed |= matrix->values[i] * share > matrix->limit;
    return g_strconcat(is_passed ? (share > 0 ? "≥ " : "≤ ") : "",
                       adit_format_number(share * matrix->limit, ADIT_DIGITS_SHOWN, ADIT_TEXT),
                       NULL);
}

/* The colours along the rows' edge, and their key below the bar. */
static void draw_classes(const AditMatrix *matrix, const Layout *layout, AditBox bar,
                         AditCanvas *canvas)
{
    const AditNameList classes = list_classes(matrix);
    const AditBox body = adit_canvas_get_body(canvas);
    const double top = bar.y + bar.height + LABEL;

    for (guint i = 0; i < matrix->rows.names->len; i++) {
        if (adit_column_is_missing(matrix->row_classes, i))
            continue;
        cairo_rectangle(canvas->cairo, layout->grid.x - EDGE,
                        round(layout->grid.y + i * layout->cell_height), EDGE - 4,
                        ceil(layout->cell_height));
        adit_canvas_use(canvas,
                        adit_palette_category((size_t)adit_column_get_key(matrix->row_classes, i)));
        cairo_fill(canvas->cairo);
    }
    adit_legend_draw_names(&classes, (AditBox){bar.x, top, 0, body.y + body.height - top}, canvas);
}

static void draw_legend(const AditMatrix *matrix, const Layout *layout, AditCanvas *canvas)
{
    const AditBox bar = {
        layout->grid.x + layout->grid.width + BAR_GAP, layout->grid.y, BAR_WIDTH,
        CLAMP(layout->grid.height / (matrix->row_classes ? 2 : 1), SHORTEST_BAR, TALLEST_BAR)};
    cairo_pattern_t *shades = cairo_pattern_create_linear(0, bar.y, 0, bar.y + bar.height);

    for (int i = 0; i <= 4; i++) {
        const double value = 1 - i / 2.0;
        const AditColour colour = adit_palette_diverge(value);

        cairo_pattern_add_color_stop_rgb(shades, i / 4.0, colour.red, colour.green, colour.blue);
        g_autofree char *text = label_tick(matrix, value);
        adit_canvas_write(canvas,
                          (AditLabel){text, ADIT_FONT_SMALL, bar.x + bar.width + GAP,
                                      bar.y + bar.height * i / 4, 0, i / 4.0},
                          canvas->soft_ink);
    }
    cairo_rectangle(canvas->cairo, bar.x, bar.y, bar.width, bar.height);
    cairo_set_source(canvas->cairo, shades);
    cairo_fill(canvas->cairo);
    cairo_pattern_destroy(shades);
    if (matrix->row_classes)
        draw_classes(matrix, layout, bar, canvas);
    adit_canvas_write(canvas,
                      (AditLabel){matrix->legend, ADIT_FONT_LABEL, bar.x - BAR_GAP + LEGEND,
                                  bar.y + bar.height / 2, 0.5, 1, 0, TRUE},
                      canvas->ink);
}

static void draw(const AditFigure *figure, AditCanvas *canvas)
{
    const Layout layout = lay_out(&figure->matrix, canvas);

    adit_canvas_write_heading(canvas, figure, layout.grid);
    if (fmin(layout.cell_width, layout.cell_height) >= SMALLEST_FRAMED_CELL)
        paint_cells(&figure->matrix, &layout, canvas);
    else
        paint_image(&figure->matrix, &layout, canvas);
    write_names(&figure->matrix, &layout, canvas);
    draw_legend(&figure->matrix, &layout, canvas);
}

static gboolean pick(const AditFigure *figure, AditCanvas *canvas, double x, double y,
                     AditPick *picked)
{
    const Layout layout = lay_out(&figure->matrix, canvas);
    const double count = figure->matrix.columns.names->len;
    const double across = floor((x - layout.grid.x) / layout.cell_width);
    const double down = floor((y - layout.grid.y) / layout.cell_height);

    if (across < 0 || across >= count || down < 0 || down >= figure->matrix.rows.names->len)
        return FALSE;
    *picked = (AditPick){0, (size_t)(down * count + across)};
    return TRUE;
}

static AditBox locate(const AditFigure *figure, AditCanvas *canvas, AditPick picked)
{
    const Layout layout = lay_out(&figure->matrix, canvas);

    return place_cell(&figure->matrix, &layout, picked.index);
}

static void list_facts(const AditFigure *figure, AditPick picked, GPtrArray *facts)
{
    const AditColumn *classes = figure->matrix.row_classes;

    adit_facts_add_cell(facts, &figure->matrix, picked.index);
    if (classes)
        adit_facts_add(facts, adit_column_get_name(classes),
                       adit_column_format(classes, picked.index / figure->matrix.columns.names->len,
                                          0, ADIT_TEXT));
}

static void list_frames(const AditFigure *figure, AditCanvas *canvas, GArray *frames)
{
    const Layout layout = lay_out(&figure->matrix, canvas);

    g_array_append_val(frames, layout.grid);
}

const AditPainter adit_matrix_painter = {draw, pick, locate, list_facts, list_frames};
