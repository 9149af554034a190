/* The roles of columns: chosen by name, or guessed. */
#include "engine/data/roles.h"

AditRoles *adit_roles_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void copy_role(void *name, void *role, void *roles)
{
    g_hash_table_insert(roles, g_strdup(name), role);
}

AditRoles *adit_roles_dup(AditRoles *roles)
{
    AditRoles *copy = adit_roles_new();

    g_hash_table_foreach(roles, copy_role, copy);
    return copy;
}

void adit_roles_set(AditRoles *roles, const char *name, AditRole role)
{
    GHashTableIter iterator;
    void *other = NULL;

    g_hash_table_iter_init(&iterator, roles);
    while (role == ADIT_ROLE_CLASS && g_hash_table_iter_next(&iterator, NULL, &other)) {
        if (GPOINTER_TO_UINT(other) == ADIT_ROLE_CLASS)
            g_hash_table_iter_replace(&iterator, GUINT_TO_POINTER(ADIT_ROLE_UNUSED));
    }
    copy_role((char *)name, GUINT_TO_POINTER(role), roles);
}

void adit_roles_keep(AditRoles *roles, const char *name, const AditColumn *column)
{
    copy_role((char *)name, GUINT_TO_POINTER(MIN(adit_column_get_role(column), ADIT_ROLE_UNUSED)),
              roles);
}

AditRole adit_roles_get(AditRoles *roles, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(roles, name));
}

AditTable *adit_roles_apply(AditRoles *roles, const AditTable *table)
{
    GPtrArray *columns = adit_columns_new();
    gboolean has_class = FALSE;

    for (size_t i = 0; i < adit_table_get_column_count(table); i++)
        has_class |= adit_roles_get(roles, adit_column_get_name(adit_table_get_column(table, i))) ==
                     ADIT_ROLE_CLASS;
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        const AditRole own = adit_column_get_role(column);
        AditRole role = adit_roles_get(roles, adit_column_get_name(column));

        if (role == ADIT_ROLE_AUTOMATIC ||
            (role == ADIT_ROLE_UNUSED && own == ADIT_ROLE_IDENTIFIER))
            role = own == ADIT_ROLE_CLASS && has_class ? ADIT_ROLE_UNUSED : own;
        g_ptr_array_add(columns, adit_column_with_role(column, role));
    }
    return adit_table_new(columns);
}

GPtrArray *adit_table_list_role(const AditTable *table, AditRole role)
{
    GPtrArray *columns = g_ptr_array_new();

    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        if (adit_column_get_role(adit_table_get_column(table, i)) == role)
            g_ptr_array_add(columns, (void *)adit_table_get_column(table, i));
    }
    return columns;
}

gboolean adit_column_has_repeats(const AditColumn *column)
{
    return adit_column_get_levels(column) && adit_column_get_role(column) <= ADIT_ROLE_INPUT &&
           2 * adit_column_get_level_count(column) <= adit_column_get_whole(column).rows;
}

static void add_inputs(const AditTable *table, const AditColumn *target, size_t most_categories,
                       GPtrArray *columns)
{
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);

        if (column != target && adit_column_get_role(column) <= ADIT_ROLE_INPUT &&
            adit_column_get_whole(column).missing < adit_column_get_whole(column).rows &&
            (!adit_column_get_levels(column) ||
             (adit_column_has_repeats(column) &&
              adit_column_get_level_count(column) <= most_categories)))
            g_ptr_array_add(columns, (void *)column);
    }
}

void adit_guess_inputs(const AditTable *table, const AditColumn *target, AditCategoryUse use,
                       GPtrArray *columns)
{
    enum { FEW_CATEGORIES = 100 };

    add_inputs(table, target, use == ADIT_CATEGORIES_IF_FEW ? FEW_CATEGORIES : 0, columns);
    if (columns->len == 0 && use != ADIT_CATEGORIES_NEVER)
        add_inputs(table, target, SIZE_MAX, columns);
}

/* One named as a class is, or else the last categorical one whose values repeat. */
static const AditColumn *guess_class(const AditTable *table)
{
    static const char *const usual_names[] = {"class", "target", "label", NULL};
    const AditColumn *guess = NULL;

    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        g_autofree char *name = g_ascii_strdown(adit_column_get_name(column), -1);

        if (adit_column_get_role(column) != ADIT_ROLE_AUTOMATIC)
            continue;
        if (g_strv_contains(usual_names, name))
            return column;
        if (adit_column_has_repeats(column) && adit_column_get_level_count(column) > 1)
            guess = column;
    }
    return guess;
}

AditTable *adit_roles_settle(const AditTable *table)
{
    const AditColumn *target = adit_table_find_role(table, ADIT_ROLE_CLASS);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    g_autoptr(AditRoles) roles = adit_roles_new();

    target = target ? target : guess_class(table);
    adit_guess_inputs(table, target, ADIT_CATEGORIES_IF_ALONE, inputs);
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        if (adit_column_get_role(adit_table_get_column(table, i)) == ADIT_ROLE_AUTOMATIC)
            adit_roles_set(roles, adit_column_get_name(adit_table_get_column(table, i)),
                           ADIT_ROLE_UNUSED);
    }
    for (guint i = 0; i < inputs->len; i++)
        adit_roles_set(roles, adit_column_get_name(inputs->pdata[i]), ADIT_ROLE_INPUT);
    if (target)
        adit_roles_set(roles, adit_column_get_name(target), ADIT_ROLE_CLASS);
    return adit_roles_apply(roles, table);
}
