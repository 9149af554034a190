/* Principal component analysis: the fit, the scores and the tables. */
#include "engine/methods/pca/pca.h"

#include "engine/base/error.h"
#include "engine/methods/common/outputs.h"
#include "engine/report/draft.h"
#include "engine/run/job.h"

#include <cblas.h>
#include <math.h>

enum { CHUNK_ROWS = 64, FEWEST_KEPT = 2, MOST_KEPT = 20 };

#define LEAST_SHARE 1e-12

static void free_pca(AditPca *pca)
{
    g_clear_pointer(&pca->space, adit_space_free);
    g_clear_pointer(&pca->axes, adit_principal_axes_free);
    g_clear_pointer(&pca->scores, g_ptr_array_unref);
    g_free(pca);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AditPca, free_pca)

/* With n − 1, in the job's scaled units. */
static double get_deviation(const AditPca *pca, size_t axis, const AditRun *run)
{
    const double rows = (double)run->loop->row_count;

    return pca->axes->deviations[axis] * sqrt(rows / (rows - 1)) * pca->space->unit;
}

static size_t count_wanted(const AditJob *job, size_t unless_told)
{
    return adit_job_is_set(job, "components") ? adit_job_get_size(job, "components") : unless_told;
}

/* Unless it is told, it keeps those above the mean, as in Kaiser's rule. */
static void count_axes(AditPca *pca, const AditRun *run)
{
    size_t above = 0;

    for (size_t axis = 0; axis < pca->axes->count; axis++)
        pca->total += pow(pca->axes->deviations[axis], 2);
    while (pca->count < pca->axes->count && adit_pca_get_share(pca, pca->count) > LEAST_SHARE)
        pca->count++;
    while (above < pca->count &&
           adit_pca_get_share(pca, above) * (double)pca->count > 1 + LEAST_SHARE)
        above++;
    pca->kept = MIN(pca->count, count_wanted(run->job, CLAMP(above, FEWEST_KEPT, MOST_KEPT)));
}

static void *fit(const AditRun *run, GError **error)
{
    g_autoptr(AditPca) pca = g_new0(AditPca, 1);
    const size_t leading = MAX(count_wanted(run->job, MOST_KEPT), 2); /* for the circle */

    pca->space = adit_space_fit(run, error);
    pca->axes =
        pca->space ? adit_principal_axes_find_all(run->loop, pca->space, leading, error) : NULL;
    if (!pca->axes)
        return NULL;
    count_axes(pca, run);
    if (pca->count == 0) {
        adit_fail(error, ADIT_ERROR_DATA, _("Every column is constant."));
        return NULL;
    }
    if (!isnormal(pow(get_deviation(pca, 0, run), 2))) {
        adit_fail(error, ADIT_ERROR_DATA,
                  _("The variances are too large or too small to compute with. Scale the inputs."));
        return NULL;
    }
    if (pca->kept < count_wanted(run->job, 0))
        adit_report_warn(run->report,
                         g_dngettext(GETTEXT_PACKAGE, "The rows vary along only %zu component.",
                                     "The rows vary along only %zu components.", pca->count),
                         pca->count);
    adit_job_set_number(run->job, "components", (double)pca->kept);
    return g_steal_pointer(&pca);
}

typedef struct {
    const AditPca *pca;
    double **scores;
} Scoring;

static void project(const void *data, const AditBlock *block, void *statistics)
{
    const Scoring *scoring = data;
    const AditPca *pca = scoring->pca;
    const int columns = (int)pca->space->columns;
    double *lines = block->scratch;
    double *along = lines + (size_t)columns * CHUNK_ROWS;

    for (size_t first = 0; first < block->count; first += CHUNK_ROWS) {
        const size_t rows = MIN(CHUNK_ROWS, block->count - first);

        adit_space_read(pca->space, block->shard, block->rows + first, rows, lines, CHUNK_ROWS);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)pca->kept, (int)rows, columns,
                    pca->space->unit, pca->axes->directions, columns, lines, CHUNK_ROWS, 0, along,
                    CHUNK_ROWS);
        for (size_t axis = 0; axis < pca->kept; axis++)
            memcpy(scoring->scores[axis] + block->shard->own_first + block->first + first,
                   along + axis * CHUNK_ROWS, rows * sizeof(double));
    }
}

static gboolean score(void *model, const AditRun *run, GError **error)
{
    AditPca *pca = model;
    const size_t rows = run->loop->own_count;
    const AditStage stage = {.name = N_("Placing the rows on the axes"),
                             .scratch_size =
                                 (pca->space->columns + pca->kept) * CHUNK_ROWS * sizeof(double),
                             .accumulate = project};

    g_autoptr(GPtrArray) scores =
        adit_outputs_allocate(pca->kept, rows, _("The table of scores"), error);
    if (!scores ||
        !adit_loop_run(run->loop, &stage, &(Scoring){pca, (double **)scores->pdata}, error))
        return FALSE;
    pca->scores = adit_columns_new();
    for (size_t axis = 0; axis < pca->kept; axis++)
        g_ptr_array_add(pca->scores, adit_outputs_take_axis(scores, axis, rows, 0));
    return TRUE;
}

/* Returns the share of the kept ones. */
static double add_eigenvalues(const AditPca *pca, const AditRun *run)
{
    AditDraft *draft = adit_draft_new();
    double so_far = 0;
    double kept = 0;

    for (size_t axis = 0; axis < pca->count; axis++) {
        so_far = fmin(so_far + adit_pca_get_share(pca, axis), 1);
        kept = axis < pca->kept ? so_far : kept;
        adit_draft_number(draft, "component", _("Component"), (double)axis + 1);
        adit_draft_number(draft, "eigenvalue", _("Eigenvalue"),
                          pow(get_deviation(pca, axis, run), 2));
        adit_draft_number(draft, "share", _("Share of the variance"),
                          adit_pca_get_share(pca, axis));
        adit_draft_number(draft, "cumulative", _("Cumulative"), so_far);
        adit_draft_end_row(draft);
    }
    adit_draft_add(draft, run->report, "eigenvalues", N_("Eigenvalues"), ADIT_TABLE_DETAIL);
    return kept;
}

/* `lines` has one for each axis. */
static AditDraft *tabulate(const AditPca *pca, const GPtrArray *inputs, const double *lines)
{
    AditDraft *draft = adit_draft_new();

    for (guint input = 0; input < inputs->len; input++) {
        adit_draft_text(draft, "input", _("Input"), adit_column_get_name(inputs->pdata[input]));
        for (size_t axis = 0; axis < pca->kept; axis++)
            adit_draft_number(draft, adit_column_get_name(pca->scores->pdata[axis]), NULL,
                              lines[axis * inputs->len + input]);
        adit_draft_end_row(draft);
    }
    return draft;
}

static gboolean report(void *model, const AditRun *run, GError **error)
{
    const AditPca *pca = model;
    const GPtrArray *inputs = run->selection->inputs;

    adit_report_add_number(run->report, "components", N_("Components"), (double)pca->kept);
    adit_report_add_number(run->report, "explained", N_("Explained"), add_eigenvalues(pca, run));
    adit_draft_add(tabulate(pca, inputs, pca->axes->directions), run->report, "loadings",
                   N_("Loadings"), ADIT_TABLE_DETAIL);
    adit_draft_add(tabulate(pca, inputs, pca->axes->correlations), run->report, "correlations",
                   N_("Correlations"), ADIT_TABLE_DETAIL);
    for (guint axis = 0; axis < pca->scores->len; axis++)
        g_ptr_array_add(run->report->row_outputs, adit_column_ref(pca->scores->pdata[axis]));
    adit_pca_draw(pca, run);
    return TRUE;
}

static const AditGuide guides[] = {
    {ADIT_OF_METHOD, "pca",
     N_("The components are the directions in which the rows vary most, each at right angles to "
        "those before. See in the scree plot how many matter, in the correlation circle what they "
        "mean, and in the scores where each row lies.")},
    {ADIT_OF_FIGURE, "scores",
     N_("Each dot is a row on the first two components, coloured by its class if one is set. Rows "
        "that lie close are alike, as far as the shares of the variance on the axes go.")},
    {ADIT_OF_FIGURE, "scree",
     N_("The share of the variance along each component. Those before the bend hold the "
        "structure, and the flat tail is mostly noise.")},
    {ADIT_OF_FIGURE, "circle",
     N_("Each arrow is an input, at its correlations with the first two components. Long arrows "
        "that point the same way go together, and opposite ones go against each other. A short "
        "one is poorly shown here.")},
    {ADIT_OF_TABLE, "eigenvalues",
     N_("An eigenvalue is the variance of the rows along a component. With z-scores, one above 1 "
        "holds more than a single input does.")},
    {ADIT_OF_TABLE, "loadings",
     N_("The weights that turn a row's centred and scaled inputs into its score on each "
        "component. The sign of a whole column is arbitrary.")},
    {ADIT_OF_TABLE, "correlations",
     N_("The correlation of each input with each component. Name a component after the inputs "
        "that are near 1 or −1.")},
    {ADIT_OF_TABLE, "rows", N_("Each row's score on each component that is kept.")},
    {0},
};

const AditMethod adit_pca_method = {
    .id = "pca",
    .label = N_("Principal components"),
    .help = N_("Find the few directions that hold most of the variance, and show the rows and the "
               "inputs on them."),
    .guides = guides,
    .learns = TRUE,
    .parameters = (const AditParameter[]){{.key = "components",
                                           .type = ADIT_PARAMETER_INTEGER,
                                           .fallback = ADIT_AUTOMATIC,
                                           .minimum = 1,
                                           .maximum = ADIT_MOST_AXES,
                                           .label = N_("Components"),
                                           .help = N_("How many get loadings and scores; "
                                                      "automatically those above the mean "
                                                      "eigenvalue, from 2 to 20.")},
                                          {0}},
    .examples = (const AditExample[]){{N_("Draw the irises on their first two components:"),
                                       "iris.tsv --target Species --out iris-pca"},
                                      {0}},
    .fit = fit,
    .score = score,
    .report = report,
    .free_model = (GDestroyNotify)free_pca,
};
