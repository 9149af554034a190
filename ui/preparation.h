/* The open table, the roles and the steps that have been chosen for it, and the table that they
 * give. Every change can be undone. Emits "changed" when the choices or the table do.
 *
 * The roles are given before the steps, which work on the inputs, and again afterwards, for the
 * columns that the steps have made. */
#pragma once

#include "engine/data/roles.h"
#include "engine/prepare/prepare.h"

#define ADIT_TYPE_PREPARATION adit_preparation_get_type()
G_DECLARE_FINAL_TYPE(AditPreparation, adit_preparation, ADIT, PREPARATION, GObject)

/* Whether a file, or pasted text, is the open table's. Either may be NULL. */
gboolean adit_preparation_is_from(AditPreparation *self, GFile *file, GBytes *pasted);

/* A table from the same source keeps the steps unless others are given and, unless `roles` are, the
 * roles and what can be undone. Its fingerprint must have been taken. */
void adit_preparation_open(AditPreparation *self, const AditDataset *source, AditRoles *roles,
                           const GPtrArray *steps);

/* As the importer gave it; or NULL. */
const AditDataset *adit_preparation_get_read(AditPreparation *self);

/* Both are NULL until a table is open, and have every role settled. The second is as far as the
 * steps get, and lags behind while they are under way. */
const AditDataset *adit_preparation_get_source(AditPreparation *self);
const AditDataset *adit_preparation_get_dataset(AditPreparation *self);

/* Why the step after the dataset's last outcome fails; or NULL. */
const char *adit_preparation_get_failure(AditPreparation *self);

/* The source's columns, then those that the steps have made. The tables lend them. */
GPtrArray *adit_preparation_list_columns(AditPreparation *self);

/* The roles that have been chosen, without the guesses. */
AditRoles *adit_preparation_get_choices(AditPreparation *self);

/* Those, and the guesses for the source's columns. One that a step makes follows its source. */
AditRoles *adit_preparation_dup_roles(AditPreparation *self);
void adit_preparation_set_roles(AditPreparation *self, AditRoles *roles);

const GPtrArray *adit_preparation_get_steps(AditPreparation *self);

/* Puts a copy of `step` in a place, which may be after the last; or with NULL removes one. */
void adit_preparation_set_step(AditPreparation *self, size_t place, const AditJob *step);
void adit_preparation_swap_steps(AditPreparation *self, size_t first);

/* Each is one change. */
void adit_preparation_set_step_and_roles(AditPreparation *self, size_t place, const AditJob *step,
                                         AditRoles *roles);
void adit_preparation_set_all(AditPreparation *self, AditRoles *roles, const GPtrArray *steps);

/* When the present choices were made, which tells them from all others. */
gint64 adit_preparation_get_time(AditPreparation *self);

/* Undoes with −1, and redoes with 1. Peeking gives the time of that change, or 0 if there is none.
 */
gint64 adit_preparation_peek(AditPreparation *self, int direction);
void adit_preparation_travel(AditPreparation *self, int direction);

/* While the steps are under way. Cancelling it goes back to the last choices that were carried out,
 * or if there are none leaves the first step failed. */
AditMonitor *adit_preparation_get_monitor(AditPreparation *self);
