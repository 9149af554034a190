/* Opening what Adit has saved or sent, after damage. */
#include "tests/damage.h"

#include "engine/base/seal.h"
#include "engine/hosts/batch.h"
#include "engine/prepare/prepare.h"
#include "engine/project/project.h"
#include "engine/report/stored-job.h"
#include "engine/report/views.h"
#include "engine/worker/devices.h"
#include "engine/worker/messages.h"
#include "tests/picture.h"
#include "ui/figures/marks.h"

#include <glib/gstdio.h>
#include <xxhash.h>

static const AditDataset *get_iris(void)
{
    static AditDataset *iris;

    return iris = iris ? iris : import_sample("iris.tsv");
}

static void *pick(const GPtrArray *list, GRand *random)
{
    return list->pdata[g_rand_int(random) % list->len];
}

static void print(const AditReport *report)
{
    g_autofree char *json = adit_report_to_json(report);
    g_autoptr(JsonNode) parsed = json_from_string(json, NULL);

    g_assert_nonnull(parsed);
    g_free(adit_report_to_text(report));
    g_free(spell_rows(report));
    g_free(adit_report_to_model_json(report));
}

static void draw(const AditReport *report, const AditFigure *figure)
{
    const AditSheet sheet = {320, 260};
    const AditLink link = {(AditReport *)report, NULL, 150};
    g_autoptr(AditRowSet) rows = adit_row_set_parse("1-70", 150, NULL);
    g_autoptr(GArray) click = g_array_new(FALSE, FALSE, sizeof(AditPoint));
    g_autoptr(Picture) picture = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 320, 260);
    cairo_t *cairo = cairo_create(picture);

    adit_figure_draw(figure, &sheet, cairo);
    adit_marks_draw(figure, &sheet, &link, rows, cairo);
    cairo_destroy(cairo);
    adit_points_add(click, 150, 130, 0);

    g_autoptr(AditRowSet) found =
        adit_figure_has_rows(figure, &link) ? adit_marks_find(figure, &sheet, &link, click) : NULL;
    g_assert_true(!found || found->count <= link.rows);
}

/* One view at a time, since that takes far longer than the reading. */
static void show(const AditReport *report, GRand *random)
{
    if (report->figures->len == 0 || g_rand_int(random) % 8 == 0)
        print(report);
    else
        draw(report, pick(report->figures, random));
}

static gboolean open_project(const char *path, GRand *random, GError **error)
{
    g_autoptr(AditProject) project = adit_project_load(path, error);

    if (project && project->records->len > 0)
        show(((AditRecord *)pick(project->records, random))->report, random);
    return project != NULL;
}

static gboolean open_result(const char *path, GRand *random, GError **error)
{
    g_autoptr(AditReport) report = adit_result_load(path, error);

    if (report)
        show(report, random);
    return report != NULL;
}

/* One for a batch system; or that of a JSON report, whose steps are then taken. */
static gboolean open_job(const char *path, GRand *random, GError **error)
{
    g_autofree char *text = read_file(path);
    g_auto(AditBatch) batch = {0};

    if (text[0] != '{')
        return adit_batch_load(&batch, path, error);

    g_autoptr(AditJob) job = make_job("lda", "threads=1");
    g_autoptr(AditJob) options = adit_job_new(&adit_import_method);
    g_autoptr(GPtrArray) steps = adit_jobs_new();
    g_autoptr(AditMonitor) monitor = adit_monitor_new();
    g_autoptr(AditDataset) prepared =
        adit_stored_job_read(path, job, options, steps, error)
            ? adit_prepare_for_job(get_iris(), steps, job, monitor, error)
            : NULL;
    return prepared != NULL;
}

static gboolean apply_model(const char *path, GRand *random, GError **error)
{
    g_autoptr(AditJob) job = make_job("predict", "threads=1");

    adit_job_set(job, "model", path, NULL);

    g_autoptr(AditReport) report = try_job(get_iris(), job, 1, error);
    if (report)
        show(report, random);
    return report != NULL;
}

/* An order, and then the worker's answers. */
static gboolean hear(const char *path, GRand *random, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, NULL);
    g_autoptr(AditWire) wire =
        adit_wire_new_for_file(G_INPUT_STREAM(stream), NULL, ADIT_WIRE_VERSION);
    g_autoptr(GVariant) request = adit_wire_expect(wire, ADIT_MESSAGE_JOB);
    g_auto(AditOrder) order = {0};

    if (request)
        adit_wire_read_order(wire, request, &order);
    while (adit_wire_check(wire, error)) {
        AditMessageKind kind = ADIT_MESSAGE_KINDS;
        g_autoptr(GVariant) payload = adit_wire_receive(wire, &kind);
        g_autoptr(AditReport) report = adit_report_new_bare("iris.tsv", order.job);
        AditFigure *figure =
            payload && kind == ADIT_MESSAGE_FIGURE ? adit_wire_dup_figure(wire, payload) : NULL;
        g_autoptr(GArray) devices =
            payload && kind == ADIT_MESSAGE_DEVICES ? adit_devices_from_variant(payload) : NULL;

        for (guint i = 0; devices && i < devices->len; i++)
            g_free(adit_device_describe(&g_array_index(devices, AditDeviceInfo, i)));
        if (figure)
            g_ptr_array_add(report->figures, figure);
        if (payload && kind == ADIT_MESSAGE_FAILURE)
            g_error_free(adit_wire_read_failure(payload));
        if (payload && kind == ADIT_MESSAGE_REPORT &&
            adit_wire_read_report(wire, payload, report)) {
            show(report, random);
            return TRUE;
        }
    }
    return FALSE;
}

static GBytes *load(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);

    return g_file_load_bytes(file, NULL, NULL, NULL);
}

static GBytes *record_project(const AditReport *report)
{
    g_autoptr(AditProject) project = adit_project_new();
    g_autofree char *path = scratch_path("seed");
    g_autoptr(AditRecord) draft =
        adit_record_new(get_iris(), get_iris(), project->roles, report->job);

    adit_project_set_data(project, get_iris());
    g_ptr_array_add(project->selection, adit_row_set_parse("3-7,9", 150, NULL));
    g_ptr_array_add(project->records, adit_record_new_like(draft, report, 1, "Name"));
    g_assert_true(adit_project_save(project, path, NULL));
    return load(path);
}

static GBytes *record_result(const AditReport *report)
{
    g_autofree char *path = scratch_path("seed");

    g_assert_true(adit_result_save(report, path, NULL));

    /* With its seal, any damage would stop it before its report is used. */
    g_autoptr(GBytes) sealed = load(path);
    return g_bytes_new_from_bytes(sealed, 0, g_bytes_get_size(sealed) - ADIT_SEAL_BYTES);
}

static GBytes *record_talk(const AditReport *report)
{
    g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
    g_autoptr(AditWire) wire = adit_wire_new_for_file(NULL, stream, ADIT_WIRE_VERSION);
    g_autoptr(GHashTable) attached = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) devices = adit_devices_new();
    g_autoptr(GError) failure = g_error_new_literal(ADIT_ERROR, ADIT_ERROR_DATA, "A reason.");

    if (!adit_job_get_method(report->job)->learns)
        return NULL;
    g_array_append_vals(devices, &(AditDeviceInfo){g_strdup("Name"), g_strdup("Maker")}, 1);
    adit_wire_send_order(
        wire, &(AditOrder){report->job, (AditDataset *)get_iris(), .attached = attached});
    adit_wire_send(wire, ADIT_MESSAGE_DEVICES, adit_devices_to_variant(devices));
    adit_wire_send_failure(wire, failure);
    if (report->figures->len > 0)
        adit_wire_send(wire, ADIT_MESSAGE_FIGURE,
                       adit_wire_put_figure(wire, report->figures->pdata[0]));
    adit_wire_send(wire, ADIT_MESSAGE_REPORT, adit_wire_put_report(wire, report));
    g_output_stream_close(stream, NULL, NULL);
    return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(stream));
}

const Format damageable_formats[] = {
    {"project", open_project, record_project, {"project-1.adit"}},
    {"result", open_result, record_result, {"result-1.aditresult"}},
    {"job", open_job, NULL, {"job-1.aditjob", "report-1.json"}},
    {"model",
     apply_model,
     NULL,
     {"model-1-kmeans.json", "model-1-lda.json", "model-1-mlp.json", "model-1-qda.json",
      "model-1-som.json", "model-2-qda.json"}},
    {"protocol", hear, record_talk},
    {0},
};

GPtrArray *format_list_seeds(const Format *format)
{
    GPtrArray *seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    for (size_t i = 0; format->record && adit_methods_get(i); i++) {
        g_autoptr(AditJob) job = make_usual_job(adit_methods_get(i), "threads=1");

        cut_short(job);

        g_autoptr(AditReport) report = try_job(get_iris(), job, 1, NULL);
        GBytes *seed = format->record(report);
        if (seed)
            g_ptr_array_add(seeds, seed);
    }
    for (size_t i = 0; format->fixtures[i]; i++) {
        g_autofree char *path = fixture_path(format->fixtures[i]);
        g_ptr_array_add(seeds, load(path));
    }
    return seeds;
}

/* Bulk numbers are most of a file, so it prefers the structure, which follows some text. */
void damage(guchar *bytes, size_t length, GRand *random)
{
    static const guchar values[] = {0, 1, 2, 0x7f, 0x80, 0xff, '0', '9', '-', '"', ',', 'e'};
    size_t at = g_rand_int(random) % length;

    for (int tries = 0;
         tries < 50 && !(at > 3 && g_ascii_isalpha(bytes[at - 1]) &&
                         g_ascii_isalpha(bytes[at - 2]) && g_ascii_isalpha(bytes[at - 3]));
         tries++)
        at = g_rand_int(random) % length;
    at = MIN(at + g_rand_int(random) % 48, length - 1);
    bytes[at] = (guchar)(g_rand_boolean(random) ? values[g_rand_int(random) % sizeof values]
                                                : bytes[at] ^ 1U << g_rand_int(random) % 8);
}

gboolean format_try(const Format *format, const guchar *bytes, size_t length, GRand *random)
{
    g_autofree char *copy = g_memdup2(bytes, length);
    g_autoptr(GError) error = NULL;
    guint64 hash = 0;

    /* Or a project would be refused before it is read. */
    if (format->open == open_project && length >= sizeof hash) {
        hash = XXH3_64bits(copy, length - sizeof hash);
        memcpy(copy + length - sizeof hash, &hash, sizeof hash);
    }

    /* write_file() would wait for the disk. */
    g_autofree char *path = scratch_path(format->name);
    g_unlink(path);
    g_assert_true(g_file_set_contents_full(path, copy ? copy : "", (gssize)length,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));

    const gboolean is_open = format->open(path, random, &error);
    g_assert_true(is_open ? !error : g_utf8_validate(error->message, -1, NULL));
    return is_open;
}
