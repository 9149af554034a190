/* The rows on the canonical axes: their scores, and a scatter plot or histograms of them. */
#include "engine/base/error.h"
#include "engine/data/levels.h"
#include "engine/methods/common/dots.h"
#include "engine/methods/common/outputs.h"
#include "engine/methods/discriminant/discriminant.h"

#include <cblas.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdatomic.h>

enum {
    MOST_DOTS = 8000,
    FEWEST_CLASS_DOTS = 150, /* so that a rare class shows */
    FEWEST_BINS = 12,
    MOST_BINS = 80,
    ELLIPSE_POINTS = 96,
    BLOCK_ROWS = 8192,
};

#define ELLIPSE_RADIUS 2.4477468306808166 /* holds 95% of a normal class: √(−2 ln 0.05) */
#define TAIL 0.005                        /* of the dots, at each end, may lie beyond the axes */

typedef struct {
    const AditAxes *axes;
    double **scores;        /* for each axis, by row of the table */
    atomic_size_t *missing; /* on each axis */
} Projection;

static void project(void *data, const AditChunk *chunk)
{
    const Projection *projection = data;
    const size_t count = projection->axes->count;
    const int size = (int)chunk->reader->coding->count;
    double *lines = chunk->scratch;

    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, (int)chunk->count, size, 1,
                projection->axes->coefficients, size, chunk->lines, ADIT_CHUNK_ROWS, 0, lines,
                ADIT_CHUNK_ROWS);
    for (size_t axis = 0; axis < count; axis++) {
        size_t missing = 0;

        for (size_t i = 0; i < chunk->count; i++) {
            const double score = lines[axis * ADIT_CHUNK_ROWS + i];
            const gboolean is_known = adit_flag_allows_scoring(chunk->flags[i]) && isfinite(score);

            projection->scores[axis][chunk->rows[i]] = is_known ? score : NAN;
            missing += !is_known;
        }
        if (missing > 0)
            projection->missing[axis] += missing;
    }
}

/* The training rows on the first two axes. */
typedef struct {
    const AditDiscriminant *model;
    const AditAxes *axes;
    const AditLoop *loop;
    const int32_t *keys;
    const double *x;
    const double *y; /* NULL with one axis */
    int32_t *class_of_key;
    GArray **dots; /* of each class: all its rows, or a random sample */
    size_t dot_count;
    double *spreads; /* of each class: its variances on the two axes, then their covariance */
} Cloud;

static size_t get_class(const Cloud *cloud, size_t row)
{
    return (size_t)cloud->class_of_key[cloud->keys[row]];
}

static double get_centre(const Cloud *cloud, size_t group, size_t axis)
{
    return cloud->axes->centres[group * cloud->axes->count + axis];
}

static void add_spreads(const void *data, const AditBlock *block, void *statistics)
{
    const Cloud *cloud = data;
    double *spreads = statistics;

    for (size_t i = 0; i < block->count; i++) {
        const size_t row = block->rows[i];
        const size_t group = get_class(cloud, row);
        const double x = cloud->x[row] - get_centre(cloud, group, 0);
        const double y = cloud->y[row] - get_centre(cloud, group, 1);

        spreads[3 * group] += x * x;
        spreads[3 * group + 1] += y * y;
        spreads[3 * group + 2] += x * y;
    }
}

static void merge_spreads(const void *cloud, void *earlier, const void *later)
{
    for (size_t cell = 0; cell < 3 * ((const Cloud *)cloud)->model->scatter->classes; cell++)
        ((double *)earlier)[cell] += ((const double *)later)[cell];
}

static gboolean keep_spreads(void *data, const void *statistics, AditTeam *team)
{
    const Cloud *cloud = data;
    const AditScatter *scatter = cloud->model->scatter;

    for (size_t cell = 0; cell < 3 * scatter->classes; cell++)
        cloud->spreads[cell] =
            ((const double *)statistics)[cell] / fmax(adit_scatter_get_df(scatter, cell / 3), 1);
    return FALSE;
}

/* Returns the dots of each key, and lends them to the cloud. */
static GPtrArray *draw_sample(Cloud *cloud, AditColumn *const *scores, const AditRun *run)
{
    const AditScatter *scatter = cloud->model->scatter;
    const size_t keys = adit_column_get_level_count(run->selection->classes);
    const double fewest = fmin(FEWEST_CLASS_DOTS, MOST_DOTS / (double)scatter->classes);
    g_autofree double *chances = g_new0(double, keys + 1);
    const AditDotSource source = {scores[0], cloud->y ? scores[1] : NULL, run->selection->classes,
                                  chances, adit_job_get_size(run->job, "seed")};

    for (size_t key = 0; key < keys; key++) {
        if (cloud->class_of_key[key] >= 0)
            chances[key] = fmax(MOST_DOTS / (double)scatter->rows,
                                fewest / scatter->counts[cloud->class_of_key[key]]);
    }

    GPtrArray *dots = adit_dots_sample(&source, run);
    g_autofree int32_t *key_of_class =
        adit_names_match(scatter->names, adit_column_get_levels(run->selection->classes));
    for (size_t group = 0; group < scatter->classes; group++) {
        cloud->dots[group] = dots->pdata[key_of_class[group]];
        cloud->dot_count += cloud->dots[group]->len;
    }
    return dots;
}

/* Spans the centres, and the dots and ellipses unless a few would squeeze the rest together. */
static void fit_axis(const Cloud *cloud, size_t index, AditChartAxis *axis)
{
    const size_t classes = cloud->model->scatter->classes;
    g_autofree double *values = g_new0(double, cloud->dot_count + 1);
    size_t count = 0;

    for (size_t group = 0; group < classes; group++) {
        for (guint i = 0; i < cloud->dots[group]->len; i++) {
            const AditPoint *dot = &g_array_index(cloud->dots[group], AditPoint, i);
            values[count++] = index == 0 ? dot->x : dot->y;
        }
    }

    const size_t tail = (size_t)(TAIL * (double)count);
    double low = gsl_stats_select(values, 1, count, tail);
    double high = gsl_stats_select(values, 1, count, count - 1 - tail);
    double lowest = gsl_stats_min(values, 1, count);
    double highest = gsl_stats_max(values, 1, count);
    for (size_t group = 0; group < classes; group++) {
        const double centre = get_centre(cloud, group, index);
        const double reach = ELLIPSE_RADIUS * sqrt(cloud->spreads[3 * group + index]);
        low = fmin(low, centre - ELLIPSE_RADIUS);
        high = fmax(high, centre + ELLIPSE_RADIUS);
        lowest = fmin(lowest, centre - reach);
        highest = fmax(highest, centre + reach);
    }

    const double span = high - low;
    axis->low = CLAMP(lowest, low - span / 3, low) - span / 25;
    axis->high = CLAMP(highest, high, high + span / 3) + span / 25;
}

/* From the class's covariance on the two axes, through its Cholesky factor. */
static void add_ellipse(const Cloud *cloud, size_t group, AditChart *chart)
{
    const double *spreads = cloud->spreads + 3 * group;
    const double across = sqrt(spreads[0]);
    const double slant = across > 0 ? spreads[2] / across : 0;
    const double up = sqrt(fmax(spreads[1] - slant * slant, 0));
    GArray *points = adit_chart_add_series(chart, ADIT_SERIES_OUTLINE, group);

    for (int i = 0; i < ELLIPSE_POINTS; i++) {
        const double u = ELLIPSE_RADIUS * cos(2 * G_PI * i / ELLIPSE_POINTS);
        const double v = ELLIPSE_RADIUS * sin(2 * G_PI * i / ELLIPSE_POINTS);
        adit_points_add(points, get_centre(cloud, group, 0) + across * u,
                        get_centre(cloud, group, 1) + slant * u + up * v, 0);
    }
}

/* Counts the rows that lie beyond a chart's axes; and after that count, with one axis, those of
 * each class in each bin. */
typedef struct {
    const Cloud *cloud;
    const AditChart *chart;
    size_t bins;
    int64_t *counts;
} Census;

static size_t measure_counts(const Census *census)
{
    return (1 + census->cloud->model->scatter->classes * census->bins) * sizeof(int64_t);
}

static void count_rows(const void *data, const AditBlock *block, void *statistics)
{
    const Cloud *cloud = ((const Census *)data)->cloud;
    const AditChart *chart = ((const Census *)data)->chart;
    const size_t bins = ((const Census *)data)->bins;
    const double width = (chart->x.high - chart->x.low) / (double)MAX(bins, 1);
    int64_t *counts = statistics;

    for (size_t i = 0; i < block->count; i++) {
        const size_t row = block->rows[i];
        const double bin = (cloud->x[row] - chart->x.low) / width;

        if (cloud->y)
            *counts += cloud->x[row] < chart->x.low || cloud->x[row] > chart->x.high ||
                       cloud->y[row] < chart->y.low || cloud->y[row] > chart->y.high;
        else if (bin >= 0 && bin < (double)bins)
            counts[1 + get_class(cloud, row) * bins + (size_t)bin]++;
        else
            ++*counts;
    }
}

static gboolean keep_counts(void *census, const void *statistics, AditTeam *team)
{
    memcpy(((Census *)census)->counts, statistics, measure_counts(census));
    return FALSE;
}

static int64_t *take_census(const Cloud *cloud, const AditChart *chart, size_t bins)
{
    Census census = {cloud, chart, bins};
    const AditStage stage = {.statistics_size = measure_counts(&census),
                             .block_rows = BLOCK_ROWS,
                             .accumulate = count_rows,
                             .update = keep_counts};

    census.counts = g_malloc0(stage.statistics_size);
    adit_loop_run(cloud->loop, &stage, &census, NULL);
    return census.counts;
}

/* Each of these two returns how many rows lie beyond the axes. */
static size_t add_scatter(const Cloud *cloud, AditChart *chart)
{
    const AditScatter *scatter = cloud->model->scatter;

    fit_axis(cloud, 1, &chart->y);
    for (size_t group = 0; group < scatter->classes; group++)
        g_array_append_vals(adit_chart_add_series(chart, ADIT_SERIES_DOTS, group),
                            cloud->dots[group]->data, cloud->dots[group]->len);
    adit_dots_stack(chart);
    for (size_t group = 0; group < scatter->classes; group++) {
        if (scatter->counts[group] > 2)
            add_ellipse(cloud, group, chart);
    }

    g_autofree int64_t *counts = take_census(cloud, chart, 0);
    return (size_t)counts[0];
}

static size_t add_histograms(const Cloud *cloud, AditChart *chart)
{
    const AditScatter *scatter = cloud->model->scatter;
    const size_t bins = (size_t)CLAMP(3 * cbrt((double)scatter->rows), FEWEST_BINS, MOST_BINS);
    const double width = (chart->x.high - chart->x.low) / (double)bins;
    g_autofree int64_t *counts = take_census(cloud, chart, bins);
    double highest = 0;

    for (size_t group = 0; group < scatter->classes; group++) {
        GArray *points = adit_chart_add_series(chart, ADIT_SERIES_BARS, group);
        for (size_t bin = 0; bin < bins; bin++) {
            const double share =
                100 * (double)counts[1 + group * bins + bin] / scatter->counts[group];
            adit_points_add(points, chart->x.low + ((double)bin + 0.5) * width, share, 0);
            highest = fmax(highest, share);
        }
    }
    chart->y.high = fmax(highest, 1) * 1.08;
    return (size_t)counts[0];
}

static char *label_axis(const AditAxes *axes, size_t axis)
{
    if (axes->count == 1)
        return g_strdup(axis == 0 ? _("Canonical axis") : _("Rows of the class, %"));
    return g_strdup_printf(_("Axis %zu (%.1f%%)"), axis + 1,
                           100 * axes->eigenvalues[axis] /
                               cblas_dasum((int)axes->count, axes->eigenvalues, 1));
}

static AditFigure *describe(const Cloud *cloud)
{
    const AditClassifier *classifier = &cloud->model->classifier;
    const size_t rows = cloud->model->scatter->rows;
    g_autofree char *x_label = label_axis(cloud->axes, 0);
    g_autofree char *y_label = label_axis(cloud->axes, 1);
    AditFigure *figure = adit_figure_new_chart("canonical", _("Canonical plot"), x_label, y_label);
    AditChart *chart = &figure->chart;
    GString *subtitle =
        g_string_new(cloud->y ? _("Centres and 95% ellipses") : _("Histograms and class centres"));

    chart->legend = g_strdup(classifier->target);
    chart->groups = g_ptr_array_ref(classifier->classes);
    fit_axis(cloud, 0, &chart->x);

    const size_t beyond = (cloud->y ? add_scatter : add_histograms)(cloud, chart);
    for (guint group = 0; group < classifier->classes->len; group++)
        adit_points_add(adit_chart_add_series(chart, ADIT_SERIES_CENTRE, group),
                        get_centre(cloud, group, 0), cloud->y ? get_centre(cloud, group, 1) : 0, 0);

    g_string_append_printf(subtitle, _(" of %s rows"), adit_format_count(rows, ADIT_TEXT));
    if (cloud->y && cloud->dot_count < rows)
        g_string_append_printf(subtitle, _(" · a sample of %s drawn"),
                               adit_format_count(cloud->dot_count, ADIT_TEXT));
    if (beyond > 0)
        g_string_append_printf(subtitle, _(" · %s off the plot"),
                               adit_format_count(beyond, ADIT_TEXT));
    figure->subtitle = g_string_free(subtitle, FALSE);
    return figure;
}

static gboolean add_figure(const AditDiscriminant *model, const AditAxes *axes,
                           AditColumn *const *scores, const AditRun *run, GError **error)
{
    const GPtrArray *classes = model->classifier.classes;
    g_autofree int32_t *class_of_key =
        adit_names_match(adit_column_get_levels(run->selection->classes), classes);
    g_autofree GArray **dots = g_new0(GArray *, classes->len);
    g_autofree double *spreads = g_new0(double, 3 * (size_t)classes->len);
    Cloud cloud = {model,
                   axes,
                   run->loop,
                   adit_column_peek_keys(run->selection->classes),
                   adit_column_peek_values(scores[0]),
                   axes->count > 1 ? adit_column_peek_values(scores[1]) : NULL,
                   class_of_key,
                   dots,
                   .spreads = spreads};
    const AditStage stage = {.statistics_size = 3 * (size_t)classes->len * sizeof(double),
                             .block_rows = BLOCK_ROWS,
                             .accumulate = add_spreads,
                             .merge = merge_spreads,
                             .update = keep_spreads};

    if (cloud.y && !adit_loop_run(run->loop, &stage, &cloud, error))
        return FALSE;

    G_GNUC_UNUSED g_autoptr(GPtrArray) sample =
        draw_sample(&cloud, scores, run); /* owns the cloud's dots */
    if (!adit_team_check(run->loop->team, error))
        return FALSE;
    g_ptr_array_insert(run->report->figures, 0, describe(&cloud));
    return TRUE;
}

gboolean adit_discriminant_plot(const AditDiscriminant *model, const AditAxes *axes,
                                const AditRun *run, GError **error)
{
    g_autoptr(AditReader) reader = adit_reader_new(model->classifier.coding, run->dataset, error);
    g_autoptr(GPtrArray) scores =
        reader ? adit_outputs_allocate(axes->count, reader->rows, _("The table of scores"), error)
               : NULL;
    g_autofree atomic_size_t *missing = g_new0(atomic_size_t, axes->count);
    GPtrArray *outputs = run->report->row_outputs;

    if (!scores)
        return FALSE;

    const AditVisit visit = {.name = N_("Placing the rows on the axes"),
                             .scratch_size = axes->count * ADIT_CHUNK_ROWS * sizeof(double),
                             .function = project,
                             .data = &(Projection){axes, (double **)scores->pdata, missing}};
    if (!adit_reader_visit(reader, run->loop, &visit, error))
        return FALSE;
    for (size_t axis = 0; axis < axes->count; axis++)
        g_ptr_array_add(outputs, adit_outputs_take_axis(scores, axis, reader->rows, missing[axis]));
    return add_figure(model, axes, (AditColumn **)outputs->pdata + outputs->len - axes->count, run,
                      error);
}
