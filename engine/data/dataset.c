/* A table, where it came from, and how it was prepared. */
#include "engine/data/dataset.h"

#include "engine/run/job.h"

static void clear_file_column(void *data)
{
    AditFileColumn *column = data;

    g_free(column->file_name);
    g_free(column->name);
    g_free(column->note);
}

static void clear_origin(void *data)
{
    AditOrigin *origin = data;

    g_clear_object(&origin->file);
    g_clear_pointer(&origin->pasted, g_bytes_unref);
    g_clear_pointer(&origin->options, adit_job_free);
    g_clear_pointer(&origin->found, adit_job_free);
    g_array_unref(origin->columns);
    g_free(origin->fingerprint);
}

static void clear_outcome(void *data)
{
    AditOutcome *outcome = data;

    adit_job_free(outcome->step);
    g_free(outcome->detail);
    g_clear_pointer(&outcome->learned, adit_table_unref);
}

GArray *adit_outcomes_new(void)
{
    GArray *outcomes = g_array_new(FALSE, TRUE, sizeof(AditOutcome));

    g_array_set_clear_func(outcomes, clear_outcome);
    return outcomes;
}

static AditDataset *create(AditTable *table, const char *name, AditOrigin *origin)
{
    AditDataset *dataset = g_atomic_rc_box_new(AditDataset);

    *dataset = (AditDataset){table, g_strdup(name), g_ptr_array_new_with_free_func(g_free), origin,
                             adit_outcomes_new()};
    return dataset;
}

AditDataset *adit_dataset_new(AditTable *table, const char *name)
{
    AditOrigin *origin = g_atomic_rc_box_new0(AditOrigin);

    origin->columns = g_array_new(FALSE, FALSE, sizeof(AditFileColumn));
    g_array_set_clear_func(origin->columns, clear_file_column);
    origin->share = 1;
    return create(table, name, origin);
}

AditDataset *adit_dataset_derive(const AditDataset *source, AditTable *table)
{
    AditDataset *dataset = create(table, source->name, g_atomic_rc_box_acquire(source->origin));

    for (guint i = 0; i < source->warnings->len; i++)
        g_ptr_array_add(dataset->warnings, g_strdup(source->warnings->pdata[i]));
    dataset->first_row = source->first_row;
    dataset->source_row_count = source->source_row_count;
    dataset->source_rows = source->source_rows ? g_bytes_ref(source->source_rows) : NULL;
    return dataset;
}

AditDataset *adit_dataset_ref(const AditDataset *dataset)
{
    return g_atomic_rc_box_acquire((AditDataset *)dataset);
}

static void clear(void *data)
{
    AditDataset *dataset = data;

    adit_table_unref(dataset->table);
    g_free(dataset->name);
    g_ptr_array_unref(dataset->warnings);
    g_atomic_rc_box_release_full(dataset->origin, clear_origin);
    g_array_unref(dataset->outcomes);
    g_clear_pointer(&dataset->cast_by, adit_job_free);
    g_clear_pointer(&dataset->source_rows, g_bytes_unref);
    g_clear_pointer(&dataset->attached, g_hash_table_unref);
}

void adit_dataset_unref(AditDataset *dataset)
{
    g_atomic_rc_box_release_full(dataset, clear);
}

size_t adit_dataset_number_row(const AditDataset *dataset, size_t row)
{
    const uint32_t *rows =
        dataset->source_rows ? g_bytes_get_data(dataset->source_rows, NULL) : NULL;

    return (rows ? rows[row] : dataset->first_row + row) + 1;
}

size_t adit_dataset_count_source_rows(const AditDataset *dataset)
{
    return dataset->source_rows ? dataset->source_row_count : adit_table_get_rows(dataset->table);
}

AditDataset *adit_dataset_slice(const AditDataset *dataset, size_t first, size_t count)
{
    GPtrArray *columns = adit_columns_new();

    for (size_t i = 0; i < adit_table_get_column_count(dataset->table); i++)
        g_ptr_array_add(columns,
                        adit_column_slice(adit_table_get_column(dataset->table, i), first, count));

    AditDataset *slice = adit_dataset_new(adit_table_new(columns), dataset->name);
    if (dataset->source_rows)
        slice->source_rows = g_bytes_new_from_bytes(dataset->source_rows, first * sizeof(uint32_t),
                                                    count * sizeof(uint32_t));
    return slice;
}

/* One from each stretch of rows, at a place that keeps no step with a pattern in them. */
AditDataset *adit_dataset_thin_out(const AditDataset *dataset, size_t count)
{
    const size_t all = adit_table_get_rows(dataset->table);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint32_t *rows = g_new(uint32_t, count);

    for (size_t i = 0; i < count; i++) {
        const size_t first = i * all / count;
        rows[i] = (uint32_t)(first + g_rand_int(random) % ((i + 1) * all / count - first));
    }

    g_autoptr(GBytes) chosen = g_bytes_new_take(rows, count * sizeof *rows);
    g_autoptr(AditTable) picked = adit_table_pick(dataset->table, chosen);
    GPtrArray *columns = adit_columns_new();
    for (size_t i = 0; i < adit_table_get_column_count(picked); i++) {
        const AditColumn *column = adit_table_get_column(picked, i);
        double *values =
            adit_column_get_type(column) == ADIT_COLUMN_NUMERIC ? g_new(double, count) : NULL;

        for (size_t row = 0; values && row < count; row++)
            values[row] = adit_column_get_number(column, row);
        g_ptr_array_add(columns, values ? adit_column_new_counted(adit_column_get_name(column),
                                                                  values, count, NULL,
                                                                  adit_column_get_missing(column),
                                                                  adit_column_get_role(column))
                                        : adit_column_ref(column));
    }
    return adit_dataset_derive(dataset, adit_table_new(columns));
}
