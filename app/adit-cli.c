/* adit-cli: everything that the window does, for scripts and for machines without a display. */
#include "app/command.h"
#include "app/device-list.h"
#include "app/help.h"
#include "app/out-folder.h"
#include "app/profile-command.h"
#include "app/progress-bar.h"
#include "app/repeat.h"
#include "engine/base/error.h"
#include "engine/base/replace.h"
#include "engine/base/save.h"
#include "engine/generate/generate.h"
#include "engine/hosts/batch.h"
#include "engine/import/import.h"
#include "engine/prepare/prepare.h"
#include "engine/project/record.h"
#include "engine/report/views.h"
#include "engine/run/run.h"
#include "engine/timing/breakdown.h"
#include "engine/timing/study.h"
#include "engine/worker/remote.h"
#include "ui/dossier/dossier.h"

#include <errno.h>
#include <gio/gunixoutputstream.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_BAD_USAGE };

static gboolean fail_to_print(const char *reason, GError **error)
{
    return adit_fail(error, ADIT_ERROR_OUTPUT, _("Cannot write to standard output: %s."), reason);
}

static gboolean print(const char *text, GError **error)
{
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) ||
           fail_to_print(g_strerror(errno), error);
}

/* For what may be too long to hold as text. */
static gboolean print_stream(AditFillFunc fill, const void *data, GError **error)
{
    g_autoptr(GOutputStream) output = g_unix_output_stream_new(STDOUT_FILENO, FALSE);
    g_autoptr(GError) failure = NULL;

    if (fill(output, data, &failure))
        return TRUE;
    if (failure->domain != ADIT_ERROR)
        return fail_to_print(adit_error_get_reason(failure), error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static void warn(const GPtrArray *warnings)
{
    for (guint i = 0; i < warnings->len; i++)
        fprintf(stderr, _("adit-cli: warning: %s\n"), (const char *)warnings->pdata[i]);
}

/* The command's warnings that have come since the last call. */
static void tell(const AditCommand *command)
{
    warn(command->warnings);
    g_ptr_array_set_size(command->warnings, 0);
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

static gboolean write_rows(GOutputStream *stream, const void *report, GError **error)
{
    return adit_report_write_rows(report, stream, error);
}

static gboolean print_report(const AditCommand *command, const AditReport *report, GError **error)
{
    if (prints_rows(command) && report->row_outputs->len > 0)
        return print_stream(write_rows, report, error);

    g_autofree char *text =
        command->wants_json ? adit_report_to_json(report) : adit_report_to_text(report);
    return print(text, error);
}

static gboolean write_generated(GOutputStream *stream, const void *data, GError **error)
{
    const AditCommand *command = data;
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    G_GNUC_UNUSED g_autoptr(AditProgressBar) bar =
        command->out || !isatty(STDOUT_FILENO) ? adit_progress_bar_start(monitor, FALSE) : NULL;

    return adit_generate_to_stream(command->job, stream, monitor, error);
}

static gboolean is_standard_output(const char *path)
{
    struct stat named;
    struct stat own;

    return stat(path, &named) == 0 && fstat(STDOUT_FILENO, &own) == 0 &&
           named.st_dev == own.st_dev && named.st_ino == own.st_ino;
}

static gboolean generate(const AditCommand *command, GError **error)
{
    tell(command);
    return command->out && !is_standard_output(command->out)
               ? adit_replace_file(command->out, write_generated, command, error)
               : print_stream(write_generated, command, error);
}

static gboolean export_job(const AditCommand *command, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autofree char *folder = g_filename_display_name(command->job_folder);
    g_autofree char *text = g_strdup_printf(
        _("The job is in %s. Submit it from there with “sbatch job.slurm”.\n"), folder);

    tell(command);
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

static gboolean save_dossier(const AditReport *report, const char *path, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    G_GNUC_UNUSED g_autoptr(AditProgressBar) bar = adit_progress_bar_start(monitor, FALSE);

    return adit_dossier_save(report->data_name, &(AditChapter){report->title, report}, 1, path,
                             monitor, error);
}

static gboolean save_folder(const AditCommand *command, const AditReport *report,
                            const char *folder, GError **error)
{
    const gboolean is_saved =
        adit_out_folder_save(report, &command->export, folder, command->warnings, error);

    tell(command);
    return is_saved;
}

/* Each run in a folder of its own. */
static gboolean save_folders(const AditCommand *command, const GPtrArray *records, GError **error)
{
    for (guint i = 0; i < records->len; i++) {
        const AditRecord *record = records->pdata[i];
        g_autofree char *folder = g_strdup_printf("%s/%u-%s", command->out, record->number,
                                                  adit_job_get_method(record->report->job)->id);

        if (!save_folder(command, record->report, folder, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean repeat(const AditCommand *command, GError **error)
{
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditProgressBar) bar = adit_progress_bar_start(monitor, FALSE);
    gboolean is_whole = TRUE;
    g_autoptr(GPtrArray) records = adit_repeat_project(command, monitor, &is_whole, error);
    g_autofree char *title = g_filename_display_basename(g_file_peek_path(command->file));
    g_autofree char *text = records ? adit_records_print(records, command->wants_json) : NULL;

    g_clear_pointer(&bar, adit_progress_bar_stop);
    tell(command);
    return records && (!command->out || save_folders(command, records, error)) &&
           (!command->report_path ||
            adit_dossier_save_records(title, records, command->report_path, monitor, error)) &&
           print(text, error) &&
           (is_whole || adit_fail(error, ADIT_ERROR_DATA, _("Some runs could not be repeated.")));
}

static gboolean execute(const AditCommand *command, GError **error)
{
    if (command->report_path && !adit_dossier_prepare_path(command->report_path, error))
        return FALSE;
    if (command->out && !adit_can_write_in(command->out, error))
        return FALSE;
    if (adit_job_get_method(command->job) == &adit_repeat_command)
        return repeat(command, error);
    tell(command);

    g_autoptr(AditReport) report = compute(command, error);
    if (!report)
        return FALSE;
    if (command->wants_timing)
        adit_report_add_timing(report);
    return (!command->out || save_folder(command, report, command->out, error)) &&
           (!command->report_path || save_dossier(report, command->report_path, error)) &&
           print_report(command, report, error);
}

static gboolean is_command(const char *name)
{
    return adit_commands_find(name) || g_str_equal(name, adit_study_method.id) ||
           adit_profile_commands_find(name);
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
    if (adit_profile_commands_find(name)) {
        g_autofree char *text =
            adit_profile_command_run(adit_profile_commands_find(name), arguments, error);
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
    /* What a script reads is the same in every locale. */
    if (command.wants_json || command.out)
        adit_leave_locale();
    if (command.job_folder)
        return export_job(&command, error);
    return command.file ? execute(&command, error) : generate(&command, error);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    adit_init_locale();
    /* A limit on the size of files then fails a save as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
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
