/* Assigns rows to centres that are few and settle down.
 *
 * A search leaves leads: how much farther other centres are than a row's own. It is not repeated
 * until the centres have moved enough to have used a lead up. */
#pragma once

#include "engine/methods/common/assignment.h"

/* The start of a stage's model. Slots must be in the order of the centres. */
typedef struct {
    AditAssigner assigner;
    gboolean is_packed; /* set it after the first pass */
    size_t passes;      /* since the start */
    size_t block_rows;
    float *steps;   /* for each centre: its last move, erring high */
    double *drifts; /* for each centre: the lead that its rows may have lost since the start */
    float *limits;  /* the same */
} AditBounds;

void adit_bounds_init(AditBounds *bounds, const AditCentres *centres, const AditLoop *loop,
                      AditStage *stage);
void adit_bounds_clear(AditBounds *bounds);

/* The most that a row takes beside its packed copy, in bytes. */
double adit_bounds_measure_row(size_t centres);

/* The next pass starts afresh, with these centres. */
void adit_bounds_restart(AditBounds *bounds, const AditCentres *centres);

/* The next pass follows on, after each centre has moved by its distance. */
void adit_bounds_follow(AditBounds *bounds, const double *distances);

/* Asks for `count` values of four bytes, aligned, which will soon be read. */
static inline void adit_fetch_words(const void *values, size_t count)
{
    for (size_t i = 0; i < count * sizeof(float); i += ADIT_ALIGNMENT) {
        __builtin_prefetch((const char *)values + i);
        __asm__ volatile(""); /* or GCC finds that the caller does nothing, and drops it */
    }
}

/* The two ways to keep leads, in row-leads.c and tile-leads.c, and the most rows in their blocks.
 */
enum { ADIT_ROW_LEADS_BLOCK = 4096, ADIT_TILE_LEADS_BLOCK = 32768 };

void adit_row_leads_fill_stage(const AditAssigner *assigner, AditStage *stage);
void adit_tile_leads_fill_stage(const AditAssigner *assigner, AditStage *stage);
