/* A method and a valid value for each of its parameters. */
#include "engine/run/job.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/methods/classifier/classifier.h"

enum { LONGEST_DESCRIBED = 300 };

struct AditJob {
    const AditMethod *method;
    JsonObject *values;
};

AditJob *adit_job_new(const AditMethod *method)
{
    AditJob *job = g_new0(AditJob, 1);

    job->method = method;
    job->values = json_object_new();
    for (size_t i = 0; adit_job_get_parameter(job, i); i++)
        adit_job_set(job, adit_job_get_parameter(job, i)->key, NULL, NULL);
    return job;
}

AditJob *adit_job_dup(const AditJob *job)
{
    AditJob *copy = adit_job_new(job->method);

    for (size_t i = 0; adit_job_get_parameter(job, i); i++)
        adit_job_copy_value(copy, job, adit_job_get_parameter(job, i)->key);
    return copy;
}

void adit_job_free(AditJob *job)
{
    json_object_unref(job->values);
    g_free(job);
}

const AditMethod *adit_job_get_method(const AditJob *job)
{
    return job->method;
}

const AditParameter *adit_job_get_parameter(const AditJob *job, size_t index)
{
    const AditParameter *lists[] = {
        job->method->parameters,
        job->method->classifies ? adit_classifier_parameters : NULL,
        job->method->learns || job->method->takes_roles ? adit_role_parameters : NULL,
        job->method->learns ? adit_data_parameters : NULL,
        job->method->is_form ? NULL : adit_run_parameters,
        job->method->learns ? adit_cluster_parameters : NULL,
        job->method->runs_on_board ? adit_board_parameters : NULL,
    };

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const AditParameter *parameter = lists[i]; parameter && parameter->key; parameter++) {
            if (index-- == 0)
                return parameter;
        }
    }
    return NULL;
}

const AditParameter *adit_job_find_parameter(const AditJob *job, const char *key)
{
    for (size_t i = 0;; i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        if (!parameter || g_str_equal(parameter->key, key))
            return parameter;
    }
}

gboolean adit_job_set(AditJob *job, const char *key, const char *text, GError **error)
{
    const AditParameter *parameter = adit_job_find_parameter(job, key);

    g_assert(parameter);
    JsonNode *value = adit_parameter_parse(parameter, text ? text : parameter->fallback, error);
    if (value)
        json_object_set_member(job->values, key, value);
    return value != NULL;
}

void adit_job_set_number(AditJob *job, const char *key, double number)
{
    gboolean is_valid =
        adit_job_set(job, key, adit_format_number(number, ADIT_DIGITS_EXACT, ADIT_TEXT), NULL);

    g_assert(is_valid);
}

void adit_job_set_names(AditJob *job, const char *key, const GPtrArray *columns)
{
    JsonArray *names = json_array_sized_new(columns->len);

    for (guint i = 0; i < columns->len; i++)
        json_array_add_string_element(names, adit_column_get_name(columns->pdata[i]));
    json_object_set_array_member(job->values, key, names);
}

/* By way of text: json-glib's copies share their contents, with counts unsafe for threads. */
void adit_job_copy_value(AditJob *job, const AditJob *from, const char *key)
{
    g_autofree char *text = adit_job_print(from, key);

    adit_job_set(job, key, text, NULL);
}

void adit_job_apply_preset(AditJob *job, const AditPreset *preset)
{
    for (const AditSetting *setting = preset->settings; setting->key; setting++) {
        gboolean is_valid = adit_job_set(job, setting->key, setting->text, NULL);
        g_assert(is_valid);
    }
}

gboolean adit_job_is_set(const AditJob *job, const char *key)
{
    return !json_node_is_null(json_object_get_member(job->values, key));
}

gboolean adit_job_is_default(const AditJob *job, const char *key)
{
    g_autofree char *text = adit_job_print(job, key);

    return g_strcmp0(text, adit_job_find_parameter(job, key)->fallback) == 0;
}

gboolean adit_job_is_on(const AditJob *job, const char *key)
{
    return json_object_get_boolean_member(job->values, key);
}

gboolean adit_job_is(const AditJob *job, const char *key, const char *choice)
{
    g_assert(adit_parameter_find_choice(adit_job_find_parameter(job, key), choice) >= 0);
    return g_str_equal(adit_job_get_text(job, key), choice);
}

double adit_job_get_number(const AditJob *job, const char *key)
{
    return json_object_get_double_member(job->values, key);
}

size_t adit_job_get_size(const AditJob *job, const char *key)
{
    return (size_t)json_object_get_int_member(job->values, key);
}

const char *adit_job_get_text(const AditJob *job, const char *key)
{
    return json_object_get_string_member(job->values, key);
}

JsonArray *adit_job_get_names(const AditJob *job, const char *key)
{
    return json_object_get_array_member(job->values, key);
}

gboolean adit_job_lists(const AditJob *job, const char *key, const char *name)
{
    JsonArray *names = adit_job_get_names(job, key);

    for (guint i = 0; names && i < json_array_get_length(names); i++) {
        if (g_str_equal(json_array_get_string_element(names, i), name))
            return TRUE;
    }
    return FALSE;
}

char *adit_job_print(const AditJob *job, const char *key)
{
    return adit_parameter_print(adit_job_find_parameter(job, key),
                                json_object_get_member(job->values, key));
}

char *adit_job_describe(const AditJob *job, const char *key)
{
    const AditParameter *parameter = adit_job_find_parameter(job, key);
    g_autofree char *text = adit_job_print(job, key);
    const int choice = parameter->choices ? adit_parameter_find_choice(parameter, text) : -1;
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    if (choice >= 0)
        return g_strdup(_(parameter->choices[choice].label));
    if (parameter->type == ADIT_PARAMETER_SWITCH)
        return g_strdup(adit_job_is_on(job, key) ? _("Yes") : _("No"));
    if (parameter->type == ADIT_PARAMETER_REAL)
        return g_strdup(adit_localize_number(text));
    if (parameter->type != ADIT_PARAMETER_COLUMNS)
        return strlen(text) > LONGEST_DESCRIBED
                   ? g_strdup_printf(
                         "%.*s…",
                         (int)(g_utf8_find_prev_char(text, text + LONGEST_DESCRIBED) - text), text)
                   : g_steal_pointer(&text);

    JsonArray *items = adit_job_get_names(job, key);
    for (guint i = 0; i < json_array_get_length(items); i++)
        g_ptr_array_add(names, (char *)json_array_get_string_element(items, i));
    return adit_names_list(names);
}

const char *adit_job_explain_unused(const AditJob *job, const char *key)
{
    const AditParameter *parameter = adit_job_find_parameter(job, key);

    if (parameter && parameter->under &&
        !adit_job_is(job, parameter->under, adit_parameter_get_choice(parameter)))
        return _("It belongs to another choice.");
    if (job->method->is_unscaled && g_str_equal(key, "scale"))
        return _("This method takes the inputs in their own units.");
    if (g_str_equal(key, "checkpoint") && !adit_job_is_on_cluster(job))
        return _("Only a run on ranks keeps checkpoints.");
    if (g_str_equal(key, "messages") && !adit_job_is_on_board(job))
        return _("Only a Parallella's cores send messages.");
    return job->method->explain_unused ? job->method->explain_unused(job, key) : NULL;
}

gboolean adit_job_has_test_file(const AditJob *job)
{
    return job->method->classifies && adit_job_is(job, "evaluation", "test");
}

size_t adit_job_count_threads(const AditJob *job)
{
    if (adit_job_explain_unused(job, "threads"))
        return 1;
    return adit_choose_threads(adit_job_is_set(job, "threads") ? adit_job_get_size(job, "threads")
                                                               : 0);
}

const char *adit_job_explain_no_device(const AditJob *job)
{
    if (!job->method->device_kernels)
        return _("This method has no OpenCL kernels.");
    return adit_job_explain_unused(job, "threads");
}

const char *adit_job_explain_no_cluster(const AditJob *job)
{
    return job->method->learns ? adit_job_explain_unused(job, "threads")
                               : _("This method does not run on ranks.");
}

const char *adit_job_explain_no_board(const AditJob *job)
{
    return job->method->runs_on_board ? NULL : _("Only biclustering runs on a Parallella.");
}

gboolean adit_job_is_on_board(const AditJob *job)
{
    return !job->method->is_form && (adit_job_is(job, "device", "epiphany") ||
                                     adit_job_is(job, "device", "epiphany-emulator"));
}

gboolean adit_job_is_on_cluster(const AditJob *job)
{
    return job->method->learns && (adit_job_is_set(job, "ranks") || adit_job_is_set(job, "hosts") ||
                                   adit_job_is_set(job, "profile"));
}

void adit_job_forget_place(AditJob *job)
{
    const AditParameter *lists[] = {adit_run_parameters,
                                    job->method->learns ? adit_cluster_parameters : NULL,
                                    job->method->runs_on_board ? adit_board_parameters : NULL};

    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const AditParameter *parameter = lists[i]; parameter && parameter->key; parameter++)
            adit_job_set(job, parameter->key, NULL, NULL);
    }
}

GPtrArray *adit_job_list_files(const AditJob *job)
{
    GPtrArray *keys = g_ptr_array_new();

    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        if (parameter->type == ADIT_PARAMETER_FILE && adit_job_is_set(job, parameter->key) &&
            !adit_job_explain_unused(job, parameter->key))
            g_ptr_array_add(keys, (char *)parameter->key);
    }
    return keys;
}

gboolean adit_job_check(const AditJob *job, GError **error)
{
    if (adit_job_is_on_cluster(job) && adit_job_explain_no_cluster(job))
        return adit_fail(error, ADIT_ERROR_USAGE, _("%s Run it on this computer, without ranks."),
                         adit_job_explain_no_cluster(job));
    if (!job->method->is_form && adit_job_is(job, "device", "opencl") &&
        adit_job_explain_no_device(job))
        return adit_fail(error, ADIT_ERROR_USAGE, _("%s Run it on this computer."),
                         adit_job_explain_no_device(job));
    if (adit_job_is_on_board(job) && adit_job_explain_no_board(job))
        return adit_fail(error, ADIT_ERROR_USAGE, _("%s Run it on this computer."),
                         adit_job_explain_no_board(job));
    if (adit_job_is_on_board(job) && adit_job_is_on_cluster(job))
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("A job runs on a Parallella or on ranks, but not on both."));
    return (!job->method->classifies || adit_classifier_check(job, error)) &&
           (!job->method->check || job->method->check(job, error));
}

gboolean adit_job_equals(const AditJob *job, const AditJob *other)
{
    gboolean is_equal = job->method == other->method;

    for (size_t i = 0; is_equal && adit_job_get_parameter(job, i); i++) {
        g_autofree char *text = adit_job_print(job, adit_job_get_parameter(job, i)->key);
        g_autofree char *other_text = adit_job_print(other, adit_job_get_parameter(job, i)->key);
        is_equal = g_strcmp0(text, other_text) == 0;
    }
    return is_equal;
}

GPtrArray *adit_jobs_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)adit_job_free);
}

GPtrArray *adit_jobs_dup(const GPtrArray *jobs)
{
    GPtrArray *copy = adit_jobs_new();

    for (guint i = 0; i < jobs->len; i++)
        g_ptr_array_add(copy, adit_job_dup(jobs->pdata[i]));
    return copy;
}

static char *name_member(const AditParameter *parameter)
{
    return g_strdelimit(g_strdup(parameter->key), "-", '_');
}

void adit_job_write(const AditJob *job, JsonObject *object)
{
    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        g_autofree char *name = name_member(parameter);
        g_autofree char *text = adit_job_print(job, parameter->key);
        json_object_set_member(object, name, adit_parameter_parse(parameter, text, NULL));
    }
}

gboolean adit_job_read(AditJob *job, JsonObject *object, GError **error)
{
    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        g_autofree char *name = name_member(parameter);
        JsonNode *value = json_object_get_member(object, name);

        if (value && !adit_parameter_suits(parameter, value))
            return adit_fail(error, ADIT_ERROR_DATA, _("“%s” has a value of the wrong kind."),
                             name);

        g_autofree char *text = value ? adit_parameter_print(parameter, value) : NULL;
        if (value && !adit_job_set(job, parameter->key, text, error)) {
            g_prefix_error(error, _("%s: "), name);
            return FALSE;
        }
    }
    return TRUE;
}
