/* The script that submits an exported job. */
#pragma once

#include "engine/run/job.h"

/* `profile` has its ranks filled in, and `file` lies beside the script. */
char *adit_slurm_write_script(const AditJob *job, const AditJob *profile, const char *file);
