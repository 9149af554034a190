/* adit-cli: everything that the window does, for scripts and for machines without a display. */
#include "app/command.h"
#include "app/device-list.h"
#include "app/help.h"
#include "app/profile-command.h"
#include "app/progress-bar.h"
#include "engine/base/error.h"
#include "engine/base/save.h"
#include "engine/generate/generate.h"
#include "engine/hosts/batch.h"
#include "engine/import/import.h"
#include "engine/prepare/prepare.h"
#include "engine/report/views.h"
#include "engine/run/run.h"
#include "engine/timing/breakdown.h"
#include "engine/timing/study.h"
#include "engine/worker/remote.h"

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

/* For a command that imports no table here. */
static AditReport *fetch(const AditCommand *command, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditProgressBar) bar = adit_progress_bar_start(monitor, FALSE);
    const char *path = g_file_peek_path(command->file);
    AditReport *report = command->shares_file
                             ? adit_run_shared(&adit_remote, path, command->import, command->job,
                                               command->out && !command->drops_rows, monitor, error)
                             : adit_result_load(path, error);

    g_clear_pointer(&bar, adit_progress_bar_stop);
    if (report)
        warn(report->warnings);
    return report;
}

static AditReport *compute(const AditCommand *command, GError **error)
{
    if (command->shares_file || adit_job_get_method(command->job) == &adit_show_command)
        return fetch(command, error);

    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditProgressBar) bar = adit_progress_bar_start(monitor, command->study != NULL);
    g_autoptr(AditDataset) source = import(command, monitor, error);
    g_autoptr(AditDataset) dataset =
        source ? adit_prepare_for_job(source, command->steps, command->job, monitor, error) : NULL;
    AditReport *report = NULL;

    if (dataset)
        report = command->study
                     ? adit_study_run(dataset, command->job, command->study, monitor, error)
                     : adit_run(dataset, command->job, monitor, error);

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
        command->out || !isatty(STDOUT_FILENO) ? adit_progress_bar_start(monitor, FALSE) : NULL;
    const gboolean is_whole = adit_generate_to_stream(command->job, stream, monitor, error);
    /* Closed as cancelled, the stream leaves an earlier file in place. */
    if (!is_whole)
        adit_monitor_cancel(monitor);
    return g_output_stream_close(stream, adit_monitor_get_cancellable(monitor),
                                 is_whole ? error : NULL) &&
           is_whole;
}

static gboolean export_job(const AditCommand *command, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autofree char *folder = g_filename_display_name(command->job_folder);
    g_autofree char *text = g_strdup_printf(
        _("The job is in %s. Submit it from there with “sbatch job.slurm”.\n"), folder);

    warn(command->warnings);
    if (command->shares_file)
        return adit_batch_export_shared(g_file_peek_path(command->file), command->import,
                                        command->job, !command->drops_rows, command->job_folder,
                                        monitor, error) &&
               print(text, error);

    g_autoptr(AditDataset) source = import(command, monitor, error);
    if (!source)
        return FALSE;
    warn(source->warnings);

    g_autoptr(AditDataset) dataset =
        adit_prepare_for_job(source, command->steps, command->job, monitor, error);
    return dataset &&
           adit_batch_export(dataset, command->job, command->job_folder, monitor, error) &&
           print(text, error);
}

static gboolean execute(const AditCommand *command, GError **error)
{
    if (command->out && !adit_can_write_in(command->out, error))
        return FALSE;
    warn(command->warnings);

    g_autoptr(AditReport) report = compute(command, error);
    if (!report)
        return FALSE;
    if (command->wants_timing)
        adit_report_add_timing(report);

    g_autofree char *text = describe(command, report);
    return (!command->out ||
            adit_export_save_report(report, &command->export, command->out, error)) &&
           print(text, error);
}

static gboolean is_command(const char *name)
{
    return adit_commands_find(name) || g_str_equal(name, adit_study_method.id) ||
           g_str_equal(name, "profiles");
}

static gboolean dispatch(char **arguments, GError **error)
{
    const char *name = arguments[0];
    g_auto(AditCommand) command = {0};

    if (!name)
        return adit_fail(error, ADIT_ERROR_USAGE, _("Name a command."));
    if (g_str_equal(name, "--version"))
        return print("adit-cli " ADIT_VERSION "\n", error);
    if (adit_help_is_asked(name) || g_str_equal(name, "help")) {
        g_autofree char *help = adit_help_list_commands();
        return print(help, error);
    }
    if (g_str_equal(name, "devices")) {
        g_autofree char *list = adit_device_list_run(arguments, error);
        return list && print(list, error);
    }
    if (g_str_equal(name, "profiles")) {
        g_autofree char *text = adit_profile_command_run(arguments, error);
        return text && print(text, *error ? NULL : error) && !*error;
    }
    if (!is_command(name))
        return adit_fail(error, ADIT_ERROR_USAGE, _("There is no command named “%s”."), name);
    if (adit_commands_find(name)
            ? !adit_command_parse(&command, adit_commands_find(name), arguments, error)
            : !adit_command_parse_study(&command, arguments, error))
        return FALSE;
    if (command.help)
        return print(command.help, error);
    if (command.job_folder)
        return export_job(&command, error);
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

    gboolean has_command = argc > 1 && is_command(argv[1]);
    fprintf(stderr, _("Try “adit-cli %s%s--help”.\n"), has_command ? argv[1] : "",
            has_command ? " " : "");
    return STATUS_BAD_USAGE;
}
