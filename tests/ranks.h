/* What the tests of runs on ranks share. */
#pragma once

#include "tests/worker.h"

/* Checks the title, the summary, the warnings, and every table, figure and per-row output. */
void assert_same_report(const AditReport *actual, const AditReport *expected, double tolerance);

/* Has each rank leave its process id, which find_rank() then reads. */
void note_ranks(void);
GPid find_rank(size_t rank);

void assert_process_ends(GPid process);

/* Waits until the first `count` ranks and their parents have ended. */
void assert_ranks_end(size_t count);

/* Shuttle, or under a sanitizer part of it, so that a run lasts long enough to be interrupted. */
AditDataset *import_slow_table(void);

/* A run on another thread. */
typedef struct Ongoing Ongoing;

Ongoing *ongoing_start(const AditDataset *dataset, const char *method, const char *settings);

/* Waits until it has a checkpoint, or else until it has shown a live figure. */
void ongoing_await(Ongoing *run, gboolean has_checkpoint);
void ongoing_cancel(Ongoing *run);

/* Waits for it to fail, and frees it. */
GError *ongoing_fail(Ongoing *run);

size_t count_checkpoints(void);
