/* The controls for a table's class and inputs. Emits "target-changed". */
#pragma once

#include "engine/run/job.h"

#include <adwaita.h>

#define ADIT_TYPE_VARIABLES adit_variables_get_type()
G_DECLARE_FINAL_TYPE(AditVariables, adit_variables, ADIT, VARIABLES, GtkBox)

AditVariables *adit_variables_new(GtkSizeGroup *labels);

/* Guesses the class, and the inputs. */
void adit_variables_set_table(AditVariables *self, const AditTable *table);

/* Whether categorical columns are offered as inputs. */
void adit_variables_take_categories(AditVariables *self, gboolean takes_categories);

/* NULL if there is none. */
const AditColumn *adit_variables_get_target(AditVariables *self);

/* Sets the job's class and inputs. */
void adit_variables_apply(AditVariables *self, AditJob *job);
