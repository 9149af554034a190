/* The product of two matrices of floats, of the sizes that a sheaf of rows meets in a layer. */
#pragma once

#include "kernels/cpu/curves.h"

/* So many vectors of six lines fill the registers. */
enum { WIDEST_BLOCK = LANES == 16 ? 4 : 2, MOST_BLOCK_LINES = 8 };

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
} Product;

static inline __attribute__((always_inline)) void
multiply_block(const Product *product, size_t line, size_t column, size_t lines, size_t vectors)
{
    const Product p = *product;
    const float *a = p.a + line * p.a_line;
    const float *b = p.b + column;
    float *c = p.c + line * p.c_line + column;
    Lanes sums[MOST_BLOCK_LINES][WIDEST_BLOCK];

#pragma GCC unroll 32
    for (size_t n = 0; n < lines * vectors; n++) {
        const size_t i = n / vectors;
        sums[i][n % vectors] = p.use == PRODUCT_ADDED
                                   ? lanes_load(c + i * p.c_line + n % vectors * LANES)
                                   : lanes_all(p.use == PRODUCT_BIASED ? p.biases[line + i] : 0);
    }
    for (size_t k = 0; k < p.depth; k++, a += p.a_step, b += p.b_line) {
#pragma GCC unroll 32
        for (size_t n = 0; n < lines * vectors; n++)
            sums[n / vectors][n % vectors] +=
                a[n / vectors * p.a_line] * lanes_load(b + n % vectors * LANES);
    }
#pragma GCC unroll 32
    for (size_t n = 0; n < lines * vectors; n++) {
        float *at = c + n / vectors * p.c_line + n % vectors * LANES;
        const Lanes sum = sums[n / vectors][n % vectors];
        lanes_store(at, p.use == PRODUCT_CHAINED ? lanes_chain(p.activation, lanes_load(at), sum)
                                                 : sum);
    }
}

static inline __attribute__((always_inline)) void multiply_strip(const Product *product,
                                                                 size_t column, size_t vectors)
{
    const size_t most = vectors == WIDEST_BLOCK ? 6 : MOST_BLOCK_LINES;
    size_t line = 0;

    for (; line + most <= product->lines; line += most)
        multiply_block(product, line, column, most, vectors);
    for (; line + 2 <= product->lines; line += 2)
        multiply_block(product, line, column, 2, vectors);
    if (line < product->lines)
        multiply_block(product, line, column, 1, vectors);
}

static inline __attribute__((always_inline)) void multiply(const Product *product)
{
    const size_t lanes = LANES;
    size_t column = 0;

    for (; column + WIDEST_BLOCK * lanes <= product->width; column += WIDEST_BLOCK * lanes)
        multiply_strip(product, column, WIDEST_BLOCK);
    for (; WIDEST_BLOCK > 2 && column + 2 * lanes <= product->width; column += 2 * lanes)
        multiply_strip(product, column, 2);
    if (WIDEST_BLOCK > 2 && column < product->width)
        multiply_strip(product, column, 1);
}
