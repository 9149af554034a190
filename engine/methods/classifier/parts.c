/* Deals the selected rows into training and test parts. */
#include "engine/methods/classifier/parts.h"

#include "engine/base/error.h"
#include "engine/base/memory.h"
#include "engine/base/random.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t size;
    size_t first; /* rows in the classes before it */
    size_t dealt;
} Class;

/* The rows of earlier ranks count as dealt. */
static Class *count_classes(const AditSelection *selection)
{
    const size_t count = adit_column_get_level_count(selection->classes);
    const int32_t *keys = adit_column_peek_keys(selection->classes);
    g_autofree int64_t *sizes = g_new0(int64_t, 2 * count);
    Class *classes = g_new0(Class, count);

    for (size_t i = 0; i < selection->row_count; i++)
        sizes[keys[selection->rows[i]]]++;
    adit_peers_total_each(selection->peers, sizes, count, sizes + count);
    for (size_t key = 0, first = 0; key < count; first += classes[key++].size)
        classes[key] = (Class){(size_t)sizes[key], first, (size_t)sizes[count + key]};
    return classes;
}

/* The place of the class's next row in a random order of them all. */
static size_t deal(Class *group, uint64_t seed)
{
    return adit_random_order(adit_random(seed, group->first), group->dealt++, group->size);
}

gboolean adit_parts_set_aside(const AditSelection *selection, double share, uint64_t seed,
                              uint32_t *list, size_t *aside, GError **error)
{
    g_autofree Class *classes = count_classes(selection);
    g_autofree uint32_t *held = adit_allocate(selection->row_count, sizeof(uint32_t), error);
    size_t kept = 0;

    if (!held)
        return FALSE;
    *aside = 0;
    for (size_t i = 0; i < selection->row_count; i++) {
        Class *group = &classes[adit_column_get_key(selection->classes, selection->rows[i])];
        /* Rounding the running total makes the classes' shares add up to the whole one. */
        const double wanted =
            rint(share * (double)(group->first + group->size)) - rint(share * (double)group->first);

        if (wanted > 0 && deal(group, seed) < MIN((size_t)wanted, group->size - 1))
            held[(*aside)++] = list[i];
        else
            list[kept++] = list[i];
    }
    memcpy(list + kept, held, *aside * sizeof *held);
    return TRUE;
}

gboolean adit_parts_hold_out(AditSelection *selection, const AditJob *job, GError **error)
{
    if (!adit_job_is(job, "evaluation", "holdout"))
        return TRUE;

    const double share = adit_job_get_number(job, "holdout");
    if (!adit_parts_set_aside(selection, share, adit_job_get_size(job, "seed"), selection->rows,
                              &selection->held_out, error))
        return FALSE;
    selection->row_count -= selection->held_out;
    return adit_peers_total(selection->peers, selection->held_out, NULL) > 0 ||
           adit_fail(error, ADIT_ERROR_DATA,
                     _("A hold-out of %s leaves no row to test. Choose a larger share, or "
                       "cross-validation."),
                     adit_format_number(share, ADIT_DIGITS_SHOWN, ADIT_TEXT));
}

uint32_t *adit_parts_deal_folds(const AditSelection *selection, const AditJob *job, GError **error)
{
    const size_t count = adit_job_get_size(job, "folds");
    const uint64_t seed = adit_job_get_size(job, "seed");
    g_autofree Class *classes = count_classes(selection);
    uint32_t *folds = adit_allocate(selection->row_count, sizeof(uint32_t), error);

    for (size_t i = 0; folds && i < selection->row_count; i++) {
        Class *group = &classes[adit_column_get_key(selection->classes, selection->rows[i])];
        folds[i] = (uint32_t)((group->first + deal(group, seed)) % count);
    }
    return folds;
}
