/* Plain text within HTML. */
#include "ui/dossier/markup.h"

/* g_markup_escape_text() writes &apos;, which office programs do not all know. */
void adit_html_append_text(GString *html, const char *text)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    g_autofree char *mended = g_utf8_validate(text, -1, NULL) ? NULL : g_utf8_make_valid(text, -1);

    for (const char *at = mended ? mended : text; *at; at++) {
        const guchar byte = (guchar)*at;
        if (byte < G_N_ELEMENTS(entities) && entities[byte])
            g_string_append(html, entities[byte]);
        else
            g_string_append_c(html, g_ascii_iscntrl(byte) ? ' ' : *at);
    }
}

void adit_html_append_element(GString *html, const char *tag, const char *attributes,
                              const char *text)
{
    g_string_append_printf(html, "<%s%s>", tag, attributes);
    adit_html_append_text(html, text);
    g_string_append_printf(html, "</%s>", tag);
}
