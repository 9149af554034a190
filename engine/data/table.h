/* An immutable, reference-counted list of columns of equal length and distinct names. */
#pragma once

#include "engine/data/column.h"

typedef struct AditTable AditTable;

/* An empty list that owns the columns added to it. */
GPtrArray *adit_columns_new(void);

/* Takes a list from adit_columns_new() that holds at least one column. */
AditTable *adit_table_new(GPtrArray *columns);

AditTable *adit_table_ref(const AditTable *table);
void adit_table_unref(AditTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditTable, adit_table_unref)

size_t adit_table_get_rows(const AditTable *table);
size_t adit_table_get_column_count(const AditTable *table);
const AditColumn *adit_table_get_column(const AditTable *table, size_t index);

/* What its cells take if each is stored, without the names of the categories. */
double adit_table_count_bytes(const AditTable *table);

/* A list of the same columns, to make another table from. */
GPtrArray *adit_table_dup_columns(const AditTable *table);

/* Some rows, listed as uint32_t: see adit_column_pick(). */
AditTable *adit_table_pick(const AditTable *table, GBytes *rows);

/* The first column in a role, or NULL. */
const AditColumn *adit_table_find_role(const AditTable *table, AditRole role);

/* NULL, with a message that lists the table's columns, if there is none of that name. */
const AditColumn *adit_table_find(const AditTable *table, const char *name, GError **error);

/* `name`, or if one of the columns has it, the first free one of name_2, name_3, … */
char *adit_columns_find_free_name(const GPtrArray *columns, const char *name);

/* The names of some columns, quoted, for a message: “a”, “b” and 12 more. */
char *adit_columns_list_names(const GPtrArray *columns);
