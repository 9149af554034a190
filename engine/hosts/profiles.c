/* Clusters as the user has described them. */
#include "engine/hosts/profiles.h"

#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/report/document.h"

#include <glib/gstdio.h>
#include <string.h>

#define FORMAT "adit-profiles"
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

static gboolean is_plain(const char *name)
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
        if (!is_plain(*word) || ++count > ADIT_MOST_RANKS) {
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
    return hosts && (!interface || is_plain(interface) ||
                     adit_fail(error, ADIT_ERROR_USAGE,
                               _("“%s” is not the name of a network interface."), interface));
}

const AditMethod adit_profile_method = {
    .id = "profile",
    .label = N_("Cluster"),
    .help = N_("The hosts of a cluster, and how to start ranks on them."),
    .is_form = TRUE,
    .parameters = parameters,
    .check = check,
};

static char *find_file(void)
{
    return g_build_filename(g_get_user_config_dir(), "adit", "profiles.json", NULL);
}

GPtrArray *adit_profiles_load(GError **error)
{
    g_autofree char *path = find_file();
    g_autoptr(GPtrArray) profiles = adit_jobs_new();

    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&profiles);

    g_autoptr(JsonNode) document = adit_document_read(path, FORMAT, ADIT_PROFILES_VERSION,
                                                      _("a list of cluster profiles"), error);
    JsonArray *stored =
        document ? adit_json_get_array(json_node_get_object(document), "profiles") : NULL;
    gboolean is_read = document != NULL;

    for (guint i = 0; is_read && stored && i < json_array_get_length(stored); i++) {
        JsonNode *node = json_array_get_element(stored, i);
        JsonObject *object = JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
        AditJob *profile = adit_job_new(&adit_profile_method);

        g_ptr_array_add(profiles, profile);
        is_read = (!object || adit_job_read(profile, object, error)) &&
                  (adit_job_is_set(profile, "name") ||
                   adit_fail(error, ADIT_ERROR_DATA, _("Profile %u has no name."), i + 1));
    }
    if (!is_read)
        g_prefix_error(error, _("Correct or remove %s: "), path);
    return is_read ? g_steal_pointer(&profiles) : NULL;
}

static gboolean has_name(const void *profile, const void *name)
{
    return g_strcmp0(adit_job_get_text(profile, "name"), name) == 0;
}

static gboolean find_place(GPtrArray *profiles, const char *name, guint *place, GError **error)
{
    return g_ptr_array_find_with_equal_func(profiles, name, has_name, place) ||
           adit_fail(error, ADIT_ERROR_USAGE,
                     _("There is no cluster profile named “%s”. “adit-cli profiles” lists them."),
                     name);
}

AditJob *adit_profiles_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) profiles = adit_profiles_load(error);
    guint place = 0;

    return profiles && find_place(profiles, name, &place, error)
               ? g_ptr_array_steal_index(profiles, place)
               : NULL;
}

char *adit_profiles_print(const GPtrArray *profiles)
{
    g_autoptr(JsonObject) root = adit_document_new(FORMAT, ADIT_PROFILES_VERSION);
    JsonArray *stored = json_array_new();

    for (guint i = 0; i < profiles->len; i++) {
        JsonObject *object = json_object_new();
        adit_job_write(profiles->pdata[i], object);
        json_array_add_object_element(stored, object);
    }
    json_object_set_array_member(root, "profiles", stored);

    g_autofree char *json = adit_json_print(root, TRUE);
    return g_strconcat(json, "\n", NULL);
}

static gboolean save(const GPtrArray *profiles, GError **error)
{
    g_autofree char *path = find_file();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *json = adit_profiles_print(profiles);

    g_mkdir_with_parents(folder, 0700);
    return adit_save(path, json, strlen(json), error);
}

gboolean adit_profiles_change(const char *replaced, const AditJob *profile, GError **error)
{
    g_autoptr(GPtrArray) profiles = adit_profiles_load(error);
    guint place = profiles ? profiles->len : 0;

    if (!profiles || (replaced && !find_place(profiles, replaced, &place, error)))
        return FALSE;
    if (replaced)
        g_ptr_array_remove_index(profiles, place);
    if (!profile)
        return save(profiles, error);

    const char *name = adit_job_get_text(profile, "name");
    if (!name || !name[strspn(name, " \t")])
        return adit_fail(error, ADIT_ERROR_USAGE, _("Give the cluster a name."));
    if (find_place(profiles, name, NULL, NULL))
        return adit_fail(error, ADIT_ERROR_USAGE, _("Another cluster is already named “%s”."),
                         name);
    g_ptr_array_insert(profiles, (int)place, adit_job_dup(profile));
    return check(profile, error) && save(profiles, error);
}

static size_t count_ranks(const AditJob *profile, GStrv hosts)
{
    return adit_job_is_set(profile, "ranks") ? adit_job_get_size(profile, "ranks")
                                             : MAX(g_strv_length(hosts), 1);
}

AditJob *adit_profile_for_job(const AditJob *job, GError **error)
{
    g_autoptr(AditJob) profile = adit_job_is_set(job, "profile")
                                     ? adit_profiles_find(adit_job_get_text(job, "profile"), error)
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

char *adit_profile_describe(const AditJob *profile)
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
