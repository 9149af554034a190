/* The result of a run, as data. */
#include "engine/report/report.h"

#include "engine/base/error.h"
#include "engine/run/job.h"

#include <math.h>

enum { SUMMARY_DIGITS = 4 };

static void clear_table(void *data)
{
    adit_table_unref(((AditReportTable *)data)->table);
    adit_table_unref(((AditReportTable *)data)->shown);
}

static GArray *make_table_list(void)
{
    GArray *tables = g_array_new(FALSE, FALSE, sizeof(AditReportTable));

    g_array_set_clear_func(tables, clear_table);
    return tables;
}

AditReport *adit_report_new_bare(const char *data_name, const AditJob *job)
{
    AditReport *report = g_atomic_rc_box_new0(AditReport);

    report->job = adit_job_dup(job);
    report->data_name = g_strdup(data_name);
    report->data_paths = g_ptr_array_new_with_free_func(g_free);
    report->steps = adit_jobs_new();
    report->model_version = 1;
    report->title = g_strdup(_(adit_job_get_method(job)->label));
    report->summary = g_array_new(FALSE, FALSE, sizeof(AditSummaryItem));
    report->tables = make_table_list();
    report->model_tables = make_table_list();
    report->figures = g_ptr_array_new_with_free_func((GDestroyNotify)adit_figure_unref);
    report->warnings = g_ptr_array_new_with_free_func(g_free);
    report->row_outputs = adit_columns_new();
    report->workers = g_array_new(FALSE, FALSE, sizeof(AditWorkerTime));
    return report;
}

AditReport *adit_report_new(const AditDataset *dataset, const AditJob *job)
{
    AditReport *report = adit_report_new_bare(dataset->name, job);
    const AditOrigin *origin = dataset->origin;

    if (origin->file && g_file_peek_path(origin->file))
        g_ptr_array_add(report->data_paths, g_file_get_path(origin->file));
    report->import_options = origin->options ? adit_job_dup(origin->options) : NULL;
    report->cast_by = dataset->cast_by ? adit_job_dup(dataset->cast_by) : NULL;
    for (guint i = 0; i < dataset->outcomes->len; i++)
        g_ptr_array_add(report->steps,
                        adit_job_dup(g_array_index(dataset->outcomes, AditOutcome, i).step));
    for (guint i = 0; i < dataset->warnings->len; i++)
        g_ptr_array_add(report->warnings, g_strdup(dataset->warnings->pdata[i]));
    report->seconds[ADIT_PHASE_IMPORT] = origin->seconds;
    report->seconds[ADIT_PHASE_PREPARATION] = dataset->prepare_seconds;
    return report;
}

AditReport *adit_report_ref(const AditReport *report)
{
    return g_atomic_rc_box_acquire((AditReport *)report);
}

static void clear(void *data)
{
    AditReport *report = data;

    adit_job_free(report->job);
    g_clear_pointer(&report->import_options, adit_job_free);
    g_ptr_array_unref(report->steps);
    g_clear_pointer(&report->cast_by, adit_job_free);
    g_free(report->data_name);
    g_ptr_array_unref(report->data_paths);
    g_free(report->title);
    g_free(report->device_name);
    g_free(report->verdict);
    g_clear_pointer(&report->advice, adit_job_free);
    g_clear_pointer(&report->source, adit_report_unref);
    g_array_unref(report->summary);
    g_array_unref(report->workers);
    g_array_unref(report->tables);
    g_array_unref(report->model_tables);
    g_ptr_array_unref(report->figures);
    g_ptr_array_unref(report->warnings);
    g_ptr_array_unref(report->row_outputs);
    g_clear_pointer(&report->model, json_object_unref);
}

void adit_report_unref(AditReport *report)
{
    g_atomic_rc_box_release_full(report, clear);
}

void adit_report_add_number(AditReport *report, const char *key, const char *label, double number)
{
    g_array_append_vals(report->summary, &(AditSummaryItem){key, label, number}, 1);
}

double adit_report_get_number(const AditReport *report, const char *key)
{
    for (guint i = 0; i < report->summary->len; i++) {
        if (g_str_equal(g_array_index(report->summary, AditSummaryItem, i).key, key))
            return g_array_index(report->summary, AditSummaryItem, i).number;
    }
    return NAN;
}

void adit_report_add_table(AditReport *report, const char *id, const char *title,
                           AditTableRole role, AditTable *table)
{
    adit_report_add_shown_table(report, id, title, role, table, adit_table_ref(table));
}

void adit_report_add_shown_table(AditReport *report, const char *id, const char *title,
                                 AditTableRole role, AditTable *table, AditTable *shown)
{
    g_array_insert_vals(report->tables, role == ADIT_TABLE_LEAD ? 0 : report->tables->len,
                        &(AditReportTable){id, title, role, table, shown}, 1);
}

void adit_report_add_model_table(AditReport *report, const char *id, const char *title,
                                 AditTable *table)
{
    AditReportTable entry = {id, title, ADIT_TABLE_MODEL, table, adit_table_ref(table)};

    g_array_append_val(report->model_tables, entry);
}

const AditReportTable *adit_report_find_table(const AditReport *report, const char *id)
{
    for (guint i = 0; i < report->tables->len; i++) {
        if (g_str_equal(g_array_index(report->tables, AditReportTable, i).id, id))
            return &g_array_index(report->tables, AditReportTable, i);
    }
    return NULL;
}

GPtrArray *adit_report_list_model_tables(const AditReport *report)
{
    GPtrArray *entries = g_ptr_array_new();

    for (guint i = 0; i < report->tables->len; i++) {
        const AditTableRole role = g_array_index(report->tables, AditReportTable, i).role;
        if (role == ADIT_TABLE_MODEL || role == ADIT_TABLE_MODEL_DETAIL)
            g_ptr_array_add(entries, &g_array_index(report->tables, AditReportTable, i));
    }
    for (guint i = 0; i < report->model_tables->len; i++)
        g_ptr_array_add(entries, &g_array_index(report->model_tables, AditReportTable, i));
    return entries;
}

void adit_report_warn(AditReport *report, const char *format, ...)
{
    va_list arguments;

    if (!report)
        return;
    va_start(arguments, format);
    g_ptr_array_add(report->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

AditTable *adit_report_dup_rows(const AditReport *report)
{
    return report->row_outputs->len ? adit_table_new(g_ptr_array_ref(report->row_outputs)) : NULL;
}

double adit_report_get_seconds(const AditReport *report, AditPhase phase)
{
    const double *seconds = report->seconds;
    const double rest = report->fit_seconds - seconds[ADIT_PHASE_START] -
                        seconds[ADIT_PHASE_TRANSFER] - seconds[ADIT_PHASE_COMPUTING] -
                        seconds[ADIT_PHASE_WAITING] - seconds[ADIT_PHASE_UPDATE];

    return seconds[phase] + (phase == ADIT_PHASE_PREPARATION ? fmax(rest, 0) : 0);
}

double adit_report_count_transfer(AditReport *report, double seconds)
{
    const double *own = report->seconds;
    const double there = report->fit_seconds + own[ADIT_PHASE_EVALUATION] +
                         (report->reads_shares ? own[ADIT_PHASE_IMPORT] : 0);

    report->seconds[ADIT_PHASE_TRANSFER] += fmax(seconds - there, 0);
    return fmax(seconds - there, 0);
}

double adit_report_get_host_seconds(const AditReport *report)
{
    return fmax(report->fit_seconds - report->seconds[ADIT_PHASE_TRANSFER] -
                    report->device_seconds[ADIT_DEVICE_COMPILING] -
                    report->device_seconds[ADIT_DEVICE_KERNELS],
                0);
}

char *adit_report_describe_device_time(const AditReport *report)
{
    const double *seconds = report->device_seconds;

    return g_strdup_printf(
        adit_job_is_on_board(report->job)
            ? _("The fit on %s: starting %s, transfer %s, cores %s, host %s.")
            : _("The fit on %s: compiling %s, transfer %s, kernels %s, host %s."),
        report->device_name, adit_format_duration(seconds[ADIT_DEVICE_COMPILING], ADIT_TEXT),
        adit_format_duration(report->seconds[ADIT_PHASE_TRANSFER], ADIT_TEXT),
        adit_format_duration(seconds[ADIT_DEVICE_KERNELS], ADIT_TEXT),
        adit_format_duration(adit_report_get_host_seconds(report), ADIT_TEXT));
}

double adit_report_get_run_seconds(const AditReport *report)
{
    return report->fit_seconds + report->seconds[ADIT_PHASE_EVALUATION];
}

char *adit_report_describe_place(const AditReport *report)
{
    if (report->device_name && adit_job_is_on_board(report->job))
        return g_strdup(report->device_name);
    return adit_workers_describe(adit_job_is_on_cluster(report->job) ? report->workers->len : 0,
                                 adit_job_get_size(report->job, "threads"));
}

char *adit_report_describe_phases(const AditReport *report)
{
    GString *text = g_string_new(NULL);

    for (AditPhase phase = 0; phase < ADIT_PHASES; phase++) {
        const double seconds = adit_report_get_seconds(report, phase);
        if (seconds > 0)
            g_string_append_printf(text, "%s%s %s", text->len > 0 ? " · " : "",
                                   _(adit_phases[phase].label),
                                   adit_format_duration(seconds, ADIT_TEXT));
    }
    return g_string_free(text, FALSE);
}

gboolean adit_summary_is_speed(const AditSummaryItem *item)
{
    return g_str_equal(item->key, "mcups") || g_str_equal(item->key, "samples_per_second");
}

const char *adit_summary_format(const AditSummaryItem *item, AditText *buffer)
{
    if (item->number >= 0 && item->number < 1e15 && item->number == floor(item->number))
        return adit_format_count((guint64)item->number, buffer);
    return adit_format_number(item->number, SUMMARY_DIGITS, buffer);
}
