/* Text that flows down A4 pages. */
#include "ui/dossier/pages.h"

#include "engine/base/error.h"

enum { FOOT_Y = ADIT_PAGE_BOTTOM + 20, NUMBER_WIDTH = 100 };

void adit_pages_init(AditPages *pages, cairo_t *cairo, const char *title, int total)
{
    static const AditSheet paper = {ADIT_PAGE_WIDTH, ADIT_PAGE_HEIGHT};
    g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

    *pages = (AditPages){.title = title, .page = 1, .total = total, .y = ADIT_PAGE_TOP};
    adit_canvas_init(&pages->canvas, &paper, cairo);

    /* Digits line up, and a name that is broken gains no hyphen. */
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
    pango_layout_set_attributes(pages->canvas.layout, attributes);
    pango_layout_set_auto_dir(pages->canvas.layout, FALSE);
}

void adit_pages_clear(AditPages *pages)
{
    adit_canvas_clear(&pages->canvas);
}

void adit_pages_turn(AditPages *pages)
{
    const double left = ADIT_PAGE_ROOM - NUMBER_WIDTH;
    g_autofree char *number = g_strdup_printf(_("Page %d of %d"), pages->page, pages->total);

    adit_pages_write(pages, pages->title, (AditType){8, .is_soft = TRUE, .most_lines = 1},
                     (AditBox){0, FOOT_Y, left});
    adit_pages_write(pages, number, (AditType){8, .is_soft = TRUE, .is_on_right = TRUE},
                     (AditBox){left, FOOT_Y, NUMBER_WIDTH});
    if (pages->canvas.cairo)
        cairo_show_page(pages->canvas.cairo);
    pages->page++;
    pages->y = ADIT_PAGE_TOP;
}

gboolean adit_pages_reserve(AditPages *pages, double gap, double height)
{
    if (pages->y == ADIT_PAGE_TOP)
        return FALSE;
    pages->y += gap;
    if (pages->y + height <= ADIT_PAGE_BOTTOM)
        return FALSE;
    adit_pages_turn(pages);
    return TRUE;
}

/* A width of 0 is no limit. Only text that may break within words is shortened. */
static AditBox set_text(AditPages *pages, const char *text, AditType type, double width,
                        PangoWrapMode wrap)
{
    const int half_page = (ADIT_PAGE_BOTTOM - ADIT_PAGE_TOP) / 2 * PANGO_SCALE;
    PangoLayout *layout = pages->canvas.layout;
    g_autoptr(PangoFontDescription) font = pango_font_description_from_string("Cantarell, Sans");
    PangoRectangle extents;

    pango_font_description_set_absolute_size(font, type.size * PANGO_SCALE);
    pango_font_description_set_weight(font, type.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_alignment(layout, type.is_on_right ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
    pango_layout_set_wrap(layout, wrap);
    pango_layout_set_ellipsize(layout, wrap == PANGO_WRAP_WORD ? PANGO_ELLIPSIZE_NONE
                                                               : PANGO_ELLIPSIZE_END);
    pango_layout_set_width(layout, width > 0 ? pango_units_from_double(width) : -1);
    pango_layout_set_height(layout, wrap == PANGO_WRAP_WORD ? -1
                                    : type.most_lines > 0   ? -type.most_lines
                                                            : half_page);
    pango_layout_set_text(layout, text, -1);
    pango_layout_get_extents(layout, NULL, &extents);
    return (AditBox){0, 0, pango_units_to_double(extents.width),
                     pango_units_to_double(extents.height)};
}

double adit_pages_measure_line(AditPages *pages, const char *text, AditType type)
{
    return set_text(pages, text, type, 0, PANGO_WRAP_WORD).width;
}

double adit_pages_measure_word(AditPages *pages, const char *text, AditType type)
{
    return set_text(pages, text, type, 1, PANGO_WRAP_WORD).width;
}

double adit_pages_measure_height(AditPages *pages, const char *text, AditType type, double width)
{
    return set_text(pages, text, type, width, PANGO_WRAP_WORD_CHAR).height;
}

void adit_pages_write(AditPages *pages, const char *text, AditType type, AditBox box)
{
    AditCanvas *canvas = &pages->canvas;

    if (!canvas->cairo)
        return;
    set_text(pages, text, type, box.width, PANGO_WRAP_WORD_CHAR);
    adit_canvas_use(canvas, type.is_soft ? canvas->soft_ink : canvas->ink);
    cairo_move_to(canvas->cairo, ADIT_PAGE_LEFT + box.x, box.y);
    pango_cairo_show_layout(canvas->cairo, canvas->layout);
    cairo_new_path(canvas->cairo);
}

void adit_pages_flow(AditPages *pages, const char *text, AditType type)
{
    adit_pages_write(pages, text, type, (AditBox){0, pages->y, ADIT_PAGE_ROOM});
    pages->y += adit_pages_measure_height(pages, text, type, ADIT_PAGE_ROOM);
}

void adit_pages_fill(AditPages *pages, AditBox box, AditColour colour)
{
    if (!pages->canvas.cairo)
        return;
    adit_canvas_use(&pages->canvas, colour);
    cairo_rectangle(pages->canvas.cairo, ADIT_PAGE_LEFT + box.x, box.y, box.width, box.height);
    cairo_fill(pages->canvas.cairo);
}
