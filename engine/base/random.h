/* Random numbers that depend on a key and a position alone, so that any thread or shard can
 * compute any of them. */
#pragma once

#include <stdint.h>

/* 64 random bits: element `position` of the SplitMix64 sequence that `key` selects. */
uint64_t adit_random(uint64_t key, uint64_t position);

/* The same bits as a number above 0 and below 1. */
double adit_random_uniform(uint64_t key, uint64_t position);

/* Element `position` of a random order of 0 … count − 1. */
uint64_t adit_random_order(uint64_t key, uint64_t position, uint64_t count);
