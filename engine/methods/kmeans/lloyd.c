/* Lloyd's iteration. Map: label each row. Combine: sum the rows of each centre. Reduce: divide.
 *
 * All starts and all numbers of clusters are passes of one stage, so the rows are packed, or sent
 * to a device, only once. */
#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/methods/kmeans/bounds.h"
#include "engine/methods/kmeans/kmeans.h"

#include <math.h>
#include <string.h>

/* A later start must gain this share of the total sum of squares, which rounding cannot. */
#define LEAST_GAIN 1e-12

typedef struct {
    AditBounds bounds;
    const AditStarts *starts;
    const AditSpace *space;
    size_t fewest;
    size_t restarts;
    size_t runs; /* of all starts for all numbers of clusters */
    size_t most_iterations;
    double least_shift; /* of the centres, as a sum of squares */
    GPtrArray *best;

    size_t run;
    AditClustering *current;
    gboolean is_last; /* the pass only labels the rows with the finished centres */
    double *awaited; /* after a checkpoint: the centres that follow a pass with the previous ones */
    AditCentres *packed;
    int64_t *sums;     /* for each centre: one for each column, and its count */
    double *previous;  /* centres */
    double *distances; /* that they have moved */
} Lloyd;

static void free_clustering(void *data)
{
    AditClustering *clustering = data;

    g_free(clustering->centres);
    g_array_unref(clustering->steps);
    g_free(clustering);
}

static int64_t get_size(const Lloyd *lloyd, size_t centre)
{
    return lloyd->sums[(centre + 1) * (lloyd->space->columns + 1) - 1];
}

static size_t count_empty(const Lloyd *lloyd)
{
    size_t empty = 0;

    for (size_t centre = 0; centre < lloyd->current->count; centre++)
        empty += get_size(lloyd, centre) == 0 ? 1 : 0;
    return empty;
}

static AditClustering *create_clustering(const Lloyd *lloyd, size_t count, AditTeam *team)
{
    const AditClustering clustering = {
        count, adit_team_allocate(team, count, lloyd->space->columns * sizeof(double)),
        .steps = g_array_new(FALSE, FALSE, sizeof(AditLloydStep))};

    return g_memdup2(&clustering, sizeof clustering);
}

static void begin_run(Lloyd *lloyd, AditTeam *team)
{
    const size_t columns = lloyd->space->columns;
    const size_t count = lloyd->fewest + lloyd->run / lloyd->restarts;
    AditClustering *current = create_clustering(lloyd, count, team);

    lloyd->current = current;
    lloyd->is_last = FALSE;
    if (adit_team_is_stopped(team))
        return;
    memset(lloyd->sums, 0, count * (columns + 1) * sizeof(int64_t));
    adit_starts_place(lloyd->starts, lloyd->run % lloyd->restarts, count, current->centres);
    g_clear_pointer(&lloyd->packed, adit_centres_free);
    lloyd->packed = adit_centres_new(lloyd->space, current->centres, count, NULL, NULL, team);
    adit_bounds_restart(&lloyd->bounds, lloyd->packed);
}

typedef struct {
    int64_t size;
    const double *centre;
    size_t columns;
} Rank;

static int compare_ranks(const void *first, const void *second)
{
    const Rank *one = first;
    const Rank *other = second;

    if (one->size != other->size)
        return one->size > other->size ? -1 : 1;
    for (size_t j = 0; j < one->columns; j++) {
        if (one->centre[j] != other->centre[j])
            return one->centre[j] < other->centre[j] ? -1 : 1;
    }
    return 0;
}

/* The largest cluster comes first, so the same clusters get the same numbers from any start. */
static void renumber(const Lloyd *lloyd)
{
    const size_t columns = lloyd->space->columns;
    AditClustering *current = lloyd->current;
    g_autofree Rank *ranks = g_new(Rank, current->count);

    memcpy(lloyd->previous, current->centres, current->count * columns * sizeof(double));
    for (size_t i = 0; i < current->count; i++)
        ranks[i] = (Rank){get_size(lloyd, i), lloyd->previous + i * columns, columns};
    qsort(ranks, current->count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; i < current->count; i++)
        memcpy(current->centres + i * columns, ranks[i].centre, columns * sizeof(double));
}

/* Returns whether another run follows. */
static gboolean end_run(Lloyd *lloyd, AditTeam *team)
{
    GPtrArray *best = lloyd->best;
    const AditClustering *rival =
        lloyd->run % lloyd->restarts > 0 ? best->pdata[best->len - 1] : NULL;

    if (!lloyd->starts->given)
        renumber(lloyd);
    if (!rival || lloyd->current->squares < rival->squares - LEAST_GAIN * lloyd->space->squares) {
        g_ptr_array_set_size(best, (int)(lloyd->run / lloyd->restarts));
        g_ptr_array_add(best, g_steal_pointer(&lloyd->current));
    }
    g_clear_pointer(&lloyd->current, free_clustering);
    if (++lloyd->run == lloyd->runs)
        return FALSE;
    adit_monitor_advance(adit_team_get_monitor(team), (double)lloyd->run);
    begin_run(lloyd, team);
    return TRUE;
}

/* Σ|x − c|² = Σ|x|² − Σ c·(2Σx − n·c). It guides the choice of a start; scoring finds the exact
 * sum. */
static double sum_squares(const Lloyd *lloyd)
{
    const size_t columns = lloyd->space->columns;
    double explained = 0;

    for (size_t centre = 0; centre < lloyd->current->count; centre++) {
        const double *at = lloyd->current->centres + centre * columns;
        const int64_t *sums = lloyd->sums + centre * (columns + 1);
        const double *scales = lloyd->bounds.assigner.scales;

        for (size_t j = 0; j < columns; j++)
            explained += at[j] * (2 * (double)sums[j] / scales[j] - (double)sums[columns] * at[j]);
    }
    return fmax(lloyd->space->squares - explained, 0);
}

static void divide(const Lloyd *lloyd)
{
    const size_t columns = lloyd->space->columns;

    for (size_t centre = 0; centre < lloyd->current->count; centre++) {
        const int64_t *sums = lloyd->sums + centre * (columns + 1);
        const double size = (double)sums[columns];

        for (size_t j = 0; size > 0 && j < columns; j++)
            lloyd->current->centres[centre * columns + j] =
                (double)sums[j] / (lloyd->bounds.assigner.scales[j] * size);
    }
}

/* Moves the centres that have no rows onto the rows that are farthest from any centre. */
static void reseed(const Lloyd *lloyd, size_t empty, AditTeam *team)
{
    const size_t columns = lloyd->space->columns;
    AditClustering *current = lloyd->current;
    g_autofree double *rows = adit_team_allocate(team, empty, columns * sizeof(double));
    const size_t found = adit_draw_farthest(lloyd->starts->loop, lloyd->space, current->centres,
                                            current->count, empty, rows);

    for (size_t centre = 0, used = 0; used < found; centre++) {
        if (get_size(lloyd, centre) == 0)
            memcpy(current->centres + centre * columns, rows + used++ * columns,
                   columns * sizeof(double));
    }
    current->reseeded += found;
}

/* Returns the sum of the squares of their moves. */
static double move_centres(Lloyd *lloyd, size_t empty, AditTeam *team)
{
    const size_t columns = lloyd->space->columns;
    const AditClustering *current = lloyd->current;
    double shift = 0;

    memcpy(lloyd->previous, current->centres, current->count * columns * sizeof(double));
    if (lloyd->awaited)
        memcpy(current->centres, lloyd->awaited, current->count * columns * sizeof(double));
    else
        divide(lloyd);
    if (empty > 0)
        reseed(lloyd, empty, team);
    for (size_t centre = 0; centre < current->count; centre++) {
        const double square = adit_square_distance(lloyd->previous + centre * columns,
                                                   current->centres + centre * columns, columns);
        lloyd->distances[centre] = sqrt(square);
        shift += square;
    }
    adit_centres_pack(lloyd->packed, team);
    adit_bounds_follow(&lloyd->bounds, lloyd->distances);
    return shift;
}

static gboolean update(void *model, const void *statistics, AditTeam *team)
{
    Lloyd *lloyd = model;
    AditClustering *current = lloyd->current;
    const int64_t *changes = statistics;
    const size_t moved = (size_t)changes[ADIT_ASSIGNED_MOVES];

    lloyd->bounds.is_packed = TRUE;
    for (size_t i = 0; i < current->count * (lloyd->space->columns + 1); i++)
        lloyd->sums[i] += changes[ADIT_ASSIGNED_SUMS + i];
    if (lloyd->awaited) {
        move_centres(lloyd, 0, team);
        g_clear_pointer(&lloyd->awaited, g_free);
        return TRUE;
    }
    current->squares = sum_squares(lloyd);
    current->has_converged |= moved == 0;

    const size_t empty = count_empty(lloyd);
    if (current->steps->len == lloyd->most_iterations || (lloyd->is_last && empty == 0))
        return end_run(lloyd, team);
    g_array_append_vals(current->steps, (&(AditLloydStep){current->squares, moved}), 1);
    if (moved == 0)
        return end_run(lloyd, team);

    lloyd->is_last = move_centres(lloyd, empty, team) < lloyd->least_shift && empty == 0;
    current->has_converged = lloyd->is_last;
    return TRUE;
}

static void remember_clustering(const Lloyd *lloyd, AditClustering *clustering, AditMemo *memo)
{
    adit_memo_pass(memo, clustering->centres,
                   clustering->count * lloyd->space->columns * sizeof(double));
    adit_memo_pass_array(memo, clustering->steps);
    ADIT_MEMO_PASS(memo, clustering->squares);
    ADIT_MEMO_PASS(memo, clustering->has_converged);
    ADIT_MEMO_PASS(memo, clustering->reseeded);
}

/* To count the rows that move, a resumed run first labels them with the previous centres. */
static void remember(void *model, AditMemo *memo)
{
    Lloyd *lloyd = model;
    AditTeam *team = lloyd->starts->loop->team;
    const gboolean recalls = adit_memo_is_recalling(memo);

    ADIT_MEMO_PASS(memo, lloyd->run);
    for (size_t i = 0; i < adit_divide_up(lloyd->run, lloyd->restarts); i++) {
        if (recalls)
            g_ptr_array_add(lloyd->best, create_clustering(lloyd, lloyd->fewest + i, team));
        remember_clustering(lloyd, lloyd->best->pdata[i], memo);
    }
    if (lloyd->run == lloyd->runs)
        return;
    if (recalls) {
        free_clustering(lloyd->current);
        begin_run(lloyd, team);
    }

    AditClustering *current = lloyd->current;
    const size_t size = current->count * lloyd->space->columns * sizeof(double);
    remember_clustering(lloyd, current, memo);
    ADIT_MEMO_PASS(memo, lloyd->is_last);
    adit_memo_pass(memo, lloyd->previous, size);
    if (recalls && current->steps->len > 0) {
        lloyd->awaited = g_memdup2(current->centres, size);
        memcpy(current->centres, lloyd->previous, size);
        adit_centres_pack(lloyd->packed, team);
    }
}

GPtrArray *adit_kmeans_iterate(const AditRun *run, const AditStarts *starts, size_t fewest,
                               size_t most, GError **error)
{
    AditTeam *team = run->loop->team;
    const AditSpace *space = starts->space;
    const size_t restarts = adit_job_get_size(run->job, "restarts");
    const double variance = space->squares / (double)space->columns / (double)run->loop->row_count;
    g_autoptr(GPtrArray) best = g_ptr_array_new_with_free_func(free_clustering);
    g_autofree int64_t *sums =
        adit_team_allocate(team, most, (space->columns + 1) * sizeof(int64_t));
    g_autofree double *previous = adit_team_allocate(team, most, space->columns * sizeof(double));
    g_autofree double *distances = adit_team_allocate(team, most, sizeof(double));
    Lloyd lloyd = {
        .starts = starts,
        .space = space,
        .fewest = fewest,
        .restarts = restarts,
        .runs = (most - fewest + 1) * restarts,
        .most_iterations = adit_job_get_size(run->job, "iterations"),
        .least_shift = adit_job_get_number(run->job, "tolerance") * variance,
        .best = best,
        .sums = sums,
        .previous = previous,
        .distances = distances,
    };
    AditStage stage = {
        .name = lloyd.runs > 1 ? N_("Start") : N_("Iteration"),
        .passes = lloyd.runs > 1 ? lloyd.runs : lloyd.most_iterations,
        .counts_passes = lloyd.runs > 1,
        .update = update,
        .remember = remember,
    };

    adit_bounds_init(&lloyd.bounds, &(AditCentres){.space = space, .count = most}, run->loop,
                     &stage);
    begin_run(&lloyd, team);

    const gboolean is_done =
        adit_team_check(team, error) && adit_loop_run(run->loop, &stage, &lloyd, error);
    g_clear_pointer(&lloyd.current, free_clustering);
    g_clear_pointer(&lloyd.packed, adit_centres_free);
    g_free(lloyd.awaited);
    adit_bounds_clear(&lloyd.bounds);
    return is_done ? g_steal_pointer(&best) : NULL;
}
