/* Takes a table through a list of steps. The source is left as it is, and shares its numbers. */
#pragma once

#include "engine/data/roles.h"
#include "engine/prepare/step.h"

/* Unless a step says otherwise, it works on the columns whose role is that of an input or is open.
 * If a step fails, the result is NULL and `failed` is set to its place, unless that is NULL. */
AditDataset *adit_prepare(const AditDataset *source, const GPtrArray *steps, size_t threads,
                          AditMonitor *monitor, size_t *failed, GError **error);

/* The same with the roles that a job gives the columns. The job's lists of columns are then
 * changed to fit the prepared table. */
AditDataset *adit_prepare_for_job(const AditDataset *source, const GPtrArray *steps, AditJob *job,
                                  AditMonitor *monitor, GError **error);

/* What a step did, such as "12 rows removed." */
char *adit_outcome_describe(const AditOutcome *outcome);

/* Adds the table "preparation" if there were steps, and the loadings of any components. */
void adit_report_outcomes(const AditDataset *dataset, AditReport *report);

/* The table with these roles, and a guess for each that they leave open. */
AditDataset *adit_dataset_cast(const AditDataset *read, AditRoles *roles);

/* Prepares such a table, and gives the roles again, for the columns that the steps have made. */
AditDataset *adit_prepare_in_roles(const AditDataset *cast, AditRoles *roles,
                                   const GPtrArray *steps, AditMonitor *monitor, size_t *failed,
                                   GError **error);

/* Given a job on what that returns, the one for which adit_prepare_for_job() does the same. */
AditJob *adit_job_before_steps(const AditJob *job, const AditDataset *cast,
                               const AditDataset *prepared);
