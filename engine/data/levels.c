/* A set of strings, numbered in the order in which they first appear. */
#include "engine/data/levels.h"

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
