/* Tells whether a table is the one that it was. */
#pragma once

#include "engine/data/dataset.h"

/* Of a table as it was read, in any roles. The first call reads every cell; the text then lasts as
 * long as the origin. Its first ADIT_CELL_PRINT_LENGTH characters do not depend on the names of the
 * columns. Projects hold it, so it must never change. */
const char *adit_dataset_get_fingerprint(const AditDataset *source);

enum { ADIT_CELL_PRINT_LENGTH = 16 };

/* Calls the above on whatever thread has made a table, and passes it or NULL through. */
AditDataset *adit_dataset_take_fingerprint(AditDataset *source);
