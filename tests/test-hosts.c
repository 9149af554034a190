/* Three hosts as network namespaces, which tests/on-hosts makes. */
#include "engine/hosts/probe.h"
#include "engine/hosts/profiles.h"
#include "tests/ranks.h"

#include <signal.h>

#define HOSTS "10.77.0.1,10.77.0.2,10.77.0.3"

/* Saves the profile "three", or skips the test. */
static AditJob *find_hosts(void)
{
    if (!g_getenv("ADIT_TEST_NETWORK")) {
        g_test_skip("Network namespaces cannot be made here");
        return NULL;
    }

    AditJob *profile = adit_job_new(&adit_profile_method);
    apply_settings(profile, "name=three threads=1 interface=eth0 hosts=" HOSTS);
    adit_job_set(profile, "launcher", g_getenv("ADIT_TEST_LAUNCHER"), NULL);
    g_assert_true(adit_profiles_change(&adit_clusters, NULL, profile, NULL));
    return profile;
}

static char *run_in(const char *name, const char *command)
{
    g_autofree char *line =
        g_strdup_printf("ip netns exec %s-%s %s", g_getenv("ADIT_TEST_NETWORK"), name, command);
    char *output = NULL;
    int status = -1;

    g_assert_true(g_spawn_command_line_sync(line, &output, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    return output;
}

static double count_received(void)
{
    g_autofree char *text = run_in("3", "cat /sys/class/net/eth0/statistics/rx_bytes");

    return g_ascii_strtod(text, NULL);
}

/* What the third host receives during a run. */
static double measure_traffic(const AditDataset *dataset, size_t epochs)
{
    const double before = count_received();

    adit_report_unref(run_som(dataset, "width=20 epochs=%zu profile=three", epochs));
    return count_received() - before;
}

static void test_bytes_cross_the_links(void)
{
    g_autoptr(AditJob) profile = find_hosts();

    if (!profile)
        return;

    g_autoptr(AditDataset) few = generate("kind=blobs rows=6000 columns=10");
    g_autoptr(AditDataset) many = generate("kind=blobs rows=60000 columns=10");
    g_autoptr(AditReport) here = run_method("lda", few, "target=class");
    g_autoptr(AditReport) there = run_method("lda", few, "target=class profile=three");
    assert_same_report(there, here, 1e-8);
    g_assert_cmpstr(g_array_index(there->workers, AditWorkerTime, 2).host, ==, "10.77.0.3");

    /* It gets its third of the rows once, and then the sums of 400 units in each pass. */
    const double share = 20000.0 * 10 * sizeof(double);
    const double model = 400.0 * 11 * sizeof(double);
    const double short_run = measure_traffic(many, 10);
    const double each_pass = (measure_traffic(many, 60) - short_run) / 50;
    const double each_pass_of_few = (measure_traffic(few, 60) - measure_traffic(few, 10)) / 50;

    g_assert_cmpfloat(short_run, >, share);
    g_assert_cmpfloat(short_run - 10 * each_pass, <, 2 * share);
    g_assert_cmpfloat(each_pass, >, model / 2);
    g_assert_cmpfloat(each_pass, <, 3 * model);
    g_assert_cmpfloat_with_epsilon(each_pass / each_pass_of_few, 1, 0.1);
}

static void test_connection(void)
{
    g_autoptr(AditJob) profile = find_hosts();
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    if (!profile)
        return;

    g_autoptr(AditProbe) sound = adit_probe_run(profile, monitor, NULL);
    g_assert_true(adit_probe_check(sound, NULL));
    g_assert_cmpuint(g_array_index(sound->hosts, AditHostInfo, 2).cores, ==,
                     adit_choose_threads(0));

    /* The second has no namespace, and no route leads to the third. */
    apply_settings(profile, "hosts=10.77.0.1,10.77.0.4,10.78.0.1");

    g_autoptr(AditProbe) probe = adit_probe_run(profile, monitor, NULL);
    g_assert_null(g_array_index(probe->hosts, AditHostInfo, 0).problem);
    assert_contains(g_array_index(probe->hosts, AditHostInfo, 1).problem, "“10.77.0.4”");
    assert_contains(g_array_index(probe->hosts, AditHostInfo, 2).problem, "no network leads to it");
}

static void test_killed_cut_and_resumed(void)
{
    g_autoptr(AditJob) profile = find_hosts();
    g_autoptr(AditDataset) shuttle = import_slow_table();

    if (!profile)
        return;
    note_ranks();

    Ongoing *run = ongoing_start(shuttle, "som", "epochs=100000 profile=three checkpoint=0");
    ongoing_await(run, FALSE);
    g_assert_cmpint(kill(find_rank(1), SIGKILL), ==, 0);

    g_autoptr(GError) killed = ongoing_fail(run);
    assert_contains(killed->message, "Rank 1 on 10.77.0.2 has ended unexpectedly");
    assert_ranks_end(3);

    run = ongoing_start(shuttle, "som", "epochs=200 profile=three checkpoint=0.05");
    ongoing_await(run, TRUE);
    g_free(run_in("switch", "ip link set port3 down"));

    g_autoptr(GError) cut = ongoing_fail(run);
    assert_contains(cut->message, "Rank 2 on 10.77.0.3 has been silent for 10 seconds");
    assert_ranks_end(3);

    g_autoptr(AditReport) whole = run_som(shuttle, "epochs=200");
    g_autoptr(AditReport) resumed = run_som(shuttle, "epochs=200 profile=three ranks=2");
    g_assert_true(has_warning(resumed->warnings, "resumed from its checkpoint"));
    g_assert_cmpfloat_with_epsilon(get_summary(resumed, "quantization_error") /
                                       get_summary(whole, "quantization_error"),
                                   1, 0.01);
    g_free(run_in("switch", "ip link set port3 up"));
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);
    g_test_add_func("/hosts/bytes-cross-the-links", test_bytes_cross_the_links);
    g_test_add_func("/hosts/connection", test_connection);
    g_test_add_func("/hosts/killed-cut-and-resumed", test_killed_cut_and_resumed);
    return g_test_run();
}
