/* All that a worker is given for a run. */
#include "engine/worker/order.h"

#include "engine/base/path.h"
#include "engine/import/import.h"
#include "engine/run/peers.h"
#include "engine/worker/messages.h"

void adit_order_clear(AditOrder *order)
{
    g_clear_pointer(&order->job, adit_job_free);
    g_clear_pointer(&order->dataset, adit_dataset_unref);
    g_clear_pointer(&order->test, adit_dataset_unref);
    g_clear_pointer(&order->attached, g_hash_table_unref);
    g_clear_pointer(&order->path, g_free);
    g_clear_pointer(&order->options, adit_job_free);
    g_clear_pointer(&order->checkpoint, g_bytes_unref);
}

static GHashTable *list_no_files(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)adit_dataset_unref);
}

/* A worker on this computer reads the files itself. */
static gboolean attach_files(AditOrder *order, AditMonitor *monitor, GError **error)
{
    g_autoptr(GPtrArray) keys = adit_job_list_files(order->job);

    order->attached = list_no_files();
    for (guint i = 0; adit_job_is_on_cluster(order->job) && i < keys->len; i++) {
        if (g_str_equal(keys->pdata[i], "test"))
            continue;

        const char *path = adit_job_get_text(order->job, keys->pdata[i]);
        g_autoptr(GFile) file = adit_file_for_path(path);
        AditDataset *dataset = adit_import(&(AditImport){file}, monitor, error);
        if (!dataset)
            return FALSE;
        g_hash_table_insert(order->attached, g_strdup(path), dataset);
    }
    return TRUE;
}

gboolean adit_order_from_run(AditOrder *order, const AditRun *run, GError **error)
{
    const AditSelection *selection = run->selection;
    const AditColumn *split = adit_table_find_role(run->dataset->table, ADIT_ROLE_SPLIT);
    const AditColumn *names = adit_job_get_method(run->job)->names_rows
                                  ? adit_selection_find_names(selection, run->dataset->table)
                                  : NULL;
    GPtrArray *columns = adit_columns_new();

    for (guint i = 0; i < selection->inputs->len; i++)
        g_ptr_array_add(columns, adit_column_ref(selection->inputs->pdata[i]));
    if (selection->target)
        g_ptr_array_add(columns, adit_column_ref(selection->target));
    if (split && !g_ptr_array_find(columns, split, NULL))
        g_ptr_array_add(columns, adit_column_ref(split));
    if (names && !g_ptr_array_find(columns, names, NULL))
        g_ptr_array_add(columns, adit_column_ref(names));
    *order = (AditOrder){adit_job_dup(run->job),
                         adit_dataset_new(adit_table_new(columns), run->dataset->name),
                         run->test ? adit_dataset_ref(run->test) : NULL, .wants_rows = TRUE};
    if (run->dataset->source_rows)
        order->dataset->source_rows = g_bytes_ref(run->dataset->source_rows);
    adit_job_set(order->job, "ignore", NULL, NULL);
    return attach_files(order, adit_team_get_monitor(run->loop->team), error);
}

gboolean adit_order_from_file(AditOrder *order, const AditJob *job, const char *path,
                              const AditJob *options, AditMonitor *monitor, GError **error)
{
    *order = (AditOrder){adit_job_dup(job), .path = adit_path_resolve(path),
                         .options = adit_job_dup(options)};
    if (adit_job_has_test_file(job)) {
        g_autofree char *test = adit_path_resolve(adit_job_get_text(job, "test"));
        adit_job_set(order->job, "test", test, NULL);
    }
    return attach_files(order, monitor, error);
}

static AditDataset *take_share(const AditDataset *dataset, size_t rank, size_t ranks)
{
    if (!dataset)
        return NULL;

    const size_t rows = adit_table_get_rows(dataset->table);
    const size_t first = adit_share_start(rows, rank, ranks);
    return adit_dataset_slice(dataset, first, adit_share_start(rows, rank + 1, ranks) - first);
}

void adit_order_share(AditOrder *share, const AditOrder *order, size_t rank, size_t ranks)
{
    *share = (AditOrder){adit_job_dup(order->job),
                         take_share(order->dataset, rank, ranks),
                         take_share(order->test, rank, ranks),
                         g_hash_table_ref(order->attached),
                         g_strdup(order->path),
                         order->options ? adit_job_dup(order->options) : NULL,
                         order->wants_rows,
                         order->checkpoint ? g_bytes_ref(order->checkpoint) : NULL};
}

char *adit_order_identify_job(const AditOrder *order)
{
    g_autoptr(AditJob) job = adit_job_dup(order->job);

    adit_job_forget_place(job);

    g_autoptr(GVariant) settings = g_variant_ref_sink(adit_wire_put_settings(job));
    g_autofree char *text =
        g_strjoin("\n", adit_job_get_method(job)->id, g_variant_get_string(settings, NULL),
                  order->dataset ? order->dataset->name : order->path, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

static GVariant *put_bytes(const char *type, GBytes *bytes)
{
    g_autoptr(GBytes) none = g_bytes_new(NULL, 0);

    return g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes ? bytes : none, TRUE);
}

static GBytes *dup_bytes(GVariant *array)
{
    return g_variant_n_children(array) > 0 ? g_variant_get_data_as_bytes(array) : NULL;
}

static GVariant *put_dataset(AditWire *wire, const AditDataset *dataset)
{
    return g_variant_new("(s@ai@au)", dataset ? dataset->name : "",
                         adit_wire_put_table(wire, dataset ? dataset->table : NULL),
                         put_bytes("au", dataset ? dataset->source_rows : NULL));
}

/* Takes `payload`. */
static AditDataset *take_dataset(AditWire *wire, GVariant *payload)
{
    g_autoptr(GVariant) owned = payload;
    g_autoptr(GVariant) columns = NULL;
    g_autoptr(GVariant) numbers = NULL;
    const char *name = NULL;

    g_variant_get(owned, "(&s@ai@au)", &name, &columns, &numbers);

    AditTable *table = adit_wire_dup_table(wire, columns);
    AditDataset *dataset = table ? adit_dataset_new(table, name) : NULL;
    const size_t numbered = g_variant_n_children(numbers);
    if (dataset && adit_wire_require(wire, numbered == 0 || numbered == adit_table_get_rows(table)))
        dataset->source_rows = dup_bytes(numbers);
    return dataset;
}

void adit_wire_send_order(AditWire *wire, const AditOrder *order)
{
    GVariantBuilder files = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ay" ADIT_WIRE_DATASET ")"));
    GHashTableIter each;
    void *path = NULL;
    void *dataset = NULL;

    g_hash_table_iter_init(&each, order->attached);
    while (g_hash_table_iter_next(&each, &path, &dataset))
        g_variant_builder_add(&files, "(^ay@r)", path, put_dataset(wire, dataset));
    adit_wire_send(wire, ADIT_MESSAGE_JOB,
                   g_variant_new("(s@s@r@r@a*^ay@sb@ay)", adit_job_get_method(order->job)->id,
                                 adit_wire_put_settings(order->job),
                                 put_dataset(wire, order->dataset), put_dataset(wire, order->test),
                                 g_variant_builder_end(&files), order->path ? order->path : "",
                                 order->options ? adit_wire_put_settings(order->options)
                                                : g_variant_new_string("{}"),
                                 order->wants_rows, put_bytes("ay", order->checkpoint)));
}

gboolean adit_wire_read_order(AditWire *wire, GVariant *payload, AditOrder *order)
{
    const char *texts[3];
    GVariant *tables[2];
    g_autoptr(GVariantIter) files = NULL;
    g_autoptr(GVariant) checkpoint = NULL;
    char *path = NULL;

    g_variant_get(payload, "(&s&s@r@ra*^ay&sb@ay)", &texts[0], &texts[1], &tables[0], &tables[1],
                  &files, &order->path, &texts[2], &order->wants_rows, &checkpoint);

    const AditMethod *method = adit_methods_find(texts[0]);
    order->job = method ? adit_job_new(method) : NULL;
    order->options = adit_job_new(&adit_import_method);
    order->dataset = take_dataset(wire, tables[0]);
    order->test = take_dataset(wire, tables[1]);
    order->checkpoint = dup_bytes(checkpoint);
    order->attached = list_no_files();
    while (g_variant_iter_next(files, "(^ay@r)", &path, &tables[0])) {
        AditDataset *dataset = take_dataset(wire, tables[0]);
        if (adit_wire_require(wire, dataset != NULL))
            g_hash_table_insert(order->attached, g_steal_pointer(&path), dataset);
        g_free(path);
    }
    return adit_wire_require(wire, method && method->learns && (order->dataset || *order->path)) &&
           adit_wire_read_settings(wire, texts[1], order->job) &&
           adit_wire_read_settings(wire, texts[2], order->options) &&
           adit_wire_require(wire, !order->dataset ||
                                       !order->test == !adit_job_has_test_file(order->job));
}
