/* A project's file holds a note in JSON with any data, and then the records. */
#include "engine/project/project.h"

#include "engine/base/error.h"
#include "engine/base/path.h"
#include "engine/base/save.h"
#include "engine/data/fingerprint.h"
#include "engine/import/import.h"
#include "engine/project/envelope.h"
#include "engine/project/stored-record.h"
#include "engine/report/document.h"
#include "engine/report/stored-job.h"

AditProject *adit_project_new(void)
{
    const AditProject project = {.roles = adit_roles_new(),
                                 .steps = adit_jobs_new(),
                                 .selection = adit_row_sets_new(),
                                 .records = adit_records_new()};

    return g_memdup2(&project, sizeof project);
}

static void clear_source(AditProject *project)
{
    g_clear_pointer(&project->name, g_free);
    g_clear_object(&project->file);
    g_clear_pointer(&project->pasted, g_bytes_unref);
    g_clear_pointer(&project->options, adit_job_free);
    g_clear_pointer(&project->fingerprint, g_free);
    g_clear_pointer(&project->data, adit_dataset_unref);
}

void adit_project_free(AditProject *project)
{
    clear_source(project);
    g_clear_pointer(&project->roles, g_hash_table_unref);
    g_ptr_array_unref(project->steps);
    g_ptr_array_unref(project->selection);
    g_clear_pointer(&project->form, adit_job_free);
    g_ptr_array_unref(project->records);
    g_free(project->original);
    g_free(project);
}

void adit_project_copy_source(AditProject *project, const AditProject *from)
{
    clear_source(project);
    project->name = g_strdup(from->name);
    g_set_object(&project->file, from->file);
    project->pasted = from->pasted ? g_bytes_ref(from->pasted) : NULL;
    project->options = from->options ? adit_job_dup(from->options) : NULL;
    project->fingerprint = g_strdup(from->fingerprint);
    project->rows = from->rows;
    project->data = from->data ? adit_dataset_ref(from->data) : NULL;
}

void adit_project_set_data(AditProject *project, const AditDataset *data)
{
    const AditOrigin *origin = data->origin;

    adit_project_copy_source(
        project, &(AditProject){data->name, origin->file, origin->pasted, origin->options,
                                (char *)adit_dataset_get_fingerprint(data),
                                adit_table_get_rows(data->table), (AditDataset *)data});
}

gboolean adit_project_is_of(const AditProject *project, const AditDataset *data)
{
    return g_strcmp0(project->fingerprint, adit_dataset_get_fingerprint(data)) == 0;
}

/* From a folder, by way of as many of its parents as it takes. */
static char *relate(GFile *folder, GFile *file)
{
    g_autoptr(GString) up = g_string_new(NULL);
    g_autoptr(GFile) from = g_object_ref(folder);
    g_autofree char *down = NULL;

    while (from && !(down = g_file_get_relative_path(from, file))) {
        g_autoptr(GFile) child = g_steal_pointer(&from);
        from = g_file_get_parent(child);
        g_string_append(up, "../");
    }
    return down ? g_uri_escape_string(g_string_append(up, down)->str, "/", TRUE) : NULL;
}

static GFile *get_folder(const char *path)
{
    g_autoptr(GFile) file = adit_file_for_path(path);

    return g_file_get_parent(file);
}

static JsonObject *write_source(const AditProject *project, const char *path)
{
    JsonObject *source = json_object_new();
    g_autoptr(GFile) folder = get_folder(path);
    g_autofree char *uri = project->file ? g_file_get_uri(project->file) : NULL;
    g_autofree char *relative = project->file ? relate(folder, project->file) : NULL;

    json_object_set_string_member(source, "name", project->name);
    json_object_set_string_member(source, "uri", uri);
    json_object_set_string_member(source, "relative", relative);
    json_object_set_string_member(source, "fingerprint", project->fingerprint);
    json_object_set_int_member(source, "rows", (gint64)project->rows);
    json_object_set_boolean_member(source, "held", project->holds_data);
    if (project->options)
        json_object_set_object_member(source, "import", adit_job_store(project->options));
    return source;
}

static JsonObject *write_note(const AditProject *project, const char *path)
{
    JsonObject *note = json_object_new();
    JsonArray *selection = json_array_new();
    g_autofree char *original =
        project->original ? g_uri_escape_string(project->original, "/", TRUE) : NULL;

    for (guint i = 0; i < project->selection->len; i++) {
        g_autofree char *ranges = adit_row_set_print(project->selection->pdata[i]);
        json_array_add_string_element(selection, ranges);
    }
    json_object_set_string_member(note, "release", ADIT_VERSION);
    json_object_set_string_member(note, "original", original);
    if (project->name)
        json_object_set_object_member(note, "source", write_source(project, path));
    if (project->form)
        json_object_set_object_member(note, "form", adit_job_store(project->form));
    json_object_set_object_member(note, "roles", adit_roles_write(project->roles));
    json_object_set_array_member(note, "steps", adit_steps_store(project->steps));
    json_object_set_array_member(note, "selection", selection);
    json_object_set_int_member(note, "records", project->records->len);
    return note;
}

typedef struct {
    AditProject *project;
    const char *path;
} Errand;

static void send(AditWire *wire, const void *data)
{
    const AditProject *project = ((const Errand *)data)->project;
    const gboolean has_file = project->file && g_file_has_uri_scheme(project->file, "file") &&
                              g_file_query_exists(project->file, NULL);
    const AditDataset *held =
        !project->pasted && (project->holds_data || !has_file) ? project->data : NULL;
    g_autoptr(GBytes) pasted = project->pasted ? g_bytes_ref(project->pasted) : g_bytes_new("", 0);

    adit_wire_send(
        wire, ADIT_MESSAGE_PROJECT,
        g_variant_new("(@s@ay@ai@as)",
                      adit_wire_put_object(write_note(project, ((const Errand *)data)->path)),
                      g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, pasted, TRUE),
                      adit_wire_put_table(wire, held ? held->table : NULL),
                      adit_wire_put_texts(held ? held->warnings : NULL)));
    for (guint i = 0; i < project->records->len && !adit_wire_get_failure(wire); i++)
        adit_wire_send_record(wire, project->records->pdata[i]);
}

gboolean adit_project_save(const AditProject *project, const char *path, GError **error)
{
    g_autoptr(GPtrArray) data_paths = g_ptr_array_new();

    if (project->file && g_file_has_uri_scheme(project->file, "file"))
        g_ptr_array_add(data_paths, (char *)g_file_peek_path(project->file));
    return adit_can_replace(path, data_paths, error) &&
           adit_envelope_write(path, send, &(Errand){(AditProject *)project, path}, error);
}

static GFile *find_file(JsonObject *source, const char *path)
{
    const char *uri = adit_json_get_string(source, "uri");
    const char *escaped = adit_json_get_string(source, "relative");
    g_autofree char *relative = escaped ? g_uri_unescape_string(escaped, NULL) : NULL;
    g_autoptr(GFile) folder = get_folder(path);
    g_autofree char *near =
        relative ? g_canonicalize_filename(relative, g_file_peek_path(folder)) : NULL;

    if (near && g_file_test(near, G_FILE_TEST_IS_REGULAR))
        return g_file_new_for_path(near);
    return uri && (g_str_has_prefix(uri, "file:///") || g_str_has_prefix(uri, "resource:"))
               ? g_file_new_for_uri(uri)
               : NULL;
}

static gboolean read_source(AditProject *project, JsonObject *source, const char *path)
{
    JsonObject *import = adit_json_get_object(source, "import");
    const gint64 rows = adit_json_get_int(source, "rows");

    project->name = g_strdup(adit_json_get_string(source, "name"));
    project->fingerprint = g_strdup(adit_json_get_string(source, "fingerprint"));
    project->rows = (size_t)rows;
    project->holds_data = adit_json_is_true(source, "held");
    project->options = import ? adit_job_new(&adit_import_method) : NULL;
    project->file = import ? find_file(source, path) : NULL;
    return project->name && project->fingerprint && rows > 0 && rows <= G_MAXINT32 &&
           (!import || adit_job_read(project->options, import, NULL));
}

static gboolean read_note(AditProject *project, JsonObject *note, const char *path)
{
    JsonObject *source = adit_json_get_object(note, "source");
    JsonArray *selection = adit_json_get_array(note, "selection");
    const char *original = adit_json_get_string(note, "original");

    g_hash_table_unref(project->roles);
    project->roles = adit_roles_read(adit_json_get_object(note, "roles"));
    project->form = adit_job_restore(adit_json_get_object(note, "form"));
    project->original = original ? g_uri_unescape_string(original, NULL) : NULL;
    if (!project->roles || !selection || json_array_get_length(selection) > ADIT_MOST_PARTS ||
        (source && !read_source(project, source, path)))
        return FALSE;
    for (guint i = 0; i < json_array_get_length(selection); i++) {
        const char *ranges = adit_json_get_string_at(selection, i);
        AditRowSet *part = ranges ? adit_row_set_parse(ranges, project->rows, NULL) : NULL;

        if (!part)
            return FALSE;
        g_ptr_array_add(project->selection, part);
    }
    return adit_steps_restore(adit_json_get_array(note, "steps"), project->steps, NULL);
}

/* Takes `table` and `warnings`, either of which may be NULL. */
static void hold(AditProject *project, AditTable *table, GPtrArray *warnings)
{
    project->data = table ? adit_dataset_new(table, project->name) : NULL;
    if (project->data) {
        g_set_object(&project->data->origin->file, project->file);
        project->data->origin->options = project->options ? adit_job_dup(project->options) : NULL;
    }
    if (project->data && warnings)
        g_ptr_array_extend_and_steal(project->data->warnings, warnings);
    else if (warnings)
        g_ptr_array_unref(warnings);
}

static void receive(AditWire *wire, void *data)
{
    AditProject *project = ((Errand *)data)->project;
    g_autoptr(GVariant) payload = adit_wire_expect(wire, ADIT_MESSAGE_PROJECT);
    g_autoptr(GVariant) pasted = NULL;
    g_autoptr(GVariant) columns = NULL;
    const char *json = NULL;

    if (!payload)
        return;
    g_variant_get(payload, "(&s@ay@ai@as)", &json, &pasted, &columns, NULL);

    g_autoptr(JsonObject) note = adit_json_parse_object(json);
    if (!adit_wire_require(wire, read_note(project, note, ((Errand *)data)->path)))
        return;
    if (g_variant_get_size(pasted) > 0)
        project->pasted = g_variant_get_data_as_bytes(pasted);
    if (project->name)
        hold(project, adit_wire_dup_table(wire, columns),
             adit_wire_take_texts(g_variant_get_child_value(payload, 3)));
    for (gint64 i = adit_json_get_int(note, "records"); i > 0 && !adit_wire_get_failure(wire);
         i--) {
        AditRecord *record = adit_wire_receive_record(wire);
        if (record)
            g_ptr_array_add(project->records, record);
    }
}

AditProject *adit_project_load(const char *path, GError **error)
{
    g_autoptr(AditProject) project = adit_project_new();

    return adit_envelope_read(path, receive, &(Errand){project, path}, error)
               ? g_steal_pointer(&project)
               : NULL;
}

AditDataset *adit_project_read_data(const AditProject *project, GFile *other, AditMonitor *monitor,
                                    GError **error)
{
    GFile *file = other ? other : project->pasted ? NULL : project->file;
    const char *path = file ? g_file_peek_path(file) : NULL;

    if (!other && project->data)
        return adit_dataset_take_fingerprint(adit_dataset_ref(project->data));
    if (!other && !project->pasted && !(path && g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        g_autofree char *shown = path ? g_filename_display_name(path) : g_strdup(project->name);
        adit_fail(error, ADIT_ERROR_DATA,
                  shown ? _("The project's data is no longer at “%s” (--data).")
                        : _("The project has no table."),
                  shown);
        return NULL;
    }
    return adit_dataset_take_fingerprint(adit_import(
        &(AditImport){file, file ? NULL : project->pasted, project->options, ADIT_IMPORT_REUSED},
        monitor, error));
}
