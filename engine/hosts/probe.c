/* Tests the connection to a cluster. */
#include "engine/hosts/probe.h"

#include "engine/base/error.h"
#include "engine/hosts/crew.h"
#include "engine/hosts/profiles.h"
#include "engine/worker/devices.h"

enum { HOSTS_AT_ONCE = 16 };

typedef struct {
    AditJob *profile;
    AditMonitor *monitor;
    AditHostInfo *info;
} Visit;

static void read_facts(GVariant *answer, AditHostInfo *info)
{
    g_autoptr(GVariant) list = NULL;
    GString *names = g_string_new(NULL);

    g_variant_get(answer, "(ut@a*)", &info->cores, &info->memory, &list);

    g_autoptr(GArray) devices = adit_devices_from_variant(list);
    for (guint i = 0; i < devices->len; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? "; " : "",
                               g_array_index(devices, AditDeviceInfo, i).name);
    info->devices = g_string_free(names, FALSE);

    g_autofree char *memory = g_format_size(info->memory);
    info->facts = g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u core, %s, Adit %s. OpenCL: %s",
                                              "%u cores, %s, Adit %s. OpenCL: %s", info->cores),
                                  info->cores, memory, ADIT_VERSION,
                                  *info->devices ? info->devices : _("no device"));
}

static void visit_host(void *data, void *unused)
{
    g_autofree Visit *visit = data;
    g_autoptr(AditJob) profile = visit->profile;
    g_autoptr(GError) error = NULL;
    g_autoptr(AditCrew) crew =
        adit_crew_start(profile, adit_monitor_get_cancellable(visit->monitor), &error);
    AditMessageKind kind = ADIT_MESSAGE_KINDS;

    if (crew)
        adit_crew_tell(crew, 0, ADIT_MESSAGE_LIST_DEVICES);

    g_autoptr(GVariant) answer = crew ? adit_crew_receive(crew, &kind, &error) : NULL;
    if (answer && (adit_wire_require(adit_crew_get_wire(crew, 0), kind == ADIT_MESSAGE_HOST) ||
                   adit_wire_check(adit_crew_get_wire(crew, 0), &error)))
        read_facts(answer, visit->info);
    else
        visit->info->problem = g_strdup(error->message);
}

static char *try_together(const AditJob *profile, size_t hosts, AditMonitor *monitor)
{
    g_autoptr(AditJob) all = adit_job_dup(profile);
    g_autoptr(GError) error = NULL;

    adit_job_set_number(all, "ranks", (double)hosts);

    g_autoptr(AditCrew) crew = adit_crew_start(all, adit_monitor_get_cancellable(monitor), &error);
    return crew ? NULL : g_strdup(error->message);
}

static void clear_host(void *data)
{
    AditHostInfo *info = data;

    g_free(info->host);
    g_free(info->problem);
    g_free(info->devices);
    g_free(info->facts);
}

AditProbe *adit_probe_new(guint hosts)
{
    AditProbe *probe = g_new0(AditProbe, 1);

    probe->hosts = g_array_new(FALSE, TRUE, sizeof(AditHostInfo));
    g_array_set_clear_func(probe->hosts, clear_host);
    g_array_set_size(probe->hosts, hosts);
    return probe;
}

AditProbe *adit_probe_run(const AditJob *profile, AditMonitor *monitor, GError **error)
{
    if (!adit_job_check(profile, error))
        return NULL;

    g_auto(GStrv) hosts = adit_hosts_split(adit_job_get_text(profile, "hosts"), NULL);
    GThreadPool *pool = g_thread_pool_new(visit_host, NULL, HOSTS_AT_ONCE, FALSE, NULL);
    const guint count = MAX(g_strv_length(hosts), 1);
    g_autoptr(AditProbe) probe = adit_probe_new(count);
    gboolean all_work = TRUE;

    adit_monitor_begin(monitor, N_("Testing the hosts"), 1);
    for (guint i = 0; i < count; i++) {
        const Visit visit = {adit_job_dup(profile), monitor,
                             &g_array_index(probe->hosts, AditHostInfo, i)};

        visit.info->host = g_strdup(hosts[i] ? hosts[i] : _("this computer"));
        adit_job_set(visit.profile, "hosts", hosts[i], NULL);
        adit_job_set_number(visit.profile, "ranks", 1);
        g_thread_pool_push(pool, g_memdup2(&visit, sizeof visit), NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    for (guint i = 0; i < count; i++)
        all_work &= !g_array_index(probe->hosts, AditHostInfo, i).problem;
    if (all_work && count > 1)
        probe->problem = try_together(profile, count, monitor);
    return g_cancellable_set_error_if_cancelled(adit_monitor_get_cancellable(monitor), error)
               ? NULL
               : g_steal_pointer(&probe);
}

void adit_probe_free(AditProbe *probe)
{
    g_array_unref(probe->hosts);
    g_free(probe->problem);
    g_free(probe);
}

gboolean adit_probe_check(const AditProbe *probe, GError **error)
{
    for (guint i = 0; i < probe->hosts->len; i++) {
        const AditHostInfo *info = &g_array_index(probe->hosts, AditHostInfo, i);
        if (info->problem)
            return adit_fail(error, ADIT_ERROR_DEVICE, "%s", info->problem);
    }
    return !probe->problem ||
           adit_fail(error, ADIT_ERROR_DEVICE,
                     _("Each host works alone, but not with the others. %s"), probe->problem);
}
