/* The columns and rows of a table that a job uses. */
#pragma once

#include "engine/data/table.h"
#include "engine/run/monitor.h"

typedef struct AditJob AditJob;

typedef struct {
    GPtrArray *inputs;        /* lent by the table */
    const AditColumn *target; /* or NULL */
    uint32_t *rows;
    size_t row_count;
} AditSelection;

void adit_selection_clear(AditSelection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditSelection, adit_selection_clear)

/* The column that most likely holds the classes, or NULL: one named so, or else the last
 * categorical one whose values repeat. */
const AditColumn *adit_guess_target(const AditTable *table);

/* A method that does not learn gets every numeric column and every row. */
gboolean adit_select(AditSelection *selection, const AditTable *table, const AditJob *job,
                     AditMonitor *monitor, GError **error);
