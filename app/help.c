/* The text of --help. */
#include "app/help.h"

#include "app/command.h"
#include "app/device-list.h"
#include "app/profile-command.h"
#include "app/repeat.h"
#include "engine/base/error.h"
#include "engine/generate/generate.h"
#include "engine/import/options.h"
#include "engine/prepare/step.h"
#include "engine/report/guides.h"
#include "engine/timing/study.h"

enum { HELP_WIDTH = 78, HELP_INDENT = 6 };

static void append_wrapped(GString *help, const char *text, glong indent)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    glong column = HELP_WIDTH;

    for (char **word = words; *word; word++) {
        glong length = g_utf8_strlen(*word, -1);
        if (column + 1 + length > HELP_WIDTH) {
            g_string_append_printf(help, "%s%*s", word > words ? "\n" : "", (int)indent, "");
            column = indent;
        } else {
            g_string_append_c(help, ' ');
            column++;
        }
        g_string_append(help, *word);
        column += length;
    }
    g_string_append_c(help, '\n');
}

static void describe_flag(GString *help, const char *flag, const char *value, const char *text)
{
    g_string_append_printf(help, "  --%s%s%s\n", flag, *value ? " " : "", value);
    append_wrapped(help, text, HELP_INDENT);
}

static void describe_parameter(GString *help, const AditParameter *parameter, const char *lead)
{
    static const char *const placeholders[] = {
        [ADIT_PARAMETER_INTEGER] = "N",
        [ADIT_PARAMETER_REAL] = "X",
        [ADIT_PARAMETER_TEXT] = "TEXT",
        [ADIT_PARAMETER_FILE] = "FILE",
        [ADIT_PARAMETER_COLUMN] = "COLUMN",
        [ADIT_PARAMETER_COLUMNS] = "A,B",
        [ADIT_PARAMETER_CHOICE] = "",
        [ADIT_PARAMETER_SWITCH] = "",
        [ADIT_PARAMETER_NUMBERS] = "X,Y",
        [ADIT_PARAMETER_CLASS_VALUES] = "|A=0.2,B=0.8",
        [ADIT_PARAMETER_CLASS_MATRIX] = "ACTUAL:PREDICTED=X,…",
    };
    g_autofree char *choices = parameter->choices && parameter->type != ADIT_PARAMETER_TEXT
                                   ? adit_parameter_join_choices(parameter, "|")
                                   : g_strdup("");
    g_autofree char *value = g_strconcat(choices, placeholders[parameter->type], NULL);
    g_autoptr(GString) text = g_string_new(lead);

    g_string_append_printf(text, "%s%s", lead ? " " : "", _(parameter->help));
    if (parameter->under)
        g_string_append_printf(text, _(" Implies --%s %s."), parameter->under,
                               adit_parameter_get_choice(parameter));
    if (parameter->fallback && parameter->type != ADIT_PARAMETER_SWITCH && !lead)
        g_string_append_printf(text, _(" Default: %s."), parameter->fallback);
    if (parameter->type == ADIT_PARAMETER_COLUMNS)
        g_string_append(text, _(" Write \\, for a comma in a name."));
    describe_flag(help, parameter->key, value, text->str);
}

static void append_import_options(GString *help)
{
    g_string_append_printf(help, "\n%s\n", _("Reading the file:"));
    for (const AditParameter *option = adit_import_method.parameters; option->key; option++)
        describe_parameter(help, option, NULL);
}

static void append_steps(GString *help)
{
    g_string_append_printf(help, "\n%s\n", _("Steps that prepare the table, in the order given:"));
    for (size_t i = 0; adit_step_kinds_get(i); i++) {
        const AditMethod *form = &adit_step_kinds_get(i)->form;

        if (!adit_parameters_find(form->parameters, form->id))
            describe_flag(help, form->id, "", _(form->help));
        for (const AditParameter *parameter = form->parameters; parameter->key; parameter++) {
            if (!g_str_equal(parameter->key, "of"))
                describe_parameter(help, parameter,
                                   g_str_equal(parameter->key, form->id) ? _(form->help) : NULL);
        }
    }
    describe_parameter(help, &(AditParameter)ADIT_STEP_COLUMNS, NULL);
}

static void append_guide(GString *help, const AditMethod *method)
{
    const char *guide = adit_guide_to_method(method);

    if (!guide)
        return;
    g_string_append_printf(help, "\n%s\n", _("How to read this:"));
    append_wrapped(help, guide, 2);
}

static void append_examples(GString *help, const AditMethod *method)
{
    for (const AditExample *example = method->examples; example && example->purpose; example++)
        g_string_append_printf(help, "  %s\n    adit-cli %s %s\n", _(example->purpose), method->id,
                               example->arguments);
}

static void append_statuses(GString *help)
{
    g_string_append_printf(help, "\n%s\n",
                           _("Exit status: 0 done, 1 bad data or a failed run, 2 bad usage."));
}

char *adit_help_list_operands(const AditMethod *method)
{
    if (!method->operand)
        return g_strdup(method == &adit_repeat_command ? "PROJECT" : "FILE");

    const AditParameter *parameter = adit_parameters_find(method->parameters, method->operand);
    g_autofree char *first = parameter->choices ? adit_parameter_join_choices(parameter, "|")
                                                : g_ascii_strup(parameter->key, -1);
    return g_strconcat(first, method == &adit_generate_method ? "" : " FILE", NULL);
}

char *adit_help_list_commands(void)
{
    GString *help = g_string_new(
        _("Usage: adit-cli COMMAND OPERAND… [OPTION…]\n"
          "       adit-cli COMMAND --help\n"
          "       adit-cli --version\n\n"
          "FILE is a table as text: delimited, ARFF, Orange, GCT or ESOM.\n\nCommands:\n"));

    for (size_t i = 0; adit_commands_get(i); i++) {
        g_autofree char *operands = adit_help_list_operands(adit_commands_get(i));
        g_string_append_printf(help, "  %s %s\n", adit_commands_get(i)->id, operands);
        append_wrapped(help, _(adit_commands_get(i)->help), HELP_INDENT);
    }
    g_string_append(help, "  scaling METHOD FILE\n");
    append_wrapped(help, _(adit_study_method.help), HELP_INDENT);
    for (size_t i = 0; adit_profile_commands_get(i); i++) {
        g_string_append_printf(help, "  %s [save|remove|test NAME]\n",
                               adit_profile_commands_get(i)->form->id);
        append_wrapped(help, _(adit_profile_commands_get(i)->form->help), HELP_INDENT);
    }
    g_string_append(help, "  devices\n");
    append_wrapped(help, _(ADIT_DEVICES_HELP), HELP_INDENT);
    g_string_append_printf(help, "\n%s\n", _("Examples:"));
    for (size_t i = 0; adit_commands_get(i); i++)
        append_examples(help, adit_commands_get(i));
    append_examples(help, &adit_study_method);
    append_statuses(help);
    return g_string_free(help, FALSE);
}

char *adit_help_describe_command(const AditMethod *method, const GPtrArray *parameters,
                                 const GOptionEntry *switches, gboolean reads_table)
{
    GString *help = g_string_new(NULL);
    g_autofree char *operands = adit_help_list_operands(method);

    g_string_printf(help, _("Usage: adit-cli %s %s [OPTION…]\n\n"), method->id, operands);
    append_wrapped(help, _(method->help), 0);
    append_guide(help, method);
    g_string_append_printf(help, "\n%s\n", _("Options:"));
    for (const AditPreset *preset = method->presets; preset && preset->key; preset++)
        describe_flag(help, "preset", preset->key, _(preset->help));
    for (guint i = 0; i < parameters->len; i++) {
        const AditParameter *parameter = parameters->pdata[i];

        if (method->device_kernels ||
            !g_str_equal(parameter->under ? parameter->under : parameter->key, "device"))
            describe_parameter(help, parameter, NULL);
    }
    for (const GOptionEntry *entry = switches; entry->long_name; entry++) {
        if (entry->description)
            describe_flag(help, entry->long_name,
                          entry->arg_description ? entry->arg_description : "", entry->description);
    }
    if (reads_table) {
        append_import_options(help);
        append_steps(help);
    }
    g_string_append_printf(help, "\n%s\n", _("Examples:"));
    append_examples(help, method);
    append_statuses(help);
    return g_string_free(help, FALSE);
}

/* Of a command whose flags are the parameters of a form, and of which `more` tells the rest. */
static char *describe_form(const char *usage, const char *summary, const char *more,
                           const AditParameter *parameters, const AditMethod *examples)
{
    GString *help = g_string_new(usage);

    append_wrapped(help, summary, 0);
    append_wrapped(help, more, 0);
    append_guide(help, examples);
    g_string_append_printf(help, "\n%s\n", _("Options:"));
    for (const AditParameter *parameter = parameters; parameter->key; parameter++)
        describe_parameter(help, parameter, NULL);
    g_string_append_printf(help, "\n%s\n", _("Examples:"));
    append_examples(help, examples);
    append_statuses(help);
    return g_string_free(help, FALSE);
}

char *adit_help_describe_study(void)
{
    return describe_form(_("Usage: adit-cli scaling METHOD FILE [OPTION…]\n\n"),
                         _(adit_study_method.help),
                         _("It also takes the options in “adit-cli METHOD --help”, such as --json "
                           "and --out. Ctrl+C ends it with what it has measured."),
                         adit_study_method.parameters, &adit_study_method);
}

char *adit_help_describe_profiles(const AditMethod *form)
{
    g_autofree char *usage =
        g_strdup_printf(_("Usage: adit-cli %s [--json]\n"
                          "       adit-cli %s save NAME [OPTION…]\n"
                          "       adit-cli %s remove NAME\n"
                          "       adit-cli %s test [NAME] [OPTION…] [--json]\n\n"),
                        form->id, form->id, form->id, form->id);

    return describe_form(usage, _(form->help),
                         _("Saving under a name that exists changes only the options that are "
                           "given. An empty value sets one back to its default."),
                         form->parameters + 1, form);
}

gboolean adit_help_is_asked(const char *argument)
{
    return g_str_equal(argument, "--help") || g_str_equal(argument, "-h");
}
