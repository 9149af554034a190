/* Starts the atoms, learns them from batches of genes, and codes all genes by them. */
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/methods/bicluster/batch.h"
#include "engine/methods/bicluster/bicluster.h"

#include <cblas.h>
#include <string.h>

enum { MOST_STRETCHES = 40 };

typedef struct {
    AditGeneBatch source;
    AditBiclusters *model;
    AditPeers *peers;
    size_t batch;
    size_t total; /* samples in all passes */
    gboolean shuffles;
    uint64_t seed;
    double rate;
    double beta;
    gboolean is_final; /* one batch of all genes, whose codes are kept */

    size_t seen;
    size_t first; /* the place in the pass at which this rank's share of the batch starts */
    AditCodingFaults faults;
} Learning;

static size_t count_weights(const Learning *learning)
{
    return learning->is_final
               ? 0
               : learning->model->dictionary.atoms * learning->model->dictionary.subjects;
}

/* No batch runs on into the next pass. */
static size_t count_batch(const Learning *learning)
{
    const size_t genes = learning->model->table.genes;

    return MIN(learning->batch, genes - learning->seen % genes);
}

static size_t find_share(const Learning *learning, size_t rank)
{
    return adit_share_start(count_batch(learning), rank, adit_peers_count(learning->peers));
}

static void find_first(Learning *learning)
{
    learning->first = learning->seen % learning->model->table.genes +
                      find_share(learning, adit_peers_get_rank(learning->peers));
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
    const size_t genes = batch->table->genes;

    place += learning->first;
    return learning->shuffles
               ? (size_t)adit_random_order(adit_random(learning->seed, learning->seen / genes),
                                           place, genes)
               : place;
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

/* The paper prints the threshold as β, which drives every atom to 0. Its authors' program has β
 * times the rate. A short last batch takes a shorter step, or its few genes would weigh too much.
 */
static void step_atoms(const Learning *learning, const double *gradient)
{
    AditDictionary *dictionary = &learning->model->dictionary;
    const size_t subjects = dictionary->subjects;
    const double factor = learning->rate / (double)learning->batch;
    const double threshold = learning->beta * factor * (double)count_batch(learning);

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

static void note_errors(const Learning *learning, const AditGeneSums *sums, AditTeam *team)
{
    GArray *stretches = learning->model->stretches;
    AditMonitor *monitor = adit_team_get_monitor(team);
    const size_t length = adit_divide_up(learning->total, MOST_STRETCHES);

    if (stretches->len == 0 ||
        (size_t)g_array_index(stretches, AditStretch, stretches->len - 1).samples >=
            stretches->len * length) {
        adit_monitor_advance(monitor,
                             (double)learning->seen / (double)learning->model->table.genes);
        if (stretches->len > 1 && adit_monitor_wants_figure(monitor))
            adit_monitor_publish(monitor, adit_biclusters_draw_learning(stretches));
        g_array_set_size(stretches, stretches->len + 1);
    }

    AditStretch *last = &g_array_index(stretches, AditStretch, stretches->len - 1);
    *last = (AditStretch){(double)learning->seen, last->errors + sums->errors,
                          last->squares + sums->squares};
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
    note_errors(learning, sums, team);
    return learning->seen < learning->total;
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
    const size_t places = adit_divide_up(learning->batch, adit_peers_count(run->loop->peers));
    g_autofree uint32_t *rows = adit_number_rows(places, team);
    g_autofree AditLoop *loop =
        adit_loop_new(team, &(AditShard){.rows = rows, .row_count = places}, 1);
    AditArena arena = {0};

    adit_coder_take(dictionary, &arena);

    AditStage stage = {
        .name = name,
        .passes = learning->total / learning->model->table.genes,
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
           (learning->faults.diverged == 0 ||
            adit_fail(
                error, ADIT_ERROR_DATA,
                _("The coding has diverged. It is sure to be stable with a coding step "
                  "(--coding-step) below %s."),
                adit_format_rounded(2 / (1 / (double)dictionary->atoms + 1 / dictionary->delta), 3,
                                    ADIT_TEXT)));
}

static void scale_to_unit(double *atom, size_t subjects)
{
    const double norm = cblas_dnrm2((int)subjects, atom, 1);

    cblas_dscal((int)subjects, norm > 0 ? 1 / norm : 0, atom, 1);
}

/* Each atom is the gene of which the earlier atoms explain least. */
static void start_from_genes(AditBiclusters *model, AditTeam *team)
{
    const AditExpression *table = &model->table;
    const int subjects = (int)table->subjects;
    g_autofree double *left = g_new(double, table->genes);
    g_autofree double *basis = g_new(double, model->dictionary.atoms * table->subjects);

    for (size_t gene = 0; gene < table->genes; gene++)
        left[gene] = cblas_ddot(subjects, adit_expression_get(table, gene), 1,
                                adit_expression_get(table, gene), 1);

    const double negligible = 1e-9 * left[cblas_idamax((int)table->genes, left, 1)];
    for (size_t k = 0; k < model->dictionary.atoms && !adit_team_is_stopped(team); k++) {
        double *atom = model->dictionary.weights + k * table->subjects;
        double *axis = basis + k * table->subjects;
        size_t best = 0;

        for (size_t gene = 1; gene < table->genes; gene++)
            best = left[gene] > left[best] + negligible ? gene : best;
        if (left[best] <= negligible)
            return; /* the other atoms keep their random start */
        memcpy(atom, adit_expression_get(table, best), table->subjects * sizeof(double));
        scale_to_unit(atom, table->subjects);
        memcpy(axis, atom, table->subjects * sizeof(double));
        for (const double *earlier = basis; earlier < axis; earlier += subjects)
            cblas_daxpy(subjects, -cblas_ddot(subjects, earlier, 1, axis, 1), earlier, 1, axis, 1);
        scale_to_unit(axis, table->subjects);
        for (size_t gene = 0; gene < table->genes; gene++)
            left[gene] -=
                pow(cblas_ddot(subjects, axis, 1, adit_expression_get(table, gene), 1), 2);
    }
}

static void start_atoms(AditBiclusters *model, const AditRun *run)
{
    AditDictionary *dictionary = &model->dictionary;

    for (size_t i = 0; i < dictionary->atoms * dictionary->subjects; i++)
        dictionary->weights[i] = adit_random_uniform(adit_job_get_size(run->job, "seed"), i) - 0.5;
    for (size_t k = 0; k < dictionary->atoms; k++)
        scale_to_unit(dictionary->weights + k * dictionary->subjects, dictionary->subjects);
    if (adit_job_is(run->job, "init", "genes"))
        start_from_genes(model, run->loop->team);
    adit_dictionary_refresh(dictionary);
}

gboolean adit_biclusters_learn(AditBiclusters *model, const AditRun *run, GError **error)
{
    const AditJob *job = run->job;
    const size_t batch = adit_job_get_size(job, "batch");
    Learning learning = {.model = model,
                         .batch = batch > 0 ? MIN(batch, model->table.genes) : model->table.genes,
                         .total = adit_job_get_size(job, "passes") * model->table.genes,
                         .shuffles = adit_job_is(job, "order", "shuffled"),
                         .seed = adit_job_get_size(job, "seed"),
                         .rate = adit_job_get_number(job, "rate"),
                         .beta = adit_job_get_number(job, "beta")};
    const double started = adit_now();

    start_atoms(model, run);
    if (!run_batches(&learning, N_("Pass"), run, error))
        return FALSE;
    model->samples_per_second = (double)learning.total / fmax(adit_now() - started, 1e-6);
    model->unconverged = learning.faults.unconverged / (double)learning.total;
    return TRUE;
}

gboolean adit_biclusters_code(AditBiclusters *model, const AditRun *run, GError **error)
{
    const size_t genes = model->table.genes;
    Learning learning = {.model = model, .batch = genes, .total = genes, .is_final = TRUE};

    model->codes =
        adit_team_allocate(run->loop->team, genes, model->dictionary.atoms * sizeof(double));
    if (!run_batches(&learning, N_("Coding the genes"), run, error))
        return FALSE;
    adit_peers_add(learning.peers, model->codes, genes * model->dictionary.atoms);
    model->unconverged = fmax(model->unconverged, learning.faults.unconverged / (double)genes);
    return TRUE;
}
