/* One pass with the finished map: each row's unit and distance, the hits, the classes in each unit,
 * and the quantization and topographic errors. */
#include "engine/base/error.h"
#include "engine/methods/som/som.h"

/* The statistics: these, then for each unit its hits and its count of each class. */
enum { DISTANCES, TWISTS, UNITS };

typedef struct {
    AditSom *som;
    const AditCentres *centres;
    const AditColumn *classes; /* or NULL */
    size_t stride;             /* counts for each unit */
    size_t rows;
    double distance_scale;
    int32_t *row_units;
    double *row_distances;
} Scoring;

static void count_row(const Scoring *scoring, uint32_t row, size_t unit, uint32_t runner_up,
                      int64_t *counts)
{
    int64_t *unit_counts = counts + UNITS + unit * scoring->stride;

    unit_counts[0]++;
    if (scoring->classes && !adit_column_is_missing(scoring->classes, row))
        unit_counts[1 + adit_column_get_key(scoring->classes, row)]++;
    if (runner_up != ADIT_NO_CENTRE &&
        !adit_lattice_touches(&scoring->som->lattice, unit, runner_up))
        counts[TWISTS]++;
}

static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Scoring *scoring = data;
    const AditCentres *centres = scoring->centres;
    AditSearch search = adit_search_take(centres, &(AditArena){block->scratch, 0});
    double distances = 0;

    for (size_t first = 0; first < block->count && !adit_team_is_stopped(block->team);
         first += ADIT_TILE_ROWS) {
        const size_t count = MIN(ADIT_TILE_ROWS, block->count - first);
        const size_t position = block->shard->own_first + block->first + first;
        const uint32_t *rows = block->rows + first;
        AditNearest nearest;

        adit_centres_search_all(centres, block->shard, rows, count, &search, &nearest);
        for (size_t i = 0; i < count; i++) {
            uint32_t unit = centres->centre_of_slot[nearest.slots[i]];
            scoring->row_units[position + i] = (int32_t)unit;
            scoring->row_distances[position + i] = nearest.distances[i] * centres->space->unit;
            distances += nearest.distances[i];
            count_row(scoring, rows[i], unit, nearest.runners_up[i], statistics);
        }
    }
    ((int64_t *)statistics)[DISTANCES] += (int64_t)(distances * scoring->distance_scale);
}

/* Of classes with equal counts, the one that comes first wins. */
static AditColumn *find_majority(const Scoring *scoring, const int64_t *counts)
{
    const size_t units = scoring->som->units;
    int32_t *keys = g_new(int32_t, units);

    for (size_t unit = 0; unit < units; unit++) {
        const int64_t *by_class = counts + UNITS + unit * scoring->stride + 1;
        int64_t most = 0;
        keys[unit] = ADIT_NO_KEY;
        for (size_t key = 0; key + 1 < scoring->stride; key++) {
            keys[unit] = by_class[key] > most ? (int32_t)key : keys[unit];
            most = MAX(most, by_class[key]);
        }
    }
    return adit_column_new_keyed(adit_column_get_name(scoring->classes), keys, units,
                                 adit_column_get_levels(scoring->classes));
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    const Scoring *scoring = data;
    const int64_t *counts = statistics;
    AditSom *som = scoring->som;

    som->quantization_error = (double)counts[DISTANCES] / scoring->distance_scale /
                              (double)scoring->rows * som->space->unit;
    som->topographic_error = (double)counts[TWISTS] / (double)scoring->rows;
    som->hits = g_new(double, som->units);
    for (size_t unit = 0; unit < som->units; unit++)
        som->hits[unit] = (double)counts[UNITS + unit * scoring->stride];
    if (scoring->classes)
        som->majority = find_majority(scoring, counts);
    return FALSE;
}

gboolean adit_som_score(void *model, const AditRun *run, GError **error)
{
    AditSom *som = model;
    AditTeam *team = run->loop->team;
    const size_t rows = run->loop->own_count;
    const AditColumn *classes = som->classes;
    g_autofree int32_t *row_units = adit_team_allocate(team, rows, sizeof(int32_t));
    g_autofree double *row_distances = adit_team_allocate(team, rows, sizeof(double));
    g_autoptr(AditCentres) centres =
        adit_centres_new(som->space, som->codebook, som->units, NULL, NULL, team);
    Scoring scoring = {
        .som = som,
        .centres = centres,
        .classes = classes,
        .stride = 1 + (classes ? adit_column_get_level_count(classes) : 0),
        .rows = run->loop->row_count,
        .distance_scale = adit_centres_get_distance_scale(centres, run->loop->row_count),
        .row_units = row_units,
        .row_distances = row_distances,
    };

    AditStage stage = {
        .name = N_("Placing the rows on the map"),
        .statistics_size = (UNITS + som->units * scoring.stride) * sizeof(int64_t),
        .scratch_size = adit_search_measure(som->space, som->units),
        .accumulate = accumulate,
        .update = update,
    };
    if (!adit_loop_run(run->loop, &stage, &scoring, error))
        return FALSE;

    som->row_units = g_bytes_new_take(g_steal_pointer(&row_units), rows * sizeof(int32_t));
    som->row_distances = adit_column_new_numeric("distance", g_steal_pointer(&row_distances), rows);
    return TRUE;
}
