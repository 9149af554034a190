/* Reading a JSON file that may have been edited or damaged. */
#pragma once

#include <json-glib/json-glib.h>

/* Returns the root of a file of Adit's `format`, in a version up to `newest`. `what` names such a
 * file for a message. */
JsonNode *adit_document_read(const char *path, const char *format, int newest, const char *what,
                             GError **error);

/* Each gives NULL unless `object`, which may be NULL, has that member with that type. */
JsonObject *adit_json_get_object(JsonObject *object, const char *key);
JsonArray *adit_json_get_array(JsonObject *object, const char *key);
const char *adit_json_get_string(JsonObject *object, const char *key);
