/* The cells of one panel of a map: where they lie, and painting them. */
#include "ui/figures/cells.h"

#include <math.h>

enum { WIDEST_LINEAR_COUNT = 50, MOST_NAMED_REGIONS = 60 };

typedef struct {
    double x;
    double y;
} Point;

static double get_pitch(const AditMap *map)
{
    return map->has_gaps ? 0.5 : 1;
}

static size_t count_cells(const AditMap *map, size_t units)
{
    return adit_map_get_cells(&map->lattice, map->has_gaps, units);
}

/* In steps of the lattice, from the centre of the first unit. */
static Point place_cell(const AditMap *map, size_t across, size_t down)
{
    const AditLattice *lattice = &map->lattice;
    double shift = map->has_gaps ? (adit_lattice_get_shift(lattice, down / 2) +
                                    adit_lattice_get_shift(lattice, (down + 1) / 2)) /
                                       2
                                 : adit_lattice_get_shift(lattice, down);

    return (Point){(double)across * get_pitch(map) + shift,
                   (double)down * get_pitch(map) * adit_lattice_get_row_step(lattice)};
}

static Point place_unit(const AditMap *map, size_t unit)
{
    size_t cells = map->has_gaps ? 2 : 1;

    return place_cell(map, unit % map->lattice.width * cells, unit / map->lattice.width * cells);
}

AditBox adit_cells_get_extent(const AditMap *map)
{
    const AditLattice *lattice = &map->lattice;
    const double pitch = get_pitch(map);
    const double cell_height = lattice->hexagonal ? 2 * pitch / sqrt(3) : pitch;

    return (AditBox){
        -pitch / 2,
        -cell_height / 2,
        (double)count_cells(map, lattice->width) * pitch +
            adit_lattice_get_shift(lattice, lattice->height > 1),
        place_cell(map, 0, count_cells(map, lattice->height) - 1).y + cell_height,
    };
}

static void enter_lattice(const AditMap *map, AditBox box, cairo_t *cairo)
{
    AditBox extent = adit_cells_get_extent(map);

    cairo_rectangle(cairo, box.x, box.y, box.width, box.height);
    cairo_clip(cairo);
    cairo_translate(cairo, box.x, box.y);
    cairo_scale(cairo, box.width / extent.width, box.height / extent.height);
    cairo_translate(cairo, -extent.x, -extent.y);
}

gboolean adit_cells_are_logarithmic(const AditMap *map, const AditPanel *panel)
{
    return map->is_count && panel->high > WIDEST_LINEAR_COUNT * panel->low;
}

double adit_cells_get_level(const AditMap *map, const AditPanel *panel, double value)
{
    if (adit_cells_are_logarithmic(map, panel))
        return log(value / panel->low) / log(panel->high / panel->low);
    if (panel->high == panel->low)
        return 0.5;
    return pow(fmax(value - panel->low, 0) / (panel->high - panel->low), panel->bend);
}

static AditColour choose_colour(const AditMap *map, const AditPanel *panel, size_t cell,
                                const AditCanvas *canvas)
{
    if (adit_column_is_missing(panel->cells, cell))
        return canvas->empty;
    if (map->palette == ADIT_PALETTE_CATEGORIES)
        return adit_palette_category((size_t)adit_column_get_key(panel->cells, cell));
    return adit_palette_shade(
        map->palette, adit_cells_get_level(map, panel, adit_column_get_number(panel->cells, cell)));
}

static void trace_cell(cairo_t *cairo, Point centre, double half_width, gboolean is_hexagon)
{
    static const Point corners[] = {{0, -2}, {1, -1}, {1, 1}, {0, 2}, {-1, 1}, {-1, -1}};

    if (!is_hexagon) {
        cairo_rectangle(cairo, centre.x - half_width, centre.y - half_width, 2 * half_width,
                        2 * half_width);
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++)
        cairo_line_to(cairo, centre.x + corners[i].x * half_width,
                      centre.y + corners[i].y * half_width / sqrt(3));
    cairo_close_path(cairo);
}

/* The cells from `*first` to `*end` are those that can show between two coordinates. */
static void find_visible(double low, double high, double step, size_t count, size_t *first,
                         size_t *end)
{
    *first = (size_t)CLAMP(low / step - 2, 0, (double)count);
    *end = (size_t)CLAMP(high / step + 3, 0, (double)count);
}

void adit_cells_paint(const AditMap *map, const AditPanel *panel, AditBox box, AditCanvas *canvas)
{
    cairo_t *cairo = canvas->cairo;
    const double pitch = get_pitch(map);
    const size_t width = count_cells(map, map->lattice.width);
    const gboolean is_image =
        cairo_surface_get_type(cairo_get_target(cairo)) == CAIRO_SURFACE_TYPE_IMAGE;
    Point low;
    Point high;
    Point pixel = {1, 1};
    size_t left, right, top, bottom;

    cairo_save(cairo);
    enter_lattice(map, box, cairo);
    cairo_set_antialias(cairo, CAIRO_ANTIALIAS_NONE);
    cairo_device_to_user_distance(cairo, &pixel.x, &pixel.y);
    cairo_clip_extents(cairo, &low.x, &low.y, &high.x, &high.y);
    find_visible(low.x, high.x, pitch, width, &left, &right);
    find_visible(low.y, high.y, place_cell(map, 0, 1).y, count_cells(map, map->lattice.height),
                 &top, &bottom);

    /* An image needs no more cells than pixels. Cells overlap a little, or the background shows
     * through their seams: in an image where edges are rounded, and wherever a viewer smooths. */
    const size_t stride = is_image ? (size_t)fmax(1, fmin(pixel.x, pixel.y) / pitch) : 1;
    const double overlap = is_image ? pixel.x / 50 : fmin(pixel.x / 2, pitch / 8);
    const double half_width = stride > 1 ? (double)stride * pitch : pitch / 2 + overlap;
    const gboolean is_hexagon = map->lattice.hexagonal && (!is_image || pitch > 2 * pixel.x);

    for (size_t down = top; down < bottom; down += stride) {
        for (size_t across = left; across < right; across += stride) {
            adit_canvas_use(canvas, choose_colour(map, panel, down * width + across, canvas));
            trace_cell(cairo, place_cell(map, across, down), half_width, is_hexagon);
            cairo_fill(cairo);
        }
    }
    cairo_restore(cairo);
}

static void trace_borders(const AditMap *map, cairo_t *cairo)
{
    const double half_edge = map->lattice.hexagonal ? 0.5 / sqrt(3) : 0.5;

    for (size_t unit = 0; unit < adit_lattice_get_units(&map->lattice); unit++) {
        size_t neighbours[ADIT_MOST_NEIGHBOURS];
        size_t count = adit_lattice_list_neighbours(&map->lattice, unit, neighbours);
        Point here = place_unit(map, unit);

        for (size_t i = 0; i < count; i++) {
            Point there = place_unit(map, neighbours[i]);
            Point step = {there.x - here.x, there.y - here.y};
            gboolean shares_edge = step.x * step.x + step.y * step.y < 1.01;
            if (!shares_edge || adit_column_get_key(map->regions, unit) >=
                                    adit_column_get_key(map->regions, neighbours[i]))
                continue;
            cairo_move_to(cairo, here.x + step.x / 2 - step.y * half_edge,
                          here.y + step.y / 2 + step.x * half_edge);
            cairo_rel_line_to(cairo, 2 * step.y * half_edge, -2 * step.x * half_edge);
        }
    }
}

/* For each region, the unit farthest from its border and from the map's edge. */
static size_t *find_interiors(const AditMap *map)
{
    const AditLattice flat = {map->lattice.width, map->lattice.height, map->lattice.hexagonal,
                              FALSE};
    const size_t units = adit_lattice_get_units(&flat);
    size_t *interiors = g_new0(size_t, adit_column_get_level_count(map->regions));
    g_autofree size_t *queue = g_new(size_t, units);
    g_autofree guint8 *is_queued = g_new0(guint8, units);
    size_t neighbours[ADIT_MOST_NEIGHBOURS];
    size_t length = 0;

    for (size_t unit = 0; unit < units; unit++) {
        size_t count = adit_lattice_list_neighbours(&flat, unit, neighbours);
        is_queued[unit] = count < (flat.hexagonal ? 6 : ADIT_MOST_NEIGHBOURS);
        for (size_t i = 0; i < count; i++)
            is_queued[unit] |= adit_column_get_key(map->regions, neighbours[i]) !=
                               adit_column_get_key(map->regions, unit);
        if (is_queued[unit])
            queue[length++] = unit;
    }
    for (size_t next = 0; next < length; next++) {
        size_t count = adit_lattice_list_neighbours(&flat, queue[next], neighbours);
        interiors[adit_column_get_key(map->regions, queue[next])] = queue[next];
        for (size_t i = 0; i < count; i++) {
            if (!is_queued[neighbours[i]])
                queue[length++] = neighbours[i];
            is_queued[neighbours[i]] = TRUE;
        }
    }
    return interiors;
}

static void name_regions(const AditMap *map, AditBox box, AditCanvas *canvas)
{
    enum { RADIUS = 10 };
    g_autofree size_t *interiors = find_interiors(map);

    for (size_t region = 0; region < adit_column_get_level_count(map->regions); region++) {
        AditBox at = adit_cells_locate(map, box, interiors[region]);
        double x = CLAMP(at.x + at.width / 2, box.x + RADIUS, box.x + box.width - RADIUS);
        double y = CLAMP(at.y + at.height / 2, box.y + RADIUS, box.y + box.height - RADIUS);

        cairo_arc(canvas->cairo, x, y, RADIUS, 0, 2 * G_PI);
        adit_canvas_use(canvas, adit_colour(0xffffff));
        cairo_fill(canvas->cairo);
        adit_canvas_write(canvas,
                          (AditLabel){adit_column_get_level(map->regions, region), ADIT_FONT_STRONG,
                                      x, y, 0.5, 0.5},
                          adit_colour(0x1d1d20));
    }
}

void adit_cells_paint_regions(const AditMap *map, AditBox box, AditCanvas *canvas)
{
    cairo_t *cairo = canvas->cairo;

    cairo_save(cairo);
    enter_lattice(map, box, cairo);
    trace_borders(map, cairo);
    cairo_set_line_width(cairo, 2.2 * adit_cells_get_extent(map).width / box.width);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    adit_canvas_use(canvas, adit_colour(map->palette == ADIT_PALETTE_GREY ? 0xf26b1d : 0x1d1d20));
    cairo_stroke(cairo);
    cairo_restore(cairo);

    if (!canvas->sheet->is_bare && adit_column_get_level_count(map->regions) <= MOST_NAMED_REGIONS)
        name_regions(map, box, canvas);
}

AditBox adit_cells_locate(const AditMap *map, AditBox box, size_t unit)
{
    AditBox extent = adit_cells_get_extent(map);
    Point centre = place_unit(map, unit);
    Point step = {box.width / extent.width, box.height / extent.height};

    return (AditBox){box.x + (centre.x - 0.5 - extent.x) * step.x,
                     box.y + (centre.y - 0.5 - extent.y) * step.y, step.x, step.y};
}

size_t adit_cells_find(const AditMap *map, AditBox box, double x, double y)
{
    const AditLattice *lattice = &map->lattice;
    const AditBox extent = adit_cells_get_extent(map);
    const Point point = {(x - box.x) / box.width * extent.width + extent.x,
                         (y - box.y) / box.height * extent.height + extent.y};
    const double above = floor(point.y / adit_lattice_get_row_step(lattice));
    double least = INFINITY;
    size_t nearest = 0;

    for (int i = 0; i < 2; i++) {
        size_t row = (size_t)CLAMP(above + i, 0, (double)lattice->height - 1);
        double across = round(point.x - adit_lattice_get_shift(lattice, row));
        size_t unit = row * lattice->width + (size_t)CLAMP(across, 0, (double)lattice->width - 1);
        double distance =
            hypot(place_unit(map, unit).x - point.x, place_unit(map, unit).y - point.y);
        if (distance < least) {
            least = distance;
            nearest = unit;
        }
    }
    return nearest;
}
