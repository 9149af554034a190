/* The file that holds a run's latest checkpoint. A path may be NULL, for a run that keeps none. */
#pragma once

#include "engine/worker/order.h"

/* In the user's cache, under a name that the job gives it. */
char *adit_checkpoint_locate(const AditOrder *order);

/* NULL if there is none. */
GBytes *adit_checkpoint_load(const char *path);

/* A failure does not end the run: it leaves a warning in `warnings`. */
gboolean adit_checkpoint_save(const char *path, GBytes *checkpoint, GPtrArray *warnings);

/* Removes it once the run is done, or else adds to a host's failure that the run can resume. */
void adit_checkpoint_settle(const char *path, gboolean is_done, GError **error);
