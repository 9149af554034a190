/* The columns and rows of a table that a job uses. */
#pragma once

#include "engine/data/table.h"
#include "engine/run/loop.h"

enum { ADIT_MOST_CLASSES = 1000 };

typedef struct AditJob AditJob;

typedef struct {
    GPtrArray *inputs;        /* lent by the table */
    const AditColumn *target; /* or NULL */
    GPtrArray *passed_over;   /* categorical columns that a classifier would take if named */
    AditColumn *classes;      /* for a classifier: the target as categories, in any order */
    uint32_t *rows;
    size_t row_count;
    size_t held_out; /* how many more rows follow those, kept back for testing */
} AditSelection;

void adit_selection_clear(AditSelection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditSelection, adit_selection_clear)

/* The column that most likely holds the classes, or NULL: one named so, or else the last
 * categorical one whose values repeat. */
const AditColumn *adit_guess_target(const AditTable *table);

/* Adds the inputs of a job that names none: the numeric columns but the target or, if there are
 * none and the method takes categories, the categorical ones whose values repeat. */
void adit_guess_inputs(const AditTable *table, const AditColumn *target, gboolean takes_categories,
                       GPtrArray *columns);

/* A method that does not learn gets every numeric column and every row. */
gboolean adit_select(AditSelection *selection, const AditTable *table, const AditJob *job,
                     AditTeam *team, GError **error);

/* The selected rows as one shard. */
AditShard adit_selection_get_shard(const AditSelection *selection);

/* 0 … count − 1. If the team stops, the result is fit only to be freed. */
uint32_t *adit_number_rows(size_t count, AditTeam *team);
