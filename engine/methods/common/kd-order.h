/* Orders points so that each aligned run of them is compact in space. */
#pragma once

#include "engine/run/team.h"

#include <stdint.h>

enum { ADIT_KD_MOST_COLUMNS = 64 };

/* `points` holds `count` points of `columns` floats, one after another. Writes their numbers to
 * `order`, such that runs of `longest_run` points, of half as many, and so on down to single
 * tiles are cells of a k-d tree. The order does not depend on the number of threads. */
void adit_kd_order(const float *points, size_t count, size_t columns, size_t longest_run,
                   uint32_t *order, AditTeam *team);
