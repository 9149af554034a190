/* The dialog that describes a cluster or a board, and tests the connection to it. */
#pragma once

#include "engine/hosts/profile-store.h"

#include <adwaita.h>

#define ADIT_TYPE_PROFILE_DIALOG adit_profile_dialog_get_type()
G_DECLARE_FINAL_TYPE(AditProfileDialog, adit_profile_dialog, ADIT, PROFILE_DIALOG, AdwWindow)

/* Gets the name that a profile has been saved under, or NULL if it has been removed. */
typedef void (*AditProfileFunc)(void *owner, const AditProfileKind *kind, const char *name);

/* `owner` is a widget, and `profile` is NULL for a new one. */
void adit_profile_dialog_present(void *owner, const AditProfileKind *kind, const AditJob *profile,
                                 AditProfileFunc on_changed);
