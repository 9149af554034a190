/* The statistics of the pass over the rows, and the steps that add to them.
 *
 * A class's mean is a pivot, which is one of its rows, plus an offset. Rows are taken as distances
 * from it before they are multiplied, so a large mean costs no precision, and a variable that is
 * constant in a class adds exactly nothing. Classes go by their keys in the table's column. */
#pragma once

#include "engine/methods/common/reader.h"

typedef struct {
    const AditReader *reader;
    size_t variables;
    size_t stride;
    size_t keys;
    size_t matrices;        /* 1, or one for each key */
    gboolean has_own_sweep; /* each class, and not only its own matrix */
} AditTally;

/* The parts of a set of statistics. */
typedef struct {
    double *counts;
    double *origins; /* for each key a line of pivots, then one of offsets */
    double *products;
    size_t bytes;
} AditTallySums;

AditTallySums adit_tally_open(const AditTally *tally, const void *statistics);
size_t adit_tally_measure_scratch(const AditTally *tally);

/* For a stage whose model starts with an AditTally. */
void adit_tally_accumulate(const void *tally, const AditBlock *block, void *statistics);
void adit_tally_merge(const void *tally, void *earlier, const void *later);
