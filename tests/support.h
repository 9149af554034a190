/* What the tests share: making tables, running jobs, and reading reports. */
#pragma once

#include "engine/base/error.h"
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

/* Starts the tests, each with a folder of its own that is removed afterwards. */
void start_tests(int *argc, char ***argv);

/* A path in the current test's folder. */
char *scratch_path(const char *name);
char *write_file(const char *name, const char *text, gssize length);
char *write_matrix(const char *name, const Matrix *matrix);
char *read_file(const char *path);

char *sample_path(const char *name);
AditDataset *import_path(const char *path, GError **error);
AditDataset *import_text(const char *text, GError **error);
AditDataset *import_sample(const char *name);

/* `settings` is such as "width=3 grid=hexagonal". */
AditJob *make_job(const char *method, const char *settings);
AditReport *try_job(const AditDataset *dataset, const AditJob *job, size_t shards, GError **error);
AditReport *run_som(const AditDataset *dataset, const char *format, ...) G_GNUC_PRINTF(2, 3);

double get_summary(const AditReport *report, const char *key);
const AditTable *get_table(const AditReport *report, const char *id);
const AditFigure *get_figure(const AditReport *report, const char *id);
double get_cell(const AditTable *table, const char *column, size_t row);

/* The inputs' columns of the codebook. */
Matrix get_codebook(const AditReport *report);

gboolean has_warning(const GPtrArray *warnings, const char *words);

#define assert_contains(text, words)                                                               \
    g_assert_cmpstr(strstr(text, words) ? (words) : (text), ==, words)
