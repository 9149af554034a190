/* The steps that draw a sample of the rows, and that set some apart for testing. */
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/data/levels.h"
#include "engine/data/order.h"
#include "engine/prepare/step.h"

#include <math.h>

enum { MOST_STRATA = 100000, MOST_PARTS = 1000 };

typedef struct {
    size_t size;
    size_t first; /* rows in the strata before it */
    size_t dealt;
} Stratum;

static AditColumn *find_categories(const AditStepWork *work, const char *key, size_t most,
                                   GError **error)
{
    const AditColumn *column =
        adit_table_find(work->dataset->table, adit_job_get_text(work->step, key), error);
    AditColumn *categories = column ? adit_column_to_categorical(column, most) : NULL;

    if (column && !categories)
        adit_fail(error, ADIT_ERROR_DATA, _("Column “%s” has more than %s different values."),
                  adit_column_get_name(column), adit_format_count(most, ADIT_TEXT));
    return categories;
}

/* Rows with a gap are a stratum too. */
static Stratum *get_stratum(Stratum *strata, const AditColumn *column, size_t row)
{
    return &strata[column ? adit_column_get_key(column, row) + 1 : 0];
}

static gboolean draw_sample(AditStepWork *work, GError **error)
{
    const gboolean is_stratified = adit_job_is_set(work->step, "stratify");
    g_autoptr(AditColumn) column =
        is_stratified ? find_categories(work, "stratify", MOST_STRATA, error) : NULL;
    const double size = adit_job_get_number(work->step, "sample");
    const double share = (size < 1 ? rint(size * (double)work->training_count) : size) /
                         (double)work->training_count;
    const uint64_t seed = adit_job_get_size(work->step, "sample-seed");
    const double offset = 0.001 + 0.998 * adit_random_uniform(seed, 0);

    if (is_stratified && !column)
        return FALSE;
    if (!adit_step_mark_rows(work))
        return adit_team_check(work->team, error);

    const size_t count = 1 + (column ? adit_column_get_level_count(column) : 0);
    g_autofree Stratum *strata = g_new0(Stratum, count);
    for (size_t i = 0; i < work->training_count; i++)
        get_stratum(strata, column, work->training[i])->size++;
    for (size_t i = 1; i < count; i++)
        strata[i].first = strata[i - 1].first + strata[i - 1].size;
    for (size_t i = 0; i < work->training_count; i++) {
        Stratum *stratum = get_stratum(strata, column, work->training[i]);
        /* Rounding the running total makes the strata's shares add up to the whole one, and doing
         * so at a random point gives every row the same chance. */
        const double wanted = floor(share * (double)(stratum->first + stratum->size) + offset) -
                              floor(share * (double)stratum->first + offset);

        work->is_removed[work->training[i]] =
            (double)adit_random_order(adit_random(~seed, stratum->first), stratum->dealt++,
                                      stratum->size) >= wanted;
    }
    if (share > 1)
        work->detail = g_strdup(_("There are fewer rows than were asked for, and all are kept."));
    return TRUE;
}

static gboolean check_sample(const AditJob *step, GError **error)
{
    const double size = adit_job_get_number(step, "sample");

    return (size > 0 && (size < 1 || size == floor(size))) ||
           adit_fail(error, ADIT_ERROR_USAGE,
                     _("A sample is a share between 0 and 1, or a whole number of rows."));
}

const AditStepKind adit_sample_step = {
    {.id = "sample",
     .label = N_("Sample rows"),
     .help = N_("Keep rows drawn at random."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "sample",
              .type = ADIT_PARAMETER_REAL,
              .fallback = "0.1",
              .maximum = G_MAXINT32,
              .label = N_("Size"),
              .help = N_("A share below 1, or a number of rows.")},
             {.key = "stratify",
              .type = ADIT_PARAMETER_COLUMN,
              .label = N_("Stratify by"),
              .help = N_("Draw the same share from each of this column's values.")},
             {.key = "sample-seed",
              .type = ADIT_PARAMETER_INTEGER,
              .fallback = "1",
              .maximum = G_MAXUINT32,
              .label = N_("Seed"),
              .help = N_("The same seed draws the same sample.")},
             {0}},
     .check = check_sample},
    draw_sample,
};

/* The key of the rows for testing: the one that is asked for, or of two the one that says so. */
static int32_t find_test_key(const AditJob *step, const AditColumn *column, GError **error)
{
    const GPtrArray *levels = adit_column_get_levels(column);
    g_autoptr(GPtrArray) asked = g_ptr_array_new();
    g_autofree char *names = adit_names_list(levels);

    g_ptr_array_add(asked, (char *)adit_job_get_text(step, "test-value"));

    g_autofree int32_t *key = adit_names_match(asked, levels);
    for (guint i = 0; adit_job_is_default(step, "test-value") && i < levels->len; i++) {
        const char *level = levels->pdata[i];
        if (g_ascii_strncasecmp(level, "test", levels->len == 2 ? 4 : 5) == 0)
            *key = (int32_t)i;
        if (levels->len == 2 && (g_ascii_strncasecmp(level, "train", 5) == 0 ||
                                 g_ascii_strncasecmp(level, "learn", 5) == 0))
            *key = (int32_t)(1 - i);
    }
    if (*key < 0)
        adit_fail(error, ADIT_ERROR_DATA,
                  _("Column “%s” has %s. Set Test value (--test-value) to the one that marks the "
                    "rows for testing."),
                  adit_column_get_name(column), names);
    return *key;
}

static gboolean split_rows(AditStepWork *work, GError **error)
{
    const AditTable *table = work->dataset->table;
    const size_t rows = adit_table_get_rows(table);

    if (adit_table_find_role(table, ADIT_ROLE_SPLIT))
        return adit_fail(error, ADIT_ERROR_DATA, _("An earlier step has split the rows already."));

    g_autoptr(AditColumn) column = find_categories(work, "split", MOST_PARTS, error);
    const int32_t test = column ? find_test_key(work->step, column, error) : -1;
    if (test < 0)
        return FALSE;

    g_autoptr(GPtrArray) levels = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) replacements = adit_replacements_new();
    int32_t *keys = g_new(int32_t, rows);
    size_t counts[2] = {0, 0};

    work->is_removed = g_new(guint8, rows);
    for (size_t row = 0; row < rows; row++) {
        work->is_removed[row] = (guint8)adit_column_is_missing(column, row);
        keys[row] = adit_column_get_key(column, row) == test;
        counts[keys[row]] += !work->is_removed[row];
    }
    g_ptr_array_add(levels, g_strdup("training"));
    g_ptr_array_add(levels, g_strdup("test"));
    g_hash_table_insert(replacements,
                        (void *)adit_table_find(table, adit_column_get_name(column), NULL),
                        adit_column_new_counted(adit_column_get_name(column), keys, rows, levels, 0,
                                                ADIT_ROLE_SPLIT));
    work->detail = g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%s row for training, and %s for testing.",
                    "%s rows for training, and %s for testing.", counts[0]),
        adit_format_count(counts[0], ADIT_TEXT), adit_format_count(counts[1], ADIT_TEXT));
    work->table = adit_table_replace(table, replacements, NULL, error);
    return work->table != NULL;
}

static gboolean check_split(const AditJob *step, GError **error)
{
    return adit_job_is_set(step, "split") ||
           adit_fail(error, ADIT_ERROR_USAGE, _("Choose the column that splits the rows."));
}

const AditStepKind adit_split_step = {
    {.id = "split",
     .label = N_("Split for testing"),
     .help = N_("Set apart the rows that a column marks for testing. Later steps and the method "
                "learn from the others, and a classifier is tested on these."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){{.key = "split",
                                  .type = ADIT_PARAMETER_COLUMN,
                                  .label = N_("Column"),
                                  .help = N_("Rows with a gap in it are removed.")},
                                 {.key = "test-value",
                                  .type = ADIT_PARAMETER_TEXT,
                                  .fallback = ADIT_AUTOMATIC,
                                  .label = N_("Test value"),
                                  .help = N_("The value of the rows for testing; automatically "
                                             "“test”, or the one that is not “train”.")},
                                 {0}},
     .check = check_split},
    split_rows,
};
