/* The drop-down list of a parameter's choices, or of a table's columns. Where any text will do, a
 * last choice opens an entry. Emits "changed". */
#pragma once

#include "engine/data/table.h"
#include "engine/run/parameter.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_CHOOSER adit_chooser_get_type()
G_DECLARE_FINAL_TYPE(AditChooser, adit_chooser, ADIT, CHOOSER, GtkBox)

AditChooser *adit_chooser_new(const AditParameter *parameter);

/* A choice's key, a column's name or what was typed; NULL for no column. */
const char *adit_chooser_get_text(AditChooser *self);
void adit_chooser_set_text(AditChooser *self, const char *text);

/* For a column. The choice stays if the table has a column of that name. */
void adit_chooser_set_table(AditChooser *self, const AditTable *table);

/* Shows what the automatic choice comes to; NULL if that is not known. */
void adit_chooser_suggest(AditChooser *self, const char *key);
