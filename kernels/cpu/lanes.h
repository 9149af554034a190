/* A vector of floats as wide as the instruction set allows, and the few operations on it that C's
 * vector extension lacks. Nothing else in the kernels knows the instruction set. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#if defined(__SSE2__)
#include <immintrin.h>
#endif

/* SCREEN_STEP slots are scored at once, in two registers each. */
#if defined(__AVX512F__)
enum { LANES = 16, SCREEN_STEP = 6 };
#elif defined(__AVX2__)
enum { LANES = 8, SCREEN_STEP = 5 };
#else
enum { LANES = 4, SCREEN_STEP = 4 };
#endif

typedef float Lanes __attribute__((vector_size(LANES * sizeof(float)), may_alias));
typedef int32_t IntLanes __attribute__((vector_size(LANES * sizeof(float)), may_alias));

static inline Lanes lanes_load(const float *aligned)
{
    return *(const Lanes *)aligned;
}

static inline Lanes lanes_load_unaligned(const float *values)
{
    Lanes loaded;

    __builtin_memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static inline void lanes_store(float *aligned, Lanes value)
{
    *(Lanes *)aligned = value;
}

static inline Lanes lanes_all(float value)
{
    return value - (Lanes){0};
}

static inline Lanes lanes_abs(Lanes value)
{
    return (Lanes)((IntLanes)value & INT32_MAX);
}

/* Per lane: a < b ? yes : no. */
static inline IntLanes lanes_choose(Lanes a, Lanes b, IntLanes yes, IntLanes no)
{
#if defined(__AVX512F__)
    return (IntLanes)_mm512_mask_mov_epi32((__m512i)no, _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ),
                                           (__m512i)yes);
#else
    IntLanes less = a < b;
    return (less & yes) | (~less & no);
#endif
}

static inline Lanes lanes_min(Lanes a, Lanes b)
{
#if defined(__AVX512F__)
    return _mm512_min_ps(a, b);
#elif defined(__AVX2__)
    return _mm256_min_ps(a, b);
#elif defined(__SSE2__)
    return _mm_min_ps(a, b);
#else
    return (Lanes)lanes_choose(a, b, (IntLanes)a, (IntLanes)b);
#endif
}

static inline Lanes lanes_max(Lanes a, Lanes b)
{
#if defined(__AVX512F__)
    return _mm512_max_ps(a, b);
#elif defined(__AVX2__)
    return _mm256_max_ps(a, b);
#elif defined(__SSE2__)
    return _mm_max_ps(a, b);
#else
    return (Lanes)lanes_choose(b, a, (IntLanes)a, (IntLanes)b);
#endif
}

static inline Lanes lanes_sqrt(Lanes value)
{
#if defined(__AVX512F__)
    return _mm512_sqrt_ps(value);
#elif defined(__AVX2__)
    return _mm256_sqrt_ps(value);
#else
    for (int lane = 0; lane < LANES; lane++)
        value[lane] = __builtin_sqrtf(value[lane]);
    return value;
#endif
}

/* 1/value and 1/√value, to a few units in the last place, for normal values above 0. A step of
 * Newton's method from the processor's estimate is faster than dividing. */
static inline Lanes lanes_invert(Lanes value)
{
#if defined(__AVX512F__)
    const Lanes guess = _mm512_rcp14_ps(value);
    return guess * (2 - value * guess);
#else
    return 1 / value;
#endif
}

static inline Lanes lanes_invert_root(Lanes value)
{
#if defined(__AVX512F__)
    const Lanes guess = _mm512_rsqrt14_ps(value);
#elif defined(__AVX2__)
    const Lanes guess = _mm256_rsqrt_ps(value);
#else
    const Lanes guess = 1 / lanes_sqrt(value);
#endif
    return guess * (1.5f - 0.5f * value * guess * guess);
}

/* The lanes of the two in turn: first from their low halves, and then from their high ones. */
static inline void lanes_zip(Lanes a, Lanes b, Lanes *low, Lanes *high)
{
#if defined(__AVX512F__)
    *low = __builtin_shufflevector(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    *high =
        __builtin_shufflevector(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
#elif defined(__AVX2__)
    *low = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    *high = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
#else
    *low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    *high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
#endif
}

static inline float lanes_greatest(Lanes value)
{
#if defined(__AVX512F__)
    return _mm512_reduce_max_ps(value);
#else
    for (size_t half = LANES / 2; half > 0; half /= 2) {
        Lanes low;
        Lanes high;

        lanes_zip(value, value, &low, &high);
        value = lanes_max(low, high);
    }
    return value[0];
#endif
}

/* Between these two calls subnormal numbers count as 0, where they would be very slow. */
static inline unsigned lanes_flush_subnormals(void)
{
#if defined(__SSE2__)
    const unsigned state = _mm_getcsr();
    _mm_setcsr(state | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return state;
#else
    return 0;
#endif
}

static inline void lanes_restore_subnormals(unsigned state)
{
#if defined(__SSE2__)
    _mm_setcsr(state);
#else
    (void)state;
#endif
}

/* A bit for each lane where a <= b. */
static inline uint32_t lanes_at_most(Lanes a, Lanes b)
{
#if defined(__AVX512F__)
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((Lanes)(a <= b));
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((Lanes)(a <= b));
#else
    IntLanes bits = (a <= b) & (IntLanes){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

/* A bit for each lane below `count`. */
static inline uint32_t lanes_mark_first(size_t count)
{
    return (1u << (count < LANES ? count : LANES)) - 1;
}

/* Writes base + i for each set bit i of 16, and returns how many. It may write all 16 places. */
static inline uint32_t lanes_list_bits(uint32_t bits, uint32_t base, uint32_t *list)
{
#if defined(__AVX512F__)
    IntLanes all = (int32_t)base + (IntLanes){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    _mm512_storeu_si512(list, _mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)all));
    return (uint32_t)__builtin_popcount(bits);
#else
    uint32_t count = 0;
    for (; bits; bits &= bits - 1)
        list[count++] = base + (uint32_t)__builtin_ctz(bits);
    return count;
#endif
}

/* Per lane: value[places[lane]]. Places count modulo LANES. */
static inline Lanes lanes_pick(Lanes value, IntLanes places)
{
#if defined(__AVX512F__)
    return _mm512_permutexvar_ps((__m512i)places, value);
#elif defined(__AVX2__)
    return _mm256_permutevar8x32_ps(value, (__m256i)places);
#else
    places &= LANES - 1;
    return (Lanes){value[places[0]], value[places[1]], value[places[2]], value[places[3]]};
#endif
}

/* Per lane: table[places[lane]]. The table has `count` values, and room for a multiple of 32. */
static inline Lanes lanes_look_up(const float *table, __attribute__((unused)) size_t count,
                                  IntLanes places)
{
#if defined(__AVX512F__)
    /* A few permutations are much faster than gathering. */
    if (count > 256)
        return _mm512_i32gather_ps((__m512i)places, table, sizeof(float));

    Lanes found = {0};
    for (size_t first = 0; first < count; first += 32)
        found = _mm512_mask_mov_ps(
            found, _mm512_cmpge_epi32_mask((__m512i)places, _mm512_set1_epi32((int)first)),
            _mm512_permutex2var_ps(_mm512_loadu_ps(table + first), (__m512i)places,
                                   _mm512_loadu_ps(table + first + 16)));
    return found;
#elif defined(__AVX2__)
    return _mm256_i32gather_ps(table, (__m256i)places, sizeof(float));
#else
    return (Lanes){table[places[0]], table[places[1]], table[places[2]], table[places[3]]};
#endif
}

/* A vector of doubles of the same size. */
enum { DOUBLES = LANES / 2 };

typedef double Doubles __attribute__((vector_size(DOUBLES * sizeof(double)), may_alias));

/* Turns DOUBLES lines, each read from `first` on, into as many rows. */
static inline void doubles_transpose(const double *const *lines, size_t first, Doubles *rows)
{
#if defined(__AVX512F__)
    /* Loading in halves does one of the three rounds of shuffles for free. */
#pragma GCC unroll 2
    for (size_t half = 0; half < 8; half += 4) {
        __m512d joined[4];
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            const size_t line = i + (i & 2);
            joined[i] = _mm512_insertf64x4(
                _mm512_castpd256_pd512(_mm256_loadu_pd(lines[line] + first + half)),
                _mm256_loadu_pd(lines[line + 2] + first + half), 1);
        }
        const __m512d even[2] = {_mm512_unpacklo_pd(joined[0], joined[1]),
                                 _mm512_unpacklo_pd(joined[2], joined[3])};
        const __m512d odd[2] = {_mm512_unpackhi_pd(joined[0], joined[1]),
                                _mm512_unpackhi_pd(joined[2], joined[3])};
        rows[half] = _mm512_shuffle_f64x2(even[0], even[1], 0x88);
        rows[half + 1] = _mm512_shuffle_f64x2(odd[0], odd[1], 0x88);
        rows[half + 2] = _mm512_shuffle_f64x2(even[0], even[1], 0xdd);
        rows[half + 3] = _mm512_shuffle_f64x2(odd[0], odd[1], 0xdd);
    }
#elif defined(__AVX2__)
#pragma GCC unroll 2
    for (size_t half = 0; half < 4; half += 2) {
        const __m256d low = _mm256_loadu2_m128d(lines[2] + first + half, lines[0] + first + half);
        const __m256d high = _mm256_loadu2_m128d(lines[3] + first + half, lines[1] + first + half);
        rows[half] = _mm256_unpacklo_pd(low, high);
        rows[half + 1] = _mm256_unpackhi_pd(low, high);
    }
#else
    rows[0] = (Doubles){lines[0][first], lines[1][first]};
    rows[1] = (Doubles){lines[0][first + 1], lines[1][first + 1]};
#endif
}
