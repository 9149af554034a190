/* The commands "profiles" and "boards". */
#include "app/profile-command.h"

#include "app/help.h"
#include "engine/base/error.h"
#include "engine/hosts/profiles.h"
#include "engine/parallella/boards.h"
#include "engine/report/draft.h"
#include "engine/report/views.h"

#include <math.h>

static char *list_profiles(const AditProfileKind *kind, gboolean wants_json, GError **error)
{
    g_autoptr(GPtrArray) profiles = adit_profiles_load(kind, error);

    if (!profiles)
        return NULL;
    if (wants_json)
        return adit_profiles_print(kind, profiles);
    if (profiles->len == 0)
        return g_strdup_printf(_("None has been saved. See “adit-cli %s --help”.\n"),
                               kind->form->id);

    AditDraft *draft = adit_draft_new();
    for (guint i = 0; i < profiles->len; i++) {
        g_autofree char *size = kind->describe(profiles->pdata[i]);

        adit_draft_text(draft, NULL, _("Name"), adit_job_get_text(profiles->pdata[i], "name"));
        adit_draft_text(draft, NULL, _("Runs"), size);
        adit_draft_text(draft, NULL, _("Hosts"),
                        adit_job_get_text(profiles->pdata[i], kind->hosts_key));
        adit_draft_end_row(draft);
    }
    return adit_draft_print(draft, NULL, (AditChoice){0}, NULL);
}

static char *test_profile(const AditProfileKind *kind, const AditJob *profile, gboolean wants_json,
                          GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditProbe) probe = kind->test(profile, monitor, error);

    if (!probe)
        return NULL;

    AditDraft *draft = adit_draft_new();
    for (guint i = 0; i < probe->hosts->len; i++) {
        const AditHostInfo *host = &g_array_index(probe->hosts, AditHostInfo, i);

        adit_draft_text(draft, "host", _("Host"), host->host);
        adit_draft_text(draft, NULL, _("Found"), host->problem ? host->problem : host->facts);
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
    return adit_draft_print(draft, wants_json ? "adit-hosts" : NULL,
                            (AditChoice){"hosts", N_("Hosts")}, NULL);
}

/* The saved profile, or for saving a new one, with the values of the flags. */
static AditJob *make_profile(const AditProfileKind *kind, const char *name, gboolean may_be_new,
                             char *const *texts, gboolean *is_saved, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(AditJob) profile = name ? adit_profiles_find(kind, name, &failure) : NULL;

    *is_saved = profile != NULL;
    if (failure && !(may_be_new && g_error_matches(failure, ADIT_ERROR, ADIT_ERROR_USAGE))) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    profile = profile ? profile : adit_job_new(kind->form);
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

static char *act(const AditProfileKind *kind, char **words, char *const *texts, gboolean wants_json,
                 GError **error)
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

    g_autoptr(AditJob) profile = make_profile(kind, name, saves, texts, &is_saved, error);
    if (profile && tests)
        return test_profile(kind, profile, wants_json, error);
    return profile &&
                   adit_profiles_change(kind, is_saved ? name : NULL, saves ? profile : NULL, error)
               ? list_profiles(kind, wants_json, error)
               : NULL;
}

const AditProfileKind *adit_profile_commands_get(size_t index)
{
    const AditProfileKind *kinds[] = {&adit_clusters, &adit_boards, NULL};

    return kinds[index];
}

const AditProfileKind *adit_profile_commands_find(const char *name)
{
    for (size_t i = 0;; i++) {
        const AditProfileKind *kind = adit_profile_commands_get(i);
        if (!kind || g_str_equal(kind->form->id, name))
            return kind;
    }
}

char *adit_profile_command_run(const AditProfileKind *kind, char **arguments, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) remaining = g_strdupv(arguments);
    g_auto(GStrv) words = NULL;
    const AditParameter *parameters = kind->form->parameters;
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
        return adit_help_describe_profiles(kind->form);
    return words ? act(kind, words, (char **)texts->pdata, wants_json, error)
                 : list_profiles(kind, wants_json, error);
}
