/* The limits that a container or a batch system sets through control groups, version 1 or 2.
 * `root` is "/" except in tests. Each function returns infinity where there is no limit. */
#pragma once

/* In processors: 1.5 means one and a half. */
double adit_cgroup_cpu_quota(const char *root);

/* In bytes. */
double adit_cgroup_memory_limit(const char *root);
