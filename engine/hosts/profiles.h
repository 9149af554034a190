/* Clusters as the user has described them: a profile is a job of adit_profile_method. */
#pragma once

#include "engine/hosts/profile-store.h"

extern const AditMethod adit_profile_method;
extern const AditProfileKind adit_clusters;

/* Whether it can be a host's or a user's, and cannot be taken for an option or by a shell. */
gboolean adit_name_is_plain(const char *name);

/* The names in a list of hosts, each checked. NULL text gives an empty list. */
GStrv adit_hosts_split(const char *text, GError **error);

/* The job's profile or a nameless one, with the job's own hosts, ranks and threads where it sets
 * them, and with the ranks filled in. */
AditJob *adit_profile_for_job(const AditJob *job, GError **error);

/* Ranks are dealt in blocks, and the first hosts take what is left over. */
static inline size_t adit_ranks_on_host(size_t ranks, size_t hosts, size_t host)
{
    return ranks / hosts + (host < ranks % hosts ? 1 : 0);
}
