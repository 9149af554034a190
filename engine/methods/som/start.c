/* The codebook before training: a sheet on the principal axes, or a table from a file. */
#include "engine/base/error.h"
#include "engine/methods/som/som.h"
#include "engine/report/views.h"

#include <math.h>

/* From −1 at one edge of a side to 1 at the other. */
static double centre_position(double position, size_t units)
{
    return units > 1 ? 2 * position / (double)(units - 1) - 1 : 0;
}

void adit_som_start_from_axes(AditSom *som, const AditPrincipalAxes *axes)
{
    const AditLattice *lattice = &som->lattice;
    const size_t columns = som->space->columns;
    const size_t longer = lattice->width >= lattice->height ? 0 : 1;

    for (size_t unit = 0; unit < som->units; unit++) {
        size_t y = unit / lattice->width;
        double x = (double)(unit % lattice->width) + adit_lattice_get_shift(lattice, y);
        double positions[2] = {centre_position(x, lattice->width),
                               centre_position((double)y, lattice->height)};

        for (size_t axis = 0; axis < MIN(2, axes->count); axis++) {
            double offset = positions[axis ^ longer] * axes->deviations[axis];
            for (size_t j = 0; j < columns; j++)
                som->codebook[unit * columns + j] += offset * axes->directions[axis * columns + j];
        }
    }
}

/* The side of the map that a saved codebook records in the given column, or 0. */
static size_t read_side(const AditTable *table, const char *name)
{
    const AditColumn *column = adit_table_find(table, name, NULL);
    const size_t units = adit_table_get_rows(table);

    if (!column || adit_column_get_type(column) != ADIT_COLUMN_NUMERIC)
        return 0;

    double side = adit_column_get_number(column, units - 1);
    return side >= 1 && side <= (double)units ? (size_t)side : 0;
}

/* Fills in the sides that the job leaves automatic, and checks the others. */
static gboolean adopt_size(AditJob *job, const AditTable *table, GError **error)
{
    const size_t units = adit_table_get_rows(table);
    const size_t saved_width = read_side(table, "unit_x");
    const gboolean is_saved = saved_width > 0 && saved_width * read_side(table, "unit_y") == units;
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

AditTable *adit_som_read_start(AditJob *job, AditMonitor *monitor, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(adit_job_get_text(job, "init-from"));
    g_autoptr(AditDataset) dataset = adit_import(file, &ADIT_IMPORT_DEFAULTS, monitor, error);

    return dataset && adopt_size(job, dataset->table, error) ? adit_table_ref(dataset->table)
                                                             : NULL;
}

static gboolean read_column(AditSom *som, size_t j, const AditColumn *column, GError **error)
{
    const char *name = adit_column_get_name(column);

    if (adit_column_get_type(column) != ADIT_COLUMN_NUMERIC)
        return adit_fail(error, ADIT_ERROR_DATA, _("Column “%s” holds text."), name);
    for (size_t unit = 0; unit < som->units; unit++) {
        double value = adit_axis_enter(&som->space->axes[j], adit_column_get_number(column, unit));
        if (!(fabs(value) <= ADIT_PACKED_LIMIT))
            return adit_fail(error, ADIT_ERROR_DATA,
                             _("Column “%s” is missing in row %zu, or far outside the data."), name,
                             unit + 1);
        som->codebook[unit * som->space->columns + j] = value;
    }
    return TRUE;
}

gboolean adit_som_start_from_table(AditSom *som, const AditTable *table, const GPtrArray *inputs,
                                   GError **error)
{
    for (guint j = 0; j < inputs->len; j++) {
        const char *name = adit_column_get_name(inputs->pdata[j]);
        g_autofree char *exported = adit_tsv_defuse(name);
        const AditColumn *column =
            adit_table_find(table, adit_table_find(table, exported, NULL) ? exported : name, error);

        if (!column || !read_column(som, j, column, error)) {
            g_prefix_error(error, "%s ", _("The starting codebook does not suit the data."));
            return FALSE;
        }
    }
    return TRUE;
}
