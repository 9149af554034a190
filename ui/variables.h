/* The controls for the open table's class and inputs. Emits "changed" when the table has. */
#pragma once

#include "ui/preparation.h"

#include <adwaita.h>

#define ADIT_TYPE_VARIABLES adit_variables_get_type()
G_DECLARE_FINAL_TYPE(AditVariables, adit_variables, ADIT, VARIABLES, GtkBox)

AditVariables *adit_variables_new(GtkSizeGroup *labels);
void adit_variables_follow(AditVariables *self, AditPreparation *preparation);

/* Whether categorical columns count as inputs. */
void adit_variables_take_categories(AditVariables *self, gboolean takes_categories);

/* NULL if there is none. */
const AditTable *adit_variables_get_table(AditVariables *self);
const AditColumn *adit_variables_get_target(AditVariables *self);

/* Sets the job's class and inputs. */
void adit_variables_apply(AditVariables *self, AditJob *job);

/* FALSE while steps are under way, one of which may make the class. */
gboolean adit_variables_are_settled(AditVariables *self);
