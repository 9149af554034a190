/* A table of genes and subjects, as dictionary learning sees it. */
#include "engine/methods/bicluster/expression.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/data/order.h"
#include "engine/methods/common/space.h"
#include "engine/run/job.h"
#include "engine/run/shares.h"
#include "kernels/cpu/kernels.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

enum {
    VALUES_PER_TASK = 16384,
    STRANDS = 4,
    FETCHED_GENES = 4,
    FETCHED_VALUES = 64,
    POOLED_VALUES = 1 << 20
};

/* A sum of squares between this and its inverse has neither overflowed nor lost digits. */
#define LEAST_SAFE_SQUARES 1e-280

/* Beyond these, squares of a table that is left in its own units could overflow or vanish in a
 * device's single precision. */
#define LARGEST_UNSCALED 1e15
#define SMALLEST_UNSCALED 1e-15

/* A gene with this share of the table's norm has over four fifths of its squares. */
#define HEAVY 0.9

/* What some genes hold. */
typedef struct {
    double largest; /* in size, if any comes near the limit */
    double norm;    /* once they are centred */
    size_t gaps;
    double heaviest; /* of the total alone: the largest norm of a gene, if any may be heavy */
} Tally;

typedef struct {
    AditExpression *table;
    const AditRun *run;
    gboolean has_genes_in_rows;
    Tally *tallies;    /* of each task */
    double factors[2]; /* their product might overflow */
} Reading;

static size_t count_task_genes(const AditExpression *table)
{
    return MAX(VALUES_PER_TASK / table->subjects, 1);
}

size_t adit_expression_count_tasks(const AditExpression *table)
{
    return adit_divide_up(table->genes, count_task_genes(table));
}

AditGeneRange adit_expression_get_task(const AditExpression *table, const AditTask *task)
{
    const size_t first = task->index * count_task_genes(table);

    return (AditGeneRange){first, MIN(first + count_task_genes(table), table->genes)};
}

/* Each short column lies apart from the next, where the processor does not foresee it. */
static void fetch_column(const AditSelection *selection, size_t input)
{
    const double *values = adit_column_peek_values(selection->inputs->pdata[input]);

    for (size_t i = 0; values && i < MIN(selection->row_count, FETCHED_VALUES);
         i += ADIT_ALIGNMENT / sizeof(double))
        __builtin_prefetch(values + selection->rows[i]);
}

static void copy_from_columns(const Reading *reading, AditGeneRange range)
{
    const AditSelection *selection = reading->run->selection;
    const AditExpression *table = reading->table;

    for (size_t gene = range.first; gene < range.end; gene++) {
        fetch_column(selection, MIN(gene + FETCHED_GENES, table->genes - 1));
        adit_column_gather(selection->inputs->pdata[gene], selection->rows, selection->row_count,
                           table->values + gene * table->subjects + reading->run->loop->first);
    }
}

static void copy_from_rows(const Reading *reading, AditGeneRange range, double *line)
{
    const AditSelection *selection = reading->run->selection;
    const size_t subjects = reading->table->subjects;
    const size_t earlier = reading->run->loop->first;
    const size_t first = MAX(range.first, earlier);
    const size_t end = MIN(range.end, earlier + selection->row_count);

    for (size_t subject = 0; first < end && subject < subjects; subject++) {
        adit_column_gather(selection->inputs->pdata[subject], selection->rows + (first - earlier),
                           end - first, line);
        for (size_t gene = first; gene < end; gene++)
            reading->table->values[gene * subjects + subject] = line[gene - first];
    }
}

/* As much of them as this rank has. */
static void copy_genes(void *data, const AditTask *task)
{
    const Reading *reading = data;
    const AditGeneRange range = adit_expression_get_task(reading->table, task);

    if (reading->has_genes_in_rows)
        copy_from_rows(reading, range, task->scratch);
    else
        copy_from_columns(reading, range);
}

/* The mean of the values less the origin, or NaN if there is a gap or a value near the limit. */
static double find_plain_mean(const double *values, size_t count, double origin)
{
    double sums[STRANDS] = {0};
    double sizes[STRANDS] = {0};
    size_t first = 0;

    for (; first + STRANDS <= count; first += STRANDS) {
#pragma omp simd
        for (size_t i = 0; i < STRANDS; i++) {
            sums[i] += values[first + i] - origin;
            sizes[i] += fabs(values[first + i]);
        }
    }

    double sum = 0;
    double size = 0;
    for (size_t i = 0; i < STRANDS; i++) {
        sum += sums[i];
        size += sizes[i];
    }
    for (size_t i = first; i < count; i++) {
        sum += values[i] - origin;
        size += fabs(values[i]);
    }
    return size < ADIT_LARGEST_VALUE / (double)count ? sum / (double)count : NAN;
}

static double find_awkward_mean(const double *values, size_t count, double origin, Tally *tally)
{
    double mean = 0;
    size_t known = 0;

    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        tally->largest = fmax(tally->largest, fabs(values[i]));
        mean += (values[i] - origin - mean) / (double)++known;
    }
    tally->gaps += count - known;
    return mean;
}

/* About its first known value, so that a constant gene becomes exactly 0. A gap becomes the mean.
 */
static void centre_gene(double *values, size_t count, Tally *tally)
{
    double origin = NAN;

    for (size_t i = 0; i < count && isnan(origin); i++)
        origin = values[i];

    double mean = find_plain_mean(values, count, origin);
    if (isnan(mean))
        mean = find_awkward_mean(values, count, origin, tally);
    for (size_t i = 0; i < count; i++) {
        const double centred = values[i] - origin - mean;
        values[i] = isnan(centred) ? 0 : centred;
    }
}

static void centre_genes(void *data, const AditTask *task)
{
    const Reading *reading = data;
    const AditGeneRange range = adit_expression_get_task(reading->table, task);
    const size_t subjects = reading->table->subjects;
    const size_t count = (range.end - range.first) * subjects;
    double *values = reading->table->values + range.first * subjects;
    Tally tally = {0};

    if (!reading->run->loop->peers)
        copy_genes(data, task);
    for (size_t at = 0; at < count; at += subjects)
        centre_gene(values + at, subjects, &tally);

    const double squares = cblas_ddot((int)count, values, 1, values, 1);
    tally.norm = squares > LEAST_SAFE_SQUARES && squares < 1 / LEAST_SAFE_SQUARES
                     ? sqrt(squares)
                     : cblas_dnrm2((int)count, values, 1);
    reading->tallies[task->index] = tally;
}

static void scale_genes(void *data, const AditTask *task)
{
    const Reading reading = *(const Reading *)data;
    const AditGeneRange range = adit_expression_get_task(reading.table, task);
    const size_t subjects = reading.table->subjects;
    double *values = reading.table->values;

    for (size_t i = range.first * subjects; i < range.end * subjects; i++)
        values[i] = values[i] * reading.factors[0] * reading.factors[1];
}

static double find_heaviest(const AditExpression *table, size_t task)
{
    const AditGeneRange range = adit_expression_get_task(table, &(AditTask){.index = task});
    double heaviest = 0;

    for (size_t gene = range.first; gene < range.end; gene++)
        heaviest =
            fmax(heaviest, cblas_dnrm2((int)table->subjects, adit_expression_get(table, gene), 1));
    return heaviest;
}

/* Ranks first pool their rows. Otherwise genes are centred as they are copied, while in the cache.
 */
static Tally copy_and_centre(Reading *reading)
{
    const AditLoop *loop = reading->run->loop;
    const AditExpression *table = reading->table;
    const size_t tasks = adit_expression_count_tasks(table);
    const size_t cells = table->genes * table->subjects;
    const size_t scratch_size = count_task_genes(table) * sizeof(double);
    g_autofree Tally *tallies = g_new0(Tally, tasks);
    Tally total = {0};

    if (loop->peers && adit_team_run(loop->team, tasks, scratch_size, copy_genes, reading)) {
        /* In pieces, since a sum takes two more copies. */
        for (size_t first = 0; first < cells; first += POOLED_VALUES)
            adit_peers_add(loop->peers, table->values + first, MIN(cells - first, POOLED_VALUES));
    }
    reading->tallies = tallies;
    adit_team_run(loop->team, tasks, scratch_size, centre_genes, reading);
    reading->tallies = NULL;
    for (size_t i = 0; i < tasks; i++)
        total = (Tally){fmax(total.largest, tallies[i].largest), hypot(total.norm, tallies[i].norm),
                        total.gaps + tallies[i].gaps};
    for (size_t i = 0; i < tasks; i++) {
        if (tallies[i].norm > HEAVY * total.norm)
            total.heaviest = find_heaviest(table, i);
    }
    return total;
}

static gboolean check_values(const Tally *total, const AditRun *run, GError **error)
{
    for (guint j = 0; isinf(total->largest) && j < run->selection->inputs->len; j++) {
        if (!adit_check_finite(run->selection->inputs->pdata[j], run, error))
            return FALSE;
    }
    return total->largest <= ADIT_LARGEST_VALUE ||
           adit_fail(
               error, ADIT_ERROR_DATA,
               _("The table holds a value beyond ±1e300, which is too large to compute with."));
}

static gboolean pack(Reading *reading, GError **error)
{
    const AditRun *run = reading->run;
    AditExpression *table = reading->table;
    const Tally total = copy_and_centre(reading);
    const double cells = (double)table->genes * (double)table->subjects;
    const double spread = total.norm / sqrt(cells);
    const double wanted = adit_job_get_number(run->job, "spread");

    if (!adit_team_check(run->loop->team, error) || !check_values(&total, run, error))
        return FALSE;
    if (spread == 0)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("No gene differs between the subjects, so there is nothing to find."));
    if (wanted == 0 && !(spread < LARGEST_UNSCALED && spread > SMALLEST_UNSCALED))
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The values are too large or too small to use as they are. Set a spread "
                           "(--spread), such as 0.6."));
    adit_warn_of_filled_gaps(run->report, total.gaps);
    if (table->genes > 1 && total.heaviest > HEAVY * total.norm)
        adit_report_warn(run->report,
                         _("One gene holds %.0f%% of the variance, and so decides the result. All "
                           "genes should be in one unit."),
                         100 * pow(total.heaviest / total.norm, 2));
    table->unit = wanted > 0 ? spread / wanted : 1;
    table->squares = cells * pow(wanted > 0 ? wanted : spread, 2);
    reading->factors[0] = ldexp(1, -MAX(ilogb(spread), DBL_MIN_EXP));
    reading->factors[1] = wanted / (spread * reading->factors[0]);
    if (wanted > 0)
        adit_team_run(run->loop->team, adit_expression_count_tasks(table), 0, scale_genes, reading);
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

static AditColumn *collect_numbers(const AditRun *run)
{
    const AditSelection *selection = run->selection;
    double *numbers = g_new(double, selection->row_count + 1);

    for (size_t i = 0; i < selection->row_count; i++)
        numbers[i] = (double)adit_dataset_number_row(run->dataset, selection->rows[i]);

    g_autoptr(AditColumn) own = adit_column_new_numeric("row", numbers, selection->row_count);
    return run->loop->peers ? adit_share_collect(run->loop->peers, own) : g_steal_pointer(&own);
}

void adit_expression_read_names(AditExpression *table, const AditRun *run)
{
    const gboolean has_genes_in_rows = adit_job_is_on(run->job, "genes-in-rows");
    const AditSelection *selection = run->selection;
    g_autofree const char **headings = g_new(const char *, selection->inputs->len);
    AditColumn *of_rows =
        collect_texts(run, adit_selection_find_names(selection, run->dataset->table));

    for (guint j = 0; j < selection->inputs->len; j++)
        headings[j] = adit_column_get_name(selection->inputs->pdata[j]);

    AditColumn *of_columns = adit_column_new_text("column", headings, selection->inputs->len);
    table->gene_names = has_genes_in_rows ? of_rows : of_columns;
    table->subject_names = has_genes_in_rows ? of_columns : of_rows;
    *(has_genes_in_rows ? &table->gene_rows : &table->subject_rows) = collect_numbers(run);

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

    *table = (AditExpression){turns ? loop->row_count : loop->input_count,
                              turns ? loop->input_count : loop->row_count};
    if (table->subjects < 2)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Biclusters need at least two subjects. If the rows are genes, say so "
                           "(--genes-in-rows)."));
    if (!adit_memory_check((double)table->genes * (double)table->subjects * sizeof(double),
                           _("A packed copy of the table"), error))
        return FALSE;
    adit_monitor_begin(adit_team_get_monitor(loop->team), N_("Centring the genes"), 1);
    table->values = adit_team_allocate(loop->team, table->genes, table->subjects * sizeof(double));
    return pack(&(Reading){table, run, turns}, error);
}

void adit_expression_clear(AditExpression *table)
{
    g_clear_pointer(&table->values, g_free);
    g_clear_pointer(&table->gene_names, adit_column_unref);
    g_clear_pointer(&table->subject_names, adit_column_unref);
    g_clear_pointer(&table->classes, adit_column_unref);
    g_clear_pointer(&table->subject_rows, adit_column_unref);
    g_clear_pointer(&table->gene_rows, adit_column_unref);
}
