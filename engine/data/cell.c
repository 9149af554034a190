/* Tells what one cell of text holds. */
#include "engine/data/cell.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* Up to here an integer and a power of ten are exact doubles, so their quotient rounds right. */
enum { EXACT_DIGITS = 15 };

static gboolean is_one_of(const char *text, const char *const *words)
{
    for (; *words; words++) {
        if (g_ascii_strcasecmp(text, *words) == 0)
            return TRUE;
    }
    return FALSE;
}

static AditCellKind read_word(const char *text, const char *unsigned_text, double *value)
{
    static const char *const missing[] = {"", "NA", "N/A", "#N/A", "NaN", "-NaN", "?", ".", NULL};
    static const char *const infinite[] = {"Inf", "Infinity", NULL};

    if (is_one_of(unsigned_text, infinite)) {
        *value = INFINITY;
        return ADIT_CELL_INFINITE;
    }
    if (g_str_equal(text, "Na") || g_str_equal(text, "Nan"))
        return ADIT_CELL_MISSING_OR_NAME;
    return is_one_of(text, missing) ? ADIT_CELL_MISSING : ADIT_CELL_TEXT;
}

static size_t read_digits(const char **at, guint64 *digits)
{
    const char *start = *at;

    for (; **at >= '0' && **at <= '9'; ++*at)
        *digits = *digits * 10 + (guint64)(**at - '0');
    return (size_t)(*at - start);
}

static gboolean is_exponent(const char *at)
{
    guint64 digits = 0;

    if (*at != 'e' && *at != 'E')
        return FALSE;
    at += at[1] == '+' || at[1] == '-' ? 2 : 1;
    return read_digits(&at, &digits) > 0 && *at == '\0';
}

static double convert(const char *text, char mark)
{
    g_autofree char *copy = mark == ',' ? g_strdelimit(g_strdup(text), ",", '.') : NULL;

    return g_ascii_strtod(copy ? copy : text, NULL);
}

static AditCellKind read_unsigned(const char *text, const char *start, double *value)
{
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *at = start;
    guint64 digits = 0;
    size_t whole = read_digits(&at, &digits);
    char mark = (char)(*at == '.' || *at == ',' ? *at++ : '\0');
    size_t decimals = read_digits(&at, &digits);
    gboolean is_plain = *at == '\0';

    if (whole + decimals == 0 || !(is_plain || is_exponent(at)))
        return read_word(text, start, value);

    *value = is_plain && whole + decimals <= EXACT_DIGITS ? (double)digits / powers[decimals]
                                                          : convert(start, mark);
    if (isinf(*value))
        return ADIT_CELL_INFINITE;
    if (!mark)
        return is_plain && whole > 1 && *text == '0' ? ADIT_CELL_CODE : ADIT_CELL_WHOLE;
    if (is_plain && decimals == 3 && whole >= 1 && whole <= 3 && *start != '0')
        return mark == '.' ? ADIT_CELL_POINT_OR_GROUPS : ADIT_CELL_COMMA_OR_GROUPS;
    return mark == '.' ? ADIT_CELL_POINT : ADIT_CELL_COMMA;
}

AditCellKind adit_cell_read(const char *text, double *value)
{
    static const char typeset_minus[] = "\u2212";
    size_t sign = *text == '-' || *text == '+' ? 1 : 0;

    if (*text == typeset_minus[0] && g_str_has_prefix(text, typeset_minus))
        sign = strlen(typeset_minus);
    *value = NAN;

    AditCellKind kind = read_unsigned(text, text + sign, value);
    if (sign && *text != '+')
        *value = -*value;
    return kind;
}
