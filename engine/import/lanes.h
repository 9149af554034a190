/* Reads plain numbers four at a time: a minus, digits, one mark, and an exponent such as e+05. */
#pragma once

#include "engine/import/builder.h"

enum { ADIT_LANES = 4, ADIT_MOST_IN_LANES = 64 };

/* Reads up to ADIT_MOST_IN_LANES cells as adit_cell_read() would, and returns a bit for each that
 * it takes. The others' values are arbitrary. It declines any whose kind has no bit in `kinds`.
 * For callers that have asked adit_may_use_avx2(). */
guint64 adit_lanes_read(const AditCells *cells, char mark, unsigned kinds, double *values);
