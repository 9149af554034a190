/* Assigns rows to centres that are few and settle down, by Hamerly's bounds.
 *
 * A search leaves each row with its lead: how much farther any other centre is than its own. The
 * row is not searched again until the centres have moved enough to have used that up. */
#pragma once

#include "engine/methods/common/assignment.h"

/* The start of a stage's model. Slots must be in the order of the centres. */
typedef struct {
    AditAssigner assigner;
    gboolean is_packed; /* set it after the first pass */
    double *drifts;     /* for each centre: the lead that its rows may have lost since the start */
    float *limits;      /* the same */
} AditBounds;

void adit_bounds_init(AditBounds *bounds, const AditCentres *centres, const AditLoop *loop,
                      AditStage *stage);
void adit_bounds_clear(AditBounds *bounds);

/* The next pass starts afresh, with these centres. */
void adit_bounds_restart(AditBounds *bounds, const AditCentres *centres);

/* The next pass follows on, after each centre has moved by its distance. */
void adit_bounds_follow(AditBounds *bounds, const double *distances);
