/* A table of genes and subjects, as dictionary learning sees it. */
#include "engine/methods/bicluster/expression.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/order.h"
#include "engine/methods/common/space.h"
#include "engine/run/job.h"
#include "engine/run/shares.h"

#include <float.h>
#include <math.h>

enum { VALUES_PER_TASK = 16384 };

/* Beyond these, squares of a table that is left in its own units could overflow or vanish in a
 * device's single precision. */
#define LARGEST_UNSCALED 1e15
#define SMALLEST_UNSCALED 1e-15

/* What some genes hold. */
typedef struct {
    double largest; /* in size */
    double squares;
    size_t gaps;
} Tally;

typedef struct {
    AditExpression *table;
    const AditRun *run;
    gboolean has_genes_in_rows;
    size_t per_task; /* genes, or columns */
    Tally *tallies;
    double factor;
} Reading;

static void copy_columns(void *data, const AditTask *task)
{
    const Reading *reading = data;
    const AditSelection *selection = reading->run->selection;
    const size_t subjects = reading->table->subjects;
    const size_t first = reading->run->loop->first;

    for (size_t j = task->index * reading->per_task;
         j < MIN((task->index + 1) * reading->per_task, selection->inputs->len); j++) {
        double *own = reading->has_genes_in_rows ? task->scratch
                                                 : reading->table->values + j * subjects + first;

        adit_column_gather(selection->inputs->pdata[j], selection->rows, selection->row_count, own);
        for (size_t i = 0; reading->has_genes_in_rows && i < selection->row_count; i++)
            reading->table->values[(first + i) * subjects + j] = own[i];
    }
}

static size_t count_task_values(const Reading *reading, const AditTask *task)
{
    return MIN(reading->per_task, reading->table->genes - task->index * reading->per_task) *
           reading->table->subjects;
}

static double *get_task_values(const Reading *reading, const AditTask *task)
{
    return reading->table->values + task->index * reading->per_task * reading->table->subjects;
}

static void find_largest(void *data, const AditTask *task)
{
    const Reading *reading = data;
    const double *values = get_task_values(reading, task);
    double largest = 0;

    for (size_t i = count_task_values(reading, task); i-- > 0;)
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    reading->tallies[task->index].largest = largest;
}

/* About its first known value, so that a constant gene becomes exactly 0. A gap becomes the mean.
 */
static void centre_gene(double *values, size_t count, double factor, Tally *tally)
{
    double origin = NAN;
    double sum = 0;
    double squares = 0;
    size_t known = 0;

    for (size_t i = 0; i < count && isnan(origin); i++)
        origin = values[i] * factor;
    for (size_t i = 0; i < count; i++) {
        values[i] = values[i] * factor - origin;
        sum += isnan(values[i]) ? 0 : values[i];
        known += isnan(values[i]) ? 0 : 1;
    }
    for (size_t i = 0; i < count; i++) {
        values[i] = isnan(values[i]) ? 0 : values[i] - sum / (double)known;
        squares += values[i] * values[i];
    }
    tally->squares += squares;
    tally->gaps += count - known;
}

static void centre_genes(void *data, const AditTask *task)
{
    const Reading *reading = data;
    const size_t subjects = reading->table->subjects;

    for (size_t at = 0; at < count_task_values(reading, task); at += subjects)
        centre_gene(get_task_values(reading, task) + at, subjects, reading->factor,
                    &reading->tallies[task->index]);
}

static void multiply(void *data, const AditTask *task)
{
    const Reading *reading = data;
    const double factor = reading->factor;
    double *values = get_task_values(reading, task);

    for (size_t i = count_task_values(reading, task); i-- > 0;)
        values[i] *= factor;
}

static Tally run_tasks(Reading *reading, AditTaskFunc function)
{
    const size_t tasks = adit_divide_up(reading->table->genes, reading->per_task);
    g_autofree Tally *tallies = g_new0(Tally, tasks);
    Tally total = {0};

    reading->tallies = tallies;
    adit_team_run(reading->run->loop->team, tasks, 0, function, reading);
    reading->tallies = NULL;
    for (size_t i = 0; i < tasks; i++)
        total = (Tally){fmax(total.largest, tallies[i].largest), total.squares + tallies[i].squares,
                        total.gaps + tallies[i].gaps};
    return total;
}

static gboolean normalise(Reading *reading, GError **error)
{
    const AditRun *run = reading->run;
    AditExpression *table = reading->table;
    const double largest = run_tasks(reading, find_largest).largest;
    const double wanted = adit_job_get_number(run->job, "spread");

    for (guint j = 0; isinf(largest) && j < run->selection->inputs->len; j++) {
        if (!adit_check_finite(run->selection->inputs->pdata[j], run, error))
            return FALSE;
    }
    table->unit = ldexp(1, CLAMP(ilogb(largest), DBL_MIN_EXP, DBL_MAX_EXP - 2));
    reading->factor = 1 / table->unit;

    const Tally centred = run_tasks(reading, centre_genes);
    const double spread = sqrt(centred.squares / (double)table->genes / (double)table->subjects);
    if (!adit_team_check(run->loop->team, error))
        return FALSE;
    if (spread == 0)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("No gene differs between the subjects, so there is nothing to find."));
    if (wanted == 0 &&
        !(spread * table->unit < LARGEST_UNSCALED && spread * table->unit > SMALLEST_UNSCALED))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The values are too large or too small to use as they are. Set a spread "
                           "(--spread), such as 0.6."));
    adit_warn_of_filled_gaps(run->report, centred.gaps);
    reading->factor = wanted > 0 ? wanted / spread : table->unit;
    run_tasks(reading, multiply);
    table->unit /= reading->factor;
    table->squares = centred.squares * reading->factor * reading->factor;
    return adit_team_check(run->loop->team, error);
}

/* The cells of the rows in use as text, or without a column their numbers. */
static AditColumn *collect_texts(const AditRun *run, const AditColumn *column)
{
    const AditSelection *selection = run->selection;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);

    for (size_t i = 0; i < selection->row_count; i++) {
        const size_t row = selection->rows[i];

        if (!column)
            g_ptr_array_add(texts,
                            g_strdup_printf("%zu", adit_dataset_number_row(run->dataset, row)));
        else
            g_ptr_array_add(texts, adit_column_is_missing(column, row)
                                       ? NULL
                                       : g_strdup(adit_column_format(column, row, ADIT_DIGITS_EXACT,
                                                                     ADIT_TEXT)));
    }

    g_autoptr(AditColumn) own = adit_column_new_text(column ? adit_column_get_name(column) : "row",
                                                     (const char *const *)texts->pdata, texts->len);
    return run->loop->peers ? adit_share_collect(run->loop->peers, own) : g_steal_pointer(&own);
}

static void read_names(AditExpression *table, const AditRun *run, gboolean has_genes_in_rows)
{
    const AditSelection *selection = run->selection;
    g_autofree const char **headings = g_new(const char *, selection->inputs->len);
    AditColumn *of_rows =
        collect_texts(run, adit_selection_find_names(selection, run->dataset->table));

    for (guint j = 0; j < selection->inputs->len; j++)
        headings[j] = adit_column_get_name(selection->inputs->pdata[j]);

    AditColumn *of_columns = adit_column_new_text("column", headings, selection->inputs->len);
    table->gene_names = has_genes_in_rows ? of_rows : of_columns;
    table->subject_names = has_genes_in_rows ? of_columns : of_rows;

    g_autoptr(AditColumn) classes =
        selection->target && !has_genes_in_rows ? collect_texts(run, selection->target) : NULL;
    table->classes = classes ? adit_column_to_ordered(classes, ADIT_MOST_CLASSES) : NULL;
    if (classes && !table->classes)
        adit_report_warn(
            run->report,
            _("The class has more than %d values, so the biclusters are not compared with it."),
            ADIT_MOST_CLASSES);
}

gboolean adit_expression_read(AditExpression *table, const AditRun *run, GError **error)
{
    const AditLoop *loop = run->loop;
    const gboolean turns = adit_job_is_on(run->job, "genes-in-rows");
    Reading reading = {table, run, turns, MAX(VALUES_PER_TASK / MAX(loop->own_count, 1), 1)};

    *table = (AditExpression){turns ? loop->row_count : loop->input_count,
                              turns ? loop->input_count : loop->row_count};
    if (table->subjects < 2)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Biclusters need at least two subjects. If the rows are genes, say so "
                           "(--genes-in-rows)."));
    if (!adit_memory_check((double)table->genes * (double)table->subjects * sizeof(double) *
                               (loop->peers ? 2 : 1),
                           _("A packed copy of the table"), error))
        return FALSE;
    adit_monitor_begin(adit_team_get_monitor(loop->team), N_("Centring the genes"), 1);
    table->values = adit_team_allocate(loop->team, table->genes, table->subjects * sizeof(double));
    if (!adit_team_run(loop->team, adit_divide_up(loop->input_count, reading.per_task),
                       turns ? loop->own_count * sizeof(double) : 0, copy_columns, &reading))
        return adit_team_check(loop->team, error);
    adit_peers_add(loop->peers, table->values, table->genes * table->subjects);
    read_names(table, run, turns);
    reading.per_task = MAX(VALUES_PER_TASK / table->subjects, 1);
    return normalise(&reading, error);
}

void adit_expression_clear(AditExpression *table)
{
    g_clear_pointer(&table->values, g_free);
    g_clear_pointer(&table->gene_names, adit_column_unref);
    g_clear_pointer(&table->subject_names, adit_column_unref);
    g_clear_pointer(&table->classes, adit_column_unref);
}
