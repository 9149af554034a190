/* Saves that meet a full disk, a kill, or the files of another run. */
#include "engine/hosts/checkpoint.h"
#include "engine/project/project.h"
#include "tests/command.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* The first of Adit's hidden files or folders in the test's own; or NULL. */
static char *find_hidden(void)
{
    g_autofree char *folder = scratch_path("");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        if (g_str_has_prefix(name, "."))
            return scratch_path(name);
    }
    return NULL;
}

static void assert_nothing_hidden(void)
{
    g_autofree char *hidden = find_hidden();

    g_assert_cmpstr(hidden, ==, NULL);
}

static gboolean exists(const char *name)
{
    g_autofree char *path = scratch_path(name);

    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void assert_holds(const char *name, const char *expected)
{
    g_autofree char *path = scratch_path(name);
    g_autofree char *text = read_file(path);

    g_assert_cmpstr(text, ==, expected);
}

static void limit_files(void *unused)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, 4096});
}

static void assert_finds_no_room(const char *arguments)
{
    GSubprocessLauncher *launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);

    g_subprocess_launcher_set_child_setup(launcher, limit_files, NULL, NULL);

    g_auto(Outcome) outcome = launch_cli(launcher, arguments);
    assert_contains(outcome.errors, "”: File too large.");
    g_assert_cmpint(outcome.status, ==, 1);
    assert_nothing_hidden();
}

static void test_links_and_pipes_stay(void)
{
    g_autofree char *link = scratch_path("link");
    g_autofree char *own = scratch_path("own");
    g_autofree char *fifo = scratch_path("fifo");

    g_assert_cmpint(symlink("t.tsv", link), ==, 0);
    g_assert_cmpint(symlink("/proc/self/fd/1", own), ==, 0);
    g_assert_cmpint(mkfifo(fifo, 0600), ==, 0);

    g_auto(Outcome) printed = run_cli("generate blobs --rows 5 --out own");
    g_auto(Outcome) linked = run_cli("generate blobs --rows 5 --out link");
    g_auto(Outcome) piped = run_cli("generate blobs --rows 5 --out fifo");

    assert_contains(printed.output, "class");
    g_assert_cmpint(linked.status, ==, 0);
    assert_holds("t.tsv", printed.output);
    g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    assert_contains(piped.errors, "It is not a regular file.");
}

static void test_full_disk_changes_no_file(void)
{
    static const char *const earlier[] = {"t.tsv", "model.json", "r.html", "job.aditjob"};

    for (size_t i = 0; i < G_N_ELEMENTS(earlier); i++)
        g_free(write_file(earlier[i], "earlier", -1));
    assert_finds_no_room("generate blobs --rows 1000 --out new.tsv");
    assert_finds_no_room("generate blobs --rows 1000 --out t.tsv");
    assert_finds_no_room("lda iris.tsv --target Species --out .");
    assert_finds_no_room("describe iris.tsv --report r.html");
    assert_finds_no_room("lda iris.tsv --target Species --export-job .");
    g_assert_false(exists("new.tsv"));
    for (size_t i = 0; i < G_N_ELEMENTS(earlier); i++)
        assert_holds(earlier[i], "earlier");
}

static void die(int number)
{
    raise(SIGKILL);
}

static void test_killed_save_keeps_the_project(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditProject) project = adit_project_new();
    g_autofree char *path = write_file("p.adit", "earlier", -1);
    g_autofree char *folder = scratch_path("");
    const int nameless = open(folder, O_TMPFILE | O_RDWR, 0600);
    int status = 0;

    adit_project_set_data(project, iris);
    project->holds_data = TRUE;

    const pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, die);
        limit_files(NULL);
        _exit(adit_project_save(project, path, NULL));
    }
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_true(WIFSIGNALED(status));
    assert_holds("p.adit", "earlier");
    if (nameless < 0)
        return;
    close(nameless);
    assert_nothing_hidden();
}

static gboolean is_saving(void)
{
    g_autofree char *hidden = find_hidden();
    g_autoptr(GDir) listing = hidden ? g_dir_open(hidden, 0, NULL) : NULL;

    return listing && g_dir_read_name(listing);
}

static void test_signal_waits_for_the_files(void)
{
    g_autofree char *program = program_path("adit-cli");
    g_autofree char *iris = sample_path("iris.tsv");
    g_autofree char *folder = scratch_path("");
    g_autoptr(GSubprocess) cli =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, program, "lda", iris,
                         "--target=Species", "--out", folder, NULL);

    while (!is_saving() && g_subprocess_get_identifier(cli))
        g_usleep(1000);
    g_subprocess_send_signal(cli, SIGTERM);
    g_subprocess_wait(cli, NULL, NULL);
    g_assert_true(exists("model.json") && exists("canonical.png"));
    assert_nothing_hidden();
}

static void test_files_of_another_run_are_named_and_kept(void)
{
    for (const char *const *name = (const char *[]){"umatrix.png", "codebook.tsv", "roc.svg",
                                                    "canonical.png", "mine.tsv", NULL};
         *name; name++)
        g_free(write_file(*name, "earlier", -1));

    g_auto(Outcome) fitted = run_cli("lda iris.tsv --target Species --figure-width 300 --out .");
    g_auto(Outcome) applied = run_cli("predict model.json iris.tsv --figure-width 300 --out .");

    assert_contains(fitted.errors, "not of this run: “codebook.tsv”, “roc.svg”, “umatrix.png”.");
    g_assert_null(strstr(applied.errors, "model.json"));
    g_assert_cmpint(fitted.status + applied.status, ==, 0);
    assert_holds("codebook.tsv", "earlier");
}

static void test_failed_checkpoints_warn_once(void)
{
    g_autofree char *file = write_file("file", "", -1);
    g_autofree char *path = g_build_filename(file, "checkpoint", NULL);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GBytes) state = g_bytes_new_static("state", 5);
    AditCheckpointSaver saver = {path, warnings};

    adit_checkpoint_save(&saver, state);
    adit_checkpoint_save(&saver, state);
    g_assert_cmpuint(warnings->len, ==, 1);
    assert_contains(warnings->pdata[0], "without checkpoints");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/faults/full-disk", test_full_disk_changes_no_file);
    g_test_add_func("/faults/links-and-pipes", test_links_and_pipes_stay);
    g_test_add_func("/faults/killed-save", test_killed_save_keeps_the_project);
    g_test_add_func("/faults/signal-while-saving", test_signal_waits_for_the_files);
    g_test_add_func("/faults/files-of-another-run", test_files_of_another_run_are_named_and_kept);
    g_test_add_func("/faults/failed-checkpoints", test_failed_checkpoints_warn_once);
    return g_test_run();
}
