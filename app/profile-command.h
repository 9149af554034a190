/* The commands "profiles" and "boards". */
#pragma once

#include "engine/hosts/profile-store.h"

/* NULL past the last. */
const AditProfileKind *adit_profile_commands_get(size_t index);
const AditProfileKind *adit_profile_commands_find(const char *name);

/* Returns the text to print, which a failed test has beside its error. */
char *adit_profile_command_run(const AditProfileKind *kind, char **arguments, GError **error);
