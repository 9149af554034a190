/* The one loop that runs every method. */
#include "engine/run/loop.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "kernels/cpu/kernels.h"

#include <string.h>

enum { WANTED_BLOCKS = 64, TERMS_PER_TASK = 8192, LINE_COUNTS = 8 };

typedef struct {
    const AditLoop *loop;
    const AditStage *stage;
    void *model;
    size_t number;    /* of the pass */
    double rows_seen; /* an estimate, as a share of this pass */

    const AditShard *shard;
    void *prepared;
    size_t rows; /* that this pass visits in it */
    size_t block_rows;
    size_t blocks;

    void *total;
    void *arrival;    /* of statistics from another rank */
    void **by_worker; /* for exact statistics: zero between passes */
    size_t workers;

    GMutex lock;
    GHashTable *waiting; /* for merged statistics: finished subtrees, by node */
    void *shard_total;
    GPtrArray *spares; /* statistics to be overwritten */

    size_t held; /* sets of statistics, now and at most */
    size_t most_held;
} Pass;

static AditLoop *create(AditTeam *team, AditPeers *peers, const AditShard *whole, size_t count)
{
    count = MIN(MAX(count, 1), whole->row_count);

    AditLoop *loop = g_malloc(sizeof *loop + count * sizeof *whole);
    AditShard *shards = (AditShard *)(loop + 1);

    *loop = (AditLoop){team,           shards,
                       count,          .input_count = whole->input_count,
                       .peers = peers, .own_count = whole->row_count};
    loop->row_count = adit_peers_total(peers, whole->row_count, &loop->first);
    for (size_t i = 0; i < count; i++) {
        const size_t first = adit_share_start(whole->row_count, i, count);

        shards[i] = *whole;
        shards[i].own_first = first;
        shards[i].first = loop->first + first;
        shards[i].rows += first;
        shards[i].row_count = adit_share_start(whole->row_count, i + 1, count) - first;
    }
    return loop;
}

AditLoop *adit_loop_new(AditTeam *team, const AditShard *whole, size_t shard_count)
{
    return create(team, adit_team_get_peers(team), whole, shard_count);
}

AditLoop *adit_loop_new_alone(AditTeam *team, const AditShard *whole)
{
    return create(team, NULL, whole, 1);
}

static size_t choose_block_rows(size_t row_count, size_t most)
{
    while (most > ADIT_TILE_ROWS && row_count < most * WANTED_BLOCKS)
        most /= 2;
    return most;
}

size_t adit_loop_choose_block_rows(const AditLoop *loop, size_t most)
{
    return choose_block_rows(loop->own_count / MAX(loop->shard_count, 1), most);
}

size_t adit_shard_get_block_rows(const AditShard *shard)
{
    return choose_block_rows(shard->row_count, ADIT_MOST_BLOCK_ROWS);
}

size_t adit_shard_count_blocks(const AditShard *shard)
{
    return adit_divide_up(shard->row_count, adit_shard_get_block_rows(shard));
}

size_t adit_loop_count_workers(const AditLoop *loop)
{
    size_t blocks = 1;

    for (size_t i = 0; i < loop->shard_count; i++)
        blocks = MAX(blocks, adit_shard_count_blocks(&loop->shards[i]));
    return adit_team_count_workers(loop->team, blocks);
}

static void *take_statistics(Pass *pass)
{
    g_mutex_lock(&pass->lock);
    void *spare =
        pass->spares->len > 0 ? g_ptr_array_steal_index(pass->spares, pass->spares->len - 1) : NULL;
    pass->held++;
    pass->most_held = MAX(pass->most_held, pass->held);
    g_mutex_unlock(&pass->lock);
    return spare ? spare : adit_team_allocate(pass->loop->team, pass->stage->statistics_size, 1);
}

static void drop_statistics(Pass *pass, void *statistics)
{
    g_mutex_lock(&pass->lock);
    if (pass->stage->overwrites)
        g_ptr_array_add(pass->spares, g_steal_pointer(&statistics));
    pass->held--;
    g_mutex_unlock(&pass->lock);
    g_free(statistics);
}

/* Takes `later`. */
static void merge(Pass *pass, void *earlier, void *later)
{
    pass->stage->merge(pass->model, earlier, later);
    drop_statistics(pass, later);
}

/* Carries a block's statistics up a fixed binary tree. Whoever finishes second of two siblings
 * merges them, so the partial sums alive at once follow the threads and not the rows. */
static void merge_upwards(Pass *pass, size_t block, void *statistics)
{
    size_t node = block;

    for (size_t nodes = pass->blocks, below = 0; nodes > 1; node /= 2) {
        gpointer pair = GSIZE_TO_POINTER(below + (node | 1));
        gboolean has_sibling = (node | 1) < nodes;
        void *sibling = NULL;

        below += nodes;
        nodes = adit_divide_up(nodes, 2);
        if (!has_sibling)
            continue;

        g_mutex_lock(&pass->lock);
        if (!g_hash_table_steal_extended(pass->waiting, pair, NULL, &sibling))
            g_hash_table_insert(pass->waiting, pair, statistics);
        g_mutex_unlock(&pass->lock);
        if (!sibling)
            return;

        void *later = node % 2 ? statistics : sibling;
        statistics = node % 2 ? sibling : statistics;
        merge(pass, statistics, later);
    }
    pass->shard_total = statistics;
}

static void report_progress(const Pass *pass, double share)
{
    if (pass->stage->name && !pass->stage->counts_passes)
        adit_monitor_advance(adit_team_get_monitor(pass->loop->team), (double)pass->number + share);
}

static void run_block(void *data, const AditTask *task)
{
    Pass *pass = data;
    const AditStage *stage = pass->stage;
    const AditShard *shard = pass->shard;
    AditTeam *team = pass->loop->team;
    size_t first = stage->sweeps ? 0 : task->index * pass->block_rows;
    AditBlock block = {
        .shard = shard,
        .rows = shard->rows + first,
        .index = task->index,
        .first = first,
        .count = MIN(pass->block_rows, pass->rows - first),
        .prepared = pass->prepared,
        .scratch = task->scratch,
        .team = team,
    };

    if (stage->sweeps) {
        stage->accumulate(pass->model, &block, pass->total);
        return;
    }

    void *statistics = stage->merge ? take_statistics(pass) : pass->by_worker[task->worker];
    if (!statistics)
        return;
    stage->accumulate(pass->model, &block, statistics);
    if (stage->merge)
        merge_upwards(pass, task->index, statistics);

    /* The first worker's share stands for all: a shared counter would cost every block. */
    if (task->worker == 0) {
        pass->rows_seen += (double)(block.count * pass->workers) / (double)pass->loop->own_count;
        report_progress(pass, MIN(pass->rows_seen, 1));
    }
}

/* The more workers, the fewer counts a task adds up, so that all of them have tasks. */
static size_t count_per_task(const Pass *pass)
{
    return adit_round_up(adit_divide_up(TERMS_PER_TASK, pass->workers), LINE_COUNTS);
}

static void take_workers_counts(void *data, const AditTask *task)
{
    Pass *pass = data;

    pass->by_worker[task->index] = take_statistics(pass);
}

static void add_workers_counts(void *data, const AditTask *task)
{
    const Pass *pass = data;
    size_t first = task->index * count_per_task(pass);
    size_t count =
        MIN(count_per_task(pass), pass->stage->statistics_size / sizeof(int64_t) - first);
    int64_t *total = (int64_t *)pass->total + first;

    memset(total, 0, count * sizeof *total);
    for (size_t worker = 0; worker < pass->workers; worker++) {
        int64_t *part = (int64_t *)pass->by_worker[worker] + first;
        for (size_t i = 0; i < count; i++) {
            total[i] += part[i];
            part[i] = 0;
        }
    }
}

static size_t get_block_rows(const AditStage *stage, const AditShard *shard)
{
    if (stage->sweeps)
        return shard->row_count;
    return stage->block_rows ? stage->block_rows : adit_shard_get_block_rows(shard);
}

static size_t count_blocks(const AditStage *stage, const AditShard *shard, size_t rows)
{
    return stage->sweeps ? stage->sweeps : adit_divide_up(rows, get_block_rows(stage, shard));
}

/* Leaves the statistics of this rank's rows in pass->total. */
static gboolean sum_shards(Pass *pass, void **prepared)
{
    const AditStage *stage = pass->stage;
    AditTeam *team = pass->loop->team;
    const gboolean is_exact = !stage->merge && !stage->sweeps;

    pass->rows_seen = 0;
    if (!is_exact) {
        if (pass->total)
            drop_statistics(pass, pass->total);
        pass->total = stage->sweeps ? take_statistics(pass) : NULL;
    }
    for (size_t i = 0; i < pass->loop->shard_count; i++) {
        pass->shard = &pass->loop->shards[i];
        pass->prepared = prepared[i];
        pass->block_rows = get_block_rows(stage, pass->shard);
        pass->rows = stage->choose ? stage->choose(pass->model, pass->shard, pass->prepared)
                                   : pass->shard->row_count;
        pass->blocks = count_blocks(stage, pass->shard, pass->rows);
        if (!(stage->in_order ? adit_team_run_in_order : adit_team_run)(
                team, pass->blocks, stage->scratch_size, run_block, pass))
            return FALSE;

        if (!pass->total)
            pass->total = g_steal_pointer(&pass->shard_total);
        else if (pass->shard_total)
            merge(pass, pass->total, g_steal_pointer(&pass->shard_total));
    }
    return !is_exact ||
           adit_team_run(
               team, adit_divide_up(stage->statistics_size / sizeof(int64_t), count_per_task(pass)),
               0, add_workers_counts, pass);
}

static void sum_ranks(Pass *pass)
{
    const AditStage *stage = pass->stage;

    if (!stage->merge) {
        adit_peers_sum(pass->loop->peers, pass->total, stage->statistics_size / sizeof(int64_t));
        return;
    }
    pass->held += pass->total ? 0 : 1;
    adit_peers_merge(pass->loop->peers, &pass->total, &pass->arrival, stage->statistics_size,
                     stage->merge, pass->model);
}

/* Returns whether another follows. */
static gboolean run_pass(Pass *pass, void **prepared, const AditEntry *entry)
{
    AditTeam *team = pass->loop->team;

    adit_team_enter(team, ADIT_PHASE_COMPUTING);
    if (!sum_shards(pass, prepared))
        return FALSE;
    sum_ranks(pass);
    adit_team_enter(team, ADIT_PHASE_UPDATE);

    const gboolean goes_on =
        pass->stage->update && pass->stage->update(pass->model, pass->total, team);
    pass->number++;
    if (!adit_team_is_stopped(team))
        adit_entry_note(entry, !goes_on);
    return goes_on;
}

static void remember(void *data, AditMemo *memo)
{
    Pass *pass = data;

    ADIT_MEMO_PASS(memo, pass->number);
    pass->stage->remember(pass->model, memo);
}

static void run_passes(Pass *pass, void **prepared, const AditEntry *entry)
{
    const AditStage *stage = pass->stage;
    AditTeam *team = pass->loop->team;

    pass->by_worker = g_new0(void *, pass->workers);
    pass->waiting = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    pass->spares = g_ptr_array_new_with_free_func(g_free);
    g_mutex_init(&pass->lock);
    if (!stage->merge && !stage->sweeps) {
        pass->total = take_statistics(pass);
        adit_team_run(team, pass->workers, 0, take_workers_counts, pass);
    }

    if (stage->name)
        adit_monitor_begin(adit_team_get_monitor(team), stage->name, stage->passes);
    while (run_pass(pass, prepared, entry))
        report_progress(pass, 0);
    if (stage->peak_bytes)
        *stage->peak_bytes =
            pass->most_held * stage->statistics_size + pass->workers * stage->scratch_size;

    for (size_t worker = 0; worker < pass->workers; worker++)
        g_free(pass->by_worker[worker]);
    g_mutex_clear(&pass->lock);
    g_hash_table_unref(pass->waiting);
    g_ptr_array_unref(pass->spares);
    g_free(pass->by_worker);
    g_free(pass->shard_total);
    g_free(pass->total);
    g_free(pass->arrival);
}

gboolean adit_loop_run(const AditLoop *loop, const AditStage *stage, void *model, GError **error)
{
    g_autofree void **prepared = g_new0(void *, loop->shard_count);
    Pass pass = {.loop = loop, .stage = stage, .model = model, .workers = 1};
    AditEntry entry = {loop->peers && stage->remember ? loop->peers->journal : NULL, remember,
                       &pass};

    if (adit_entry_open(&entry))
        return adit_team_check(loop->team, error);

    const AditPhase phase = adit_team_enter(loop->team, ADIT_PHASE_PREPARATION);

    for (size_t i = 0; !stage->in_order && i < loop->shard_count; i++)
        pass.workers =
            MAX(pass.workers,
                adit_team_count_workers(
                    loop->team, count_blocks(stage, &loop->shards[i], loop->shards[i].row_count)));
    for (size_t i = 0; stage->prepare && i < loop->shard_count; i++) {
        if (stage->name)
            adit_monitor_begin(adit_team_get_monitor(loop->team), N_("Arranging the rows"), 1);
        prepared[i] = stage->prepare(model, &loop->shards[i], loop->team);
    }
    run_passes(&pass, prepared, &entry);
    adit_team_enter(loop->team, phase);
    for (size_t i = 0; stage->release && i < loop->shard_count; i++)
        g_clear_pointer(&prepared[i], stage->release);
    return adit_team_check(loop->team, error);
}
