/* Stand-ins for adit-worker, and settings for it, that last until the end of a test. */
#pragma once

#include "tests/support.h"

/* Also finds the real worker, and gives all tests one cache of compiled kernels. */
void start_worker_tests(int *argc, char ***argv);

void set_variable(const char *name, const char *value);

/* Has this shell script run in the worker's place. In it, $WORKER is the real one. */
void wrap_worker(const char *script);
