/* A job as a file for a batch system, and its result as another.
 *
 * Both are frames of the worker's protocol, under a version of their own: where the table came
 * from, a report, and in a job the order. A job's report has what the table's history adds.
 * A seal may follow. */
#pragma once

#include "engine/worker/order.h"

enum { ADIT_BATCH_VERSION = 1 };

#define ADIT_JOB_SUFFIX ".aditjob"
#define ADIT_RESULT_SUFFIX ".aditresult"

/* Each writes the job and a Slurm script into a folder. The second is for a file of which each rank
 * will read its own part. */
gboolean adit_batch_export(const AditDataset *dataset, const AditJob *job, const char *folder,
                           AditMonitor *monitor, GError **error);
gboolean adit_batch_export_shared(const char *path, const AditJob *options, const AditJob *job,
                                  gboolean wants_rows, const char *folder, AditMonitor *monitor,
                                  GError **error);

typedef struct {
    AditOrder order;
    AditReport *history;
    guint32 early_warnings; /* how many of its warnings come before the method's */
} AditBatch;

void adit_batch_clear(AditBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditBatch, adit_batch_clear)

gboolean adit_batch_load(AditBatch *batch, const char *path, GError **error);

/* Adds the history to a worker's report. */
void adit_batch_complete(const AditBatch *batch, AditReport *report);

gboolean adit_result_save(const AditReport *report, const char *path, GError **error);
AditReport *adit_result_load(const char *path, GError **error);
