/* Orders points so that each aligned run of them is compact in space. */
#include "engine/methods/common/kd-order.h"

#include "engine/base/memory.h"
#include "kernels/cpu/kernels.h"

#include <math.h>
#include <string.h>

enum { SAMPLED_POINTS = 64, LEAF_POINTS = ADIT_TILE_ROWS / 2 };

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

static size_t choose_column(const Tree *tree, Cell cell)
{
    const size_t step = adit_divide_up(cell.count, SAMPLED_POINTS);
    const float *origin = tree->points + tree->order[cell.first] * tree->columns;
    float sums[ADIT_KD_MOST_COLUMNS] = {0};
    float squares[ADIT_KD_MOST_COLUMNS] = {0};
    float sampled = 0;
    size_t widest = 0;

    for (size_t i = 0; i < cell.count; i += step) {
        const float *point = tree->points + tree->order[cell.first + i] * tree->columns;
        for (size_t j = 0; j < tree->columns; j++) {
            sums[j] += point[j] - origin[j];
            squares[j] += (point[j] - origin[j]) * (point[j] - origin[j]);
        }
        sampled++;
    }
    for (size_t j = 0; j < tree->columns; j++) {
        squares[j] -= sums[j] * sums[j] / sampled;
        widest = squares[j] > squares[widest] ? j : widest;
    }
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

/* Moves the `wanted` lowest keys to the front. */
static void select_lowest(uint64_t *keys, size_t count, size_t wanted, const AditTeam *team)
{
    for (uint64_t draw = 1; wanted > 0 && wanted < count;) {
        if (count > ADIT_TILE_ROWS * 1024 && adit_team_is_stopped(team))
            return;
        draw = draw * 6364136223846793005u + 1442695040888963407u;

        size_t below = partition(keys, count, keys[(draw >> 32) * count >> 32]);
        if (wanted <= below) {
            count = below;
        } else {
            keys += below;
            count -= below;
            wanted -= below;
        }
    }
}

/* Splits a cell across its widest column and returns the size of the lower part. */
static size_t split(const Tree *tree, Cell cell)
{
    const size_t column = choose_column(tree, cell);
    uint64_t *keys = tree->keys + cell.first;
    uint32_t *order = tree->order + cell.first;
    size_t run = tree->longest_run;

    for (size_t i = 0; i < cell.count; i++)
        keys[i] = (uint64_t)rank_of(tree->points[order[i] * tree->columns + column]) << 32 | order[i];
    while (run >= cell.count)
        run /= 2;

    size_t lower = adit_divide_up(cell.count, run) / 2 * run;
    select_lowest(keys, cell.count, lower, tree->team);
    for (size_t i = 0; i < cell.count; i++)
        order[i] = (uint32_t)keys[i];
    return lower;
}

static void split_down(const Tree *tree, Cell cell)
{
    while (cell.count > LEAF_POINTS) {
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
