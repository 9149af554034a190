/* A column's values as categories, and its rows in order. */
#pragma once

#include "engine/data/column.h"

/* The column with its distinct values as categories, in any order; NULL if there are more than
 * `most_levels`. A categorical column is shared as it is. */
AditColumn *adit_column_to_categorical(const AditColumn *column, size_t most_levels);

/* The same with the categories in the order of adit_names_order(). */
AditColumn *adit_column_to_ordered(const AditColumn *column, size_t most_levels);

/* A uint32_t for each row. Equal cells keep their order, and missing ones come last. */
GBytes *adit_column_sort_rows(const AditColumn *column, gboolean is_falling, GError **error);

/* Into rising order. None may be NaN. */
void adit_sort_numbers(double *numbers, size_t count);

/* Their positions, the largest first. Equal ones keep their order. */
size_t *adit_rank_numbers(const double *numbers, size_t count);
