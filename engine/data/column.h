/* A named, immutable, reference-counted column of numbers or categories. */
#pragma once

#include "engine/base/format.h"

#include <stdint.h>

enum { ADIT_NO_KEY = -1 };

typedef enum { ADIT_COLUMN_NUMERIC, ADIT_COLUMN_CATEGORICAL } AditColumnType;

/* What a column is for. */
typedef enum {
    ADIT_ROLE_AUTOMATIC, /* nobody has said */
    ADIT_ROLE_INPUT,
    ADIT_ROLE_CLASS,
    ADIT_ROLE_UNUSED,
    ADIT_ROLE_IDENTIFIER,
    ADIT_ROLE_SPLIT, /* its key is 0 in the rows for training, and 1 in those for testing */
} AditRole;

typedef struct AditColumn AditColumn;

/* Takes `values`, in which NaN marks a missing cell. */
AditColumn *adit_column_new_numeric(const char *name, double *values, size_t rows);

/* Takes `keys`, each an index into `levels` or ADIT_NO_KEY. */
AditColumn *adit_column_new_keyed(const char *name, int32_t *keys, size_t rows, GPtrArray *levels);

/* A numeric column whose row i holds values[keys[i]]. Takes `values`; several columns can share
 * the keys. */
AditColumn *adit_column_new_lookup(const char *name, GBytes *keys, double *values);

/* A categorical column from a string for each row, or NULL where it is missing. */
AditColumn *adit_column_new_text(const char *name, const char *const *cells, size_t rows);

/* Takes `cells`, of which `missing` are: keys if there are `levels`, and otherwise numbers. */
AditColumn *adit_column_new_counted(const char *name, void *cells, size_t rows, GPtrArray *levels,
                                    size_t missing, AditRole role);

/* The same from cells that it refers to. */
AditColumn *adit_column_new_from_bytes(const char *name, GBytes *cells, GPtrArray *levels,
                                       size_t missing, AditRole role);

/* The same cells under another name, or in another role. */
AditColumn *adit_column_rename(const AditColumn *column, const char *name);
AditColumn *adit_column_with_role(const AditColumn *column, AditRole role);

/* Some consecutive rows, without a copy. */
AditColumn *adit_column_slice(const AditColumn *column, size_t first, size_t count);

typedef struct {
    size_t rows;
    size_t missing;
} AditExtent;

/* The same cells as one rank's share of a column of this extent. */
AditColumn *adit_column_as_share(const AditColumn *column, AditExtent whole);

/* Some rows, listed as uint32_t. Numbers are looked up rather than copied, and categories that no
 * longer occur are dropped. `shared` keeps the keys that the columns of one table have in common.
 */
AditColumn *adit_column_pick(const AditColumn *column, GBytes *rows, GHashTable *shared);

AditColumn *adit_column_ref(const AditColumn *column);
void adit_column_unref(AditColumn *column);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditColumn, adit_column_unref)

const char *adit_column_get_name(const AditColumn *column);
AditColumnType adit_column_get_type(const AditColumn *column);
AditRole adit_column_get_role(const AditColumn *column);
size_t adit_column_get_rows(const AditColumn *column);
size_t adit_column_get_missing(const AditColumn *column);
gboolean adit_column_is_missing(const AditColumn *column, size_t row);

/* Over all ranks. Whatever decides the steps of a run must go by this. */
AditExtent adit_column_get_whole(const AditColumn *column);

/* For numeric columns. */
double adit_column_get_number(const AditColumn *column, size_t row);
void adit_column_gather(const AditColumn *column, const uint32_t *rows, size_t count,
                        double *values);

/* The numbers row by row; NULL if they are looked up. */
const double *adit_column_peek_values(const AditColumn *column);

/* For categorical columns. */
GPtrArray *adit_column_get_levels(const AditColumn *column);
size_t adit_column_get_level_count(const AditColumn *column);
const char *adit_column_get_level(const AditColumn *column, size_t key);
int32_t adit_column_get_key(const AditColumn *column, size_t row);
const int32_t *adit_column_peek_keys(const AditColumn *column);

/* A cell as text, "NA" if it is missing. It lasts as long as both the column and the buffer. */
const char *adit_column_format(const AditColumn *column, size_t row, int digits, AditText *buffer);

/* The same with every digit, and the locale's decimal mark. */
const char *adit_column_format_whole(const AditColumn *column, size_t row, AditText *buffer);

/* Whether each of some row numbers is the one before it plus one. */
gboolean adit_rows_are_consecutive(const uint32_t *rows, size_t count);
