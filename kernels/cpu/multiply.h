/* The product of two matrices of floats, of the sizes that a sheaf of rows meets in a layer. */
#pragma once

#include "kernels/cpu/curves.h"

/* So many vectors of six lines fill the registers. */
enum { WIDEST_BLOCK = LANES == 16 ? 4 : 2, MOST_BLOCK_LINES = 8, LONGEST_BLOCK = 8 };
enum { MOST_FETCHED_DEPTH = 128 };

typedef enum {
    PRODUCT_STORED,
    PRODUCT_ADDED,
    PRODUCT_BIASED,  /* stored, plus a number for each line */
    PRODUCT_CHAINED, /* c holds the values of units, and takes the slopes of their sums */
} ProductUse;

/* c(i, x) from the sum over k of a(i, k)·b(k, x). Lines of b and c are aligned, whole vectors. */
typedef struct {
    size_t lines;
    size_t depth;
    size_t width;
    const float *a;
    size_t a_line;
    size_t a_step;
    const float *b;
    size_t b_line;
    float *c;
    size_t c_line;
    ProductUse use;
    const float *biases;
    AditActivation activation;
    AditComingRows coming; /* those that b will hold later */
} Product;

/* Each block asks for its share of the coming rows, which so arrive while it computes. It asks for
 * the nearest cache: on Zen 5 a hint for the second gains next to nothing. */
static inline __attribute__((always_inline)) void
fetch_coming(const Product *p, size_t first, size_t count, size_t column, size_t vectors)
{
    for (size_t i = first; i < first + count && i < p->coming.count; i++) {
        const float *row = p->coming.table + p->coming.positions[i] * p->b_line + column;

        for (size_t j = 0; j < vectors * LANES; j += ADIT_SHEAF_STEP)
            __builtin_prefetch(row + j);
    }
}

/* Weights have just been changed, maybe on another core. The processor follows a long line itself.
 */
static inline __attribute__((always_inline)) void fetch_weights(const Product *p, size_t first,
                                                                size_t count)
{
    for (size_t line = first; line < first + count && line < p->lines; line++) {
        for (size_t k = 0; k < p->depth && k < MOST_FETCHED_DEPTH; k += ADIT_SHEAF_STEP)
            __builtin_prefetch(p->a + line * p->a_line + k);
    }
}

static inline __attribute__((always_inline)) void
multiply_block(const Product *product, size_t line, size_t column, size_t lines, size_t vectors)
{
    const Product p = *product;
    const float *a = p.a + line * p.a_line;
    const float *b = p.b + column;
    float *c = p.c + line * p.c_line + column;
    Lanes sums[MOST_BLOCK_LINES * WIDEST_BLOCK];

#pragma GCC unroll 32
    for (size_t n = 0; n < lines * vectors; n++) {
        const size_t i = n / vectors;
        sums[n] = p.use == PRODUCT_ADDED
                      ? lanes_load(c + i * p.c_line + n % vectors * LANES)
                      : lanes_all(p.use == PRODUCT_BIASED ? p.biases[line + i] : 0);
    }
    for (size_t k = 0; k < p.depth; k++, a += p.a_step, b += p.b_line) {
#pragma GCC unroll 32
        for (size_t n = 0; n < lines * vectors; n++)
            sums[n] += a[n / vectors * p.a_line] * lanes_load(b + n % vectors * LANES);
    }
#pragma GCC unroll 32
    for (size_t n = 0; n < lines * vectors; n++) {
        float *at = c + n / vectors * p.c_line + n % vectors * LANES;
        lanes_store(at, p.use == PRODUCT_CHAINED
                            ? lanes_chain(p.activation, lanes_load(at), sums[n])
                            : sums[n]);
    }
}

static inline __attribute__((always_inline)) void multiply_strip(const Product *product,
                                                                 size_t column, size_t vectors)
{
    const size_t most = vectors == WIDEST_BLOCK ? 6 : MOST_BLOCK_LINES;
    const size_t share =
        product->coming.count > 0 ? product->coming.count * most / product->lines + 1 : 0;
    size_t line = 0;

    for (; line + most <= product->lines; line += most) {
        fetch_coming(product, line / most * share, share, column, vectors);
        if (product->use == PRODUCT_BIASED && column == 0)
            fetch_weights(product, line + most, most);
        multiply_block(product, line, column, most, vectors);
    }
#pragma GCC unroll 3
    for (size_t lines = 4; lines > 0; lines /= 2) {
        if (line + lines <= product->lines) {
            multiply_block(product, line, column, lines, vectors);
            line += lines;
        }
    }
}

static inline __attribute__((always_inline)) void multiply(const Product *product)
{
    const size_t lanes = LANES;
    size_t column = 0;

    /* A single line needs more vectors, or each sum would wait for its last term. */
    for (; product->lines == 1 && column + LONGEST_BLOCK * lanes <= product->width;
         column += LONGEST_BLOCK * lanes)
        multiply_block(product, 0, column, 1, LONGEST_BLOCK);
    for (; column + WIDEST_BLOCK * lanes <= product->width; column += WIDEST_BLOCK * lanes)
        multiply_strip(product, column, WIDEST_BLOCK);
    for (; WIDEST_BLOCK > 2 && column + 2 * lanes <= product->width; column += 2 * lanes)
        multiply_strip(product, column, 2);
    if (WIDEST_BLOCK > 2 && column < product->width)
        multiply_strip(product, column, 1);
}
