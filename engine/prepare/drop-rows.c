/* The steps that remove rows with gaps, repeated rows and outliers. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/data/summary.h"
#include "engine/prepare/step.h"

#include <math.h>
#include <string.h>

enum { ROWS_PER_TASK = 1 << 14 };

static gboolean drop_incomplete(AditStepWork *work, GError **error)
{
    g_autoptr(GPtrArray) columns = adit_step_list_columns(work, FALSE, error);

    if (!columns)
        return FALSE;
    adit_step_mark_rows(work);
    for (guint i = 0; i < columns->len && !adit_team_is_stopped(work->team); i++) {
        const AditColumn *column = columns->pdata[i];
        for (size_t row = 0;
             adit_column_get_missing(column) > 0 && row < adit_column_get_rows(column); row++)
            work->is_removed[row] |= (guint8)adit_column_is_missing(column, row);
    }
    return TRUE;
}

const AditStepKind adit_drop_incomplete_step = {
    {.id = "drop-incomplete",
     .label = N_("Drop rows with gaps"),
     .help = N_("Remove the rows that lack a value."),
     .is_form = TRUE,
     .parameters = (const AditParameter[]){ADIT_STEP_COLUMNS, {0}}},
    drop_incomplete,
};

typedef struct {
    const GPtrArray *columns;
    size_t rows;
    guint64 *hashes;
} Hashing;

/* Equal for equal cells, gaps included. */
static guint64 get_bits(const AditColumn *column, size_t row)
{
    guint64 bits = G_MAXUINT64;

    if (adit_column_get_levels(column))
        return (guint64)adit_column_get_key(column, row);

    const double value = adit_column_get_number(column, row) + 0.0;
    if (!isnan(value))
        memcpy(&bits, &value, sizeof bits);
    return bits;
}

static void hash_rows(void *data, const AditTask *task)
{
    const Hashing *hashing = data;
    const size_t end = MIN((task->index + 1) * ROWS_PER_TASK, hashing->rows);

    for (guint i = 0; i < hashing->columns->len; i++) {
        for (size_t row = task->index * ROWS_PER_TASK; row < end; row++)
            hashing->hashes[row] =
                adit_random(hashing->hashes[row], get_bits(hashing->columns->pdata[i], row));
    }
}

static gboolean are_equal(const Hashing *hashing, size_t row, size_t other)
{
    gboolean is_equal = hashing->hashes[row] == hashing->hashes[other];

    for (guint i = 0; is_equal && i < hashing->columns->len; i++)
        is_equal = get_bits(hashing->columns->pdata[i], row) ==
                   get_bits(hashing->columns->pdata[i], other);
    return is_equal;
}

static gboolean drop_duplicates(AditStepWork *work, GError **error)
{
    const AditTable *table = work->dataset->table;
    const size_t rows = adit_table_get_rows(table);
    const gboolean is_named = adit_job_is_set(work->step, "of");
    g_autoptr(GPtrArray) columns =
        is_named ? adit_step_list_columns(work, FALSE, error) : g_ptr_array_new();

    if (!columns)
        return FALSE;
    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        if (is_named ? adit_column_get_role(column) == ADIT_ROLE_SPLIT
                     : adit_column_get_role(column) != ADIT_ROLE_IDENTIFIER)
            g_ptr_array_add(columns, (void *)column);
    }
    if (columns->len == 0)
        return adit_fail(error, ADIT_ERROR_DATA, _("There is no input to work on."));

    const size_t mask = ((size_t)2 << g_bit_storage(rows)) - 1;
    g_autofree guint64 *hashes = adit_team_allocate(work->team, rows, sizeof(guint64));
    g_autofree uint32_t *slots =
        adit_team_allocate(work->team, mask + 1, sizeof(uint32_t)); /* rows from 1 */
    Hashing hashing = {columns, rows, hashes};

    adit_step_mark_rows(work);
    adit_team_run(work->team, adit_divide_up(rows, ROWS_PER_TASK), 0, hash_rows, &hashing);
    for (size_t row = 0; row < rows && (row % ROWS_PER_TASK || !adit_team_is_stopped(work->team));
         row++) {
        size_t slot = hashes[row] & mask;
        while (slots[slot] && !are_equal(&hashing, row, slots[slot] - 1))
            slot = (slot + 1) & mask;
        work->is_removed[row] = slots[slot] != 0;
        slots[slot] = slots[slot] ? slots[slot] : (uint32_t)row + 1;
    }
    return TRUE;
}

const AditStepKind adit_drop_duplicates_step = {
    {.id = "drop-duplicates",
     .label = N_("Drop duplicates"),
     .help = N_("Remove the rows that repeat an earlier one: in the chosen columns, or else in all "
                "but identifiers."),
     .is_form = TRUE,
     .parameters = (const AditParameter[]){ADIT_STEP_COLUMNS, {0}}},
    drop_duplicates,
};

static gboolean drop_outliers(AditStepWork *work, GError **error)
{
    g_autoptr(GPtrArray) columns = adit_step_list_columns(work, TRUE, error);
    g_autofree AditMoments *moments = columns ? adit_step_measure(work, columns, error) : NULL;
    const double reach = adit_job_get_number(work->step, "drop-outliers");

    if (!moments)
        return FALSE;

    g_autofree AditSummary *summaries =
        adit_job_is(work->step, "outlier-rule", "iqr")
            ? adit_summarize(columns, work->training, work->training_count, work->team)
            : NULL;
    adit_step_mark_rows(work);
    for (guint j = 0; j < columns->len && !adit_team_is_stopped(work->team); j++) {
        const double low = summaries ? summaries[j].quartiles[0] : moments[j].mean;
        const double high = summaries ? summaries[j].quartiles[2] : moments[j].mean;
        const double spread = summaries ? high - low : moments[j].deviation;
        /* Without a spread to measure by, as in most indicators, any other value would be one. */
        const double margin = spread > 0 ? reach * spread : INFINITY;

        for (size_t i = 0; i < work->training_count; i++) {
            const double value = adit_column_get_number(columns->pdata[j], work->training[i]);
            work->is_removed[work->training[i]] |=
                value < low - margin || value > high + margin || isinf(value);
        }
    }
    return TRUE;
}

const AditStepKind adit_drop_outliers_step = {
    {.id = "drop-outliers",
     .label = N_("Drop outliers"),
     .help = N_("Remove the training rows with a value far from the others in its column."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "drop-outliers",
              .type = ADIT_PARAMETER_REAL,
              .fallback = "3",
              .minimum = 0.1,
              .maximum = 1000,
              .label = N_("Beyond"),
              .help = N_("How far is too far, in the units of the rule.")},
             {.key = "outlier-rule",
              .type = ADIT_PARAMETER_CHOICE,
              .fallback = "sd",
              .choices = (const AditChoice[]){{"sd", N_("Standard deviations")},
                                              {"iqr", N_("Interquartile ranges")},
                                              {0}},
              .label = N_("Rule"),
              .help = N_("Standard deviations from the mean, or interquartile ranges beyond the "
                         "quartiles.")},
             ADIT_STEP_COLUMNS,
             {0}}},
    drop_outliers,
};
