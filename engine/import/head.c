/* The first records of a file, from which its form is worked out. */
#include "engine/import/head.h"

enum {
    USUAL_BYTES = 64 << 10,
    USUAL_LINES = 64,
    MOST_USUAL_BYTES = 4 << 20,
    FEWEST_LINES = 4,
    MOST_RECORDS = 1000,
    MOST_EXAMINED_CELLS = 256,
};

/* Enough for some dozens of lines or, if they are very long, for a few. */
static gboolean read_window(AditHead *head, GError **error)
{
    AditWindow *window = &head->window;

    for (size_t length = USUAL_BYTES;; length *= 4) {
        if (!adit_file_text_read(head->text, head->offset, length, window, error))
            return FALSE;

        const size_t lines = adit_count_breaks(window->text, window->length);
        if (window->length < length || length > (lines + 1) * (size_t)ADIT_LONGEST_RECORD ||
            lines >= (length < MOST_USUAL_BYTES ? USUAL_LINES : FEWEST_LINES))
            return TRUE;
    }
}

gboolean adit_head_advance(AditHead *head, size_t bytes, GError **error)
{
    head->line += adit_count_breaks(head->window.text, bytes);
    head->offset += bytes;
    return read_window(head, error);
}

gboolean adit_head_init(AditHead *head, const AditFileText *text, size_t skipped, GError **error)
{
    *head = (AditHead){text, MIN(text->start, text->size), 1,
                       .records = g_array_new(FALSE, FALSE, sizeof(AditRecord)),
                       .buffer = g_string_new(NULL)};
    if (!read_window(head, error))
        return FALSE;
    while (head->line <= skipped && head->window.length > 0) {
        const AditWindow *window = &head->window;
        /* A last CR may be half of a CRLF. */
        const size_t end = window->length - (window->length > 1 ? 1 : 0);
        size_t at = 0;

        for (size_t line = head->line; line <= skipped && at < end; at++)
            line += adit_count_breaks(window->text + at, 1);
        if (!adit_head_advance(head, at, error))
            return FALSE;
    }
    return TRUE;
}

void adit_head_clear(AditHead *head)
{
    adit_window_clear(&head->window);
    adit_splitter_clear(&head->splitter);
    g_clear_pointer(&head->records, g_array_unref);
    if (head->buffer)
        g_string_free(head->buffer, TRUE);
}

void adit_head_split(AditHead *head, const AditDialect *dialect)
{
    AditSplitter *splitter = &head->splitter;

    head->dialect = *dialect;
    head->quoted = 0;
    *splitter = (AditSplitter){&head->dialect, &head->window,    0,
                               head->line,     splitter->bounds, .capacity = splitter->capacity};
    g_array_set_size(head->records, 0);
    while (head->records->len < MOST_RECORDS) {
        AditRecord record = {splitter->used, .line = splitter->line};

        head->last = adit_split(splitter);
        if (head->last >= ADIT_SPLIT_END)
            return;
        if (head->last != ADIT_SPLIT_ROW)
            continue;
        record.count = splitter->count;
        record.end = splitter->at;
        record.end_line = splitter->line;
        for (size_t cell = 0; cell < record.count; cell++) {
            const AditSpan span = adit_head_get_span(head, &record, cell);
            record.extent = span.length > 0 ? cell + 1 : record.extent;
            record.filled += span.length > 0;
            head->quoted += span.quote != '\0';
        }
        splitter->used += record.count + 1;
        g_array_append_val(head->records, record);
    }
}

const AditRecord *adit_head_get(const AditHead *head, size_t index)
{
    return index < head->records->len ? &g_array_index(head->records, AditRecord, index) : NULL;
}

AditSpan adit_head_get_span(const AditHead *head, const AditRecord *record, size_t cell)
{
    if (cell >= record->count)
        return (AditSpan){""};
    return adit_span_find(&head->dialect, head->window.text,
                          head->splitter.bounds + record->first + cell);
}

const char *adit_head_get_text(const AditHead *head, const AditRecord *record, size_t cell)
{
    return adit_span_decode(&head->dialect, adit_head_get_span(head, record, cell), head->buffer);
}

AditCellKind adit_head_get_kind(const AditHead *head, const AditRecord *record, size_t cell)
{
    const AditSpan span = adit_head_get_span(head, record, cell);

    return adit_cell_read(span.text, span.length, ADIT_USUAL_SPELLING, &(double){0});
}

size_t adit_head_count_numbers(const AditHead *head, const AditRecord *record)
{
    size_t count = 0;

    for (size_t cell = 0; cell < MIN(record->count, MOST_EXAMINED_CELLS); cell++)
        count += adit_head_get_kind(head, record, cell) >= ADIT_CELL_CODE;
    return count;
}

size_t adit_head_find_width(const AditHead *head, size_t *records)
{
    g_autoptr(GHashTable) tally = g_hash_table_new(NULL, NULL);
    size_t width = 0;

    *records = 0;
    for (size_t i = 0; adit_head_get(head, i); i++) {
        const AditRecord *record = adit_head_get(head, i);
        void *key = GSIZE_TO_POINTER(record->count);
        const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(tally, key)) + 1;

        g_hash_table_insert(tally, key, GSIZE_TO_POINTER(count));
        /* A line that stands alone, such as a long title, yields to any two that agree. */
        if ((count > 1) == (*records > 1) ? count * record->count > *records * width || count == 1
                                          : count > 1 && (record->count > 1 || width == 1)) {
            width = record->count;
            *records = count;
        }
    }
    return width;
}

size_t adit_bounds_find(const uint32_t *bounds, size_t count, size_t at)
{
    size_t cell = 0;

    while (cell + 1 < count && bounds[cell + 1] <= at)
        cell++;
    return cell;
}

gboolean adit_head_check_bytes(const AditHead *head, size_t end, GError **error)
{
    const char *text = head->window.text;
    const size_t bad = adit_find_bad_byte(text, end);
    size_t start = bad;
    size_t stop = MIN(bad + 1 + strcspn(text + bad + 1, "\n\r"), head->window.length);
    size_t cell = 0;

    if (bad == end)
        return TRUE;
    for (size_t i = 0; adit_head_get(head, i); i++) {
        const uint32_t *bounds = head->splitter.bounds + adit_head_get(head, i)->first;
        if (bounds[0] <= bad && bad < bounds[adit_head_get(head, i)->count]) {
            cell = adit_bounds_find(bounds, adit_head_get(head, i)->count, bad);
            start = bounds[cell];
            stop = bounds[cell + 1] - 1;
        }
    }
    return adit_fail_at_bad_byte(text + start, stop - start,
                                 head->line + adit_count_breaks(text, bad), cell + 1, error);
}
