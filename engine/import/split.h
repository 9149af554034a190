/* Splits delimited text into records, and those into cells.
 *
 * Lines end in LF, CRLF or CR. A cell may be quoted as in RFC 4180; a quote anywhere but at its
 * start is text. A cell is known by its bounds, and still has its padding and its quotes. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum {
    ADIT_MOST_COLUMNS = 1000000,
    ADIT_LONGEST_CELL = 10000000,
    ADIT_LONGEST_RECORD = 64000000,
    ADIT_LONGEST_COMMENT_PREFIX = 15,
};

typedef struct {
    char separator;      /* a space stands for a run of spaces and tabs */
    gboolean is_aligned; /* one space alone is then part of a cell */
    char quote;          /* or 0 */
    gboolean is_arff;    /* either quote, with backslashes; and % ends a line */
    char comment[ADIT_LONGEST_COMMENT_PREFIX + 1];
    gboolean guesses_comments; /* a line with the cells of a row is then a row */
    gboolean has_escapes;      /* a quote within quotes has a backslash before it */
    size_t width;              /* the cells of a row, once that is known */
    size_t least_width;        /* without those at its end that have no name */
} AditDialect;

/* Some of the text. At least 32 bytes before it can be read, and 64 zero bytes follow it. */
typedef struct {
    char *text;
    size_t length;
    gboolean is_last; /* the file ends with it */
    gboolean is_cut;  /* it is the last that a preview has, and may end within a record */
    size_t capacity;
} AditWindow;

typedef enum {
    ADIT_SPLIT_ROW,
    ADIT_SPLIT_BLANK,
    ADIT_SPLIT_COMMENT,
    ADIT_SPLIT_END,
    ADIT_SPLIT_NEEDS_MORE, /* the record runs past the window */
    ADIT_SPLIT_OPEN_QUOTE, /* the faults */
    ADIT_SPLIT_LONG_CELL,
    ADIT_SPLIT_LONG_RECORD,
    ADIT_SPLIT_MANY_CELLS,
} AditSplit;

typedef struct {
    const AditDialect *dialect;
    const AditWindow *window;
    size_t at;   /* where the next record starts */
    size_t line; /* and on which line */

    /* The last record's cell i runs from bounds[used + i] to one byte before the next bound. To
     * keep a record's bounds, raise `used` past them. */
    uint32_t *bounds;
    size_t used;
    size_t capacity;
    size_t count;

    size_t swallowing_line; /* the first where a quoted cell looks like rows; or 0 */
} AditSplitter;

void adit_splitter_clear(AditSplitter *splitter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditSplitter, adit_splitter_clear)

/* Makes room for the bounds of so many cells after those in use. */
void adit_splitter_reserve(AditSplitter *splitter, size_t cells);

/* Moves on only past a row, a blank record or a comment. */
AditSplit adit_split(AditSplitter *splitter);

/* The same, but quicker because it may leave a row's cells unknown. */
AditSplit adit_split_past(AditSplitter *splitter);

/* Fails with a message about the fault that the splitter has just met. */
gboolean adit_split_explain(const AditSplitter *splitter, AditSplit fault, GError **error);

/* Past the line break at `at`. */
static inline size_t adit_pass_break(const char *text, size_t at)
{
    return at + (text[at] == '\r' && text[at + 1] == '\n' ? 2 : 1);
}

size_t adit_count_breaks(const char *text, size_t length);

/* Where the quote at `open` closes; or `end`. */
const char *adit_find_closing_quote(const AditDialect *dialect, const char *open, const char *end);

static inline gboolean adit_is_quote(const AditDialect *dialect, char letter)
{
    return letter && (letter == dialect->quote || (dialect->is_arff && letter == '\''));
}
