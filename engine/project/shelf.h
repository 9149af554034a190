/* Keeps records out of memory, in a file without a name that goes with the shelf. Safe on any
 * thread, and shared by reference. */
#pragma once

#include "engine/project/record.h"

typedef struct AditShelf AditShelf;

AditShelf *adit_shelf_new(void);
AditShelf *adit_shelf_ref(AditShelf *shelf);
void adit_shelf_unref(AditShelf *shelf);

gboolean adit_shelf_put(AditShelf *shelf, const AditRecord *record, goffset *place, GError **error);
AditRecord *adit_shelf_get(AditShelf *shelf, goffset place, GError **error);
