/* The command line of one method. */
#include "app/command.h"

#include "app/help.h"
#include "app/repeat.h"
#include "app/step-flags.h"
#include "engine/base/error.h"
#include "engine/base/path.h"
#include "engine/generate/generate.h"
#include "engine/import/options.h"
#include "engine/report/stored-job.h"
#include "engine/timing/study.h"
#include "engine/timing/variants.h"

const AditMethod adit_show_command = {
    .id = "show",
    .label = N_("Show"),
    .help = N_("Prints the result that a batch job has left, or saves its tables and figures."),
    .is_form = TRUE,
    .examples = (const AditExample[]){{N_("Draw the figures of a batch job"),
                                       "results/result.aditresult --out figures"},
                                      {0}},
};

void adit_command_clear(AditCommand *command)
{
    g_clear_pointer(&command->job, adit_job_free);
    g_clear_pointer(&command->import, adit_job_free);
    g_clear_pointer(&command->steps, g_ptr_array_unref);
    g_clear_object(&command->file);
    g_clear_pointer(&command->out, g_free);
    g_clear_pointer(&command->report_path, g_free);
    g_clear_pointer(&command->job_folder, g_free);
    g_clear_pointer(&command->study, adit_job_free);
    g_clear_pointer(&command->warnings, g_ptr_array_unref);
    g_clear_pointer(&command->help, g_free);
}

/* The parameters that are flags of this job's command, but for those of reading and preparing. */
static GPtrArray *list_parameters(const AditCommand *command)
{
    const AditJob *job = command->job;
    GPtrArray *parameters = g_ptr_array_new();

    for (size_t i = 0; command->study && adit_job_get_parameter(command->study, i); i++)
        g_ptr_array_add(parameters, (gpointer)adit_job_get_parameter(command->study, i));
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

/* NULL for a flag of the export. */
static AditJob *find_owner(const AditCommand *command, const char *key)
{
    AditJob *jobs[] = {command->job, command->study, command->import};

    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        if (jobs[i] && adit_job_find_parameter(jobs[i], key))
            return jobs[i];
    }
    return NULL;
}

static gboolean apply_flag(AditCommand *command, const AditParameter *parameter, const char *text,
                           GError **error)
{
    AditJob *owner = find_owner(command, parameter->key);

    if (owner)
        return adit_job_set(owner, parameter->key, text, error);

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
        !adit_job_is(job, parameter->under, adit_parameter_get_choice(parameter)))
        return adit_fail(
            error, ADIT_ERROR_USAGE, _("--%s does not go with the %s “%s”. Choose one of them."),
            parameter->key, parameter->under, adit_job_get_text(job, parameter->under));
    return adit_job_set(job, parameter->under, adit_parameter_get_choice(parameter), error);
}

static const char *explain_unused(const AditCommand *command, const AditJob *owner, const char *key)
{
    g_autoptr(AditJob) placed =
        owner == command->job && command->study && adit_job_is(command->study, "over", "parallella")
            ? adit_variants_place_job(owner)
            : NULL;

    return adit_job_explain_unused(placed ? placed : owner, key);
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
        const AditJob *owner = find_owner(command, key);
        const char *reason = owner && owner != command->import && g_hash_table_contains(given, key)
                                 ? explain_unused(command, owner, key)
                                 : NULL;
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
        return method->operand || method->is_form
                   ? adit_fail(error, ADIT_ERROR_USAGE, _("The command takes %s."), operands)
                   : adit_fail(error, ADIT_ERROR_USAGE, _("Name the file that holds the table."));
    if (needs_file)
        command->file = adit_file_for_path(words[count - 1]);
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

static gboolean check_sharing(const AditCommand *command, GError **error)
{
    if (adit_job_get_method(command->job)->names_rows)
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("This method holds the whole table on every rank, so it does not go "
                           "with --shared-file."));
    if (!adit_job_is_on_cluster(command->job) && !command->job_folder)
        return adit_fail(
            error, ADIT_ERROR_USAGE,
            _("--shared-file is for a run on ranks. Add --ranks, --hosts or --profile."));
    return command->steps->len == 0 ||
           adit_fail(error, ADIT_ERROR_USAGE,
                     _("--shared-file takes no steps of preparation, which need the whole table in "
                       "one place. Prepare it first with “adit-cli prepare”."));
}

static gboolean check_all(const AditCommand *command, GError **error)
{
    gboolean is_valid = adit_job_check(command->job, error) &&
                        adit_job_check(command->import, error) &&
                        (!command->study || adit_job_check(command->study, error)) &&
                        (!command->shares_file || check_sharing(command, error));

    if (is_valid && command->drops_rows && !command->shares_file)
        return adit_fail(error, ADIT_ERROR_USAGE, _("--no-rows goes only with --shared-file."));
    if (is_valid && command->job_folder && (command->out || command->wants_json))
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("--export-job runs nothing, so it does not go with --out or --json."));
    if (is_valid && command->job_folder && command->report_path)
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("--export-job runs nothing, so it does not go with --report."));
    for (guint i = 0; is_valid && i < command->steps->len; i++)
        is_valid = adit_job_check(command->steps->pdata[i], error);
    return is_valid;
}

/* What the flags say that is not kept in the command. */
typedef struct {
    char *preset;
    char *like;
    GStrv operands;
    gboolean wants_help;
    gboolean has_no_header;
} Asides;

static void clear_asides(Asides *asides)
{
    g_free(asides->preset);
    g_free(asides->like);
    g_strfreev(asides->operands);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Asides, clear_asides)

static gboolean reads_a_table(const AditMethod *method)
{
    return !method->is_form && method != &adit_generate_method;
}

/* The flags that are no parameter, as a zero-terminated array of GOptionEntry. */
static GArray *list_switches(AditCommand *command, Asides *asides)
{
    const AditMethod *method = adit_job_get_method(command->job);
    const gboolean reports = method != &adit_generate_method;
    const gboolean reads_table = reads_a_table(method);
    const gboolean fits = method->learns && !command->study;
    const struct {
        gboolean applies;
        GOptionEntry entry;
    } all[] = {
        {TRUE, {"preset", 0, 0, G_OPTION_ARG_FILENAME, &asides->preset}},
        {TRUE, {"help", 'h', 0, G_OPTION_ARG_NONE, &asides->wants_help}},
        {TRUE, {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &asides->operands}},
        {reports,
         {"bare", 0, 0, G_OPTION_ARG_NONE, &command->export.is_bare,
          _("Save each figure of one map as its cells alone, without axes, title or legend.")}},
        {reports,
         {"json", 0, 0, G_OPTION_ARG_NONE, &command->wants_json,
          _("Print the report as JSON, with every table in full.")}},
        {reports,
         {"out", 0, 0, G_OPTION_ARG_FILENAME, &command->out,
          _("Save the tables, the figures, rows.tsv and model.json in this folder."), "FOLDER"}},
        {reports,
         {"report", 0, 0, G_OPTION_ARG_FILENAME, &command->report_path,
          _("Save the settings, tables and figures in one .html or .pdf file."), "FILE"}},
        {!reports,
         {"out", 0, 0, G_OPTION_ARG_FILENAME, &command->out,
          _("Save the table in this file, and do not print it."), "FILE"}},
        {reports && !command->study,
         {"timing", 0, 0, G_OPTION_ARG_NONE, &command->wants_timing,
          _("Add tables and figures of where the time went, and of each thread's or rank's "
            "share.")}},
        {fits,
         {"shared-file", 0, 0, G_OPTION_ARG_NONE, &command->shares_file,
          _("Have each rank read its own part of the file, which every host must see under the "
            "same path.")}},
        {fits,
         {"no-rows", 0, 0, G_OPTION_ARG_NONE, &command->drops_rows,
          _("With --shared-file, do not collect the per-row results, which may not fit on one "
            "host.")}},
        {fits,
         {"export-job", 0, 0, G_OPTION_ARG_FILENAME, &command->job_folder,
          _("Save the job, its rows and a Slurm script in this folder, and do not run it."),
          "FOLDER"}},
        {reads_table,
         {"like", 0, 0, G_OPTION_ARG_FILENAME, &asides->like,
          _("Read and prepare the table as in this report, which --json has printed."), "FILE"}},
        {reads_table,
         {"no-header", 0, 0, G_OPTION_ARG_NONE, &asides->has_no_header,
          _("The same as --header no.")}},
    };
    GArray *switches = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));

    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        g_array_append_vals(switches, &all[i].entry, all[i].applies ? 1 : 0);
    return switches;
}

/* Takes `study`. */
static gboolean parse(AditCommand *command, const AditMethod *method, AditJob *study,
                      char **arguments, GError **error)
{
    *command = (AditCommand){.job = adit_job_new(method),
                             .import = adit_job_new(&adit_import_method),
                             .steps = adit_jobs_new(),
                             .export = adit_export_get_defaults(),
                             .study = study,
                             .warnings = g_ptr_array_new_with_free_func(g_free)};

    const gboolean reads_table = reads_a_table(method);
    g_auto(Asides) asides = {0};
    g_autoptr(GOptionContext) context = adit_step_flags_new(reads_table ? command->steps : NULL);
    g_autoptr(GPtrArray) parameters = list_parameters(command);
    g_autoptr(GArray) switches = list_switches(command, &asides);
    g_auto(GStrv) remaining = g_strdupv(arguments);

    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, &g_array_index(switches, GOptionEntry, 0), NULL);

    g_autoptr(GArray) flags = add_flags(context, parameters, reads_table);
    if (!g_option_context_parse_strv(context, &remaining, error))
        return FALSE;
    if (asides.wants_help) {
        command->help =
            study ? adit_help_describe_study()
                  : adit_help_describe_command(
                        method, parameters, &g_array_index(switches, GOptionEntry, 0), reads_table);
        return TRUE;
    }
    return (!asides.preset || apply_preset(command->job, asides.preset, error)) &&
           take_operands(command, asides.operands, error) &&
           (!asides.like || follow_report(command, asides.like, error)) &&
           (!asides.has_no_header || adit_job_set(command->import, "header", ADIT_NO, error)) &&
           apply_flags(command, flags, error) && check_all(command, error);
}

gboolean adit_command_parse(AditCommand *command, const AditMethod *method, char **arguments,
                            GError **error)
{
    return parse(command, method, NULL, arguments, error);
}

gboolean adit_command_parse_study(AditCommand *command, char **arguments, GError **error)
{
    const AditMethod *method = arguments[1] ? adit_methods_find(arguments[1]) : NULL;

    if (method && method->learns)
        return parse(command, method, adit_job_new(&adit_study_method), arguments + 1, error);
    if (!arguments[1] || !adit_help_is_asked(arguments[1]))
        return adit_fail(error, ADIT_ERROR_USAGE,
                         _("Name a method that learns first, as in “adit-cli scaling som FILE”."));
    *command = (AditCommand){.help = adit_help_describe_study()};
    return TRUE;
}

const AditMethod *adit_commands_get(size_t index)
{
    static const AditMethod *const others[] = {&adit_repeat_command, &adit_generate_method,
                                               &adit_show_command};
    size_t methods = 0;

    while (adit_methods_get(methods))
        methods++;
    if (index < methods)
        return adit_methods_get(index);
    return index - methods < G_N_ELEMENTS(others) ? others[index - methods] : NULL;
}

const AditMethod *adit_commands_find(const char *id)
{
    size_t index = 0;

    while (adit_commands_get(index) && !g_str_equal(adit_commands_get(index)->id, id))
        index++;
    return adit_commands_get(index);
}
