/* What it takes to repeat a run, for people. */
#include "ui/dossier/settings.h"

#include "engine/base/error.h"
#include "engine/prepare/step.h"

enum { NAMES_LENGTH = 800 }; /* bytes, after which the rest are counted */

/* A report has room for more of them than a message. */
static char *list_names(JsonArray *array)
{
    const guint count = json_array_get_length(array);
    GString *list = g_string_new(NULL);
    guint listed = 0;

    for (; listed < count && list->len < NAMES_LENGTH; listed++) {
        g_string_append(list, listed > 0 ? ", " : "");
        g_string_append_printf(list, _("“%s”"), json_array_get_string_element(array, listed));
    }
    if (listed < count)
        g_string_append_printf(list, _(" and %s more"),
                               adit_format_count(count - listed, ADIT_TEXT));
    return g_string_free(list, FALSE);
}

/* NULL if it has none. A file goes without its folder, which is no business of the reader's. */
static char *describe_value(const AditJob *job, const AditParameter *parameter)
{
    g_autofree char *value = adit_job_print(job, parameter->key);

    if (!value || !*value)
        return NULL;
    if (!adit_job_is_set(job, parameter->key))
        return g_strdup(_("Automatic"));
    if (parameter->type == ADIT_PARAMETER_COLUMNS)
        return list_names(adit_job_get_names(job, parameter->key));
    if (parameter->type == ADIT_PARAMETER_FILE)
        return g_filename_display_basename(value);

    return adit_job_describe(job, parameter->key);
}

static void add_import_options(AditExcerpt *pairs, const AditJob *options)
{
    for (size_t i = 0; adit_job_get_parameter(options, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(options, i);
        g_autofree char *value = describe_value(options, parameter);
        g_autofree char *label = g_strdup_printf(_("Import: %s"), _(parameter->label));
        if (value && !adit_job_is_default(options, parameter->key))
            adit_excerpt_add_pair(pairs, label, value);
    }
}

static void add_steps(AditExcerpt *pairs, const GPtrArray *steps)
{
    for (guint i = 0; i < steps->len; i++) {
        const char *kind = _(adit_job_get_method(steps->pdata[i])->label);
        g_autofree char *label = g_strdup_printf(_("Step %u: %s"), i + 1, kind);
        g_autofree char *settings = adit_step_describe(steps->pdata[i]);
        adit_excerpt_add_pair(pairs, label, settings);
    }
}

/* Threads and ranks are told with the place. A reader looks for the seed even if it did nothing. */
static gboolean is_listed(const AditJob *job, const char *key)
{
    if (g_str_equal(key, "threads") || g_str_equal(key, "ranks"))
        return FALSE;
    return g_str_equal(key, "seed") || !adit_job_explain_unused(job, key);
}

static void add_job(AditExcerpt *pairs, const AditJob *job)
{
    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        g_autofree char *value = describe_value(job, parameter);
        if (value && is_listed(job, parameter->key))
            adit_excerpt_add_pair(pairs, _(parameter->label), value);
    }
}

static void add_place(AditExcerpt *pairs, const AditReport *report)
{
    g_autofree char *place = adit_report_describe_place(report);
    g_autofree char *cost = g_strdup_printf(
        _("%s on %s"), adit_format_duration(adit_report_get_run_seconds(report), ADIT_TEXT), place);

    if (report->device_name && !g_str_equal(report->device_name, place))
        adit_excerpt_add_pair(pairs, _("Device"), report->device_name);
    adit_excerpt_add_pair(pairs, _("Time taken"), cost);
}

AditExcerpt *adit_report_list_settings(const AditReport *report)
{
    AditExcerpt *pairs = adit_excerpt_new_pairs(FALSE);

    if (report->import_options)
        add_import_options(pairs, report->import_options);
    add_steps(pairs, report->steps);
    add_job(pairs, report->job);
    /* A study has run in many places, which its tables list. */
    if (!report->verdict)
        add_place(pairs, report);
    return pairs;
}
