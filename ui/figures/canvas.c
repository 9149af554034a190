/* What every kind of figure draws with. */
#include "ui/figures/canvas.h"

#include <math.h>

enum { MARGIN = 14, HEADING_HEIGHT = 50 };

void adit_canvas_init(AditCanvas *canvas, const AditSheet *sheet, cairo_t *cairo)
{
    PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
    cairo_font_options_t *options = cairo_font_options_create();

    /* Unhinted text has the same extents at every zoom and in every format. */
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, FALSE);

    *canvas = (AditCanvas){
        .cairo = cairo,
        .sheet = sheet,
        .layout = pango_layout_new(context),
        .ink = adit_colour(sheet->is_dark ? 0xf2f2f2 : 0x1d1d20),
        .soft_ink = adit_colour(sheet->is_dark ? 0xb4b4b8 : 0x5a5a60),
        .rule = adit_colour(sheet->is_dark ? 0x48484c : 0xdededf),
        .empty = adit_colour(sheet->is_dark ? 0x343437 : 0xf1f1f2),
    };
    g_object_unref(context);
    pango_layout_set_single_paragraph_mode(canvas->layout, TRUE);
    pango_layout_set_ellipsize(canvas->layout, PANGO_ELLIPSIZE_MIDDLE);
}

void adit_canvas_clear(AditCanvas *canvas)
{
    g_clear_object(&canvas->layout);
}

char *adit_dup_drawable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *drawable = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        const gboolean is_none =
            (letter & 0xfffe) == 0xfffe || (letter >= 0xfdd0 && letter <= 0xfdef);

        g_string_append_unichar(drawable, is_none ? 0xfffd : letter);
    }
    return g_string_free(drawable, FALSE);
}

static PangoRectangle set_text(AditCanvas *canvas, const char *text, AditFont font,
                               double most_width)
{
    static const char *const fonts[] = {
        [ADIT_FONT_TITLE] = "Cantarell, Sans Bold 17px",
        [ADIT_FONT_STRONG] = "Cantarell, Sans Bold 13px",
        [ADIT_FONT_LABEL] = "Cantarell, Sans 13px",
        [ADIT_FONT_SMALL] = "Cantarell, Sans 11.5px",
    };
    g_autoptr(PangoFontDescription) description = pango_font_description_from_string(fonts[font]);
    g_autofree char *drawable = adit_dup_drawable(text);
    PangoRectangle extents;

    pango_layout_set_font_description(canvas->layout, description);
    pango_layout_set_width(canvas->layout,
                           most_width > 0 ? pango_units_from_double(most_width) : -1);
    pango_layout_set_text(canvas->layout, drawable, -1);
    pango_layout_get_extents(canvas->layout, NULL, &extents);
    return extents;
}

double adit_canvas_measure(AditCanvas *canvas, const char *text, AditFont font)
{
    return pango_units_to_double(set_text(canvas, text, font, 0).width);
}

void adit_canvas_use(AditCanvas *canvas, AditColour colour)
{
    cairo_set_source_rgb(canvas->cairo, colour.red, colour.green, colour.blue);
}

void adit_canvas_write(AditCanvas *canvas, AditLabel label, AditColour colour)
{
    if (!label.text)
        return;

    PangoRectangle extents = set_text(canvas, label.text, label.font, label.most_width);
    cairo_save(canvas->cairo);
    cairo_translate(canvas->cairo, label.x, label.y);
    if (label.is_upright)
        cairo_rotate(canvas->cairo, -G_PI_2);
    cairo_move_to(canvas->cairo,
                  -pango_units_to_double(extents.x) -
                      label.across * pango_units_to_double(extents.width),
                  -label.down * pango_units_to_double(extents.height));
    adit_canvas_use(canvas, colour);
    pango_cairo_show_layout(canvas->cairo, canvas->layout);
    cairo_new_path(canvas->cairo);
    cairo_restore(canvas->cairo);
}

void adit_canvas_rule(AditCanvas *canvas, double x1, double y1, double x2, double y2,
                      AditColour colour)
{
    adit_canvas_use(canvas, colour);
    cairo_set_line_width(canvas->cairo, 1);
    cairo_move_to(canvas->cairo, x1, y1);
    cairo_line_to(canvas->cairo, x2, y2);
    cairo_stroke(canvas->cairo);
}

AditBox adit_canvas_get_body(const AditCanvas *canvas)
{
    return (AditBox){MARGIN, MARGIN + HEADING_HEIGHT, fmax(canvas->sheet->width - 2 * MARGIN, 1),
                     fmax(canvas->sheet->height - 2 * MARGIN - HEADING_HEIGHT, 1)};
}

void adit_canvas_write_heading(AditCanvas *canvas, const AditFigure *figure, AditBox content)
{
    AditBox body = adit_canvas_get_body(canvas);
    double width = fmax(
        adit_canvas_measure(canvas, figure->title, ADIT_FONT_TITLE),
        adit_canvas_measure(canvas, figure->subtitle ? figure->subtitle : "", ADIT_FONT_LABEL));
    double x = fmax(body.x, fmin(content.x, body.x + body.width - width));
    double y = content.y - HEADING_HEIGHT;

    adit_canvas_write(canvas, (AditLabel){figure->title, ADIT_FONT_TITLE, x, y, 0, 0, body.width},
                      canvas->ink);
    adit_canvas_write(canvas,
                      (AditLabel){figure->subtitle, ADIT_FONT_LABEL, x, y + 23, 0, 0, body.width},
                      canvas->soft_ink);
}

static void add_tick(AditTicks *ticks, double value, int digits)
{
    ticks->values[ticks->count] = value;
    adit_format_number(value, digits, &ticks->labels[ticks->count++]);
}

AditTicks adit_ticks_find(double low, double high, double wanted, double least_step)
{
    const double largest = fmax(fabs(low), fabs(high));
    AditTicks ticks = {0};

    if (!(high - low > 1e-14 * largest)) {
        add_tick(&ticks, low, ADIT_DIGITS_SHOWN);
        return ticks;
    }

    double rough = fmax((high - low) / CLAMP(wanted, 2, ADIT_MOST_TICKS / 2.0), least_step);
    double power = pow(10, floor(log10(rough)));
    double step = power * (rough < 1.5 * power   ? 1
                           : rough < 3.2 * power ? 2
                           : rough < 7 * power   ? 5
                                                 : 10);
    int digits = (int)CLAMP(ceil(log10(largest / power)) + 1, 3, 15);
    double first = ceil(low / step - 1e-9);

    while (ticks.count < ADIT_MOST_TICKS && first + (double)ticks.count <= high / step + 1e-9)
        add_tick(&ticks, (first + (double)ticks.count) * step, digits);
    return ticks;
}

AditTicks adit_ticks_find_logarithmic(double high)
{
    AditTicks ticks = {0};

    for (guint64 power = 1; (double)power <= high && ticks.count + 1 < ADIT_MOST_TICKS;
         power *= 10) {
        add_tick(&ticks, (double)power, ADIT_DIGITS_SHOWN);
        if (3 * (double)power <= high)
            add_tick(&ticks, 3 * (double)power, ADIT_DIGITS_SHOWN);
    }
    return ticks;
}

double adit_ticks_measure(const AditTicks *ticks, AditCanvas *canvas)
{
    double width = 0;

    for (size_t i = 0; i < ticks->count; i++)
        width = fmax(width, adit_canvas_measure(canvas, ticks->labels[i].text, ADIT_FONT_SMALL));
    return width;
}
