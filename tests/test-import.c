/* Files as people save them give the right table, or a message that names the cause. */
#include "engine/data/order.h"
#include "engine/report/views.h"
#include "tests/support.h"

#define CLEAN "a\tb\tkind\n1.5\t-2\tx y\nNA\t3000\tz\n"

typedef struct {
    const char *name;
    const char *text;
    const char *table;   /* as it is exported; NULL if the import fails */
    const char *message; /* words of the error or a warning; NULL if there is neither */
} Case;

static const Case cases[] = {
    {"clean", CLEAN, CLEAN},
    {"crlf", "a\tb\tkind\r\n1.5\t-2\tx y\r\nNA\t3000\tz\r\n", CLEAN},
    {"cr", "a\tb\tkind\r1.5\t-2\tx y\rNA\t3000\tz\r", CLEAN},
    {"byte-order-mark", "\xef\xbb\xbf" CLEAN, CLEAN},
    {"no-final-newline", "a\tb\tkind\n1.5\t-2\tx y\nNA\t3000\tz", CLEAN},
    {"blank-lines", "\n\na\tb\tkind\n \n1.5\t-2\tx y\n\nNA\t3000\tz\n\t\t\n\n", CLEAN},
    {"empty-rows", "a\tb\tkind\n1.5\t-2\tx y\n\t\t\n\t\t\nNA\t3000\tz\n", CLEAN,
     "2 rows with nothing in them, the first above line 5"},
    {"gap-in-one-column", "a\n1\n\n2\n", "a\n1\n2\n", "1 row with nothing in it, above line 4"},
    {"trailing-tabs", "a\tb\tkind\t\n1.5\t-2\tx y\t\nNA\t3000\tz\t\t\n", CLEAN},
    {"padding", " a \tb\tkind\n 1.5\t-2\u00a0\t x y \n NA\t3000\tz\n", CLEAN},
    {"quotes", "\"a\"\t\"b\"\t\"kind\"\n\"1.5\"\t-2\t\"x y\"\n\"\"\t3000\t \"z\" \n", CLEAN},
    {"spellings", "a\tb\tkind\n+15e-1\t\u22122\tx y\nn/a\t3.0E+3\tz\n", CLEAN},
    {"decimal-commas", "a\tb\tkind\n1,5\t-2,000\tx y\n?\t3000\tz\n", CLEAN},
    {"title", "My table\n# made today\t\t\n" CLEAN, CLEAN, "header is taken to be line 3"},
    {"missing-words", "a\tb\n\t1\nNaN\t1\n.\t1\n#N/A\t1\n4\t1\n",
     "a\tb\nNA\t1\nNA\t1\nNA\t1\nNA\t1\n4\t1\n"},
    {"quoted-separators", "a\tb\n1\t\"x\ty\"\n2\t\"p\r\n\"\"q\"\"\"\n",
     "a\tb\n1\t\"x\ty\"\n2\t\"p\n\"\"q\"\"\"\n"},
    {"quotes-within-text", "a\tb\n1\t5\" disk\n2\t\"big\" one\n",
     "a\tb\n1\t\"5\"\" disk\"\n2\t\"\"\"big\"\" one\"\n"},
    {"row-names", "a\tb\n1\t5\t6\n2\t7\t8\n", "row_name\ta\tb\n1\t5\t6\n2\t7\t8\n",
     "one cell short"},
    {"repeated-names", "a\ta\t\ta\n1\t2\t3\t4\n", "a\ta_2\tcolumn_3\ta_3\n1\t2\t3\t4\n",
     "share a name"},
    {"numbers-for-names", "1\t2\n3\t4\n", "1\t2\n3\t4\n", "Line 1 holds numbers"},
    {"one-column", "a\n1\n2\n", "a\n1\n2\n"},
    {"odd-cell", "a\n1.50\n2\n1O\n", "a\n1.50\n2\n1O\n", "“1O” on line 4"},
    {"mostly-a-word", "a\nnull\nnull\n2\n", "a\nnull\nnull\n2\n", "“null” on line 2"},
    {"mostly-words", "a\nx\ny\nz\n2\n", "a\nx\ny\nz\n2\n"},
    {"sodium", "a\nK\nNa\n", "a\nK\nNA\n", "“Na” on line 3, which is read as a missing value"},
    {"overflow", "a\n1\n1e999\n", "a\n1\nInf\n", "“1e999” on line 3, which is infinite"},
    {"codes", "a\n120\n007\n", "a\n120\n007\n", "“007” on line 3"},
    {"thousands", "a\tb\n1,234\t1\n56\t2\n", "a\tb\n1,234\t1\n56\t2\n", "“1,234” on line 2"},
    {"thousands-beside-commas", "a\tb\n1.230\t0,5\n", "a\tb\n1.230\t0.5\n", "“1.230” on line 2"},
    {"mixed-marks", "a\tb\n1.5\t1\n2,5\t1\n", "a\tb\n1.5\t1\n2,5\t1\n", "“2,5” on line 3"},
    {"percentages", "a\tb\n12%\t1\n", "a\tb\n12%\t1\n", "“12%” on line 2"},
    {"decomposed-accents", "e\u0301\n\u00e9\ne\u0301\n", "\u00e9\n\u00e9\n\u00e9\n"},
    {"look-alike-case", "a\nred\nRed\n", "a\nred\nRed\n", "both “red” and “Red”"},
    {"look-alike-stop", "a\nred\nred.\n", "a\nred\nred.\n", "both “red” and “red.”"},
    {"look-alike-width", "a\nr\n\uff52\n", "a\nr\n\uff52\n", "different categories"},
    {"hexadecimal-is-text", "a\n0x10\n", "a\n0x10\n"},
    {"formulas-stay-text", "=a\tb\n@SUM(1)\t-1\n-\t2\n", "'=a\tb\n'@SUM(1)\t-1\n-\t2\n"},

    {"empty", "", NULL, "The file is empty"},
    {"only-blanks", "\n \t\n", NULL, "The file is empty"},
    {"only-a-header", "a\tb\n", NULL, "no rows"},
    {"short-row", "a\tb\tc\n1\t2\t3\n\n4\t5\n", NULL, "Line 4 has 2 cells, but line 1 has 3"},
    {"long-row", "a\tb\n1\t2\n3\t4\t5\n", NULL, "Line 3 has 3 cells, but line 1 has 2"},
    {"row-after-quoted-break", "a\tb\n1\t\"x\ny\"\n3\n", NULL, "Line 4 has 1 cell,"},
    {"binary", "PK\x03\x04\x14\x01", NULL, "Line 1 holds binary data"},
    {"latin-1", "a\tb\n1\tcaf\xe9\n", NULL, "Line 2 is not UTF-8"},
    {"utf-16",
     "\xff\xfe"
     "a",
     NULL, "UTF-16"},
    {"unclosed-quote", "a\tb\n1\t\"x\n2\ty\n", NULL, "Line 2 opens a quote"},
    {"ditto-marks", "a\tb\n1\tx\n2\t\"\n3\t\"\n", NULL, "Line 3 opens a quote"},
    {"commas", "a,b\n1,2\n", NULL, "separated by commas"},
    {"semicolons", "a;b\n1,5;2\n", NULL, "separated by semicolons"},
};

static void test_case(const void *data)
{
    const Case *one = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(AditDataset) dataset = import_text(one->text, &error);

    if (!one->table) {
        g_assert_null(dataset);
        g_assert_error(error, ADIT_ERROR, ADIT_ERROR_DATA);
        assert_contains(error->message, "table.tsv: ");
        assert_contains(error->message, one->message);
        return;
    }
    g_assert_no_error(error);

    g_autofree char *table = adit_table_to_tsv(dataset->table);
    g_assert_cmpstr(table, ==, one->table);
    g_assert_cmpuint(dataset->warnings->len, ==, one->message ? 1 : 0);
    if (one->message)
        assert_contains(dataset->warnings->pdata[0], one->message);
}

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

    for (int i = 0; i < 50000; i++) {
        char text[64];
        double value = 0;
        g_snprintf(text, sizeof text, i % 2 ? "%.*f" : "%.*g", 1 + i % 19,
                   draw_normal(random) * pow(10, i % 23 - 11));
        adit_cell_read(text, &value);
        g_assert_cmpfloat(value, ==, g_ascii_strtod(text, NULL));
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
    assert_contains(error->message, "Line 2 holds binary data");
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

static void test_options(void)
{
    g_autofree char *path = write_file("table.tsv", "1,234;2\n5;6\n", -1);
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditDataset) dataset =
        adit_import(file, &(AditImportOptions){';', FALSE, ADIT_DECIMAL_COMMA}, monitor, NULL);
    g_autoptr(GError) error = NULL;

    g_assert_cmpuint(adit_table_get_rows(dataset->table), ==, 2);
    g_assert_cmpfloat(get_cell(dataset->table, "column_1", 0), ==, 1.234);

    adit_monitor_cancel(monitor);
    g_assert_null(adit_import(file, &ADIT_IMPORT_DEFAULTS, monitor, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/import/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], test_case);
    }
    g_test_add_func("/import/types", test_types);
    g_test_add_func("/import/correct-rounding", test_numbers_are_correctly_rounded);
    g_test_add_func("/import/records-span-buffers", test_records_span_buffers);
    g_test_add_func("/import/nul-is-binary", test_nul_is_binary);
    g_test_add_func("/import/gzip", test_gzip);
    g_test_add_func("/import/sorted-categories", test_categories_are_sorted);
    g_test_add_func("/import/options", test_options);
    return g_test_run();
}
