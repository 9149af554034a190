/* Keeps every row of a shard assigned to its nearest centre while the centres move. */
#include "engine/methods/common/assignment.h"

#include "engine/base/error.h"

/* At this share of the rows' spread, a distance in single precision has three digits left. */
#define FINEST_DISTANCE 1e-4

void adit_assigner_init(AditAssigner *assigner, const AditCentres *centres, const AditLoop *loop,
                        AditPruning pruning, AditStage *stage)
{
    const AditSpace *space = centres->space;

    *assigner = (AditAssigner){.centres = centres,
                               .rows = loop->row_count,
                               .scales = g_new(double, space->columns),
                               .most_centres = centres->count,
                               .device = loop->device};
    for (size_t j = 0; j < space->columns; j++)
        assigner->scales[j] =
            adit_fixed_point_scale((double)loop->row_count * space->axes[j].spread);

    stage->statistics_size =
        (ADIT_ASSIGNED_SUMS + centres->count * (space->columns + 1)) * sizeof(int64_t);
    if (loop->device)
        loop->device->assign(stage);
    else
        pruning(assigner, stage);
}

void adit_assigner_clear(AditAssigner *assigner)
{
    g_clear_pointer(&assigner->scales, g_free);
}

double adit_assigner_get_mean_distance(const AditAssigner *assigner, const int64_t *statistics)
{
    return (double)statistics[ADIT_ASSIGNED_DISTANCES] /
           adit_centres_get_distance_scale(assigner->centres, assigner->rows) /
           (double)assigner->rows;
}

void adit_assigner_check_precision(const AditRun *run, const AditSpace *space, double distance)
{
    if (run->loop->device && distance < FINEST_DISTANCE * space->spread)
        adit_report_warn(run->report,
                         _("The rows lie so near their centres, against the spread of the table, "
                           "that the device's single precision may not tell them apart. Run on "
                           "this computer to be sure."));
}

void adit_lookahead_init(AditLookahead *lookahead, const AditShard *shard)
{
    lookahead->count = 0;
    for (size_t j = 0; j < MIN(shard->input_count, ADIT_MOST_COLUMNS_FETCHED_AHEAD); j++) {
        lookahead->values[lookahead->count] = adit_column_peek_values(shard->inputs[j]);
        lookahead->count += lookahead->values[lookahead->count] ? 1 : 0;
    }
}

AditMovers adit_movers_take(size_t most, AditArena *arena)
{
    AditMovers movers = {0};

    movers.rows = adit_arena_take(arena, most, sizeof(uint32_t));
    movers.from = adit_arena_take(arena, most, sizeof(uint32_t));
    movers.to = adit_arena_take(arena, most, sizeof(uint32_t));
    return movers;
}

void adit_assigner_move(const AditAssigner *assigner, const AditShard *shard, AditMovers *movers,
                        double *lines, int64_t *statistics)
{
    const AditCentres *centres = assigner->centres;
    const size_t stride = centres->space->columns + 1;
    int64_t *sums = statistics + ADIT_ASSIGNED_SUMS;
    AditMoves moves = {centres->space->columns, 0, lines, assigner->scales};

    for (size_t first = 0; first < movers->count; first += ADIT_TILE_ROWS) {
        moves.count = MIN(ADIT_TILE_ROWS, movers->count - first);
        adit_space_read(centres->space, shard, movers->rows + first, moves.count, lines,
                        ADIT_TILE_ROWS);
        for (size_t i = 0; i < moves.count; i++) {
            const uint32_t from = movers->from[first + i];
            moves.from[i] =
                from == ADIT_NO_CENTRE ? NULL : sums + centres->centre_of_slot[from] * stride;
            moves.to[i] = sums + centres->centre_of_slot[movers->to[first + i]] * stride;
        }
        centres->kernels->move(&moves);
    }
    statistics[ADIT_ASSIGNED_MOVES] += (int64_t)movers->count;
    movers->count = 0;
}
