/* The sample of rows that is drawn in figures and has its silhouettes measured. */
#pragma once

#include "engine/methods/common/space.h"

typedef struct {
    const AditSpace *space;
    size_t count;
    size_t places;     /* the count, rounded up to whole tiles */
    size_t *positions; /* among the run's rows */
    int64_t *numbers;  /* by which people know the rows */
    double *rows;      /* one after another */
    double *lines;     /* the same, as the kernel `measure` takes them */
} AditKmeansSample;

/* All rows of a small table. */
AditKmeansSample *adit_kmeans_sample_draw(const AditRun *run, const AditSpace *space,
                                          GError **error);
void adit_kmeans_sample_free(AditKmeansSample *sample);

/* Each row's nearest centre. */
int32_t *adit_kmeans_sample_label(const AditKmeansSample *sample, const double *centres,
                                  size_t count, AditTeam *team);

/* Rousseeuw's silhouette of each row, for each of some labellings into at most `clusters`. It is 0
 * for a row that is alone in its cluster, and NaN if there is no other cluster. */
double *adit_silhouettes_measure(const AditKmeansSample *sample, const GPtrArray *labellings,
                                 size_t clusters, AditTeam *team);

/* Of one labelling. */
double adit_silhouettes_average(const AditKmeansSample *sample, const double *silhouettes);
