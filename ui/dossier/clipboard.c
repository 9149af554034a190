/* A table as the HTML that word processors and spreadsheets paste. */
#include "ui/dossier/dossier.h"

#include "engine/report/views.h"
#include "ui/dossier/markup.h"

#include <math.h>
#include <string.h>

/* The counterpart of ADIT_HTML_AS_TEXT, so that a spreadsheet in any language reads the number.
 * Its format spells out the decimals, since LibreOffice Writer would round it to two. */
static void append_number(GString *html, const char *text)
{
    const char *point = strchr(text, '.');
    const int length = point ? (int)strcspn(point, "e") : 0;

    g_string_append_printf(
        html, "<td align=\"right\" sdval=\"%s\" sdnum=\"1033;0;0%.*s%s\" x:num=\"%s\">%s</td>",
        text, length, ".000000000000000000000000", strchr(text, 'e') ? "E+00" : "", text, text);
}

/* Not every spreadsheet heeds the attributes. */
static void append_text(GString *html, const char *tag, const char *text)
{
    g_autofree char *defused = adit_tsv_defuse(text);

    adit_html_append_element(html, tag, ADIT_HTML_AS_TEXT, defused);
}

static void append_cell(GString *html, const AditColumn *column, size_t row)
{
    const char *text = adit_column_format(column, row, ADIT_DIGITS_EXACT, ADIT_TEXT);

    if (adit_column_is_missing(column, row))
        g_string_append(html, "<td></td>");
    else if (adit_column_get_type(column) == ADIT_COLUMN_NUMERIC &&
             isfinite(adit_column_get_number(column, row)))
        append_number(html, text);
    else
        append_text(html, "td", text);
}

char *adit_table_to_html(const AditTable *table, const uint32_t *order, size_t rows,
                         gboolean has_header)
{
    const size_t columns = adit_table_get_column_count(table);
    GString *html = g_string_new(
        "<html xmlns:x=\"urn:schemas-microsoft-com:office:excel\"><head>"
        "<meta http-equiv=\"Content-Type\" content=\"text/html; charset=utf-8\"/></head><body>\n"
        "<table>\n");

    if (has_header) {
        g_string_append(html, "<thead><tr>");
        for (size_t i = 0; i < columns; i++)
            append_text(html, "th", adit_column_get_name(adit_table_get_column(table, i)));
        g_string_append(html, "</tr></thead>\n");
    }
    for (size_t place = 0; place < rows; place++) {
        g_string_append(html, "<tr>");
        for (size_t i = 0; i < columns; i++)
            append_cell(html, adit_table_get_column(table, i), order ? order[place] : place);
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</table>\n</body></html>\n");
    return g_string_free(html, FALSE);
}
