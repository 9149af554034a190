/* Small helpers that several widgets share. */
#pragma once

#include <adwaita.h>

#define ADIT_RESOURCE(name) "/org/adit/Adit/" name

/* Names a control for screen readers, and gives it a tooltip unless that is NULL. */
void adit_widget_describe(void *widget, const char *name, const char *tooltip);

/* Plain text on the left, with a style class unless that is NULL. */
GtkWidget *adit_label_new(const char *text, const char *style);

/* The same on one line, shortened in the middle where it does not fit. */
GtkWidget *adit_line_new(const char *text, const char *style);

/* A drop-down list whose button shortens a long choice rather than growing. */
GtkWidget *adit_drop_down_new(void);

/* Replaces the choices with a NULL-terminated list. */
void adit_drop_down_set_choices(GtkDropDown *drop_down, const char *const *choices, guint selected);

/* Makes a menu button look like a drop-down list, and returns its label. */
GtkWidget *adit_menu_button_add_face(GtkMenuButton *button);

void adit_box_clear(GtkBox *box);

/* Shows a message, as plain text, over the widget's window. */
void adit_alert(void *widget, const char *heading, const char *body);

typedef void (*AditChosenFunc)(void *widget, GFile *file);

/* Calls `chosen` unless the user cancels or the widget is gone. `name` may be NULL. */
void adit_choose_file(void *widget, GtkFileChooserAction action, const char *title,
                      const char *name, AditChosenFunc chosen);
