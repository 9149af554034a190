/* The kernels that measure, pack, sum and gather rows around the search for the nearest centre. */
#include "kernels/cpu/lanes.h"
#include "kernels/cpu/variant.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Sums run in this many strands on any instruction set. */
enum { STRANDS = 16, MOST_EXPONENT = 1000 };

static inline double sum_steps(const double *values, size_t count, double scale, double low,
                               double offset, bool are_squared)
{
    double sums[STRANDS] = {0};
    size_t first = 0;

    for (; first + STRANDS <= count; first += STRANDS) {
#pragma omp simd
        for (size_t i = 0; i < STRANDS; i++) {
            const double step = values[first + i] * scale - low - offset;
            sums[i] += are_squared ? step * step : step;
        }
    }
    for (size_t i = 0; first + i < count; i++) {
        const double step = values[first + i] * scale - low - offset;
        sums[i] += are_squared ? step * step : step;
    }
    for (size_t half = STRANDS / 2; half > 0; half /= 2) {
        for (size_t i = 0; i < half; i++)
            sums[i] += sums[half + i];
    }
    return sums[0];
}

/* Values are brought near 1 by a power of two, so that squares neither overflow nor vanish. */
AditSpan ADIT_IN_VARIANT(summarise)(const double *values, size_t count)
{
    double low = values[0];
    double high = values[0];

#pragma omp simd reduction(min : low) reduction(max : high)
    for (size_t i = 0; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }

    const int exponent = ilogb(fmax(-low, high));
    const double scale = ldexp(1, exponent < -MOST_EXPONENT  ? MOST_EXPONENT
                                  : exponent > MOST_EXPONENT ? -MOST_EXPONENT
                                                             : -exponent);
    const double offset = sum_steps(values, count, scale, low * scale, 0, false) / (double)count;
    const double squares = sum_steps(values, count, scale, low * scale, offset, true);

    return (AditSpan){low, high, (low * scale + offset) / scale,
                      sqrt(squares / (double)count) / scale};
}

void ADIT_IN_VARIANT(enter)(const double *values, size_t count, double mean, double factor,
                            double *coordinates)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        const double coordinate = (values[i] - mean) * factor;
        coordinates[i] = isnan(coordinate) ? 0 : coordinate;
    }
}

void ADIT_IN_VARIANT(narrow)(const double *lines, size_t columns, float *tile)
{
#pragma omp simd
    for (size_t i = 0; i < columns * ADIT_TILE_ROWS; i++)
        tile[i] = (float)lines[i];
}

typedef int64_t Terms __attribute__((vector_size(sizeof(Doubles)), aligned(8), may_alias));

static inline void move_columns(const AditMoves *moves, size_t column)
{
    const double *lines[DOUBLES];
    Doubles scales;

    memcpy(&scales, moves->scales + column, sizeof scales);
    for (size_t j = 0; j < DOUBLES; j++)
        lines[j] = moves->lines + (column + j) * ADIT_TILE_ROWS;
    for (size_t first = 0; first < moves->count; first += DOUBLES) {
        Doubles rows[DOUBLES];

        doubles_transpose(lines, first, rows);
        for (size_t i = first; i < first + DOUBLES && i < moves->count; i++) {
            const Terms terms = __builtin_convertvector(rows[i - first] * scales, Terms);
            *(Terms *)(moves->to[i] + column) += terms;
            if (moves->from[i])
                *(Terms *)(moves->from[i] + column) -= terms;
        }
    }
}

void ADIT_IN_VARIANT(move)(const AditMoves *moves)
{
    const size_t columns = moves->columns;
    const size_t whole = columns - columns % DOUBLES;

    for (size_t j = 0; j < whole; j += DOUBLES)
        move_columns(moves, j);
    for (size_t i = 0; i < moves->count; i++) {
        int64_t *from = moves->from[i];
        int64_t *to = moves->to[i];

        for (size_t j = whole; j <= columns; j++) {
            const int64_t term =
                j < columns ? (int64_t)(moves->lines[j * ADIT_TILE_ROWS + i] * moves->scales[j])
                            : 1;
            to[j] += term;
            if (from)
                from[j] -= term;
        }
    }
}

void ADIT_IN_VARIANT(find_stale)(const float *leads, const uint32_t *slots, size_t tiles,
                                 const float *limits, size_t count, uint32_t *stale)
{
    for (size_t tile = 0; tile < tiles; tile++) {
        uint32_t rows = 0;

        for (size_t lane = 0; lane < ADIT_TILE_ROWS; lane += LANES) {
            const size_t at = tile * ADIT_TILE_ROWS + lane;
            rows |= lanes_at_most(lanes_load(leads + at),
                                  lanes_look_up(limits, count, *(const IntLanes *)(slots + at)))
                    << lane;
        }
        stale[tile] = rows;
    }
}

void ADIT_IN_VARIANT(renew_leads)(const AditScreening *screening, const float *limits, size_t count,
                                  float *leads)
{
    for (size_t lane = 0; lane < ADIT_TILE_ROWS; lane += LANES) {
        IntLanes winners;
        Lanes distances;

        memcpy(&winners, screening->winners + lane, sizeof winners);
        memcpy(&distances, screening->distances + lane, sizeof distances);
        /* The factor covers the rounding of a lead and of two limits. */
        lanes_store(leads + lane,
                    (distances + lanes_look_up(limits, count, winners)) * (1 - 4 * FLT_EPSILON));
    }
}

/* A centre may have come nearer, and the rows' own, over which they have no lead, may have left. */
size_t ADIT_IN_VARIANT(shorten_leads)(const float *steps, size_t count, size_t tiles, float *leads,
                                      uint32_t *listed)
{
    const size_t stride = (count + ADIT_GROUP_SLOTS - 1) / ADIT_GROUP_SLOTS * ADIT_GROUP_SLOTS;
    size_t found = 0;

    for (uint32_t tile = 0; tile < tiles; tile++, leads += stride) {
        Lanes own_steps = {0};
        int unled = 0;

        for (size_t first = 0; first < count; first += LANES)
            own_steps = lanes_max(own_steps, (Lanes)((IntLanes)lanes_load_unaligned(steps + first) &
                                                     (lanes_load(leads + first) <= 0)));

        const float own_step = lanes_greatest(own_steps);
        for (size_t first = 0; first < count; first += LANES) {
            const Lanes loss = lanes_load_unaligned(steps + first) + own_step;
            const Lanes left = (lanes_load(leads + first) - loss) * (1 - 4 * FLT_EPSILON);

            lanes_store(leads + first, left);
            unled += __builtin_popcount(lanes_at_most(left, (Lanes){0}) &
                                        lanes_mark_first(count - first));
        }
        listed[found] = tile;
        found += unled > 1;
    }
    return found;
}

uint32_t ADIT_IN_VARIANT(find_moved)(const AditScreening *screening, const uint32_t *slots)
{
    uint32_t kept = 0;

    for (size_t lane = 0; lane < ADIT_TILE_ROWS; lane += LANES) {
        IntLanes winners;

        memcpy(&winners, screening->winners + lane, sizeof winners);
        kept |= lanes_at_most(
                    __builtin_convertvector(winners ^ *(const IntLanes *)(slots + lane), Lanes),
                    (Lanes){0})
                << lane;
    }
    return ~kept;
}

bool ADIT_IN_VARIANT(enqueue)(AditRowQueue *queue, const float *tile, uint32_t first, uint32_t rows)
{
    const size_t columns = queue->columns;
    float *const lines = queue->lines;
    size_t count = queue->count;

    for (uint32_t lane = 0; lane < ADIT_TILE_ROWS; lane += LANES) {
        const uint32_t listed = lanes_list_bits(rows >> lane & ((1u << LANES) - 1), first + lane,
                                                queue->waiting + count);
        IntLanes places;

        memcpy(&places, queue->waiting + count, sizeof places);
        for (size_t j = 0; listed > 0 && j < columns; j++) {
            const Lanes picked = lanes_pick(lanes_load(tile + j * ADIT_TILE_ROWS + lane), places);
            memcpy(lines + j * ADIT_QUEUE_ROWS + count, &picked, sizeof picked);
        }
        count += listed;
    }
    queue->count = count % ADIT_TILE_ROWS;
    if (count < ADIT_TILE_ROWS)
        return false;

    for (size_t j = 0; j < columns; j++) {
        float *line = lines + j * ADIT_QUEUE_ROWS;
        for (size_t lane = 0; lane < ADIT_TILE_ROWS; lane += LANES) {
            lanes_store(queue->tile + j * ADIT_TILE_ROWS + lane, lanes_load(line + lane));
            lanes_store(line + lane, lanes_load(line + ADIT_TILE_ROWS + lane));
        }
    }
    memcpy(queue->positions, queue->waiting, sizeof queue->positions);
    memcpy(queue->waiting, queue->waiting + ADIT_TILE_ROWS, sizeof queue->positions);
    return true;
}
