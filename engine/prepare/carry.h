/* What a model needs of its table's import and preparation, to score other rows. */
#pragma once

#include "engine/prepare/step.h"
#include "engine/report/saved-model.h"

/* Adds to the report's model the steps that made its inputs, and the import options that say what
 * values mean. With either, the model is of version 2. */
void adit_carry_save(const AditRun *run);

/* The options with which to read another file as the run's was read. */
AditJob *adit_carry_dup_options(const AditRun *run);

/* Sets a model's options in `options`, where that has them at their defaults. The categorical
 * columns are added to any that it has. */
gboolean adit_carry_advise(const AditSavedModel *saved, AditJob *options, GError **error);

/* Another table after the model's steps, or after those that made a run's inputs. */
AditDataset *adit_carry_replay(const AditSavedModel *saved, const AditDataset *other,
                               AditTeam *team, GError **error);
AditDataset *adit_carry_repeat(const AditRun *run, const AditDataset *other, GError **error);
