/* A job as a file for a batch system, and its result as another. */
#include "engine/hosts/batch.h"

#include "engine/base/error.h"
#include "engine/base/path.h"
#include "engine/base/replace.h"
#include "engine/base/save.h"
#include "engine/base/seal.h"
#include "engine/hosts/profiles.h"
#include "engine/hosts/slurm.h"
#include "engine/import/import.h"
#include "engine/report/document.h"
#include "engine/report/stored-job.h"
#include "engine/run/run.h"
#include "engine/worker/messages.h"

#include <gio/gfiledescriptorbased.h>
#include <string.h>
#include <unistd.h>

enum { PREVIEW_BYTES = 1 << 20 };

void adit_batch_clear(AditBatch *batch)
{
    adit_order_clear(&batch->order);
    g_clear_pointer(&batch->history, adit_report_unref);
}

static gboolean write_frames(GOutputStream *stream, const void *data, GError **error)
{
    const AditBatch *batch = data;
    g_autoptr(AditWire) wire = adit_wire_new_for_file(NULL, stream, ADIT_BATCH_VERSION);
    g_autoptr(JsonNode) job = adit_stored_job_write(batch->history);
    g_autofree char *json = json_to_string(job, FALSE);

    adit_wire_send(wire, ADIT_MESSAGE_ORIGIN,
                   g_variant_new(ADIT_WIRE_ORIGIN, batch->history->data_name, json,
                                 batch->order.job != NULL, batch->early_warnings));
    adit_wire_send(wire, ADIT_MESSAGE_REPORT, adit_wire_put_report(wire, batch->history));
    if (batch->order.job)
        adit_wire_send_order(wire, &batch->order);
    return adit_wire_check(wire, error) && adit_seal_append(stream, error);
}

static gboolean read_frames(AditBatch *batch, AditWire *wire, gboolean *is_job)
{
    g_autoptr(GVariant) origin = adit_wire_expect(wire, ADIT_MESSAGE_ORIGIN);
    const char *name = NULL;
    const char *json = NULL;

    if (!origin)
        return FALSE;
    g_variant_get(origin, "(&s&sbu)", &name, &json, is_job, &batch->early_warnings);

    g_autoptr(JsonObject) job = adit_json_parse_object(json);
    batch->history = job ? adit_stored_job_restore(job, name) : NULL;

    g_autoptr(GVariant) report = adit_wire_require(wire, batch->history != NULL)
                                     ? adit_wire_expect(wire, ADIT_MESSAGE_REPORT)
                                     : NULL;
    if (!report || !adit_wire_read_report(wire, report, batch->history))
        return FALSE;

    g_autoptr(GVariant) order = *is_job ? adit_wire_expect(wire, ADIT_MESSAGE_JOB) : NULL;
    return !*is_job || (order && adit_wire_read_order(wire, order, &batch->order));
}

/* After its frames. The format makes the seal optional, and a pipe's cannot be checked. */
static gboolean is_intact(GInputStream *stream)
{
    const int descriptor = g_file_descriptor_based_get_fd(G_FILE_DESCRIPTOR_BASED(stream));
    const off_t frames = lseek(descriptor, 0, SEEK_CUR);
    const off_t size = lseek(descriptor, 0, SEEK_END);

    return size == frames || adit_seal_is_whole(descriptor, size);
}

static gboolean load(AditBatch *batch, const char *path, gboolean wants_job, GError **error)
{
    g_autoptr(GFile) file = adit_file_for_path(path);
    g_autoptr(GInputStream) stream = G_INPUT_STREAM(g_file_read(file, NULL, error));
    g_autofree char *name = g_filename_display_basename(path);
    gboolean is_job = FALSE;

    if (!stream)
        return FALSE;

    g_autoptr(AditWire) wire = adit_wire_new_for_file(stream, NULL, ADIT_BATCH_VERSION);
    if (read_frames(batch, wire, &is_job) && is_intact(stream))
        return is_job == wants_job ||
               adit_fail(
                   error, ADIT_ERROR_DATA,
                   is_job ? _("“%s” is a job, not its result. Run it with mpiexec and adit-worker.")
                          : _("“%s” is a result, not a job."),
                   name);
    if (g_error_matches(adit_wire_get_failure(wire), ADIT_ERROR, ADIT_ERROR_MEMORY))
        return adit_wire_check(wire, error);
    if (adit_wire_get_met_version(wire) > ADIT_BATCH_VERSION)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("“%s” has version %d of its format, and this Adit reads up to version "
                           "%d. Use a newer Adit."),
                         name, adit_wire_get_met_version(wire), ADIT_BATCH_VERSION);
    return adit_fail(
        error, ADIT_ERROR_DATA,
        wants_job ? _("“%s” is not a job that Adit has exported, or is cut short or damaged.")
                  : _("“%s” is not the result of a batch job, or is cut short or damaged."),
        name);
}

gboolean adit_batch_load(AditBatch *batch, const char *path, GError **error)
{
    return load(batch, path, TRUE, error);
}

gboolean adit_result_save(const AditReport *report, const char *path, GError **error)
{
    return adit_replace_file(path, write_frames, &(AditBatch){.history = (AditReport *)report},
                             error);
}

AditReport *adit_result_load(const char *path, GError **error)
{
    g_auto(AditBatch) batch = {0};

    if (!load(&batch, path, FALSE, error) || !batch.history)
        return NULL;
    g_ptr_array_add(batch.history->data_paths, adit_path_resolve(path));
    return g_steal_pointer(&batch.history);
}

/* In place of running it. The history's share of the model goes into an empty one. */
static gboolean keep_order(void *data, AditOrder *order, AditReport *report, AditMonitor *monitor,
                           GError **error)
{
    AditBatch *batch = data;

    batch->order = *order;
    *order = (AditOrder){0};
    batch->early_warnings = report->warnings->len;
    report->model = json_object_new();
    return TRUE;
}

static gboolean write_folder(AditBatch *batch, const AditJob *job, const char *folder,
                             GError **error)
{
    g_autoptr(AditJob) profile = batch->history ? adit_profile_for_job(job, error) : NULL;
    g_autoptr(AditBundle) bundle = profile ? adit_bundle_new(folder, error) : NULL;

    if (!bundle)
        return FALSE;
    adit_job_copy_value(batch->order.job, profile, "threads");

    g_autofree char *script = adit_slurm_write_script(job, profile, "job" ADIT_JOB_SUFFIX);
    g_autofree char *path = adit_bundle_place(bundle, "job" ADIT_JOB_SUFFIX);
    return adit_replace_file(path, write_frames, batch, error) &&
           adit_bundle_add(bundle, "job", "slurm", script, strlen(script), error) &&
           adit_bundle_commit(bundle, batch->history->data_paths, error);
}

/* So that it is checked as a job for ranks, and takes the files that it names along. */
static AditJob *send_to_ranks(const AditJob *job, GError **error)
{
    if (!adit_job_get_method(job)->learns) {
        adit_fail(error, ADIT_ERROR_USAGE, _("%s Run it on this computer."),
                  adit_job_explain_no_cluster(job));
        return NULL;
    }
    if (adit_job_is_on_board(job)) {
        adit_fail(error, ADIT_ERROR_USAGE,
                  _("An exported job runs on a cluster's ranks, which cannot use a Parallella. "
                    "Choose another device to export it, or run it from here."));
        return NULL;
    }

    AditJob *copy = adit_job_dup(job);
    if (!adit_job_is_on_cluster(copy))
        adit_job_set_number(copy, "ranks", 1);
    return copy;
}

gboolean adit_batch_export(const AditDataset *dataset, const AditJob *job, const char *folder,
                           AditMonitor *monitor, GError **error)
{
    g_autoptr(AditJob) copy = send_to_ranks(job, error);
    g_auto(AditBatch) batch = {0};

    if (!copy)
        return FALSE;
    batch.history =
        adit_run_through(&(AditDelegate){keep_order, &batch}, dataset, copy, monitor, error);
    return write_folder(&batch, copy, folder, error);
}

/* So that a slip shows now, and not after a wait in the queue. */
static gboolean check_columns(const char *path, const AditJob *options, const AditJob *job,
                              AditMonitor *monitor, GError **error)
{
    g_autoptr(GFile) file = adit_file_for_path(path);
    g_autoptr(AditDataset) start = adit_import(
        &(AditImport){file, NULL, options, ADIT_IMPORT_STRICT, .preview_bytes = PREVIEW_BYTES},
        monitor, error);
    gboolean is_sound =
        start && (!adit_job_is_set(job, "target") ||
                  adit_table_find(start->table, adit_job_get_text(job, "target"), error));

    for (const char *const *key = (const char *[]){"inputs", "ignore", NULL}; *key; key++) {
        JsonArray *names = adit_job_get_names(job, *key);
        for (guint i = 0; is_sound && names && i < json_array_get_length(names); i++)
            is_sound = adit_table_find(start->table, json_array_get_string_element(names, i),
                                       error) != NULL;
    }
    return is_sound;
}

gboolean adit_batch_export_shared(const char *path, const AditJob *options, const AditJob *job,
                                  gboolean wants_rows, const char *folder, AditMonitor *monitor,
                                  GError **error)
{
    g_autoptr(AditJob) copy = send_to_ranks(job, error);
    g_auto(AditBatch) batch = {0};

    if (!copy || !check_columns(path, options, job, monitor, error))
        return FALSE;
    batch.history = adit_run_shared(&(AditDelegate){keep_order, &batch}, path, options, copy,
                                    wants_rows, monitor, error);
    return write_folder(&batch, copy, folder, error);
}

static void append_tables(GArray *tables, const GArray *more)
{
    for (guint i = 0; i < more->len; i++) {
        AditReportTable entry = g_array_index(more, AditReportTable, i);

        adit_table_ref(entry.table);
        adit_table_ref(entry.shown);
        g_array_append_val(tables, entry);
    }
}

static void copy_member(JsonObject *from, const char *key, JsonNode *value, void *into)
{
    json_object_set_member(into, key, json_node_copy(value));
}

static void exchange(void *one, void *other)
{
    void *kept = *(void **)one;

    *(void **)one = *(void **)other;
    *(void **)other = kept;
}

void adit_batch_complete(const AditBatch *batch, AditReport *report)
{
    AditReport *history = batch->history;

    for (guint i = 0; i < history->warnings->len; i++)
        g_ptr_array_insert(report->warnings, i < batch->early_warnings ? (int)i : -1,
                           g_strdup(history->warnings->pdata[i]));
    g_array_append_vals(report->summary, history->summary->data, history->summary->len);
    append_tables(report->tables, history->tables);
    append_tables(report->model_tables, history->model_tables);
    if (report->model && history->model)
        json_object_foreach_member(history->model, copy_member, report->model);
    report->model_version = MAX(report->model_version, history->model_version);
    for (size_t phase = 0; phase < ADIT_PHASES; phase++)
        report->seconds[phase] += history->seconds[phase];
    exchange(&report->import_options, &history->import_options);
    exchange(&report->steps, &history->steps);
    exchange(&report->cast_by, &history->cast_by);
    adit_job_copy_value(report->job, history->job, "ignore");
    adit_job_set(report->job, "hosts", NULL, NULL);
    adit_job_set(report->job, "profile", NULL, NULL);
}
