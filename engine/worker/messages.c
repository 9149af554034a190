/* Settings, failures and reports as the payloads of messages. */
#include "engine/worker/messages.h"

#include "engine/base/error.h"
#include "engine/report/document.h"

#include <string.h>

static JsonObject *parse_object(AditWire *wire, const char *json)
{
    JsonObject *object = adit_json_parse_object(json);

    adit_wire_require(wire, object != NULL);
    return object;
}

GVariant *adit_wire_put_settings(const AditJob *job)
{
    g_autoptr(JsonObject) settings = json_object_new();

    adit_job_write(job, settings);
    return g_variant_new_take_string(adit_json_print(settings, FALSE));
}

gboolean adit_wire_read_settings(AditWire *wire, const char *json, AditJob *job)
{
    g_autoptr(JsonObject) settings = parse_object(wire, json);

    return adit_wire_require(wire, settings && adit_job_read(job, settings, NULL));
}

void adit_wire_send_failure(AditWire *wire, const GError *error)
{
    g_autofree char *message = g_utf8_make_valid(error->message, -1);

    adit_wire_send(wire, ADIT_MESSAGE_FAILURE,
                   g_variant_new(ADIT_WIRE_FAILURE,
                                 error->domain == ADIT_ERROR ? error->code : ADIT_ERROR_DATA,
                                 message));
}

GError *adit_wire_read_failure(GVariant *payload)
{
    guint32 code = 0;
    const char *message = NULL;

    g_variant_get(payload, "(u&s)", &code, &message);
    return g_error_new_literal(ADIT_ERROR, (int)MIN(code, ADIT_ERROR_DEVICE), message);
}

static GVariant *put_timing(const AditReport *report)
{
    GVariantBuilder workers = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ddts)"));
    const double *device = report->device_seconds;

    for (guint i = 0; i < report->workers->len; i++) {
        const AditWorkerTime *time = &g_array_index(report->workers, AditWorkerTime, i);
        g_autofree char *host = g_utf8_make_valid(time->host, -1);
        g_variant_builder_add(&workers, "(ddts)", time->computing, time->waiting, time->rows, host);
    }
    return g_variant_new("(d@ada(ddts)ms(ddd))", report->fit_seconds,
                         g_variant_new_fixed_array(G_VARIANT_TYPE_DOUBLE, report->seconds,
                                                   ADIT_PHASES, sizeof(double)),
                         &workers, report->device_name, device[ADIT_DEVICE_COMPILING],
                         device[ADIT_DEVICE_TRANSFER], device[ADIT_DEVICE_KERNELS]);
}

static void read_timing(AditWire *wire, GVariant *timing, AditReport *report)
{
    double *device = report->device_seconds;
    g_autoptr(GVariant) phases = NULL;
    g_autoptr(GVariantIter) workers = NULL;
    AditWorkerTime time = {0};
    const char *host = NULL;
    gsize count = 0;

    g_variant_get(timing, "(d@ada(ddts)ms(ddd))", &report->fit_seconds, &phases, &workers,
                  &report->device_name, &device[ADIT_DEVICE_COMPILING],
                  &device[ADIT_DEVICE_TRANSFER], &device[ADIT_DEVICE_KERNELS]);

    const double *seconds = g_variant_get_fixed_array(phases, &count, sizeof(double));
    for (size_t phase = 0; adit_wire_require(wire, count == ADIT_PHASES) && phase < count; phase++)
        report->seconds[phase] += seconds[phase];
    while (g_variant_iter_loop(workers, "(ddt&s)", &time.computing, &time.waiting, &time.rows,
                               &host)) {
        g_strlcpy(time.host, host, sizeof time.host);
        g_array_append_val(report->workers, time);
    }
}

static GVariant *put_tables(AditWire *wire, const GArray *tables)
{
    GVariantBuilder list = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(ADIT_WIRE_TABLES));

    for (guint i = 0; i < tables->len; i++) {
        const AditReportTable *entry = &g_array_index(tables, AditReportTable, i);
        g_variant_builder_add(&list, "(ssu@ai@ai)", entry->id, entry->title, entry->role,
                              adit_wire_put_table(wire, entry->table),
                              adit_wire_put_table(wire, entry->shown));
    }
    return g_variant_builder_end(&list);
}

static void read_tables(AditWire *wire, GVariantIter *list, GArray *tables)
{
    const char *id = NULL;
    const char *title = NULL;
    guint32 role = 0;
    GVariant *table = NULL;
    GVariant *shown = NULL;

    while (g_variant_iter_loop(list, "(&s&su@ai@ai)", &id, &title, &role, &table, &shown)) {
        g_autoptr(AditTable) for_scripts = adit_wire_dup_table(wire, table);
        g_autoptr(AditTable) for_people = adit_wire_dup_table(wire, shown);

        /* An id names a file. */
        if (adit_wire_require(wire, for_scripts && for_people && role <= ADIT_TABLE_MODEL &&
                                        !strchr(id, G_DIR_SEPARATOR))) {
            const AditReportTable entry = {g_intern_string(id), g_intern_string(title), role,
                                           g_steal_pointer(&for_scripts),
                                           g_steal_pointer(&for_people)};
            g_array_append_val(tables, entry);
        }
    }
}

GVariant *adit_wire_put_report(AditWire *wire, const AditReport *report)
{
    GVariantBuilder summary = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(smsd)"));
    GVariantBuilder figures = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" ADIT_WIRE_FIGURE));
    g_autofree char *model = report->model ? adit_json_print(report->model, FALSE) : NULL;
    for (guint i = 0; i < report->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(report->summary, AditSummaryItem, i);
        g_variant_builder_add(&summary, "(smsd)", item->key, item->label, item->number);
    }
    for (guint i = 0; i < report->figures->len; i++)
        g_variant_builder_add_value(&figures,
                                    adit_wire_put_figure(wire, report->figures->pdata[i]));
    return g_variant_new(
        "(@ssmsia(smsd)@" ADIT_WIRE_TABLES "@" ADIT_WIRE_TABLES "a" ADIT_WIRE_FIGURE "@as@ait@r)",
        adit_wire_put_settings(report->job), report->title, model, report->model_version, &summary,
        put_tables(wire, report->tables), put_tables(wire, report->model_tables), &figures,
        adit_wire_put_texts(report->warnings), adit_wire_put_columns(wire, report->row_outputs),
        (guint64)report->working_bytes, put_timing(report));
}

static void read_summary(GVariantIter *list, AditReport *report)
{
    const char *key = NULL;
    const char *label = NULL;
    double number = 0;

    while (g_variant_iter_loop(list, "(&sm&sd)", &key, &label, &number))
        adit_report_add_number(report, g_intern_string(key), g_intern_string(label), number);
}

static void read_figures(AditWire *wire, GVariantIter *list, GPtrArray *figures)
{
    GVariant *payload = NULL;

    while (g_variant_iter_loop(list, "@" ADIT_WIRE_FIGURE, &payload)) {
        AditFigure *figure = adit_wire_dup_figure(wire, payload);
        if (figure)
            g_ptr_array_add(figures, figure);
    }
}

static void read_outputs(AditWire *wire, GVariant *numbers, AditReport *report)
{
    g_autoptr(AditTable) outputs = adit_wire_dup_table(wire, numbers);

    if (outputs)
        g_ptr_array_extend_and_steal(report->row_outputs, adit_table_dup_columns(outputs));
}

gboolean adit_wire_read_report(AditWire *wire, GVariant *payload, AditReport *report)
{
    g_autofree char *ignored = adit_job_find_parameter(report->job, "ignore")
                                   ? adit_job_print(report->job, "ignore")
                                   : NULL;
    g_autoptr(GVariant) timing = NULL;
    const char *settings = NULL;
    const char *model = NULL;
    g_autoptr(GVariantIter) summary = NULL;
    g_autoptr(GVariantIter) tables = NULL;
    g_autoptr(GVariantIter) model_tables = NULL;
    g_autoptr(GVariantIter) figures = NULL;
    g_autoptr(GVariant) outputs = NULL;
    GVariant *texts = NULL;
    guint64 working_bytes = 0;

    g_free(report->title);
    g_variant_get(payload,
                  "(&ssm&sia(smsd)" ADIT_WIRE_TABLES ADIT_WIRE_TABLES "a" ADIT_WIRE_FIGURE
                  "@as@ait@r)",
                  &settings, &report->title, &model, &report->model_version, &summary, &tables,
                  &model_tables, &figures, &texts, &outputs, &working_bytes, &timing);

    GPtrArray *warnings = adit_wire_take_texts(texts);
    if (warnings)
        g_ptr_array_extend_and_steal(report->warnings, warnings);
    report->working_bytes = (size_t)working_bytes;
    report->model = model ? parse_object(wire, model) : NULL;
    read_summary(summary, report);
    read_tables(wire, tables, report->tables);
    read_tables(wire, model_tables, report->model_tables);
    read_figures(wire, figures, report->figures);
    read_outputs(wire, outputs, report);
    read_timing(wire, timing, report);
    return adit_wire_read_settings(wire, settings, report->job) &&
           (!ignored || adit_job_set(report->job, "ignore", ignored, NULL));
}
