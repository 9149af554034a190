/* Adds rows to the classes' means and cross-products, and merges two sets of those. */
#include "engine/methods/discriminant/tally.h"

#include "engine/base/memory.h"
#include "kernels/cpu/kernels.h"

#include <cblas.h>
#include <string.h>

/* The means move on after this many rows, which bounds what a poor pivot can cancel. */
enum { SEGMENT_ROWS = 8192, PICKED_ROWS = 1024 };

AditTallySums adit_tally_open(const AditTally *tally, const void *statistics)
{
    AditArena arena = {(char *)statistics, 0};
    AditTallySums sums;

    sums.counts = adit_arena_take(&arena, tally->keys, sizeof(double));
    sums.origins = adit_arena_take(&arena, 2 * tally->keys * tally->stride, sizeof(double));
    sums.products =
        adit_arena_take(&arena, tally->matrices * tally->stride * tally->stride, sizeof(double));
    sums.bytes = arena.size;
    return sums;
}

typedef struct {
    const double **columns; /* the table's own values of each variable, or NULL */
    const double **lines;
    const double **next_lines;
    double *gathered;
    double *zeros;
    double *buffer;
    double *sums;
    size_t *added;    /* rows of each class since its mean last moved */
    uint32_t *picked; /* the rows of one class */
} Workspace;

/* How many classes are added up at a time. */
static size_t count_together(const AditTally *tally)
{
    return tally->matrices == 1 ? tally->keys : 1;
}

static Workspace take_workspace(const AditTally *tally, AditArena *arena)
{
    const size_t stride = tally->stride;
    Workspace space;

    space.columns = adit_arena_take(arena, stride, sizeof(double *));
    space.lines = adit_arena_take(arena, stride, sizeof(double *));
    space.next_lines = adit_arena_take(arena, stride, sizeof(double *));
    space.gathered = adit_arena_take(arena, stride * ADIT_PANEL_ROWS, sizeof(double));
    space.zeros = adit_arena_take(arena, ADIT_PANEL_ROWS, sizeof(double));
    space.buffer = adit_arena_take(arena, stride * (ADIT_PANEL_ROWS + 1), sizeof(double));
    space.sums =
        adit_arena_take(arena, count_together(tally) * ADIT_SUM_COPIES * stride, sizeof(double));
    space.added = adit_arena_take(arena, count_together(tally), sizeof(size_t));
    space.picked = adit_arena_take(arena, tally->matrices > 1 ? PICKED_ROWS : 0, sizeof(uint32_t));
    return space;
}

size_t adit_tally_measure_scratch(const AditTally *tally)
{
    AditArena arena = {0};

    take_workspace(tally, &arena);
    return arena.size;
}

/* The statistics as one class sees them, with that class as key 0. */
static AditTallySums focus(const AditTally *tally, AditTallySums sums, size_t key)
{
    sums.counts += key;
    sums.origins += 2 * key * tally->stride;
    sums.products += tally->matrices > 1 ? key * tally->stride * tally->stride : 0;
    return sums;
}

static void add_outer_product(const AditTally *tally, double weight, const double *vector,
                              double *products)
{
    cblas_dsyr(CblasRowMajor, CblasLower, (int)tally->variables, weight, vector, 1, products,
               (int)tally->stride);
}

/* Points the lines into the table where that is possible, and gathers the others. */
static void find_lines(const AditTally *tally, const Workspace *space, const uint32_t *rows,
                       size_t count, size_t left)
{
    const gboolean is_run = count % ADIT_PANEL_STEP == 0 && rows[count - 1] - rows[0] == count - 1;
    const size_t next = left >= count + ADIT_PANEL_ROWS ? rows[count] : rows[0];

    for (size_t j = 0; j < tally->variables; j++) {
        double *gathered = space->gathered + j * ADIT_PANEL_ROWS;
        if (!is_run || !space->columns[j])
            adit_reader_read(tally->reader, j, rows, count, gathered);
        space->lines[j] = is_run && space->columns[j] ? space->columns[j] + rows[0] : gathered;
        space->next_lines[j] = space->columns[j] ? space->columns[j] + next : gathered;
    }
}

/* With s the sum of m residuals from the mean of n earlier rows, that mean moves by s/(n + m), and
 * the products about it lose ss'/(n + m). */
static void move_means(const AditTally *tally, const Workspace *space, AditTallySums all)
{
    const size_t stride = tally->stride;

    for (size_t key = 0; key < count_together(tally); key++) {
        const AditTallySums own = focus(tally, all, key);
        double *sum = space->sums + key * ADIT_SUM_COPIES * stride;

        if (space->added[key] == 0)
            continue;
        *own.counts += (double)space->added[key];
        for (size_t j = 0; j < tally->variables; j++) {
            for (size_t copy = 1; copy < ADIT_SUM_COPIES; copy++)
                sum[j] += sum[copy * stride + j];
            own.origins[stride + j] += sum[j] / *own.counts;
        }
        add_outer_product(tally, -1 / *own.counts, sum, own.products);
        memset(sum, 0, ADIT_SUM_COPIES * stride * sizeof *sum);
        space->added[key] = 0;
    }
}

/* `keys` is NULL for rows of one class, on which `sums` is focused. */
static void add_rows(const AditTally *tally, const Workspace *space, const AditBlock *block,
                     const uint32_t *rows, size_t count, const int32_t *keys, AditTallySums sums)
{
    const AditKernels *kernels = adit_kernels_get();
    int32_t classes[ADIT_PANEL_ROWS];
    AditPanelWork work = {.columns = tally->variables,
                          .stride = tally->stride,
                          .lines = space->lines,
                          .next_lines = space->next_lines,
                          .classes = classes,
                          .origins = sums.origins,
                          .sums = space->sums,
                          .products = sums.products,
                          .buffer = space->buffer};

    for (size_t first = 0; first < count && !adit_team_is_stopped(block->team);
         first += work.rows) {
        work.rows = MIN(ADIT_PANEL_ROWS, count - first);
        find_lines(tally, space, rows + first, work.rows, count - first);
        for (size_t i = 0; i < work.rows; i++) {
            const size_t key = keys ? (size_t)keys[rows[first + i]] : 0;
            classes[i] = (int32_t)key;
            if (space->added[key]++ > 0 || sums.counts[key] > 0)
                continue;
            for (size_t j = 0; j < tally->variables; j++)
                sums.origins[2 * key * tally->stride + j] = space->lines[j][i];
        }
        kernels->add_products(&work);
    }
}

static void add_class(const AditTally *tally, const Workspace *space, const AditBlock *block,
                      const uint32_t *rows, size_t count, size_t key, AditTallySums sums)
{
    const int32_t *keys = adit_column_peek_keys(block->shard->classes);
    size_t picked = 0;

    for (size_t i = 0; i < count; i++) {
        space->picked[picked] = rows[i];
        picked += keys[rows[i]] == (int32_t)key;
        if (picked == PICKED_ROWS || i + 1 == count) {
            add_rows(tally, space, block, space->picked, picked, NULL, focus(tally, sums, key));
            picked = 0;
        }
    }
    move_means(tally, space, focus(tally, sums, key));
}

void adit_tally_accumulate(const void *model, const AditBlock *block, void *statistics)
{
    const AditTally *tally = model;
    const AditTallySums sums = adit_tally_open(tally, statistics);
    const Workspace space = take_workspace(tally, &(AditArena){block->scratch, 0});
    const size_t together = count_together(tally);

    memset(space.zeros, 0, ADIT_PANEL_ROWS * sizeof(double));
    memset(space.sums, 0, together * ADIT_SUM_COPIES * tally->stride * sizeof(double));
    memset(space.added, 0, together * sizeof(size_t));
    for (size_t j = 0; j < tally->stride; j++) {
        space.columns[j] = j < tally->variables ? adit_reader_peek(tally->reader, j) : NULL;
        space.lines[j] = space.zeros;
    }

    for (size_t first = 0; first < block->count && !adit_team_is_stopped(block->team);
         first += SEGMENT_ROWS) {
        const uint32_t *rows = block->rows + first;
        const size_t count = MIN(SEGMENT_ROWS, block->count - first);

        if (tally->matrices == 1) {
            add_rows(tally, &space, block, rows, count,
                     adit_column_peek_keys(block->shard->classes), sums);
            move_means(tally, &space, sums);
        }
        for (size_t key = 0; tally->matrices > 1 && key < tally->keys; key++) {
            if (!tally->has_own_sweep || key == block->index)
                add_class(tally, &space, block, rows, count, key, sums);
        }
        if (block->count == block->shard->row_count && block->index == 0)
            adit_monitor_advance(adit_team_get_monitor(block->team),
                                 (double)first / (double)block->count);
    }
}

/* By the formula of Chan, Golub and LeVeque. */
void adit_tally_merge(const void *model, void *earlier, const void *later)
{
    const AditTally *tally = model;
    const size_t stride = tally->stride;
    g_autofree double *gap = g_new(double, stride);

    for (size_t key = 0; key < tally->keys; key++) {
        const AditTallySums into = focus(tally, adit_tally_open(tally, earlier), key);
        const AditTallySums from = focus(tally, adit_tally_open(tally, later), key);

        for (size_t i = 0; key < tally->matrices && i < tally->variables; i++) {
            for (size_t j = 0; j <= i; j++)
                into.products[i * stride + j] += from.products[i * stride + j];
        }
        if (*into.counts == 0) {
            memcpy(into.origins, from.origins, 2 * stride * sizeof(double));
        } else if (*from.counts > 0) {
            const double share = *from.counts / (*into.counts + *from.counts);
            for (size_t j = 0; j < tally->variables; j++) {
                gap[j] = (from.origins[j] - into.origins[j]) +
                         (from.origins[stride + j] - into.origins[stride + j]);
                into.origins[stride + j] += share * gap[j];
            }
            add_outer_product(tally, *into.counts * share, gap, into.products);
        }
        *into.counts += *from.counts;
    }
}
