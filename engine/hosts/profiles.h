/* Clusters as the user has described them: a profile is a job of adit_profile_method. */
#pragma once

#include "engine/run/job.h"

enum { ADIT_PROFILES_VERSION = 1 };

extern const AditMethod adit_profile_method;

/* The names in a list of hosts, each checked. NULL text gives an empty list. */
GStrv adit_hosts_split(const char *text, GError **error);

/* The saved ones, in a list from adit_jobs_new(). */
GPtrArray *adit_profiles_load(GError **error);
AditJob *adit_profiles_find(const char *name, GError **error);

/* As their file has them. */
char *adit_profiles_print(const GPtrArray *profiles);

/* Saves a profile in place of the one named `replaced`; either may be NULL. */
gboolean adit_profiles_change(const char *replaced, const AditJob *profile, GError **error);

/* The job's profile or a nameless one, with the job's own hosts, ranks and threads where it sets
 * them, and with the ranks filled in. */
AditJob *adit_profile_for_job(const AditJob *job, GError **error);

/* Such as "4 ranks on node1 and 3 more hosts". */
char *adit_profile_describe(const AditJob *profile);

/* Ranks are dealt in blocks, and the first hosts take what is left over. */
static inline size_t adit_ranks_on_host(size_t ranks, size_t hosts, size_t host)
{
    return ranks / hosts + (host < ranks % hosts ? 1 : 0);
}
