/* Learns the atoms from batches of genes, and codes all genes by them. */
#include "engine/base/error.h"
#include "engine/methods/bicluster/batch.h"
#include "engine/methods/bicluster/bicluster.h"

#include <cblas.h>
#include <string.h>

enum { MOST_STRETCHES = 40 };

typedef struct {
    AditGeneBatch source;
    AditBiclusters *model;
    AditPeers *peers;
    AditSchedule schedule;
    gboolean is_final; /* one batch of all genes, whose codes are kept */

    size_t seen;
    size_t first; /* the sample at which this rank's share of the batch starts */
    AditCodingFaults faults;
} Learning;

static size_t count_weights(const Learning *learning)
{
    return learning->is_final
               ? 0
               : learning->model->dictionary.atoms * learning->model->dictionary.subjects;
}

static size_t count_batch(const Learning *learning)
{
    return adit_schedule_count_batch(&learning->schedule, learning->seen);
}

static size_t find_share(const Learning *learning, size_t rank)
{
    return adit_share_start(count_batch(learning), rank, adit_peers_count(learning->peers));
}

static void find_first(Learning *learning)
{
    learning->first = learning->seen + find_share(learning, adit_peers_get_rank(learning->peers));
}

static size_t choose(const void *data, const AditShard *shard, void *prepared)
{
    const Learning *learning = data;
    const size_t rank = adit_peers_get_rank(learning->peers);

    return find_share(learning, rank + 1) - find_share(learning, rank);
}

static size_t find_gene(const AditGeneBatch *batch, size_t place)
{
    const Learning *learning = (const Learning *)batch;

    return adit_schedule_find_gene(&learning->schedule, learning->first + place);
}

static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Learning *learning = data;
    const AditExpression *table = &learning->model->table;
    const AditDictionary *dictionary = &learning->model->dictionary;
    const AditCoder coder = adit_coder_take(dictionary, &(AditArena){block->scratch, 0});
    const size_t first = learning->first + block->first;
    const int subjects = (int)table->subjects;
    const int count = (int)block->count;
    AditGeneSums *sums = statistics;

    for (size_t i = 0; i < block->count; i++)
        memcpy(coder.samples + i * table->subjects,
               adit_expression_get(table, find_gene(data, block->first + i)),
               table->subjects * sizeof(double));
    *sums =
        (AditGeneSums){.squares = cblas_ddot(count * subjects, coder.samples, 1, coder.samples, 1)};
    adit_coder_run(&coder, dictionary, block->count, learning->is_final, &sums->faults,
                   block->team);
    sums->errors = cblas_ddot(count * subjects, coder.samples, 1, coder.samples, 1);
    if (!learning->is_final)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)dictionary->atoms, subjects,
                    count, 1, coder.codes, count, coder.samples, subjects, 0, sums->gradient,
                    subjects);
    for (size_t i = 0; learning->is_final && i < block->count * dictionary->atoms; i++)
        learning->model->codes[(first + i % block->count) * dictionary->atoms + i / block->count] =
            coder.codes[i];
}

static void merge(const void *data, void *earlier, const void *later)
{
    AditGeneSums *sums = earlier;
    const AditGeneSums *more = later;

    sums->faults.unconverged += more->faults.unconverged;
    sums->faults.diverged += more->faults.diverged;
    sums->errors += more->errors;
    sums->squares += more->squares;
    cblas_daxpy((int)count_weights(data), 1, more->gradient, 1, sums->gradient, 1);
}

static void step_atoms(const Learning *learning, const double *gradient)
{
    AditDictionary *dictionary = &learning->model->dictionary;
    const size_t subjects = dictionary->subjects;
    const double factor = learning->schedule.rate;
    const double threshold = adit_schedule_find_threshold(&learning->schedule, learning->seen);

    for (size_t k = 0; k < dictionary->atoms; k++) {
        double *atom = dictionary->weights + k * subjects;

        for (size_t i = 0; i < subjects; i++)
            atom[i] = adit_soft_threshold(atom[i] + factor * gradient[k * subjects + i], threshold);

        const double norm = sqrt(cblas_ddot((int)subjects, atom, 1, atom, 1));
        if (norm > 1)
            cblas_dscal((int)subjects, 1 / norm, atom, 1);
    }
    adit_dictionary_refresh(dictionary);
}

void adit_biclusters_note(AditBiclusters *model, const AditSchedule *schedule,
                          AditLearningSpan latest, AditMonitor *monitor)
{
    GArray *stretches = model->stretches;
    const size_t length = adit_divide_up(schedule->total, MOST_STRETCHES);

    if (stretches->len == 0 ||
        (size_t)g_array_index(stretches, AditLearningSpan, stretches->len - 1).samples >=
            stretches->len * length) {
        adit_monitor_advance(monitor, latest.samples / (double)schedule->genes);
        if (stretches->len > 1 && adit_monitor_wants_figure(monitor))
            adit_monitor_publish(monitor, adit_biclusters_draw_learning(stretches));
        g_array_set_size(stretches, stretches->len + 1);
    }

    AditLearningSpan *last = &g_array_index(stretches, AditLearningSpan, stretches->len - 1);
    *last = (AditLearningSpan){latest.samples, last->errors + latest.errors,
                               last->squares + latest.squares};
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    Learning *learning = data;
    const AditGeneSums *sums = statistics;

    learning->faults.unconverged += sums->faults.unconverged;
    learning->faults.diverged += sums->faults.diverged;
    if (learning->faults.diverged > 0)
        return FALSE;
    if (learning->is_final) {
        learning->model->explained = 1 - sums->errors / sums->squares;
        return FALSE;
    }
    step_atoms(learning, sums->gradient);
    learning->seen += count_batch(learning);
    find_first(learning);
    adit_biclusters_note(learning->model, &learning->schedule,
                         (AditLearningSpan){(double)learning->seen, sums->errors, sums->squares},
                         adit_team_get_monitor(team));
    return learning->seen < learning->schedule.total;
}

static void remember(void *data, AditMemo *memo)
{
    Learning *learning = data;

    ADIT_MEMO_PASS(memo, learning->seen);
    ADIT_MEMO_PASS(memo, learning->faults);
    adit_memo_pass(memo, learning->model->dictionary.weights,
                   count_weights(learning) * sizeof(double));
    adit_memo_pass_array(memo, learning->model->stretches);
    adit_dictionary_refresh(&learning->model->dictionary);
    find_first(learning);
}

/* The loop's rows are the places in this rank's share of a batch. */
static gboolean run_batches(Learning *learning, const char *name, const AditRun *run,
                            GError **error)
{
    AditTeam *team = run->loop->team;
    const AditDictionary *dictionary = &learning->model->dictionary;
    const size_t places =
        adit_divide_up(learning->schedule.batch, adit_peers_count(run->loop->peers));
    g_autofree uint32_t *rows = adit_number_rows(places, team);
    g_autofree AditLoop *loop =
        adit_loop_new(team, &(AditShard){.rows = rows, .row_count = places}, 1);
    AditArena arena = {0};

    adit_coder_take(dictionary, &arena);

    AditStage stage = {
        .name = name,
        .passes = adit_divide_up(learning->schedule.total, learning->schedule.genes),
        .counts_passes = !learning->is_final,
        .statistics_size = sizeof(AditGeneSums) + count_weights(learning) * sizeof(double),
        .scratch_size = arena.size,
        .block_rows = ADIT_CODING_LANES,
        .overwrites = TRUE,
        .choose = choose,
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
        .remember = learning->is_final ? NULL : remember,
    };

    learning->source =
        (AditGeneBatch){&learning->model->table, dictionary, run->loop->device, find_gene};
    learning->peers = run->loop->peers;
    find_first(learning);
    if (run->loop->device && !learning->is_final)
        run->loop->device->code(&stage);
    return adit_team_check(team, error) && adit_loop_run(loop, &stage, learning, error) &&
           adit_coding_check(&learning->faults, dictionary, error);
}

gboolean adit_biclusters_learn(AditBiclusters *model, const AditRun *run, GError **error)
{
    const AditJob *job = run->job;
    const size_t batch = adit_job_get_size(job, "batch");
    const size_t genes = model->table.genes;
    const size_t total = adit_job_get_size(job, "passes") * genes;
    Learning learning = {.model = model,
                         .schedule = {genes, batch > 0 ? MIN(batch, genes) : genes,
                                      adit_job_is_set(job, "stop-after")
                                          ? MIN(adit_job_get_size(job, "stop-after"), total)
                                          : total,
                                      adit_job_is(job, "order", "shuffled"),
                                      adit_job_get_size(job, "seed"),
                                      .beta = adit_job_get_number(job, "beta")}};
    const double started = adit_now();

    learning.schedule.rate = adit_job_get_number(job, "rate") / (double)learning.schedule.batch;
    adit_biclusters_start(model, run);
    if (adit_job_is_on_board(job) ? !adit_biclusters_learn_on_board(model, &learning.schedule, run,
                                                                    &learning.faults, error)
                                  : !run_batches(&learning, N_("Pass"), run, error))
        return FALSE;

    const double seconds = adit_job_is_on_board(job)
                               ? run->loop->device->seconds[ADIT_DEVICE_KERNELS]
                               : adit_now() - started;
    model->samples_per_second = (double)learning.schedule.total / fmax(seconds, 1e-6);
    model->unconverged = learning.faults.unconverged / (double)learning.schedule.total;
    return TRUE;
}

gboolean adit_biclusters_code(AditBiclusters *model, const AditRun *run, GError **error)
{
    const size_t genes = model->table.genes;
    Learning learning = {.model = model, .schedule = {genes, genes, genes}, .is_final = TRUE};

    model->codes =
        adit_team_allocate(run->loop->team, genes, model->dictionary.atoms * sizeof(double));
    if (!run_batches(&learning, N_("Coding the genes"), run, error))
        return FALSE;
    adit_peers_add(learning.peers, model->codes, genes * model->dictionary.atoms);
    model->unconverged = fmax(model->unconverged, learning.faults.unconverged / (double)genes);
    return TRUE;
}
