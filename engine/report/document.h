/* JSON files, which may have been edited or damaged. */
#pragma once

#include <json-glib/json-glib.h>

/* Returns the root of a file of Adit's `format`, in a version up to `newest`. `what` names such a
 * file for a message. */
JsonNode *adit_document_read(const char *path, const char *format, int newest, const char *what,
                             GError **error);

/* The root of a new one. */
JsonObject *adit_document_new(const char *format, int version);

/* NULL unless the text is one. */
JsonObject *adit_json_parse_object(const char *json);

char *adit_json_print(JsonObject *object, gboolean is_pretty);

/* Of a node that no other thread has. */
char *adit_json_print_node(JsonNode *node, gboolean is_pretty);

/* Each gives NULL unless `object`, which may be NULL, has that member with that type. */
JsonObject *adit_json_get_object(JsonObject *object, const char *key);
JsonArray *adit_json_get_array(JsonObject *object, const char *key);
const char *adit_json_get_string(JsonObject *object, const char *key);
const char *adit_json_get_string_at(JsonArray *array, guint index);

/* These give 0 instead. */
gint64 adit_json_get_int(JsonObject *object, const char *key);
gboolean adit_json_is_true(JsonObject *object, const char *key);
