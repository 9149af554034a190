/* Takes a job and a table to a report. */
#pragma once

#include "engine/data/import.h"
#include "engine/run/job.h"

/* Blocks until it is done or cancelled. The report's job has every automatic value filled in. */
AditReport *adit_run(const AditDataset *dataset, const AditJob *job, AditMonitor *monitor,
                     GError **error);

/* The same, with the rows dealt into shards as they would be over several machines. */
AditReport *adit_run_in_shards(const AditDataset *dataset, const AditJob *job, size_t shard_count,
                               AditMonitor *monitor, GError **error);

/* Scores a table with the model that an earlier report holds, or has applied. */
AditReport *adit_apply(const AditReport *source, const AditDataset *dataset, AditMonitor *monitor,
                       GError **error);
