/* A study of the paper's four variants of biclustering on a Parallella. */
#pragma once

#include "engine/run/job.h"

/* A copy of the job where the study runs it: on its board or, if it has none, on the emulator. */
AditJob *adit_variants_place_job(const AditJob *job);

AditReport *adit_variants_compare(const AditDataset *dataset, const AditJob *job,
                                  const AditJob *study, AditMonitor *monitor, GError **error);
