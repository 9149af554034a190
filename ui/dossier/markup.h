/* Plain text within HTML. */
#pragma once

#include <glib.h>

/* Attributes of a cell. A spreadsheet reads one as if it were typed, unless it is told the type:
 * LibreOffice by sdnum, in which 1033 is English, and Excel by the style. */
#define ADIT_HTML_AS_TEXT " sdnum=\"1033;0;@\" style=\"mso-number-format:'\\@'\""

/* For an element or an attribute in double quotes. Control characters become spaces. */
void adit_html_append_text(GString *html, const char *text);

/* `attributes` is markup, and is empty or starts with a space. */
void adit_html_append_element(GString *html, const char *tag, const char *attributes,
                              const char *text);
