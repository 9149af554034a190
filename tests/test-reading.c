/* The reader's machinery: rounding, buffers, gzip, encodings, limits and the preview. */
#include "engine/data/cell.h"
#include "engine/data/order.h"
#include "engine/import/split.h"
#include "engine/report/views.h"
#include "tests/support.h"

static void test_types(void)
{
    g_autoptr(AditDataset) dataset = import_text("a\tb\tc\n1\tNA\t1\nNA\tx\t2\n3\tx\tz\n", NULL);
    const AditColumn *text = adit_table_get_column(dataset->table, 1);

    g_assert_cmpint(adit_column_get_type(adit_table_get_column(dataset->table, 0)), ==,
                    ADIT_COLUMN_NUMERIC);
    g_assert_cmpint(adit_column_get_type(text), ==, ADIT_COLUMN_CATEGORICAL);
    g_assert_cmpuint(adit_column_get_missing(text), ==, 1);
    g_assert_cmpuint(adit_column_get_level_count(text), ==, 1);
    g_assert_cmpuint(adit_column_get_level_count(adit_table_get_column(dataset->table, 2)), ==, 3);
}

static void test_numbers_are_correctly_rounded(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) file = g_string_new("a\n");

    for (int i = 0; i < 50000; i++) {
        char text[64];
        double value = 0;
        g_snprintf(text, sizeof text,
                   i % 3 == 0   ? "%.*f"
                   : i % 3 == 1 ? "%.*g"
                                : "%.*e",
                   1 + i % 19, draw_normal(random) * pow(10, i % 23 - 11));
        adit_cell_read_string(text, &value);
        g_assert_cmpfloat(value, ==, g_ascii_strtod(text, NULL));
        g_string_append_printf(file, "%s\n", text);
    }

    /* Half way between two doubles, and a hair to either side. */
    for (const char *const *text =
             (const char *[]){"4503599627370496.5", "4503599627370497.5", "4503599627370496.501",
                              "4503599627370497.499", "9007199254740993e0", "0.00000000000000000",
                              NULL};
         *text; text++) {
        double value = 0;
        adit_cell_read_string(*text, &value);
        g_assert_cmpfloat(value, ==, g_ascii_strtod(*text, NULL));
    }

    /* A file takes a shorter way to most numbers. */
    g_autoptr(AditDataset) dataset = import_text(file->str, NULL);
    char *line = file->str + 1;
    for (size_t row = 0; row < 50000; row++)
        g_assert_cmpfloat(get_cell(dataset->table, "a", row), ==, g_ascii_strtod(line, &line));
}

/* Up to `most` random digits. A `mark` other than 0 goes anywhere among them. */
static void append_numeral(GString *text, GRand *random, int most, char mark, gboolean has_exponent)
{
    const int count = g_rand_int_range(random, MAX(most - 4, 1), most + 1);
    const int place = mark ? g_rand_int_range(random, 0, count + 1) : -1;

    g_string_append(text, g_rand_boolean(random) ? "-" : "");
    for (int i = 0; i <= count; i++) {
        if (i == place)
            g_string_append_c(text, mark);
        if (i < count)
            g_string_append_c(text,
                              (char)g_rand_int_range(random, i == 0 && !mark ? '1' : '0', '9' + 1));
    }
    if (has_exponent)
        g_string_append_printf(text, "e%+03d", g_rand_int_range(random, -12, 12));
}

/* Columns whose cells are alike take the short cuts. The last holds ties between two doubles. */
static void test_columns_are_correctly_rounded(void)
{
    enum { ROWS = 1500, LONGEST = 25, COLUMNS = 3 * LONGEST + 1 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) file = g_string_new(NULL);

    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const int column = i % COLUMNS;
        if (column == COLUMNS - 1)
            g_string_append_printf(
                file, "4503599%09d.%s", g_rand_int_range(random, 700000000, 1000000000),
                ((const char *[]){"5", "500000", "500001", "499999"})[i / COLUMNS % 4]);
        else
            append_numeral(file, random, 1 + column / 3, column % 3 ? '.' : '\0', column % 3 == 2);
        g_string_append_c(file, column == COLUMNS - 1 ? '\n' : '\t');
    }

    g_autofree char *path = write_file("numbers.tsv", file->str, -1);
    g_autoptr(AditDataset) dataset = import_with(path, "header=no decimal=point", NULL);
    char *at = file->str;
    for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++) {
        const double read =
            adit_column_get_number(adit_table_get_column(dataset->table, i % COLUMNS), i / COLUMNS);
        const double expected = g_ascii_strtod(at, &at);
        g_assert_cmpfloat(read, ==, expected);
        g_assert_true(!signbit(read) == !signbit(expected));
    }
}

/* The table and its warnings, or the error. */
static char *describe_import(const char *path, size_t stretch_bytes)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(AditDataset) dataset = adit_import(
        &(AditImport){file, .threads = 1, .stretch_bytes = stretch_bytes}, monitor, &error);

    if (!dataset)
        return g_strdup(error->message);

    g_autofree char *table = adit_table_to_tsv(dataset->table);
    GString *text = g_string_new(table);
    for (guint i = 0; i < dataset->warnings->len; i++)
        g_string_append(text, dataset->warnings->pdata[i]);
    return g_string_free(text, FALSE);
}

/* Plain numbers, with a few slips in the lower rows. */
static char *draw_flawed_file(GRand *random)
{
    static const char *const slips[] = {"\t",
                                        "\n",
                                        "\r",
                                        "\r\n",
                                        "\n\n",
                                        "\n\t\t\n",
                                        "\n \n",
                                        "\n#",
                                        "\n# x\n",
                                        "\"",
                                        "\"\"",
                                        " ",
                                        "\t\"x\"\n",
                                        "\t\"\n\"\t",
                                        "\n\"\"\n",
                                        "\n\u00a0\n",
                                        "\x01",
                                        "\xe9",
                                        "é",
                                        "0",
                                        "00",
                                        ".",
                                        ",",
                                        "-",
                                        "+",
                                        "e",
                                        "e+05",
                                        "x",
                                        "/",
                                        ":",
                                        "123456789012345678"};
    const int columns = g_rand_int_range(random, 1, 4);
    const int most = g_rand_int_range(random, 1, 22);
    const char mark = ((char[]){'.', ',', '\0'})[g_rand_int_range(random, 0, 3)];
    const gboolean has_exponent = g_rand_int_range(random, 0, 4) == 0;
    const char *line_end = g_rand_boolean(random) ? "\n" : "\r\n";
    GString *text = g_string_new(NULL);

    g_string_append_len(text, "a\tb\tc", 2 * columns - 1);
    for (int i = 0; i < 150 * columns; i++) {
        g_string_append(text, i % columns ? "\t" : line_end);
        append_numeral(text, random, most, mark, has_exponent);
    }
    g_string_append(text, line_end);
    for (int left = g_rand_int_range(random, 1, 3); left > 0; left--) {
        const int at = g_rand_int_range(random, (int)text->len / 2, (int)text->len);
        g_string_erase(text, at, g_rand_boolean(random));
        g_string_insert(text, at, slips[g_rand_int_range(random, 0, G_N_ELEMENTS(slips))]);
    }
    return g_string_free(text, FALSE);
}

static void test_short_cuts_change_nothing(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int round = 0; round < (g_test_slow() ? 40000 : 600); round++) {
        g_autofree char *text = draw_flawed_file(random);
        g_autofree char *path = write_file("flawed.tsv", text, -1);
        g_autofree char *quick = describe_import(path, round % 2 ? 700 : 0);

        g_setenv("ADIT_KERNELS", "baseline", TRUE);
        g_autofree char *portable = describe_import(path, 100);
        g_unsetenv("ADIT_KERNELS");
        g_assert_cmpstr(quick, ==, portable);
    }
}

/* Shifting the rows byte by byte puts every part of one on the edge of the reader's buffer. */
static void test_records_span_buffers(void)
{
    static const char row[] = "12.5\t\"é\r\n\"\"x\" \t7\r\n";
    enum { ROWS = 15000 };

    for (size_t shift = 0; shift < sizeof row; shift++) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "a%*s\tb\tc\r\n", (int)shift, "");
        for (int i = 0; i < ROWS; i++)
            g_string_append(text, row);

        g_autoptr(AditDataset) dataset = import_text(text->str, NULL);
        const AditColumn *words = adit_table_get_column(dataset->table, 1);
        g_assert_cmpuint(adit_table_get_rows(dataset->table), ==, ROWS);
        g_assert_cmpuint(adit_column_get_level_count(words), ==, 1);
        g_assert_cmpstr(adit_column_get_level(words, 0), ==, "é\n\"x");
        for (size_t i = 0; i < ROWS; i++)
            g_assert_cmpfloat(get_cell(dataset->table, "a", i) + get_cell(dataset->table, "c", i),
                              ==, 19.5);

        g_autoptr(GError) error = NULL;
        g_assert_null(import_text(g_string_append(text, "1\r\n")->str, &error));
        assert_contains(error->message, "Line 30002 ");
    }
}

static void test_nul_is_binary(void)
{
    static const char bytes[] = "a\tb\n1\t2\0\n";
    g_autofree char *path = write_file("nul.tsv", bytes, sizeof bytes - 1);
    g_autoptr(GError) error = NULL;

    g_assert_null(import_path(path, &error));
    assert_contains(error->message, "Line 2, column 2: “2\\x00” holds binary data");
}

static void append_gzip_member(GByteArray *file, const char *text, size_t length)
{
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
    guint8 packed[256];
    gsize read = 0;
    gsize written = 0;

    g_converter_convert(G_CONVERTER(gzip), text, length, packed, sizeof packed,
                        G_CONVERTER_INPUT_AT_END, &read, &written, NULL);
    g_byte_array_append(file, packed, (guint)written);
}

/* As bgzip writes it: many members that end anywhere, and an empty last one. */
static void test_gzip(void)
{
    g_autoptr(GString) text = g_string_new("a\tb\n");
    g_autoptr(GByteArray) file = g_byte_array_new();

    for (int i = 0; i < 2000; i++)
        g_string_append_printf(text, "%d\tx\n", i);
    for (size_t at = 0; at < text->len; at += 37)
        append_gzip_member(file, text->str + at, MIN(37, text->len - at));
    append_gzip_member(file, "", 0);

    g_autofree char *whole = write_file("whole.tsv.gz", (const char *)file->data, file->len);
    g_autoptr(AditDataset) dataset = import_path(whole, NULL);
    g_autofree char *table = adit_table_to_tsv(dataset->table);
    g_assert_cmpstr(table, ==, text->str);

    for (guint lost = 1; lost < 20; lost += 6) {
        g_autofree char *cut = write_file("cut.tsv.gz", (const char *)file->data, file->len - lost);
        g_autoptr(GError) error = NULL;
        g_assert_null(import_path(cut, &error));
        assert_contains(error->message, "cut short");
    }
}

static void test_categories_are_sorted(void)
{
    g_autoptr(AditDataset) dataset = import_text("a\nc10\nNA\nc2\nb\n", NULL);
    g_autoptr(AditColumn) sorted =
        adit_column_to_ordered(adit_table_get_column(dataset->table, 0), 3);

    for (size_t row = 0; row < 4; row++)
        g_assert_cmpint(adit_column_get_key(sorted, row), ==, ((int[]){2, ADIT_NO_KEY, 1, 0})[row]);
    g_assert_cmpstr(adit_column_get_level(sorted, 2), ==, "c10");
}

static void test_cancel(void)
{
    g_autofree char *path = write_file("table.tsv", "1,234;2\n5;6\n", -1);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) error = NULL;

    adit_monitor_cancel(monitor);
    g_assert_null(adit_import(&(AditImport){file}, monitor, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_encodings(void)
{
    static const char text[] = "größe\tœuf\r\n1\t€ é\r\n";

    for (const char *const *name = (const char *[]){"WINDOWS-1252", "UTF-16", "MACINTOSH", NULL};
         *name; name++) {
        gsize length = 0;
        g_autofree char *bytes = g_convert(text, -1, *name, "UTF-8", NULL, &length, NULL);
        g_autofree char *path = write_file("table.txt", bytes, (gssize)length);
        g_autofree char *settings = g_strconcat("encoding=", *name, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(AditDataset) dataset = import_with(path, settings, NULL);

        g_assert_cmpstr(get_text(dataset->table, "œuf", 0), ==, "€ é");
        g_assert_null(import_path(path, &error));
        assert_contains(error->message, "Line 1");
        assert_contains(error->message, "--encoding");
    }
}

static void assert_too_much(const char *start, char filler, size_t count, const char *words)
{
    g_autofree char *middle = g_strnfill(count, filler);
    g_autofree char *text = g_strconcat(start, middle, "z\n1\n", NULL);
    g_autoptr(GError) error = NULL;

    g_assert_null(import_text(text, &error));
    assert_contains(error->message, words);
}

static void test_limits(void)
{
    assert_too_much("a", '\t', ADIT_MOST_COLUMNS, "1,000,000 cells");
    assert_too_much("a\tb\n1\t", 'x', ADIT_LONGEST_CELL + 9, "Line 2, column 2: the cell “xxx");
    assert_too_much("a\tb\n1\t\"", 'x', ADIT_LONGEST_CELL + 9, "limit of 10 MB");
}

static void test_preview_is_the_top_of_the_load(void)
{
    g_autoptr(GString) text = g_string_new("A title\n\nx;note\n");

    for (int i = 0; i < 100000; i++)
        g_string_append_printf(text, "%d,5;\"a\nb%d\"\n", i, i % 7);

    g_autofree char *path = write_file("long.csv", text->str, -1);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditDataset) whole = import_path(path, NULL);
    g_autoptr(AditDataset) top =
        adit_import(&(AditImport){file, .preview_bytes = 1000}, monitor, NULL);
    g_autofree char *whole_text = adit_table_to_tsv(whole->table);
    g_autofree char *top_text = adit_table_to_tsv(top->table);

    g_assert_true(g_str_has_prefix(whole_text, top_text));
    g_assert_true(adit_job_equals(top->origin->found, whole->origin->found));
    g_assert_cmpfloat(top->origin->share, <, 0.5);
    g_assert_cmpfloat_with_epsilon((double)adit_table_get_rows(top->table) / top->origin->share,
                                   100000, 10000);
}

static void test_choices_outlast_a_changed_file(void)
{
    g_autofree char *path = write_file("table.tsv", "new\tb\n1\t2\n", -1);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditJob) options = adit_job_new(&adit_import_method);

    apply_settings(options, "categorical=gone,b rename=b=dose");
    g_autoptr(AditDataset) dataset =
        adit_import(&(AditImport){file, NULL, options, ADIT_IMPORT_REUSED}, monitor, NULL);
    g_assert_cmpstr(get_text(dataset->table, "dose", 0), ==, "2");
    g_assert_true(has_warning(dataset->warnings, "choices for “gone” have no effect"));
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/reading/types", test_types);
    g_test_add_func("/reading/correct-rounding", test_numbers_are_correctly_rounded);
    g_test_add_func("/reading/correct-rounding-in-columns", test_columns_are_correctly_rounded);
    g_test_add_func("/reading/short-cuts", test_short_cuts_change_nothing);
    g_test_add_func("/reading/records-span-buffers", test_records_span_buffers);
    g_test_add_func("/reading/nul-is-binary", test_nul_is_binary);
    g_test_add_func("/reading/gzip", test_gzip);
    g_test_add_func("/reading/sorted-categories", test_categories_are_sorted);
    g_test_add_func("/reading/cancel", test_cancel);
    g_test_add_func("/reading/encodings", test_encodings);
    g_test_add_func("/reading/limits", test_limits);
    g_test_add_func("/reading/preview", test_preview_is_the_top_of_the_load);
    g_test_add_func("/reading/changed-file", test_choices_outlast_a_changed_file);
    return g_test_run();
}
