/* Projects: saving, opening, repeating, and a run as a command. */
#include "engine/prepare/numbered.h"
#include "engine/prepare/prepare.h"
#include "engine/project/command-line.h"
#include "engine/project/project.h"
#include "engine/project/recovery.h"
#include "engine/project/shelf.h"
#include "engine/report/comparison.h"
#include "engine/report/views.h"
#include "tests/command.h"
#include "tests/picture.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

static AditProject *start_project(const char *text, const char *options)
{
    g_autofree char *sample = sample_path("iris.tsv");
    g_autofree char *iris = read_file(sample);
    g_autofree char *path = write_file("it's data.tsv", text ? text : iris, -1);
    g_autoptr(AditDataset) data = import_with(path, options, NULL);
    AditProject *project = adit_project_new();

    adit_project_set_data(project, data);
    return project;
}

static void add_step(AditProject *project, const char *kind, const char *settings)
{
    AditJob *step = adit_job_new(&adit_step_kinds_find(kind)->form);

    apply_settings(step, settings);
    g_ptr_array_add(project->steps, step);
}

/* As the window does. */
static const AditRecord *add_run(AditProject *project, const char *method, const char *settings)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditJob) job = make_usual_job(adit_methods_find(method), settings);
    g_autoptr(AditDataset) cast = adit_dataset_cast(project->data, project->roles);
    g_autoptr(AditDataset) prepared =
        adit_prepare_in_roles(cast, project->roles, project->steps, monitor, NULL, NULL);
    g_autoptr(GPtrArray) inputs = adit_table_list_role(prepared->table, ADIT_ROLE_INPUT);
    g_autoptr(AditRoles) roles = adit_roles_dup(project->roles);

    for (size_t i = 0; i < adit_table_get_column_count(cast->table); i++)
        adit_roles_keep(roles, adit_column_get_name(adit_table_get_column(cast->table, i)),
                        adit_table_get_column(cast->table, i));
    adit_job_set_names(job, "inputs", inputs);
    adit_job_set(job, "target",
                 adit_column_get_name(adit_table_find_role(prepared->table, ADIT_ROLE_CLASS)),
                 NULL);

    g_autoptr(AditRecord) draft = adit_record_new(cast, prepared, roles, job);
    g_autoptr(AditReport) report = try_job(prepared, job, 1, NULL);
    g_ptr_array_add(project->records,
                    adit_record_new_like(draft, report, project->records->len + 1, NULL));
    return project->records->pdata[project->records->len - 1];
}

static void make_class(AditProject *project)
{
    g_autoptr(GPtrArray) parts = adit_row_sets_new();

    g_ptr_array_add(parts, adit_row_set_parse("1-40", 150, NULL));
    g_ptr_array_add(parts, adit_row_set_parse("101-150", 150, NULL));

    g_autoptr(AditColumn) values =
        adit_column_from_parts("Group", parts, (const char *[]){"a,b", "$(c)"}, NULL, NULL);
    g_ptr_array_add(project->steps, adit_new_column_step_new(project->data, values, NULL));
    adit_roles_set(project->roles, "Species", ADIT_ROLE_UNUSED);
    adit_roles_set(project->roles, "Group", ADIT_ROLE_CLASS);
}

static char *save(const AditProject *project)
{
    char *path = scratch_path("p.adit");

    g_assert_true(adit_project_save(project, path, NULL));
    return path;
}

static void assert_same_report(const AditReport *actual, const AditReport *expected)
{
    g_autofree char *json = adit_report_to_json(actual);
    g_autofree char *expected_json = adit_report_to_json(expected);
    g_autofree char *rows = spell_out(actual);
    g_autofree char *expected_rows = spell_out(expected);

    g_assert_cmpstr(json, ==, expected_json);
    g_assert_cmpstr(rows, ==, expected_rows);
    g_assert_cmpuint(actual->figures->len, ==, expected->figures->len);
    for (guint i = 0; i < actual->figures->len; i++) {
        const AditExport small = {ADIT_FORMAT_PNG, 300, 260};
        const AditFigure *figures[] = {actual->figures->pdata[i], expected->figures->pdata[i]};
        g_autoptr(Picture) one = picture_of_figure(figures[0], &small);
        g_autoptr(Picture) other = picture_of_figure(figures[1], &small);

        assert_same_picture(one, other);
        g_assert_cmpint(!figures[0]->matrix.row_numbers, ==, !figures[1]->matrix.row_numbers);
    }
}

static void test_every_method_comes_back_whole(void)
{
    g_autoptr(AditProject) project = start_project(NULL, "");

    add_step(project, "log", "of=Petal.Width");
    for (size_t i = 0; adit_methods_get(i); i++) {
        if (!adit_methods_get(i)->operand)
            add_run(project, adit_methods_get(i)->id, "");
    }

    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditReport) applied = adit_apply(((AditRecord *)project->records->pdata[1])->report,
                                               project->data, monitor, NULL);
    g_ptr_array_add(project->records, adit_record_new_like(NULL, applied, 99, "Applied"));
    g_ptr_array_add(project->selection, adit_row_set_parse("3-7", 150, NULL));
    project->form = make_job("kmeans", "clusters=4");

    g_autofree char *path = save(project);
    g_autoptr(AditProject) loaded = adit_project_load(path, NULL);
    g_assert_null(loaded->data);
    g_assert_true(g_file_equal(loaded->file, project->file));
    g_assert_true(adit_job_equals(loaded->form, project->form));
    g_assert_true(adit_job_equals(loaded->steps->pdata[0], project->steps->pdata[0]));
    g_assert_cmpuint(((AditRowSet *)loaded->selection->pdata[0])->count, ==, 5);
    g_assert_cmpuint(loaded->records->len, ==, project->records->len);
    for (guint i = 0; i < loaded->records->len; i++)
        assert_same_report(((AditRecord *)loaded->records->pdata[i])->report,
                           ((AditRecord *)project->records->pdata[i])->report);

    const AditRecord *last = loaded->records->pdata[loaded->records->len - 1];
    g_autoptr(AditReport) again = adit_apply(last->report, project->data, monitor, NULL);
    assert_same_table(get_table(again, "confusion"), get_table(applied, "confusion"), 0);
}

static void assert_not_opened(const char *bytes, size_t length, const char *words)
{
    g_autofree char *path = write_file("bad.adit", bytes, (gssize)length);
    g_autoptr(GError) error = NULL;

    g_assert_null(adit_project_load(path, &error));
    assert_contains(error->message, words);
}

static void test_damaged_and_newer_files_are_refused(void)
{
    g_autoptr(AditProject) project = start_project(NULL, "");
    g_autofree char *bytes = NULL;
    gsize length = 0;

    add_run(project, "lda", "");

    g_autofree char *path = save(project);
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    assert_not_opened("a\tb\n1\t2\n", 8, "is not a project");
    for (size_t at = 16; at < length; at += length / 97) {
        assert_not_opened(bytes, at, "cut short or damaged");
        bytes[at] ^= 1;
        assert_not_opened(bytes, length, "cut short or damaged");
        bytes[at] ^= 1;
    }
    bytes[12] = 2;
    assert_not_opened(bytes, length, "Use a newer Adit");
}

static void test_failed_save_loses_nothing(void)
{
    g_autoptr(AditProject) project = start_project(NULL, "");
    g_autofree char *path = save(project);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) full = NULL;
    g_autoptr(GError) clash = NULL;
    struct rlimit usual;

    add_run(project, "lda", "");
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max});
    adit_project_save(project, path, &full);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_contains(full->message, "File too large");
    g_assert_false(adit_project_save(project, g_file_peek_path(project->file), &clash));
    assert_contains(clash->message, "holds the data");

    g_autoptr(AditProject) earlier = adit_project_load(path, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    g_assert_cmpuint(earlier->records->len, ==, 0);
    for (const char *name = NULL; (name = g_dir_read_name(files));)
        g_assert_false(g_str_has_prefix(name, ".adit-"));
}

static void move(const char *from, const char *to)
{
    g_autofree char *source = scratch_path(from);
    g_autofree char *target = scratch_path(to);
    g_autofree char *folder = g_path_get_dirname(target);

    g_mkdir_with_parents(folder, 0700);
    g_assert_cmpint(g_rename(source, target), ==, 0);
}

static void test_moved_changed_and_held_data(void)
{
    g_autoptr(AditProject) project = start_project("x;k\n1,5;a\n2;a\n7;b\n9;b\n", "");

    add_run(project, "lda", "");
    g_free(save(project));
    move("p.adit", "there/p.adit");
    g_auto(Outcome) alone = run_cli("run there/p.adit");
    move("it's data.tsv", "there/it's data.tsv");
    g_auto(Outcome) together = run_cli("run there/p.adit");
    g_free(write_file("there/it's data.tsv", "x;k\n1;a\n2;a\n7;b\n8;b\n", -1));
    g_auto(Outcome) changed = run_cli("run there/p.adit");
    move("there/it's data.tsv", "new.tsv");
    g_auto(Outcome) lost = run_cli("run there/p.adit");
    g_auto(Outcome) located = run_cli("run there/p.adit --data new.tsv");
    project->holds_data = TRUE;
    g_free(save(project));
    g_auto(Outcome) held = run_cli("run p.adit");

    g_assert_cmpint(alone.status + together.status + changed.status + located.status + held.status,
                    ==, 0);
    g_assert_cmpstr(together.errors, ==, "");
    g_assert_cmpstr(held.errors, ==, "");
    assert_contains(changed.errors, "The data has changed");
    assert_contains(lost.errors, "no longer at");
    g_assert_cmpint(lost.status, ==, 1);
}

static void assert_same_tables(JsonNode *json, const char *path, const AditReport *expected)
{
    g_autofree char *text = adit_report_to_json(expected);
    g_autoptr(JsonNode) parsed = json_from_string(text, NULL);

    for (const char **id = (const char *[]){"summary", "tables.functions", "tables.centres", NULL};
         *id; id++) {
        g_autofree char *own = g_strconcat("$.", *id, NULL);
        g_autofree char *other = g_strconcat(path, ".", *id, NULL);
        g_autofree char *wanted = query(parsed, own);
        assert_json(json, other, wanted);
    }
}

static void test_repeating(void)
{
    g_autoptr(AditProject) project = start_project(NULL, "");
    g_autofree char *other =
        write_file("other.tsv",
                   "Sepal.Length\tSepal.Width\tPetal.Length\tPetal."
                   "Width\tSpecies\n1\t2\t3\t4\ta\n2\t1\t5\t1\ta\n9\t8\t7\t9\tb\n",
                   -1);
    const AditRecord *first = add_run(project, "kmeans", "clusters=2 seed=5");

    make_class(project);
    add_step(project, "pca", "pca=2");
    const AditRecord *second = add_run(project, "lda", "");
    adit_job_set(first->asked, "hosts", "unreachable.invalid", NULL);
    g_free(save(project));

    g_autoptr(JsonNode) json = run_for_json("run p.adit --json --out results --report all.html");
    g_autofree char *model = scratch_path("results/2-lda/model.json");
    assert_same_tables(json, "$.runs[0].report", first->report);
    assert_same_tables(json, "$.runs[1].report", second->report);
    g_assert_true(g_file_test(model, G_FILE_TEST_EXISTS));

    g_auto(Outcome) anew = run_cli("run p.adit --data other.tsv");
    g_auto(Outcome) one = run_cli("run p.adit --data other.tsv --runs 1");
    g_assert_nonnull(other);
    assert_contains(anew.output, "k-means, 2 clusters");
    assert_contains(anew.errors, "Run 2: It rests on rows that were selected in other data");
    g_assert_cmpint(anew.status, ==, 1);
    g_assert_cmpint(one.status, ==, 0);
}

/* Through a real shell. */
static void assert_command_repeats(const AditProject *project, const AditRecord *record)
{
    g_autofree char *command = adit_record_to_command(record, g_file_peek_path(project->file));
    g_autofree char *folder = program_path(".");
    g_autofree char *script = g_strconcat("PATH=$0; ", command, " --json", NULL);
    g_autofree char *output = NULL;

    g_test_message("%s", command);
    g_assert_true(g_spawn_sync(NULL, (char *[]){"/bin/sh", "-c", script, folder, NULL}, NULL, 0,
                               NULL, NULL, &output, NULL, NULL, NULL));

    g_autoptr(JsonNode) json = json_from_string(output, NULL);
    assert_same_tables(json, "$", record->report);
}

static void test_commands_repeat_their_runs(void)
{
    g_autoptr(AditProject) odd = start_project(
        "$(false)\tit's, \"so\"\t-x\\\t<b>`id`\n1\t5\t3\ta\n2\t3\t9\ta\n4\t4\t1\ta\n3\t1\t1\ta\n"
        "7\t9\t2\tb\n8\t6\t7\tb\n9\t9\t9\tb\n?\t1\t1\tb\n",
        "header=yes");

    add_step(odd, "fill", "fill=median");
    assert_command_repeats(odd, add_run(odd, "lda", "priors=a=0.25,b=0.75"));

    g_autoptr(AditProject) iris = start_project(NULL, "");
    adit_roles_set(iris->roles, "Sepal.Width", ADIT_ROLE_UNUSED);
    add_step(iris, "log", "of=Sepal.Length");
    assert_command_repeats(iris, add_run(iris, "kmeans", "clusters=3 scale=range"));
    make_class(iris);
    assert_command_repeats(iris, add_run(iris, "lda", "evaluation=folds folds=3"));
    add_step(iris, "pca", "pca=3");
    adit_roles_set(iris->roles, "PC2", ADIT_ROLE_UNUSED);
    assert_command_repeats(iris, add_run(iris, "lda", ""));
}

static void test_outdated_runs(void)
{
    g_autoptr(AditProject) project = start_project(NULL, "");
    g_autoptr(AditDataset) cast = adit_dataset_cast(project->data, project->roles);
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    const AditRecord *record = add_run(project, "kmeans", "clusters=2");

    make_class(project);
    g_assert_null(adit_record_explain_outdated(record, cast, project->steps));
    g_assert_cmpstr(adit_record_explain_outdated(record, wine, project->steps), ==,
                    "Of another table");
    add_step(project, "drop-duplicates", "");
    g_assert_cmpstr(adit_record_explain_outdated(record, cast, project->steps), ==,
                    "The preparation has changed");
}

static void test_shelf(void)
{
    g_autoptr(AditProject) project = start_project(NULL, "");
    const AditRecord *records[] = {add_run(project, "kmeans", ""), add_run(project, "qda", "")};
    AditShelf *shelf = adit_shelf_new();
    goffset places[2];

    for (size_t i = 0; i < 2; i++)
        g_assert_true(adit_shelf_put(shelf, records[i], &places[i], NULL));
    for (size_t i = 2; i-- > 0;) {
        g_autoptr(AditRecord) back = adit_shelf_get(shelf, places[i], NULL);
        assert_same_report(back->report, records[i]->report);
    }
    adit_shelf_unref(shelf);
}

static void test_only_abandoned_copies_are_claimed(void)
{
    AditRecovery *own = adit_recovery_new();

    g_assert_true(g_file_set_contents(adit_recovery_get_path(own), "work", -1, NULL));
    g_assert_null(adit_recovery_claim());
    adit_recovery_set_kept(own, TRUE);
    adit_recovery_unref(own);

    AditRecovery *claimed = adit_recovery_claim();
    g_autofree char *work = read_file(adit_recovery_get_path(claimed));
    g_assert_cmpstr(work, ==, "work");
    adit_recovery_set_kept(claimed, FALSE);
    adit_recovery_unref(claimed);
    g_assert_null(adit_recovery_claim());
}

/* The window saved it, with the iris in it. */
static void test_version_1(void)
{
    g_autofree char *path = fixture_path("project-1.adit");
    g_autoptr(AditProject) project = adit_project_load(path, NULL);
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GString) methods = g_string_new(NULL);

    assert_same_table(project->data->table, iris->table, 0);
    g_assert_true(adit_project_is_of(project, iris));
    g_assert_cmpuint(project->steps->len, ==, 1);
    g_assert_cmpuint(project->selection->len, ==, 1);
    for (guint i = 0; i < project->records->len; i++) {
        const AditRecord *record = project->records->pdata[i];
        g_autoptr(AditReport) again =
            record->asked ? adit_record_repeat(record, record->asked, iris, monitor, NULL) : NULL;

        g_string_append_printf(methods, "%s ", adit_job_get_method(record->report->job)->id);
        g_assert_cmpint(!again, ==, adit_record_is_study(record));
        if (g_strcmp0(record->name, "Two basins") == 0)
            assert_same_table(get_table(again, "functions"), get_table(record->report, "functions"),
                              1e-9);
        for (guint f = 0; f < record->report->figures->len; f++) {
            g_autoptr(Picture) picture = picture_of_figure(
                record->report->figures->pdata[f], &(AditExport){ADIT_FORMAT_PNG, 300, 260});
            g_assert_cmpfloat(picture_measure(picture, NULL).mean, <, 0.999);
        }
    }
    g_assert_cmpstr(methods->str, ==, "som bicluster explain lda kmeans mlp bicluster ");
}

static void test_comparing_settings_that_read_alike(void)
{
    g_autoptr(AditDataset) wide = generate("kind=blobs rows=30 columns=14");
    g_autoptr(GString) first = g_string_new(NULL);
    const char *names[14];

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        names[i] = adit_column_get_name(adit_table_get_column(wide->table, i));
        if (i < 12)
            adit_list_append(first, names[i]);
    }

    g_autoptr(AditReport) one =
        run_method("pca", wide, "components=2 inputs=%s,%s", first->str, names[12]);
    g_autoptr(AditReport) other =
        run_method("pca", wide, "components=2 inputs=%s,%s", first->str, names[13]);
    g_autoptr(AditTable) table =
        adit_reports_compare((const AditReport *[]){one, other}, (const char *[]){"1", "2"});
    g_assert_cmpstr(get_text(table, "Setting or result", 0), ==, "Inputs (differs in a detail)");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/project/every-method-comes-back-whole", test_every_method_comes_back_whole);
    g_test_add_func("/project/damaged-and-newer", test_damaged_and_newer_files_are_refused);
    g_test_add_func("/project/failed-save", test_failed_save_loses_nothing);
    g_test_add_func("/project/moved-changed-and-held-data", test_moved_changed_and_held_data);
    g_test_add_func("/project/repeating", test_repeating);
    g_test_add_func("/project/commands", test_commands_repeat_their_runs);
    g_test_add_func("/project/outdated-runs", test_outdated_runs);
    g_test_add_func("/project/shelf", test_shelf);
    g_test_add_func("/project/recovery", test_only_abandoned_copies_are_claimed);
    g_test_add_func("/project/version-1", test_version_1);
    g_test_add_func("/project/comparing-settings-that-read-alike",
                    test_comparing_settings_that_read_alike);
    return g_test_run();
}
