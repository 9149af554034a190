/* The controls for a table's class and inputs. */
#pragma once

#include "engine/run/job.h"

#include <adwaita.h>

#define ADIT_TYPE_VARIABLES adit_variables_get_type()
G_DECLARE_FINAL_TYPE(AditVariables, adit_variables, ADIT, VARIABLES, GtkBox)

AditVariables *adit_variables_new(GtkSizeGroup *labels);

/* Guesses the class, and makes every other numeric column an input. */
void adit_variables_set_table(AditVariables *self, const AditTable *table);

/* Sets the job's class, and the numeric columns that it ignores. */
void adit_variables_apply(AditVariables *self, AditJob *job);
