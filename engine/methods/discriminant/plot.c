/* The rows on the canonical axes: their scores, and a scatter plot or histograms of them. */
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/data/levels.h"
#include "engine/data/order.h"
#include "engine/methods/discriminant/discriminant.h"

#include <cblas.h>
#include <math.h>

enum {
    MOST_DOTS = 8000,
    FEWEST_CLASS_DOTS = 150, /* so that a rare class shows */
    FEWEST_BINS = 12,
    MOST_BINS = 80,
    ELLIPSE_POINTS = 96,
};

#define ELLIPSE_RADIUS 2.4477468306808166 /* holds 95% of a normal class: √(−2 ln 0.05) */
#define TAIL 0.005                        /* of the dots, at each end, may lie beyond the axes */

typedef struct {
    const AditAxes *axes;
    double **scores; /* for each axis, by row of the table */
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
        for (size_t i = 0; i < chunk->count; i++) {
            const double score = lines[axis * ADIT_CHUNK_ROWS + i];
            projection->scores[axis][chunk->rows[i]] =
                adit_flag_allows_scoring(chunk->flags[i]) && isfinite(score) ? score : NAN;
        }
    }
}

/* The training rows on the first two axes. */
typedef struct {
    const AditDiscriminant *model;
    const AditAxes *axes;
    const AditSelection *selection;
    const double *x;
    const double *y; /* NULL with one axis */
    int32_t *class_of_key;
    GArray **dots; /* of each class: all its rows, or a random sample */
    size_t dot_count;
    double *spreads; /* of each class: its variances on the two axes, then their covariance */
} Cloud;

static size_t get_class(const Cloud *cloud, size_t row)
{
    return (size_t)cloud->class_of_key[adit_column_peek_keys(cloud->selection->classes)[row]];
}

static double get_centre(const Cloud *cloud, size_t group, size_t axis)
{
    return cloud->axes->centres[group * cloud->axes->count + axis];
}

static void measure_spreads(const Cloud *cloud)
{
    const AditScatter *scatter = cloud->model->scatter;

    for (size_t i = 0; cloud->y && i < cloud->selection->row_count; i++) {
        const size_t row = cloud->selection->rows[i];
        const size_t group = get_class(cloud, row);
        const double x = cloud->x[row] - get_centre(cloud, group, 0);
        const double y = cloud->y[row] - get_centre(cloud, group, 1);

        cloud->spreads[3 * group] += x * x;
        cloud->spreads[3 * group + 1] += y * y;
        cloud->spreads[3 * group + 2] += x * y;
    }
    adit_peers_add(cloud->selection->peers, cloud->spreads, 3 * scatter->classes);
    for (size_t cell = 0; cell < 3 * scatter->classes; cell++)
        cloud->spreads[cell] /= fmax(adit_scatter_get_df(scatter, cell / 3), 1);
}

static void draw_sample(Cloud *cloud, const AditRun *run)
{
    const uint64_t seed = adit_job_get_size(run->job, "seed");
    const AditScatter *scatter = cloud->model->scatter;
    const double fewest = fmin(FEWEST_CLASS_DOTS, MOST_DOTS / (double)scatter->classes);
    g_autofree double *chances = g_new0(double, scatter->classes);

    for (size_t group = 0; group < scatter->classes; group++) {
        chances[group] = fmax(MOST_DOTS / (double)scatter->rows, fewest / scatter->counts[group]);
        cloud->dots[group] = g_array_new(FALSE, FALSE, sizeof(AditPoint));
    }
    for (size_t i = 0; i < cloud->selection->row_count; i++) {
        const size_t row = cloud->selection->rows[i];
        const size_t group = get_class(cloud, row);
        if (adit_random_uniform(seed, run->dataset->first_row + row) < chances[group])
            adit_points_add(cloud->dots[group], cloud->x[row], cloud->y ? cloud->y[row] : 0,
                            adit_dataset_number_row(run->dataset, row));
    }
    for (size_t group = 0; group < scatter->classes; group++) {
        adit_peers_gather_array(run->loop->peers, cloud->dots[group]);
        cloud->dot_count += cloud->dots[group]->len;
    }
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
    adit_sort_numbers(values, count);

    const size_t tail = (size_t)(TAIL * (double)count);
    double low = values[tail];
    double high = values[count - 1 - tail];
    double lowest = values[0];
    double highest = values[count - 1];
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

static int compare_sizes(const void *one, const void *other)
{
    return (int)((const AditSeries *)other)->points->len -
           (int)((const AditSeries *)one)->points->len;
}

/* Each of these two returns how many of this rank's rows lie beyond the axes. */
static size_t add_scatter(const Cloud *cloud, AditChart *chart)
{
    const AditScatter *scatter = cloud->model->scatter;
    size_t beyond = 0;

    fit_axis(cloud, 1, &chart->y);
    for (size_t i = 0; i < cloud->selection->row_count; i++) {
        const size_t row = cloud->selection->rows[i];
        beyond += cloud->x[row] < chart->x.low || cloud->x[row] > chart->x.high ||
                  cloud->y[row] < chart->y.low || cloud->y[row] > chart->y.high;
    }
    for (size_t group = 0; group < scatter->classes; group++)
        g_array_append_vals(adit_chart_add_series(chart, ADIT_SERIES_DOTS, group),
                            cloud->dots[group]->data, cloud->dots[group]->len);
    g_array_sort(chart->series, compare_sizes); /* small classes on top */
    for (size_t group = 0; group < scatter->classes; group++) {
        if (scatter->counts[group] > 2)
            add_ellipse(cloud, group, chart);
    }
    return beyond;
}

static size_t add_histograms(const Cloud *cloud, AditChart *chart)
{
    const AditScatter *scatter = cloud->model->scatter;
    const size_t bins = (size_t)CLAMP(3 * cbrt((double)scatter->rows), FEWEST_BINS, MOST_BINS);
    const double width = (chart->x.high - chart->x.low) / (double)bins;
    g_autofree double *counts = g_new0(double, scatter->classes *bins);
    double highest = 0;
    size_t beyond = 0;

    for (size_t i = 0; i < cloud->selection->row_count; i++) {
        const size_t row = cloud->selection->rows[i];
        const double bin = (cloud->x[row] - chart->x.low) / width;
        if (bin >= 0 && bin < (double)bins)
            counts[get_class(cloud, row) * bins + (size_t)bin]++;
        else
            beyond++;
    }
    adit_peers_add(cloud->selection->peers, counts, scatter->classes * bins);
    for (size_t group = 0; group < scatter->classes; group++) {
        GArray *points = adit_chart_add_series(chart, ADIT_SERIES_BARS, group);
        for (size_t bin = 0; bin < bins; bin++) {
            const double share = 100 * counts[group * bins + bin] / scatter->counts[group];
            adit_points_add(points, chart->x.low + ((double)bin + 0.5) * width, share, 0);
            highest = fmax(highest, share);
        }
    }
    chart->y.high = fmax(highest, 1) * 1.08;
    return beyond;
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

    const size_t beyond = adit_peers_total(
        cloud->selection->peers, (cloud->y ? add_scatter : add_histograms)(cloud, chart), NULL);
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

static void add_figure(const AditDiscriminant *model, const Projection *projection,
                       const AditRun *run)
{
    const GPtrArray *classes = model->classifier.classes;
    g_autofree int32_t *class_of_key =
        adit_names_match(adit_column_get_levels(run->selection->classes), classes);
    g_autofree GArray **dots = g_new0(GArray *, classes->len);
    g_autofree double *spreads = g_new0(double, 3 * (size_t)classes->len);
    Cloud cloud = {model,
                   projection->axes,
                   run->selection,
                   projection->scores[0],
                   projection->axes->count > 1 ? projection->scores[1] : NULL,
                   class_of_key,
                   dots,
                   .spreads = spreads};

    measure_spreads(&cloud);
    draw_sample(&cloud, run);
    g_ptr_array_insert(run->report->figures, 0, describe(&cloud));
    for (guint group = 0; group < classes->len; group++)
        g_array_unref(dots[group]);
}

gboolean adit_discriminant_plot(const AditDiscriminant *model, const AditAxes *axes,
                                const AditRun *run, GError **error)
{
    g_autoptr(AditReader) reader = adit_reader_new(model->classifier.coding, run->dataset, error);
    g_autoptr(GPtrArray) scores = g_ptr_array_new_with_free_func(g_free);

    if (!reader)
        return FALSE;
    for (size_t axis = 0; axis < axes->count; axis++)
        g_ptr_array_add(scores, adit_team_allocate(run->loop->team, reader->rows, sizeof(double)));

    Projection projection = {axes, (double **)scores->pdata};
    const AditVisit visit = {.name = N_("Placing the rows on the axes"),
                             .scratch_size = axes->count * ADIT_CHUNK_ROWS * sizeof(double),
                             .function = project,
                             .data = &projection};
    if (!adit_reader_visit(reader, run->loop, &visit, error))
        return FALSE;

    add_figure(model, &projection, run);
    for (size_t axis = 0; axis < axes->count; axis++) {
        g_autofree char *name = g_strdup_printf("axis_%zu", axis + 1);
        g_ptr_array_add(
            run->report->row_outputs,
            adit_column_new_numeric(name, g_steal_pointer(&scores->pdata[axis]), reader->rows));
    }
    return TRUE;
}
