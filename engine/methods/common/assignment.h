/* Keeps every row of a shard assigned to its nearest centre while the centres move, and reports
 * each pass as changes to the centres' sums and counts.
 *
 * Sums are fixed-point integers, so a row can be taken out of one exactly, and only the rows that
 * change centre are read again. */
#pragma once

#include "engine/methods/common/centres.h"

/* The statistics of a pass are int64_t. Each centre has the change in its sum for each column,
 * then the change in its count. After all centres comes the sum of the rows' distances. */
typedef struct {
    const AditCentres *centres;
    size_t rows;    /* in all shards */
    double *scales; /* a coordinate times its column's scale is a term of a sum */
} AditAssigner;

void adit_assigner_init(AditAssigner *assigner, const AditCentres *centres, size_t rows);
void adit_assigner_clear(AditAssigner *assigner);

/* Fills in a stage's sizes and every step but `update`. Its model must begin with the assigner. */
void adit_assigner_fill_stage(const AditAssigner *assigner, AditStage *stage);

/* From a pass's statistics, before the centres are packed again. */
double adit_assigner_get_mean_distance(const AditAssigner *assigner, const int64_t *statistics);
