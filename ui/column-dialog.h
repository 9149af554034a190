/* The dialog that makes a new column, as a step of preparation. */
#pragma once

#include "ui/selector.h"

#include <adwaita.h>

/* Of the groups of the link's run or, if it has no report, of the parts of the selection. */
void adit_column_dialog_present(void *parent, AditPreparation *preparation, AditSelector *selector,
                                const AditLink *link);
