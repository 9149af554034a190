/* The eigenvalues and eigenvectors of a symmetric matrix. */
#pragma once

#include "engine/run/team.h"

/* Reads the lower triangle of `size` lines, and replaces each line by a unit eigenvector. The
 * values rise. A failure stops the team; returns whether it is still going. */
gboolean adit_eigen_solve(double *matrix, size_t size, double *values, AditTeam *team);

/* The same, where rounding does not choose among equally good turns of the last `wanted` vectors.
 * No value may be below 0 but by rounding. */
gboolean adit_eigen_solve_steadily(double *matrix, size_t size, size_t wanted, double *values,
                                   AditTeam *team);
