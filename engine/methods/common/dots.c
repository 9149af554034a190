/* The run's rows as the dots of a chart. */
#include "engine/methods/common/dots.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/run/shares.h"

#include <math.h>

enum { MOST_DOTS = 10000, FEWEST_CLASS_DOTS = 200, MOST_CLASSES = 27, PIECE_ROWS = 8192 };

typedef struct {
    AditPoint point;
    size_t group;
} Dot;

typedef struct {
    const AditDotSource *source;
    const AditRun *run;
    GArray **pieces; /* of Dot */
} Sampling;

static size_t count_keys(const AditColumn *classes)
{
    return classes ? adit_column_get_level_count(classes) : 0;
}

static void sample_piece(void *data, const AditTask *task)
{
    const Sampling *sampling = data;
    const AditDotSource *source = sampling->source;
    const AditDataset *dataset = sampling->run->dataset;
    const AditSelection *selection = sampling->run->selection;
    const int32_t *keys = source->classes ? adit_column_peek_keys(source->classes) : NULL;
    const size_t keyless = count_keys(source->classes);
    const gboolean is_by_row = adit_column_get_rows(source->x) > selection->row_count;
    const size_t end = MIN((task->index + 1) * PIECE_ROWS, selection->row_count);

    for (size_t i = task->index * PIECE_ROWS; i < end; i++) {
        const size_t row = selection->rows[i];
        const size_t group = keys && keys[row] != ADIT_NO_KEY ? (size_t)keys[row] : keyless;

        if (adit_random_uniform(source->seed, dataset->first_row + row) >= source->chances[group])
            continue;

        const Dot dot = {{adit_column_get_number(source->x, is_by_row ? row : i),
                          source->y ? adit_column_get_number(source->y, is_by_row ? row : i) : 0,
                          adit_dataset_number_row(dataset, row)},
                         group};
        if (isfinite(dot.point.x) && isfinite(dot.point.y))
            g_array_append_val(sampling->pieces[task->index], dot);
    }
}

GPtrArray *adit_dots_sample(const AditDotSource *source, const AditRun *run)
{
    const size_t count = adit_divide_up(run->selection->row_count, PIECE_ROWS);
    g_autofree GArray **pieces = g_new0(GArray *, count);
    g_autoptr(GArray) dots = g_array_new(FALSE, FALSE, sizeof(Dot));
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

    for (size_t piece = 0; piece < count; piece++)
        pieces[piece] = g_array_new(FALSE, FALSE, sizeof(Dot));
    adit_team_run(run->loop->team, count, 0, sample_piece, &(Sampling){source, run, pieces});
    for (size_t piece = 0; piece < count; piece++) {
        g_array_append_vals(dots, pieces[piece]->data, pieces[piece]->len);
        g_array_unref(pieces[piece]);
    }
    adit_peers_gather_array(run->loop->peers, dots);

    for (size_t group = 0; group <= count_keys(source->classes); group++)
        g_ptr_array_add(groups, g_array_new(FALSE, FALSE, sizeof(AditPoint)));
    for (guint i = 0; i < dots->len; i++) {
        const Dot *dot = &g_array_index(dots, Dot, i);
        g_array_append_vals(groups->pdata[dot->group], &dot->point, 1);
    }
    return groups;
}

static int compare_sizes(const void *one, const void *other)
{
    return (int)((const AditSeries *)other)->points->len -
           (int)((const AditSeries *)one)->points->len;
}

void adit_dots_stack(AditChart *chart)
{
    g_array_sort(chart->series, compare_sizes);
}

typedef struct {
    const AditColumn *classes;
    double *chances;
} Census;

/* After a count of the rows without a class. */
static void count_classes(const void *data, const AditBlock *block, void *statistics)
{
    const int32_t *keys = adit_column_peek_keys(((const Census *)data)->classes);

    for (size_t i = 0; i < block->count; i++)
        ((int64_t *)statistics)[keys[block->rows[i]] + 1]++;
}

static gboolean favour_rare_classes(void *data, const void *statistics, AditTeam *team)
{
    const Census *census = data;

    for (size_t key = 0; key < count_keys(census->classes); key++)
        census->chances[key] =
            fmax(census->chances[key],
                 FEWEST_CLASS_DOTS / fmax((double)((const int64_t *)statistics)[key + 1], 1));
    return FALSE;
}

static GPtrArray *name_groups(const AditColumn *classes, gboolean has_gaps)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

    for (size_t key = 0; key < count_keys(classes); key++)
        g_ptr_array_add(names, g_strdup(adit_column_get_level(classes, key)));
    if (has_gaps)
        g_ptr_array_add(names, g_strdup(_("(missing)")));
    return names;
}

void adit_dots_plot(AditFigure *figure, const AditColumn *x, const AditColumn *y, size_t rows,
                    const AditRun *run)
{
    const AditColumn *target = run->selection->target;
    g_autoptr(AditColumn) classes =
        target ? adit_share_to_ordered(run->loop->peers, target, MOST_CLASSES) : NULL;
    AditChart *chart = &figure->chart;
    double chances[MOST_CLASSES + 1];
    size_t drawn = 0;

    for (size_t group = 0; group < G_N_ELEMENTS(chances); group++)
        chances[group] = MOST_DOTS / (double)MAX(rows, 1);
    if (classes) {
        const AditStage stage = {.statistics_size = G_N_ELEMENTS(chances) * sizeof(int64_t),
                                 .block_rows = PIECE_ROWS,
                                 .accumulate = count_classes,
                                 .update = favour_rare_classes};
        adit_loop_run(run->loop, &stage, &(Census){classes, chances}, NULL);
        chart->legend = g_strdup(adit_column_get_name(classes));
        chart->groups = name_groups(classes, adit_column_get_whole(target).missing > 0);
    } else if (target) {
        adit_report_warn(run->report, _("Column “%s” has too many values for a colour each."),
                         adit_column_get_name(target));
    }

    g_autoptr(GPtrArray) dots = adit_dots_sample(&(AditDotSource){x, y, classes, chances, 1}, run);
    for (guint group = 0; group < (classes ? chart->groups->len : 1); group++) {
        const GArray *points = dots->pdata[group];
        g_array_append_vals(adit_chart_add_series(chart, ADIT_SERIES_DOTS, group), points->data,
                            points->len);
        drawn += points->len;
    }
    adit_dots_stack(chart);
    figure->subtitle =
        g_strdup_printf(drawn < rows ? _("%s rows · a sample of %s drawn")
                                     : g_dngettext(GETTEXT_PACKAGE, "%s row", "%s rows", rows),
                        adit_format_count(rows, ADIT_TEXT), adit_format_count(drawn, ADIT_TEXT));
}
