/* A report of runs as one HTML file that needs no other. */
#include "ui/dossier/formats.h"

#include "engine/base/error.h"
#include "ui/dossier/markup.h"
#include "ui/figures/export.h"

enum { WRAPPED_TEXT = 32 }; /* characters */

/* Twice the size that it is shown at, for sharp screens and for paper. */
static const AditExport picture = {ADIT_FORMAT_PNG, 1520, 1200};

static const char head[] =
    "<meta charset=\"utf-8\"/>\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
    "<meta http-equiv=\"Content-Security-Policy\""
    " content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\"/>\n"
    "<style>\n"
    "body{font:15px/1.45 Cantarell,system-ui,sans-serif;color:#1d1d20;background:#fff;"
    "max-width:72em;margin:2em auto;padding:0 1.5em;overflow-wrap:break-word}\n"
    "h1,h2,h3{line-height:1.2;break-after:avoid}\n"
    "h1{font-size:2.1em;margin:0}\n"
    "h2{font-size:1.55em;margin:2em 0 0;padding-top:.7em;border-top:2px solid}\n"
    "h3{font-size:1.1em;margin:1.9em 0 .5em}\n"
    "a{color:#1c62b8;text-decoration:none}a:hover{text-decoration:underline}\n"
    "nav p{font-weight:bold;margin:.9em 0 .2em;break-after:avoid}\n"
    "nav ul{columns:17em;list-style:none;margin:0;padding-left:1.2em;font-size:.93em}\n"
    ".byline,.note,.pairs td:first-child{color:#5a5a60}.byline{margin:.3em 0}\n"
    ".note{font-size:.87em;margin:.5em 0;break-before:avoid}\n"
    ".warning{border-left:3px solid #e5a50a;padding-left:.8em}\n"
    ".table{overflow-x:auto}\n"
    "table{border-collapse:collapse;font-size:.9em;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.2em .65em;text-align:left;vertical-align:top;border-bottom:1px solid #dededf}\n"
    "th{vertical-align:bottom;border-color:#1d1d20}\n"
    "tr{break-inside:avoid}th,td{white-space:nowrap}"
    ".number{text-align:right}\n"
    ".long{white-space:normal;overflow-wrap:anywhere;min-width:14em}\n"
    "figure{margin:1.9em 0 0;break-inside:avoid}img{display:block;width:760px;max-width:100%}\n"
    "@page{margin:16mm}\n"
    "@media print{body{font-size:9pt;max-width:none;margin:0;padding:0}a{color:inherit}"
    "section+section{break-before:page}section+section h2{margin:0}"
    ".table{overflow:visible}img{width:150mm}}\n"
    "</style>\n";

static void append_link(GString *html, const char *tag, guint number, const char *text)
{
    g_string_append_printf(html, "<%s><a href=\"#s%u\">", tag, number);
    adit_html_append_text(html, text);
    g_string_append_printf(html, "</a></%s>\n", tag);
}

static void append_heading(GString *html, const char *tag, guint number, const char *text)
{
    g_autofree char *id = g_strdup_printf(" id=\"s%u\"", number);

    adit_html_append_element(html, tag, id, text);
}

static void append_contents(GString *html, const AditContent *content)
{
    g_string_append(html, "\n<nav>");
    adit_html_append_element(html, "h3", "", _("Contents"));
    for (guint p = 0; p < content->parts->len; p++) {
        const AditPart *part = content->parts->pdata[p];
        append_link(html, "p", part->number, part->heading);
        g_string_append(html, "<ul>");
        for (guint i = 0; i < part->sections->len; i++) {
            const AditSection *section = part->sections->pdata[i];
            append_link(html, "li", section->number, section->heading);
        }
        g_string_append(html, "</ul>");
    }
    g_string_append(html, "</nav>\n");
}

static void append_line(GString *html, const AditExcerpt *table, size_t line)
{
    const gboolean is_header = table->has_header && line == 0;

    g_string_append(html, is_header ? "<thead><tr>" : "<tr>");
    for (size_t i = 0; i < table->columns; i++) {
        const char *text = adit_excerpt_get(table, line, i);
        g_autofree char *attributes =
            g_strdup_printf(" class=\"%s%s\"%s", table->is_numeric[i] ? "number" : "text",
                            g_utf8_strlen(text, -1) > WRAPPED_TEXT ? " long" : "",
                            is_header || !table->is_numeric[i] ? ADIT_HTML_AS_TEXT : "");
        adit_html_append_element(html, is_header ? "th" : "td", attributes, text);
    }
    g_string_append(html, is_header ? "</tr></thead>\n" : "</tr>\n");
}

/* In one piece, so that it can be copied as one. A wide one scrolls. */
static void append_table(GString *html, const AditExcerpt *table)
{
    g_string_append_printf(html, "<div class=\"%s\"><table>\n",
                           table->has_header ? "table" : "pairs");
    for (size_t line = 0; line < adit_excerpt_count_lines(table); line++)
        append_line(html, table, line);
    g_string_append(html, "</table></div>");
}

static char *describe_figure(const AditFigure *figure)
{
    const AditChart *chart = &figure->chart;
    GString *text = g_string_new(figure->title);

    if (figure->subtitle)
        g_string_append_printf(text, " · %s", figure->subtitle);
    if (figure->kind == ADIT_FIGURE_CHART && chart->x.label && *chart->x.label && chart->y.label &&
        *chart->y.label) {
        g_string_append(text, " · ");
        g_string_append_printf(text, _("Across: %s. Up: %s."), chart->x.label, chart->y.label);
    }
    return g_string_free(text, FALSE);
}

static gboolean append_figure(GString *html, const AditSection *section, GError **error)
{
    g_autoptr(GBytes) png = adit_export_render(section->figure, &picture, error);

    if (!png)
        return FALSE;

    g_autofree char *data = g_base64_encode(g_bytes_get_data(png, NULL), g_bytes_get_size(png));
    g_autofree char *description = describe_figure(section->figure);
    g_string_append_printf(html, "<figure id=\"s%u\"><img alt=\"", section->number);
    adit_html_append_text(html, description);
    g_string_append_printf(html, "\" src=\"data:image/png;base64,%s\"/></figure>\n", data);
    return TRUE;
}

static gboolean append_section(GString *html, const AditSection *section, GError **error)
{
    if (section->figure)
        return append_figure(html, section, error);
    append_heading(html, "h3", section->number, section->heading);
    for (guint i = 0; section->paragraphs && i < section->paragraphs->len; i++)
        adit_html_append_element(html, "p", section->warns ? " class=\"warning\"" : "",
                                 section->paragraphs->pdata[i]);
    if (section->table)
        append_table(html, section->table);
    if (section->note)
        adit_html_append_element(html, "p", " class=\"note\"", section->note);
    g_string_append_c(html, '\n');
    return TRUE;
}

GBytes *adit_content_to_html(const AditContent *content, AditMonitor *monitor, GError **error)
{
    g_autoptr(GString) html = g_string_new("<!DOCTYPE html>\n<html lang=\"");

    /* Translators: the code of your language, such as "fr". */
    adit_html_append_text(html, C_("language of a report", "en"));
    g_string_append_printf(html, "\"><head>\n%s", head);
    adit_html_append_element(html, "title", "", content->title);
    g_string_append(html, "</head><body>\n");
    adit_html_append_element(html, "h1", "", content->title);
    adit_html_append_element(html, "p", " class=\"byline\"", content->byline);
    append_contents(html, content);

    for (guint p = 0; p < content->parts->len; p++) {
        const AditPart *part = content->parts->pdata[p];
        g_string_append(html, "<section>");
        append_heading(html, "h2", part->number, part->heading);
        adit_html_append_element(html, "p", " class=\"byline\"", part->byline);
        for (guint i = 0; i < part->sections->len; i++) {
            if (!adit_content_reach(content, part->sections->pdata[i], monitor, error) ||
                !append_section(html, part->sections->pdata[i], error))
                return NULL;
        }
        g_string_append(html, "</section>\n");
    }
    g_string_append(html, "</body></html>\n");
    return g_string_free_to_bytes(g_steal_pointer(&html));
}
