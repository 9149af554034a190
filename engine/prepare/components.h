/* Places rows on principal components that have been learned: a table with a row for each column,
 * of its name, its mean, its divisor, and then its loading on each component. */
#pragma once

#include "engine/prepare/step.h"

AditTable *adit_components_apply(const AditTable *learned, const AditTable *table, AditTeam *team,
                                 GError **error);
AditTable *adit_components_narrow(const AditTable *learned, GHashTable *needed);
