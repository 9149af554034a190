/* Rows drawn at random from all shards. */
#pragma once

#include "engine/methods/common/space.h"

/* Writes the coordinates of `count` rows, one after another. No row is drawn twice before all
 * have been drawn once. The draw depends on the seed and the number of rows alone. */
gboolean adit_sample_rows(const AditLoop *loop, const AditSpace *space, uint64_t seed, size_t count,
                          double *coordinates, GError **error);
