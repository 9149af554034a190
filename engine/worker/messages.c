/* Jobs and reports as the payloads of messages. */
#include "engine/worker/messages.h"

#include <string.h>

static char *print_object(JsonObject *object)
{
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);

    return json_to_string(node, FALSE);
}

static JsonObject *parse_object(AditWire *wire, const char *json)
{
    g_autoptr(JsonNode) node = json_from_string(json, NULL);

    return adit_wire_require(wire, node && JSON_NODE_HOLDS_OBJECT(node))
               ? json_node_dup_object(node)
               : NULL;
}

static GVariant *put_settings(const AditJob *job)
{
    g_autoptr(JsonObject) settings = json_object_new();

    adit_job_write(job, settings);
    return g_variant_new_take_string(print_object(settings));
}

static gboolean read_settings(AditWire *wire, const char *json, AditJob *job)
{
    g_autoptr(JsonObject) settings = parse_object(wire, json);

    return adit_wire_require(wire, settings && adit_job_read(job, settings, NULL));
}

GVariant *adit_wire_put_job(AditWire *wire, const AditRun *run)
{
    const AditDataset *dataset = run->dataset;
    const AditColumn *split = adit_table_find_role(dataset->table, ADIT_ROLE_SPLIT);
    g_autoptr(GPtrArray) columns = g_ptr_array_copy(run->selection->inputs, NULL, NULL);
    g_autoptr(AditJob) job = adit_job_dup(run->job);
    g_autoptr(GBytes) numbers =
        dataset->source_rows ? g_bytes_ref(dataset->source_rows) : g_bytes_new(NULL, 0);

    if (run->selection->target)
        g_ptr_array_add(columns, (gpointer)run->selection->target);
    if (split && !g_ptr_array_find(columns, split, NULL))
        g_ptr_array_add(columns, (gpointer)split);
    adit_job_set(job, "ignore", NULL, NULL);
    return g_variant_new("(s@ss@ai@aus@ai)", adit_job_get_method(job)->id, put_settings(job),
                         dataset->name, adit_wire_put_columns(wire, columns),
                         g_variant_new_from_bytes(G_VARIANT_TYPE("au"), numbers, TRUE),
                         run->test ? run->test->name : "",
                         adit_wire_put_table(wire, run->test ? run->test->table : NULL));
}

AditJob *adit_wire_dup_job(AditWire *wire, GVariant *payload, AditDataset **dataset,
                           AditDataset **test)
{
    const char *id = NULL;
    const char *settings = NULL;
    const char *name = NULL;
    g_autoptr(GVariant) columns = NULL;
    g_autoptr(GVariant) numbers = NULL;
    const char *test_name = NULL;
    g_autoptr(GVariant) test_columns = NULL;

    g_variant_get(payload, "(&s&s&s@ai@au&s@ai)", &id, &settings, &name, &columns, &numbers,
                  &test_name, &test_columns);

    const AditMethod *method = adit_methods_find(id);
    const size_t numbered = g_variant_n_children(numbers);
    g_autoptr(AditTable) table = adit_wire_dup_table(wire, columns);
    g_autoptr(AditTable) test_table = adit_wire_dup_table(wire, test_columns);
    g_autoptr(AditJob) job = method ? adit_job_new(method) : NULL;

    if (!adit_wire_require(wire, job && table &&
                                     (numbered == 0 || numbered == adit_table_get_rows(table))) ||
        !read_settings(wire, settings, job) ||
        !adit_wire_require(wire, !test_table == !adit_job_has_test_file(job)))
        return NULL;
    *test = test_table ? adit_dataset_new(g_steal_pointer(&test_table), test_name) : NULL;
    *dataset = adit_dataset_new(g_steal_pointer(&table), name);
    (*dataset)->source_rows = numbered > 0 ? g_variant_get_data_as_bytes(numbers) : NULL;
    return g_steal_pointer(&job);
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
    g_autofree char *model = report->model ? print_object(report->model) : NULL;
    const double *seconds = report->device_seconds;

    for (guint i = 0; i < report->summary->len; i++) {
        const AditSummaryItem *item = &g_array_index(report->summary, AditSummaryItem, i);
        g_variant_builder_add(&summary, "(smsd)", item->key, item->label, item->number);
    }
    for (guint i = 0; i < report->figures->len; i++)
        g_variant_builder_add_value(&figures,
                                    adit_wire_put_figure(wire, report->figures->pdata[i]));
    return g_variant_new(
        "(@ssmsia(smsd)@" ADIT_WIRE_TABLES "@" ADIT_WIRE_TABLES "a" ADIT_WIRE_FIGURE
        "@as@aidt(sddd))",
        put_settings(report->job), report->title, model, report->model_version, &summary,
        put_tables(wire, report->tables), put_tables(wire, report->model_tables), &figures,
        adit_wire_put_texts(report->warnings), adit_wire_put_columns(wire, report->row_outputs),
        report->evaluate_seconds, (guint64)report->working_bytes, report->device_name,
        seconds[ADIT_DEVICE_COMPILING], seconds[ADIT_DEVICE_TRANSFER],
        seconds[ADIT_DEVICE_KERNELS]);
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

static void read_outputs(AditWire *wire, GVariant *numbers, const AditRun *run)
{
    g_autoptr(AditTable) outputs = adit_wire_dup_table(wire, numbers);
    const size_t rows = outputs ? adit_table_get_rows(outputs) : 0;

    if (outputs && adit_wire_require(wire, rows == run->selection->row_count ||
                                               rows == adit_table_get_rows(run->dataset->table)))
        g_ptr_array_extend_and_steal(run->report->row_outputs, adit_table_dup_columns(outputs));
}

gboolean adit_wire_read_report(AditWire *wire, GVariant *payload, const AditRun *run)
{
    AditReport *report = run->report;
    double *seconds = report->device_seconds;
    g_autofree char *ignored = adit_job_print(report->job, "ignore");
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
                  "@as@aidt(sddd))",
                  &settings, &report->title, &model, &report->model_version, &summary, &tables,
                  &model_tables, &figures, &texts, &outputs, &report->evaluate_seconds,
                  &working_bytes, &report->device_name, &seconds[ADIT_DEVICE_COMPILING],
                  &seconds[ADIT_DEVICE_TRANSFER], &seconds[ADIT_DEVICE_KERNELS]);

    GPtrArray *warnings = adit_wire_take_texts(texts);
    if (warnings)
        g_ptr_array_extend_and_steal(report->warnings, warnings);
    report->working_bytes = (size_t)working_bytes;
    report->model = model ? parse_object(wire, model) : NULL;
    read_summary(summary, report);
    read_tables(wire, tables, report->tables);
    read_tables(wire, model_tables, report->model_tables);
    read_figures(wire, figures, report->figures);
    read_outputs(wire, outputs, run);
    return read_settings(wire, settings, report->job) &&
           adit_job_set(report->job, "ignore", ignored, NULL);
}
