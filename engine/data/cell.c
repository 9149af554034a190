/* Tells what one cell of text holds. */
#include "engine/data/cell.h"

#include <float.h>
#include <math.h>

enum {
    MOST_DIGITS = 19,      /* fit in 64 bits */
    MOST_EXACT_POWER = 22, /* of ten, in a double */
    MOST_LONG_POWER = 27,  /* in 64 bits of precision */
    HUGE_EXPONENT = 100000,
    LONGEST_GROUPED = 64,
};

#define LARGEST_EXACT (G_GUINT64_CONSTANT(1) << 53)

const char *const adit_usual_missing_words[] = {"NA", "N/A", "#N/A", "NaN", "-NaN", "?", ".", NULL};

/* Digits with at most one mark among them, and perhaps an exponent. */
typedef struct {
    guint64 digits;
    size_t whole; /* how many stand before the mark */
    size_t decimals;
    char mark;
    gboolean has_exponent;
    long exponent;
} Numeral;

static gboolean is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static size_t read_digits(const char **from, const char *end, guint64 *digits)
{
    const char *start = *from;
    const char *at = start;
    guint64 sum = *digits;

    for (; end - at >= 8 && !adit_digits_find_others(adit_digits_load(at)); at += 8)
        sum = sum * 100000000 + adit_digits_join(adit_digits_load(at));
    for (; at < end && is_digit(*at); at++)
        sum = sum * 10 + (guint64)(*at - '0');
    *from = at;
    *digits = sum;
    return (size_t)(at - start);
}

static gboolean read_numeral(const char *at, const char *end, Numeral *numeral)
{
    *numeral = (Numeral){0};
    numeral->whole = read_digits(&at, end, &numeral->digits);
    if (at < end && (*at == '.' || *at == ',')) {
        numeral->mark = *at++;
        numeral->decimals = read_digits(&at, end, &numeral->digits);
    }
    if (end - at >= 2 && (*at == 'e' || *at == 'E')) {
        const gboolean is_negative = at[1] == '-';
        at += is_negative || at[1] == '+' ? 2 : 1;
        for (; at < end && is_digit(*at); at++) {
            numeral->exponent = MIN(numeral->exponent * 10 + (*at - '0'), HUGE_EXPONENT);
            numeral->has_exponent = TRUE;
        }
        numeral->exponent *= is_negative ? -1 : 1;
        if (!numeral->has_exponent)
            return FALSE;
    }
    return at == end && numeral->whole + numeral->decimals > 0;
}

/* One operation on exact operands rounds correctly. In long double a second rounding follows, which
 * can go wrong only if the first lands just half way between two doubles. */
static gboolean scale_exactly(guint64 digits, long exponent, double *value)
{
    static const long double powers[MOST_LONG_POWER + 1] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
        1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
        1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    const long size = labs(exponent);

    if (digits <= LARGEST_EXACT && size <= MOST_EXACT_POWER) {
        const double power = (double)powers[size];
        *value = exponent < 0 ? (double)digits / power : (double)digits * power;
        return TRUE;
    }
    if (LDBL_MANT_DIG < 64 || size > MOST_LONG_POWER)
        return FALSE;

    const long double fine = exponent < 0 ? digits / powers[size] : digits * powers[size];
    *value = (double)fine;

    const long double mirrored = fine + (fine - *value);
    return fine == *value || (double)mirrored != mirrored;
}

static double evaluate(const Numeral *numeral, const char *start, const char *end)
{
    size_t count = numeral->whole + numeral->decimals;
    double value = 0;

    for (const char *at = start; count > MOST_DIGITS && (*at == '0' || *at == numeral->mark); at++)
        count -= *at == '0';
    if (count <= MOST_DIGITS && labs(numeral->exponent) < HUGE_EXPONENT &&
        scale_exactly(numeral->digits, numeral->exponent - (long)numeral->decimals, &value))
        return value;

    g_autofree char *copy = g_strdelimit(g_strndup(start, (size_t)(end - start)), ",", '.');
    return g_ascii_strtod(copy, NULL);
}

static AditCellKind read_plain(const Numeral *numeral, const char *start, const char *end,
                               char mark, double *value)
{
    *value = evaluate(numeral, start, end);
    if (isinf(*value))
        return ADIT_CELL_INFINITE;
    if (!numeral->mark)
        return !numeral->has_exponent && *value >= (double)LARGEST_EXACT ? ADIT_CELL_LONG
                                                                         : ADIT_CELL_WHOLE;
    if (numeral->has_exponent || numeral->decimals != 3 || numeral->whole < 1 ||
        numeral->whole > 3 || *start == '0')
        return numeral->mark == '.' ? ADIT_CELL_POINT : ADIT_CELL_COMMA;
    if (numeral->mark != mark)
        *value = (double)numeral->digits;
    return numeral->mark == '.' ? ADIT_CELL_POINT_OR_GROUPS : ADIT_CELL_COMMA_OR_GROUPS;
}

/* The first of `words` that the text starts with, or NULL. */
static const char *find_prefix(const char *at, const char *end, const char *const *words)
{
    while (*words && (strlen(*words) > (size_t)(end - at) || memcmp(at, *words, strlen(*words))))
        words++;
    return *words;
}

/* Thousands set apart: one to three digits, groups of three, and perhaps decimals. */
static AditCellKind read_grouped(const char *start, const char *end, double *value)
{
    static const char *const gaps[] = {",", ".", " ", "\u00a0", "\u202f", "'", "\u2019", NULL};
    const char *at = start;
    const size_t leading = read_digits(&at, end, &(guint64){0});
    const char *gap[] = {find_prefix(at, end, gaps), NULL};
    char plain[LONGEST_GROUPED];
    size_t length = leading;
    Numeral numeral;

    if (!gap[0] || leading < 1 || leading > 3 || *start == '0' || end - start > LONGEST_GROUPED)
        return ADIT_CELL_TEXT;
    memcpy(plain, start, leading);
    for (; find_prefix(at, end, gap); length += 3) {
        at += strlen(gap[0]);
        if (read_digits(&at, end, &(guint64){0}) != 3)
            return ADIT_CELL_TEXT;
        memcpy(plain + length, at - 3, 3);
    }
    memcpy(plain + length, at, (size_t)(end - at));
    length += (size_t)(end - at);
    if (!read_numeral(plain, plain + length, &numeral) || numeral.has_exponent)
        return ADIT_CELL_TEXT;

    *value = evaluate(&numeral, plain, plain + length);
    if (numeral.mark == '.' || *gap[0] == ',')
        return ADIT_CELL_POINT;
    return numeral.mark || *gap[0] == '.' ? ADIT_CELL_COMMA : ADIT_CELL_SPACED;
}

static gboolean is_one_of(const char *text, size_t length, const char *const *words)
{
    for (; *words; words++) {
        if (g_ascii_strncasecmp(text, *words, length) == 0 && strlen(*words) == length)
            return TRUE;
    }
    return FALSE;
}

gboolean adit_cell_is_missing(const char *text, size_t length, const AditSpelling *spelling)
{
    return length == 0 ||
           is_one_of(text, length,
                     spelling->missing ? spelling->missing : adit_usual_missing_words);
}

static AditCellKind read_word(const char *text, size_t length, const AditSpelling *spelling)
{
    static const char *const dashes[] = {"-", "--", "---", "----", "\u2013", "\u2014", NULL};

    if (!adit_cell_is_missing(text, length, spelling))
        return !spelling->missing && is_one_of(text, length, dashes) ? ADIT_CELL_DASHES
                                                                     : ADIT_CELL_TEXT;
    return !spelling->missing && length >= 2 && memcmp(text, "Nan", MIN(length, 3)) == 0
               ? ADIT_CELL_MISSING_OR_NAME
               : ADIT_CELL_MISSING;
}

AditCellKind adit_cell_read(const char *text, size_t length, const AditSpelling *spelling,
                            double *value)
{
    static const char *const infinite[] = {"Inf", "Infinity", NULL};
    static const char typeset_minus[] = "\u2212";
    const char *end = text + length;
    const char *start = text + (length > 0 && (*text == '-' || *text == '+'));
    AditCellKind kind = ADIT_CELL_INFINITE;
    Numeral numeral;

    if (length > 3 && memcmp(text, typeset_minus, 3) == 0)
        start += 3;
    if (read_numeral(start, end, &numeral))
        kind = read_plain(&numeral, start, end, spelling->mark, value);
    else if (is_one_of(start, (size_t)(end - start), infinite))
        *value = INFINITY;
    else
        kind = start < end && is_digit(*start) ? read_grouped(start, end, value) : ADIT_CELL_TEXT;

    if (kind == ADIT_CELL_TEXT) {
        *value = NAN;
        return read_word(text, length, spelling);
    }
    *value *= start > text && *text != '+' ? -1 : 1;
    return *text == '0' && length > 1 && numeral.whole == length ? ADIT_CELL_CODE : kind;
}

AditCellKind adit_cell_read_string(const char *text, double *value)
{
    return adit_cell_read(text, strlen(text), ADIT_USUAL_SPELLING, value ? value : &(double){0});
}

gboolean adit_cell_needs_guard(const char *text)
{
    text += strspn(text, "'");
    if (!*text || adit_cell_is_missing(text, strlen(text), ADIT_USUAL_SPELLING))
        return *text != '\0';
    if (!strchr("=+-@\t\r", *text) || !text[1])
        return FALSE;

    const AditCellKind kind = adit_cell_read_string(text, NULL);
    return kind < ADIT_CELL_CODE || kind == ADIT_CELL_SPACED || kind == ADIT_CELL_INFINITE;
}
