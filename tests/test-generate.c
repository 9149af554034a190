/* Generated tables have the shape and the distribution that they claim. */
#include "engine/generate/generate.h"
#include "engine/report/views.h"
#include "tests/support.h"

/* Breiman gives the best possible error as about 14%. */
static void test_waveform(void)
{
    g_autoptr(AditDataset) dataset = generate("rows=30000 noise=2");
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=class");
    const AditTable *means = get_table(report, "means");

    g_assert_cmpfloat(get_summary(report, "variables"), ==, 23);
    g_assert_cmpfloat_with_epsilon(get_summary(report, "error_rate"), 0.14, 0.008);
    g_assert_cmpfloat_with_epsilon(get_cell(means, "c1", 6), 3, 0.06);
    g_assert_cmpfloat_with_epsilon(get_cell(means, "c2", 6), 4, 0.06);
    g_assert_cmpfloat_with_epsilon(get_cell(means, "c3", 6), 1, 0.06);
    g_assert_cmpfloat_with_epsilon(get_cell(means, "all", 22), 0, 0.02);
    g_assert_cmpfloat_with_epsilon(get_cell(means, "pooled_sd", 22), 1, 0.02);
}

static void test_classes_have_their_shares_and_separation(void)
{
    g_autoptr(AditDataset) dataset =
        generate("kind=unbalanced rows=20000 columns=60 shares=3,1,1e-9 separation=5");
    g_autoptr(AditReport) report = run_method("lda", dataset, "target=class");

    for (size_t group = 0; group < 3; group++)
        g_assert_cmpfloat(get_cell(get_table(report, "classes"), "rows", group), ==,
                          ((double[]){15000, 4999, 1})[group]);
    g_assert_cmpfloat_with_epsilon(sqrt(get_cell(get_table(report, "distances"), "c2", 0)), 5, 1);
}

static void test_a_file_holds_the_same_table(void)
{
    const char *settings = "kind=blobs rows=1500 columns=200 noise=1 seed=5";
    g_autoptr(AditDataset) dataset = generate(settings);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    for (int threads = 1; threads <= 3; threads += 2) {
        g_autoptr(AditJob) job = make_job("generate", settings);
        g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();

        adit_job_set_number(job, "threads", threads);
        g_assert_true(adit_generate_to_stream(job, stream, monitor, NULL));
        g_assert_true(g_output_stream_write_all(stream, "", 1, NULL, NULL, NULL));

        g_autoptr(AditDataset) read =
            import_text(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(stream)), NULL);
        assert_same_table(read->table, dataset->table, 0);
    }

    g_autoptr(AditDataset) other = generate("kind=blobs rows=1500 columns=200 seed=6");
    g_assert_cmpfloat(get_cell(other->table, "v1", 0), !=, get_cell(dataset->table, "v1", 0));
}

static void test_short_numbers_read_back(void)
{
    static const char *const numbers[] = {
        "0",       "0.0001",           "-0.05",       "10", "100.01", "-3.1416", "1e-05",
        "0.12345", "99999999999.9999", "100000000000"};

    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        g_assert_cmpstr(
            adit_format_number(g_ascii_strtod(numbers[i], NULL), ADIT_DIGITS_EXACT, ADIT_TEXT), ==,
            numbers[i]);
}

static void test_numbers_take_17_digits_only_if_they_must(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < 20000; i++) {
        const double value =
            g_rand_double_range(random, 1, 10) * pow(10, g_rand_int_range(random, -300, 300));
        g_autofree char *rounded = g_strdup(adit_format_rounded(value, 15, ADIT_TEXT));
        const double near = g_ascii_strtod(rounded, NULL);

        g_assert_cmpstr(adit_format_number(near, ADIT_DIGITS_EXACT, ADIT_TEXT), ==, rounded);
        g_assert_cmpfloat(
            g_ascii_strtod(adit_format_number(value, ADIT_DIGITS_EXACT, ADIT_TEXT), NULL), ==,
            value);
    }
}

static void test_durations(void)
{
    g_assert_cmpstr(adit_format_duration(119.9, ADIT_TEXT), ==, "1 min 59 s");
    g_assert_cmpstr(adit_format_duration(6e12 + 5, ADIT_TEXT), ==, "100000000000 min 05 s");
}

static void test_rows_written_in_pieces_are_the_same(void)
{
    g_autoptr(AditDataset) dataset = generate("kind=blobs rows=140001 columns=2");
    g_autoptr(AditReport) report = run_method("pca", dataset, "threads=3");
    g_autoptr(AditTable) rows = adit_report_dup_rows(report);
    g_autofree char *whole = adit_table_to_tsv(rows);
    g_autofree char *in_pieces = spell_rows(report);

    g_assert_true(g_str_equal(in_pieces, whole));
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/generate/waveform", test_waveform);
    g_test_add_func("/generate/shares-and-separation",
                    test_classes_have_their_shares_and_separation);
    g_test_add_func("/generate/file-holds-the-same-table", test_a_file_holds_the_same_table);
    g_test_add_func("/generate/short-numbers", test_short_numbers_read_back);
    g_test_add_func("/generate/long-numbers", test_numbers_take_17_digits_only_if_they_must);
    g_test_add_func("/generate/durations", test_durations);
    g_test_add_func("/generate/rows-in-pieces", test_rows_written_in_pieces_are_the_same);
    return g_test_run();
}
