/* The model of k-means, and the steps that its files provide to each other. Coordinates and sums of
 * squares are in the space until they reach the report. */
#pragma once

#include "engine/methods/common/prototypes.h"
#include "engine/methods/kmeans/silhouette.h"
#include "engine/methods/kmeans/starts.h"
#include "engine/run/job.h"

typedef struct {
    double squares; /* of the rows' distances, as this iteration's labelling found them */
    size_t moved;
} AditLloydStep;

/* Where one start has led. */
typedef struct {
    size_t count;
    double *centres;
    double squares;
    GArray *steps; /* of AditLloydStep */
    gboolean has_converged;
    size_t reseeded;
    double silhouette;
} AditClustering;

/* What scoring sums for a cluster; then come two sums for each input, and a count for each class.
 */
enum { ADIT_TALLY_ROWS, ADIT_TALLY_FARTHEST, ADIT_TALLY_INPUTS };

typedef struct {
    AditSpace *space;
    GPtrArray *tried; /* the best AditClustering for each number of clusters, fewest first */
    AditClustering *chosen;
    AditKmeansSample *sample;

    /* From scoring. */
    AditColumn *classes; /* or NULL */
    double *tallies;
    size_t tally_size;
    GBytes *row_clusters; /* an int32_t for each row */
    AditColumn *row_distances;
    int32_t *sample_clusters;
    double *sample_silhouettes; /* NULL where there is no second cluster to compare with */

    AditPrototypes *saved; /* from loading, and then alone */
} AditKmeans;

static inline const double *adit_kmeans_get_tally(const AditKmeans *kmeans, size_t cluster)
{
    return kmeans->tallies + cluster * kmeans->tally_size;
}

static inline double adit_kmeans_get_size(const AditKmeans *kmeans, size_t cluster)
{
    return adit_kmeans_get_tally(kmeans, cluster)[ADIT_TALLY_ROWS];
}

/* A sum of squares in the job's scaled units. */
static inline double adit_kmeans_scale_squares(const AditKmeans *kmeans, double squares)
{
    return squares * kmeans->space->unit * kmeans->space->unit;
}

/* lloyd.c: returns the best clustering for each number of clusters from `fewest` to `most`. */
GPtrArray *adit_kmeans_iterate(const AditRun *run, const AditStarts *starts, size_t fewest,
                               size_t most, GError **error);

/* score.c. The sums are of one input: over a cluster's rows, of its squared distance from the
 * centre; and over all rows, of that from the mean. */
gboolean adit_kmeans_score(void *model, const AditRun *run, GError **error);
double adit_kmeans_get_within(const AditKmeans *kmeans, size_t cluster, size_t input);
double adit_kmeans_get_total(const AditKmeans *kmeans, size_t input);

/* In the input's own units. */
double adit_kmeans_get_centre(const AditKmeans *kmeans, size_t cluster, size_t input);

/* traits.c: how far a centre lies from the mean of an input, in its standard deviations. */
double adit_kmeans_get_profile(const AditKmeans *kmeans, size_t cluster, size_t input);

/* The inputs by the share of their variance that lies between the clusters, largest first. */
size_t *adit_kmeans_rank_inputs(const AditKmeans *kmeans);

/* Such as "high length, low width". */
char *adit_kmeans_describe(const AditKmeans *kmeans, size_t cluster, const GPtrArray *inputs);
void adit_kmeans_add_traits(const AditKmeans *kmeans, const AditRun *run);

/* report.c and figures.c */
gboolean adit_kmeans_report(void *model, const AditRun *run, GError **error);
gboolean adit_kmeans_apply(void *model, const AditRun *run, GError **error);
gboolean adit_kmeans_add_figures(const AditKmeans *kmeans, const AditRun *run, GError **error);

/* guide.c */
extern const AditGuide adit_kmeans_guides[];
