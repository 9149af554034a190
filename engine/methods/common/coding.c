/* How a model's inputs become its variables. */
#include "engine/methods/common/coding.h"

#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/methods/common/moments.h"
#include "engine/methods/common/space.h"
#include "engine/report/draft.h"
#include "engine/report/saved-model.h"
#include "engine/run/job.h"

#include <math.h>
#include <string.h>

enum { FEW_CATEGORIES = 10, MOST_CATEGORIES = 1000 };

/* With room for this many inputs and variables. */
static AditCoding *create(size_t inputs, size_t variables, gboolean fills_gaps)
{
    AditCoding coding = {0, g_new0(AditInput, inputs), 0, g_new0(AditVariable, variables),
                         fills_gaps};

    return g_memdup2(&coding, sizeof coding);
}

void adit_coding_free(AditCoding *coding)
{
    for (size_t i = 0; i < coding->input_count; i++) {
        g_free(coding->inputs[i].name);
        g_clear_pointer(&coding->inputs[i].categories, g_ptr_array_unref);
    }
    for (size_t j = 0; j < coding->count; j++)
        g_free(coding->variables[j].name);
    g_free(coding->inputs);
    g_free(coding->variables);
    g_free(coding);
}

static AditInput *add_input(AditCoding *coding, const char *name, gboolean is_categorical)
{
    coding->inputs[coding->input_count] =
        (AditInput){g_strdup(name), is_categorical ? g_ptr_array_new_with_free_func(g_free) : NULL};
    return &coding->inputs[coding->input_count++];
}

/* Of the last input, and of its last category if it has any. */
static void add_variable(AditCoding *coding, double mean, gboolean has_gaps)
{
    const AditInput *input = &coding->inputs[coding->input_count - 1];
    const int32_t category = input->categories ? (int32_t)input->categories->len - 1 : ADIT_NO_KEY;

    coding->variables[coding->count++] = (AditVariable){
        g_strjoin("=", input->name, input->categories ? input->categories->pdata[category] : NULL,
                  NULL),
        coding->input_count - 1, category, mean, has_gaps};
}

AditCoding *adit_coding_new(const GPtrArray *names, const double *means, gboolean fills_gaps)
{
    AditCoding *coding = create(names->len, names->len, fills_gaps);

    for (guint i = 0; i < names->len; i++) {
        add_input(coding, names->pdata[i], FALSE);
        add_variable(coding, means[i], FALSE);
    }
    return coding;
}

static size_t count_levels(const AditColumn *column)
{
    return adit_column_get_levels(column) ? adit_column_get_level_count(column) : 0;
}

/* For each input in turn, the rows in each of its categories. */
typedef struct {
    size_t size;
    int64_t *counts;
} Census;

static void count_categories(const void *census, const AditBlock *block, void *statistics)
{
    int64_t *counts = statistics;

    for (size_t input = 0; input < block->shard->input_count; input++) {
        const AditColumn *column = block->shard->inputs[input];
        const int32_t *keys = count_levels(column) ? adit_column_peek_keys(column) : NULL;
        for (size_t i = 0; keys && i < block->count; i++) {
            if (keys[block->rows[i]] != ADIT_NO_KEY)
                counts[keys[block->rows[i]]]++;
        }
        counts += count_levels(column);
    }
}

static gboolean keep_counts(void *data, const void *statistics, AditTeam *team)
{
    const Census *census = data;

    memcpy(census->counts, statistics, census->size * sizeof(int64_t));
    return FALSE;
}

/* Each of these two returns how many gaps the rows have. */
static size_t add_categorical(AditCoding *coding, const AditColumn *column, const int64_t *counts,
                              size_t rows)
{
    const GPtrArray *levels = adit_column_get_levels(column);
    g_autofree int32_t *order = adit_names_order(levels);
    AditInput *input = add_input(coding, adit_column_get_name(column), TRUE);
    int64_t known = 0;
    int64_t so_far = 0;

    for (guint key = 0; key < levels->len; key++)
        known += counts[key];
    for (guint i = 0; i < levels->len; i++) {
        const int64_t count = counts[order[i]];
        if (count == 0)
            continue;
        g_ptr_array_add(input->categories, g_strdup(levels->pdata[order[i]]));
        so_far += count;
        /* A lone category stays as a constant, to be dropped by name. */
        if (so_far < known || count == known)
            add_variable(coding, (double)count / (double)known, (size_t)known < rows);
    }
    return rows - (size_t)known;
}

static size_t add_numeric(AditCoding *coding, const AditColumn *column, const AditRun *run)
{
    g_autofree AditMoments *moments = NULL;

    if (coding->fills_gaps && adit_column_get_whole(column).missing > 0) {
        g_autofree AditLoop *loop = adit_run_loop_over(run, &column, 1);
        moments = adit_moments_measure(loop, NULL);
    }
    add_input(coding, adit_column_get_name(column), FALSE);
    add_variable(coding, moments && moments->count > 0 ? moments->mean : 0, moments != NULL);
    return moments ? run->loop->row_count - moments->count - moments->infinite : 0;
}

/* An indicator gives way to a column that has its name. */
static void make_names_distinct(AditCoding *coding)
{
    g_auto(AditLevels) taken = {0};

    adit_levels_init(&taken);
    for (size_t i = 0; i < coding->input_count; i++)
        adit_levels_add(&taken, coding->inputs[i].name);
    for (size_t j = 0; j < coding->count; j++) {
        g_autofree char *name = coding->variables[j].name;
        coding->variables[j].name = g_strdup(coding->variables[j].category == ADIT_NO_KEY
                                                 ? name
                                                 : adit_levels_add_unique(&taken, name));
    }
}

AditCoding *adit_coding_fit(const AditRun *run, GError **error)
{
    const GPtrArray *inputs = run->selection->inputs;
    Census census = {0};
    size_t gaps = 0;

    for (guint i = 0; i < inputs->len; i++) {
        if (count_levels(inputs->pdata[i]) > CLAMP(adit_column_get_whole(inputs->pdata[i]).rows / 2,
                                                   FEW_CATEGORIES, MOST_CATEGORIES)) {
            adit_fail(error, ADIT_ERROR_DATA,
                      _("Column “%s” has more categories than half its rows, or than 1,000, so it "
                        "looks like an identifier, or like numbers with some text among them. "
                        "Leave it out of the inputs, or correct it."),
                      adit_column_get_name(inputs->pdata[i]));
            return NULL;
        }
        census.size += count_levels(inputs->pdata[i]);
    }

    AditStage stage = {.name = N_("Counting the categories"),
                       .statistics_size = census.size * sizeof(int64_t),
                       .accumulate = count_categories,
                       .update = keep_counts};
    g_autofree int64_t *counts = census.counts = g_new0(int64_t, census.size + 1);
    if (census.size > 0 && !adit_loop_run(run->loop, &stage, &census, error))
        return NULL;

    g_autoptr(AditCoding) coding =
        create(inputs->len, inputs->len + census.size, adit_job_is(run->job, "missing", "mean"));
    for (size_t i = 0, first = 0; i < inputs->len; i++) {
        const AditColumn *column = inputs->pdata[i];
        gaps += count_levels(column)
                    ? add_categorical(coding, column, counts + first, run->loop->row_count)
                    : add_numeric(coding, column, run);
        first += count_levels(column);
    }
    make_names_distinct(coding);
    adit_warn_of_filled_gaps(run->report, gaps);
    return adit_team_check(run->loop->team, error) ? g_steal_pointer(&coding) : NULL;
}

AditCoding *adit_coding_restrict(const AditCoding *coding, const size_t *positions, size_t count)
{
    AditCoding *part = create(count, count, coding->fills_gaps);

    for (size_t j = 0; j < count; j++) {
        AditVariable variable = coding->variables[positions[j]];
        const AditInput *input = &coding->inputs[variable.input];

        if (j == 0 || coding->variables[positions[j - 1]].input != variable.input)
            add_input(part, input->name, FALSE)->categories =
                input->categories ? g_ptr_array_ref(input->categories) : NULL;
        variable.name = g_strdup(variable.name);
        variable.input = part->input_count - 1;
        part->variables[part->count++] = variable;
    }
    return part;
}

/* A row for each numeric input and each category. One with a mean is a variable. */
void adit_coding_save(const AditCoding *coding, AditReport *report)
{
    AditDraft *draft = adit_draft_new();
    size_t j = 0;

    for (size_t i = 0; i < coding->input_count; i++) {
        const GPtrArray *categories = coding->inputs[i].categories;
        for (guint c = 0; c < (categories ? categories->len : 1); c++) {
            const gboolean is_variable = j < coding->count && coding->variables[j].input == i &&
                                         (!categories || coding->variables[j].category == (int)c);
            adit_draft_text(draft, "input", NULL, coding->inputs[i].name);
            adit_draft_text(draft, "category", NULL, categories ? categories->pdata[c] : NULL);
            adit_draft_number(draft, "mean", NULL, is_variable ? coding->variables[j++].mean : NAN);
            adit_draft_end_row(draft);
        }
    }
    adit_report_add_model_table(report, "inputs", N_("Inputs"), adit_draft_to_table(draft));
    json_object_set_string_member(report->model, "missing", coding->fills_gaps ? "mean" : "drop");
}

AditCoding *adit_coding_load(const AditSavedModel *saved, GError **error)
{
    const char *missing = adit_saved_model_get_text(saved, "missing", error);
    const AditColumn *names = adit_saved_model_get_column(saved, "inputs", "input", error);
    const AditColumn *categories = adit_saved_model_get_column(saved, "inputs", "category", error);
    const AditColumn *means = adit_saved_model_get_column(saved, "inputs", "mean", error);

    if (!missing || !names || !categories || !means)
        return NULL;

    const size_t rows = adit_column_get_rows(names);
    g_autoptr(AditCoding) coding = create(rows, rows, g_str_equal(missing, "mean"));
    gboolean is_whole = adit_column_get_levels(names) && !adit_column_get_levels(means);
    AditInput *input = NULL;

    for (size_t row = 0; is_whole && row < rows; row++) {
        const char *name = adit_column_format(names, row, ADIT_DIGITS_EXACT, ADIT_TEXT);
        const gboolean has_category = !adit_column_is_missing(categories, row);
        const double mean = adit_column_get_number(means, row);

        if (!input || !input->categories || !has_category || !g_str_equal(input->name, name))
            input = add_input(coding, name, has_category);
        if (has_category)
            g_ptr_array_add(input->categories, g_strdup(adit_column_format(
                                                   categories, row, ADIT_DIGITS_EXACT, ADIT_TEXT)));
        if (isfinite(mean))
            add_variable(coding, mean, FALSE);
        is_whole = isfinite(mean) || has_category;
    }
    if (is_whole && coding->count > 0)
        return g_steal_pointer(&coding);
    adit_saved_model_reject("inputs", error);
    return NULL;
}
