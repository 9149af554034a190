/* What a user brings to a decision between classes: their priors or weights, and the costs of
 * errors.
 *
 * `classes` are those in the training rows. A job may also name others that the table has. */
#pragma once

#include "engine/run/job.h"

/* Checks the parameter "priors" as far as that needs no data. */
gboolean adit_priors_check(const AditJob *job, GError **error);

/* One for each class, adding up to 1. `counts` are the classes' rows.
 *
 * Leaving out a row keeps the priors of all rows. Proportional ones would otherwise always turn
 * against that row's class, and overstate the error. */
double *adit_priors_find(const AditRun *run, const GPtrArray *classes, const double *counts,
                         GError **error);

/* The same for "class-weights". The weights of the rows have a mean of 1. */
gboolean adit_class_weights_check(const AditJob *job, GError **error);
double *adit_class_weights_find(const AditRun *run, const GPtrArray *classes, const double *counts,
                                GError **error);

/* A line for each actual class, from the job's "costs" or "costs-from". */
double *adit_costs_find(const AditRun *run, const GPtrArray *classes, GError **error);
