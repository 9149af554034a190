/* A record is a note in JSON and a report. The report of a model that it applies follows. */
#include "engine/project/stored-record.h"

#include "engine/report/document.h"
#include "engine/report/stored-job.h"
#include "engine/worker/messages.h"

static const char *const role_words[] = {"automatic", "input", "class", "unused"};

static void write_role(void *name, void *role, void *object)
{
    json_object_set_string_member(object, name,
                                  role_words[MIN(GPOINTER_TO_UINT(role), ADIT_ROLE_UNUSED)]);
}

JsonObject *adit_roles_write(AditRoles *roles)
{
    JsonObject *object = json_object_new();

    g_hash_table_foreach(roles, write_role, object);
    return object;
}

AditRoles *adit_roles_read(JsonObject *object)
{
    g_autoptr(GList) names = object ? json_object_get_members(object) : NULL;
    g_autoptr(AditRoles) roles = object ? adit_roles_new() : NULL;

    for (const GList *name = names; name; name = name->next) {
        AditRole role = 0;

        while (role < G_N_ELEMENTS(role_words) &&
               g_strcmp0(role_words[role], adit_json_get_string(object, name->data)) != 0)
            role++;
        if (role == G_N_ELEMENTS(role_words))
            return NULL;
        adit_roles_set(roles, name->data, role);
    }
    return g_steal_pointer(&roles);
}

GVariant *adit_wire_put_object(JsonObject *object)
{
    g_autofree char *json = adit_json_print(object, FALSE);

    json_object_unref(object);
    return g_variant_new_take_string(g_utf8_make_valid(json, -1));
}

/* Takes `note`. */
static void send_report(AditWire *wire, JsonObject *note, const AditReport *report)
{
    JsonArray *files = json_array_new();

    for (guint i = 0; i < report->data_paths->len; i++) {
        g_autofree char *escaped = g_uri_escape_string(report->data_paths->pdata[i], "/", TRUE);
        json_array_add_string_element(files, escaped);
    }
    json_object_set_array_member(note, "files", files);
    json_object_set_string_member(note, "data", report->data_name);
    json_object_set_member(note, "job", adit_stored_job_write(report));
    json_object_set_string_member(note, "verdict", report->verdict);
    json_object_set_boolean_member(note, "applies", report->source != NULL);
    if (report->advice)
        json_object_set_object_member(note, "advice", adit_job_store(report->advice));
    adit_wire_send(wire, ADIT_MESSAGE_RECORD, adit_wire_put_object(note));
    adit_wire_send(wire, ADIT_MESSAGE_REPORT, adit_wire_put_report(wire, report));
}

void adit_wire_send_record(AditWire *wire, const AditRecord *record)
{
    JsonObject *note = json_object_new();

    json_object_set_int_member(note, "number", record->number);
    json_object_set_string_member(note, "name", record->name);
    if (record->asked) {
        json_object_set_object_member(note, "asked", adit_job_store(record->asked));
        json_object_set_object_member(note, "told", adit_job_store(record->told));
        json_object_set_object_member(note, "roles", adit_roles_write(record->roles));
        json_object_set_string_member(note, "fingerprint", record->fingerprint);
    }
    send_report(wire, note, record->report);
    if (record->report->source)
        send_report(wire, json_object_new(), record->report->source);
}

static void read_files(JsonArray *files, GPtrArray *paths)
{
    for (guint i = 0; files && i < json_array_get_length(files); i++) {
        const char *escaped = adit_json_get_string_at(files, i);
        char *path = escaped ? g_uri_unescape_string(escaped, NULL) : NULL;
        if (path)
            g_ptr_array_add(paths, path);
    }
}

static AditReport *receive_report(AditWire *wire, JsonObject **note)
{
    g_autoptr(GVariant) text = adit_wire_expect(wire, ADIT_MESSAGE_RECORD);

    *note = text ? adit_json_parse_object(g_variant_get_string(text, NULL)) : NULL;

    const char *name = adit_json_get_string(*note, "data");
    g_autoptr(AditReport) report =
        name ? adit_stored_job_restore(adit_json_get_object(*note, "job"), name) : NULL;
    g_autoptr(GVariant) payload = adit_wire_require(wire, report != NULL)
                                      ? adit_wire_expect(wire, ADIT_MESSAGE_REPORT)
                                      : NULL;

    if (!report || !payload || !adit_wire_read_report(wire, payload, report))
        return NULL;
    read_files(adit_json_get_array(*note, "files"), report->data_paths);
    report->verdict = g_strdup(adit_json_get_string(*note, "verdict"));
    report->advice = adit_job_restore(adit_json_get_object(*note, "advice"));
    return g_steal_pointer(&report);
}

AditRecord *adit_wire_receive_record(AditWire *wire)
{
    g_autoptr(JsonObject) note = NULL;
    g_autoptr(JsonObject) of_source = NULL;
    g_autoptr(AditReport) report = receive_report(wire, &note);

    if (!report)
        return NULL;
    if (adit_json_is_true(note, "applies"))
        report->source = receive_report(wire, &of_source);

    const gint64 number = adit_json_get_int(note, "number");
    g_autoptr(AditRecord) record =
        adit_record_new_like(NULL, report, (guint)number, adit_json_get_string(note, "name"));
    if (json_object_has_member(note, "asked")) {
        record->asked = adit_job_restore(adit_json_get_object(note, "asked"));
        record->told = adit_job_restore(adit_json_get_object(note, "told"));
        record->roles = adit_roles_read(adit_json_get_object(note, "roles"));
        record->fingerprint = g_strdup(adit_json_get_string(note, "fingerprint"));
        adit_wire_require(wire,
                          record->asked && record->told && record->roles && record->fingerprint);
    }
    return adit_wire_require(wire, number > 0 && number < G_MAXINT32) ? g_steal_pointer(&record)
                                                                      : NULL;
}
