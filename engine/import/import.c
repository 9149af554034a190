/* Reads a file of text into a table. */
#include "engine/import/import.h"

#include "engine/base/error.h"
#include "engine/base/path.h"
#include "engine/import/avx2.h"
#include "engine/import/load.h"
#include "engine/run/shares.h"

enum { MOST_BYTES_FOR_ONE_THREAD = 256 << 10 };

static void clear_load(AditLoad *load)
{
    for (guint i = 0; load->columns && i < load->columns->len; i++)
        g_clear_pointer(&load->columns->pdata[i], adit_column_unref);
    g_clear_pointer(&load->columns, g_ptr_array_unref);
    g_clear_pointer(&load->builders, g_array_unref);
    g_clear_pointer(&load->body, adit_body_free);
    g_clear_pointer(&load->layout, adit_layout_free);
    g_clear_pointer(&load->reading.codes, g_array_unref);
    g_clear_pointer(&load->reading.team, adit_team_free);
    g_strfreev((char **)load->reading.spelling.missing);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditLoad, clear_load)

static void set_spelling(AditReading *reading, const AditJob *options)
{
    reading->codes = g_array_new(FALSE, FALSE, sizeof(double));
    reading->spelling.has_only_those = adit_job_is(options, "usual-missing", ADIT_NO);
    if (adit_job_is_set(options, "missing-words"))
        reading->spelling.missing =
            (const char *const *)adit_list_split(adit_job_get_text(options, "missing-words"));
    reading->given_mark = adit_job_is(options, "decimal", "comma") ? ',' : '.';
    adit_reading_set_mark(reading, reading->given_mark);
}

static size_t count_threads(const AditImport *import, const AditFileText *text)
{
    return text->size <= MOST_BYTES_FOR_ONE_THREAD && import->stretch_bytes == 0 ? 1
                                                                                 : import->threads;
}

static AditReadType tell_type(const AditBuilder *builder)
{
    if (builder->type != ADIT_READ_AUTOMATIC)
        return builder->type;
    return builder->is_text ? ADIT_READ_CATEGORICAL : ADIT_READ_NUMERIC;
}

static AditDataset *make_dataset(AditLoad *load, const char *name, GError **error)
{
    g_autoptr(GPtrArray) columns = adit_columns_new();
    g_autoptr(GPtrArray) notes = g_ptr_array_new();

    for (guint i = 0; i < load->columns->len; i++) {
        if (load->columns->pdata[i])
            g_ptr_array_add(columns, adit_column_ref(load->columns->pdata[i]));
    }
    if (columns->len == 0) {
        adit_fail(error, ADIT_ERROR_DATA, _("Every column is skipped. Keep at least one."));
        return NULL;
    }
    adit_load_remark(load, notes);
    adit_job_set(load->layout->found, "usual-missing",
                 load->reading.spelling.has_only_those ? ADIT_NO : ADIT_YES, NULL);
    adit_job_set(load->layout->found, "decimal",
                 load->reading.spelling.mark == ',' ? "comma" : "point", NULL);

    AditDataset *dataset = adit_dataset_new(adit_table_new(g_steal_pointer(&columns)), name);
    for (guint i = 0; i < load->builders->len; i++) {
        const AditBuilder *builder = adit_load_get(load, i);
        const AditFileColumn column = {g_strdup(builder->file_name), g_strdup(builder->name),
                                       tell_type(builder), notes->pdata[i]};
        g_array_append_val(dataset->origin->columns, column);
    }
    g_ptr_array_extend(dataset->warnings, load->layout->notices, (GCopyFunc)(GCallback)g_strdup,
                       NULL);
    dataset->origin->found = adit_job_dup(load->layout->found);
    return dataset;
}

static AditDataset *read_text(const AditImport *import, const AditJob *options, const char *name,
                              AditMonitor *monitor, GError **error)
{
    g_autoptr(AditFileText) text =
        import->file ? adit_file_text_open(import->file, adit_job_get_text(options, "encoding"),
                                           import->preview_bytes, monitor, error)
                     : adit_file_text_new(import->pasted);
    g_auto(AditLoad) load = {import, text ? adit_layout_find(text, options, error) : NULL};

    if (!load.layout)
        return NULL;
    load.transposes = adit_job_is_on(options, "transpose");
    if (load.transposes && import->peers) {
        adit_fail(error, ADIT_ERROR_USAGE,
                  _("Ranks cannot each read a part of a table that is transposed."));
        return NULL;
    }
    load.builders = g_array_new(FALSE, TRUE, sizeof(AditBuilder));
    g_array_set_clear_func(load.builders, (GDestroyNotify)adit_builder_clear);
    load.columns = g_ptr_array_new();
    load.reading.dialect = &load.layout->dialect;
    load.reading.has_lanes = adit_may_use_avx2();
    load.reading.team = adit_team_new(count_threads(import, text), monitor);
    adit_team_join(load.reading.team, import->peers);
    set_spelling(&load.reading, load.layout->found);
    load.body = adit_body_new(text, load.layout, import->stretch_bytes, load.reading.team, error);
    if (!load.body || !adit_load_list_columns(&load, error) || !adit_load_fill(&load, error))
        return NULL;

    g_autoptr(AditDataset) dataset = make_dataset(&load, name, error);
    if (!dataset || !adit_team_check(load.reading.team, error))
        return NULL;
    dataset->origin->share = text->share;
    if (import->peers) {
        g_autoptr(GPtrArray) own = dataset->warnings;
        dataset->warnings = adit_peers_unite(import->peers, own);
        adit_share_join(import->peers, dataset, FALSE);
        adit_remark_on_united(dataset);
    }
    return g_steal_pointer(&dataset);
}

AditDataset *adit_import(const AditImport *import, AditMonitor *monitor, GError **error)
{
    const double start = adit_now();
    g_autofree char *basename = import->file ? g_file_get_basename(import->file) : NULL;
    g_autofree char *name =
        basename ? g_filename_display_name(basename) : g_strdup(_("Pasted table"));
    g_autoptr(AditJob) options =
        import->options ? adit_job_dup(import->options) : adit_job_new(&adit_import_method);
    AditDataset *dataset =
        adit_job_check(options, error) ? read_text(import, options, name, monitor, error) : NULL;

    if (!dataset) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }
    dataset->origin->file = import->file ? g_object_ref(import->file) : NULL;
    dataset->origin->pasted = import->pasted ? g_bytes_ref(import->pasted) : NULL;
    dataset->origin->options = g_steal_pointer(&options);
    dataset->origin->seconds = adit_now() - start;
    return dataset;
}

AditDataset *adit_import_for_run(const AditRun *run, const char *path, const AditJob *options,
                                 GError **error)
{
    g_autoptr(GFile) file = adit_file_for_path(path);
    const AditImport import = {file,
                               NULL,
                               options,
                               ADIT_IMPORT_RELATED,
                               adit_job_get_size(run->job, "threads"),
                               .peers = run->loop->peers};
    const AditDataset *attached =
        run->dataset->attached ? g_hash_table_lookup(run->dataset->attached, path) : NULL;

    if (attached)
        return adit_dataset_ref(attached);
    return adit_import(&import, adit_team_get_monitor(run->loop->team), error);
}
