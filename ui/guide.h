/* A button that opens "How to read this". */
#pragma once

#include <gtk/gtk.h>

GtkWidget *adit_guide_button_new(const char *name);

/* Without a text the button is disabled. */
void adit_guide_button_set(GtkWidget *button, const char *heading, const char *text);
