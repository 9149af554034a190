/* Splits many plain lines in one sweep. */
#include "engine/import/sweep.h"

#include "engine/import/avx2.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { BLOCK = 64, HALF = 32, UNROLLED = 4 };

/* What the blocks so far come to. A carry is the bit that the last block hands to the next. */
typedef struct {
    size_t lines;
    size_t returns;
    size_t bounds;
    guint64 flaws;
    guint64 foreign;
    guint64 feed_carry;
    guint64 return_carry;
    guint64 quote_carry; /* all ones between quotes */
    unsigned char solid_carry;
} Tally;

/* Here and below, a mask has a bit for each byte of a block. */
static ADIT_AVX2_INLINE guint64 gather_bits(__m256i low, __m256i high)
{
    return (guint32)_mm256_movemask_epi8(low) | (guint64)(guint32)_mm256_movemask_epi8(high)
                                                    << HALF;
}

static ADIT_AVX2_INLINE guint64 find(const __m256i *halves, char letter)
{
    const __m256i wanted = _mm256_set1_epi8(letter);

    return gather_bits(_mm256_cmpeq_epi8(halves[0], wanted), _mm256_cmpeq_epi8(halves[1], wanted));
}

/* Printable ASCII, the space aside. */
static ADIT_AVX2_INLINE guint64 find_solids(const __m256i *halves)
{
    const __m256i space = _mm256_set1_epi8(' ');

    return gather_bits(_mm256_cmpgt_epi8(halves[0], space), _mm256_cmpgt_epi8(halves[1], space));
}

/* Each bit says whether an odd number of quotes lie up to it. */
static guint64 find_quoted(guint64 quotes)
{
    for (int reach = 1; reach < BLOCK; reach *= 2)
        quotes ^= quotes << reach;
    return quotes;
}

/* Tallies the bytes that `within` marks, and returns those that end a cell. */
static ADIT_AVX2_INLINE guint64 sweep_block(const AditDialect *dialect, const char *text,
                                            guint64 within, gboolean checks_rows, Tally *tally)
{
    const __m256i halves[] = {_mm256_loadu_si256((const __m256i *)text),
                              _mm256_loadu_si256((const __m256i *)(text + HALF))};
    const guint64 feeds = find(halves, '\n') & within;
    const guint64 quotes = dialect->quote ? find(halves, dialect->quote) & within : 0;
    guint64 ends = (find(halves, dialect->separator) & within) | feeds;
    const guint64 solids = find_solids(halves) & within & ~ends & ~quotes;

    if ((within & ~solids & ~ends) | tally->return_carry | tally->quote_carry) {
        const guint64 returns = find(halves, '\r') & within;
        const guint64 foreign = gather_bits(halves[0], halves[1]) & within;
        const guint64 quoted = find_quoted(quotes) ^ tally->quote_carry;

        ends |= returns;
        tally->flaws |= within & ~(solids | ends | quotes | foreign | find(halves, ' '));
        tally->flaws |= (returns << 1 | tally->return_carry) & ~feeds;
        tally->flaws |= quoted & ends;
        tally->foreign |= foreign;
        tally->returns += (size_t)__builtin_popcountll(returns);
        tally->return_carry = returns >> (BLOCK - 1);
        tally->quote_carry = -(quoted >> (BLOCK - 1));
    }
    if (checks_rows) {
        unsigned long long sum = 0;

        /* A solid byte, added to a line of ones, carries into its break: the line is not blank. */
        tally->solid_carry = _addcarry_u64(tally->solid_carry, ~feeds, solids, &sum);
        tally->flaws |= feeds & ~(guint64)sum;
        tally->flaws |= (feeds << 1 | tally->feed_carry) & find(halves, *dialect->comment) & within;
        tally->feed_carry = feeds >> (BLOCK - 1);
    }
    tally->lines += (size_t)__builtin_popcountll(feeds);
    tally->bounds += (size_t)__builtin_popcountll(ends);
    return ends;
}

static guint64 mark_within(size_t left)
{
    return left < BLOCK ? (G_GUINT64_CONSTANT(1) << left) - 1 : G_MAXUINT64;
}

static ADIT_AVX2 Tally count_lines(AditDialect dialect, const char *text, size_t length)
{
    Tally tally = {.feed_carry = 1};

    for (size_t at = 0; at < length && !tally.flaws; at += BLOCK)
        sweep_block(&dialect, text + at, mark_within(length - at), TRUE, &tally);
    return tally;
}

/* Stops once it has more than `most`. Every block writes at least as many bounds as most blocks
 * have, and the next overwrites the spare ones, so that the loop's end is foreseen. */
static ADIT_AVX2 Tally list_bounds(AditDialect dialect, const char *text, size_t length,
                                   size_t most, uint32_t *bounds)
{
    const size_t usual = MIN((size_t)((double)most / (double)length * BLOCK) + 2, BLOCK);
    Tally tally = {0};

    bounds[0] = 0;
    for (size_t at = 0; at < length && !tally.flaws && tally.bounds <= most; at += BLOCK) {
        uint32_t *next = bounds + 1 + tally.bounds;
        guint64 ends = sweep_block(&dialect, text + at, mark_within(length - at), FALSE, &tally);
        const uint32_t *last = MAX(bounds + 1 + tally.bounds, next + usual);

        for (; next < last; next += UNROLLED) {
            for (size_t i = 0; i < UNROLLED; i++, ends &= ends - 1)
                ((volatile uint32_t *)next)[i] = (uint32_t)(at + 1 + _tzcnt_u64(ends));
        }
    }
    return tally;
}

/* The limits on cells and lines cannot be passed within such a length. */
static gboolean suits(const AditDialect *dialect, size_t length)
{
    return dialect->separator != ' ' && !dialect->is_arff && !dialect->has_escapes &&
           dialect->quote != dialect->separator && length <= ADIT_LONGEST_CELL &&
           adit_may_use_avx2();
}

static gboolean is_plain(const Tally *tally)
{
    return !tally->flaws && tally->bounds <= ADIT_MOST_COLUMNS &&
           (tally->returns == 0 || tally->returns == tally->lines);
}

size_t adit_sweep_count(const AditSplitter *splitter, size_t end)
{
    if (!suits(splitter->dialect, end - splitter->at))
        return 0;

    const Tally tally =
        count_lines(*splitter->dialect, splitter->window->text + splitter->at, end - splitter->at);
    return is_plain(&tally) ? tally.lines : 0;
}

AditSweep adit_sweep_split(AditSplitter *splitter, size_t rows)
{
    const AditWindow *window = splitter->window;
    const size_t width = splitter->dialect->width;

    if (!suits(splitter->dialect, window->length) || (guint64)rows * width > window->length)
        return (AditSweep){0};
    adit_splitter_reserve(splitter, rows * (width + 1) + BLOCK + UNROLLED);

    const Tally tally = list_bounds(*splitter->dialect, window->text, window->length,
                                    rows * (width + 1), splitter->bounds);
    const size_t stride = width + (tally.returns > 0);
    gboolean is_even = is_plain(&tally) && tally.lines == rows && tally.bounds == rows * stride &&
                       splitter->bounds[tally.bounds] == window->length;

    for (size_t row = 1; is_even && row <= rows; row++)
        is_even = window->text[splitter->bounds[row * stride] - 1] == '\n';
    return (AditSweep){is_even ? rows : 0, stride, !tally.foreign};
}

#else

size_t adit_sweep_count(const AditSplitter *splitter, size_t end)
{
    return 0;
}

AditSweep adit_sweep_split(AditSplitter *splitter, size_t rows)
{
    return (AditSweep){0};
}

#endif
