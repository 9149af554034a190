/* Stand-ins for adit-worker, and settings for it, that last until the end of a test; and a
 * watcher that stops a run. */
#pragma once

#include "tests/support.h"

/* Also finds the real worker, and gives all tests one cache of compiled kernels. */
void start_worker_tests(int *argc, char ***argv);

void set_variable(const char *name, const char *value);

/* It runs in the test's folder. Returns its path. */
char *write_script(const char *name, const char *script);

/* Has this shell script run in the worker's place. In it, $WORKER is the real one. */
void wrap_worker(const char *script);

/* Trains a network on the wines, and asks it to finish once it has shown this live figure. */
AditReport *stop_and_keep(const char *settings, const char *figure_id);
