/* Takes a job and a table to a report. */
#pragma once

#include "engine/worker/devices.h"
#include "engine/worker/order.h"

/* Blocks until it is done or cancelled. The report's job has every automatic value filled in. */
AditReport *adit_run(const AditDataset *dataset, const AditJob *job, AditMonitor *monitor,
                     GError **error);

/* The same, with the rows dealt into shards as they would be over several machines. */
AditReport *adit_run_in_shards(const AditDataset *dataset, const AditJob *job, size_t shard_count,
                               AditMonitor *monitor, GError **error);

/* Carries out an order, and adds what it has found to a report. */
typedef struct {
    gboolean (*run)(void *data, AditOrder *order, AditReport *report, AditMonitor *monitor,
                    GError **error);
    void *data;
} AditDelegate;

/* As adit_run(), for a job that `delegate` carries out. */
AditReport *adit_run_through(const AditDelegate *delegate, const AditDataset *dataset,
                             const AditJob *job, AditMonitor *monitor, GError **error);

/* The same on ranks that each read their own part of a file. Without `wants_rows` the report has no
 * per-row outputs. */
AditReport *adit_run_shared(const AditDelegate *delegate, const char *path, const AditJob *options,
                            const AditJob *job, gboolean wants_rows, AditMonitor *monitor,
                            GError **error);

/* For adit-worker: runs here, with a device or with peers or with both. Unless it has read the
 * table itself, it reports only what the method adds. */
AditReport *adit_run_as_worker(const AditOrder *order, const AditDriver *driver, AditPeers *peers,
                               AditMonitor *monitor, GError **error);

/* How many rows the job would learn from, and how many more it would keep for testing. */
void adit_count_rows_in_use(const AditDataset *dataset, const AditJob *job, AditMonitor *monitor,
                            size_t *used, size_t *tested);

/* Scores a table with the model that an earlier report holds, or has applied. */
AditReport *adit_apply(const AditReport *source, const AditDataset *dataset, AditMonitor *monitor,
                       GError **error);
