/* Colours for values and for categories. */
#include "ui/figures/palette.h"

#include <math.h>

AditColour adit_colour(guint32 rgb)
{
    return (AditColour){(rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0, (rgb & 0xff) / 255.0};
}

static AditColour mix(AditColour from, AditColour to, double share)
{
    return (AditColour){from.red + share * (to.red - from.red),
                        from.green + share * (to.green - from.green),
                        from.blue + share * (to.blue - from.blue)};
}

AditColour adit_palette_shade(AditPalette palette, double level)
{
    /* From night blue through teal to pale yellow. */
    static const guint32 stops[] = {0x1b1446, 0x27397e, 0x23629a, 0x1f8a9c,
                                    0x3bb08f, 0x86cf72, 0xd3e263, 0xfdf6a3};
    const size_t last = G_N_ELEMENTS(stops) - 1;

    level = CLAMP(level, 0, 1);
    if (palette == ADIT_PALETTE_GREY)
        return (AditColour){level, level, level};

    size_t below = MIN((size_t)(level * (double)last), last - 1);
    return mix(adit_colour(stops[below]), adit_colour(stops[below + 1]),
               level * (double)last - (double)below);
}

AditColour adit_palette_diverge(double value)
{
    static const guint32 stops[2][3] = {{0xf5f3ef, 0xeb9a6c, 0xa31f25},
                                        {0xf5f3ef, 0x74aed2, 0x17508f}};
    const guint32 *side = stops[value < 0];
    const double level = 2 * fmin(fabs(value), 1);
    const size_t below = level > 1;

    return mix(adit_colour(side[below]), adit_colour(side[below + 1]), level - (double)below);
}

AditColour adit_palette_category(size_t index)
{
    /* Okabe and Ito's seven hues, and two that stay apart from them. Later rounds repeat them
     * lighter, then darker. */
    static const guint32 hues[] = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9,
                                   0xd55e00, 0xf0e442, 0x6a3d9a, 0x8c8c8c};
    size_t round = index / G_N_ELEMENTS(hues);
    size_t steps = (round + 1) / 2;

    return mix(adit_colour(hues[index % G_N_ELEMENTS(hues)]), adit_colour(round % 2 ? 0xffffff : 0),
               0.8 * (1 - pow(0.42, (double)steps)));
}
