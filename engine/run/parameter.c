/* Turns a parameter's text into a checked value, and back. */
#include "engine/run/parameter.h"

#include "engine/base/error.h"
#include "engine/base/format.h"

#include <math.h>
#include <string.h>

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

GStrv adit_list_split(const char *text)
{
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    g_autoptr(GString) item = g_string_new(NULL);

    for (const char *at = text; text && *text; at++) {
        if (*at == '\\' && (at[1] == ',' || at[1] == '\\')) {
            g_string_append_c(item, *++at);
        } else if (*at && *at != ',') {
            g_string_append_c(item, *at);
        } else {
            g_strv_builder_add(items, g_strstrip(item->str));
            g_string_truncate(item, 0);
            if (!*at)
                break;
        }
    }
    return g_strv_builder_end(items);
}

void adit_list_append(GString *list, const char *item)
{
    g_string_append(list, list->len > 0 ? "," : "");
    for (const char *at = item; *at; at++) {
        g_string_append(list, *at == ',' || *at == '\\' ? "\\" : "");
        g_string_append_c(list, *at);
    }
}

static void clear_listed(void *listed)
{
    g_free(((AditListed *)listed)->name);
}

GArray *adit_list_parse(const char *text, gboolean has_names, GError **error)
{
    g_auto(GStrv) items = adit_list_split(text);
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(AditListed));

    g_array_set_clear_func(list, clear_listed);
    for (char **item = items; *item; item++) {
        const char *sign = has_names ? strrchr(*item, '=') : NULL;
        const char *digits = sign ? sign + 1 : *item;
        char *end = NULL;
        AditListed listed = {NULL, g_ascii_strtod(digits, &end)};

        if (has_names && !sign) {
            adit_fail(error, ADIT_ERROR_USAGE,
                      _("“%s” is not a name, “=” and a number with a decimal point."), *item);
            return NULL;
        }

        g_autofree char *name = g_strchomp(g_strndup(*item, sign ? (size_t)(sign - *item) : 0));
        if (end == digits || *end || !(listed.number >= 0) || listed.number > ADIT_LARGEST_LISTED) {
            adit_fail(error, ADIT_ERROR_USAGE,
                      listed.number > ADIT_LARGEST_LISTED ? _("“%s” is more than 1e12.")
                      : has_names
                          ? _("“%s” is not a number of 0 or more, such as 0.25.")
                          : _("“%s” is not a number of 0 or more. Put commas between numbers."),
                      digits);
            if (sign)
                g_prefix_error(error, _("%s: "), name);
            return NULL;
        }
        listed.name = sign ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : NULL;
        g_array_append_val(list, listed);
    }
    return g_steal_pointer(&list);
}

static JsonNode *parse_names(const char *text)
{
    g_autoptr(JsonArray) names = json_array_new();
    g_auto(GStrv) items = adit_list_split(text);

    for (char **item = items; *item; item++)
        json_array_add_string_element(names, *item);
    return json_node_init_array(json_node_alloc(), names);
}

static gboolean check_text(const AditParameter *parameter, const char *text, GError **error)
{
    const AditParameterType type = parameter->type;

    if (type == ADIT_PARAMETER_TEXT ||
        (parameter->choices && adit_parameter_find_choice(parameter, text) >= 0))
        return TRUE;
    if (parameter->choices && (type == ADIT_PARAMETER_CHOICE || !strchr(text, '='))) {
        g_autofree char *choices = adit_parameter_join_choices(parameter, ", ");
        return adit_fail(error, ADIT_ERROR_USAGE,
                         type == ADIT_PARAMETER_CHOICE
                             ? _("“%s” is not one of the choices: %s.")
                             : _("“%s” is not one of %s, nor a number for each class, such as "
                                 "A=0.2,B=0.8."),
                         text, choices);
    }
    if (type == ADIT_PARAMETER_FILE || type == ADIT_PARAMETER_COLUMN)
        return type == ADIT_PARAMETER_COLUMN || *text ||
               adit_fail(error, ADIT_ERROR_USAGE, _("The name of the file is empty."));

    g_autoptr(GArray) list = adit_list_parse(text, type != ADIT_PARAMETER_NUMBERS, error);
    return list != NULL;
}

static JsonNode *parse_switch(const char *text, GError **error)
{
    if (g_str_equal(text, ADIT_YES) || g_str_equal(text, ADIT_NO))
        return json_node_init_boolean(json_node_alloc(), g_str_equal(text, ADIT_YES));
    adit_fail(error, ADIT_ERROR_USAGE, _("“%s” is neither “yes” nor “no”."), text);
    return NULL;
}

JsonNode *adit_parameter_parse(const AditParameter *parameter, const char *text, GError **error)
{
    if (!text)
        return json_node_new(JSON_NODE_NULL);
    if (!g_utf8_validate(text, -1, NULL)) {
        adit_fail(error, ADIT_ERROR_USAGE, _("The value is not UTF-8 text."));
        return NULL;
    }
    if (parameter->type == ADIT_PARAMETER_INTEGER || parameter->type == ADIT_PARAMETER_REAL)
        return parse_number(parameter, text, error);
    if (parameter->type == ADIT_PARAMETER_COLUMNS)
        return parse_names(text);
    if (parameter->type == ADIT_PARAMETER_SWITCH)
        return parse_switch(text, error);
    return check_text(parameter, text, error) ? json_node_init_string(json_node_alloc(), text)
                                              : NULL;
}

gboolean adit_parameter_suits(const AditParameter *parameter, JsonNode *value)
{
    const GType type = json_node_get_value_type(value);

    if (json_node_is_null(value))
        return TRUE;
    if (parameter->type == ADIT_PARAMETER_INTEGER || parameter->type == ADIT_PARAMETER_REAL)
        return type == G_TYPE_INT64 || type == G_TYPE_DOUBLE;
    if (parameter->type != ADIT_PARAMETER_COLUMNS)
        return type == (parameter->type == ADIT_PARAMETER_SWITCH ? G_TYPE_BOOLEAN : G_TYPE_STRING);

    JsonArray *names = type == JSON_TYPE_ARRAY ? json_node_get_array(value) : NULL;
    for (guint i = 0; names && i < json_array_get_length(names); i++) {
        if (json_node_get_value_type(json_array_get_element(names, i)) != G_TYPE_STRING)
            return FALSE;
    }
    return names != NULL;
}

static char *print_names(JsonArray *names)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < json_array_get_length(names); i++)
        adit_list_append(text, json_array_get_string_element(names, i));
    return g_string_free(text, FALSE);
}

char *adit_parameter_print(const AditParameter *parameter, JsonNode *value)
{
    if (json_node_is_null(value))
        return adit_parameter_allows_automatic(parameter) ? g_strdup(ADIT_AUTOMATIC) : NULL;
    if (parameter->type == ADIT_PARAMETER_COLUMNS)
        return print_names(json_node_get_array(value));
    if (parameter->type == ADIT_PARAMETER_SWITCH)
        return g_strdup(json_node_get_boolean(value) ? ADIT_YES : ADIT_NO);
    if (json_node_get_value_type(value) == G_TYPE_STRING)
        return json_node_dup_string(value);
    return g_strdup(adit_format_number(json_node_get_double(value), ADIT_DIGITS_EXACT, ADIT_TEXT));
}
