/* The command "profiles". */
#pragma once

#include <glib.h>

/* `arguments` starts with the command's name. Returns the text to print, which a failed test has
 * beside its error. */
char *adit_profile_command_run(char **arguments, GError **error);
