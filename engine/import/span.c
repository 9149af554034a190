/* The text of a cell that the splitter has found. */
#include "engine/import/span.h"

#include "engine/data/cell.h"

enum { LONGEST_LABEL = 1024, LONGEST_EXCERPT = 40 };

/* Spreadsheets and web pages pad with no-break spaces too. */
static AditSpan trim(AditSpan span)
{
    const char tab = span.quote ? ' ' : '\t';
    const char *start = span.text;
    const char *end = start + span.length;

    while (start < end) {
        if (end - start >= 2 && memcmp(start, "\u00a0", 2) == 0)
            start += 2;
        else if (*start == ' ' || *start == tab)
            start++;
        else if (end - start >= 2 && memcmp(end - 2, "\u00a0", 2) == 0)
            end -= 2;
        else if (end[-1] == ' ' || end[-1] == tab)
            end--;
        else
            break;
    }
    return (AditSpan){start, (size_t)(end - start), span.quote};
}

AditSpan adit_span_find(const AditDialect *dialect, const char *text, const uint32_t *bounds)
{
    const AditSpan span =
        trim((AditSpan){text + bounds[0], bounds[1] > bounds[0] ? bounds[1] - bounds[0] - 1 : 0});
    const char *end = span.text + span.length;

    if (span.length < 2 || !adit_is_quote(dialect, *span.text) ||
        adit_find_closing_quote(dialect, span.text, end) != end - 1)
        return span;
    return trim((AditSpan){span.text + 1, span.length - 2, *span.text});
}

static void unescape(const AditDialect *dialect, char quote, GString *cell)
{
    char *to = cell->str;

    for (const char *from = cell->str; *from; from++) {
        if (dialect->is_arff && from[0] == '\\' && from[1]) {
            from++;
            *to++ = (char)(*from == 'n' || *from == 'r' ? '\n' : *from == 't' ? '\t' : *from);
            continue;
        }
        from += (from[0] == (dialect->has_escapes ? '\\' : quote) && from[1] == quote) ||
                (from[0] == '\r' && from[1] == '\n');
        *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    g_string_truncate(cell, (size_t)(to - cell->str));
}

const char *adit_span_decode(const AditDialect *dialect, AditSpan span, GString *buffer)
{
    g_string_append_len(g_string_truncate(buffer, 0), span.text, (gssize)span.length);
    if (span.quote)
        unescape(dialect, span.quote, buffer);

    /* Some systems write é as an e and an accent. Both spellings must name one category. */
    if (buffer->len <= LONGEST_LABEL && !g_str_is_ascii(buffer->str) &&
        g_utf8_validate(buffer->str, -1, NULL)) {
        g_autofree char *composed = g_utf8_normalize(buffer->str, -1, G_NORMALIZE_NFC);
        g_string_assign(buffer, composed);
    }
    return buffer->str + (*buffer->str == '\'' && adit_cell_needs_guard(buffer->str + 1));
}

char *adit_excerpt(const char *bytes, size_t length)
{
    GString *shown = g_string_new(NULL);
    const char *end = bytes + length;
    const char *at = bytes;

    for (size_t count = 0; at < end && count < LONGEST_EXCERPT; count++) {
        const gunichar letter = g_utf8_get_char_validated(at, end - at);

        if (letter == '\t' || letter == '\n' || letter == '\r') {
            g_string_append_c(shown, ' ');
            at++;
        } else if (!g_unichar_validate(letter) || g_unichar_iscntrl(letter)) {
            g_string_append_printf(shown, "\\x%02X", (guchar)*at++);
        } else {
            g_string_append_unichar(shown, letter);
            at = g_utf8_next_char(at);
        }
    }
    return g_string_free(g_string_append(shown, at < end ? "…" : ""), FALSE);
}
