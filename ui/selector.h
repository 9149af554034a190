/* The one selection of rows that all views of a window share. It remembers the parts that it was
 * put together from. Emits "changed", also when the open table does. */
#pragma once

#include "engine/project/record.h"
#include "engine/report/link.h"
#include "ui/preparation.h"

#include <gdk/gdk.h>

#define ADIT_TYPE_SELECTOR adit_selector_get_type()
G_DECLARE_FINAL_TYPE(AditSelector, adit_selector, ADIT, SELECTOR, GObject)

AditSelector *adit_selector_new(AditPreparation *preparation);

/* NULL while there is none. */
const AditRowSet *adit_selector_get_rows(AditSelector *self);

/* Of AditRowSet. No row is in two. */
const GPtrArray *adit_selector_get_parts(AditSelector *self);

/* It grows with each change. */
guint adit_selector_get_revision(AditSelector *self);

/* With Shift it adds the rows as a further part, with Ctrl it takes them away, and otherwise they
 * replace the selection. `rows` may be NULL. */
void adit_selector_pick(AditSelector *self, const AditRowSet *rows, GdkModifierType keys);

/* Among the rows in use. */
void adit_selector_invert(AditSelector *self);

/* Without references of its own, and without a report unless the run's rows are the open table's.
 * `record` may be NULL. */
AditLink adit_selector_link(AditSelector *self, const AditRecord *record);
