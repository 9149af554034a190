/* Turns a parameter's text into a checked value, and back. */
#include "engine/run/parameter.h"

#include "engine/base/error.h"
#include "engine/base/format.h"

#include <math.h>

const AditParameter *adit_parameters_find(const AditParameter *list, const char *key)
{
    while (list->key && !g_str_equal(list->key, key))
        list++;
    return list->key ? list : NULL;
}

gboolean adit_parameter_allows_automatic(const AditParameter *parameter)
{
    return g_strcmp0(parameter->fallback, ADIT_AUTOMATIC) == 0;
}

int adit_parameter_find_choice(const AditParameter *parameter, const char *key)
{
    for (int i = 0; parameter->choices[i].key; i++) {
        if (g_str_equal(parameter->choices[i].key, key))
            return i;
    }
    return -1;
}

char *adit_parameter_join_choices(const AditParameter *parameter, const char *separator)
{
    GString *list = g_string_new(NULL);

    for (const AditChoice *choice = parameter->choices; choice->key; choice++)
        g_string_append_printf(list, "%s%s", list->len ? separator : "", choice->key);
    return g_string_free(list, FALSE);
}

static JsonNode *parse_number(const AditParameter *parameter, const char *typed, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(typed));
    gboolean is_whole = parameter->type == ADIT_PARAMETER_INTEGER;
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);

    if (adit_parameter_allows_automatic(parameter) && g_str_equal(text, ADIT_AUTOMATIC))
        return json_node_new(JSON_NODE_NULL);
    if (end > text && !*end && number >= parameter->minimum && number <= parameter->maximum &&
        (!is_whole || number == floor(number)))
        return is_whole ? json_node_init_int(json_node_alloc(), (gint64)number)
                        : json_node_init_double(json_node_alloc(), number);

    adit_fail(error, ADIT_ERROR_USAGE,
              is_whole ? _("“%s” is not a whole number from %s to %s.")
                       : _("“%s” is not a number from %s to %s."),
              text, adit_format_number(parameter->minimum, ADIT_DIGITS_EXACT, ADIT_TEXT),
              adit_format_number(parameter->maximum, ADIT_DIGITS_EXACT, ADIT_TEXT));
    return NULL;
}

static JsonNode *parse_names(const char *text)
{
    g_autoptr(JsonArray) names = json_array_new();
    g_autoptr(GString) name = g_string_new(NULL);

    for (const char *at = text; *text; at++) {
        if (*at == '\\' && (at[1] == ',' || at[1] == '\\')) {
            g_string_append_c(name, *++at);
        } else if (*at && *at != ',') {
            g_string_append_c(name, *at);
        } else {
            json_array_add_string_element(names, g_strstrip(name->str));
            g_string_truncate(name, 0);
            if (!*at)
                break;
        }
    }
    return json_node_init_array(json_node_alloc(), names);
}

JsonNode *adit_parameter_parse(const AditParameter *parameter, const char *text, GError **error)
{
    if (!text)
        return json_node_new(JSON_NODE_NULL);
    if (!g_utf8_validate(text, -1, NULL)) {
        adit_fail(error, ADIT_ERROR_USAGE, _("The value is not UTF-8 text."));
        return NULL;
    }
    if (parameter->type == ADIT_PARAMETER_FILE && !*text) {
        adit_fail(error, ADIT_ERROR_USAGE, _("The name of the file is empty."));
        return NULL;
    }
    if (parameter->type == ADIT_PARAMETER_INTEGER || parameter->type == ADIT_PARAMETER_REAL)
        return parse_number(parameter, text, error);
    if (parameter->type == ADIT_PARAMETER_COLUMNS)
        return parse_names(text);
    if (parameter->type == ADIT_PARAMETER_CHOICE &&
        adit_parameter_find_choice(parameter, text) < 0) {
        g_autofree char *choices = adit_parameter_join_choices(parameter, ", ");
        adit_fail(error, ADIT_ERROR_USAGE, _("“%s” is not one of the choices: %s."), text, choices);
        return NULL;
    }
    return json_node_init_string(json_node_alloc(), text);
}

static char *print_names(JsonArray *names)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < json_array_get_length(names); i++) {
        g_string_append(text, i > 0 ? "," : "");
        for (const char *at = json_array_get_string_element(names, i); *at; at++) {
            g_string_append(text, *at == ',' || *at == '\\' ? "\\" : "");
            g_string_append_c(text, *at);
        }
    }
    return g_string_free(text, FALSE);
}

char *adit_parameter_print(const AditParameter *parameter, JsonNode *value)
{
    if (json_node_is_null(value))
        return adit_parameter_allows_automatic(parameter) ? g_strdup(ADIT_AUTOMATIC) : NULL;
    if (parameter->type == ADIT_PARAMETER_COLUMNS)
        return print_names(json_node_get_array(value));
    if (json_node_get_value_type(value) == G_TYPE_STRING)
        return json_node_dup_string(value);
    return g_strdup(adit_format_number(json_node_get_double(value), ADIT_DIGITS_EXACT, ADIT_TEXT));
}
