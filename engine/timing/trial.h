/* The settings of a scaling study, and what is measured of each. */
#pragma once

#include "engine/run/job.h"

typedef enum { ADIT_OVER_WORKERS, ADIT_OVER_ROWS, ADIT_OVER_NAMES } AditStudyAxis;

typedef enum { ADIT_IDENTICAL, ADIT_CLOSE, ADIT_DIFFERENT } AditAgreement;

/* The times of a setting's repeats. */
typedef struct {
    double median;
    double least;
    double most;
} AditSpread;

typedef struct {
    AditJob *job;
    size_t series;
    size_t ranks; /* 0 without MPI */
    size_t threads;
    size_t rows;
    guint baseline;      /* the trial that it is measured against */
    gboolean is_crowded; /* some host has more workers than cores */

    GArray *seconds; /* of double, one for each repeat */
    GArray *speeds;  /* the same, if the method reports a speed of its own */
    const char *speed_label;
    double phases[ADIT_PHASES]; /* summed over the repeats */
    AditAgreement agreement;    /* with the first result on as many rows */
    double difference;          /* the largest in a summary value, relative to that value */
    const char *differing;      /* that value's name */
    gboolean has_failed;
} AditTrial;

typedef struct {
    AditStudyAxis axis;
    gboolean is_weak;  /* the rows grow with the workers */
    GPtrArray *keys;   /* of the series: for scripts, */
    GPtrArray *labels; /* and for people */
    GArray *trials;    /* of AditTrial; each comes after its baseline */
} AditPlan;

void adit_plan_clear(AditPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditPlan, adit_plan_clear)

/* Asks a job's hosts for their cores, or this computer for its devices. */
gboolean adit_plan_make(AditPlan *plan, const AditJob *job, size_t rows, const AditJob *study,
                        AditMonitor *monitor, GError **error);

static inline AditTrial *adit_plan_get(const AditPlan *plan, guint index)
{
    return &g_array_index(plan->trials, AditTrial, index);
}

static inline size_t adit_trial_count_workers(const AditTrial *trial)
{
    return MAX(trial->ranks, 1) * trial->threads;
}

/* Such as "MPI, 4 ranks × 1 thread". */
char *adit_trial_describe(const AditPlan *plan, const AditTrial *trial);

/* The measures of one that has run. Throughput is the method's own speed, or else rows a second. */
typedef enum {
    ADIT_TIME,
    ADIT_SPEEDUP,
    ADIT_EFFICIENCY,
    ADIT_THROUGHPUT,
    ADIT_MEASURES
} AditMeasure;
AditSpread adit_trial_measure(const AditPlan *plan, const AditTrial *trial, AditMeasure measure);

/* The time on p workers as serial + parallel ÷ p. */
typedef struct {
    double serial;
    double parallel;
    size_t points;
} AditAmdahl;

/* By least squares, from the series' settings that have a core for each worker. */
gboolean adit_plan_fit_amdahl(const AditPlan *plan, size_t series, AditAmdahl *fit);

/* The fewest workers that come within 5% of the best time on the whole table; or NULL. */
const AditTrial *adit_plan_recommend(const AditPlan *plan, size_t rows);
