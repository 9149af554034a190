/* A list of columns, each marked with its type, in which any number can be selected. Its cost
 * hardly depends on their number.
 *
 * Signals: selected (), when the user changes the selection; activated (), on Return or a double
 * click; dropped (), when the selection of another list is dragged onto it. */
#pragma once

#include "engine/import/options.h"

#include <adwaita.h>

#define ADIT_TYPE_COLUMN_LIST adit_column_list_get_type()
G_DECLARE_FINAL_TYPE(AditColumnList, adit_column_list, ADIT, COLUMN_LIST, AdwBin)

typedef struct {
    const char *key; /* distinct */
    const char *name;
    AditReadType type;
    const char *detail; /* each may be NULL */
    const char *note;
} AditColumnLine;

/* An entry that narrows the lists which are made with it. Down or Return leads to the first
 * column that it finds. */
GtkWidget *adit_column_search_new(void);

/* `name` is for screen readers. `search` may be NULL. */
AditColumnList *adit_column_list_new(const char *name, GtkWidget *search, gboolean can_drag);

/* The lines that have been added, as copies, replace those on show at the next call of show. The
 * selection stays with its keys. */
void adit_column_list_add(AditColumnList *self, AditColumnLine line);
void adit_column_list_add_column(AditColumnList *self, const AditColumn *column,
                                 const char *detail);
void adit_column_list_show(AditColumnList *self);

/* The selected keys in order, lent until the next show. */
GPtrArray *adit_column_list_dup_selection(AditColumnList *self);

/* Selects these alone, and scrolls to the first. `keys` may be NULL. */
void adit_column_list_select(AditColumnList *self, const GPtrArray *keys);

/* From now on a key stays selected while the search hides it, or if no line has it. */
void adit_column_list_keep_hidden(AditColumnList *self);

/* A button that selects every column that the search has found. */
GtkWidget *adit_column_list_make_select_all(AditColumnList *self);
