/* The centres from which k-means starts: a file's, random rows, or greedy k-means++ on weighted
 * candidates, which all starts share. */
#include "engine/methods/kmeans/starts.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/methods/common/prototypes.h"
#include "engine/methods/common/sample.h"
#include "engine/run/job.h"

#include <math.h>
#include <string.h>

enum { MOST_TRIALS = 8, FEWEST_SHARED_VALUES = 1 << 15 };

static size_t count_places(const AditStarts *starts)
{
    return adit_round_up(starts->candidates.count, ADIT_TILE_ROWS);
}

gboolean adit_starts_init(AditStarts *starts, const AditRun *run, const AditSpace *space,
                          const AditTable *table, size_t most, GError **error)
{
    const size_t size = space->columns * sizeof(double);
    const AditCandidates *candidates = &starts->candidates;

    *starts = (AditStarts){run->loop, space, adit_job_get_size(run->job, "seed")};
    if (table) {
        starts->given = adit_allocate(adit_table_get_rows(table), size, error);
        if (starts->given &&
            adit_prototypes_read(table, NULL, run->selection->inputs, space, starts->given, error))
            return TRUE;
        g_prefix_error(error, "%s ", _("The starting centres do not suit the data."));
        return FALSE;
    }
    if (adit_job_is(run->job, "init", "random"))
        return TRUE;
    if (!adit_candidates_draw(&starts->candidates, run->loop, space, most, starts->seed, error))
        return FALSE;

    starts->lines = adit_allocate(count_places(starts), size, error);
    for (size_t i = 0; starts->lines && i < candidates->count * space->columns; i++)
        starts->lines[i % space->columns * count_places(starts) + i / space->columns] =
            candidates->coordinates[i];
    return starts->lines != NULL;
}

void adit_starts_clear(AditStarts *starts)
{
    g_free(starts->given);
    adit_candidates_clear(&starts->candidates);
    g_free(starts->lines);
}

/* The choice of one more centre among some trials. */
typedef struct {
    const AditStarts *starts;
    gboolean is_first;
    double *costs; /* each candidate's weight, times its squared distance from the nearest centre */
    double *outcomes; /* the same after each trial */
    size_t trials[MOST_TRIALS];
    double totals[MOST_TRIALS];
} Choice;

static void try_candidate(void *data, const AditTask *task)
{
    Choice *choice = data;
    const AditStarts *starts = choice->starts;
    const AditCandidates *candidates = &starts->candidates;
    const size_t columns = starts->space->columns;
    double *costs = choice->outcomes + task->index * count_places(starts);
    double total = 0;

    starts->space->kernels->measure(starts->lines, count_places(starts), columns,
                                    candidates->coordinates + choice->trials[task->index] * columns,
                                    costs);
    for (size_t i = 0; i < candidates->count; i++) {
        costs[i] *= candidates->weights[i];
        costs[i] = choice->is_first ? costs[i] : MIN(costs[i], choice->costs[i]);
        total += costs[i];
    }
    choice->totals[task->index] = total;
}

/* Where the running sum of the costs passes `mark`. */
static size_t find_mark(const double *costs, size_t count, double mark)
{
    double sum = costs[0];
    size_t i = 0;

    while (sum <= mark && i + 1 < count)
        sum += costs[++i];
    return i;
}

static void spread_out(const AditStarts *starts, uint64_t key, size_t count, double *centres)
{
    AditTeam *team = starts->loop->team;
    const AditCandidates *candidates = &starts->candidates;
    const size_t columns = starts->space->columns;
    const size_t places = count_places(starts);
    const size_t most_trials = MIN(2 + (size_t)log((double)count), MOST_TRIALS);
    g_autofree double *costs = g_memdup2(candidates->weights, candidates->count * sizeof(double));
    g_autofree double *outcomes = adit_team_allocate(team, most_trials * places, sizeof(double));
    Choice choice = {starts, TRUE, costs, outcomes};
    double total = (double)starts->loop->row_count;

    for (size_t centre = 0; centre < count; centre++) {
        const size_t trials = centre > 0 ? most_trials : 1;
        size_t best = 0;

        for (size_t i = 0; i < trials; i++)
            choice.trials[i] =
                find_mark(costs, candidates->count,
                          total * adit_random_uniform(key, centre * MOST_TRIALS + i));
        if (!(places * columns < FEWEST_SHARED_VALUES ? adit_team_run_in_order : adit_team_run)(
                team, trials, 0, try_candidate, &choice))
            return;
        /* Two candidates that help only each other tie, and rounding must not part them. */
        for (size_t i = 1; i < trials; i++)
            best = choice.totals[i] < choice.totals[best] * (1 - 1e-12) ? i : best;

        total = choice.totals[best];
        choice.is_first = FALSE;
        memcpy(costs, outcomes + best * places, candidates->count * sizeof(double));
        memcpy(centres + centre * columns, candidates->coordinates + choice.trials[best] * columns,
               columns * sizeof(double));
    }
}

void adit_starts_place(const AditStarts *starts, size_t number, size_t count, double *centres)
{
    const uint64_t key = adit_random(starts->seed, 2 + number);

    if (starts->given) {
        memcpy(centres, starts->given, count * starts->space->columns * sizeof(double));
    } else if (starts->lines) {
        spread_out(starts, key, count, centres);
    } else {
        g_autofree size_t *positions = adit_sample_positions(starts->loop, key, count);
        adit_sample_read(starts->loop, starts->space, positions, count, centres, NULL);
    }
}
