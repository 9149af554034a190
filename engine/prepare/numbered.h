/* The steps that name rows by their numbers. Those mean something in one table only, so each step
 * holds that table's fingerprint. */
#pragma once

#include "engine/data/row-set.h"
#include "engine/prepare/step.h"

extern const AditStepKind adit_keep_rows_step, adit_new_column_step;

AditJob *adit_keep_rows_step_new(const AditDataset *source, const AditRowSet *rows);

/* `values` is categorical, and has a cell for each row of the source. Its gaps get `others`, unless
 * that is NULL. */
AditJob *adit_new_column_step_new(const AditDataset *source, const AditColumn *values,
                                  const char *others);

/* Such values, in which each of `parts`, which are AditRowSet, has its one of `names`. They are
 * laid over those of the step `earlier`, unless that is NULL. */
AditColumn *adit_column_from_parts(const char *name, const GPtrArray *parts,
                                   const char *const *names, const AditJob *earlier,
                                   GError **error);

/* NULL for any other kind of step. */
const char *adit_step_get_new_column(const AditJob *step);

/* Lets the steps that are for one table be for another, which is known to have the same rows. */
void adit_steps_move(GPtrArray *steps, const AditDataset *from, const AditDataset *to);
