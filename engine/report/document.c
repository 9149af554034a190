/* JSON files, which may have been edited or damaged. */
#include "engine/report/document.h"

#include "engine/base/error.h"
#include "engine/base/format.h"

enum { DEEPEST_NESTING = 32 };

static JsonNode *get_member(JsonObject *object, const char *key, GType type)
{
    JsonNode *member = object ? json_object_get_member(object, key) : NULL;

    return member && json_node_get_value_type(member) == type ? member : NULL;
}

JsonObject *adit_json_get_object(JsonObject *object, const char *key)
{
    JsonNode *member = get_member(object, key, JSON_TYPE_OBJECT);

    return member ? json_node_get_object(member) : NULL;
}

JsonArray *adit_json_get_array(JsonObject *object, const char *key)
{
    JsonNode *member = get_member(object, key, JSON_TYPE_ARRAY);

    return member ? json_node_get_array(member) : NULL;
}

const char *adit_json_get_string(JsonObject *object, const char *key)
{
    JsonNode *member = get_member(object, key, G_TYPE_STRING);

    return member ? json_node_get_string(member) : NULL;
}

const char *adit_json_get_string_at(JsonArray *array, guint index)
{
    JsonNode *element = json_array_get_element(array, index);

    return json_node_get_value_type(element) == G_TYPE_STRING ? json_node_get_string(element)
                                                              : NULL;
}

gint64 adit_json_get_int(JsonObject *object, const char *key)
{
    JsonNode *member = get_member(object, key, G_TYPE_INT64);

    return member ? json_node_get_int(member) : 0;
}

gboolean adit_json_is_true(JsonObject *object, const char *key)
{
    JsonNode *member = get_member(object, key, G_TYPE_BOOLEAN);

    return member && json_node_get_boolean(member);
}

/* json-glib recurses without a limit. It also takes comments and single quotes, which can hide a
 * double one, so after the first of those every opening bracket counts. */
static gboolean is_shallow(const char *json)
{
    gboolean is_quoted = FALSE;
    gboolean is_plain = TRUE;
    int depth = 0;

    for (const char *at = json; *at && depth <= DEEPEST_NESTING; at++) {
        is_plain = is_plain && (is_quoted || !strchr("/#'\\", *at));
        if (!is_plain)
            depth += *at == '[' || *at == '{';
        else if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            depth = MAX(depth + (*at == '[' || *at == '{') - (*at == ']' || *at == '}'), 0);
    }
    return depth <= DEEPEST_NESTING;
}

JsonNode *adit_document_read(const char *path, const char *format, int newest, const char *what,
                             GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *bytes = NULL;

    if (!g_file_get_contents(path, &bytes, NULL, error))
        return NULL;

    const char *json = bytes + (g_str_has_prefix(bytes, "\xef\xbb\xbf") ? 3 : 0);
    g_autoptr(JsonNode) document = is_shallow(json) ? json_from_string(json, NULL) : NULL;
    JsonObject *root =
        document && JSON_NODE_HOLDS_OBJECT(document) ? json_node_get_object(document) : NULL;
    JsonNode *version = get_member(root, "version", G_TYPE_INT64);

    if (g_strcmp0(adit_json_get_string(root, "format"), format) != 0 || !version)
        adit_fail(error, ADIT_ERROR_DATA, _("“%s” is not %s."), name, what);
    else if (json_node_get_int(version) > newest)
        adit_fail(
            error, ADIT_ERROR_DATA,
            _("“%s” has version %s of its format, and this Adit reads up to version %d. Use a "
              "newer Adit."),
            name, adit_format_count((guint64)json_node_get_int(version), ADIT_TEXT), newest);
    else
        return g_steal_pointer(&document);
    return NULL;
}

JsonObject *adit_document_new(const char *format, int version)
{
    JsonObject *root = json_object_new();

    json_object_set_string_member(root, "format", format);
    json_object_set_int_member(root, "version", version);
    return root;
}

char *adit_json_print_node(JsonNode *node, gboolean is_pretty)
{
    g_autofree char *json = json_to_string(node, is_pretty);

    if (!strchr(json, '\x1f'))
        return g_steal_pointer(&json);

    /* json-glib 1.6 escapes every control character but this one. */
    g_auto(GStrv) parts = g_strsplit(json, "\x1f", -1);
    return g_strjoinv("\\u001f", parts);
}

char *adit_json_print(JsonObject *object, gboolean is_pretty)
{
    /* json-glib counts references without a lock, and threads share a report's model. */
    static GMutex lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);

    return adit_json_print_node(node, is_pretty);
}

JsonObject *adit_json_parse_object(const char *json)
{
    g_autoptr(JsonNode) node = is_shallow(json) ? json_from_string(json, NULL) : NULL;

    return node && JSON_NODE_HOLDS_OBJECT(node) ? json_node_dup_object(node) : NULL;
}
