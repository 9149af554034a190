/* The command "profiles". */
#include "app/profile-command.h"

#include "app/help.h"
#include "engine/base/error.h"
#include "engine/hosts/probe.h"
#include "engine/hosts/profiles.h"
#include "engine/report/draft.h"
#include "engine/report/views.h"

#include <math.h>

static char *print_table(AditDraft *draft, const char *format, AditChoice name, gboolean wants_json)
{
    g_autoptr(GPtrArray) warnings = g_ptr_array_new();
    g_autoptr(AditTable) table =
        wants_json ? adit_draft_to_table(draft) : adit_draft_to_shown_table(draft);

    return wants_json
               ? adit_table_to_document(
                     format, &(AditReportTable){name.key, name.label, .table = table}, warnings)
               : adit_table_to_text(table);
}

static char *list_profiles(gboolean wants_json, GError **error)
{
    g_autoptr(GPtrArray) profiles = adit_profiles_load(error);

    if (!profiles)
        return NULL;
    if (wants_json)
        return adit_profiles_print(profiles);
    if (profiles->len == 0)
        return g_strdup(_("No cluster has been saved. See “adit-cli profiles --help”.\n"));

    AditDraft *draft = adit_draft_new();
    for (guint i = 0; i < profiles->len; i++) {
        g_autofree char *size = adit_profile_describe(profiles->pdata[i]);

        adit_draft_text(draft, NULL, _("Name"), adit_job_get_text(profiles->pdata[i], "name"));
        adit_draft_text(draft, NULL, _("Runs"), size);
        adit_draft_text(draft, NULL, _("Hosts"), adit_job_get_text(profiles->pdata[i], "hosts"));
        adit_draft_end_row(draft);
    }
    return print_table(draft, NULL, (AditChoice){0}, FALSE);
}

static char *test_profile(const AditJob *profile, gboolean wants_json, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditProbe) probe = adit_probe_run(profile, monitor, error);

    if (!probe)
        return NULL;

    AditDraft *draft = adit_draft_new();
    for (guint i = 0; i < probe->hosts->len; i++) {
        const AditHostInfo *host = &g_array_index(probe->hosts, AditHostInfo, i);
        g_autofree char *facts = adit_host_describe(host);

        adit_draft_text(draft, "host", _("Host"), host->host);
        adit_draft_text(draft, NULL, _("Found"), facts);
        adit_draft_number(draft, "cores", ADIT_FOR_SCRIPTS,
                          host->problem ? NAN : (double)host->cores);
        adit_draft_number(draft, "memory", ADIT_FOR_SCRIPTS,
                          host->problem ? NAN : (double)host->memory);
        adit_draft_text(draft, "devices", ADIT_FOR_SCRIPTS, host->devices);
        adit_draft_text(draft, "version", ADIT_FOR_SCRIPTS, host->problem ? NULL : ADIT_VERSION);
        adit_draft_text(draft, "problem", ADIT_FOR_SCRIPTS, host->problem);
        adit_draft_end_row(draft);
    }
    adit_probe_check(probe, error);
    return print_table(draft, "adit-hosts", (AditChoice){"hosts", N_("Hosts")}, wants_json);
}

/* The saved profile, or for saving a new one, with the values of the flags. */
static AditJob *make_profile(const char *name, gboolean may_be_new, char *const *texts,
                             gboolean *is_saved, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(AditJob) profile = name ? adit_profiles_find(name, &failure) : NULL;

    *is_saved = profile != NULL;
    if (failure && !(may_be_new && g_error_matches(failure, ADIT_ERROR, ADIT_ERROR_USAGE))) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    profile = profile ? profile : adit_job_new(&adit_profile_method);
    if (!adit_job_set(profile, "name", name, error))
        return NULL;
    for (size_t i = 1; adit_job_get_parameter(profile, i); i++) {
        const char *key = adit_job_get_parameter(profile, i)->key;
        if (texts[i] && !adit_job_set(profile, key, *texts[i] ? texts[i] : NULL, error)) {
            g_prefix_error(error, "--%s: ", key);
            return NULL;
        }
    }
    return g_steal_pointer(&profile);
}

static char *act(char **words, char *const *texts, gboolean wants_json, GError **error)
{
    const char *name = words[1];
    const gboolean tests = g_str_equal(words[0], "test");
    const gboolean saves = g_str_equal(words[0], "save");
    gboolean is_saved = FALSE;

    if ((!tests && !saves && !g_str_equal(words[0], "remove")) || (!name && !tests) ||
        (name && words[2])) {
        adit_fail(error, ADIT_ERROR_USAGE,
                  _("The command takes save, remove or test, and then one name."));
        return NULL;
    }

    g_autoptr(AditJob) profile = make_profile(name, saves, texts, &is_saved, error);
    if (profile && tests)
        return test_profile(profile, wants_json, error);
    return profile && adit_profiles_change(is_saved ? name : NULL, saves ? profile : NULL, error)
               ? list_profiles(wants_json, error)
               : NULL;
}

char *adit_profile_command_run(char **arguments, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) remaining = g_strdupv(arguments);
    g_auto(GStrv) words = NULL;
    const AditParameter *parameters = adit_profile_method.parameters;
    gboolean wants_json = FALSE;
    gboolean wants_help = FALSE;

    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(
        context,
        (GOptionEntry[]){{"json", 0, 0, G_OPTION_ARG_NONE, &wants_json},
                         {"help", 'h', 0, G_OPTION_ARG_NONE, &wants_help},
                         {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words},
                         {0}},
        NULL);
    while (parameters[texts->len].key)
        g_ptr_array_add(texts, NULL);
    /* The first is the name, which is an operand. */
    for (guint i = 1; i < texts->len; i++)
        g_option_context_add_main_entries(
            context,
            (GOptionEntry[]){{parameters[i].key, 0, 0, G_OPTION_ARG_FILENAME, &texts->pdata[i]},
                             {0}},
            NULL);
    if (!g_option_context_parse_strv(context, &remaining, error))
        return NULL;
    if (wants_help)
        return adit_help_describe_profiles();
    return words ? act(words, (char **)texts->pdata, wants_json, error)
                 : list_profiles(wants_json, error);
}
