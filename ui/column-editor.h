/* The part of the import wizard where a file's columns get their names, types and roles.
 *
 * Signals: changed (), when it has changed the import options; selected (). */
#pragma once

#include "engine/data/dataset.h"
#include "engine/data/roles.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_COLUMN_EDITOR adit_column_editor_get_type()
G_DECLARE_FINAL_TYPE(AditColumnEditor, adit_column_editor, ADIT, COLUMN_EDITOR, GtkBox)

/* It edits the lists of columns in `options`, which must outlast it. */
AditColumnEditor *adit_column_editor_new(AditJob *options, gboolean has_roles);

void adit_column_editor_show(AditColumnEditor *self, const AditDataset *preview);

/* By the names that the columns have in a dataset. */
void adit_column_editor_set_roles(AditColumnEditor *self, AditRoles *roles,
                                  const AditDataset *dataset);
AditRoles *adit_column_editor_dup_roles(AditColumnEditor *self, const AditDataset *dataset);

/* Forgets every choice. */
void adit_column_editor_reset(AditColumnEditor *self);

/* By the place in the preview's table; SIZE_MAX if none of its columns is selected alone. */
size_t adit_column_editor_get_selected(AditColumnEditor *self);
void adit_column_editor_select(AditColumnEditor *self, size_t index);
