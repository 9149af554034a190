/* adit-cli: everything that the window does, for scripts and for machines without a display. */
#include "app/command.h"
#include "app/help.h"
#include "app/progress-bar.h"
#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/report/views.h"
#include "engine/run/run.h"

#include <errno.h>
#include <stdio.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_BAD_USAGE };

static gboolean print(const char *text, GError **error)
{
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) ||
           adit_fail(error, ADIT_ERROR_OUTPUT, _("Cannot write to standard output: %s."),
                     g_strerror(errno));
}

static void warn(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        fprintf(stderr, _("adit-cli: warning: %s\n"), (const char *)warnings->pdata[i]);
}

static AditReport *compute(const AditCommand *command, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditProgressBar) bar = adit_progress_bar_start(monitor);
    g_autoptr(AditDataset) dataset = adit_import(command->file, &command->import, monitor, error);
    AditReport *report = dataset ? adit_run(dataset, command->job, monitor, error) : NULL;

    /* What the importer found odd is often why the run failed. */
    g_clear_pointer(&bar, adit_progress_bar_stop);
    if (dataset)
        warn(report ? report->warnings : dataset->warnings);
    return report;
}

static gboolean can_write_in(const char *folder, GError **error)
{
    g_autoptr(AditBundle) trial = adit_bundle_new(folder, error);

    return trial != NULL;
}

static gboolean execute(const AditCommand *command, GError **error)
{
    if (command->out_folder && !can_write_in(command->out_folder, error))
        return FALSE;
    warn(command->warnings);

    g_autoptr(AditReport) report = compute(command, error);
    if (!report)
        return FALSE;

    g_autofree char *text =
        command->wants_json ? adit_report_to_json(report) : adit_report_to_text(report);
    return (!command->out_folder ||
            adit_export_save_report(report, &command->export, command->out_folder, error)) &&
           print(text, error);
}

static gboolean dispatch(char **arguments, GError **error)
{
    const char *name = arguments[0];
    g_auto(AditCommand) command = {0};

    if (!name)
        return adit_fail(error, ADIT_ERROR_USAGE, _("Name a command."));
    if (g_str_equal(name, "--version"))
        return print("adit-cli " ADIT_VERSION "\n", error);
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, name)) {
        g_autofree char *help = adit_help_list_commands();
        return print(help, error);
    }
    if (!adit_methods_find(name))
        return adit_fail(error, ADIT_ERROR_USAGE, _("There is no command named “%s”."), name);
    if (!adit_command_parse(&command, adit_methods_find(name), arguments, error))
        return FALSE;
    return command.help ? print(command.help, error) : execute(&command, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    adit_init_locale();
    if (dispatch(argv + 1, &error))
        return STATUS_DONE;

    fprintf(stderr, "adit-cli: %s\n", error->message);
    if (error->domain != G_OPTION_ERROR && !g_error_matches(error, ADIT_ERROR, ADIT_ERROR_USAGE))
        return STATUS_FAILED;

    gboolean has_command = argc > 1 && adit_methods_find(argv[1]);
    fprintf(stderr, _("Try “adit-cli %s%s--help”.\n"), has_command ? argv[1] : "",
            has_command ? " " : "");
    return STATUS_BAD_USAGE;
}
