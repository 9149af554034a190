/* Degenerate tables. */
#include "tests/degenerate.h"

#include "engine/report/views.h"

AditDataset *make_degenerate_table(size_t index)
{
    static const char *const tables[] = {
        "a\tb\n1\t2\n",
        "a\n1\n2\n3\n",
        "a\tb\n5\t1\n5\t2\n5\t4\n",
        "a\tb\n7\t7\n7\t7\n7\t7\n",
        "a\tb\n1\t2\n2\t4\n3\t6\n",
        "a\tb\n1e200\t1e-200\n-3e200\t2e-200\n",
        "a\tb\n1e200\t1\n-3e200\t2\n0\t5\n1\t1\n",
        "a\tb\n1\t1\n1\t1\n2\t3\n2\t3\n6\t2\n6\t2\n",
        "a\tb\n1000000000000\t0\n1000000000001\t0\n",
        "a\tb\nNA\t1\n2\tNA\n3\tNA\n",
        "a\tb\n1\t1\nInf\t2\n3\t4\n4\t3\n",
        "a\tb\tc\td\te\tf\tg\th\n1\t5\t2\t8\t3\t9\t4\t7\n6\t1\t7\t2\t9\t4\t8\t3\n",
        "<b>&\t\"q\"\"\\\"\n1\t2\n3\t5\n"};

    if (index >= G_N_ELEMENTS(tables))
        return NULL;

    g_autoptr(AditDataset) plain = import_text(tables[index], NULL);
    return dataset_add_classes(plain, "k", 2);
}

void assert_same_elsewhere(const char *method, const AditDataset *dataset, const char *settings,
                           const char *place, const char *key)
{
    g_autoptr(AditJob) job = make_job(method, settings);
    g_autoptr(GError) expected = NULL;
    g_autoptr(GError) actual = NULL;
    g_autoptr(AditReport) here = try_job(dataset, job, 1, &expected);

    apply_settings(job, place);

    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditReport) there = adit_run(dataset, job, monitor, &actual);
    g_assert_cmpstr(actual ? actual->message : NULL, ==, expected ? expected->message : NULL);
    if (!there)
        return;

    g_autofree char *json = adit_report_to_json(there);
    g_autoptr(JsonNode) parsed = json_from_string(json, NULL);
    g_assert_nonnull(parsed);
    g_assert_true(there->device_name || adit_job_is_on_cluster(job));
    g_assert_cmpfloat_with_epsilon(get_summary(there, key), get_summary(here, key),
                                   1e-3 * fabs(get_summary(here, key)) + 1e-6);
}

void check_degenerate_tables(const char *const jobs[][3], size_t count, size_t turns,
                             const char *place)
{
    AditDataset *next = NULL;

    for (size_t i = 0; (next = make_degenerate_table(i)); i++) {
        g_autoptr(AditDataset) dataset = next;

        for (size_t j = i % turns; j < count; j += turns)
            assert_same_elsewhere(jobs[j][0], dataset, jobs[j][1], place, jobs[j][2]);
    }
}
