/* Times one import with no option set. Usage: bench-import TABLE THREADS. It prints a line of JSON.
 */
#include "tests/support.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 3);

    g_autoptr(GFile) file = g_file_new_for_path(argv[1]);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    const AditImport import = {file, .threads = g_ascii_strtoull(argv[2], NULL, 10)};
    const double start = adit_now();
    g_autoptr(AditDataset) dataset = adit_import(&import, monitor, NULL);
    const double seconds = adit_now() - start;
    const double peak = read_status("VmHWM:");
    double sum = 0;

    g_assert_nonnull(dataset);
    for (size_t j = 0; j < adit_table_get_column_count(dataset->table); j++) {
        const AditColumn *column = adit_table_get_column(dataset->table, j);
        for (size_t row = 0; !adit_column_get_levels(column) && row < adit_column_get_rows(column);
             row++)
            sum += adit_column_get_number(column, row);
    }
    printf("{\"seconds\": %.6f, \"peak\": %.0f, \"table\": %.0f, \"sum\": %.17g}\n", seconds,
           peak * 1e6, adit_table_count_bytes(dataset->table), sum);
    return 0;
}
