/* The space in which a method sees its inputs. */
#include "engine/methods/common/space.h"

#include "engine/base/error.h"
#include "engine/run/job.h"

#include <math.h>

enum { FETCHED_VALUES = 32 }; /* of scattered rows, in later columns */

/* Below this, a reciprocal could overflow. */
#define SMALLEST_SPREAD 1e-300

/* Beside the square of a value so many times another, that of the other keeps few digits. */
#define GIANT 1e6

gboolean adit_fail_as_infinite(const char *name, size_t row_number, GError **error)
{
    return adit_fail(error, ADIT_ERROR_DATA,
                     _("Column “%s” is infinite in row %zu of the data. Correct the value, or "
                       "write NA in its place."),
                     name, row_number);
}

gboolean adit_check_finite(const AditColumn *column, const AditRun *run, GError **error)
{
    const AditSelection *selection = run->selection;
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(size_t));

    for (size_t i = 0; numbers->len == 0 && i < selection->row_count; i++) {
        if (isinf(adit_column_get_number(column, selection->rows[i])))
            g_array_append_vals(
                numbers, &(size_t){adit_dataset_number_row(run->dataset, selection->rows[i])}, 1);
    }
    adit_peers_gather_array(run->loop->peers, numbers);
    return numbers->len == 0 || adit_fail_as_infinite(adit_column_get_name(column),
                                                      g_array_index(numbers, size_t, 0), error);
}

gboolean adit_check_size(const AditMoments *moments, const char *name, GError **error)
{
    return !(MAX(-moments->minimum, moments->maximum) > ADIT_LARGEST_VALUE) ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("Column “%s” holds a value beyond ±1e300, which is too large to compute "
                       "with."),
                     name);
}

static gboolean check_values(const AditMoments *moments, const AditColumn *column,
                             const AditRun *run, GError **error)
{
    const char *name = adit_column_get_name(column);

    if (moments->infinite > 0)
        return adit_check_finite(column, run, error);
    if (!adit_check_size(moments, name, error))
        return FALSE;
    if (moments->maximum > moments->minimum && moments->deviation < SMALLEST_SPREAD)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("Column “%s” varies by less than 1e-300, which is too little to compute "
                           "with."),
                         name);
    return TRUE;
}

void adit_warn_of_filled_gaps(AditReport *report, size_t filled)
{
    if (filled > 0)
        adit_report_warn(
            report,
            g_dngettext(GETTEXT_PACKAGE, "%s missing value is replaced by the mean of its column.",
                        "%s missing values are replaced by the means of their columns.", filled),
            adit_format_count(filled, ADIT_TEXT));
}

void adit_warn_of_constants(AditReport *report, const GPtrArray *columns)
{
    g_autofree char *names = adit_columns_list_names(columns);

    if (columns->len > 0)
        adit_report_warn(report,
                         g_dngettext(GETTEXT_PACKAGE, "Column %s is constant, and has no effect.",
                                     "Columns %s are constant, and have no effect.", columns->len),
                         names);
}

static gboolean has_dwarf(const AditRun *run, const AditColumn *column, double giant, double other)
{
    gboolean is_found = FALSE;

    for (size_t i = 0; !is_found && i < run->selection->row_count; i++) {
        const double value = adit_column_get_number(column, run->selection->rows[i]);
        is_found = value != other && GIANT * fabs(value) < fabs(giant);
    }
    return adit_peers_total(run->loop->peers, is_found ? 1 : 0, NULL) > 0;
}

/* No variance exceeds (maximum − mean)(mean − minimum), and one comes near it only if every value
 * is near one of the two. With ends so unlike, the far one is most likely a code for missing. */
static void warn_of_giant(const AditRun *run, const AditColumn *column, const AditMoments *moments)
{
    const gboolean is_high = moments->maximum > -moments->minimum;
    const double giant = is_high ? moments->maximum : moments->minimum;
    const double other = is_high ? moments->minimum : moments->maximum;
    const double bound = (moments->maximum - moments->mean) / moments->deviation *
                         ((moments->mean - moments->minimum) / moments->deviation);

    if (fabs(giant) > GIANT * fmax(fabs(other), 1) && bound < 1.01 &&
        has_dwarf(run, column, giant, other))
        adit_report_warn(run->report,
                         _("Column “%s” holds %s, which dwarfs its other values, so that rounding "
                           "may spoil their figures. If it means missing, add it to Missing words "
                           "(--missing-words)."),
                         adit_column_get_name(column),
                         adit_format_number(giant, ADIT_DIGITS_EXACT, ADIT_TEXT));
}

static void warn(const AditRun *run, const AditMoments *moments)
{
    g_autoptr(GPtrArray) constant = g_ptr_array_new();
    size_t filled = 0;

    for (guint column = 0; column < run->selection->inputs->len; column++) {
        filled += run->loop->row_count - moments[column].count;
        if (moments[column].minimum == moments[column].maximum)
            g_ptr_array_add(constant, run->selection->inputs->pdata[column]);
        else
            warn_of_giant(run, run->selection->inputs->pdata[column], &moments[column]);
    }
    adit_warn_of_constants(run->report, constant);
    adit_warn_of_filled_gaps(run->report, filled);
}

static double choose_divisor(const AditJob *job, const AditMoments *moments)
{
    if (moments->minimum == moments->maximum || adit_job_is(job, "scale", "none"))
        return 1;
    return adit_job_is(job, "scale", "range") ? moments->maximum - moments->minimum
                                              : moments->deviation;
}

AditSpace *adit_space_fit(const AditRun *run, GError **error)
{
    const GPtrArray *inputs = run->selection->inputs;
    g_autofree AditMoments *moments = adit_moments_measure(run->loop, error);
    double widest = 0;

    if (!moments)
        return NULL;
    for (guint column = 0; column < inputs->len; column++) {
        if (!check_values(&moments[column], inputs->pdata[column], run, error))
            return NULL;
        widest = fmax(widest, moments[column].deviation);
    }
    warn(run, moments);

    AditSpace *space = adit_space_new(
        inputs->len,
        adit_job_is(run->job, "scale", "none") && widest > 0 ? ldexp(1, ilogb(widest)) : 1);
    for (guint column = 0; column < inputs->len; column++) {
        double factor = 1 / (choose_divisor(run->job, &moments[column]) * space->unit);
        space->axes[column] =
            (AditAxis){moments[column].mean, factor, fmax(moments[column].deviation, 0) * factor};
        space->spread = hypot(space->spread, space->axes[column].spread);
        space->squares += pow(space->axes[column].spread, 2) * ((double)moments[column].count - 1);
    }
    return space;
}

AditSpace *adit_space_new(size_t columns, double unit)
{
    AditSpace space = {columns, g_new0(AditAxis, columns), unit, .kernels = adit_kernels_get()};

    return g_memdup2(&space, sizeof space);
}

void adit_space_free(AditSpace *space)
{
    g_free(space->axes);
    g_free(space);
}

/* Whoever reads a run goes on with the next, from more columns than the processor follows. */
static void read_run(const AditSpace *space, const AditAxis *axis, const double *values,
                     size_t count, double *line)
{
    for (size_t i = count; i < 2 * count; i += ADIT_ALIGNMENT / sizeof(double))
        __builtin_prefetch(values + i, 0, 2);
    space->kernels->enter(values, count, axis->mean, axis->factor, line);
}

static void read_scattered(AditAxis axis, const double *values, const double *later,
                           const uint32_t *rows, size_t count, double *line)
{
    for (size_t i = 0; i < count; i++) {
        const double coordinate = adit_axis_enter(&axis, values[rows[i]]);

        __builtin_prefetch(later + rows[i]);
        line[i] = isnan(coordinate) ? 0 : coordinate;
    }
}

void adit_space_read(const AditSpace *space, const AditShard *shard, const uint32_t *rows,
                     size_t count, double *lines, size_t stride)
{
    const gboolean is_run = count > 1 && adit_rows_are_consecutive(rows, count);
    const size_t ahead = MAX(FETCHED_VALUES / MAX(count, 1), 2);

    for (size_t column = 0; column < space->columns; column++) {
        const AditAxis *axis = &space->axes[column];
        const double *values = adit_column_peek_values(shard->inputs[column]);
        double *line = lines + column * stride;

        if (!values) {
            adit_column_gather(shard->inputs[column], rows, count, line);
            space->kernels->enter(line, count, axis->mean, axis->factor, line);
        } else if (is_run) {
            read_run(space, axis, values + rows[0], count, line);
        } else {
            const double *later =
                adit_column_peek_values(shard->inputs[MIN(column + ahead, space->columns - 1)]);
            read_scattered(*axis, values, later ? later : values, rows, count, line);
        }
    }
}

AditTable *adit_space_to_table(const AditSpace *space, const GPtrArray *inputs)
{
    g_autofree const char **names = g_new(const char *, space->columns);
    double *means = g_new(double, space->columns);
    double *divisors = g_new(double, space->columns);
    GPtrArray *columns = adit_columns_new();

    for (size_t column = 0; column < space->columns; column++) {
        names[column] = adit_column_get_name(inputs->pdata[column]);
        means[column] = space->axes[column].mean;
        divisors[column] = 1 / (space->axes[column].factor * space->unit);
    }
    g_ptr_array_add(columns, adit_column_new_text("input", names, space->columns));
    g_ptr_array_add(columns, adit_column_new_numeric("mean", means, space->columns));
    g_ptr_array_add(columns, adit_column_new_numeric("divisor", divisors, space->columns));
    return adit_table_new(columns);
}

double adit_fixed_point_scale(double bound)
{
    return ldexp(1, 60 - MAX(ilogb(bound), -400));
}
