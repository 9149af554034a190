/* What a window works on: the open table, and the one import or run that may be under way.
 *
 * Signals:
 *   busy-changed ()
 *   progressed (const char *text, double fraction)
 *   previewed (AditFigure *figure)     a live figure, at most ten times a second
 *   opened (GFile *file)               the open table has changed; NULL if it was generated
 *   finished (AditReport *report)
 *   stopped (const char *heading, const GError *error)   it failed or was cancelled, and nothing
 *                                                         has changed */
#pragma once

#include "engine/run/run.h"

#define ADIT_TYPE_WORKBENCH adit_workbench_get_type()
G_DECLARE_FINAL_TYPE(AditWorkbench, adit_workbench, ADIT, WORKBENCH, GObject)

/* NULL until a table is open. */
const AditDataset *adit_workbench_get_dataset(AditWorkbench *self);
gboolean adit_workbench_is_busy(AditWorkbench *self);

/* None of these may be called while it is busy. */
void adit_workbench_open(AditWorkbench *self, GFile *file);
void adit_workbench_run(AditWorkbench *self, const AditJob *job);
void adit_workbench_generate(AditWorkbench *self, const AditJob *job);

/* Scores a file with a report's model, and leaves the open table as it is. */
void adit_workbench_apply(AditWorkbench *self, const AditReport *source, GFile *file);

void adit_workbench_cancel(AditWorkbench *self);
