/* A plain network in double precision, and the checks of Adit's against it. `settings` say where
 * that runs. */
#pragma once

#include "tests/support.h"

/* Against finite differences of the loss, for every activation and loss. */
void check_network_gradients(const char *settings);

/* Three steps on all of some rows. */
void check_network_steps(size_t rows, size_t columns, size_t classes, const char *settings);

/* The same with rows, inputs and units on either side of the kernels' blocks. */
void check_awkward_networks(const char *settings);

/* The root of the summed squares by which two runs' weights differ, over that of the second's. */
double compare_weights(const AditReport *one, const AditReport *other);
