/* Spreads values over the lattice with a Gaussian, as a product down and a product across.
 *
 * On a hexagonal lattice the distance across depends on whether each of the two rows is shifted,
 * so even and odd rows are treated as two lattices, and each pair of them has its own product. */
#include "engine/methods/som/neighbourhood.h"

#include "engine/base/memory.h"

#include <cblas.h>
#include <string.h>

enum { BAND_DOWN = 32, BAND_ACROSS = 256 };

/* A matrix whose weights depend on column − row alone. Every band of its rows is then a window on
 * one wider band, so its memory follows the side of the map, and not the square of that. */
typedef struct {
    size_t band;   /* rows */
    size_t last;   /* the first row of the last band */
    size_t stride; /* the matrix's columns, and `last` more */
    double *wide_band;
    double *line; /* by column − row, rising. Each row of the wide band is a window on it */
} Weights;

struct AditNeighbourhood {
    AditLattice lattice;
    AditTeam *team;
    size_t parities;
    Weights down[2][2];   /* by parity, to then from: [row to][row from] */
    Weights across[2][2]; /* the same: [x from][x to] */
};

static Weights allocate_weights(size_t rows, size_t columns, size_t band, AditTeam *team)
{
    Weights weights = {MIN(band, rows), (rows - 1) / band * band};

    weights.stride = columns + weights.last;
    weights.wide_band = adit_team_allocate(team, weights.band, weights.stride * sizeof(double));
    weights.line = adit_team_allocate(team, weights.stride + weights.band, sizeof(double));
    return weights;
}

static void clear_weights(Weights *weights)
{
    g_free(weights->wide_band);
    g_free(weights->line);
}

static const double *get_band(const Weights *weights, size_t first_row)
{
    return weights->wide_band + weights->last - first_row;
}

static size_t count_rows(const AditNeighbourhood *neighbourhood, size_t parity)
{
    return adit_divide_up(neighbourhood->lattice.height - parity, neighbourhood->parities);
}

AditNeighbourhood *adit_neighbourhood_new(const AditLattice *lattice, AditTeam *team)
{
    AditNeighbourhood *neighbourhood = g_new0(AditNeighbourhood, 1);

    neighbourhood->lattice = *lattice;
    neighbourhood->team = team;
    neighbourhood->parities = lattice->hexagonal && lattice->height > 1 ? 2 : 1;
    for (size_t to = 0; to < neighbourhood->parities; to++) {
        for (size_t from = 0; from < neighbourhood->parities; from++) {
            neighbourhood->down[to][from] = allocate_weights(
                count_rows(neighbourhood, to), count_rows(neighbourhood, from), BAND_DOWN, team);
            neighbourhood->across[to][from] =
                allocate_weights(lattice->width, lattice->width, BAND_ACROSS, team);
        }
    }
    return neighbourhood;
}

void adit_neighbourhood_free(AditNeighbourhood *neighbourhood)
{
    for (size_t pair = 0; pair < 4; pair++) {
        clear_weights(&neighbourhood->down[pair / 2][pair % 2]);
        clear_weights(&neighbourhood->across[pair / 2][pair % 2]);
    }
    g_free(neighbourhood);
}

double adit_neighbourhood_measure(const AditLattice *lattice)
{
    const double width = (double)lattice->width;
    const double height = (double)lattice->height;

    return (lattice->hexagonal ? 8.0 : 2.0) * sizeof(double) *
           (width * fmin(width, BAND_ACROSS) + height * fmin(height, BAND_DOWN));
}

/* The distance that a weight stands for, by its column − row and the rows' parities. */
typedef double (*Distance)(const AditNeighbourhood *neighbourhood, double offset, size_t to,
                           size_t from);

static double measure_across(const AditNeighbourhood *neighbourhood, double offset, size_t to,
                             size_t from)
{
    const AditLattice *lattice = &neighbourhood->lattice;

    return adit_lattice_across(lattice, adit_lattice_get_shift(lattice, from),
                               offset + adit_lattice_get_shift(lattice, to));
}

static double measure_down(const AditNeighbourhood *neighbourhood, double offset, size_t to,
                           size_t from)
{
    const double rows = offset * (double)neighbourhood->parities + (double)from - (double)to;

    return adit_lattice_down(&neighbourhood->lattice, 0, (size_t)fabs(rows));
}

static void fill(const AditNeighbourhood *neighbourhood, const Weights *weights, Distance distance,
                 size_t to, size_t from, double radius)
{
    const double lowest = 1 - (double)(weights->last + weights->band);

    for (size_t i = 0; i + 1 < weights->stride + weights->band; i++)
        weights->line[i] =
            adit_neighbourhood_weigh(distance(neighbourhood, lowest + (double)i, to, from), radius);
    for (size_t row = 0; row < weights->band; row++)
        memcpy(weights->wide_band + row * weights->stride, weights->line + weights->band - 1 - row,
               weights->stride * sizeof(double));
}

void adit_neighbourhood_set_radius(AditNeighbourhood *neighbourhood, double radius)
{
    for (size_t to = 0; to < neighbourhood->parities; to++) {
        for (size_t from = 0; from < neighbourhood->parities; from++) {
            fill(neighbourhood, &neighbourhood->across[to][from], measure_across, to, from, radius);
            fill(neighbourhood, &neighbourhood->down[to][from], measure_down, to, from, radius);
        }
    }
}

size_t adit_neighbourhood_count_bands(const AditNeighbourhood *neighbourhood)
{
    return neighbourhood->parities * adit_divide_up(count_rows(neighbourhood, 0), BAND_DOWN);
}

size_t adit_neighbourhood_measure_scratch(const AditNeighbourhood *neighbourhood)
{
    return neighbourhood->down[0][0].band * neighbourhood->lattice.width * sizeof(double);
}

void adit_neighbourhood_spread(const AditNeighbourhood *neighbourhood, size_t band,
                               const double *from, double *to, double *scratch)
{
    const size_t width = neighbourhood->lattice.width;
    const size_t stride = neighbourhood->parities * width;
    const size_t parity = band % neighbourhood->parities;
    const size_t first = band / neighbourhood->parities * BAND_DOWN;
    const int rows = (int)MIN(BAND_DOWN, count_rows(neighbourhood, parity) - first);

    for (size_t source = 0; rows > 0 && source < neighbourhood->parities; source++) {
        const Weights *down = &neighbourhood->down[parity][source];
        const Weights *across = &neighbourhood->across[parity][source];

        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, (int)width,
                    (int)count_rows(neighbourhood, source), 1, get_band(down, first),
                    (int)down->stride, from + source * width, (int)stride, 0, scratch, (int)width);
        for (size_t x = 0; x < width && !adit_team_is_stopped(neighbourhood->team);
             x += BAND_ACROSS)
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, (int)width,
                        (int)MIN(BAND_ACROSS, width - x), 1, scratch + x, (int)width,
                        get_band(across, x), (int)across->stride, source > 0 || x > 0 ? 1 : 0,
                        to + parity * width + first * stride, (int)stride);
    }
}
