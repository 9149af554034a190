/* The command line of one method. */
#include "app/command.h"

#include "app/help.h"
#include "engine/base/error.h"

static const AditParameter decimal_parameter = {
    .key = "decimal",
    .type = ADIT_PARAMETER_CHOICE,
    .fallback = "auto",
    .choices = (const AditChoice[]){[ADIT_DECIMAL_AUTO] = {"auto"},
                                    [ADIT_DECIMAL_POINT] = {"point"},
                                    [ADIT_DECIMAL_COMMA] = {"comma"},
                                    {0}},
    .help = N_("The file's decimal mark."),
};

void adit_command_clear(AditCommand *command)
{
    g_clear_pointer(&command->job, adit_job_free);
    g_clear_object(&command->file);
    g_clear_pointer(&command->out_folder, g_free);
    g_clear_pointer(&command->warnings, g_ptr_array_unref);
    g_clear_pointer(&command->help, g_free);
}

/* Every parameter that is a flag of this job's command. */
static GPtrArray *list_parameters(const AditJob *job)
{
    GPtrArray *parameters = g_ptr_array_new();

    for (size_t i = 0; adit_job_get_parameter(job, i); i++)
        g_ptr_array_add(parameters, (gpointer)adit_job_get_parameter(job, i));
    g_ptr_array_add(parameters, (gpointer)&decimal_parameter);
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

    g_autoptr(JsonNode) value = adit_parameter_parse(parameter, text, error);
    if (!value)
        return FALSE;
    if (parameter == &decimal_parameter)
        command->import.decimal_mark = (AditDecimalMark)adit_parameter_find_choice(parameter, text);
    else
        adit_export_set(&command->export, parameter, value);
    return TRUE;
}

/* A list of columns may be given in several flags; of any other flag the last one counts. */
static gboolean apply_flags(AditCommand *command, const GPtrArray *parameters, char **const *given,
                            GError **error)
{
    for (guint i = 0; i < parameters->len; i++) {
        const AditParameter *parameter = parameters->pdata[i];
        if (!given[i])
            continue;

        g_autofree char *text = parameter->type == ADIT_PARAMETER_COLUMNS
                                    ? g_strjoinv(",", given[i])
                                    : g_strdup(given[i][g_strv_length(given[i]) - 1]);
        if (!apply_flag(command, parameter, text, error)) {
            g_prefix_error(error, "--%s: ", parameter->key);
            return FALSE;
        }
    }
    for (guint i = 0; i < parameters->len; i++) {
        const char *key = ((const AditParameter *)parameters->pdata[i])->key;
        const char *reason = given[i] ? adit_job_explain_unused(command->job, key) : NULL;
        if (reason)
            g_ptr_array_add(command->warnings,
                            g_strdup_printf(_("--%s has no effect. %s"), key, reason));
    }
    return adit_job_check(command->job, error);
}

static gboolean take_file(AditCommand *command, char **files, GError **error)
{
    if (!files || !*files[0])
        return adit_fail(error, ADIT_ERROR_USAGE, _("Name the file that holds the table."));
    if (files[1])
        return adit_fail(error, ADIT_ERROR_USAGE, _("Name one file: “%s” is one too many."),
                         files[1]);
    command->file = g_file_new_for_path(files[0]);
    return TRUE;
}

gboolean adit_command_parse(AditCommand *command, const AditMethod *method, char **arguments,
                            GError **error)
{
    *command = (AditCommand){.job = adit_job_new(method),
                             .import = ADIT_IMPORT_DEFAULTS,
                             .export = adit_export_get_defaults(),
                             .warnings = g_ptr_array_new_with_free_func(g_free)};

    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GPtrArray) parameters = list_parameters(command->job);
    g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) remaining = g_strdupv(arguments);
    g_auto(GStrv) files = NULL;
    g_autofree char *preset = NULL;
    gboolean wants_help = FALSE;
    /* Values are taken as file names, that is as bytes, so that UTF-8 passes in any locale. */
    const GOptionEntry switches[] = {
        {"bare", 0, 0, G_OPTION_ARG_NONE, &command->export.is_bare,
         _("Save each figure of one map as its cells alone, without axes, title or legend.")},
        {"no-header", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &command->import.has_header,
         _("The first line is data. The columns are called column_1, column_2 and so on.")},
        {"json", 0, 0, G_OPTION_ARG_NONE, &command->wants_json,
         _("Print the report as JSON, with every table in full.")},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &command->out_folder,
         _("Save the tables, the figures, rows.tsv and model.json in this folder."), "FOLDER"},
        {"preset", 0, 0, G_OPTION_ARG_FILENAME, &preset},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &files},
        {0},
    };

    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, switches, NULL);
    g_ptr_array_set_size(given, (int)parameters->len);
    for (guint i = 0; i < parameters->len; i++) {
        const AditParameter *parameter = parameters->pdata[i];
        g_option_context_add_main_entries(
            context,
            (GOptionEntry[]){{parameter->key, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->pdata[i]},
                             {0}},
            NULL);
    }
    if (!g_option_context_parse_strv(context, &remaining, error))
        return FALSE;
    if (wants_help) {
        command->help = adit_help_describe_command(method, parameters, switches);
        return TRUE;
    }
    return (!preset || apply_preset(command->job, preset, error)) &&
           apply_flags(command, parameters, (char **const *)given->pdata, error) &&
           take_file(command, files, error);
}
