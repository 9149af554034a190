/* adit-cli: everything that the window does, for scripts and for machines without a display. */
#include "app/command.h"
#include "app/device-list.h"
#include "app/help.h"
#include "app/progress-bar.h"
#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/generate/generate.h"
#include "engine/import/import.h"
#include "engine/prepare/prepare.h"
#include "engine/report/views.h"
#include "engine/run/run.h"

#include <errno.h>
#include <gio/gunixoutputstream.h>
#include <stdio.h>
#include <unistd.h>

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

static AditDataset *import(const AditCommand *command, AditMonitor *monitor, GError **error)
{
    const AditMethod *method = adit_job_get_method(command->job);
    const AditImport request = {
        .file = command->file,
        .options = command->import,
        .strictness = method->advise            ? ADIT_IMPORT_RELATED
                      : command->reuses_choices ? ADIT_IMPORT_REUSED
                                                : ADIT_IMPORT_STRICT,
        .threads = adit_job_is_set(command->job, "threads")
                       ? adit_job_get_size(command->job, "threads")
                       : 0,
    };

    if (method->advise && !method->advise(command->job, command->import, error))
        return NULL;
    return adit_import(&request, monitor, error);
}

static gboolean prints_rows(const AditCommand *command)
{
    return !command->wants_json && !command->out && adit_job_get_method(command->job)->gives_rows;
}

static AditReport *compute(const AditCommand *command, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditProgressBar) bar = adit_progress_bar_start(monitor);
    g_autoptr(AditDataset) source = import(command, monitor, error);
    g_autoptr(AditDataset) dataset =
        source ? adit_prepare_for_job(source, command->steps, command->job, monitor, error) : NULL;
    AditReport *report = dataset ? adit_run(dataset, command->job, monitor, error) : NULL;

    /* What the importer found odd is often why the run failed. */
    g_clear_pointer(&bar, adit_progress_bar_stop);
    if (source)
        warn(report ? report->warnings : source->warnings);
    for (guint i = 0; report && prints_rows(command) && i < dataset->outcomes->len; i++) {
        const AditOutcome *outcome = &g_array_index(dataset->outcomes, AditOutcome, i);
        g_autofree char *text = adit_outcome_describe(outcome);
        fprintf(stderr, "adit-cli: %s: %s\n", _(adit_job_get_method(outcome->step)->label), text);
    }
    return report;
}

static char *describe(const AditCommand *command, const AditReport *report)
{
    if (command->wants_json)
        return adit_report_to_json(report);
    return prints_rows(command) ? adit_report_rows_to_tsv(report) : adit_report_to_text(report);
}

static GOutputStream *open_output(const char *path, GError **error)
{
    g_autoptr(GFile) file = path ? g_file_new_for_path(path) : NULL;

    return file
               ? G_OUTPUT_STREAM(g_file_replace(file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error))
               : g_unix_output_stream_new(STDOUT_FILENO, FALSE);
}

static gboolean generate(const AditCommand *command, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(GOutputStream) stream = open_output(command->out, error);

    if (!stream)
        return FALSE;
    warn(command->warnings);

    G_GNUC_UNUSED g_autoptr(AditProgressBar) bar =
        command->out || !isatty(STDOUT_FILENO) ? adit_progress_bar_start(monitor) : NULL;
    const gboolean is_whole = adit_generate_to_stream(command->job, stream, monitor, error);
    /* Closed as cancelled, the stream leaves an earlier file in place. */
    if (!is_whole)
        adit_monitor_cancel(monitor);
    return g_output_stream_close(stream, adit_monitor_get_cancellable(monitor),
                                 is_whole ? error : NULL) &&
           is_whole;
}

static gboolean execute(const AditCommand *command, GError **error)
{
    if (command->out && !adit_can_write_in(command->out, error))
        return FALSE;
    warn(command->warnings);

    g_autoptr(AditReport) report = compute(command, error);
    if (!report)
        return FALSE;

    g_autofree char *text = describe(command, report);
    return (!command->out ||
            adit_export_save_report(report, &command->export, command->out, error)) &&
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
    if (g_str_equal(name, "devices")) {
        g_autofree char *list = adit_device_list_run(arguments, error);
        return list && print(list, error);
    }
    if (!adit_commands_find(name))
        return adit_fail(error, ADIT_ERROR_USAGE, _("There is no command named “%s”."), name);
    if (!adit_command_parse(&command, adit_commands_find(name), arguments, error))
        return FALSE;
    if (command.help)
        return print(command.help, error);
    return command.file ? execute(&command, error) : generate(&command, error);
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

    gboolean has_command = argc > 1 && adit_commands_find(argv[1]);
    fprintf(stderr, _("Try “adit-cli %s%s--help”.\n"), has_command ? argv[1] : "",
            has_command ? " " : "");
    return STATUS_BAD_USAGE;
}
