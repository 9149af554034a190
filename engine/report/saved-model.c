/* A saved model, read back. */
#include "engine/report/saved-model.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/levels.h"
#include "engine/report/document.h"
#include "engine/report/views.h"
#include "engine/run/job.h"

#include <math.h>

struct AditSavedModel {
    const char *method;
    JsonObject *settings;
    GHashTable *tables;
    JsonNode *document; /* one of these two owns the method's name and the settings */
    AditReport *report;
};

static AditSavedModel *create(void)
{
    AditSavedModel *saved = g_new0(AditSavedModel, 1);

    saved->tables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)adit_table_unref);
    return saved;
}

void adit_saved_model_free(AditSavedModel *saved)
{
    g_hash_table_unref(saved->tables);
    g_clear_pointer(&saved->document, json_node_unref);
    g_clear_pointer(&saved->report, adit_report_unref);
    g_free(saved);
}

AditSavedModel *adit_saved_model_from_report(const AditReport *report)
{
    AditSavedModel *saved = create();
    g_autoptr(GPtrArray) entries = adit_report_list_model_tables(report);

    saved->report = adit_report_ref(report);
    saved->method = adit_job_get_method(report->job)->id;
    saved->settings = report->model;
    for (guint i = 0; i < entries->len; i++) {
        const AditReportTable *entry = entries->pdata[i];
        g_hash_table_insert(saved->tables, g_strdup(entry->id), adit_table_ref(entry->table));
    }
    return saved;
}

gboolean adit_saved_model_reject(const char *part, GError **error)
{
    return (!error || !*error) &&
           adit_fail(error, ADIT_ERROR_DATA,
                     _("The saved model is damaged: its “%s” is missing or wrong. Save the model "
                       "again from a run."),
                     part);
}

/* Text if any cell is. A cell of another type is missing. */
static AditColumn *read_column(const char *name, JsonArray *rows, guint index)
{
    const guint count = json_array_get_length(rows);
    g_autofree const char **texts = g_new0(const char *, count);
    g_autofree double *numbers = g_new(double, count);
    gboolean is_text = FALSE;

    for (guint row = 0; row < count; row++) {
        JsonNode *cell = json_array_get_element(json_array_get_array_element(rows, row), index);
        const GType type = json_node_get_value_type(cell);

        numbers[row] =
            type == G_TYPE_DOUBLE || type == G_TYPE_INT64 ? json_node_get_double(cell) : NAN;
        texts[row] = type == G_TYPE_STRING ? json_node_get_string(cell) : NULL;
        is_text |= type == G_TYPE_STRING;
    }
    return is_text ? adit_column_new_text(name, texts, count)
                   : adit_column_new_numeric(name, g_steal_pointer(&numbers), count);
}

/* NULL unless it is a whole table. */
static AditTable *read_table(JsonObject *object)
{
    JsonArray *names = adit_json_get_array(object, "columns");
    JsonArray *rows = adit_json_get_array(object, "rows");
    g_autoptr(GPtrArray) columns = adit_columns_new();
    g_auto(AditLevels) taken = {0};

    if (!names || !rows || json_array_get_length(names) == 0 || json_array_get_length(rows) == 0)
        return NULL;
    for (guint i = 0; i < json_array_get_length(rows); i++) {
        JsonNode *row = json_array_get_element(rows, i);
        if (!JSON_NODE_HOLDS_ARRAY(row) ||
            json_array_get_length(json_node_get_array(row)) != json_array_get_length(names))
            return NULL;
    }
    adit_levels_init(&taken);
    for (guint i = 0; i < json_array_get_length(names); i++) {
        JsonNode *name = json_array_get_element(names, i);
        if (json_node_get_value_type(name) != G_TYPE_STRING ||
            adit_levels_add(&taken, json_node_get_string(name)) != (int32_t)i)
            return NULL;
        g_ptr_array_add(columns, read_column(json_node_get_string(name), rows, i));
    }
    return adit_table_new(g_steal_pointer(&columns));
}

static gboolean read_document(AditSavedModel *saved, GError **error)
{
    JsonObject *root = json_node_get_object(saved->document);
    JsonObject *tables = adit_json_get_object(root, "tables");
    g_autoptr(GList) ids = tables ? json_object_get_members(tables) : NULL;
    for (const GList *id = ids; id; id = id->next) {
        AditTable *table = read_table(adit_json_get_object(tables, id->data));
        if (!table)
            return adit_saved_model_reject(id->data, error);
        g_hash_table_insert(saved->tables, g_strdup(id->data), table);
    }
    saved->settings = adit_json_get_object(root, "settings");
    saved->method = adit_json_get_string(root, "method");
    return saved->method || adit_saved_model_reject("method", error);
}

AditSavedModel *adit_saved_model_read(const char *path, GError **error)
{
    g_autoptr(AditSavedModel) saved = create();

    saved->document = adit_document_read(
        path, "adit-model", ADIT_MODEL_VERSION,
        _("a whole model saved by Adit, such as the model.json among a run's results"), error);
    return saved->document && read_document(saved, error) ? g_steal_pointer(&saved) : NULL;
}

JsonObject *adit_saved_model_get_settings(const AditSavedModel *saved)
{
    return saved->settings;
}

const char *adit_saved_model_get_method(const AditSavedModel *saved)
{
    return saved->method;
}

/* `found`, unless it is NULL or something earlier was. */
static const void *require(const void *found, const char *part, GError **error)
{
    if (!found)
        adit_saved_model_reject(part, error);
    return error && *error ? NULL : found;
}

const char *adit_saved_model_get_text(const AditSavedModel *saved, const char *key, GError **error)
{
    return require(adit_json_get_string(saved->settings, key), key, error);
}

const AditTable *adit_saved_model_get_table(const AditSavedModel *saved, const char *id,
                                            GError **error)
{
    return require(g_hash_table_lookup(saved->tables, id), id, error);
}

const AditColumn *adit_saved_model_get_column(const AditSavedModel *saved, const char *id,
                                              const char *name, GError **error)
{
    const AditTable *table = adit_saved_model_get_table(saved, id, error);

    return require(table ? adit_table_find(table, name, NULL) : NULL, id, error);
}

static const double *get_finite(const AditColumn *column, size_t rows)
{
    const double *numbers = column ? adit_column_peek_values(column) : NULL;

    if (!numbers || adit_column_get_rows(column) != rows)
        return NULL;
    for (size_t row = 0; row < rows; row++) {
        if (!isfinite(numbers[row]))
            return NULL;
    }
    return numbers;
}

const double *adit_saved_model_get_numbers(const AditSavedModel *saved, const char *id,
                                           const char *name, size_t rows, GError **error)
{
    return require(get_finite(adit_saved_model_get_column(saved, id, name, error), rows), id,
                   error);
}

GPtrArray *adit_saved_model_dup_names(const AditSavedModel *saved, const char *id, const char *name,
                                      GError **error)
{
    const AditColumn *column = adit_saved_model_get_column(saved, id, name, error);
    GPtrArray *names = column ? adit_column_get_levels(column) : NULL;

    return require(names && names->len == adit_column_get_rows(column) ? names : NULL, id, error)
               ? g_ptr_array_ref(names)
               : NULL;
}

double *adit_saved_model_dup_matrix(const AditSavedModel *saved, const char *id, size_t rows,
                                    size_t columns, GError **error)
{
    const AditTable *table = adit_saved_model_get_table(saved, id, error);
    const gboolean fits = table && adit_table_get_column_count(table) >= columns &&
                          adit_table_get_rows(table) == rows;
    g_autofree double *matrix = require(fits ? table : NULL, id, error)
                                    ? adit_allocate(rows, columns * sizeof(double), error)
                                    : NULL;

    for (size_t j = 0; matrix && j < columns; j++) {
        const size_t index = adit_table_get_column_count(table) - columns + j;
        const double *line = get_finite(adit_table_get_column(table, index), rows);
        if (!require(line, id, error))
            return NULL;
        for (size_t row = 0; row < rows; row++)
            matrix[row * columns + j] = line[row];
    }
    return g_steal_pointer(&matrix);
}

AditTable *adit_matrix_to_table(const double *matrix, size_t rows, size_t columns)
{
    GPtrArray *list = adit_columns_new();

    for (size_t j = 0; j < columns; j++) {
        double *line = g_new(double, rows);
        for (size_t row = 0; row < rows; row++)
            line[row] = matrix[row * columns + j];
        g_ptr_array_add(
            list, adit_column_new_numeric(
                      adit_format_number((double)j + 1, ADIT_DIGITS_EXACT, ADIT_TEXT), line, rows));
    }
    return adit_table_new(list);
}
