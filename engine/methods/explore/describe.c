/* The method that sums up each column of a table. */
#include "engine/base/error.h"
#include "engine/data/summary.h"
#include "engine/methods/common/moments.h"
#include "engine/methods/method.h"
#include "engine/report/draft.h"

#include <math.h>

/* Of the numeric columns. */
static void *fit(const AditRun *run, GError **error)
{
    const AditTable *table = run->dataset->table;
    g_autoptr(GPtrArray) numeric = g_ptr_array_new();

    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        if (!adit_column_get_levels(adit_table_get_column(table, i)))
            g_ptr_array_add(numeric, (void *)adit_table_get_column(table, i));
    }

    g_autofree AditLoop *loop =
        adit_run_loop_over(run, (const AditColumn *const *)numeric->pdata, numeric->len);
    return adit_moments_measure(loop, error);
}

/* Scripts have the columns in one order, and people in another. */
static void add_row(AditDraft *draft, const AditColumn *column, const AditMoments *moments,
                    const AditSummary *summary)
{
    const gboolean is_text = adit_column_get_levels(column) != NULL;
    const gboolean is_identifier = adit_column_get_role(column) == ADIT_ROLE_IDENTIFIER;
    const double distinct = (double)summary->distinct;

    adit_draft_text(draft, "name", _("Column"), adit_column_get_name(column));
    adit_draft_word(draft, "type", _("Type"), is_text ? "categorical" : "numeric",
                    is_identifier ? _("identifier")
                    : is_text     ? _("categorical")
                                  : _("numeric"));
    adit_draft_number(draft, "missing", _("Missing"), (double)adit_column_get_missing(column));
    adit_draft_number(draft, NULL, _("Distinct"), distinct);
    adit_draft_number(draft, "mean", _("Mean"), moments->mean);
    adit_draft_number(draft, "sd", _("Deviation"), moments->deviation);
    adit_draft_number(draft, "min", _("Minimum"), moments->minimum);
    adit_draft_number(draft, NULL, _("Q1"), summary->quartiles[0]);
    adit_draft_number(draft, NULL, _("Median"), summary->quartiles[1]);
    adit_draft_number(draft, NULL, _("Q3"), summary->quartiles[2]);
    adit_draft_number(draft, "max", _("Maximum"), moments->maximum);
    adit_draft_number(draft, "levels", ADIT_FOR_SCRIPTS,
                      is_text ? (double)adit_column_get_level_count(column) : NAN);
    adit_draft_number(draft, "distinct", ADIT_FOR_SCRIPTS, distinct);
    adit_draft_number(draft, "q1", ADIT_FOR_SCRIPTS, summary->quartiles[0]);
    adit_draft_number(draft, "median", ADIT_FOR_SCRIPTS, summary->quartiles[1]);
    adit_draft_number(draft, "q3", ADIT_FOR_SCRIPTS, summary->quartiles[2]);
    adit_draft_end_row(draft);
}

static gboolean report(void *model, const AditRun *run, GError **error)
{
    static const AditMoments none = {.minimum = NAN, .maximum = NAN, .mean = NAN, .deviation = NAN};
    const AditMoments *next = model;
    g_autoptr(GPtrArray) columns = adit_table_dup_columns(run->dataset->table);
    g_autofree AditSummary *summaries =
        adit_summarize(columns, NULL, run->loop->row_count, run->loop->team);
    AditDraft *draft = adit_draft_new();

    for (guint i = 0; i < columns->len; i++) {
        const AditMoments *moments = adit_column_get_levels(columns->pdata[i]) ? &none : next++;

        add_row(draft, columns->pdata[i], moments, &summaries[i]);
        if (moments->infinite > 0)
            adit_report_warn(run->report,
                             _("The figures of column “%s” leave out its infinite values."),
                             adit_column_get_name(columns->pdata[i]));
    }
    adit_report_add_number(run->report, "rows", N_("Rows"), (double)run->loop->row_count);
    adit_report_add_number(run->report, "columns", N_("Columns"), columns->len);
    adit_draft_add(draft, run->report, "columns", N_("Columns"), ADIT_TABLE_MAIN);
    return TRUE;
}

static const AditGuide guides[] = {
    {ADIT_OF_METHOD, "describe",
     N_("Use this first, to check that the file was read as you meant. A column of numbers that is "
        "listed as categorical may hold stray text, and an impossible minimum or maximum may be a "
        "typing error or a code for missing values.")},
    {ADIT_OF_TABLE, "columns",
     N_("Each line sums up a column, and half of a numeric column's values lie between Q1 and Q3. "
        "A mean far from the median suggests a skewed column, or outliers. A column with one "
        "distinct value cannot tell rows apart.")},
    {0},
};

const AditMethod adit_describe_method = {
    .id = "describe",
    .label = N_("Column summary"),
    .help = N_(
        "List each column with its type, missing and distinct values, mean, spread and quartiles."),
    .guides = guides,
    .takes_roles = TRUE,
    .examples =
        (const AditExample[]){
            {N_("See how a file is read:"), "iris.tsv"},
            {N_("The same, for a script:"), "iris.tsv --json"},
            {0},
        },
    .fit = fit,
    .report = report,
    .free_model = g_free,
};
