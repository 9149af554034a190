/* Batch training: each epoch, every unit becomes the mean of the rows, weighted by how near their
 * best units lie to it on the lattice.
 *
 * Rows are summed by best unit first, and the neighbourhood is applied to those sums. */
#include "engine/base/error.h"
#include "engine/methods/som/neighbourhood.h"
#include "engine/methods/som/som.h"

#include <float.h>

enum { PATCH_SIDE = 4, UNITS_PER_TASK = 64 };

/* A plane holds a value for each unit. There is one for each column, then one for the counts. */
typedef struct {
    AditAssigner assigner;
    AditSom *som;
    AditTeam *team;
    AditCentres *centres;
    AditNeighbourhood *neighbourhood;
    size_t epoch;
    const int64_t *changes;
    int64_t *sums;  /* as the changes: one unit after another */
    double *planes; /* of those sums */
    double *spread; /* the planes, once the neighbourhood is applied */
} Batch;

/* Lists the units patch by patch, so that a group of slots holds similar units. */
static uint32_t *order_by_patch(const AditLattice *lattice, AditTeam *team)
{
    uint32_t *order = adit_team_allocate(team, adit_lattice_get_units(lattice), sizeof(uint32_t));
    size_t slot = 0;

    for (size_t top = 0; order && top < lattice->height; top += PATCH_SIDE) {
        for (size_t step = 0; step < lattice->width; step++) {
            size_t x = top / PATCH_SIDE % 2 ? lattice->width - 1 - step : step;
            for (size_t y = top; y < MIN(top + PATCH_SIDE, lattice->height); y++)
                order[slot++] = (uint32_t)(y * lattice->width + x);
        }
    }
    return order;
}

static void take_changes(void *data, const AditTask *task)
{
    const Batch *batch = data;
    const size_t units = batch->som->units;
    const size_t planes = batch->som->space->columns + 1;
    const size_t first = task->index * UNITS_PER_TASK;
    const size_t end = MIN(first + UNITS_PER_TASK, units);

    for (size_t i = first * planes; i < end * planes; i++)
        batch->sums[i] += batch->changes[i];
    for (size_t plane = 0; plane < planes; plane++) {
        for (size_t unit = first; unit < end; unit++)
            batch->planes[plane * units + unit] = (double)batch->sums[unit * planes + plane];
    }
}

static void spread_band(void *data, const AditTask *task)
{
    const Batch *batch = data;
    const size_t bands = adit_neighbourhood_count_bands(batch->neighbourhood);
    const size_t plane = task->index / bands * batch->som->units;

    adit_neighbourhood_spread(batch->neighbourhood, task->index % bands, batch->planes + plane,
                              batch->spread + plane, task->scratch);
}

static void divide(void *data, const AditTask *task)
{
    Batch *batch = data;
    const size_t units = batch->som->units;
    const size_t columns = batch->som->space->columns;
    const size_t first = task->index * UNITS_PER_TASK;
    const double *weights = batch->spread + columns * units;

    for (size_t j = 0; j < columns; j++) {
        const double unscale = 1 / batch->assigner.scales[j];
        for (size_t unit = first; unit < MIN(first + UNITS_PER_TASK, units); unit++) {
            /* A unit so far from every row that its weight underflows stays where it is. */
            if (weights[unit] >= DBL_MIN)
                batch->som->codebook[unit * columns + j] =
                    batch->spread[j * units + unit] / weights[unit] * unscale;
        }
    }
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    Batch *batch = data;
    AditSom *som = batch->som;

    som->epoch_errors[batch->epoch] =
        adit_assigner_get_mean_distance(&batch->assigner, statistics) * som->space->unit;
    batch->changes = (const int64_t *)statistics + ADIT_ASSIGNED_SUMS;
    adit_neighbourhood_set_radius(batch->neighbourhood,
                                  adit_som_get_radius(som, (double)batch->epoch));
    adit_team_run(team, adit_divide_up(som->units, UNITS_PER_TASK), 0, take_changes, batch);
    adit_team_run(team,
                  (som->space->columns + 1) * adit_neighbourhood_count_bands(batch->neighbourhood),
                  adit_neighbourhood_measure_scratch(batch->neighbourhood), spread_band, batch);
    adit_team_run(team, adit_divide_up(som->units, UNITS_PER_TASK), 0, divide, batch);
    if (++batch->epoch == som->epochs)
        return FALSE;

    adit_centres_pack(batch->centres, team);
    adit_som_publish(som, batch->epoch, team);
    return TRUE;
}

static void remember(void *data, AditMemo *memo)
{
    Batch *batch = data;
    const AditSom *som = batch->som;

    ADIT_MEMO_PASS(memo, batch->epoch);
    adit_memo_pass(memo, som->epoch_errors, batch->epoch * sizeof(double));
    adit_memo_pass(memo, som->codebook, som->units * som->space->columns * sizeof(double));
    if (adit_memo_is_recalling(memo))
        adit_centres_pack(batch->centres, batch->team);
}

gboolean adit_som_train_batch(AditSom *som, const AditLoop *loop, const AditPrincipalAxes *axes,
                              GError **error)
{
    AditTeam *team = loop->team;
    const size_t columns = som->space->columns;
    const double *rotation = axes && axes->count == columns ? axes->directions : NULL;
    g_autofree uint32_t *order = order_by_patch(&som->lattice, team);
    g_autofree int64_t *sums =
        adit_team_allocate(team, som->units, (columns + 1) * sizeof(int64_t));
    g_autofree double *planes =
        adit_team_allocate(team, som->units, (columns + 1) * sizeof(double));
    g_autofree double *spread =
        adit_team_allocate(team, som->units, (columns + 1) * sizeof(double));
    g_autoptr(AditNeighbourhood) neighbourhood = adit_neighbourhood_new(&som->lattice, team);
    g_autoptr(AditCentres) centres =
        adit_centres_new(som->space, som->codebook, som->units, order, rotation, team);

    if (!adit_team_check(team, error))
        return FALSE;

    Batch batch = {
        .som = som,
        .team = team,
        .centres = centres,
        .neighbourhood = neighbourhood,
        .sums = sums,
        .planes = planes,
        .spread = spread,
    };
    AditStage stage = {
        .name = N_("Epoch"),
        .passes = som->epochs,
        .block_rows = adit_som_choose_block_rows(loop),
        .update = update,
        .remember = remember,
    };

    adit_assigner_init(&batch.assigner, centres, loop, adit_som_assign_by_boxes, &stage);
    gboolean is_done = adit_loop_run(loop, &stage, &batch, error);
    adit_assigner_clear(&batch.assigner);
    return is_done;
}
