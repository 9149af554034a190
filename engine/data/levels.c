/* A set of strings, numbered in the order in which they first appear. */
#include "engine/data/levels.h"

#include "engine/base/error.h"
#include "engine/base/format.h"
#include "engine/data/cell.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED_NAMES = 12 };

void adit_levels_init(AditLevels *levels)
{
    levels->names = g_ptr_array_new_with_free_func(g_free);
    levels->keys = g_hash_table_new(g_str_hash, g_str_equal);
    levels->suffixes = NULL;
}

void adit_levels_clear(AditLevels *levels)
{
    g_clear_pointer(&levels->keys, g_hash_table_unref);
    g_clear_pointer(&levels->suffixes, g_hash_table_unref);
    g_clear_pointer(&levels->names, g_ptr_array_unref);
}

int32_t adit_levels_add(AditLevels *levels, const char *name)
{
    gpointer key = NULL;

    if (!g_hash_table_lookup_extended(levels->keys, name, NULL, &key)) {
        char *copy = g_strdup(name);
        key = GUINT_TO_POINTER(levels->names->len);
        g_ptr_array_add(levels->names, copy);
        g_hash_table_insert(levels->keys, copy, key);
    }
    return GPOINTER_TO_INT(key);
}

const char *adit_levels_add_unique(AditLevels *levels, const char *name)
{
    g_autofree char *unique = g_strdup(name);

    if (!levels->suffixes)
        levels->suffixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    while (g_hash_table_contains(levels->keys, unique)) {
        guint suffix = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(levels->suffixes, name)), 1) + 1;
        g_hash_table_insert(levels->suffixes, g_strdup(name), GUINT_TO_POINTER(suffix));
        g_free(unique);
        unique = g_strdup_printf("%s_%u", name, suffix);
    }

    int32_t key = adit_levels_add(levels, unique);
    return g_ptr_array_index(levels->names, key);
}

/* NaN for text. */
static double read_number(const char *name)
{
    double number = NAN;

    return adit_cell_read_string(name, &number) >= ADIT_CELL_CODE ? number : NAN;
}

/* `x` and `y` are the names' numbers. */
static int compare(const char *first, double x, const char *second, double y)
{
    if (x < y || x > y)
        return x < y ? -1 : 1;
    if (!isnan(x) != !isnan(y))
        return isnan(x) ? 1 : -1;
    return strverscmp(first, second);
}

int adit_names_compare(const char *first, const char *second)
{
    return compare(first, read_number(first), second, read_number(second));
}

typedef struct {
    void *const *names;
    const double *numbers;
} Sorting;

static int compare_places(const void *one, const void *other, void *data)
{
    const Sorting *sorting = data;
    const int32_t i = *(const int32_t *)one;
    const int32_t j = *(const int32_t *)other;

    return compare(sorting->names[i], sorting->numbers[i], sorting->names[j], sorting->numbers[j]);
}

int32_t *adit_names_order(const GPtrArray *names)
{
    int32_t *order = g_new(int32_t, names->len);
    g_autofree double *numbers = g_new(double, names->len);

    for (guint i = 0; i < names->len; i++) {
        order[i] = (int32_t)i;
        numbers[i] = read_number(names->pdata[i]);
    }
    g_qsort_with_data(order, (int)names->len, sizeof *order, compare_places,
                      &(Sorting){names->pdata, numbers});
    return order;
}

/* As a column of numbers would spell it. A code such as 007 never gets into one, and a long number
 * would take the spelling of its neighbours. */
static const char *respell(const char *name, AditText *buffer)
{
    double number = NAN;
    const AditCellKind kind = adit_cell_read_string(name, &number);

    return kind < ADIT_CELL_WHOLE || kind == ADIT_CELL_LONG
               ? name
               : adit_format_number(number, ADIT_DIGITS_EXACT, buffer);
}

gboolean adit_names_need_spelling(const GPtrArray *names)
{
    g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < names->len; i++) {
        const AditCellKind kind = adit_cell_read_string(names->pdata[i], NULL);

        if (kind == ADIT_CELL_LONG ||
            (kind >= ADIT_CELL_WHOLE &&
             !g_hash_table_add(met, g_strdup(respell(names->pdata[i], ADIT_TEXT)))))
            return TRUE;
    }
    return FALSE;
}

int32_t *adit_names_match(const GPtrArray *names, const GPtrArray *known)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    int32_t *matches = g_new(int32_t, names->len);

    /* Places count from 1, and an exact spelling replaces an equal number. */
    for (guint i = 0; i < known->len; i++)
        g_hash_table_insert(places, g_strdup(respell(known->pdata[i], ADIT_TEXT)),
                            GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < known->len; i++)
        g_hash_table_insert(places, g_strdup(known->pdata[i]), GUINT_TO_POINTER(i + 1));
    for (guint i = 0; i < names->len; i++) {
        gpointer place = g_hash_table_lookup(places, names->pdata[i]);
        place = place ? place : g_hash_table_lookup(places, respell(names->pdata[i], ADIT_TEXT));
        matches[i] = GPOINTER_TO_INT(place) - 1;
    }
    return matches;
}

char *adit_names_list(const GPtrArray *names)
{
    GString *list = g_string_new(NULL);

    for (guint i = 0; i < MIN(names->len, MOST_LISTED_NAMES); i++) {
        g_string_append(list, i > 0 ? ", " : "");
        g_string_append_printf(list, _("“%s”"), (const char *)names->pdata[i]);
    }
    if (names->len > MOST_LISTED_NAMES)
        g_string_append_printf(list, _(" and %s more"),
                               adit_format_count(names->len - MOST_LISTED_NAMES, ADIT_TEXT));
    return g_string_free(list, FALSE);
}
