/* Numbers as text. Each function writes into the caller's buffer and returns it. */
#pragma once

#include <glib.h>

enum {
    ADIT_DIGITS_EXACT = 0, /* as many as it takes to read the same double back */
    ADIT_DIGITS_SHOWN = 6,
};

typedef struct {
    char text[48];
} AditText;

/* A buffer that lasts until the end of the enclosing block. */
#define ADIT_TEXT (&(AditText){{0}})

/* Exact numbers are for programs, and have a decimal point; the others have the locale's mark.
 * Whole numbers keep every digit, and NaN is "NA". */
const char *adit_format_number(double value, int digits, AditText *buffer);

/* With a decimal point, and with whole numbers rounded to `digits` too. */
const char *adit_format_rounded(double value, int digits, AditText *buffer);

/* Puts the locale's decimal mark in place of any point, and returns `text`. */
char *adit_localize_number(char *text);

/* The reverse. */
char *adit_delocalize_number(char *text);

/* "43,500" */
const char *adit_format_count(guint64 count, AditText *buffer);

/* "412 ms", "3.21 s", "2 min 05 s" */
const char *adit_format_duration(double seconds, AditText *buffer);

/* Seconds on a clock that never steps. */
static inline double adit_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
