/* Some rows of a table, by the numbers that people know them by: from 1, and as they were before
 * preparation. Whoever makes a set fills it, and from then on it is immutable and shared. */
#pragma once

#include <glib.h>

enum { ADIT_MOST_PARTS = 26 }; /* of a selection, which are kept apart */

typedef struct {
    size_t rows; /* of the table */
    size_t count;
    guint8 flags[]; /* by number */
} AditRowSet;

AditRowSet *adit_row_set_new(size_t rows);
AditRowSet *adit_row_set_ref(const AditRowSet *set);
void adit_row_set_unref(AditRowSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditRowSet, adit_row_set_unref)

/* An empty list that owns the sets added to it. */
GPtrArray *adit_row_sets_new(void);
void adit_row_sets_extend(GPtrArray *sets, const GPtrArray *more);

/* `set` may be NULL. */
static inline gboolean adit_row_set_has(const AditRowSet *set, size_t number)
{
    return set && number <= set->rows && set->flags[number];
}

/* Passes over a number that the table lacks. */
static inline void adit_row_set_add(AditRowSet *set, size_t number)
{
    if (number < 1 || number > set->rows)
        return;
    set->count += !set->flags[number];
    set->flags[number] = 1;
}

/* Adds the rows that are in `from`, or with NULL in the table, and not in `except`, which may be
 * NULL too. */
void adit_row_set_add_all(AditRowSet *set, const AditRowSet *from, const AditRowSet *except);

/* Such as "1-50 73". */
char *adit_row_set_print(const AditRowSet *set);

/* Takes spaces or commas between the ranges, which must not run past the table or overlap much. */
AditRowSet *adit_row_set_parse(const char *text, size_t rows, GError **error);

/* Calls `function` for each number in such a text. */
gboolean adit_row_ranges_visit(const char *text, size_t rows, void (*function)(void *, size_t),
                               void *data, GError **error);

/* Adds a range to such a text. */
void adit_row_ranges_append(GString *text, size_t first, size_t last);
