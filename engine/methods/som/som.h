/* The self-organizing map's model, and the steps that its files provide to each other. */
#pragma once

#include "engine/methods/common/assignment.h"
#include "engine/methods/common/principal.h"
#include "engine/methods/common/prototypes.h"
#include "engine/run/job.h"

enum { ADIT_SOM_LONGEST_SIDE = 1000000, ADIT_SOM_MOST_CLASSES = 256 };

typedef struct {
    AditLattice lattice;
    size_t units;
    AditSpace *space;
    AditColumn *classes; /* of the table's rows, or NULL */
    double *codebook;    /* one unit after another, in the space's coordinates */

    size_t epochs;
    double radius_start;
    double radius_end;
    double *epoch_errors; /* the mean distance to the best unit, as each epoch found it */

    /* From scoring. Distances are in the job's scaled units. */
    double quantization_error;
    double topographic_error;
    double *hits;
    AditColumn *majority; /* each unit's commonest class, or NULL */
    GBytes *row_units;    /* an int32_t for each row */
    AditColumn *row_distances;

    /* From loading, beside the majority. */
    AditPrototypes *saved;
    GPtrArray *labels; /* a column of the units for each of adit_som_label_names */
} AditSom;

void adit_som_free(void *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditSom, adit_som_free)

/* What the codebook and the per-row outputs both say about a unit; ends with NULL. */
extern const char *const adit_som_label_names[];

/* The neighbourhood's radius after `time` epochs. It approaches radius_end without reaching it. */
static inline double adit_som_get_radius(const AditSom *som, double time)
{
    return som->radius_start + (som->radius_end - som->radius_start) * time / (double)som->epochs;
}

/* start.c: the codebook before training. */
void adit_som_start_from_axes(AditSom *som, const AditPrincipalAxes *axes);

typedef struct {
    AditTable *table;
    size_t *units; /* of each row */
} AditSomStart;

void adit_som_start_clear(AditSomStart *start);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditSomStart, adit_som_start_clear)

/* Also settles the job's width and height. */
gboolean adit_som_read_start(AditSomStart *start, const AditRun *run, GError **error);
gboolean adit_som_start_from_table(AditSom *som, const AditSomStart *start, const GPtrArray *inputs,
                                   GError **error);

/* boxes.c */
void adit_som_assign_by_boxes(const AditAssigner *assigner, AditStage *stage);

/* They follow the number of threads, and change no bit of the result. */
size_t adit_som_choose_block_rows(const AditLoop *loop);

/* batch.c and sequential.c. `axes` may be NULL. */
gboolean adit_som_train_batch(AditSom *som, const AditLoop *loop, const AditPrincipalAxes *axes,
                              GError **error);
gboolean adit_som_train_sequential(AditSom *som, const AditLoop *loop, const AditJob *job,
                                   GError **error);

/* score.c and report.c */
gboolean adit_som_score(void *model, const AditRun *run, GError **error);
gboolean adit_som_report(void *model, const AditRun *run, GError **error);

/* apply.c */
void *adit_som_load(const AditSavedModel *saved, GError **error);
gboolean adit_som_apply(void *model, const AditRun *run, GError **error);

/* umatrix.c: for each unit, the mean distance to its neighbours per step of the lattice; and the
 * full matrix, which also has the distances between them. */
AditColumn *adit_som_measure_heights(const AditSom *som, AditTeam *team);
AditColumn *adit_som_measure_umatrix(const AditSom *som, const AditColumn *heights, AditTeam *team);

/* clusters.c: each unit's basin in the U-Matrix, from 0 for the one with the most rows. With
 * `wanted` 0 the number is chosen. There may be fewer than wanted. NULL if the team stops. */
int32_t *adit_som_find_clusters(const AditSom *som, const AditColumn *heights, size_t wanted,
                                size_t *count, AditTeam *team);

/* figures.c */
typedef struct {
    AditTable *codebook; /* its last columns are the inputs */
    const AditColumn *heights;
    const AditColumn *umatrix;
    const AditColumn *clusters;
    const AditTable *errors;
    gboolean lacks_classes; /* in some rows */
} AditSomViews;

void adit_som_add_figures(const AditSom *som, const AditSomViews *views, AditReport *report);

/* Shows the U-Matrix after `epochs_done`, if someone is watching. */
void adit_som_publish(const AditSom *som, size_t epochs_done, AditTeam *team);

/* guide.c */
extern const AditGuide adit_som_guides[];
