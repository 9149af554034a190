/* Kohonen's sequential training: one row at a time, in a new random order each epoch, pulls its
 * best unit and that unit's neighbours towards itself. The radius and the learning rate fall with
 * every row. */
#include "engine/base/error.h"
#include "engine/base/random.h"
#include "engine/methods/som/neighbourhood.h"
#include "engine/methods/som/som.h"

/* A weaker pull changes no bit, and its products could be slow subnormal numbers. */
#define NEGLIGIBLE 1e-100

typedef struct {
    AditSom *som;
    const AditKernels *kernels;
    uint64_t seed;
    double rate_start;
    double rate_end;
    size_t rows;
    size_t epoch;
    size_t stride;     /* of lines */
    double *lines;     /* the codebook, column after column */
    double *squares;   /* for each unit */
    double *strengths; /* for each unit */
    double *across;    /* the neighbourhood along an even row, then along an odd one */
    double *row;
} Sequence;

static double weigh(double distance, double radius)
{
    double weight = adit_neighbourhood_weigh(distance, radius);

    return weight > NEGLIGIBLE ? weight : 0;
}

static void set_strengths(const Sequence *sequence, size_t best, double radius, double rate)
{
    const AditLattice *lattice = &sequence->som->lattice;
    const size_t width = lattice->width;
    const size_t parities = lattice->hexagonal ? 2 : 1;
    const double from = (double)(best % width) + adit_lattice_get_shift(lattice, best / width);

    for (size_t parity = 0; parity < parities; parity++) {
        double shift = adit_lattice_get_shift(lattice, parity);
        for (size_t x = 0; x < width; x++)
            sequence->across[parity * width + x] =
                weigh(adit_lattice_across(lattice, from, (double)x + shift), radius);
    }
    for (size_t y = 0; y < lattice->height; y++) {
        const double *across = sequence->across + y % parities * width;
        double strength = rate * weigh(adit_lattice_down(lattice, best / width, y), radius);
        for (size_t x = 0; x < width; x++)
            sequence->strengths[y * width + x] = strength * across[x];
    }
}

/* Presents the current row, `time` epochs into training, and returns its distance. */
static double present(const Sequence *sequence, double time)
{
    const AditSom *som = sequence->som;
    const size_t columns = som->space->columns;
    const double progress = time / (double)som->epochs;
    double least = INFINITY;
    size_t best = 0;

    sequence->kernels->measure(sequence->lines, sequence->stride, columns, sequence->row,
                               sequence->squares);
    for (size_t unit = 0; unit < som->units; unit++) {
        if (G_UNLIKELY(sequence->squares[unit] < least)) {
            least = sequence->squares[unit];
            best = unit;
        }
    }
    set_strengths(sequence, best, adit_som_get_radius(som, time),
                  sequence->rate_start + (sequence->rate_end - sequence->rate_start) * progress);
    sequence->kernels->pull(sequence->lines, sequence->stride, columns, sequence->row,
                            sequence->strengths);
    return sqrt(least);
}

static void transpose(const Sequence *sequence, gboolean to_codebook)
{
    const size_t columns = sequence->som->space->columns;

    for (size_t unit = 0; unit < sequence->som->units; unit++) {
        for (size_t j = 0; j < columns; j++) {
            double *in_codebook = &sequence->som->codebook[unit * columns + j];
            double *in_lines = &sequence->lines[j * sequence->stride + unit];
            *(to_codebook ? in_codebook : in_lines) = *(to_codebook ? in_lines : in_codebook);
        }
    }
}

/* Unlike any other, this step changes the model as it goes: hence one block after another. */
static void accumulate(const void *data, const AditBlock *block, void *statistics)
{
    const Sequence *sequence = data;
    const AditShard *shard = block->shard;
    const uint64_t key = adit_random(sequence->seed, sequence->epoch);

    for (size_t step = block->first; step < block->first + block->count; step++) {
        if (adit_team_is_stopped(block->team))
            return;
        adit_space_read(sequence->som->space, shard,
                        shard->rows + adit_random_order(key, step, shard->row_count), 1,
                        sequence->row, 1);
        *(double *)statistics +=
            present(sequence, (double)sequence->epoch + (double)step / (double)sequence->rows);
    }
}

static void merge(const void *data, void *earlier, const void *later)
{
    *(double *)earlier += *(const double *)later;
}

static gboolean update(void *data, const void *statistics, AditTeam *team)
{
    Sequence *sequence = data;
    AditSom *som = sequence->som;

    som->epoch_errors[sequence->epoch++] =
        *(const double *)statistics / (double)sequence->rows * som->space->unit;
    transpose(sequence, TRUE);
    adit_som_publish(som, sequence->epoch, team);
    return sequence->epoch < som->epochs;
}

gboolean adit_som_train_sequential(AditSom *som, const AditLoop *loop, const AditJob *job,
                                   GError **error)
{
    AditTeam *team = loop->team;
    const size_t stride = adit_round_up(som->units, ADIT_TILE_ROWS);
    g_autofree double *lines =
        adit_team_allocate(team, stride, som->space->columns * sizeof(double));
    g_autofree double *squares = adit_team_allocate(team, stride, sizeof(double));
    g_autofree double *strengths = adit_team_allocate(team, stride, sizeof(double));
    g_autofree double *across = g_new(double, 2 * som->lattice.width);
    g_autofree double *row = g_new(double, som->space->columns);
    Sequence sequence = {
        .som = som,
        .kernels = adit_kernels_get(),
        .seed = adit_job_get_size(job, "seed"),
        .rate_start = adit_job_get_number(job, "rate-start"),
        .rate_end = adit_job_get_number(job, "rate-end"),
        .rows = loop->row_count,
        .stride = stride,
        .lines = lines,
        .squares = squares,
        .strengths = strengths,
        .across = across,
        .row = row,
    };
    AditStage stage = {
        .name = N_("Epoch"),
        .passes = som->epochs,
        .statistics_size = sizeof(double),
        .in_order = TRUE,
        .accumulate = accumulate,
        .merge = merge,
        .update = update,
    };

    if (!adit_team_check(team, error))
        return FALSE;
    transpose(&sequence, FALSE);
    return adit_loop_run(loop, &stage, &sequence, error);
}
