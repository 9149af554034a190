/* The flags of the steps of preparation, which count in the order in which they are given. */
#pragma once

#include "engine/prepare/step.h"

/* A context whose parsing adds to `steps`; or, with NULL, one without these flags. */
GOptionContext *adit_step_flags_new(GPtrArray *steps);
