/* The sample of rows, and their silhouettes. */
#include "engine/methods/kmeans/silhouette.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/methods/common/sample.h"
#include "engine/run/job.h"

#include <math.h>
#include <string.h>

/* The work grows with the square of the rows, times the columns. */
enum { MOST_ROWS = 4000, FEWEST_ROWS = 500, MOST_VALUES = 500000, ROW_STEP = 100 };

static int64_t *number_rows(const AditRun *run, const size_t *positions, size_t count)
{
    int64_t *numbers = g_new0(int64_t, count);

    for (size_t i = 0; i < count; i++) {
        const size_t own = positions[i] - run->loop->first;
        if (own < run->loop->own_count)
            numbers[i] = (int64_t)adit_dataset_number_row(run->dataset, run->selection->rows[own]);
    }
    adit_peers_sum(run->loop->peers, numbers, count);
    return numbers;
}

AditKmeansSample *adit_kmeans_sample_draw(const AditRun *run, const AditSpace *space,
                                          GError **error)
{
    const AditLoop *loop = run->loop;
    const size_t columns = space->columns;
    const size_t affordable = MOST_VALUES / columns / ROW_STEP * ROW_STEP;
    const size_t count = MIN(CLAMP(affordable, FEWEST_ROWS, MOST_ROWS), loop->row_count);
    AditKmeansSample *sample = g_new0(AditKmeansSample, 1);

    sample->space = space;
    sample->count = count;
    sample->places = adit_round_up(count, ADIT_TILE_ROWS);
    sample->positions = adit_sample_positions(loop, adit_job_get_size(run->job, "seed"), count);
    sample->numbers = number_rows(run, sample->positions, count);
    sample->rows = adit_team_allocate(loop->team, count, columns * sizeof(double));
    sample->lines = adit_team_allocate(loop->team, sample->places, columns * sizeof(double));
    if (!adit_sample_read(loop, space, sample->positions, count, sample->rows, error)) {
        adit_kmeans_sample_free(sample);
        return NULL;
    }
    for (size_t i = 0; i < count * columns; i++)
        sample->lines[i % columns * sample->places + i / columns] = sample->rows[i];
    return sample;
}

void adit_kmeans_sample_free(AditKmeansSample *sample)
{
    g_free(sample->positions);
    g_free(sample->numbers);
    g_free(sample->rows);
    g_free(sample->lines);
    g_free(sample);
}

static void measure(const AditKmeansSample *sample, const double *point, double *squares)
{
    sample->space->kernels->measure(sample->lines, sample->places, sample->space->columns, point,
                                    squares);
}

int32_t *adit_kmeans_sample_label(const AditKmeansSample *sample, const double *centres,
                                  size_t count, AditTeam *team)
{
    int32_t *labels = g_new0(int32_t, sample->count);
    g_autofree double *least = g_new(double, sample->places);
    g_autofree double *squares = g_new(double, sample->places);

    measure(sample, centres, least);
    for (size_t centre = 1; centre < count && !adit_team_is_stopped(team); centre++) {
        measure(sample, centres + centre * sample->space->columns, squares);
        for (size_t i = 0; i < sample->count; i++) {
            labels[i] = squares[i] < least[i] ? (int32_t)centre : labels[i];
            least[i] = MIN(least[i], squares[i]);
        }
    }
    return labels;
}

typedef struct {
    const AditKmeansSample *sample;
    const GPtrArray *labellings;
    size_t clusters;
    const double *sizes; /* of the clusters, for each labelling */
    double *silhouettes;
    size_t first; /* of the rows that this rank surveys */
} Survey;

static double compare(const double *sums, const double *sizes, size_t clusters, size_t own)
{
    const double inside = sums[own] / fmax(sizes[own] - 1, 1);
    double outside = INFINITY;

    for (size_t cluster = 0; cluster < clusters; cluster++) {
        if (cluster != own && sizes[cluster] > 0)
            outside = fmin(outside, sums[cluster] / sizes[cluster]);
    }
    if (isinf(outside))
        return NAN;
    return sizes[own] > 1 && inside != outside ? (outside - inside) / fmax(inside, outside) : 0;
}

/* `sums` has room for ADIT_SUM_COPIES of each. */
static void sum_by_cluster(const Survey *survey, const int32_t *labels, const double *distances,
                           double *sums)
{
    const size_t clusters = survey->clusters;
    const size_t count = survey->sample->count;

    memset(sums, 0, ADIT_SUM_COPIES * clusters * sizeof *sums);
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        sums[i % ADIT_SUM_COPIES * clusters + (size_t)labels[i]] += distances[i];
    for (size_t copy = 1; copy < ADIT_SUM_COPIES; copy++) {
        for (size_t cluster = 0; cluster < clusters; cluster++)
            sums[cluster] += sums[copy * clusters + cluster];
    }
}

static void survey_row(void *data, const AditTask *task)
{
    const Survey *survey = data;
    const AditKmeansSample *sample = survey->sample;
    double *distances = task->scratch;
    double *sums = distances + sample->places;
    const size_t row = survey->first + task->index;

    measure(sample, sample->rows + row * sample->space->columns, distances);
    sample->space->kernels->take_roots(distances, sample->count);
    for (guint l = 0; l < survey->labellings->len; l++) {
        const int32_t *labels = survey->labellings->pdata[l];

        sum_by_cluster(survey, labels, distances, sums);
        survey->silhouettes[l * sample->count + row] = compare(
            sums, survey->sizes + l * survey->clusters, survey->clusters, (size_t)labels[row]);
    }
}

double *adit_silhouettes_measure(const AditKmeansSample *sample, const GPtrArray *labellings,
                                 size_t clusters, AditTeam *team)
{
    g_autofree double *sizes = g_new0(double, labellings->len *clusters);
    AditPeers *peers = adit_team_get_peers(team);
    const size_t rank = adit_peers_get_rank(peers);
    const size_t end = adit_share_start(sample->count, rank + 1, adit_peers_count(peers));
    Survey survey = {sample,
                     labellings,
                     clusters,
                     sizes,
                     g_new0(double, labellings->len * sample->count),
                     adit_share_start(sample->count, rank, adit_peers_count(peers))};

    for (guint l = 0; l < labellings->len; l++) {
        for (size_t i = 0; i < sample->count; i++)
            sizes[l * clusters + (size_t)((const int32_t *)labellings->pdata[l])[i]]++;
    }
    adit_monitor_begin(adit_team_get_monitor(team), N_("Measuring silhouettes"), 1);
    adit_team_run(team, end - survey.first,
                  (sample->places + ADIT_SUM_COPIES * clusters) * sizeof(double), survey_row,
                  &survey);
    adit_peers_add(peers, survey.silhouettes, labellings->len * sample->count);
    return survey.silhouettes;
}

double adit_silhouettes_average(const AditKmeansSample *sample, const double *silhouettes)
{
    double sum = 0;

    for (size_t i = 0; i < sample->count; i++)
        sum += silhouettes[i];
    return sum / (double)sample->count;
}
