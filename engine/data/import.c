/* Reads a file of delimited text into a table. */
#include "engine/data/import.h"

#include "engine/base/error.h"
#include "engine/data/gunzip.h"
#include "engine/data/layout.h"

enum { MOST_COLUMN_WARNINGS = 10, ROWS_PER_PROGRESS = 1024 };

/* One reading of the file, from its top. */
typedef struct {
    GFileInputStream *file_stream;
    goffset size;
    AditRecords *records;
    AditLayout *layout;
} Reading;

typedef struct {
    GFile *file;
    const AditImportOptions *options;
    AditMonitor *monitor;
    Reading reading;
    GArray *builders;
    GPtrArray *warnings;
    size_t column_warnings; /* those left unsaid too */
    size_t rows;
} Import;

AditDataset *adit_dataset_new(AditTable *table, const char *name)
{
    AditDataset *dataset = g_atomic_rc_box_new0(AditDataset);

    dataset->table = table;
    dataset->options = ADIT_IMPORT_DEFAULTS;
    dataset->name = g_strdup(name);
    dataset->warnings = g_ptr_array_new_with_free_func(g_free);
    return dataset;
}

AditDataset *adit_dataset_ref(const AditDataset *dataset)
{
    return g_atomic_rc_box_acquire((AditDataset *)dataset);
}

static void clear_dataset(void *data)
{
    AditDataset *dataset = data;

    adit_table_unref(dataset->table);
    g_free(dataset->name);
    g_free(dataset->path);
    g_ptr_array_unref(dataset->warnings);
}

void adit_dataset_unref(AditDataset *dataset)
{
    g_atomic_rc_box_release_full(dataset, clear_dataset);
}

static void close_reading(Reading *reading)
{
    g_clear_pointer(&reading->layout, adit_layout_free);
    g_clear_pointer(&reading->records, adit_records_free);
    g_clear_object(&reading->file_stream);
}

static void import_clear(Import *import)
{
    close_reading(&import->reading);
    g_array_unref(import->builders);
    g_clear_pointer(&import->warnings, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Import, import_clear)

static AditColumnBuilder *get_builder(const Import *import, size_t column)
{
    return &g_array_index(import->builders, AditColumnBuilder, column);
}

static gboolean open_reading(Import *import, GPtrArray *warnings, GError **error)
{
    GCancellable *cancellable = adit_monitor_get_cancellable(import->monitor);
    Reading *reading = &import->reading;

    close_reading(reading);
    reading->file_stream = g_file_read(import->file, cancellable, error);
    if (!reading->file_stream)
        return FALSE;

    g_autoptr(GFileInfo) info =
        g_file_query_info(import->file, G_FILE_ATTRIBUTE_STANDARD_SIZE, 0, cancellable, NULL);
    reading->size = info ? g_file_info_get_size(info) : 0;

    g_autofree char *name = g_file_get_basename(import->file);
    GInputStream *raw = G_INPUT_STREAM(reading->file_stream);
    g_autoptr(GInputStream) stream =
        g_str_has_suffix(name, ".gz") ? adit_gunzip(raw) : g_object_ref(raw);
    reading->records = adit_records_new(stream, import->options->separator, cancellable);
    reading->layout =
        adit_layout_new(reading->records, import->options->has_header, warnings, error);
    return reading->layout != NULL;
}

/* Feeds every row to the listed columns, and counts the rows. */
static gboolean read_rows(Import *import, const GArray *columns, size_t *rows, GError **error)
{
    const Reading *reading = &import->reading;
    g_autoptr(GError) failure = NULL;
    AditRecord row;

    adit_monitor_begin(import->monitor, N_("Reading the file"), 1);
    for (*rows = 0; adit_layout_next_row(reading->layout, &row, &failure); ++*rows) {
        if (*rows == G_MAXINT32)
            return adit_fail(error, ADIT_ERROR_DATA, _("A table holds at most %s rows."),
                             adit_format_count(G_MAXINT32, ADIT_TEXT));
        for (guint i = 0; i < columns->len; i++) {
            guint column = g_array_index(columns, guint, i);
            if (!adit_column_builder_add(get_builder(import, column), row.cells[column], row.line,
                                         error))
                return FALSE;
        }
        if (*rows % ROWS_PER_PROGRESS == 0 && reading->size > 0)
            adit_monitor_advance(import->monitor,
                                 (double)g_seekable_tell(G_SEEKABLE(reading->file_stream)) /
                                     (double)reading->size);
    }
    if (!failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static gboolean read_all_columns(Import *import, GError **error)
{
    if (!open_reading(import, import->warnings, error))
        return FALSE;

    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < adit_layout_get_column_count(import->reading.layout); i++)
        g_array_append_val(all, i);
    g_array_set_size(import->builders, all->len);
    if (adit_layout_has_row_names(import->reading.layout))
        adit_column_builder_make_text(get_builder(import, 0));

    if (!read_rows(import, all, &import->rows, error))
        return FALSE;
    adit_layout_warn_of_empty_rows(import->reading.layout, import->warnings);
    return import->rows > 0 ||
           adit_fail(error, ADIT_ERROR_DATA, _("The file has a header, but no rows of data."));
}

/* A comma only if some column proves it and none proves a point. */
static AditDecimalMark find_decimal_mark(const Import *import)
{
    AditDecimalMark found = ADIT_DECIMAL_POINT;

    for (guint i = 0; i < import->builders->len; i++) {
        AditDecimalMark mark = adit_column_builder_get_mark(get_builder(import, i));
        if (mark == ADIT_DECIMAL_POINT)
            return mark;
        if (mark == ADIT_DECIMAL_COMMA)
            found = mark;
    }
    return found;
}

/* Takes `warning`, which may be NULL. */
static void warn_of_column(Import *import, char *warning)
{
    if (warning && import->column_warnings++ < MOST_COLUMN_WARNINGS)
        g_ptr_array_add(import->warnings, warning);
    else
        g_free(warning);
}

static void settle_types(Import *import)
{
    AditDecimalMark in_file = find_decimal_mark(import);

    for (guint i = 0; i < import->builders->len; i++)
        warn_of_column(import,
                       adit_column_builder_settle(get_builder(import, i),
                                                  adit_layout_get_name(import->reading.layout, i),
                                                  import->options->decimal_mark, in_file));
}

/* Reads again the columns that began with numbers and turned out to be text. */
static gboolean reread_text_columns(Import *import, GError **error)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GPtrArray) repeated_warnings = g_ptr_array_new_with_free_func(g_free);
    size_t rows = 0;

    for (guint i = 0; i < import->builders->len; i++) {
        if (get_builder(import, i)->needs_rereading) {
            adit_column_builder_restart(get_builder(import, i));
            g_array_append_val(columns, i);
        }
    }
    if (columns->len == 0)
        return TRUE;

    if (!g_seekable_can_seek(G_SEEKABLE(import->reading.file_stream)))
        return adit_fail(
            error, ADIT_ERROR_DATA,
            _("Column “%s” mixes numbers and text, which takes a second reading, and a pipe "
              "cannot be read twice. Save the data to a file."),
            adit_layout_get_name(import->reading.layout, g_array_index(columns, guint, 0)));
    if (!open_reading(import, repeated_warnings, error))
        return FALSE;
    if (adit_layout_get_column_count(import->reading.layout) == import->builders->len &&
        !read_rows(import, columns, &rows, error))
        return FALSE;
    return rows == import->rows ||
           adit_fail(error, ADIT_ERROR_DATA, _("The file changed while it was being read."));
}

static AditTable *finish_table(Import *import)
{
    GPtrArray *columns = adit_columns_new();

    for (guint i = 0; i < import->builders->len; i++) {
        const char *name = adit_layout_get_name(import->reading.layout, i);
        warn_of_column(import, adit_column_builder_explain(get_builder(import, i), name));
        warn_of_column(import, adit_column_builder_find_look_alikes(get_builder(import, i), name));
        g_ptr_array_add(columns, adit_column_builder_finish(get_builder(import, i), name));
    }
    if (import->column_warnings > MOST_COLUMN_WARNINGS)
        g_ptr_array_add(import->warnings,
                        g_strdup_printf(_("In all, there are %s such warnings about columns."),
                                        adit_format_count(import->column_warnings, ADIT_TEXT)));
    return adit_table_new(columns);
}

AditDataset *adit_import(GFile *file, const AditImportOptions *options, AditMonitor *monitor,
                         GError **error)
{
    double start = adit_now();
    g_autofree char *basename = g_file_get_basename(file);
    g_autofree char *name = g_filename_display_name(basename);
    g_auto(Import) import = {
        .file = file,
        .options = options,
        .monitor = monitor,
        .builders = g_array_new(FALSE, TRUE, sizeof(AditColumnBuilder)),
        .warnings = g_ptr_array_new_with_free_func(g_free),
    };

    g_array_set_clear_func(import.builders, (GDestroyNotify)adit_column_builder_clear);
    gboolean is_read = read_all_columns(&import, error);
    if (is_read)
        settle_types(&import);
    if (!is_read || !reread_text_columns(&import, error)) {
        g_prefix_error(error, "%s: ", name);
        return NULL;
    }

    AditDataset *dataset = adit_dataset_new(finish_table(&import), name);
    g_ptr_array_extend_and_steal(dataset->warnings, g_steal_pointer(&import.warnings));
    dataset->path = g_file_get_path(file);
    dataset->options = *options;
    dataset->import_seconds = adit_now() - start;
    return dataset;
}
