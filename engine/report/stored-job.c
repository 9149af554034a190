/* A report's job as JSON, with how its table was read and prepared; and reading those back. */
#include "engine/report/stored-job.h"

#include "engine/base/error.h"
#include "engine/prepare/step.h"
#include "engine/report/document.h"
#include "engine/report/views.h"

static JsonObject *write_roles(const AditJob *job)
{
    static const AditMethod form = {
        .id = "roles", .is_form = TRUE, .parameters = adit_role_parameters};
    g_autoptr(AditJob) roles = adit_job_new(&form);
    JsonObject *object = json_object_new();

    for (const AditParameter *role = adit_role_parameters; role->key; role++) {
        g_autofree char *text = adit_job_print(job, role->key);
        adit_job_set(roles, role->key, text, NULL);
    }
    adit_job_write(roles, object);
    return object;
}

JsonNode *adit_stored_job_write(const AditReport *report)
{
    g_autoptr(JsonObject) object = json_object_new();
    JsonObject *options = json_object_new();
    JsonArray *steps = json_array_new();

    json_object_set_int_member(object, "version", ADIT_JOB_VERSION);
    json_object_set_string_member(object, "method", adit_job_get_method(report->job)->id);
    adit_job_write(report->job, object);
    if (report->import_options)
        adit_job_write(report->import_options, options);
    for (guint i = 0; i < report->steps->len; i++) {
        JsonObject *step = json_object_new();
        json_object_set_string_member(step, "step",
                                      adit_job_get_method(report->steps->pdata[i])->id);
        adit_job_write(report->steps->pdata[i], step);
        json_array_add_object_element(steps, step);
    }
    json_object_set_object_member(object, "import", options);
    json_object_set_array_member(object, "steps", steps);
    if (report->cast_by)
        json_object_set_object_member(object, "roles", write_roles(report->cast_by));
    return json_node_init_object(json_node_alloc(), object);
}

static gboolean read_step(JsonNode *node, GPtrArray *steps, GError **error)
{
    JsonObject *object = JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
    const char *id = adit_json_get_string(object, "step");
    const AditStepKind *kind = id ? adit_step_kinds_find(id) : NULL;

    if (!kind)
        return adit_fail(error, ADIT_ERROR_DATA, _("Step %u is of no kind that this Adit knows."),
                         steps->len + 1);
    g_ptr_array_add(steps, adit_job_new(&kind->form));
    return adit_job_read(steps->pdata[steps->len - 1], object, error);
}

gboolean adit_stored_job_read(const char *path, AditJob *job, AditJob *options, GPtrArray *steps,
                              GError **error)
{
    g_autoptr(JsonNode) document =
        adit_document_read(path, "adit-report", ADIT_REPORT_VERSION,
                           _("a report that Adit printed with --json"), error);

    if (!document)
        return FALSE;

    JsonObject *object = adit_json_get_object(json_node_get_object(document), "job");
    JsonObject *import = adit_json_get_object(object, "import");
    JsonObject *roles = adit_json_get_object(object, "roles");
    JsonArray *stored = adit_json_get_array(object, "steps");
    gboolean is_read = (!import || adit_job_read(options, import, error)) &&
                       (!roles || adit_job_read(job, roles, error));

    if (is_read && import && !stored)
        return adit_fail(error, ADIT_ERROR_DATA, _("The report's job has no list of steps."));
    for (guint i = 0; is_read && stored && i < json_array_get_length(stored); i++)
        is_read = read_step(json_array_get_element(stored, i), steps, error);
    return is_read;
}
