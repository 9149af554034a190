/* A window's runs and studies. A deleted one waits on the disk until that is undone.
 *
 * Signals:
 *   added (AditRecord *record)
 *   removed (AditRecord *record)
 *   changed ()                      after either
 *   lost (const GError *error)      a deleted one could not be read back */
#pragma once

#include "engine/project/record.h"

#define ADIT_TYPE_RUNS adit_runs_get_type()
G_DECLARE_FINAL_TYPE(AditRuns, adit_runs, ADIT, RUNS, GObject)

/* By their numbers. */
const GPtrArray *adit_runs_get_records(AditRuns *self);

/* It grows with each change. */
guint adit_runs_get_revision(AditRuns *self);

/* Gives it the next number or, if that is still there, the place of `replaced`. `draft` and
 * `replaced` may be NULL. */
void adit_runs_add(AditRuns *self, const AditRecord *draft, const AditReport *report,
                   const AditRecord *replaced);

/* In place of all that it has. */
void adit_runs_restore(AditRuns *self, const GPtrArray *records);

/* `name` may be NULL. */
void adit_runs_rename(AditRuns *self, const AditRecord *record, const char *name);
void adit_runs_delete(AditRuns *self, const AditRecord *record);

/* As adit_preparation_peek() and adit_preparation_travel(), for deletions. */
gint64 adit_runs_peek(AditRuns *self, int direction);
void adit_runs_travel(AditRuns *self, int direction);
