/* The geometry of a map's units. Training, the U-Matrix, the topographic error and the figures
 * all take it from here.
 *
 * Unit u is at x = u % width, y = u / width. On a hexagonal lattice odd rows sit half a step to
 * the right, and adjacent units are one step apart. */
#pragma once

#include <glib.h>

enum { ADIT_MOST_NEIGHBOURS = 8 };

typedef struct {
    size_t width;
    size_t height; /* even, if it is both hexagonal and toroidal */
    gboolean hexagonal;
    gboolean toroidal;
} AditLattice;

size_t adit_lattice_get_units(const AditLattice *lattice);

/* How far row y sits to the right, and the step from one row to the next. */
double adit_lattice_get_shift(const AditLattice *lattice, size_t y);
double adit_lattice_get_row_step(const AditLattice *lattice);

/* The distance across, between two positions that include their rows' shifts, and the distance
 * down, between two rows. Both go the short way round a torus. */
double adit_lattice_across(const AditLattice *lattice, double from, double to);
double adit_lattice_down(const AditLattice *lattice, size_t from, size_t to);

double adit_lattice_distance(const AditLattice *lattice, size_t from, size_t to);

/* Whether two distinct units touch: eight touch each on a rectangular lattice, six on a
 * hexagonal one. */
gboolean adit_lattice_touches(const AditLattice *lattice, size_t from, size_t to);

/* Lists the units that touch `unit`, and returns how many. */
size_t adit_lattice_list_neighbours(const AditLattice *lattice, size_t unit,
                                    size_t neighbours[ADIT_MOST_NEIGHBOURS]);
