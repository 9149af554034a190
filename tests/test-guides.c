/* Every method, figure and table has a guide, and every guide has something to explain. */
#include "engine/prepare/prepare.h"
#include "engine/report/guides.h"
#include "engine/run/cores.h"
#include "engine/timing/breakdown.h"
#include "engine/timing/study.h"
#include "tests/command.h"

/* Every method runs on the iris with its defaults. These runs give the items that need more. */
static const struct {
    const char *method;
    const char *sample;
    const char *settings;
} further_runs[] = {
    {"som", "planted-synthetic.tsv", "width=4 height=4 epochs=2"},
    {"lda", "pima.tsv", "target=diabetes selection=stepwise evaluation=folds costs=pos:neg=5"},
    {"qda", "pima.tsv", "target=diabetes selection=forward evaluation=holdout"},
    {"mlp", "pima.tsv",
     "target=diabetes search=genetic population=4 generations=2 max-units=4 epochs=2"},
    {"bicluster", "planted-synthetic.tsv", "target=group passes=1"},
    {"plot", "iris.tsv", "x=Species"},
    {"plot", "iris.tsv", "x=Petal.Length y=Petal.Width"},
};

/* Something that a user can meet, and the guide that is found for it. */
typedef struct {
    AditGuideSubject subject;
    const char *id;
    const char *text;
} Sighting;

static void note(GArray *seen, const char *owner, Sighting sighting)
{
    if (!sighting.text) {
        g_test_message("%s has no guide to “%s”", owner, sighting.id);
        g_test_fail();
    }
    sighting.id = g_intern_string(sighting.id);
    g_array_append_val(seen, sighting);
}

static void note_item(GArray *seen, const AditReport *report, const char *id, gboolean is_table)
{
    note(seen, report->title,
         (Sighting){is_table ? ADIT_OF_TABLE : ADIT_OF_FIGURE, id,
                    adit_guide_to_item(report, id, is_table)});
}

static void note_items(GArray *seen, const AditReport *report)
{
    g_assert_nonnull(report);
    for (guint i = 0; i < report->figures->len; i++)
        note_item(seen, report, ((const AditFigure *)report->figures->pdata[i])->id, FALSE);
    for (guint i = 0; i < report->tables->len; i++)
        note_item(seen, report, g_array_index(report->tables, AditReportTable, i).id, TRUE);
    if (report->row_outputs->len > 0)
        note_item(seen, report, "rows", TRUE);
}

/* Also applies the run's model, if it has one. */
static void note_run(GArray *seen, const AditDataset *dataset, const AditJob *job)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditReport) report = adit_report_add_timing(try_job(dataset, job, 1, NULL));

    note_items(seen, report);
    if (report->model) {
        g_autoptr(AditReport) applied = adit_apply(report, dataset, monitor, NULL);
        note_items(seen, applied);
    }
}

static void note_method(GArray *seen, const AditMethod *method)
{
    note(seen, method->label, (Sighting){ADIT_OF_METHOD, method->id, adit_guide_to_method(method)});
}

static void note_methods(GArray *seen)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");

    for (size_t i = 0; adit_methods_get(i); i++) {
        const AditMethod *method = adit_methods_get(i);
        g_autoptr(AditJob) job = make_usual_job(method, "");

        note_method(seen, method);
        note_run(seen, iris, job);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(further_runs); i++) {
        g_autoptr(AditDataset) dataset = import_sample(further_runs[i].sample);
        g_autoptr(AditJob) job = make_job(further_runs[i].method, further_runs[i].settings);

        note_run(seen, dataset, job);
    }
}

static void note_preparation(GArray *seen)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GPtrArray) steps = adit_jobs_new();

    g_ptr_array_add(steps, adit_job_new(&adit_step_kinds_find("pca")->form));
    apply_settings(steps->pdata[0], "pca=2");

    g_autoptr(AditDataset) prepared = adit_prepare(iris, steps, 0, monitor, NULL, NULL);
    g_autoptr(AditJob) job = make_job("prepare", "");
    note_run(seen, prepared, job);
}

static AditReport *run_study(const char *method, const char *job_settings, const char *settings)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditJob) job = make_job(method, job_settings);
    g_autoptr(AditJob) study = adit_job_new(&adit_study_method);
    g_autoptr(GError) error = NULL;

    apply_settings(study, "repeats=1 warm-ups=0");
    apply_settings(study, settings);

    AditReport *report = adit_study_run(iris, job, study, monitor, &error);
    g_assert_no_error(error);
    return report;
}

static void note_studies(GArray *seen)
{
    g_autoptr(AditReport) threads = run_study("som", "epochs=2", "over=threads counts=2");
    g_autoptr(AditReport) variants =
        run_study("bicluster", "stop-after=4 iterations=2", "over=parallella");

    note_method(seen, &adit_study_method);
    note_items(seen, threads);
    note_items(seen, variants);
    /* Amdahl's fit needs cores for two settings. */
    if (adit_choose_threads(0) < 2)
        note_item(seen, threads, "amdahl", TRUE);
}

static gboolean is_seen(const GArray *seen, const AditGuide *guide, AditGuideSubject subject)
{
    for (guint i = 0; i < seen->len; i++) {
        const Sighting *one = &g_array_index(seen, Sighting, i);

        if (one->subject == subject && g_strcmp0(one->text, guide->text) == 0 &&
            g_pattern_match_simple(guide->id, one->id))
            return TRUE;
    }
    return FALSE;
}

static void assert_all_seen(const GArray *seen, const AditGuide *guides)
{
    static const AditGuideSubject subjects[] = {ADIT_OF_METHOD, ADIT_OF_FIGURE, ADIT_OF_TABLE};

    for (const AditGuide *guide = guides; guide && guide->id; guide++) {
        for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
            if ((guide->subject & subjects[i]) && !is_seen(seen, guide, subjects[i])) {
                g_test_message("Nothing produces “%s”, for: %s", guide->id, guide->text);
                g_test_fail();
            }
        }
    }
}

static void test_guides_match_items(void)
{
    const AditGuide *const shared[] = {adit_classifier_guides,  adit_common_guides,
                                       adit_preparation_guides, adit_timing_guides,
                                       adit_study_guides,       adit_variant_guides};
    g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(Sighting));

    note_methods(seen);
    note_preparation(seen);
    note_studies(seen);
    for (size_t i = 0; adit_methods_get(i); i++)
        assert_all_seen(seen, adit_methods_get(i)->guides);
    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++)
        assert_all_seen(seen, shared[i]);
}

static void test_one_id_has_several_meanings(void)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditReport) map = adit_report_add_timing(run_som(iris, "epochs=2"));
    g_autoptr(AditReport) kmeans = run_method("kmeans", iris, "clusters=3");
    g_autoptr(AditReport) study = run_study("som", "epochs=2", "over=threads counts=2");

    assert_contains(adit_guide_to_item(map, "clusters", FALSE), "basin");
    assert_contains(adit_guide_to_item(map, "clusters", TRUE), "the units that it covers");
    assert_contains(adit_guide_to_item(kmeans, "clusters", FALSE), "centres");
    assert_contains(adit_guide_to_item(map, "phases", FALSE), "The run's time");
    assert_contains(adit_guide_to_item(study, "phases", FALSE), "each setting");
    g_assert_null(adit_guide_to_item(map, "umatrix", TRUE));
    g_assert_null(adit_guide_to_item(map, "confusion", TRUE));
    g_assert_null(adit_guide_to_item(map, "som", FALSE));
}

static void assert_help_has_guide(const AditMethod *method)
{
    g_autofree char *arguments = g_strconcat(method->id, " --help", NULL);
    g_auto(Outcome) outcome = run_cli(arguments);
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", 0, 0, NULL);
    g_autofree char *unwrapped = g_regex_replace(spaces, outcome.output, -1, 0, " ", 0, NULL);

    assert_contains(unwrapped, adit_guide_to_method(method));
}

static void test_help_has_the_guide(void)
{
    for (size_t i = 0; adit_methods_get(i); i++)
        assert_help_has_guide(adit_methods_get(i));
    assert_help_has_guide(&adit_study_method);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);

    g_autofree char *emulator = program_path("adit-emulator");
    g_setenv("ADIT_EMULATOR", emulator, TRUE);
    g_test_add_func("/guides/match-items", test_guides_match_items);
    g_test_add_func("/guides/one-id-has-several-meanings", test_one_id_has_several_meanings);
    g_test_add_func("/guides/help", test_help_has_the_guide);
    return g_test_run();
}
