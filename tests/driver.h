/* Drives the real window as a user does: it reads the accessibility tree, and xdotool presses the
 * keys and moves the pointer. Every wait ends the test if it lasts too long. */
#pragma once

#include "tests/accessible.h"
#include "tests/support.h"

/* Starts the program, on a file unless that is NULL. GTK's warnings are fatal in it. */
void driver_start(const char *file);

/* The same without waiting for its window, which a dialog may block. */
void driver_launch(const char *file);

/* Closes the window without saving, and checks that the program exits cleanly. */
void driver_close(void);
void driver_kill(void);

/* While its disk is full, the program can write no file past a few kilobytes. */
void driver_fill_disk(gboolean is_full);

/* Waits for a node with this role whose name matches a regular expression. */
void driver_expect(AtspiRole role, const char *pattern);
void driver_expect_label(const char *pattern);
void driver_expect_none(AtspiRole role, const char *pattern);

void driver_press(const char *button);

/* Sets the text of an entry, or with NULL of the one that has the focus. */
void driver_fill(const char *entry, const char *text);
void driver_search(const char *text);

/* Moves the pointer to the middle of a node in the window with this title, and may click. */
void driver_point(const char *window, AtspiRole role, const char *pattern, gboolean clicks);

/* Sends keys, such as "ctrl+o", to the window whose title matches, or with NULL to an open popover.
 */
void driver_key(const char *window, const char *keys);

/* Answers the file chooser with this title. */
void driver_choose_file(const char *title, const char *path);

/* Gets as far as the wizard. */
void driver_open(const char *path);

/* Opens a drop-down list, moves in it by a key, and chooses. */
void driver_choose(const char *window, const char *drop_down, const char *key);

/* Through places in a figure, as shares of its width and height, with a key held unless it is NULL.
 */
void driver_drag(const char *figure, const char *key, const double (*path)[2], size_t count);

char *driver_read_clipboard(const char *type);
