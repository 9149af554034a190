/* The map and k-means straight from their formulas: plain, slow, in double precision, and sharing
 * no code with the engine. */
#pragma once

#include "tests/support.h"

double reference_grid_distance(const AditLattice *lattice, size_t one, size_t other);
double reference_distance(const double *one, const double *other, size_t columns);

/* The nearest unit other than `except`; the lowest wins a tie. */
size_t reference_nearest(const Matrix *codebook, const double *row, size_t except);

void reference_batch_epoch(const AditLattice *lattice, const Matrix *rows, double radius,
                           Matrix *codebook);
void reference_sequential_step(const AditLattice *lattice, const double *row, double radius,
                               double rate, Matrix *codebook);

/* The centres that have no rows go to the rows that are farthest from any, in the table's order. */
void reference_lloyd_step(const Matrix *rows, Matrix *centres);

void assert_matrices_agree(const Matrix *actual, const Matrix *expected, double tolerance);
