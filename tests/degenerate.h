/* Degenerate tables, on which a method must give a sound report or a message. */
#pragma once

#include "tests/support.h"

/* The last column is “k”, of two classes. NULL after the last table. */
AditDataset *make_degenerate_table(size_t index);

/* Checks that a job gives this computer's value for a summary key, or its message, at a place such
 * as "ranks=2". */
void assert_same_elsewhere(const char *method, const AditDataset *dataset, const char *settings,
                           const char *place, const char *key);

/* The same on the tables, for jobs given as method, settings and key. Each takes one in `turns`. */
void check_degenerate_tables(const char *const jobs[][3], size_t count, size_t turns,
                             const char *place);
