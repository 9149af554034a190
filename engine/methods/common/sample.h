/* Some rows from all shards. A row's position counts the run's rows before it. */
#pragma once

#include "engine/methods/common/space.h"

/* Some distinct positions at random. */
size_t *adit_sample_positions(const AditLoop *loop, uint64_t seed, size_t count);

/* Writes the coordinates of the rows at some positions, one row after another. */
gboolean adit_sample_read(const AditLoop *loop, const AditSpace *space, const size_t *positions,
                          size_t count, double *coordinates, GError **error);

/* The same of rows drawn at random. No row is drawn twice before all have been drawn once. The draw
 * depends on the seed and the number of rows alone. */
gboolean adit_sample_rows(const AditLoop *loop, const AditSpace *space, uint64_t seed, size_t count,
                          double *coordinates, GError **error);
