/* A report's job as JSON, with how its table was read and prepared; and reading those back. */
#pragma once

#include "engine/run/job.h"

JsonNode *adit_stored_job_write(const AditReport *report);

/* From a report in JSON: sets the roles in `job` and the import options, and adds the steps. */
gboolean adit_stored_job_read(const char *path, AditJob *job, AditJob *options, GPtrArray *steps,
                              GError **error);

/* A report that holds nothing but that job and history; NULL if the object is not sound. */
AditReport *adit_stored_job_restore(JsonObject *object, const char *data_name);

/* A job alone, with its method. Restoring gives NULL unless `object`, which may be NULL, is sound.
 */
JsonObject *adit_job_store(const AditJob *job);
AditJob *adit_job_restore(JsonObject *object);

JsonArray *adit_steps_store(const GPtrArray *steps);
gboolean adit_steps_restore(JsonArray *stored, GPtrArray *steps, GError **error);
