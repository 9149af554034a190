/* Tells what one cell of text holds. */
#pragma once

#include <glib.h>
#include <string.h>

typedef enum {
    ADIT_CELL_MISSING,
    ADIT_CELL_MISSING_OR_NAME, /* Na, Nan: taken as missing, but written as a name would be */
    ADIT_CELL_DASHES,          /* missing among numbers, and text among text */
    ADIT_CELL_TEXT,
    ADIT_CELL_CODE,            /* 007: digits whose leading zero would be lost in a number */
    ADIT_CELL_WHOLE,           /* 12, 1e5: no decimal mark. From here on, all are numbers */
    ADIT_CELL_LONG,            /* a whole number beyond 2^53, which may lose its last digits */
    ADIT_CELL_SPACED,          /* 1 234 567, which could also be a telephone number */
    ADIT_CELL_INFINITE,        /* Inf, 1e999 */
    ADIT_CELL_POINT,           /* 1.5, 1,234.5 or 1,234,567: the decimal mark must be a point */
    ADIT_CELL_COMMA,           /* 1,5, 1.234,5 or 1.234.567 */
    ADIT_CELL_POINT_OR_GROUPS, /* 1.234, where the point could also separate thousands */
    ADIT_CELL_COMMA_OR_GROUPS, /* 1,234 */
    ADIT_CELL_KINDS,
} AditCellKind;

/* How a file writes its values. */
typedef struct {
    char mark;                  /* settles the cells that can be read in two ways */
    const char *const *missing; /* words in any letter case; or NULL */
    gboolean has_only_those;    /* and not the usual words and dashes besides */
} AditSpelling;

#define ADIT_USUAL_SPELLING (&(const AditSpelling){'.', NULL})

/* Sets `value` to the correctly rounded number, or to NaN if there is none. */
AditCellKind adit_cell_read(const char *text, size_t length, const AditSpelling *spelling,
                            double *value);

/* A quicker way for a decimal of more than eight characters, such as 0.123456789 or -1.500e+03.
 * It may decline any. It reads up to 32 bytes past the text. */
gboolean adit_cell_read_long(const char *text, size_t length, char mark, double *value);

/* The same as adit_cell_read() for a whole string in the usual spelling. `value` may be NULL. */
AditCellKind adit_cell_read_string(const char *text, double *value);

gboolean adit_cell_is_missing(const char *text, size_t length, const AditSpelling *spelling);

/* Whether an exported text gets an apostrophe in front, which the importer takes off again: a
 * spreadsheet would run it, or it would read as missing. */
gboolean adit_cell_needs_guard(const char *text);

#define ADIT_EVERY_BYTE(byte) (G_GUINT64_CONSTANT(0x0101010101010101) * (byte))

/* Eight characters, the first in the lowest byte, with each digit turned into its value. */
static inline guint64 adit_digits_load(const char *text)
{
    guint64 word = 0;

    memcpy(&word, text, sizeof word);
    return GUINT64_FROM_LE(word) ^ ADIT_EVERY_BYTE('0');
}

/* Zero if all eight are digits. Otherwise its lowest bit is the top one of the first other. */
static inline guint64 adit_digits_find_others(guint64 word)
{
    return ((word + ADIT_EVERY_BYTE(0x7f - 9)) | word) & ADIT_EVERY_BYTE(0x80);
}

/* The number that eight digits spell: neighbours join into pairs, fours, and then one. */
static inline guint32 adit_digits_join(guint64 word)
{
    word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
    return (guint32)(word * (1 + (G_GUINT64_CONSTANT(10000) << 32)) >> 32);
}
