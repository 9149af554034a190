/* Draws a heat map of a square of values from −1 to 1. */
#include "engine/base/error.h"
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
    TALLEST_BAR = 300,
    LARGEST_CELL = 110,
    SMALLEST_WRITTEN_CELL = 34,
    SMALLEST_FRAMED_CELL = 9,
};

typedef struct {
    AditBox square;
    double cell;
    double names;             /* the room for them at the left */
    gboolean has_level_names; /* below: there is room to write them across */
} Layout;

static Layout lay_out(const AditMatrix *matrix, AditCanvas *canvas)
{
    const AditBox body = adit_canvas_get_body(canvas);
    const guint count = matrix->names->len;
    Layout layout = {0};

    for (guint i = 0; i < count; i += 1 + count / MOST_MEASURED_NAMES)
        layout.names =
            fmax(layout.names,
                 adit_canvas_measure(canvas, matrix->names->pdata[i], ADIT_FONT_SMALL) + 1);
    layout.names = fmin(layout.names, fmin(LONGEST_NAME, body.height / 4));

    const double width =
        fmin(body.width - layout.names - GAP - LEGEND, LARGEST_CELL * (double)count);
    layout.has_level_names = fmin(width, body.height - LINE - GAP) / count >= layout.names + GAP;

    const double below = GAP + (layout.has_level_names ? LINE : layout.names);
    const double side = fmax(fmin(width, body.height - below), 1);
    layout.square = (AditBox){round(body.x + (body.width - side - LEGEND + layout.names + GAP) / 2),
                              round(body.y + (body.height - side - below) / 2), side, side};
    layout.cell = side / count;
    return layout;
}

static AditColour choose_colour(double value)
{
    return isnan(value) ? adit_colour(0x9a9a9a) : adit_palette_diverge(value);
}

/* As an image of a pixel for each cell, which keeps a vector file small. */
static void paint_image(const AditMatrix *matrix, const Layout *layout, AditCanvas *canvas)
{
    const size_t count = matrix->names->len;
    cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)count, (int)count);
    guint32 *pixels = (guint32 *)cairo_image_surface_get_data(image);

    for (size_t i = 0; pixels && i < count * count; i++) {
        const AditColour colour = choose_colour(matrix->values[i]);
        pixels[i] = (guint32)lrint(255 * colour.red) << 16 |
                    (guint32)lrint(255 * colour.green) << 8 | (guint32)lrint(255 * colour.blue);
    }
    cairo_surface_mark_dirty(image);
    cairo_save(canvas->cairo);
    cairo_translate(canvas->cairo, layout->square.x, layout->square.y);
    cairo_scale(canvas->cairo, layout->cell, layout->cell);
    cairo_set_source_surface(canvas->cairo, image, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(canvas->cairo), CAIRO_FILTER_NEAREST);
    cairo_paint(canvas->cairo);
    cairo_restore(canvas->cairo);
    cairo_surface_destroy(image);
}

static AditBox place_cell(const AditMatrix *matrix, const Layout *layout, size_t index)
{
    const size_t row = index / matrix->names->len;

    return (AditBox){layout->square.x + (double)(index % matrix->names->len) * layout->cell,
                     layout->square.y + (double)row * layout->cell, layout->cell, layout->cell};
}

static void paint_cells(const AditMatrix *matrix, const Layout *layout, AditCanvas *canvas)
{
    for (size_t i = 0; i < (size_t)matrix->names->len * matrix->names->len; i++) {
        const AditBox box = place_cell(matrix, layout, i);
        const double value = matrix->values[i];
        char text[G_ASCII_DTOSTR_BUF_SIZE];

        cairo_rectangle(canvas->cairo, box.x + 0.5, box.y + 0.5, box.width - 1, box.height - 1);
        adit_canvas_use(canvas, choose_colour(value));
        cairo_fill(canvas->cairo);
        if (layout->cell >= SMALLEST_WRITTEN_CELL && !isnan(value))
            adit_canvas_write(canvas,
                              (AditLabel){g_ascii_formatd(text, sizeof text, "%.2f",
                                                          rint(100 * value) / 100 + 0.0),
                                          ADIT_FONT_SMALL, box.x + box.width / 2,
                                          box.y + box.height / 2, 0.5, 0.5},
                              adit_colour(fabs(value) > 0.72 ? 0xffffff : 0x1c1c1c));
    }
}

/* As many as have room. */
static void write_names(const AditMatrix *matrix, const Layout *layout, AditCanvas *canvas)
{
    const AditBox square = layout->square;

    for (guint i = 0; i < matrix->names->len; i += (guint)ceil(LINE / layout->cell)) {
        const double along = (i + 0.5) * layout->cell;
        AditLabel label = {matrix->names->pdata[i],
                           ADIT_FONT_SMALL,
                           square.x - GAP,
                           square.y + along,
                           1,
                           0.5,
                           layout->names};

        adit_canvas_write(canvas, label, canvas->ink);
        label.x = square.x + along;
        label.y = square.y + square.height + GAP;
        label.is_upright = !layout->has_level_names;
        label.across = label.is_upright ? 1 : 0.5;
        label.down = label.is_upright ? 0.5 : 0;
        adit_canvas_write(canvas, label, canvas->ink);
    }
}

static void draw_legend(const AditMatrix *matrix, const Layout *layout, AditCanvas *canvas)
{
    const AditBox bar = {layout->square.x + layout->square.width + BAR_GAP, layout->square.y,
                         BAR_WIDTH, fmin(layout->square.height, TALLEST_BAR)};
    cairo_pattern_t *shades = cairo_pattern_create_linear(0, bar.y, 0, bar.y + bar.height);

    for (int i = 0; i <= 4; i++) {
        const double value = 1 - i / 2.0;
        const AditColour colour = adit_palette_diverge(value);

        cairo_pattern_add_color_stop_rgb(shades, i / 4.0, colour.red, colour.green, colour.blue);
        adit_canvas_write(canvas,
                          (AditLabel){adit_format_number(value, ADIT_DIGITS_SHOWN, ADIT_TEXT),
                                      ADIT_FONT_SMALL, bar.x + bar.width + GAP,
                                      bar.y + bar.height * i / 4, 0, i / 4.0},
                          canvas->soft_ink);
    }
    cairo_rectangle(canvas->cairo, bar.x, bar.y, bar.width, bar.height);
    cairo_set_source(canvas->cairo, shades);
    cairo_fill(canvas->cairo);
    cairo_pattern_destroy(shades);
    adit_canvas_write(canvas,
                      (AditLabel){matrix->legend, ADIT_FONT_LABEL, bar.x - BAR_GAP + LEGEND,
                                  bar.y + bar.height / 2, 0.5, 1, 0, TRUE},
                      canvas->ink);
}

static void draw(const AditFigure *figure, AditCanvas *canvas)
{
    const Layout layout = lay_out(&figure->matrix, canvas);

    adit_canvas_write_heading(canvas, figure, layout.square);
    if (layout.cell >= SMALLEST_FRAMED_CELL)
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
    const double count = figure->matrix.names->len;
    const double across = floor((x - layout.square.x) / layout.cell);
    const double down = floor((y - layout.square.y) / layout.cell);

    if (across < 0 || across >= count || down < 0 || down >= count)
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
    const AditMatrix *matrix = &figure->matrix;

    adit_facts_add(facts, _("Column"), matrix->names->pdata[picked.index / matrix->names->len]);
    adit_facts_add(facts, _("With"), matrix->names->pdata[picked.index % matrix->names->len]);
    adit_facts_add(facts, matrix->legend,
                   adit_format_number(matrix->values[picked.index], ADIT_DIGITS_SHOWN, ADIT_TEXT));
}

const AditPainter adit_matrix_painter = {draw, pick, locate, list_facts};
