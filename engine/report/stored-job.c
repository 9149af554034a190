/* A report's job as JSON, with how its table was read and prepared; and reading those back. */
#include "engine/report/stored-job.h"

#include "engine/base/error.h"
#include "engine/import/options.h"
#include "engine/prepare/step.h"
#include "engine/report/document.h"
#include "engine/report/views.h"

static JsonObject *write_roles(const AditJob *job)
{
    static const AditMethod form = {
        .id = "roles", .is_form = TRUE, .parameters = adit_role_parameters};
    g_autoptr(AditJob) roles = adit_job_new(&form);
    JsonObject *object = json_object_new();

    for (const AditParameter *role = adit_role_parameters; role->key; role++)
        adit_job_copy_value(roles, job, role->key);
    adit_job_write(roles, object);
    return object;
}

JsonObject *adit_job_store(const AditJob *job)
{
    JsonObject *object = json_object_new();

    json_object_set_int_member(object, "version", ADIT_JOB_VERSION);
    json_object_set_string_member(object, "method", adit_job_get_method(job)->id);
    adit_job_write(job, object);
    return object;
}

AditJob *adit_job_restore(JsonObject *object)
{
    const char *id = adit_json_get_string(object, "method");
    const AditMethod *method = id ? adit_methods_find(id) : NULL;
    g_autoptr(AditJob) job = method ? adit_job_new(method) : NULL;

    return job && adit_job_read(job, object, NULL) ? g_steal_pointer(&job) : NULL;
}

JsonArray *adit_steps_store(const GPtrArray *steps)
{
    JsonArray *stored = json_array_new();

    for (guint i = 0; i < steps->len; i++) {
        JsonObject *step = json_object_new();
        json_object_set_string_member(step, "step", adit_job_get_method(steps->pdata[i])->id);
        adit_job_write(steps->pdata[i], step);
        json_array_add_object_element(stored, step);
    }
    return stored;
}

JsonNode *adit_stored_job_write(const AditReport *report)
{
    g_autoptr(JsonObject) object = adit_job_store(report->job);
    JsonObject *options = json_object_new();

    if (report->import_options)
        adit_job_write(report->import_options, options);
    json_object_set_object_member(object, "import", options);
    json_object_set_array_member(object, "steps", adit_steps_store(report->steps));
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

gboolean adit_steps_restore(JsonArray *stored, GPtrArray *steps, GError **error)
{
    gboolean is_read = TRUE;

    for (guint i = 0; is_read && stored && i < json_array_get_length(stored); i++)
        is_read = read_step(json_array_get_element(stored, i), steps, error);
    return is_read;
}

static gboolean read_history(JsonObject *object, AditJob *job, AditJob *options, GPtrArray *steps,
                             GError **error)
{
    JsonObject *import = adit_json_get_object(object, "import");
    JsonObject *roles = adit_json_get_object(object, "roles");
    JsonArray *stored = adit_json_get_array(object, "steps");
    gboolean is_read = (!import || adit_job_read(options, import, error)) &&
                       (!roles || adit_job_read(job, roles, error));

    if (is_read && import && !stored)
        return adit_fail(error, ADIT_ERROR_DATA, _("The report's job has no list of steps."));
    return is_read && adit_steps_restore(stored, steps, error);
}

gboolean adit_stored_job_read(const char *path, AditJob *job, AditJob *options, GPtrArray *steps,
                              GError **error)
{
    g_autoptr(JsonNode) document =
        adit_document_read(path, "adit-report", ADIT_REPORT_VERSION,
                           _("a report that Adit printed with --json"), error);

    return document && read_history(adit_json_get_object(json_node_get_object(document), "job"),
                                    job, options, steps, error);
}

AditReport *adit_stored_job_restore(JsonObject *object, const char *data_name)
{
    g_autoptr(AditJob) job = adit_job_restore(object);

    if (!job)
        return NULL;

    g_autoptr(AditReport) report = adit_report_new_bare(data_name, job);
    JsonObject *import = adit_json_get_object(object, "import");
    report->import_options = adit_job_new(&adit_import_method);
    if (!read_history(object, job, report->import_options, report->steps, NULL))
        return NULL;
    if (!import || json_object_get_size(import) == 0)
        g_clear_pointer(&report->import_options, adit_job_free);
    report->cast_by = json_object_has_member(object, "roles") ? g_steal_pointer(&job) : NULL;
    return g_steal_pointer(&report);
}
