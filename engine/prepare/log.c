/* The step that takes logarithms. The results get new names, so that a model never takes them for
 * the values themselves. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/prepare/step.h"
#include "engine/report/draft.h"
#include "engine/report/saved-model.h"

#include <math.h>
#include <string.h>

static gboolean check_positive(const AditStepWork *work, const AditColumn *column, double offset,
                               GError **error)
{
    for (size_t i = 0; i < work->training_count; i++) {
        const double value = adit_column_get_number(column, work->training[i]);
        if (value + offset <= 0)
            return adit_fail(
                error, ADIT_ERROR_DATA,
                _("Column “%s” has %s in row %s, and a logarithm needs more than %s. "
                  "Leave the column out, or raise the Offset (--log-offset)."),
                adit_column_get_name(column),
                adit_format_number(value, ADIT_DIGITS_SHOWN, ADIT_TEXT),
                adit_format_count(adit_dataset_number_row(work->dataset, work->training[i]),
                                  ADIT_TEXT),
                adit_format_number(-offset, ADIT_DIGITS_SHOWN, ADIT_TEXT));
    }
    return adit_team_check(work->team, error);
}

static const char *get_prefix(const AditJob *step)
{
    return adit_job_is(step, "log-base", "e")   ? "log_"
           : adit_job_is(step, "log-base", "2") ? "log2_"
                                                : "log10_";
}

static const char *trace(const AditJob *step, const char *name)
{
    return g_str_has_prefix(name, get_prefix(step)) ? name + strlen(get_prefix(step)) : name;
}

static gboolean learn(AditStepWork *work, GError **error)
{
    g_autoptr(GPtrArray) columns = adit_step_list_columns(work, TRUE, error);
    const double offset = adit_job_get_number(work->step, "log-offset");
    const char *base = adit_job_get_text(work->step, "log-base");

    if (!columns)
        return FALSE;
    for (guint i = 0; i < columns->len; i++) {
        if (!check_positive(work, columns->pdata[i], offset, error))
            return FALSE;
    }

    AditDraft *draft = adit_draft_new();
    for (guint i = 0; i < columns->len; i++) {
        g_autofree char *result =
            g_strconcat(get_prefix(work->step), adit_column_get_name(columns->pdata[i]), NULL);
        adit_draft_text(draft, "column", NULL, adit_column_get_name(columns->pdata[i]));
        adit_draft_text(draft, "result", NULL, result);
        adit_draft_number(draft, "offset", NULL, offset);
        adit_draft_number(draft, "base", NULL, *base == 'e' ? G_E : g_ascii_strtod(base, NULL));
        adit_draft_end_row(draft);
    }
    work->learned = adit_draft_to_table(draft);
    work->detail = g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s column becomes “%s%s”.",
                                               "%s columns become “%s%s” and so on.", columns->len),
                                   adit_format_count(columns->len, ADIT_TEXT),
                                   get_prefix(work->step), adit_column_get_name(columns->pdata[0]));
    return TRUE;
}

typedef struct {
    const AditColumn *results;
    const AditColumn *offsets;
    const AditColumn *bases;
    const AditColumn **sources;
    AditColumn **columns;
    AditTeam *team;
} Taking;

/* A new row may have a value that is too low. It becomes −∞, and its row is then not scored. */
static void take_logarithms(void *data, const AditTask *task)
{
    const Taking *taking = data;
    const AditColumn *source = taking->sources[task->index];
    const size_t rows = adit_column_get_rows(source);
    const double offset = adit_column_get_number(taking->offsets, task->index);
    const double base = adit_column_get_number(taking->bases, task->index);
    double (*const function)(double) = base == 2 ? log2 : base == 10 ? log10 : log;
    GError *failure = NULL;
    double *values = adit_allocate_column(rows, sizeof(double), &failure);

    if (!values) {
        adit_team_fail(taking->team, failure);
        return;
    }
    for (size_t row = 0; row < rows; row++) {
        const double value = adit_column_get_number(source, row) + offset;
        values[row] = value <= 0 ? -INFINITY : function(value);
    }
    taking->columns[task->index] = adit_column_new_counted(
        adit_column_format(taking->results, task->index, 0, ADIT_TEXT), values, rows, NULL,
        adit_column_get_missing(source), adit_column_get_role(source));
}

static AditTable *apply(const AditTable *learned, const AditTable *table, AditTeam *team,
                        GError **error)
{
    const size_t count = adit_table_get_rows(learned);
    const AditColumn *names = adit_learned_get(learned, "column", ADIT_COLUMN_CATEGORICAL, error);
    g_autofree const AditColumn **sources = g_new(const AditColumn *, count);
    g_autofree AditColumn **columns = g_new0(AditColumn *, count);
    g_autoptr(GHashTable) replacements = adit_replacements_new();
    Taking taking = {adit_learned_get(learned, "result", ADIT_COLUMN_CATEGORICAL, error),
                     adit_learned_get(learned, "offset", ADIT_COLUMN_NUMERIC, error),
                     adit_learned_get(learned, "base", ADIT_COLUMN_NUMERIC, error),
                     sources,
                     columns,
                     team};

    if (!names || !taking.results || !taking.offsets || !taking.bases ||
        !adit_memory_check((double)count * (double)adit_table_get_rows(table) * sizeof(double),
                           _("The table of logarithms"), error))
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const double base = adit_column_get_number(taking.bases, i);
        if (base != 2 && base != 10 && base != G_E && !adit_saved_model_reject("base", error))
            return NULL;
        sources[i] =
            adit_step_find_numbers(table, adit_column_format(names, i, 0, ADIT_TEXT), error);
        if (!sources[i])
            return NULL;
    }
    adit_team_run(team, count, 0, take_logarithms, &taking);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(replacements, (void *)sources[i], columns[i]);
    return adit_team_check(team, error) ? adit_table_replace(table, replacements, NULL, error)
                                        : NULL;
}

static AditTable *narrow(const AditTable *learned, GHashTable *needed)
{
    return adit_learned_narrow(learned, "result", needed);
}

const AditStepKind adit_log_step = {
    {.id = "log",
     .label = N_("Take logarithms"),
     .help = N_("Replace each column x by its logarithm, log_x."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "log-base",
              .type = ADIT_PARAMETER_CHOICE,
              .fallback = "e",
              .choices =
                  (const AditChoice[]){{"e", N_("e")}, {"2", N_("2")}, {"10", N_("10")}, {0}},
              .label = N_("Base"),
              .help = N_("The base of the logarithms.")},
             {.key = "log-offset",
              .type = ADIT_PARAMETER_REAL,
              .fallback = "0",
              .minimum = -1e12,
              .maximum = 1e12,
              .label = N_("Offset"),
              .help =
                  N_("Add this before the logarithm, such as 1 for counts with zeros among them.")},
             ADIT_STEP_COLUMNS,
             {0}}},
    learn,
    apply,
    narrow,
    trace,
};
