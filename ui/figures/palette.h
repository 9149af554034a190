/* Colours for values and for categories, chosen to stay distinct for colour-blind readers. */
#pragma once

#include "engine/report/figure.h"

typedef struct {
    double red;
    double green;
    double blue;
} AditColour;

enum { ADIT_SELECTED_COLOUR = 0xe0218a }; /* that of no category */

AditColour adit_colour(guint32 rgb);

/* For `level` from 0 to 1. Lightness rises steadily in both the grey and the colour palette. */
AditColour adit_palette_shade(AditPalette palette, double level);

/* For `value` from −1, which is blue, through a pale 0 to 1, which is red. */
AditColour adit_palette_diverge(double value);

AditColour adit_palette_category(size_t index);
