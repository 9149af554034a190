/* The roles of columns by name, so that they outlast the table that they were chosen for. */
#pragma once

#include "engine/data/table.h"

typedef GHashTable AditRoles;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditRoles, g_hash_table_unref)

AditRoles *adit_roles_new(void);
AditRoles *adit_roles_dup(AditRoles *roles);

/* There is one class: an earlier one becomes unused. */
void adit_roles_set(AditRoles *roles, const char *name, AditRole role);

/* Notes a column's present role under `name`. An identifier counts as unused. */
void adit_roles_keep(AditRoles *roles, const char *name, const AditColumn *column);

/* ADIT_ROLE_AUTOMATIC if it has none. */
AditRole adit_roles_get(AditRoles *roles, const char *name);

/* The table with these roles in place of its columns' own. An identifier stays one, unless it is
 * made the class or an input. */
AditTable *adit_roles_apply(AditRoles *roles, const AditTable *table);

/* The table with a guess for every role that is open. */
AditTable *adit_roles_settle(const AditTable *table);

/* The table lends them. */
GPtrArray *adit_table_list_role(const AditTable *table, AditRole role);

/* Whether it is categorical, may be an input, and has at most half as many values as rows. */
gboolean adit_column_has_repeats(const AditColumn *column);

/* Which categorical columns are inputs without being named. Their values must repeat. */
typedef enum {
    ADIT_CATEGORIES_NEVER,
    ADIT_CATEGORIES_IF_ALONE, /* in a table with no numeric input */
    ADIT_CATEGORIES_IF_FEW,   /* also any of up to 100 categories */
} AditCategoryUse;

/* Adds the inputs of a job that names none: the columns with some value whose role allows it. */
void adit_guess_inputs(const AditTable *table, const AditColumn *target, AditCategoryUse use,
                       GPtrArray *columns);
