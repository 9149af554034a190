/* Times the fit of linear discriminant analysis by each strategy, on a file that is imported once.
 *
 * Usage: bench-fits TABLE NUMBERS THREADS ROUNDS. It prints a line of JSON for each fit, and saves
 * the table's columns for the peer in NUMBERS, as doubles, with the classes' keys last. */
#include "tests/support.h"

#include <stdio.h>

static void save_numbers(const AditTable *table, const char *path)
{
    FILE *file = fopen(path, "wb");

    g_assert_nonnull(file);
    for (size_t j = 0; j < adit_table_get_column_count(table); j++) {
        const AditColumn *column = adit_table_get_column(table, j);
        for (size_t row = 0; row < adit_table_get_rows(table); row++) {
            const double value = adit_column_get_levels(column)
                                     ? adit_column_get_key(column, row)
                                     : adit_column_get_number(column, row);
            fwrite_unlocked(&value, sizeof value, 1, file);
        }
    }
    g_assert_cmpint(fclose(file), ==, 0);
}

static void time_fit(const AditDataset *dataset, const char *strategy, const char *threads)
{
    g_autofree char *settings =
        g_strdup_printf("target=class strategy=%s threads=%s", strategy, threads);
    g_autoptr(AditJob) job = make_job("lda", settings);
    g_autoptr(AditReport) report = try_job(dataset, job, 1, NULL);

    printf("{\"strategy\": \"%s\", \"threads\": %s, \"fit\": %.6f, \"evaluate\": %.6f, "
           "\"bytes\": %zu, \"error_rate\": %.9f}\n",
           strategy, threads, report->fit_seconds, report->seconds[ADIT_PHASE_EVALUATION],
           report->working_bytes, get_summary(report, "error_rate"));
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 5);

    g_autoptr(AditDataset) dataset = import_path(argv[1], NULL);
    g_assert_nonnull(dataset);
    /* The settings take turns, so that a busy spell of the machine slows them alike. */
    for (guint64 round = g_ascii_strtoull(argv[4], NULL, 10); round > 0; round--) {
        time_fit(dataset, "balanced", argv[3]);
        time_fit(dataset, "balanced", "1");
        time_fit(dataset, "parsimonious", argv[3]);
        time_fit(dataset, "single", "1");
    }
    save_numbers(dataset->table, argv[2]);
    return 0;
}
