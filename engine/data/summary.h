/* The order of a column's values: quartiles, distinct values and the most frequent one. */
#pragma once

#include "engine/data/column.h"
#include "engine/run/team.h"

/* Of the finite values. The figures are NaN if there is none, and in a categorical column. */
typedef struct {
    size_t count;
    size_t distinct;
    double quartiles[3]; /* as SAS has them: the mean of two values where the rank is whole */
    double mode;         /* the least, of several that are as frequent */
    int32_t mode_key;    /* in a categorical column; the first in the order of names */
} AditSummary;

/* One for each column, over some rows or with NULL over all; release with g_free(). If the team
 * stops, the result is fit only to be freed. */
AditSummary *adit_summarize(const GPtrArray *columns, const uint32_t *rows, size_t count,
                            AditTeam *team);

/* How many of those rows have each of a categorical column's levels; release with g_free(). */
size_t *adit_count_levels(const AditColumn *column, const uint32_t *rows, size_t count);
