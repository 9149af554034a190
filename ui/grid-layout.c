/* Where a grid's cells lie, and drawing those that are in sight. */
#include "ui/grid-layout.h"
#include "ui/figures/palette.h"

#include <math.h>

enum {
    PADDING = 8,
    SAMPLED_CELLS = 20000, /* in all, to choose the columns' widths */
    MOST_SAMPLED_ROWS = 200,
    NARROWEST = 7, /* in digits: any number fits with one significant digit */
    WIDEST = 40,
    WIDEST_PINNED = 280, /* in pixels */
    MOST_MEASURED_COLUMNS = 200,
    LONGEST_SHOWN = 200, /* characters of a cell that are laid out at all */
};

/* The longest of some cells that are spread over the column. */
static const char *find_longest(const AditColumn *column, int digits, size_t samples,
                                AditText *buffer)
{
    const size_t rows = adit_column_get_rows(column);
    size_t longest = 0;
    glong most = 0;

    for (size_t i = 0; i < MIN(samples, rows); i++) {
        size_t row = (size_t)((guint64)i * rows / MIN(samples, rows));
        glong length = g_utf8_strlen(adit_column_format(column, row, digits, buffer), -1);
        longest = length > most ? row : longest;
        most = MAX(most, length);
    }

    /* A rare category may be in no sampled row. */
    const GPtrArray *levels = adit_column_get_levels(column);
    const char *text = adit_column_format(column, longest, digits, buffer);
    for (guint key = 0; levels && key < MIN(levels->len, MOST_SAMPLED_ROWS); key++)
        text = strlen(levels->pdata[key]) > strlen(text) ? levels->pdata[key] : text;
    return text;
}

/* In digits. Laying out the text of thousands of columns would take too long. */
static double measure(const AditGridLayout *layout, const char *text, int digit_width)
{
    const glong length = g_utf8_strlen(text, -1);
    int width = 0;

    if (adit_table_get_column_count(layout->table) > MOST_MEASURED_COLUMNS ||
        length > LONGEST_SHOWN)
        return (double)length;
    pango_layout_set_text(layout->text, text, -1);
    pango_layout_get_pixel_size(layout->text, &width, NULL);
    return (double)width / digit_width;
}

/* A heading is bold, and may get a mark for sorting. Other cells may be a little wider. */
static double choose_width(const AditGridLayout *layout, const AditColumn *column, int digit_width)
{
    const size_t samples =
        CLAMP(SAMPLED_CELLS / adit_table_get_column_count(layout->table), 1, MOST_SAMPLED_ROWS);
    const double heading = 1.08 * measure(layout, adit_column_get_name(column), digit_width) + 1;
    const double cell =
        measure(layout, find_longest(column, layout->style.digits, samples, ADIT_TEXT),
                digit_width) *
            (adit_column_get_levels(column) ? 1.1 : 1) +
        0.5;

    return 2 * PADDING + ceil(digit_width * CLAMP(MAX(heading, cell), NARROWEST, WIDEST));
}

AditGridLayout *adit_grid_layout_new(const AditTable *table, AditGridStyle style, GtkWidget *widget)
{
    const size_t columns = adit_table_get_column_count(table);
    AditGridLayout *layout = g_new0(AditGridLayout, 1);
    int digit_width = 0;
    int line_height = 0;

    layout->table = adit_table_ref(table);
    layout->style = style;
    if (style.numbers)
        g_bytes_ref(style.numbers);
    layout->text = gtk_widget_create_pango_layout(widget, "0");
    pango_layout_get_pixel_size(layout->text, &digit_width, &line_height);
    pango_layout_set_single_paragraph_mode(layout->text, TRUE);
    pango_layout_set_ellipsize(layout->text, PANGO_ELLIPSIZE_END);
    pango_layout_set_auto_dir(layout->text, FALSE);

    layout->row_height = line_height + 6;
    layout->gutter =
        (double)strlen(adit_format_count(
            adit_grid_layout_number_row(layout, MAX(adit_table_get_rows(table), 1) - 1),
            ADIT_TEXT)) *
            digit_width +
        2 * PADDING;
    layout->edges = g_new0(double, columns + 1);
    for (size_t i = 0; i < columns; i++)
        layout->edges[i + 1] =
            layout->edges[i] + choose_width(layout, adit_table_get_column(table, i), digit_width);
    if (style.is_report && columns > 1 && adit_column_get_levels(adit_table_get_column(table, 0)) &&
        layout->edges[1] <= WIDEST_PINNED)
        layout->pinned = layout->edges[1];
    return layout;
}

void adit_grid_layout_free(AditGridLayout *layout)
{
    adit_table_unref(layout->table);
    g_object_unref(layout->text);
    g_clear_pointer(&layout->order, g_bytes_unref);
    g_clear_pointer(&layout->style.numbers, g_bytes_unref);
    g_clear_pointer(&layout->lit, adit_row_set_unref);
    g_clear_pointer(&layout->lit_numbers, adit_column_unref);
    g_free(layout->edges);
    g_free(layout);
}

size_t adit_grid_layout_get_row(const AditGridLayout *layout, size_t place)
{
    return layout->order ? ((const uint32_t *)g_bytes_get_data(layout->order, NULL))[place] : place;
}

size_t adit_grid_layout_number_row(const AditGridLayout *layout, size_t place)
{
    const size_t row = adit_grid_layout_get_row(layout, place);

    return (layout->style.numbers
                ? ((const uint32_t *)g_bytes_get_data(layout->style.numbers, NULL))[row]
                : row) +
           1;
}

gboolean adit_grid_layout_is_lit(const AditGridLayout *layout, size_t place)
{
    const double number =
        layout->lit_numbers
            ? adit_column_get_number(layout->lit_numbers, adit_grid_layout_get_row(layout, place))
            : (double)adit_grid_layout_number_row(layout, place);

    return number >= 1 && number <= G_MAXUINT32 && adit_row_set_has(layout->lit, (size_t)number);
}

size_t adit_grid_layout_find_column(const AditGridLayout *layout, double x)
{
    size_t low = 0;

    for (size_t high = adit_table_get_column_count(layout->table) - 1; low < high;) {
        size_t middle = (low + high + 1) / 2;
        if (layout->edges[middle] <= x)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static GdkRGBA fade(GdkRGBA colour, float alpha)
{
    colour.alpha *= alpha;
    return colour;
}

static graphene_rect_t make_rect(double x, double y, double width, double height)
{
    return GRAPHENE_RECT_INIT((float)x, (float)y, (float)width, (float)height);
}

static void fill(GtkSnapshot *snapshot, graphene_rect_t rect, GdkRGBA colour)
{
    gtk_snapshot_append_color(snapshot, &colour, &rect);
}

static void set_text(const AditGridLayout *layout, const char *text, graphene_rect_t cell)
{
    const char *end = text;

    for (int i = 0; *end && i < LONGEST_SHOWN; i++)
        end = g_utf8_next_char(end);
    pango_layout_set_width(layout->text, (int)(cell.size.width - 2 * PADDING) * PANGO_SCALE);
    pango_layout_set_text(layout->text, text, (int)(end - text));
}

static void write_text(const AditGridLayout *layout, graphene_rect_t cell, gboolean on_right,
                       GdkRGBA colour, GtkSnapshot *snapshot)
{
    pango_layout_set_alignment(layout->text, on_right ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot,
                           &GRAPHENE_POINT_INIT(cell.origin.x + PADDING, cell.origin.y + 3));
    gtk_snapshot_append_layout(snapshot, layout->text, &colour);
    gtk_snapshot_restore(snapshot);
}

/* A number too long for its cell loses digits, never its end. */
static void draw_cell(const AditGridLayout *layout, const AditColumn *column, size_t row,
                      graphene_rect_t cell, GdkRGBA ink, GtkSnapshot *snapshot)
{
    const gboolean is_numeric = adit_column_get_type(column) == ADIT_COLUMN_NUMERIC;

    if (layout->style.is_report && adit_column_is_missing(column, row))
        return;
    set_text(layout, adit_column_format(column, row, layout->style.digits, ADIT_TEXT), cell);
    for (int digits = layout->style.digits - 1;
         is_numeric && digits > 0 && pango_layout_is_ellipsized(layout->text); digits--)
        set_text(layout,
                 adit_localize_number((char *)adit_format_rounded(
                     adit_column_get_number(column, row), digits, ADIT_TEXT)),
                 cell);
    write_text(layout, cell, is_numeric, fade(ink, adit_column_is_missing(column, row) ? 0.4f : 1),
               snapshot);
}

static double get_row_top(const AditGridLayout *layout, const AditGridView *view, size_t row)
{
    return round((double)(row + 1) * layout->row_height - view->top);
}

static graphene_rect_t get_cell(const AditGridLayout *layout, const AditGridView *view,
                                size_t column, double top)
{
    return make_rect(round(layout->gutter + layout->edges[column] - view->left), top,
                     layout->edges[column + 1] - layout->edges[column], layout->row_height);
}

static void draw_header(const AditGridLayout *layout, const AditGridView *view, size_t first,
                        size_t last, GtkSnapshot *snapshot)
{
    PangoAttrList *bold = pango_attr_list_new();

    pango_attr_list_insert(bold, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_attributes(layout->text, bold);
    for (size_t i = first; i <= last; i++) {
        const AditColumn *column = adit_table_get_column(layout->table, i);
        graphene_rect_t cell = get_cell(layout, view, i, 0);
        const gboolean is_sorted = layout->order && layout->sorted_column == i;
        g_autofree char *heading = g_strconcat(!is_sorted           ? ""
                                               : layout->is_falling ? "▾"
                                                                    : "▴",
                                               adit_column_get_name(column), NULL);
        set_text(layout, heading, cell);
        write_text(layout, cell, adit_column_get_type(column) == ADIT_COLUMN_NUMERIC,
                   is_sorted ? view->accent : view->ink, snapshot);
        fill(snapshot, make_rect(cell.origin.x + cell.size.width - 1, 0, 1, view->height),
             fade(view->ink, 0.08f));
    }
    pango_layout_set_attributes(layout->text, NULL);
    pango_attr_list_unref(bold);
}

static void clip(GtkSnapshot *snapshot, const AditGridView *view, double left, double top)
{
    graphene_rect_t rect = make_rect(left, top, view->width - left, view->height - top);

    gtk_snapshot_push_clip(snapshot, &rect);
}

/* Draws the columns that lie between `left` and the right of the view. */
static void draw_columns(const AditGridLayout *layout, const AditGridView *view, double left,
                         size_t top_row, size_t end_row, GtkSnapshot *snapshot)
{
    const size_t first = adit_grid_layout_find_column(layout, view->left + left - layout->gutter);
    const size_t last =
        adit_grid_layout_find_column(layout, view->left + view->width - layout->gutter);

    clip(snapshot, view, left, 0);
    draw_header(layout, view, first, last, snapshot);
    gtk_snapshot_pop(snapshot);

    clip(snapshot, view, left, layout->row_height);
    for (size_t row = top_row; row < end_row; row++) {
        for (size_t i = first; i <= last; i++) {
            graphene_rect_t cell = get_cell(layout, view, i, get_row_top(layout, view, row));
            if (row == view->row && i == view->column)
                fill(snapshot, cell, fade(view->accent, view->has_focus ? 0.3f : 0.12f));
            else if (row >= view->range.top && row <= view->range.bottom && i >= view->range.left &&
                     i <= view->range.right)
                fill(snapshot, cell, fade(view->accent, view->has_focus ? 0.16f : 0.08f));
            draw_cell(layout, adit_table_get_column(layout->table, i),
                      adit_grid_layout_get_row(layout, row), cell, view->ink, snapshot);
        }
    }
    gtk_snapshot_pop(snapshot);
}

/* A bar in the margin shows it to those who do not see the tint. */
static void light_row(const AditGridView *view, graphene_rect_t margin, GtkSnapshot *snapshot)
{
    const AditColour shade = adit_colour(ADIT_SELECTED_COLOUR);
    const GdkRGBA colour = {(float)shade.red, (float)shade.green, (float)shade.blue, 1};

    fill(snapshot, make_rect(0, margin.origin.y, view->width, margin.size.height),
         fade(colour, 0.16f));
    fill(snapshot, make_rect(0, margin.origin.y, 4, margin.size.height), colour);
}

void adit_grid_layout_draw(const AditGridLayout *layout, const AditGridView *view,
                           GtkSnapshot *snapshot)
{
    const double height = layout->row_height;
    const size_t top_row = (size_t)(view->top / height);
    const size_t end_row =
        MIN((size_t)((view->top + view->height) / height) + 1, adit_table_get_rows(layout->table));

    fill(snapshot, make_rect(0, 0, view->width, height), fade(view->ink, 0.06f));
    fill(snapshot, make_rect(0, height, layout->gutter, view->height), fade(view->ink, 0.06f));

    clip(snapshot, view, 0, height);
    for (size_t row = top_row; row < end_row; row++) {
        graphene_rect_t cell = make_rect(0, get_row_top(layout, view, row), layout->gutter, height);
        if (adit_grid_layout_is_lit(layout, row))
            light_row(view, cell, snapshot);
        else if (row % 2)
            fill(snapshot, make_rect(0, cell.origin.y, view->width, height),
                 fade(view->ink, 0.03f));
        set_text(layout, adit_format_count(adit_grid_layout_number_row(layout, row), ADIT_TEXT),
                 cell);
        write_text(layout, cell, TRUE, fade(view->ink, 0.6f), snapshot);
    }
    gtk_snapshot_pop(snapshot);

    draw_columns(layout, view, layout->gutter + layout->pinned, top_row, end_row, snapshot);
    if (layout->pinned > 0) {
        AditGridView labels = *view;
        labels.left = 0;
        labels.width = layout->gutter + layout->pinned;
        draw_columns(layout, &labels, layout->gutter, top_row, end_row, snapshot);
    }
}
