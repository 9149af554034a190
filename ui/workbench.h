/* What a window works on: the open table, and the one import or run that may be under way.
 *
 * Signals:
 *   busy-changed ()
 *   progressed (const char *text, double fraction)
 *   previewed (AditFigure *figure)     a live figure, at most ten times a second
 *   opened ()                          the preparation has a new source
 *   misread (GFile *file, const char *message)   a file cannot be read without other options
 *   finished (AditReport *report)
 *   exported (const char *message)     a batch job is saved
 *   stopped (const char *heading, const GError *error)   it failed or was cancelled, and nothing
 *                                                         has changed */
#pragma once

#include "engine/run/run.h"
#include "ui/preparation.h"

#define ADIT_TYPE_WORKBENCH adit_workbench_get_type()
G_DECLARE_FINAL_TYPE(AditWorkbench, adit_workbench, ADIT, WORKBENCH, GObject)

AditPreparation *adit_workbench_get_preparation(AditWorkbench *self);

/* Also while the steps of the preparation are under way. */
gboolean adit_workbench_is_busy(AditWorkbench *self);

/* None of these may be called while it is busy. `options` and `roles` may be NULL. */
void adit_workbench_open(AditWorkbench *self, GFile *file, const AditJob *options);
void adit_workbench_adopt(AditWorkbench *self, const AditDataset *dataset, AditRoles *roles);
void adit_workbench_run(AditWorkbench *self, const AditJob *job);
void adit_workbench_generate(AditWorkbench *self, const AditJob *job);
void adit_workbench_study(AditWorkbench *self, const AditJob *job, const AditJob *study);
void adit_workbench_export_job(AditWorkbench *self, const AditJob *job, GFile *folder);

/* Of a batch job. It arrives as a finished run. */
void adit_workbench_open_result(AditWorkbench *self, GFile *file);

/* Scores another table with a report's model, and leaves the open table as it is. */
void adit_workbench_apply(AditWorkbench *self, const AditReport *source,
                          const AditDataset *dataset);

void adit_workbench_cancel(AditWorkbench *self);

/* Ends the work soon, with the best result so far. */
void adit_workbench_finish(AditWorkbench *self);
gboolean adit_workbench_can_finish(AditWorkbench *self);
