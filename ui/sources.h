/* The tables on offer without a file chooser: built-in samples and recent files. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
    char *uri;
    char *name;
    char *detail;
} AditSource;

/* Arrays of AditSource. */
GArray *adit_sources_list_samples(void);
GArray *adit_sources_list_recent(void);

/* The id of the method that a sample is made for; or NULL. */
const char *adit_sources_suggest_method(GFile *file);

/* Adds a file to the desktop's recent files, unless it is a sample. */
void adit_sources_remember(GFile *file);

/* Refills a menu with both lists, whose items activate win.open-uri, and the other ways to a table.
 */
void adit_sources_fill_menu(GMenu *menu);
