/* Splits a stream of delimited text into records and cells. */
#include "engine/data/records.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"

#include <string.h>

enum { CHUNK_BYTES = 256 << 10, LONGEST_RECORD = 64 << 20, LONGEST_LABEL = 1024 };

/* Where a cell lies in the buffer. */
typedef struct {
    char *start;
    char *end;
    gboolean quoted;
} Span;

typedef enum { SCAN_DONE, SCAN_NEEDS_MORE, SCAN_FAILED } Scan;

struct AditRecords {
    GInputStream *stream;
    GCancellable *cancellable;
    char separator;
    gboolean at_end;
    char *buffer; /* a NUL follows the bytes read */
    size_t capacity;
    size_t length;
    size_t position;
    size_t line;
    Span *spans;
    char **cells;
    size_t count;
    size_t cell_capacity;
    size_t first_count;   /* cells in the first record */
    gboolean needs_check; /* the record holds more than printable ASCII */
    size_t inner_breaks;  /* line breaks inside the record's quotes */
};

AditRecords *adit_records_new(GInputStream *stream, char separator, GCancellable *cancellable)
{
    AditRecords *records = g_new0(AditRecords, 1);

    records->stream = g_object_ref(stream);
    records->cancellable = cancellable;
    records->separator = separator;
    records->line = 1;
    records->buffer = g_malloc0(1);
    return records;
}

void adit_records_free(AditRecords *records)
{
    g_object_unref(records->stream);
    g_free(records->buffer);
    g_free(records->spans);
    g_free(records->cells);
    g_free(records);
}

/* Keeps the unfinished record and reads at least as much again, so rescanning stays linear. */
static gboolean refill(AditRecords *records, GError **error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    gboolean is_first = records->capacity == 0;
    size_t kept = records->length - records->position;
    size_t wanted = MAX(kept, CHUNK_BYTES);
    size_t got = 0;

    if (kept > LONGEST_RECORD)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Line %zu is longer than 64 MB, or opens a quote that is never closed."),
                         records->line);
    memmove(records->buffer, records->buffer + records->position, kept);
    if (kept + wanted > records->capacity) {
        if (!adit_reallocate((void **)&records->buffer, kept + wanted + 1, 1, error))
            return FALSE;
        records->capacity = kept + wanted;
    }
    if (g_cancellable_set_error_if_cancelled(records->cancellable, error) ||
        !g_input_stream_read_all(records->stream, records->buffer + kept, wanted, &got,
                                 records->cancellable, error))
        return FALSE;

    records->at_end = got < wanted;
    records->length = kept + got;
    records->buffer[records->length] = '\0';
    records->position = is_first && g_str_has_prefix(records->buffer, byte_order_mark)
                            ? strlen(byte_order_mark)
                            : 0;
    return TRUE;
}

static gboolean ends_cell(const AditRecords *records, const char *at)
{
    return *at == records->separator || *at == '\n' || *at == '\r' ||
           at == records->buffer + records->length;
}

static char *skip_spaces(char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static char *scan_plain(AditRecords *records, char *at)
{
    for (;; at++) {
        while (*at >= ' ' && *at <= '~' && *at != records->separator)
            at++;
        if (ends_cell(records, at))
            return at;
        records->needs_check = TRUE;
    }
}

/* Reads the cell that opens with the quote at `*at`. If text follows the closing quote on the
 * same line, as in `"5" disk`, the quotes are part of the text and `span` stays unquoted. */
static Scan scan_quoted(AditRecords *records, char **at, Span *span, GError **error)
{
    const char *end = records->buffer + records->length;
    char *close = *at + 1;
    size_t breaks = 0;
    size_t separators = 0;

    for (; close < end && (close[0] != '"' || close[1] == '"'); close++) {
        breaks += *close == '\n' || (*close == '\r' && close[1] != '\n');
        separators += *close == records->separator;
        close += *close == '"';
    }
    if (close == end && !records->at_end)
        return SCAN_NEEDS_MORE;

    /* Two stray quotes on different lines would otherwise swallow the rows between them. */
    gboolean closes = close < end && ends_cell(records, skip_spaces(close + 1));
    gboolean holds_a_row = records->first_count > 1 && separators >= records->first_count - 1;
    if (close == end || (breaks > 0 && (!closes || holds_a_row))) {
        adit_fail(error, ADIT_ERROR_DATA,
                  _("Line %zu opens a quote that it does not close. Remove the quote, or write "
                    "it twice inside a quoted cell."),
                  records->line + records->inner_breaks);
        return SCAN_FAILED;
    }
    if (closes) {
        *span = (Span){*at + 1, close, TRUE};
        *at = skip_spaces(close + 1);
        records->needs_check = TRUE;
        records->inner_breaks += breaks;
    }
    return SCAN_DONE;
}

static gboolean make_room_for_cell(AditRecords *records, GError **error)
{
    if (records->count < records->cell_capacity)
        return TRUE;
    records->cell_capacity = MAX(64, 2 * records->cell_capacity);
    return adit_reallocate((void **)&records->spans, records->cell_capacity, sizeof(Span), error) &&
           adit_reallocate((void **)&records->cells, records->cell_capacity, sizeof(char *), error);
}

/* Finds the next record's cells without changing the buffer. */
static Scan scan_record(AditRecords *records, GError **error)
{
    const char *end = records->buffer + records->length;
    char *at = records->buffer + records->position;

    records->count = records->inner_breaks = 0;
    records->needs_check = FALSE;
    do {
        Span span = {.start = skip_spaces(at)};
        at = span.start;
        if (*at == '"') {
            Scan scan = scan_quoted(records, &at, &span, error);
            if (scan != SCAN_DONE)
                return scan;
        }
        if (!span.quoted)
            at = span.end = scan_plain(records, at);
        if (!records->at_end && at + 1 >= end)
            return SCAN_NEEDS_MORE;
        if (!make_room_for_cell(records, error))
            return SCAN_FAILED;
        records->spans[records->count++] = span;
    } while (*at++ == records->separator);

    at += at[-1] == '\r' && at[0] == '\n';
    records->position = MIN((size_t)(at - records->buffer), records->length);
    return SCAN_DONE;
}

static gboolean check_text(const AditRecords *records, GError **error)
{
    const char *start = records->spans[0].start;
    const char *end = records->spans[records->count - 1].end;

    if (g_str_has_prefix(start, "\xff\xfe") || g_str_has_prefix(start, "\xfe\xff"))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The file is in UTF-16. Save it again as UTF-8 text."));
    for (const char *at = start; at < end; at++) {
        if ((guchar)*at < ' ' && *at != '\t' && *at != '\n' && *at != '\r')
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("Line %zu holds binary data, so this is not a text table. Export "
                               "the data as tab-delimited text."),
                             records->line);
    }
    if (!g_utf8_validate_len(start, (gsize)(end - start), NULL))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Line %zu is not UTF-8: the file is binary, or text in another "
                           "encoding. Save it again as UTF-8 text."),
                         records->line);
    return TRUE;
}

/* Undoes doubled quotes, and makes every line break an LF. */
static char *unescape(char *start, const char *end)
{
    char *to = start;

    for (const char *from = start; from < end; from++) {
        from += from[0] == '"' || (from[0] == '\r' && from[1] == '\n');
        *to++ = (char)(*from == '\r' ? '\n' : *from);
    }
    return to;
}

/* Spreadsheets and web pages pad with no-break spaces too. */
static char *trim(char *start, char *end)
{
    static const char no_break[] = "\xc2\xa0";

    while (start < end && (start[0] == ' ' || (start[0] == no_break[0] && start[1] == no_break[1])))
        start += start[0] == ' ' ? 1 : 2;
    while (start < end && (end[-1] == ' ' || (end[-1] == no_break[1] && end[-2] == no_break[0])))
        end -= end[-1] == ' ' ? 1 : 2;
    *end = '\0';
    return start;
}

/* Some systems write é as an e and an accent. Both spellings must name one category. */
static void compose(char *cell)
{
    if (g_str_is_ascii(cell) || strlen(cell) > LONGEST_LABEL)
        return;

    g_autofree char *composed = g_utf8_normalize(cell, -1, G_NORMALIZE_NFC);
    if (strlen(composed) <= strlen(cell))
        g_stpcpy(cell, composed);
}

gboolean adit_records_next(AditRecords *records, AditRecord *record, GError **error)
{
    for (size_t empty = 0; !records->at_end || records->position < records->length;) {
        Scan scan = scan_record(records, error);
        if (scan == SCAN_NEEDS_MORE && refill(records, error))
            continue;
        if (scan != SCAN_DONE || (records->needs_check && !check_text(records, error)))
            return FALSE;

        gboolean is_blank = TRUE;
        for (size_t i = 0; i < records->count; i++) {
            const Span *span = &records->spans[i];
            records->cells[i] =
                trim(span->start, span->quoted ? unescape(span->start, span->end) : span->end);
            if (records->needs_check)
                compose(records->cells[i]);
            is_blank &= records->cells[i][0] == '\0';
        }
        *record = (AditRecord){records->cells, records->count, records->line, empty};
        records->line += 1 + records->inner_breaks;
        if (!is_blank) {
            if (records->first_count <= 1)
                records->first_count = records->count;
            return TRUE;
        }
        empty += records->count == records->first_count;
    }
    return FALSE;
}
