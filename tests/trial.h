/* The map and k-means from a given start, against the plain reference. */
#pragma once

#include "tests/reference.h"

typedef struct {
    AditLattice lattice;
    const Matrix *rows;
    Matrix start;
    double radius;
    double tolerance;
    const char *settings; /* more of them, or NULL */
} Trial;

Matrix pick_start(const Matrix *rows, size_t units, double jitter);

AditReport *train_map(const Trial *trial, size_t epochs);

void check_lloyd(const Trial *trial, size_t steps);

/* Checks both methods, and takes the start. */
void check_trial(Trial trial, size_t steps);

/* Rows, columns and centres on either side of the kernels' tiles and blocks. */
void check_awkward_sizes(const char *settings, double tolerance, size_t steps);
