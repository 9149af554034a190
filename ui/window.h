/* The main window. */
#pragma once

#include <adwaita.h>

#define ADIT_TYPE_WINDOW adit_window_get_type()
G_DECLARE_FINAL_TYPE(AditWindow, adit_window, ADIT, WINDOW, AdwApplicationWindow)

void adit_window_open(AditWindow *self, GFile *file);

/* Asks whether to recover what an earlier Adit has left unsaved, if there is any. */
void adit_window_offer_recovery(AditWindow *self);
