/* All that a worker is given for a run. */
#pragma once

#include "engine/run/job.h"
#include "engine/worker/wire.h"

typedef struct {
    AditJob *job;
    AditDataset *dataset; /* those of the table's columns that the run uses; or NULL */
    AditDataset *test;    /* or NULL */
    GHashTable *attached; /* the AditDataset for each other file that the job names */

    /* Without a dataset: the file of which each rank reads its own part, and how. */
    char *path;
    AditJob *options;

    gboolean wants_rows;
    GBytes *checkpoint; /* to resume from; or NULL */
} AditOrder;

void adit_order_clear(AditOrder *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditOrder, adit_order_clear)

gboolean adit_order_from_run(AditOrder *order, const AditRun *run, GError **error);
gboolean adit_order_from_file(AditOrder *order, const AditJob *job, const char *path,
                              const AditJob *options, AditMonitor *monitor, GError **error);

/* The same order with one rank's share of the rows. */
void adit_order_share(AditOrder *share, const AditOrder *order, size_t rank, size_t ranks);

/* A text that is the same for jobs that differ only in where they run. */
char *adit_order_identify_job(const AditOrder *order);

void adit_wire_send_order(AditWire *wire, const AditOrder *order);
gboolean adit_wire_read_order(AditWire *wire, GVariant *payload, AditOrder *order);
