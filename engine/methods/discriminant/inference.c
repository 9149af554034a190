/* The tests of a discriminant analysis: Bartlett's, Rao's, Box's, and that of one variable. */
#include "engine/base/error.h"
#include "engine/methods/common/distributions.h"
#include "engine/methods/discriminant/discriminant.h"

#include <math.h>

double adit_test_get_p(AditTest test)
{
    return isnan(test.df2) ? adit_chi_square_tail(test.value, test.df1)
                           : adit_f_tail(test.value, test.df1, test.df2);
}

void adit_test_draft(AditTest test, AditDraft *draft)
{
    adit_draft_number(draft, "f", _("F"), test.value);
    adit_draft_number(draft, "df1", _("df 1"), test.df1);
    adit_draft_number(draft, "df2", _("df 2"), test.df2);
    adit_draft_number(draft, "p", _("p"), adit_test_get_p(test));
}

AditTest adit_test_partial(const AditScatter *scatter, double partial_lambda, size_t others)
{
    const double df1 = (double)scatter->classes - 1;
    const double df2 = adit_scatter_get_df(scatter, ADIT_POOLED) - (double)others;

    return (AditTest){(1 - partial_lambda) / partial_lambda * df2 / df1, df1, df2};
}

static double get_bartlett_factor(const AditDiscriminant *model)
{
    return (double)model->scatter->rows - 1 -
           (double)(model->positions->len + model->scatter->classes) / 2;
}

AditTest adit_test_rao(const AditDiscriminant *model, const AditAxes *axes, size_t first)
{
    const double p = (double)(model->positions->len - first);
    const double q = (double)(model->scatter->classes - 1 - first);
    const double root = p * p + q * q > 5 ? sqrt((p * p * q * q - 4) / (p * p + q * q - 5)) : 1;
    const double df2 = get_bartlett_factor(model) * root - p * q / 2 + 1;

    return (AditTest){expm1(-adit_axes_get_log_lambda(axes, first) / root) * df2 / (p * q), p * q,
                      df2};
}

/* Box's M, and NaN with a warning if a class is singular. */
static double measure_box(const AditScatter *scatter, const AditRun *run)
{
    double sum = 0;

    for (size_t i = 0; i <= scatter->classes; i++) {
        const size_t group = i < scatter->classes ? i : ADIT_POOLED;
        const double df = adit_scatter_get_df(scatter, group);
        g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(size_t));
        g_autoptr(GArray) dependent = g_array_new(FALSE, FALSE, sizeof(size_t));

        for (size_t j = 0; j < scatter->variables; j++)
            g_array_append_val(positions, j);

        g_autoptr(AditMetric) metric =
            df >= (double)scatter->variables
                ? adit_metric_new(scatter, group, 0, positions, dependent, run->loop->team)
                : NULL;
        if (!metric || dependent->len > 0) {
            adit_report_warn(run->report,
                             _("Box's test is left out, because the covariance of class “%s” is "
                               "singular. It needs more rows than variables in each class, and no "
                               "variable that is constant there."),
                             (const char *)scatter->names->pdata[MIN(i, scatter->classes - 1)]);
            return NAN;
        }
        sum += (group == ADIT_POOLED ? df : -df) * metric->log_determinant;
    }
    return fmax(sum, 0);
}

static void put_test(AditDraft *draft, const char *key, const char *label, double statistic,
                     AditTest test)
{
    adit_draft_word(draft, "test", _("Test"), key, label);
    adit_draft_number(draft, "statistic", _("Λ or M"), statistic);
    adit_draft_number(draft, "value", _("χ² or F"), test.value);
    adit_draft_number(draft, "df1", _("df 1"), test.df1);
    adit_draft_number(draft, "df2", _("df 2"), test.df2);
    adit_draft_number(draft, "p", _("p"), adit_test_get_p(test));
    adit_draft_end_row(draft);
}

static gboolean put_box_test(const AditDiscriminant *model, const AditRun *run, AditDraft *draft,
                             GError **error)
{
    g_autoptr(AditScatter) scatter =
        adit_scatter_measure(run, model->classifier.coding, TRUE, error);

    if (!scatter)
        return FALSE;

    const double m = measure_box(scatter, run);
    const double p = (double)scatter->variables;
    const double groups = (double)scatter->classes - 1;
    double inverses = -1 / adit_scatter_get_df(scatter, ADIT_POOLED);

    for (size_t group = 0; group < scatter->classes; group++)
        inverses += 1 / adit_scatter_get_df(scatter, group);

    const double correction = 1 - inverses * (2 * p * p + 3 * p - 1) / (6 * (p + 1) * groups);
    if (!isnan(m))
        put_test(draft, "box", _("Equal covariances: Box's M, χ²"), m,
                 (AditTest){m * correction, p * (p + 1) * groups / 2, NAN});
    return TRUE;
}

gboolean adit_discriminant_report_tests(const AditDiscriminant *model, const AditAxes *axes,
                                        const AditRun *run, GError **error)
{
    const double log_lambda = adit_axes_get_log_lambda(axes, 0);
    const AditTest rao = adit_test_rao(model, axes, 0);
    AditDraft *draft = adit_draft_new();

    if (model->shrinkage == 0) {
        put_test(draft, "bartlett", _("Equal means: Wilks' Λ, Bartlett's χ²"), exp(log_lambda),
                 (AditTest){get_bartlett_factor(model) * fabs(log_lambda), rao.df1, NAN});
        put_test(draft, "rao", _("Equal means: Wilks' Λ, Rao's F"), exp(log_lambda), rao);
    }

    const gboolean is_done =
        !adit_job_is_on(run->job, "box-test") || put_box_test(model, run, draft, error);
    adit_draft_add(draft, run->report, "tests", N_("Overall tests"), ADIT_TABLE_MAIN);
    return is_done;
}
