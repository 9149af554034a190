/* A run as a command for a POSIX shell. */
#pragma once

#include "engine/project/record.h"

/* On the table in the file at `path`. NULL if a word of it would be too long for Linux, as a large
 * selection is. */
char *adit_record_to_command(const AditRecord *record, const char *path);

/* By way of the project that holds it. */
char *adit_record_to_project_command(const AditRecord *record, const char *project_path);
