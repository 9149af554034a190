/* Numbers as text. */
#include "engine/base/format.h"

#include "engine/base/error.h"

#include <float.h>
#include <langinfo.h>
#include <math.h>

enum { SHORT_DECIMALS = 4, SHORT_SCALE = 10000 };

const char *adit_format_rounded(double value, int digits, AditText *buffer)
{
    char format[8];

    g_snprintf(format, sizeof format, "%%.%dg", digits);
    return g_ascii_formatd(buffer->text, sizeof buffer->text, format, value);
}

/* Most data has few decimals, and printf takes ten times as long over them. */
static gboolean format_short(double value, AditText *buffer)
{
    const double scaled = rint(fabs(value) * SHORT_SCALE);
    char digits[24];
    char *first = digits + sizeof digits;

    if (!(scaled < 1e15) || scaled / SHORT_SCALE != fabs(value))
        return FALSE;
    *--first = '\0';
    for (guint64 rest = (guint64)scaled, place = 0; rest > 0 || place <= SHORT_DECIMALS; place++) {
        if (place == SHORT_DECIMALS && *first)
            *--first = '.';
        if (place >= SHORT_DECIMALS || *first || rest % 10)
            *--first = (char)('0' + rest % 10);
        rest /= 10;
    }
    if (value < 0)
        *--first = '-';
    g_strlcpy(buffer->text, first, sizeof buffer->text);
    return TRUE;
}

/* Spares most computed numbers a try with 15 digits. */
static gboolean is_near_15_digits(double value)
{
    const long double scaled = fabsl(value) * exp10l(14 - floor(log10(fabs(value))));

    return fabsl(scaled - rintl(scaled)) <= scaled * (DBL_EPSILON / 2 + 8 * LDBL_EPSILON);
}

const char *adit_format_number(double value, int digits, AditText *buffer)
{
    if (digits == ADIT_DIGITS_EXACT && format_short(value, buffer))
        return buffer->text;
    if (isnan(value))
        g_strlcpy(buffer->text, "NA", sizeof buffer->text);
    else if (isinf(value))
        g_strlcpy(buffer->text, value > 0 ? "Inf" : "-Inf", sizeof buffer->text);
    else if (fabs(value) < 1e15 && value == floor(value))
        g_snprintf(buffer->text, sizeof buffer->text, "%" G_GINT64_FORMAT, (gint64)value);
    else if (digits != ADIT_DIGITS_EXACT)
        g_snprintf(buffer->text, sizeof buffer->text, "%.*g", digits, value);
    else if (!is_near_15_digits(value) ||
             g_ascii_strtod(adit_format_rounded(value, 15, buffer), NULL) != value)
        adit_format_rounded(value, 17, buffer);
    return buffer->text;
}

static char get_decimal_mark(void)
{
    return *nl_langinfo(RADIXCHAR) == ',' ? ',' : '.';
}

char *adit_localize_number(char *text)
{
    return g_strdelimit(text, ".", get_decimal_mark());
}

char *adit_delocalize_number(char *text)
{
    return g_strdelimit(text, (char[]){get_decimal_mark(), '\0'}, '.');
}

/* The C locale has none. Few fonts have the narrow space that some others ask for. */
static const char *get_group_mark(void)
{
    const char *mark = nl_langinfo(THOUSEP);

    if (!*mark && get_decimal_mark() == '.')
        return ",";
    return strlen(mark) == 1 ? mark : "\u00a0";
}

const char *adit_format_count(guint64 count, AditText *buffer)
{
    char digits[24];
    int length = g_snprintf(digits, sizeof digits, "%" G_GUINT64_FORMAT, count);

    buffer->text[0] = '\0';
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            g_strlcat(buffer->text, get_group_mark(), sizeof buffer->text);
        g_strlcat(buffer->text, (char[]){digits[i], '\0'}, sizeof buffer->text);
    }
    return buffer->text;
}

const char *adit_format_duration(double seconds, AditText *buffer)
{
    if (seconds < 0.00995)
        g_snprintf(buffer->text, sizeof buffer->text, _("%.1f ms"), seconds * 1000);
    else if (seconds < 0.9995)
        g_snprintf(buffer->text, sizeof buffer->text, _("%.0f ms"), seconds * 1000);
    else if (seconds < 60)
        g_snprintf(buffer->text, sizeof buffer->text, _("%.2f s"), seconds);
    else
        g_snprintf(buffer->text, sizeof buffer->text, _("%.0f min %02.0f s"), floor(seconds / 60),
                   floor(fmod(seconds, 60)));
    return buffer->text;
}
