/* The declaration of one setting. Forms, flags, help, validation and JSON jobs all come from it. */
#pragma once

#include <json-glib/json-glib.h>

/* The text for a number that Adit chooses itself. In a job it is null. */
#define ADIT_AUTOMATIC "auto"

#define ADIT_LARGEST_LISTED 1e12

#define ADIT_YES "yes"
#define ADIT_NO "no"

typedef enum {
    ADIT_PARAMETER_INTEGER,
    ADIT_PARAMETER_REAL,
    ADIT_PARAMETER_CHOICE,
    ADIT_PARAMETER_TEXT, /* its choices, if it has any, are only the usual values */
    ADIT_PARAMETER_FILE,
    ADIT_PARAMETER_COLUMN,
    ADIT_PARAMETER_COLUMNS,      /* as text: names between commas, with \, for a comma in a name */
    ADIT_PARAMETER_SWITCH,       /* as text: yes or no */
    ADIT_PARAMETER_NUMBERS,      /* as text: numbers between commas */
    ADIT_PARAMETER_CLASS_VALUES, /* one of the choices, or A=0.2,B=0.8: shares if the maximum is 1
                                  */
    ADIT_PARAMETER_CLASS_MATRIX, /* A:B=5,B:A=2 */
} AditParameterType;

typedef struct {
    const char *key;
    const char *label;
} AditChoice;

/* Labels and help are marked with N_(). Lists end with an entry whose key is NULL. */
typedef struct {
    const char *key; /* the flag, and the name in a job */
    AditParameterType type;
    const char *fallback; /* the default as it would be typed; NULL for none */
    double minimum;
    double maximum;
    const AditChoice *choices;
    const char *label;
    const char *help;
    gboolean is_rare; /* shown under "More options" */

    /* The key of a parameter that has a choice with this one's key. This one counts only with that
     * choice, and its flag makes the choice. */
    const char *under;
    const char *choice; /* that choice, if its key is another */
} AditParameter;

static inline const char *adit_parameter_get_choice(const AditParameter *parameter)
{
    return parameter->choice ? parameter->choice : parameter->key;
}

/* NULL if the list has none with that key. */
const AditParameter *adit_parameters_find(const AditParameter *list, const char *key);

gboolean adit_parameter_allows_automatic(const AditParameter *parameter);

/* The position of a choice in the parameter's list, or -1. */
int adit_parameter_find_choice(const AditParameter *parameter, const char *key);

/* The keys of its choices with a separator between them. */
char *adit_parameter_join_choices(const AditParameter *parameter, const char *separator);

/* The items between the commas of a list, in which \, is a comma and \\ a backslash. NULL is
 * an empty list. */
GStrv adit_list_split(const char *text);
void adit_list_append(GString *list, const char *item);

/* A number of 0 or more, with its name unless the list is of numbers alone. */
typedef struct {
    char *name;
    double number;
} AditListed;

/* An array of AditListed from A=0.2,B=0.8 or, without names, from 0.2,0.8. */
GArray *adit_list_parse(const char *text, gboolean has_names, GError **error);

/* Text as a checked value. NULL text gives null. */
JsonNode *adit_parameter_parse(const AditParameter *parameter, const char *text, GError **error);

/* Whether a value from a file is null or of the kind that the parameter has. */
gboolean adit_parameter_suits(const AditParameter *parameter, JsonNode *value);

/* The text that parses back to `value`; NULL where there is none. */
char *adit_parameter_print(const AditParameter *parameter, JsonNode *value);
