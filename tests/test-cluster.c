/* Ranks as processes on this computer: how they fail and resume, their profiles, and batch jobs. */
#include "engine/hosts/batch.h"
#include "engine/hosts/profiles.h"
#include "tests/command.h"
#include "tests/ranks.h"

#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define ENDLESS "epochs=1000000 width=40 ranks=3"

static void test_cancel_leaves_nothing(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    note_ranks();
    Ongoing *run = ongoing_start(iris, "som", ENDLESS);
    ongoing_await(run, FALSE);
    ongoing_cancel(run);

    g_autoptr(GError) error = ongoing_fail(run);
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    assert_ranks_end(3);
}

static void test_killed_adit_leaves_nothing(void)
{
    g_autofree char *program = program_path("adit-cli");
    g_autofree char *iris = sample_path("iris.tsv");
    g_autofree char *last = scratch_path("rank-1");
    g_autofree char *first = scratch_path("rank-0");

    note_ranks();
    g_autoptr(GSubprocess) cli =
        g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, program, "som", iris, "--epochs=1000000",
                         "--ranks=2", "--checkpoint=0", NULL);
    while (!g_file_test(first, G_FILE_TEST_EXISTS) || !g_file_test(last, G_FILE_TEST_EXISTS))
        g_usleep(10000);
    g_usleep(300000);
    g_subprocess_force_exit(cli);
    g_subprocess_wait(cli, NULL, NULL);
    assert_ranks_end(2);
}

static void test_resume_on_fewer(const void *data)
{
    const char *const *job = data;
    g_autoptr(AditDataset) shuttle = import_slow_table();
    g_autofree char *settings = g_strconcat(job[1], " ranks=3 checkpoint=0.01", NULL);

    note_ranks();
    Ongoing *run = ongoing_start(shuttle, job[0], settings);
    ongoing_await(run, TRUE);
    g_assert_cmpint(kill(find_rank(2), SIGKILL), ==, 0);

    g_autoptr(GError) error = ongoing_fail(run);
    assert_contains(error->message, "has ended unexpectedly");
    assert_contains(error->message, "has a checkpoint");
    assert_ranks_end(3);

    g_autoptr(AditReport) whole = run_method(job[0], shuttle, "%s", job[1]);
    g_autoptr(AditReport) resumed = run_method(job[0], shuttle, "%s ranks=2", job[1]);
    g_assert_true(has_warning(resumed->warnings, "resumed from its checkpoint"));
    g_assert_cmpfloat_with_epsilon(get_summary(resumed, job[2]) / get_summary(whole, job[2]), 1,
                                   0.01);
    g_assert_cmpuint(count_checkpoints(), ==, 0);
}

static void test_checkpoint_of_other_rows(void)
{
    g_autoptr(AditDataset) shuttle = import_slow_table();
    g_autoptr(AditDataset) changed = dataset_change_unit(shuttle, "V3", 2, 0);
    Ongoing *run = ongoing_start(shuttle, "som", "epochs=60 ranks=2 checkpoint=0.01");

    ongoing_await(run, TRUE);
    ongoing_cancel(run);
    g_error_free(ongoing_fail(run));

    g_autoptr(AditReport) report = run_som(changed, "epochs=60 ranks=2");
    g_assert_false(has_warning(report->warnings, "resumed"));
}

static void save_profile(const char *settings)
{
    g_autoptr(AditJob) profile = adit_job_new(&adit_profile_method);
    g_autoptr(GError) error = NULL;

    apply_settings(profile, settings);
    adit_profiles_change(&adit_clusters, NULL, profile, &error);
    g_assert_no_error(error);
}

static void test_failures_to_start(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    save_profile("name=bare mpiexec=/nonexistent/mpiexec");
    assert_refused("som", iris, "profile=bare", "Install MPICH");
    save_profile("name=empty ranks=2 worker=/nonexistent/adit-worker");
    assert_refused("som", iris, "profile=empty", "adit-worker did not start on “this computer”");
    save_profile("name=locked hosts=127.0.0.2 launcher=/bin/false");
    assert_refused("som", iris, "profile=locked", "“127.0.0.2”");

    /* The same program, but for the release that it says it is. */
    wrap_worker("sed 's/" ADIT_VERSION
                "\\x00/0.0.0\\x00/g' \"$WORKER\" >old-$$; chmod +x old-$$; exec ./old-$$ \"$@\"");
    assert_refused("som", iris, "ranks=2",
                   "is of version 0.0.0, and this Adit of version " ADIT_VERSION);
}

static void test_text_stays_text(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autofree char *link = scratch_path("a worker; touch $(echo x) 'y'");
    g_autoptr(GFile) file = g_file_new_for_path(link);
    g_autoptr(AditJob) profile = adit_job_new(&adit_profile_method);

    for (const char *const *hosts = (const char *[]){"hosts=-oProxyCommand", "hosts=a;b",
                                                     "hosts=$(x)", "hosts=a:2", "hosts=me@a", NULL};
         *hosts; hosts++)
        assert_refused("som", iris, *hosts, "is not a host's name");

    g_assert_true(g_file_make_symbolic_link(file, g_getenv("WORKER"), NULL, NULL));
    apply_settings(profile, "name=odd ranks=2");
    adit_job_set(profile, "worker", link, NULL);
    g_assert_true(adit_profiles_change(&adit_clusters, NULL, profile, NULL));

    g_autoptr(AditReport) report = run_som(iris, "profile=odd epochs=2");
    g_assert_cmpuint(report->workers->len, ==, 2);
}

static void assert_ends(const char *arguments, int status, const char *words)
{
    g_auto(Outcome) outcome = run_cli(arguments);

    assert_contains(outcome.errors, words);
    g_assert_cmpint(outcome.status, ==, status);
}

static void assert_succeeds(const char *arguments)
{
    assert_ends(arguments, 0, "");
}

static void test_shared_run_keeps_its_test_file(void)
{
    g_free(write_file("rows.tsv", "x\tk\n1\ta\n2\ta\n7\tb\n9\tb\n", -1));
    g_free(write_file("t.tsv", "x\tk\n1\ta\n3\ta\n7\tb\n8\tb\n", -1));
    assert_ends("lda t.tsv --target k --test rows.tsv --shared-file --ranks 2 --out .", 1,
                "rows.tsv”: It holds the data");
}

/* The second rank greets as it should, and then writes text. */
static void test_a_rank_sends_nonsense(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    wrap_worker("[ $PMI_RANK = 1 ] || exec \"$WORKER\" \"$@\"\n"
                "exec bash -c 'exec 9<>/dev/tcp/${0/://}; "
                "printf \"$ADIT_RANK_TOKEN\\1\\0\\0\\0This is not a frame.\" >&9; cat <&9' $2");
    assert_refused("som", iris, "ranks=2", "Rank 1 on this computer: Adit and adit-worker have");
}

static void test_profile_command(void)
{
    json_node_unref(run_for_json("profiles save lab --ranks 3 --threads 2 --json"));

    g_autoptr(JsonNode) list = run_for_json("profiles save lab --ranks 2 --json");
    assert_json(list, "$.profiles[*].ranks", "2");
    assert_json(list, "$.profiles[*].threads", "2");

    g_autoptr(JsonNode) hosts = run_for_json("profiles test lab --json");
    assert_json(hosts, "$.tables.hosts.rows[0][4]", "\"" ADIT_VERSION "\"");

    g_autoptr(JsonNode) report = run_for_json("kmeans iris.tsv --profile lab --timing --json");
    assert_json(report, "$.tables.workers.rows[*][2]", "75,75");

    assert_ends("profiles test lab --worker /nonexistent", 1, "did not start");
    assert_ends("profiles save lab --worker adit-worker", 2, "not a full path");
    assert_ends("profiles save \t --json", 2, "a name");
    assert_ends("profiles remove other", 2, "no profile named");
    assert_ends("profiles rename lab", 2, "save, remove or test");
    assert_ends("bicluster iris.tsv --shared-file --ranks 2", 2, "whole table");
    assert_ends("som iris.tsv --shared-file", 2, "for a run on ranks");
    assert_ends("som iris.tsv --shared-file --ranks 2 --sample 50", 2, "no steps");

    g_autoptr(JsonNode) none = run_for_json("profiles remove lab --json");
    assert_json(none, "$.profiles[*]", "");
}

static void put_profiles(const char *text)
{
    g_autofree char *folder = g_build_filename(g_get_user_config_dir(), "adit", NULL);
    g_autofree char *path = g_build_filename(folder, "profiles.json", NULL);

    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void test_profiles_of_version_1(void)
{
    g_autofree char *path = fixture_path("profiles-1.json");
    g_autofree char *text = read_file(path);

    put_profiles(text);

    g_autoptr(AditJob) profile = adit_profiles_find(&adit_clusters, "lab", NULL);
    g_autoptr(AditJob) expected = adit_job_new(&adit_profile_method);
    apply_settings(expected,
                   "name=lab hosts=node1,node2 ranks=4 threads=8 launcher=rsh "
                   "worker=/opt/adit/adit-worker mpiexec=/usr/bin/mpiexec.mpich interface=eth0");
    g_assert_true(adit_job_equals(profile, expected));

    put_profiles("{\"format\": \"adit-profiles\", \"version\": 2}");
    assert_ends("profiles save lab", 1, "version 2");
}

/* As Slurm would, from the job's folder. */
static AditReport *run_script(const char *script, const char *submitted_from, const char *ranks)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    g_autofree char *result = scratch_path("job/results/result.aditresult");

    g_subprocess_launcher_setenv(launcher, "SLURM_SUBMIT_DIR", submitted_from, TRUE);
    g_subprocess_launcher_setenv(launcher, "SLURM_NTASKS", ranks, TRUE);

    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawn(launcher, NULL, "sh", script, NULL);
    g_assert_true(g_subprocess_wait_check(process, NULL, NULL));
    return adit_result_load(result, NULL);
}

/* As sbatch does, which runs a copy of the script elsewhere. */
static AditReport *submit(const char *ranks)
{
    g_autofree char *folder = scratch_path("job");
    g_autofree char *script = scratch_path("job/job.slurm");
    g_autofree char *text = read_file(script);
    g_autofree char *copy = write_file("slurm_script", text, -1);

    return run_script(copy, folder, ranks);
}

static void test_batch_job(void)
{
#define JOB "lda iris.tsv --target Species --log --pca 3 --evaluation holdout"
    assert_succeeds(JOB " --ranks 2 --export-job job");
    g_autoptr(AditReport) result = submit("3");
    g_autoptr(JsonNode) here = run_for_json(JOB " --json");
    g_autoptr(JsonNode) shown =
        run_for_json("show job/results/result.aditresult --json --out figures");
    g_autoptr(JsonNode) scored = run_for_json("predict job/results/model.json iris.tsv --json");
    g_autofree char *figure = scratch_path("figures/canonical.png");

    g_assert_cmpuint(result->workers->len, ==, 3);
    for (const char *const *path =
             (const char *[]){"$.tables.confusion", "$.tables.*.title", "$.job.steps",
                              "$.summary.error_rate", "$.warnings", NULL};
         *path; path++) {
        g_autofree char *expected = query(here, *path);
        g_assert_cmpstr(expected, !=, "");
        assert_json(shown, *path, expected);
    }
    assert_json(scored, "$.tables.rows.rows[0][1]", "\"setosa\"");
    g_assert_true(g_file_test(figure, G_FILE_TEST_EXISTS));
    assert_ends("show job/job.aditjob", 1, "is a job, not its result");
    assert_ends("show iris.tsv", 1, "is not the result of a batch job");
}

static void test_batch_job_on_a_shared_file(void)
{
    assert_succeeds("kmeans iris.tsv --clusters 3 --shared-file --export-job job");
    g_autoptr(AditReport) result = submit("2");
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) here = run_method("kmeans", iris, "clusters=3");

    assert_same_report(result, here, 1e-6);
    assert_ends("lda iris.tsv --target Kind --shared-file --export-job job", 1, "“Kind”");

    assert_succeeds("kmeans iris.tsv --shared-file --no-rows --export-job job");
    g_autoptr(AditReport) bare = submit("2");
    g_assert_cmpuint(bare->row_outputs->len, ==, 0);
}

static void test_no_batch_job_without_ranks(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditJob) job = make_job("predict", "");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autofree char *folder = scratch_path("job");
    g_autoptr(GError) error = NULL;

    g_assert_false(adit_batch_export(iris, job, folder, monitor, &error));
    assert_contains(error->message, "does not run on ranks");
}

/* Fisher's linear functions misclassify 3 of the 150 irises. */
static void test_batch_files_of_version_1(void)
{
    assert_succeeds("som iris.tsv --export-job job");
    g_autofree char *job_path = fixture_path("job-1.aditjob");
    g_autofree char *result_path = fixture_path("result-1.aditresult");
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(job_path, &bytes, &size, NULL));
    g_free(write_file("job/job.aditjob", bytes, (gssize)size));

    g_autoptr(AditReport) fresh = submit("2");
    g_autoptr(AditReport) kept = adit_result_load(result_path, NULL);
    g_assert_cmpfloat(get_summary(kept, "error_rate"), ==, 0.02);
    g_assert_cmpuint(kept->figures->len, >, 0);
    assert_same_table(get_table(fresh, "confusion"), get_table(kept, "confusion"), 0);
}

static void test_damaged_results(void)
{
    g_autofree char *path = fixture_path("result-1.aditresult");
    g_autofree char *bytes = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    for (gsize length = 0; length < size; length += size / 40) {
        g_autofree char *cut = write_file("cut.aditresult", bytes, (gssize)length);
        g_autoptr(GError) error = NULL;

        g_assert_null(adit_result_load(cut, &error));
        assert_contains(error->message, "cut short or damaged");
    }
    bytes[4] = 2;
    g_free(write_file("new.aditresult", bytes, (gssize)size));
    assert_ends("show new.aditresult", 1, "Use a newer Adit");
}

static void test_a_changed_cell_in_a_job(void)
{
    assert_succeeds("kmeans iris.tsv --export-job job");

    g_autofree char *path = scratch_path("job/job.aditjob");
    g_autofree char *bytes = NULL;
    g_auto(AditBatch) batch = {0};
    g_autoptr(GError) error = NULL;
    gsize size = 0;

    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    *(char *)memmem(bytes, size, (double[]){5.1, 4.9}, 2 * sizeof(double)) ^= 1;
    g_assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
    g_assert_false(adit_batch_load(&batch, path, &error));
    assert_contains(error->message, "damaged");
}

static void test_a_script_inside_another_allocation(void)
{
    assert_succeeds("kmeans iris.tsv --clusters 3 --export-job job");

    g_autofree char *script = scratch_path("job/job.slurm");
    g_autoptr(AditReport) result = run_script(script, "/nonexistent", "1");
    g_assert_cmpfloat(get_summary(result, "clusters"), ==, 3);
}

static void test_a_rank_that_stops_reading(void)
{
    int ends[2];

    g_assert_cmpint(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), ==, 0);

    g_autoptr(GSocket) socket = g_socket_new_from_fd(ends[0], NULL);
    g_autoptr(AditWire) wire = adit_wire_new_for_socket(socket, NULL);
    g_autoptr(AditColumn) column = adit_column_new_numeric("x", g_new0(double, 1 << 22), 1 << 22);
    g_autoptr(GError) error = NULL;

    g_socket_set_timeout(socket, 1);
    adit_wire_put_column(wire, column);
    g_assert_false(adit_wire_check(wire, &error));
    assert_contains(error->message, "stopped taking the data");
    close(ends[1]);
}

static void test_ranks_of_a_pinned_process(void)
{
    wrap_worker("nproc >>\"$(dirname \"$0\")/processors\"; exec \"$WORKER\" \"$@\"");
    assert_succeeds("kmeans iris.tsv --ranks 1");
    set_variable("OMP_PROC_BIND", "true");
    assert_succeeds("kmeans iris.tsv --ranks 1");

    g_autofree char *path = scratch_path("processors");
    g_autofree char *text = read_file(path);
    g_auto(GStrv) counts = g_strsplit(text, "\n", 0);
    g_assert_cmpstr(counts[1], ==, counts[0]);
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);
    g_test_add_func("/cluster/cancel-leaves-nothing", test_cancel_leaves_nothing);
    g_test_add_func("/cluster/killed-adit-leaves-nothing", test_killed_adit_leaves_nothing);
    g_test_add_data_func("/cluster/resume/som",
                         (const char *[]){"som", "epochs=100", "quantization_error"},
                         test_resume_on_fewer);
    g_test_add_data_func("/cluster/resume/kmeans",
                         (const char *[]){"kmeans", "clusters=60 restarts=6", "wcss"},
                         test_resume_on_fewer);
    g_test_add_data_func(
        "/cluster/resume/mlp",
        (const char *[]){"mlp", "target=Class epochs=40 patience=0 batch=50000", "loss"},
        test_resume_on_fewer);
    g_test_add_data_func("/cluster/resume/bicluster",
                         (const char *[]){"bicluster",
                                          "genes-in-rows=yes batch=500 passes=20 rate=0.1",
                                          "explained"},
                         test_resume_on_fewer);
    g_test_add_func("/cluster/checkpoint-of-other-rows", test_checkpoint_of_other_rows);
    g_test_add_func("/cluster/failures-to-start", test_failures_to_start);
    g_test_add_func("/cluster/text-stays-text", test_text_stays_text);
    g_test_add_func("/cluster/shared-run-keeps-its-test-file", test_shared_run_keeps_its_test_file);
    g_test_add_func("/cluster/a-rank-sends-nonsense", test_a_rank_sends_nonsense);
    g_test_add_func("/cluster/profile-command", test_profile_command);
    g_test_add_func("/cluster/profiles-of-version-1", test_profiles_of_version_1);
    g_test_add_func("/cluster/batch-job", test_batch_job);
    g_test_add_func("/cluster/batch-job-on-a-shared-file", test_batch_job_on_a_shared_file);
    g_test_add_func("/cluster/batch-files-of-version-1", test_batch_files_of_version_1);
    g_test_add_func("/cluster/damaged-results", test_damaged_results);
    g_test_add_func("/cluster/no-batch-job-without-ranks", test_no_batch_job_without_ranks);
    g_test_add_func("/cluster/a-changed-cell-in-a-job", test_a_changed_cell_in_a_job);
    g_test_add_func("/cluster/a-script-inside-another-allocation",
                    test_a_script_inside_another_allocation);
    g_test_add_func("/cluster/a-rank-that-stops-reading", test_a_rank_that_stops_reading);
    g_test_add_func("/cluster/ranks-of-a-pinned-process", test_ranks_of_a_pinned_process);
    return g_test_run();
}
