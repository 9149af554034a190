/* Seeded tables of any size. A cell depends on the job and its place alone. */
#pragma once

#include "engine/data/dataset.h"
#include "engine/run/job.h"

/* Declares the parameters. It is not in the registry, since it makes a table and not a report. */
extern const AditMethod adit_generate_method;

AditDataset *adit_generate(const AditJob *job, AditMonitor *monitor, GError **error);

/* Writes the same table as tab-delimited text, a part at a time. */
gboolean adit_generate_to_stream(const AditJob *job, GOutputStream *stream, AditMonitor *monitor,
                                 GError **error);
