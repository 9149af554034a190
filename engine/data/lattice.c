/* The geometry of a map's units. */
#include "engine/data/lattice.h"

#include <math.h>

/* Above a square's diagonal, √2, and below a hexagon's second ring, √3. */
#define TOUCHING_DISTANCE 1.5

size_t adit_lattice_get_units(const AditLattice *lattice)
{
    return lattice->width * lattice->height;
}

double adit_lattice_get_shift(const AditLattice *lattice, size_t y)
{
    return lattice->hexagonal && y % 2 ? 0.5 : 0;
}

double adit_lattice_get_row_step(const AditLattice *lattice)
{
    return lattice->hexagonal ? sqrt(3) / 2 : 1;
}

static double shortest(const AditLattice *lattice, double offset, size_t period)
{
    double direct = fabs(offset);

    return lattice->toroidal ? MIN(direct, (double)period - direct) : direct;
}

double adit_lattice_across(const AditLattice *lattice, double from, double to)
{
    return shortest(lattice, to - from, lattice->width);
}

double adit_lattice_down(const AditLattice *lattice, size_t from, size_t to)
{
    return shortest(lattice, (double)to - (double)from, lattice->height) *
           adit_lattice_get_row_step(lattice);
}

static double position_across(const AditLattice *lattice, size_t unit)
{
    return (double)(unit % lattice->width) + adit_lattice_get_shift(lattice, unit / lattice->width);
}

double adit_lattice_distance(const AditLattice *lattice, size_t from, size_t to)
{
    double across =
        adit_lattice_across(lattice, position_across(lattice, from), position_across(lattice, to));
    double down = adit_lattice_down(lattice, from / lattice->width, to / lattice->width);

    return sqrt(across * across + down * down);
}

gboolean adit_lattice_touches(const AditLattice *lattice, size_t from, size_t to)
{
    return from != to && adit_lattice_distance(lattice, from, to) < TOUCHING_DISTANCE;
}

size_t adit_lattice_list_neighbours(const AditLattice *lattice, size_t unit,
                                    size_t neighbours[ADIT_MOST_NEIGHBOURS])
{
    const size_t width = lattice->width;
    const size_t height = lattice->height;
    size_t count = 0;

    /* Each unit of the 3 × 3 block once, wrapped; the distance rules out a wrap on a flat map. */
    for (size_t down = 0; down < MIN(height, 3); down++) {
        for (size_t across = 0; across < MIN(width, 3); across++) {
            size_t other = (unit / width + height - 1 + down) % height * width +
                           (unit % width + width - 1 + across) % width;
            if (adit_lattice_touches(lattice, unit, other))
                neighbours[count++] = other;
        }
    }
    return count;
}
