/* The method that sums up each column of a table. */
#include "engine/base/error.h"
#include "engine/methods/common/moments.h"
#include "engine/methods/method.h"

#include <math.h>

enum { MISSING, MEAN, DEVIATION, MINIMUM, MAXIMUM, LEVELS, FIGURES };

static const char *const figure_names[FIGURES] = {"missing", "mean", "sd", "min", "max", "levels"};

static void *fit(const AditRun *run, GError **error)
{
    return adit_moments_measure(run->loop, error);
}

static void describe_numbers(const AditMoments *moments, const char *name, double *figures,
                             AditReport *report)
{
    figures[MEAN] = moments->mean;
    figures[DEVIATION] = moments->deviation;
    figures[MINIMUM] = moments->minimum;
    figures[MAXIMUM] = moments->maximum;
    if (moments->infinite > 0)
        adit_report_warn(report, _("The figures of column “%s” leave out its infinite values."),
                         name);
}

static gboolean report(void *model, const AditRun *run, GError **error)
{
    const AditMoments *moments = model;
    const size_t count = adit_table_get_column_count(run->dataset->table);
    g_autofree const char **names = g_new(const char *, count);
    g_autofree const char **types = g_new(const char *, count);
    double *lines[FIGURES];

    for (size_t figure = 0; figure < FIGURES; figure++)
        lines[figure] = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const AditColumn *column = adit_table_get_column(run->dataset->table, i);
        gboolean is_numeric = adit_column_get_type(column) == ADIT_COLUMN_NUMERIC;
        double figures[FIGURES] = {
            (double)adit_column_get_missing(column), NAN, NAN, NAN, NAN, NAN};

        names[i] = adit_column_get_name(column);
        types[i] = is_numeric ? "numeric" : "categorical";
        if (is_numeric)
            describe_numbers(moments++, names[i], figures, run->report);
        else
            figures[LEVELS] = (double)adit_column_get_level_count(column);
        for (size_t figure = 0; figure < FIGURES; figure++)
            lines[figure][i] = figures[figure];
    }

    GPtrArray *columns = adit_columns_new();
    g_ptr_array_add(columns, adit_column_new_text("name", names, count));
    g_ptr_array_add(columns, adit_column_new_text("type", types, count));
    for (size_t figure = 0; figure < FIGURES; figure++)
        g_ptr_array_add(columns,
                        adit_column_new_numeric(figure_names[figure], lines[figure], count));

    adit_report_add_number(run->report, "rows", N_("Rows"), (double)run->loop->row_count);
    adit_report_add_number(run->report, "columns", N_("Columns"), (double)count);
    adit_report_add_table(run->report, "columns", N_("Columns"), ADIT_TABLE_MAIN,
                          adit_table_new(columns));
    return TRUE;
}

const AditMethod adit_describe_method = {
    .id = "describe",
    .label = N_("Column summary"),
    .help = N_("List each column with its type, missing values, mean, spread and extremes."),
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
