/* The limits that a container or a batch system sets through control groups. */
#include "engine/base/cgroup.h"

#include <glib.h>
#include <math.h>
#include <string.h>

typedef double (*ReadLimit)(const char *folder);

/* Word `index` of a file as a positive number; NaN for "max", -1 or a missing file. */
static double read_number(const char *folder, const char *name, guint index)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        return NAN;

    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    double number = index < g_strv_length(words) ? g_ascii_strtod(words[index], NULL) : 0;
    return number > 0 ? number : NAN;
}

static double read_cpu(const char *folder)
{
    return fmin(read_number(folder, "cpu.max", 0) / read_number(folder, "cpu.max", 1),
                read_number(folder, "cpu.cfs_quota_us", 0) /
                    read_number(folder, "cpu.cfs_period_us", 0));
}

static double read_memory(const char *folder)
{
    return fmin(read_number(folder, "memory.max", 0),
                read_number(folder, "memory.limit_in_bytes", 0));
}

/* The tightest limit of any group that holds this process, its ancestors included. */
static double tightest(const char *root, ReadLimit read_limit)
{
    g_autofree char *list = g_build_filename(root, "proc/self/cgroup", NULL);
    g_autofree char *text = NULL;
    double limit = INFINITY;

    if (!g_file_get_contents(list, &text, NULL, NULL))
        return limit;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3); /* number:controllers:path */
        if (g_strv_length(fields) < 3)
            continue;
        for (char *end = fields[2] + strlen(fields[2]); end; end = strrchr(fields[2], '/')) {
            *end = '\0';
            g_autofree char *folder =
                g_build_filename(root, "sys/fs/cgroup", fields[1], fields[2], NULL);
            limit = fmin(limit, read_limit(folder));
        }
    }
    return limit;
}

double adit_cgroup_cpu_quota(const char *root)
{
    return tightest(root, read_cpu);
}

double adit_cgroup_memory_limit(const char *root)
{
    return tightest(root, read_memory);
}
