/* Lays out and draws a figure of maps: one with axes, or several small ones with titles. */
#include "engine/base/error.h"
#include "ui/figures/cells.h"
#include "ui/figures/legend.h"
#include "ui/figures/painter.h"

#include <math.h>

enum {
    AXIS_LEFT = 46,
    AXIS_BELOW = 40,
    PANEL_TITLE = 22,
    PANEL_GAP = 14,
    SHORTEST_LEGEND = 260,
    MOST_FACTS = 18,
};

/* Panels stand in a grid, each in a slot of the same size. */
typedef struct {
    gboolean has_axes;
    size_t across;
    AditBox cells; /* of the first panel */
    double slot_width;
    double slot_height;
    double legend_gap;
    double legend_width;
    double legend_height;
    AditBox content;
} Layout;

static const AditPanel *get_panel(const AditMap *map, size_t index)
{
    return &g_array_index(map->panels, AditPanel, index);
}

static Layout lay_out_grid(const AditMap *map, size_t across, double legend_width,
                           const AditCanvas *canvas)
{
    const AditBox body = adit_canvas_get_body(canvas);
    const AditBox extent = adit_cells_get_extent(map);
    const gboolean has_axes = get_panel(map, 0)->title == NULL;
    const size_t down = (map->panels->len + across - 1) / across;
    const double legend_gap = has_axes ? 16 : 6;
    const double left = has_axes ? AXIS_LEFT : 0;
    const double above = has_axes ? 0 : PANEL_TITLE;
    const double beside = left + legend_gap + legend_width + PANEL_GAP;
    const double around = above + (has_axes ? AXIS_BELOW : 0) + PANEL_GAP;
    const double tallest = fmax((body.height + PANEL_GAP) / (double)down - around, 1);
    const double step =
        fmin(fmax((body.width + PANEL_GAP) / (double)across - beside, 1) / extent.width,
             tallest / extent.height);
    Layout layout = {
        .has_axes = has_axes,
        .across = across,
        .cells = {0, 0, step * extent.width, step * extent.height},
        .legend_gap = legend_gap,
        .legend_width = legend_width,
    };

    layout.legend_height =
        fmax(layout.cells.height, fmin(has_axes ? SHORTEST_LEGEND : 60, tallest));
    layout.slot_width = layout.cells.width + beside;
    layout.slot_height = layout.legend_height + around;
    layout.content.width = (double)across * layout.slot_width - PANEL_GAP;
    layout.content.height = (double)down * layout.slot_height - PANEL_GAP;
    layout.cells.x = round(body.x + (body.width - layout.content.width) / 2 + left);
    layout.cells.y = round(body.y + (body.height - layout.content.height) / 2 + above);
    layout.content.x = layout.cells.x;
    layout.content.y = layout.cells.y - above;
    return layout;
}

/* The grid in which the panels are largest. */
static Layout lay_out(const AditMap *map, AditCanvas *canvas)
{
    Layout best = {.across = 1};
    double legend_width = 0;

    if (canvas->sheet->is_bare) {
        best.cells = (AditBox){0, 0, canvas->sheet->width, canvas->sheet->height};
        return best;
    }
    for (int round = 0; round < 2; round++) {
        /* The legends' ticks, and so their width, depend on the height that they leave. */
        double height = round ? best.legend_height : adit_canvas_get_body(canvas).height;
        legend_width = 0;
        for (guint i = 0; i < map->panels->len; i++)
            legend_width =
                fmax(legend_width, adit_legend_measure(map, get_panel(map, i), height, canvas));
        best.cells.width = 0;
        for (size_t across = 1; across <= map->panels->len; across++) {
            Layout layout = lay_out_grid(map, across, legend_width, canvas);
            best = layout.cells.width > best.cells.width ? layout : best;
        }
    }
    return best;
}

static AditBox get_cells(const Layout *layout, size_t panel)
{
    size_t row = panel / layout->across;
    AditBox box = layout->cells;

    box.x += round((double)(panel % layout->across) * layout->slot_width);
    box.y += round((double)row * layout->slot_height);
    return box;
}

static void draw_axis(const AditMap *map, AditBox box, gboolean is_down, AditCanvas *canvas)
{
    const size_t units = is_down ? map->lattice.height : map->lattice.width;
    const AditTicks ticks =
        adit_ticks_find(1, (double)units, (is_down ? box.height : box.width) / 70, 1);
    const double bottom = box.y + box.height;

    for (size_t i = 0; i < ticks.count; i++) {
        size_t index = (size_t)ticks.values[i] - 1;
        AditBox at = adit_cells_locate(map, box, is_down ? index * map->lattice.width : index);
        AditLabel label = {ticks.labels[i].text, ADIT_FONT_SMALL};
        if (is_down) {
            label = (AditLabel){label.text, label.font, box.x - 7, at.y + at.height / 2, 1, 0.5};
            adit_canvas_rule(canvas, box.x - 4, label.y, box.x, label.y, canvas->soft_ink);
        } else {
            label = (AditLabel){label.text, label.font, at.x + at.width / 2, bottom + 5, 0.5, 0};
            adit_canvas_rule(canvas, label.x, bottom, label.x, bottom + 4, canvas->soft_ink);
        }
        adit_canvas_write(canvas, label, canvas->soft_ink);
    }
    adit_canvas_write(canvas,
                      is_down ? (AditLabel){_("Unit y"), ADIT_FONT_LABEL, box.x - AXIS_LEFT,
                                            box.y + box.height / 2, 0.5, 0, 0, TRUE}
                              : (AditLabel){_("Unit x"), ADIT_FONT_LABEL, box.x + box.width / 2,
                                            bottom + AXIS_BELOW, 0.5, 1},
                      canvas->ink);
}

static void draw_surroundings(const AditMap *map, const AditPanel *panel, const Layout *layout,
                              AditBox box, AditCanvas *canvas)
{
    if (!map->lattice.hexagonal) {
        cairo_rectangle(canvas->cairo, box.x, box.y, box.width, box.height);
        adit_canvas_use(canvas, canvas->soft_ink);
        cairo_set_line_width(canvas->cairo, 0.75);
        cairo_stroke(canvas->cairo);
    }
    if (layout->has_axes) {
        draw_axis(map, box, FALSE, canvas);
        draw_axis(map, box, TRUE, canvas);
    }
    adit_canvas_write(canvas,
                      (AditLabel){panel->title, ADIT_FONT_STRONG, box.x, box.y - 3, 0, 1,
                                  layout->slot_width - PANEL_GAP},
                      canvas->ink);
    adit_legend_draw(map, panel,
                     (AditBox){box.x + box.width + layout->legend_gap, box.y, layout->legend_width,
                               layout->legend_height},
                     canvas);
}

static void draw(const AditFigure *figure, AditCanvas *canvas)
{
    const AditMap *map = &figure->map;
    const Layout layout = lay_out(map, canvas);

    for (guint i = 0; i < map->panels->len; i++) {
        AditBox box = get_cells(&layout, i);
        adit_cells_paint(map, get_panel(map, i), box, canvas);
        if (map->regions)
            adit_cells_paint_regions(map, box, canvas);
        if (canvas->sheet->is_bare)
            return;
        draw_surroundings(map, get_panel(map, i), &layout, box, canvas);
    }
    adit_canvas_write_heading(canvas, figure, layout.content);
}

static gboolean pick(const AditFigure *figure, AditCanvas *canvas, double x, double y,
                     AditPick *picked)
{
    const Layout layout = lay_out(&figure->map, canvas);

    for (guint i = 0; figure->map.units && i < figure->map.panels->len; i++) {
        AditBox box = get_cells(&layout, i);
        if (x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height) {
            *picked = (AditPick){i, adit_cells_find(&figure->map, box, x, y)};
            return TRUE;
        }
    }
    return FALSE;
}

static AditBox locate(const AditFigure *figure, AditCanvas *canvas, AditPick picked)
{
    const Layout layout = lay_out(&figure->map, canvas);

    return adit_cells_locate(&figure->map, get_cells(&layout, picked.panel), picked.index);
}

/* The first columns of the units' table, and the one that the panel shows if it is not among
 * them. */
static void list_facts(const AditFigure *figure, AditPick picked, GPtrArray *facts)
{
    const AditTable *units = figure->map.units;
    const size_t count = adit_table_get_column_count(units);
    size_t left_out = 0;

    for (size_t i = 0; i < count; i++) {
        const AditColumn *column = adit_table_get_column(units, i);
        if (i < MOST_FACTS || count <= MOST_FACTS + 2 ||
            column == get_panel(&figure->map, picked.panel)->cells)
            adit_facts_add(facts, adit_column_get_name(column),
                           adit_column_format(column, picked.index, ADIT_DIGITS_SHOWN, ADIT_TEXT));
        else
            left_out++;
    }
    if (left_out > 0) {
        g_ptr_array_add(facts, g_strdup_printf(_("%zu more"), left_out));
        g_ptr_array_add(facts, g_strdup("…"));
    }
}

static void list_frames(const AditFigure *figure, AditCanvas *canvas, GArray *frames)
{
    const Layout layout = lay_out(&figure->map, canvas);

    for (guint i = 0; i < figure->map.panels->len; i++) {
        const AditBox box = get_cells(&layout, i);
        g_array_append_val(frames, box);
    }
}

const AditPainter adit_map_painter = {draw, pick, locate, list_facts, list_frames};
