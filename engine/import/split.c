/* Splits delimited text into records, and those into cells. */
#include "engine/import/split.h"

#include "engine/base/error.h"
#include "engine/import/span.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BLOCK = 64, LANES = 16 };

typedef signed char Bytes __attribute__((vector_size(LANES), aligned(1), may_alias));

/* A bit for each byte of a block. */
typedef struct {
    guint64 separators;
    guint64 stops; /* whatever needs a closer look: quotes, and control characters but tabs */
} Marks;

static guint64 gather_bits(Bytes matches)
{
#ifdef __SSE2__
    return (guint64)_mm_movemask_epi8((__m128i)matches);
#else
    guint64 halves[2];

    memcpy(halves, &matches, sizeof halves);
    for (size_t i = 0; i < 2; i++)
        halves[i] = (GUINT64_FROM_LE(halves[i]) & 0x8040201008040201) * 0x0101010101010101 >> 56;
    return halves[0] | halves[1] << 8;
#endif
}

static Marks mark_block(const AditDialect *dialect, const char *text)
{
    const signed char separator = (signed char)dialect->separator;
    Marks marks = {0, 0};

    for (size_t i = 0; i < BLOCK; i += LANES) {
        const Bytes bytes = *(const Bytes *)(text + i);
        const Bytes tabs = bytes == '\t';
        Bytes separators = bytes == separator;
        Bytes stops = (((bytes & ~15) == 0) & ~tabs) | (bytes == (signed char)dialect->quote);

        if (separator == ' ')
            separators |= tabs;
        if (dialect->is_arff)
            stops |= (bytes == '\'') | (bytes == '%');
        marks.separators |= gather_bits(separators) << i;
        marks.stops |= gather_bits(stops) << i;
    }
    return marks;
}

void adit_splitter_clear(AditSplitter *splitter)
{
    g_clear_pointer(&splitter->bounds, g_free);
}

size_t adit_count_breaks(const char *text, size_t length)
{
    size_t count = 0;

    for (size_t i = 0; i < length; i++)
        count += (size_t)((text[i] == '\n') | ((text[i] == '\r') & (text[i + 1] != '\n')));
    return count;
}

const char *adit_find_closing_quote(const AditDialect *dialect, const char *open, const char *end)
{
    for (const char *at = open + 1; at < end; at++) {
        if (dialect->is_arff
                ? *at == '\\'
                : *at == (dialect->has_escapes ? '\\' : *open) && at + 1 < end && at[1] == *open)
            at++;
        else if (*at == *open)
            return at;
    }
    return end;
}

static uint32_t *get_bounds(const AditSplitter *splitter)
{
    return splitter->bounds + splitter->used;
}

void adit_splitter_reserve(AditSplitter *splitter, size_t cells)
{
    if (splitter->used + cells + 2 <= splitter->capacity)
        return;
    splitter->capacity = 2 * (splitter->used + cells + 2);
    splitter->bounds = g_renew(uint32_t, splitter->bounds, splitter->capacity);
}

/* Notes the separators from `at` on, and returns where the first stop is; or sooner, if there are
 * far too many. */
static size_t scan(AditSplitter *splitter, size_t at)
{
    for (; splitter->count <= 16 * (size_t)ADIT_MOST_COLUMNS; at += BLOCK) {
        const Marks marks = mark_block(splitter->dialect, splitter->window->text + at);

        adit_splitter_reserve(splitter, splitter->count + BLOCK);
        uint32_t *first = get_bounds(splitter);
        uint32_t *last = first + splitter->count;
        for (guint64 left = marks.separators & (marks.stops - 1) & ~marks.stops; left;
             left &= left - 1)
            *++last = (uint32_t)at + (uint32_t)__builtin_ctzll(left) + 1;
        splitter->count = (size_t)(last - first);
        if (marks.stops)
            return at + (size_t)__builtin_ctzll(marks.stops);
    }
    return at;
}

static gboolean is_padding(const AditDialect *dialect, char letter)
{
    return letter == ' ' || (letter == '\t' && dialect->separator != '\t');
}

static gboolean starts_cell(const AditSplitter *splitter, size_t at)
{
    const size_t start = get_bounds(splitter)[splitter->count];

    while (at > start && is_padding(splitter->dialect, splitter->window->text[at - 1]))
        at--;
    return at == start;
}

static gboolean ends_cell(const AditDialect *dialect, const char *at)
{
    while (dialect->separator != ' ' && is_padding(dialect, *at))
        at++;
    return *at == dialect->separator || is_padding(dialect, *at) || !*at || *at == '\n' ||
           *at == '\r' || (dialect->is_arff && *at == '%');
}

/* Two stray quotes in one column make a valid cell of the rows between them. */
static gboolean looks_like_rows(const AditSplitter *splitter, const char *open, const char *close,
                                size_t breaks)
{
    const size_t width = splitter->dialect->width;
    size_t separators = 0;

    for (const char *at = open; at < close; at++)
        separators += *at == splitter->dialect->separator;
    return width > 1 && separators == breaks * (width - 1);
}

/* Moves past the cell that the quote at `*at` opens. If text follows the closing quote on the same
 * line, as in `"5" disk`, the quotes are part of the text. */
static AditSplit pass_quoted(AditSplitter *splitter, size_t *at, size_t *breaks)
{
    const AditWindow *window = splitter->window;
    const char *open = window->text + *at;
    const char *end = window->text + window->length;
    const char *close = adit_find_closing_quote(splitter->dialect, open, end);

    if (close - open > ADIT_LONGEST_CELL + 1)
        return ADIT_SPLIT_LONG_CELL;
    if (close == end)
        return window->is_last ? ADIT_SPLIT_OPEN_QUOTE : ADIT_SPLIT_NEEDS_MORE;

    const size_t inner = adit_count_breaks(open, (size_t)(close - open));
    if (!ends_cell(splitter->dialect, close + 1)) {
        ++*at;
        return inner > 0 ? ADIT_SPLIT_OPEN_QUOTE : ADIT_SPLIT_ROW;
    }
    if (inner > 0 && !splitter->swallowing_line && looks_like_rows(splitter, open, close, inner))
        splitter->swallowing_line = splitter->line + *breaks;
    *breaks += inner;
    *at = (size_t)(close + 1 - window->text);
    return ADIT_SPLIT_ROW;
}

/* Every space has split the record. This joins the pieces that belong together. */
static void join_runs(AditSplitter *splitter)
{
    const char *text = splitter->window->text;
    uint32_t *bounds = get_bounds(splitter);
    size_t count = 0;

    for (size_t piece = 0; piece < splitter->count; piece++) {
        const uint32_t start = bounds[piece];
        const uint32_t next = bounds[piece + 1];

        if (next - start == 1)
            continue;
        if (!splitter->dialect->is_aligned || count == 0 || bounds[count] != start ||
            text[start - 1] == '\t')
            count++;
        bounds[count] = next;
    }
    splitter->count = MAX(count, 1);
}

static size_t find_break(const AditWindow *window, size_t at)
{
    while (at < window->length && window->text[at] != '\n' && window->text[at] != '\r')
        at++;
    return at;
}

/* Sets `at` to the record's line break. */
static AditSplit find_cells(AditSplitter *splitter, size_t *at, size_t *breaks)
{
    const AditDialect *dialect = splitter->dialect;
    const AditWindow *window = splitter->window;

    for (;;) {
        *at = scan(splitter, *at);
        if (splitter->count > 16 * (size_t)ADIT_MOST_COLUMNS)
            return ADIT_SPLIT_MANY_CELLS;

        const char stop = window->text[*at];
        if (*at == window->length || stop == '\n' || stop == '\r' ||
            (dialect->is_arff && stop == '%'))
            break;
        if (!adit_is_quote(dialect, stop) || !starts_cell(splitter, *at)) {
            ++*at;
            continue;
        }

        const AditSplit outcome = pass_quoted(splitter, at, breaks);
        if (outcome != ADIT_SPLIT_ROW)
            return outcome;
    }
    get_bounds(splitter)[++splitter->count] = (uint32_t)*at + 1;
    *at = find_break(window, *at);
    if (dialect->separator == ' ')
        join_runs(splitter);
    return splitter->count > ADIT_MOST_COLUMNS ? ADIT_SPLIT_MANY_CELLS : ADIT_SPLIT_ROW;
}

/* Leaves `count` at a cell that is too long. */
static AditSplit check_lengths(AditSplitter *splitter, size_t length)
{
    const uint32_t *bounds = get_bounds(splitter);

    for (size_t i = 0; length > ADIT_LONGEST_CELL && i < splitter->count; i++) {
        if (bounds[i + 1] - bounds[i] > ADIT_LONGEST_CELL + 3) {
            splitter->count = i;
            return ADIT_SPLIT_LONG_CELL;
        }
    }
    return length > ADIT_LONGEST_RECORD ? ADIT_SPLIT_LONG_RECORD : ADIT_SPLIT_ROW;
}

/* In a table of one column, "" is how a missing value is told from a blank line. */
static gboolean is_blank(const AditSplitter *splitter)
{
    for (size_t i = 0; i < splitter->count; i++) {
        const AditSpan span =
            adit_span_find(splitter->dialect, splitter->window->text, get_bounds(splitter) + i);
        if (span.length > 0 || (span.quote && splitter->dialect->width == 1))
            return FALSE;
    }
    return TRUE;
}

AditSplit adit_split(AditSplitter *splitter)
{
    const AditDialect *dialect = splitter->dialect;
    const AditWindow *window = splitter->window;
    const gboolean has_prefix =
        *dialect->comment && g_str_has_prefix(window->text + splitter->at, dialect->comment);
    AditSplit outcome = ADIT_SPLIT_COMMENT;
    size_t at = splitter->at;
    size_t breaks = 0;

    if (at >= window->length)
        return window->is_last || window->is_cut ? ADIT_SPLIT_END : ADIT_SPLIT_NEEDS_MORE;
    splitter->count = 0;
    adit_splitter_reserve(splitter, 1);
    get_bounds(splitter)[0] = (uint32_t)at;
    if (has_prefix && !dialect->guesses_comments)
        at = find_break(window, at);
    else
        outcome = find_cells(splitter, &at, &breaks);

    const AditSplit fault =
        outcome <= ADIT_SPLIT_NEEDS_MORE ? check_lengths(splitter, at - splitter->at) : outcome;
    if (fault != ADIT_SPLIT_ROW)
        return fault;
    if (outcome == ADIT_SPLIT_NEEDS_MORE || (at + 1 >= window->length && !window->is_last))
        return window->is_cut ? ADIT_SPLIT_END : ADIT_SPLIT_NEEDS_MORE;

    splitter->at = MIN(adit_pass_break(window->text, at), window->length);
    splitter->line += 1 + breaks;
    if (has_prefix && (splitter->count < dialect->least_width ||
                       (dialect->width > 0 && splitter->count > dialect->width + 1)))
        return ADIT_SPLIT_COMMENT;
    return outcome == ADIT_SPLIT_ROW && is_blank(splitter) ? ADIT_SPLIT_BLANK : outcome;
}

AditSplit adit_split_past(AditSplitter *splitter)
{
    const AditDialect *dialect = splitter->dialect;
    const char *start = splitter->window->text + splitter->at;

    if ((g_ascii_isalnum(*start) || *start == '-') && *start != *dialect->comment &&
        *start != dialect->separator && !dialect->is_arff) {
        const size_t length = strcspn(start, (char[]){'\n', '\r', dialect->quote, '\0'});
        const size_t end = splitter->at + length;

        if (end + 1 < splitter->window->length && start[length] &&
            start[length] != dialect->quote && length < ADIT_MOST_COLUMNS) {
            splitter->at = adit_pass_break(splitter->window->text, end);
            splitter->line++;
            return ADIT_SPLIT_ROW;
        }
    }
    return adit_split(splitter);
}

gboolean adit_split_explain(const AditSplitter *splitter, AditSplit fault, GError **error)
{
    const char *text = splitter->window->text;

    if (fault == ADIT_SPLIT_MANY_CELLS || fault == ADIT_SPLIT_LONG_RECORD)
        return adit_fail(error, ADIT_ERROR_DATA,
                         fault == ADIT_SPLIT_MANY_CELLS
                             ? _("Line %zu has more than 1,000,000 cells, the limit on columns.")
                             : _("Line %zu is longer than the limit of 64 MB."),
                         splitter->line);

    const size_t start = get_bounds(splitter)[splitter->count];
    const size_t line =
        splitter->line + adit_count_breaks(text + splitter->at, start - splitter->at);
    g_autofree char *shown = adit_excerpt(text + start, strcspn(text + start, "\n\r"));
    return adit_fail(error, ADIT_ERROR_DATA,
                     fault == ADIT_SPLIT_LONG_CELL
                         ? _("Line %zu, column %zu: the cell “%s” is longer than the limit of "
                             "10 MB, or opens a quote that it does not close.")
                         : _("Line %zu, column %zu: “%s” opens a quote that it does not close. "
                             "Correct it, or set Quotes to none (--quotes none)."),
                     line, splitter->count + 1, shown);
}
