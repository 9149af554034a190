/* Measures as parts of a report. */
#include "engine/methods/classifier/assessment.h"

#include "engine/base/error.h"
#include "engine/report/draft.h"

#include <math.h>

enum { ERROR_RATE, LOW, HIGH, AREA, COST, CONFUSION, PER_CLASS, CURVE, PARTS };

static const char *const plain_keys[PARTS] = {
    "error_rate",   "error_rate_low", "error_rate_high", "auc",
    "average_cost", "confusion",      "per_class",       "roc"};
static const char *const test_keys[PARTS] = {
    "test_error_rate",   "test_error_rate_low", "test_error_rate_high", "test_auc",
    "test_average_cost", "test_confusion",      "test_per_class",       "test_roc"};

static const char *const labels[][PARTS] = {
    [ADIT_ON_TRAINING] = {N_("Training error"), [CONFUSION] = N_("Confusion matrix"),
                          N_("Recall and precision"), N_("ROC points")},
    [ADIT_ON_TEST] = {N_("Test error"), [CONFUSION] = N_("Test confusion matrix"),
                      N_("Test recall and precision"), N_("Test ROC points")},
    [ADIT_ON_NEW_ROWS] = {N_("Error rate"), [CONFUSION] = N_("Confusion matrix"),
                          N_("Recall and precision"), N_("ROC points")},
};

static const char *get_key(const AditAssessment *assessment, size_t part)
{
    return (assessment->rows == ADIT_ON_TEST ? test_keys : plain_keys)[part];
}

static void add_table(const AditAssessment *assessment, size_t part, AditDraft *draft,
                      AditReport *report)
{
    adit_draft_add(draft, report, get_key(assessment, part), labels[assessment->rows][part],
                   part == CURVE ? ADIT_TABLE_EXTRA : ADIT_TABLE_MAIN);
}

static void add_rates(const AditAssessment *assessments, size_t count, AditReport *report)
{
    const char *const headings[] = {_("Error rate"), _("95% from"), _("95% to"), _("ROC area"),
                                    _("Average cost")};
    AditDraft *draft = adit_draft_new();
    const gboolean is_shown[] = {TRUE, TRUE, TRUE, assessments->measures->curve != NULL,
                                 !isnan(assessments->measures->cost)};

    for (const AditAssessment *one = assessments; one < assessments + count; one++) {
        const AditMeasures *measures = one->measures;
        const double values[] = {
            measures->errors / measures->rows, adit_measures_get_bound(measures, -1),
            adit_measures_get_bound(measures, 1), measures->area, measures->cost};

        adit_draft_word(draft, "evaluation", _("Evaluation"), one->scheme, one->label);
        adit_draft_number(draft, "rows", _("Rows"), measures->rows);
        adit_draft_number(draft, "errors", _("Errors"), measures->errors);
        for (size_t part = ERROR_RATE; part <= COST; part++) {
            if (is_shown[part])
                adit_draft_number(draft, plain_keys[part], headings[part], values[part]);
            if (!isnan(values[part]))
                adit_report_add_number(report, get_key(one, part), labels[one->rows][part],
                                       values[part]);
        }
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, report, "evaluation", N_("Error rates"), ADIT_TABLE_MAIN);
}

static void add_confusion(const AditAssessment *assessment, AditReport *report)
{
    const AditMeasures *measures = assessment->measures;
    const size_t classes = measures->classes;
    AditDraft *matrix = adit_draft_new();
    AditDraft *rates = adit_draft_new();

    for (size_t actual = 0; actual < measures->actual->len; actual++) {
        const double *line = measures->counts + actual * classes;
        const double right = actual < classes ? line[actual] : 0;
        double rows = 0;
        double predicted = 0;

        adit_draft_text(matrix, "actual", _("Actual ↓ Predicted →"),
                        measures->actual->pdata[actual]);
        for (size_t group = 0; group < classes; group++) {
            adit_draft_number(matrix, measures->actual->pdata[group], NULL, line[group]);
            rows += line[group];
        }
        adit_draft_number(matrix, NULL, _("Total"), rows);
        adit_draft_end_row(matrix);

        for (size_t other = 0; actual < classes && other < measures->actual->len; other++)
            predicted += measures->counts[other * classes + actual];
        adit_draft_text(rates, "class", _("Class"), measures->actual->pdata[actual]);
        adit_draft_number(rates, "rows", _("Rows"), rows);
        adit_draft_number(rates, "predicted", _("Predicted"), predicted);
        adit_draft_number(rates, "error_rate", _("Error rate"), (rows - right) / rows);
        adit_draft_number(rates, "recall", _("Recall"), right / rows);
        adit_draft_number(rates, "precision", _("Precision"), right / predicted);
        adit_draft_end_row(rates);
    }
    add_table(assessment, CONFUSION, matrix, report);
    add_table(assessment, PER_CLASS, rates, report);
}

static AditFigure *start_roc(const AditMeasures *measures)
{
    AditFigure *figure = adit_figure_new_chart("roc", _("ROC curve"), _("False positive rate"),
                                               _("True positive rate"));
    GArray *chance = adit_chart_add_series(&figure->chart, ADIT_SERIES_GUIDE, 0);

    figure->subtitle =
        g_strdup_printf(_("Positive class: %s"), (const char *)measures->actual->pdata[1]);
    figure->chart.is_square = TRUE;
    figure->chart.legend = g_strdup(_("Area under the curve"));
    figure->chart.groups = g_ptr_array_new_with_free_func(g_free);
    adit_points_add(chance, 0, 0, 0);
    adit_points_add(chance, 1, 1, 0);
    return figure;
}

static void add_curve(const AditAssessment *assessment, AditChart *chart, AditReport *report)
{
    const GArray *curve = assessment->measures->curve;
    GArray *points = adit_chart_add_series(chart, ADIT_SERIES_LINE, chart->groups->len);
    AditDraft *draft = adit_draft_new();
    AditText area;

    g_snprintf(area.text, sizeof area.text, "%.3f", assessment->measures->area);
    g_ptr_array_add(chart->groups, g_strdup_printf(_("%s: %s"), assessment->label, area.text));
    for (guint i = 0; i < curve->len; i++) {
        const AditRocPoint *point = &g_array_index(curve, AditRocPoint, i);
        adit_points_add(points, point->false_rate, point->true_rate, 0);
        adit_draft_number(draft, "threshold", _("Posterior from"), point->threshold);
        adit_draft_number(draft, "false_positive_rate", chart->x.label, point->false_rate);
        adit_draft_number(draft, "true_positive_rate", chart->y.label, point->true_rate);
        adit_draft_end_row(draft);
    }
    add_table(assessment, CURVE, draft, report);
}

void adit_assessments_report(const AditAssessment *assessments, size_t count, AditReport *report)
{
    AditFigure *roc = NULL;

    add_rates(assessments, count, report);
    for (size_t i = 0; i < count; i++)
        add_confusion(&assessments[i], report);
    for (size_t i = 0; i < count; i++) {
        if (!assessments[i].measures->curve)
            continue;
        roc = roc ? roc : start_roc(assessments[i].measures);
        add_curve(&assessments[i], &roc->chart, report);
    }
    if (roc)
        g_ptr_array_add(report->figures, roc);
}
