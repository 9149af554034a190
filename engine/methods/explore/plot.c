/* The method that draws one column, or two against each other. */
#include "engine/base/error.h"
#include "engine/methods/common/space.h"
#include "engine/methods/explore/plots.h"
#include "engine/run/job.h"

/* Unless it is named, x is the first input. */
static const AditColumn *find_column(const AditRun *run, const char *key, GError **error)
{
    const AditTable *table = run->dataset->table;
    const GPtrArray *inputs = run->selection->inputs;

    if (!adit_job_is_set(run->job, key))
        return inputs->len > 0 ? inputs->pdata[0] : adit_table_get_column(table, 0);
    return adit_table_find(table, adit_job_get_text(run->job, key), error);
}

static gboolean fail_as_empty(const AditColumn *column, GError **error)
{
    return adit_fail(error, ADIT_ERROR_DATA, _("Column “%s” has no values that can be drawn."),
                     adit_column_get_name(column));
}

static AditMoments *measure(const AditRun *run, const AditColumn *const *columns, size_t count,
                            GError **error)
{
    for (size_t i = 0; i < count; i++) {
        if (adit_column_get_levels(columns[i])) {
            adit_fail(error, ADIT_ERROR_DATA,
                      _("Column “%s” holds text, and a scatter plot needs numbers."),
                      adit_column_get_name(columns[i]));
            return NULL;
        }
    }

    g_autofree AditLoop *loop = adit_run_loop_over(run, columns, count);
    g_autofree AditMoments *moments = adit_moments_measure(loop, error);
    for (size_t i = 0; moments && i < count; i++) {
        if ((moments[i].count == 0 && !fail_as_empty(columns[i], error)) ||
            !adit_check_size(&moments[i], adit_column_get_name(columns[i]), error))
            return NULL;
    }
    return g_steal_pointer(&moments);
}

static void *fit(const AditRun *run, GError **error)
{
    const size_t count = adit_job_is_set(run->job, "y") ? 2 : 1;
    const AditColumn *columns[2] = {find_column(run, "x", error)};

    columns[1] = columns[0] && count == 2 ? find_column(run, "y", error) : columns[0];
    if (!columns[1] || (adit_column_get_missing(columns[0]) == run->loop->row_count &&
                        !fail_as_empty(columns[0], error)))
        return NULL;

    const gboolean has_bars = count == 1 && adit_column_get_levels(columns[0]);
    g_autofree AditMoments *moments = has_bars ? NULL : measure(run, columns, count, error);
    if (!has_bars && !moments)
        return NULL;
    if (count == 2)
        return adit_plot_scatter(run, columns, moments);

    AditDraft *draft = adit_draft_new();
    AditFigure *figure = has_bars ? adit_plot_bars(columns[0], draft)
                                  : adit_plot_histogram(columns[0], moments, draft);
    adit_draft_add(draft, run->report, "counts", N_("Counts"), ADIT_TABLE_MAIN);
    return figure;
}

static gboolean report(void *figure, const AditRun *run, GError **error)
{
    g_ptr_array_add(run->report->figures, adit_figure_ref(figure));
    adit_report_add_number(run->report, "rows", N_("Rows"), (double)run->loop->row_count);
    return TRUE;
}

static const AditGuide guides[] = {
    {ADIT_OF_METHOD, "plot",
     N_("One column is drawn as a histogram if it holds numbers, or as bars if it holds "
        "categories, and two columns as a scatter plot. Look for separate groups, long tails and "
        "stray values before you choose a method.")},
    {ADIT_OF_FIGURE, "histogram",
     N_("Each bar counts the rows whose value falls in its interval. Two peaks may be two groups, "
        "and a lone bar far out may be outliers. A long tail to the right often calls for a "
        "logarithm.")},
    {ADIT_OF_FIGURE, "bars",
     N_("Each bar counts the rows in one category; of many categories, only the commonest are "
        "drawn. Look for very rare ones, and for one that is spelled in two ways.")},
    {ADIT_OF_FIGURE, "scatter",
     N_("Each dot is a row, coloured by its class if one is set; of a long table, a sample is "
        "drawn. A slope or a curve shows that the two columns are related, and colours that lie "
        "apart show that they tell the classes apart.")},
    {ADIT_OF_TABLE, "counts",
     N_("These are the numbers behind the figure: the rows in each category, or in each interval "
        "from its lower edge to just below its upper one. Missing values are not counted.")},
    {0},
};

const AditMethod adit_plot_method = {
    .id = "plot",
    .label = N_("Plot"),
    .help = N_("Draw a column's histogram or bar chart, or a scatter plot of two columns. --out "
               "saves the figure."),
    .guides = guides,
    .takes_roles = TRUE,
    .is_tool = TRUE,
    .parameters =
        (const AditParameter[]){
            {.key = "x",
             .type = ADIT_PARAMETER_COLUMN,
             .label = N_("Across"),
             .help = N_("The column to draw; unless chosen, the first input.")},
            {.key = "y",
             .type = ADIT_PARAMETER_COLUMN,
             .label = N_("Against"),
             .help = N_("A second column, for a scatter plot with a colour for each class.")},
            {0}},
    .examples =
        (const AditExample[]){
            {N_("Save a scatter plot:"),
             "iris.tsv --x Petal.Length --y Petal.Width --target Species --out iris-plot"},
            {0}},
    .fit = fit,
    .report = report,
    .free_model = (GDestroyNotify)adit_figure_unref,
};
