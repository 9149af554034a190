/* A saved model, read back: its method, its settings and its tables.
 *
 * The getters check what they return, since the file may have been edited. If `*error` is already
 * set they do nothing and return NULL, so a run of them needs one check at its end. */
#pragma once

#include "engine/report/report.h"

typedef struct AditSavedModel AditSavedModel;

AditSavedModel *adit_saved_model_read(const char *path, GError **error);

/* Of a report that has a model. */
AditSavedModel *adit_saved_model_from_report(const AditReport *report);

void adit_saved_model_free(AditSavedModel *saved);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditSavedModel, adit_saved_model_free)

const char *adit_saved_model_get_method(const AditSavedModel *saved);

/* May be NULL. */
JsonObject *adit_saved_model_get_settings(const AditSavedModel *saved);

/* Fails, and says that `part` of the model is damaged. */
gboolean adit_saved_model_reject(const char *part, GError **error);

const char *adit_saved_model_get_text(const AditSavedModel *saved, const char *key, GError **error);

/* With NULL for `error`, these two ask whether the model has that part. */
const AditTable *adit_saved_model_get_table(const AditSavedModel *saved, const char *id,
                                            GError **error);
const AditColumn *adit_saved_model_get_column(const AditSavedModel *saved, const char *id,
                                              const char *name, GError **error);

/* A column of `rows` finite numbers. */
const double *adit_saved_model_get_numbers(const AditSavedModel *saved, const char *id,
                                           const char *name, size_t rows, GError **error);

/* A column of distinct names. */
GPtrArray *adit_saved_model_dup_names(const AditSavedModel *saved, const char *id, const char *name,
                                      GError **error);

/* The last `columns` columns of a table of `rows` finite numbers, one row after another. */
double *adit_saved_model_dup_matrix(const AditSavedModel *saved, const char *id, size_t rows,
                                    size_t columns, GError **error);

/* The table that adit_saved_model_dup_matrix() reads back. */
AditTable *adit_matrix_to_table(const double *matrix, size_t rows, size_t columns);
