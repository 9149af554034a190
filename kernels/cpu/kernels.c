/* The kernels that search for the nearest centre, and the table of all kernels. It is compiled once
 * per instruction set, with ADIT_VARIANT naming that table.
 *
 * The score of centre w for row x is |w|²/2 − x·w: half their squared distance, less |x|²/2. */
#include "kernels/cpu/kernels.h"

#include "kernels/cpu/lanes.h"
#include "kernels/cpu/variant.h"

#include <float.h>
#include <string.h>

enum {
    GROUP_VECTORS = ADIT_GROUP_SLOTS / LANES,
    PRUNE_VECTORS = 4,
    PRUNE_GROUPS = PRUNE_VECTORS / GROUP_VECTORS,
    TILE_VECTORS = ADIT_TILE_ROWS / LANES,
    SLICE_VECTORS = 2,
    SLICE_ROWS = SLICE_VECTORS * LANES,
};

/* Covers products that underflow, which no relative bound does. */
#define UNDERFLOW_SLACK 1e-30f

/* A distance is trusted once its half square is this many times the rounding bound. */
#define DISTANCE_MARGIN 8.0f

/* A computed score is within rounding(columns)·(|x||w| + |w|²/2) of the true one: half an ulp
 * for each term of the sum, and a few for rounding the operands to single precision. */
static inline float rounding(size_t columns)
{
    return (float)(columns + 4) * (FLT_EPSILON / 2);
}

/* Coordinate j of a slot is at j * ADIT_GROUP_SLOTS from here. */
static inline const float *locate(const AditPackedCentres *centres, uint32_t slot)
{
    size_t lane = slot % ADIT_GROUP_SLOTS;
    return centres->groups + (slot - lane) * (centres->columns + 1) + lane;
}

/* The score of w less the rival's is linear in x, so its least value in a box is its value at
 * the midpoint less Σ half width·|w − rival|. A slot goes if that exceeds the rounding bound. */
static size_t prune(const AditPackedCentres *centres, const float *box, uint32_t rival,
                    const AditLiveGroup *from, size_t count, AditLiveGroup *to)
{
    const size_t columns = centres->columns;
    const float *rival_at = locate(centres, rival);
    const float slack = 8 * rounding(columns);
    const float bar = rival_at[columns * ADIT_GROUP_SLOTS] * (1 + slack) +
                      slack * box[2 * columns] + UNDERFLOW_SLACK;
    size_t kept = 0;

    for (size_t first = 0; first < count; first += PRUNE_GROUPS) {
        uint32_t groups[PRUNE_GROUPS];
        uint32_t lanes[PRUNE_GROUPS];
        const float *at[PRUNE_VECTORS];
        Lanes lead[PRUNE_VECTORS];
        Lanes reach[PRUNE_VECTORS];

#pragma GCC unroll 4
        for (size_t g = 0; g < PRUNE_GROUPS; g++) {
            const AditLiveGroup *live = &from[first + g < count ? first + g : first];
            groups[g] = live->group;
            lanes[g] = live->lanes & -(uint32_t)(first + g < count);
        }
#pragma GCC unroll 4
        for (size_t v = 0; v < PRUNE_VECTORS; v++) {
            at[v] = locate(centres, groups[v / GROUP_VECTORS] * ADIT_GROUP_SLOTS) +
                    v % GROUP_VECTORS * LANES;
            lead[v] = lanes_load(at[v] + columns * ADIT_GROUP_SLOTS) * (1 - slack);
            reach[v] = lanes_all(bar);
        }
        for (size_t j = 0; j < columns; j++) {
#pragma GCC unroll 4
            for (size_t v = 0; v < PRUNE_VECTORS; v++) {
                Lanes step =
                    lanes_load(at[v] + j * ADIT_GROUP_SLOTS) - rival_at[j * ADIT_GROUP_SLOTS];
                lead[v] -= step * box[j];
                reach[v] += lanes_abs(step) * box[columns + j];
            }
        }
#pragma GCC unroll 4
        for (size_t g = 0; g < PRUNE_GROUPS; g++) {
            uint32_t alive = 0;
            for (size_t v = 0; v < GROUP_VECTORS; v++)
                alive |= lanes_at_most(lead[g * GROUP_VECTORS + v], reach[g * GROUP_VECTORS + v])
                         << (v * LANES);
            alive &= lanes[g];
            to[kept] = (AditLiveGroup){groups[g], alive};
            kept += alive != 0;
        }
    }
    return kept;
}

/* The two lowest scores of each row in a vector, and the slot of the lowest. */
typedef struct {
    Lanes best;
    Lanes second;
    IntLanes winner;
} Podium;

static inline __attribute__((always_inline)) void score_step(const AditPackedCentres *centres,
                                                             const float *slice,
                                                             const uint32_t *slots, size_t step,
                                                             float *scores, Podium *podium)
{
    const size_t columns = centres->columns;
    const float *at[SCREEN_STEP];
    Lanes score[SCREEN_STEP][SLICE_VECTORS];

#pragma GCC unroll 8
    for (size_t s = 0; s < step; s++) {
        at[s] = locate(centres, slots[s]);
        score[s][0] = score[s][1] = lanes_all(at[s][columns * ADIT_GROUP_SLOTS]);
    }
    for (size_t j = 0; j < columns; j++) {
        Lanes low = lanes_load(slice + j * ADIT_TILE_ROWS);
        Lanes high = lanes_load(slice + j * ADIT_TILE_ROWS + LANES);
#pragma GCC unroll 8
        for (size_t s = 0; s < step; s++) {
            score[s][0] -= low * at[s][j * ADIT_GROUP_SLOTS];
            score[s][1] -= high * at[s][j * ADIT_GROUP_SLOTS];
        }
    }
#pragma GCC unroll 8
    for (size_t s = 0; s < step; s++) {
        IntLanes slot = (int32_t)slots[s] + (IntLanes){0};
#pragma GCC unroll 2
        for (size_t v = 0; v < SLICE_VECTORS; v++) {
            Podium *p = &podium[v];
            lanes_store(scores + s * ADIT_TILE_ROWS + v * LANES, score[s][v]);
            p->winner = lanes_choose(score[s][v], p->best, slot, p->winner);
            p->second = lanes_min(p->second, lanes_max(p->best, score[s][v]));
            p->best = lanes_min(p->best, score[s][v]);
        }
    }
}

/* The last steps are one shorter, where that saves scoring the empty slot. */
static inline void score_slice(const AditPackedCentres *centres, const float *slice,
                               const uint32_t *slots, size_t count, float *scores, Podium *result)
{
    const size_t steps = (count + SCREEN_STEP - 1) / SCREEN_STEP;
    Podium podium[SLICE_VECTORS];
    size_t first = 0;

    for (size_t v = 0; v < SLICE_VECTORS; v++)
        podium[v] = (Podium){lanes_all(FLT_MAX), lanes_all(FLT_MAX), {0}};
    for (size_t covered = steps * (SCREEN_STEP - 1); covered < count; covered++) {
        score_step(centres, slice, slots + first, SCREEN_STEP, scores + first * ADIT_TILE_ROWS,
                   podium);
        first += SCREEN_STEP;
    }
    for (; first < count; first += SCREEN_STEP - 1)
        score_step(centres, slice, slots + first, SCREEN_STEP - 1, scores + first * ADIT_TILE_ROWS,
                   podium);
    memcpy(result, podium, sizeof podium);
}

/* How far above `score` a computed score may lie and still be the lower of the two in exact
 * arithmetic. |w| is bounded both by the largest norm and, since w is as near as `score` says,
 * by |w|² ≤ 4|x|² + 4·score. The second bound keeps far-off centres from loosening every row's. */
static inline Lanes tolerance(const AditPackedCentres *centres, Lanes square_norm, Lanes score)
{
    float largest = centres->largest_norm;
    Lanes overall = (lanes_sqrt(square_norm) + largest / 2) * largest;
    Lanes nearby = 4.5f * square_norm + 4 * score;

    return 2.25f * rounding(centres->columns) * lanes_min(overall, nearby) + UNDERFLOW_SLACK;
}

/* Errs low: by the rounding of the two scores and of the row's norm, and then of the roots. */
static inline Lanes find_lead(const AditPackedCentres *centres, Lanes square_norm,
                              const Podium *podium)
{
    Lanes noise = 2 * (tolerance(centres, square_norm, podium->second) +
                       rounding(centres->columns) * square_norm);
    Lanes nearest = lanes_max(square_norm + 2 * podium->best + noise, (Lanes){0});
    Lanes next = lanes_max(square_norm + 2 * podium->second - noise, (Lanes){0});

    return lanes_sqrt(next) * (1 - 4 * FLT_EPSILON) - lanes_sqrt(nearest) * (1 + 4 * FLT_EPSILON);
}

static void list_contenders(AditScreening *screening, size_t count, const Lanes *limits)
{
    size_t listed = 0;

    for (size_t i = 0; i < count; i++) {
        const float *scores = screening->scores + i * ADIT_TILE_ROWS;
        uint32_t rows = 0;
        for (size_t v = 0; v < TILE_VECTORS; v++)
            rows |= lanes_at_most(lanes_load(scores + v * LANES), limits[v]) << (v * LANES);
        rows &= screening->doubtful;
        screening->contenders[listed] = (AditContender){screening->slots[i], rows};
        listed += rows != 0;
    }
    screening->contender_count = listed;
}

/* For each vector of a screened tile. */
typedef struct {
    Lanes bars[TILE_VECTORS];    /* a score above this is surely worse than the best */
    Lanes squares[TILE_VECTORS]; /* no less than the square of the distance to the nearest */
} Standing;

static inline __attribute__((always_inline)) void
screen_slots(const AditPackedCentres *centres, const float *tile, size_t slot_count,
             AditScreenGoal goal, AditScreening *screening, Standing *standing)
{
    Podium podiums[TILE_VECTORS];
    Lanes limits[TILE_VECTORS];
    Lanes square_norms[TILE_VECTORS] = {0};
    uint32_t doubtful = 0;

    for (size_t i = 0; i < SCREEN_STEP; i++)
        screening->slots[slot_count + i] = centres->empty_slot;
    for (size_t j = 0; j < centres->columns; j++) {
#pragma GCC unroll 8
        for (size_t v = 0; v < TILE_VECTORS; v++) {
            Lanes x = lanes_load(tile + j * ADIT_TILE_ROWS + v * LANES);
            square_norms[v] += x * x;
        }
    }
    for (size_t row = 0; row < ADIT_TILE_ROWS; row += SLICE_ROWS)
        score_slice(centres, tile + row, screening->slots, slot_count, screening->scores + row,
                    podiums + row / LANES);

    for (size_t v = 0; v < TILE_VECTORS; v++) {
        const Podium *podium = &podiums[v];
        const Lanes square_norm = square_norms[v];
        Lanes last_wanted = goal == ADIT_SCREEN_BEST_TWO ? podium->second : podium->best;
        Lanes margin = tolerance(centres, square_norm, last_wanted);
        Lanes half_square = square_norm / 2 + podium->best;
        Lanes noise = margin + rounding(centres->columns) * square_norm;
        Lanes distance = podium->second - podium->best;

        limits[v] = last_wanted + margin;
        doubtful |= lanes_at_most(podium->second, limits[v]) << (v * LANES);
        if (goal == ADIT_SCREEN_LEAD) {
            distance = find_lead(centres, square_norm, podium);
        } else if (goal != ADIT_SCREEN_GAP) {
            distance = lanes_sqrt(lanes_max(2 * half_square, (Lanes){0}));
            doubtful |= lanes_at_most(half_square, DISTANCE_MARGIN * noise) << (v * LANES);
        }
        memcpy(screening->winners + v * LANES, &podium->winner, sizeof(Lanes));
        memcpy(screening->distances + v * LANES, &distance, sizeof(Lanes));
        standing->bars[v] = limits[v] + margin;
        standing->squares[v] = 2 * (half_square + noise);
    }

    screening->doubtful = doubtful;
    list_contenders(screening, doubtful ? slot_count : 0, limits);
}

static void screen(const AditPackedCentres *centres, const float *tile, const AditLiveGroup *live,
                   size_t count, AditScreenGoal goal, AditScreening *screening)
{
    size_t listed = 0;
    Standing unused;

    for (size_t i = 0; i < count; i++)
        listed += lanes_list_bits(live[i].lanes, live[i].group * ADIT_GROUP_SLOTS,
                                  screening->slots + listed);
    screen_slots(centres, tile, listed, goal, screening, &unused);
}

/* Lane i is the least by which the scores of slot i exceed the bars. */
static inline Lanes find_least_gaps(const float *scores, const Lanes *bars)
{
    Lanes least[LANES];

#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) {
        least[i] = lanes_load(scores + i * ADIT_TILE_ROWS) - bars[0];
#pragma GCC unroll 8
        for (size_t v = 1; v < TILE_VECTORS; v++)
            least[i] =
                lanes_min(least[i], lanes_load(scores + i * ADIT_TILE_ROWS + v * LANES) - bars[v]);
    }
#pragma GCC unroll 4
    for (size_t half = LANES / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
        for (size_t i = 0; i < half; i++) {
            Lanes low;
            Lanes high;

            lanes_zip(least[i], least[i + half], &low, &high);
            least[i] = lanes_min(low, high);
        }
    }
    return least[0];
}

/* A row at distance D from its own centre, with a gap g in score, leads by √(D² + 2g) − D. That
 * rises with g and falls with D, so the least gap and the longest distance bound the tile's lead.
 * The share taken off a gap is that by which the tolerance grows with the score. */
static void screen_rivals(const AditPackedCentres *centres, const float *tile, size_t count,
                          float *leads, AditScreening *screening)
{
    const float share = 1 - 10 * rounding(centres->columns);
    Standing standing;
    Lanes squares = {0};
    size_t listed = 0;

    for (size_t first = 0; first < count; first += LANES)
        listed += lanes_list_bits(lanes_at_most(lanes_load(leads + first), (Lanes){0}) &
                                      lanes_mark_first(count - first),
                                  (uint32_t)first, screening->slots + listed);
    screen_slots(centres, tile, listed, ADIT_SCREEN_GAP, screening, &standing);
    for (size_t v = 0; v < TILE_VECTORS; v++)
        squares = lanes_max(squares, standing.squares[v]);

    const float square = lanes_greatest(squares);
    const float distance = __builtin_sqrtf(square) * (1 + 4 * FLT_EPSILON);
    for (size_t first = 0; first < listed; first += LANES) {
        const Lanes gaps = lanes_max(
            find_least_gaps(screening->scores + first * ADIT_TILE_ROWS, standing.bars), (Lanes){0});
        const Lanes renewed =
            lanes_sqrt(square + 2 * share * gaps) * (1 - 4 * FLT_EPSILON) - distance;

        for (size_t i = 0; i < LANES && first + i < listed; i++)
            leads[screening->slots[first + i]] = renewed[i];
    }
}

static void measure(const double *centres, size_t count, size_t columns, const double *row,
                    double *squares)
{
    for (size_t first = 0; first < count; first += ADIT_TILE_ROWS) {
        double sums[ADIT_TILE_ROWS] = {0};
        for (size_t j = 0; j < columns; j++) {
#pragma omp simd
            for (size_t i = 0; i < ADIT_TILE_ROWS; i++) {
                double step = row[j] - centres[j * count + first + i];
                sums[i] += step * step;
            }
        }
        memcpy(squares + first, sums, sizeof sums);
    }
}

static void pull(double *centres, size_t count, size_t columns, const double *row,
                 const double *strengths)
{
    for (size_t j = 0; j < columns; j++) {
        double *line = centres + j * count;
        double target = row[j];
#pragma omp simd
        for (size_t i = 0; i < count; i++)
            line[i] += strengths[i] * (target - line[i]);
    }
}

static void take_roots(double *values, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        values[i] = __builtin_sqrt(values[i]);
}

const AditKernels ADIT_VARIANT = {
    .name = ADIT_VARIANT_NAME,
    .prune = prune,
    .screen = screen,
    .shorten_leads = ADIT_IN_VARIANT(shorten_leads),
    .screen_rivals = screen_rivals,
    .measure = measure,
    .pull = pull,
    .take_roots = take_roots,
    .add_products = ADIT_IN_VARIANT(add_products),
    .summarise = ADIT_IN_VARIANT(summarise),
    .enter = ADIT_IN_VARIANT(enter),
    .narrow = ADIT_IN_VARIANT(narrow),
    .move = ADIT_IN_VARIANT(move),
    .find_stale = ADIT_IN_VARIANT(find_stale),
    .renew_leads = ADIT_IN_VARIANT(renew_leads),
    .find_moved = ADIT_IN_VARIANT(find_moved),
    .enqueue = ADIT_IN_VARIANT(enqueue),
    .network = &ADIT_IN_VARIANT(network),
};
