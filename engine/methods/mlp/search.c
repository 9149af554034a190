/* Looks for the hidden layers that do best on the validation rows. */
#include "engine/methods/mlp/search.h"

#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/methods/mlp/charts.h"
#include "engine/methods/mlp/genes.h"

#include <math.h>
#include <stdatomic.h>

enum {
    BREEDING_KEY = 4,
    ELITE = 2,          /* pass to the next generation as they are */
    MOST_MUTATIONS = 3, /* of a child, until it is a shape not yet tried */
    MOST_FRUITLESS_SIZES = 2,
};

typedef struct {
    AditShapeSearch *search;
    const AditLoop *loop;
    const AditExamples *examples;
    AditPlan plan;
    double size_cost;
    GHashTable *known;  /* candidates, by their printed shapes */
    GPtrArray *pending; /* those to be trained in this round */
    GPtrArray *own;     /* those of them that this rank trains */
    AditPeers *peers;   /* among which they are spread; or NULL */
    atomic_size_t taken;
    atomic_size_t done;
} Searcher;

static AditMonitor *get_monitor(const Searcher *searcher)
{
    return adit_team_get_monitor(searcher->loop->team);
}

static int compare_numbers(double one, double other)
{
    return isnan(one) || isnan(other) ? !!isnan(one) - !!isnan(other)
                                      : (one > other) - (one < other);
}

static int compare_fitness(const void *one, const void *other)
{
    const AditCandidate *first = *(AditCandidate *const *)one;
    const AditCandidate *second = *(AditCandidate *const *)other;
    const int order = compare_numbers(first->fitness, second->fitness);

    return order ? order : compare_numbers(first->loss, second->loss);
}

static int compare_sizes(const void *one, const void *other)
{
    return compare_numbers((*(AditCandidate *const *)other)->weights,
                           (*(AditCandidate *const *)one)->weights);
}

static gboolean is_known(const Searcher *searcher, const AditShape *shape)
{
    g_autofree char *text = adit_shape_print(shape);

    return g_hash_table_contains(searcher->known, text);
}

/* A shape that is new waits to be trained. */
static AditCandidate *enlist(Searcher *searcher, const AditShape *shape)
{
    g_autofree char *text = adit_shape_print(shape);
    AditCandidate *candidate = g_hash_table_lookup(searcher->known, text);

    if (candidate)
        return candidate;
    candidate = g_rc_box_new(AditCandidate);
    *candidate = (AditCandidate){*shape,
                                 searcher->search->rounds->len + 1,
                                 adit_shape_count_weights(shape, &searcher->plan.frame, FALSE),
                                 NAN,
                                 NAN,
                                 NAN};
    g_hash_table_insert(searcher->known, g_steal_pointer(&text), candidate);
    g_ptr_array_add(searcher->pending, candidate);
    return candidate;
}

static void train_candidate(Searcher *searcher, AditCandidate *candidate, const AditLoop *loop)
{
    GError *error = NULL;
    g_autoptr(AditTraining) training =
        adit_train(loop, searcher->examples, &searcher->plan, &candidate->shape, &error);

    if (!training) {
        adit_team_fail(searcher->loop->team, error);
        return;
    }
    candidate->ending = training->ending;
    candidate->epochs = training->epochs->len + (training->ending == ADIT_ENDED_DIVERGED);
    if (training->ending != ADIT_ENDED_DIVERGED) {
        candidate->error = adit_training_get_kept(training)->validation_error;
        candidate->loss = adit_training_get_kept(training)->validation_loss;
        candidate->fitness = candidate->error + searcher->size_cost * log10(candidate->weights);
    }
    adit_monitor_advance(get_monitor(searcher),
                         searcher->search->rounds->len +
                             (double)(++searcher->done) / searcher->own->len);
}

/* The very first is trained however late it is. */
static void train_if_in_time(Searcher *searcher, AditCandidate *candidate, const AditLoop *loop)
{
    const gboolean is_late = adit_plan_is_over(&searcher->plan, get_monitor(searcher));

    if (adit_peers_total(loop->peers, (size_t)is_late, NULL) == 0 ||
        (searcher->search->rounds->len == 0 && candidate == searcher->pending->pdata[0]))
        train_candidate(searcher, candidate, loop);
}

/* Whoever is free takes the largest that is left. */
static void train_next(void *data, const AditTask *task)
{
    Searcher *searcher = data;
    g_autoptr(AditTeam) team = adit_team_new(1, get_monitor(searcher));
    AditLoop loop = *searcher->loop;

    loop.team = team;
    train_if_in_time(searcher, searcher->own->pdata[searcher->taken++], &loop);
}

/* Each in turn goes to the rank that has the fewest weights to train so far. */
static void deal_candidates(Searcher *searcher)
{
    const size_t ranks = adit_peers_count(searcher->peers);
    g_autofree double *loads = g_new0(double, ranks);

    g_ptr_array_set_size(searcher->own, 0);
    for (guint i = 0; i < searcher->pending->len; i++) {
        AditCandidate *candidate = searcher->pending->pdata[i];
        size_t idlest = 0;

        for (size_t rank = 1; rank < ranks; rank++)
            idlest = loads[rank] < loads[idlest] ? rank : idlest;
        loads[idlest] += candidate->weights;
        if (idlest == adit_peers_get_rank(searcher->peers))
            g_ptr_array_add(searcher->own, candidate);
    }
}

static void share_outcomes(const Searcher *searcher)
{
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(AditCandidate));

    for (guint i = 0; i < searcher->own->len; i++)
        g_array_append_vals(outcomes, searcher->own->pdata[i], 1);
    adit_peers_gather_array(searcher->peers, outcomes);
    for (guint i = 0; i < outcomes->len; i++) {
        const AditCandidate *outcome = &g_array_index(outcomes, AditCandidate, i);
        g_autofree char *text = adit_shape_print(&outcome->shape);

        *(AditCandidate *)g_hash_table_lookup(searcher->known, text) = *outcome;
    }
}

static void remember(void *data, AditMemo *memo)
{
    const GPtrArray *pending = ((const Searcher *)data)->pending;

    for (guint i = 0; i < pending->len; i++)
        adit_memo_pass(memo, pending->pdata[i], sizeof(AditCandidate));
}

static gboolean train_pending(Searcher *searcher)
{
    AditTeam *team = searcher->loop->team;
    AditEntry entry = {searcher->peers ? searcher->peers->journal : NULL, remember, searcher};

    if (adit_entry_open(&entry))
        return TRUE;
    deal_candidates(searcher);
    searcher->taken = searcher->done = 0;
    if (searcher->own->len == 1) {
        train_if_in_time(searcher, searcher->own->pdata[0], searcher->loop);
    } else {
        const AditPhase phase = adit_team_enter(team, ADIT_PHASE_COMPUTING);
        (searcher->loop->device ? adit_team_run_in_order : adit_team_run)(team, searcher->own->len,
                                                                          0, train_next, searcher);
        adit_team_enter(team, phase);
    }
    if (adit_team_is_stopped(team))
        return FALSE;
    share_outcomes(searcher);
    adit_entry_note(&entry, TRUE);
    return TRUE;
}

/* Trains the members that are new, sorts them all, and returns whether the search may go on. */
static gboolean run_round(Searcher *searcher, GPtrArray *members)
{
    AditShapeSearch *search = searcher->search;
    GPtrArray *pending = searcher->pending;
    const guint ranked = search->ranking->len;
    AditRound round = {0};
    double fit = 0;

    g_ptr_array_sort(pending, compare_sizes);
    if (!train_pending(searcher))
        return FALSE;
    for (guint i = 0; i < pending->len; i++) {
        AditCandidate *candidate = pending->pdata[i];
        search->is_cut_short |= candidate->epochs == 0 || candidate->ending == ADIT_ENDED_EARLY;
        if (candidate->epochs > 0)
            g_ptr_array_add(search->ranking, g_rc_box_acquire(candidate));
    }
    g_ptr_array_set_size(pending, 0);
    g_ptr_array_sort(members, compare_fitness);
    g_ptr_array_sort(search->ranking, compare_fitness);
    for (guint i = 0; i < members->len; i++) {
        const double fitness = ((const AditCandidate *)members->pdata[i])->fitness;
        round.mean += isnan(fitness) ? 0 : fitness;
        fit += !isnan(fitness);
    }
    round = (AditRound){search->ranking->pdata[0], fit > 0 ? round.mean / fit : NAN,
                        search->ranking->len - ranked};
    if (round.trained > 0 || !search->is_cut_short)
        g_array_append_val(search->rounds, round);
    if (!isnan(round.best->fitness) && adit_monitor_wants_figure(get_monitor(searcher)))
        adit_monitor_publish(get_monitor(searcher), adit_chart_fitness(search));
    return !search->is_cut_short;
}

/* The fitter of two, from members that are sorted. */
static const AditShape *select_parent(AditBreeder *breeder, const GPtrArray *members)
{
    const size_t one = adit_breeder_draw(breeder, members->len);
    const size_t other = adit_breeder_draw(breeder, members->len);

    return &((const AditCandidate *)members->pdata[MIN(one, other)])->shape;
}

static AditShape breed(const Searcher *searcher, AditBreeder *breeder, const GPtrArray *parents)
{
    const AditShape *one = select_parent(breeder, parents);
    AditShape child = adit_breeder_cross(breeder, one, select_parent(breeder, parents));

    if (adit_breeder_draw(breeder, 2))
        adit_breeder_mutate(breeder, &child);
    for (int i = 0; i < MOST_MUTATIONS && is_known(searcher, &child); i++)
        adit_breeder_mutate(breeder, &child);
    return child;
}

static void evolve(Searcher *searcher, const AditJob *job)
{
    const size_t population = adit_job_get_size(job, "population");
    const size_t generations = adit_job_get_size(job, "generations");
    AditBreeder breeder = {adit_job_get_size(job, "max-layers"),
                           adit_job_get_size(job, "max-units"),
                           adit_random(searcher->plan.seed, BREEDING_KEY)};
    g_autoptr(GPtrArray) members = NULL;

    adit_monitor_begin(get_monitor(searcher), N_("Generation"), generations);
    do {
        g_autoptr(GPtrArray) parents = g_steal_pointer(&members);

        members = g_ptr_array_new();
        for (size_t i = 0; parents && i < MIN(ELITE, population / 2); i++)
            g_ptr_array_add(members, parents->pdata[i]);
        while (members->len < population) {
            const AditShape shape =
                parents ? breed(searcher, &breeder, parents) : adit_breeder_invent(&breeder);
            g_ptr_array_add(members, enlist(searcher, &shape));
        }
    } while (run_round(searcher, members) && searcher->search->rounds->len < generations);
}

/* One layer doubles, from two units on. */
static void grow(Searcher *searcher, const AditJob *job)
{
    const size_t most = adit_job_get_size(job, "max-units");
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    AditShape shape = {1, {1}};
    size_t fruitless = 0;

    adit_monitor_begin(get_monitor(searcher), N_("Layer size"), g_bit_storage(most - 1));
    do {
        shape.units[0] = MIN(2 * shape.units[0], most);
        g_ptr_array_set_size(members, 0);
        g_ptr_array_add(members, enlist(searcher, &shape));
        if (!run_round(searcher, members))
            return;

        const AditCandidate *best = searcher->search->ranking->pdata[0];
        fruitless = best == members->pdata[0] || isnan(best->fitness) ? 0 : fruitless + 1;
    } while (fruitless < MOST_FRUITLESS_SIZES && shape.units[0] < most);
}

AditShapeSearch *adit_search_shapes(const AditRun *run, const AditExamples *examples,
                                    size_t classes, const AditPlan *plan, GError **error)
{
    const AditJob *job = run->job;
    g_autoptr(AditShapeSearch) search = g_new0(AditShapeSearch, 1);
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_rc_box_release);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(AditExamples) all = NULL;
    g_autofree AditLoop *alone = NULL;
    Searcher searcher = {search, run->loop, examples, *plan, adit_job_get_number(job, "size-cost"),
                         known,  pending,   own};

    search->is_genetic = adit_job_is(job, "search", "genetic");
    search->ranking = g_ptr_array_new_with_free_func(g_rc_box_release);
    search->rounds = g_array_new(FALSE, FALSE, sizeof(AditRound));
    if (search->is_genetic && run->loop->peers) {
        searcher.examples = all = adit_examples_unite(examples, classes);
        searcher.loop = alone = adit_loop_new_alone(
            run->loop->team, &(AditShard){.rows = all->order, .row_count = all->count});
        alone->device = run->loop->device;
        searcher.peers = run->loop->peers;
    }
    searcher.plan.shows_progress = FALSE;
    if (adit_job_get_number(job, "time-budget") > 0)
        searcher.plan.deadline = adit_now() + adit_job_get_number(job, "time-budget");
    (search->is_genetic ? evolve : grow)(&searcher, job);
    return adit_team_check(run->loop->team, error) ? g_steal_pointer(&search) : NULL;
}

void adit_shape_search_free(AditShapeSearch *search)
{
    g_ptr_array_unref(search->ranking);
    g_array_unref(search->rounds);
    g_free(search);
}

AditShape adit_search_get_largest(const AditJob *job)
{
    AditShape shape = {adit_job_is(job, "search", "genetic") ? adit_job_get_size(job, "max-layers")
                                                             : 1};

    for (size_t l = 0; l < shape.count; l++)
        shape.units[l] = adit_job_get_size(job, "max-units");
    return shape;
}
