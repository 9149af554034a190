/* The selected rows in a figure: showing them, and finding those under a click or in a lasso. Safe
 * on any thread. */
#pragma once

#include "engine/report/link.h"
#include "ui/figures/drawing.h"

/* Whether the figure's marks stand for rows. */
gboolean adit_figure_has_rows(const AditFigure *figure, const AditLink *link);

/* Over the figure, once that is drawn. */
void adit_marks_draw(const AditFigure *figure, const AditSheet *sheet, const AditLink *link,
                     const AditRowSet *selected, cairo_t *cairo);

/* `outline` holds AditPoint on the sheet. One point is a click, which takes a unit, a dot, a
 * bin, or the whole of a cluster, bicluster or class. NULL if there is nothing. */
AditRowSet *adit_marks_find(const AditFigure *figure, const AditSheet *sheet, const AditLink *link,
                            const GArray *outline);
