/* A named, immutable, reference-counted column of numbers or categories. */
#include "engine/data/column.h"

#include "engine/data/levels.h"

#include <math.h>
#include <string.h>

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
    for (size_t row = 0; row < rows; row++)
        column->missing += adit_column_is_missing(column, row) ? 1 : 0;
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

    g_autoptr(GBytes) bytes = g_bytes_new_take(keys, rows * sizeof *keys);
    return adit_column_new_categorical(name, bytes, levels.names);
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

/* Where `value` is, or belongs, in a sorted array of doubles. */
static guint place_among(const GArray *sorted, double value)
{
    guint low = 0;

    for (guint high = sorted->len; low < high;) {
        guint middle = (low + high) / 2;
        if (g_array_index(sorted, double, middle) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_levels(const void *first, const void *second)
{
    return strverscmp(*(char *const *)first, *(char *const *)second);
}

static AditColumn *sort_levels(const AditColumn *column)
{
    const guint count = column->levels->len;
    g_autofree char **names = g_memdup2(column->levels->pdata, count * sizeof(char *));
    g_autofree int32_t *new_keys = g_new(int32_t, count);
    int32_t *keys = g_new(int32_t, column->rows);
    g_auto(AditLevels) sorted = {0};

    adit_levels_init(&sorted);
    if (count > 1)
        qsort(names, count, sizeof(char *), compare_levels);
    for (guint i = 0; i < count; i++)
        adit_levels_add(&sorted, names[i]);
    for (guint i = 0; i < count; i++)
        new_keys[i] = adit_levels_add(&sorted, column->levels->pdata[i]);
    for (size_t row = 0; row < column->rows; row++)
        keys[row] = column->keys[row] == ADIT_NO_KEY ? ADIT_NO_KEY : new_keys[column->keys[row]];

    g_autoptr(GBytes) bytes = g_bytes_new_take(keys, column->rows * sizeof *keys);
    return adit_column_new_categorical(column->name, bytes, sorted.names);
}

AditColumn *adit_column_to_categorical(const AditColumn *column, size_t most_levels)
{
    if (column->levels)
        return column->levels->len <= most_levels ? sort_levels(column) : NULL;

    g_autoptr(GArray) distinct = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t row = 0; row < column->rows; row++) {
        double value = adit_column_get_number(column, row);
        guint place = place_among(distinct, value);
        if (isnan(value) ||
            (place < distinct->len && g_array_index(distinct, double, place) == value))
            continue;
        if (distinct->len == most_levels)
            return NULL;
        g_array_insert_val(distinct, place, value);
    }

    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < distinct->len; i++)
        g_ptr_array_add(levels, g_strdup(adit_format_number(g_array_index(distinct, double, i),
                                                            ADIT_DIGITS_EXACT, ADIT_TEXT)));

    int32_t *keys = g_new(int32_t, column->rows);
    for (size_t row = 0; row < column->rows; row++) {
        double value = adit_column_get_number(column, row);
        keys[row] = isnan(value) ? ADIT_NO_KEY : (int32_t)place_among(distinct, value);
    }

    g_autoptr(GBytes) bytes = g_bytes_new_take(keys, column->rows * sizeof *keys);
    return adit_column_new_categorical(column->name, bytes, levels);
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
