/* Tells what one cell of text holds. */
#include "engine/data/cell.h"

#include <float.h>
#include <math.h>

enum {
    MOST_DIGITS = 19,      /* fit in 64 bits */
    MOST_EXACT_POWER = 22, /* of five, in a double */
    MOST_WIDE_POWER = 27,  /* in 63 bits */
    HUGE_EXPONENT = 100000,
    LONGEST_GROUPED = 64,
    LONGEST_USUAL_WORD = 4, /* for a missing value */
};

#define LARGEST_EXACT (G_GUINT64_CONSTANT(1) << 53)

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

static const guint64 fives[MOST_WIDE_POWER + 1] = {1,
                                                   5,
                                                   25,
                                                   125,
                                                   625,
                                                   3125,
                                                   15625,
                                                   78125,
                                                   390625,
                                                   1953125,
                                                   9765625,
                                                   48828125,
                                                   244140625,
                                                   1220703125,
                                                   6103515625,
                                                   30517578125,
                                                   152587890625,
                                                   762939453125,
                                                   3814697265625,
                                                   19073486328125,
                                                   95367431640625,
                                                   476837158203125,
                                                   2384185791015625,
                                                   11920928955078125,
                                                   59604644775390625,
                                                   298023223876953125,
                                                   1490116119384765625,
                                                   7450580596923828125};

static double raise_two(long exponent)
{
    const guint64 bits = (guint64)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1);
    double value = 0;

    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Ten is five times two, and only the five needs rounding. That is done once: by one operation on
 * exact doubles, or from a quotient of 62 bits whose last one says whether anything remains. */
static inline gboolean scale_exactly(guint64 digits, size_t count, long exponent, double *value)
{
    const long size = labs(exponent);

    if (count <= DBL_DIG && size <= MOST_EXACT_POWER) {
        const double power = (double)(gint64)fives[size];
        const double exact = (double)(gint64)digits;
        *value = (exponent < 0 ? exact / power : exact * power) * raise_two(exponent);
        return TRUE;
    }
#ifdef __SIZEOF_INT128__
    if (size <= MOST_WIDE_POWER && exponent >= 0) {
        *value = (double)((__uint128_t)digits * fives[size]) * raise_two(exponent);
        return TRUE;
    }
    if (size <= MOST_WIDE_POWER) {
        const int shift = __builtin_clzll(digits | 1) + 62 - __builtin_clzll(fives[size]);
        const __uint128_t dividend = (__uint128_t)digits << shift;
        const guint64 quotient = (guint64)(dividend / fives[size]);
        const guint64 remains = quotient * fives[size] != (guint64)dividend;
        *value = (double)(gint64)(quotient | remains) * raise_two(exponent - shift);
        return TRUE;
    }
#endif
    return FALSE;
}

static double evaluate(const Numeral *numeral, const char *start, const char *end)
{
    size_t count = numeral->whole + numeral->decimals;
    double value = 0;

    for (const char *at = start; count > MOST_DIGITS && (*at == '0' || *at == numeral->mark); at++)
        count -= *at == '0';
    if (count <= MOST_DIGITS && labs(numeral->exponent) < HUGE_EXPONENT &&
        scale_exactly(numeral->digits, count, numeral->exponent - (long)numeral->decimals, &value))
        return value;

    g_autofree char *copy = g_strdelimit(g_strndup(start, (size_t)(end - start)), ",", '.');
    return g_ascii_strtod(copy, NULL);
}

/* Appends `count` characters to `digits`, of which it takes up to eight, and notes any that is not
 * a digit. */
static inline guint64 append_word(guint64 digits, const char *text, long count, guint64 *others)
{
    static const guint32 powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const long taken = CLAMP(count, 0, 8);
    const guint64 word = adit_digits_load(text) << (32 - 4 * taken) << (32 - 4 * taken);

    *others |= adit_digits_find_others(word);
    return digits * powers[taken] + adit_digits_join(word);
}

gboolean adit_cell_read_long(const char *text, size_t length, char mark, double *value)
{
    const char *start = text + (*text == '-');
    const char *end = text + length;
    const long whole =
        __builtin_ctzll(adit_digits_find_others(adit_digits_load(start)) | 1ULL << 63) / 8;
    long exponent = 0;
    guint64 others = 0;

    if (end - start <= 8 || start[whole] != mark)
        return FALSE;
    if ((end[-4] | ('e' ^ 'E')) == 'e' && (end[-3] == '+' || end[-3] == '-')) {
        exponent = (long)append_word(0, end - 2, 2, &others) * (end[-3] == '-' ? -1 : 1);
        end -= 4;
    }

    const char *fraction = start + whole + 1;
    const long decimals = end - fraction;
    guint64 digits = append_word(0, start, whole, &others);
    const long count = decimals + (digits > 0 ? whole : 0);
    for (long at = 0; at < MOST_DIGITS; at += 8)
        digits = append_word(digits, fraction + at, decimals - at, &others);
    if (others || count > MOST_DIGITS ||
        !scale_exactly(digits, (size_t)count, exponent - decimals, value))
        return FALSE;
    *value = copysign(*value, (double)(text - start));
    return TRUE;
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
    while (*words &&
           (strlen(*words) > (size_t)(end - at) || memcmp(at, *words, strlen(*words)) != 0))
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
        if (strlen(*words) == length && g_ascii_strncasecmp(text, *words, length) == 0)
            return TRUE;
    }
    return FALSE;
}

gboolean adit_cell_is_missing(const char *text, size_t length, const AditSpelling *spelling)
{
    static const char *const usual[] = {"NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "?", ".", NULL};

    return length == 0 ||
           (!spelling->has_only_those && length <= LONGEST_USUAL_WORD &&
            is_one_of(text, length, usual)) ||
           (spelling->missing && is_one_of(text, length, spelling->missing));
}

static AditCellKind read_word(const char *text, size_t length, const AditSpelling *spelling)
{
    static const char *const dashes[] = {"-", "--", "---", "----", "\u2013", "\u2014", NULL};

    if (!adit_cell_is_missing(text, length, spelling))
        return !spelling->has_only_those && is_one_of(text, length, dashes) ? ADIT_CELL_DASHES
                                                                            : ADIT_CELL_TEXT;
    return !spelling->has_only_those && length >= 2 && memcmp(text, "Nan", MIN(length, 3)) == 0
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
