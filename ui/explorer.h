/* A summary of every column of the prepared table, above a figure of one, two or all of them. It
 * does no work while it is out of sight. Emits "changed" when its figure has. */
#pragma once

#include "ui/figure-view.h"
#include "ui/preparation.h"

#include <adwaita.h>

#define ADIT_TYPE_EXPLORER adit_explorer_get_type()
G_DECLARE_FINAL_TYPE(AditExplorer, adit_explorer, ADIT, EXPLORER, AdwBin)

void adit_explorer_follow(AditExplorer *self, AditPreparation *preparation, AditSelector *selector);

/* NULL if there is none. */
const AditFigure *adit_explorer_get_figure(AditExplorer *self);

AditFigureView *adit_explorer_get_figure_view(AditExplorer *self);
void adit_explorer_show_guide(AditExplorer *self);
