/* One pass with the finished centres, in double precision: each row's cluster and distance, and
 * each cluster's size, sums of squares and classes. Then the silhouettes of the sample. */
#include "engine/base/error.h"
#include "engine/methods/common/centres.h"
#include "engine/methods/kmeans/kmeans.h"
#include "engine/run/shares.h"

#include <float.h>
#include <math.h>

enum { BLOCK_ROWS = 8192, MOST_CROSS_CELLS = 1000000 };

typedef struct {
    AditKmeans *kmeans;
    const AditCentres *centres;
    int32_t *clusters;
    double *distances;
} Scoring;

/* `lines` holds the row as one of a tile's. Returns its distance. */
static double tally_row(const AditKmeans *kmeans, const double *lines, size_t cluster,
                        double *tally)
{
    const size_t columns = kmeans->space->columns;
    const double *centre = kmeans->chosen->centres + cluster * columns;
    double *sums = tally + ADIT_TALLY_INPUTS;
    double square = 0;

    for (size_t j = 0; j < columns; j++) {
        const double step = lines[j * ADIT_TILE_ROWS] - centre[j];
        sums[2 * j] += step;
        sums[2 * j + 1] += step * step;
        square += step * step;
    }

    const double distance = sqrt(square);
    tally[ADIT_TALLY_ROWS]++;
    tally[ADIT_TALLY_FARTHEST] = MAX(tally[ADIT_TALLY_FARTHEST], distance);
    return distance;
}

static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Scoring *scoring = data;
    const AditKmeans *kmeans = scoring->kmeans;
    const AditCentres *centres = scoring->centres;
    const AditSpace *space = kmeans->space;
    AditSearch search = adit_search_take(centres, &(AditArena){block->scratch, 0});
    double *lines =
        search.lines + space->columns * ADIT_TILE_ROWS; /* searching leaves these alone */

    for (size_t first = 0; first < block->count && !adit_team_is_stopped(block->team);
         first += ADIT_TILE_ROWS) {
        const size_t count = MIN(ADIT_TILE_ROWS, block->count - first);
        const size_t position = block->shard->own_first + block->first + first;
        const uint32_t *rows = block->rows + first;
        AditNearest nearest;

        adit_centres_pack_rows(centres, block->shard, rows, count, lines, search.tile);
        adit_centres_search(centres, block->shard, rows, count, search.tile, centres->groups,
                            centres->group_count, ADIT_SCREEN_BEST, &search, &nearest);
        for (size_t i = 0; i < count; i++) {
            double *tally = (double *)statistics + nearest.slots[i] * kmeans->tally_size;

            scoring->clusters[position + i] = (int32_t)nearest.slots[i];
            scoring->distances[position + i] =
                tally_row(kmeans, lines + i, nearest.slots[i], tally) * space->unit;
            if (kmeans->classes && !adit_column_is_missing(kmeans->classes, rows[i]))
                tally[ADIT_TALLY_INPUTS + 2 * space->columns +
                      (size_t)adit_column_get_key(kmeans->classes, rows[i])]++;
        }
    }
}

static void merge(const void *data, void *earlier, const void *later)
{
    const AditKmeans *kmeans = ((const Scoring *)data)->kmeans;

    for (size_t cluster = 0; cluster < kmeans->chosen->count; cluster++) {
        double *into = (double *)earlier + cluster * kmeans->tally_size;
        const double *from = (const double *)later + cluster * kmeans->tally_size;

        into[ADIT_TALLY_ROWS] += from[ADIT_TALLY_ROWS];
        into[ADIT_TALLY_FARTHEST] = MAX(into[ADIT_TALLY_FARTHEST], from[ADIT_TALLY_FARTHEST]);
        for (size_t i = ADIT_TALLY_INPUTS; i < kmeans->tally_size; i++)
            into[i] += from[i];
    }
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    AditKmeans *kmeans = ((const Scoring *)data)->kmeans;

    kmeans->tallies =
        g_memdup2(statistics, kmeans->chosen->count * kmeans->tally_size * sizeof(double));
    return FALSE;
}

static AditColumn *find_classes(const AditRun *run, size_t clusters)
{
    const AditColumn *target = run->selection->target;
    const size_t most = MIN(ADIT_MOST_CLASSES, MOST_CROSS_CELLS / clusters);
    AditColumn *classes = target ? adit_share_to_ordered(run->loop->peers, target, most) : NULL;

    if (target && !classes)
        adit_report_warn(run->report,
                         _("The class “%s” has more than %s different values, so the clusters are "
                           "not compared with it."),
                         adit_column_get_name(target), adit_format_count(most, ADIT_TEXT));
    return classes;
}

static gboolean score_sample(AditKmeans *kmeans, const AditRun *run, GError **error)
{
    AditClustering *chosen = kmeans->chosen;
    g_autoptr(GPtrArray) labellings = g_ptr_array_new();

    if (!kmeans->sample)
        kmeans->sample = adit_kmeans_sample_draw(run, kmeans->space, error);
    if (!kmeans->sample)
        return FALSE;

    kmeans->sample_clusters =
        adit_kmeans_sample_label(kmeans->sample, chosen->centres, chosen->count, run->loop->team);
    g_ptr_array_add(labellings, kmeans->sample_clusters);
    kmeans->sample_silhouettes =
        adit_silhouettes_measure(kmeans->sample, labellings, chosen->count, run->loop->team);
    chosen->silhouette = adit_silhouettes_average(kmeans->sample, kmeans->sample_silhouettes);
    if (isnan(chosen->silhouette))
        g_clear_pointer(&kmeans->sample_silhouettes, g_free);
    return adit_team_check(run->loop->team, error);
}

gboolean adit_kmeans_score(void *model, const AditRun *run, GError **error)
{
    AditKmeans *kmeans = model;
    AditTeam *team = run->loop->team;
    const size_t rows = run->loop->own_count;
    const size_t count = kmeans->chosen->count;
    g_autofree int32_t *clusters = adit_team_allocate(team, rows, sizeof(int32_t));
    g_autofree double *distances = adit_team_allocate(team, rows, sizeof(double));
    g_autoptr(AditCentres) centres =
        adit_centres_new(kmeans->space, kmeans->chosen->centres, count, NULL, NULL, team);

    kmeans->classes = find_classes(run, count);
    kmeans->tally_size = ADIT_TALLY_INPUTS + 2 * kmeans->space->columns +
                         (kmeans->classes ? adit_column_get_level_count(kmeans->classes) : 0);

    const AditStage stage = {
        .name = N_("Labelling the rows"),
        .statistics_size = count * kmeans->tally_size * sizeof(double),
        .scratch_size = adit_search_measure(kmeans->space, count),
        .block_rows = adit_loop_choose_block_rows(run->loop, BLOCK_ROWS),
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
    };
    if (!adit_loop_run(run->loop, &stage, &(Scoring){kmeans, centres, clusters, distances}, error))
        return FALSE;

    kmeans->row_clusters = g_bytes_new_take(g_steal_pointer(&clusters), rows * sizeof(int32_t));
    kmeans->row_distances = adit_column_new_numeric("distance", g_steal_pointer(&distances), rows);
    return score_sample(kmeans, run, error);
}

double adit_kmeans_get_within(const AditKmeans *kmeans, size_t cluster, size_t input)
{
    return adit_kmeans_get_tally(kmeans, cluster)[ADIT_TALLY_INPUTS + 2 * input + 1];
}

/* A centre of zeros is the mean less itself, and the sums' rounding would leave a trace of that. */
double adit_kmeans_get_centre(const AditKmeans *kmeans, size_t cluster, size_t input)
{
    const AditAxis *axis = &kmeans->space->axes[input];
    const double centre =
        adit_axis_leave(axis, kmeans->chosen->centres[cluster * kmeans->space->columns + input]);
    const double rounding = 4 * DBL_EPSILON * sqrt(adit_kmeans_get_size(kmeans, cluster));

    return fabs(centre) < rounding * fabs(axis->mean) ? 0 : centre;
}

double adit_kmeans_get_total(const AditKmeans *kmeans, size_t input)
{
    double total = 0;

    for (size_t cluster = 0; cluster < kmeans->chosen->count; cluster++) {
        const double *sums = adit_kmeans_get_tally(kmeans, cluster) + ADIT_TALLY_INPUTS + 2 * input;
        const double centre = kmeans->chosen->centres[cluster * kmeans->space->columns + input];

        total += sums[1] + centre * (2 * sums[0] + adit_kmeans_get_size(kmeans, cluster) * centre);
    }
    return total;
}
