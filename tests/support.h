/* What the tests share: making tables, running jobs, and reading reports. */
#pragma once

#include "engine/base/error.h"
#include "engine/import/import.h"
#include "engine/run/run.h"

#include <math.h>
#include <string.h>

/* Rows of numbers, one after another. */
typedef struct {
    size_t rows;
    size_t columns;
    double *values;
} Matrix;

Matrix matrix_new(size_t rows, size_t columns);
Matrix matrix_dup(const Matrix *matrix);
void matrix_clear(Matrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matrix, matrix_clear)

static inline double *matrix_row(const Matrix *matrix, size_t row)
{
    return matrix->values + row * matrix->columns;
}

double draw_normal(GRand *random);

/* Correlated rows in a few groups, with some far outliers. */
Matrix make_rows(size_t rows, size_t columns, guint32 seed);

/* Its columns are called v1, v2 and so on. */
AditDataset *dataset_from_matrix(const Matrix *matrix);

/* The same columns, and then one in which the rows take the classes c1, c2, … in turn. */
AditDataset *dataset_add_classes(const AditDataset *dataset, const char *name, size_t classes);

/* The same table with one column's values times a factor, plus a shift. */
AditDataset *dataset_change_unit(const AditDataset *dataset, const char *name, double factor,
                                 double shift);

/* Starts the tests, each with a folder of its own that is removed afterwards. */
void start_tests(int *argc, char ***argv);

/* GLib drops the names of each test's folders without freeing them. Tests are therefore added
 * through this, which keeps the names in reach, and the data too, so that they count as no leak. */
void add_test(const char *path, const void *data, GCallback test);

static inline void add_data_test(const char *path, const void *data, GTestDataFunc test)
{
    add_test(path, data, G_CALLBACK(test));
}

#define g_test_add_func(path, test) add_test(path, NULL, G_CALLBACK((GTestFunc){test}))
#define g_test_add_data_func(path, ...) add_data_test(path, __VA_ARGS__)
#define g_test_add_data_func_full(path, data, test, free) g_test_add_data_func(path, data, test)

/* A path in the current test's folder. */
char *scratch_path(const char *name);
char *write_file(const char *name, const char *text, gssize length);
char *write_matrix(const char *name, const Matrix *matrix);
char *read_file(const char *path);

/* A line of /proc/self/status, in megabytes. */
double read_status(const char *key);

/* One of Adit's programs, in the build folder. */
char *program_path(const char *name);

char *sample_path(const char *name);
char *fixture_path(const char *name);
AditDataset *import_path(const char *path, GError **error);
AditDataset *import_with(const char *path, const char *settings, GError **error);
AditDataset *import_text(const char *text, GError **error);
AditDataset *import_sample(const char *name);

/* From the folder that ADIT_TEST_DATA names. If it is not there, skips the test and gives NULL. */
char *outside_path(const char *name);
AditDataset *import_outside(const char *name);

/* Returns the file's path. */
char *save_model(const AditReport *report);

/* `settings` is such as "width=3 grid=hexagonal". */
AditJob *make_job(const char *method, const char *settings);

/* A job that has what its method cannot do without: the last column as its class, some selected
 * rows, or a model. The usual job suits the iris. */
AditJob *suit(const AditMethod *method, const AditDataset *dataset);
AditJob *make_usual_job(const AditMethod *method, const char *settings);

/* Makes the model small and its training brief. */
void cut_short(AditJob *job);

void apply_settings(AditJob *job, const char *settings);
AditDataset *generate(const char *settings);
AditReport *try_job(const AditDataset *dataset, const AditJob *job, size_t shards, GError **error);
AditReport *run_method(const char *method, const AditDataset *dataset, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define run_som(...) run_method("som", __VA_ARGS__)

/* Checks that a job fails with a message that holds `words`. */
void assert_refused(const char *method, const AditDataset *dataset, const char *settings,
                    const char *words);

double get_summary(const AditReport *report, const char *key);
const AditTable *get_table(const AditReport *report, const char *id);
const AditFigure *get_figure(const AditReport *report, const char *id);
double get_cell(const AditTable *table, const char *column, size_t row);

const char *get_text(const AditTable *table, const char *column, size_t row);

/* The first row with this text in a column. */
size_t find_row(const AditTable *table, const char *column, const char *text);

/* Checks that every cell agrees, numbers to `tolerance` times the largest in their column. */
void assert_same_table(const AditTable *actual, const AditTable *expected, double tolerance);

/* The inputs' columns of a map's codebook, or of the centres of k-means. */
Matrix get_codebook(const AditReport *report);
Matrix get_centres(const AditReport *report);

/* The text of rows.tsv; or NULL. */
char *spell_rows(const AditReport *report);

/* The model, or without one the tables, and the per-row outputs, at full precision. */
char *spell_out(const AditReport *report);

gboolean has_warning(const GPtrArray *warnings, const char *words);

#define assert_contains(text, words)                                                               \
    g_assert_cmpstr(strstr(text, words) ? (words) : (text), ==, words)
