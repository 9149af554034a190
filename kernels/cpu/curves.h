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

typedef struct {
    Lanes above;
    Lanes below;
} Fraction;

/* eˣ to a relative 6e-7, and level beyond ±80. With x = n·ln 2 + r it is 2ⁿ·p(r)/p(−r) for a
 * quadratic p. An activation has to divide anyway, and so gets that division for nothing. */
static inline Fraction lanes_exp_as_fraction(Lanes x)
{
    typedef uint32_t Bits __attribute__((vector_size(sizeof(Lanes))));
    const float rounder = 0x1.8p23f + 127; /* adding it leaves the exponent of 2ⁿ in the low bits */

    x = lanes_min(lanes_all(80), lanes_max(lanes_all(-80), x));

    const Lanes shifted = x * (1 / LN_2) + rounder;
    const Lanes r = x - (shifted - rounder) * LN_2;
    const Lanes even = r * r + 12.030054f;
    const Lanes odd = r * 6.0149896f;

    return (Fraction){(even + odd) * (Lanes)((Bits)shifted << 23), even - odd};
}

static inline Lanes lanes_exp(Lanes x)
{
    const Fraction power = lanes_exp_as_fraction(x);

    return power.above / power.below;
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
    if (activation == ADIT_TANH) {
        const Fraction power = lanes_exp_as_fraction(2 * sum);
        return (power.above - power.below) / (power.above + power.below);
    }

    const Fraction power = lanes_exp_as_fraction(sum);
    return power.above / (power.above + power.below);
}

/* A slope with respect to a unit's value, as one with respect to its weighted sum. */
static inline Lanes lanes_chain(AditActivation activation, Lanes value, Lanes slope)
{
    if (activation == ADIT_RELU)
        return lanes_if_below((Lanes){0}, value, slope, (Lanes){0});
    return slope * ((activation == ADIT_TANH ? lanes_all(1) : value) - value * value);
}
