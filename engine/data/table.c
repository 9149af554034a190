/* An immutable, reference-counted list of columns of equal length and distinct names. */
#include "engine/data/table.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"

struct AditTable {
    GPtrArray *columns;
    GHashTable *by_name;
};

GPtrArray *adit_columns_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)adit_column_unref);
}

AditTable *adit_table_new(GPtrArray *columns)
{
    AditTable *table = g_atomic_rc_box_new0(AditTable);

    g_assert(columns->len > 0);
    table->columns = columns;
    table->by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < columns->len; i++) {
        AditColumn *column = g_ptr_array_index(columns, i);
        g_hash_table_insert(table->by_name, (char *)adit_column_get_name(column), column);
        g_assert(adit_column_get_rows(column) == adit_table_get_rows(table));
    }
    g_assert(g_hash_table_size(table->by_name) == columns->len);
    return table;
}

AditTable *adit_table_ref(const AditTable *table)
{
    return g_atomic_rc_box_acquire((AditTable *)table);
}

static void clear(void *data)
{
    AditTable *table = data;

    g_hash_table_unref(table->by_name);
    g_ptr_array_unref(table->columns);
}

void adit_table_unref(AditTable *table)
{
    g_atomic_rc_box_release_full(table, clear);
}

size_t adit_table_get_rows(const AditTable *table)
{
    return adit_column_get_rows(adit_table_get_column(table, 0));
}

size_t adit_table_get_column_count(const AditTable *table)
{
    return table->columns->len;
}

const AditColumn *adit_table_get_column(const AditTable *table, size_t index)
{
    return g_ptr_array_index(table->columns, index);
}

double adit_table_count_bytes(const AditTable *table)
{
    size_t row_bytes = 0;

    for (size_t i = 0; i < adit_table_get_column_count(table); i++)
        row_bytes += adit_column_get_levels(adit_table_get_column(table, i)) ? sizeof(int32_t)
                                                                             : sizeof(double);
    return (double)row_bytes * (double)adit_table_get_rows(table);
}

GPtrArray *adit_table_dup_columns(const AditTable *table)
{
    GPtrArray *columns = adit_columns_new();

    for (guint i = 0; i < table->columns->len; i++)
        g_ptr_array_add(columns, adit_column_ref(table->columns->pdata[i]));
    return columns;
}

AditTable *adit_table_pick(const AditTable *table, GBytes *rows)
{
    g_autoptr(GHashTable) shared =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    GPtrArray *columns = adit_columns_new();

    for (guint i = 0; i < table->columns->len; i++)
        g_ptr_array_add(columns, adit_column_pick(table->columns->pdata[i], rows, shared));
    return adit_table_new(columns);
}

const AditColumn *adit_table_find_role(const AditTable *table, AditRole role)
{
    for (guint i = 0; i < table->columns->len; i++) {
        if (adit_column_get_role(table->columns->pdata[i]) == role)
            return table->columns->pdata[i];
    }
    return NULL;
}

const AditColumn *adit_table_find(const AditTable *table, const char *name, GError **error)
{
    const AditColumn *column = g_hash_table_lookup(table->by_name, name);

    /* The importer composes accents, and a name pasted from the file may not have them so. */
    if (!column && g_utf8_validate(name, -1, NULL)) {
        g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
        column = g_hash_table_lookup(table->by_name, composed);
    }
    if (!column && error) {
        g_autofree char *names = adit_columns_list_names(table->columns);
        adit_fail(error, ADIT_ERROR_DATA, _("There is no column named “%s”. The columns are %s."),
                  name, names);
    }
    return column;
}

char *adit_columns_list_names(const GPtrArray *columns)
{
    g_autoptr(GPtrArray) names = g_ptr_array_sized_new(columns->len);

    for (guint i = 0; i < columns->len; i++)
        g_ptr_array_add(names, (char *)adit_column_get_name(columns->pdata[i]));
    return adit_names_list(names);
}

char *adit_columns_find_free_name(const GPtrArray *columns, const char *name)
{
    g_auto(AditLevels) names = {0};

    adit_levels_init(&names);
    for (guint i = 0; i < columns->len; i++)
        adit_levels_add(&names, adit_column_get_name(columns->pdata[i]));
    return g_strdup(adit_levels_add_unique(&names, name));
}
