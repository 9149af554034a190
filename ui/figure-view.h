/* Shows a figure, drawn on another thread, with zooming, panning and the facts under the pointer.
 */
#pragma once

#include "engine/report/figure.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_FIGURE_VIEW adit_figure_view_get_type()
G_DECLARE_FINAL_TYPE(AditFigureView, adit_figure_view, ADIT, FIGURE_VIEW, GtkWidget)

/* `figure` may be NULL. The zoom stays while one map replaces another of the same shape. */
void adit_figure_view_show(AditFigureView *self, const AditFigure *figure);

/* About the middle of the view. A factor of 0 shows the whole figure. */
void adit_figure_view_zoom(AditFigureView *self, double factor);
