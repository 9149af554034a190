/* Orders points so that each aligned run of them is compact in space. */
#include "engine/methods/common/kd-order.h"

#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "kernels/cpu/kernels.h"

#include <string.h>

enum {
    MOST_LOPSIDED = 8, /* a split leaves at least this share on each side, which bounds the depth */
    POINTS_PER_CHECK = 1 << 16,
};

typedef struct {
    size_t first;
    size_t count;
} Cell;

typedef struct {
    const float *points;
    size_t columns;
    size_t longest_run;
    uint32_t *order;
    uint64_t *keys; /* a coordinate above a point's number, so that no two are equal */
    const Cell *cells;
    Cell *halves;
    const AditTeam *team;
} Tree;

static gboolean should_stop(const Tree *tree, size_t points_done)
{
    return points_done % POINTS_PER_CHECK == 0 && adit_team_is_stopped(tree->team);
}

/* The column in which a cell is widest, and the middle of its range there. */
static size_t choose_column(const Tree *tree, Cell cell, float *middle)
{
    const size_t columns = tree->columns;
    float lows[ADIT_KD_MOST_COLUMNS];
    float highs[ADIT_KD_MOST_COLUMNS];
    size_t widest = 0;

    memcpy(lows, tree->points + tree->order[cell.first] * columns, columns * sizeof(float));
    memcpy(highs, lows, columns * sizeof(float));
    for (size_t i = 1; i < cell.count && !should_stop(tree, i); i++) {
        const float *point = tree->points + tree->order[cell.first + i] * columns;
        for (size_t j = 0; j < columns; j++) {
            lows[j] = MIN(lows[j], point[j]);
            highs[j] = MAX(highs[j], point[j]);
        }
    }
    for (size_t j = 1; j < columns; j++)
        widest = highs[j] - lows[j] > highs[widest] - lows[widest] ? j : widest;
    *middle = (lows[widest] + highs[widest]) / 2;
    return widest;
}

/* An integer that sorts as the float does. */
static uint32_t rank_of(float value)
{
    uint32_t bits = 0;

    memcpy(&bits, &value, sizeof bits);
    return bits ^ (bits >> 31 ? UINT32_MAX : 1u << 31);
}

/* Moves the keys below `bound` to the front, without a branch, and counts them. */
static size_t partition(uint64_t *keys, size_t count, uint64_t bound)
{
    size_t below = 0;

    for (size_t i = 0; i < count; i++) {
        uint64_t key = keys[i];
        keys[i] = keys[below];
        keys[below] = key;
        below += key < bound;
    }
    return below;
}

/* Moves the `wanted` lowest keys to the front, given that the `below` lowest are there. */
static void select_lowest(const Tree *tree, uint64_t *keys, size_t count, size_t below,
                          size_t wanted)
{
    for (uint64_t draw = 0;; draw++) {
        if (wanted <= below) {
            count = below;
        } else {
            keys += below;
            count -= below;
            wanted -= below;
        }
        if (wanted == count || (count > POINTS_PER_CHECK && adit_team_is_stopped(tree->team)))
            return;
        below = partition(keys, count, keys[(adit_random(count, draw) >> 32) * count >> 32]);
    }
}

/* Splits a cell near the middle of its widest column, and returns the size of the lower part.
 * Unlike the median, the middle peels outliers off into a few runs of their own. */
static size_t split(const Tree *tree, Cell cell)
{
    float middle = 0;
    const size_t column = choose_column(tree, cell, &middle);
    uint64_t *keys = tree->keys + cell.first;
    uint32_t *order = tree->order + cell.first;
    size_t run = tree->longest_run;

    for (size_t i = 0; i < cell.count; i++)
        keys[i] =
            (uint64_t)rank_of(tree->points[order[i] * tree->columns + column]) << 32 | order[i];
    while (run >= cell.count)
        run /= 2;

    const size_t runs = adit_divide_up(cell.count, run);
    const size_t below = partition(keys, cell.count, (uint64_t)rank_of(middle) << 32);
    const size_t fewest = MAX(runs / MOST_LOPSIDED, 1);
    const size_t lower = CLAMP((below + run / 2) / run, fewest, runs - fewest) * run;

    select_lowest(tree, keys, cell.count, below, lower);
    for (size_t i = 0; i < cell.count; i++)
        order[i] = (uint32_t)keys[i];
    return lower;
}

static void split_down(const Tree *tree, Cell cell)
{
    while (cell.count > ADIT_TILE_ROWS) {
        size_t lower = split(tree, cell);
        split_down(tree, (Cell){cell.first, lower});
        cell = (Cell){cell.first + lower, cell.count - lower};
    }
}

static void split_cell(void *data, const AditTask *task)
{
    Tree *tree = data;
    Cell cell = tree->cells[task->index];

    if (cell.count <= tree->longest_run) {
        split_down(tree, cell);
        return;
    }

    size_t lower = split(tree, cell);
    tree->halves[2 * task->index] = (Cell){cell.first, lower};
    tree->halves[2 * task->index + 1] = (Cell){cell.first + lower, cell.count - lower};
}

void adit_kd_order(const float *points, size_t count, size_t columns, size_t longest_run,
                   uint32_t *order, AditTeam *team)
{
    g_autofree uint64_t *keys = adit_team_allocate(team, count, sizeof(uint64_t));
    g_autofree Cell *cells = g_memdup2(&(Cell){0, count}, sizeof(Cell));
    Tree tree = {points, columns, longest_run, order, keys, NULL, NULL, team};

    for (size_t i = 0; i < count; i++)
        order[i] = (uint32_t)i;

    /* One level of the tree at a time, its cells side by side. */
    for (size_t cell_count = 1; cell_count > 0 && !adit_team_is_stopped(team);) {
        size_t half_count = 2 * cell_count;
        tree.cells = cells;
        tree.halves = g_new0(Cell, half_count);
        adit_team_run(team, cell_count, 0, split_cell, &tree);

        g_free(cells);
        cells = tree.halves;
        cell_count = 0;
        for (size_t i = 0; i < half_count; i++) {
            if (cells[i].count > 0)
                cells[cell_count++] = cells[i];
        }
    }
}
