/* Biclustering on the emulated Parallella, here and over ssh. */
#include "engine/parallella/boards.h"
#include "engine/parallella/estimate.h"
#include "engine/timing/study.h"
#include "tests/command.h"
#include "tests/degenerate.h"
#include "tests/ranks.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#define SSHD "/usr/sbin/sshd"

/* A larger step converges in 60 iterations. */
#define QUICK "passes=1 coding=diffusion coding-step=0.25 delta=0.25 iterations=60"
#define EMULATED QUICK " device=epiphany-emulator"
#define LONG_RUN "passes=20000 device=epiphany board=desk iterations=2"

#define run_bicluster(...) run_method("bicluster", __VA_ARGS__)

static AditDataset *make_genes(size_t subjects, size_t genes)
{
    g_auto(Matrix) rows = make_rows(subjects, genes, 5);

    return dataset_from_matrix(&rows);
}

static void assert_like_the_processor(const AditReport *actual, const AditDataset *table,
                                      const char *settings)
{
    g_autoptr(AditReport) expected = run_bicluster(table, QUICK " %s", settings);

    assert_same_table(get_table(actual, "atoms"), get_table(expected, "atoms"), 1e-4);
    assert_same_table(get_table(actual, "learning"), get_table(expected, "learning"), 1e-4);
    g_assert_cmpfloat(get_summary(actual, "unconverged"), ==, get_summary(expected, "unconverged"));
}

/* With a start from the genes, the seed changes only the order of the writes. */
static void test_variant(const void *settings)
{
    g_autoptr(AditDataset) table = make_genes(13, 30);
    g_autoptr(AditReport) first = run_bicluster(table, EMULATED " %s", (const char *)settings);

    assert_like_the_processor(first, table, settings);
    for (int seed = 2; seed <= 40; seed++) {
        g_autoptr(AditReport) other =
            run_bicluster(table, EMULATED " %s seed=%d", (const char *)settings, seed);
        assert_same_table(get_table(other, "atoms"), get_table(first, "atoms"), 0);
    }
}

static void test_other_shapes(void)
{
    g_autoptr(AditDataset) table = make_genes(21, 45);

    for (const char *const *settings =
             (const char *[]){
                 "atoms=1 batch=8", "atoms=2 batch=7 order=shuffled passes=3 stop-after=100",
                 "atoms=7 batch=0 messages=dma", "atoms=15 init=random", "iterations=5", NULL};
         *settings; settings++) {
        g_autoptr(AditReport) report = run_bicluster(table, EMULATED " %s", *settings);
        g_test_message("%s", *settings);
        assert_like_the_processor(report, table, *settings);
    }
}

static void test_constants_of_the_paper(void)
{
    g_autoptr(AditDataset) planted = import_sample("planted-synthetic.tsv");
    g_autoptr(AditReport) actual = run_bicluster(planted, "stop-after=20 device=epiphany-emulator");
    g_autoptr(AditReport) expected = run_bicluster(planted, "stop-after=20 coding=diffusion");

    assert_same_table(get_table(actual, "atoms"), get_table(expected, "atoms"), 1e-4);
    g_assert_cmpfloat(get_summary(actual, "unconverged"), ==, 0);

    /* Each of three agents sends 60 floats and a flag to two others, in every iteration. */
    g_assert_cmpfloat(get_summary(actual, "messages"), ==, 20 * (2000 * 6 + 3 + 3));
    g_assert_cmpfloat(get_summary(actual, "message_bytes"), ==,
                      20 * (2000 * 6 * 248 + 3 * 256 + 3 * 32));
    g_assert_cmpfloat(get_summary(actual, "shared_bytes"), ==, 21 * 256 + 20 * 96);
}

/* 34 MB of floats, at the most subjects that a core holds. */
static void test_more_than_the_shared_memory(void)
{
    g_autoptr(AditDataset) table = make_genes(board_count_most_subjects(3, 1), 410);
    g_autoptr(AditReport) report = run_bicluster(table, EMULATED " iterations=1 passes=41");
    g_autoptr(AditReport) expected = run_bicluster(table, QUICK " iterations=1 passes=41");

    g_assert_cmpfloat(get_summary(report, "shared_bytes"), >, 32 << 20);
    /* Single precision drifts over 16,810 steps. */
    assert_same_table(get_table(report, "atoms"), get_table(expected, "atoms"), 1e-3);
}

static void test_limits(void)
{
    g_autoptr(AditDataset) full = make_genes(336, 8);
    g_autoptr(AditDataset) tall = make_genes(337, 8);
    g_autoptr(AditReport) report = run_bicluster(full, EMULATED " batch=4");

    assert_like_the_processor(report, full, "batch=4");
    assert_refused("bicluster", tall, EMULATED " batch=4",
                   "has 337 subjects, and a Parallella's core has room in its 32 KB for 336");
    assert_refused("bicluster", full, EMULATED " atoms=16", "at most 15 atoms");
    assert_refused("bicluster", full, EMULATED " ranks=2", "not on both");
    assert_refused("kmeans", full, "device=epiphany", "Only biclustering");
    assert_refused("bicluster", full, EMULATED " delta=0.001", "has diverged");

    g_autoptr(AditDataset) large = dataset_change_unit(full, "v1", 1e13, 0);
    assert_refused("bicluster", large, EMULATED " spread=0", "too large for a Parallella");
}

static void test_degenerate_tables(void)
{
    static const char *const jobs[][3] = {
        {"bicluster", QUICK " atoms=1", "explained"},
        {"bicluster", QUICK " atoms=2 batch=4 genes-in-rows=yes", "explained"},
    };

    check_degenerate_tables(jobs, G_N_ELEMENTS(jobs), 1, "device=epiphany-emulator");
}

static void test_advice_on_subjects(void)
{
    g_autoptr(AditDataset) tall = make_genes(520, 8);
    g_autoptr(AditDataset) taller = make_genes(824, 8);
    g_autoptr(AditDataset) wide = make_genes(8, 825);

    assert_refused("bicluster", tall, EMULATED " batch=4", "fit with 3 atoms and a batch of 1");
    assert_refused("bicluster", taller, EMULATED,
                   "fit with 1 atom and a batch of 1. If the table's rows are the genes");
    assert_refused("bicluster", wide, EMULATED " atoms=1 genes-in-rows=yes",
                   "more than 824, so run it elsewhere. If the table's rows are the subjects");
}

/* At this rate the atoms stay as they are, however far the coding gets. */
static void test_unconverged(void)
{
#define STILL "passes=1 rate=1e-9 coding-step=0.5 delta=0.5"
    g_autoptr(AditDataset) planted = import_sample("planted-synthetic.tsv");
    g_autoptr(AditReport) board =
        run_bicluster(planted, STILL " iterations=8 device=epiphany-emulator");
    g_autoptr(AditReport) here = run_bicluster(planted, STILL " iterations=7 coding=diffusion");

    g_assert_cmpfloat(get_summary(board, "unconverged"), ==, get_summary(here, "unconverged"));
    g_assert_true(has_warning(board->warnings, "more iterations or a smaller step."));
    g_assert_true(has_warning(here->warnings, "or make it exact"));
}

static void test_export(void)
{
    g_auto(Outcome) outcome =
        run_cli("bicluster iris.tsv --device epiphany-emulator --export-job job");

    g_assert_cmpint(outcome.status, ==, 2);
    assert_contains(outcome.errors, "An exported job runs on a cluster's ranks");
}

static void test_misordered_exchange(void)
{
    g_autoptr(AditDataset) table = make_genes(13, 30);
    g_autofree char *program = g_test_build_filename(G_TEST_BUILT, "misordered-emulator", NULL);

    set_variable("ADIT_EMULATOR", program);
    assert_refused("bicluster", table, EMULATED " messages=dma",
                   "read before all of it had arrived");

    /* One atom has only the exchange down its column. */
    assert_refused("bicluster", table, EMULATED " messages=dma atoms=1 batch=4",
                   "disagrees with its partners");
}

static void test_stuck_core(void)
{
    g_autoptr(AditDataset) table = make_genes(13, 400);

    set_variable("ADIT_BOARD_TIMEOUT", "2");
    set_variable("ADIT_EMULATOR_FAULT", "9");
    assert_refused("bicluster", table, EMULATED " batch=4", "row 2, column 1 is stuck");
    set_variable("ADIT_EMULATOR_FAULT", "3");
    assert_refused("bicluster", table, EMULATED " messages=dma", "row 0, column 3 is stuck");
}

/* The second team's master stops in the last turn, when the first team's has finished. */
static void test_stuck_at_the_end(void)
{
    g_autoptr(AditDataset) planted = import_sample("planted-synthetic.tsv");

    set_variable("ADIT_BOARD_TIMEOUT", "2");
    set_variable("ADIT_EMULATOR_FAULT", "7");
    assert_refused("bicluster", planted,
                   "device=epiphany-emulator batch=4 iterations=2 stop-after=44",
                   "row 1, column 3 is stuck");
}

static char *find_problem(const AditJob *profile)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditProbe) probe = adit_boards.test(profile, monitor, NULL);

    return g_strdup(g_array_index(probe->hosts, AditHostInfo, 0).problem);
}

static void test_missing_board(void)
{
    g_autoptr(AditDataset) table = make_genes(13, 30);
    g_autoptr(AditJob) hostless = adit_job_new(adit_boards.form);

    set_variable("PATH", "/nonexistent");

    g_autofree char *problem = find_problem(hostless);
    assert_contains(problem, "not the board, give the profile a host");
    assert_refused("bicluster", table, "device=epiphany", "not the board, name a board's profile");
    assert_refused("bicluster", table, "device=epiphany board=desk",
                   "“adit-cli boards” lists them");
    set_variable("ADIT_EMULATOR_FAULT", "missing");
    assert_refused("bicluster", table, EMULATED, "No Epiphany chip answers");
}

/* Two iterations of three agents on 56 subjects, and one step, by hand. */
static void test_estimate(void)
{
    const AditBoardWork work = {{3, 1, 56, 2, 1, 1}, .samples = 1, .steps = 1};
    const double agents =
        2 * (14 * 112 + 2 * (330 + 0.4 * 232)) + 14 * 52 + 14 * 96 + 330 + 0.4 * 32;

    g_assert_cmpfloat_with_epsilon(600e6 * adit_board_work_estimate_seconds(&work),
                                   3 * (330 + 0.4 * 240) + agents + 330 + 96 * 9504.0 / 8192, 1e-6);
}

static void test_study(void)
{
    g_autoptr(JsonNode) json = run_for_json(
        "scaling bicluster iris.tsv --genes-in-rows --over parallella --stop-after 8 --json");
    g_auto(Outcome) text =
        run_cli("scaling bicluster iris.tsv --genes-in-rows --over parallella --stop-after 8");

    assert_json(json, "$.tables.variants.rows[*][1]",
                "\"estimate\",\"estimate\",\"estimate\",\"estimate\"");
    assert_json(json, "$.tables.messages.rows[*][2]", "96048,96048,96120,96120");
    assert_contains(text.output, "No board has run");
    assert_contains(text.output, "29.54");
    assert_contains(text.output, "the paper's for 3 atoms, 56 subjects and 2,000 iterations");
    assert_contains(text.errors, "this job's are 3, 4 and 2,000");
}

static void test_warnings_of_a_study(void)
{
    g_auto(Outcome) outcome =
        run_cli("scaling bicluster iris.tsv --genes-in-rows --over parallella --stop-after 8 "
                "--iterations 20 --atoms 8 --batch 7 --messages dma --ranks 2");

    g_assert_cmpint(outcome.status, ==, 0);
    g_assert_null(strstr(outcome.errors, "has no effect"));
    for (const char *const *words =
             (const char *[]){"in place of the job's", "both kinds of message",
                              "without the job's ranks", "this job's are 8, 4 and 20",
                              "no different from the distributed", "has not converged", "dead",
                              NULL};
         *words; words++)
        assert_contains(outcome.errors, *words);
}

static void test_study_like_the_paper(void)
{
    g_autoptr(AditDataset) table = make_genes(56, 60);
    g_autoptr(AditJob) job = adit_job_new(adit_methods_find("bicluster"));
    g_autoptr(AditJob) study = adit_job_new(&adit_study_method);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    apply_settings(job, "stop-after=4");
    apply_settings(study, "over=parallella");

    g_autoptr(AditReport) report = adit_study_run(table, job, study, monitor, NULL);
    const GPtrArray *names = ((const AditFigure *)report->figures->pdata[0])->chart.y.names;
    for (const char *const *words =
             (const char *[]){"do not compare", "no different", "This study", NULL};
         *words; words++)
        g_assert_false(has_warning(report->warnings, *words));
    g_assert_cmpstr(names->pdata[0], ==, "Distributed, direct: 143");
    g_assert_cmpstr(names->pdata[1], ==, "paper: 8.31");
}

/* Over ssh. */

static void stop_server(void *server)
{
    g_subprocess_force_exit(server);
    g_subprocess_wait(server, NULL, NULL);
    g_object_unref(server);
}

static guint16 find_free_port(void)
{
    g_autoptr(GSocket) probe = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
    g_autoptr(GSocketAddress) any = g_inet_socket_address_new_from_string("127.0.0.1", 0);

    g_assert_true(g_socket_bind(probe, any, FALSE, NULL));

    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(probe, NULL);
    return g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound));
}

/* Starts a server on loopback, and saves it as the board "desk", whose program is `script`. */
static AditJob *start_board(const char *script)
{
    if (!g_file_test(SSHD, G_FILE_TEST_IS_EXECUTABLE)) {
        g_test_skip("It needs openssh-server.");
        return NULL;
    }

    g_autofree char *emulator = program_path("adit-emulator");
    g_autofree char *body = g_strdup_printf("board='%s'\n%s", emulator, script);
    g_autofree char *program = write_script("the board's program", body);
    g_autofree char *ssh =
        write_script("ssh", "echo $$ >ssh.pid\nexec ssh -F none -i key -o UserKnownHostsFile=known "
                            "-o StrictHostKeyChecking=no -o LogLevel=error \"$@\"");
    g_autofree char *server = write_script(
        "server", "ssh-keygen -q -t ed25519 -N '' -f key\nmkdir -p /run/sshd\nexec " SSHD
                  " -D -E log -f /dev/null -h \"$PWD/key\" -o \"ListenAddress=127.0.0.1:$1\" -o "
                  "\"AuthorizedKeysFile=$PWD/key.pub\" -o \"PidFile=$PWD/sshd.pid\" -o "
                  "StrictModes=no -o PasswordAuthentication=no");
    g_autofree char *port = g_strdup_printf("%u", find_free_port());
    g_autofree char *sign = scratch_path("sshd.pid");
    GSubprocess *process =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, server, port, NULL);
    AditJob *profile = adit_job_new(adit_boards.form);

    g_test_queue_destroy(stop_server, process);
    for (; !g_file_test(sign, G_FILE_TEST_EXISTS); g_usleep(10000))
        g_assert_nonnull(g_subprocess_get_identifier(process));
    apply_settings(profile, "name=desk host=127.0.0.1");
    adit_job_set(profile, "user", g_get_user_name(), NULL);
    adit_job_set(profile, "port", port, NULL);
    adit_job_set(profile, "program", program, NULL);
    adit_job_set(profile, "ssh", ssh, NULL);
    g_assert_true(adit_profiles_change(&adit_boards, NULL, profile, NULL));
    return profile;
}

static void test_over_ssh(void)
{
    g_autoptr(AditJob) profile =
        start_board("[ -e chatty ] && echo Welcome to this Parallella\nexec \"$board\"");
    g_autoptr(AditDataset) table = make_genes(13, 300);

    if (!profile)
        return;
    g_assert_null(find_problem(profile));

    g_autoptr(AditReport) there = run_bicluster(table, QUICK " batch=4 device=epiphany board=desk");
    g_autoptr(AditReport) here = run_bicluster(table, EMULATED " batch=4");
    assert_same_table(get_table(there, "atoms"), get_table(here, "atoms"), 0);
    g_assert_cmpstr(there->device_name, ==, "Parallella (emulated)");

    g_free(write_file("chatty", "", -1));
    assert_refused("bicluster", table, LONG_RUN, "It has printed “Welcome to this Parallella");

    adit_job_set(profile, "program", "/nonexistent", NULL);
    g_autofree char *absent = find_problem(profile);
    assert_contains(absent, "adit-parallella has not started");

    adit_job_set_number(profile, "port", find_free_port());
    g_autofree char *refused = find_problem(profile);
    assert_contains(refused, "Connection refused");
}

static GPid read_pid(const char *name)
{
    g_autofree char *path = scratch_path(name);
    g_autofree char *text = read_file(path);

    return (GPid)g_ascii_strtoll(text, NULL, 10);
}

/* The signal goes to the ssh that Adit has started: the line is closed, or falls silent. */
static void test_lost_connection(const void *signal_number)
{
    g_autoptr(AditJob) profile = start_board("echo $$ >board.pid\nexec \"$board\"");
    g_autoptr(AditDataset) table = make_genes(13, 30);

    if (!profile)
        return;
    set_variable("ADIT_BOARD_TIMEOUT", "3");

    Ongoing *run = ongoing_start(table, "bicluster", LONG_RUN);
    ongoing_await(run, FALSE);
    kill(read_pid("ssh.pid"), GPOINTER_TO_INT(signal_number));

    g_autoptr(GError) error = ongoing_fail(run);
    assert_contains(error->message, GPOINTER_TO_INT(signal_number) == SIGKILL
                                        ? "127.0.0.1: The connection has been lost"
                                        : "has not answered for 3");
    assert_process_ends(read_pid("board.pid"));
}

int main(int argc, char **argv)
{
    start_worker_tests(&argc, &argv);

    g_autofree char *emulator = program_path("adit-emulator");
    g_setenv("ADIT_EMULATOR", emulator, TRUE);
    g_test_add_data_func("/parallella/distributed-direct", "batch=1", test_variant);
    g_test_add_data_func("/parallella/distributed-dma", "batch=1 messages=dma", test_variant);
    g_test_add_data_func("/parallella/batch-direct", "batch=4", test_variant);
    g_test_add_data_func("/parallella/batch-dma", "batch=4 messages=dma", test_variant);
    g_test_add_func("/parallella/other-shapes", test_other_shapes);
    g_test_add_func("/parallella/constants-of-the-paper", test_constants_of_the_paper);
    g_test_add_func("/parallella/more-than-the-shared-memory", test_more_than_the_shared_memory);
    g_test_add_func("/parallella/limits", test_limits);
    g_test_add_func("/parallella/degenerate-tables", test_degenerate_tables);
    g_test_add_func("/parallella/advice-on-subjects", test_advice_on_subjects);
    g_test_add_func("/parallella/unconverged", test_unconverged);
    g_test_add_func("/parallella/export", test_export);
    g_test_add_func("/parallella/misordered-exchange", test_misordered_exchange);
    g_test_add_func("/parallella/stuck-core", test_stuck_core);
    g_test_add_func("/parallella/stuck-at-the-end", test_stuck_at_the_end);
    g_test_add_func("/parallella/missing-board", test_missing_board);
    g_test_add_func("/parallella/estimate", test_estimate);
    g_test_add_func("/parallella/study", test_study);
    g_test_add_func("/parallella/warnings-of-a-study", test_warnings_of_a_study);
    g_test_add_func("/parallella/study-like-the-paper", test_study_like_the_paper);
    g_test_add_func("/parallella/over-ssh", test_over_ssh);
    g_test_add_data_func("/parallella/closed-connection", GINT_TO_POINTER(SIGKILL),
                         test_lost_connection);
    g_test_add_data_func("/parallella/silent-connection", GINT_TO_POINTER(SIGSTOP),
                         test_lost_connection);
    return g_test_run();
}
