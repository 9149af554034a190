/* A named, immutable, reference-counted column of numbers or categories. */
#include "engine/data/column.h"

#include "engine/data/levels.h"

#include <math.h>

struct AditColumn {
    char *name;
    size_t rows;
    size_t missing;
    AditExtent whole; /* zeros, unless it is a share */
    AditRole role;
    double *values;    /* by row, or by key if there are keys */
    GPtrArray *levels; /* by key; NULL in a numeric column */
    GBytes *key_bytes;
    const int32_t *keys;
    AditColumn *owner;   /* of the values, if they are shared */
    GBytes *value_bytes; /* that hold them; or NULL, if they come from g_malloc() */
};

static AditColumn *assemble(const char *name, size_t rows, double *values, GBytes *keys,
                            GPtrArray *levels)
{
    AditColumn *column = g_atomic_rc_box_new0(AditColumn);

    column->name = g_strdup(name);
    column->rows = rows;
    column->values = values;
    column->levels = levels ? g_ptr_array_ref(levels) : NULL;
    column->key_bytes = keys ? g_bytes_ref(keys) : NULL;
    column->keys = keys ? g_bytes_get_data(keys, NULL) : NULL;
    return column;
}

static size_t count_missing(const AditColumn *column)
{
    size_t missing = 0;

    if (column->levels && column->keys) {
        for (size_t row = 0; row < column->rows; row++)
            missing += column->keys[row] == ADIT_NO_KEY ? 1 : 0;
    } else if (column->values && !column->keys) {
        for (size_t row = 0; row < column->rows; row++)
            missing += isnan(column->values[row]) ? 1 : 0;
    } else {
        for (size_t row = 0; row < column->rows; row++)
            missing += isnan(adit_column_get_number(column, row)) ? 1 : 0;
    }
    return missing;
}

static AditColumn *create(const char *name, size_t rows, double *values, GBytes *keys,
                          GPtrArray *levels)
{
    AditColumn *column = assemble(name, rows, values, keys, levels);

    column->missing = count_missing(column);
    return column;
}

AditColumn *adit_column_new_counted(const char *name, void *cells, size_t rows, GPtrArray *levels,
                                    size_t missing, AditRole role)
{
    g_autoptr(GBytes) bytes =
        g_bytes_new_take(cells, rows * (levels ? sizeof(int32_t) : sizeof(double)));

    return adit_column_new_from_bytes(name, bytes, levels, missing, role);
}

AditColumn *adit_column_new_from_bytes(const char *name, GBytes *cells, GPtrArray *levels,
                                       size_t missing, AditRole role)
{
    size_t size = 0;
    double *values = (double *)g_bytes_get_data(cells, &size);
    AditColumn *column = levels ? assemble(name, size / sizeof(int32_t), NULL, cells, levels)
                                : assemble(name, size / sizeof(double), values, NULL, NULL);

    column->value_bytes = levels ? NULL : g_bytes_ref(cells);
    column->missing = missing;
    column->role = role;
    return column;
}

AditColumn *adit_column_new_numeric(const char *name, double *values, size_t rows)
{
    return create(name, rows, values, NULL, NULL);
}

AditColumn *adit_column_new_keyed(const char *name, int32_t *keys, size_t rows, GPtrArray *levels)
{
    g_autoptr(GBytes) bytes = g_bytes_new_take(keys, rows * sizeof *keys);

    return create(name, rows, NULL, bytes, levels);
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
    AditColumn *copy =
        assemble(name, column->rows, column->values, column->key_bytes, column->levels);

    copy->missing = column->missing;
    copy->whole = column->whole;
    copy->role = column->role;
    copy->owner = adit_column_ref(column->owner ? column->owner : column);
    return copy;
}

AditColumn *adit_column_with_role(const AditColumn *column, AditRole role)
{
    AditColumn *copy = adit_column_rename(column, column->name);

    copy->role = role;
    return copy;
}

AditColumn *adit_column_slice(const AditColumn *column, size_t first, size_t count)
{
    g_autoptr(GBytes) keys =
        column->key_bytes ? g_bytes_new_from_bytes(column->key_bytes, first * sizeof(int32_t),
                                                   count * sizeof(int32_t))
                          : NULL;
    AditColumn *slice = assemble(
        column->name, count, keys ? column->values : column->values + first, keys, column->levels);

    slice->missing = column->missing > 0 ? count_missing(slice) : 0;
    slice->role = column->role;
    slice->owner = adit_column_ref(column->owner ? column->owner : column);
    return slice;
}

AditColumn *adit_column_as_share(const AditColumn *column, AditExtent whole)
{
    AditColumn *share = adit_column_rename(column, column->name);

    share->whole = whole;
    return share;
}

static int32_t *pick_keys(const AditColumn *column, const uint32_t *rows, size_t count)
{
    int32_t *keys = g_new(int32_t, count);

    for (size_t i = 0; i < count; i++)
        keys[i] = column->keys[rows[i]];
    return keys;
}

static AditColumn *pick_categories(const AditColumn *column, const uint32_t *rows, size_t count)
{
    int32_t *keys = pick_keys(column, rows, count);
    g_autofree int32_t *places = g_new0(int32_t, column->levels->len); /* from 1 */
    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; column->role != ADIT_ROLE_SPLIT && i < count; i++) {
        if (keys[i] == ADIT_NO_KEY)
            continue;
        if (!places[keys[i]]) {
            g_ptr_array_add(levels, g_strdup(column->levels->pdata[keys[i]]));
            places[keys[i]] = (int32_t)levels->len;
        }
        keys[i] = places[keys[i]] - 1;
    }
    return adit_column_new_keyed(column->name, keys, count,
                                 column->role == ADIT_ROLE_SPLIT ? column->levels : levels);
}

AditColumn *adit_column_pick(const AditColumn *column, GBytes *rows, GHashTable *shared)
{
    const size_t count = g_bytes_get_size(rows) / sizeof(uint32_t);
    AditColumn *picked = NULL;

    if (column->levels) {
        picked = pick_categories(column, g_bytes_get_data(rows, NULL), count);
    } else {
        if (column->keys && !g_hash_table_contains(shared, column->keys))
            g_hash_table_insert(
                shared, (void *)column->keys,
                g_bytes_new_take(pick_keys(column, g_bytes_get_data(rows, NULL), count),
                                 count * sizeof(int32_t)));
        picked = assemble(column->name, count, column->values,
                          column->keys ? g_hash_table_lookup(shared, column->keys) : rows, NULL);
        picked->owner = adit_column_ref(column->owner ? column->owner : column);
        picked->missing = column->missing > 0 ? count_missing(picked) : 0;
    }
    picked->role = column->role;
    return picked;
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
    else if (column->value_bytes)
        g_bytes_unref(column->value_bytes);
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

AditRole adit_column_get_role(const AditColumn *column)
{
    return column->role;
}

size_t adit_column_get_rows(const AditColumn *column)
{
    return column->rows;
}

size_t adit_column_get_missing(const AditColumn *column)
{
    return column->missing;
}

AditExtent adit_column_get_whole(const AditColumn *column)
{
    return column->whole.rows > 0 ? column->whole : (AditExtent){column->rows, column->missing};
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

const char *adit_column_format_whole(const AditColumn *column, size_t row, AditText *buffer)
{
    const char *text = adit_column_format(column, row, ADIT_DIGITS_EXACT, buffer);

    return text == buffer->text ? adit_localize_number(buffer->text) : text;
}

gboolean adit_rows_are_consecutive(const uint32_t *rows, size_t count)
{
    uint32_t differences = 0;

    if (count == 0 || rows[count - 1] - rows[0] != count - 1)
        return FALSE;
    for (size_t i = 1; i < count; i++)
        differences |= rows[i] - rows[i - 1] - 1;
    return differences == 0;
}
