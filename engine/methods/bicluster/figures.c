/* The figures of biclusters. */
#include "engine/base/error.h"
#include "engine/methods/bicluster/bicluster.h"

#include <gsl/gsl_sort_double.h>

enum { MOST_GENES = 360, MOST_SUBJECTS = 400, MOST_LAYERS = 12, MOST_DOTS = 20000 };

#define COLOURED_SHARE 0.98 /* of the cells, that lie within the colours' range */

/* A subject or a gene, with where it goes: by group, and then by falling weight. */
typedef struct {
    size_t index;
    size_t group;
    double weight;
} Seat;

static int compare_seats(const void *first, const void *second)
{
    const Seat *one = first;
    const Seat *other = second;

    if (one->group != other->group)
        return one->group < other->group ? -1 : 1;
    return (one->weight < other->weight) - (one->weight > other->weight);
}

/* With `only`, along that atom. Otherwise each with the bicluster in which it weighs most. */
static GArray *seat_subjects(const AditBiclusters *model, const size_t *only)
{
    const size_t count = model->table.subjects;
    GArray *seats = g_array_sized_new(FALSE, FALSE, sizeof(Seat), (guint)count);

    for (size_t i = 0; i < count; i++)
        g_array_append_vals(
            seats, &(Seat){i, SIZE_MAX, only ? model->dictionary.weights[*only * count + i] : 0},
            1);
    for (size_t k = 0; !only && k < model->dictionary.atoms; k++) {
        for (guint i = 0; i < model->biclusters[k].subjects->len; i++) {
            const AditMember *member = &g_array_index(model->biclusters[k].subjects, AditMember, i);
            Seat *seat = &g_array_index(seats, Seat, member->index);

            if (fabs(member->weight) > fabs(seat->weight))
                *seat = (Seat){member->index, k, member->weight};
        }
    }
    g_array_sort(seats, compare_seats);
    for (size_t i = 0; count > MOST_SUBJECTS && i < MOST_SUBJECTS; i++)
        g_array_index(seats, Seat, i) = g_array_index(seats, Seat, i * count / MOST_SUBJECTS);
    return g_array_set_size(seats, (guint)MIN(count, MOST_SUBJECTS));
}

/* The strongest of some biclusters, each only once. */
static GArray *seat_genes(const AditBiclusters *model, size_t first, size_t end)
{
    g_autoptr(GHashTable) seated = g_hash_table_new(NULL, NULL);
    GArray *seats = g_array_new(FALSE, FALSE, sizeof(Seat));

    for (size_t k = first; k < end; k++) {
        const GArray *genes = model->biclusters[k].genes;
        const size_t full = seats->len + MAX(MOST_GENES / (end - first), 1);

        for (guint i = 0; i < genes->len && seats->len < full; i++) {
            const AditMember *member = &g_array_index(genes, AditMember, i);
            if (g_hash_table_add(seated, GSIZE_TO_POINTER(member->index)))
                g_array_append_vals(seats, &(Seat){member->index, k, member->weight}, 1);
        }
    }
    g_array_sort(seats, compare_seats);
    return seats;
}

static GPtrArray *name_seats(const GArray *seats, const AditColumn *names)
{
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; i < seats->len; i++)
        g_ptr_array_add(list, g_strdup(adit_column_format(
                                  names, g_array_index(seats, Seat, i).index, 0, ADIT_TEXT)));
    return list;
}

static AditColumn *seat_classes(const GArray *seats, const AditColumn *classes)
{
    int32_t *keys = g_new(int32_t, seats->len);

    for (guint i = 0; i < seats->len; i++)
        keys[i] = adit_column_get_key(classes, g_array_index(seats, Seat, i).index);
    return adit_column_new_keyed(adit_column_get_name(classes), keys, seats->len,
                                 adit_column_get_levels(classes));
}

static AditColumn *number_seats(const GArray *seats, const AditColumn *rows)
{
    double *numbers = g_new(double, seats->len);

    for (guint i = 0; i < seats->len; i++)
        numbers[i] = adit_column_get_number(rows, g_array_index(seats, Seat, i).index);
    return adit_column_new_numeric("row", numbers, seats->len);
}

static double choose_limit(const double *values, size_t count)
{
    g_autofree double *sizes = g_new0(double, count);

    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(values[i]);
    gsl_sort(sizes, 1, count);

    const double usual = sizes[(size_t)(COLOURED_SHARE * (double)(count - 1))];
    return g_ascii_strtod(adit_format_rounded(usual > 0 ? usual : sizes[count - 1], 2, ADIT_TEXT),
                          NULL);
}

/* Of the table itself, or with `only` of that atom's layer. Adds nothing without genes. */
static void add_heat_map(const AditBiclusters *model, const size_t *only, AditReport *report)
{
    const AditExpression *table = &model->table;
    const size_t atoms = model->dictionary.atoms;
    g_autoptr(GArray) subjects = seat_subjects(model, only);
    g_autoptr(GArray) genes = seat_genes(model, only ? *only : 0, only ? *only + 1 : atoms);
    g_autofree char *id = only ? g_strdup_printf("layer-%zu", *only + 1) : g_strdup("heatmap");
    g_autofree char *title =
        only ? g_strdup_printf(_("Layer %zu"), *only + 1) : g_strdup(_("Heat map"));
    const size_t width = genes->len;
    const size_t cells = subjects->len * width;

    if (width == 0 || cells == 0)
        return;

    AditMatrix matrix = {
        {name_seats(subjects, table->subject_names), _("Subject")},
        {name_seats(genes, table->gene_names), _("Gene"), TRUE},
        g_new(double, cells),
        .legend = _("Difference from the gene's mean"),
        .row_classes = table->classes ? seat_classes(subjects, table->classes) : NULL,
        .row_numbers = table->subject_rows ? number_seats(subjects, table->subject_rows) : NULL};
    for (size_t cell = 0; cell < cells; cell++) {
        const size_t subject = g_array_index(subjects, Seat, cell / width).index;
        const size_t gene = g_array_index(genes, Seat, cell % width).index;

        matrix.values[cell] =
            table->unit * (only ? model->dictionary.weights[*only * table->subjects + subject] *
                                      model->codes[gene * atoms + *only]
                                : adit_expression_get(table, gene)[subject]);
    }
    matrix.limit = choose_limit(matrix.values, cells);

    AditFigure *figure = adit_figure_new_matrix(id, title, matrix);
    figure->subtitle =
        g_strconcat(only ? _("What this atom explains of its strongest genes")
                         : _("The strongest genes, in the order of the biclusters"),
                    subjects->len < table->subjects ? _("; a sample of the subjects") : "", NULL);
    g_ptr_array_add(report->figures, figure);
}

static void widen(AditChartAxis *axis, double value)
{
    axis->low = fmin(axis->low, 1.1 * value);
    axis->high = fmax(axis->high, 1.1 * value);
}

/* With one atom, against the subjects' order. */
static void add_subjects(const AditBiclusters *model, size_t atom, AditReport *report)
{
    const AditExpression *table = &model->table;
    const gboolean is_pair = model->dictionary.atoms > 1;
    const double *across = model->dictionary.weights;
    const double *up = across + atom * table->subjects;
    const size_t groups = table->classes ? adit_column_get_level_count(table->classes) : 0;
    g_autofree char *id = g_strdup_printf("subjects-%zu", atom + 1);
    g_autofree char *label = g_strdup_printf(_("Atom %zu"), atom + 1);
    g_autofree char *title = is_pair ? g_strdup_printf(_("Subjects on atoms 1 and %zu"), atom + 1)
                                     : g_strdup(_("Subjects on the atom"));
    AditFigure *figure =
        adit_figure_new_chart(id, title, is_pair ? _("Atom 1") : _("Subject"), label);
    AditChart *chart = &figure->chart;

    chart->x.high = chart->y.high = 0.01;
    if (groups > 0) {
        chart->legend = g_strdup(adit_column_get_name(table->classes));
        chart->groups = g_ptr_array_copy(adit_column_get_levels(table->classes),
                                         (GCopyFunc)(GCallback)g_strdup, NULL);
        g_ptr_array_set_free_func(chart->groups, g_free);
    }
    if (groups > 0 && adit_column_get_missing(table->classes) > 0)
        g_ptr_array_add(chart->groups, g_strdup(_("Unknown")));
    for (size_t group = 0; group < (chart->groups ? chart->groups->len : 1); group++)
        adit_chart_add_series(chart, ADIT_SERIES_DOTS, group);
    for (size_t i = 0; i < table->subjects; i += 1 + table->subjects / MOST_DOTS) {
        const size_t group = groups == 0 ? 0
                             : adit_column_is_missing(table->classes, i)
                                 ? groups
                                 : (size_t)adit_column_get_key(table->classes, i);
        const double x = is_pair ? across[i] : (double)i + 1;

        adit_points_add(g_array_index(chart->series, AditSeries, group).points, x, up[i],
                        table->subject_rows ? (size_t)adit_column_get_number(table->subject_rows, i)
                                            : 0);
        widen(&chart->x, x);
        widen(&chart->y, up[i]);
    }
    g_ptr_array_add(report->figures, figure);
}

AditFigure *adit_biclusters_draw_learning(const GArray *stretches)
{
    double *samples = g_new(double, stretches->len);
    double *errors = g_new(double, stretches->len);

    for (guint i = 0; i < stretches->len; i++) {
        const AditLearningSpan *stretch = &g_array_index(stretches, AditLearningSpan, i);
        samples[i] = stretch->samples;
        errors[i] = stretch->squares > 0 ? stretch->errors / stretch->squares : NAN;
    }

    g_autoptr(AditColumn) x = adit_column_new_numeric("samples", samples, stretches->len);
    g_autoptr(AditColumn) y = adit_column_new_numeric("error", errors, stretches->len);
    return adit_figure_new_line("learning", _("Error as it learns"), x, _("Genes seen"), y,
                                _("Share not explained"));
}

void adit_biclusters_draw(const AditBiclusters *model, AditReport *report)
{
    const size_t shown = MIN(model->dictionary.atoms, MOST_LAYERS);

    add_heat_map(model, NULL, report);
    for (size_t k = shown > 1 ? 1 : 0; k < shown; k++)
        add_subjects(model, k, report);
    for (size_t k = 0; k < shown; k++)
        add_heat_map(model, &k, report);
    g_ptr_array_add(report->figures, adit_biclusters_draw_learning(model->stretches));
}
