/* Shapes as the genes of a search. */
#include "engine/methods/mlp/genes.h"

#include "engine/base/random.h"

#include <string.h>

enum { INVENTED_RUNGS = 10, LONGEST_MOVE = 2 };

static size_t get_units(const AditBreeder *breeder, size_t rung)
{
    return MIN(rung == 0 ? 1 : (2 + (rung - 1) % 2) << (rung - 1) / 2, breeder->most_units);
}

static size_t find_rung(const AditBreeder *breeder, size_t units)
{
    size_t rung = 0;

    while (get_units(breeder, rung) < units)
        rung++;
    return rung;
}

size_t adit_breeder_draw(AditBreeder *breeder, size_t count)
{
    return (size_t)(adit_random(breeder->seed, breeder->drawn++) % count);
}

static size_t invent_units(AditBreeder *breeder)
{
    const size_t top = find_rung(breeder, breeder->most_units);

    return get_units(breeder, top - adit_breeder_draw(breeder, MIN(top + 1, INVENTED_RUNGS)));
}

AditShape adit_breeder_invent(AditBreeder *breeder)
{
    AditShape shape = {1 + adit_breeder_draw(breeder, breeder->most_layers)};

    for (size_t l = 0; l < shape.count; l++)
        shape.units[l] = invent_units(breeder);
    return shape;
}

AditShape adit_breeder_cross(AditBreeder *breeder, const AditShape *one, const AditShape *other)
{
    AditShape child = *one;

    child.count = 1 + adit_breeder_draw(breeder, one->count);
    for (size_t l = 1 + adit_breeder_draw(breeder, other->count);
         l < other->count && child.count < breeder->most_layers; l++)
        child.units[child.count++] = other->units[l];
    return child;
}

void adit_breeder_mutate(AditBreeder *breeder, AditShape *shape)
{
    const size_t kind = adit_breeder_draw(breeder, 4);
    const size_t place = adit_breeder_draw(breeder, shape->count);
    size_t *layer = &shape->units[place];

    if (kind == 0 && shape->count < breeder->most_layers) {
        memmove(layer + 1, layer, (shape->count++ - place) * sizeof *layer);
    } else if (kind == 1 && shape->count > 1) {
        memmove(layer, layer + 1, (--shape->count - place) * sizeof *layer);
    } else {
        const size_t rung = find_rung(breeder, *layer);
        const size_t move = 1 + adit_breeder_draw(breeder, LONGEST_MOVE);
        *layer = get_units(breeder,
                           adit_breeder_draw(breeder, 2) ? rung + move : rung - MIN(rung, move));
    }
}
