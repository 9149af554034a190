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
    size_t held_out;   /* how many more rows follow those, kept back for testing */
    gboolean is_split; /* a step of preparation has chosen them */
    size_t set_apart;  /* the rows that such a step has chosen, if the job has no use for them */
    AditPeers *peers;  /* whose rows these counts leave out; or NULL */
} AditSelection;

void adit_selection_clear(AditSelection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditSelection, adit_selection_clear)

/* A method that does not learn gets every row, and inputs of any type or none. */
gboolean adit_select(AditSelection *selection, const AditTable *table, const AditJob *job,
                     AditTeam *team, GError **error);

/* The column that names the rows: an identifier, or else text that differs in each. Or NULL. */
const AditColumn *adit_selection_find_names(const AditSelection *selection, const AditTable *table);

/* The selected rows as one shard. */
AditShard adit_selection_get_shard(const AditSelection *selection);

/* Removes from a list the rows with a gap in a column, and returns how many are left. */
size_t adit_rows_drop_gaps(uint32_t *rows, size_t count, const AditColumn *column);

/* 0 … count − 1. If the team stops, the result is fit only to be freed. */
uint32_t *adit_number_rows(size_t count, AditTeam *team);
