/* In which order and in which batches the genes come, and how far each batch steps the atoms. */
#pragma once

#include "engine/base/random.h"

#include <glib.h>

typedef struct {
    size_t genes;
    size_t batch;
    size_t total; /* samples in all passes */
    gboolean shuffles;
    uint64_t seed;
    double rate; /* for each sample of a batch */
    double beta;
} AditSchedule;

/* Of the batch that starts after `seen` samples. None runs on into the next pass. */
static inline size_t adit_schedule_count_batch(const AditSchedule *schedule, size_t seen)
{
    return MIN(schedule->batch,
               MIN(schedule->genes - seen % schedule->genes, schedule->total - seen));
}

static inline size_t adit_schedule_find_gene(const AditSchedule *schedule, size_t seen)
{
    const size_t place = seen % schedule->genes;

    return schedule->shuffles
               ? (size_t)adit_random_order(adit_random(schedule->seed, seen / schedule->genes),
                                           place, schedule->genes)
               : place;
}

/* The paper prints it as β, which drives every atom to 0. Its authors' program has β times the
 * rate. A short batch takes a shorter step, or its few genes would weigh too much. */
static inline double adit_schedule_find_threshold(const AditSchedule *schedule, size_t seen)
{
    return schedule->beta * schedule->rate * (double)adit_schedule_count_batch(schedule, seen);
}
