/* The centres from which k-means starts. */
#pragma once

#include "engine/methods/kmeans/draw.h"

typedef struct {
    const AditLoop *loop;
    const AditSpace *space;
    uint64_t seed;
    double *given;             /* from a file; or NULL */
    AditCandidates candidates; /* for k-means++; without either, starts are random rows */
    double *lines;             /* the candidates, as the kernel `measure` takes them */
} AditStarts;

/* For up to `most` clusters. `table` holds the centres, or is NULL. */
gboolean adit_starts_init(AditStarts *starts, const AditRun *run, const AditSpace *space,
                          const AditTable *table, size_t most, GError **error);
void adit_starts_clear(AditStarts *starts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditStarts, adit_starts_clear)

/* Writes the start with this number. A failure stops the team. */
void adit_starts_place(const AditStarts *starts, size_t number, size_t count, double *centres);
