/* Takes a job and a table to a report. */
#pragma once

#include "engine/data/dataset.h"
#include "engine/run/job.h"

/* Blocks until it is done or cancelled. The report's job has every automatic value filled in. */
AditReport *adit_run(const AditDataset *dataset, const AditJob *job, AditMonitor *monitor,
                     GError **error);

/* The same, with the rows dealt into shards as they would be over several machines. */
AditReport *adit_run_in_shards(const AditDataset *dataset, const AditJob *job, size_t shard_count,
                               AditMonitor *monitor, GError **error);

/* For adit-worker: runs here, with a device, and reports only what the method adds. `test` stands
 * for the job's test file. */
AditReport *adit_run_as_worker(const AditDataset *dataset, const AditDataset *test,
                               const AditJob *job, AditDevice *device, AditMonitor *monitor,
                               GError **error);

/* How many rows the job would learn from, and how many more it would keep for testing. */
void adit_count_rows_in_use(const AditDataset *dataset, const AditJob *job, AditMonitor *monitor,
                            size_t *used, size_t *tested);

/* Scores a table with the model that an earlier report holds, or has applied. */
AditReport *adit_apply(const AditReport *source, const AditDataset *dataset, AditMonitor *monitor,
                       GError **error);
