/* Small helpers that several widgets share. */
#pragma once

#include "engine/data/table.h"

#include <adwaita.h>

#define ADIT_RESOURCE(name) "/org/adit/Adit/" name

/* Gives a class a signal without arguments. */
void adit_signal_add(void *class, const char *name);

/* Names a control for screen readers, and gives it a tooltip unless that is NULL. */
void adit_widget_describe(void *widget, const char *name, const char *tooltip);

/* Plain text on the left, with a style class unless that is NULL. */
GtkWidget *adit_label_new(const char *text, const char *style);

/* The same on one line, shortened in the middle where it does not fit. */
GtkWidget *adit_line_new(const char *text, const char *style);

/* The same on as many lines as it takes, without ever widening its container. */
GtkWidget *adit_paragraph_new(const char *text, const char *style);

/* A drop-down list whose button shortens a long choice rather than growing. */
GtkWidget *adit_drop_down_new(void);

/* Replaces the choices with a NULL-terminated list. */
void adit_drop_down_set_choices(GtkDropDown *drop_down, const char *const *choices, guint selected);

/* Makes a menu button look like a drop-down list, and returns its label. */
GtkWidget *adit_menu_button_add_face(GtkMenuButton *button);

/* A box of some widgets, which end with NULL. */
GtkWidget *adit_box_new(GtkOrientation orientation, int spacing, ...) G_GNUC_NULL_TERMINATED;
#define adit_row_new(spacing, ...)                                                                 \
    adit_box_new(GTK_ORIENTATION_HORIZONTAL, spacing, __VA_ARGS__, NULL)
#define adit_stack_new(spacing, ...)                                                               \
    adit_box_new(GTK_ORIENTATION_VERTICAL, spacing, __VA_ARGS__, NULL)

/* As tall as its child, up to what fits on a small screen. */
GtkWidget *adit_scrolled_new(GtkWidget *child);

/* Adds a style class, and returns the widget. */
GtkWidget *adit_styled(void *widget, const char *style);

/* Names the action of a button, and returns the button. */
GtkWidget *adit_with_action(void *button, const char *action);

/* A button of some type that shows `label`, which may have a mnemonic, or else an icon. */
GtkWidget *adit_button_new(GType type, const char *label, const char *icon, const char *tooltip);

/* Toggle buttons side by side for a NULL-terminated list of labels marked with N_(). They are also
 * put in `buttons`. `on_clicked` gets `data`, then the button. */
GtkWidget *adit_toggles_new(const char *const *labels, GtkWidget **buttons, GCallback on_clicked,
                            void *data);

/* Adds the buttons for win.zoom. */
void adit_box_add_zoom(GtkBox *box);

void adit_window_close_on_escape(void *window);

/* Enter on a closed drop-down list then presses the default button, if it can. Space opens the
 * list. */
void adit_window_confirm_on_enter(void *window);

/* Makes a window a modal dialog around `body`, with Cancel and a default button, which it returns.
 */
GtkWidget *adit_dialog_frame(void *window, void *parent, const char *title, const char *accept,
                             GtkWidget *body);

/* Such as "150 rows, 5 columns". */
char *adit_table_describe_size(const AditTable *table);

void adit_box_clear(GtkBox *box);

/* A message of the engine without its hints for the command line, such as "(--skip)". */
char *adit_message_without_flags(const char *message);

/* Shows a message, as plain text, over the widget's window. */
void adit_alert(void *widget, const char *heading, const char *body);

typedef void (*AditChosenFunc)(void *widget, GFile *file);

/* Calls `chosen` unless the user cancels or the widget is gone. `name` may be NULL. */
void adit_choose_file(void *widget, GtkFileChooserAction action, const char *title,
                      const char *name, AditChosenFunc chosen);

/* One of those in menus.ui. */
GMenuModel *adit_menu_get(const char *id);

/* Asks a question, as plain text. `answers` are pairs of an id and a label, and end with NULL; the
 * first is that of Escape, and the last the default. `answered` gets `data`, then the id. */
AdwMessageDialog *adit_ask(void *widget, const char *heading, const char *body,
                           const char *const *answers, GCallback answered, void *data);
