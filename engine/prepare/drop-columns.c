/* The steps that remove constant, mostly missing and highly correlated columns. */
#include "engine/base/error.h"
#include "engine/methods/common/correlation.h"
#include "engine/prepare/step.h"

#include <math.h>

enum { PANEL_COLUMNS = 256, MOST_CORRELATED_COLUMNS = 50000 };

#define ROUNDING 1e-12

static gboolean is_constant(const AditStepWork *work, const AditColumn *column)
{
    double first = NAN;

    for (size_t i = 0; i < work->training_count; i++) {
        const size_t row = work->training[i];
        if (adit_column_is_missing(column, row))
            continue;

        const double value = adit_column_get_levels(column) ? adit_column_get_key(column, row)
                                                            : adit_column_get_number(column, row);
        if (value != first && !isnan(first))
            return FALSE;
        first = value;
    }
    return TRUE;
}

static gboolean is_sparse(const AditStepWork *work, const AditColumn *column)
{
    size_t gaps = 0;

    for (size_t i = 0; adit_column_get_missing(column) > 0 && i < work->training_count; i++)
        gaps += adit_column_is_missing(column, work->training[i]) ? 1 : 0;
    return (double)gaps / (double)work->training_count >
           adit_job_get_number(work->step, "drop-sparse");
}

static gboolean drop_each(AditStepWork *work,
                          gboolean (*is_useless)(const AditStepWork *work,
                                                 const AditColumn *column),
                          GError **error)
{
    g_autoptr(GPtrArray) columns = adit_step_list_columns(work, FALSE, error);

    for (guint i = 0; columns && i < columns->len && !adit_team_is_stopped(work->team); i++) {
        if (is_useless(work, columns->pdata[i]))
            g_ptr_array_add(work->dropped, columns->pdata[i]);
    }
    return columns != NULL;
}

static gboolean drop_constant(AditStepWork *work, GError **error)
{
    return drop_each(work, is_constant, error);
}

static gboolean drop_sparse(AditStepWork *work, GError **error)
{
    return drop_each(work, is_sparse, error);
}

/* A panel of columns at a time, so that a wide table needs no square of them. */
static gboolean drop_correlated(AditStepWork *work, GError **error)
{
    const double limit = adit_job_get_number(work->step, "drop-correlated") - ROUNDING;
    g_autoptr(GPtrArray) columns = adit_step_list_columns(work, TRUE, error);

    if (columns && columns->len > MOST_CORRELATED_COLUMNS)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The limit is 50,000 columns, and there are %s."),
                         adit_format_count(columns->len, ADIT_TEXT));

    g_autofree AditMoments *moments = columns ? adit_step_measure(work, columns, error) : NULL;
    if (!moments)
        return FALSE;

    g_autofree AditLoop *loop =
        adit_step_make_loop(work, columns, work->training, work->training_count);
    g_autofree guint8 *is_dropped = g_new0(guint8, columns->len);
    for (size_t first = 0; first < columns->len; first += PANEL_COLUMNS) {
        const size_t end = MIN(first + PANEL_COLUMNS, columns->len);
        g_autofree double *lines = adit_correlate(loop, moments, first, end - first, error);

        if (!lines)
            return FALSE;
        for (size_t j = first; j < end; j++) {
            for (size_t earlier = 0; earlier < j && !is_dropped[j]; earlier++)
                is_dropped[j] =
                    !is_dropped[earlier] && fabs(lines[(j - first) * end + earlier]) >= limit;
            if (is_dropped[j])
                g_ptr_array_add(work->dropped, columns->pdata[j]);
        }
    }
    return TRUE;
}

const AditStepKind adit_drop_constant_step = {
    {.id = "drop-constant",
     .label = N_("Drop constant columns"),
     .help = N_("Remove the columns that have no more than one value."),
     .is_form = TRUE,
     .parameters = (const AditParameter[]){ADIT_STEP_COLUMNS, {0}}},
    drop_constant,
};

const AditStepKind adit_drop_sparse_step = {
    {.id = "drop-sparse",
     .label = N_("Drop mostly missing columns"),
     .help = N_("Remove the columns that have too many gaps."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "drop-sparse",
              .type = ADIT_PARAMETER_REAL,
              .fallback = "0.5",
              .maximum = 1,
              .label = N_("Share missing"),
              .help = N_("A column goes if more than this share of it is missing.")},
             ADIT_STEP_COLUMNS,
             {0}}},
    drop_sparse,
};

const AditStepKind adit_drop_correlated_step = {
    {.id = "drop-correlated",
     .label = N_("Drop correlated columns"),
     .help = N_("Remove the columns that are highly correlated with an earlier one that stays."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "drop-correlated",
              .type = ADIT_PARAMETER_REAL,
              .fallback = "0.95",
              .minimum = 0.01,
              .maximum = 1,
              .label = N_("Correlation"),
              .help = N_("A column goes if the size of a correlation is this or more.")},
             ADIT_STEP_COLUMNS,
             {0}}},
    drop_correlated,
};
