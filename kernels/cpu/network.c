/* The kernels that take a sheaf of rows forward and backward through a network, and step downhill.
 *
 * Rows lie across the lanes, so a layer may have any number of units, and the weights serve both
 * directions as they are. Only a layer's gradient needs its inputs row after row. */
#include "kernels/cpu/multiply.h"
#include "kernels/cpu/variant.h"

/* For up to so many units, products along the lines are cheaper than turning the inputs. */
enum { MOST_DOTTED_UNITS = 4 };

static inline float *get_line(const AditSheaf *sheaf, size_t line)
{
    return sheaf->lines + line * ADIT_SHEAF_ROWS;
}

/* LANES lines, of which those from `count` on are zeros, become LANES columns, of which the first
 * `kept` are stored. */
static inline __attribute__((always_inline)) void turn_square(const float *from, size_t from_line,
                                                              size_t count, float *to,
                                                              size_t to_line, size_t kept)
{
    Lanes square[2][LANES];
    size_t side = 0;

#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++)
        square[0][i] = i < count ? lanes_load(from + i * from_line) : (Lanes){0};
#pragma GCC unroll 4
    for (size_t round = 1; round < LANES; round *= 2) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES / 2; i++)
            lanes_zip(square[side][i], square[side][i + LANES / 2], &square[!side][2 * i],
                      &square[!side][2 * i + 1]);
        side = !side;
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < LANES; i++) {
        if (i < kept)
            lanes_store(to + i * to_line, square[side][i]);
    }
}

static void turn(const AditSheaf *sheaf)
{
    const AditLayer *first = sheaf->network->layers;

    for (size_t row = 0; row < sheaf->rows; row += LANES) {
        for (size_t j = 0; j < first->inputs; j += LANES)
            turn_square(sheaf->examples + row * first->stride + j, first->stride, LANES,
                        get_line(sheaf, j) + row, ADIT_SHEAF_ROWS, first->inputs - j);
    }
}

static void weigh_layer(const AditSheaf *sheaf, const AditLayer *layer)
{
    multiply(&(Product){.lines = layer->units,
                        .depth = layer->inputs,
                        .width = sheaf->rows,
                        .a = sheaf->parameters + layer->weights,
                        .a_line = layer->stride,
                        .a_step = 1,
                        .b = get_line(sheaf, layer->line - layer->inputs),
                        .b_line = ADIT_SHEAF_ROWS,
                        .c = get_line(sheaf, layer->line),
                        .c_line = ADIT_SHEAF_ROWS,
                        .use = PRODUCT_BIASED,
                        .biases = sheaf->parameters + layer->biases});
}

static void weigh(const AditSheaf *sheaf)
{
    const unsigned state = lanes_flush_subnormals();

    weigh_layer(sheaf, sheaf->network->layers);
    lanes_restore_subnormals(state);
}

static inline __attribute__((always_inline)) void activate(AditActivation activation, float *lines,
                                                           size_t count, size_t rows)
{
    for (float *line = lines; line < lines + count * ADIT_SHEAF_ROWS; line += ADIT_SHEAF_ROWS) {
        for (float *at = line; at < line + rows; at += LANES)
            lanes_store(at, lanes_activate(activation, lanes_load(at)));
    }
}

static void forward(const AditSheaf *sheaf)
{
    const AditNetwork *network = sheaf->network;
    const unsigned state = lanes_flush_subnormals();

    for (size_t l = 1; l < network->layer_count; l++) {
        const AditLayer *layer = &network->layers[l];
        float *inputs = get_line(sheaf, layer->line - layer->inputs);

        if (network->activation == ADIT_RELU)
            activate(ADIT_RELU, inputs, layer->inputs, sheaf->rows);
        else if (network->activation == ADIT_TANH)
            activate(ADIT_TANH, inputs, layer->inputs, sheaf->rows);
        else
            activate(ADIT_LOGISTIC, inputs, layer->inputs, sheaf->rows);
        weigh_layer(sheaf, layer);
    }
    lanes_restore_subnormals(state);
}

/* The outputs of a vector of rows. A single one stands for the second of two classes. */
typedef struct {
    float *first;
    size_t count;
    IntLanes classes; /* as places among the outputs */
    Lanes weights;
} Outputs;

static inline Lanes get_target(const Outputs *outputs, size_t output)
{
    return (Lanes)((outputs->classes == (int32_t)output) & (IntLanes)lanes_all(1));
}

/* Each of these two returns the losses, and leaves their weighted slopes. */
static inline Lanes judge_entropy(const Outputs *outputs, Lanes highest)
{
    Lanes sum = outputs->count == 1 ? lanes_exp(-highest) : (Lanes){0};
    Lanes own = {0};

    for (size_t k = 0; k < outputs->count; k++) {
        float *at = outputs->first + k * ADIT_SHEAF_ROWS;
        own += get_target(outputs, k) * lanes_load(at);
        lanes_store(at, lanes_exp(lanes_load(at) - highest));
        sum += lanes_load(at);
    }

    const Lanes share = lanes_invert(sum);
    for (size_t k = 0; k < outputs->count; k++) {
        float *at = outputs->first + k * ADIT_SHEAF_ROWS;
        lanes_store(at, (lanes_load(at) * share - get_target(outputs, k)) * outputs->weights);
    }
    return highest - own + lanes_log(sum);
}

static inline Lanes judge_squares(const Outputs *outputs)
{
    Lanes squares = {0};

    for (size_t k = 0; k < outputs->count; k++) {
        float *at = outputs->first + k * ADIT_SHEAF_ROWS;
        const Lanes value = lanes_activate(ADIT_LOGISTIC, lanes_load(at));
        const Lanes miss = value - get_target(outputs, k);

        squares += miss * miss;
        lanes_store(at, lanes_chain(ADIT_LOGISTIC, value, miss * outputs->weights));
    }
    return squares / 2;
}

static void judge(const AditSheaf *sheaf, AditVerdict *verdict)
{
    const AditLayer *last = &sheaf->network->layers[sheaf->network->layer_count - 1];
    const int32_t unseen = last->units == 1; /* classes before that of the first output */
    const unsigned state = lanes_flush_subnormals();
    Lanes losses = {0};
    Lanes errors = {0};
    Lanes weights = {0};

    for (size_t row = 0; row < sheaf->rows; row += LANES) {
        const Outputs outputs = {get_line(sheaf, last->line) + row, last->units,
                                 *(const IntLanes *)(sheaf->classes + row) - unseen,
                                 lanes_load(sheaf->weights + row)};
        Lanes highest = unseen ? (Lanes){0} : lanes_load(outputs.first);
        IntLanes winner = (IntLanes){0} - unseen;

        for (size_t k = 0; k < last->units; k++) {
            const Lanes output = lanes_load(outputs.first + k * ADIT_SHEAF_ROWS);
            winner = lanes_choose(highest, output, (int32_t)k + (IntLanes){0}, winner);
            highest = lanes_max(highest, output);
        }
        losses += outputs.weights * (sheaf->network->loss == ADIT_LOSS_ENTROPY
                                         ? judge_entropy(&outputs, highest)
                                         : judge_squares(&outputs));
        errors += (Lanes)((winner != outputs.classes) & (IntLanes)outputs.weights);
        weights += outputs.weights;
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        verdict->loss += losses[lane];
        verdict->errors += errors[lane];
        verdict->weight += weights[lane];
    }
    lanes_restore_subnormals(state);
}

static inline __attribute__((always_inline)) void
add_to_parts(const float *lines, size_t count, size_t rows, const float *factors, Lanes *parts)
{
    for (size_t row = 0; row < rows; row += LANES) {
#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++) {
            if (i < count)
                parts[i] +=
                    lanes_load(factors + row) * lanes_load(lines + i * ADIT_SHEAF_ROWS + row);
        }
    }
}

/* Writes or adds the sum along each of some lines, each times a line of factors. */
static void sum_lines(const float *lines, size_t count, size_t rows, const float *factors,
                      float *sums, bool adds)
{
    for (size_t first = 0; first < count; first += LANES) {
        Lanes parts[LANES];

#pragma GCC unroll 16
        for (size_t i = 0; i < LANES; i++)
            parts[i] = (Lanes){0};
        if (first + LANES <= count)
            add_to_parts(lines + first * ADIT_SHEAF_ROWS, LANES, rows, factors, parts);
        else
            add_to_parts(lines + first * ADIT_SHEAF_ROWS, count - first, rows, factors, parts);
#pragma GCC unroll 4
        for (size_t half = LANES / 2; half > 0; half /= 2) {
#pragma GCC unroll 8
            for (size_t i = 0; i < half; i++) {
                Lanes high;
                lanes_zip(parts[i], parts[i + half], &parts[i], &high);
                parts[i] += high;
            }
        }
        if (adds)
            parts[0] += lanes_load(sums + first);
        lanes_store(sums + first, parts[0]);
    }
}

/* `inputs` are the layer's, row after row. */
static void multiply_gradient(const AditSheaf *sheaf, const AditLayer *layer, const float *inputs,
                              size_t stride, float *gradient, bool adds)
{
    multiply(&(Product){.lines = layer->units,
                        .depth = sheaf->rows,
                        .width = layer->stride,
                        .a = get_line(sheaf, layer->line),
                        .a_line = ADIT_SHEAF_ROWS,
                        .a_step = 1,
                        .b = inputs,
                        .b_line = stride,
                        .c = gradient + layer->weights,
                        .c_line = layer->stride,
                        .use = adds ? PRODUCT_ADDED : PRODUCT_STORED,
                        .coming = inputs == sheaf->examples ? sheaf->coming : (AditComingRows){0}});
}

static void find_gradient(const AditSheaf *sheaf, const AditLayer *layer, float *gradient,
                          bool adds)
{
    const float *inputs = get_line(sheaf, layer->line - layer->inputs);
    /* An odd number of cache lines, so that the rows spread over the cache. */
    const size_t stride = layer->stride | ADIT_SHEAF_STEP;
    _Alignas(ADIT_ALIGNMENT) float ones[ADIT_SHEAF_ROWS];

    for (size_t row = 0; row < ADIT_SHEAF_ROWS; row++)
        ones[row] = 1;
    sum_lines(get_line(sheaf, layer->line), layer->units, sheaf->rows, ones,
              gradient + layer->biases, adds);
    if (layer == sheaf->network->layers) {
        multiply_gradient(sheaf, layer, sheaf->examples, layer->stride, gradient, adds);
    } else if (layer->units <= MOST_DOTTED_UNITS) {
        for (size_t unit = 0; unit < layer->units; unit++)
            sum_lines(inputs, layer->inputs, sheaf->rows, get_line(sheaf, layer->line + unit),
                      gradient + layer->weights + unit * layer->stride, adds);
    } else {
        for (size_t j = 0; j < layer->stride; j += LANES) {
            for (size_t row = 0; row < sheaf->rows; row += LANES)
                turn_square(inputs + j * ADIT_SHEAF_ROWS + row, ADIT_SHEAF_ROWS,
                            j < layer->inputs ? layer->inputs - j : 0,
                            sheaf->spare + row * stride + j, stride, LANES);
        }
        multiply_gradient(sheaf, layer, sheaf->spare, stride, gradient, adds);
    }
}

static void pass_back(const AditSheaf *sheaf, const AditLayer *layer)
{
    multiply(&(Product){.lines = layer->inputs,
                        .depth = layer->units,
                        .width = sheaf->rows,
                        .a = sheaf->parameters + layer->weights,
                        .a_line = 1,
                        .a_step = layer->stride,
                        .b = get_line(sheaf, layer->line),
                        .b_line = ADIT_SHEAF_ROWS,
                        .c = get_line(sheaf, layer->line - layer->inputs),
                        .c_line = ADIT_SHEAF_ROWS,
                        .use = PRODUCT_CHAINED,
                        .activation = sheaf->network->activation});
}

static void backward(const AditSheaf *sheaf, float *gradient, bool adds)
{
    const unsigned state = lanes_flush_subnormals();

    for (size_t l = sheaf->network->layer_count; l-- > 0;) {
        find_gradient(sheaf, &sheaf->network->layers[l], gradient, adds);
        if (l > 0)
            pass_back(sheaf, &sheaf->network->layers[l]);
    }
    lanes_restore_subnormals(state);
}

static void add(float *sums, const float *terms, size_t count)
{
    for (size_t i = 0; i < count; i += LANES)
        lanes_store(sums + i, lanes_load(sums + i) + lanes_load(terms + i));
}

static void descend(const AditDescent *descent, const float *gradient, size_t count,
                    float *parameters, float *velocities, float *squares)
{
    const AditDescent step = *descent;
    const unsigned state = lanes_flush_subnormals();

    for (size_t i = 0; i < count; i += LANES) {
        const Lanes weight = lanes_load(parameters + i);
        const Lanes slope = step.scale * lanes_load(gradient + i) + step.decay * weight;
        Lanes velocity = step.momentum * lanes_load(velocities + i) + step.push * slope;

        lanes_store(velocities + i, velocity);
        if (squares) {
            const Lanes square =
                step.memory * lanes_load(squares + i) + (1 - step.memory) * slope * slope;
            lanes_store(squares + i, square);
            velocity *= lanes_invert_root(square + step.floor);
        }
        lanes_store(parameters + i, weight - step.rate * velocity);
    }
    lanes_restore_subnormals(state);
}

const AditNetworkKernels ADIT_IN_VARIANT(network) = {turn,     weigh, forward, judge,
                                                     backward, add,   descend};
