/* The dialog in which variables are dragged into Class and Inputs, after Sipina's. */
#pragma once

#include "ui/preparation.h"

#include <adwaita.h>

#define ADIT_TYPE_ROLES_DIALOG adit_roles_dialog_get_type()
G_DECLARE_FINAL_TYPE(AditRolesDialog, adit_roles_dialog, ADIT, ROLES_DIALOG, AdwWindow)

/* Sets the preparation's roles, unless the user cancels. */
void adit_roles_dialog_present(void *parent, AditPreparation *preparation);
