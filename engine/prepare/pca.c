/* The step that reduces columns to principal components.
 *
 * They are the eigenvectors of the columns' covariances or, with fewer rows than columns, come from
 * those of the rows' products, which is the smaller square. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/methods/common/correlation.h"
#include "engine/methods/common/eigen.h"
#include "engine/methods/common/principal.h"
#include "engine/prepare/components.h"
#include "engine/report/draft.h"

#include <cblas.h>
#include <math.h>

enum { LARGEST_SQUARE = 4000 };

#define LEAST_SHARE 1e-12

typedef struct {
    GPtrArray *columns;
    uint32_t *rows; /* the training rows without gaps */
    size_t row_count;
    AditMoments *moments;
    double *divisors;
    double unit;    /* brings the widest column near 1 */
    size_t size;    /* of the square */
    double *square; /* then its eigenvectors, the widest last */
    double *values;
    double *scores; /* with fewer rows than columns: a line for each column */
} Analysis;

static void clear_analysis(Analysis *analysis)
{
    g_clear_pointer(&analysis->columns, g_ptr_array_unref);
    g_free(analysis->rows);
    g_free(analysis->moments);
    g_free(analysis->divisors);
    g_free(analysis->square);
    g_free(analysis->values);
    g_free(analysis->scores);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, clear_analysis)

static gboolean find_rows(Analysis *analysis, const AditStepWork *work, GError **error)
{
    analysis->rows = g_memdup2(work->training, work->training_count * sizeof(uint32_t));
    analysis->row_count = work->training_count;
    for (guint j = 0; j < analysis->columns->len; j++) {
        const AditColumn *column = analysis->columns->pdata[j];

        analysis->row_count = adit_rows_drop_gaps(analysis->rows, analysis->row_count, column);
        if (analysis->row_count < 2 && adit_column_get_missing(column) > 0)
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("With the gaps in “%s”, fewer than two rows are complete. Fill the "
                               "gaps, or drop such columns, in an earlier step."),
                             adit_column_get_name(column));
    }
    analysis->size = MIN(analysis->row_count, analysis->columns->len);
    if (analysis->size > LARGEST_SQUARE)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Either the rows or the columns must be at most 4,000."));
    return analysis->row_count >= 2 ||
           adit_fail(error, ADIT_ERROR_DATA, _("Components need at least two rows."));
}

static gboolean measure(Analysis *analysis, const AditStepWork *work, const AditLoop *loop,
                        GError **error)
{
    analysis->moments = adit_moments_measure(loop, error);
    analysis->divisors = g_new0(double, analysis->columns->len);
    for (guint j = 0; analysis->moments && j < analysis->columns->len; j++) {
        const AditMoments *moments = &analysis->moments[j];

        if (moments->infinite > 0)
            return adit_fail_as_infinite(
                adit_column_get_name(analysis->columns->pdata[j]),
                adit_dataset_number_row(work->dataset, moments->first_infinite_row), error);
        analysis->divisors[j] =
            moments->deviation > 0 && adit_job_is(work->step, "pca-scale", "zscore")
                ? moments->deviation
                : 1;
        analysis->unit = fmax(analysis->unit, moments->deviation / analysis->divisors[j]);
    }
    return analysis->moments && (analysis->unit > 0 ||
                                 adit_fail(error, ADIT_ERROR_DATA, _("Every column is constant.")));
}

static gboolean square_columns(Analysis *analysis, const AditLoop *loop, GError **error)
{
    const size_t size = analysis->size;

    analysis->square = adit_correlate(loop, analysis->moments, 0, size, error);
    for (size_t i = 0; analysis->square && i < size * size; i++) {
        const double product =
            analysis->moments[i / size].deviation / analysis->divisors[i / size] / analysis->unit *
            (analysis->moments[i % size].deviation / analysis->divisors[i % size] / analysis->unit);
        analysis->square[i] = product > 0 ? analysis->square[i] * product : 0;
    }
    return analysis->square != NULL;
}

static gboolean square_rows(Analysis *analysis, GError **error)
{
    const size_t size = analysis->size;

    analysis->scores = adit_allocate(analysis->columns->len, size * sizeof(double), error);
    analysis->square = adit_allocate(size, size * sizeof(double), error);
    if (!analysis->scores || !analysis->square)
        return FALSE;
    for (guint j = 0; j < analysis->columns->len; j++) {
        double *line = analysis->scores + j * size;
        adit_column_gather(analysis->columns->pdata[j], analysis->rows, size, line);
        for (size_t i = 0; i < size; i++)
            line[i] =
                (line[i] - analysis->moments[j].mean) / analysis->divisors[j] / analysis->unit;
    }
    cblas_dsyrk(CblasColMajor, CblasUpper, CblasNoTrans, (int)size, (int)analysis->columns->len, 1,
                analysis->scores, (int)size, 0, analysis->square, (int)size);
    return TRUE;
}

/* How many components to keep, and the share of the variance that they hold. */
static size_t count_components(const Analysis *analysis, double wanted, double *share)
{
    const double total = cblas_dasum((int)analysis->size, analysis->values, 1);
    size_t count = 0;

    for (*share = 0; count < analysis->size && (wanted < 1 ? *share : (double)count) < wanted;
         count++) {
        const double more = analysis->values[analysis->size - 1 - count] / total;
        if (more < LEAST_SHARE)
            break;
        *share += more;
    }
    return count;
}

static AditColumn *find_loadings(const Analysis *analysis, size_t component)
{
    const int columns = (int)analysis->columns->len;
    const double *vector = analysis->square + (analysis->size - 1 - component) * analysis->size;
    g_autofree char *name = g_strdup_printf("PC%zu", component + 1);
    double *loadings = g_new0(double, analysis->columns->len);

    if (analysis->scores)
        cblas_dgemv(CblasRowMajor, CblasNoTrans, columns, (int)analysis->size, 1, analysis->scores,
                    (int)analysis->size, vector, 1, 0, loadings, 1);
    else
        cblas_dcopy(columns, vector, 1, loadings, 1);
    cblas_dscal(columns, adit_axis_get_sign(loadings, columns) / cblas_dnrm2(columns, loadings, 1),
                loadings, 1);
    return adit_column_new_numeric(name, loadings, analysis->columns->len);
}

static AditTable *write_down(const Analysis *analysis, size_t count)
{
    AditDraft *draft = adit_draft_new();

    for (guint j = 0; j < analysis->columns->len; j++) {
        adit_draft_text(draft, "column", NULL, adit_column_get_name(analysis->columns->pdata[j]));
        adit_draft_number(draft, "mean", NULL, analysis->moments[j].mean);
        adit_draft_number(draft, "divisor", NULL, analysis->divisors[j]);
        adit_draft_end_row(draft);
    }

    g_autoptr(AditTable) scaling = adit_draft_to_table(draft);
    GPtrArray *columns = adit_table_dup_columns(scaling);
    for (size_t component = 0; component < count; component++)
        g_ptr_array_add(columns, find_loadings(analysis, component));
    return adit_table_new(columns);
}

static gboolean learn(AditStepWork *work, GError **error)
{
    const double wanted = adit_job_get_number(work->step, "pca");
    g_auto(Analysis) analysis = {adit_step_list_columns(work, TRUE, error)};
    double share = 0;

    if (!analysis.columns || !find_rows(&analysis, work, error))
        return FALSE;

    g_autofree AditLoop *loop =
        adit_step_make_loop(work, analysis.columns, analysis.rows, analysis.row_count);
    if (!measure(&analysis, work, loop, error) ||
        !(analysis.size == analysis.columns->len ? square_columns(&analysis, loop, error)
                                                 : square_rows(&analysis, error)))
        return FALSE;
    analysis.values = g_new(double, analysis.size);
    if (!adit_eigen_solve_steadily(analysis.square, analysis.size,
                                   wanted < 1 ? analysis.size : (size_t)wanted, analysis.values,
                                   loop->team))
        return adit_team_check(loop->team, error);

    const size_t count = count_components(&analysis, wanted, &share);
    work->learned = write_down(&analysis, count);
    work->added = count;

    GString *detail = g_string_new(NULL);
    g_string_printf(detail,
                    g_dngettext(GETTEXT_PACKAGE, "%s component holds %.1f%% of the variance.",
                                "%s components hold %.1f%% of the variance.", count),
                    adit_format_count(count, ADIT_TEXT), 100 * share);
    if (analysis.row_count < work->training_count)
        g_string_append_printf(detail, _(" Only the %s rows without gaps have components."),
                               adit_format_count(analysis.row_count, ADIT_TEXT));
    work->detail = g_string_free(detail, FALSE);
    return TRUE;
}

static gboolean check(const AditJob *step, GError **error)
{
    const double wanted = adit_job_get_number(step, "pca");

    return (wanted > 0 && (wanted < 1 || wanted == floor(wanted))) ||
           adit_fail(
               error, ADIT_ERROR_USAGE,
               _("Keep a share of the variance between 0 and 1, or a whole number of components."));
}

const AditStepKind adit_pca_step = {
    {.id = "pca",
     .label = N_("Principal components"),
     .help = N_("Replace numeric columns by their principal components: PC1, PC2 and so on."),
     .is_form = TRUE,
     .parameters =
         (const AditParameter[]){
             {.key = "pca",
              .type = ADIT_PARAMETER_REAL,
              .fallback = "0.95",
              .maximum = LARGEST_SQUARE,
              .label = N_("Keep"),
              .help = N_("A share of the variance below 1, or a number of components.")},
             {.key = "pca-scale",
              .type = ADIT_PARAMETER_CHOICE,
              .fallback = "zscore",
              .choices =
                  (const AditChoice[]){{"zscore", N_("Z-scores")}, {"none", N_("None")}, {0}},
              .label = N_("Scaling"),
              .help = N_("With z-scores the components are those of the correlations, and "
                         "otherwise of the covariances.")},
             ADIT_STEP_COLUMNS,
             {0}},
     .check = check},
    learn,
    adit_components_apply,
    adit_components_narrow,
};
