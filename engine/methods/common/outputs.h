/* Columns of numbers that a stage writes whole. */
#pragma once

#include "engine/data/column.h"

/* `count` arrays of `rows` doubles, which are not cleared. A refusal names them as `what`. */
GPtrArray *adit_outputs_allocate(size_t count, size_t rows, const char *what, GError **error);

/* Takes one of them, in which `missing` cells are NaN, as the column "axis_1", "axis_2" or so. */
AditColumn *adit_outputs_take_axis(GPtrArray *outputs, size_t axis, size_t rows, size_t missing);
