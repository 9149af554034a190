/* The keys, and the window that lists them. */
#pragma once

#include <gtk/gtk.h>

void adit_shortcuts_install(GtkApplication *application);
void adit_shortcuts_present(GtkWindow *parent);
