/* The script that submits an exported job. */
#include "engine/hosts/slurm.h"

char *adit_slurm_write_script(const AditJob *job, const AditJob *profile, const char *file)
{
    const char *worker = adit_job_get_text(profile, "worker");
    const size_t ranks = adit_job_get_size(profile, "ranks");
    g_autofree char *program = g_shell_quote(worker ? worker : "adit-worker");
    GString *script = g_string_new("#!/bin/sh\n");

    g_string_append_printf(script, "#SBATCH --job-name=adit-%s\n#SBATCH --ntasks=%zu\n",
                           adit_job_get_method(job)->id, ranks);
    if (adit_job_is_set(profile, "threads"))
        g_string_append_printf(script, "#SBATCH --cpus-per-task=%zu\n",
                               adit_job_get_size(profile, "threads"));
    else
        g_string_append(script, "#SBATCH --ntasks-per-node=1\n#SBATCH --exclusive\n");
    if (adit_job_is(job, "device", "opencl"))
        g_string_append(script, "#SBATCH --gpus-per-node=1\n");
    g_string_append_printf(
        script,
        "#SBATCH --output=adit-%%j.log\n"
        "#SBATCH --requeue\n"
        "#\n"
        "# Add your partition, account and time limit above, and submit this from its own folder:\n"
        "#     sbatch job.slurm\n"
        "# Without Slurm, \"sh job.slurm\" runs it. The job takes any number of ranks, and after "
        "a\n"
        "# failure it resumes from its checkpoint. It needs MPICH, and adit-worker on every node.\n"
        "set -eu\n"
        "folder=$(dirname \"$0\")\n"
        "# sbatch runs a copy of this script, in a folder of its own.\n"
        "[ -f \"$folder/%s\" ] || folder=${SLURM_SUBMIT_DIR:-$folder}\n"
        "cd \"$folder\"\n"
        "worker=%s\n"
        "export OMP_WAIT_POLICY=passive HWLOC_PLUGINS_PATH=/nonexistent\n"
        "exec mpiexec -n \"${SLURM_NTASKS:-%zu}\" \"${ADIT_WORKER:-$worker}\" %s </dev/null\n",
        file, program, ranks, file);
    return g_string_free(script, FALSE);
}
