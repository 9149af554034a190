/* A strip that counts the selected rows and offers what can be done with them. It hides while there
 * are none. */
#pragma once

#include "ui/selector.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_SELECTION_BAR adit_selection_bar_get_type()
G_DECLARE_FINAL_TYPE(AditSelectionBar, adit_selection_bar, ADIT, SELECTION_BAR, GtkBox)

void adit_selection_bar_follow(AditSelectionBar *self, AditSelector *selector);
