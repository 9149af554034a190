/* A report of runs as PDF. It is laid out twice: the first time finds the page of each heading. */
#include "ui/dossier/formats.h"

#include "engine/base/error.h"
#include "ui/dossier/pdf-table.h"

#include <cairo-pdf.h>

enum {
    SECTION_GAP = 18,
    TEXT_GAP = 5,
    INDENT = 10,
    ENTRY_HEIGHT = 13,
    NUMBER_WIDTH = 24,
    SHEET_WIDTH = 760,
    SHEET_HEIGHT = 540, /* two to a page */
    TALL_SHEET_HEIGHT = 760,
    SHEET_MARGIN = 14,
    MOST_PANELS_ON_SHEET = 6,
};

static const AditType title_type = {22, TRUE};
static const AditType part_type = {16, TRUE};
static const AditType section_type = {11, TRUE};
static const AditType byline_type = {10, .is_soft = TRUE};
static const AditType text_type = {9.5};

typedef struct {
    const AditContent *content;
    AditPages *pages;
    int *page_of; /* each heading */
    int bookmark; /* of the part under way */
} Writer;

/* Notes that a heading is here, for the contents and for a viewer's outline. */
static int mark(const Writer *writer, guint number, const char *heading, int parent)
{
    cairo_t *cairo = writer->pages->canvas.cairo;

    writer->page_of[number] = writer->pages->page;
    if (!cairo)
        return 0;

    g_autofree char *link = g_strdup_printf("dest='s%u'", number);
    g_autofree char *place =
        g_strdup_printf("name='s%u' x=0 y=%d", number, (int)writer->pages->y - SECTION_GAP);
    cairo_tag_begin(cairo, CAIRO_TAG_DEST, place);
    cairo_tag_end(cairo, CAIRO_TAG_DEST);
    return cairo_pdf_surface_add_outline(cairo_get_target(cairo), parent, heading, link, 0);
}

static void write_entry(const Writer *writer, guint number, const char *heading, AditType type,
                        AditBox box)
{
    cairo_t *cairo = writer->pages->canvas.cairo;
    const double width = box.width - NUMBER_WIDTH;

    if (!cairo)
        return;

    g_autofree char *page = g_strdup_printf("%d", writer->page_of[number]);
    g_autofree char *link =
        g_strdup_printf("dest='s%u' rect=[%d %d %d %d]", number, ADIT_PAGE_LEFT + (int)box.x,
                        (int)box.y, (int)box.width, ENTRY_HEIGHT);
    cairo_tag_begin(cairo, CAIRO_TAG_LINK, link);
    type.most_lines = 1;
    adit_pages_write(writer->pages, heading, type, (AditBox){box.x, box.y, width});
    type.is_on_right = TRUE;
    adit_pages_write(writer->pages, page, type, (AditBox){box.x + width, box.y, NUMBER_WIDTH});
    cairo_tag_end(cairo, CAIRO_TAG_LINK);
}

/* Its sections stand in two columns. */
static void flow_entries(const Writer *writer, const AditPart *part)
{
    AditPages *pages = writer->pages;
    const guint lines = (part->sections->len + 1) / 2;
    const double width = (ADIT_PAGE_ROOM - 4 * INDENT) / 2.0;

    adit_pages_reserve(pages, INDENT, (lines + 1) * ENTRY_HEIGHT + TEXT_GAP);
    write_entry(writer, part->number, part->heading, (AditType){10, TRUE},
                (AditBox){0, pages->y, ADIT_PAGE_ROOM});
    pages->y += ENTRY_HEIGHT + 2;
    for (guint line = 0; line < lines; line++) {
        adit_pages_reserve(pages, 0, ENTRY_HEIGHT);
        for (guint i = line; i < part->sections->len; i += lines) {
            const AditSection *section = part->sections->pdata[i];
            write_entry(writer, section->number, section->heading, (AditType){8.5},
                        (AditBox){i == line ? INDENT : ADIT_PAGE_ROOM - width, pages->y, width});
        }
        pages->y += ENTRY_HEIGHT;
    }
}

static void flow_front(const Writer *writer)
{
    adit_pages_flow(writer->pages, writer->content->title, title_type);
    adit_pages_flow(writer->pages, writer->content->byline, byline_type);
    writer->pages->y += SECTION_GAP;
    adit_pages_flow(writer->pages, _("Contents"), section_type);
    for (guint i = 0; i < writer->content->parts->len; i++)
        flow_entries(writer, writer->content->parts->pdata[i]);
}

/* Keeps it on a page with the first `opening` points of what follows. */
static void flow_heading(const Writer *writer, const AditSection *section, double opening)
{
    AditPages *pages = writer->pages;
    const double height =
        adit_pages_measure_height(pages, section->heading, section_type, ADIT_PAGE_ROOM);

    adit_pages_reserve(pages, SECTION_GAP, height + TEXT_GAP + opening + 1);
    mark(writer, section->number, section->heading, writer->bookmark);
    adit_pages_flow(pages, section->heading, section_type);
}

static void flow_prose(const Writer *writer, const AditSection *section)
{
    AditPages *pages = writer->pages;
    const double indent = section->warns ? INDENT : 0;

    for (guint i = 0; i < section->paragraphs->len; i++) {
        const char *text = section->paragraphs->pdata[i];
        const double height =
            adit_pages_measure_height(pages, text, text_type, ADIT_PAGE_ROOM - indent);

        if (i == 0)
            flow_heading(writer, section, height);
        adit_pages_reserve(pages, TEXT_GAP, height);
        if (section->warns)
            adit_pages_fill(pages, (AditBox){0, pages->y, 2, height}, adit_colour(0xe5a50a));
        adit_pages_write(pages, text, text_type,
                         (AditBox){indent, pages->y, ADIT_PAGE_ROOM - indent});
        pages->y += height;
    }
}

static void flow_table(const Writer *writer, const AditSection *section)
{
    g_autoptr(AditPdfTable) table = adit_pdf_table_new(writer->pages, section);

    flow_heading(writer, section, adit_pdf_table_get_opening(table));
    writer->pages->y += TEXT_GAP;
    adit_pdf_table_flow(table);
}

static gboolean is_crowded(const AditFigure *figure)
{
    return figure->kind == ADIT_FIGURE_MAP && figure->map.panels->len > MOST_PANELS_ON_SHEET;
}

/* The sheet's own margins hang outside the page's. */
static void flow_figure(const Writer *writer, const AditSection *section)
{
    AditPages *pages = writer->pages;
    cairo_t *cairo = pages->canvas.cairo;
    const AditSheet sheet = {SHEET_WIDTH,
                             is_crowded(section->figure) ? TALL_SHEET_HEIGHT : SHEET_HEIGHT};
    const double scale = ADIT_PAGE_ROOM / (sheet.width - 2 * SHEET_MARGIN);
    const double height = (sheet.height - 2 * SHEET_MARGIN) * scale;

    adit_pages_reserve(pages, SECTION_GAP, height);
    mark(writer, section->number, section->heading, writer->bookmark);
    if (cairo) {
        cairo_save(cairo);
        cairo_translate(cairo, ADIT_PAGE_LEFT, pages->y);
        cairo_scale(cairo, scale, scale);
        cairo_translate(cairo, -SHEET_MARGIN, -SHEET_MARGIN);
        cairo_rectangle(cairo, 0, 0, sheet.width, sheet.height);
        cairo_clip(cairo);
        adit_figure_draw(section->figure, &sheet, cairo);
        cairo_restore(cairo);
    }
    pages->y += height;
}

/* Only the first shares a page, with the contents, and only if half of that is left. */
static void flow_part_heading(Writer *writer, const AditPart *part)
{
    AditPages *pages = writer->pages;

    adit_pages_reserve(pages, 2 * SECTION_GAP, ADIT_PAGE_HEIGHT / (part->number == 0 ? 2 : 1));
    writer->bookmark = mark(writer, part->number, part->heading, CAIRO_PDF_OUTLINE_ROOT);
    adit_pages_flow(pages, part->heading, part_type);
    adit_pages_flow(pages, part->byline, byline_type);
    pages->y += TEXT_GAP;
    adit_pages_fill(pages, (AditBox){0, pages->y, ADIT_PAGE_ROOM, 1}, pages->canvas.ink);
}

static gboolean flow_content(Writer *writer, AditMonitor *monitor, GError **error)
{
    const AditContent *content = writer->content;

    flow_front(writer);
    for (guint p = 0; p < content->parts->len; p++) {
        const AditPart *part = content->parts->pdata[p];
        flow_part_heading(writer, part);
        for (guint i = 0; i < part->sections->len; i++) {
            const AditSection *section = part->sections->pdata[i];
            if (!adit_content_reach(content, section, monitor, error))
                return FALSE;
            if (section->figure)
                flow_figure(writer, section);
            else if (section->table)
                flow_table(writer, section);
            else
                flow_prose(writer, section);
        }
    }
    adit_pages_turn(writer->pages);
    return TRUE;
}

static cairo_status_t append_bytes(void *string, const unsigned char *bytes, unsigned int length)
{
    g_string_append_len(string, (const char *)bytes, length);
    return CAIRO_STATUS_SUCCESS;
}

GBytes *adit_content_to_pdf(const AditContent *content, AditMonitor *monitor, GError **error)
{
    g_autofree int *page_of = g_new0(int, content->headings);
    g_auto(AditPages) draft = {0};
    g_auto(AditPages) pages = {0};

    adit_monitor_begin(monitor, N_("Laying out the pages"), 1);
    adit_pages_init(&draft, NULL, content->title, 0);
    if (!flow_content(&(Writer){content, &draft, page_of}, monitor, error))
        return NULL;

    g_autoptr(GString) bytes = g_string_new(NULL);
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(append_bytes, bytes, ADIT_PAGE_WIDTH, ADIT_PAGE_HEIGHT);
    cairo_t *cairo = cairo_create(surface);

    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, content->title);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, "Adit " ADIT_VERSION);
    adit_monitor_begin(monitor, N_("Writing the report"), 1);
    adit_pages_init(&pages, cairo, content->title, draft.page - 1);

    const gboolean is_whole = flow_content(&(Writer){content, &pages, page_of}, monitor, error);
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);

    if (is_whole && status)
        adit_fail(error, ADIT_ERROR_OUTPUT, _("The report cannot be drawn: %s."),
                  cairo_status_to_string(status));
    return is_whole && !status ? g_string_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}
