/* Walks the registry, so that a new method is tested by being listed. */
#include "app/command.h"
#include "engine/report/views.h"
#include "tests/degenerate.h"
#include "tests/picture.h"

static AditJob *parse(const AditMethod *method, const char *flag, GError **error)
{
    g_auto(AditCommand) command = {0};
    g_autofree char *line =
        g_strjoin("\n", method->id, method->operand ? "model.json\ntable.tsv" : "table.tsv",
                  method->classifies ? "--target=class" : "--threads=1", flag, NULL);
    g_auto(GStrv) arguments = g_strsplit(line, "\n", -1);

    return adit_command_parse(&command, method, arguments, error) ? g_steal_pointer(&command.job)
                                                                  : NULL;
}

static char *choose_value(const AditParameter *parameter)
{
    if (parameter->choices)
        return g_strdup(parameter->choices[parameter->choices[1].key ? 1 : 0].key);
    if (parameter->type == ADIT_PARAMETER_SWITCH)
        return g_strdup(ADIT_YES);
    if (parameter->type == ADIT_PARAMETER_CLASS_MATRIX)
        return g_strdup("é:b\\,c=2");
    if (parameter->type == ADIT_PARAMETER_NUMBERS)
        return g_strdup("3,2");
    if (parameter->type == ADIT_PARAMETER_COLUMNS)
        return g_strdup("é,b\\,c");
    if (parameter->type == ADIT_PARAMETER_INTEGER || parameter->type == ADIT_PARAMETER_REAL)
        return g_strdup(adit_format_number(parameter->maximum, ADIT_DIGITS_EXACT, ADIT_TEXT));
    return g_strdup("a <name>");
}

static void test_flags_reach_the_job_and_back(const void *method)
{
    g_autoptr(AditJob) defaults = adit_job_new(method);
    g_auto(AditCommand) help = {0};

    g_assert_true(adit_command_parse(&help, method, (char *[]){"any", "--help", NULL}, NULL));
    for (size_t i = 0; adit_job_get_parameter(defaults, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(defaults, i);
        const gboolean needs_kernels =
            g_strv_contains((const char *[]){"device", "opencl", NULL}, parameter->key);

        if (g_strcmp0(parameter->key, ((const AditMethod *)method)->operand) == 0 ||
            (needs_kernels && adit_job_explain_no_device(defaults)))
            continue;

        g_autofree char *value = choose_value(parameter);
        g_autofree char *flag = parameter->type == ADIT_PARAMETER_SWITCH
                                    ? g_strconcat("--", parameter->key, NULL)
                                    : g_strdup_printf("--%s=%s", parameter->key, value);
        g_autoptr(AditJob) job = parse(method, flag, NULL);
        g_autoptr(AditJob) copy = adit_job_dup(job);
        g_autofree char *printed = adit_job_print(copy, parameter->key);
        g_autofree char *fallback = adit_job_print(defaults, parameter->key);

        g_assert_cmpstr(printed, ==, value);
        g_assert_cmpstr(fallback, ==, parameter->fallback);
        g_assert_nonnull(parameter->label);
        assert_contains(help.help, parameter->key);
    }
}

static void test_limits_are_held(const void *method)
{
    g_autoptr(AditJob) defaults = adit_job_new(method);

    for (size_t i = 0; adit_job_get_parameter(defaults, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(defaults, i);
        const char *wrong[] = {
            adit_format_number(parameter->minimum - 1, ADIT_DIGITS_EXACT, ADIT_TEXT),
            adit_format_number(parameter->maximum + 1, ADIT_DIGITS_EXACT, ADIT_TEXT),
            "nan",
            "1x",
            "",
            parameter->type == ADIT_PARAMETER_INTEGER ? "1.5" : "1,5"};

        for (size_t w = 0; parameter->type <= ADIT_PARAMETER_CHOICE && w < G_N_ELEMENTS(wrong);
             w++) {
            g_autofree char *flag = g_strdup_printf("--%s=%s", parameter->key, wrong[w]);
            g_autoptr(GError) error = NULL;
            g_assert_null(parse(method, flag, &error));
            g_assert_error(error, ADIT_ERROR, ADIT_ERROR_USAGE);
            assert_contains(error->message, parameter->key);
        }
    }
}

static void test_examples_parse(const void *data)
{
    const AditMethod *method = data;

    g_assert_nonnull(method->examples);
    for (const AditExample *example = method->examples; example->purpose; example++) {
        g_autofree char *line = g_strjoin(" ", method->id, example->arguments, NULL);
        g_auto(GStrv) arguments = g_strsplit(line, " ", -1);
        g_auto(AditCommand) command = {0};
        g_assert_true(adit_command_parse(&command, method, arguments, NULL));
    }
}

static void check_report(const AditReport *report)
{
    g_autofree char *json = adit_report_to_json(report);
    g_autofree char *text = adit_report_to_text(report);
    g_autoptr(JsonNode) parsed = json_from_string(json, NULL);

    g_assert_nonnull(parsed);
    assert_contains(text, report->title);
    for (guint i = 0; i < report->summary->len; i++)
        g_assert_true(isfinite(g_array_index(report->summary, AditSummaryItem, i).number));
    for (guint i = 0; i < report->figures->len; i++) {
        g_autoptr(Picture) picture =
            picture_of_figure(report->figures->pdata[i], &(AditExport){ADIT_FORMAT_PNG, 380, 330});
        g_assert_cmpfloat(picture_measure(picture, NULL).mean, <, 0.997);
    }
}

static void test_every_figure_is_drawn(const void *data)
{
    const AditMethod *method = data;
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    g_autoptr(AditJob) job = suit(method, iris);
    g_autoptr(AditReport) report = try_job(iris, job, 1, NULL);
    g_autoptr(AditReport) dealt = try_job(iris, job, 3, NULL);
    /* A network sums in single precision. */
    const double tolerance = g_str_equal(method->id, "mlp") ? 1e-4 : 1e-9;

    check_report(report);
    for (guint i = 0; i < report->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(report->summary, AditSummaryItem, i);
        if (!adit_summary_is_speed(item))
            g_assert_cmpfloat_with_epsilon(get_summary(dealt, item->key), item->number, tolerance);
    }
}

static void test_same_tables_on_any_threads(const void *method)
{
    g_autoptr(AditDataset) wine = import_sample("wine.tsv");
    g_autoptr(AditJob) job = suit(method, wine);
    g_autofree char *expected = NULL;

    for (const int *threads = (const int[]){1, 2, 3, 7, 0}; *threads; threads++) {
        adit_job_set_number(job, "threads", *threads);
        g_autoptr(AditReport) report = try_job(wine, job, 1, NULL);
        g_autofree char *json = adit_report_to_json(report);
        const char *tables = strstr(json, "\"tables\"");

        expected = expected ? expected : g_strdup(tables);
        g_assert_cmpstr(tables, ==, expected);
    }
}

static void test_degenerate_tables(const void *data)
{
    const AditMethod *method = data;
    g_autoptr(AditDataset) sound =
        import_text("a\tb\tk\n1\t2\tx\n2\t1\tx\n4\t4\ty\n5\t7\ty\n", NULL);
    g_autoptr(AditJob) job =
        method->classifies || method->operand || g_str_equal(method->id, "explain")
            ? suit(method, sound)
            : adit_job_new(method);
    AditDataset *next = NULL;

    for (size_t i = 0; (next = make_degenerate_table(i)); i++) {
        g_autoptr(AditDataset) dataset = next;
        g_autoptr(GError) error = NULL;
        g_autoptr(AditReport) report = try_job(dataset, job, 1, &error);

        if (report)
            check_report(report);
        else
            g_assert_error(error, ADIT_ERROR, ADIT_ERROR_DATA);
    }
}

static AditDataset *change_units(const AditDataset *iris, double factor, double shift)
{
    AditDataset *dataset = adit_dataset_ref(iris);

    for (size_t j = 0; j < 4; j++) {
        g_autoptr(AditDataset) before = dataset;
        dataset = dataset_change_unit(
            before, adit_column_get_name(adit_table_get_column(iris->table, j)), factor, shift);
    }
    return dataset;
}

static void test_extreme_units(void)
{
    /* Few epochs, since a long training magnifies the rounding of a mean near 1e12. */
    static const char *const cases[][3] = {{"som", "quantization_error", "epochs=1"},
                                           {"kmeans", "wcss", ""},
                                           {"mlp", "validation_loss", "target=Species epochs=2"},
                                           {"bicluster", "explained", ""},
                                           {"pca", "explained", ""}};
    g_autoptr(AditDataset) sample = import_sample("iris.tsv");
    g_autoptr(AditDataset) iris = change_units(sample, 10, 0);
    g_autoptr(AditDataset) huge = change_units(iris, 0x1p665, 0);
    g_autoptr(AditDataset) tiny = change_units(iris, 0x1p-665, 0);
    g_autoptr(AditDataset) far = change_units(iris, 1, 1e12);
    g_autoptr(AditDataset) beyond = change_units(iris, 1e306, 0);
    const AditDataset *const alike[] = {huge, tiny, far};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(AditReport) plain = run_method(cases[i][0], iris, "%s", cases[i][2]);
        const double expected = get_summary(plain, cases[i][1]);

        for (size_t j = 0; j < G_N_ELEMENTS(alike); j++) {
            g_autoptr(AditReport) report = run_method(cases[i][0], alike[j], "%s", cases[i][2]);
            g_assert_cmpfloat_with_epsilon(get_summary(report, cases[i][1]), expected,
                                           1e-3 * expected);
        }
        assert_refused(cases[i][0], beyond, cases[i][2], "beyond ±1e300");
    }
    assert_refused("kmeans", huge, "scale=none", "too large for their sum of squares");
    assert_refused("kmeans", tiny, "scale=none", "too little for their sum of squares");
}

typedef struct {
    AditMonitor *monitor;
    gulong microseconds;
} Fuse;

static void *cancel_later(void *data)
{
    g_usleep(((Fuse *)data)->microseconds);
    adit_monitor_cancel(((Fuse *)data)->monitor);
    return NULL;
}

/* Wherever the cancel lands, the run ends as cancelled or is whole. The sanitizers see the rest. */
static void test_cancel(const void *method)
{
    g_auto(Matrix) rows = make_rows(2500, 6, 1);
    g_autoptr(AditDataset) plain = dataset_from_matrix(&rows);
    g_autoptr(AditDataset) dataset = dataset_add_classes(plain, "class", 3);
    g_autoptr(AditJob) job = suit(method, dataset);

    if (((const AditMethod *)method)->classifies)
        apply_settings(job, "evaluation=folds folds=3");
    if (adit_job_find_parameter(job, "selection"))
        apply_settings(job, "selection=stepwise box-test=yes");
    if (adit_job_find_parameter(job, "search"))
        apply_settings(job, "search=genetic population=3 generations=2 max-units=8 epochs=2");

    g_autoptr(AditReport) whole = try_job(dataset, job, 1, NULL);
    const double seconds = whole->fit_seconds + whole->seconds[ADIT_PHASE_EVALUATION];

    for (int step = 0; step <= 30; step++) {
        g_autoptr(AditMonitor) monitor = adit_monitor_new();
        g_autoptr(GError) error = NULL;
        Fuse fuse = {monitor, (gulong)(1.1e6 * seconds * pow(sin(step * G_PI / 60), 3))};

        if (step == 0)
            adit_monitor_cancel(monitor);
        GThread *thread = g_thread_new("cancel", cancel_later, &fuse);
        g_autoptr(AditReport) report = adit_run(dataset, job, monitor, &error);
        g_thread_join(thread);

        if (report && step > 0)
            g_assert_cmpfloat(g_array_index(report->summary, AditSummaryItem, 0).number, ==,
                              g_array_index(whole->summary, AditSummaryItem, 0).number);
        else
            g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        GTestDataFunc test;
    } tests[] = {
        {"flags", test_flags_reach_the_job_and_back},
        {"limits", test_limits_are_held},
        {"examples", test_examples_parse},
        {"figures-and-shards", test_every_figure_is_drawn},
        {"threads", test_same_tables_on_any_threads},
        {"degenerate-tables", test_degenerate_tables},
        {"cancel", test_cancel},
    };

    start_tests(&argc, &argv);
    for (size_t m = 0; adit_methods_get(m); m++) {
        for (size_t t = 0; t < G_N_ELEMENTS(tests); t++) {
            g_autofree char *path =
                g_strdup_printf("/methods/%s/%s", adit_methods_get(m)->id, tests[t].name);
            g_test_add_data_func(path, adit_methods_get(m), tests[t].test);
        }
    }
    g_test_add_func("/methods/extreme-units", test_extreme_units);
    return g_test_run();
}
