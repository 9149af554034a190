/* The dialog for one step of preparation, which tries the step as it is edited. */
#pragma once

#include "ui/preparation.h"

#include <adwaita.h>

#define ADIT_TYPE_STEP_DIALOG adit_step_dialog_get_type()
G_DECLARE_FINAL_TYPE(AditStepDialog, adit_step_dialog, ADIT, STEP_DIALOG, AdwWindow)

/* Starts from `step`, and puts the result in a place of the preparation unless the user cancels. */
void adit_step_dialog_present(void *parent, AditPreparation *preparation, size_t place,
                              const AditJob *step);
