/* The exponential, the logarithm and a network's activations, for a vector of floats. */
#pragma once

#include "kernels/cpu/lanes.h"
#include "kernels/cpu/network.h"

#define LN_2 0.69314718f

/* Per lane: a < b ? yes : no. */
static inline Lanes lanes_if_below(Lanes a, Lanes b, Lanes yes, Lanes no)
{
    return (Lanes)lanes_choose(a, b, (IntLanes)yes, (IntLanes)no);
}

/* To a relative 3e-7, and level beyond ±80. With x = n·ln 2 + r it is 2ⁿ times a polynomial in r.
 */
static inline Lanes lanes_exp(Lanes x)
{
    typedef uint32_t Bits __attribute__((vector_size(sizeof(Lanes))));
    const float rounder = 0x1.8p23f; /* adding it leaves a whole number in the low bits */

    x = lanes_min(lanes_all(80), lanes_max(lanes_all(-80), x));

    const Lanes shifted = x * (1 / LN_2) + rounder;
    const Lanes r = x - (shifted - rounder) * LN_2;
    const Lanes power =
        1 + r * (1 + r * (0.49999143f + r * (0.16666886f + r * (0.041898578f + r * 0.008333838f))));

    return (Lanes)((Bits)power + ((Bits)shifted << 23));
}

/* For x of 1 or more. With x = 2ⁿ·m and m near 1, ln m is twice the series of artanh. */
static inline Lanes lanes_log(Lanes x)
{
    const IntLanes n = ((IntLanes)x - (IntLanes)lanes_all(0.70710678f)) >> 23;
    const Lanes m = (Lanes)((IntLanes)x - n * (1 << 23));
    const Lanes s = (m - 1) * lanes_invert(m + 1);
    const Lanes q = s * s;

    return __builtin_convertvector(n, Lanes) * LN_2 +
           s * (2 + q * (2 / 3.0f + q * (2 / 5.0f + q * (2 / 7.0f))));
}

static inline Lanes lanes_activate(AditActivation activation, Lanes sum)
{
    if (activation == ADIT_RELU)
        return lanes_max((Lanes){0}, sum);
    if (activation == ADIT_TANH)
        return 2 * lanes_invert(1 + lanes_exp(-2 * sum)) - 1;
    return lanes_invert(1 + lanes_exp(-sum));
}

/* A slope with respect to a unit's value, as one with respect to its weighted sum. */
static inline Lanes lanes_chain(AditActivation activation, Lanes value, Lanes slope)
{
    if (activation == ADIT_RELU)
        return lanes_if_below((Lanes){0}, value, slope, (Lanes){0});
    return slope * ((activation == ADIT_TANH ? lanes_all(1) : value) - value * value);
}
