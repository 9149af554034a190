/* The file that holds a run's latest checkpoint. A path may be NULL, for a run that keeps none. */
#pragma once

#include "engine/worker/order.h"

/* In the user's cache, under a name that the job gives it. */
char *adit_checkpoint_locate(const AditOrder *order);

/* NULL if there is none. */
GBytes *adit_checkpoint_load(const char *path);

/* A failure to save does not end the run: it leaves a warning, and no more is tried. */
typedef struct {
    const char *path;
    GPtrArray *warnings;
} AditCheckpointSaver;

/* An AditCheckpointFunc, whose data is an AditCheckpointSaver. */
void adit_checkpoint_save(void *data, GBytes *checkpoint);

/* Removes it once the run is done, or else adds to a host's failure that the run can resume. */
void adit_checkpoint_settle(const char *path, gboolean is_done, GError **error);
