/* Starts adit-worker on a profile's hosts. */
#include "engine/hosts/launch.h"

#include "engine/base/error.h"
#include "engine/hosts/profiles.h"
#include "engine/run/peers.h"

enum { ANY_PORT = 9 };

static GInetAddress *find_host(const char *host, GCancellable *cancellable, GError **error)
{
    g_autoptr(GResolver) resolver = g_resolver_get_default();
    GList *found = g_resolver_lookup_by_name_with_flags(
        resolver, host, G_RESOLVER_NAME_LOOKUP_FLAGS_IPV4_ONLY, cancellable, NULL);
    GInetAddress *address = found ? g_object_ref(found->data) : NULL;

    g_resolver_free_addresses(found);
    if (!address && !g_cancellable_set_error_if_cancelled(cancellable, error))
        adit_fail(error, ADIT_ERROR_DEVICE,
                  _("The host “%s” is not known. Check its name, or give its address."), host);
    return address;
}

/* This computer's, as the host sees it. Connecting a datagram socket sends nothing. */
static GInetAddress *find_own_address(const char *host, GCancellable *cancellable, GError **error)
{
    g_autoptr(GInetAddress) address = find_host(host, cancellable, error);
    g_autoptr(GSocketAddress) there = address ? g_inet_socket_address_new(address, ANY_PORT) : NULL;
    g_autoptr(GSocket) socket =
        there ? g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_DATAGRAM, 0, error) : NULL;

    if (!socket)
        return NULL;
    if (!g_socket_connect(socket, there, NULL, NULL)) {
        adit_fail(error, ADIT_ERROR_DEVICE,
                  _("The host “%s” cannot be reached: no network leads to it."), host);
        return NULL;
    }

    g_autoptr(GSocketAddress) here = g_socket_get_local_address(socket, error);
    return here ? g_object_ref(g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(here)))
                : NULL;
}

/* Listens on the loopback address, unless some host lies beyond it. */
static GInetSocketAddress *listen_for(AditLaunch *launch, GStrv hosts, GCancellable *cancellable,
                                      GError **error)
{
    g_autoptr(GInetAddress) own = g_inet_address_new_loopback(G_SOCKET_FAMILY_IPV4);

    for (char **host = hosts; *host; host++) {
        g_autoptr(GInetAddress) seen = find_own_address(*host, cancellable, error);
        if (!seen)
            return NULL;
        if (g_inet_address_get_is_loopback(own))
            g_set_object(&own, seen);
    }

    g_autoptr(GSocketAddress) address = g_inet_socket_address_new(own, 0);
    launch->listener = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, error);
    if (!launch->listener)
        return NULL;
    g_socket_set_listen_backlog(launch->listener, ADIT_MOST_RANKS);
    return g_socket_bind(launch->listener, address, FALSE, error) &&
                   g_socket_listen(launch->listener, error)
               ? G_INET_SOCKET_ADDRESS(g_socket_get_local_address(launch->listener, error))
               : NULL;
}

/* Gives each host a block of ranks, and returns the list for mpiexec. */
static char *place_ranks(AditLaunch *launch, GStrv hosts, size_t ranks)
{
    const size_t count = MAX(g_strv_length(hosts), 1);
    GString *list = g_string_new(NULL);

    for (size_t i = 0; i < count; i++) {
        const size_t own = adit_ranks_on_host(ranks, count, i);

        g_string_append_printf(list, "%s%s:%zu", i > 0 ? "," : "", *hosts ? hosts[i] : "127.0.0.1",
                               own);
        for (size_t rank = 0; rank < own; rank++)
            g_ptr_array_add(launch->hosts, g_strdup(*hosts ? hosts[i] : _("this computer")));
    }
    return g_string_free(list, FALSE);
}

static GStrv list_arguments(AditLaunch *launch, const AditJob *profile, GStrv hosts,
                            GInetSocketAddress *own)
{
    const char *launcher = *hosts ? adit_job_get_text(profile, "launcher") : "fork";
    const char *interface = adit_job_get_text(profile, "interface");
    const char *mpiexec = adit_job_get_text(profile, "mpiexec");
    const char *worker = adit_job_get_text(profile, "worker");
    g_autofree char *ranks = adit_job_print(profile, "ranks");
    g_autofree char *places = place_ranks(launch, hosts, adit_job_get_size(profile, "ranks"));
    g_autofree char *address = g_inet_address_to_string(g_inet_socket_address_get_address(own));
    g_autofree char *contact =
        g_strdup_printf("%s:%u", address, g_inet_socket_address_get_port(own));
    g_autofree char *usual_worker = adit_find_worker();
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();

    g_strv_builder_add_many(arguments, mpiexec ? mpiexec : "mpiexec", "-hosts", places,
                            "-localhost", address, NULL);
    if (!g_str_equal(launcher, ADIT_AUTOMATIC))
        g_strv_builder_add_many(arguments, "-launcher",
                                g_path_is_absolute(launcher) ? "ssh" : launcher, NULL);
    if (g_path_is_absolute(launcher))
        g_strv_builder_add_many(arguments, "-launcher-exec", launcher, NULL);
    if (interface)
        g_strv_builder_add_many(arguments, "-genv", "UCX_TLS", "tcp,self", "-genv",
                                "UCX_NET_DEVICES", interface, NULL);
    g_strv_builder_add_many(arguments, "-n", ranks, "-wdir", "/", worker ? worker : usual_worker,
                            ADIT_RANK_FLAG, contact, NULL);
    return g_strv_builder_end(arguments);
}

gboolean adit_launch_start(AditLaunch *launch, const AditJob *profile, GCancellable *cancellable,
                           GError **error)
{
    g_auto(GStrv) hosts = adit_hosts_split(adit_job_get_text(profile, "hosts"), NULL);
    const char *launcher = adit_job_get_text(profile, "launcher");
    g_autoptr(GError) failure = NULL;

    *launch = (AditLaunch){.token = g_uuid_string_random(),
                           .hosts = g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = g_strv_length(hosts); i-- > adit_job_get_size(profile, "ranks");)
        g_clear_pointer(&hosts[i], g_free);

    g_autoptr(GInetSocketAddress) own = listen_for(launch, hosts, cancellable, error);
    if (!own)
        return FALSE;

    g_auto(GStrv) arguments = list_arguments(launch, profile, hosts, own);
    g_autoptr(GSubprocessLauncher) starter = adit_process_prepare();
    g_subprocess_launcher_setenv(starter, ADIT_TOKEN_VARIABLE, launch->token, TRUE);
    /* Ranks on one computer need no network, and start sooner without looking for one. */
    if (!*hosts && !adit_job_is_set(profile, "interface")) {
        g_subprocess_launcher_setenv(starter, "UCX_TLS", "self,sm", FALSE);
        g_subprocess_launcher_setenv(starter, "HWLOC_COMPONENTS", "-linuxio,-pci", FALSE);
    }
    /* hwloc's plugins would load OpenCL drivers, and try X displays. */
    g_subprocess_launcher_setenv(starter, "HWLOC_PLUGINS_PATH", "/nonexistent", FALSE);
    if (g_str_equal(launcher, "ssh") ||
        (g_str_equal(launcher, ADIT_AUTOMATIC) && !g_getenv("SLURM_JOB_ID")))
        g_subprocess_launcher_setenv(starter, "HYDRA_LAUNCHER_EXTRA_ARGS",
                                     "-oBatchMode=yes -oConnectTimeout=10", FALSE);
    return adit_process_start(&launch->process, starter, (const char *const *)arguments, -1,
                              &failure) ||
           adit_fail(error, ADIT_ERROR_DEVICE,
                     _("Cannot start mpiexec: %s. Install MPICH (on Debian: mpich), or give the "
                       "path of its mpiexec in a cluster profile."),
                     failure->message);
}

void adit_launch_clear(AditLaunch *launch)
{
    g_clear_object(&launch->listener);
    adit_process_clear(&launch->process);
    g_clear_pointer(&launch->token, g_free);
    g_clear_pointer(&launch->hosts, g_ptr_array_unref);
}
