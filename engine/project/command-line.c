/* A run as a command for a POSIX shell. */
#include "engine/project/command-line.h"

#include "engine/prepare/step.h"

enum { LONGEST_WORD = 128 * 1024 - 64 };

/* Returns whether it is short enough. `key` is NULL for an operand, and `value` for a switch. */
static gboolean append(GString *command, const char *key, const char *value)
{
    static const char *const plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,/:";

    g_string_append_printf(command, " %s%s%s", key ? "--" : "", key ? key : "",
                           key && value ? "=" : "");
    if (!value)
        return TRUE;

    g_autofree char *word =
        *value && !value[strspn(value, plain)] ? g_strdup(value) : g_shell_quote(value);
    g_string_append(command, word);
    return strlen(value) <= LONGEST_WORD;
}

/* All but the defaults, and `except`. */
static gboolean append_flags(GString *command, const AditJob *job, const char *except)
{
    gboolean fits = TRUE;

    for (size_t i = 0; job && adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        g_autofree char *value = adit_job_print(job, parameter->key);

        if (value && g_strcmp0(value, parameter->fallback) != 0 &&
            g_strcmp0(parameter->key, except) != 0 && !adit_job_explain_unused(job, parameter->key))
            fits &= append(command, parameter->key,
                           parameter->type == ADIT_PARAMETER_SWITCH ? NULL : value);
    }
    return fits;
}

char *adit_record_to_command(const AditRecord *record, const char *path)
{
    const AditMethod *method = adit_job_get_method(record->told);
    g_autoptr(GString) command = g_string_new("adit-cli");
    g_autoptr(GPtrArray) steps = adit_record_list_steps(record);
    gboolean fits = TRUE;

    append(command, NULL, method->id);
    if (method->operand)
        append(command, NULL, adit_job_get_text(record->told, method->operand));
    append(command, NULL, path);
    fits &= append_flags(command, record->report->import_options, NULL);
    for (guint i = 0; i < steps->len; i++) {
        const char *id = adit_job_get_method(steps->pdata[i])->id;
        g_autofree char *value = adit_job_find_parameter(steps->pdata[i], id)
                                     ? adit_job_print(steps->pdata[i], id)
                                     : NULL;

        fits &= append(command, id, value);
        fits &= append_flags(command, steps->pdata[i], id);
    }
    fits &= append_flags(command, record->told, method->operand);
    return fits ? g_strdup(command->str) : NULL;
}

char *adit_record_to_project_command(const AditRecord *record, const char *project_path)
{
    GString *command = g_string_new("adit-cli run");

    append(command, NULL, project_path);
    g_string_append_printf(command, " --runs=%u", record->number);
    return g_string_free(command, FALSE);
}
