/* The step that fills gaps. It learns a value for every column, since new rows may have gaps
 * where the training rows have none. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/levels.h"
#include "engine/data/order.h"
#include "engine/data/summary.h"
#include "engine/prepare/step.h"
#include "engine/report/draft.h"
#include "engine/report/saved-model.h"

#include <math.h>

static double *find_means(const AditStepWork *work, const GPtrArray *columns, GError **error)
{
    g_autoptr(GPtrArray) numeric = g_ptr_array_new();

    for (guint i = 0; i < columns->len; i++) {
        if (!adit_column_get_levels(columns->pdata[i]))
            g_ptr_array_add(numeric, columns->pdata[i]);
    }

    g_autofree AditMoments *moments = adit_step_measure(work, numeric, error);
    double *means = moments ? g_new(double, columns->len) : NULL;
    for (guint i = 0, next = 0; means && i < columns->len; i++)
        means[i] = adit_column_get_levels(columns->pdata[i]) ? NAN : moments[next++].mean;
    return means;
}

static gboolean learn(AditStepWork *work, GError **error)
{
    g_autoptr(GPtrArray) columns = adit_step_list_columns(work, FALSE, error);
    g_autofree double *means = columns ? find_means(work, columns, error) : NULL;

    if (!means)
        return FALSE;

    g_autofree AditSummary *summaries =
        adit_summarize(columns, work->training, work->training_count, work->team);
    if (!adit_team_check(work->team, error))
        return FALSE;

    AditDraft *draft = adit_draft_new();
    size_t gaps = 0;
    for (guint i = 0; i < columns->len; i++) {
        const AditColumn *column = columns->pdata[i];
        const AditSummary *summary = &summaries[i];

        gaps += summary->count > 0 ? adit_column_get_missing(column) : 0;
        adit_draft_text(draft, "column", NULL, adit_column_get_name(column));
        adit_draft_number(draft, "number", NULL,
                          adit_job_is(work->step, "fill", "mean")     ? means[i]
                          : adit_job_is(work->step, "fill", "median") ? summary->quartiles[1]
                                                                      : summary->mode);
        adit_draft_text(draft, "category", NULL,
                        summary->mode_key == ADIT_NO_KEY
                            ? NULL
                            : adit_column_get_level(column, (size_t)summary->mode_key));
        adit_draft_end_row(draft);
    }
    work->learned = adit_draft_to_table(draft);
    work->detail =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s gap filled.", "%s gaps filled.", gaps),
                        adit_format_count(gaps, ADIT_TEXT));
    return TRUE;
}

static AditColumn *fill_numbers(const AditColumn *column, double number, GError **error)
{
    const size_t rows = adit_column_get_rows(column);
    double *values = adit_allocate_column(rows, sizeof(double), error);

    if (!values)
        return NULL;
    for (size_t row = 0; row < rows; row++) {
        const double value = adit_column_get_number(column, row);
        values[row] = isnan(value) ? number : value;
    }
    return adit_column_new_counted(adit_column_get_name(column), values, rows, NULL, 0,
                                   adit_column_get_role(column));
}

static AditColumn *fill_categories(const AditColumn *column, const char *category, GError **error)
{
    const size_t rows = adit_column_get_rows(column);
    g_autoptr(AditColumn) categories = adit_column_to_categorical(column, SIZE_MAX);
    int32_t *keys = adit_allocate_column(rows, sizeof(int32_t), error);
    g_auto(AditLevels) levels = {0};

    if (!keys)
        return NULL;
    adit_levels_init(&levels);
    for (size_t key = 0; key < adit_column_get_level_count(categories); key++)
        adit_levels_add(&levels, adit_column_get_level(categories, key));

    const int32_t filler = adit_levels_add(&levels, category);
    for (size_t row = 0; row < rows; row++)
        keys[row] =
            adit_column_is_missing(categories, row) ? filler : adit_column_get_key(categories, row);
    return adit_column_new_counted(adit_column_get_name(column), keys, rows, levels.names, 0,
                                   adit_column_get_role(column));
}

/* A column that is absent, or is text in place of numbers, is left for the model to refuse. */
static AditTable *apply(const AditTable *learned, const AditTable *table, AditTeam *team,
                        GError **error)
{
    const AditColumn *names = adit_learned_get(learned, "column", ADIT_COLUMN_CATEGORICAL, error);
    const AditColumn *numbers = adit_table_find(learned, "number", NULL);
    const AditColumn *categories = adit_table_find(learned, "category", NULL);
    g_autoptr(GHashTable) replacements = adit_replacements_new();

    if (!names || !numbers || !categories || adit_column_get_levels(numbers)) {
        adit_saved_model_reject("number", error);
        return NULL;
    }
    for (size_t i = 0; i < adit_table_get_rows(learned); i++) {
        const AditColumn *column =
            adit_table_find(table, adit_column_format(names, i, 0, ADIT_TEXT), NULL);
        const gboolean is_category = !adit_column_is_missing(categories, i);

        if (!column || adit_column_get_missing(column) == 0 ||
            (!is_category &&
             (adit_column_is_missing(numbers, i) || adit_column_get_levels(column))))
            continue;

        AditColumn *filled =
            is_category
                ? fill_categories(column, adit_column_format(categories, i, 0, ADIT_TEXT), error)
                : fill_numbers(column, adit_column_get_number(numbers, i), error);
        g_hash_table_insert(replacements, (void *)column, filled);
        if (!filled || !adit_team_check(team, error))
            return NULL;
    }
    return adit_table_replace(table, replacements, NULL, error);
}

static AditTable *narrow(const AditTable *learned, GHashTable *needed)
{
    return adit_learned_narrow(learned, "column", needed);
}

const AditStepKind adit_fill_step = {
    {.id = "fill",
     .label = N_("Fill gaps"),
     .help = N_("Put a typical value of its column in each gap."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "fill",
              .type = ADIT_PARAMETER_CHOICE,
              .fallback = "median",
              .choices = (const AditChoice[]){{"mean", N_("Mean")},
                                              {"median", N_("Median")},
                                              {"mode", N_("Most frequent")},
                                              {0}},
              .label = N_("With"),
              .help = N_("A categorical column always takes its most frequent value.")},
             ADIT_STEP_COLUMNS,
             {0}}},
    learn,
    apply,
    narrow,
};
