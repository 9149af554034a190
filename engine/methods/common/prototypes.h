/* Centres as a table, with a row for each and a column for each input in its own units: a map's
 * codebook, or the centres of k-means. They start a run, or place the rows of another table. */
#pragma once

#include "engine/methods/common/coding.h"
#include "engine/methods/common/space.h"
#include "engine/report/saved-model.h"

/* The table that the job names as "init-from". `usual_name` is that of an exported one. */
AditTable *adit_prototypes_import(const AditRun *run, const char *usual_name, GError **error);

/* Finds the inputs by name, and writes row i of the table as centre places[i], or without
 * `places` as centre i. */
gboolean adit_prototypes_read(const AditTable *table, const size_t *places, const GPtrArray *inputs,
                              const AditSpace *space, double *coordinates, GError **error);

/* Those of a saved model. */
typedef struct {
    const char *id; /* of their table */
    size_t count;
    AditCoding *coding;
    AditSpace *space;
    double *coordinates;
} AditPrototypes;

/* Adds to the report's model what loading needs, but for the centres' own table. */
void adit_prototypes_save(const AditSpace *space, const AditRun *run);

/* The inputs are the last columns of the table `id`. */
AditPrototypes *adit_prototypes_load(const AditSavedModel *saved, const char *id, GError **error);
void adit_prototypes_free(AditPrototypes *prototypes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditPrototypes, adit_prototypes_free)

/* One of the table's own columns, whose names keep out of the way of the inputs'; or NULL. */
const AditColumn *adit_prototypes_find_column(const AditPrototypes *prototypes,
                                              const AditSavedModel *saved, const char *name);

/* For each row of a table. */
typedef struct {
    GBytes *nearest; /* int32_t; ADIT_NO_KEY for a row that cannot be placed */
    AditColumn *distances;
    AditColumn *flags;
} AditPlacement;

void adit_placement_clear(AditPlacement *placement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditPlacement, adit_placement_clear)

/* Also counts the flagged rows in the run's report. */
gboolean adit_prototypes_place(const AditPrototypes *prototypes, const AditRun *run,
                               AditPlacement *placement, GError **error);
