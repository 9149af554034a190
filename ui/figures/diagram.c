/* Paints columns of nodes, and the weighted links from each column to the next. */
#include "ui/figures/painter.h"

#include <math.h>

enum {
    GAP = 7,
    CAPTION = 38,
    TALLEST_STEP = 56,
    WIDEST_STEP = 340,
    LARGEST_RADIUS = 9,
    REACH = 5,
    MARK = 12
};

#define NAME_SHARE 0.22 /* of the width, at most, on either side */

typedef struct {
    const GArray *links;
    AditBox nodes; /* its edges pass through the first and the last column */
    double name_widths[2];
    double across; /* from one column to the next */
    double down;   /* from one node to the next */
    double radius;
} Layout;

typedef struct {
    double x;
    double y;
} Place;

static const AditMatrixSide *get_column(const GArray *links, size_t column)
{
    return column > 0 ? &g_array_index(links, AditMatrix, column - 1).rows
                      : &g_array_index(links, AditMatrix, 0).columns;
}

/* The nodes that are left out take one place. */
static size_t count_places(const AditMatrixSide *column)
{
    return column->names->len + (column->left_out > 0);
}

static double measure_names(const AditMatrixSide *column, double most, AditCanvas *canvas)
{
    double width = 2 * LARGEST_RADIUS;

    for (guint i = 0; i < column->names->len; i++)
        width =
            fmax(width, adit_canvas_measure(canvas, column->names->pdata[i], ADIT_FONT_SMALL) + 1);
    return fmin(width, most);
}

static Layout lay_out(const GArray *links, AditCanvas *canvas)
{
    const AditBox body = adit_canvas_get_body(canvas);
    Layout layout = {
        links, .name_widths = {
                   measure_names(get_column(links, 0), NAME_SHARE * body.width, canvas),
                   measure_names(get_column(links, links->len), NAME_SHARE * body.width, canvas)}};
    const double left = layout.name_widths[0] + LARGEST_RADIUS + GAP;
    const double room = body.width - left - layout.name_widths[1] - LARGEST_RADIUS - GAP;
    size_t places = 1;

    for (size_t column = 0; column <= links->len; column++)
        places = MAX(places, count_places(get_column(links, column)));
    layout.across = CLAMP(room / links->len, 1, WIDEST_STEP);
    layout.down = CLAMP((body.height - CAPTION) / (double)places, 1, TALLEST_STEP);
    layout.radius = fmin(LARGEST_RADIUS, 0.32 * fmin(layout.across, layout.down));
    layout.nodes.width = layout.across * links->len;
    layout.nodes.height = layout.down * (double)places;
    layout.nodes.x = body.x + left + (room - layout.nodes.width) / 2;
    layout.nodes.y = body.y + (body.height - CAPTION - layout.nodes.height) / 2;
    return layout;
}

static Place place_node(const Layout *layout, size_t column, size_t node)
{
    const double places = (double)count_places(get_column(layout->links, column));

    return (Place){layout->nodes.x + (double)column * layout->across,
                   layout->nodes.y + layout->nodes.height / 2 +
                       ((double)node - (places - 1) / 2) * layout->down};
}

static void place_link(const Layout *layout, AditPick link, Place *from, Place *to)
{
    const size_t count = get_column(layout->links, link.panel)->names->len;

    *from = place_node(layout, link.panel, link.index % count);
    *to = place_node(layout, link.panel + 1, link.index / count);
}

static size_t count_links(const AditMatrix *matrix)
{
    return (size_t)matrix->rows.names->len * matrix->columns.names->len;
}

static void paint_links(const Layout *layout, size_t column, AditCanvas *canvas)
{
    const AditMatrix *matrix = &g_array_index(layout->links, AditMatrix, column);

    for (size_t i = 0; i < count_links(matrix); i++) {
        const double strength = fabs(matrix->values[i]) / matrix->limit;
        const AditColour colour =
            adit_palette_diverge(copysign(canvas->sheet->is_dark ? 0.55 : 0.85, matrix->values[i]));
        Place from;
        Place to;

        place_link(layout, (AditPick){column, i}, &from, &to);
        cairo_set_source_rgba(canvas->cairo, colour.red, colour.green, colour.blue,
                              0.1 + 0.8 * strength);
        cairo_set_line_width(canvas->cairo, 0.4 + layout->radius / 4 * strength);
        cairo_move_to(canvas->cairo, from.x, from.y);
        cairo_line_to(canvas->cairo, to.x, to.y);
        cairo_stroke(canvas->cairo);
    }
}

static void paint_nodes(const Layout *layout, size_t column, AditCanvas *canvas)
{
    const AditMatrixSide *side = get_column(layout->links, column);
    const gboolean is_last = column == layout->links->len;

    for (size_t node = 0; node < side->names->len; node++) {
        const Place at = place_node(layout, column, node);

        cairo_new_path(canvas->cairo);
        cairo_arc(canvas->cairo, at.x, at.y, layout->radius, 0, 2 * G_PI);
        adit_canvas_use(canvas, canvas->empty);
        cairo_fill_preserve(canvas->cairo);
        adit_canvas_use(canvas, canvas->ink);
        cairo_set_line_width(canvas->cairo, fmin(1.2, layout->radius / 3));
        cairo_stroke(canvas->cairo);
        if (column == 0 || is_last)
            adit_canvas_write(canvas,
                              (AditLabel){side->names->pdata[node], ADIT_FONT_SMALL,
                                          at.x + (is_last ? 1 : -1) * (layout->radius + GAP), at.y,
                                          is_last ? 0 : 1, 0.5, layout->name_widths[is_last]},
                              canvas->ink);
    }
    if (side->left_out > 0) {
        const Place at = place_node(layout, column, side->names->len);
        adit_canvas_write(canvas, (AditLabel){"⋮", ADIT_FONT_STRONG, at.x, at.y, 0.5, 0.5},
                          canvas->soft_ink);
    }
}

/* As many as have room. */
static void write_captions(const Layout *layout, AditCanvas *canvas)
{
    const size_t last = layout->links->len;
    const double y = layout->nodes.y + layout->nodes.height + 4;
    const double widest =
        adit_canvas_measure(canvas, get_column(layout->links, last - 1)->label, ADIT_FONT_LABEL);
    const size_t step = (size_t)ceil((widest + GAP) / layout->across);

    for (size_t column = 0; column <= last; column++) {
        const AditMatrixSide *side = get_column(layout->links, column);
        const double x = place_node(layout, column, 0).x;

        if (column < last && (column % step != 0 || column + step > last))
            continue;
        adit_canvas_write(canvas, (AditLabel){side->label, ADIT_FONT_LABEL, x, y, 0.5},
                          canvas->ink);
        adit_canvas_write(
            canvas,
            (AditLabel){adit_format_count(side->names->len + side->left_out, ADIT_TEXT),
                        ADIT_FONT_SMALL, x, y + 18, 0.5},
            canvas->soft_ink);
    }
}

static void draw(const AditFigure *figure, AditCanvas *canvas)
{
    const Layout layout = lay_out(figure->links, canvas);

    adit_canvas_write_heading(canvas, figure, layout.nodes);
    for (size_t column = 0; column < figure->links->len; column++)
        paint_links(&layout, column, canvas);
    for (size_t column = 0; column <= figure->links->len; column++)
        paint_nodes(&layout, column, canvas);
    write_captions(&layout, canvas);
}

static gboolean pick(const AditFigure *figure, AditCanvas *canvas, double x, double y,
                     AditPick *picked)
{
    const Layout layout = lay_out(figure->links, canvas);
    const double along = (x - layout.nodes.x) / layout.across;
    double least = REACH;

    if (along < 0 || along >= figure->links->len)
        return FALSE;
    for (AditPick link = {(size_t)along};
         link.index < count_links(&g_array_index(figure->links, AditMatrix, link.panel));
         link.index++) {
        Place from;
        Place to;

        place_link(&layout, link, &from, &to);

        const double distance = fabs(from.y + (along - floor(along)) * (to.y - from.y) - y);
        *picked = distance < least ? link : *picked;
        least = fmin(least, distance);
    }
    return least < REACH;
}

/* Near the link's start, where it is apart from most others. */
static AditBox locate(const AditFigure *figure, AditCanvas *canvas, AditPick picked)
{
    const Layout layout = lay_out(figure->links, canvas);
    const double along = 0.37;
    Place from;
    Place to;

    place_link(&layout, picked, &from, &to);
    return (AditBox){from.x + along * (to.x - from.x) - MARK / 2.0,
                     from.y + along * (to.y - from.y) - MARK / 2.0, MARK, MARK};
}

static void list_facts(const AditFigure *figure, AditPick picked, GPtrArray *facts)
{
    adit_facts_add_cell(facts, &g_array_index(figure->links, AditMatrix, picked.panel),
                        picked.index);
}

const AditPainter adit_diagram_painter = {draw, pick, locate, list_facts};
