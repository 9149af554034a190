/* The command line of one method. */
#include "app/command.h"

#include "app/help.h"
#include "app/step-flags.h"
#include "engine/base/error.h"
#include "engine/generate/generate.h"
#include "engine/import/options.h"
#include "engine/report/stored-job.h"

void adit_command_clear(AditCommand *command)
{
    g_clear_pointer(&command->job, adit_job_free);
    g_clear_pointer(&command->import, adit_job_free);
    g_clear_pointer(&command->steps, g_ptr_array_unref);
    g_clear_object(&command->file);
    g_clear_pointer(&command->out, g_free);
    g_clear_pointer(&command->warnings, g_ptr_array_unref);
    g_clear_pointer(&command->help, g_free);
}

/* The parameters that are flags of this job's command, but for those of reading and preparing. */
static GPtrArray *list_parameters(const AditJob *job)
{
    GPtrArray *parameters = g_ptr_array_new();

    for (size_t i = 0; adit_job_get_parameter(job, i); i++) {
        const AditParameter *parameter = adit_job_get_parameter(job, i);
        if (g_strcmp0(parameter->key, adit_job_get_method(job)->operand) != 0)
            g_ptr_array_add(parameters, (gpointer)parameter);
    }
    if (adit_job_get_method(job) == &adit_generate_method)
        return parameters;
    for (const AditParameter *parameter = adit_export_parameters; parameter->key; parameter++)
        g_ptr_array_add(parameters, (gpointer)parameter);
    return parameters;
}

static gboolean apply_preset(AditJob *job, const char *key, GError **error)
{
    const AditMethod *method = adit_job_get_method(job);

    for (const AditPreset *preset = method->presets; preset && preset->key; preset++) {
        if (g_str_equal(preset->key, key)) {
            adit_job_apply_preset(job, preset);
            return TRUE;
        }
    }
    return adit_fail(error, ADIT_ERROR_USAGE, _("There is no preset named “%s”."), key);
}

static gboolean apply_flag(AditCommand *command, const AditParameter *parameter, const char *text,
                           GError **error)
{
    if (adit_job_find_parameter(command->job, parameter->key))
        return adit_job_set(command->job, parameter->key, text, error);
    if (adit_job_find_parameter(command->import, parameter->key))
        return adit_job_set(command->import, parameter->key, text, error);

    g_autoptr(JsonNode) value = adit_parameter_parse(parameter, text, error);
    if (value)
        adit_export_set(&command->export, parameter, value);
    return value != NULL;
}

/* What the command line says of one parameter. */
typedef struct {
    const AditParameter *parameter;
    char **texts;
    gboolean is_on;
} Flag;

static void clear_flag(void *flag)
{
    g_strfreev(((Flag *)flag)->texts);
}

/* A list of columns or costs may be given in several flags; of any other the last one counts. */
static char *get_text(const Flag *flag)
{
    if (!flag->texts)
        return flag->is_on ? g_strdup(ADIT_YES) : NULL;
    if (flag->parameter->type == ADIT_PARAMETER_COLUMNS ||
        flag->parameter->type == ADIT_PARAMETER_CLASS_MATRIX)
        return g_strjoinv(",", flag->texts);
    return g_strdup(flag->texts[g_strv_length(flag->texts) - 1]);
}

/* Makes the choice that a flag belongs to, unless another flag has made a different one. */
static gboolean make_choice(AditJob *job, const AditParameter *parameter, GHashTable *given,
                            GError **error)
{
    if (!g_hash_table_add(given, (char *)parameter->under) &&
        !adit_job_is(job, parameter->under, parameter->key))
        return adit_fail(
            error, ADIT_ERROR_USAGE, _("--%s does not go with the %s “%s”. Choose one of them."),
            parameter->key, parameter->under, adit_job_get_text(job, parameter->under));
    return adit_job_set(job, parameter->under, parameter->key, error);
}

static gboolean apply_flags(AditCommand *command, const GArray *flags, GError **error)
{
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < flags->len; i++) {
        const AditParameter *parameter = g_array_index(flags, Flag, i).parameter;
        g_autofree char *text = get_text(&g_array_index(flags, Flag, i));

        if (!text)
            continue;
        g_hash_table_add(given, (char *)parameter->key);
        if (!apply_flag(command, parameter, text, error)) {
            g_prefix_error(error, "--%s: ", parameter->key);
            return FALSE;
        }
        if (parameter->under && !make_choice(command->job, parameter, given, error))
            return FALSE;
    }
    for (guint i = 0; i < flags->len; i++) {
        const char *key = g_array_index(flags, Flag, i).parameter->key;
        const char *reason =
            g_hash_table_contains(given, key) ? adit_job_explain_unused(command->job, key) : NULL;
        if (reason)
            g_ptr_array_add(command->warnings,
                            g_strdup_printf(_("--%s has no effect. %s"), key, reason));
    }
    return TRUE;
}

static gboolean take_operands(AditCommand *command, char **words, GError **error)
{
    const AditMethod *method = adit_job_get_method(command->job);
    const gboolean needs_file = method != &adit_generate_method;
    const guint wanted = (method->operand ? 1u : 0u) + (needs_file ? 1u : 0u);
    const guint count = words ? g_strv_length(words) : 0;
    g_autofree char *operands = adit_help_list_operands(method);

    if (count > wanted)
        return adit_fail(error, ADIT_ERROR_USAGE, _("“%s” is one too many: the command takes %s."),
                         words[wanted], operands);
    if (!words || count < wanted || !*words[count - 1])
        return method->operand
                   ? adit_fail(error, ADIT_ERROR_USAGE, _("The command takes %s."), operands)
                   : adit_fail(error, ADIT_ERROR_USAGE, _("Name the file that holds the table."));
    if (needs_file)
        command->file = g_file_new_for_path(words[count - 1]);
    return !method->operand || adit_job_set(command->job, method->operand, words[0], error);
}

/* Values are taken as file names, that is as bytes, so that UTF-8 passes in any locale. */
static GArray *add_flags(GOptionContext *context, const GPtrArray *parameters, gboolean reads_file)
{
    GArray *flags = g_array_new(FALSE, TRUE, sizeof(Flag));

    g_array_set_clear_func(flags, clear_flag);
    for (guint i = 0; i < parameters->len; i++)
        g_array_append_vals(flags, &(Flag){parameters->pdata[i]}, 1);
    for (const AditParameter *option = adit_import_method.parameters; reads_file && option->key;
         option++)
        g_array_append_vals(flags, &(Flag){option}, 1);
    for (guint i = 0; i < flags->len; i++) {
        Flag *flag = &g_array_index(flags, Flag, i);
        GOptionEntry entry = {flag->parameter->key, 0, 0, G_OPTION_ARG_FILENAME_ARRAY,
                              &flag->texts};
        if (flag->parameter->type == ADIT_PARAMETER_SWITCH)
            entry = (GOptionEntry){flag->parameter->key, 0, 0, G_OPTION_ARG_NONE, &flag->is_on};
        g_option_context_add_main_entries(context, (GOptionEntry[]){entry, {0}}, NULL);
    }
    return flags;
}

/* Its steps come before those of the flags. */
static gboolean follow_report(AditCommand *command, const char *path, GError **error)
{
    g_autoptr(GPtrArray) steps = adit_jobs_new();

    if (!adit_stored_job_read(path, command->job, command->import, steps, error)) {
        g_prefix_error(error, "--like: ");
        return FALSE;
    }
    g_ptr_array_extend_and_steal(steps, command->steps);
    command->steps = g_steal_pointer(&steps);
    command->reuses_choices = TRUE;
    return TRUE;
}

static gboolean check_all(const AditCommand *command, GError **error)
{
    gboolean is_valid =
        adit_job_check(command->job, error) && adit_job_check(command->import, error);

    for (guint i = 0; is_valid && i < command->steps->len; i++)
        is_valid = adit_job_check(command->steps->pdata[i], error);
    return is_valid;
}

gboolean adit_command_parse(AditCommand *command, const AditMethod *method, char **arguments,
                            GError **error)
{
    *command = (AditCommand){.job = adit_job_new(method),
                             .import = adit_job_new(&adit_import_method),
                             .steps = adit_jobs_new(),
                             .export = adit_export_get_defaults(),
                             .warnings = g_ptr_array_new_with_free_func(g_free)};

    g_autoptr(GOptionContext) context =
        adit_step_flags_new(method == &adit_generate_method ? NULL : command->steps);
    g_autoptr(GPtrArray) parameters = list_parameters(command->job);
    g_auto(GStrv) remaining = g_strdupv(arguments);
    g_auto(GStrv) operands = NULL;
    g_autofree char *preset = NULL;
    g_autofree char *like = NULL;
    gboolean wants_help = FALSE;
    gboolean has_no_header = FALSE;
    const GOptionEntry for_all[] = {
        {"preset", 0, 0, G_OPTION_ARG_FILENAME, &preset},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands},
        {0},
    };
    const GOptionEntry for_reports[] = {
        {"bare", 0, 0, G_OPTION_ARG_NONE, &command->export.is_bare,
         _("Save each figure of one map as its cells alone, without axes, title or legend.")},
        {"json", 0, 0, G_OPTION_ARG_NONE, &command->wants_json,
         _("Print the report as JSON, with every table in full.")},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &command->out,
         _("Save the tables, the figures, rows.tsv and model.json in this folder."), "FOLDER"},
        {"like", 0, 0, G_OPTION_ARG_FILENAME, &like,
         _("Read and prepare the table as in this report, which --json has printed."), "FILE"},
        {"no-header", 0, 0, G_OPTION_ARG_NONE, &has_no_header, _("The same as --header no.")},
        {0},
    };
    const GOptionEntry for_tables[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &command->out,
         _("Save the table in this file, and do not print it."), "FILE"},
        {0},
    };
    const GOptionEntry *switches = method == &adit_generate_method ? for_tables : for_reports;

    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, for_all, NULL);
    g_option_context_add_main_entries(context, switches, NULL);

    g_autoptr(GArray) flags = add_flags(context, parameters, switches == for_reports);
    if (!g_option_context_parse_strv(context, &remaining, error))
        return FALSE;
    if (wants_help) {
        command->help = adit_help_describe_command(method, parameters, switches);
        return TRUE;
    }
    return (!preset || apply_preset(command->job, preset, error)) &&
           take_operands(command, operands, error) &&
           (!like || follow_report(command, like, error)) &&
           (!has_no_header || adit_job_set(command->import, "header", ADIT_NO, error)) &&
           apply_flags(command, flags, error) && check_all(command, error);
}

const AditMethod *adit_commands_get(size_t index)
{
    const AditMethod *method = adit_methods_get(index);

    return method || !adit_methods_get(index - 1) ? method : &adit_generate_method;
}

const AditMethod *adit_commands_find(const char *id)
{
    return g_str_equal(id, adit_generate_method.id) ? &adit_generate_method : adit_methods_find(id);
}
