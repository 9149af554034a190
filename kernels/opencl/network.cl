/* Back-propagation, in OpenCL C 1.2 without extensions.
 *
 * Parameters lie as they do on the processor. A slice of rows passes through `lines`: one line for
 * each input and each unit, so that neighbouring work-items read neighbouring addresses. No sum
 * uses atomics, so each repeats exactly. */

/* As in kernels/cpu/network.h. */
enum { LOGISTIC, TANH, RELU, NO_ACTIVATION };
enum { LOSS_ENTROPY, LOSS_SQUARED };

/* A work-item holds 4 × 4 sums, and a square work-group is `side` items across, a power of
 * two. It has two tiles of local memory, whose lines are padded so that a column spreads over the
 * banks. */
enum { TILE_DEPTH = 16, TILE_PADDING = 4 };

/* A matrix in a buffer: its first element, the steps along its extent and its depth, and the
 * extent. */
typedef uint4 View;

/* Copies the rows at some places of an order into the first lines. */
kernel void gather(global const float *restrict values, uint stride, uint inputs,
                   global const uint *restrict order, uint first, uint rows,
                   global float *restrict lines, uint line_size)
{
    /* Runs of 16 items read one row, and every 16th writes the same line. */
    const size_t item = get_global_id(0);
    const uint row = item / 16 % rows;
    const uint input = item / 16 / rows * 16 + item % 16;

    if (input < inputs)
        lines[input * line_size + row] = values[(size_t)order[first + row] * stride + input];
}

/* Beyond the depth it holds zeros, and beyond the extent ones: the inputs of the biases. */
void load_tile(global const float *matrix, View view, uint corner, uint first, uint end, uint width, local float *tile)
{
    for (uint n = get_local_id(0); n < width * TILE_DEPTH; n += get_local_size(0)) {
        const uint x = view.s1 == 1 ? n & (width - 1) : n / TILE_DEPTH;
        const uint k = view.s1 == 1 ? n >> popcount(width - 1) : n % TILE_DEPTH;
        float value = first + k < end;

        if (first + k < end && corner + x < view.s3)
            value = matrix[view.s0 + (corner + x) * view.s1 + (first + k) * view.s2];
        tile[k * (width + TILE_PADDING) + x] = value;
    }
}

/* Sums a(i, k)·b(x, k) over k from `first` up to `end`, in the block of i and x that has this
 * number among the work-groups'. Returns the first i and x of the work-item's sums. */
uint2 multiply(global const float *a, View a_view, global const float *b, View b_view, uint first,
               uint end, uint side, uint block, local float *tiles, float *sums)
{
    const uint width = 4 * side;
    const uint blocks_down = (a_view.s3 + width - 1) / width;
    const uint2 corner = (uint2)(block % blocks_down, block / blocks_down) * width;
    const uint2 own = (uint2)((uint)get_local_id(0) / side, (uint)get_local_id(0) % side) * 4;
    local float *b_tile = tiles + TILE_DEPTH * (width + TILE_PADDING);
    float4 lines[4] = {0, 0, 0, 0};

    for (; first < end; first += TILE_DEPTH) {
        barrier(CLK_LOCAL_MEM_FENCE);
        load_tile(a, a_view, corner.x, first, end, width, tiles);
        load_tile(b, b_view, corner.y, first, end, width, b_tile);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint k = 0; k < TILE_DEPTH; k++) {
            const float4 down = vload4(0, tiles + k * (width + TILE_PADDING) + own.x);
            const float4 across = vload4(0, b_tile + k * (width + TILE_PADDING) + own.y);

            lines[0] += down.s0 * across;
            lines[1] += down.s1 * across;
            lines[2] += down.s2 * across;
            lines[3] += down.s3 * across;
        }
    }
    for (uint i = 0; i < 4; i++)
        vstore4(lines[i], i, sums);
    return corner + own;
}

float activate(uint activation, float sum)
{
    if (activation == LOGISTIC)
        return 1 / (1 + exp(-sum));
    return activation == TANH ? tanh(sum) : activation == RELU && sum < 0 ? 0 : sum;
}

/* The slope of a unit's value with respect to its sum. */
float differentiate(uint activation, float value)
{
    return activation == RELU ? value > 0 : (activation == TANH ? 1 : value) - value * value;
}

/* Writes the lines from `to` on: going forward the values of a layer's units, and going backward
 * the slopes of the sums of its inputs, in place of their values. */
kernel void pass_layer(global const float *restrict parameters, View weights, uint biases,
                       global float *lines, View from, uint depth, uint to, uint activation,
                       uint is_forward, uint side, local float *tiles)
{
    float sums[16];
    const uint2 corner = multiply(parameters, weights, lines, from, 0, depth, side, get_group_id(0), tiles, sums);

    for (uint n = 0; n < 16; n++) {
        const uint unit = corner.x + n / 4;
        const uint row = corner.y + n % 4;
        const uint at = to + unit * from.s2 + row;

        if (unit < weights.s3 && row < from.s3)
            lines[at] = is_forward ? activate(activation, sums[n] + parameters[biases + unit])
                                   : sums[n] * differentiate(activation, lines[at]);
    }
}

/* Replaces the outputs by the slopes of the weighted loss, and notes each row's loss, error and
 * weight at its place in the order. A single output stands for the second of two classes. */
kernel void judge(global float *restrict lines, uint outputs_at, uint line_size, uint outputs, uint loss,
                  global const int *restrict classes, global const float *restrict class_weights,
                  global const uint *restrict order, uint first, uint rows, global float *restrict verdicts)
{
    const uint row = get_global_id(0);

    if (row >= rows)
        return;

    global float *sums = lines + outputs_at + row;
    const int unseen = outputs == 1;
    const int own = classes[order[first + row]] - unseen;
    const float weight = class_weights[own + unseen];
    float highest = unseen ? 0 : sums[0];
    int winner = -unseen;

    for (int k = 0; k < (int)outputs; k++) {
        winner = sums[k * line_size] > highest ? k : winner;
        highest = sums[k * line_size] > highest ? sums[k * line_size] : highest;
    }

    float total = unseen ? exp(-highest) : 0;
    for (uint k = 0; k < outputs; k++)
        total += exp(sums[k * line_size] - highest);

    float cost = loss == LOSS_ENTROPY ? highest - (own < 0 ? 0 : sums[own * line_size]) + log(total) : 0;
    for (int k = 0; k < (int)outputs; k++) {
        const float sum = sums[k * line_size];
        const float value = loss == LOSS_ENTROPY ? exp(sum - highest) / total : activate(LOGISTIC, sum);
        const float miss = value - (k == own);

        cost += loss == LOSS_ENTROPY ? 0 : miss * miss / 2;
        sums[k * line_size] = weight * miss * (loss == LOSS_ENTROPY ? 1 : differentiate(LOGISTIC, value));
    }
    vstore3((float3)(weight * cost, winner != own ? weight : 0, weight), first + row, verdicts);
}

/* Writes or adds a layer's gradient. The rows are dealt into parts, each with a gradient of `size`
 * of its own, so that a small layer still fills the device. */
kernel void find_gradient(global const float *restrict lines, View slopes, View inputs, uint rows,
                          uint parts, global float *restrict gradients, uint size, uint weights,
                          uint stride, uint biases, uint adds, uint side, local float *tiles)
{
    float sums[16];
    const uint part = get_group_id(0) % parts;
    const uint2 corner = multiply(lines, slopes, lines, inputs, rows * part / parts, rows * (part + 1) / parts,
                                  side, get_group_id(0) / parts, tiles, sums);

    for (uint n = 0; n < 16; n++) {
        const uint unit = corner.x + n / 4;
        const uint input = corner.y + n % 4;
        const uint at = part * size + (input < inputs.s3 ? weights + unit * stride + input : biases + unit);

        if (unit < slopes.s3 && input <= inputs.s3)
            gradients[at] = adds ? gradients[at] + sums[n] : sums[n];
    }
}

/* One step, as AditDescent describes it. The first `decayed` of the parameters are weights. */
kernel void descend(global const float *restrict gradients, uint parts, uint size, uint decayed,
                    global float *restrict parameters, global float *restrict moments, uint has_squares,
                    float scale, float decay, float momentum, float push, float memory, float least, float rate)
{
    const uint i = get_global_id(0);
    float sum = 0;

    if (i >= size)
        return;
    for (uint part = 0; part < parts; part++)
        sum += gradients[part * size + i];

    const float slope = scale * sum + (i < decayed ? decay * parameters[i] : 0);
    float velocity = momentum * moments[i] + push * slope;

    moments[i] = velocity;
    if (has_squares) {
        moments[size + i] = memory * moments[size + i] + (1 - memory) * slope * slope;
        velocity *= rsqrt(moments[size + i] + least);
    }
    parameters[i] -= rate * velocity;
}
