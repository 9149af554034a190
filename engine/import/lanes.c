/* Reads plain numbers four at a time.
 *
 * A lane holds eight characters of one cell. A cell takes up to three such words, counted from its
 * end, so that a digit's place in them gives its weight once the mark is taken out. */
#include "engine/import/lanes.h"

#include "engine/import/avx2.h"

#include <float.h>

#ifdef __x86_64__
#include <immintrin.h>

enum {
    LANES = ADIT_LANES,
    WORD = 8,
    MOST_WORDS = 3,
    EXPONENT_LENGTH = 4,
    MOST_EXACT_POWER = 22, /* of ten, in a double */
    NO_MARK = 32,
};

/* A comparison gives all ones in the lanes where it holds. */
typedef gint64 Lanes __attribute__((vector_size(LANES * WORD)));
typedef guint8 Bytes __attribute__((vector_size(LANES * WORD)));
typedef double Reals __attribute__((vector_size(LANES * WORD)));

/* How a run of cells is read. It is constant in each copy of the loop. */
typedef struct {
    int words;
    int suffix;        /* the length of an exponent, or 0 */
    gboolean is_whole; /* a mark is a flaw */
} Form;

/* The cells' characters, side by side. */
typedef struct {
    _Alignas(Lanes) gint64 lengths[ADIT_MOST_IN_LANES];
    gint64 starts[ADIT_MOST_IN_LANES];
    gint64 words[MOST_WORDS][ADIT_MOST_IN_LANES];
    gint64 exponents[ADIT_MOST_IN_LANES];
} Gathered;

typedef struct {
    Lanes words[MOST_WORDS + 1]; /* the value of each digit, and 0 in all other bytes */
    Lanes length;                /* without the sign and the exponent */
    Lanes decimals;              /* or NO_MARK */
    Lanes is_negative;
    Lanes starts_with_zero;
    Lanes flaws;             /* not 0 in a cell to decline */
    Reals parts[MOST_WORDS]; /* the number in each word */
    Reals power;             /* to divide by */
} Numerals;

static ADIT_AVX2_INLINE Lanes choose(Lanes condition, Lanes one, Lanes other)
{
    return (Lanes)_mm256_blendv_pd((__m256d)other, (__m256d)one, (__m256d)condition);
}

static ADIT_AVX2_INLINE Lanes load(const gint64 *words)
{
    return (Lanes)_mm256_load_si256((const __m256i *)words);
}

/* The bytes of a word that are among the last `count` of its cell. */
static ADIT_AVX2_INLINE Lanes mask_last(Lanes count, int word)
{
    const __m256i bits =
        _mm256_subs_epu16(_mm256_set1_epi64x(64L * (word + 1)), (__m256i)(count << 3));

    return (Lanes)_mm256_sllv_epi64(_mm256_set1_epi64x(-1), bits);
}

static ADIT_AVX2_INLINE Lanes find_above_nine(Lanes digits)
{
    return (Lanes)_mm256_subs_epu8((__m256i)digits, _mm256_set1_epi8(9));
}

static ADIT_AVX2_INLINE void read_digits(const Gathered *cells, size_t first, char mark, Form form,
                                         Numerals *numerals)
{
    const Lanes start = load(cells->starts + first);
    const Lanes is_negative = (start & 0xff) == '-';
    const Lanes length = load(cells->lengths + first) + is_negative - form.suffix;
    Lanes places = {0}; /* of marks: NO_MARK, plus the characters that follow */
    Lanes flaws = {0};

    for (int word = 0; word < form.words; word++) {
        const Lanes digits = (load(cells->words[word] + first) ^ (gint64)ADIT_EVERY_BYTE('0')) &
                             mask_last(length, word);
        const Lanes marks =
            form.is_whole ? (Lanes){0} : (Lanes)((Bytes)digits == (guint8)(mark ^ '0'));

        numerals->words[word] = digits & ~marks;
        flaws |= find_above_nine(digits & ~marks);
        places += marks &
                  (gint64)(0x0001020304050607 + ADIT_EVERY_BYTE((guint64)(NO_MARK + WORD * word)));
    }
    numerals->words[form.words] = (Lanes){0};
    numerals->length = length;
    numerals->decimals = (Lanes)_mm256_sad_epu8((__m256i)places, _mm256_setzero_si256()) ^ NO_MARK;
    numerals->is_negative = is_negative;
    numerals->starts_with_zero =
        choose(is_negative, (start & 0xff00) == '0' << 8, (start & 0xff) == '0');
    numerals->flaws = flaws;
}

/* Of e+05 or E-12, at the cells' ends. */
static ADIT_AVX2_INLINE Lanes read_exponents(Lanes raw, Lanes *flaws)
{
    const Lanes lead = (raw & 0xffff) | ('e' ^ 'E');
    const Lanes is_negative = lead == ('e' | '-' << 8);
    const Lanes digits = (raw ^ (gint64)ADIT_EVERY_BYTE('0')) & 0xffff0000;
    const Lanes size = (Lanes)_mm256_srli_epi64(
        _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(10 | 1 << 8)), 16);

    *flaws |= find_above_nine(digits) | ~(is_negative | (lead == ('e' | '+' << 8)));
    return choose(is_negative, -size, size);
}

static ADIT_AVX2_INLINE Lanes find_whole(const Numerals *numerals, Form form)
{
    return form.is_whole ? (Lanes){0} - 1 : numerals->decimals == NO_MARK;
}

static ADIT_AVX2_INLINE Lanes tell_kinds(const Numerals *numerals, char mark, Form form)
{
    const Lanes whole = (Lanes){0} + ADIT_CELL_WHOLE;
    const Lanes decimal = (Lanes){0} + (mark == '.' ? ADIT_CELL_POINT : ADIT_CELL_COMMA);
    const Lanes is_code =
        numerals->starts_with_zero & ~numerals->is_negative & (numerals->length > 1);
    const Lanes is_unclear = (numerals->decimals == 3) & (numerals->length > 4) &
                             (numerals->length < WORD) & ~numerals->starts_with_zero;

    if (form.suffix)
        return choose(find_whole(numerals, form), whole, decimal);
    return choose(find_whole(numerals, form),
                  whole - (is_code & (ADIT_CELL_WHOLE - ADIT_CELL_CODE)),
                  decimal + (is_unclear & (ADIT_CELL_POINT_OR_GROUPS - ADIT_CELL_POINT)));
}

/* For numbers below 2^52, which become the fraction of that power. */
static ADIT_AVX2_INLINE Reals to_reals(Lanes numbers)
{
    const Reals power = (Reals){0} + 0x1p52;

    return (Reals)(numbers | (Lanes)power) - power;
}

/* As adit_digits_join() does. */
static ADIT_AVX2_INLINE Reals join(Lanes digits)
{
    const __m256i pairs = _mm256_maddubs_epi16((__m256i)digits, _mm256_set1_epi16(10 | 1 << 8));
    const __m256i fours = _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 | 1 << 16));

    return to_reals(
        (Lanes)(_mm256_mul_epu32(fours, _mm256_set1_epi64x(10000)) + _mm256_srli_epi64(fours, 32)));
}

static ADIT_AVX2_INLINE Reals raise_ten(Lanes exponent, Form form)
{
    const __m256i small = _mm256_setr_epi32(1, 10, 100, 1000, 10000, 100000, 1000000, 10000000);
    Reals power =
        to_reals((Lanes)_mm256_permutevar8x32_epi32(small, (__m256i)exponent) & G_MAXUINT32);

    for (int word = 1; word < form.words; word++)
        power = (Reals)choose(exponent >= (gint64)WORD * word, (Lanes)(power * 1e8), (Lanes)power);
    return power;
}

/* The digits before the mark close up to those after it. */
static ADIT_AVX2_INLINE void weigh(Numerals *numerals, const gint64 *exponents, Form form)
{
    Lanes scale = numerals->decimals & (NO_MARK - 1);

    for (int word = 0; word < form.words; word++) {
        const __m256i moved = _mm256_slli_epi64((__m256i)numerals->words[word], 8) |
                              _mm256_srli_epi64((__m256i)numerals->words[word + 1], 56);
        const Lanes stays = mask_last(numerals->decimals, word);

        numerals->parts[word] =
            form.is_whole ? join(numerals->words[word])
                          : join((numerals->words[word] & stays) | ((Lanes)moved & ~stays));
    }
    if (form.suffix)
        scale -= read_exponents(load(exponents), &numerals->flaws);
    if (form.words == MOST_WORDS)
        numerals->flaws |= (scale < 0) | (scale > MOST_EXACT_POWER);
    if (!form.is_whole)
        numerals->power = raise_ten(scale, form);
}

/* The sign of each lane says whether it holds a number of one of the `kinds`. */
static ADIT_AVX2_INLINE Lanes judge(const Numerals *numerals, char mark, unsigned kinds, Form form)
{
    const Lanes is_whole = find_whole(numerals, form);
    const Lanes digits = numerals->length - 1 - is_whole;
    const Lanes is_wanted = (Lanes)_mm256_sllv_epi64(
        _mm256_set1_epi64x(kinds), (__m256i)(63 - tell_kinds(numerals, mark, form)));

    /* A difference is negative where a limit is passed. */
    Lanes excess = (digits - 1) | (NO_MARK - numerals->decimals);
    if (form.words > 1)
        excess |= ((gint64)WORD * form.words - numerals->length) | (is_whole & (DBL_DIG - digits));
    return is_wanted & ~excess & (numerals->flaws == 0);
}

/* Up to 15 digits and the power are exact, so one division rounds correctly. More digits are the
 * exact sum of two doubles, and the quotient gets a correction from the exact remainder. That is
 * good to 51 bits, and a cell is declined if so small a doubt could turn the rounding. */
static ADIT_AVX2_INLINE Reals evaluate(Numerals *numerals, Form form)
{
    const Reals weight = (Reals){0} + 1e8;
    const Reals low = numerals->parts[0];
    const Reals power = form.is_whole ? (Reals){0} + 1 : numerals->power;

    if (form.words == 1)
        return low / power;
    if (form.words == 2)
        return _mm256_fmadd_pd(numerals->parts[1], weight, low) / power;

    const Reals high = _mm256_fmadd_pd(numerals->parts[2], weight, numerals->parts[1]);
    const Reals rounded = _mm256_fmadd_pd(high, weight, low);
    const Reals rest = _mm256_fmsub_pd(high, weight, rounded) + low;
    const Reals quotient = rounded / power;
    const Reals correction = (_mm256_fnmadd_pd(quotient, power, rounded) + rest) / power;
    const Reals value = _mm256_fmadd_pd(correction, (Reals){0} + (1 + 0x1p-48), quotient);

    numerals->flaws |= value != _mm256_fmadd_pd(correction, (Reals){0} + (1 - 0x1p-48), quotient);
    return value;
}

/* In several short loops, whose turns the processor can overlap. */
static ADIT_AVX2_INLINE guint64 read_as(Gathered *cells, const char *const *ends, size_t count,
                                        char mark, unsigned kinds, double *values, Form form)
{
    Numerals numerals[ADIT_MOST_IN_LANES / LANES];
    guint64 taken = 0;

    for (size_t i = 0; form.words > 1 && i < count; i++) {
        for (int word = form.suffix ? 0 : 1; word < form.words; word++)
            memcpy(&cells->words[word][i], ends[i] - form.suffix - (ptrdiff_t)WORD * (word + 1),
                   WORD);
        if (form.suffix)
            memcpy(&cells->exponents[i], ends[i] - form.suffix, WORD);
    }
    for (size_t i = 0; i < count; i += LANES)
        read_digits(cells, i, mark, form, &numerals[i / LANES]);
    for (size_t i = 0; i < count; i += LANES)
        weigh(&numerals[i / LANES], cells->exponents + i, form);
    for (size_t i = 0; i < count; i += LANES) {
        const Lanes value = (Lanes)evaluate(&numerals[i / LANES], form) |
                            (numerals[i / LANES].is_negative & G_MININT64);
        memcpy(values + i, &value, sizeof value);
    }
    for (size_t i = 0; i < count; i += LANES)
        taken |=
            (guint64)_mm256_movemask_pd((__m256d)judge(&numerals[i / LANES], mark, kinds, form))
            << i;
    return taken;
}

/* The first cell tells whether to expect exponents, and the longest how many words it takes. */
ADIT_AVX2 guint64 adit_lanes_read(const AditCells *cells, char mark, unsigned kinds, double *values)
{
    const size_t count = cells->count / LANES * LANES;
    const uint32_t *bounds = cells->bounds;
    const char *ends[ADIT_MOST_IN_LANES];
    Gathered gathered;
    gint64 longest = 0;

    if (count == 0)
        return 0;
    for (size_t i = 0; i < count; i++, bounds += cells->stride) {
        const char *start = cells->text + bounds[0];
        const char *end = ends[i] = cells->text + bounds[1] - 1;

        gathered.lengths[i] = end - start;
        longest = MAX(longest, end - start);
        memcpy(&gathered.starts[i], start, WORD);
        memcpy(&gathered.words[0][i], end - WORD, WORD);
    }
    if (gathered.lengths[0] > EXPONENT_LENGTH && (ends[0][-EXPONENT_LENGTH] | ('e' ^ 'E')) == 'e')
        return read_as(&gathered, ends, count, mark, kinds, values,
                       (Form){MOST_WORDS, EXPONENT_LENGTH});
    if (longest <= WORD && kinds >> ADIT_CELL_POINT == 0)
        return read_as(&gathered, ends, count, mark, kinds, values, (Form){1, .is_whole = TRUE});
    if (longest <= WORD)
        return read_as(&gathered, ends, count, mark, kinds, values, (Form){1});
    if (longest <= 2L * WORD)
        return read_as(&gathered, ends, count, mark, kinds, values, (Form){2});
    return read_as(&gathered, ends, count, mark, kinds, values, (Form){MOST_WORDS});
}

#else

guint64 adit_lanes_read(const AditCells *cells, char mark, unsigned kinds, double *values)
{
    return 0;
}

#endif
