/* The U-Matrix: how far apart, in the data, the units lie that touch on the lattice. */
#include "engine/methods/som/som.h"

#include <math.h>

typedef struct {
    const AditSom *som;
    const AditColumn *heights;
    double *values;
} Survey;

/* The distance between two units' vectors, per step of the lattice. */
static double measure_slope(const AditSom *som, size_t from, size_t to)
{
    const size_t columns = som->space->columns;
    double square =
        adit_square_distance(som->codebook + from * columns, som->codebook + to * columns, columns);

    return sqrt(square) * som->space->unit / MAX(adit_lattice_distance(&som->lattice, from, to), 1);
}

static void measure_row_of_units(void *data, const AditTask *task)
{
    const Survey *survey = data;
    const AditLattice *lattice = &survey->som->lattice;

    for (size_t unit = task->index * lattice->width; unit < (task->index + 1) * lattice->width;
         unit++) {
        size_t neighbours[ADIT_MOST_NEIGHBOURS];
        size_t count = adit_lattice_list_neighbours(lattice, unit, neighbours);
        for (size_t i = 0; i < count; i++)
            survey->values[unit] += measure_slope(survey->som, unit, neighbours[i]) / (double)count;
    }
}

AditColumn *adit_som_measure_heights(const AditSom *som, AditTeam *team)
{
    Survey survey = {som, NULL, g_new0(double, som->units)};

    adit_team_run(team, som->lattice.height, 0, measure_row_of_units, &survey);
    return adit_column_new_numeric("height", survey.values, som->units);
}

/* A cell with an odd coordinate lies between the units on either side of it. */
static double measure_cell(const Survey *survey, size_t across, size_t down)
{
    const AditSom *som = survey->som;
    const AditLattice *lattice = &som->lattice;
    const size_t top = down / 2 * lattice->width;
    const size_t bottom = (down + 1) / 2 % lattice->height * lattice->width;
    const size_t left = across / 2;
    const size_t right = (across + 1) / 2 % lattice->width;

    if (across % 2 == 0 && down % 2 == 0)
        return adit_column_get_number(survey->heights, top + left);

    double falling = measure_slope(som, top + left, bottom + right);
    if (across % 2 == 0 || down % 2 == 0)
        return falling;

    /* Of a square's two diagonals, hexagons touch along one only. */
    double rising = measure_slope(som, top + right, bottom + left);
    if (!lattice->hexagonal)
        return (falling + rising) / 2;
    return adit_lattice_get_shift(lattice, down / 2) > 0 ? falling : rising;
}

static void measure_row_of_cells(void *data, const AditTask *task)
{
    const Survey *survey = data;
    const AditLattice *lattice = &survey->som->lattice;
    const size_t width = adit_map_get_cells(lattice, TRUE, lattice->width);

    for (size_t across = 0; across < width; across++)
        survey->values[task->index * width + across] = measure_cell(survey, across, task->index);
}

AditColumn *adit_som_measure_umatrix(const AditSom *som, const AditColumn *heights, AditTeam *team)
{
    const size_t width = adit_map_get_cells(&som->lattice, TRUE, som->lattice.width);
    const size_t height = adit_map_get_cells(&som->lattice, TRUE, som->lattice.height);
    Survey survey = {som, heights, g_new0(double, width *height)};

    adit_team_run(team, height, 0, measure_row_of_cells, &survey);
    return adit_column_new_numeric("distance", survey.values, width * height);
}
