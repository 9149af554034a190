/* The steps that keep some rows, or give them values in a new column, by their numbers. */
#include "engine/prepare/numbered.h"

#include "engine/base/error.h"
#include "engine/data/fingerprint.h"
#include "engine/data/levels.h"

#define ROWS_OF                                                                                    \
    {                                                                                              \
        .key = "rows-of", .type = ADIT_PARAMETER_TEXT, .label = N_("Table"),                       \
        .help = N_("The fingerprint of the table in which the window chose those rows. Any other " \
                   "table is refused.")                                                            \
    }

static void tie(AditJob *step, const AditDataset *source)
{
    g_autofree char *print =
        g_strndup(adit_dataset_get_fingerprint(source), ADIT_CELL_PRINT_LENGTH);

    adit_job_set(step, "rows-of", print, NULL);
}

static gboolean is_for(const AditJob *step, const AditDataset *source)
{
    return !adit_job_is_set(step, "rows-of") ||
           g_str_has_prefix(adit_dataset_get_fingerprint(source),
                            adit_job_get_text(step, "rows-of"));
}

void adit_steps_move(GPtrArray *steps, const AditDataset *from, const AditDataset *to)
{
    for (guint i = 0; i < steps->len; i++) {
        if (adit_step_get_kind(steps->pdata[i])->is_by_number && is_for(steps->pdata[i], from))
            tie(steps->pdata[i], to);
    }
}

static AditJob *start_step(const AditStepKind *kind, const AditDataset *source, const char *value)
{
    AditJob *step = adit_job_new(&kind->form);

    adit_job_set(step, kind->form.id, value, NULL);
    tie(step, source);
    return step;
}

static gboolean check_table(const AditStepWork *work, GError **error)
{
    if (!adit_job_is_set(work->step, adit_job_get_method(work->step)->id))
        return adit_fail(error, ADIT_ERROR_USAGE, _("The step has no value."));
    return is_for(work->step, work->source) ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("The table has changed since these rows were chosen, so their numbers may "
                       "mean other rows now. Remove the step, and choose them again."));
}

static gboolean keep_rows(AditStepWork *work, GError **error)
{
    g_autoptr(AditRowSet) kept =
        check_table(work, error)
            ? adit_row_set_parse(adit_job_get_text(work->step, "keep-rows"),
                                 adit_table_get_rows(work->source->table), error)
            : NULL;
    guint8 *is_removed = kept ? adit_step_mark_rows(work) : NULL;

    for (size_t row = 0; is_removed && row < adit_table_get_rows(work->dataset->table); row++)
        is_removed[row] = !adit_row_set_has(kept, adit_dataset_number_row(work->dataset, row));
    return kept != NULL;
}

AditJob *adit_keep_rows_step_new(const AditDataset *source, const AditRowSet *rows)
{
    g_autofree char *ranges = adit_row_set_print(rows);

    return start_step(&adit_keep_rows_step, source, ranges);
}

const AditStepKind adit_keep_rows_step = {
    {.id = "keep-rows",
     .label = N_("Rows by number"),
     .help = N_("Keep the rows with some numbers."),
     .is_form = TRUE,
     .parameters = (const AditParameter[]){{.key = "keep-rows",
                                            .type = ADIT_PARAMETER_TEXT,
                                            .label = N_("Rows"),
                                            .help = N_("Their numbers in the table as it was read, "
                                                       "such as 1-50,73.")},
                                           ROWS_OF,
                                           {0}}},
    keep_rows,
    .is_by_number = TRUE,
};

typedef struct {
    int32_t *keys;
    int32_t key;
} Marking;

static void mark_row(void *data, size_t number)
{
    Marking *marking = data;

    marking->keys[number - 1] = marking->key;
}

static AditColumn *read_values(const AditJob *step, size_t rows, const char *others, GError **error)
{
    g_auto(GStrv) groups = adit_list_split(adit_job_get_text(step, "values"));
    g_autofree int32_t *keys = g_new(int32_t, rows);
    g_auto(AditLevels) levels = {0};

    adit_levels_init(&levels);
    for (size_t row = 0; row < rows; row++)
        keys[row] = ADIT_NO_KEY;
    for (char **group = groups; *group; group++) {
        char *ranges = strrchr(*group, '=');

        if (!ranges || ranges == *group) {
            adit_fail(error, ADIT_ERROR_USAGE,
                      _("Each value needs a name and its rows, as in “A=1-50 73,B=51-72”."));
            return NULL;
        }
        *ranges++ = '\0';
        if (!adit_row_ranges_visit(ranges, rows, mark_row,
                                   &(Marking){keys, adit_levels_add(&levels, g_strchomp(*group))},
                                   error))
            return NULL;
    }
    for (size_t row = 0; others && row < rows; row++)
        keys[row] = keys[row] == ADIT_NO_KEY ? adit_levels_add(&levels, others) : keys[row];
    return adit_column_new_keyed(adit_step_get_new_column(step), g_steal_pointer(&keys), rows,
                                 levels.names);
}

AditColumn *adit_column_from_parts(const char *name, const GPtrArray *parts,
                                   const char *const *names, const AditJob *earlier, GError **error)
{
    const size_t rows = ((const AditRowSet *)parts->pdata[0])->rows;
    g_autoptr(AditColumn) below = earlier ? read_values(earlier, rows, NULL, error) : NULL;
    g_autofree const char **cells = g_new0(const char *, rows);

    if (earlier && !below)
        return NULL;
    for (size_t row = 0; row < rows; row++) {
        if (below && !adit_column_is_missing(below, row))
            cells[row] = adit_column_get_level(below, (size_t)adit_column_get_key(below, row));
        for (guint part = 0; part < parts->len; part++)
            cells[row] = adit_row_set_has(parts->pdata[part], row + 1) ? names[part] : cells[row];
    }
    return adit_column_new_text(name, cells, rows);
}

static char *describe_values(const AditColumn *column)
{
    g_autofree char *names = adit_names_list(adit_column_get_levels(column));
    const size_t gaps = adit_column_get_missing(column);

    return g_strdup_printf(gaps == 0 ? _("Values: %s.")
                                     : g_dngettext(GETTEXT_PACKAGE, "Values: %s. %s row has none.",
                                                   "Values: %s. %s rows have none.", gaps),
                           names, adit_format_count(gaps, ADIT_TEXT));
}

static gboolean add_column(AditStepWork *work, GError **error)
{
    const size_t rows = adit_table_get_rows(work->dataset->table);
    const char *others = adit_job_get_text(work->step, "others");
    g_autoptr(AditColumn) whole =
        check_table(work, error) ? read_values(work->step, adit_table_get_rows(work->source->table),
                                               others && *others ? others : NULL, error)
                                 : NULL;
    if (!whole)
        return FALSE;

    uint32_t *places = g_new(uint32_t, rows);
    for (size_t row = 0; row < rows; row++)
        places[row] = (uint32_t)adit_dataset_number_row(work->dataset, row) - 1;

    g_autoptr(GBytes) picked = g_bytes_new_take(places, rows * sizeof *places);
    g_autoptr(GPtrArray) added = adit_columns_new();
    g_autoptr(GHashTable) replacements = adit_replacements_new();
    g_ptr_array_add(added, adit_column_with_role(whole, ADIT_ROLE_UNUSED));

    g_autoptr(AditTable) alone = adit_table_new(g_steal_pointer(&added));
    g_autoptr(AditTable) left = adit_table_pick(alone, picked);
    added = adit_table_dup_columns(left);
    work->detail = describe_values(added->pdata[0]);
    work->added = 1;
    work->table = adit_table_replace(work->dataset->table, replacements, added, error);
    return work->table != NULL;
}

static void free_text(void *text)
{
    g_string_free(text, TRUE);
}

AditJob *adit_new_column_step_new(const AditDataset *source, const AditColumn *values,
                                  const char *others)
{
    const size_t rows = adit_column_get_rows(values);
    const int32_t *keys = adit_column_peek_keys(values);
    AditJob *step = start_step(&adit_new_column_step, source, adit_column_get_name(values));
    g_autoptr(GPtrArray) ranges = g_ptr_array_new_with_free_func(free_text);
    g_autoptr(GString) list = g_string_new(NULL);

    for (size_t key = 0; key < adit_column_get_level_count(values); key++)
        g_ptr_array_add(ranges, g_string_new(NULL));
    for (size_t first = 0, end = 0; first < rows; first = end) {
        while (end < rows && keys[end] == keys[first])
            end++;
        if (keys[first] != ADIT_NO_KEY)
            adit_row_ranges_append(ranges->pdata[keys[first]], first + 1, end);
    }
    for (guint key = 0; key < ranges->len; key++) {
        const GString *text = ranges->pdata[key];
        g_autofree char *item = g_strjoin("=", adit_column_get_level(values, key), text->str, NULL);
        if (text->len > 0)
            adit_list_append(list, item);
    }
    adit_job_set(step, "values", list->str, NULL);
    adit_job_set(step, "others", others, NULL);
    return step;
}

const char *adit_step_get_new_column(const AditJob *step)
{
    return adit_step_get_kind(step) == &adit_new_column_step ? adit_job_get_text(step, "new-column")
                                                             : NULL;
}

const AditStepKind adit_new_column_step = {
    {.id = "new-column",
     .label = N_("New column"),
     .help = N_("Add a categorical column whose values go by the rows' numbers."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "new-column",
              .type = ADIT_PARAMETER_TEXT,
              .label = N_("Column"),
              .help = N_("Its name.")},
             {.key = "values",
              .type = ADIT_PARAMETER_TEXT,
              .label = N_("Values"),
              .help = N_("Each with its rows, as in “A=1-50 73,B=51-72”.")},
             {.key = "others",
              .type = ADIT_PARAMETER_TEXT,
              .label = N_("Other rows"),
              .help = N_("The value of the other rows; unless given, they have a gap.")},
             ROWS_OF,
             {0}}},
    add_column,
    .is_by_number = TRUE,
};
