/* Random tables, written in random dialects, read back as they were: with the options given and
 * with none, on any number of threads, wherever the file is cut into stretches. */
#include "engine/report/views.h"
#include "tests/support.h"

enum { ROUNDS = 600, MOST_ROWS = 120, MOST_COLUMNS = 7 };

#define PICK(random, ...)                                                                          \
    ((const char *[]){__VA_ARGS__})[g_rand_int_range(                                              \
        random, 0, (int)G_N_ELEMENTS(((const char *[]){__VA_ARGS__})))]

typedef struct {
    GRand *random;
    const char *separator; /* as the option */
    const char *quote;
    const char *newline;
    const char *encoding;
    gboolean has_commas;
    gboolean quotes_all_text;
    gboolean is_padded;
    gboolean has_trailing_separator;
    gboolean has_blank_lines;
    gboolean has_title;
    gboolean has_short_header;
} Dialect;

static gboolean one_in(GRand *random, int count)
{
    return g_rand_int_range(random, 0, count) == 0;
}

static gboolean is_spaced(const Dialect *dialect)
{
    return adit_separator_parse(dialect->separator) == ' ';
}

static Dialect draw_dialect(GRand *random)
{
    Dialect dialect = {random, PICK(random, "tab", "comma", "semicolon", "bar", "spaces")};

    dialect.quote = PICK(random, "\"", "\"", "'");
    dialect.newline = PICK(random, "\n", "\r\n", "\r");
    dialect.encoding = PICK(random, "UTF-8", "UTF-8", "WINDOWS-1252", "UTF-16");
    dialect.has_commas = g_rand_boolean(random);
    dialect.quotes_all_text = g_rand_boolean(random) || *dialect.quote == '\'';
    dialect.is_padded = one_in(random, 3);
    dialect.has_trailing_separator = one_in(random, 4);
    dialect.has_blank_lines = one_in(random, 3);
    dialect.has_title = one_in(random, 3);
    dialect.has_short_header = !dialect.has_trailing_separator && one_in(random, 4);
    return dialect;
}

static double draw_number(GRand *random, int kind)
{
    switch (kind) {
    case 0:
        return g_rand_int_range(random, -99999, 99999);
    case 1:
        return g_rand_int_range(random, -99999, 99999) / 100.0;
    default:
        return draw_normal(random) * pow(10, g_rand_int_range(random, -30, 30));
    }
}

static char *draw_text(GRand *random)
{
    return g_strconcat(
        PICK(random, "oak", "élan", "pine", "x7"),
        PICK(random, "", "", "", " ", ",", ";", "\t", "|", "\n", "\"", "'", "\n\n", "\"\n#"),
        PICK(random, "wood", "ß", "z"), NULL);
}

/* The first column has a different text in each row. No other has a gap in the first row. */
static AditTable *draw_table(GRand *random)
{
    const size_t rows = (size_t)g_rand_int_range(random, 8, MOST_ROWS);
    GPtrArray *columns = adit_columns_new();

    for (int j = 0, count = g_rand_int_range(random, 3, MOST_COLUMNS + 1); j < count; j++) {
        g_autofree char *name = j == 0
                                    ? g_strdup("row_name")
                                    : g_strdup_printf("%s%d", PICK(random, "v", "dose ", "é,;"), j);
        const int kind = j == 0 ? 3 : g_rand_int_range(random, 0, j == 1 ? 3 : 4);
        g_autofree double *numbers = g_new(double, rows);
        g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

        for (size_t row = 0; row < rows; row++) {
            const gboolean is_gap = row > 0 && one_in(random, 12);
            numbers[row] = is_gap ? NAN : draw_number(random, kind);
            g_ptr_array_add(texts, j == 0   ? g_strdup_printf("r%zu", row)
                                   : is_gap ? NULL
                                            : draw_text(random));
        }
        g_ptr_array_add(columns,
                        kind == 3 ? adit_column_new_text(name, (const char **)texts->pdata, rows)
                                  : adit_column_new_numeric(name, g_steal_pointer(&numbers), rows));
    }
    return adit_table_new(columns);
}

static void write_cell(GString *file, const Dialect *dialect, const char *text, gboolean is_text)
{
    const char special[] = {adit_separator_parse(dialect->separator), *dialect->quote, '\n',
                            is_spaced(dialect) ? '\t' : '\0', '\0'};
    const gboolean is_quoted = (is_text && dialect->quotes_all_text) || strpbrk(text, special);
    g_autofree char *doubled = g_strconcat(dialect->quote, dialect->quote, NULL);
    g_autoptr(GString) cell = g_string_new(text);

    g_string_replace(cell, dialect->quote, doubled, 0);
    g_string_replace(cell, "\n", dialect->newline, 0);
    g_string_append_printf(
        file, "%*s%s%s%s%*s", dialect->is_padded ? g_rand_int_range(dialect->random, 0, 3) : 0, "",
        is_quoted ? dialect->quote : "", cell->str, is_quoted ? dialect->quote : "",
        dialect->is_padded ? g_rand_int_range(dialect->random, 0, 3) : 0, "");
}

static void write_value(GString *file, const Dialect *dialect, const AditColumn *column, size_t row)
{
    g_autofree char *text = g_strdup(adit_column_format(column, row, ADIT_DIGITS_EXACT, ADIT_TEXT));

    if (adit_column_is_missing(column, row))
        write_cell(file, dialect,
                   PICK(dialect->random, "NA", "na", "N/A", "n/a", "NaN", "nan", "?", ".",
                        is_spaced(dialect) ? "NAN" : ""),
                   FALSE);
    else if (adit_column_get_levels(column))
        write_cell(file, dialect, text, TRUE);
    else
        write_cell(file, dialect, g_strdelimit(text, ".", dialect->has_commas ? ',' : '.'), FALSE);
}

/* Line 0 is the header. */
static void write_line(GString *file, const Dialect *dialect, const AditTable *table, size_t line)
{
    const size_t count = adit_table_get_column_count(table);
    const char separator = adit_separator_parse(dialect->separator);

    for (size_t j = line == 0 && dialect->has_short_header; j < count; j++) {
        if (line == 0)
            write_cell(file, dialect, adit_column_get_name(adit_table_get_column(table, j)), TRUE);
        else
            write_value(file, dialect, adit_table_get_column(table, j), line - 1);
        if (j + 1 < count || dialect->has_trailing_separator)
            g_string_append_c(file, separator);
    }
    g_string_append(file, dialect->newline);
    if (!dialect->has_blank_lines || !one_in(dialect->random, 10))
        return;
    for (size_t j = g_rand_boolean(dialect->random) ? count : 1; j < count; j++)
        g_string_append_c(file, separator);
    g_string_append(file, dialect->newline);
}

static char *write_table(const Dialect *dialect, const AditTable *table)
{
    g_autoptr(GString) file = g_string_new(
        g_str_equal(dialect->encoding, "UTF-8") && one_in(dialect->random, 3) ? "\ufeff" : "");
    gsize length = 0;

    if (dialect->has_title)
        g_string_append_printf(file, "%s%s%s",
                               PICK(dialect->random, "Trees", "# made in May, 2020"),
                               dialect->newline, PICK(dialect->random, "", dialect->newline));
    for (size_t line = 0; line <= adit_table_get_rows(table); line++)
        write_line(file, dialect, table, line);
    if (one_in(dialect->random, 3))
        g_string_truncate(file, file->len - strlen(dialect->newline));

    g_autofree char *bytes =
        g_convert(file->str, -1, dialect->encoding, "UTF-8", NULL, &length, NULL);
    return write_file("table.txt", bytes, (gssize)length);
}

static void assert_reads_as(const char *path, const char *settings, GRand *random,
                            const char *expected)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditJob) options = adit_job_new(&adit_import_method);
    g_autoptr(GPtrArray) notices = NULL;

    apply_settings(options, settings);
    for (size_t threads = 1; threads <= 3; threads += 2) {
        const size_t stretch = threads == 1 ? 0 : (size_t)g_rand_int_range(random, 1, 400);
        g_autoptr(GError) error = NULL;
        g_autoptr(AditDataset) dataset = adit_import(
            &(AditImport){file, NULL, options, .threads = threads, .stretch_bytes = stretch},
            monitor, &error);

        g_assert_no_error(error);
        g_autofree char *text = adit_table_to_tsv(dataset->table);
        g_assert_cmpstr(text, ==, expected);
        notices = notices ? notices : g_ptr_array_ref(dataset->warnings);
        g_assert_cmpuint(dataset->warnings->len, ==, notices->len);
        for (guint i = 0; i < notices->len; i++)
            g_assert_cmpstr(dataset->warnings->pdata[i], ==, notices->pdata[i]);
    }
}

/* The export has every digit, so equal exports are equal tables. ADIT_TEST_SEED moves the seeds. */
static void test_round_trips(void)
{
    const guint32 first = (guint32)g_ascii_strtoull(g_getenv("ADIT_TEST_SEED") ?: "0", NULL, 10);

    for (guint32 seed = first; seed < first + ROUNDS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        const Dialect dialect = draw_dialect(random);
        g_autoptr(AditTable) table = draw_table(random);
        g_autofree char *expected = adit_table_to_tsv(table);
        g_autofree char *exported = write_file("exported.tsv", expected, -1);
        g_autofree char *path = write_table(&dialect, table);
        g_autofree char *least = g_strconcat("encoding=", dialect.encoding, NULL);
        g_autofree char *all = g_strdup_printf(
            "%s separator=%s decimal=%s quotes=%s header=yes", least, dialect.separator,
            dialect.has_commas ? "comma" : "point", *dialect.quote == '"' ? "double" : "single");

        g_test_message("seed %u: %s", seed, all);
        assert_reads_as(path, all, random, expected);
        assert_reads_as(path, least, random, expected);
        assert_reads_as(exported, "", random, expected);
    }
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    g_test_add_func("/dialects/round-trips", test_round_trips);
    return g_test_run();
}
