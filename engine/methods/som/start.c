/* The codebook before training: a sheet on the principal axes, or a table from a file. */
#include "engine/base/error.h"
#include "engine/methods/som/som.h"

#include <math.h>

/* A second axis this much shorter than the first is lost in single precision. */
#define FLAT_SHEET 1e-3

/* From −1 at one edge of a side to 1 at the other. */
static double centre_position(double position, size_t units)
{
    return units > 1 ? 2 * position / (double)(units - 1) - 1 : 0;
}

void adit_som_start_from_axes(AditSom *som, const AditPrincipalAxes *axes)
{
    const AditLattice *lattice = &som->lattice;
    const size_t width = MAX(lattice->width, 1);
    const size_t columns = som->space->columns;
    const size_t longer = width >= lattice->height ? 0 : 1;
    /* On rows that lie along a line, the units across the sheet would coincide, and rounding alone
     * would part them. So they fill the gaps between the others. */
    const gboolean is_line =
        axes->count < 2 || axes->deviations[1] < FLAT_SHEET * axes->deviations[0];
    const double slant = is_line ? 1 / (double)MAX(width, lattice->height) : 0;

    for (size_t unit = 0; unit < som->units; unit++) {
        size_t y = unit / width;
        double x = (double)(unit % width) + adit_lattice_get_shift(lattice, y);
        double positions[2] = {centre_position(x, width),
                               centre_position((double)y, lattice->height)};

        positions[longer] += slant * positions[1 - longer];
        for (size_t axis = 0; axis < MIN(2, axes->count); axis++) {
            double offset = positions[axis ^ longer] * axes->deviations[axis];
            for (size_t j = 0; j < columns; j++)
                som->codebook[unit * columns + j] += offset * axes->directions[axis * columns + j];
        }
    }
}

void adit_som_start_clear(AditSomStart *start)
{
    g_clear_pointer(&start->table, adit_table_unref);
    g_free(start->units);
}

/* The column in which an exported codebook has a coordinate of its units, or NULL. */
static const AditColumn *find_coordinate(const AditTable *table, const GPtrArray *inputs,
                                         const char *name)
{
    g_autofree char *exported = adit_columns_find_free_name(inputs, name);
    const AditColumn *column = adit_table_find(table, exported, NULL);

    return column && adit_column_get_type(column) == ADIT_COLUMN_NUMERIC ? column : NULL;
}

/* Gives each row the unit that its coordinates name, and finds the width that they imply. */
static gboolean place_rows(AditSomStart *start, const AditColumn *across, const AditColumn *down,
                           size_t *width, GError **error)
{
    const size_t units = adit_table_get_rows(start->table);
    g_autofree gboolean *is_taken = g_new0(gboolean, units);
    double widest = 1;

    for (size_t row = 0; row < units; row++)
        widest = fmax(widest, adit_column_get_number(across, row));
    for (size_t row = 0; row < units; row++) {
        double x = adit_column_get_number(across, row) - 1;
        double y = adit_column_get_number(down, row) - 1;
        double unit = y * widest + x;
        if (!(x >= 0 && y >= 0 && x == floor(x) && y == floor(y) && unit < (double)units) ||
            fmod((double)units, widest) != 0 || is_taken[(size_t)unit]++)
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("In the starting codebook, “%s” and “%s” do not name each unit of a "
                               "map once. Remove them to take the rows in order."),
                             adit_column_get_name(across), adit_column_get_name(down));
        start->units[row] = (size_t)unit;
    }
    *width = (size_t)widest;
    return TRUE;
}

/* Fills in the sides that the job leaves automatic, and checks the others. */
static gboolean adopt_size(AditJob *job, size_t units, size_t saved_width, GError **error)
{
    const gboolean is_saved = saved_width > 0;
    size_t width = adit_job_get_size(job, "width");
    size_t height = adit_job_get_size(job, "height");

    if (!width)
        width =
            height ? units / height : (is_saved ? saved_width : (size_t)round(sqrt((double)units)));
    width = MAX(width, 1);
    if (!height)
        height = MAX(units / width, 1);

    if ((guint64)width * height != units || MAX(width, height) > ADIT_SOM_LONGEST_SIDE)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The starting codebook has %s rows, which is not one for each unit of a "
                           "%zu × %zu map. Set the width and height to match it."),
                         adit_format_count(units, ADIT_TEXT), width, height);
    if (is_saved && saved_width != width)
        return adit_fail(error, ADIT_ERROR_DATA,
                         _("The starting codebook is of a %zu × %zu map, not of %zu × %zu."),
                         saved_width, units / saved_width, width, height);
    adit_job_set_number(job, "width", (double)width);
    adit_job_set_number(job, "height", (double)height);
    return TRUE;
}

gboolean adit_som_read_start(AditSomStart *start, const AditRun *run, GError **error)
{
    start->table = adit_prototypes_import(run, "codebook.tsv", error);
    if (!start->table)
        return FALSE;

    const size_t units = adit_table_get_rows(start->table);
    const AditColumn *across = find_coordinate(start->table, run->selection->inputs, "unit_x");
    const AditColumn *down = find_coordinate(start->table, run->selection->inputs, "unit_y");
    size_t width = 0;

    start->units = g_new(size_t, units);
    for (size_t row = 0; row < units; row++)
        start->units[row] = row;
    return (!across || !down || place_rows(start, across, down, &width, error)) &&
           adopt_size(run->job, units, width, error);
}

gboolean adit_som_start_from_table(AditSom *som, const AditSomStart *start, const GPtrArray *inputs,
                                   GError **error)
{
    if (adit_prototypes_read(start->table, start->units, inputs, som->space, som->codebook, error))
        return TRUE;
    g_prefix_error(error, "%s ", _("The starting codebook does not suit the data."));
    return FALSE;
}
