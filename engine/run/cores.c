/* How many threads this process can keep busy, and why. */
#include "engine/run/cores.h"

#include "engine/base/cgroup.h"
#include "engine/base/error.h"

#include <hwloc.h>
#include <hwloc/glibc-sched.h>
#include <math.h>
#include <omp.h>

static guint count_objects(hwloc_topology_t topology, hwloc_obj_type_t type)
{
    int count = hwloc_get_nbobjs_by_type(topology, type);

    return count > 0 ? (guint)count : 0;
}

gboolean adit_cores_read_places(cpu_set_t *processors)
{
    CPU_ZERO(processors);
    for (int place = 0; place < omp_get_num_places(); place++) {
        g_autofree int *ids = g_new(int, (size_t)omp_get_place_num_procs(place));
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < omp_get_place_num_procs(place); i++)
            CPU_SET((size_t)ids[i], processors);
    }
    return CPU_COUNT(processors) > 0;
}

static void read_affinity(hwloc_topology_t topology, hwloc_bitmap_t mask)
{
    cpu_set_t places;

    adit_cores_read_places(&places);
    hwloc_cpuset_from_glibc_sched_affinity(topology, mask, &places, sizeof places);
    if (hwloc_bitmap_iszero(mask) && hwloc_get_cpubind(topology, mask, HWLOC_CPUBIND_PROCESS) != 0)
        hwloc_bitmap_fill(mask);
    hwloc_bitmap_and(mask, mask, hwloc_topology_get_allowed_cpuset(topology));
}

static void survey(hwloc_topology_t topology, AditCores *cores)
{
    int depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    hwloc_bitmap_t mask = hwloc_bitmap_alloc();

    read_affinity(topology, mask);
    cores->packages = MAX(count_objects(topology, HWLOC_OBJ_PACKAGE), 1);
    cores->hardware_threads = count_objects(topology, HWLOC_OBJ_PU);
    cores->cores = hwloc_get_nbobjs_by_depth(topology, depth);
    cores->allowed_cores = 0;
    for (guint i = 0; i < cores->cores; i++)
        cores->allowed_cores +=
            hwloc_bitmap_intersects(hwloc_get_obj_by_depth(topology, depth, i)->cpuset, mask) != 0;
    hwloc_bitmap_free(mask);
}

AditCores adit_cores_find(const char *root)
{
    AditCores cores = {1, 1, 1, 1, adit_cgroup_cpu_quota(root), 1};
    hwloc_topology_t topology = NULL;

    if (hwloc_topology_init(&topology) == 0) {
        hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED |
                                               HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
        if (hwloc_topology_load(topology) == 0)
            survey(topology, &cores);
        hwloc_topology_destroy(topology);
    }
    /* Rounded down: threads that wait for each other fare badly once they are throttled. */
    cores.usable = (guint)fmax(1, floor(fmin(cores.allowed_cores, cores.quota)));
    return cores;
}

size_t adit_choose_threads(size_t wanted)
{
    const size_t threads = wanted ? wanted : adit_cores_find("/").usable;

    return MIN(threads, ADIT_MOST_THREADS);
}

char *adit_cores_describe(const AditCores *cores)
{
    GString *text = g_string_new(NULL);
    g_autofree char *physical = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%u physical core", "%u physical cores", cores->cores),
        cores->cores);
    g_autofree char *threads =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u hardware thread", "%u hardware threads",
                                    cores->hardware_threads),
                        cores->hardware_threads);

    g_string_printf(text,
                    g_dngettext(GETTEXT_PACKAGE, "Found %s (%s) in %u processor.",
                                "Found %s (%s) in %u processors.", cores->packages),
                    physical, threads, cores->packages);
    if (cores->allowed_cores < cores->cores)
        g_string_append_printf(text, _(" Adit is restricted to %u of them."), cores->allowed_cores);
    if (cores->quota < cores->allowed_cores)
        g_string_append_printf(text, _(" A CPU quota allows it the time of %g."), cores->quota);
    return g_string_free(text, FALSE);
}
