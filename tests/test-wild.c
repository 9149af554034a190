/* Files that other people's programs saved, from the folder that ADIT_TEST_DATA names. */
#include "engine/report/views.h"
#include "tests/support.h"

typedef struct {
    const char *name;
    size_t rows;
    size_t columns;
    size_t numeric; /* columns */
    size_t missing;
    const char *column; /* and its cell in the last row */
    const char *cell;
    const char *options;
} File;

static const File files[] = {
    {"csvw/Invoice.csv", 412, 9, 3, 230, "BillingAddress", "12,Community Centre"},
    {"csvw/EG.csv", 29, 9, 8, 0, "عدد الناخبين", "51918866"},
    {"csvw/mth-10-january-2014.csv", 89, 9, 2, 89, "Transaction Number", "0001341942",
     "encoding=WINDOWS-1252"},
    {"csvw/cambornedata.csv", 439, 13, 10, 2544, "sun", "147.2"},
    {"arff/credit.g.arff", 1000, 21, 7, 0, "credit_history", "critical/other existing credit"},
    {"arff/breast.cancer.arff", 286, 10, 0, 9, "deg-malig", "3"},
    {"arff/labor.arff", 57, 17, 8, 326, "working-hours", "35"},
    {"orange/iris.tab", 150, 5, 4, 0, "petal width", "1.8"},
    {"orange/heart_disease.tab", 303, 14, 6, 6, "chest pain", "non-anginal"},
    {"orange/brown-selected.tab", 186, 81, 79, 214, "alpha 7", "-0.025"},
    {"r/ozone.txt", 112, 14, 11, 0, "Wx12", "-1.0419"},
    {"r/mtcars_write_table.txt", 32, 12, 11, 0, "row_name", "Volvo 142E"},
    {"r/airquality_write_csv2.csv", 153, 7, 6, 44, "Wind", "11.5"},
    {"genes/Leukemia_hgu95av2.trim.gct.gz", 9020, 50, 48, 0, "ALL_2", "1163"},
    {"genes/affy_human.gct", 72, 9, 7, 0, "AML_1", "-67"},
    {"esom/Hepta.lrn", 212, 4, 3, 0, "C3", "-2.608597"},
    {"decimal-comma/compote.txt", 186, 29, 26, 0, "S sucre", "3", "encoding=ISO-8859-1"},
    {"decimal-comma/hedo_cocktail.txt", 16, 103, 103, 1, "Axe2", "-3.32"},
    {"decimal-comma/Temp_Tunisie.csv", 16, 16, 14, 0, "Janv", "12.6", "encoding=ISO-8859-1"},
};

static const char *const spectrum[] = {
    "comma_in_quotes",
    "empty",
    "empty_crlf",
    "escaped_quotes",
    "json",
    "newlines",
    "newlines_crlf",
    "quotes_and_newlines",
    "simple",
    "simple_crlf",
    "utf8",
};

static char *find_wild(const char *name, const char *ending)
{
    g_autofree char *path = g_strconcat("wild/", name, ending, NULL);

    return outside_path(path);
}

static void test_file(const void *data)
{
    const File *file = data;
    g_autofree char *path = find_wild(file->name, "");
    g_autoptr(GError) error = NULL;
    size_t numeric = 0;
    size_t missing = 0;

    if (!path)
        return;

    g_autoptr(AditDataset) dataset = import_with(path, file->options ?: "", &error);
    g_assert_no_error(error);
    g_assert_cmpuint(adit_table_get_rows(dataset->table), ==, file->rows);
    g_assert_cmpuint(adit_table_get_column_count(dataset->table), ==, file->columns);
    for (size_t i = 0; i < file->columns; i++) {
        numeric += !adit_column_get_levels(adit_table_get_column(dataset->table, i));
        missing += adit_column_get_missing(adit_table_get_column(dataset->table, i));
    }
    g_assert_cmpuint(numeric, ==, file->numeric);
    g_assert_cmpuint(missing, ==, file->missing);
    g_assert_cmpstr(adit_column_format(adit_table_find(dataset->table, file->column, NULL),
                                       file->rows - 1, ADIT_DIGITS_EXACT, ADIT_TEXT),
                    ==, file->cell);

    g_autofree char *exported = adit_table_to_tsv(dataset->table);
    g_autoptr(AditDataset) again = import_text(exported, NULL);
    g_autofree char *exported_again = adit_table_to_tsv(again->table);
    g_assert_cmpstr(exported_again, ==, exported);
}

/* Each file's rows are beside it as JSON. A line break in a cell is read as a line feed. */
static void test_spectrum(const void *data)
{
    g_autofree char *name = g_strconcat("csv-spectrum/", data, NULL);
    g_autofree char *path = find_wild(name, ".csv");

    if (!path)
        return;

    g_autofree char *json_path = find_wild(name, ".json");
    g_autofree char *text = read_file(json_path);
    g_autoptr(JsonNode) json = json_from_string(text, NULL);
    g_autoptr(AditDataset) dataset = import_path(path, NULL);
    JsonArray *rows = json_node_get_array(json);

    g_assert_cmpuint(adit_table_get_rows(dataset->table), ==, json_array_get_length(rows));
    for (guint row = 0; row < json_array_get_length(rows); row++) {
        JsonObject *cells = json_array_get_object_element(rows, row);

        g_assert_cmpuint(adit_table_get_column_count(dataset->table), ==,
                         json_object_get_size(cells));
        for (size_t i = 0; i < json_object_get_size(cells); i++) {
            const AditColumn *column = adit_table_get_column(dataset->table, i);
            g_autoptr(GString) cell =
                g_string_new(json_object_get_string_member(cells, adit_column_get_name(column)));

            g_string_replace(cell, "\r\n", "\n", 0);
            g_assert_cmpstr(adit_column_format(column, row, ADIT_DIGITS_EXACT, ADIT_TEXT), ==,
                            cell->len ? cell->str : "NA");
        }
    }
}

static void test_workbook(void)
{
    g_autofree char *path = find_wild("xlsx/alcools", ".xlsx");
    g_autoptr(GError) error = NULL;

    if (!path)
        return;
    g_assert_null(import_path(path, &error));
    assert_contains(error->message, "workbook");
    assert_contains(error->message, "Save As");
}

int main(int argc, char **argv)
{
    start_tests(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_strconcat("/wild/", files[i].name, NULL);
        g_test_add_data_func(path, &files[i], test_file);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(spectrum); i++) {
        g_autofree char *path = g_strconcat("/wild/csv-spectrum/", spectrum[i], NULL);
        g_test_add_data_func(path, spectrum[i], test_spectrum);
    }
    g_test_add_func("/wild/workbook", test_workbook);
    return g_test_run();
}
