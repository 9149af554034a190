/* What a job asks of a generated table. */
#pragma once

#include "engine/generate/generate.h"

typedef struct {
    gboolean is_waveform;
    uint64_t seed;
    size_t rows;
    size_t informative; /* columns */
    size_t columns;
    double spread; /* of the centres in each column */
    GPtrArray *classes;
    size_t *ends; /* the rows in each class and those before it */
} AditRecipe;

/* Of a job that has been checked. */
AditRecipe adit_recipe_read(const AditJob *job);
void adit_recipe_clear(AditRecipe *recipe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AditRecipe, adit_recipe_clear)
