/* Map and combine for k-means and the batch map, in OpenCL C 1.2 without extensions.
 *
 * A chunk of rows is stored column after column, so neighbouring work-items read neighbouring
 * addresses. A value is a term of its column's fixed-point sum, and times the column's weight, which
 * is a power of two, a coordinate. The host defines ROWS and BLOCK. */

#define JOIN(type, width) type##width
#define VECTOR(type, width) JOIN(type, width)

/* One value for each of the consecutive rows that a work-item holds. */
typedef VECTOR(float, ROWS) Floats;
typedef VECTOR(int, ROWS) Ints;

/* Finds each row's nearest centre; the lowest index wins a tie.
 *
 * A work-item keeps the squared distances of ROWS rows to BLOCK centres in registers. A line is one
 * coordinate of such a block; the lines of all blocks pass through local memory, a tile at a time,
 * so that there may be any number of centres and columns. Differences are taken before squaring,
 * which keeps their precision far from the origin. */
kernel void find_nearest(global const Floats *restrict values, uint vectors, uint columns,
                         global const float *restrict weights,
                         global const float4 *restrict centres, uint lines, local float4 *tile,
                         uint tile_lines, global Ints *restrict nearest,
                         global Floats *restrict squares)
{
    const uint item = min((uint)get_global_id(0), vectors - 1);
    Floats sums[BLOCK];
    Floats least = INFINITY;
    Ints winner = 0;
    uint column = 0;
    int first_centre = 0;

    for (int c = 0; c < BLOCK; c++)
        sums[c] = 0;
    for (uint first = 0; first < lines; first += tile_lines) {
        const uint count = min(tile_lines, lines - first);

        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = get_local_id(0); i < count * (BLOCK / 4); i += get_local_size(0))
            tile[i] = centres[(size_t)first * (BLOCK / 4) + i];
        barrier(CLK_LOCAL_MEM_FENCE);

        for (uint line = 0; line < count; line++) {
            const Floats x = values[(size_t)column * vectors + item] * weights[column];
            local const float *at = (local const float *)(tile + line * (BLOCK / 4));

#pragma unroll
            for (int c = 0; c < BLOCK; c++) {
                const Floats step = x - at[c];
                sums[c] += step * step;
            }
            if (++column < columns)
                continue;
#pragma unroll
            for (int c = 0; c < BLOCK; c++) {
                const Ints is_nearer = sums[c] < least;
                winner = is_nearer ? (Ints)(first_centre + c) : winner;
                least = is_nearer ? sums[c] : least;
                sums[c] = 0;
            }
            column = 0;
            first_centre += BLOCK;
        }
    }
    if (get_global_id(0) < vectors) {
        nearest[item] = winner;
        squares[item] = least;
    }
}

/* The sums that a work-group adds to: the first `near_count` in local memory, and the rest in
 * global. Each is 64 bits as two words, since only atomics of 32 bits are sure to exist. Whoever
 * overflows the low word carries into the high one, so the total is exact, and has the same bits in
 * whatever order the work-items arrive. */
#define ADD_WITH_CARRY(words, term)                                                                \
    do {                                                                                           \
        const uint low = (uint)(term);                                                             \
        const uint high = (uint)((ulong)(term) >> 32) + (atomic_add(words, low) + low < low);      \
        if (high != 0)                                                                             \
            atomic_add((words) + 1, high);                                                         \
    } while (0)

void add(volatile local uint *near, uint near_count, volatile global uint *far, size_t index,
         long term)
{
    if (index < near_count)
        ADD_WITH_CARRY(near + 2 * index, term);
    else
        ADD_WITH_CARRY(far + 2 * index, term);
}

/* Takes each row that has changed centre out of one centre's sums and into the other's. The
 * statistics are the sum of the distances, the number of moves, and then each centre's sums and
 * count. */
kernel void combine(global const float *restrict values, uint stride, uint rows, uint columns,
                    global const int *restrict nearest, global const float *restrict squares,
                    global int *restrict labels, uint is_fresh, float distance_scale,
                    local uint *near, uint near_count, global uint *statistics)
{
    long distances = 0;
    long moves = 0;

    for (uint i = get_local_id(0); i < 2 * near_count; i += get_local_size(0))
        near[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint row = get_global_id(0); row < rows; row += get_global_size(0)) {
        const int to = nearest[row];
        const int from = is_fresh ? -1 : labels[row];

        distances += convert_long_sat(sqrt(squares[row]) * distance_scale);
        if (to == from)
            continue;
        labels[row] = to;
        moves++;
        for (uint j = 0; j <= columns; j++) {
            const long term = j < columns ? (long)values[(size_t)j * stride + row] : 1;

            add(near, near_count, statistics, 2 + (size_t)to * (columns + 1) + j, term);
            if (from >= 0)
                add(near, near_count, statistics, 2 + (size_t)from * (columns + 1) + j, -term);
        }
    }
    add(near, near_count, statistics, 0, distances);
    if (moves != 0)
        add(near, near_count, statistics, 1, moves);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_local_id(0); i < near_count; i += get_local_size(0)) {
        const long sum = upsample((int)near[2 * i + 1], near[2 * i]);
        if (sum != 0)
            add(near, 0, statistics, i, sum);
    }
}
