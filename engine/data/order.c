/* A column's values as categories, and its rows in order. */
#include "engine/data/order.h"

#include "engine/base/memory.h"
#include "engine/data/levels.h"

#include <math.h>

enum { SMALL_CODES = 256 };

AditColumn *adit_column_to_categorical(const AditColumn *column, size_t most_levels)
{
    if (adit_column_get_type(column) == ADIT_COLUMN_CATEGORICAL)
        return adit_column_get_level_count(column) <= most_levels ? adit_column_ref(column) : NULL;

    const size_t rows = adit_column_get_rows(column);
    const double *values = adit_column_peek_values(column);
    g_autofree int32_t *keys = g_new(int32_t, rows);
    int32_t seen[SMALL_CODES] = {0}; /* each small whole number's key, plus 1 */
    g_auto(AditLevels) levels = {0};

    adit_levels_init(&levels);
    for (size_t row = 0; row < rows; row++) {
        const double value = values ? values[row] : adit_column_get_number(column, row);
        const gboolean is_small = value >= 0 && value < SMALL_CODES && value == (int)value;

        if (is_small && seen[(int)value]) {
            keys[row] = seen[(int)value] - 1;
            continue;
        }
        keys[row] =
            isnan(value)
                ? ADIT_NO_KEY
                : adit_levels_add(&levels, adit_format_number(value, ADIT_DIGITS_EXACT, ADIT_TEXT));
        if (is_small)
            seen[(int)value] = keys[row] + 1;
        if (levels.names->len > most_levels)
            return NULL;
    }
    return adit_column_new_keyed(adit_column_get_name(column), g_steal_pointer(&keys), rows,
                                 levels.names);
}

/* Each level's place in the order. */
static int32_t *rank_levels(const GPtrArray *levels)
{
    g_autofree int32_t *order = adit_names_order(levels);
    int32_t *ranks = g_new(int32_t, levels->len);

    for (guint i = 0; i < levels->len; i++)
        ranks[order[i]] = (int32_t)i;
    return ranks;
}

AditColumn *adit_column_to_ordered(const AditColumn *column, size_t most_levels)
{
    g_autoptr(AditColumn) unordered = adit_column_to_categorical(column, most_levels);

    if (!unordered)
        return NULL;

    const size_t rows = adit_column_get_rows(column);
    const GPtrArray *levels = adit_column_get_levels(unordered);
    const int32_t *old_keys = adit_column_peek_keys(unordered);
    g_autofree int32_t *ranks = rank_levels(levels);
    g_autoptr(GPtrArray) ordered = g_ptr_array_new_with_free_func(g_free);
    int32_t *keys = g_new(int32_t, rows);

    g_ptr_array_set_size(ordered, (int)levels->len);
    for (guint key = 0; key < levels->len; key++)
        ordered->pdata[ranks[key]] = g_strdup(levels->pdata[key]);
    for (size_t row = 0; row < rows; row++)
        keys[row] = old_keys[row] == ADIT_NO_KEY ? ADIT_NO_KEY : ranks[old_keys[row]];
    return adit_column_new_keyed(adit_column_get_name(column), keys, rows, ordered);
}

static int compare_rows(const void *one, const void *other, void *values)
{
    const double x = ((const double *)values)[*(const uint32_t *)one];
    const double y = ((const double *)values)[*(const uint32_t *)other];

    if (isnan(x) || isnan(y))
        return !isnan(y) - !isnan(x);
    return (x > y) - (x < y);
}

GBytes *adit_column_sort_rows(const AditColumn *column, gboolean is_falling, GError **error)
{
    const size_t rows = adit_column_get_rows(column);
    const gboolean is_text = adit_column_get_type(column) == ADIT_COLUMN_CATEGORICAL;
    g_autofree int32_t *ranks = is_text ? rank_levels(adit_column_get_levels(column)) : NULL;
    g_autofree double *values = adit_allocate(rows, sizeof(double), error);
    uint32_t *order = values ? adit_allocate(rows, sizeof(uint32_t), error) : NULL;

    if (!order)
        return NULL;
    for (size_t row = 0; row < rows; row++) {
        if (!is_text)
            values[row] = adit_column_get_number(column, row);
        else if (adit_column_is_missing(column, row))
            values[row] = NAN;
        else
            values[row] = ranks[adit_column_get_key(column, row)];
        values[row] *= is_falling ? -1 : 1;
        order[row] = (uint32_t)row;
    }
    g_qsort_with_data(order, (int)rows, sizeof *order, compare_rows, values);
    return g_bytes_new_take(order, rows * sizeof *order);
}

static int compare_numbers(const void *one, const void *other)
{
    return (*(const double *)one > *(const double *)other) -
           (*(const double *)one < *(const double *)other);
}

void adit_sort_numbers(double *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, compare_numbers);
}

static int compare_falling(const void *one, const void *other, void *data)
{
    const double *numbers = data;
    const double first = numbers[*(const size_t *)one];
    const double second = numbers[*(const size_t *)other];

    return (first < second) - (first > second);
}

size_t *adit_rank_numbers(const double *numbers, size_t count)
{
    size_t *order = g_new(size_t, count);

    for (size_t i = 0; i < count; i++)
        order[i] = i;
    g_qsort_with_data(order, (int)count, sizeof *order, compare_falling, (void *)numbers);
    return order;
}
