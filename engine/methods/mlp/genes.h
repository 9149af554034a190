/* Shapes as the genes of a search. Layer sizes lie on a ladder, 1, 2, 3, 4, 6, 8, 12, 16 and so on,
 * whose last rung is the largest size allowed. */
#pragma once

#include "engine/methods/mlp/network.h"

typedef struct {
    size_t most_layers;
    size_t most_units;
    uint64_t seed;
    uint64_t drawn;
} AditBreeder;

/* From 0 to count − 1. */
size_t adit_breeder_draw(AditBreeder *breeder, size_t count);

AditShape adit_breeder_invent(AditBreeder *breeder);

/* The first layers of one, and then the last of the other. */
AditShape adit_breeder_cross(AditBreeder *breeder, const AditShape *one, const AditShape *other);

/* Resizes, adds or removes a layer. */
void adit_breeder_mutate(AditBreeder *breeder, AditShape *shape);
