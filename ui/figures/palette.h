/* Colours for values and for categories, chosen to stay distinct for colour-blind readers. */
#pragma once

#include "engine/report/figure.h"

typedef struct {
    double red;
    double green;
    double blue;
} AditColour;

AditColour adit_colour(guint32 rgb);

/* For `level` from 0 to 1. Lightness rises steadily in both the grey and the colour palette. */
AditColour adit_palette_shade(AditPalette palette, double level);

AditColour adit_palette_category(size_t index);
