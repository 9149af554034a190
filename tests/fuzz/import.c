/* A libFuzzer target for the importer. Any text gives a table or a message, both in UTF-8, and the
 * same wherever it is cut into stretches. An exported table reads back with the same shape. */
#include "engine/report/views.h"
#include "tests/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A first byte of 0x80 or more, which starts no UTF-8 below 0xc2, chooses among these. */
static const char *const settings[] = {
    "transpose=yes",
    "header=no",
    "header=yes units=yes",
    "separator=spaces",
    "separator=aligned",
    "separator=comma quotes=single",
    "quotes=none decimal=comma",
    "skip=1 skip-last=1",
    "header-line=2",
    "comment=/ row-names=yes",
    "missing-words=x,-9 usual-missing=no",
    "numeric=a categorical=b skip-columns=c rename=d=e",
    "format=arff",
    "format=orange",
    "format=gct transpose=yes",
    "format=lrn",
};

static AditDataset *import(const void *text, size_t size, const char *choices, size_t stretch_bytes,
                           GString *outcome)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, size);
    g_autoptr(AditJob) options = adit_job_new(&adit_import_method);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;

    apply_settings(options, choices);

    AditDataset *dataset =
        adit_import(&(AditImport){NULL, bytes, options, ADIT_IMPORT_REUSED, 1, 0, stretch_bytes},
                    monitor, &error);
    g_autofree char *table = dataset ? adit_table_to_tsv(dataset->table) : NULL;
    g_assert_true(!dataset != !error);
    g_string_assign(outcome, dataset ? table : error->message);
    for (guint i = 0; dataset && i < dataset->warnings->len; i++)
        g_string_append(outcome, dataset->warnings->pdata[i]);
    g_assert_true(g_utf8_validate(outcome->str, -1, NULL));
    return dataset;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t chooses = size > 0 && (size_t)(data[0] - 0x80) < G_N_ELEMENTS(settings);
    const char *choices = chooses ? settings[data[0] - 0x80] : "";
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) second = g_string_new(NULL);
    g_autoptr(AditDataset) whole = import(data + chooses, size - chooses, choices, 0, first);
    g_autoptr(AditDataset) cut =
        import(data + chooses, size - chooses, choices, 1 + size % 23, second);

    g_assert_cmpstr(first->str, ==, second->str);
    if (!whole || !cut)
        return 0;

    g_autofree char *exported = adit_table_to_tsv_for(whole->table, ADIT_TSV_FOR_IMPORT);
    g_autoptr(AditDataset) again = import(exported, strlen(exported), "", 0, second);
    if (!again || adit_table_get_rows(again->table) != adit_table_get_rows(whole->table) ||
        adit_table_get_column_count(again->table) != adit_table_get_column_count(whole->table))
        g_error("The export\n%s\nreads back as\n%s", exported, second->str);
    return 0;
}
