/* A named, immutable, reference-counted column of numbers or categories. */
#include "engine/data/column.h"

#include "engine/data/levels.h"

#include <math.h>

struct AditColumn {
    char *name;
    size_t rows;
    size_t missing;
    double *values;    /* by row, or by key if there are keys */
    GPtrArray *levels; /* by key; NULL in a numeric column */
    GBytes *key_bytes;
    const int32_t *keys;
    AditColumn *owner; /* of the values, if they are shared */
};

static AditColumn *create(const char *name, size_t rows, double *values, GBytes *keys,
                          GPtrArray *levels)
{
    AditColumn *column = g_atomic_rc_box_new0(AditColumn);

    column->name = g_strdup(name);
    column->rows = rows;
    column->values = values;
    column->levels = levels ? g_ptr_array_ref(levels) : NULL;
    column->key_bytes = keys ? g_bytes_ref(keys) : NULL;
    column->keys = keys ? g_bytes_get_data(keys, NULL) : NULL;

    size_t missing = 0;
    if (levels && column->keys) {
        for (size_t row = 0; row < rows; row++)
            missing += column->keys[row] == ADIT_NO_KEY ? 1 : 0;
    } else {
        for (size_t row = 0; row < rows; row++)
            missing += isnan(adit_column_get_number(column, row)) ? 1 : 0;
    }
    column->missing = missing;
    return column;
}

AditColumn *adit_column_new_numeric(const char *name, double *values, size_t rows)
{
    return create(name, rows, values, NULL, NULL);
}

AditColumn *adit_column_new_categorical(const char *name, GBytes *keys, GPtrArray *levels)
{
    return create(name, g_bytes_get_size(keys) / sizeof(int32_t), NULL, keys, levels);
}

AditColumn *adit_column_new_keyed(const char *name, int32_t *keys, size_t rows, GPtrArray *levels)
{
    g_autoptr(GBytes) bytes = g_bytes_new_take(keys, rows * sizeof *keys);

    return adit_column_new_categorical(name, bytes, levels);
}

AditColumn *adit_column_new_lookup(const char *name, GBytes *keys, double *values)
{
    return create(name, g_bytes_get_size(keys) / sizeof(int32_t), values, keys, NULL);
}

AditColumn *adit_column_new_text(const char *name, const char *const *cells, size_t rows)
{
    g_auto(AditLevels) levels = {0};
    int32_t *keys = g_new(int32_t, rows);

    adit_levels_init(&levels);
    for (size_t row = 0; row < rows; row++)
        keys[row] = cells[row] ? adit_levels_add(&levels, cells[row]) : ADIT_NO_KEY;
    return adit_column_new_keyed(name, keys, rows, levels.names);
}

AditColumn *adit_column_rename(const AditColumn *column, const char *name)
{
    AditColumn *renamed =
        create(name, column->rows, column->values, column->key_bytes, column->levels);

    renamed->owner = adit_column_ref(column);
    return renamed;
}

AditColumn *adit_column_ref(const AditColumn *column)
{
    return g_atomic_rc_box_acquire((AditColumn *)column);
}

static void clear(void *data)
{
    AditColumn *column = data;

    g_free(column->name);
    if (column->owner)
        adit_column_unref(column->owner);
    else
        g_free(column->values);
    g_clear_pointer(&column->levels, g_ptr_array_unref);
    g_clear_pointer(&column->key_bytes, g_bytes_unref);
}

void adit_column_unref(AditColumn *column)
{
    g_atomic_rc_box_release_full(column, clear);
}

const char *adit_column_get_name(const AditColumn *column)
{
    return column->name;
}

AditColumnType adit_column_get_type(const AditColumn *column)
{
    return column->levels ? ADIT_COLUMN_CATEGORICAL : ADIT_COLUMN_NUMERIC;
}

size_t adit_column_get_rows(const AditColumn *column)
{
    return column->rows;
}

size_t adit_column_get_missing(const AditColumn *column)
{
    return column->missing;
}

gboolean adit_column_is_missing(const AditColumn *column, size_t row)
{
    return (column->keys && column->keys[row] == ADIT_NO_KEY) ||
           (column->values && isnan(adit_column_get_number(column, row)));
}

double adit_column_get_number(const AditColumn *column, size_t row)
{
    g_assert(column->values);
    if (!column->keys)
        return column->values[row];
    return column->keys[row] == ADIT_NO_KEY ? NAN : column->values[column->keys[row]];
}

const double *adit_column_peek_values(const AditColumn *column)
{
    return column->keys ? NULL : column->values;
}

void adit_column_gather(const AditColumn *column, const uint32_t *rows, size_t count,
                        double *values)
{
    const double *by_row = adit_column_peek_values(column);

    for (size_t i = 0; i < count; i++)
        values[i] = by_row ? by_row[rows[i]] : adit_column_get_number(column, rows[i]);
}

GPtrArray *adit_column_get_levels(const AditColumn *column)
{
    return column->levels;
}

size_t adit_column_get_level_count(const AditColumn *column)
{
    return column->levels->len;
}

const char *adit_column_get_level(const AditColumn *column, size_t key)
{
    return g_ptr_array_index(column->levels, key);
}

const int32_t *adit_column_peek_keys(const AditColumn *column)
{
    return column->keys;
}

int32_t adit_column_get_key(const AditColumn *column, size_t row)
{
    return column->keys[row];
}

const char *adit_column_format(const AditColumn *column, size_t row, int digits, AditText *buffer)
{
    if (adit_column_is_missing(column, row))
        return adit_format_number(NAN, digits, buffer);
    if (column->levels)
        return adit_column_get_level(column, (size_t)column->keys[row]);
    return adit_format_number(adit_column_get_number(column, row), digits, buffer);
}
