/* What a window works on: the open table, its runs, the one import or run that may be under way,
 * and the runs that wait for it.
 *
 * Signals:
 *   busy-changed ()
 *   progressed (const char *text, double fraction)
 *   previewed (AditFigure *figure)     a live figure, at most ten times a second
 *   opened ()                          the preparation has a new source
 *   misread (GFile *file, const char *message)   a file cannot be read without other options
 *   finished (AditReport *report, gboolean is_live)   it has joined the runs
 *   loaded (AditProject *project, const GError *error)   the error is that of its data
 *   exported (const char *message)     a batch job is saved
 *   stopped (const char *heading, const GError *error)   it failed or was cancelled, and nothing
 *                                                         has changed. A live run has no heading */
#pragma once

#include "engine/project/project.h"
#include "engine/run/run.h"
#include "ui/preparation.h"
#include "ui/runs.h"

#define ADIT_TYPE_WORKBENCH adit_workbench_get_type()
G_DECLARE_FINAL_TYPE(AditWorkbench, adit_workbench, ADIT, WORKBENCH, GObject)

AditPreparation *adit_workbench_get_preparation(AditWorkbench *self);
AditRuns *adit_workbench_get_runs(AditWorkbench *self);

/* Also while the steps of the preparation are under way. */
gboolean adit_workbench_is_busy(AditWorkbench *self);

/* None of these may be called while it is busy. `options`, `roles` and `steps` may be NULL. */
void adit_workbench_open(AditWorkbench *self, GFile *file, const AditJob *options);
void adit_workbench_adopt(AditWorkbench *self, const AditDataset *dataset, AditRoles *roles,
                          const GPtrArray *steps);

void adit_workbench_generate(AditWorkbench *self, const AditJob *job);
void adit_workbench_study(AditWorkbench *self, const AditJob *job, const AditJob *study);
void adit_workbench_export_job(AditWorkbench *self, const AditJob *job, GFile *folder);

/* Reads a project and its data. They replace the table and the runs, or if the data cannot be read,
 * only the runs. */
void adit_workbench_load(AditWorkbench *self, const char *path);

/* The same for a project, which it takes, with its data in this file. */
void adit_workbench_locate(AditWorkbench *self, AditProject *project, GFile *file);

/* Of a batch job. It arrives as a finished run. */
void adit_workbench_open_result(AditWorkbench *self, GFile *file);

/* Scores another table with a report's model, and leaves the open table as it is. */
void adit_workbench_apply(AditWorkbench *self, const AditReport *source,
                          const AditDataset *dataset);

/* Whether a run, a study, a scoring or an export that the user has asked for is under way. */
gboolean adit_workbench_is_computing(AditWorkbench *self);

/* Whether it is idle, or busy with a run that another can wait for. */
gboolean adit_workbench_can_run(AditWorkbench *self);

/* On the table as it is now. It ends any live run, and waits for any other. */
void adit_workbench_run(AditWorkbench *self, const AditJob *job);

/* Returns FALSE, and does nothing, if it is busy with anything but a live run. The result takes the
 * place of `replaced`, unless that is NULL. After a few seconds it is cancelled. */
gboolean adit_workbench_run_live(AditWorkbench *self, const AditJob *job,
                                 const AditRecord *replaced);

/* Also drops the runs that wait. */
void adit_workbench_cancel(AditWorkbench *self);

/* Ends the work soon, with the best result so far. */
void adit_workbench_finish(AditWorkbench *self);
gboolean adit_workbench_can_finish(AditWorkbench *self);
