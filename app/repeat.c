/* The command "run", which repeats the runs of a project. */
#include "app/repeat.h"

#include "engine/base/error.h"
#include "engine/base/path.h"
#include "engine/project/project.h"
#include "engine/report/document.h"
#include "engine/report/views.h"
#include "engine/timing/breakdown.h"

enum { RUNS_VERSION = 1 };

const AditMethod adit_repeat_command = {
    .id = "run",
    .label = N_("Repeat a project"),
    .help = N_("Repeats the runs of a project that the window has saved, each with its own roles, "
               "steps and settings. The project is not changed."),
    .is_form = TRUE,
    .parameters =
        (const AditParameter[]){
            {.key = "data",
             .type = ADIT_PARAMETER_FILE,
             .label = N_("Data"),
             .help =
                 N_("Another table, to be read with the project's options in place of its own.")},
            {.key = "runs",
             .type = ADIT_PARAMETER_NUMBERS,
             .minimum = 1,
             .maximum = G_MAXINT32,
             .label = N_("Numbers"),
             .help = N_(
                 "The numbers of the runs to repeat; unless given, all of the project's table.")},
            {.key = "threads",
             .type = ADIT_PARAMETER_INTEGER,
             .fallback = ADIT_AUTOMATIC,
             .minimum = 1,
             .maximum = ADIT_MOST_THREADS,
             .label = N_("Threads"),
             .help = N_("How many threads each run has.")},
            {.key = "saved-places",
             .type = ADIT_PARAMETER_SWITCH,
             .fallback = ADIT_NO,
             .label = N_("Saved places"),
             .help =
                 N_("Send each run to the device, cluster or board that it names. Otherwise all "
                    "run on this computer, and no host is contacted.")},
            {0}},
    .examples = (const AditExample[]){{N_("Repeat a project on this month's data:"),
                                       "survey.adit --data march.tsv --report march.html"},
                                      {0}},
};

static const AditRecord *find_run(const AditProject *project, double number)
{
    for (guint i = 0; i < project->records->len; i++) {
        const AditRecord *record = project->records->pdata[i];
        if (record->number == number && !adit_record_is_study(record))
            return record;
    }
    return NULL;
}

/* The project lends them. */
static GPtrArray *list_wanted(const AditCommand *command, const AditProject *project,
                              GError **error)
{
    g_autofree char *text = adit_job_print(command->job, "runs");
    g_autoptr(GArray) numbers = text ? adit_list_parse(text, FALSE, NULL) : NULL;
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();

    for (guint i = 0; !numbers && i < project->records->len; i++) {
        if (!adit_record_is_study(project->records->pdata[i]))
            g_ptr_array_add(wanted, project->records->pdata[i]);
    }
    for (guint i = 0; numbers && i < numbers->len; i++) {
        const double number = g_array_index(numbers, AditListed, i).number;
        const AditRecord *record = find_run(project, number);

        if (!record) {
            adit_fail(error, ADIT_ERROR_DATA, _("The project has no run %s."),
                      adit_format_number(number, ADIT_DIGITS_SHOWN, ADIT_TEXT));
            return NULL;
        }
        g_ptr_array_add(wanted, (void *)record);
    }
    return g_steal_pointer(&wanted);
}

static AditReport *repeat(const AditCommand *command, const AditRecord *record,
                          const AditDataset *data, AditMonitor *monitor, GError **error)
{
    g_autoptr(AditJob) job = adit_job_dup(record->asked);

    if (!adit_job_is_on(command->job, "saved-places"))
        adit_job_forget_place(job);
    if (adit_job_is_set(command->job, "threads"))
        adit_job_copy_value(job, command->job, "threads");

    AditReport *report = adit_record_repeat(record, job, data, monitor, error);
    return command->wants_timing ? adit_report_add_timing(report) : report;
}

/* Whether it was run on the project's table, as that is or as it was. */
static gboolean belongs(const AditRecord *record, const AditProject *project)
{
    return record->asked && (g_str_equal(record->fingerprint, project->fingerprint) ||
                             g_str_equal(record->report->data_name, project->name));
}

static void warn_of(const AditCommand *command, const AditRecord *record, const char *text)
{
    g_ptr_array_add(command->warnings, g_strdup_printf(_("Run %u: %s"), record->number, text));
}

static GPtrArray *repeat_all(const AditCommand *command, const AditProject *project,
                             const GPtrArray *wanted, const AditDataset *data, AditMonitor *monitor,
                             gboolean *is_whole)
{
    GPtrArray *done = adit_records_new();

    for (guint i = 0; i < wanted->len; i++) {
        const AditRecord *record = wanted->pdata[i];
        const char *obstacle = belongs(record, project)
                                   ? adit_record_explain_no_repeat(record, data)
                                   : _("It was not run on the project's table, and is left out.");
        g_autoptr(GError) failure = NULL;
        g_autoptr(AditReport) report =
            obstacle ? NULL : repeat(command, record, data, monitor, &failure);

        if (!report) {
            warn_of(command, record, obstacle ? obstacle : failure->message);
            *is_whole &= !belongs(record, project) && !adit_job_is_set(command->job, "runs");
            continue;
        }
        if (!g_str_equal(record->fingerprint, project->fingerprint))
            warn_of(command, record, _("It was first run on other data of the same name."));
        for (guint j = data->warnings->len; j < report->warnings->len; j++)
            warn_of(command, record, report->warnings->pdata[j]);
        g_ptr_array_add(done, adit_record_new_like(record, report, record->number, record->name));
    }
    return done;
}

GPtrArray *adit_repeat_project(const AditCommand *command, AditMonitor *monitor, gboolean *is_whole,
                               GError **error)
{
    const char *path = adit_job_get_text(command->job, "data");
    g_autoptr(GFile) other = path ? adit_file_for_path(path) : NULL;
    g_autoptr(AditProject) project = adit_project_load(g_file_peek_path(command->file), error);
    g_autoptr(GPtrArray) wanted = project ? list_wanted(command, project, error) : NULL;
    g_autoptr(AditDataset) data =
        wanted ? adit_project_read_data(project, other, monitor, error) : NULL;

    if (!data)
        return NULL;
    if (!other && !adit_project_is_of(project, data))
        g_ptr_array_add(command->warnings,
                        g_strdup(_("The data has changed since the project was saved.")));
    for (guint i = 0; i < data->warnings->len; i++)
        g_ptr_array_add(command->warnings, g_strdup(data->warnings->pdata[i]));

    g_autoptr(GPtrArray) done = repeat_all(command, project, wanted, data, monitor, is_whole);
    if (done->len > 0)
        return g_steal_pointer(&done);
    adit_fail(error, ADIT_ERROR_DATA, _("No run of the project could be repeated."));
    return NULL;
}

static void append_json(GString *text, const AditRecord *record)
{
    g_autoptr(JsonNode) name = record->name ? json_node_init_string(json_node_alloc(), record->name)
                                            : json_node_new(JSON_NODE_NULL);
    g_autofree char *quoted = adit_json_print_node(name, FALSE);
    g_autofree char *report = adit_report_to_json(record->report);

    g_string_append_printf(text, "{\"number\": %u, \"name\": %s, \"report\":\n%s}", record->number,
                           quoted, report);
}

char *adit_records_print(const GPtrArray *records, gboolean as_json)
{
    GString *text = g_string_new(NULL);

    if (as_json)
        g_string_printf(text, "{\"format\": \"adit-runs\", \"version\": %d, \"runs\": [\n",
                        RUNS_VERSION);
    for (guint i = 0; i < records->len; i++) {
        const AditRecord *record = records->pdata[i];
        g_autofree char *title = adit_record_dup_title(record);
        g_autofree char *report = as_json ? NULL : adit_report_to_text(record->report);

        g_string_append(text, i == 0 ? "" : as_json ? ",\n" : "\n");
        if (as_json)
            append_json(text, record);
        else
            g_string_append_printf(text, "== %s\n\n%s", title, report);
    }
    return g_string_free(g_string_append(text, as_json ? "\n]}\n" : ""), FALSE);
}
