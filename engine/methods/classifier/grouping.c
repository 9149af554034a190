/* A counting sort, in pieces that threads take one by one. */
#include "engine/methods/classifier/grouping.h"

#include "engine/base/memory.h"

enum { FEWEST_PIECE_ITEMS = 4096, MOST_PIECES = 256 };

typedef struct {
    const AditGrouping *grouping;
    size_t piece_items;
    guint16 *groups; /* of each item */
    size_t *places;  /* a line for each piece: its count in each group, and later its next place */
    size_t stride;
} Sort;

static size_t get_end(const Sort *sort, size_t piece)
{
    return MIN((piece + 1) * sort->piece_items, sort->grouping->count);
}

static void count_piece(void *data, const AditTask *task)
{
    const Sort *sort = data;
    const size_t end = get_end(sort, task->index);
    size_t *counts = sort->places + task->index * sort->stride;

    for (size_t item = task->index * sort->piece_items; item < end; item++) {
        sort->groups[item] = (guint16)sort->grouping->find_group(sort->grouping->data, item);
        counts[sort->groups[item]]++;
    }
}

static void put_piece(void *data, const AditTask *task)
{
    const Sort *sort = data;
    const size_t end = get_end(sort, task->index);
    size_t *places = sort->places + task->index * sort->stride;

    for (size_t item = task->index * sort->piece_items; item < end; item++)
        sort->grouping->put(sort->grouping->data, item, places[sort->groups[item]]++);
}

gboolean adit_group(const AditGrouping *grouping, AditTeam *team)
{
    const size_t piece_items = MAX(grouping->count / MOST_PIECES, FEWEST_PIECE_ITEMS);
    const size_t pieces = adit_divide_up(grouping->count, piece_items);
    const size_t stride = adit_round_up(grouping->groups, 8); /* whole lines of the cache */
    g_autofree guint16 *groups = adit_team_allocate(team, grouping->count, sizeof(guint16));
    g_autofree size_t *places = adit_team_allocate(team, pieces, stride * sizeof(size_t));
    Sort sort = {grouping, piece_items, groups, places, stride};
    size_t place = 0;

    if (!adit_team_run(team, pieces, 0, count_piece, &sort))
        return FALSE;
    for (size_t group = 0; group < grouping->groups; group++) {
        grouping->starts[group] = place;
        for (size_t cell = group; cell < pieces * stride; cell += stride) {
            const size_t count = places[cell];
            places[cell] = place;
            place += count;
        }
    }
    grouping->starts[grouping->groups] = place;
    return adit_team_run(team, pieces, 0, put_piece, &sort);
}
