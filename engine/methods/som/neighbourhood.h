/* The Gaussian neighbourhood, and the batch update that spreads sums over the lattice with it. */
#pragma once

#include "engine/data/lattice.h"
#include "engine/run/team.h"

#include <math.h>

/* exp(−d²/2σ²), which at σ = 0 leaves only the unit itself. It is the product of its values
 * across and down. */
static inline double adit_neighbourhood_weigh(double distance, double radius)
{
    double ratio = distance > 0 ? distance / radius : 0;

    return exp(-ratio * ratio / 2);
}

typedef struct AditNeighbourhood AditNeighbourhood;

/* If the team stops, the result is fit only to be freed. */
AditNeighbourhood *adit_neighbourhood_new(const AditLattice *lattice, AditTeam *team);
void adit_neighbourhood_free(AditNeighbourhood *neighbourhood);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditNeighbourhood, adit_neighbourhood_free)

/* About the bytes that one takes. */
double adit_neighbourhood_measure(const AditLattice *lattice);

void adit_neighbourhood_set_radius(AditNeighbourhood *neighbourhood, double radius);

/* The lattice's rows are dealt into bands, which may be spread side by side. */
size_t adit_neighbourhood_count_bands(const AditNeighbourhood *neighbourhood);
size_t adit_neighbourhood_measure_scratch(const AditNeighbourhood *neighbourhood);

/* Sets each unit in one band of `to` to the weighted sum of all units of `from`. */
void adit_neighbourhood_spread(const AditNeighbourhood *neighbourhood, size_t band,
                               const double *from, double *to, double *scratch);
