/* A scaling study: one job, timed under several settings. */
#pragma once

#include "engine/run/job.h"

/* The form that says what to vary, and how often to run. */
extern const AditMethod adit_study_method;

/* The report has the study's tables and figures, a verdict, and mostly an advice. A study that is
 * cancelled reports what it has measured, unless that is nothing. */
AditReport *adit_study_run(const AditDataset *dataset, const AditJob *job, const AditJob *study,
                           AditMonitor *monitor, GError **error);
