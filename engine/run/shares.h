/* Columns and tables of which each rank holds a share. All ranks make these calls together. */
#pragma once

#include "engine/data/dataset.h"
#include "engine/run/peers.h"

enum { ADIT_MOST_SHARED_CATEGORIES = 10000 };

/* As adit_column_to_categorical(), with the same categories on every rank. */
AditColumn *adit_share_to_categorical(AditPeers *peers, const AditColumn *column, size_t most);

/* As adit_column_to_ordered(). */
AditColumn *adit_share_to_ordered(AditPeers *peers, const AditColumn *column, size_t most);

/* Tells a dataset that is still being made, and its columns, about the other ranks' rows. Unless
 * the ranks have the same categories already, they get them; a column with more than
 * ADIT_MOST_SHARED_CATEGORIES then becomes an identifier, whose cells mean nothing. */
void adit_share_join(AditPeers *peers, AditDataset *dataset, gboolean have_same_categories);

/* The whole column for the first rank, and NULL for the others. */
AditColumn *adit_share_collect(AditPeers *peers, const AditColumn *column);
