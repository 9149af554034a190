/* The figures of k-means: the clusters on the principal axes, their profiles and silhouettes, and
 * the charts of convergence and of a range of clusters. */
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/data/order.h"
#include "engine/methods/common/principal.h"
#include "engine/methods/kmeans/kmeans.h"

#include <cblas.h>
#include <math.h>

enum { MOST_DRAWN_CENTRES = 300, MOST_PROFILES = 100, MOST_PROFILE_INPUTS = 60 };

#define TAIL 0.005 /* of the dots, at each end, may lie beyond the axes */
#define LARGEST_PROFILE 3

/* `more` follows the rows. */
static char *describe_sample(const AditKmeans *kmeans, const AditRun *run, const char *more)
{
    const size_t rows = run->loop->row_count;
    g_autofree char *size =
        kmeans->sample->count < rows
            ? g_strdup_printf(_("a random sample of %s of %s rows"),
                              adit_format_count(kmeans->sample->count, ADIT_TEXT),
                              adit_format_count(rows, ADIT_TEXT))
            : g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s row", "%s rows", rows),
                              adit_format_count(rows, ADIT_TEXT));

    return g_strjoin(" · ", run->dataset->name, size, more, NULL);
}

static GPtrArray *name_clusters(size_t count)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (size_t cluster = 0; cluster < count; cluster++)
        g_ptr_array_add(names, g_strdup_printf("%zu", cluster + 1));
    return names;
}

/* Series c is then that of cluster c. */
static void add_cluster_series(AditChart *chart, AditSeriesStyle style, size_t count)
{
    chart->legend = g_strdup(_("Cluster"));
    chart->groups = name_clusters(count);
    for (size_t cluster = 0; cluster < count; cluster++)
        adit_chart_add_series(chart, style, cluster);
}

/* Of the sample's rows, and then of the centres. With one input, the second axis is the cluster. */
static double *project(const AditKmeans *kmeans, const AditPrincipalAxes *axes, size_t axis)
{
    const size_t columns = kmeans->space->columns;
    const size_t rows = kmeans->sample->count;
    double *values = g_new0(double, rows + kmeans->chosen->count);

    for (size_t i = 0; i < rows + kmeans->chosen->count; i++) {
        const double *point = i < rows ? kmeans->sample->rows + i * columns
                                       : kmeans->chosen->centres + (i - rows) * columns;
        if (columns > 1)
            values[i] = cblas_ddot((int)columns, point, 1, axes->directions + axis * columns, 1) *
                        kmeans->space->unit;
        else if (axis == 0)
            values[i] = adit_axis_leave(kmeans->space->axes, *point);
        else
            values[i] = i < rows
                            ? kmeans->sample_clusters[i] + 0.8 + 0.4 * adit_random_uniform(1, i)
                            : (double)(i - rows) + 1;
    }
    return values;
}

/* Spans all points, unless a few would squeeze the rest together. */
static void fit_axis(AditChartAxis *axis, const double *values, size_t count)
{
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    const size_t tail = (size_t)(TAIL * (double)count);

    adit_sort_numbers(sorted, count);

    const double bulk = sorted[count - 1 - tail] - sorted[tail];
    const double low = bulk > 0 ? fmax(sorted[0], sorted[tail] - bulk / 2) : sorted[0];
    const double high =
        bulk > 0 ? fmin(sorted[count - 1], sorted[count - 1 - tail] + bulk / 2) : sorted[count - 1];
    const double margin =
        high > low ? fmax((high - low) / 25, fabs(high) * 1e-12) : fmax(fabs(high) / 10, 1);

    axis->low = low - margin;
    axis->high = high + margin;
}

static char *name_axis(const AditKmeans *kmeans, const AditRun *run, const AditPrincipalAxes *axes,
                       size_t axis)
{
    const double squares =
        pow(axes->deviations[axis % axes->count], 2) * (double)run->loop->row_count;

    if (kmeans->space->columns == 1)
        return g_strdup(axis == 0 ? adit_column_get_name(run->selection->inputs->pdata[0])
                                  : _("Cluster"));
    return g_strdup_printf(_("Principal axis %zu (%.0f%% of the variance)"), axis + 1,
                           squares > 0 ? 100 * squares / kmeans->space->squares : 0);
}

static AditFigure *plot_clusters(const AditKmeans *kmeans, const AditRun *run,
                                 const AditPrincipalAxes *axes)
{
    const size_t rows = kmeans->sample->count;
    const size_t count = kmeans->chosen->count;
    const size_t points = rows + (count <= MOST_DRAWN_CENTRES ? count : 0);
    g_autofree double *x = project(kmeans, axes, 0);
    g_autofree double *y = project(kmeans, axes, 1);
    g_autofree char *x_label = name_axis(kmeans, run, axes, 0);
    g_autofree char *y_label = name_axis(kmeans, run, axes, 1);
    AditFigure *figure = adit_figure_new_chart("clusters", _("Cluster plot"), x_label, y_label);
    AditChart *chart = &figure->chart;
    size_t beyond = 0;

    fit_axis(&chart->x, x, points);
    fit_axis(&chart->y, y, points);
    chart->y.is_whole = kmeans->space->columns == 1;
    add_cluster_series(chart, ADIT_SERIES_DOTS, count);
    for (size_t i = 0; i < points; i++) {
        if (x[i] < chart->x.low || x[i] > chart->x.high || y[i] < chart->y.low ||
            y[i] > chart->y.high)
            beyond++;
        else if (i < rows)
            adit_points_add(
                g_array_index(chart->series, AditSeries, kmeans->sample_clusters[i]).points, x[i],
                y[i], (size_t)kmeans->sample->numbers[i]);
        else
            adit_points_add(adit_chart_add_series(chart, ADIT_SERIES_CENTRE, i - rows), x[i], y[i],
                            0);
    }

    g_autofree char *note =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%s mark lies beyond the axes",
                                    "%s marks lie beyond the axes", beyond),
                        adit_format_count(beyond, ADIT_TEXT));
    figure->subtitle = describe_sample(kmeans, run, beyond > 0 ? note : NULL);
    return figure;
}

static AditFigure *plot_profiles(const AditKmeans *kmeans, const AditRun *run)
{
    const GPtrArray *inputs = run->selection->inputs;
    const size_t down = MIN(inputs->len, MOST_PROFILE_INPUTS);
    const size_t across = MIN(kmeans->chosen->count, MOST_PROFILES);
    g_autofree size_t *order = adit_kmeans_rank_inputs(kmeans);
    AditMatrix matrix = {.rows = {g_ptr_array_new_with_free_func(g_free), _("Input")},
                         .columns = {name_clusters(across), _("Cluster"), TRUE},
                         .values = g_new(double, down *across),
                         .limit = 1,
                         .legend = _("SDs from the mean")};

    for (size_t i = 0; i < down; i++) {
        g_ptr_array_add(matrix.rows.names, g_strdup(adit_column_get_name(inputs->pdata[order[i]])));
        for (size_t cluster = 0; cluster < across; cluster++) {
            const double value = adit_kmeans_get_profile(kmeans, cluster, order[i]);
            matrix.values[i * across + cluster] = value;
            matrix.limit = CLAMP(ceil(fabs(value)), matrix.limit, LARGEST_PROFILE);
        }
    }

    AditFigure *figure = adit_figure_new_matrix("profiles", _("Profiles"), matrix);
    g_autoptr(GString) subtitle = g_string_new(run->dataset->name);
    g_string_append_printf(subtitle,
                           down < inputs->len
                               ? _(" · the %zu inputs that part the clusters most")
                               : _(" · inputs that part the clusters most come first"),
                           down);
    if (across < kmeans->chosen->count)
        g_string_append_printf(subtitle, _(" · the first %zu clusters"), across);
    figure->subtitle = g_strdup(subtitle->str);
    return figure;
}

static int compare_heights(const void *one, const void *other)
{
    const double first = ((const AditPoint *)one)->y;
    const double second = ((const AditPoint *)other)->y;

    return (first < second) - (first > second);
}

static void add_guide(AditChart *chart, AditPoint from, AditPoint to)
{
    g_array_append_vals(adit_chart_add_series(chart, ADIT_SERIES_GUIDE, 0), (AditPoint[]){from, to},
                        2);
}

static AditFigure *plot_silhouettes(const AditKmeans *kmeans, const AditRun *run)
{
    const double mean = kmeans->chosen->silhouette;
    g_autofree char *note =
        g_strdup_printf(_("mean %s, dashed"), adit_format_number(mean, 3, ADIT_TEXT));
    AditFigure *figure = adit_figure_new_chart("silhouette", _("Silhouette"), _("Rows, by cluster"),
                                               _("Silhouette"));
    AditChart *chart = &figure->chart;
    double place = 0;

    add_cluster_series(chart, ADIT_SERIES_AREA, kmeans->chosen->count);
    for (size_t i = 0; i < kmeans->sample->count; i++) {
        adit_points_add(g_array_index(chart->series, AditSeries, kmeans->sample_clusters[i]).points,
                        0, kmeans->sample_silhouettes[i], (size_t)kmeans->sample->numbers[i]);
        chart->y.low = fmin(chart->y.low, floor(10 * kmeans->sample_silhouettes[i]) / 10);
    }
    for (size_t cluster = 0; cluster < kmeans->chosen->count; cluster++) {
        GArray *points = g_array_index(chart->series, AditSeries, cluster).points;

        g_array_sort(points, compare_heights);
        for (guint i = 0; i < points->len; i++)
            g_array_index(points, AditPoint, i).x = ++place;
    }
    chart->x = (AditChartAxis){chart->x.label, 0.5, place + 0.5, TRUE};
    add_guide(chart, (AditPoint){chart->x.low, mean}, (AditPoint){chart->x.high, mean});
    figure->subtitle = describe_sample(kmeans, run, note);
    return figure;
}

/* Takes `subtitle`. */
static AditChart *add_line(const AditRun *run, const char *id, const char *title, const char *table,
                           guint column, char *subtitle)
{
    const AditTable *shown = adit_report_find_table(run->report, table)->shown;
    const AditColumn *x = adit_table_get_column(shown, 0);
    const AditColumn *y = adit_table_get_column(shown, column);
    AditFigure *figure =
        adit_figure_new_line(id, title, x, adit_column_get_name(x), y, adit_column_get_name(y));

    figure->subtitle = subtitle;
    g_ptr_array_add(run->report->figures, figure);
    return &figure->chart;
}

static void plot_range(const AditKmeans *kmeans, const AditRun *run)
{
    enum { WITHIN = 1, SILHOUETTE = 3 };
    const double chosen = (double)kmeans->chosen->count;
    g_autofree char *note =
        g_strdup_printf(_("%zu clusters have the best silhouette"), kmeans->chosen->count);
    AditChart *charts[] = {
        add_line(run, "elbow", _("Elbow chart"), "range", WITHIN,
                 g_strjoin(" · ", run->dataset->name, note, NULL)),
        add_line(run, "silhouettes", _("Silhouette by clusters"), "range", SILHOUETTE,
                 describe_sample(kmeans, run, note)),
    };

    for (size_t i = 0; i < G_N_ELEMENTS(charts); i++) {
        charts[i]->x.low = (double)((const AditClustering *)kmeans->tried->pdata[0])->count - 0.5;
        charts[i]->x.high += 0.5;
        add_guide(charts[i], (AditPoint){chosen, charts[i]->y.low},
                  (AditPoint){chosen, charts[i]->y.high});
    }
}

gboolean adit_kmeans_add_figures(const AditKmeans *kmeans, const AditRun *run, GError **error)
{
    GPtrArray *figures = run->report->figures;
    g_autoptr(AditPrincipalAxes) axes = adit_principal_axes_find(run->loop, kmeans->space, error);

    if (!axes)
        return FALSE;
    g_ptr_array_add(figures, plot_clusters(kmeans, run, axes));
    if (kmeans->chosen->count > 1)
        g_ptr_array_add(figures, plot_profiles(kmeans, run));
    if (kmeans->sample_silhouettes)
        g_ptr_array_add(figures, plot_silhouettes(kmeans, run));
    if (kmeans->tried->len > 1)
        plot_range(kmeans, run);
    add_line(run, "convergence", _("Convergence"), "convergence", 1, g_strdup(run->dataset->name));
    return TRUE;
}
