/* Columns and tables of which each rank holds a share. */
#include "engine/run/shares.h"

#include "engine/data/levels.h"
#include "engine/data/order.h"

/* The keys of a categorical column among other categories. One that they lack counts as the first.
 */
static int32_t *rekey(const AditColumn *column, const GPtrArray *levels)
{
    const size_t rows = adit_column_get_rows(column);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree int32_t *places = g_new(int32_t, adit_column_get_level_count(column) + 1);
    int32_t *keys = g_new(int32_t, rows + 1);

    for (guint key = 0; key < levels->len; key++)
        g_hash_table_insert(known, levels->pdata[key], GUINT_TO_POINTER(key));
    places[0] = ADIT_NO_KEY;
    for (size_t key = 0; key < adit_column_get_level_count(column); key++)
        places[key + 1] =
            GPOINTER_TO_INT(g_hash_table_lookup(known, adit_column_get_level(column, key)));
    for (size_t row = 0; row < rows; row++)
        keys[row] = places[adit_column_get_key(column, row) + 1];
    return keys;
}

/* With the categories of all ranks, by first appearance, but with no more than one over `most`. */
static AditColumn *unite(AditPeers *peers, const AditColumn *column, size_t most)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();

    for (size_t key = 0; key < MIN(adit_column_get_level_count(column), most + 1); key++)
        g_ptr_array_add(own, (char *)adit_column_get_level(column, key));

    g_autoptr(GPtrArray) levels = adit_peers_unite(peers, own);
    g_ptr_array_set_size(levels, (int)MIN(levels->len, most + 1));
    return adit_column_new_counted(adit_column_get_name(column), rekey(column, levels),
                                   adit_column_get_rows(column), levels,
                                   adit_column_get_missing(column), adit_column_get_role(column));
}

AditColumn *adit_share_to_categorical(AditPeers *peers, const AditColumn *column, size_t most)
{
    g_autoptr(AditColumn) own = adit_column_to_categorical(column, most);

    if (!peers || adit_column_get_levels(column))
        return g_steal_pointer(&own);
    if (adit_peers_total(peers, !own, NULL) > 0)
        return NULL;

    g_autoptr(AditColumn) united = unite(peers, own, most);
    return adit_column_to_categorical(united, most);
}

AditColumn *adit_share_to_ordered(AditPeers *peers, const AditColumn *column, size_t most)
{
    g_autoptr(AditColumn) unordered = adit_share_to_categorical(peers, column, most);

    return unordered ? adit_column_to_ordered(unordered, most) : NULL;
}

void adit_share_join(AditPeers *peers, AditDataset *dataset, gboolean have_same_categories)
{
    g_autoptr(AditTable) own = dataset->table;
    const size_t count = adit_table_get_column_count(own);
    const size_t rows = adit_peers_total(peers, adit_table_get_rows(own), &dataset->first_row);
    g_autofree int64_t *gaps = g_new(int64_t, count);
    GPtrArray *columns = adit_columns_new();

    for (size_t i = 0; i < count; i++)
        gaps[i] = (int64_t)adit_column_get_missing(adit_table_get_column(own, i));
    adit_peers_sum(peers, gaps, count);
    for (size_t i = 0; i < count; i++) {
        const AditColumn *column = adit_table_get_column(own, i);
        g_autoptr(AditColumn) united = adit_column_get_levels(column) && !have_same_categories
                                           ? unite(peers, column, ADIT_MOST_SHARED_CATEGORIES)
                                           : NULL;
        g_autoptr(AditColumn) identifier =
            united && adit_column_get_level_count(united) > ADIT_MOST_SHARED_CATEGORIES
                ? adit_column_with_role(united, ADIT_ROLE_IDENTIFIER)
                : NULL;

        column = united ? united : column;
        g_ptr_array_add(columns, adit_column_as_share(identifier ? identifier : column,
                                                      (AditExtent){rows, (size_t)gaps[i]}));
    }
    dataset->table = adit_table_new(columns);
}

AditColumn *adit_share_collect(AditPeers *peers, const AditColumn *column)
{
    const char *name = adit_column_get_name(column);
    size_t rows = adit_column_get_rows(column);
    g_autoptr(GPtrArray) levels = adit_column_get_levels(column)
                                      ? adit_peers_unite(peers, adit_column_get_levels(column))
                                      : NULL;
    g_autofree void *cells = levels ? (void *)rekey(column, levels) : g_new(double, rows);

    for (size_t row = 0; !levels && row < rows; row++)
        ((double *)cells)[row] = adit_column_get_number(column, row);
    cells = adit_peers_collect(peers, cells, &rows, levels ? sizeof(int32_t) : sizeof(double));
    if (adit_peers_get_rank(peers) > 0)
        return NULL;
    return levels ? adit_column_new_keyed(name, g_steal_pointer(&cells), rows, levels)
                  : adit_column_new_numeric(name, g_steal_pointer(&cells), rows);
}
