/* Parallellas as the user has described them, and the test of a connection to one. */
#include "engine/parallella/boards.h"

#include "engine/base/error.h"
#include "engine/hosts/profiles.h"
#include "engine/parallella/link.h"

#include <math.h>

static const AditParameter parameters[] = {
    {.key = "name",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Name"),
     .help = N_("What to call the board under “Run on”, and after --board.")},
    {.key = "host",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Host"),
     .help = N_("Its name or IPv4 address. Without one, this computer is the board.")},
    {.key = "user",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("User"),
     .help = N_("Your account on the board; unless given, ssh chooses.")},
    {.key = "port",
     .type = ADIT_PARAMETER_INTEGER,
     .fallback = ADIT_AUTOMATIC,
     .minimum = 1,
     .maximum = G_MAXUINT16,
     .label = N_("Port"),
     .help = N_("That of the board's ssh server; automatically ssh chooses.")},
    {.key = "program",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("Program path"),
     .help = N_("The full path of adit-parallella on the board, if it is not in the PATH there.")},
    {.key = "ssh",
     .type = ADIT_PARAMETER_TEXT,
     .label = N_("ssh path"),
     .help = N_("The full path of a program that works like ssh, in place of the usual one."),
     .is_rare = TRUE},
    {0},
};

static gboolean check(const AditJob *profile, GError **error)
{
    for (const char *const *key = (const char *[]){"host", "user", "program", "ssh", NULL}; *key;
         key++) {
        const char *text = adit_job_get_text(profile, *key);
        const gboolean is_name = g_str_equal(*key, "host") || g_str_equal(*key, "user");

        if (text && (is_name ? !adit_name_is_plain(text) : !g_path_is_absolute(text)))
            return adit_fail(
                error, ADIT_ERROR_USAGE,
                is_name ? _("%s: “%s” is not one name of letters, digits, dots and hyphens.")
                        : _("%s: “%s” is not a full path, which starts with /."),
                _(adit_job_find_parameter(profile, *key)->label), text);
    }
    return TRUE;
}

GStrv adit_board_make_command(const AditJob *profile)
{
    const char *program = adit_job_is_set(profile, "program")
                              ? adit_job_get_text(profile, "program")
                              : "adit-parallella";
    g_autofree char *quoted = g_shell_quote(program);
    g_autofree char *port = adit_job_print(profile, "port");
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();

    if (!adit_job_is_set(profile, "host")) {
        g_strv_builder_add(command, program);
        return g_strv_builder_end(command);
    }
    g_strv_builder_add_many(
        command, adit_job_is_set(profile, "ssh") ? adit_job_get_text(profile, "ssh") : "ssh", "-T",
        "-o", "BatchMode=yes", NULL);
    if (adit_job_is_set(profile, "user"))
        g_strv_builder_add_many(command, "-l", adit_job_get_text(profile, "user"), NULL);
    if (adit_job_is_set(profile, "port"))
        g_strv_builder_add_many(command, "-p", port, NULL);
    g_strv_builder_add_many(command, adit_job_get_text(profile, "host"), quoted, NULL);
    return g_strv_builder_end(command);
}

/* Each of the four teams codes one sample, on which every atom stays as it is. */
static gboolean try_cores(AditLink *link, GError **error)
{
    static const double start[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    const BoardJob job = {3,          4,          3,          .iterations = 2,
                          .turns = 1, .gamma = 9, .delta = 1, .coding_step = 1};
    const Finding *findings = NULL;
    double atoms[G_N_ELEMENTS(start)];

    adit_link_queue_job(link, &job, start);
    for (uint32_t i = 0; i < 2 * job.teams; i++)
        adit_link_queue_record(link, (Order){i < job.teams ? ORDER_CODE | ORDER_STEP : ORDER_END},
                               start);
    while (!findings) {
        if (!adit_link_poll(link, &findings, error))
            return FALSE;
    }

    /* The estimate goes a third of the way to the sample, twice. */
    const gboolean is_right = fabs(findings->of_final - 5.0 / 9) < 1e-6;
    return adit_link_finish(link, &(BoardResult){0}, atoms, error) &&
           (is_right ||
            adit_fail(error, ADIT_ERROR_DEVICE, _("The cores have run, but computed wrongly.")));
}

static AditProbe *test(const AditJob *profile, AditMonitor *monitor, GError **error)
{
    if (!adit_job_check(profile, error))
        return NULL;

    GCancellable *cancellable = adit_monitor_get_cancellable(monitor);
    g_autoptr(AditProbe) probe = adit_probe_new(1);
    g_autoptr(GError) failure = NULL;
    g_autoptr(AditLink) link = adit_link_open(profile, cancellable, &failure);
    AditHostInfo *info = &g_array_index(probe->hosts, AditHostInfo, 0);

    info->host = g_strdup(adit_job_is_set(profile, "host") ? adit_job_get_text(profile, "host")
                                                           : _("this computer"));
    if (link && try_cores(link, &failure)) {
        const BoardGreeting *greeting = adit_link_get_greeting(link);

        info->cores = greeting->cores;
        info->memory = (guint64)greeting->cores * CORE_BYTES;
        info->devices = g_utf8_make_valid(greeting->platform, -1);
        info->facts = g_strdup_printf(_("%s, with %u cores of 32 KB. A trial job has run."),
                                      info->devices, info->cores);
    } else {
        info->problem = g_strdup(failure->message);
    }
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL
                                                                    : g_steal_pointer(&probe);
}

static char *describe(const AditJob *profile)
{
    return adit_job_is_set(profile, "host") ? g_strdup_printf(_("The Parallella at %s, over ssh"),
                                                              adit_job_get_text(profile, "host"))
                                            : g_strdup(_("This computer, as a Parallella"));
}

const AditProfileKind adit_boards = {
    .form =
        &(const AditMethod){
            .id = "boards",
            .label = N_("Parallella"),
            .help = N_("Lists, saves, removes and tests the Parallellas that --board names."),
            .is_form = TRUE,
            .parameters = parameters,
            .examples =
                (const AditExample[]){{N_("Describe a board once"),
                                       "save desk --host parallella.local --user parallella"},
                                      {N_("Run a trial job on its cores"), "test desk"},
                                      {0}},
            .check = check,
        },
    .hosts_key = "host",
    .needs = N_("The board needs adit-parallella, and must let you in by ssh without a password. "
                "It needs no desktop, and no copy of the data."),
    .adding = N_("Add Parallella"),
    .editing = N_("Edit Parallella"),
    .hints = (const AditChoice[]){{"host", N_("such as parallella.local")},
                                  {"user", N_("automatic")},
                                  {"program", N_("automatic")},
                                  {"ssh", N_("automatic")},
                                  {0}},
    .describe = describe,
    .test = test,
};
