/* Discriminant analysis straight from its formulas: slow, in long double, and with whole matrices.
 */
#pragma once

#include "tests/support.h"

/* Row i is of class i % `classes`, and the priors are proportional. Writes the posteriors of row
 * `scored`, which with `leaves_out` counts only towards the priors. */
void reference_posteriors(const Matrix *rows, size_t classes, gboolean is_quadratic,
                          double shrinkage, size_t scored, gboolean leaves_out, double *posteriors);
