/* Clusters as the user has described them. */
#include "engine/hosts/profiles.h"

#include "engine/base/error.h"

#define PLAIN_NAME "^[A-Za-z0-9_][A-Za-z0-9._-]{0,252}\\z"

static const AditChoice launchers[] = {{ADIT_AUTOMATIC, N_("Automatic")},
                                       {"ssh", "ssh"},
                                       {"rsh", "rsh"},
                                       {"slurm", "Slurm"},
                                       {"pbs", "PBS"},
                                       {"lsf", "LSF"},
                                       {"sge", "SGE"},
                                       {0}};

static const AditParameter parameters[] = {
    {.key = "name",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Name"),
     .help = N_("What to call the cluster under “Run on”, and after --profile.")},
    {.key = "hosts",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Hosts"),
     .help = N_("Their names or IPv4 addresses, between commas. Without any, all ranks run on this "
                "computer.")},
    {.key = "ranks",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = ADIT_MOST_RANKS,
     .label = N_("Ranks"),
     .help = N_("How many processes share the rows, spread evenly over the hosts; automatically "
                "one for each host.")},
    {.key = "threads",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = ADIT_MOST_THREADS,
     .label = N_("Threads per rank"),
     .help = N_("Automatically each host's cores, shared among its ranks.")},
    {.key = "launcher",
     .type = ADIT_PARAMETER_TEXT,
     .fallback = ADIT_AUTOMATIC,
     .choices = launchers,
     .label = N_("Launcher"),
     .help = N_("How mpiexec reaches the hosts: ssh, rsh, slurm, pbs, lsf, sge, or the full path "
                "of a program that works like ssh. Automatically it is the batch system that Adit "
                "runs under, or else ssh. It must need no password.")},
    {.key = "worker",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Worker path"),
     .help = N_(
         "The full path of adit-worker on the hosts; unless given, the same as on this computer.")},
    {.key = "mpiexec",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("mpiexec path"),
     .help = N_(
         "The full path of MPICH's mpiexec on this computer, if the usual one is another MPI's."),
     .is_rare = TRUE},
    {.key = "interface",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Interface"),
     .help = N_("Makes the ranks talk over TCP on this network interface, such as eth0; unless "
                "given, MPICH chooses."),
     .is_rare = TRUE},
    {0},
};

gboolean adit_name_is_plain(const char *name)
{
    return g_regex_match_simple(PLAIN_NAME, name, 0, 0);
}

GStrv adit_hosts_split(const char *text, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(text ? text : "", ", \t\r\n", -1);
    g_autoptr(GStrvBuilder) hosts = g_strv_builder_new();
    size_t count = 0;

    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        if (!adit_name_is_plain(*word) || ++count > ADIT_MOST_RANKS) {
            adit_fail(error, ADIT_ERROR_USAGE,
                      count > ADIT_MOST_RANKS
                          ? _("“%s” is one host too many: the limit is 512.")
                          : _("“%s” is not a host's name or IPv4 address. Use letters, digits, "
                              "dots and hyphens; a user or a port belongs in ~/.ssh/config."),
                      *word);
            return NULL;
        }
        g_strv_builder_add(hosts, *word);
    }
    return g_strv_builder_end(hosts);
}

static gboolean check(const AditJob *profile, GError **error)
{
    g_auto(GStrv) hosts = adit_hosts_split(adit_job_get_text(profile, "hosts"), error);
    const char *interface = adit_job_get_text(profile, "interface");

    for (const char *const *key = (const char *[]){"launcher", "worker", "mpiexec", NULL};
         hosts && *key; key++) {
        const AditParameter *parameter = adit_job_find_parameter(profile, *key);
        const char *text = adit_job_get_text(profile, *key);

        if (text && !g_path_is_absolute(text) &&
            (!parameter->choices || adit_parameter_find_choice(parameter, text) < 0))
            return adit_fail(
                error, ADIT_ERROR_USAGE,
                parameter->choices
                    ? _("%s: “%s” is neither a known one, such as ssh, nor a full path.")
                    : _("%s: “%s” is not a full path, which starts with /."),
                _(parameter->label), text);
    }
    return hosts && (!interface || adit_name_is_plain(interface) ||
                     adit_fail(error, ADIT_ERROR_USAGE,
                               _("“%s” is not the name of a network interface."), interface));
}

const AditMethod adit_profile_method = {
    .id = "profiles",
    .label = N_("Compute cluster"),
    .help = N_("Lists, saves, removes and tests the clusters that --profile names."),
    .examples =
        (const AditExample[]){{N_("Describe a cluster once"), "save lab --hosts node1,node2,node3"},
                              {N_("List its hosts' cores, devices and versions"), "test lab"},
                              {0}},
    .is_form = TRUE,
    .parameters = parameters,
    .check = check,
};

static size_t count_ranks(const AditJob *profile, GStrv hosts)
{
    return adit_job_is_set(profile, "ranks") ? adit_job_get_size(profile, "ranks")
                                             : MAX(g_strv_length(hosts), 1);
}

AditJob *adit_profile_for_job(const AditJob *job, GError **error)
{
    g_autoptr(AditJob) profile =
        adit_job_is_set(job, "profile")
            ? adit_profiles_find(&adit_clusters, adit_job_get_text(job, "profile"), error)
            : adit_job_new(&adit_profile_method);

    for (const char *const *key = (const char *[]){"hosts", "ranks", "threads", NULL};
         profile && *key; key++) {
        if (adit_job_is_set(job, *key))
            adit_job_copy_value(profile, job, *key);
    }
    if (!profile || !check(profile, error))
        return NULL;

    g_auto(GStrv) hosts = adit_hosts_split(adit_job_get_text(profile, "hosts"), NULL);
    adit_job_set_number(profile, "ranks", (double)count_ranks(profile, hosts));
    return g_steal_pointer(&profile);
}

static char *describe(const AditJob *profile)
{
    g_auto(GStrv) hosts = adit_hosts_split(adit_job_get_text(profile, "hosts"), NULL);

    if (!hosts)
        return g_strdup(_("Its hosts are not valid"));

    const size_t ranks = count_ranks(profile, hosts);
    const size_t used = MIN(g_strv_length(hosts), ranks);
    g_autofree char *several =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%zu host", "%zu hosts", used), used);
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%zu rank on %s", "%zu ranks on %s", ranks),
                           ranks,
                           used > 1    ? several
                           : used == 1 ? hosts[0]
                                       : _("this computer"));
}

const AditProfileKind adit_clusters = {
    .form = &adit_profile_method,
    .hosts_key = "hosts",
    .needs = N_("Each host needs MPICH and adit-worker, and must let you in without a password. It "
                "needs no desktop, and no copy of the data."),
    .adding = N_("Add Cluster"),
    .editing = N_("Edit Cluster"),
    .hints = (const AditChoice[]){{"hosts", N_("such as node1, node2")},
                                  {"worker", N_("the same as on this computer")},
                                  {"mpiexec", N_("automatic")},
                                  {"interface", N_("automatic")},
                                  {0}},
    .describe = describe,
    .test = adit_probe_run,
};
