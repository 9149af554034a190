/* The key to a figure's colours. */
#include "ui/figures/legend.h"

#include "engine/base/error.h"
#include "ui/figures/cells.h"

#include <math.h>

enum {
    TIP = 9, /* the point on a bar's end that says that values lie beyond it */
    LINE = 19,
    SWATCH = 12,
    GAP = 6,
    LONGEST_NAME = 150,
    BAR_STOPS = 28,
};

static double get_bar_width(const AditMap *map)
{
    return map->legend ? 14 : 8;
}

static AditTicks find_ticks(const AditMap *map, const AditPanel *panel, double height)
{
    if (adit_cells_are_logarithmic(map, panel))
        return adit_ticks_find_logarithmic(panel->high);
    return adit_ticks_find(panel->low, panel->high, fmax(height / 70, 3), map->is_count ? 1 : 0);
}

static gboolean shows_empty(const AditMap *map, const AditPanel *panel)
{
    return map->empty_word && adit_column_get_missing(panel->cells) > 0;
}

static double measure_swatch(const char *name, AditCanvas *canvas)
{
    return SWATCH + GAP +
           fmin(adit_canvas_measure(canvas, name, ADIT_FONT_SMALL) + 1, LONGEST_NAME);
}

/* The keys of the categories that some cell shows. */
static GArray *list_categories(const AditPanel *panel)
{
    const size_t levels = adit_column_get_level_count(panel->cells);
    g_autofree guint8 *is_shown = g_new0(guint8, levels + 1);
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(size_t));

    for (size_t cell = 0; cell < adit_column_get_rows(panel->cells); cell++)
        is_shown[adit_column_get_key(panel->cells, cell) + 1] = TRUE;
    for (size_t key = 0; key < levels; key++) {
        if (is_shown[key + 1])
            g_array_append_val(keys, key);
    }
    return keys;
}

static GPtrArray *name_categories(const AditPanel *panel, const GArray *keys)
{
    GPtrArray *names = g_ptr_array_new();

    for (guint i = 0; i < keys->len; i++)
        g_ptr_array_add(
            names, (char *)adit_column_get_level(panel->cells, g_array_index(keys, size_t, i)));
    return names;
}

/* Only those that the sheet could hold: each move of the pointer lays the figure out. */
double adit_legend_measure_names(const AditNameList *list, AditCanvas *canvas)
{
    double width =
        fmin(adit_canvas_measure(canvas, list->heading, ADIT_FONT_STRONG) + 1, LONGEST_NAME);

    for (guint i = 0; i < list->names->len && i * LINE < canvas->sheet->height; i++)
        width = fmax(width, measure_swatch(list->names->pdata[i], canvas));
    return width;
}

double adit_legend_measure(const AditMap *map, const AditPanel *panel, double height,
                           AditCanvas *canvas)
{
    double width = shows_empty(map, panel) ? measure_swatch(map->empty_word, canvas) : 0;

    if (map->palette != ADIT_PALETTE_CATEGORIES) {
        AditTicks ticks = find_ticks(map, panel, height);
        return fmax(width, get_bar_width(map) + GAP + adit_ticks_measure(&ticks, canvas) +
                               (map->legend ? GAP + LINE : 0));
    }

    g_autoptr(GArray) keys = list_categories(panel);
    g_autoptr(GPtrArray) names = name_categories(panel, keys);
    return fmax(width, adit_legend_measure_names(&(AditNameList){map->legend, names}, canvas));
}

static void outline(AditCanvas *canvas)
{
    adit_canvas_use(canvas, canvas->soft_ink);
    cairo_set_line_width(canvas->cairo, 0.5);
    cairo_stroke(canvas->cairo);
}

static void paint_swatch(AditColour colour, double x, double y, AditCanvas *canvas)
{
    cairo_rectangle(canvas->cairo, x - SWATCH / 2.0, y - SWATCH / 2.0, SWATCH, SWATCH);
    adit_canvas_use(canvas, colour);
    cairo_fill_preserve(canvas->cairo);
    outline(canvas);
}

static void write_name(const char *name, double x, double y, AditCanvas *canvas)
{
    adit_canvas_write(
        canvas,
        (AditLabel){name, ADIT_FONT_SMALL, x + SWATCH + GAP, y + LINE / 2.0, 0, 0.5, LONGEST_NAME},
        canvas->ink);
}

static void draw_empty(const AditMap *map, double x, double y, AditCanvas *canvas)
{
    paint_swatch(canvas->empty, x + SWATCH / 2.0, y + LINE / 2.0, canvas);
    write_name(map->empty_word, x, y, canvas);
}

double adit_legend_draw_names(const AditNameList *list, AditBox box, AditCanvas *canvas)
{
    const guint count = list->names->len;
    const guint room = (guint)fmax(box.height / LINE - 1, 2);
    const guint shown = count <= room ? count : room - 1;
    double y = box.y + LINE;

    adit_canvas_write(
        canvas, (AditLabel){list->heading, ADIT_FONT_STRONG, box.x, box.y, 0, 0, LONGEST_NAME},
        canvas->ink);
    for (guint i = 0; i < shown; i++) {
        list->draw_key(list->data, i, box.x + SWATCH / 2.0, y + LINE / 2.0, canvas);
        write_name(list->names->pdata[i], box.x, y, canvas);
        y += LINE;
    }
    if (shown == count)
        return y;

    g_autofree char *more = g_strdup_printf(_("%u more"), count - shown);
    adit_canvas_write(canvas, (AditLabel){more, ADIT_FONT_SMALL, box.x, y + LINE / 2.0, 0, 0.5},
                      canvas->soft_ink);
    return y + LINE;
}

static void draw_category(const void *keys, size_t index, double x, double y, AditCanvas *canvas)
{
    paint_swatch(adit_palette_category(((const size_t *)keys)[index]), x, y, canvas);
}

static void draw_categories(const AditMap *map, const AditPanel *panel, AditBox box,
                            AditCanvas *canvas)
{
    g_autoptr(GArray) keys = list_categories(panel);
    g_autoptr(GPtrArray) names = name_categories(panel, keys);

    box.height -= shows_empty(map, panel) ? LINE : 0;

    const double end = adit_legend_draw_names(
        &(AditNameList){map->legend, names, draw_category, keys->data}, box, canvas);
    if (shows_empty(map, panel))
        draw_empty(map, box.x, end, canvas);
}

static void paint_bar(const AditMap *map, const AditPanel *panel, AditBox bar, AditCanvas *canvas)
{
    cairo_t *cairo = canvas->cairo;
    const double bottom = bar.y + bar.height;
    cairo_pattern_t *ramp = cairo_pattern_create_linear(0, bottom, 0, bar.y);

    for (int stop = 0; stop <= BAR_STOPS; stop++) {
        double level = (double)stop / BAR_STOPS;
        AditColour colour =
            adit_palette_shade(map->palette, panel->high > panel->low ? level : 0.5);
        cairo_pattern_add_color_stop_rgb(ramp, level, colour.red, colour.green, colour.blue);
    }
    cairo_move_to(cairo, bar.x, bar.y);
    cairo_line_to(cairo, bar.x + bar.width / 2, bar.y - (panel->is_cut_high ? TIP : 0));
    cairo_line_to(cairo, bar.x + bar.width, bar.y);
    cairo_line_to(cairo, bar.x + bar.width, bottom);
    cairo_line_to(cairo, bar.x + bar.width / 2, bottom + (panel->is_cut_low ? TIP : 0));
    cairo_line_to(cairo, bar.x, bottom);
    cairo_close_path(cairo);
    cairo_set_source(cairo, ramp);
    cairo_fill_preserve(cairo);
    cairo_pattern_destroy(ramp);
    outline(canvas);
}

static void draw_bar(const AditMap *map, const AditPanel *panel, AditBox box, AditCanvas *canvas)
{
    const AditTicks ticks = find_ticks(map, panel, box.height);
    const double above = (map->high_word ? LINE : 0) + (panel->is_cut_high ? TIP : 0);
    const double below = (map->low_word ? LINE : 0) + (panel->is_cut_low ? TIP : 0) +
                         (shows_empty(map, panel) ? LINE + GAP : 0);
    const AditBox bar = {box.x, box.y + above, get_bar_width(map),
                         fmax(box.height - above - below, 1)};
    const double edge = bar.x + bar.width;

    paint_bar(map, panel, bar, canvas);
    for (size_t i = 0; i < ticks.count; i++) {
        double level = adit_cells_get_level(map, panel, ticks.values[i]);
        double y = bar.y + (1 - level) * bar.height;
        if (level < -1e-6)
            continue;
        adit_canvas_rule(canvas, edge, y, edge + 3, y, canvas->soft_ink);
        adit_canvas_write(canvas,
                          (AditLabel){ticks.labels[i].text, ADIT_FONT_SMALL, edge + GAP, y, 0, 0.5},
                          canvas->soft_ink);
    }
    adit_canvas_write(canvas, (AditLabel){map->high_word, ADIT_FONT_SMALL, box.x, box.y, 0, 0.15},
                      canvas->ink);
    adit_canvas_write(
        canvas, (AditLabel){map->low_word, ADIT_FONT_SMALL, box.x, box.y + box.height, 0, 0.85},
        canvas->ink);
    adit_canvas_write(canvas,
                      (AditLabel){map->legend, ADIT_FONT_LABEL, box.x + box.width,
                                  bar.y + bar.height / 2, 0.5, 1, box.height, TRUE},
                      canvas->ink);
    if (shows_empty(map, panel))
        draw_empty(map, box.x, box.y + box.height - LINE, canvas);
}

void adit_legend_draw(const AditMap *map, const AditPanel *panel, AditBox box, AditCanvas *canvas)
{
    if (map->palette == ADIT_PALETTE_CATEGORIES)
        draw_categories(map, panel, box, canvas);
    else
        draw_bar(map, panel, box, canvas);
}
