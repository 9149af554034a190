/* Shows a figure, drawn on another thread, with zooming, panning, selecting and the facts under
 * the pointer. */
#pragma once

#include "ui/selector.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_FIGURE_VIEW adit_figure_view_get_type()
G_DECLARE_FINAL_TYPE(AditFigureView, adit_figure_view, ADIT, FIGURE_VIEW, GtkWidget)

/* Without this it neither shows nor changes a selection. */
void adit_figure_view_follow(AditFigureView *self, AditSelector *selector);

/* `figure` and `link` may be NULL. The zoom stays while one map replaces another of its shape. */
void adit_figure_view_show(AditFigureView *self, const AditFigure *figure, const AditLink *link);
gboolean adit_figure_view_can_select(AditFigureView *self);

/* About the middle of the view. A factor of 0 shows the whole figure. */
void adit_figure_view_zoom(AditFigureView *self, double factor);
