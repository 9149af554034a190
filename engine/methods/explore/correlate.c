/* The method that shows the correlations between the numeric inputs. */
#include "engine/base/error.h"
#include "engine/methods/common/correlation.h"
#include "engine/methods/method.h"
#include "engine/report/draft.h"

enum { MOST_COLUMNS = 500 };

static void *fit(const AditRun *run, GError **error)
{
    const GPtrArray *inputs = run->selection->inputs;
    g_autoptr(GPtrArray) numeric = g_ptr_array_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < inputs->len; i++) {
        if (!adit_column_get_levels(inputs->pdata[i]))
            g_ptr_array_add(numeric, inputs->pdata[i]);
    }
    if (numeric->len < 2) {
        adit_fail(error, ADIT_ERROR_DATA, _("Correlations need at least two numeric inputs."));
        return NULL;
    }
    for (guint i = 0; i < MIN(numeric->len, MOST_COLUMNS); i++)
        g_ptr_array_add(names, g_strdup(adit_column_get_name(numeric->pdata[i])));

    g_autofree AditLoop *loop =
        adit_run_loop_over(run, (const AditColumn *const *)numeric->pdata, names->len);
    g_autofree AditMoments *moments = adit_moments_measure(loop, error);
    double *values = moments ? adit_correlate(loop, moments, 0, names->len, error) : NULL;
    if (!values)
        return NULL;

    AditFigure *figure = adit_figure_new_matrix("correlations", _("Correlations"),
                                                (AditMatrix){{g_ptr_array_ref(names), _("Column")},
                                                             {g_ptr_array_ref(names), _("With")},
                                                             values,
                                                             1,
                                                             _("Pearson's r")});
    figure->subtitle = g_strdup_printf(
        numeric->len > MOST_COLUMNS ? _("%s rows · the first 500 of %s inputs")
                                    : _("%s rows · %s inputs"),
        adit_format_count(loop->row_count, ADIT_TEXT), adit_format_count(numeric->len, ADIT_TEXT));
    if (numeric->len < inputs->len)
        adit_report_warn(run->report, _("The inputs that hold text are left out."));
    if (numeric->len > MOST_COLUMNS)
        adit_report_warn(
            run->report,
            _("Only the first 500 inputs are shown. Choose the inputs to see others."));
    return figure;
}

static gboolean report(void *figure, const AditRun *run, GError **error)
{
    const AditMatrix *matrix = &((const AditFigure *)figure)->matrix;

    g_ptr_array_add(run->report->figures, adit_figure_ref(figure));
    adit_report_add_number(run->report, "rows", N_("Rows"), (double)run->loop->row_count);
    adit_report_add_number(run->report, "inputs", N_("Inputs"), matrix->rows.names->len);
    adit_draft_add(adit_draft_new_square("name", _("Column"), matrix->rows.names, matrix->values),
                   run->report, "correlations", N_("Correlation table"), ADIT_TABLE_DETAIL);
    return TRUE;
}

static const AditGuide guides[] = {
    {ADIT_OF_METHOD, "correlate",
     N_("Pearson's r is 1 if two inputs rise together on a straight line, −1 if one falls as the "
        "other rises, and 0 if there is no straight trend. It can miss a curved relation, and a "
        "few outliers can make or hide one, so check with a scatter plot. A correlation does not "
        "show a cause.")},
    {ADIT_OF_FIGURE, "correlations",
     N_("Each cell is a pair of inputs: red if they rise together, blue if one falls as the other "
        "rises, and pale if there is little straight trend. Inputs joined by deep colours carry "
        "much the same information. A grey cell has no value.")},
    {ADIT_OF_TABLE, "correlations",
     N_("Each cell is Pearson's r for two inputs, from −1 to 1, over the rows that have both. Near "
        "either end, one input nearly repeats the other. With few rows or many pairs, some large "
        "values arise by chance.")},
    {0},
};

const AditMethod adit_correlate_method = {
    .id = "correlate",
    .label = N_("Correlations"),
    .help = N_(
        "Correlate each pair of numeric inputs over the rows that have both, and draw a heat map."),
    .guides = guides,
    .takes_roles = TRUE,
    .examples =
        (const AditExample[]){
            {N_("Save the heat map and its table:"), "iris.tsv --out iris-correlations"}, {0}},
    .fit = fit,
    .report = report,
    .free_model = (GDestroyNotify)adit_figure_unref,
};
