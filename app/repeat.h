/* The command "run", which repeats the runs of a project. */
#pragma once

#include "app/command.h"

extern const AditMethod adit_repeat_command;

/* The AditRecord of each run that has been repeated. Why others have not goes in the command's
 * warnings, and `is_whole` is cleared if one has failed. */
GPtrArray *adit_repeat_project(const AditCommand *command, AditMonitor *monitor, gboolean *is_whole,
                               GError **error);

/* As JSON or as text. */
char *adit_records_print(const GPtrArray *records, gboolean as_json);
