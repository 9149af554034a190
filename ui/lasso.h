/* A drag or a click that selects rows in a figure. A nearly straight drag spans a box, and any
 * other encloses what it goes around. */
#pragma once

#include "ui/figures/marks.h"
#include "ui/selector.h"

#include <gtk/gtk.h>

/* `path` holds the AditPoint that the pointer has passed. Returns the outline: one point for a
 * click. */
GArray *adit_lasso_close(const GArray *path);

void adit_lasso_draw(const GArray *path, const graphene_rect_t *bounds, GtkSnapshot *snapshot);

/* Finds the rows on another thread, and picks them. Takes `outline`, which is on the sheet. */
void adit_lasso_select(AditSelector *selector, const AditFigure *figure, const AditSheet *sheet,
                       const AditLink *link, GArray *outline, GdkModifierType keys);
