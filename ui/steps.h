/* The list of the steps that lead from the file to the table, where they are added and changed. */
#pragma once

#include "ui/preparation.h"

#include <gtk/gtk.h>

#define ADIT_TYPE_STEPS adit_steps_get_type()
G_DECLARE_FINAL_TYPE(AditSteps, adit_steps, ADIT, STEPS, GtkBox)

void adit_steps_follow(AditSteps *self, AditPreparation *preparation);
