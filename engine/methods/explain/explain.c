/* The method that ranks the variables which set some rows apart from the rest. */
#include "engine/base/error.h"
#include "engine/data/row-set.h"
#include "engine/methods/explain/contrast.h"
#include "engine/report/draft.h"
#include "engine/run/job.h"

#include <math.h>

enum { MOST_CHARTS = 12, MOST_BARS = 25 };

typedef struct {
    guint8 *sides;
    size_t selected;
    GArray *contrasts;
} Explanation;

static void free_explanation(void *data)
{
    g_autofree Explanation *explanation = data;

    g_free(explanation->sides);
    g_array_unref(explanation->contrasts);
}

static gboolean take_sides(Explanation *explanation, const AditRun *run, GError **error)
{
    const size_t rows = adit_table_get_rows(run->dataset->table);
    g_autoptr(AditRowSet) selected = adit_row_set_parse(
        adit_job_is_set(run->job, "selected") ? adit_job_get_text(run->job, "selected") : "",
        adit_dataset_count_source_rows(run->dataset), error);

    if (!selected)
        return FALSE;
    explanation->sides = g_new(guint8, rows);
    for (size_t row = 0; row < rows; row++) {
        explanation->sides[row] =
            (guint8)adit_row_set_has(selected, adit_dataset_number_row(run->dataset, row));
        explanation->selected += explanation->sides[row];
    }
    return (explanation->selected > 0 && explanation->selected < rows) ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("Select some of the rows in use, but not all of them (--selected)."));
}

static void measure(void *data, const AditTask *task)
{
    const Explanation *explanation = data;
    AditContrast *contrast = &g_array_index(explanation->contrasts, AditContrast, task->index);

    *contrast = adit_contrast_measure(contrast->column, explanation->sides);
}

/* The sort is stable, and those without an effect come last. */
static int compare_strongest_first(const void *one, const void *other)
{
    const double first = fmax(fabs(((const AditContrast *)one)->effect), -1);
    const double second = fmax(fabs(((const AditContrast *)other)->effect), -1);

    return (first < second) - (first > second);
}

static void list_columns(Explanation *explanation, const AditRun *run)
{
    const AditTable *table = run->dataset->table;

    for (size_t i = 0; i < adit_table_get_column_count(table); i++) {
        const AditColumn *column = adit_table_get_column(table, i);
        const char *name = adit_column_get_name(column);

        if (adit_column_get_role(column) != ADIT_ROLE_IDENTIFIER &&
            !adit_job_lists(run->job, "ignore", name) &&
            (adit_job_is_set(run->job, "inputs")
                 ? adit_job_lists(run->job, "inputs", name)
                 : !adit_column_get_levels(column) ||
                       2 * adit_column_get_level_count(column) <= adit_table_get_rows(table)))
            g_array_append_vals(explanation->contrasts, &(AditContrast){column}, 1);
    }
}

static void *fit(const AditRun *run, GError **error)
{
    Explanation *explanation = g_new0(Explanation, 1);
    GArray *contrasts = explanation->contrasts = g_array_new(FALSE, FALSE, sizeof(AditContrast));
    AditTeam *team = run->loop->team;

    adit_monitor_begin(adit_team_get_monitor(team), N_("Comparing the variables"), 1);
    list_columns(explanation, run);
    if (take_sides(explanation, run, error)) {
        adit_team_run(team, contrasts->len, 0, measure, explanation);
        g_array_sort(contrasts, compare_strongest_first);
        while (contrasts->len > 0 &&
               isnan(g_array_index(contrasts, AditContrast, contrasts->len - 1).effect))
            g_array_set_size(contrasts, contrasts->len - 1);
        if (adit_team_check(team, error) &&
            (contrasts->len > 0 ||
             adit_fail(error, ADIT_ERROR_DATA,
                       _("No column varies and has values both in and out of the selection."))))
            return explanation;
    }
    free_explanation(explanation);
    return NULL;
}

static void add_row(AditDraft *draft, const AditContrast *contrast)
{
    const gboolean is_numeric = contrast->key == ADIT_NO_KEY;

    adit_draft_text(draft, "variable", _("Variable"), adit_column_get_name(contrast->column));
    adit_draft_text(draft, "category", _("Category"),
                    is_numeric ? NULL
                               : adit_column_get_level(contrast->column, (size_t)contrast->key));
    adit_draft_number(draft, "effect", _("Effect size"),
                      isfinite(contrast->effect) ? contrast->effect : NAN);
    adit_draft_word(draft, "measure", _("Measure"), is_numeric ? "d" : "h",
                    is_numeric ? _("Cohen's d") : _("Cohen's h"));
    adit_draft_number(draft, "selected", _("Mean or share, selected"),
                      contrast->means[ADIT_SELECTED_ROWS]);
    adit_draft_number(draft, "others", _("Mean or share, others"),
                      contrast->means[ADIT_OTHER_ROWS]);
    adit_draft_number(draft, "selected_sd", _("Deviation, selected"),
                      contrast->deviations[ADIT_SELECTED_ROWS]);
    adit_draft_number(draft, "others_sd", _("Deviation, others"),
                      contrast->deviations[ADIT_OTHER_ROWS]);
    adit_draft_end_row(draft);
}

static AditFigure *draw_gallery(const Explanation *explanation)
{
    AditFigure *figure = adit_figure_new_gallery("contrasts", _("What sets them apart"));

    figure->chart.legend = g_strdup(_("Rows"));
    figure->chart.groups = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(figure->chart.groups, g_strdup(_("Others")));
    g_ptr_array_add(figure->chart.groups, g_strdup(_("Selected")));
    figure->subtitle = g_strdup(_("Shares of each group's rows; the largest effect comes first"));
    for (guint i = 0; i < MIN(explanation->contrasts->len, MOST_CHARTS); i++)
        g_ptr_array_add(figure->parts,
                        adit_contrast_draw(&g_array_index(explanation->contrasts, AditContrast, i),
                                           explanation->sides));
    return figure;
}

/* NULL if no effect is finite. */
static AditFigure *draw_effects(const GArray *contrasts)
{
    g_autoptr(AditFigure) figure = adit_figure_new_chart(
        "effects", _("Effect sizes"), _("Cohen's d, or h for a category"), _("Variable"));
    AditChart *chart = &figure->chart;
    GArray *points = adit_chart_add_series(chart, ADIT_SERIES_ROWS, ADIT_SELECTED_ROWS);

    chart->y.names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < contrasts->len && points->len < MOST_BARS; i++) {
        const AditContrast *contrast = &g_array_index(contrasts, AditContrast, i);

        if (!isfinite(contrast->effect))
            continue;
        g_ptr_array_add(chart->y.names, adit_contrast_name(contrast));
        adit_points_add(points, contrast->effect, points->len, 0);
        chart->x.low = fmin(chart->x.low, 1.05 * contrast->effect);
        chart->x.high = fmax(chart->x.high, 1.05 * contrast->effect);
    }
    chart->y.low = points->len - 0.5;
    chart->y.high = -0.5;
    figure->subtitle = g_strdup(_("To the right, the selected rows are higher"));
    return points->len > 0 ? g_steal_pointer(&figure) : NULL;
}

static gboolean report(void *model, const AditRun *run, GError **error)
{
    const Explanation *explanation = model;
    AditReport *report = run->report;
    AditDraft *draft = adit_draft_new();
    AditFigure *effects = draw_effects(explanation->contrasts);
    g_autoptr(GPtrArray) parting = g_ptr_array_new();

    for (guint i = 0; i < explanation->contrasts->len; i++) {
        const AditContrast *contrast = &g_array_index(explanation->contrasts, AditContrast, i);
        add_row(draft, contrast);
        if (isinf(contrast->effect))
            g_ptr_array_add(parting, (void *)contrast->column);
    }

    g_autofree char *names = adit_columns_list_names(parting);
    if (parting->len > 0)
        adit_report_warn(report,
                         _("An effect has no finite size where a variable has one value in the "
                           "selection and another outside it: %s."),
                         names);
    g_free(report->title);
    report->title = g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Selection of %s row",
                                                "Selection of %s rows", explanation->selected),
                                    adit_format_count(explanation->selected, ADIT_TEXT));
    adit_report_add_number(report, "selected", N_("Selected rows"), (double)explanation->selected);
    adit_report_add_number(report, "others", N_("Other rows"),
                           (double)(run->loop->row_count - explanation->selected));
    adit_draft_add(draft, report, "variables", N_("Variables"), ADIT_TABLE_MAIN);
    g_ptr_array_add(report->figures, draw_gallery(explanation));
    if (effects)
        g_ptr_array_add(report->figures, effects);
    return TRUE;
}

static const AditGuide guides[] = {
    {ADIT_OF_METHOD, "explain",
     N_("Each variable is compared between the selected rows and the others, one at a time. An "
        "effect of 0.2 is small and one of 0.8 is large. These describe, and test nothing: rows "
        "that were selected by eye always differ in something.")},
    {ADIT_OF_FIGURE, "contrasts",
     N_("Each small chart shows one variable in the selected rows and in the others; far outliers "
        "are counted at the ends. The less the two overlap, the better it tells them apart. The "
        "effect d is the gap between their means in standard deviations, and h is its like for the "
        "share of a category.")},
    {ADIT_OF_FIGURE, "effects",
     N_("The longer a bar, the more that variable sets the selected rows apart. An effect of 0.2 "
        "is small and one of 0.8 is large, whatever its sign. Variables that go together have "
        "alike bars.")},
    {ADIT_OF_TABLE, "variables",
     N_("The variables, by the size of their effect. A numeric one has its mean in each group, and "
        "a categorical one the share of the category that differs most. Gaps are left out.")},
    {0},
};

const AditMethod adit_explain_method = {
    .id = "explain",
    .label = N_("Explain selection"),
    .help = N_("Rank the variables that set some rows apart from the rest, by their effect sizes."),
    .guides = guides,
    .takes_roles = TRUE,
    .is_tool = TRUE,
    .parameters = (const AditParameter[]){{.key = "selected",
                                           .type = ADIT_PARAMETER_TEXT,
                                           .label = N_("Rows"),
                                           .help = N_("Their numbers in the table as it was read, "
                                                      "such as 1-50,73.")},
                                          {0}},
    .examples =
        (const AditExample[]){
            {N_("See what sets the first species apart:"), "iris.tsv --selected 1-50"}, {0}},
    .fit = fit,
    .report = report,
    .free_model = free_explanation,
};
