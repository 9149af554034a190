/* Everything that decides how a file is read. The options are a job of this declaration, so the
 * wizard, the flags and the stored form all come from one list. */
#pragma once

#include "engine/run/job.h"

/* What a column is read as. After the first, in the order of adit_import_type_keys. */
typedef enum {
    ADIT_READ_AUTOMATIC,
    ADIT_READ_NUMERIC,
    ADIT_READ_CATEGORICAL,
    ADIT_READ_IDENTIFIER,
    ADIT_READ_NOT,
    ADIT_READ_TYPES,
} AditReadType;

extern const AditMethod adit_import_method;

/* For each type but the first, the option that lists its columns. */
extern const char *const adit_import_type_keys[ADIT_READ_TYPES];

/* The options that say what values mean, whatever the file's form. A saved model carries them.
 * The list ends with NULL. */
extern const char *const adit_import_meaning_keys[];

/* The character that the option "separator" names, with a space for runs of them; or 0. */
char adit_separator_parse(const char *text);

/* The reverse, for any but a space. */
const char *adit_separator_print(char separator, AditText *buffer);
