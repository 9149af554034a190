/* Cross-products of residuals in double precision, from columns that are read once.
 *
 * The rows are packed in strips one vector wide. A tile of the products, a few vectors across and
 * one strip down, then stays in registers while the rows go by. */
#include "kernels/cpu/variant.h"

#include "kernels/cpu/lanes.h"

enum {
    TILE_VECTORS = 3,
    STRIP_ROWS = ADIT_PANEL_ROWS + 1, /* not a power of two, so strips share no cache sets */
    LINE_DOUBLES = ADIT_ALIGNMENT / sizeof(double),
};

static size_t count_strips(const AditPanelWork *work)
{
    return (work->columns + DOUBLES - 1) / DOUBLES;
}

static inline void pack_rows(const AditPanelWork *work, size_t strip, size_t first, size_t count)
{
    const size_t vectors = work->stride / DOUBLES;
    const Doubles *origins = (const Doubles *)work->origins + strip;
    const int32_t *classes = work->classes + first;
    Doubles *sums = (Doubles *)work->sums + strip;
    Doubles *packed = (Doubles *)work->buffer + strip * STRIP_ROWS + first;
    Doubles rows[DOUBLES];

    doubles_transpose(work->lines + strip * DOUBLES, first, rows);
#pragma GCC unroll 8
    for (size_t i = 0; i < DOUBLES; i++) {
        if (i >= count)
            break;
        const size_t place = (size_t)classes[i] * vectors;
        const Doubles residual = rows[i] - origins[2 * place] - origins[2 * place + vectors];
        packed[i] = residual;
        sums[ADIT_SUM_COPIES * place + (first + i) % ADIT_SUM_COPIES * vectors] += residual;
    }
}

static void pack(const AditPanelWork *shared)
{
    const AditPanelWork work = *shared; /* which no store of a vector can be taken to change */
    const size_t whole = work.rows / DOUBLES * DOUBLES;

    for (size_t strip = 0; strip < count_strips(&work); strip++) {
        for (size_t first = 0; first < whole; first += DOUBLES)
            pack_rows(&work, strip, first, DOUBLES);
        if (whole < work.rows)
            pack_rows(&work, strip, whole, work.rows - whole);
    }
}

/* Adds `height` lines of the products, from the strip `down`, over `width` strips from `across`.
 * Meanwhile it fetches `fetches` columns of the next rows. */
static inline __attribute__((always_inline)) void multiply(const AditPanelWork *work, size_t down,
                                                           size_t height, size_t across,
                                                           size_t width, const double *const *next,
                                                           size_t fetches)
{
    const size_t rows = work->rows;
    const size_t vectors = work->stride / DOUBLES;
    const double *left = work->buffer + down * STRIP_ROWS * DOUBLES;
    const Doubles *right = (const Doubles *)work->buffer + across * STRIP_ROWS;
    Doubles *products = (Doubles *)work->products + down * DOUBLES * vectors + across;
    Doubles tile[DOUBLES][TILE_VECTORS] = {0};

#pragma GCC unroll 24
    for (size_t cell = 0; cell < height * width; cell++)
        __builtin_prefetch(products + cell / width * vectors + cell % width, 1);
    for (size_t first = 0; first < rows; first += LINE_DOUBLES) {
        const size_t end = first + LINE_DOUBLES < rows ? first + LINE_DOUBLES : rows;
        for (size_t j = 0; j < fetches; j++)
            __builtin_prefetch(next[j] + first, 0, 2);
        for (size_t row = first; row < end; row++) {
#pragma GCC unroll 8
            for (size_t i = 0; i < height; i++) {
#pragma GCC unroll 3
                for (size_t v = 0; v < width; v++)
                    tile[i][v] += left[row * DOUBLES + i] * right[v * STRIP_ROWS + row];
            }
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < height; i++) {
#pragma GCC unroll 3
        for (size_t v = 0; v < width; v++)
            products[i * vectors + v] += tile[i][v];
    }
}

/* Each shape is compiled on its own, so that its tile is in registers. */
static void multiply_any(const AditPanelWork *work, size_t down, size_t across, size_t width,
                         const double *const *next, size_t fetches)
{
    const size_t height = work->columns - down * DOUBLES;

    if (width == 1)
        multiply(work, down, DOUBLES, across, 1, next, fetches);
    else if (width == 2)
        multiply(work, down, DOUBLES, across, 2, next, fetches);
    else if (height <= DOUBLES / 4)
        multiply(work, down, DOUBLES / 4, across, TILE_VECTORS, next, fetches);
    else if (height <= DOUBLES * 5 / 8)
        multiply(work, down, DOUBLES * 5 / 8, across, TILE_VECTORS, next, fetches);
    else
        multiply(work, down, DOUBLES, across, TILE_VECTORS, next, fetches);
}

void ADIT_IN_VARIANT(add_products)(const AditPanelWork *work)
{
    const size_t strips = count_strips(work);
    const size_t all = strips * (strips + 1) / 2;
    size_t done = 0; /* of all the squares one strip wide; the fetching keeps pace with them */
    size_t fetched = 0;

    pack(work);
    for (size_t across = 0; across < strips; across += TILE_VECTORS) {
        for (size_t down = across; down < strips; down++) {
            const size_t width = down - across < TILE_VECTORS ? down - across + 1 : TILE_VECTORS;
            done += width;

            const size_t due = work->next_lines ? work->columns * done / all : 0;
            multiply_any(work, down, across, width, due ? work->next_lines + fetched : NULL,
                         due - fetched);
            fetched = due;
        }
    }
}
