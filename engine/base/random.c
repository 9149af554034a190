/* Random numbers that depend on a key and a position alone. */
#include "engine/base/random.h"

enum { FEISTEL_ROUNDS = 6 };

static uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

uint64_t adit_random(uint64_t key, uint64_t position)
{
    return scramble(scramble(key) + (position + 1) * 0x9e3779b97f4a7c15u);
}

double adit_random_uniform(uint64_t key, uint64_t position)
{
    return ((double)(adit_random(key, position) >> 12) + 0.5) * 0x1p-52;
}

/* A Feistel network permutes the next power of four; repeating it until the value is in range
 * leaves a permutation of the range. */
uint64_t adit_random_order(uint64_t key, uint64_t position, uint64_t count)
{
    unsigned half = 1;

    while (half < 32 && (count - 1) >> (2 * half))
        half++;

    const uint64_t mask = ((uint64_t)1 << half) - 1;
    do {
        uint64_t left = position >> half;
        uint64_t right = position & mask;
        for (uint64_t round = 0; round < FEISTEL_ROUNDS; round++) {
            uint64_t mixed = left ^ (adit_random(key, right * FEISTEL_ROUNDS + round) & mask);
            left = right;
            right = mixed;
        }
        position = left << half | right;
    } while (position >= count);
    return position;
}
