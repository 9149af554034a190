/* The text of --help. */
#pragma once

#include "engine/methods/method.h"

char *adit_help_list_commands(void);

/* Of the `switches`, those with a description are listed after the parameters. */
char *adit_help_describe_command(const AditMethod *method, const GPtrArray *parameters,
                                 const GOptionEntry *switches, gboolean reads_table);

char *adit_help_describe_study(void);
char *adit_help_describe_profiles(const AditMethod *form);

gboolean adit_help_is_asked(const char *argument);

/* What follows a command's name, such as "MODEL FILE". */
char *adit_help_list_operands(const AditMethod *method);
