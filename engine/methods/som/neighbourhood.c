/* Spreads values over the lattice with a Gaussian, as a product down and a product across.
 *
 * On a hexagonal lattice the distance across depends on whether each of the two rows is shifted,
 * so even and odd rows are treated as two lattices, and each pair of them has its own product. */
#include "engine/methods/som/neighbourhood.h"

#include "engine/base/memory.h"

#include <cblas.h>
#include <string.h>

enum { BAND_ROWS = 32 }; /* done between checks for cancelling */

struct AditNeighbourhood {
    AditLattice lattice;
    AditTeam *team;
    size_t parities;
    double *down[2][2];   /* by parity, to then from: weights [row to][row from] */
    double *across[2][2]; /* the same: weights [x from][x to] */
    double *line;
};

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
    neighbourhood->line = g_new(double, 2 * MAX(lattice->width, lattice->height));
    for (size_t to = 0; to < neighbourhood->parities; to++) {
        for (size_t from = 0; from < neighbourhood->parities; from++) {
            neighbourhood->down[to][from] =
                adit_team_allocate(team, count_rows(neighbourhood, to),
                                   count_rows(neighbourhood, from) * sizeof(double));
            neighbourhood->across[to][from] =
                adit_team_allocate(team, lattice->width, lattice->width * sizeof(double));
        }
    }
    return neighbourhood;
}

void adit_neighbourhood_free(AditNeighbourhood *neighbourhood)
{
    for (size_t pair = 0; pair < 4; pair++) {
        g_free(neighbourhood->down[pair / 2][pair % 2]);
        g_free(neighbourhood->across[pair / 2][pair % 2]);
    }
    g_free(neighbourhood->line);
    g_free(neighbourhood);
}

/* Weights depend on the offset alone, so each row of a matrix is a window on one line of them. */
static void fill_across(AditNeighbourhood *neighbourhood, size_t to, size_t from, double radius)
{
    const AditLattice *lattice = &neighbourhood->lattice;
    const size_t width = lattice->width;
    const double origin = (double)(width - 1) + adit_lattice_get_shift(lattice, from);

    for (size_t i = 0; i < 2 * width - 1; i++)
        neighbourhood->line[i] = adit_neighbourhood_weigh(
            adit_lattice_across(lattice, origin, (double)i + adit_lattice_get_shift(lattice, to)),
            radius);
    for (size_t x = 0; x < width && !adit_team_is_stopped(neighbourhood->team); x++)
        memcpy(neighbourhood->across[to][from] + x * width, neighbourhood->line + width - 1 - x,
               width * sizeof(double));
}

static void fill_down(AditNeighbourhood *neighbourhood, size_t to, size_t from, double radius)
{
    const AditLattice *lattice = &neighbourhood->lattice;
    double *weight = neighbourhood->down[to][from];

    for (size_t y = 0; y < lattice->height; y++)
        neighbourhood->line[y] = adit_neighbourhood_weigh(adit_lattice_down(lattice, 0, y), radius);
    for (size_t y = to; y < lattice->height && !adit_team_is_stopped(neighbourhood->team);
         y += neighbourhood->parities) {
        for (size_t other = from; other < lattice->height; other += neighbourhood->parities)
            *weight++ = neighbourhood->line[MAX(y, other) - MIN(y, other)];
    }
}

void adit_neighbourhood_set_radius(AditNeighbourhood *neighbourhood, double radius)
{
    for (size_t to = 0; to < neighbourhood->parities; to++) {
        for (size_t from = 0; from < neighbourhood->parities; from++) {
            fill_across(neighbourhood, to, from, radius);
            fill_down(neighbourhood, to, from, radius);
        }
    }
}

void adit_neighbourhood_spread(const AditNeighbourhood *neighbourhood, const double *from,
                               double *to, double *scratch)
{
    const size_t width = neighbourhood->lattice.width;
    const size_t stride = neighbourhood->parities * width;

    for (size_t p = 0; p < neighbourhood->parities; p++) {
        for (size_t first = 0; first < count_rows(neighbourhood, p); first += BAND_ROWS) {
            int band = (int)MIN(BAND_ROWS, count_rows(neighbourhood, p) - first);
            if (adit_team_is_stopped(neighbourhood->team))
                return;
            for (size_t q = 0; q < neighbourhood->parities; q++) {
                size_t sources = count_rows(neighbourhood, q);
                cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, band, (int)width,
                            (int)sources, 1, neighbourhood->down[p][q] + first * sources,
                            (int)sources, from + q * width, (int)stride, 0, scratch, (int)width);
                cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, band, (int)width, (int)width,
                            1, scratch, (int)width, neighbourhood->across[p][q], (int)width,
                            q > 0 ? 1 : 0, to + p * width + first * stride, (int)stride);
            }
        }
    }
}
