/* What the tests share. */
#include "tests/support.h"

#include "app/command.h"
#include "engine/generate/generate.h"
#include "engine/report/views.h"

#include <locale.h>

Matrix matrix_new(size_t rows, size_t columns)
{
    return (Matrix){rows, columns, g_new0(double, rows *columns)};
}

Matrix matrix_dup(const Matrix *matrix)
{
    return (Matrix){matrix->rows, matrix->columns,
                    g_memdup2(matrix->values, matrix->rows * matrix->columns * sizeof(double))};
}

void matrix_clear(Matrix *matrix)
{
    g_free(matrix->values);
}

double draw_normal(GRand *random)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));

    return radius * cos(2 * G_PI * g_rand_double(random));
}

Matrix make_rows(size_t rows, size_t columns, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Matrix matrix = matrix_new(rows, columns);

    for (size_t row = 0; row < rows; row++) {
        double shared = draw_normal(random);
        double noise = row % 97 == 50 ? 20 : 0.3;
        for (size_t j = 0; j < columns; j++)
            matrix_row(&matrix, row)[j] = 3 * sin((double)((row % 3 + 1) * (j + 1))) +
                                          shared * cos((double)j) + noise * draw_normal(random);
    }
    return matrix;
}

AditDataset *dataset_from_matrix(const Matrix *matrix)
{
    GPtrArray *columns = adit_columns_new();

    for (size_t j = 0; j < matrix->columns; j++) {
        g_autofree char *name = g_strdup_printf("v%zu", j + 1);
        double *values = g_new(double, matrix->rows);
        for (size_t row = 0; row < matrix->rows; row++)
            values[row] = matrix_row(matrix, row)[j];
        g_ptr_array_add(columns, adit_column_new_numeric(name, values, matrix->rows));
    }
    return adit_dataset_new(adit_table_new(columns), "generated");
}

AditDataset *dataset_add_classes(const AditDataset *dataset, const char *name, size_t classes)
{
    const size_t rows = adit_table_get_rows(dataset->table);
    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *columns = adit_columns_new();
    int32_t *keys = g_new(int32_t, rows);

    for (size_t j = 0; j < adit_table_get_column_count(dataset->table); j++)
        g_ptr_array_add(columns, adit_column_ref(adit_table_get_column(dataset->table, j)));
    for (size_t row = 0; row < rows; row++) {
        keys[row] = (int32_t)(row % classes);
        if (row < classes)
            g_ptr_array_add(levels, g_strdup_printf("c%zu", row + 1));
    }
    g_ptr_array_add(columns, adit_column_new_keyed(name, keys, rows, levels));
    return adit_dataset_new(adit_table_new(columns), dataset->name);
}

AditDataset *dataset_change_unit(const AditDataset *dataset, const char *name, double factor,
                                 double shift)
{
    const size_t rows = adit_table_get_rows(dataset->table);
    GPtrArray *columns = adit_columns_new();

    for (size_t j = 0; j < adit_table_get_column_count(dataset->table); j++) {
        const AditColumn *column = adit_table_get_column(dataset->table, j);
        double *values =
            g_str_equal(adit_column_get_name(column), name) ? g_new(double, rows) : NULL;
        for (size_t row = 0; values && row < rows; row++)
            values[row] = adit_column_get_number(column, row) * factor + shift;
        g_ptr_array_add(columns, values ? adit_column_new_numeric(name, values, rows)
                                        : adit_column_ref(column));
    }
    return adit_dataset_new(adit_table_new(columns), dataset->name);
}

void start_tests(int *argc, char ***argv)
{
    setlocale(LC_ALL, "C.UTF-8");
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_test_init(argc, argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
}

static void keep(const void *pointer)
{
    static GPtrArray *kept;

    kept = kept ? kept : g_ptr_array_new();
    g_ptr_array_add(kept, (void *)pointer);
}

static void keep_folder_names(void *fixture, const void *data)
{
    keep(g_get_home_dir());
    keep(g_get_user_cache_dir());
    keep(g_get_user_config_dir());
    keep(g_get_user_data_dir());
    keep(g_get_user_state_dir());
    keep(g_get_user_runtime_dir());
    keep(g_get_system_config_dirs());
    keep(g_get_system_data_dirs());
}

void add_test(const char *path, const void *data, GCallback test)
{
    keep(data);
    /* A test without a fixture gets its data as the first argument. */
    g_test_add_vtable(path, 0, data, keep_folder_names, (GTestFixtureFunc)test, NULL);
}

char *scratch_path(const char *name)
{
    g_mkdir_with_parents(g_get_user_cache_dir(), 0700);
    return g_build_filename(g_get_user_cache_dir(), name, NULL);
}

char *write_file(const char *name, const char *text, gssize length)
{
    char *path = scratch_path(name);

    g_assert_true(
        g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
    return path;
}

char *write_matrix(const char *name, const Matrix *matrix)
{
    g_autoptr(AditDataset) dataset = dataset_from_matrix(matrix);
    g_autofree char *text = adit_table_to_tsv(dataset->table);

    return write_file(name, text, -1);
}

char *read_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, &error);
    g_assert_no_error(error);
    return text;
}

double read_status(const char *key)
{
    g_autofree char *status = NULL;

    g_assert_true(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
    return g_ascii_strtod(strstr(status, key) + strlen(key), NULL) * 1024 / 1e6;
}

char *program_path(const char *name)
{
    return g_test_build_filename(G_TEST_BUILT, "..", "app", name, NULL);
}

char *sample_path(const char *name)
{
    return g_build_filename(ADIT_SOURCE_DIR, "resources", "samples", name, NULL);
}

char *fixture_path(const char *name)
{
    return g_build_filename(ADIT_SOURCE_DIR, "tests", "data", name, NULL);
}

AditDataset *import_with(const char *path, const char *settings, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditJob) options = adit_job_new(&adit_import_method);

    apply_settings(options, settings);
    return adit_import(&(AditImport){file, NULL, options}, monitor, error);
}

AditDataset *import_path(const char *path, GError **error)
{
    return import_with(path, "", error);
}

AditDataset *import_text(const char *text, GError **error)
{
    g_autofree char *path = write_file("table.tsv", text, -1);
    g_autoptr(GError) unexpected = NULL;
    AditDataset *dataset = import_path(path, error ? error : &unexpected);

    g_assert_no_error(unexpected);
    return dataset;
}

AditDataset *import_sample(const char *name)
{
    g_autofree char *path = sample_path(name);

    return import_path(path, NULL);
}

char *outside_path(const char *name)
{
    const char *folder = g_getenv("ADIT_TEST_DATA");
    g_autofree char *path = g_build_filename(folder ? folder : "", name, NULL);

    if (folder && g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    g_test_skip_printf("%s is not in ADIT_TEST_DATA", name);
    return NULL;
}

AditDataset *import_outside(const char *name)
{
    g_autofree char *path = outside_path(name);

    return path ? import_path(path, NULL) : NULL;
}

char *save_model(const AditReport *report)
{
    g_autofree char *json = adit_report_to_model_json(report);

    return write_file("model.json", json, -1);
}

void apply_settings(AditJob *job, const char *settings)
{
    g_auto(GStrv) pairs = g_strsplit(settings, " ", -1);

    for (char **pair = pairs; *pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        g_autoptr(GError) error = NULL;
        if (parts[0])
            adit_job_set(job, parts[0], parts[1], &error);
        g_assert_no_error(error);
    }
}

AditJob *make_job(const char *method, const char *settings)
{
    AditJob *job = adit_job_new(adit_commands_find(method));

    apply_settings(job, settings);
    return job;
}

AditJob *suit(const AditMethod *method, const AditDataset *dataset)
{
    const AditTable *table = dataset->table;
    const AditColumn *last = adit_table_get_column(table, adit_table_get_column_count(table) - 1);
    g_autofree char *rows = g_strdup_printf("1-%zu", MAX(adit_table_get_rows(table) / 3, 2));
    AditJob *job = adit_job_new(method);

    if (method->operand) {
        g_autoptr(AditJob) training = suit(adit_methods_find("lda"), dataset);
        g_autoptr(AditReport) report = try_job(dataset, training, 1, NULL);
        g_autofree char *path = save_model(report);

        adit_job_set(job, method->operand, path, NULL);
    } else if (adit_job_find_parameter(job, "target")) {
        adit_job_set(job, "target", adit_column_get_name(last), NULL);
    }
    if (adit_job_find_parameter(job, "selected"))
        adit_job_set(job, "selected", rows, NULL);
    return job;
}

AditJob *make_usual_job(const AditMethod *method, const char *settings)
{
    g_autoptr(AditDataset) iris = import_sample("iris.tsv");
    AditJob *job = suit(method, iris);

    apply_settings(job, settings);
    return job;
}

void cut_short(AditJob *job)
{
    static const char *const settings[][2] = {
        {"epochs", "3"}, {"width", "6"}, {"height", "6"}, {"hidden", "8"}, {"passes", "2"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        if (adit_job_find_parameter(job, settings[i][0]))
            adit_job_set(job, settings[i][0], settings[i][1], NULL);
    }
}

AditDataset *generate(const char *settings)
{
    g_autoptr(AditJob) job = make_job("generate", settings);
    g_autoptr(AditMonitor) monitor = adit_monitor_new();

    return adit_generate(job, monitor, NULL);
}

AditReport *try_job(const AditDataset *dataset, const AditJob *job, size_t shards, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GError) unexpected = NULL;
    AditReport *report =
        adit_run_in_shards(dataset, job, shards, monitor, error ? error : &unexpected);

    g_assert_no_error(unexpected);
    return report;
}

AditReport *run_method(const char *method, const AditDataset *dataset, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *settings = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(AditJob) job = make_job(method, settings);
    g_test_message("%s %s", method, settings);
    return try_job(dataset, job, 1, NULL);
}

void assert_refused(const char *method, const AditDataset *dataset, const char *settings,
                    const char *words)
{
    g_autoptr(AditJob) job = make_job(method, settings);
    g_autoptr(GError) error = NULL;

    g_test_message("%s %s", method, settings);
    g_assert_null(try_job(dataset, job, 1, &error));
    assert_contains(error->message, words);
}

double get_summary(const AditReport *report, const char *key)
{
    for (guint i = 0; i < report->summary->len; i++) {
        if (g_str_equal(g_array_index(report->summary, AditSummaryItem, i).key, key))
            return g_array_index(report->summary, AditSummaryItem, i).number;
    }
    g_assert_not_reached();
}

const AditTable *get_table(const AditReport *report, const char *id)
{
    for (guint i = 0; i < report->tables->len; i++) {
        if (g_str_equal(g_array_index(report->tables, AditReportTable, i).id, id))
            return g_array_index(report->tables, AditReportTable, i).table;
    }
    g_assert_not_reached();
}

const AditFigure *get_figure(const AditReport *report, const char *id)
{
    for (guint i = 0; i < report->figures->len; i++) {
        if (g_str_equal(((const AditFigure *)report->figures->pdata[i])->id, id))
            return report->figures->pdata[i];
    }
    return NULL;
}

double get_cell(const AditTable *table, const char *column, size_t row)
{
    g_assert_nonnull(adit_table_find(table, column, NULL));
    return adit_column_get_number(adit_table_find(table, column, NULL), row);
}

const char *get_text(const AditTable *table, const char *column, size_t row)
{
    const AditColumn *found = adit_table_find(table, column, NULL);

    g_assert_nonnull(found);
    return adit_column_is_missing(found, row)
               ? NULL
               : adit_column_get_level(found, (size_t)adit_column_get_key(found, row));
}

size_t find_row(const AditTable *table, const char *column, const char *text)
{
    size_t row = 0;

    while (g_strcmp0(get_text(table, column, row), text) != 0) {
        row++;
        g_assert_cmpuint(row, <, adit_table_get_rows(table));
    }
    return row;
}

void assert_same_table(const AditTable *actual, const AditTable *expected, double tolerance)
{
    const size_t rows = adit_table_get_rows(expected);

    g_assert_cmpuint(adit_table_get_rows(actual), ==, rows);
    for (size_t j = 0; j < adit_table_get_column_count(expected); j++) {
        const char *name = adit_column_get_name(adit_table_get_column(expected, j));
        const gboolean is_text = adit_column_get_levels(adit_table_get_column(expected, j)) != NULL;
        double largest = 0;

        for (size_t row = 0; !is_text && row < rows; row++)
            largest = fmax(largest, fabs(get_cell(expected, name, row)));
        for (size_t row = 0; row < rows; row++) {
            if (is_text)
                g_assert_cmpstr(get_text(actual, name, row), ==, get_text(expected, name, row));
            else if (isnan(get_cell(expected, name, row)))
                g_assert_true(isnan(get_cell(actual, name, row)));
            else
                g_assert_cmpfloat(fabs(get_cell(actual, name, row) - get_cell(expected, name, row)),
                                  <=, tolerance * largest);
        }
    }
}

static Matrix get_inputs(const AditReport *report, const char *id)
{
    const AditTable *table = get_table(report, id);
    JsonArray *inputs = adit_job_get_names(report->job, "inputs");
    Matrix codebook = matrix_new(adit_table_get_rows(table), json_array_get_length(inputs));

    for (guint j = 0; j < codebook.columns; j++) {
        for (size_t unit = 0; unit < codebook.rows; unit++)
            matrix_row(&codebook, unit)[j] =
                get_cell(table, json_array_get_string_element(inputs, j), unit);
    }
    return codebook;
}

Matrix get_codebook(const AditReport *report)
{
    return get_inputs(report, "codebook");
}

Matrix get_centres(const AditReport *report)
{
    return get_inputs(report, "centres");
}

char *spell_rows(const AditReport *report)
{
    g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();

    if (report->row_outputs->len == 0)
        return NULL;
    g_assert_true(adit_report_write_rows(report, stream, NULL));
    g_assert_true(g_output_stream_write_all(stream, "", 1, NULL, NULL, NULL));
    g_assert_true(g_output_stream_close(stream, NULL, NULL));
    return g_memory_output_stream_steal_data(G_MEMORY_OUTPUT_STREAM(stream));
}

char *spell_out(const AditReport *report)
{
    g_autofree char *model = adit_report_to_model_json(report);
    g_autofree char *rows = spell_rows(report);
    g_autofree char *json = model ? NULL : adit_report_to_json(report);

    return g_strconcat(model ? model : strstr(json, "\"tables\""), rows, NULL);
}

gboolean has_warning(const GPtrArray *warnings, const char *words)
{
    for (guint i = 0; i < warnings->len; i++) {
        if (strstr(warnings->pdata[i], words))
            return TRUE;
    }
    return FALSE;
}
