/* Fits a table to the width of a page, and breaks it across pages. */
#include "ui/dossier/pdf-table.h"

#include "engine/base/error.h"
#include "ui/dossier/bands.h"

#include <math.h>

enum {
    PADDING = 5,
    WRAPPED_TEXT = 120, /* the widths beyond which a cell or a name gives way */
    WRAPPED_NAME = 110,
    SHORT_NAME = 30, /* is never wrapped */
    MOST_CELL_LINES = 12,
    KEPT_LINES = 3,      /* at each side of a break */
    TALLEST_WHOLE = 220, /* a table up to this height is not broken */
    NOTE_HEIGHT = 16,    /* with the gap beside it */
};

#define TYPE_SIZE 8.5
#define LEAST_SCALE 0.82
#define LEADING 1.8

static const AditType note_type = {8, .is_soft = TRUE, .most_lines = 1};

/* A band, measured. */
typedef struct {
    AditBand band;
    double widths[ADIT_EXCERPT_COLUMNS];
    double *heights;
} Slab;

struct AditPdfTable {
    AditPages *pages;
    const AditSection *section;
    const AditExcerpt *cells;
    size_t lines;
    double scale;
    double least[ADIT_EXCERPT_COLUMNS]; /* widths, before scaling */
    double most[ADIT_EXCERPT_COLUMNS];
    GArray *slabs;
};

static gboolean is_header(const AditPdfTable *table, size_t line)
{
    return table->cells->has_header && line == 0;
}

static AditType choose_type(const AditPdfTable *table, size_t line, size_t column)
{
    return (AditType){TYPE_SIZE * table->scale, is_header(table, line),
                      !table->cells->has_header && column == 0, table->cells->is_numeric[column],
                      table->cells->has_header ? MOST_CELL_LINES : 0};
}

static void measure_column(AditPdfTable *table, size_t column)
{
    double least = 0;
    double most = 0;

    for (size_t line = 0; line < table->lines; line++) {
        const char *text = adit_excerpt_get(table->cells, line, column);
        const AditType type = choose_type(table, line, column);
        const double whole = adit_pages_measure_line(table->pages, text, type);

        most = fmax(most, fmin(whole, ADIT_PAGE_ROOM));
        least =
            fmax(least, is_header(table, line) && whole > SHORT_NAME
                            ? fmin(adit_pages_measure_word(table->pages, text, type), WRAPPED_NAME)
                            : fmin(whole, WRAPPED_TEXT));
    }
    /* With a point to spare, or rounding would wrap the longest text. */
    table->least[column] = least + 2 * PADDING + 1;
    table->most[column] = most + 2 * PADDING + 1;
}

/* Spare room goes in equal shares to the columns that can use it, so short text wraps last. */
static void share_room(const AditPdfTable *table, Slab *slab)
{
    const AditBand *band = &slab->band;
    double spare = ADIT_PAGE_ROOM;

    for (size_t i = 0; i < band->count; i++) {
        slab->widths[i] = table->least[band->columns[i]] * table->scale;
        spare -= slab->widths[i];
    }
    for (size_t sharers = band->count; sharers > 0; sharers--) {
        const double share = fmax(spare, 0) / (double)sharers;
        for (size_t i = 0; i < band->count; i++) {
            const double wish = table->most[band->columns[i]] * table->scale - slab->widths[i];
            const double given = fmin(fmin(wish, share), fmax(spare, 0));
            slab->widths[i] += given;
            spare -= given;
        }
    }
}

static double measure_cell(const AditPdfTable *table, const Slab *slab, size_t line, size_t place)
{
    const size_t column = slab->band.columns[place];

    return adit_pages_measure_height(table->pages, adit_excerpt_get(table->cells, line, column),
                                     choose_type(table, line, column),
                                     slab->widths[place] - 2 * PADDING * table->scale);
}

static void add_slab(AditPdfTable *table, const AditBand *band)
{
    Slab slab = {*band, .heights = g_new0(double, table->lines)};

    share_room(table, &slab);
    for (size_t line = 0; line < table->lines; line++) {
        for (size_t i = 0; i < band->count; i++)
            slab.heights[line] =
                fmax(slab.heights[line], measure_cell(table, &slab, line, i) + 2 * LEADING);
    }
    g_array_append_val(table->slabs, slab);
}

static void clear_slab(void *slab)
{
    g_free(((Slab *)slab)->heights);
}

AditPdfTable *adit_pdf_table_new(AditPages *pages, const AditSection *section)
{
    const AditExcerpt *cells = section->table;
    AditPdfTable *table = g_new(AditPdfTable, 1);

    *table = (AditPdfTable){pages, section,
                            cells, adit_excerpt_count_lines(cells),
                            1,     .slabs = g_array_new(FALSE, FALSE, sizeof(Slab))};
    g_array_set_clear_func(table->slabs, clear_slab);
    for (size_t i = 0; i < cells->columns; i++)
        measure_column(table, i);

    /* The fewest bands that small type allows, in the largest type that they allow. */
    g_autoptr(GArray) bands =
        adit_bands_new(cells->columns, table->least, ADIT_PAGE_ROOM / LEAST_SCALE);
    for (guint b = 0; b < bands->len; b++) {
        const AditBand *band = &g_array_index(bands, AditBand, b);
        double width = 0;
        for (size_t i = 0; i < band->count; i++)
            width += table->least[band->columns[i]];
        table->scale = fmin(table->scale, ADIT_PAGE_ROOM / width);
    }
    for (guint b = 0; b < bands->len; b++)
        add_slab(table, &g_array_index(bands, AditBand, b));
    return table;
}

void adit_pdf_table_free(AditPdfTable *table)
{
    g_array_unref(table->slabs);
    g_free(table);
}

/* Of some lines, with the note if they end the table. */
static double add_heights(const AditPdfTable *table, const Slab *slab, size_t first, size_t count)
{
    const Slab *last = &g_array_index(table->slabs, Slab, table->slabs->len - 1);
    double height =
        table->section->note && slab == last && first + count >= table->lines ? NOTE_HEIGHT : 0;

    for (size_t line = first; line < MIN(first + count, table->lines); line++)
        height += slab->heights[line];
    return height;
}

static double measure_opening(const AditPdfTable *table, const Slab *slab)
{
    const double whole = add_heights(table, slab, 0, table->lines);

    return whole <= TALLEST_WHOLE ? whole : add_heights(table, slab, 0, 1 + KEPT_LINES);
}

double adit_pdf_table_get_opening(const AditPdfTable *table)
{
    return measure_opening(table, &g_array_index(table->slabs, Slab, 0));
}

static void flow_line(const AditPdfTable *table, const Slab *slab, size_t line)
{
    AditPages *pages = table->pages;
    const double padding = PADDING * table->scale;
    const double bottom = pages->y + slab->heights[line];
    double x = 0;

    for (size_t i = 0; i < slab->band.count; i++) {
        const size_t column = slab->band.columns[i];
        const double y = is_header(table, line)
                             ? bottom - LEADING - measure_cell(table, slab, line, i)
                             : pages->y + LEADING;
        adit_pages_write(pages, adit_excerpt_get(table->cells, line, column),
                         choose_type(table, line, column),
                         (AditBox){x + padding, y, slab->widths[i] - 2 * padding});
        x += slab->widths[i];
    }
    adit_pages_fill(pages, (AditBox){0, bottom - 0.25, x, 0.5},
                    is_header(table, line) ? pages->canvas.ink : pages->canvas.rule);
    pages->y = bottom;
}

static void flow_caption(AditPages *pages, const char *text)
{
    const double top = pages->y;

    adit_pages_flow(pages, text, note_type);
    pages->y = top + NOTE_HEIGHT - PADDING;
}

static void flow_slab(const AditPdfTable *table, const Slab *slab)
{
    g_autofree char *continued = g_strdup_printf(_("%s, continued"), table->section->heading);

    for (size_t line = 0; line < table->lines; line++) {
        const size_t kept = line > KEPT_LINES && line + KEPT_LINES == table->lines ? KEPT_LINES : 1;
        if (adit_pages_reserve(table->pages, 0, add_heights(table, slab, line, kept))) {
            flow_caption(table->pages, continued);
            if (table->cells->has_header && line > 0)
                flow_line(table, slab, 0);
        }
        flow_line(table, slab, line);
    }
}

void adit_pdf_table_flow(const AditPdfTable *table)
{
    for (guint i = 0; i < table->slabs->len; i++) {
        const Slab *slab = &g_array_index(table->slabs, Slab, i);
        if (i > 0) {
            g_autofree char *caption = adit_band_describe(&slab->band);
            adit_pages_reserve(table->pages, 2 * PADDING,
                               NOTE_HEIGHT + measure_opening(table, slab));
            flow_caption(table->pages, caption);
        }
        flow_slab(table, slab);
    }
    if (table->section->note) {
        table->pages->y += PADDING;
        flow_caption(table->pages, table->section->note);
    }
}
